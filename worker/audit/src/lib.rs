//! The account of what a worker decided: one [`Record`] per verdict, sent to sinks, and an optional
//! [`archive`] of raw frames.
//!
//! The server calls [`Auditor::record`] once for each verdict. That call never waits: it writes the record as a line
//! of JSON and pushes it onto one `queue` for each destination. A queue is bounded in bytes, and when it is full it
//! gives up plain allows before denials. Each has a task that takes batches and delivers them at least once, so a slow
//! or dead destination delays neither a verdict nor another destination. A queue with its task is called a lane.
//! When the settings change, [`Auditor::configure`] points the existing lanes at the new targets, which is why mending
//! a wrong URL delivers what has piled up.

pub mod archive;
mod auditor;
mod describe;
mod meter;
mod metrics;
mod pseudonym;
mod queue;
pub mod record;
mod retry;
mod sink;
mod store;

pub use auditor::{Auditor, Options};
pub use describe::{Answered, person_of};
pub use pseudonym::Pseudonyms;
pub use record::{Authentication, Record};
pub use store::{RecordStore, StoreError};
