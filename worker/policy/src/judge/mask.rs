//! Keeps values out of the names of tools, files, programs and hosts that records and deny reasons repeat.
//!
//! A name is judged on its own evidence first. Detectors and terms want a value to stand free, while a name glues it to
//! its neighbours, as in `order_4539148803436467.csv` or `ProjectFalconQ3.docx`. So besides the whole name, each run of a
//! few of its words is scanned alone. A value that needed a label to be found has none in a name, and is recognized by
//! its fingerprint among the frame's facts.

use std::{collections::BTreeSet, ops::Range, sync::LazyLock};

use foldhash::{HashMap, HashSet};
use hookgate_detect::{DetectorId, Origin, Scanner, ScannerBuilder};

use super::matched::{Evidence, RuleMatch};
use crate::{
    facts::{Facts, Pass, Query},
    fingerprint::Fingerprint,
};

const MAX_NAME_CHARS: usize = 256;
/// Only this much of a name's end is looked at, which is more than is shown.
const MAX_EXAMINED_BYTES: usize = 2048;
/// The most stretches of names that are hashed or scanned for one frame. After that, names are hidden whole.
const MAX_STRETCHES: usize = 200_000;
/// Enough for an IBAN in groups of four.
const MAX_WORDS_IN_VALUE: usize = 9;
/// The fewest bytes of a number that could identify someone.
const MIN_NUMBER_BYTES: usize = 7;
const MASK: &str = "***";

/// For when names cannot be searched.
pub(super) fn hide_names<'m>(matches: impl Iterator<Item = &'m mut RuleMatch>) {
    matches.flat_map(RuleMatch::all_evidence).flat_map(Evidence::names).for_each(|name| MASK.clone_into(name));
}

/// Masks what the required entries of one query look for.
pub(super) struct Masker<'a> {
    pass: Pass<'a>,
    query: &'a Query,
    facts: &'a [&'a Facts],
    stretches: usize,
}

/// The values that the facts hold.
#[derive(Default)]
struct Known {
    fingerprints: HashSet<Fingerprint>,
    lengths: BTreeSet<usize>,
    /// Whether more were found than kept.
    is_partial: bool,
}

