//! The distinct values that each entry finds in one text.

use std::{collections::BTreeMap, sync::Arc, time::Instant};

use foldhash::HashMap;
use hookgate_crds::{Per, Place};
use hookgate_detect::{Finding, Origin, Selection};

use super::{
    filter::FindingFilter,
    indexed::{IndexFinding, Indexed, search_indexes},
    lines::{Lines, gutter_number},
    query::{Need, Query},
    readings::Readings,
    summary::Found,
};
use crate::{
    fingerprint::{Fingerprint, Fingerprinter},
    knowledge::Knowledge,
    rule::{EntryId, Search},
};

/// These name a value only if no other matcher finds it. Otherwise a vendor's token in a URL would count as a mere
/// password, which a rule may let people release.
const BY_CONTEXT: [&str; 6] = [
    "secret/generic",
    "secret/command-line",
    "secret/connection-string",
    "secret/basic-auth",
    "secret/bearer-token",
    "secret/jwt",
];

/// What is the same for every text of a frame.
pub(super) struct TextScanner<'a> {
    pub(super) search: &'a Search,
    pub(super) query: &'a Query,
    pub(super) fingerprinter: &'a Fingerprinter<'a>,
    pub(super) knowledge: Option<&'a Knowledge>,
    /// The actor's, in lower case. It is in every system prompt, and never counts.
    pub(super) own_address: String,
}

/// How far one scan may go.
pub(super) struct Bounds<'a> {
    pub(super) matchers: &'a Selection,
    pub(super) deadline: Option<Instant>,
    /// How many values may be kept for required entries, and for optional ones.
    pub(super) required_room: usize,
    pub(super) optional_room: usize,
}

/// Where a value first stands.
struct Sighting {
    offset: usize,
    matcher: usize,
    len: usize,
    in_name: Option<(Fingerprint, usize)>,
    indexed: Option<Arc<Indexed>>,
}

/// The outcome of one scan. Most find nothing, and an empty `BTreeMap` costs nothing to make.
#[derive(Default)]
pub(super) struct Sightings {
    by_entry: BTreeMap<EntryId, HashMap<Fingerprint, Sighting>>,
    /// What `ignore.fingerprints` dropped.
    ignored: BTreeMap<EntryId, HashMap<Fingerprint, Sighting>>,
    readings: BTreeMap<EntryId, Readings>,
    pub(super) required: usize,
    pub(super) optional: usize,
    pub(super) was_cut_short: bool,
}

