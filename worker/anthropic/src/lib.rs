//! Groups and activity from Anthropic's API.
//!
//! A [`Client`] spaces its requests so that it uses at most half of the organization's rate limit. [`follow_groups`]
//! keeps the members of the groups that rules name, and a [`Feed`] reads the activity feed into a status, from which
//! [`warnings`] follow. No failure takes anything away: each leaves the last good state, and says why it is stale.

mod activity;
mod client;
mod error;
mod groups;
mod pace;

pub use activity::{Counts, FEED_INTERVAL, Feed, FeedError, Ours, Store, Warning, follow_activity, warnings};
pub use client::Client;
pub use error::Error;
pub use groups::{FileError, Groups, Problem, follow_groups, read_groups};
