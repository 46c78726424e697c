//! A DataIndex's status.

use hookgate_crds::{DataIndex, DataIndexSpec, DataIndexStatus};
use hookgate_policy::check_index;
use hookgate_sync::{IndexState, Kind};
use jiff::Timestamp;

use super::{
    conditions::{Conditions, Readiness},
    view::{Spread, View},
};
use crate::{
    cache::Guarded,
    endpoint::{IndexOutcome, KEYS_STEP, RULES_STEP},
    not_ready::{NotReady, Reason, listed},
};

/// A pod, and what it has said of the index.
type Report<'a> = (&'a str, Option<&'a IndexState>);

/// `neighbours` are the endpoints in its namespace. `None` while one of them has not caught up with it.
pub(super) fn status(index: &Guarded<DataIndex>, neighbours: &[&View]) -> Option<DataIndexStatus> {
    let (before, generation, name) = (&index.status, index.revision.generation, &index.key.name);
    let mut users = Vec::new();
    for view in neighbours.iter().filter(|view| !view.is_inert()) {
        let outcome = view.keys.as_ref().and_then(|keys| keys.indexes.get(name));
        match outcome.filter(|outcome| outcome.revision.as_ref() == Some(&index.revision)) {
            _ if view.rules.as_ref().is_some_and(|rules| !rules.needs.indexes.contains(name)) => {}
            Some(outcome) if !view.is_settling() => users.push((*view, outcome)),
            _ => {
                let why = view.cannot_publish(KEYS_STEP).or(view.cannot_publish(RULES_STEP))?;
                let conditions = Conditions::new(&before.conditions, generation, Err(why)).list;
                return Some(DataIndexStatus { observed_generation: generation, conditions, ..before.clone() });
            }
        }
    }

    // Pods that are not ready count too, since the index may be the reason.
    let pods = users.iter().flat_map(|(view, _)| view.staying().map(move |pod| (pod, view.worker(pod))));
    let all: Vec<Report> = pods.map(|(pod, worker)| (pod.name(), worker.and_then(|it| it.index(name)))).collect();
    let builds = all.iter().filter_map(|(pod, state)| Some((*pod, (*state)?.loaded.as_ref()?)));
    let newest = builds.clone().map(|(_, build)| build).max_by_key(|build| build.built_at_millis);
    let trouble =
        all.iter().find_map(|(pod, state)| Some((pod, (*state)?.trouble.as_ref()?, (*state)?.loaded.is_some())));

    let readiness = match &index.spec {
        Err(problem) => Err(NotReady::stalled(Reason::InvalidSpec, problem.to_string())),
        Ok(spec) => readiness(name, spec, &users),
    };
    let mut conditions = Conditions::new(&before.conditions, generation, readiness);
    if let Some((pod, trouble, has_last_good)) = trouble {
        let meanwhile = if has_last_good { " It keeps the last good build." } else { "" };
        let message = format!("The pod {pod} cannot load it: {}.{meanwhile}", trouble.message.trim_end_matches('.'));
        conditions.warn_because("LoadFailing", &trouble.reason, &message);
    }
    let count = |count: u64| i64::try_from(count).ok();
    let has_newest = builds.filter(|(_, build)| newest.is_some_and(|newest| newest.digest == build.digest));
    Some(DataIndexStatus {
        observed_generation: generation,
        endpoints: users.iter().map(|(view, _)| view.key.to_string()).collect(),
        rows: newest.and_then(|build| count(build.rows?)),
        documents: newest.and_then(|build| count(build.documents?)),
        size: newest.and_then(|build| count(build.bytes)),
        built_at: newest.and_then(|build| Timestamp::from_second(build.built_at_millis / 1000).ok()),
        pods: has_newest.map(|(pod, _)| pod.to_owned()).collect(),
        conditions: conditions.list,
    })
}

fn readiness(name: &str, spec: &DataIndexSpec, users: &[(&View, &IndexOutcome)]) -> Readiness {
    if users.is_empty() {
        return match &check_index(spec)[..] {
            [] => Ok(("NotSelected", "No rule of a HookEndpoint names it, so no pod loads it.".to_owned())),
            problems => Err(NotReady::stalled(Reason::InvalidSpec, listed(problems, "; "))),
        };
    }
    let problems = users.iter().filter_map(|(_, outcome)| Some((outcome.problem.clone()?, outcome.is_published)));
    if let Some((why, is_published)) = problems.min_by_key(|(why, _)| !why.stalled) {
        return Err(if is_published { why.and("Its last good settings stay in use.") } else { why });
    }
    if users.iter().any(|(view, _)| view.spread(Kind::Keys, view.published(Kind::Keys)) < Spread::Everywhere) {
        return Err(NotReady::waiting(Reason::RollingOut, "Not every pod of its endpoints has its address yet."));
    }
    let lacking = users.iter().flat_map(|(view, _)| {
        view.serving().filter(|pod| view.worker(pod).is_none_or(|worker| worker.loaded(name).is_none()))
    });
    match listed(lacking.map(|pod| pod.name()), ", ") {
        pods if pods.is_empty() => Ok(("Loaded", "Every pod has it.".to_owned())),
        pods => Err(NotReady::waiting(Reason::AwaitingIndex, format!("It is not loaded by {pods}."))),
    }
}
