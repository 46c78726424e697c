//! A worker's use of its database, apart from the queue of records.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use futures::{TryFutureExt, future::BoxFuture};
use hookgate_audit::{RecordStore, StoreError};
use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::{sync::watch, time::timeout};

use crate::{Address, Database, Error, StoredPolicy, counts::Counts};

/// Also how soon trouble with the database shows, or ends.
const SAVE_EVERY: Duration = Duration::from_secs(5);
const EXPIRE_EVERY: Duration = Duration::from_secs(600);
/// While the database is down, the oldest of more changes than this is forgotten.
const MAX_UNSAVED_RUNS: usize = 64;

/// Counts a worker's ordinary frames, notes which policy it runs, and deletes what has expired.
pub struct Recorder {
    endpoint: String,
    /// Tells this run of this worker from every other.
    writer: String,
    target: watch::Sender<Option<Arc<Target>>>,
    counts: Arc<Mutex<Counts>>,
    /// The last one is running.
    runs: Mutex<VecDeque<Run>>,
    trouble: Mutex<Option<Error>>,
}

struct Target {
    address: Address,
    database: Result<Database, Error>,
    retention: Duration,
    counts: Arc<Mutex<Counts>>,
}

impl RecordStore for Target {
    fn count(&self, time: Timestamp, application: Option<&str>) {
        self.counts.lock().add(time, application.unwrap_or_default());
    }

    fn insert<'a>(&'a self, lines: &'a [&'a [u8]]) -> BoxFuture<'a, Result<(), StoreError>> {
        let insert = async { self.database.clone()?.insert_records(lines).await };
        Box::pin(insert.map_err(|error| match error {
            Error::BadData(_) => StoreError::Refused(error.to_string()),
            _ => StoreError::Unavailable(error.to_string()),
        }))
    }
}

#[derive(Clone)]
struct Run {
    policy: Arc<StoredPolicy>,
    from: Timestamp,
    until: Option<Timestamp>,
}

impl Recorder {
    /// It does nothing until [`Self::configure`] gives it a database.
    pub fn new(endpoint: Option<&str>, worker: &str) -> Self {
        Self {
            endpoint: endpoint.unwrap_or_default().to_owned(),
            writer: format!("{worker}/{:08x}", fastrand::u32(..)),
            target: watch::Sender::new(None),
            counts: Arc::default(),
            runs: Mutex::default(),
            trouble: Mutex::default(),
        }
    }

    /// The endpoint that its rows belong to.
    pub fn endpoint(&self) -> &str {
        &self.endpoint
    }

    /// Uses this database and retention from now on, or none. What is not yet saved goes to the new one.
    pub fn configure(&self, settings: Option<(Address, Duration)>) {
        self.target.send_modify(|target| {
            let old = target.take();
            *target = settings.map(|(address, retention)| {
                let same = old.filter(|old| old.address == address).and_then(|old| old.database.clone().ok());
                let database = same.map_or_else(|| Database::create(&address), Ok);
                Arc::new(Target { address, database, retention, counts: self.counts.clone() })
            });
        });
    }

    /// The database, if one is configured. It is an error if its address cannot be used.
    pub fn database(&self) -> Option<Result<Database, Error>> {
        self.target.borrow().as_ref().map(|target| target.database.clone())
    }

    /// Where that database is.
    pub fn address(&self) -> Option<Address> {
        self.target.borrow().as_ref().map(|target| target.address.clone())
    }

    /// Why the last attempt to use the database failed, if it did.
    pub fn trouble(&self) -> Option<Error> {
        self.trouble.lock().clone()
    }

    /// Where the queue of records delivers to, if a database is configured.
    pub fn record_store(&self) -> Option<Arc<dyn RecordStore>> {
        self.target.borrow().clone().map(|target| target as _)
    }

    /// Notes that this policy runs from now on.
    pub fn start_policy(&self, policy: StoredPolicy, now: Timestamp) {
        let mut runs = self.runs.lock();
        match runs.back_mut() {
            Some(running) if running.policy.state_digest == policy.state_digest => return,
            Some(running) => running.until = Some(now),
            None => {}
        }
        let kept = if self.target.borrow().is_some() { MAX_UNSAVED_RUNS } else { 0 };
        let forgotten = runs.len().saturating_sub(kept);
        runs.drain(..forgotten);
        runs.push_back(Run { policy: policy.into(), from: now, until: None });
    }

    /// Saves and expires, again and again. It never returns.
    pub async fn run(&self) {
        tokio::join!(self.keep_saving(), self.keep_expiring());
    }

    async fn keep_saving(&self) {
        let mut targets = self.target.subscribe();
        loop {
            // New settings cut short a wait for a database that is down.
            let trouble = tokio::select! {
                saved = self.save(Timestamp::now()) => saved.err(),
                _ = targets.changed() => continue,
            };
            let before = std::mem::replace(&mut *self.trouble.lock(), trouble.clone());
            match trouble {
                _ if trouble == before => {}
                Some(error) => tracing::warn!("the database cannot be used: {error}"),
                None => tracing::info!("the database can be used again"),
            }
            let _ = timeout(SAVE_EVERY, targets.changed()).await;
        }
    }

    async fn keep_expiring(&self) {
        let mut targets = self.target.subscribe();
        loop {
            let target = targets.borrow_and_update().clone();
            if let Some(Target { database: Ok(database), retention, .. }) = target.as_deref()
                && let Ok(before) = Timestamp::now().checked_sub(*retention)
                && let Err(error) = database
                    .expire(&self.endpoint, before)
                    .and_then(|()| database.forget_conversations(&self.endpoint, Timestamp::now()))
                    .await
            {
                tracing::warn!("expired records could not be deleted: {error}");
            }
            // Replicas that start together should not all delete at once.
            let _ = timeout(EXPIRE_EVERY.mul_f64(0.5 + fastrand::f64()), targets.changed()).await;
        }
    }

    /// Writes the counts and the history of policies, as they stand at `now`.
    pub async fn save(&self, now: Timestamp) -> Result<(), Error> {
        let Some(target) = self.target.borrow().clone() else { return Ok(()) };
        let database = target.database.clone()?;
        // The database may have been replaced by an empty one, or upgraded, since the last time.
        database.check().await?;

        let counts = self.counts.lock().clone();
        database.save_counts(&self.endpoint, &self.writer, &counts).await?;
        self.counts.lock().forget_closed(now);

        let runs = self.runs.lock().clone();
        for run in runs {
            database.save_policy(&self.endpoint, &run.policy).await?;
            let span = [run.from, run.until.unwrap_or(now)];
            database.save_policy_run(&self.endpoint, &self.writer, &run.policy.state_digest, span).await?;
            self.runs.lock().pop_front_if(|first| first.from == run.from && run.until.is_some());
        }
        Ok(())
    }
}
