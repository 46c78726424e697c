//! What the rules find in one file.

use std::{
    fs::File,
    io::{self, BufReader, Read},
    ops::Range,
    path::Path,
};

use hookgate_bundle::Settings;
use hookgate_policy::{Disposition, Indexed, Knowledge, Policy, ScanFinding};
use rayon::prelude::*;
use serde::Serialize;

use super::windows::{Window, Windows};

/// How much of a file decides whether it is text.
const SNIFFED_BYTES: usize = 8000;
/// Most files are then read in one call, and not in one for each look at their start.
const READ_BYTES: usize = 64 << 10;
const MAX_MASK_CHARS: usize = 24;

pub(super) struct Search {
    pub(super) policy: Policy,
    pub(super) knowledge: Knowledge,
    pub(super) settings: Settings,
    /// The most findings to list for one file, of those that count and of the others.
    pub(super) limit: usize,
}

pub(super) enum Outcome {
    Scanned(Scanned),
    Skipped(Skip),
}

pub(super) enum Skip {
    Binary,
    Git,
    Link,
    Special,
    Unreadable(String),
}

#[derive(Default)]
pub(super) struct Scanned {
    pub(super) bytes: u64,
    /// All that count, listed or not.
    pub(super) findings: u64,
    /// All that do not.
    pub(super) ignored: u64,
    pub(super) listed: Vec<Finding>,
}

#[derive(Serialize)]
pub(super) struct Finding {
    pub(super) line: usize,
    pub(super) column: usize,
    pub(super) detector: &'static str,
    pub(super) masked: String,
    pub(super) rules: Vec<String>,
    /// Why it does not count: `example`, or `ignore` for the rule's own list.
    pub(super) ignored: Option<&'static str>,
    /// Only with a key: without one, a card number could be found from it by trying them all.
    pub(super) fingerprint: Option<String>,
    #[serde(flatten)]
    pub(super) indexed: Option<InIndex>,
}

/// Where a record or a passage is from.
#[derive(Serialize)]
pub(super) struct InIndex {
    pub(super) index: String,
    pub(super) row: Option<u64>,
    pub(super) document: Option<String>,
}

impl Search {
    pub(super) fn file(&self, path: &Path) -> Outcome {
        let scan = || {
            if path == "-" {
                return self.stream(io::stdin(), 0, None);
            }
            let file = File::open(path)?;
            let size = file.metadata()?.len();
            self.stream(BufReader::with_capacity(READ_BYTES, file), size as usize, Some(&path.to_string_lossy()))
        };
        scan().unwrap_or_else(|error| Outcome::Skipped(Skip::Unreadable(error.to_string())))
    }

    fn stream(&self, input: impl Read, size: usize, path: Option<&str>) -> io::Result<Outcome> {
        let mut text = crate::input::decoded(input);
        let mut head = Vec::with_capacity(SNIFFED_BYTES);
        (&mut text).take(SNIFFED_BYTES as u64).read_to_end(&mut head)?;
        if is_binary(&head) {
            return Ok(Outcome::Skipped(Skip::Binary));
        }
        let (mut windows, mut scanned) = (Windows::new(head.chain(text), size), Scanned::default());
        // Findings that reach into the next window, which may take their tails for findings of its own.
        let mut straddling = Vec::new();
        loop {
            let group = windows.by_ref().take(rayon::current_num_threads()).collect::<io::Result<Vec<_>>>()?;
            if group.is_empty() {
                return Ok(Outcome::Scanned(scanned));
            }
            let found: Vec<_> = group
                .par_iter()
                .map(|it| self.policy.scan(&it.text, path, &self.settings, Some(&self.knowledge)))
                .collect();
            for (window, found) in group.iter().zip(found) {
                self.gather(window, found, &mut straddling, &mut scanned);
            }
        }
    }

    fn gather(&self, window: &Window, found: Vec<ScanFinding>, straddling: &mut Vec<(&str, usize)>, all: &mut Scanned) {
        let tails = std::mem::take(straddling);
        let (mut offset, mut position) = (window.repeated, window.start);
        all.bytes += window.own.len() as u64;
        for finding in found.into_iter().filter(|finding| window.own.contains(&finding.span.start)) {
            let Range { start, end } = finding.span;
            if tails.iter().any(|(detector, reach)| *detector == finding.detector && window.offset + start < *reach) {
                continue;
            }
            if end > window.own.end {
                straddling.push((finding.detector, window.offset + end));
            }
            let (count, ignored) = match finding.disposition {
                Disposition::Counts => (&mut all.findings, None),
                Disposition::Example => (&mut all.ignored, Some("example")),
                Disposition::Ignored | Disposition::NotNear => (&mut all.ignored, Some("ignore")),
            };
            *count += 1;
            if *count > self.limit as u64 {
                continue;
            }
            (offset, position) = (start, position.after(window.text.get(offset..start).unwrap_or_default()));
            let has_key = !self.settings.fingerprint_key.0.is_empty();
            all.listed.push(Finding {
                line: position.line,
                column: position.column,
                detector: finding.detector,
                masked: match finding.indexed {
                    // The start of a row may be a whole short cell.
                    Some(_) => "*".repeat(MAX_MASK_CHARS),
                    None => mask(window.text.get(start..end).unwrap_or_default()),
                },
                rules: finding.rules.iter().map(|rule| rule.id.name.clone()).collect(),
                ignored,
                fingerprint: has_key.then(|| finding.fingerprint.to_string()),
                indexed: finding.indexed.map(|Indexed { index, row, document }| InIndex { index, row, document }),
            });
        }
    }
}

/// A zero byte alone does not tell: logs and fixed-width exports hold stray ones, and UTF-16 has one in each character.
fn is_binary(head: &[u8]) -> bool {
    let controls = || head.iter().filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()).count();
    let is_malformed = || str::from_utf8(head).is_err_and(|error| error.error_len().is_some());
    let is_letter = |pair: &&[u8]| matches!(pair, [b'\t'..=b'~', 0] | [0, b'\t'..=b'~']);
    let is_utf16 = || head.chunks(2).filter(is_letter).count() > head.len() * 3 / 8;
    memchr::memchr(0, head).is_some() && !is_utf16() && (controls() > head.len() / 4 || is_malformed())
}

/// Shows nothing of a short value, and of a long one an eighth, four characters at most.
fn mask(value: &str) -> String {
    let length = value.chars().count();
    let shown = if length < 16 { 0 } else { (length / 8).min(4) };
    value.chars().take(shown).chain(std::iter::repeat('*')).take(length.min(MAX_MASK_CHARS)).collect()
}
