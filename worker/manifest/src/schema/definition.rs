//! The schemas in the chart's definitions.

use hookgate_crds::API_VERSION;
use serde_json::{Value, json};

use crate::{ObjectKind, yaml};

/// A kind's schema as the API server applies it to what a user sends.
///
/// It is read from the chart's generated definitions, since deriving it from the types is far slower.
pub(super) fn whole_schema(kind: ObjectKind) -> Option<Value> {
    let yaml = match kind {
        ObjectKind::HookEndpoint => include_str!("../../definitions/hookendpoints.yaml"),
        ObjectKind::PolicyRule => include_str!("../../definitions/policyrules.yaml"),
        ObjectKind::SecretRef => include_str!("../../definitions/secretrefs.yaml"),
        ObjectKind::PolicyException => include_str!("../../definitions/policyexceptions.yaml"),
        ObjectKind::DataIndex => include_str!("../../definitions/dataindexes.yaml"),
        ObjectKind::Secret => return None,
    };
    let mut definition = yaml::parse(yaml, &mut 0).ok()?.documents.pop()?.value;
    let mut schema = definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"].take();
    schema["required"] = json!(["apiVersion", "kind", "metadata", "spec"]);
    let properties = &mut schema["properties"];
    properties["apiVersion"] = json!({"type": "string", "enum": [API_VERSION]});
    properties["kind"] = json!({"type": "string", "enum": [kind.name()]});
    properties["metadata"] = serde_json::from_str(include_str!("metadata.json")).ok()?;
    // Only the operator's writes count, but `kubectl get -o yaml` prints it.
    properties["status"] = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    Some(schema)
}
