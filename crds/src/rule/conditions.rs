//! The conditions of a rule or an exception.

use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Content, Set, Tool};
use crate::{Duration, Outcome, common::NAME};

/// Conditions, all of which must hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Match {
    /// The kinds of frame. Both by default.
    #[schemars(length(min = 1, max = 2))]
    pub events: Vec<Event>,
    /// The actor's email address, ignoring case.
    pub emails: Option<Set>,
    /// The actor's groups at Anthropic, by name, ignoring case. With in, any one of them; with notIn, none of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub groups: Option<Set>,
    /// The actor's id.
    pub actor_ids: Option<Set>,
    /// The tenant's id.
    pub tenants: Option<Set>,
    /// The application, such as claude-ai, claude-code or cowork.
    pub applications: Option<Set>,
    /// The model.
    pub models: Option<Set>,
    /// Hours of the week.
    pub schedule: Option<Schedule>,
    /// Any one attachment in the conversation.
    #[schemars(extend("minProperties" = 1))]
    pub attachment: Option<Attachment>,
    /// Any one call that is about to run. Needs Anthropic's "Validate tool calls" switch.
    #[schemars(extend("minProperties" = 1))]
    pub tool: Option<Tool>,
    /// What the conversation contains. Every entry must hold. With tool, in that same call's input.
    #[schemars(length(min = 1, max = 16))]
    pub content: Vec<Content>,
    /// What has happened earlier in the conversation. Every entry must hold. It takes a database.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(min = 1, max = 8))]
    pub after: Vec<After>,
    /// A CEL expression over the frame's metadata, the findings and the pending calls.
    #[schemars(length(min = 1, max = 4096))]
    pub expression: Option<String>,
    /// Another inference-hooks server denies the frame. Asked last, and only if it can change the verdict.
    pub external: Option<External>,
}

/// A kind of frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[expect(missing_docs, reason = "documented variants would turn the schema's enum into a oneOf")]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Prompt,
    ToolCall,
}

/// Something that has happened earlier in the conversation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[schemars(extend("minProperties" = 1))]
pub struct After {
    /// Claude has read text that strangers can write: a web page, a search result, a connector's result, an issue or mail.
    pub outside_content: bool,
    /// The conversation has contained all of this.
    #[schemars(length(min = 1, max = 16))]
    pub content: Vec<Content>,
    /// Such a call was made.
    #[schemars(extend("minProperties" = 1))]
    pub tool: Option<Tool>,
}

/// Hours of the week.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(extend("x-kubernetes-validations" = [{
    "rule": "has(self.during) != has(self.outside)",
    "message": "give exactly one of during and outside"
}]))]
pub struct Schedule {
    /// An IANA time zone, such as Europe/Istanbul.
    #[schemars(length(max = 64))]
    pub time_zone: String,
    /// Holds inside any of these periods.
    #[serde(default)]
    #[schemars(length(min = 1, max = 32))]
    pub during: Vec<Period>,
    /// Holds outside all of these periods.
    #[serde(default)]
    #[schemars(length(min = 1, max = 32))]
    pub outside: Vec<Period>,
}

/// A period that repeats weekly. If to is not after from, it ends on the next day.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Period {
    /// The days on which it starts. Every day by default.
    #[schemars(length(min = 1, max = 7))]
    pub days: Vec<Day>,
    /// The first minute, as "HH:MM". Midnight by default.
    #[schemars(length(max = 5), pattern(r"^([01]?[0-9]|2[0-3]):[0-5][0-9]$"))]
    pub from: Option<String>,
    /// The minute at which it has ended, as "HH:MM". Midnight by default.
    #[schemars(length(max = 5), pattern(r"^(([01]?[0-9]|2[0-3]):[0-5][0-9]|24:00)$"))]
    pub to: Option<String>,
}

/// A day of the week.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[expect(missing_docs, reason = "documented variants would turn the schema's enum into a oneOf")]
pub enum Day {
    Mon,
    Tue,
    Wed,
    Thu,
    Fri,
    Sat,
    Sun,
}

/// Conditions on one attachment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Attachment {
    /// Its media type, ignoring case and parameters.
    pub media_types: Option<Set>,
    /// Its file name, ignoring case. Images have none.
    pub file_names: Option<Set>,
    /// A size in bytes, or with a unit: 500k, 10Mi.
    pub larger_than: Option<IntOrString>,
    /// Whether Anthropic extracted text from it. One without text cannot be inspected.
    pub has_text: Option<bool>,
}

/// Another inference-hooks server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct External {
    /// Where the frame is posted, as received and signed anew.
    #[schemars(length(max = 2048), pattern(r"^https?://"))]
    pub url: String,
    /// The SigningSecret SecretRef that the other server verifies with.
    #[schemars(length(max = 253), pattern(NAME))]
    pub signing_secret_ref: String,
    /// How long to wait. The endpoint's deadline also applies.
    #[serde(default = "external_timeout")]
    pub timeout: Duration,
    /// The verdict when it gives none. The endpoint's onError by default.
    pub on_error: Option<Outcome>,
    /// PEM certificates to trust, besides the public roots.
    #[schemars(length(max = 65536))]
    pub ca_bundle: Option<String>,
}

fn external_timeout() -> Duration {
    Duration::from_secs(3)
}
