//! PolicyRule: a rule denies what it matches.

mod conditions;
mod content;
mod set;
mod test;
mod tool;

pub use conditions::*;
pub use content::*;
use jiff::Timestamp;
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
pub use set::*;
pub use test::*;
pub use tool::*;

use crate::{DenyReasons, Duration, Mode, PolicyRuleStatus};

/// What the rule denies, and how.
#[derive(CustomResource, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[kube(
    group = "hookgate.dev",
    version = "v1alpha1",
    kind = "PolicyRule",
    doc = "A rule that denies the prompts and tool calls that it matches. Order never matters.",
    namespaced,
    shortname = "prule",
    category = "hookgate",
    status = "PolicyRuleStatus",
    derive = "PartialEq",
    printcolumn(name = "Mode", type_ = "string", json_path = ".spec.mode"),
    printcolumn(name = "Percent", type_ = "integer", json_path = ".spec.enforcePercent"),
    printcolumn(name = "Active", type_ = "integer", json_path = ".status.activeGeneration")
)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct PolicyRuleSpec {
    /// Enforce denies a match. Shadow records it and allows.
    #[serde(default)]
    pub mode: Mode,
    /// The share of people for whom the rule is enforced; the others get Shadow. Stable per actor.
    #[serde(default = "everyone")]
    #[schemars(range(min = 0, max = 100))]
    pub enforce_percent: i32,
    /// The conditions, all of which must hold.
    #[serde(rename = "match")]
    #[schemars(extend("minProperties" = 1))]
    pub conditions: Match,
    /// Cases that the rule leaves alone.
    #[serde(default)]
    #[schemars(length(max = 64))]
    pub except: Vec<Exception>,
    /// Whether a PolicyException may lift it. True by default.
    #[serde(default = "yes", skip_serializing_if = "Clone::clone")]
    pub allow_exceptions: bool,
    /// Shown to the user in place of the default. May use {finding}, {location}, {recovery}, {release} and {rule}.
    #[schemars(length(min = 1, max = 500))]
    pub deny_reason: Option<String>,
    /// The same, by language. A language that is missing gets denyReason, or else the default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deny_reasons: Option<DenyReasons>,
    /// Lets the person lift a denial by replying with a code and a reason.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub release: Option<Release>,
    /// Cases that a revision must pass before it is rolled out.
    #[serde(default)]
    #[schemars(length(max = 128))]
    pub tests: Vec<RuleTest>,
}

impl PolicyRuleSpec {
    /// The DataIndexes that it names.
    pub fn indexes(&self) -> impl Iterator<Item = &str> {
        let earlier = self.conditions.after.iter().flat_map(|after| &after.content);
        self.conditions.content.iter().chain(earlier).flat_map(|content| {
            let records = content.records.iter().map(|records| records.from.as_str());
            records.chain(content.passages.iter().map(|passages| passages.from.as_str()))
        })
    }
}

fn yes() -> bool {
    true
}

fn everyone() -> i32 {
    100
}

/// What a person may release.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Release {
    /// Detectors, with globs, or command classes, or pattern, term, tool, send and attachment. Everything by default.
    #[serde(default)]
    #[schemars(length(max = 64))]
    pub findings: Vec<String>,
    /// How long a released value also passes in the person's other conversations. It takes a database.
    #[serde(rename = "for", default = "working_day")]
    pub duration: Duration,
}

fn working_day() -> Duration {
    Duration::from_secs(8 * 3600)
}

/// A case that the rule leaves alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Exception {
    /// The conditions, all of which must hold. With tool or attachment, only what they match is excused.
    #[serde(rename = "match")]
    #[schemars(extend("minProperties" = 1), transform = without_searches)]
    pub conditions: Match,
    /// When the exception ends, by the worker's clock.
    pub until: Option<Timestamp>,
    /// Why it exists. Audit records repeat it.
    #[schemars(length(max = 256))]
    pub reason: Option<String>,
}

fn without_searches(schema: &mut schemars::Schema) {
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.retain(|name, _| !["after", "content", "external"].contains(&name.as_str()));
    }
}
