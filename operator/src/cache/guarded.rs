//! Hookgate's own resources, whether or not their spec can be read.
//!
//! kube's `DeserializeGuard` does not serve for these. It parses the whole object before it guards anything, so one
//! rule that is nested deeper than serde_json allows would stop the watch. It also drops the status of an object that
//! it refuses, and its error quotes values.

use std::{borrow::Cow, collections::BTreeMap, fmt, sync::Arc};

use hookgate_policy::Problem;
use k8s_openapi::{
    NamespaceResourceScope,
    apimachinery::pkg::apis::meta::v1::{ObjectMeta, Time},
};
use kube::{
    Resource,
    core::object::{HasSpec, HasStatus},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::value::RawValue;

use super::watch::Cached;
use crate::names::Key;

/// How much deeper than by itself a spec is nested in a bundle.
const BUNDLE_DEPTH: usize = 4;
/// serde_json's limit.
const MAX_DEPTH: usize = 127;

/// Any of Hookgate's resources.
pub(crate) trait Custom:
    Resource<DynamicType = ()>
    + HasSpec<Spec: Clone + DeserializeOwned + Send + Sync>
    + HasStatus<Status: Clone + Default + PartialEq + Serialize + DeserializeOwned + Send + Sync>
    + Clone
    + 'static
{
}

impl<K> Custom for K where
    K: Resource<DynamicType = ()>
        + HasSpec<Spec: Clone + DeserializeOwned + Send + Sync>
        + HasStatus<Status: Clone + Default + PartialEq + Serialize + DeserializeOwned + Send + Sync>
        + Clone
        + 'static
{
}

/// One generation of one object. An object that is deleted and created again counts from one, under a new UID.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Revision {
    pub uid: Arc<str>,
    pub generation: i64,
}

#[derive(Clone, Deserialize)]
#[serde(from = "Wire", bound = "")]
pub(crate) struct Guarded<K: Custom> {
    pub key: Key,
    pub revision: Revision,
    pub metadata: ObjectMeta,
    pub spec: Result<Arc<K::Spec>, Problem>,
    pub status: K::Status,
}

#[derive(Deserialize)]
struct Wire {
    metadata: WireMeta,
    spec: Option<Box<RawValue>>,
    status: Option<Box<RawValue>>,
}

/// Leaves out `managedFields`, which are nested as deep as the spec, and annotations, where kubectl keeps a copy of it.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct WireMeta {
    name: String,
    namespace: String,
    uid: String,
    resource_version: Option<String>,
    generation: i64,
    creation_timestamp: Option<Time>,
    deletion_timestamp: Option<Time>,
    labels: Option<BTreeMap<String, String>>,
}

impl<K: Custom> From<Wire> for Guarded<K> {
    fn from(Wire { metadata, spec, status }: Wire) -> Self {
        Self {
            key: Key::new(&metadata.namespace, &metadata.name),
            revision: Revision { uid: metadata.uid.as_str().into(), generation: metadata.generation },
            // A clone has none of the spare capacity that parsing leaves in lists, which is most of a rule's size.
            spec: parse(spec.as_ref().map_or("{}", |spec| spec.get())).map(|spec| Arc::new(K::Spec::clone(&spec))),
            // The status is the operator's own output, so one that cannot be read is simply written anew.
            status: status.and_then(|status| serde_json::from_str(status.get()).ok()).unwrap_or_default(),
            metadata: ObjectMeta {
                name: Some(metadata.name),
                namespace: Some(metadata.namespace),
                uid: Some(metadata.uid),
                resource_version: metadata.resource_version,
                creation_timestamp: metadata.creation_timestamp,
                deletion_timestamp: metadata.deletion_timestamp,
                labels: metadata.labels,
                ..ObjectMeta::default()
            },
        }
    }
}

fn parse<Spec: DeserializeOwned>(json: &str) -> Result<Spec, Problem> {
    if json.matches(['{', '[']).count() + BUNDLE_DEPTH > MAX_DEPTH {
        let nested = format!("{}{json}{}", "[".repeat(BUNDLE_DEPTH), "]".repeat(BUNDLE_DEPTH));
        if serde_json::from_str::<serde_json::Value>(&nested).is_err() {
            return Err(Problem::new("spec", format!("is nested more than {} levels deep", MAX_DEPTH - BUNDLE_DEPTH)));
        }
    }
    // serde's own message would quote the value.
    let message = "cannot be read; `kubectl explain` shows the form that it needs, and if it has that form, the \
                   operator is older than its CustomResourceDefinitions";
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json))
        .map_err(|error| Problem::new(format!("spec.{}", error.path()).trim_end_matches('.'), message))
}

impl<K: Custom> Guarded<K> {
    pub(crate) fn is_terminating(&self) -> bool {
        self.metadata.deletion_timestamp.is_some()
    }
}

impl<K: Custom> Cached for Guarded<K> {
    fn is_edit_of(&self, before: &Self) -> bool {
        self.revision != before.revision
            || self.metadata.labels != before.metadata.labels
            || self.is_terminating() != before.is_terminating()
    }
}

impl<K: Custom> fmt::Debug for Guarded<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.key)
    }
}

impl<K: Custom> Resource for Guarded<K> {
    type DynamicType = ();
    type Scope = NamespaceResourceScope;

    fn kind(none: &()) -> Cow<'_, str> {
        K::kind(none)
    }

    fn group(none: &()) -> Cow<'_, str> {
        K::group(none)
    }

    fn version(none: &()) -> Cow<'_, str> {
        K::version(none)
    }

    fn plural(none: &()) -> Cow<'_, str> {
        K::plural(none)
    }

    fn meta(&self) -> &ObjectMeta {
        &self.metadata
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        &mut self.metadata
    }
}

#[cfg(test)]
impl<K: Custom> Guarded<K> {
    pub(crate) fn example(json: serde_json::Value) -> Self {
        serde_json::from_str(&json.to_string()).unwrap()
    }
}

#[cfg(test)]
mod tests {
    use hookgate_crds::PolicyRule;
    use serde_json::{Value, json};

    use super::*;

    fn rule(spec: Value) -> Guarded<PolicyRule> {
        Guarded::example(json!({"metadata": {"name": "a", "managedFields": [{"fieldsV1": spec}]}, "spec": spec}))
    }

    #[test]
    fn a_spec_that_cannot_be_read_names_its_field_and_not_its_value() {
        let problem = |spec| rule(spec).spec.unwrap_err();
        let bad_date = problem(json!({"match": {}, "except": [{"match": {}, "until": "hunter2"}]}));
        assert_eq!(bad_date.field, "spec.except[0].until");
        assert!(!bad_date.message.contains("hunter2"));
        assert_eq!(problem(json!({"match": {"moon": 1}})).field, "spec.match.moon");
        assert_eq!(problem(json!({})).field, "spec");
    }

    #[test]
    fn any_depth_is_watched_and_any_spec_that_is_read_can_be_read_again_inside_a_bundle() {
        let readable = (110..140).filter_map(|depth| {
            let frame = (0..depth).fold(json!({}), |inner, _| json!({"a": inner}));
            rule(json!({"match": {}, "tests": [{"frame": frame, "expect": "Deny"}]})).spec.ok()
        });
        let specs: Vec<_> = readable.collect();
        assert!(!specs.is_empty() && specs.len() < 30);
        for spec in specs {
            assert!(serde_json::from_str::<Value>(&json!({"rules": [{"spec": spec}]}).to_string()).is_ok());
        }
    }
}
