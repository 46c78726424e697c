//! What the operator reports. Every status follows kstatus.

use jiff::Timestamp;
pub use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::AnthropicStatus;

/// Whether the rule runs, and where.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct PolicyRuleStatus {
    /// The generation that this status describes.
    pub observed_generation: i64,
    /// The generation that workers run. It stays behind while a newer one is rejected.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub active_generation: Option<i64>,
    /// The endpoints that select the rule, as namespace/name.
    pub endpoints: Vec<String>,
    /// Ready, and Reconciling or Stalled while they hold.
    pub conditions: Vec<Condition>,
}

/// Whether the exception applies, and where.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct PolicyExceptionStatus {
    /// The generation that this status describes.
    pub observed_generation: i64,
    /// The endpoints on which it applies, as namespace/name.
    pub endpoints: Vec<String>,
    /// Ready, and Reconciling or Stalled while they hold.
    pub conditions: Vec<Condition>,
}

/// What the index holds, and which pods have it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct DataIndexStatus {
    /// The generation that this status describes.
    pub observed_generation: i64,
    /// The endpoints whose rules name it, as namespace/name.
    pub endpoints: Vec<String>,
    /// The rows of a table's index, in the newest build that a pod has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<i64>,
    /// The documents of an index of passages.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub documents: Option<i64>,
    /// Its size in bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<i64>,
    /// When it was built.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub built_at: Option<Timestamp>,
    /// The pods that have that build.
    pub pods: Vec<String>,
    /// Ready, Reconciling or Stalled while they hold, and warnings.
    pub conditions: Vec<Condition>,
}

/// Whether the Secret can be used, and the state of its keys.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct SecretRefStatus {
    /// The generation that this status describes.
    pub observed_generation: i64,
    /// The signing keys that are accepted, the current one first.
    pub keys: Vec<KeyStatus>,
    /// The number of terms.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub terms: Option<i32>,
    /// Ready, and Reconciling or Stalled while they hold.
    pub conditions: Vec<Condition>,
}

/// One signing key.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct KeyStatus {
    /// Identifies the key without revealing it.
    pub fingerprint: String,
    /// Whether it has verified a frame from Anthropic.
    pub seen: bool,
    /// When it stops being accepted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<Timestamp>,
}

/// What the endpoint enforces, and on how many pods.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct HookEndpointStatus {
    /// The generation that this status describes.
    pub observed_generation: i64,
    /// Where frames are taken.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// The pods that serve the current rules and keys.
    pub ready_replicas: i32,
    /// The pods that are wanted.
    pub desired_replicas: i32,
    /// The selected rules.
    pub rules: RuleCounts,
    /// A hash of the running rules' names and specs. It is the same in every cluster and from hookgate check.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub policy_digest: Option<String>,
    /// The hook's settings at Anthropic, as far as its activity feed has shown them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub anthropic: Option<AnthropicStatus>,
    /// Ready, Reconciling or Stalled while they hold, and warnings.
    pub conditions: Vec<Condition>,
}

/// The rules that an endpoint selects.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct RuleCounts {
    /// Running in Enforce mode.
    pub enforced: i32,
    /// Running in Shadow mode.
    pub shadow: i32,
    /// Whose newest revision was rejected.
    pub rejected: i32,
}
