//! What a conversation contains, as far as some rules care: places and hashes, never the values.
//!
//! A [`Query`] says what to look for. [`collect`] reads a frame once, scans each text that the [`Cache`] does not cover,
//! and sums up what passes the [`FindingFilter`] as [`Facts`].

mod cache;
mod collector;
mod filter;
mod history;
mod indexed;
mod lines;
mod open_calls;
mod query;
mod readings;
mod source;
mod summary;
mod text;

pub use cache::Cache;
pub(crate) use collector::{Collected, Pass, collect};
pub use filter::Disposition;
pub(crate) use filter::FindingFilter;
pub use indexed::Indexed;
pub(crate) use indexed::{IndexFinding, search_indexes};
pub(crate) use lines::Lines;
pub(crate) use query::Query;
pub(crate) use source::Source;
pub(crate) use summary::{Facts, Found, Hit};
