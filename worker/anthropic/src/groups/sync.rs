//! One pass over the named groups.

use std::collections::{BTreeMap, BTreeSet};

use futures::{StreamExt, stream};
use hookgate_bundle::{Group, GroupsPart};

use super::{Groups, Problem, lists, names::resolve};
use crate::{Client, Error, client::Api};

/// Enough for the rate limit to set the pace while an answer takes up to a second and a half.
const CONCURRENT_GROUPS: usize = 8;
/// One broken group must not hold up the others, and a broken API need not be asked for each of them.
const MAX_FAILURES: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    All,
    /// Only the groups that have never been read.
    New,
}

pub(super) async fn run(client: &Client, names: &BTreeSet<String>, mut groups: Groups, scope: Scope) -> Groups {
    groups.part.groups = names.iter().filter_map(|name| Some((name.clone(), known(&groups.part, name)?))).collect();
    groups.refused.retain(|name, _| names.contains(name));
    let is_due = |name: &&String| scope == Scope::All || !groups.part.groups.contains_key(*name);
    let due: Vec<_> = names.iter().filter(is_due).cloned().collect();
    let problem = if due.is_empty() { None } else { through_either(client, &due, &mut groups).await.err() };
    if scope == Scope::All || names.is_empty() || problem.is_some() {
        groups.problem = problem;
    }
    groups
}

/// Workers ignore case, so all spellings of a name share one pin. Otherwise a new spelling would add another group's members.
fn known(part: &GroupsPart, name: &str) -> Option<Group> {
    let lowercase = name.to_lowercase();
    let respelt = || part.groups.iter().find(|(known, _)| known.to_lowercase() == lowercase).map(|(_, group)| group);
    part.groups.get(name).or_else(respelt).cloned()
}

/// The Compliance API is six times as fast, so the Admin API serves only a key that may not use it.
async fn through_either(client: &Client, names: &[String], groups: &mut Groups) -> Result<(), Problem> {
    match through(client, Api::Compliance, names, groups).await {
        Err(Problem::Api(first)) if first.is_refusal() => match through(client, Api::Admin, names, groups).await {
            Err(Problem::Api(second)) if second.is_refusal() => Err(first.into()),
            result => result,
        },
        result => result,
    }
}

async fn through(client: &Client, api: Api, names: &[String], groups: &mut Groups) -> Result<(), Problem> {
    let listed = lists::groups(client, api).await?;
    let mut names_by_id = BTreeMap::<String, Vec<String>>::new();
    let (mut vanished, mut failures) = (Vec::new(), Vec::new());
    for name in names {
        groups.refused.remove(name);
        let pinned = groups.part.groups.get(name).map(|group| group.id.as_str());
        match pinned.map_or_else(|| resolve(name, &listed), Ok) {
            Ok(id) if listed.iter().all(|group| group.id != id) => vanished.push(name.clone()),
            Ok(id) => names_by_id.entry(id.to_owned()).or_default().push(name.clone()),
            Err(why) => drop(groups.refused.insert(name.clone(), why)),
        }
    }

    let read = |(id, names): (String, Vec<String>)| async move { (lists::members(client, api, &id).await, id, names) };
    let mut answers = stream::iter(names_by_id).map(read).buffer_unordered(CONCURRENT_GROUPS);
    while failures.len() < MAX_FAILURES
        && let Some((members, id, names)) = answers.next().await
    {
        match members {
            Ok(members) => {
                let group = Group { id, members };
                groups.part.groups.extend(names.into_iter().map(|name| (name, group.clone())));
            }
            Err(Error::NotFound) => vanished.extend(names),
            Err(error) => failures.push(error),
        }
    }
    match failures.into_iter().next() {
        Some(error) => Err(error.into()),
        None if vanished.is_empty() => Ok(()),
        None => Err(Problem::Vanished(vanished)),
    }
}
