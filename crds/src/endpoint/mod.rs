//! HookEndpoint: one policy server.

mod anthropic;
mod audit;
mod database;
mod network;
mod workload;

use std::collections::BTreeMap;

pub use anthropic::*;
pub use audit::*;
pub use database::*;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use kube::CustomResource;
pub use network::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use workload::*;

use crate::{
    Duration, HookEndpointStatus, Language, Mode, Outcome,
    common::{HEADER, NAME},
};

/// How the server runs and which rules it enforces.
#[derive(CustomResource, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[kube(
    group = "hookgate.dev",
    version = "v1alpha1",
    kind = "HookEndpoint",
    doc = "A policy server for inference hooks. The operator runs its pods and keeps them supplied with rules and keys.",
    namespaced,
    shortname = "hook",
    category = "hookgate",
    status = "HookEndpointStatus",
    derive = "PartialEq",
    printcolumn(name = "Mode", type_ = "string", json_path = ".spec.mode"),
    printcolumn(name = "Pods", type_ = "integer", json_path = ".status.readyReplicas"),
    printcolumn(name = "Enforced", type_ = "integer", json_path = ".status.rules.enforced"),
    printcolumn(name = "Shadow", type_ = "integer", json_path = ".status.rules.shadow"),
    printcolumn(name = "Rejected", type_ = "integer", json_path = ".status.rules.rejected"),
    printcolumn(name = "URL", type_ = "string", json_path = ".status.url"),
    printcolumn(name = "Digest", type_ = "string", json_path = ".status.policyDigest", priority = 1)
)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct HookEndpointSpec {
    /// The SigningSecret SecretRef that Anthropic signs with.
    #[schemars(length(max = 253), pattern(NAME))]
    pub signing_secret_ref: String,
    /// A static header that lets frames in during a rotation window.
    pub rotation_token: Option<RotationToken>,
    /// Which rules it enforces. Every rule in this namespace by default.
    #[serde(default)]
    pub rules: RuleSelection,
    /// What it allows PolicyExceptions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exceptions: Option<Exceptions>,
    /// Shadow records what would be denied, and allows everything.
    #[serde(default)]
    pub mode: Mode,
    /// The time within which a frame gets its verdict. Keep it below Anthropic's timeout.
    #[serde(default = "default_deadline")]
    pub deadline: Duration,
    /// The verdict on overload, a passed deadline or an unreadable frame.
    #[serde(default)]
    pub on_error: Outcome,
    /// Allow records the findings in a frame of an unknown type and allows it. Judge treats it as a prompt.
    #[serde(default)]
    pub unknown_events: UnknownEvents,
    /// Per application, your own wording for how to get out of a denied conversation. "*" is any other.
    #[serde(default)]
    #[schemars(extend("maxProperties" = 32, "additionalProperties" = {"type": "string", "minLength": 1, "maxLength": 300}))]
    pub recovery: BTreeMap<String, String>,
    /// The language of deny reasons. With auto, the default, it is that of the person's own recent text.
    #[serde(default, skip_serializing_if = "Language::is_auto")]
    pub language: Language,
    /// Which addresses may connect.
    #[serde(default)]
    pub access: Access,
    /// The serving certificate. From the operator's CA by default, which Anthropic does not trust.
    #[serde(default)]
    pub tls: Tls,
    /// How the server is reached from outside the cluster.
    #[serde(default)]
    pub expose: Expose,
    /// The number of pods.
    #[serde(default)]
    pub scaling: Scaling,
    /// How a pod stops.
    #[serde(default)]
    pub drain: Drain,
    /// The pods' image, resources, placement and metadata.
    #[serde(default)]
    pub pod: Pod,
    /// Where records and frames are kept.
    #[serde(default)]
    pub audit: Audit,
    /// The database for records, releases and conversation memory, which all replicas share.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub database: Option<Database>,
    /// Lets the operator read groups and the state of the breaker from Anthropic's API.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub anthropic: Option<Anthropic>,
}

/// The deadline of an endpoint that names none.
pub fn default_deadline() -> Duration {
    Duration::from_secs(4)
}

/// A static header that the administrator has Anthropic send.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RotationToken {
    /// The header's name. Anthropic allows no underscores.
    #[schemars(length(max = 128), pattern(HEADER))]
    pub header: String,
    /// The Token SecretRef with its value.
    #[schemars(length(max = 253), pattern(NAME))]
    pub secret_ref: String,
}

/// Which rules an endpoint enforces.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct RuleSelection {
    /// Selects rules by label. All by default.
    pub selector: LabelSelector,
    /// Selects further namespaces by label. The operator's configuration must allow each of them.
    pub namespace_selector: Option<LabelSelector>,
    /// Serve with no rules. Otherwise the endpoint waits for its first rule, and keeps its last.
    pub allow_empty: bool,
    /// The servers that a rule's external may send frames to. Each URL allows the paths below it too. None by default.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 32), inner(length(max = 2048), pattern(r"^https?://")))]
    pub external_servers: Vec<String>,
}

/// What an endpoint allows PolicyExceptions.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Exceptions {
    /// The longest time from an exception's creation to its until. With 0s, none applies.
    pub max_duration: Duration,
}

impl Default for Exceptions {
    fn default() -> Self {
        Self { max_duration: Duration::from_days(90) }
    }
}

/// What happens to a frame of an unknown type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[expect(missing_docs, reason = "documented variants would turn the schema's enum into a oneOf")]
pub enum UnknownEvents {
    #[default]
    Allow,
    Judge,
}
