//! What a worker has said.

use std::{collections::BTreeMap, sync::Arc};

use hookgate_sync::{IndexState, Kind, LoadedIndex};

use crate::{bundle::PerPart, cache::WorkerPod};

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Worker {
    pub running: PerPart<u64>,
    /// The last sequence that it refused, and why.
    pub refused: PerPart<(u64, String)>,
    /// Which of its sinks and archive take nothing, and why.
    pub audit_trouble: Option<String>,
    /// Why it cannot use the database.
    pub database_trouble: Option<String>,
    /// Its data indexes, by name, once it has reported them.
    pub indexes: Option<BTreeMap<String, IndexState>>,
    /// True from the start of a stream until it reports its indexes, since a worker that has restarted has lost them.
    pub indexes_are_unconfirmed: bool,
    pub streams: usize,
}

impl Worker {
    /// The sequence that it runs. Zero for none.
    pub(crate) fn sequence(&self, kind: Kind) -> u64 {
        self.running.get(&kind).copied().unwrap_or_default()
    }

    /// Whether a pod may answer a frame. One that drains is no longer ready, but still does.
    pub(crate) fn serves(pod: &WorkerPod, worker: Option<&Self>) -> bool {
        pod.is_ready() || pod.is_terminating() && worker.is_some_and(|worker| worker.streams > 0)
    }

    pub(crate) fn index(&self, name: &str) -> Option<&IndexState> {
        self.indexes.as_ref()?.get(name)
    }

    pub(crate) fn loaded(&self, name: &str) -> Option<&LoadedIndex> {
        self.index(name)?.loaded.as_ref()
    }
}

/// Whether a pod may turn ready without an index. It must not replace one that has it, nor leave the endpoint with none.
pub(crate) fn may_serve_without_indexes(
    uid: &str,
    pods: &[Arc<WorkerPod>],
    workers: &BTreeMap<String, Worker>,
) -> bool {
    let own = workers.get(uid).filter(|own| !own.indexes_are_unconfirmed);
    let has = |name: &str| own.is_some_and(|own| own.loaded(name).is_some());
    pods.iter().filter(|pod| pod.uid() != uid && pod.is_ready() && !pod.is_terminating()).all(|other| {
        let reported = workers.get(other.uid()).and_then(|other| other.indexes.as_ref());
        reported.is_some_and(|indexes| indexes.iter().all(|(name, state)| state.loaded.is_none() || has(name)))
    })
}

#[cfg(test)]
impl Worker {
    pub(crate) fn with_tables(names: &[&str]) -> Self {
        let loaded = Some(LoadedIndex { rows: Some(7), ..LoadedIndex::default() });
        let state = |name: &&str| (name.to_string(), IndexState { loaded: loaded.clone(), ..IndexState::default() });
        Self { indexes: Some(names.iter().map(state).collect()), ..Self::default() }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_pod_without_an_index_serves_only_when_no_other_could_do_better() {
        let may_serve = |own: Worker, ready: &str, other: Worker| {
            let status = json!({"conditions": [{"type": "Ready", "status": ready}]});
            let pods = [serde_json::from_value(json!({"metadata": {"uid": "old"}, "status": status})).unwrap()];
            let workers = [("new".into(), own), ("old".into(), other)];
            may_serve_without_indexes("new", &pods, &workers.into())
        };
        let beside = |ready, other| may_serve(Worker::with_tables(&["crm"]), ready, other);
        assert!(!beside("True", Worker::with_tables(&["crm", "payroll"])));
        assert!(!beside("True", Worker::default()), "a new leader has not heard from it yet");
        assert!(beside("True", Worker::with_tables(&["crm"])));
        assert!(beside("False", Worker::with_tables(&["crm", "payroll"])));

        let restarted = Worker { indexes_are_unconfirmed: true, ..Worker::with_tables(&["crm"]) };
        assert!(!may_serve(restarted.clone(), "True", Worker::with_tables(&["crm"])));
        assert!(may_serve(restarted, "True", Worker::with_tables(&[])));
    }
}
