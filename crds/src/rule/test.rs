//! The tests inside a rule.

use std::collections::BTreeMap;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Outcome, common::any_object};

/// An input and the verdict that this rule alone, enforced, must give it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(extend("x-kubernetes-validations" = [{
    "rule": "(has(self.text) ? 1 : 0) + (has(self.toolCall) ? 1 : 0) + (has(self.frame) ? 1 : 0) == 1",
    "message": "give exactly one of text, toolCall and frame"
}]))]
pub struct RuleTest {
    /// Names the test in messages.
    #[schemars(length(max = 128))]
    pub name: Option<String>,
    /// What the user types. Here, in toolCall and in frame, {sample:secret/github} stands for a made-up value of that detector.
    #[schemars(length(max = 65536))]
    pub text: Option<String>,
    /// A call that is about to run.
    pub tool_call: Option<TestCall>,
    /// A whole frame, as Anthropic sends it.
    #[serde(default)]
    #[schemars(schema_with = "any_object")]
    pub frame: Option<Value>,
    /// What came before, oldest first. Without it, nothing did.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 64))]
    pub history: Vec<TestTurn>,
    /// The actor's address. Missing by default.
    pub email: Option<String>,
    /// The actor's groups. Tests never read the real ones.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<String>,
    /// The application. Missing by default.
    pub application: Option<String>,
    /// The model. Missing by default.
    pub model: Option<String>,
    /// The time of the request. Required with a schedule. Without it, no exception has expired.
    pub at: Option<Timestamp>,
    /// Stands in for every list that the rule takes from a Secret. Tests never read the real ones.
    #[serde(default)]
    pub terms: Vec<String>,
    /// Stands in for single lists, by the name of their SecretRef. The others get terms.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(extend("maxProperties" = 32))]
    pub lists: BTreeMap<String, Vec<String>>,
    /// Stands in for every indexed table: each row is a list of cells.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<Vec<String>>,
    /// Stands in for all indexed documents: each is one text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 16), inner(length(max = 65536)))]
    pub documents: Vec<String>,
    /// The verdict that the rule must give.
    pub expect: Outcome,
}

/// A tool call in a test.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct TestCall {
    /// The tool's name, such as Bash.
    pub name: String,
    /// The tool's input.
    #[serde(default)]
    #[schemars(schema_with = "any_object")]
    pub input: Option<Value>,
    /// The call's tool_info. {type: client} by default.
    #[serde(default)]
    #[schemars(schema_with = "any_object")]
    pub info: Option<Value>,
}

/// One earlier step of a conversation in a test.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[schemars(extend("minProperties" = 1))]
pub struct TestTurn {
    /// What the user typed.
    #[schemars(length(max = 65536))]
    pub user: Option<String>,
    /// What Claude answered.
    #[schemars(length(max = 65536))]
    pub assistant: Option<String>,
    /// A call that Claude made.
    pub tool_call: Option<TestCall>,
    /// What that call returned.
    #[schemars(length(max = 65536))]
    pub result: Option<String>,
    /// A whole message, as Anthropic sends it.
    #[schemars(schema_with = "any_object")]
    pub message: Option<Value>,
}
