//! The same schemas in the dialect that editors read.

use hookgate_crds::API_VERSION;
use serde_json::{Map, Value, json};

use super::definition::whole_schema;
use crate::ObjectKind;

/// One JSON Schema (draft 7) for all of our kinds. It accepts any other kind, so that it suits files that mix them.
pub fn json_schema() -> Value {
    let (mut kinds, mut cases) = (Vec::new(), Vec::new());
    for kind in ObjectKind::OURS {
        let mut schema = whole_schema(kind).unwrap_or_default();
        translate(&mut schema);
        kinds.push(kind.name());
        cases.push(json!({"if": has("kind", kind.name()), "then": schema}));
    }
    cases.push(json!({"if": has("apiVersion", API_VERSION), "then": {"properties": {"kind": {"enum": kinds}}}}));
    let mut schema =
        json!({"$schema": "http://json-schema.org/draft-07/schema#", "title": "Hookgate resources", "allOf": cases});
    schema.sort_all_objects();
    schema
}

fn has(field: &str, value: &str) -> Value {
    json!({"type": "object", "required": [field], "properties": {field: {"const": value}}})
}

fn translate(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };
    for inner in ["items", "additionalProperties"] {
        keywords.get_mut(inner).into_iter().for_each(translate);
    }
    let required = keywords.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
    for (name, field) in keywords.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten() {
        translate(field);
        if !required.contains(&json!(name)) {
            allow_null(field);
        }
    }
    if keywords.contains_key("x-kubernetes-int-or-string") {
        keywords.insert("type".to_owned(), json!(["integer", "string"]));
    }
    // Only the names of lists have no type.
    if !keywords.contains_key("type") && keywords.contains_key("x-kubernetes-preserve-unknown-fields") {
        keywords.insert("type".to_owned(), json!(["string", "array"]));
    }
    if is_closed(keywords) {
        keywords.insert("additionalProperties".to_owned(), false.into());
    }
    keywords.retain(|name, value| !name.starts_with("x-kubernetes-") && (name != "format" || value == "date-time"));
}

/// Kubernetes refuses unknown fields unless told otherwise, and JSON Schema the other way round.
fn is_closed(keywords: &Map<String, Value>) -> bool {
    keywords.get("type").is_some_and(|kind| kind == "object")
        && !keywords.contains_key("additionalProperties")
        && !keywords.contains_key("x-kubernetes-preserve-unknown-fields")
}

/// The API server takes a null for an absent field.
fn allow_null(field: &mut Value) {
    match &mut field["type"] {
        Value::Array(kinds) => kinds.push("null".into()),
        kind => *kind = json!([kind, "null"]),
    }
    if let Some(Value::Array(choices)) = field.get_mut("enum") {
        choices.push(Value::Null);
    }
}
