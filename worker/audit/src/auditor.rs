//! Hands each verdict to the queues, and keeps the queues in step with the settings.

use std::{
    io::{self, Write},
    panic::AssertUnwindSafe,
    sync::{Arc, Weak},
    time::Duration,
};

use futures::{
    FutureExt,
    future::{BoxFuture, join_all},
};
use hookgate_bundle::AuditSettings;
use hookgate_crds::ArchivedFrames;
use parking_lot::RwLock;
use prometheus_client::registry::Registry;
use tokio::{runtime::Handle, sync::watch, time::timeout};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

use crate::{
    archive::{Header, StoredFrame, writer},
    describe::Answered,
    meter::Destination,
    metrics::{Gauges, Metrics},
    queue::{Backlog, Class, Queue},
    sink::{self, Courier, Line, Origin, Stdout, Target},
    store::{RecordStore, SharedStore},
};

/// How long a sink that was removed has to take what was queued for it.
const REMOVAL_GRACE: Duration = Duration::from_secs(60);
/// A destination that is this far behind is in trouble even if no attempt has failed, as with a pipe that nobody reads.
const STUCK_SECONDS: f64 = 180.0;

/// What an [`Auditor`] keeps for its whole life.
pub struct Options {
    /// The name of the pod or host.
    pub worker: String,
    /// The HookEndpoint, as `namespace/name`.
    pub endpoint: Option<String>,
    /// The memory that all queues share.
    pub memory_bytes: u64,
    /// Stands in for standard output.
    pub stdout: Option<Box<dyn Write + Send>>,
}

/// A worker's sinks and archive. Clones share them.
#[derive(Clone)]
pub struct Auditor(Arc<Shared>);

struct Shared {
    origin: Arc<Origin>,
    memory_bytes: usize,
    metrics: Metrics,
    runtime: Handle,
    lanes: RwLock<Lanes>,
    /// Cancelled when a task or the writing thread ends of its own accord.
    failed: CancellationToken,
}

#[derive(Default)]
struct Lanes {
    sinks: Vec<Lane<Line, Target>>,
    database: Option<(Lane<Line, Target>, Arc<dyn RecordStore>)>,
    archive: Option<(Lane<StoredFrame, writer::Target>, ArchivedFrames)>,
    /// The queues of removed lanes, until they are empty or `REMOVAL_GRACE` is over.
    leaving: Vec<Weak<dyn Pending>>,
}

/// A queue and the task that empties it. Its target can change while it runs.
struct Lane<T, D> {
    queue: Arc<Queue<T>>,
    target: watch::Sender<D>,
    _task: AbortOnDropHandle<()>,
}

/// A queue of either records or frames.
trait Pending: Send + Sync {
    fn backlog(&self) -> Backlog;
    fn flush(&self) -> BoxFuture<'_, ()>;
}

impl<T: Send> Pending for Queue<T> {
    fn backlog(&self) -> Backlog {
        Queue::backlog(self)
    }

    fn flush(&self) -> BoxFuture<'_, ()> {
        Box::pin(Queue::flush(self))
    }
}

impl Auditor {
    /// Registers the `hookgate_audit_*` metrics. Nothing is recorded until [`Self::configure`] names a sink.
    ///
    /// # Panics
    ///
    /// Outside a Tokio runtime.
    pub fn start(registry: &mut Registry, options: Options) -> io::Result<Self> {
        let Options { worker, endpoint, memory_bytes, stdout } = options;
        let failed = CancellationToken::new();
        let shared = Arc::new(Shared {
            origin: Arc::new(Origin { worker, endpoint, stdout: Stdout::start(stdout, failed.clone())? }),
            memory_bytes: memory_bytes.try_into().unwrap_or(usize::MAX),
            metrics: Metrics::default(),
            runtime: Handle::current(),
            lanes: RwLock::default(),
            failed,
        });
        shared.metrics.register(registry);
        let weak = Arc::downgrade(&shared);
        registry.register_collector(Box::new(Gauges(Box::new(move || {
            weak.upgrade().iter().flat_map(|shared| shared.queues()).map(|queue| queue.backlog()).collect()
        }))));
        Ok(Self(shared))
    }

    /// Waits for a queue to lose what empties it, which none should. The worker must then stop: it would lose records.
    pub async fn failure(&self) {
        self.0.failed.cancelled().await;
    }

    /// Which sinks or archives take nothing, and why, in words that hold no credential and stay the same while that lasts.
    pub fn troubles(&self) -> Vec<String> {
        let backlogs = self.0.queues().into_iter().map(|queue| queue.backlog());
        let describe = |backlog: Backlog| Some(format!("{}: {}", backlog.destination.name(), trouble(backlog)?));
        backlogs.filter(|backlog| backlog.destination != Destination::Database).filter_map(describe).collect()
    }

