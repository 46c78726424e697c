//! What Anthropic's API says of an endpoint.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Duration;

/// The hook's settings at Anthropic. One that the feed has not shown is left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct AnthropicStatus {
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
    /// The last activity that was read, after which the next leader continues.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<String>,
}
