//! Plays Anthropic's side of the inference hook protocol.
//!
//! A [`Caller`] delivers signed frames the way Anthropic does: over pooled keep-alive connections, with one timeout
//! for the whole exchange, and one retry only when no connection could be opened. General-purpose HTTP clients quietly
//! resend a request that a closing connection swallowed. That hides the very losses that we want to find, so this
//! crate keeps its own pools.
//!
//! Three things are built on it. [`frames`] composes frames to send one at a time. A [`Drill`] sends growing
//! conversations at a fixed rate and checks every verdict. [`doctor`] checks any vendor's server against the protocol.
//! All three sign under ids that mark a frame as simulated, so that it cannot end a key rotation.
//!
//! [`transcript`] gives the frames that Anthropic would have sent for a conversation that Claude Code has recorded.

mod client;
mod delivery;
mod drill;
mod failure;
mod prose;
mod target;

pub mod doctor;
pub mod frames;
pub mod transcript;

pub use client::{Caller, Connection, Response};
pub use delivery::Delivery;
pub use drill::{Drill, Plan, Progress, Report, Running};
pub use failure::{Failure, FailureClass};
pub use target::{Http, Target, TargetError, Trust};
