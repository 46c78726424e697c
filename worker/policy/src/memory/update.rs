//! What one frame adds to its conversation's memory.

use super::{Conversation, ConversationId, Fact, Memory, Note, Notes};

/// Names are stored up to this many facts. What has happened is always stored, so a full memory can only deny more.
const MAX_FACTS_WITH_NAMES: usize = 900;

/// What one frame shows of its conversation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MemoryUpdate {
    /// Which conversation.
    pub conversation: ConversationId,
    /// Whether an enforced rule will ask for it, so that it must be stored before the answer.
    pub is_enforced: bool,
    key: Conversation,
    notes: Notes,
}

impl MemoryUpdate {
    pub(crate) fn new(key: Conversation, notes: Notes, is_enforced: bool) -> Self {
        Self { conversation: key.id(), is_enforced, key, notes }
    }

    /// The facts to add to what is stored.
    pub fn additions(&self, stored: &Memory) -> Vec<Fact> {
        self.missing_from(stored).collect()
    }

    /// Whether there are any.
    pub fn adds_to(&self, stored: &Memory) -> bool {
        self.missing_from(stored).next().is_some()
    }

    /// The most facts that it can add.
    pub fn most_facts(&self) -> usize {
        self.notes.len()
    }

    fn missing_from(&self, stored: &Memory) -> impl Iterator<Item = Fact> {
        let fact = |note: &Note| Some(self.key.fact(*note)).filter(|fact| !stored.0.contains(fact));
        let is_early = fact(&Note::ASKED_OUTSIDE).is_some();
        let early_names = self.notes.early_names.difference(&self.notes.names).filter(move |_| is_early);
        let names = self.notes.names.iter().chain(early_names).filter_map(fact);
        let room = MAX_FACTS_WITH_NAMES.saturating_sub(stored.0.len());
        self.notes.events.iter().filter_map(fact).chain(names.take(room))
    }

    /// Adds what other rules noted of the same frame.
    pub(crate) fn extend(&mut self, other: Self) {
        self.is_enforced |= other.is_enforced;
        self.notes.extend(other.notes);
    }
}
