//! Which of the scanner's findings in one text count for an entry.

use std::{collections::BTreeMap, ops::Range, time::Instant};

use hookgate_detect::{Finding, Regex, Scanner};

use super::{indexed::IndexFinding, source::Source};
use crate::{
    fingerprint::{Fingerprint, Fingerprinter},
    rule::{Entry, EntryId},
};

/// Whether a finding counts for a content entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Disposition {
    /// It does.
    Counts,
    /// The entry's `ignore` covers it.
    Ignored,
    /// It is a published test value or a placeholder.
    Example,
    /// None of the entry's `near` terms is close enough.
    NotNear,
}

pub(crate) struct FindingFilter<'a> {
    text: &'a str,
    pub(super) deadline: Option<Instant>,
    fingerprinter: &'a Fingerprinter<'a>,
    pub(super) source: &'a Source<'a>,
    near_terms: BTreeMap<EntryId, Vec<Range<usize>>>,
    /// Whether the deadline passed while looking for `near` terms.
    pub(super) was_cut_short: bool,
}

impl<'a> FindingFilter<'a> {
    pub(crate) fn new(
        text: &'a str,
        deadline: Option<Instant>,
        fingerprinter: &'a Fingerprinter<'a>,
        source: &'a Source<'a>,
    ) -> Self {
        Self { text, deadline, fingerprinter, source, near_terms: BTreeMap::new(), was_cut_short: false }
    }

    /// The finding's fingerprint if it counts, or why it does not. The caller applies `ignore.fingerprints`.
    pub(crate) fn sift(
        &mut self,
        id: EntryId,
        entry: &Entry,
        finding: &Finding<'_>,
        in_index: Option<&IndexFinding>,
    ) -> Result<Fingerprint, Disposition> {
        if entry.near.as_ref().is_some_and(|(terms, within)| !self.is_near(id, terms, *within, &finding.span)) {
            return Err(Disposition::NotNear);
        }
        if finding.example && !entry.examples {
            return Err(Disposition::Example);
        }
        let written = self.text.get(finding.span.clone()).unwrap_or_default();
        let in_ignored_files = || {
            !self.source.files().is_empty() && self.source.files().iter().all(|file| entry.ignored_paths.matches(file))
        };
        let covers = |pattern: &Regex| {
            pattern.is_match(finding.value) || is_literal(written, finding) && pattern.is_match(written)
        };
        if entry.ignored_patterns.iter().any(covers) || !entry.ignored_paths.is_empty() && in_ignored_files() {
            return Err(Disposition::Ignored);
        }
        Ok(in_index.map_or_else(|| self.fingerprinter.of(finding.value.as_bytes()), |found| found.fingerprint))
    }

    fn is_near(&mut self, id: EntryId, scanner: &Scanner, within: usize, span: &Range<usize>) -> bool {
        let text = self.text;
        let terms = self.near_terms.entry(id).or_insert_with(|| {
            let mut spans = Vec::new();
            self.was_cut_short |= scanner.scan(text, self.deadline, &mut |term| spans.push(term.span)).is_err();
            spans.sort_by_key(|term| term.start);
            // Each now ends where the furthest so far does, so the last one before a finding is the nearest.
            for index in 1..spans.len() {
                spans[index].end = spans[index].end.max(spans[index - 1].end);
            }
            spans
        });
        let is_short = |gap: Range<usize>| {
            gap.len() <= within
                || gap.len() <= 4 * within && text.get(gap).is_some_and(|gap| gap.chars().count() <= within)
        };
        let (before, after) = terms.split_at(terms.partition_point(|term| term.start < span.start));
        before.last().is_some_and(|term| is_short(term.end..span.start))
            || after.first().is_some_and(|term| is_short(span.end..term.start))
    }
}

/// Whether the span is about the value alone. An encoded run may hold much else, which must not excuse it.
fn is_literal(written: &str, finding: &Finding<'_>) -> bool {
    written.len() <= 3 * finding.value.len()
}
