//! Rebuilds the memory of each conversation as it was when a frame arrived.
//!
//! The input is not in order of time: each worker writes its own objects, and each subagent its own transcript. So the
//! few frames whose verdict needs the memory wait until everything has been read.

use foldhash::HashMap;
use hookgate_policy::{ConversationId, Judgement, Memory, MemoryUpdate};
use jiff::Timestamp;

use super::input::InputFrame;

/// A frame's time, and its place in the input among frames of the same time.
type Moment = (Option<Timestamp>, u64);

/// What the frames have shown under one set of rules.
#[derive(Default)]
pub(super) struct Timeline(HashMap<ConversationId, Vec<(Moment, MemoryUpdate)>>);

impl Timeline {
    pub(super) fn add(&mut self, frame: &InputFrame, judgement: &mut Judgement) {
        if let Some(update) = judgement.memory_update.take() {
            self.insert(moment(frame), update);
        }
    }

    /// Most prompts repeat what the one before them showed, and only the first of those can add anything.
    fn insert(&mut self, moment: Moment, update: MemoryUpdate) {
        let updates = self.0.entry(update.conversation).or_default();
        match updates.iter_mut().rfind(|(_, known)| *known == update) {
            Some((first, _)) => *first = moment.min(*first),
            None => updates.push((moment, update)),
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        other.0.into_values().flatten().for_each(|(moment, update)| self.insert(moment, update));
    }

    /// What a worker would have found stored for `frame`.
    pub(super) fn memory_before(&self, frame: &InputFrame, conversation: &ConversationId) -> Memory {
        let updates = self.0.get(conversation).into_iter().flatten();
        let mut earlier = Vec::from_iter(updates.filter(|(first, _)| *first < moment(frame)));
        earlier.sort_by_key(|(first, _)| *first);
        let mut memory = Memory::default();
        for (_, update) in earlier {
            memory.0.extend(update.additions(&memory));
        }
        memory
    }
}

fn moment(frame: &InputFrame) -> Moment {
    (frame.time, frame.sequence)
}
