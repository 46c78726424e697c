//! Drafts as manifests.

use std::fmt::Write;

use anyhow::{Context, bail};
use hookgate_audit::record::spell_out_controls;
use hookgate_crds::API_VERSION;
use hookgate_policy::check_exception;
use jiff::Timestamp;
use serde_json::{Value, json};

use super::narrowest::Draft;

/// One document for each draft, named after the reference. Fails if a cluster would not take one.
pub(super) fn yaml(drafts: &[Draft], reference: &str, until: Timestamp, reason: &str) -> anyhow::Result<String> {
    let mut out = String::new();
    for (draft, number) in drafts.iter().zip(1..) {
        let mut fields = vec![("rules", json!([draft.rule])), ("match", draft.conditions.clone())];
        fields.extend((!draft.fingerprints.is_empty()).then(|| ("fingerprints", json!(draft.fingerprints))));
        fields.extend([("until", json!(format!("{until:.0}"))), ("reason", json!(reason))]);
        let spec = serde_json::from_value(Value::from_iter(fields.clone())).ok();
        if let Some(problem) = check_exception(&spec.context("the record needs a newer hookgate")?).first() {
            bail!(
                "what the record names cannot be written as an exception: {}",
                spell_out_controls(&problem.to_string())
            );
        }

        let name = if drafts.len() == 1 { reference.to_owned() } else { format!("{reference}-{number}") };
        writeln!(out, "---\napiVersion: {API_VERSION}\nkind: PolicyException")?;
        member(&mut out, "metadata", &json!({"name": name, "namespace": draft.namespace}), 0)?;
        writeln!(out, "spec:")?;
        fields.iter().try_for_each(|(key, value)| member(&mut out, key, value, 1))?;
    }
    Ok(out)
}

/// The keys are our own. Everything else is written as JSON, which every YAML reader takes for what it is.
fn member(out: &mut String, key: &str, value: &Value, depth: usize) -> std::fmt::Result {
    write!(out, "{}{key}:", "  ".repeat(depth))?;
    let Value::Object(members) = value else { return writeln!(out, " {}", spell_out_controls(&value.to_string())) };
    writeln!(out)?;
    members.iter().try_for_each(|(key, value)| member(out, key, value, depth + 1))
}
