//! What is remembered of a conversation, so that a call, whose frame holds no history, can be judged by what came before.
//!
//! A frame yields [`Notes`]: that outside content was read, that an entry of some rule's `after` came true, that the person
//! named a recipient. A [`MemoryUpdate`] turns them into [`Fact`]s, which are hashes under a key of the conversation's own,
//! and the caller stores those. Facts are only ever added, so replicas need no order among them.
//!
//! Most frames never need the stored [`Memory`]. A rule is first judged without it, through a [`Recall`] that assumes the
//! worst. Only if the rule then matches does the caller fetch the memory and judge again.

mod conversation;
mod notes;
mod recall;
mod update;

pub(crate) use conversation::Conversation;
pub use conversation::{ConversationId, Fact, Memory};
pub(crate) use notes::{Note, Notes};
pub(crate) use recall::Recall;
pub use update::MemoryUpdate;
