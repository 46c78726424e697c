//! The resources in some files.

use std::collections::BTreeMap;

use hookgate_crds::{DataIndex, HookEndpoint, PolicyException, PolicyRule, SecretRef};
use hookgate_policy::Problem;
use serde_json::Value;

use crate::{Diagnostic, ObjectId, ObjectKind, diagnostic::Origin};

/// An object as it was written.
#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) origin: Origin,
    /// Its size as JSON.
    pub(crate) bytes: usize,
}

/// The resources in some files. Each has a name and a namespace.
#[derive(Clone, Default)]
pub struct Manifests {
    /// The namespace of resources that name none: the first that is named, endpoints first, or `default`.
    pub namespace: String,
    /// The PolicyRules.
    pub rules: Vec<PolicyRule>,
    /// The PolicyExceptions.
    pub exceptions: Vec<PolicyException>,
    /// The HookEndpoints.
    pub endpoints: Vec<HookEndpoint>,
    /// The DataIndexes.
    pub indexes: Vec<DataIndex>,
    pub(crate) secret_refs: BTreeMap<ObjectId, SecretRef>,
    pub(crate) secrets: BTreeMap<ObjectId, Value>,
    pub(crate) namespace_labels: BTreeMap<String, BTreeMap<String, String>>,
    /// Every object, also those that were refused.
    pub(crate) entries: BTreeMap<ObjectId, Entry>,
}

impl Manifests {
    /// Gives a problem with one of the objects its place.
    pub(crate) fn locate(&self, object: &ObjectId, problem: Problem) -> Diagnostic {
        match self.entries.get(object) {
            Some(entry) => entry.origin.locate(Some(object), problem),
            None => Diagnostic {
                object: Some(object.clone()),
                field: problem.field,
                ..Diagnostic::of_all_files(problem.message)
            },
        }
    }

    /// The names of the objects of a kind in a namespace, also of those that were refused.
    pub(crate) fn names(&self, kind: ObjectKind, namespace: &str) -> impl Iterator<Item = &str> {
        let from_first = self.entries.range(ObjectId::new(kind, namespace, "")..).map(|(id, _)| id);
        from_first.take_while(move |id| id.kind == kind && id.namespace == namespace).map(|id| id.name.as_str())
    }
}
