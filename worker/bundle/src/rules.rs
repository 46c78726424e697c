//! The revisions of the rules that run, and the exceptions to them.

use std::{collections::BTreeMap, fmt, sync::Arc};

use hookgate_crds::{PolicyExceptionSpec, PolicyRuleSpec, SecretType};
use serde::{Deserialize, Serialize};

use super::Hidden;

/// Rules, and what they take from Secrets.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RulesPart {
    /// The `policyDigest`: a hash of the rules' names and specs.
    pub digest: String,
    /// The rules, by name.
    pub rules: Vec<RuleRevision>,
    /// The value of every SecretRef that they name, by [`RulesPart::secret_key`].
    pub secrets: BTreeMap<String, SecretValue>,
    /// The PolicyExceptions that apply to them, by name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exceptions: Vec<ExceptionRevision>,
}

impl RulesPart {
    /// A SecretRef's key in `secrets`. It includes the type, because a last good revision may still use a SecretRef
    /// whose type has since changed.
    pub fn secret_key(namespace: &str, name: &str, kind: SecretType) -> String {
        format!("{namespace}/{name}/{kind:?}")
    }
}

/// Names a rule or a PolicyException. Rules sort by name first, and the first to match gives the deny reason.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RuleId {
    /// The rule's name.
    pub name: String,
    /// Its namespace.
    pub namespace: String,
}

impl fmt::Display for RuleId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.namespace, self.name)
    }
}

/// One revision of a rule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RuleRevision {
    /// Which rule.
    pub id: RuleId,
    /// Its `metadata.generation`.
    pub generation: i64,
    /// Its spec.
    pub spec: Arc<PolicyRuleSpec>,
}

/// One revision of a PolicyException.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExceptionRevision {
    /// Which exception.
    pub id: RuleId,
    /// Its spec.
    pub spec: Arc<PolicyExceptionSpec>,
    /// The SecretRefs that it names, by name. It does not share those of the rules, which may be out of date.
    pub lists: BTreeMap<String, SecretValue>,
}

/// What a SecretRef holds, checked for its type.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum SecretValue {
    /// A `whsec_` secret.
    SigningSecret(Hidden),
    /// One line of text.
    Token(Hidden),
    /// Terms, or the members of a set.
    Terms(Hidden<Arc<[String]>>),
}

impl SecretValue {
    /// The type of SecretRef that holds such a value.
    pub fn kind(&self) -> SecretType {
        match self {
            Self::SigningSecret(_) => SecretType::SigningSecret,
            Self::Token(_) => SecretType::Token,
            Self::Terms(_) => SecretType::Terms,
        }
    }
}
