//! The answer to a frame.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::hex;

/// The longest deny reason that Anthropic shows.
pub const MAX_DENY_REASON_CHARS: usize = 500;
/// The body of a verdict must be shorter than this.
pub const MAX_VERDICT_BYTES: usize = 64 << 10;

/// The answer to a frame, in its wire form.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
pub enum Verdict {
    /// The prompt or the calls go ahead.
    Allow,
    /// They do not.
    Deny {
        /// Shown to the user.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        deny_reason: Option<String>,
        /// Stored with the denial in the Compliance API.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        reference_id: Option<String>,
    },
}

impl Verdict {
    /// Reads the body of a response. None if it is no verdict.
    pub fn from_json(body: &[u8]) -> Option<Self> {
        // serde alone would take the array ["allow"] for a verdict.
        serde_json::from_slice(body).ok().filter(|_| body.trim_ascii_start().starts_with(b"{"))
    }

    /// The body of the response.
    pub fn to_json(&self) -> Cow<'static, [u8]> {
        match self {
            Self::Allow => Cow::Borrowed(br#"{"action":"allow"}"#),
            deny => serde_json::to_vec(deny).map_or(Cow::Borrowed(&br#"{"action":"deny"}"#[..]), Cow::Owned),
        }
    }

    /// Whether it denies.
    pub fn is_deny(&self) -> bool {
        matches!(self, Self::Deny { .. })
    }
}

/// The reference of a delivery. It is the same for a retry, on any replica, and short enough to read out.
pub fn reference_id(webhook_id: &str) -> String {
    let mut reference = hex(&Sha256::digest(webhook_id)[..8]);
    reference.insert_str(0, "hg-");
    reference
}