    /// Why the database takes no records, if there is one and it does not.
    pub fn database_trouble(&self) -> Option<String> {
        self.0.lanes.read().database.as_ref().and_then(|(lane, _)| trouble(lane.queue.backlog()))
    }

    /// The memory that compressing for the archive may take at any moment, beyond its queue.
    pub fn working_bytes(&self) -> usize {
        let backlogs = self.0.queues().into_iter().map(|queue| queue.backlog());
        backlogs
            .filter(|backlog| backlog.destination == Destination::Archive)
            .map(|backlog| writer::working_bytes(backlog.limit))
            .sum()
    }

    /// Takes on new settings. A sink that is edited or replaced hands its queue to its successor, so mending a
    /// wrong URL or token delivers what has piled up.
    pub fn configure(&self, settings: &AuditSettings, store: Option<Arc<dyn RecordStore>>) {
        let shared = &self.0;
        let for_records = if settings.archive.is_some() { shared.memory_bytes / 8 } else { shared.memory_bytes };
        let mut lanes = shared.lanes.write();
        lanes.leaving.retain(|queue| queue.strong_count() > 0);
        let for_database = if store.is_some() { for_records / (settings.sinks.len() + 1) } else { 0 };
        shared.configure_sinks(&mut lanes, settings, for_records - for_database);
        shared.configure_database(&mut lanes, store, for_database);
        shared.configure_archive(&mut lanes, settings, shared.memory_bytes - for_records);
    }

    /// Whether [`Self::record`] has any use for a body.
    pub fn keeps_frames(&self) -> bool {
        self.0.lanes.read().archive.is_some()
    }

    /// Queues the record, and the frame if the archive wants it. Never waits for a sink.
    pub fn record(&self, answered: &Answered<'_>) {
        let (lanes, origin) = (self.0.lanes.read(), &self.0.origin);
        let (time, class) = (answered.time, answered.class());
        let database = match &lanes.database {
            Some((_, store)) if class == Class::Allow => {
                store.count(time, answered.judgement.envelope.application.as_deref());
                None
            }
            database => database.as_ref().map(|(lane, _)| lane),
        };
        if !lanes.sinks.is_empty() || database.is_some() {
            let mut line = Vec::with_capacity(1024);
            answered.record(&origin.worker, origin.endpoint.as_deref()).write_line(answered.pseudonyms, &mut line);
            let line = Line::from(line);
            for lane in lanes.sinks.iter().chain(database) {
                lane.queue.push(time, class, line.len(), line.clone());
            }
        }
        if let Some((lane, frames)) = &lanes.archive
            && (*frames == ArchivedFrames::All || !answered.judgement.matches.is_empty())
        {
            let Some(body) = answered.body else {
                lane.queue.meter().dropped[class as usize].inc();
                return;
            };
            let [request_id, reference_id, policy_digest] =
                [answered.request_id, answered.reference_id, answered.policy_digest].map(String::from);
            let names = request_id.len() + reference_id.len() + policy_digest.len();
            let bytes = answered.body_memory + size_of::<StoredFrame>() + names;
            let header = Header { time, request_id, reference_id, verdict: answered.action(), policy_digest };
            lane.queue.push(time, class, bytes, StoredFrame { header, body: body.clone() });
        }
    }

    /// Delivers everything now. If `limit` passes first, logs what is left and returns false.
    pub async fn flush(&self, limit: Duration) -> bool {
        let queues = self.0.queues();
        let flushed = timeout(limit, join_all(queues.iter().map(|queue| queue.flush()))).await.is_ok();
        if !flushed {
            queues.iter().for_each(|queue| log_undelivered(&queue.backlog()));
        }
        flushed
    }
}

impl Shared {
    fn configure_sinks(&self, lanes: &mut Lanes, settings: &AuditSettings, memory_bytes: usize) {
        let mut targets = Vec::new();
        for target in settings.sinks.iter().map(|sink| Target::new(sink, settings)) {
            if !targets.contains(&target) {
                targets.push(target);
            }
        }
        let mut old = std::mem::take(&mut lanes.sinks);
        let mut reused: Vec<_> = targets.iter().map(|_| None).collect();
        // Each target takes over the old lane that is most like it, with what is queued there.
        let criteria: [fn(&Target, &Target) -> bool; 4] =
            [|a, b| a == b, |a, b| a.url() == b.url(), |a, b| a.destination() == b.destination(), |_, _| true];
        for alike in criteria {
            for (old_lane, target) in reused.iter_mut().zip(&targets).filter(|(old_lane, _)| old_lane.is_none()) {
                let position = old.iter().position(|lane| alike(&lane.target.borrow(), target));
                *old_lane = position.map(|position| old.remove(position));
            }
        }
        let limit = memory_bytes / targets.len().max(1);
        for (old_lane, target) in reused.into_iter().zip(targets) {
            let run = |queue, target| Courier::new(queue, self.origin.clone(), target).run();
            lanes.sinks.push(self.lane(old_lane, target.destination(), target, (limit, sink::BATCH_BYTES), run));
        }
        old.into_iter().for_each(|lane| self.retire(lanes, lane));
    }

