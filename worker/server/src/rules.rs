//! The rules in force, with the groups and data indexes that they name.
//!
//! The three arrive apart and in any order. They are swapped in as one, so that a frame never meets a rule whose group
//! has just gone.

use std::sync::Arc;

use hookgate_index::{Index, Kind};
use hookgate_policy::{Dependency, Groups, Knowledge, Policy};

pub(crate) const WRONG_KIND: &str = "`records` needs an index of a table, and `passages` one of documents";

/// What judges a frame.
pub(crate) struct Rules {
    pub(crate) policy: Arc<Policy>,
    pub(crate) knowledge: Knowledge,
    /// Those that the policy names and that are absent, or of the other kind.
    pub(crate) missing_indexes: Vec<String>,
    pub(crate) lacks_groups: bool,
}

/// The latest of each thing that [`Rules`] are made of.
#[derive(Default)]
pub(crate) struct Ingredients {
    pub(crate) policy: Option<Arc<Policy>>,
    pub(crate) knowledge: Knowledge,
    /// The groups as they last came. Those in `knowledge` also keep any that has gone and that the policy still names.
    pub(crate) latest_groups: Arc<Groups>,
}

impl Ingredients {
    pub(crate) fn combine(&mut self) -> Option<Rules> {
        let (policy, knowledge) = (self.policy.clone()?, &mut self.knowledge);
        let named = || policy.dependencies().iter().filter_map(Dependency::group);
        let earlier = std::mem::replace(&mut knowledge.groups, self.latest_groups.clone());
        for name in named().filter(|name| earlier.knows(name) && !self.latest_groups.knows(name)) {
            Arc::make_mut(&mut knowledge.groups).carry_over(name, &earlier);
        }
        let lacks_groups = !named().all(|name| knowledge.groups.knows(name));
        let missing = policy.dependencies().iter().filter_map(|dependency| {
            let name = dependency.index()?;
            knowledge.indexes.get(name).is_none_or(|index| !fits(index, dependency)).then(|| name.to_owned())
        });
        let missing_indexes = missing.collect();
        Some(Rules { policy, knowledge: knowledge.clone(), missing_indexes, lacks_groups })
    }
}

/// Whether the index is of the kind that a rule needs.
pub(crate) fn fits(index: &Index, dependency: &Dependency) -> bool {
    matches!(
        (index.kind(), dependency),
        (Kind::Table, Dependency::Table(_)) | (Kind::Documents, Dependency::Documents(_))
    )
}
