//! What each loop has made of an endpoint.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use hookgate_bundle::{GroupsPart, Keys};
use hookgate_crds::{HookEndpointSpec, RuleCounts};
use hookgate_policy::SecretSource;
use hookgate_sync::Part;

use crate::{cache::Revision, names::Key, not_ready::NotReady};

/// The verdict on one generation of the spec.
#[derive(Clone, PartialEq)]
pub(crate) struct Admission {
    pub generation: i64,
    /// The newest spec that was fit to run.
    pub spec: Option<Arc<HookEndpointSpec>>,
    /// Why that is not this generation's.
    pub rejection: Option<NotReady>,
}

#[derive(Default, PartialEq)]
pub(crate) struct KeysOutcome {
    pub generation: i64,
    /// The signing SecretRef, and what it held when this was resolved.
    pub secret_ref: String,
    pub source: Option<SecretSource>,
    pub keys: Keys,
    /// Of the published part. Zero while there is none.
    pub sequence: u64,
    pub key_problem: Option<NotReady>,
    pub settings_problem: Option<NotReady>,
    pub window_problem: Option<String>,
    /// The DataIndexes that rules name.
    pub indexes: BTreeMap<String, IndexOutcome>,
    /// The bytes that they may take. Unknown until the rules have been resolved.
    pub index_room: Option<u64>,
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct IndexOutcome {
    /// The revision that was tried. `None` for one that does not exist.
    pub revision: Option<Revision>,
    /// Whether the part holds it, or else its last good settings.
    pub is_published: bool,
    pub problem: Option<NotReady>,
}

#[derive(Default, PartialEq)]
pub(crate) struct StoredGroups {
    pub part: Option<Part>,
    pub content: Arc<GroupsPart>,
}

impl StoredGroups {
    /// Zero while there is no part.
    pub(crate) fn sequence(&self) -> u64 {
        self.part.as_ref().map_or(0, Part::sequence)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.content.groups.contains_key(name)
    }
}

/// What the selected and the running rules and exceptions name.
#[derive(Default, PartialEq)]
pub(crate) struct Needs {
    pub indexes: BTreeSet<String>,
    pub groups: BTreeSet<String>,
    pub running_groups: BTreeSet<String>,
    pub has_tool_rules: bool,
}

#[derive(Default, PartialEq)]
pub(crate) struct RulesOutcome {
    pub generation: i64,
    /// Of the published part. Zero while there is none.
    pub sequence: u64,
    pub digest: Option<String>,
    pub counts: RuleCounts,
    pub selected: BTreeMap<Key, RuleOutcome>,
    /// No longer selected, but still running.
    pub held: BTreeSet<Key>,
    /// Whether a rule that has just been deleted still runs.
    pub is_rule_leaving: bool,
    /// The readable, unexpired PolicyExceptions in the namespaces that it may take rules from.
    pub exceptions: BTreeMap<Key, ExceptionOutcome>,
    pub needs: Needs,
}

#[derive(Clone, PartialEq)]
pub(crate) struct ExceptionOutcome {
    pub revision: Revision,
    /// Those of its rules that the endpoint runs.
    pub rules: Vec<String>,
    /// The sequence since which the part has held it as it is now.
    pub since: u64,
    pub problem: Option<Box<NotReady>>,
}

#[derive(Clone, PartialEq)]
pub(crate) struct RuleOutcome {
    /// The revision that was tried. `None` for a rule that has been deleted.
    pub revision: Option<Revision>,
    pub active: Active,
    /// The sequence since which the part has held what runs. An edit to another rule leaves it alone.
    pub since: u64,
    pub problem: Option<Box<NotReady>>,
}

/// What runs under a rule's name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Active {
    Nothing,
    Generation(i64),
    /// A revision of an object that has been deleted. Its generation says nothing about the one that has the name now.
    Predecessor,
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct ChildrenOutcome {
    pub generation: i64,
    /// The Deployment's generation when it was last applied.
    pub deployment_generation: i64,
    /// The room for indexes that it was applied with.
    pub index_room: u64,
    /// A kind that the spec asks for and the cluster lacks.
    pub problem: Option<NotReady>,
    pub proxy_advice: Option<String>,
    /// Whether Anthropic would be shown a certificate from the operator's CA.
    pub exposes_own_certificate: bool,
}
