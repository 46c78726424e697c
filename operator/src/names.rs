//! How objects are named and labelled. Stored objects and running pods carry these, so none may change.

use std::{collections::BTreeMap, fmt};

use hookgate_bundle::GroupsPart;
use hookgate_crds::HookEndpoint;
use hookgate_sync::{Content, MAX_SHARDS};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ObjectMeta, OwnerReference};
use kube::{Resource, ResourceExt};

/// The operator's name as a field manager, in labels and in Events.
pub(crate) const MANAGER: &str = "hookgate-operator";
pub(crate) const MANAGED_BY_LABEL: &str = "app.kubernetes.io/managed-by";
pub(crate) const ENDPOINT_LABEL: &str = "hookgate.dev/endpoint";
/// The console's pod has this in place of the endpoint's label, so that whatever selects the workers leaves it out.
pub(crate) const CONSOLE_LABEL: &str = "hookgate.dev/console";
/// On a worker: the bytes of data indexes that it has been given room for.
pub(crate) const INDEX_ROOM_ANNOTATION: &str = "hookgate.dev/index-bytes";
pub(crate) const WORKER_CONTAINER: &str = "worker";
pub(crate) const COMPONENT_LABEL: &str = "app.kubernetes.io/component";

/// Names an object. Cluster-wide ones have an empty namespace.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key {
    pub namespace: String,
    pub name: String,
}

impl Key {
    pub(crate) fn new(namespace: impl Into<String>, name: impl Into<String>) -> Self {
        Self { namespace: namespace.into(), name: name.into() }
    }

    pub(crate) fn of(object: &impl Resource) -> Self {
        Self::new(object.namespace().unwrap_or_default(), object.name_any())
    }

    /// Another name in the same namespace.
    pub(crate) fn sibling(&self, name: impl Into<String>) -> Self {
        Self::new(&self.namespace, name)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.namespace, self.name)
    }
}

/// One HookEndpoint, as the owner of its children. A later one of the same name has another UID.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Owner {
    pub key: Key,
    pub uid: String,
}

impl Owner {
    pub(crate) fn bundle_secret(&self) -> Key {
        self.key.sibling(format!("{}-bundle", self.key.name))
    }

    /// The console's StatefulSet and Secret. A StatefulSet's name may have 52 characters. Both charts repeat this.
    pub(crate) fn console(&self) -> String {
        let start = &self.key.name[..self.key.name.floor_char_boundary(44)];
        format!("{}-console", start.strip_suffix('-').unwrap_or(start))
    }

    /// The Secret that holds one of the [`shard_files`].
    pub(crate) fn shard_secret(&self, file: &str) -> Key {
        self.key.sibling(format!("{}-{file}", self.key.name))
    }

    /// The labels that select its workers.
    pub(crate) fn selector(&self) -> BTreeMap<String, String> {
        strings([(COMPONENT_LABEL, "worker"), (ENDPOINT_LABEL, &self.key.name)])
    }

    pub(crate) fn labels(&self) -> BTreeMap<String, String> {
        self.selector().into_iter().chain(operator_labels()).collect()
    }

    /// The metadata of its child with this name.
    pub(crate) fn child_metadata(&self, name: &str) -> ObjectMeta {
        let owner = OwnerReference {
            api_version: HookEndpoint::api_version(&()).into(),
            kind: HookEndpoint::kind(&()).into(),
            name: self.key.name.clone(),
            uid: self.uid.clone(),
            controller: Some(true),
            block_owner_deletion: Some(true),
        };
        ObjectMeta {
            name: Some(name.to_owned()),
            namespace: Some(self.key.namespace.clone()),
            labels: Some(self.labels()),
            owner_references: Some(vec![owner]),
            ..ObjectMeta::default()
        }
    }

    pub(crate) fn controls(&self, object: &ObjectMeta) -> bool {
        controller(object).is_some_and(|owner| owner.uid == self.uid)
    }
}

/// The files that the groups are stored in, as two banks. A revision goes into one while the other holds the last.
pub(crate) fn shard_files() -> [[String; MAX_SHARDS]; 2] {
    ["a", "b"].map(|bank| std::array::from_fn(|shard| format!("{}-{bank}-{shard}", GroupsPart::FILE)))
}

pub(crate) fn controller(object: &ObjectMeta) -> Option<&OwnerReference> {
    object.owner_references.iter().flatten().find(|owner| owner.controller == Some(true))
}

/// The labels of everything that the operator makes.
pub(crate) fn operator_labels() -> BTreeMap<String, String> {
    strings([("app.kubernetes.io/name", "hookgate"), (MANAGED_BY_LABEL, MANAGER)])
}

pub(crate) fn label<'a>(object: &'a ObjectMeta, name: &str) -> Option<&'a str> {
    object.labels.as_ref()?.get(name).map(String::as_str)
}

/// What [`INDEX_ROOM_ANNOTATION`] says on a pod or its template.
pub(crate) fn index_room(pod: &ObjectMeta) -> u64 {
    pod.annotations.as_ref().and_then(|all| all.get(INDEX_ROOM_ANNOTATION)?.parse().ok()).unwrap_or_default()
}

pub(crate) fn strings<const N: usize>(pairs: [(&str, &str); N]) -> BTreeMap<String, String> {
    pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).into()
}
