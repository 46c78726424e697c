//! What rules need besides Secrets: the database, groups and data indexes. A revision starts once every pod has them.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use hookgate_bundle::RulesPart;
use hookgate_crds::{HookEndpointSpec, PolicyExceptionSpec, PolicyRuleSpec};
use hookgate_policy::{Dependency, SecretError, ValidationCache, exception_dependencies};

use crate::{
    cache::WorkerPod,
    endpoint::{Endpoint, KeysOutcome, Needs, StoredGroups, Worker},
    not_ready::listed,
};

pub(super) fn of_specs<'a>(
    rules: impl Iterator<Item = &'a Arc<PolicyRuleSpec>>,
    exceptions: impl Iterator<Item = &'a Arc<PolicyExceptionSpec>>,
    validation: &ValidationCache,
) -> BTreeSet<Dependency> {
    let of_rules = rules.flat_map(|spec| validation.dependencies(spec));
    of_rules.chain(exceptions.flat_map(|spec| exception_dependencies(spec))).collect()
}

fn of_part(part: Option<&RulesPart>, validation: &ValidationCache) -> BTreeSet<Dependency> {
    let rules = part.iter().flat_map(|part| &part.rules).map(|rule| &rule.spec);
    of_specs(rules, part.iter().flat_map(|part| &part.exceptions).map(|exception| &exception.spec), validation)
}

/// What the other loops must provide, for the revisions that are `wanted` and for those that run.
pub(super) fn needs(wanted: &BTreeSet<Dependency>, part: Option<&RulesPart>, validation: &ValidationCache) -> Needs {
    let running = of_part(part, validation);
    Needs {
        indexes: wanted.union(&running).filter_map(Dependency::index).map(str::to_owned).collect(),
        groups: wanted.union(&running).filter_map(Dependency::group).map(str::to_owned).collect(),
        running_groups: running.iter().filter_map(Dependency::group).map(str::to_owned).collect(),
        has_tool_rules: part.iter().flat_map(|part| &part.rules).any(|rule| rule.spec.conditions.tool.is_some()),
    }
}

/// What an endpoint has at one moment.
#[derive(Default)]
pub(super) struct Supply {
    endpoint: String,
    has_database: bool,
    has_anthropic: bool,
    keys: Option<Arc<KeysOutcome>>,
    groups: Option<Arc<StoredGroups>>,
    refused_groups: BTreeMap<String, String>,
    /// The pods that may answer a frame, by name.
    serving: Vec<(String, Worker)>,
}

impl Supply {
    pub(super) fn of(endpoint: &Endpoint, spec: &HookEndpointSpec, pods: &[Arc<WorkerPod>]) -> Self {
        let workers = endpoint.workers.get();
        let serving = pods.iter().filter_map(|pod| {
            let worker = workers.get(pod.uid());
            Worker::serves(pod, worker).then(|| (pod.name().to_owned(), worker.cloned().unwrap_or_default()))
        });
        let polled = endpoint.anthropic.groups.read(Clone::clone);
        Self {
            endpoint: endpoint.owner.key.to_string(),
            has_database: spec.database.is_some(),
            has_anthropic: spec.anthropic.is_some(),
            keys: endpoint.keys.get(),
            groups: endpoint.groups.get(),
            refused_groups: polled.map(|polled| polled.refused.clone()).unwrap_or_default(),
            serving: serving.collect(),
        }
    }

    pub(super) fn availability(
        &self,
        wanted: &BTreeSet<Dependency>,
        running: Option<&RulesPart>,
        validation: &ValidationCache,
    ) -> Availability {
        // An exception must not end just because a new leader has not read the shards yet.
        let assumed = if self.groups.is_none() { of_part(running, validation) } else { BTreeSet::new() };
        let check = |dependency: &Dependency| match dependency {
            Dependency::Memory => self.memory(),
            Dependency::Group(name) => self.group(name, assumed.contains(dependency)),
            Dependency::Table(name) => self.index(name, true),
            Dependency::Documents(name) => self.index(name, false),
        };
        let lacking = wanted.iter().filter_map(|dependency| Some((dependency.clone(), check(dependency).err()?)));
        Availability(lacking.collect())
    }

