//! What every request and task of a worker shares.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Instant,
};

use arc_swap::ArcSwapOption;
use hookgate_audit::Auditor;
use hookgate_bundle::{GroupsPart, KeysPart};
use hookgate_database::{Address, Recorder, StoredPolicy};
use hookgate_policy::{Cache, Groups, Policy};
use jiff::Timestamp;
use parking_lot::Mutex;
use prometheus_client::registry::Registry;
use tokio::sync::watch;
use tokio_util::task::TaskTracker;

use crate::{
    certificate::Certificate,
    container,
    conversations::Conversations,
    database::{Calls, DatabaseChoice},
    external::External,
    indexes,
    keyring::Keyring,
    limits::{DATABASE_CALLS, Limits, SHADOW_FRAMES},
    memory::{Budget, Room},
    metrics::Metrics,
    pool::Pool,
    releases::Releases,
    rules::{Ingredients, Rules},
};

/// What every request and task of a worker shares.
pub(crate) struct Worker {
    pub(crate) limits: Limits,
    pub(crate) certificate: Option<Arc<Certificate>>,
    pub(crate) budget: Arc<Budget>,
    pub(crate) pool: Pool,
    /// Half as large, for what Shadow rules do after the answer.
    pub(crate) shadow_pool: Pool,
    pub(crate) cache: Cache,
    pub(crate) external: External,
    pub(crate) auditor: Auditor,
    pub(crate) recorder: Recorder,
    database: DatabaseChoice,
    pub(crate) calls: Calls,
    /// Far fewer, so that Shadow rules cannot keep a verdict from its turn at the database.
    pub(crate) shadow_calls: Calls,
    pub(crate) conversations: Arc<Conversations>,
    pub(crate) releases: Releases,
    pub(crate) metrics: Metrics,
    pub(crate) registry: Registry,
    /// Requests that are not answered yet, and frames that are not recorded yet.
    pub(crate) in_flight: TaskTracker,
    pub(crate) supply: Mutex<Supply>,
    /// The current key's first frame, until a bundle shows it. Its lock also orders changes of the keyring.
    pub(crate) sighting: watch::Sender<Option<Sighting>>,
    pub(crate) indexes: watch::Sender<indexes::States>,
    /// Signals each change of keys, rules, groups or indexes.
    pub(crate) changes: watch::Sender<()>,
    ingredients: Mutex<Ingredients>,
    keyring: ArcSwapOption<Keyring>,
    rules: ArcSwapOption<Rules>,
    /// Whether a failed download is reason enough to start without an index.
    may_lack_indexes: AtomicBool,
    has_started: AtomicBool,
    is_draining: AtomicBool,
}

/// How the source of keys and rules is doing.
#[derive(Clone, Copy)]
pub(crate) struct Supply {
    /// When it last confirmed that what runs is current.
    pub(crate) confirmed: Instant,
    pub(crate) keys_refused: bool,
    pub(crate) rules_refused: bool,
    pub(crate) groups_refused: bool,
    /// Absent without an operator.
    pub(crate) is_connected: Option<bool>,
}

impl Supply {
    pub(crate) fn confirm(&mut self) {
        if !self.keys_refused && !self.rules_refused && !self.groups_refused {
            self.confirmed = Instant::now();
        }
    }
}

/// A key verified its first frame.
#[derive(Clone)]
pub(crate) struct Sighting {
    pub(crate) fingerprint: String,
    pub(crate) at: Timestamp,
}

