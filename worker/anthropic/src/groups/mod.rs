//! The members of the groups that rules name.

mod file;
mod lists;
mod names;
mod sync;

use std::{
    collections::{BTreeMap, BTreeSet},
    convert::Infallible,
    time::Duration,
};

pub use file::{FileError, read_groups};
use hookgate_bundle::GroupsPart;
use tokio::{
    sync::watch,
    time::{Instant, sleep_until},
};

use crate::{Client, Error};
use sync::Scope;

/// From the start of one sync to the start of the next. With a sync of two minutes, a change takes four at most.
const INTERVAL: Duration = Duration::from_secs(120);
const RETRY_INTERVAL: Duration = Duration::from_secs(30);

/// What a sync has found out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Groups {
    /// Each group that has ever been read whole, with its last good members.
    pub part: GroupsPart,
    /// The names that stand for no group, or for several, each with what to write instead.
    pub refused: BTreeMap<String, String>,
    /// Why some members may be out of date.
    pub problem: Option<Problem>,
}

/// Why some members may be out of date.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    /// A call failed.
    #[error("Groups keep their last members, because {0}.")]
    Api(#[from] Error),
    /// The groups to which these names are pinned are no longer listed.
    #[error(
        "These groups no longer exist at Anthropic, and keep their last members: {0:?}. If one was created again, \
         name the new one by its id."
    )]
    Vanished(Vec<String>),
}

impl Client {
    /// Reads the named groups once. `last` says which id each name is pinned to, and what stays if a call fails.
    pub async fn groups(&self, names: &BTreeSet<String>, last: &GroupsPart) -> Groups {
        sync::run(self, names, Groups { part: last.clone(), ..Groups::default() }, Scope::All).await
    }
}

/// Reads the named groups now and every two minutes, and a newly named one at once. `publish` gets each result.
pub async fn follow_groups(
    client: &Client,
    last: GroupsPart,
    mut names: watch::Receiver<BTreeSet<String>>,
    mut publish: impl FnMut(Groups),
) -> Infallible {
    let mut groups = Groups { part: last, ..Groups::default() };
    let mut due = Instant::now();
    loop {
        let (started, wanted) = (Instant::now(), names.borrow_and_update().clone());
        let scope = if started >= due { Scope::All } else { Scope::New };
        groups = sync::run(client, &wanted, groups, scope).await;
        if scope == Scope::All {
            due = started + INTERVAL;
        }
        if matches!(groups.problem, Some(Problem::Api(_))) {
            due = due.min(Instant::now() + RETRY_INTERVAL);
        }
        publish(groups.clone());
        tokio::select! {
            () = sleep_until(due) => {}
            Ok(()) = names.changed() => {}
        }
    }
}
