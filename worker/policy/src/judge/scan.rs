//! What the rules' content entries find in one text, outside any frame.

use std::{ops::Range, sync::Arc};

use hookgate_bundle::Settings;
use hookgate_crds::Place;
use hookgate_detect::Finding;
use hookgate_toolcall::normalize_path;

use crate::{
    facts::{Disposition, FindingFilter, IndexFinding, Indexed, Lines, Source, search_indexes},
    fingerprint::{Fingerprint, Fingerprinter},
    knowledge::Knowledge,
    policy::Policy,
    rule::{EntryId, RuleInfo},
};

/// A value that at least one rule looks for.
#[derive(Clone, Debug)]
pub struct ScanFinding {
    /// A detector's name, `pattern`, `term`, `record` or `passage`.
    pub detector: &'static str,
    /// Where it is, in bytes.
    pub span: Range<usize>,
    /// Its line, from 1.
    pub line: usize,
    /// Where that line starts, in bytes.
    pub line_start: usize,
    /// Stands for the value.
    pub fingerprint: Fingerprint,
    /// The row or document, if a data index found it.
    pub indexed: Option<Indexed>,
    /// Whether it counts for any rule, or the weightiest reason why not.
    pub disposition: Disposition,
    /// The rules for which it has that disposition.
    pub rules: Vec<Arc<RuleInfo>>,
}

impl Policy {
    /// Every finding in `text`, in order, as if a tool had read it from `path`. Only the content entries
    /// are applied, and of those neither `in` nor `minCount`.
    pub fn scan(
        &self,
        text: &str,
        path: Option<&str>,
        settings: &Settings,
        knowledge: Option<&Knowledge>,
    ) -> Vec<ScanFinding> {
        let fingerprinter = Fingerprinter::new(&settings.fingerprint_key.0);
        let find_files = || path.map(normalize_path).into_iter().collect();
        let source = Source::new(Place::ToolResult, None, &find_files);
        let mut filter = FindingFilter::new(text, None, &fingerprinter, &source);
        let mut findings = Vec::new();
        let mut take = |finding: Finding<'_>, entries: &[EntryId], in_index: Option<&IndexFinding>| {
            let mut weigh = |id: EntryId| {
                let entry = &self.search.entries[id];
                match filter.sift(id, entry, &finding, in_index) {
                    Ok(fingerprint) if entry.ignored_fingerprints.contains(&fingerprint) => Disposition::Ignored,
                    Ok(_) => Disposition::Counts,
                    Err(disposition) => disposition,
                }
            };
            let by_entry: Vec<_> = entries.iter().map(|id| (weigh(*id), *id)).collect();
            let weightiest = by_entry.iter().map(|(disposition, _)| *disposition).min();
            let Some(disposition) = weightiest.filter(|disposition| *disposition != Disposition::NotNear) else {
                return;
            };
            let shares_it = |entry: &EntryId| by_entry.contains(&(disposition, *entry));
            let rules = self.rules.iter().filter(|rule| {
                let conditions = &rule.conditions;
                conditions.content.iter().chain(&conditions.listed).any(shares_it)
            });
            findings.push(ScanFinding {
                detector: self.search.matchers[finding.matcher.0 as usize].name,
                line: 0,
                line_start: 0,
                fingerprint: in_index.map_or_else(|| fingerprinter.of(finding.value.as_bytes()), |it| it.fingerprint),
                span: finding.span,
                indexed: in_index.map(|found| Indexed::clone(&found.indexed)),
                disposition,
                rules: rules.map(|rule| rule.info.clone()).collect(),
            });
        };
        // There is no deadline to pass.
        let _ = self.search.scanner.scan_from(text, &|| source.origin(), None, &mut |finding| {
            let entries = &self.search.matchers[finding.matcher.0 as usize].entries;
            take(finding, entries, None);
        });
        let entries = self.search.entries.iter().enumerate();
        let _ = search_indexes(text, entries, knowledge, &fingerprinter, None, &mut |found| {
            take(found.in_text(text), &[found.entry], Some(&found));
        });
        findings.retain(|finding| !finding.rules.is_empty());
        findings.sort_by_key(|finding| (finding.span.start, finding.span.end, finding.detector));
        let mut lines = Lines::new(text);
        for finding in &mut findings {
            (finding.line, finding.line_start) = lines.at(finding.span.start);
        }
        findings
    }
}