impl Worker {
    pub(crate) fn new(
        limits: Limits,
        certificate: Option<Arc<Certificate>>,
        audit: hookgate_audit::Options,
        database: DatabaseChoice,
    ) -> io::Result<Self> {
        let mut registry = Registry::default();
        let supply = Supply {
            confirmed: Instant::now(),
            keys_refused: false,
            rules_refused: false,
            groups_refused: false,
            is_connected: None,
        };
        Ok(Self {
            certificate,
            budget: Budget::new(Room::new(&limits, container::memory_gauge())),
            pool: Pool::new(limits.judging_bytes, limits.threads),
            shadow_pool: Pool::new(limits.judging_bytes / 2, limits.threads / 2).with_places(SHADOW_FRAMES),
            cache: Cache::new(limits.cache_bytes as u64)?,
            metrics: Metrics::new(&mut registry),
            external: External::new(&mut registry),
            recorder: Recorder::new(audit.endpoint.as_deref(), &audit.worker),
            database,
            calls: Calls::new(DATABASE_CALLS),
            shadow_calls: Calls::new(DATABASE_CALLS / 8),
            conversations: Conversations::new(&mut registry, limits.facts_bytes),
            releases: Releases::new(&mut registry),
            auditor: Auditor::start(&mut registry, audit)?,
            registry,
            limits,
            in_flight: TaskTracker::new(),
            supply: Mutex::new(supply),
            sighting: watch::Sender::new(None),
            keyring: ArcSwapOption::empty(),
            rules: ArcSwapOption::empty(),
            indexes: watch::Sender::default(),
            changes: watch::Sender::default(),
            ingredients: Mutex::default(),
            may_lack_indexes: AtomicBool::new(false),
            has_started: AtomicBool::new(false),
            is_draining: AtomicBool::new(false),
        })
    }

    pub(crate) fn keyring(&self) -> Option<Arc<Keyring>> {
        self.keyring.load_full()
    }

    pub(crate) fn rules(&self) -> Option<Arc<Rules>> {
        self.rules.load_full()
    }

    pub(crate) fn policy(&self) -> Option<Arc<Policy>> {
        self.rules().map(|rules| rules.policy.clone())
    }

    /// Whether it has had all that it needs to start. That is never taken back.
    pub(crate) fn is_loaded(&self) -> bool {
        self.awaited().is_empty()
    }

    pub(crate) async fn until_loaded(&self) {
        let _ = self.changes.subscribe().wait_for(|()| self.is_loaded()).await;
    }

