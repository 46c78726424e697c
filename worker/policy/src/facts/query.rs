//! What one pass over a frame looks for.

use hookgate_detect::{MatcherId, Selection};

use super::history::Interest;
use crate::rule::{EntryId, Happening, Rule, Search};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    Unwanted,
    /// Looked for only while that costs little. It can never make the pass fail.
    Optional,
    Required,
}

pub(crate) struct Query {
    /// By entry.
    pub(super) needs: Vec<Need>,
    pub(super) keeps_attachments: bool,
    /// The required entries that search data indexes.
    pub(super) indexed: Vec<EntryId>,
    /// What rules want to know of the past, and whether any of those is required.
    pub(super) history: Option<(Interest, Need)>,
    /// The matchers of the required entries.
    pub(crate) required: Selection,
    /// Those and the matchers of the optional entries, if there are any.
    pub(super) with_optional: Option<Selection>,
    /// Equal for two queries that yield the same facts.
    pub(super) identity: blake3::Hash,
}

impl Query {
    pub(crate) fn new(search: &Search, required: &[&Rule], optional: &[&Rule]) -> Self {
        let mut needs = vec![Need::Unwanted; search.entries.len()];
        for (rules, need) in [(optional, Need::Optional), (required, Need::Required)] {
            for entry in rules.iter().flat_map(|rule| rule.entries()) {
                needs[entry] = need;
            }
        }
        let (mut matchers, mut beside) = (Vec::new(), Vec::new());
        for (matcher, id) in search.matchers.iter().zip(0..) {
            let serves = |need| matcher.entries.iter().any(|entry| needs[*entry] == need);
            if serves(Need::Required) {
                matchers.push(MatcherId(id));
            } else if serves(Need::Optional) {
                beside.push(MatcherId(id));
            }
        }
        // What a PolicyException asks for stays out of the identity. Facts that depend on it say so themselves.
        let reads_attachments = required.iter().any(|rule| rule.reads_attachments());
        let mut choices: Vec<u8> = needs.iter().map(|need| *need as u8).chain([reads_attachments.into()]).collect();
        let need = if required.iter().any(|rule| rule.uses_memory) { Need::Required } else { Need::Optional };
        let history = Interest::of(required.iter().chain(optional).copied()).map(|interest| (interest, need));
        if let Some((interest, need)) = &history {
            choices.extend([*need as u8, interest.names.into()]);
            choices.extend(interest.calls.iter().flat_map(|(note, call)| note.0.iter().chain(call.lists.as_bytes())));
        }
        let is_indexed = |id: &EntryId| needs[*id] == Need::Required && !search.entries[*id].indexes.is_empty();
        Self {
            indexed: (0..needs.len()).filter(is_indexed).collect(),
            history,
            keeps_attachments: required.iter().any(|rule| rule.needs_attachments()),
            required: search.scanner.select(&matchers, &[]),
            with_optional: needs.contains(&Need::Optional).then(|| search.scanner.select(&matchers, &beside)),
            identity: blake3::keyed_hash(search.identity.as_bytes(), &choices),
            needs,
        }
    }

    pub(super) fn has_optional(&self) -> bool {
        self.with_optional.is_some() || matches!(self.history, Some((_, Need::Optional)))
    }

    pub(crate) fn requires(&self, entry: EntryId) -> bool {
        self.needs[entry] == Need::Required
    }

    pub(crate) fn requires_all_of(&self, other: &Self) -> bool {
        (0..self.needs.len()).all(|entry| self.requires(entry) || !other.requires(entry))
    }

    /// Whether it would yield no facts, whatever the frame.
    pub(crate) fn is_empty(&self) -> bool {
        self.required.is_empty()
            && self.with_optional.is_none()
            && !self.keeps_attachments
            && self.indexed.is_empty()
            && self.history.is_none()
    }

    /// Whether this pass could gather a rule's facts too, with no work that the rule's author could make slow.
    pub(crate) fn can_carry(&self, search: &Search, rule: &Rule) -> bool {
        rule.entries().all(|entry| self.requires(entry) || search.entries[entry].is_plain)
            && !rule.conditions.after.iter().any(|earlier| matches!(earlier.event, Happening::Tool(_)))
            && (self.keeps_attachments || !rule.needs_attachments())
    }
}
