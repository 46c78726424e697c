//! What a Secret's bytes mean.

use std::fmt;

use hookgate_bundle::{Hidden, SecretValue};
use hookgate_crds::{Rotation, SecretType};
use hookgate_protocol::SigningKey;

use super::term_list;
use crate::{Dependency, Problem, ProblemKind};

/// A SecretRef that can be used.
#[derive(Clone, Debug, PartialEq)]
pub struct SecretSource {
    /// What its Secret holds.
    pub value: SecretValue,
    /// Its rotation settings.
    pub rotation: Rotation,
}

/// Why a SecretRef or a [`Dependency`] cannot be used, in words that repeat nothing of a secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SecretError {
    /// It is not there yet. Objects may be applied in any order, so it may still come.
    Missing(String),
    /// It is there, and somebody has to mend it.
    Invalid(String),
}

impl SecretError {
    /// The problem of the field that names the SecretRef.
    pub(super) fn at(self, field: impl Into<String>) -> Problem {
        match self {
            Self::Missing(message) => Problem::new(field, message).of_kind(ProblemKind::MissingSecret),
            Self::Invalid(message) => Problem::new(field, message),
        }
    }
}

impl fmt::Display for SecretError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Missing(message) | Self::Invalid(message)) = self;
        f.write_str(message)
    }
}

impl std::error::Error for SecretError {}

/// Gives the SecretRef with this namespace and name.
pub type Secrets<'a> = &'a dyn Fn(&str, &str) -> Result<SecretSource, SecretError>;

/// Says whether the endpoint has something, and if not, whether it may still come.
pub type Available<'a> = &'a dyn Fn(&Dependency) -> Result<(), SecretError>;

/// A problem for each field whose dependency the endpoint does not have.
pub(super) fn unavailable(needed: &[(String, Dependency)], available: Available<'_>) -> impl Iterator<Item = Problem> {
    needed.iter().filter_map(move |(field, dependency)| match available(dependency).err()? {
        SecretError::Missing(why) => Some(dependency.awaited_by(field, why)),
        SecretError::Invalid(why) => Some(dependency.lacked_by(field, why)),
    })
}

/// Reads the value of a Secret's key, as an editor or a shell saved it. An error repeats none of it.
pub fn read_secret(kind: SecretType, bytes: &[u8]) -> Result<SecretValue, String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed || text.contains('\0') {
        return Err("the value is not UTF-8 text; save it as UTF-8".to_owned());
    }
    let value = || Hidden(text.trim().to_owned());
    match kind {
        SecretType::SigningSecret => {
            SigningKey::parse(&text).map(|_| SecretValue::SigningSecret(value())).map_err(|error| error.to_string())
        }
        SecretType::Token if text.trim().is_empty() => Err("the token is empty".to_owned()),
        SecretType::Token => Ok(SecretValue::Token(value())),
        SecretType::Terms => term_list::parse(&text).map(|terms| SecretValue::Terms(Hidden(terms.into()))),
    }
}

/// The SecretRef, if it is of the type that its user needs.
pub(super) fn fetch(
    secrets: Secrets<'_>,
    namespace: &str,
    name: &str,
    kind: SecretType,
) -> Result<SecretSource, SecretError> {
    let source = secrets(namespace, name)?;
    match source.value.kind() {
        found if found == kind => Ok(source),
        found => {
            Err(SecretError::Invalid(format!("SecretRef {name:?} has type {found:?}, but this needs type {kind:?}")))
        }
    }
}
