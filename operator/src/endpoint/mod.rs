//! What is known about one endpoint. Each value has one writer, which is named beside it.

mod health;
mod outcomes;
mod worker;

use std::{collections::BTreeMap, sync::Arc};

pub(crate) use health::{Health, Signs};
use hookgate_sync::{Kind, Part, Sighting};
pub(crate) use outcomes::*;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
pub(crate) use worker::{Worker, may_serve_without_indexes};

use crate::{
    anthropic,
    bundle::{Bundle, PerPart},
    names::Owner,
    not_ready::NotReady,
    signal::{Latest, Signal},
};

/// The names of the steps whose failures show on other resources too.
pub(crate) const KEYS_STEP: &str = "keys";
pub(crate) const RULES_STEP: &str = "rules";

/// One HookEndpoint, from its creation or the start of the leadership until its deletion.
pub(crate) struct Endpoint {
    pub owner: Owner,
    pub started: Instant,
    pub ended: CancellationToken,

    /// From `control::admit`.
    pub admission: Latest<Option<Admission>>,
    /// From `control::store`: what has been stored, and so may be streamed. `None` until the Secret has been read.
    pub bundle: Latest<Option<Arc<Bundle>>>,
    /// From `control::keys`.
    pub keys: Latest<Option<Arc<KeysOutcome>>>,
    /// From `control::rules`.
    pub rules: Latest<Option<Arc<RulesOutcome>>>,
    /// From `control::groups`: what has been stored, and so may be streamed. `None` until the shards have been read.
    pub groups: Latest<Option<Arc<StoredGroups>>>,
    /// From `control::workload`.
    pub children: Latest<Option<ChildrenOutcome>>,
    /// From each step that keeps failing, by its name.
    pub failing: Latest<BTreeMap<&'static str, NotReady>>,

    /// From `stream`, by pod UID. An entry outlives its stream, since a worker that is cut off keeps what it has.
    pub workers: Latest<BTreeMap<String, Worker>>,
    /// From `stream`: the latest parts that workers ran as they connected, until the store takes them.
    pub offered: Latest<PerPart<Part>>,
    /// From `stream`, by pod UID, until the keys part shows them.
    pub sightings: Latest<BTreeMap<String, Sighting>>,
    /// From `stream`.
    pub health: Latest<Health>,
    /// From `anthropic`.
    pub anthropic: anthropic::State,
}

impl Endpoint {
    pub(crate) fn new(owner: Owner, ended: CancellationToken, progress: &Signal) -> Self {
        Self {
            owner,
            started: Instant::now(),
            ended,
            admission: Latest::new(None, progress),
            bundle: Latest::new(None, progress),
            keys: Latest::new(None, progress),
            rules: Latest::new(None, progress),
            groups: Latest::new(None, progress),
            children: Latest::new(None, progress),
            failing: Latest::new(BTreeMap::new(), progress),
            workers: Latest::new(BTreeMap::new(), progress),
            offered: Latest::new(PerPart::new(), progress),
            sightings: Latest::new(BTreeMap::new(), progress),
            health: Latest::new(Health::default(), progress),
            anthropic: anthropic::State::new(progress),
        }
    }

    pub(crate) fn report(&self, step: &'static str, why: Option<&NotReady>) {
        self.failing.update_if(|failing| match why {
            Some(why) => failing.insert(step, why.clone()).as_ref() != Some(why),
            None => failing.remove(step).is_some(),
        });
    }

    /// What stalled an earlier generation is forgotten: shown against the edit that mends it, it would fail a rollout.
    pub(crate) fn admit(&self, admission: Admission) {
        if self.admission.get().is_some_and(|before| before.generation != admission.generation) {
            self.failing.update(|failing| failing.retain(|_, why| !why.stalled));
        }
        self.admission.set(Some(admission));
    }

    /// The highest sequence that any worker runs. After etcd is restored, it is above the stored one.
    pub(crate) fn highest(&self, kind: Kind) -> u64 {
        self.workers.read(|workers| workers.values().map(|worker| worker.sequence(kind)).max().unwrap_or_default())
    }
}
