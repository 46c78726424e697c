//! Conversation memory: the facts that each conversation's prompts have shown.
//!
//! A fact is a row, so what several replicas add merges by itself. A conversation expires as a whole, since one that had
//! lost only its oldest facts would look harmless.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use crate::{
    Database, Error,
    sql::{Statement, Value},
};

const CONVERSATION_LASTS_MS: i64 = 30 * 86_400_000;
const CONVERSATIONS_PER_DELETION: i64 = 200;
/// A statement ends with the conversation that takes it past this, so that none is stored in part.
const ROWS_PER_STATEMENT: usize = 1000;

/// A keyed hash that stands for a conversation or for a fact.
type Hash = [u8; 16];
/// Facts, by conversation.
pub type Conversations = BTreeMap<Hash, BTreeSet<Hash>>;

impl Database {
    /// Adds facts to conversations, and keeps those for 30 days from now.
    pub async fn remember(&self, endpoint: &str, conversations: &Conversations, now: Timestamp) -> Result<(), Error> {
        let mut rows = Vec::new();
        // Replicas lock rows in the same order, so they cannot deadlock.
        for (index, (conversation, facts)) in conversations.iter().enumerate() {
            let facts = std::iter::once("".into()).chain(facts.iter().map(value));
            rows.extend(facts.map(|fact| [value(conversation), fact]));
            if rows.len() >= ROWS_PER_STATEMENT || index + 1 == conversations.len() {
                let insert = "INSERT INTO facts (endpoint, conversation, fact, expires_ms)
                    SELECT ?, column1, column2, ? FROM (VALUES";
                let renew = ") AS noted WHERE true
                    ON CONFLICT (endpoint, conversation, fact) DO UPDATE SET expires_ms = excluded.expires_ms
                    WHERE excluded.expires_ms > facts.expires_ms";
                let values = [endpoint.into(), (now.as_millisecond() + CONVERSATION_LASTS_MS).into()];
                self.execute(Statement::new(insert, values).rows(rows.drain(..)).then(renew, [])).await?;
            }
        }
        Ok(())
    }

    /// The facts of those of these conversations that have any, in one round trip.
    pub async fn recall(&self, endpoint: &str, conversations: &[Hash]) -> Result<Conversations, Error> {
        let mut found = Conversations::new();
        if conversations.is_empty() {
            return Ok(found);
        }
        let select = "SELECT conversation, fact FROM facts WHERE endpoint = ? AND conversation IN (";
        let select = Statement::new(select, [endpoint.into()]).rows(conversations.iter().map(|it| [value(it)]));
        for (conversation, fact) in self.fetch::<(String, String)>(select.then(")", [])).await? {
            if let Some((conversation, fact)) = hash(&conversation).zip(hash(&fact)) {
                found.entry(conversation).or_default().insert(fact);
            }
        }
        Ok(found)
    }

    /// Deletes the conversations whose time is up.
    pub async fn forget_conversations(&self, endpoint: &str, now: Timestamp) -> Result<(), Error> {
        let delete = "DELETE FROM facts WHERE endpoint = ? AND conversation IN (
                SELECT conversation FROM facts WHERE endpoint = ? AND fact = '' AND expires_ms < ? LIMIT ?
            ) RETURNING 1";
        let values = [endpoint.into(), endpoint.into(), now.into(), CONVERSATIONS_PER_DELETION.into()];
        while !self.fetch::<()>(Statement::new(delete, values.clone())).await?.is_empty() {}
        Ok(())
    }
}

fn value(hash: &Hash) -> Value {
    Value::Text(format!("{:032x}", u128::from_be_bytes(*hash)))
}

fn hash(text: &str) -> Option<Hash> {
    u128::from_str_radix(text, 16).ok().map(u128::to_be_bytes)
}
