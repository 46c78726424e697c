//! The control plane.

mod children;
mod exceptions;
mod exposure;
mod isolation;
mod recovery;
mod rest;
mod rules;

use hookgate_e2e::{Endpoint, condition, manifest, term_rule};
use serde_json::{Value, json};

/// An endpoint's overrides, for a test that needs only one pod.
fn one_pod(mut overrides: Value) -> Value {
    overrides["scaling"] = json!({"minReplicas": 1, "maxReplicas": 1});
    overrides["drain"] = json!({"delay": "0s"});
    overrides
}

/// A manifest of rules, of which `rule-7` bans `term7`.
fn many_rules(count: usize) -> String {
    let rule = |index| manifest("PolicyRule", &format!("rule-{index}"), term_rule(&format!("term{index}")));
    json!({"apiVersion": "v1", "kind": "List", "items": (0..count).map(rule).collect::<Value>()}).to_string()
}

#[track_caller]
fn denies(endpoint: &Endpoint, text: &str) -> bool {
    endpoint.judge(text).is_deny()
}

fn message<'a>(object: &'a Value, kind: &str) -> &'a str {
    condition(object, kind)["message"].as_str().unwrap_or_default()
}

/// What kstatus makes of an object whose status is current: `Stalled`, `Reconciling`, or nothing.
fn progress(object: &Value) -> &'static str {
    ["Stalled", "Reconciling"].into_iter().find(|kind| condition(object, kind)["status"] == "True").unwrap_or_default()
}
