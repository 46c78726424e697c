//! The Hookgate worker: the server that Anthropic posts frames to.
//!
//! [`Server`] runs and stops the whole, and a [`Source`] supplies its keys and rules, from the operator or from files.
//! A request passes through four stages, in this order:
//!
//! 1. `net` accepts connections, limits their number, and ends them without losing a request.
//! 2. `intake` refuses what it can from the headers, and has `upload` read the body into the MAC under the `memory`
//!    budget. What it hands on is an authentic frame.
//! 3. `judge` runs the `rules`, asks the database about `conversations` and `releases`, asks `external` servers, and gives
//!    the verdict. It cannot fail: Anthropic lets a prompt through unread on any status but 200, so trouble becomes the
//!    endpoint's `onError` verdict.
//! 4. The audit crate queues the record.
//!
//! What they share is in `worker`. Keys and rules are swapped there atomically, and a frame keeps the ones that were
//! in force when its headers came.

mod access;
mod admin;
mod certificate;
mod container;
mod conversations;
mod database;
mod external;
mod frame;
mod indexes;
mod intake;
mod judge;
mod keyring;
mod limits;
mod memory;
mod metrics;
mod net;
mod peer;
mod pool;
mod refusal;
mod releases;
mod reply;
mod rules;
mod server;
mod shadow;
mod source;
mod upload;
mod watch;
mod worker;

pub use certificate::{Certificate, CertificateError};
pub use container::memory_limit;
pub use database::DatabaseChoice;
pub use limits::Limits;
pub use net::{bind, listen};
pub use server::{Config, Server, TaskFailed};
pub use source::{FileOptions, Files, Operator, Organization, SecretOrigin, Source};
