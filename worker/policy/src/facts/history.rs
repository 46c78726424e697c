//! Notes what a transcript shows that later frames of its conversation may be judged by.

use std::{collections::BTreeSet, sync::Arc};

use hookgate_protocol::{Block, BlockKind, Role};

use crate::{
    memory::{Note, Notes},
    rule::{Call, Happening, PastCall, Rule, brings_outside_content},
    text::{before_reminder, is_reminder, is_summary},
};

/// What a person types by hand. Skills, commands and pasted pages are longer.
const MAX_TYPED_BYTES: usize = 1000;
/// Names further into a block count as never named.
const MAX_SEARCHED_BYTES: usize = 64 << 10;

/// What some rules want to know of the past.
#[derive(Default)]
pub(super) struct Interest {
    pub(super) names: bool,
    pub(super) calls: Vec<(Note, Arc<PastCall>)>,
}

impl Interest {
    /// None if no rule uses the memory.
    pub(super) fn of<'r>(rules: impl Iterator<Item = &'r Rule>) -> Option<Self> {
        let mut interest: Option<Self> = None;
        for rule in rules.filter(|rule| rule.uses_memory) {
            let interest = interest.get_or_insert_default();
            interest.names |= rule.all_conditions().any(|conditions| conditions.reads_names());
            for earlier in &rule.conditions.after {
                if let Happening::Tool(tool) = &earlier.event {
                    interest.calls.push((earlier.note, tool.clone()));
                }
            }
        }
        interest
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    pub(crate) notes: Notes,
    /// Whether it starts with a summary, and so does not show all that has happened.
    pub(crate) is_partial: bool,
    /// What the calls of the latest message will have done once they have run.
    pending: BTreeSet<Note>,
    message: usize,
    /// The opening prompt of a subagent or a side request was not written by the person.
    has_opening: bool,
}

impl History {
    /// Takes in each block of a conversation, in order. Returns whether it analyzed a call, which can take long.
    pub(super) fn note(&mut self, block: &Block<'_>, body: &[u8], interest: &Interest) -> bool {
        if block.message != self.message || matches!(block.kind, BlockKind::ToolResult { .. }) {
            self.message = block.message;
            self.notes.events.append(&mut self.pending);
        }
        self.has_opening |= block.role == Role::Assistant;
        match block.kind {
            BlockKind::Text if block.role == Role::User => self.note_text(block.text, interest),
            BlockKind::ToolUse { .. } => return self.note_call(block, body, interest),
            _ => {}
        }
        false
    }

    fn note_text(&mut self, text: &str, interest: &Interest) {
        let is_plain = !text.trim_start().is_empty() && !is_reminder(text);
        let is_typed = self.has_opening && is_plain && text.len() <= MAX_TYPED_BYTES;
        self.has_opening |= is_plain;
        if is_summary(text) {
            self.is_partial = true;
        } else if interest.names {
            let (typed, rest) = text.split_at(if is_typed { before_reminder(text).len() } else { 0 });
            self.notes.add_names(hookgate_toolcall::recipients_named_in(typed), true);
            if !self.is_partial && !self.notes.events.contains(&Note::ASKED_OUTSIDE) {
                let searched = &rest[..rest.floor_char_boundary(MAX_SEARCHED_BYTES)];
                self.notes.add_names(hookgate_toolcall::recipients_named_in(searched), false);
            }
        }
    }

    fn note_call(&mut self, block: &Block<'_>, body: &[u8], interest: &Interest) -> bool {
        let is_open = |note: &Note| !self.notes.events.contains(note) && !self.pending.contains(note);
        let asks_outside = is_open(&Note::READ_OUTSIDE);
        let conditions = Vec::from_iter(interest.calls.iter().filter(|(note, _)| is_open(note)));
        let site = block.call.filter(|_| asks_outside || !conditions.is_empty());
        let Some(Ok(sent)) = site.map(|site| site.read(body)) else { return false };
        if asks_outside && brings_outside_content(&sent) {
            self.notes.events.insert(Note::ASKED_OUTSIDE);
            self.pending.insert(Note::READ_OUTSIDE);
        }
        Call::past(&sent, |call| {
            let made =
                conditions.iter().filter(|(_, it)| it.tool.matches(call, None) || it.tool.may_match_unread(call));
            self.pending.extend(made.map(|(note, _)| *note));
        });
        true
    }

    /// Roughly how many bytes it holds.
    pub(super) fn weight(&self) -> usize {
        32 * (self.notes.len() + self.pending.len())
    }
}
