//! Conversation memory: the facts that each conversation's prompts have shown.
//!
//! A conversation is one row, so it is stored and expires as a whole. One that had lost only some of its facts would look
//! harmless. Facts are appended to the row, so what several replicas add merges by itself.

use std::collections::{BTreeMap, BTreeSet};

use hookgate_protocol::hex;
use jiff::Timestamp;

use crate::{
    Database, Error,
    sql::{Statement, Value},
};

const CONVERSATION_LASTS_MS: i64 = 30 * 86_400_000;
/// A conversation is forgotten this long before it is deleted. A replica that had just read it would otherwise write back
/// only its new facts.
const FORGOTTEN_EARLY_MS: i64 = 3_600_000;
const CONVERSATIONS_PER_DELETION: i64 = 1000;

/// A keyed hash that stands for a conversation or for a fact.
type Hash = [u8; 16];
/// Facts, by conversation.
pub type Conversations = BTreeMap<Hash, BTreeSet<Hash>>;

impl Database {
    /// Adds facts to up to 10,000 conversations, and keeps those for 30 days from now.
    pub async fn remember(&self, endpoint: &str, conversations: &Conversations, now: Timestamp) -> Result<(), Error> {
        if conversations.is_empty() {
            return Ok(());
        }
        // They are sorted, so replicas lock rows in the same order and cannot deadlock.
        let rows = conversations.iter().map(|(conversation, facts)| [value([conversation]), value(facts)]);
        let insert = "INSERT INTO conversations (endpoint, conversation, facts, expires_ms)
            SELECT ?, column1, column2, ? FROM (VALUES";
        let append = ") AS noted WHERE true ON CONFLICT (endpoint, conversation) DO UPDATE SET
            facts = conversations.facts || excluded.facts,
            expires_ms = CASE WHEN excluded.expires_ms > conversations.expires_ms
                THEN excluded.expires_ms ELSE conversations.expires_ms END";
        let values = [endpoint.into(), (now.as_millisecond() + CONVERSATION_LASTS_MS).into()];
        self.execute(Statement::new(insert, values).rows(rows).then(append, [])).await
    }

    /// The facts of those of these conversations that are stored, in one round trip.
    pub async fn recall(&self, endpoint: &str, conversations: &[Hash], now: Timestamp) -> Result<Conversations, Error> {
        if conversations.is_empty() {
            return Ok(Conversations::new());
        }
        let select =
            "SELECT conversation, facts FROM conversations WHERE endpoint = ? AND expires_ms > ? AND conversation IN (";
        let values = [endpoint.into(), (now.as_millisecond() + FORGOTTEN_EARLY_MS).into()];
        let select = Statement::new(select, values).rows(conversations.iter().map(|it| [value([it])]));
        let rows = self.fetch::<(String, String)>(select.then(")", [])).await?;
        Ok(rows.iter().filter_map(|(id, facts)| Some((hashes(id).next()?, hashes(facts).collect()))).collect())
    }

    /// Deletes the conversations whose time is up.
    pub async fn forget_conversations(&self, endpoint: &str, now: Timestamp) -> Result<(), Error> {
        // The time is tested twice, since PostgreSQL repeats only the outer test for a row that was renewed meanwhile.
        let delete = "DELETE FROM conversations WHERE endpoint = ? AND expires_ms < ? AND conversation IN (
                SELECT conversation FROM conversations WHERE endpoint = ? AND expires_ms < ? LIMIT ?
            ) RETURNING 1";
        let values = [endpoint.into(), now.into(), endpoint.into(), now.into(), CONVERSATIONS_PER_DELETION.into()];
        while !self.fetch::<()>(Statement::new(delete, values.clone())).await?.is_empty() {}
        Ok(())
    }
}

/// Hashes in hexadecimal, with nothing between them.
fn value<'a>(hashes: impl IntoIterator<Item = &'a Hash>) -> Value {
    Value::Text(hashes.into_iter().map(|hash| hex(hash)).collect())
}

fn hashes(text: &str) -> impl Iterator<Item = Hash> {
    let parse = |digits| u128::from_str_radix(str::from_utf8(digits).ok()?, 16).ok();
    text.as_bytes().chunks_exact(2 * size_of::<Hash>()).filter_map(parse).map(u128::to_be_bytes)
}
