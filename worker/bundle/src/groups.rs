//! The members of the groups that rules name.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// The groups that rules and exceptions name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupsPart {
    /// By the name that rules use. Case makes no difference.
    pub groups: BTreeMap<String, Group>,
}

/// One group.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    /// Anthropic's id, to which the name stays pinned.
    pub id: String,
    /// Actor ids, or addresses in lower case.
    pub members: BTreeSet<String>,
}
