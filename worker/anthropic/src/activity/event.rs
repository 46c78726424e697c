//! The activities that concern inference hooks, as the feed sends them. Who did what is never read.

use jiff::Timestamp;
use serde::Deserialize;

/// Rare, and each replaces the one before.
pub(super) const CHANGES: [&str; 4] = [
    "inference_hooks_circuit_breaker_tripped",
    "inference_hooks_config_deleted",
    "inference_hooks_config_updated",
    "inference_hooks_signing_secret_generated",
];
/// One for each request, and to be counted.
pub(super) const REQUESTS: [&str; 2] = ["inference_hooks_request_denied", "inference_hooks_request_failed_open"];

#[derive(Deserialize)]
pub(super) struct Page {
    pub data: Vec<Activity>,
    pub has_more: bool,
    pub last_id: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub(super) struct Activity {
    pub id: String,
    pub created_at: Timestamp,
    pub organization_uuid: Option<String>,
    #[serde(flatten)]
    pub event: Event,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(tag = "type")]
pub(super) enum Event {
    #[serde(rename = "inference_hooks_request_denied")]
    Denied { reference_id: Option<String> },
    #[serde(rename = "inference_hooks_request_failed_open")]
    FailedOpen,
    #[serde(rename = "inference_hooks_circuit_breaker_tripped")]
    Tripped,
    #[serde(rename = "inference_hooks_config_updated")]
    Configured(Settings),
    #[serde(rename = "inference_hooks_config_deleted")]
    Deleted,
    #[serde(rename = "inference_hooks_signing_secret_generated")]
    SecretGenerated,
    #[serde(other)]
    Other,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub(super) struct Settings {
    pub enabled: Option<bool>,
    pub fail_mode: Option<String>,
    pub shadow_mode: Option<bool>,
    pub rollout_percentage: Option<f64>,
    pub validate_tool_calls: Option<bool>,
    pub rbac_inclusion_enabled: Option<bool>,
    pub prompt_verdict_timeout_ms: Option<u32>,
    pub reset_circuit_breaker: Option<bool>,
}

impl Settings {
    /// Whether any request is sent to the hook.
    pub(super) fn inspects(&self) -> bool {
        self.enabled != Some(false) && self.rollout_percentage.is_none_or(|percentage| percentage > 0.0)
    }
}
