//! Runs a scan.
//!
//! A long text is cut into chunks, so that memory stays bounded. Each chunk is shown with some text before and after it,
//! and keeps only the findings that reach into its own part. Within a chunk the scan recurses through layers: it cleans
//! and searches the text, then decodes each escaped or base64 stretch and treats the result as a text of its own. On the
//! way back, each layer maps the spans of its findings to those of the layer around it.

use std::cell::Cell;
use std::time::Instant;

use foldhash::HashMap;

use crate::clock::Clock;
use crate::findings::Findings;
use crate::origin::Origin;
use crate::pattern::{Patterns, Windows};
use crate::search::{Passed, Prefilter};
use crate::secret::Scorer;
use crate::selection::{Section, Selection};
use crate::survey::Survey;
use crate::text::base64::{self, Decoded};
use crate::text::{Rewrite, clean, escapes};
use crate::{DeadlinePassed, DetectorId, Finding, MatcherId};

/// Text scanned at a go, which bounds the memory of a scan.
const CHUNK: usize = 512 * 1024;
/// Text shown before a chunk, for labels and other context.
const LEAD: usize = 4 * 1024;
/// Text shown after a chunk, for the rest of a value that starts in it.
const TRAIL: usize = 16 * 1024;
/// The longest row of a table that is followed from one chunk into the next.
const LONGEST_ROW: usize = CHUNK / 2;
/// How many encodings, one inside the other, are undone.
const MAX_DEPTH: u8 = 4;

/// Finds everything that was added to its [`ScannerBuilder`](crate::ScannerBuilder), in one scan.
pub struct Scanner {
    pub(crate) prefilter: Prefilter,
    pub(crate) detectors: HashMap<DetectorId, MatcherId>,
    pub(crate) sections: Vec<Section>,
    pub(crate) everything: Selection,
    /// By matcher id, its place in the order in which findings are reported.
    pub(crate) turns: Vec<u32>,
}

/// Buffers that a thread keeps from one scan to the next.
#[derive(Default)]
struct Scratch {
    findings: Findings,
    windows: Windows,
    rewrites: Vec<Rewrite>,
    decoded: Vec<Decoded>,
}

thread_local!(static SCRATCH: Cell<Option<Box<Scratch>>> = const { Cell::new(None) });

