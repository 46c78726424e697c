//! What Anthropic's activity feed says about the hook: its settings, its breaker, and what passed unread.

mod event;
mod feed;
mod status;
mod warnings;

use std::{convert::Infallible, time::Duration};

pub use feed::{Counts, Feed, FeedError, Store};
use hookgate_crds::AnthropicStatus;
use hookgate_database::Database;
use jiff::Timestamp;
pub use warnings::{Ours, Warning, warnings};

use crate::Client;

/// The pause between two polls.
pub const FEED_INTERVAL: Duration = Duration::from_secs(30);

/// Polls for a server that has no status: each new warning is logged, and the position is kept in the database.
pub async fn follow_activity(
    client: &Client,
    organization: Option<String>,
    database: Option<Database>,
    endpoint: &str,
    ours: impl Fn() -> Ours,
) -> Infallible {
    let store = database.as_ref().map(|database| Store { database, endpoint });
    let mut feed = Feed::new(client.clone(), organization, AnthropicStatus::default());
    let mut logged = Vec::new();
    loop {
        let polled = feed.poll(store, ours().last_frame, Timestamp::now()).await;
        let mut current = warnings(feed.status(), &ours(), Timestamp::now());
        match polled {
            Ok(Counts { missed_denials: 0, .. }) => {}
            Ok(Counts { missed_denials, .. }) => {
                tracing::warn!(missed_denials, "Anthropic recorded denials that the database does not have");
            }
            Err(error) => current.push(error.warning()),
        }
        for warning in current.iter().filter(|warning| !logged.contains(*warning)) {
            tracing::warn!(condition = warning.kind, "{}", warning.message);
        }
        logged = current;
        tokio::time::sleep(FEED_INTERVAL).await;
    }
}