    fn memory(&self) -> Result<(), SecretError> {
        let why = format!(
            "this needs the conversation's memory, and the endpoint {} has no database; set its spec.database",
            self.endpoint
        );
        if self.has_database { Ok(()) } else { Err(SecretError::Invalid(why)) }
    }

    fn group(&self, name: &str, is_assumed: bool) -> Result<(), SecretError> {
        if !self.has_anthropic {
            let why = format!("the endpoint {} has no source of groups; set its spec.anthropic", self.endpoint);
            return Err(SecretError::Invalid(why));
        }
        if is_assumed || self.groups.as_ref().is_some_and(|groups| groups.has(name)) {
            return Ok(());
        }
        Err(match self.refused_groups.get(name) {
            Some(why) => SecretError::Invalid(why.clone()),
            None => SecretError::Missing(format!(
                "the members of {name:?} have not been read yet; if that lasts, see the conditions of the endpoint {}",
                self.endpoint
            )),
        })
    }

    fn index(&self, name: &str, is_table: bool) -> Result<(), SecretError> {
        let missing = |why: String| Err(SecretError::Missing(format!("the DataIndex {name} {why}")));
        match self.keys.as_ref().and_then(|keys| keys.indexes.get(name)) {
            Some(outcome) if outcome.is_published => {}
            outcome => {
                let Some(why) = outcome.and_then(|outcome| outcome.problem.as_ref()) else {
                    return missing("is on its way to the pods".to_owned());
                };
                let message = format!(
                    "the DataIndex {name} cannot be used{}: {}",
                    if why.stalled { "" } else { " yet" },
                    why.message.trim_end_matches('.')
                );
                return Err(if why.stalled { SecretError::Invalid(message) } else { SecretError::Missing(message) });
            }
        }
        let mut builds = self.serving.iter().filter_map(|(_, worker)| worker.loaded(name));
        if builds.any(|build| build.rows.is_some() != is_table) {
            let (holds, field) = if is_table { ("documents", "passages") } else { ("a table", "records") };
            return Err(SecretError::Invalid(format!("the DataIndex {name} holds {holds}; search it with `{field}`")));
        }
        let lacking = self.serving.iter().filter(|(_, worker)| worker.loaded(name).is_none());
        match listed(lacking.map(|(pod, _)| pod), ", ") {
            pods if pods.is_empty() => Ok(()),
            pods => missing(format!("is not loaded by {pods}; see its status")),
        }
    }
}

/// What is wanted and cannot be had, and why.
#[derive(PartialEq)]
pub(super) struct Availability(BTreeMap<Dependency, SecretError>);

impl Availability {
    pub(super) fn of(&self, dependency: &Dependency) -> Result<(), SecretError> {
        self.0.get(dependency).cloned().map_or(Ok(()), Err)
    }

    pub(super) fn awaits_index(&self) -> bool {
        self.0.keys().any(|dependency| dependency.index().is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::endpoint::IndexOutcome;

    #[test]
    fn a_rule_starts_once_every_pod_has_its_index() {
        let published = IndexOutcome { is_published: true, ..IndexOutcome::default() };
        let keys = Arc::new(KeysOutcome { indexes: [("crm".into(), published)].into(), ..KeysOutcome::default() });
        let with = |other: Worker| Supply {
            keys: Some(keys.clone()),
            serving: vec![("a".into(), Worker::with_tables(&["crm"])), ("b".into(), other)],
            ..Supply::default()
        };
        let waiting = Err(SecretError::Missing("the DataIndex crm is not loaded by b; see its status".into()));
        assert_eq!(with(Worker::with_tables(&["crm"])).index("crm", true), Ok(()));
        assert_eq!(with(Worker::with_tables(&[])).index("crm", true), waiting);
        assert_eq!(with(Worker::default()).index("crm", true), waiting);
        assert!(matches!(with(Worker::default()).index("crm", false), Err(SecretError::Invalid(_))));

        let first = Supply { keys: Some(keys), ..Supply::default() };
        assert_eq!(first.index("crm", true), Ok(()), "pods are not ready before their first rule");
        assert!(first.index("other", true).is_err());
    }
}