impl TextScanner<'_> {
    pub(super) fn scan(
        &self,
        text: &str,
        place: Place,
        filter: &mut FindingFilter<'_>,
        bounds: &Bounds<'_>,
    ) -> Sightings {
        let mut seen = Sightings::default();
        let source = filter.source;
        let origin = || source.origin();
        let scanned = self.search.scanner.scan_for(bounds.matchers, text, &origin, bounds.deadline, &mut |finding| {
            if finding.value.eq_ignore_ascii_case(&self.own_address) {
                return;
            }
            for &id in &self.search.matchers[finding.matcher.0 as usize].entries {
                if self.search.entries[id].looks_in(place) {
                    self.take(&mut seen, id, &finding, None, filter, bounds);
                }
            }
        });
        let entries = self.query.indexed.iter().map(|id| (*id, &self.search.entries[*id]));
        let entries = entries.filter(|(_, entry)| scanned.is_ok() && entry.looks_in(place));
        // A search of an index is never optional, so it has the time of the whole pass.
        let searched =
            search_indexes(text, entries, self.knowledge, self.fingerprinter, filter.deadline, &mut |found| {
                self.take(&mut seen, found.entry, &found.in_text(text), Some(&found), filter, bounds);
            });
        seen.was_cut_short = scanned.is_err() || searched.is_err();
        seen.by_entry.retain(|id, values| {
            let entry = &self.search.entries[*id];
            entry.per == Per::Conversation || values.len() >= entry.min_count
        });
        seen
    }

    /// Keeps a finding for an entry, if it counts and there is room.
    fn take(
        &self,
        seen: &mut Sightings,
        id: EntryId,
        finding: &Finding<'_>,
        in_index: Option<&IndexFinding>,
        filter: &mut FindingFilter<'_>,
        bounds: &Bounds<'_>,
    ) {
        let entry = &self.search.entries[id];
        let (count, room) = match self.query.needs[id] {
            Need::Required => (&mut seen.required, bounds.required_room),
            Need::Optional => (&mut seen.optional, bounds.optional_room),
            Need::Unwanted => return,
        };
        if *count >= room || seen.by_entry.get(&id).is_some_and(|kept| kept.len() >= entry.capacity) {
            return;
        }
        let Ok(fingerprint) = filter.sift(id, entry, finding, in_index) else { return };
        if entry.ignored_fingerprints.contains(&fingerprint) {
            seen.ignored.entry(id).or_default().entry(fingerprint).or_insert_with(|| self.sighting(finding, in_index));
            return;
        }
        if entry.min_count > 1 && !seen.readings.entry(id).or_default().counts(fingerprint, finding) {
            return;
        }
        let kept = seen.by_entry.entry(id).or_default();
        let rank = |matcher: usize, offset: usize| (BY_CONTEXT.contains(&self.search.matchers[matcher].name), offset);
        let earlier = kept.get(&fingerprint).map(|earlier| rank(earlier.matcher, earlier.offset));
        *count += usize::from(earlier.is_none());
        if earlier.is_none_or(|earlier| rank(finding.matcher.0 as usize, finding.span.start) < earlier) {
            let matcher = self.most_specific(finding, id, bounds);
            kept.insert(fingerprint, Sighting { matcher, ..self.sighting(finding, in_index) });
        }
    }

    /// The matcher that names a finding. A token that is glued to a flag, as in `mysql -pTOKEN`, is found only by its
    /// context, and shows its vendor when it is scanned alone.
    fn most_specific(&self, finding: &Finding<'_>, entry: EntryId, bounds: &Bounds<'_>) -> usize {
        let matchers = &self.search.matchers;
        let mut best = finding.matcher.0 as usize;
        if BY_CONTEXT.contains(&matchers[best].name) {
            // If the time runs out, so does the scan around this one.
            let _ = self.search.scanner.scan_for(
                bounds.matchers,
                finding.value,
                &Origin::default,
                bounds.deadline,
                &mut |alone| {
                    let matcher = &matchers[alone.matcher.0 as usize];
                    let is_vendors = matcher.name.starts_with("secret/") && !BY_CONTEXT.contains(&matcher.name);
                    if is_vendors && !alone.example && matcher.entries.contains(&entry) {
                        best = alone.matcher.0 as usize;
                    }
                },
            );
        }
        best
    }

    fn sighting(&self, finding: &Finding<'_>, in_index: Option<&IndexFinding>) -> Sighting {
        Sighting {
            offset: finding.span.start,
            matcher: finding.matcher.0 as usize,
            indexed: in_index.map(|found| found.indexed.clone()),
            // What stands for a row or a document is no hash of its text, so no name can be compared with it.
            len: if in_index.is_some() { 0 } else { finding.value.len() },
            in_name: in_name(finding.value)
                .filter(|_| in_index.is_none())
                .map(|form| (self.fingerprinter.of(form.as_bytes()), form.len())),
        }
    }
}

impl Sightings {
    pub(super) fn is_empty(&self) -> bool {
        self.by_entry.is_empty() && self.ignored.is_empty()
    }

    /// Takes out the values that `ignore.fingerprints` dropped.
    pub(super) fn take_ignored(&mut self) -> Self {
        Self { by_entry: std::mem::take(&mut self.ignored), ..Self::default() }
    }

    /// Each entry's values, in the order of the text. `has_gutter` says that its lines may start with their own numbers.
    pub(super) fn with_lines(self, text: &str, has_gutter: bool) -> HashMap<EntryId, Vec<Found>> {
        let mut all = Vec::new();
        for (id, values) in self.by_entry {
            all.extend(values.into_iter().map(|(fingerprint, sighting)| (id, fingerprint, sighting)));
        }
        all.sort_by_key(|(_, _, sighting)| (sighting.offset, sighting.matcher, sighting.len));

        let mut lines = Lines::new(text);
        let mut found: HashMap<EntryId, Vec<Found>> = HashMap::default();
        for (id, fingerprint, Sighting { offset, matcher, len, in_name, indexed }) in all {
            let (counted, start) = lines.at(offset);
            let line = if has_gutter { gutter_number(&text[start..]).unwrap_or(counted) } else { counted };
            found.entry(id).or_default().push(Found { fingerprint, matcher, len, in_name, line, indexed });
        }
        found
    }
}

/// What becomes of a value in a file name: a path is normalized, and words may be run together.
fn in_name(value: &str) -> Option<String> {
    let form = if value.contains(['/', '\\']) {
        hookgate_toolcall::normalize_path(value)
    } else if value.contains(' ') {
        value.replace(' ', "")
    } else {
        return None;
    };
    (form != value).then_some(form)
}
