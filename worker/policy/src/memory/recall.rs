//! Answers a rule's questions about the conversation, and notes when an answer rests on an assumption.

use std::{cell::Cell, collections::BTreeSet};

use super::{Conversation, Memory, Note};

pub(crate) struct Recall<'a> {
    /// What the frame itself shows.
    shown: &'a BTreeSet<Note>,
    conversation: Option<&'a Conversation>,
    /// None until it has been fetched.
    stored: Option<&'a Memory>,
    grounds: Cell<Grounds>,
}

/// The assumptions behind some answers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Grounds {
    /// An answer needed the stored memory, which has not been fetched.
    pub(crate) needs_memory: bool,
    /// Nothing is known of the conversation, so the worst was assumed.
    pub(crate) assumed_worst: bool,
}

impl<'a> Recall<'a> {
    pub(crate) fn new(
        shown: &'a BTreeSet<Note>,
        conversation: Option<&'a Conversation>,
        stored: Option<&'a Memory>,
    ) -> Self {
        Self { shown, conversation, stored, grounds: Cell::default() }
    }

    /// None if only the stored memory can tell. The caller then says whether that matters, with [`Self::need_memory`].
    pub(crate) fn has_happened(&self, event: Note) -> Option<bool> {
        if self.holds(event)? {
            return Some(true);
        }
        let is_known = self.holds(Note::KNOWN)?;
        self.grounds.update(|it| Grounds { assumed_worst: it.assumed_worst || !is_known, ..it });
        Some(!is_known)
    }

    /// Whether the person wrote any of these names. None if only the stored memory can tell.
    pub(crate) fn was_named(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Option<bool> {
        names.into_iter().try_fold(false, |named, name| Some(named || self.holds(Note::of_name(name.as_ref()))?))
    }

    pub(crate) fn need_memory(&self) {
        self.grounds.update(|grounds| Grounds { needs_memory: true, ..grounds });
    }

    /// If only the stored memory can decide a condition, asks for that memory and assumes that the condition holds.
    pub(crate) fn or_assume(&self, holds: Option<bool>) -> bool {
        holds.unwrap_or_else(|| {
            self.need_memory();
            true
        })
    }

    /// The assumptions behind the answers since the last call.
    pub(crate) fn take_grounds(&self) -> Grounds {
        self.grounds.take()
    }

    fn holds(&self, note: Note) -> Option<bool> {
        match self.conversation {
            _ if self.shown.contains(&note) => Some(true),
            Some(conversation) => Some(self.stored?.0.contains(&conversation.fact(note))),
            None => Some(false),
        }
    }
}