impl Scanner {
    /// Reports each finding once. Findings of one matcher do not overlap. Their order does not depend on the order in
    /// which matchers were added: within a chunk, detectors come first, then patterns, then terms.
    ///
    /// The clock is read only after much work, so a short text is always scanned whole. What was reported before an
    /// error is true, but not all there is.
    pub fn scan(
        &self,
        text: &str,
        deadline: Option<Instant>,
        found: &mut dyn FnMut(Finding<'_>),
    ) -> Result<(), DeadlinePassed> {
        self.scan_from(text, &Origin::default, deadline, found)
    }

    /// As [`Scanner::scan`], for a text whose origin is known. That can only turn a finding into an example, and is asked
    /// for only when there is one.
    pub fn scan_from(
        &self,
        text: &str,
        origin: &dyn Fn() -> Origin,
        deadline: Option<Instant>,
        found: &mut dyn FnMut(Finding<'_>),
    ) -> Result<(), DeadlinePassed> {
        self.scan_for(&self.everything, text, origin, deadline, found)
    }

    /// Picks `matchers` and, to be found in the same pass, those `beside` them. What is found for the first does not
    /// depend on the second.
    pub fn select(&self, matchers: &[MatcherId], beside: &[MatcherId]) -> Selection {
        Selection::new(&self.detectors, &self.sections, matchers, beside)
    }

    /// As [`Scanner::scan_from`], for only a selection of this scanner's matchers.
    pub fn scan_for(
        &self,
        selection: &Selection,
        text: &str,
        origin: &dyn Fn() -> Origin,
        deadline: Option<Instant>,
        found: &mut dyn FnMut(Finding<'_>),
    ) -> Result<(), DeadlinePassed> {
        if selection.is_empty() {
            return Ok(());
        }
        let mut scratch = SCRATCH.take().unwrap_or_default();
        let mut scan = Scan { scanner: self, origin, selection, scratch: &mut scratch, clock: Clock::new(deadline) };
        scan.chunks(text, found);
        let passed = scan.clock.passed();
        SCRATCH.set(Some(scratch));
        if passed { Err(DeadlinePassed) } else { Ok(()) }
    }
}

/// The start of the line that holds `at`, if it is near.
fn row_start(text: &str, at: usize) -> usize {
    let floor = at.saturating_sub(LONGEST_ROW);
    memchr::memrchr(b'\n', &text.as_bytes()[floor..at]).map_or(at, |newline| floor + newline + 1)
}

struct Scan<'a> {
    scanner: &'a Scanner,
    origin: &'a dyn Fn() -> Origin,
    selection: &'a Selection,
    scratch: &'a mut Scratch,
    clock: Clock,
}

impl<'a> Scan<'a> {
    fn sections(&self) -> impl Iterator<Item = &'a Section> + use<'a> {
        let sections = &self.scanner.sections;
        self.selection.sections.iter().map(move |index| &sections[*index])
    }

    fn chunks(&mut self, text: &str, found: &mut dyn FnMut(Finding<'_>)) {
        // Findings that reach into the next chunk, which may see their tails as findings of its own.
        let mut straddling: Vec<(MatcherId, usize)> = Vec::new();
        // The header of a table that reaches into the next chunk. It is repeated there, as on a printed page.
        let mut header = String::new();
        for start in (0..text.len()).step_by(CHUNK) {
            if !self.clock.allows(CHUNK.min(text.len() - start)) {
                return;
            }
            let (mut from, end) = (text.floor_char_boundary(start.saturating_sub(LEAD)), start + CHUNK);
            let to = text.ceil_char_boundary(end + TRAIL);
            let repeated = header.len();
            if repeated == 0 {
                self.layer(&text[from..to], 0, from > 0);
            } else {
                from = row_start(text, from);
                self.layer(&(std::mem::take(&mut header) + &text[from..to]), 0, false);
            }
            if self.scratch.findings.len() == 0 {
                continue;
            }
            straddling.retain(|&(_, reach)| reach > start);
            self.scratch.findings.drain(&self.scanner.turns, &mut |finding| {
                let place = |at: usize| from + at.saturating_sub(repeated);
                let span = place(finding.span.start)..place(finding.span.end);
                if finding.matcher == MatcherId::TABLE {
                    if span.start < end - LEAD && span.end > end && finding.value.len() <= LONGEST_ROW {
                        finding.value.clone_into(&mut header);
                    }
                    return;
                }
                let is_tail =
                    straddling.iter().any(|&(matcher, reach)| matcher == finding.matcher && span.start < reach);
                if span.start < end && span.end > start && !is_tail {
                    if span.end > end {
                        straddling.push((finding.matcher, span.end));
                    }
                    found(Finding { span, ..finding });
                }
            });
        }
    }

    /// Adds the findings in `text`, with spans in `text`. `cut` says that it starts at an arbitrary place.
    fn layer(&mut self, text: &str, depth: u8, cut: bool) {
        let prefilter = &self.scanner.prefilter;
        self.rewritten(|rewrite, scan| {
            let text = clean::clean(*prefilter, text, rewrite);
            let survey = Survey::of(*prefilter, text);
            scan.search(text, &survey, depth);
            if depth < MAX_DEPTH && !survey.escapes.is_empty() {
                scan.escapes(text, &survey.escapes, depth);
            }
            if depth < MAX_DEPTH && !survey.base64.is_empty() {
                scan.base64(text, &survey.base64, depth, cut);
            }
        });
        for patterns in self.sections().filter_map(|section| section.raw_patterns.as_ref()) {
            self.patterns(patterns, text, depth);
        }
    }

    /// Lends `work` an empty rewrite, and maps what it finds in the rewritten text back to the source.
    fn rewritten(&mut self, work: impl FnOnce(&mut Rewrite, &mut Self)) {
        let first = self.scratch.findings.len();
        let mut rewrite = self.scratch.rewrites.pop().unwrap_or_default();
        work(&mut rewrite, self);
        self.scratch.findings.relocate(first, |span| Some(rewrite.source_of(span)));
        rewrite.clear();
        self.scratch.rewrites.push(rewrite);
    }

    fn search(&mut self, text: &str, survey: &Survey, depth: u8) {
        let (prefilter, selection) = (&self.scanner.prefilter, self.selection);
        if let Some(built_in) = &selection.built_in {
            let scorer = Scorer::new(text, self.origin, None);
            built_in.scan(*prefilter, text, survey, &scorer, &mut |finding| self.scratch.findings.push(depth, finding));
        }
        for terms in self.sections().filter_map(|section| section.terms.as_ref()) {
            self.rewritten(|rewrite, scan| {
                terms.scan(*prefilter, text, rewrite, &mut |finding| {
                    if selection.wanted[finding.matcher.0 as usize] {
                        scan.scratch.findings.push(depth, finding);
                    }
                });
            });
        }
        for patterns in self.sections().filter_map(|section| section.patterns.as_ref()) {
            self.patterns(patterns, text, depth);
        }
    }

    fn patterns(&mut self, patterns: &Patterns, text: &str, depth: u8) {
        let Scratch { findings, windows, .. } = &mut *self.scratch;
        let found = &mut |finding: Finding<'_>| findings.push(depth, finding);
        patterns.scan(self.scanner.prefilter, &self.selection.wanted, text, windows, &mut self.clock, found);
    }

    #[inline(never)]
    fn escapes(&mut self, text: &str, passed: &Passed, depth: u8) {
        escapes::stretches(self.scanner.prefilter, text, passed, &mut |escapes::Stretch { shown, core, encoding }| {
            let first = self.scratch.findings.len();
            self.rewritten(|rewrite, scan| {
                match (escapes::decode(&text[shown.clone()], encoding, rewrite), encoding) {
                    // A guess, so it does not outrank the text as written.
                    (decoded, escapes::Encoding::Plus) => {
                        scan.search(decoded, &Survey::of(scan.scanner.prefilter, decoded), depth)
                    }
                    (decoded, _) => scan.layer(decoded, depth + 1, false),
                }
            });
            self.scratch.findings.relocate(first, |span| {
                let span = shown.start + span.start..shown.start + span.end;
                (core.contains(&span.start) && (span.end < shown.end || shown.end == text.len())).then_some(span)
            });
        });
    }

    #[inline(never)]
    fn base64(&mut self, text: &str, passed: &Passed, depth: u8, cut: bool) {
        base64::starts(self.scanner.prefilter, text, passed, cut, &mut |start| {
            let first = self.scratch.findings.len();
            let mut decoded = self.scratch.decoded.pop().unwrap_or_default();
            let (content, end) = decoded.read(self.scanner.prefilter, text, start);
            self.layer(content, depth + 1, false);
            self.scratch.findings.relocate(first, |span| Some(decoded.source_of(span)));
            self.scratch.decoded.push(decoded);
            end
        });
    }
}
