//! Collects what a scanner is to look for.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::pattern::{Alphabets, Cost, Pattern, Patterns};
use crate::search::Prefilter;
use crate::selection::{Section, Selection};
use crate::terms::{Term, Terms};
use crate::{BuildError, DetectorId, MatcherId, Scanner};

/// Collects detectors, patterns and lists of terms. Adding the same thing twice gives the same id, and what is refused
/// leaves no trace.
#[derive(Default)]
pub struct ScannerBuilder {
    detectors: HashMap<DetectorId, MatcherId>,
    sources: HashMap<String, MatcherId>,
    patterns: Vec<Pattern>,
    alphabets: Alphabets,
    lists: HashMap<Vec<Term>, MatcherId>,
    /// The id at which each section but the last ends.
    section_ends: Vec<MatcherId>,
}

impl ScannerBuilder {
    fn next_id(&self) -> MatcherId {
        MatcherId((self.detectors.len() + self.sources.len() + self.lists.len()) as u32)
    }

    /// Adds a built-in detector.
    pub fn detector(&mut self, id: DetectorId) -> MatcherId {
        let next = self.next_id();
        *self.detectors.entry(id).or_insert(next)
    }

    /// Adds a regular expression, in which `^` and `$` match at each line.
    pub fn pattern(&mut self, pattern: &str) -> Result<MatcherId, BuildError> {
        if let Some(&known) = self.sources.get(pattern) {
            return Ok(known);
        }
        let id = self.next_id();
        self.patterns.extend(Pattern::compile(pattern, id, &mut self.alphabets)?);
        self.sources.insert(pattern.to_owned(), id);
        Ok(id)
    }

    /// What [`Self::pattern`] would take. It is cheap to ask, however costly the pattern.
    pub fn pattern_cost(pattern: &str) -> Cost {
        Pattern::cost(pattern)
    }

    /// Adds a list of whole words and phrases as one matcher. A trailing `*` allows suffixes.
    pub fn terms(&mut self, terms: &[String]) -> Result<MatcherId, BuildError> {
        if terms.is_empty() {
            return Err(BuildError::NoTerms);
        }
        let list = terms.iter().enumerate().map(|(index, term)| Term::parse(term, index)).collect::<Result<_, _>>()?;
        let next = self.next_id();
        Ok(*self.lists.entry(list).or_insert(next))
    }

    /// Keeps the patterns and terms that are added from now on apart from the earlier ones, so that they cannot slow a
    /// [`Selection`] of those.
    pub fn start_section(&mut self) {
        self.section_ends.push(self.next_id());
    }

    /// Each matcher's place in an order that follows from what it is. Of two patterns, the longer is taken to say more.
    fn turns(&self) -> Vec<u32> {
        let detectors: BTreeMap<_, _> = self.detectors.iter().collect();
        let patterns: BTreeMap<_, _> =
            self.sources.iter().map(|(text, id)| ((Reverse(text.len()), text), id)).collect();
        let lists: BTreeMap<_, _> = self.lists.iter().collect();
        let mut turns = vec![0; self.next_id().0 as usize];
        for (id, turn) in detectors.into_values().chain(patterns.into_values()).chain(lists.into_values()).zip(0..) {
            turns[id.0 as usize] = turn;
        }
        turns
    }

    /// Compiles everything added. The built-in detectors' tables are made once and shared by all scanners.
    pub fn build(mut self) -> Scanner {
        let all: Vec<_> = (0..self.next_id().0).map(MatcherId).collect();
        let turns = self.turns();
        self.start_section();
        let (mut sections, mut start) = (Vec::new(), MatcherId(0));
        for end in self.section_ends {
            let lists: HashMap<_, _> = self.lists.extract_if(|_, matcher| *matcher < end).collect();
            let patterns = self.patterns.extract_if(.., |pattern| pattern.matcher < end);
            let (as_written, patterns): (Vec<_>, Vec<_>) = patterns.partition(|pattern| pattern.needs_raw_text);
            sections.push(Section {
                matchers: start..end,
                terms: (!lists.is_empty()).then(|| Terms::new(&lists)),
                patterns: (!patterns.is_empty()).then(|| Patterns::new(patterns)),
                raw_patterns: (!as_written.is_empty()).then(|| Patterns::new(as_written)),
            });
            start = end;
        }
        let everything = Selection::new(&self.detectors, &sections, &all, &[]);
        Scanner { prefilter: Prefilter::new(), detectors: self.detectors, sections, everything, turns }
    }
}