    fn awaited(&self) -> Vec<&'static str> {
        if self.has_started.load(Relaxed) {
            return Vec::new();
        }
        // The states are published after the rules, so they are read before them.
        let states = self.indexes.borrow().clone();
        let (keyring, rules) = (self.keyring(), self.rules());
        let is_given_up = |name: &String| {
            let is_set = keyring.as_ref().is_none_or(|keyring| keyring.part.settings.indexes.contains_key(name));
            let was_tried = states.get(name).is_some_and(indexes::State::was_tried);
            self.may_lack_indexes.load(Relaxed) && (was_tried || !is_set)
        };
        let all = [
            ("no settings yet", keyring.is_none()),
            ("no rules yet", rules.is_none()),
            ("no groups yet", rules.as_ref().is_some_and(|rules| rules.lacks_groups)),
            ("no data indexes yet", rules.is_some_and(|rules| !rules.missing_indexes.iter().all(is_given_up))),
        ];
        let awaited = Vec::from_iter(all.into_iter().filter_map(|(name, blocks)| blocks.then_some(name)));
        self.has_started.fetch_or(awaited.is_empty(), Relaxed);
        awaited
    }

    /// Whether to start without an index that cannot be fetched, because no other worker would serve in its place.
    pub(crate) fn allow_missing_indexes(&self, is_allowed: bool) {
        if self.may_lack_indexes.swap(is_allowed, Relaxed) != is_allowed {
            self.changes.send_replace(());
        }
    }

    /// Runs these keys and settings from now on. A key that this worker has seen in use stays seen.
    pub(crate) fn install_keys(&self, part: KeysPart) -> Result<(), String> {
        let mut keyring = Keyring::new(part)?;
        self.recorder.configure(self.database.under(&keyring.part.settings));
        self.auditor.configure(&keyring.part.settings.audit, self.recorder.record_store());
        self.budget.set_aside(self.auditor.working_bytes());
        let current = keyring.part.keys.current.as_ref();
        let key = current.map_or("none", |key| &key.fingerprint);
        tracing::info!(%key, mode = ?keyring.part.settings.mode, "running new keys and settings");
        let unseen = current.filter(|key| key.first_seen.is_none()).map(|key| key.fingerprint.clone());
        self.sighting.send_modify(|pending| {
            *pending = pending.take().filter(|sighting| Some(&sighting.fingerprint) == unseen.as_ref());
            if let Some(sighting) = pending {
                keyring.part.keys.observe(&sighting.fingerprint, sighting.at);
            }
            self.keyring.store(Some(Arc::new(keyring)));
        });
        self.note_policy();
        self.changes.send_replace(());
        Ok(())
    }

    pub(crate) fn install_policy(&self, policy: Policy) {
        tracing::info!(rules = policy.rules().count(), digest = %policy.digest(), "running new rules");
        self.metrics.follow_rules(self.policy().as_deref(), &policy);
        self.swap_rules(|ingredients| ingredients.policy = Some(Arc::new(policy)));
        self.note_policy();
    }

    pub(crate) fn install_groups(&self, part: &GroupsPart) {
        tracing::info!(groups = part.groups.len(), "running new groups");
        let groups = Groups::new(part);
        self.swap_rules(|ingredients| ingredients.latest_groups = Arc::new(groups));
    }

    pub(crate) fn install_indexes(&self, states: indexes::States) {
        let loaded = states.iter().filter_map(|(name, state)| Some((name.clone(), state.index.clone()?)));
        self.swap_rules(|ingredients| ingredients.knowledge.indexes = loaded.collect());
        // Only now, so that the operator never hears of an index that does not judge frames yet.
        self.indexes.send_replace(states);
        self.changes.send_replace(());
    }

    fn swap_rules(&self, change: impl FnOnce(&mut Ingredients)) {
        let mut ingredients = self.ingredients.lock();
        change(&mut ingredients);
        self.rules.store(ingredients.combine().map(Arc::new));
        drop(ingredients);
        self.changes.send_replace(());
    }

    /// The database that it uses now.
    pub(crate) fn database_address(&self) -> Option<Address> {
        self.database.under(&self.keyring()?.part.settings).map(|(address, _)| address)
    }

    /// Tells the database what runs from now on. The lists' versions depend on the fingerprint key, so it needs both parts.
    fn note_policy(&self) {
        let (Some(keyring), Some(policy)) = (self.keyring(), self.policy()) else { return };
        let (state, key) = (policy.state(), &keyring.part.settings.fingerprint_key.0);
        let mut definition = state.definition(key);
        if let Some(pseudonyms) = &keyring.pseudonyms {
            definition = pseudonyms.in_json(&definition);
        }
        let stored = StoredPolicy {
            state_digest: state.digest(key).into_owned(),
            policy_digest: policy.digest().to_owned(),
            definition,
        };
        self.recorder.start_policy(stored, Timestamp::now());
    }

    /// The first such frame starts the previous keys' overlap and closes a window, here and now, operator or not.
    pub(crate) fn current_key_verified(&self, keyring: &Keyring, at: Timestamp) {
        let Some(key) = keyring.part.keys.current.as_ref().filter(|key| key.first_seen.is_none()) else { return };
        self.sighting.send_if_modified(|pending| {
            let Some(latest) = self.keyring() else { return false };
            let mut part = latest.part.clone();
            part.keys.observe(&key.fingerprint, at);
            if part == latest.part {
                return false;
            }
            let Ok(observed) = Keyring::new(part) else { return false };
            self.keyring.store(Some(Arc::new(observed)));
            *pending = Some(Sighting { fingerprint: key.fingerprint.clone(), at });
            true
        });
    }

    /// Why the database cannot be used, if there is one and it cannot.
    pub(crate) fn database_trouble(&self) -> Option<String> {
        self.recorder.trouble().map(|error| error.to_string()).or_else(|| self.auditor.database_trouble())
    }

    pub(crate) fn begin_drain(&self) {
        self.is_draining.store(true, Relaxed);
    }

    pub(crate) fn is_draining(&self) -> bool {
        self.is_draining.load(Relaxed)
    }

    /// What keeps the worker from being ready. A lost operator never does, and nor does a missing key.
    pub(crate) fn blockers(&self) -> Vec<&'static str> {
        self.awaited().into_iter().chain(self.is_draining().then_some("draining")).collect()
    }
}
