//! Compiles content entries.

use std::sync::Arc;

use hookgate_crds::{Content, Passages, Per, Records};
use hookgate_detect::{DetectorId, MatcherId, Regex, ScannerBuilder};
use hookgate_index::Wanted;

use super::{
    compiler::Scope,
    entry::{Entry, EntryId, IndexSearch, Matcher},
};
use crate::{
    Dependency, MAX_EVIDENCE,
    expression::{Expression, NameFilter},
    glob::{GlobKind, Globs},
    lints,
    vocabulary::{ALL_PLACES, PASSAGE, PATTERN, PLACES, RECORD, TERM, detectors},
};

/// The most distinct findings that an expression is shown.
const LISTED_VALUES: usize = 10_000;

impl Scope<'_> {
    /// The entries of the `content` in `field`.
    pub(super) fn contents(&mut self, field: &str, specs: &[Content]) -> Vec<EntryId> {
        specs.iter().enumerate().map(|(index, spec)| self.content(&format!("{field}.content[{index}]"), spec)).collect()
    }

    fn content(&mut self, field: &str, spec: &Content) -> EntryId {
        let min_count = usize::try_from(spec.min_count).unwrap_or(1);
        let has_only_words = spec.detectors.is_empty()
            && spec.patterns.is_empty()
            && spec.terms_from.is_none()
            && !has_index(spec)
            && !spec.terms.iter().any(|term| term.ends_with('*'));
        if has_only_words && (1..min_count).contains(&spec.terms.len()) {
            self.refuse(&format!("{field}.minCount"), "repeats count once, and there are fewer terms than this");
        }
        // A value is kept once for each place that it is in, so repeats need room of their own.
        let needed = if spec.per == Per::Conversation { min_count * PLACES.len() } else { min_count };
        self.entry(field, spec, needed.max(MAX_EVIDENCE), None)
    }

    /// The entries behind an expression's `findings`: those of `specs`, or of all detectors if there are none.
    pub(super) fn listed(
        &mut self,
        field: &str,
        specs: &[Content],
        expression: &Arc<Expression>,
        source: &str,
    ) -> Vec<EntryId> {
        let everything = [Content { detectors: vec!["*".into()], ..Content::default() }];
        let specs = if specs.is_empty() { &everything } else { specs };
        let reported = self.compiler.problems.len();
        let specs = specs.iter().filter_map(|spec| narrowed(spec, expression));
        let names = || NameFilter::of(expression).map(|filter| (filter, source));
        let entries = specs.map(|spec| self.entry(field, &spec, LISTED_VALUES, names())).collect();
        // The entries themselves have already reported whatever is wrong with them.
        self.compiler.problems.truncate(reported);
        entries
    }

    /// `names` is an expression's filter with that expression's text, which is part of the entry's identity.
    fn entry(&mut self, field: &str, spec: &Content, capacity: usize, names: Option<(NameFilter, &str)>) -> EntryId {
        let (names, source) = names.unzip();
        let secret_terms = self.list(&format!("{field}.termsFrom"), spec.terms_from.as_ref());
        let indexes = self.index_searches(field, spec);
        let mut identity = blake3::Hasher::new();
        let written = serde_json::to_writer(&mut identity, &(spec, &secret_terms, capacity, source));
        self.check(field, written);
        let identity = identity.finalize();
        if let Some(shared) = self.compiler.entry_ids.get(&identity) {
            return *shared;
        }
        let id = self.compiler.entries.len();
        self.register_matchers(field, spec, &secret_terms, id);
        let ignore = &spec.ignore;
        self.refuse_dead_globs(&format!("{field}.ignore.paths"), &ignore.paths, GlobKind::Path);
        let entry = Entry {
            identity,
            indexes,
            places: spec.places.clone(),
            examples: spec.examples,
            near: spec.near.as_ref().and_then(|near| {
                let mut builder = ScannerBuilder::default();
                let scanner = builder.terms(&near.terms).map(|_| builder.build());
                Some((self.check(&format!("{field}.near.terms"), scanner)?, usize::try_from(near.within).unwrap_or(0)))
            }),
            ignored_patterns: self.each(&format!("{field}.ignore.patterns"), &ignore.patterns, ignore_pattern),
            ignored_paths: Globs::new(GlobKind::Path, &ignore.paths),
            ignored_fingerprints: self.each(&format!("{field}.ignore.fingerprints"), &ignore.fingerprints, str::parse),
            min_count: usize::try_from(spec.min_count).unwrap_or(1),
            per: spec.per,
            capacity,
            own_capacity: capacity,
            is_plain: has_only_detectors(spec)
                && spec.near.is_none()
                && ignore.patterns.is_empty()
                && ignore.paths.is_empty()
                && names.is_none(),
            names,
        };
        self.compiler.entries.push(entry);
        self.compiler.entry_ids.insert(identity, id);
        id
    }

    fn index_searches(&mut self, field: &str, spec: &Content) -> Vec<IndexSearch> {
        let count = |number: i32| usize::try_from(number).unwrap_or_default();
        let mut searches = Vec::new();
        if let Some(Records { from, columns }) = &spec.records {
            self.depend(&format!("{field}.records.from"), Dependency::Table(from.clone()));
            searches.push((from, Wanted::Records { columns: count(*columns) }));
        }
        if let Some(Passages { from, min_words }) = &spec.passages {
            self.depend(&format!("{field}.passages.from"), Dependency::Documents(from.clone()));
            searches.push((from, Wanted::Passages { min_words: count(*min_words) }));
        }
        searches.into_iter().map(|(name, wanted)| IndexSearch { name: name.clone(), wanted, matcher: 0 }).collect()
    }

    fn register_matchers(&mut self, field: &str, spec: &Content, secret_terms: &[String], entry: EntryId) {
        if spec.detectors.is_empty() && has_only_detectors(spec) {
            self.refuse(field, "give at least one of detectors, patterns, terms, termsFrom, records and passages");
        }
        let named: Vec<Vec<DetectorId>> = self.each(&format!("{field}.detectors"), &spec.detectors, detectors);
        for detector in named.into_iter().flatten() {
            let matcher = self.compiler.scanner.detector(detector);
            self.subscribe(matcher, detector.name(), detector.title(), entry);
        }
        for (index, pattern) in spec.patterns.iter().enumerate() {
            let added = lints::pattern(pattern)
                .and_then(|it| self.compiler.scanner.pattern(it).map_err(|error| error.to_string()));
            if let Some(matcher) = self.check(&format!("{field}.patterns[{index}]"), added) {
                self.subscribe(matcher, PATTERN, "restricted value", entry);
            }
        }
        for (name, terms) in [("terms", &spec.terms[..]), ("termsFrom", secret_terms)] {
            let added = (!terms.is_empty()).then(|| self.compiler.scanner.terms(terms));
            if let Some(matcher) = added.and_then(|added| self.check(&format!("{field}.{name}"), added)) {
                self.subscribe(matcher, TERM, "restricted term", entry);
            }
        }
    }

    fn subscribe(&mut self, matcher: MatcherId, name: &'static str, title: &'static str, entry: EntryId) {
        let (matchers, index) = (&mut self.compiler.matchers, matcher.0 as usize);
        if index >= matchers.len() {
            matchers.resize(index + 1, Matcher { name, title, entries: Vec::new() });
        }
        if matchers[index].entries.last() != Some(&entry) {
            matchers[index].entries.push(entry);
        }
    }

    pub(super) fn each<T, All: FromIterator<T>>(
        &mut self,
        field: &str,
        items: &[String],
        read: impl Fn(&str) -> Result<T, String>,
    ) -> All {
        items
            .iter()
            .enumerate()
            .filter_map(|(index, item)| self.check(&format!("{field}[{index}]"), read(item)))
            .collect()
    }
}

