//! The CustomResourceDefinitions, with what they all share added in one place.

use kube::CustomResourceExt;
use serde_json::{Map, Value, json};

use crate::{DataIndex, HookEndpoint, PolicyException, PolicyRule, SecretRef};

/// Bounds for whatever names none of its own.
const MAX_STRING: u32 = 4096;
const MAX_ITEMS: u32 = 1024;
/// Kubernetes' own limit on a condition's message.
const MAX_STATUS_STRING: u32 = 32768;

/// The CustomResourceDefinitions, as JSON.
pub fn definitions() -> [Value; 5] {
    let mut endpoint = complete(json!(HookEndpoint::crd()));
    // Its children carry its name, and a Service's name is the strictest.
    endpoint["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["x-kubernetes-validations"] = json!([{
        "rule": "self.metadata.name.matches('^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$')",
        "message": "the name must suit a Service: at most 63 lower-case letters, digits and hyphens, starting with a letter",
    }]);
    [
        endpoint,
        complete(json!(PolicyRule::crd())),
        complete(json!(SecretRef::crd())),
        complete(json!(PolicyException::crd())),
        complete(json!(DataIndex::crd())),
    ]
}

fn complete(mut definition: Value) -> Value {
    let version = &mut definition["spec"]["versions"][0];
    if let Some(columns) = version["additionalPrinterColumns"].as_array_mut() {
        let ready = |name: &str, field: &str, priority: u8| {
            let path = format!(r#".status.conditions[?(@.type=="Ready")].{field}"#);
            json!({"name": name, "type": "string", "jsonPath": path, "priority": priority})
        };
        columns.splice(0..0, [ready("Ready", "status", 0), ready("Reason", "reason", 0)]);
        columns.push(json!({"name": "Age", "type": "date", "jsonPath": ".metadata.creationTimestamp"}));
        columns.push(ready("Message", "message", 1));
    }
    let properties = &mut version["schema"]["openAPIV3Schema"]["properties"];
    tidy(&mut properties["spec"], MAX_STRING, true);
    let status = &mut properties["status"];
    tidy(status, MAX_STATUS_STRING, false);
    // Without this, kstatus takes an object that the operator has not seen yet for a finished one.
    status["default"] = json!({"observedGeneration": -1});
    status["properties"]["conditions"]["x-kubernetes-list-type"] = json!("map");
    status["properties"]["conditions"]["x-kubernetes-list-map-keys"] = json!(["type"]);
    definition
}

/// Bounds every string, list and map, and keeps only the defaults that tell a reader something.
fn tidy(schema: &mut Value, max_string: u32, keep_defaults: bool) {
    let Some(schema) = schema.as_object_mut() else { return };
    // A null is then dropped, as if the field were absent, before defaults and rules apply.
    schema.remove("nullable");
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if schema.get("additionalProperties") == Some(&Value::Bool(false)) {
        schema.remove("additionalProperties");
    }
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.split_whitespace().collect::<Vec<_>>().join(" ");
    }
    bound(schema, max_string);
    // A list is applied whole. With defaults filled in, it would differ from its source for good: kubectl would say
    // "configured" on every apply, and GitOps tools would show drift. The Rust types supply those defaults.
    for (child, keep_defaults) in [("items", false), ("additionalProperties", keep_defaults)] {
        if let Some(child) = schema.get_mut(child) {
            tidy(child, max_string, keep_defaults);
        }
    }
    let mut holds_defaults = false;
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        for property in properties.values_mut() {
            tidy(property, max_string, keep_defaults);
            holds_defaults |= property.get("default").is_some();
        }
    }
    let default = schema.remove("default").filter(|_| keep_defaults).and_then(|default| match default {
        Value::Object(_) => holds_defaults.then(|| json!({})),
        Value::Array(ref items) if items.is_empty() => None,
        Value::Null | Value::Bool(false) => None,
        other => Some(other),
    });
    schema.extend(default.map(|default| ("default".to_owned(), default)));
}

fn bound(schema: &mut Map<String, Value>, max_string: u32) {
    let (keyword, limit) = match schema.get("type").and_then(Value::as_str) {
        Some("string") if !schema.contains_key("enum") => ("maxLength", max_string),
        Some("array") => ("maxItems", MAX_ITEMS),
        Some("object") if schema.contains_key("additionalProperties") => ("maxProperties", MAX_ITEMS),
        _ => return,
    };
    schema.entry(keyword).or_insert(limit.into());
}
