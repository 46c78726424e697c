//! What Anthropic's API says of an endpoint.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Duration;

/// The hook's settings at Anthropic. One that the feed has not shown is left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct AnthropicStatus {
    /// The UUID of the organization that this describes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub organization: Option<String>,
    /// Whether the hook is on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub enabled: Option<bool>,
    /// Whether Anthropic ignores the verdicts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shadow: Option<bool>,
    /// What happens to a prompt that gets no verdict.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fail_mode: Option<String>,
    /// The share of requests that are inspected.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub percentage: Option<i32>,
    /// How long Anthropic waits for a verdict.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout: Option<Duration>,
    /// Whether tool calls are sent before they run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool_calls: Option<bool>,
    /// Whether only the members of selected roles are inspected.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selected_roles_only: Option<bool>,
    /// When these settings were saved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub configured_at: Option<Timestamp>,
    /// When the circuit breaker last tripped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub breaker_tripped_at: Option<Timestamp>,
    /// When it was first known to be closed again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub breaker_recovered_at: Option<Timestamp>,
    /// When a request last passed unread.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failed_open_at: Option<Timestamp>,
    /// When a signing secret was last generated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secret_generated_at: Option<Timestamp>,
    /// The activity before this time has been counted. The next leader continues from here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<Timestamp>,
}
