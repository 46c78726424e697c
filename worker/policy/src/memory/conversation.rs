//! The keyed hashes under which a conversation is stored.

use std::collections::BTreeSet;

use hookgate_bundle::Hidden;
use hookgate_protocol::Envelope;

use super::Note;
use crate::person::person;

/// Stands for an actor and a session id.
pub type ConversationId = [u8; 16];
/// Stands for one thing that is true of one conversation. The same thing is another fact in any other.
pub type Fact = [u8; 16];

/// What is stored of one conversation. It is empty for one that is not known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Memory(pub BTreeSet<Fact>);

/// One conversation's key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Conversation(Hidden<[u8; 32]>);

impl Conversation {
    /// None for a frame without a session id, which belongs to no conversation.
    pub(crate) fn of(envelope: &Envelope, fingerprint_key: &str) -> Option<Self> {
        let session = envelope.session_id.as_deref().filter(|id| !id.is_empty())?;
        let person = person(envelope).unwrap_or_default();
        let key = blake3::derive_key("hookgate.dev conversation v1", fingerprint_key.as_bytes());
        let parts = [&*person, session];
        Some(Self(Hidden(parts.iter().fold(key, |key, part| blake3::keyed_hash(&key, part.as_bytes()).into()))))
    }

    pub(crate) fn id(&self) -> ConversationId {
        self.hash(b"id")
    }

    pub(super) fn fact(&self, note: Note) -> Fact {
        self.hash(&note.0)
    }

    fn hash(&self, bytes: &[u8]) -> [u8; 16] {
        let hash = blake3::keyed_hash(&self.0.0, bytes);
        std::array::from_fn(|index| hash.as_bytes()[index])
    }
}
