//! How a bundle travels and is stored.
//!
//! The operator commits each [`Part`] to a Secret and then streams it. Both hold the same bytes, so
//! a worker that starts from its mount is in the same state as one that heard from the operator.

mod part;
mod shards;

use std::time::Duration;

pub use part::{Content, PartError};
pub use proto::{bundles_client::BundlesClient, bundles_server::*, *};
pub use shards::MAX_SHARDS;

#[allow(missing_docs, unreachable_pub, clippy::all, reason = "generated")]
mod proto {
    tonic::include_proto!("hookgate.sync.v1");
}

/// The audience of a worker's token. The API server accepts no such token for itself.
pub const TOKEN_AUDIENCE: &str = "hookgate.dev/sync";
/// The file in the mounted bundle Secret with the PEM roots that the operator's certificate chains to.
pub const ROOTS_FILE: &str = "ca.crt";
/// The largest [`Update`].
pub const MAX_MESSAGE_BYTES: usize = 8 << 20;
/// How often each side speaks when it has nothing to say.
pub const HEARTBEAT: Duration = Duration::from_secs(5);
/// A stream that has been silent for this long is dead, whatever TCP says.
pub const SILENCE_LIMIT: Duration = Duration::from_secs(20);
