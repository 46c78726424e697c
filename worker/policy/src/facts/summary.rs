//! The facts of one conversation.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use hookgate_crds::Per;

use super::{history::History, indexed::Indexed, open_calls::OpenCalls};
use crate::{
    fingerprint::Fingerprint,
    location::{Attachment, Location},
    release::Replies,
    rule::{Entry, EntryId},
};

/// The most values that an entry notes as ignored.
const MAX_IGNORED: usize = 32;

#[derive(Clone, Debug, Default)]
pub(crate) struct Facts {
    /// Only for entries that found something.
    tallies: HashMap<EntryId, Tally>,
    /// Empty unless a rule asks about attachments.
    pub(crate) attachments: Vec<Arc<Attachment>>,
    pub(crate) uninspected_attachments: usize,
    /// Whether the query's optional entries were given up on the way.
    pub(crate) lacks_optional: bool,
    pub(crate) replies: Replies,
    pub(crate) history: History,
    /// The search's `capacities`, if those made a difference. They change with the PolicyExceptions.
    pub(super) capacities: Option<blake3::Hash>,
    /// Whether attachments were kept, if there were any. A PolicyException can change that too.
    pub(super) kept_attachments: Option<bool>,
    pub(super) open_calls: OpenCalls,
    /// Hits in the calls of the latest message. If it is the last, they are pending and may be excused.
    in_calls: Vec<(EntryId, Hit)>,
    /// How many values are held, for required entries and for optional ones.
    pub(super) required_values: usize,
    pub(super) optional_values: usize,
}

/// What one entry found.
#[derive(Clone, Debug, Default)]
struct Tally {
    hits: Vec<Hit>,
    /// The values of the hits that no exception can excuse, each with its place.
    firm: HashSet<(Fingerprint, u8)>,
    /// Where each value that `ignore.fingerprints` dropped first stands, for the record.
    ignored: Vec<Hit>,
}

impl Tally {
    fn reaches(&self, capacity: usize) -> bool {
        self.firm.len() >= capacity || self.hits.iter().any(|hit| hit.values.len() >= capacity)
    }
}

/// What one entry found in one block. For an entry that counts per block, it is enough to hold.
#[derive(Clone, Debug)]
pub(crate) struct Hit {
    pub(crate) location: Arc<Location>,
    pub(crate) values: Vec<Found>,
    pub(super) is_optional: bool,
}

/// One distinct value.
#[derive(Clone, Debug)]
pub(crate) struct Found {
    pub(crate) fingerprint: Fingerprint,
    pub(crate) matcher: usize,
    /// The value's length in bytes, by which it is recognized inside a file name.
    pub(crate) len: usize,
    /// The fingerprint and length of the form that it would take in a file name, if that differs.
    pub(crate) in_name: Option<(Fingerprint, usize)>,
    /// From 1.
    pub(crate) line: usize,
    pub(crate) indexed: Option<Arc<Indexed>>,
}

impl Facts {
    pub(crate) fn hits(&self, entry: EntryId) -> &[Hit] {
        self.tallies.get(&entry).map_or(&[], |tally| &tally.hits)
    }

    /// One hit for each value that the entry's `ignore.fingerprints` dropped.
    pub(crate) fn ignored(&self, entry: EntryId) -> &[Hit] {
        self.tallies.get(&entry).map_or(&[], |tally| &tally.ignored)
    }

    pub(super) fn add_ignored(&mut self, id: EntryId, location: &Arc<Location>, values: Vec<Found>) {
        let ignored = &mut self.tallies.entry(id).or_default().ignored;
        for value in values {
            let mut known = ignored.iter().flat_map(|hit| &hit.values);
            if ignored.len() < MAX_IGNORED && known.all(|known| known.fingerprint != value.fingerprint) {
                ignored.push(Hit { location: location.clone(), values: vec![value], is_optional: false });
            }
        }
    }

    /// Whether the entry holds by the hits in scope, with no exception applied.
    pub(crate) fn satisfy(&self, id: EntryId, entry: &Entry, in_scope: impl Fn(&Hit) -> bool) -> bool {
        let values = self.hits(id).iter().filter(|hit| in_scope(hit)).flat_map(|hit| &hit.values);
        let distinct = HashSet::from_iter(values.map(|value| value.fingerprint)).len();
        distinct >= if entry.per == Per::Conversation { entry.min_count } else { 1 }
    }

    /// The entries that found something.
    pub(crate) fn entries(&self) -> impl Iterator<Item = EntryId> {
        self.tallies.keys().copied()
    }

    /// Whether the entry may have found more than it kept.
    pub(crate) fn is_full(&self, id: EntryId, entry: &Entry) -> bool {
        self.tallies.get(&id).is_some_and(|tally| tally.reaches(entry.capacity))
    }

    /// Whether they might be different if PolicyExceptions gave the entries more room, or less.
    pub(super) fn depend_on_capacities(&self, entries: &[Entry]) -> bool {
        self.tallies.iter().any(|(id, tally)| tally.reaches(entries[*id].own_capacity))
    }

    /// Adds a hit that an exception may excuse. It is kept whole, since the same value may stand elsewhere too.
    pub(super) fn add_excusable(&mut self, id: EntryId, hit: Hit) {
        *self.count_for(&hit) += hit.values.len();
        self.tallies.entry(id).or_default().hits.push(hit);
    }

    /// Adds only the new values of a hit, so that one resent a million times costs no more than one.
    pub(super) fn add_firm(&mut self, id: EntryId, entry: &Entry, mut hit: Hit) {
        let (firm, place) = (&mut self.tallies.entry(id).or_default().firm, hit.location.place as u8);
        hit.values.retain(|value| firm.len() < entry.capacity && firm.insert((value.fingerprint, place)));
        if !hit.values.is_empty() {
            self.add_excusable(id, hit);
        }
    }

    /// Sets a hit in a call aside, until it is known whether the call is history or pending.
    pub(super) fn add_in_call(&mut self, id: EntryId, hit: Hit) {
        *self.count_for(&hit) += hit.values.len();
        self.in_calls.push((id, hit));
    }

    pub(super) fn take_calls_as_history(&mut self, entries: &[Entry]) {
        for (id, hit) in std::mem::take(&mut self.in_calls) {
            *self.count_for(&hit) -= hit.values.len();
            self.add_firm(id, &entries[id], hit);
        }
    }

    pub(super) fn take_calls_as_pending(&mut self) {
        for (id, hit) in std::mem::take(&mut self.in_calls) {
            self.tallies.entry(id).or_default().hits.push(hit);
        }
    }

    fn count_for(&mut self, hit: &Hit) -> &mut usize {
        if hit.is_optional { &mut self.optional_values } else { &mut self.required_values }
    }

    /// Roughly how many bytes they hold.
    pub(super) fn weight(&self) -> usize {
        let of_location = |location: &Location| {
            256 + [&location.tool, &location.file].into_iter().flatten().map(String::len).sum::<usize>()
        };
        let hits = self.tallies.values().flat_map(|tally| tally.hits.iter().chain(&tally.ignored));
        size_of::<Self>()
            + 128 * (self.required_values + self.optional_values + self.tallies.len())
            + hits.map(|hit| of_location(&hit.location)).sum::<usize>()
            + self.attachments.iter().map(|attachment| of_location(&attachment.location)).sum::<usize>()
            + self.open_calls.weight()
            + self.replies.weight()
            + self.history.weight()
    }
}