impl<'a> Masker<'a> {
    pub(super) fn new(pass: Pass<'a>, query: &'a Query, facts: &'a [&'a Facts]) -> Self {
        Self { pass, query, facts, stretches: 0 }
    }

    pub(super) fn mask_names<'m>(mut self, matches: impl Iterator<Item = &'m mut RuleMatch>) {
        let mut known = None;
        let mut masked: HashMap<String, String> = HashMap::default();
        for evidence in matches.flat_map(RuleMatch::all_evidence) {
            for name in evidence.names() {
                let known = known.get_or_insert_with(|| self.known());
                *name = masked.entry(std::mem::take(name)).or_insert_with_key(|name| self.mask(name, known)).clone();
            }
        }
    }

    /// What a person wrote as the reason for a release. Every built-in detector reads it, whatever the rules look for.
    pub(super) fn mask_reason(&mut self, reason: &str) -> String {
        static EVERY_DETECTOR: LazyLock<Scanner> = LazyLock::new(|| {
            let mut builder = ScannerBuilder::default();
            for detector in DetectorId::all() {
                builder.detector(detector);
            }
            builder.build()
        });
        let mut hidden = vec![false; reason.len()];
        match EVERY_DETECTOR.scan(reason, None, &mut |finding| hidden[finding.span].fill(true)) {
            Ok(()) => self.mask_further(reason, hidden, &self.known()),
            Err(_) => MASK.to_owned(),
        }
    }

    fn known(&self) -> Known {
        let mut known = Known::default();
        for facts in self.facts {
            for entry in facts.entries().filter(|entry| self.query.requires(*entry)) {
                known.is_partial |= facts.is_full(entry, &self.pass.search.entries[entry]);
                for value in facts.hits(entry).iter().chain(facts.ignored(entry)).flat_map(|hit| &hit.values) {
                    for (fingerprint, len) in [(value.fingerprint, value.len)].into_iter().chain(value.in_name) {
                        known.fingerprints.insert(fingerprint);
                        known.lengths.insert(len.max(1));
                    }
                }
            }
        }
        known
    }

    fn mask(&mut self, name: &str, known: &Known) -> String {
        let name = &name[name.ceil_char_boundary(name.len().saturating_sub(MAX_EXAMINED_BYTES))..];
        let shown = self.mask_further(name, vec![false; name.len()], known);
        match shown.char_indices().rev().nth(MAX_NAME_CHARS - 1) {
            Some((start, first)) if start > 0 => format!("…{}", &shown[start + first.len_utf8()..]),
            _ => shown,
        }
    }

    /// `hidden` has a flag for each byte.
    fn mask_further(&mut self, name: &str, mut hidden: Vec<bool>, known: &Known) -> String {
        if self
            .hide_findings(name, &mut hidden)
            .and_then(|()| self.hide_known_values(name, known, &mut hidden))
            .is_none()
        {
            return MASK.to_owned();
        }
        if known.is_partial {
            hide_numbers(name, &mut hidden);
        }
        let mut shown = String::new();
        for (offset, character) in name.char_indices() {
            if !hidden[offset] {
                shown.push(character);
            } else if !shown.ends_with(MASK) {
                shown.push_str(MASK);
            }
        }
        shown
    }

    /// Scans the name, and each run of its words. None if that is too much work.
    fn hide_findings(&mut self, name: &str, hidden: &mut [bool]) -> Option<()> {
        if self.query.required.is_empty() {
            return Some(());
        }
        self.scan(name, |span| hidden[span].fill(true))?;
        let (coarse, fine) = (words(name, |_, _| false), words(name, is_glued));
        let divisions = if coarse == fine { vec![coarse] } else { vec![coarse, fine] };
        for run in divisions.iter().flat_map(|words| (1..=MAX_WORDS_IN_VALUE).flat_map(|count| words.windows(count))) {
            let stretch = run[0].start..run[run.len() - 1].end;
            let written = &name[stretch.clone()];
            self.scan(written, |span| hidden[stretch.clone()][span].fill(true))?;
            let spaced = run.iter().map(|word| &name[word.clone()]).collect::<Vec<_>>().join(" ");
            if spaced != written {
                self.scan(&spaced, |span| {
                    if span.len() == spaced.len() {
                        hidden[stretch.clone()].fill(true);
                    }
                })?;
            }
        }
        Some(())
    }

    fn scan(&mut self, text: &str, mut found: impl FnMut(Range<usize>)) -> Option<()> {
        // A scan costs about as much as this many hashes.
        self.spend(8 + text.len() / 4)?;
        let Pass { search, deadline, .. } = self.pass;
        search
            .scanner
            .scan_for(&self.query.required, text, &Origin::default, deadline, &mut |finding| found(finding.span))
            .ok()
    }

    /// Fingerprints are of canonical forms, so the name is also tried in each case and without separators.
    fn hide_known_values(&mut self, name: &str, known: &Known, hidden: &mut [bool]) -> Option<()> {
        let cases: [fn(&u8) -> u8; 3] = [|byte| *byte, u8::to_ascii_lowercase, u8::to_ascii_uppercase];
        let mut tried = Vec::new();
        for (keeps_separators, case) in [true, false].into_iter().flat_map(|keeps| cases.map(|case| (keeps, case))) {
            let kept =
                name.bytes().enumerate().filter(|(_, byte)| keeps_separators || !is_separator(char::from(*byte)));
            let (offsets, bytes): (Vec<usize>, Vec<u8>) = kept.map(|(offset, byte)| (offset, case(&byte))).unzip();
            if tried.contains(&bytes) {
                continue;
            }
            for &len in known.lengths.range(..=bytes.len()) {
                self.spend(bytes.len() - len + 1)?;
                for (start, stretch) in bytes.windows(len).enumerate() {
                    if known.fingerprints.contains(&self.pass.fingerprinter.of(stretch)) {
                        hidden[offsets[start]..=offsets[start + len - 1]].fill(true);
                    }
                }
            }
            tried.push(bytes);
        }
        Some(())
    }

    fn spend(&mut self, stretches: usize) -> Option<()> {
        self.stretches += stretches;
        (self.stretches <= MAX_STRETCHES).then_some(())
    }
}

/// Hides each long run of words with digits, since it may be a value that was found and not kept.
fn hide_numbers(name: &str, hidden: &mut [bool]) {
    let has_digit = |word: &Range<usize>| name[word.clone()].contains(|c: char| c.is_ascii_digit());
    for run in words(name, |_, _| false).split(|word| !has_digit(word)) {
        if let (Some(first), Some(last)) = (run.first(), run.last())
            && last.end - first.start >= MIN_NUMBER_BYTES
        {
            hidden[first.start..last.end].fill(true);
        }
    }
}

/// The stretches between separators, cut again wherever `is_break` holds for two characters in a row.
fn words(name: &str, is_break: fn(char, char) -> bool) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    let mut previous = ' ';
    for (offset, character) in name.char_indices() {
        let end = offset + character.len_utf8();
        match words.last_mut() {
            _ if is_separator(character) => {}
            Some(word) if !is_separator(previous) && !is_break(previous, character) => word.end = end,
            _ => words.push(offset..end),
        }
        previous = character;
    }
    words
}

fn is_separator(character: char) -> bool {
    character == ' ' || character.is_ascii_punctuation()
}

/// Whether two words meet here with nothing between them.
fn is_glued(left: char, right: char) -> bool {
    left.is_numeric() != right.is_numeric() || left.is_lowercase() && right.is_uppercase()
}