fn has_only_detectors(spec: &Content) -> bool {
    spec.patterns.is_empty() && spec.terms.is_empty() && spec.terms_from.is_none() && !has_index(spec)
}

fn has_index(spec: &Content) -> bool {
    spec.records.is_some() || spec.passages.is_some()
}

/// The part of an entry whose findings can change the expression's result. The rest must not use up its list.
fn narrowed(spec: &Content, expression: &Expression) -> Option<Content> {
    let mut spec = Content { min_count: 1, per: Per::Conversation, ..spec.clone() };
    let loops = expression.loops_over_findings();
    let named = spec.detectors.iter().flat_map(|glob| detectors(glob).unwrap_or_default()).map(DetectorId::name);
    spec.detectors = named.filter(|name| loops.may_heed("detector", name)).map(str::to_owned).collect();
    if !loops.may_heed("detector", PATTERN) {
        spec.patterns.clear();
    }
    if !loops.may_heed("detector", TERM) {
        spec.terms.clear();
        spec.terms_from = None;
    }
    spec.records.take_if(|_| !loops.may_heed("detector", RECORD));
    spec.passages.take_if(|_| !loops.may_heed("detector", PASSAGE));
    if spec.places.is_empty() {
        spec.places = ALL_PLACES.to_vec();
    }
    spec.places.retain(|place| loops.may_heed("place", PLACES[*place as usize]));
    let finds_nothing = spec.places.is_empty() || spec.detectors.is_empty() && has_only_detectors(&spec);
    (!finds_nothing).then_some(spec)
}

fn ignore_pattern(pattern: &str) -> Result<Regex, String> {
    // The scanner words the errors, and refuses a pattern that matches the empty string and so would ignore everything.
    ScannerBuilder::default().pattern(lints::pattern(pattern)?).map_err(|error| error.to_string())?;
    Regex::new(pattern).map_err(|error| error.to_string())
}
