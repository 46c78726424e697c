//! What one transcript shows, as plain hashes that never leave the process.

use std::collections::BTreeSet;

/// The most recipients in each of the two sets. Further ones count as never named, which can only deny more.
const MAX_NAMES: usize = 400;

/// Stands for one thing that can be true of a conversation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Note(pub(crate) [u8; 16]);

impl Note {
    /// A transcript was read from its start, so what is not noted has not happened.
    pub(crate) const KNOWN: Self = Self([0; 16]);
    /// Claude has asked for outside content. From then on, a side request may present that as the person's text.
    pub(crate) const ASKED_OUTSIDE: Self = Self([1; 16]);
    pub(crate) const READ_OUTSIDE: Self = Self([2; 16]);

    pub(crate) fn of(kind: &str, what: &str) -> Self {
        let hash = blake3::Hasher::new().update(kind.as_bytes()).update(&[0]).update(what.as_bytes()).finalize();
        Self(std::array::from_fn(|index| hash.as_bytes()[index]))
    }

    pub(crate) fn of_name(name: &str) -> Self {
        Self::of("name", name)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Notes {
    pub(crate) events: BTreeSet<Note>,
    /// Recipients in text that only the person can have typed.
    pub(super) names: BTreeSet<Note>,
    /// Recipients in other user text. They count only if the whole conversation has not asked for outside content yet.
    pub(super) early_names: BTreeSet<Note>,
}

impl Notes {
    pub(crate) fn add_names(&mut self, names: impl IntoIterator<Item = String>, is_typed: bool) {
        let kept = if is_typed { &mut self.names } else { &mut self.early_names };
        for name in names {
            if kept.len() < MAX_NAMES {
                kept.insert(Note::of_name(&name));
            }
        }
    }

    pub(super) fn extend(&mut self, other: Self) {
        self.events.extend(other.events);
        self.names.extend(other.names);
        self.early_names.extend(other.early_names);
    }

    pub(crate) fn len(&self) -> usize {
        self.events.len() + self.names.len() + self.early_names.len()
    }
}
