//! The inference hook protocol: signatures, frames and verdicts. No I/O.
//!
//! Anthropic posts a *frame*, a JSON object with who is asking and the whole conversation so far, and waits for a
//! [`Verdict`]. A server first checks the request's [`Stamp`] against a [`SigningKey`], feeding the body to a [`Mac`] as
//! it arrives. It then calls [`read_frame`], which fills in an [`Envelope`] and hands each [`Block`] of the conversation
//! to a [`Transcript`], as decoded text in a buffer that the next block reuses. No tree is built, so reading a frame of
//! 64 MiB takes little more memory than its largest block. Only the input of a tool call is ever needed as a value: each
//! call has a [`CallSite`], from which it is built on demand.
//!
//! The protocol may grow. Whatever a frame holds that this crate does not know is still handed over as text, so that no
//! new field becomes a way around the rules. [`compose`] goes the other way, and writes frames for tools and tests.

pub mod compose;
mod frame;
mod json;
mod signature;
mod verdict;

pub use frame::{
    Block, BlockKind, CallSite, Envelope, PendingCall, Prefix, Role, ToolInfo, Transcript, pending_calls, read_frame,
};
pub use json::{ReadError, ReadErrorKind};
pub use signature::{KeyError, Mac, SigningKey, Stamp, StampError};
pub use verdict::{MAX_DENY_REASON_CHARS, MAX_VERDICT_BYTES, Verdict, reference_id};

/// The largest body that Anthropic sends.
pub const MAX_BODY_BYTES: usize = 64 << 20;
/// How far a timestamp may be from our clock, in either direction.
pub const TOLERANCE_SECONDS: i64 = 300;
/// The header with the delivery's id.
pub const ID_HEADER: &str = "webhook-id";
/// The header with the time of signing.
pub const TIMESTAMP_HEADER: &str = "webhook-timestamp";
/// The header with the signatures.
pub const SIGNATURE_HEADER: &str = "webhook-signature";
/// How the ids start that `send`, `doctor` and `drill` sign. Such a frame does not show which key Anthropic uses.
pub const SIMULATED_ID_PREFIX: &str = "hookgate_";
/// The `type` of a frame that holds a whole conversation.
pub const PROMPT: &str = "prompt";
/// The `type` of a frame that holds calls about to run.
pub const TOOL_CALL: &str = "tool_call";

/// Lower-case hexadecimal.
pub fn hex(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)])).collect()
}
