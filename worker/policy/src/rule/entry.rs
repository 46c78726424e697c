//! Content entries: what the scanner looks for, and which of its findings count.

use foldhash::HashSet;
use hookgate_crds::{Per, Place};
use hookgate_detect::{Regex, Scanner};
use hookgate_index::Wanted;

use crate::{
    expression::NameFilter,
    fingerprint::Fingerprint,
    glob::Globs,
    vocabulary::{PASSAGE, PLACES, RECORD},
};

/// The most excepted values that get room. Past it, an entry that is full counts as having found something more.
const MAX_EXCEPTED_VALUES: usize = 1024;

/// An index into the policy's entries.
pub(crate) type EntryId = usize;

/// One thing that the scanner looks for.
#[derive(Clone)]
pub(crate) struct Matcher {
    /// A detector's name, `pattern` or `term`.
    pub(crate) name: &'static str,
    /// What a deny reason calls it.
    pub(crate) title: &'static str,
    /// The entries that want its findings.
    pub(crate) entries: Vec<EntryId>,
}

/// What an entry looks for in one data index.
pub(crate) struct IndexSearch {
    /// The DataIndex.
    pub(crate) name: String,
    pub(crate) wanted: Wanted,
    /// Its place among the policy's matchers.
    pub(crate) matcher: usize,
}

impl IndexSearch {
    /// The scanner knows nothing of this matcher, so no entry subscribes to it.
    pub(super) fn describe(&self) -> Matcher {
        let (name, title) = match self.wanted {
            Wanted::Records { .. } => (RECORD, "indexed record"),
            Wanted::Passages { .. } => (PASSAGE, "indexed passage"),
        };
        Matcher { name, title, entries: Vec::new() }
    }
}

/// A content entry. Rules with the same one share it.
pub(crate) struct Entry {
    pub(crate) identity: blake3::Hash,
    pub(crate) indexes: Vec<IndexSearch>,
    pub(crate) places: Vec<Place>,
    pub(crate) examples: bool,
    /// The terms, and the most characters between one of them and a finding.
    pub(crate) near: Option<(Scanner, usize)>,
    /// For the entry behind an expression's `findings`.
    pub(crate) names: Option<NameFilter>,
    pub(crate) ignored_patterns: Vec<Regex>,
    pub(crate) ignored_paths: Globs,
    pub(crate) ignored_fingerprints: HashSet<Fingerprint>,
    pub(crate) min_count: usize,
    pub(crate) per: Per,
    /// Past this many distinct pairs of a value and a place, more cannot change a verdict.
    pub(crate) capacity: usize,
    /// `capacity` before PolicyExceptions raised it. Only this one is part of the entry's identity.
    pub(crate) own_capacity: usize,
    /// Whether it has only built-in detectors and no filter that searches, so that its author cannot make it slow.
    pub(crate) is_plain: bool,
}

impl Entry {
    pub(crate) fn looks_in(&self, place: Place) -> bool {
        self.places.is_empty() || self.places.contains(&place)
    }

    /// Keeps this many more values, in every place, so that those which an exception takes out hide no others.
    pub(crate) fn make_room(&mut self, values: usize) {
        let most = self.own_capacity + MAX_EXCEPTED_VALUES * PLACES.len();
        self.capacity = most.min(self.capacity + values * PLACES.len());
    }
}
