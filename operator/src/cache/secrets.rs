//! Labelled Secrets, and finding a SecretRef's value.

use std::{collections::BTreeMap, sync::Arc};

use hookgate_bundle::{Hidden, SecretValue};
use hookgate_crds::{SECRET_LABEL, SecretRef, SecretType};
use hookgate_policy::{DependencyKind, Problem, ProblemKind, SecretError, SecretSource, read_secret};
use k8s_openapi::{ByteString, api::core::v1::Secret, apimachinery::pkg::apis::meta::v1::ObjectMeta};
use parking_lot::Mutex;
use serde::Deserialize;

use super::{
    guarded::Guarded,
    watch::{Cached, Watch},
};
use crate::{
    names::Key,
    not_ready::{NotReady, Reason, listed},
};

type Reading = Result<SecretValue, String>;

/// A Secret whose owner has consented, with the label, to its use.
#[derive(kube::Resource, Clone, Debug, Deserialize)]
#[resource(inherit = Secret)]
pub(crate) struct LabelledSecret {
    metadata: ObjectMeta,
    #[serde(default)]
    data: BTreeMap<String, ByteString>,
    /// A long list of terms is parsed once, and shared by every endpoint.
    #[serde(skip)]
    readings: Arc<Mutex<Vec<(String, SecretType, Reading)>>>,
}

impl Cached for LabelledSecret {
    fn is_edit_of(&self, before: &Self) -> bool {
        self.data != before.data
    }

    /// kubectl keeps a copy of the data in an annotation.
    fn trim(&mut self) {
        (self.metadata.annotations, self.metadata.managed_fields) = (None, None);
    }
}

impl LabelledSecret {
    fn value(&self, key: &str, kind: SecretType) -> Option<Reading> {
        let mut readings = self.readings.lock();
        if let Some((.., reading)) = readings.iter().find(|reading| reading.0 == key && reading.1 == kind) {
            return Some(reading.clone());
        }
        let reading = read_secret(kind, &self.data.get(key)?.0);
        readings.push((key.to_owned(), kind, reading.clone()));
        Some(reading)
    }
}

pub(crate) struct Secrets {
    pub refs: Arc<Watch<Guarded<SecretRef>>>,
    pub labelled: Arc<Watch<LabelledSecret>>,
}

impl Secrets {
    /// What a SecretRef points at.
    pub(crate) fn source(&self, secret_ref: &Guarded<SecretRef>) -> Result<SecretSource, NotReady> {
        let spec = secret_ref.spec.as_ref();
        let spec = spec.map_err(|problem| NotReady::stalled(Reason::InvalidSpec, problem.to_string()))?;
        let (name, key) = (&spec.secret.name, &spec.secret.key);
        let Some(secret) = self.labelled.get(&secret_ref.key.sibling(name)) else {
            return Err(awaited(format!("there is no Secret {name} with the label {SECRET_LABEL}=true")));
        };
        match secret.value(key, spec.kind) {
            Some(Ok(value)) => Ok(SecretSource { value, rotation: spec.rotation.clone() }),
            Some(Err(why)) => {
                Err(NotReady::stalled(Reason::InvalidSecret, format!("{key} in the Secret {name}: {why}")))
            }
            None => {
                let keys = listed(secret.data.keys(), ", ");
                Err(awaited(format!("the Secret {name} has no key {key}; it has [{keys}]")))
            }
        }
    }

    pub(crate) fn find(&self, namespace: &str, name: &str) -> Result<SecretSource, NotReady> {
        let secret_ref = self.refs.get(&Key::new(namespace, name));
        self.source(&*secret_ref.ok_or_else(|| awaited(format!("there is no SecretRef {name}")))?)
    }

    /// The value of a Token SecretRef, or why there is none.
    pub(crate) fn token(&self, namespace: &str, name: &str) -> Result<Hidden, String> {
        match self.find(namespace, name).map_err(|why| why.message)?.value {
            SecretValue::Token(token) => Ok(token),
            _ => Err(format!("the SecretRef {name} is not of the type Token")),
        }
    }

    /// [`Self::find`], as the resolver calls it.
    pub(crate) fn lookup(&self, namespace: &str, name: &str) -> Result<SecretSource, SecretError> {
        self.find(namespace, name).map_err(|why| match why.stalled {
            true => SecretError::Invalid(why.message),
            false => SecretError::Missing(why.message),
        })
    }

    /// Changes with every edit to a SecretRef or a Secret.
    pub(crate) fn edits(&self) -> u64 {
        self.refs.edited.count() + self.labelled.edited.count()
    }
}

fn awaited(message: String) -> NotReady {
    NotReady::waiting(Reason::AwaitingSecret, message)
}

/// Sums up `problems`. Objects may be applied in any order, so a missing one is no failure.
pub(crate) fn summarize(problems: &[Problem], waiting: Reason, invalid: Reason) -> Option<NotReady> {
    let states = problems.iter().map(|problem| match problem.kind {
        ProblemKind::MissingSecret => (false, waiting),
        ProblemKind::Awaits(DependencyKind::Group) => (false, Reason::AwaitingGroups),
        ProblemKind::Awaits(_) => (false, Reason::AwaitingIndex),
        ProblemKind::Lacks(DependencyKind::Memory) => (true, Reason::NeedsDatabase),
        ProblemKind::Lacks(DependencyKind::Group) => (true, Reason::UnknownGroup),
        ProblemKind::Lacks(DependencyKind::Index) | ProblemKind::Invalid | ProblemKind::FailedTest(_) => {
            (true, invalid)
        }
    });
    let (stalled, reason) = states.min_by_key(|(stalled, _)| !stalled)?;
    Some(NotReady { stalled, reason, message: listed(problems, "; ") })
}
