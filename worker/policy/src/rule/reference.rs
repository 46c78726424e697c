//! The SecretRefs that a rule names.

use hookgate_bundle::{RuleId, RulesPart};
use hookgate_crds::SecretType;

use crate::glob::GlobKind;

/// What a rule does with a SecretRef's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Usage {
    /// Searches text for its lines.
    Terms,
    /// Compares a value with its lines.
    Globs(GlobKind),
    /// Compares a field of a tool's input with its lines.
    Input,
    /// Signs with it.
    Key,
}

/// A SecretRef that a rule names.
#[derive(Clone, Debug)]
pub(crate) struct Reference {
    pub(crate) field: String,
    pub(crate) name: String,
    pub(crate) usage: Usage,
    /// Whether the rule denies more, and not less, when this list is empty.
    pub(crate) may_be_empty: bool,
}

impl Reference {
    pub(crate) fn kind(&self) -> SecretType {
        if self.usage == Usage::Key { SecretType::SigningSecret } else { SecretType::Terms }
    }

    /// Where a rules part keeps its value.
    pub(crate) fn key(&self, rule: &RuleId) -> String {
        RulesPart::secret_key(&rule.namespace, &self.name, self.kind())
    }

    /// Where a part keeps the list while it is empty. Rules for which it may not be empty keep its last lines under
    /// [`Self::key`].
    pub(crate) fn emptied_key(&self, rule: &RuleId) -> String {
        RulesPart::secret_key(&rule.namespace, &self.emptied_name(), self.kind())
    }

    /// The name under which the empty list is looked up. No SecretRef's name can hold a slash.
    pub(super) fn emptied_name(&self) -> String {
        format!("{}/emptied", self.name)
    }
}
