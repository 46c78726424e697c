//! PolicyException: lifts rules for some people or values, for a time.

use jiff::Timestamp;
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{common::NAME, rule::Match, status::PolicyExceptionStatus};

/// What is excused from which rules, until when, and why.
#[derive(CustomResource, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[kube(
    group = "hookgate.dev",
    version = "v1alpha1",
    kind = "PolicyException",
    doc = "Lifts rules for some people or values, for a time. An invalid or deleted one ends at once.",
    namespaced,
    shortname = "pexc",
    category = "hookgate",
    status = "PolicyExceptionStatus",
    derive = "PartialEq",
    printcolumn(name = "Rules", type_ = "string", json_path = ".spec.rules"),
    printcolumn(name = "Until", type_ = "string", json_path = ".spec.until"),
    printcolumn(name = "Why", type_ = "string", json_path = ".spec.reason")
)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(extend("x-kubernetes-validations" = [{
    "rule": "has(self.match) || has(self.fingerprints)",
    "message": "give fingerprints, match, or both"
}]))]
pub struct PolicyExceptionSpec {
    /// The PolicyRules that it lifts, in its own namespace.
    #[schemars(length(min = 1, max = 64), inner(length(max = 253), pattern(NAME)))]
    pub rules: Vec<String>,
    /// The conditions, all of which must hold. With tool or attachment, only what they match is excused.
    #[serde(rename = "match")]
    #[schemars(extend("minProperties" = 1), transform = without_searches_and_programs)]
    pub conditions: Option<Match>,
    /// Excuses only these values, by their fingerprints in audit records.
    #[serde(default)]
    #[schemars(length(min = 1, max = 1024), inner(length(max = 35), pattern(r"^fp_[0-9a-fA-F]{32}$")))]
    pub fingerprints: Vec<String>,
    /// When it ends, by the worker's clock. At most the endpoint's exceptions.maxDuration after its creation.
    pub until: Timestamp,
    /// Why it exists. Audit records repeat it.
    #[schemars(length(min = 1, max = 256))]
    pub reason: String,
}

impl PolicyExceptionSpec {
    /// Whether its time is up.
    pub fn has_expired(&self, now: Timestamp) -> bool {
        self.until <= now
    }
}

fn without_searches_and_programs(schema: &mut schemars::Schema) {
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.retain(|name, _| !["after", "content", "external", "expression"].contains(&name.as_str()));
    }
}
