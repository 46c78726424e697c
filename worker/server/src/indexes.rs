//! Keeps a loader running for each data index in the settings, and swaps in what they fetch.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use hookgate_bundle::IndexSettings;
use hookgate_index::{Index, Kind};
use hookgate_index_store::{self as store, LoadError, Loader, Source};
use hookgate_policy::Dependency;
use hookgate_protocol::hex;
use hookgate_sync::{IndexState, IndexTrouble, LoadedIndex};
use tokio::{
    sync::mpsc,
    task::{AbortHandle, JoinSet},
};

use crate::{
    rules::{WRONG_KIND, fits},
    worker::Worker,
};

/// How each index is doing, by name.
pub(crate) type States = BTreeMap<String, State>;

#[derive(Clone, Default)]
pub(crate) struct State {
    /// The last good one.
    pub(crate) index: Option<Arc<Index>>,
    /// Why the latest attempt failed, if it did.
    pub(crate) error: Option<Trouble>,
}

impl State {
    pub(crate) fn was_tried(&self) -> bool {
        self.index.is_some() || self.error.is_some()
    }
}

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Trouble {
    #[error(transparent)]
    Load(LoadError),
    /// An index of the other kind would find nothing, and so silently switch its rules off.
    #[error("the object is not of the kind that running rules use: {WRONG_KIND}")]
    WrongKind,
}

impl Trouble {
    fn reason(&self) -> &'static str {
        match self {
            Self::Load(error) => error.reason(),
            Self::WrongKind => "WrongKind",
        }
    }
}

/// A loader's report. Its settings tell it from that of a loader which has since been replaced.
type Attempt = (String, Arc<IndexSettings>, store::State);

struct Loaders {
    folder: PathBuf,
    running: BTreeMap<String, (Arc<IndexSettings>, AbortHandle)>,
    tasks: JoinSet<()>,
    attempts: mpsc::UnboundedSender<Attempt>,
    states: States,
}

/// Downloads go into `folder`. It returns only if a loader has ended, which none should.
pub(crate) async fn follow(worker: Arc<Worker>, folder: PathBuf) {
    let (attempts, mut reports) = mpsc::unbounded_channel();
    let mut loaders =
        Loaders { folder, running: BTreeMap::new(), tasks: JoinSet::new(), attempts, states: States::new() };
    let mut changes = worker.changes.subscribe();
    changes.mark_changed();
    loop {
        let has_changed = tokio::select! {
            Ok(()) = changes.changed() => loaders.reconcile(&worker),
            Some(attempt) = reports.recv() => loaders.take(attempt, &worker),
            Some(ended) = loaders.tasks.join_next() => match ended {
                Err(error) if error.is_cancelled() => false,
                _ => return,
            },
        };
        if has_changed {
            worker.install_indexes(loaders.states.clone());
        }
    }
}

impl Loaders {
    fn reconcile(&mut self, worker: &Worker) -> bool {
        let (Some(keyring), policy) = (worker.keyring(), worker.policy()) else { return false };
        let wanted = &keyring.part.settings.indexes;
        // The settings may arrive before the rules that no longer name an index.
        let in_use = || policy.iter().flat_map(|policy| policy.dependencies()).filter_map(Dependency::index);
        let is_unused = |name: &String| !wanted.contains_key(name) && in_use().all(|used| used != name);
        let mut has_changed = false;
        for (name, (_, task)) in self.running.extract_if(.., |name, _| is_unused(name)) {
            task.abort();
            self.states.remove(&name);
            has_changed = true;
        }
        for (name, settings) in wanted {
            if self.running.get(name).is_none_or(|(running, _)| **running != *settings) {
                self.start(name.clone(), Arc::new(settings.clone()));
                has_changed = true;
            }
        }
        has_changed
    }

    fn start(&mut self, name: String, settings: Arc<IndexSettings>) {
        self.states.entry(name.clone()).or_default();
        let loader = Loader::new(Source::from(&*settings), self.folder.clone());
        let (attempts, own) = (self.attempts.clone(), (name.clone(), settings.clone()));
        let report = move |state: &store::State| drop(attempts.send((own.0.clone(), own.1.clone(), state.clone())));
        let task = self.tasks.spawn(loader.follow(settings.refresh.0, report));
        if let Some((_, replaced)) = self.running.insert(name, (settings, task)) {
            replaced.abort();
        }
    }

    fn take(&mut self, (name, settings, store::State { index, error }): Attempt, worker: &Worker) -> bool {
        let is_current = self.running.get(&name).is_some_and(|(running, _)| Arc::ptr_eq(running, &settings));
        let Some(state) = self.states.get_mut(&name).filter(|_| is_current) else { return false };
        let before = describe(&name, state);
        let policy = worker.policy();
        let mut uses = policy.iter().flat_map(|policy| policy.dependencies()).filter(|it| it.index() == Some(&name));
        if index.as_ref().is_some_and(|index| uses.any(|dependency| !fits(index, dependency))) {
            state.error = Some(Trouble::WrongKind);
        } else {
            // The last good index outlives a change of its address or key too.
            *state = State { index: index.or(state.index.take()), error: error.map(Trouble::Load) };
        }
        let after = describe(&name, state);
        if let Some(loaded) = after.loaded.as_ref().filter(|_| after.loaded != before.loaded) {
            tracing::info!(index = name, digest = loaded.digest, bytes = loaded.bytes, "running a new data index");
        }
        if let Some(trouble) = after.trouble.as_ref().filter(|_| after.trouble != before.trouble) {
            let outcome = if after.loaded.is_some() { "keeping the last good data index" } else { "no data index" };
            tracing::error!(index = name, "{outcome}: {}", trouble.message);
        }
        after != before
    }
}

/// What the operator is told about an index.
pub(crate) fn describe(name: &str, state: &State) -> IndexState {
    let loaded = |index: &Arc<Index>| {
        let summary = index.summary();
        LoadedIndex {
            digest: hex(&index.digest()),
            rows: (index.kind() == Kind::Table).then_some(summary.rows),
            documents: (index.kind() == Kind::Documents).then_some(summary.documents.len() as u64),
            bytes: index.size(),
            built_at_millis: summary.built.saturating_mul(1000),
        }
    };
    let trouble =
        state.error.as_ref().map(|it| IndexTrouble { reason: it.reason().to_owned(), message: it.to_string() });
    IndexState { name: name.to_owned(), loaded: state.index.as_ref().map(loaded), trouble }
}