    fn configure_database(&self, lanes: &mut Lanes, store: Option<Arc<dyn RecordStore>>, limit: usize) {
        let old = lanes.database.take().map(|(lane, _)| lane);
        if let Some(store) = store {
            let target = Target::Database(SharedStore(store.clone()));
            let run = |queue, target| Courier::new(queue, self.origin.clone(), target).run();
            lanes.database =
                Some((self.lane(old, Destination::Database, target, (limit, sink::BATCH_BYTES), run), store));
        } else if let Some(lane) = old {
            self.retire(lanes, lane);
        }
    }

    fn configure_archive(&self, lanes: &mut Lanes, settings: &AuditSettings, limit: usize) {
        let old = lanes.archive.take().map(|(lane, _)| lane);
        if let Some(archive) = &settings.archive {
            let target = writer::Target::new(archive, settings);
            let lane = self.lane(old, Destination::Archive, target, (limit, writer::BATCH_BYTES), writer::run);
            lanes.archive = Some((lane, archive.frames));
        } else if let Some(lane) = old {
            self.retire(lanes, lane);
        }
    }

    /// Points `old` at `target`, or starts a new lane.
    fn lane<T, D: PartialEq, F: Future<Output = ()> + Send + 'static>(
        &self,
        old: Option<Lane<T, D>>,
        destination: Destination,
        target: D,
        (limit, batch_bytes): (usize, usize),
        run: impl FnOnce(Arc<Queue<T>>, watch::Receiver<D>) -> F,
    ) -> Lane<T, D> {
        let meter = self.metrics.meter(destination);
        if let Some(lane) = old {
            lane.queue.configure(meter, limit);
            if *lane.target.borrow() != target {
                lane.target.send_replace(target);
            }
            return lane;
        }
        let queue = Arc::new(Queue::new(meter, limit, batch_bytes));
        let (target, targets) = watch::channel(target);
        let (run, failed) = (run(queue.clone(), targets), self.failed.clone());
        // A lane that is dropped aborts its task, which then never comes this far.
        let task = self.runtime.spawn(AssertUnwindSafe(run).catch_unwind().map(move |_| failed.cancel()));
        Lane { queue, target, _task: AbortOnDropHandle::new(task) }
    }

    fn retire<T: Send + 'static, D: Send + Sync + 'static>(&self, lanes: &mut Lanes, lane: Lane<T, D>) {
        lanes.leaving.push(Arc::downgrade(&(lane.queue.clone() as Arc<dyn Pending>)));
        self.runtime.spawn(async move {
            let _ = timeout(REMOVAL_GRACE, lane.queue.flush()).await;
            log_undelivered(&lane.queue.backlog());
            drop(lane);
        });
    }

    fn queues(&self) -> Vec<Arc<dyn Pending>> {
        let lanes = self.lanes.read();
        let database = lanes.database.iter().map(|(lane, _)| lane);
        let sinks = lanes.sinks.iter().chain(database).map(|lane| lane.queue.clone() as Arc<dyn Pending>);
        let archive = lanes.archive.iter().map(|(lane, _)| lane.queue.clone() as Arc<dyn Pending>);
        sinks.chain(archive).chain(lanes.leaving.iter().filter_map(|queue| queue.upgrade())).collect()
    }
}

fn trouble(backlog: Backlog) -> Option<String> {
    backlog.trouble.or_else(|| (backlog.lag_seconds > STUCK_SECONDS).then(|| "it is minutes behind".to_owned()))
}

fn log_undelivered(backlog: &Backlog) {
    if backlog.entries > 0 {
        tracing::error!(
            sink = backlog.destination.name(),
            left = backlog.entries,
            "audit records were not delivered in time"
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_task_that_ends_or_panics_is_a_failure_and_one_that_is_dropped_is_none() {
        for panics in [false, true] {
            let options = Options { worker: String::new(), endpoint: None, memory_bytes: 1 << 20, stdout: None };
            let auditor = Auditor::start(&mut Registry::default(), options).unwrap();
            let (alive, dropped) = tokio::sync::oneshot::channel::<()>();
            let for_ever = async move |_: Arc<Queue<()>>, _| {
                let _alive = alive;
                std::future::pending().await
            };
            drop(auditor.0.lane(None, Destination::Http, (), (1, 1), for_ever));
            assert!(dropped.await.is_err() && auditor.failure().now_or_never().is_none());

            let _lane =
                auditor.0.lane(None, Destination::Http, (), (1, 1), async move |_: Arc<Queue<()>>, _| assert!(!panics));
            timeout(Duration::from_secs(60), auditor.failure()).await.unwrap();
        }
    }
}
