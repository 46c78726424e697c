//! What names an object.

use std::fmt;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::Serialize;

/// The kinds that are read, in the order in which they may name the default namespace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[expect(missing_docs, reason = "they are the kinds' own names")]
pub enum ObjectKind {
    HookEndpoint,
    PolicyRule,
    SecretRef,
    PolicyException,
    DataIndex,
    Secret,
}

impl ObjectKind {
    pub(crate) const OURS: [Self; 5] =
        [Self::HookEndpoint, Self::PolicyRule, Self::SecretRef, Self::PolicyException, Self::DataIndex];

    /// As a manifest writes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::HookEndpoint => "HookEndpoint",
            Self::PolicyRule => "PolicyRule",
            Self::SecretRef => "SecretRef",
            Self::PolicyException => "PolicyException",
            Self::DataIndex => "DataIndex",
            Self::Secret => "Secret",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::OURS.into_iter().chain([Self::Secret]).find(|kind| kind.name() == name)
    }
}

/// Names an object.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct ObjectId {
    /// Its kind.
    pub kind: ObjectKind,
    /// Its namespace.
    pub namespace: String,
    /// Its name, which is empty if it has none.
    pub name: String,
}

impl ObjectId {
    pub(crate) fn new(kind: ObjectKind, namespace: &str, name: &str) -> Self {
        Self { kind, namespace: namespace.to_owned(), name: name.to_owned() }
    }

    pub(crate) fn of(kind: ObjectKind, metadata: &ObjectMeta) -> Self {
        Self::new(kind, metadata.namespace.as_deref().unwrap_or_default(), metadata.name.as_deref().unwrap_or_default())
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.kind.name(), if self.name.is_empty() { "" } else { " " }, self.name)
    }
}
