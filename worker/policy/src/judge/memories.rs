//! Conversation memory without a database, for replays and tests.

use foldhash::HashMap;

use super::{Context, Judgement};
use crate::{ConversationId, Memory, Policy};

/// The memory of every conversation that it has judged.
#[derive(Default)]
pub struct Memories(HashMap<ConversationId, Memory>);

impl Memories {
    /// Judges a frame by every rule, as a worker with a database would, and remembers what it shows.
    pub fn judge(&mut self, policy: &Policy, body: &[u8], context: &Context<'_>) -> Judgement {
        let mut judgement = policy.judge(body, context);
        if let Some(conversation) = judgement.needs_memory {
            let memory = Some(&*self.0.entry(conversation).or_default());
            judgement = policy.judge(body, &Context { memory, ..*context });
        }
        if let Some(update) = &judgement.memory_update {
            let memory = self.0.entry(update.conversation).or_default();
            memory.0.extend(update.additions(memory));
        }
        judgement
    }
}
