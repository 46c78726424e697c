//! SecretRefs among files, where the Secrets themselves are often not.

use std::collections::BTreeSet;

use base64::{Engine, engine::general_purpose::STANDARD};
use hookgate_bundle::SecretValue;
use hookgate_crds::{SecretRef, SecretType};
use hookgate_policy::{SecretError, SecretSource, read_secret, suggestion};
use serde_json::Value;

use crate::{Manifests, ObjectId, ObjectKind};

/// What the resolution is for, which decides what a missing Secret means.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// Everything must be there.
    Serving,
    /// The cluster will have the Secrets, and the SecretRefs too if the files have none.
    Checking,
    /// No key is used, but a rule cannot judge without its lists.
    Offline,
}

impl Manifests {
    /// The Secret that a SecretRef names, if it is among the files.
    pub(crate) fn secret_of(&self, secret_ref: &SecretRef) -> Option<(&ObjectId, &Value)> {
        let namespace = secret_ref.metadata.namespace.as_deref()?;
        self.secrets.get_key_value(&ObjectId::new(ObjectKind::Secret, namespace, &secret_ref.spec.secret.name))
    }

    /// What a SecretRef holds, or what is wrong with that. `None` if its Secret is not among the files.
    pub(crate) fn value_of(&self, secret_ref: &SecretRef) -> Option<Result<SecretValue, String>> {
        let (id, secret) = self.secret_of(secret_ref)?;
        let value = bytes(secret, &secret_ref.spec.secret.key).and_then(|it| read_secret(secret_ref.spec.kind, &it));
        Some(value.map_err(|error| format!("in {id}: {error}")))
    }

    /// What the SecretRef with this name holds, if it and its Secret are among the files.
    pub(crate) fn value_named(&self, namespace: &str, name: &str) -> Option<Result<SecretValue, String>> {
        self.value_of(self.secret_refs.get(&ObjectId::new(ObjectKind::SecretRef, namespace, name))?)
    }
}

/// The size of all of a Secret's values, as the API server counts it.
pub(crate) fn data_size(secret: &Value) -> usize {
    let keys: BTreeSet<_> = keys(secret).collect();
    keys.into_iter().filter_map(|key| bytes(secret, key).ok()).map(|value| value.len()).sum()
}

fn keys(secret: &Value) -> impl Iterator<Item = &str> {
    let maps = ["stringData", "data"].into_iter().filter_map(|field| secret[field].as_object());
    maps.flat_map(|map| map.keys()).map(String::as_str)
}

fn bytes(secret: &Value, key: &str) -> Result<Vec<u8>, String> {
    match (&secret["stringData"][key], &secret["data"][key]) {
        (Value::String(text), _) => Ok(text.clone().into_bytes()),
        (Value::Null, Value::String(encoded)) => STANDARD
            .decode(encoded.replace(['\r', '\n'], ""))
            .map_err(|_| format!("data.{key} is not base64; plain text belongs under stringData")),
        (Value::Null, Value::Null) => Err(format!("there is no key {key:?}{}", did_you_mean(key, keys(secret)))),
        _ => Err(format!("the key {key:?} must hold text; start several lines with |")),
    }
}

pub(crate) fn did_you_mean<'a>(given: &str, known: impl Iterator<Item = &'a str>) -> String {
    suggestion(given, known).map(|nearest| format!("; did you mean {nearest:?}?")).unwrap_or_default()
}

/// Answers the policy's questions for SecretRefs. Only what need not be among the files is [`SecretError::Missing`].
pub(crate) struct Lookup<'a> {
    pub(crate) manifests: &'a Manifests,
    pub(crate) purpose: Purpose,
}

impl Lookup<'_> {
    pub(crate) fn get(&self, namespace: &str, name: &str) -> Result<SecretSource, SecretError> {
        let Some(secret_ref) = self.manifests.secret_refs.get(&ObjectId::new(ObjectKind::SecretRef, namespace, name))
        else {
            return Err(self.no_secret_ref(namespace, name));
        };
        let kind = secret_ref.spec.kind;
        let absent = || format!("Secret {} is not among the files", secret_ref.spec.secret.name);
        let value = match (self.manifests.value_of(secret_ref), self.purpose) {
            (Some(Ok(value)), _) => Ok(value),
            // A bad value is reported once, at its SecretRef.
            (_, Purpose::Checking) => stand_in(kind),
            (None, Purpose::Offline) if kind != SecretType::Terms => stand_in(kind),
            (None, Purpose::Offline) => return Err(SecretError::Missing(absent())),
            (None, Purpose::Serving) => Err(absent()),
            (Some(Err(message)), _) => Err(message),
        };
        Ok(SecretSource { value: value.map_err(SecretError::Invalid)?, rotation: secret_ref.spec.rotation.clone() })
    }

    fn no_secret_ref(&self, namespace: &str, name: &str) -> SecretError {
        let names = || self.manifests.names(ObjectKind::SecretRef, namespace);
        if names().any(|refused| refused == name) {
            SecretError::Missing(format!("SecretRef {name} has errors"))
        } else if self.purpose != Purpose::Serving && names().next().is_none() {
            SecretError::Missing(format!("SecretRef {name} is not among the files"))
        } else {
            let advice = did_you_mean(name, names());
            SecretError::Invalid(format!("there is no SecretRef {name:?} in namespace {namespace}{advice}"))
        }
    }
}

/// A value that is valid for every use of its type. A token is a PostgreSQL URL, since the database takes no other.
fn stand_in(kind: SecretType) -> Result<SecretValue, String> {
    let prefix = if kind == SecretType::Token { "postgres://" } else { "whsec_" };
    read_secret(kind, format!("{prefix}{}", "A".repeat(32)).as_bytes())
}
