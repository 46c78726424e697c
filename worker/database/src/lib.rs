//! The one store for everything that replicas share: PostgreSQL in a cluster, or a SQLite file for a single server.
//!
//! Every query is written once, in the SQL that both understand. A [`Database`] connects when it is first used and
//! again after any failure, and every call gives up after a fixed time, so a database that is down or frozen costs its
//! caller an [`Error`] and nothing more. Every write can be repeated, because after a timeout nobody knows whether it
//! was committed.
//!
//! A worker holds a [`Recorder`], which counts ordinary frames in memory and does the regular writing and deleting.

mod activity;
mod address;
mod census;
mod conversations;
mod counts;
mod database;
mod erase;
mod error;
mod filter;
mod findings;
mod mentions;
mod policies;
mod reach;
mod recorder;
mod records;
mod releases;
mod retention;
mod rollup;
mod schema;
mod sightings;
mod sql;

pub use activity::{ActivityKind, ActivityRow, Gap, GapCause, Inspection};
pub use address::Address;
pub use census::{By, Census};
pub use conversations::Conversations;
pub use database::Database;
pub use erase::Traces;
pub use error::Error;
pub use filter::{Filter, effect_named, person_named};
pub use findings::{FindingOrder, FindingSummary, Listing};
pub use policies::{PolicyRun, StoredPolicy};
pub use reach::{Dimension, Incident, Reach};
pub use recorder::Recorder;
pub use sightings::sightings;
