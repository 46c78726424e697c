//! Conversation memory, as replicas share it through the database.
//!
//! What a prompt shows is queued as an update. For an enforced rule the prompt then waits for its commit, and everything
//! else is committed in batches. An update stays queued until it is in the database, and until then this worker adds it
//! to what it looks up. Updates are applied in order, because what one may add depends on what came before it.

use std::{
    collections::BTreeMap,
    sync::Arc,
    time::{Duration, Instant},
};

use hookgate_database::{Database, Error, Recorder};
use hookgate_policy::{ConversationId, Fact, Memory, MemoryUpdate};
use jiff::Timestamp;
use parking_lot::Mutex;
use prometheus_client::{
    metrics::{counter::Counter, gauge::Gauge},
    registry::Registry,
};
use quick_cache::{Weighter, sync::Cache};
use tokio::{sync::Notify, time::sleep};

use crate::{database::Wait, metrics::new};

/// Shorter than a model takes to answer, so the facts are there before the call that follows their prompt.
const LINGER: Duration = Duration::from_millis(50);
const RETRY: Duration = Duration::from_millis(250);
/// A conversation that goes on without new facts is written again this often, so that it does not expire.
const RENEW_AFTER: Duration = Duration::from_secs(3600);
const CONVERSATIONS_PER_BATCH: usize = 256;
/// Roughly what an entry takes besides its facts.
const ENTRY_BYTES: usize = 512;

pub(crate) struct Conversations {
    /// What the database held when this worker last looked. It only tells whether a prompt adds anything.
    committed: Cache<ConversationId, Arc<Committed>, ByWeight>,
    queue: Mutex<Queue>,
    max_queued_bytes: usize,
    queued: Notify,
    unsaved: Gauge,
    dropped: Counter,
}

struct Committed {
    memory: Memory,
    /// When this worker last wrote it, which puts off its expiry.
    renewed: Option<Instant>,
}

#[derive(Clone)]
struct ByWeight;

impl Weighter<ConversationId, Arc<Committed>> for ByWeight {
    fn weight(&self, _: &ConversationId, committed: &Arc<Committed>) -> u64 {
        bytes(committed.memory.0.len()) as u64
    }
}

#[derive(Default)]
struct Queue {
    updates: BTreeMap<ConversationId, Vec<Arc<Queued>>>,
    bytes: usize,
}

struct Queued {
    update: MemoryUpdate,
    bytes: usize,
}

/// Which conversations of a batch to write.
#[derive(Clone, Copy, PartialEq)]
enum Write {
    /// Only those that gain a fact. A frame need not wait to renew what another replica has committed.
    Additions,
    All,
}

impl Conversations {
    /// Half of `max_bytes` is for what has been committed, and half for what has not.
    pub(crate) fn new(registry: &mut Registry, max_bytes: usize) -> Arc<Self> {
        Arc::new(Self {
            committed: Cache::with_weighter(max_bytes / 2 / ENTRY_BYTES, max_bytes as u64 / 2, ByWeight),
            queue: Mutex::default(),
            max_queued_bytes: max_bytes / 2,
            queued: Notify::new(),
            unsaved: new(registry, "hookgate_memory_updates_unsaved", "Prompts whose facts await the database"),
            dropped: new(registry, "hookgate_memory_updates_dropped", "Prompts whose facts found no room to wait"),
        })
    }

    /// The conversation's memory, which is empty if there is none. It gives nothing if the database does not answer.
    pub(crate) async fn recall(&self, recorder: &Recorder, id: ConversationId, wait: &mut Wait<'_>) -> Option<Memory> {
        let (database, endpoint) = (recorder.database()?.ok()?, recorder.endpoint().to_owned());
        // Taken first, since an update may be committed and leave the queue just after the database has been read.
        let unsaved = self.queued_for(&id);
        let mut found = wait.on(async move { database.recall(&endpoint, &[id], Timestamp::now()).await }).await?;
        let mut memory = Memory(found.remove(&id).unwrap_or_default());
        // If the database has lost something, the next prompt then repeats it.
        self.keep(id, memory.clone(), None);
        apply(&unsaved, &mut memory);
        Some(memory)
    }

    /// Queues what a prompt shows, and waits for the commit if that adds a fact.
    pub(crate) async fn commit(self: &Arc<Self>, recorder: &Recorder, update: &MemoryUpdate, wait: &mut Wait<'_>) {
        if self.note(recorder, update)
            && let Some(Ok(database)) = recorder.database()
        {
            let (this, endpoint, id) = (self.clone(), recorder.endpoint().to_owned(), update.conversation);
            wait.on(async move { this.save(&database, &endpoint, &[id], Write::Additions).await }).await;
        }
    }

    /// Queues what a prompt shows, and says whether it has a fact that is not known to be committed.
    pub(crate) fn note(&self, recorder: &Recorder, update: &MemoryUpdate) -> bool {
        let (committed, none) = (self.committed.get(&update.conversation), Memory::default());
        let memory = committed.as_ref().map_or(&none, |committed| &committed.memory);
        let adds = update.adds_to(memory);
        let is_recent = committed.as_ref().and_then(|it| it.renewed).is_some_and(|at| at.elapsed() < RENEW_AFTER);
        if (!adds && is_recent) || recorder.database().is_none() {
            return false;
        }
        let (earlier, mut expected) = (self.queued_for(&update.conversation), memory.clone());
        apply(&earlier, &mut expected);
        if earlier.is_empty() || update.adds_to(&expected) {
            self.push(Queued { update: update.clone(), bytes: bytes(update.most_facts()) });
        }
        adds
    }

    fn push(&self, queued: Queued) {
        let mut queue = self.queue.lock();
        if queue.bytes + queued.bytes > self.max_queued_bytes {
            self.dropped.inc();
            return;
        }
        queue.bytes += queued.bytes;
        queue.updates.entry(queued.update.conversation).or_default().push(Arc::new(queued));
        self.unsaved.inc();
        self.queued.notify_one();
    }

    fn queued_for(&self, id: &ConversationId) -> Vec<Arc<Queued>> {
        self.queue.lock().updates.get(id).cloned().unwrap_or_default()
    }

    /// Commits what is queued, for ever.
    pub(crate) async fn run(&self, recorder: &Recorder) {
        loop {
            self.queued.notified().await;
            sleep(LINGER).await;
            self.flush(recorder).await;
        }
    }

    /// Tries until all that is queued now has been committed. The recorder reports a database that is down.
    pub(crate) async fn flush(&self, recorder: &Recorder) {
        let ids = Vec::from_iter(self.queue.lock().updates.keys().copied());
        for batch in ids.chunks(CONVERSATIONS_PER_BATCH) {
            while let Some(database) = recorder.database() {
                if let Ok(database) = database
                    && self.save(&database, recorder.endpoint(), batch, Write::All).await.is_ok()
                {
                    break;
                }
                sleep(RETRY).await;
            }
        }
    }

    async fn save(
        &self,
        database: &Database,
        endpoint: &str,
        ids: &[ConversationId],
        write: Write,
    ) -> Result<(), Error> {
        let mut batch = BTreeMap::from_iter(ids.iter().map(|id| (*id, self.queued_for(id))));
        batch.retain(|_, updates| !updates.is_empty());
        let mut stored = database.recall(endpoint, &Vec::from_iter(batch.keys().copied()), Timestamp::now()).await?;
        let (mut additions, mut memories) = (BTreeMap::new(), Vec::new());
        for (id, updates) in &batch {
            let mut memory = Memory(stored.remove(id).unwrap_or_default());
            let added = apply(updates, &mut memory);
            if write == Write::All || !added.is_empty() {
                additions.insert(*id, added.into_iter().collect());
            }
            memories.push(memory);
        }
        database.remember(endpoint, &additions, Timestamp::now()).await?;
        for ((id, updates), memory) in batch.into_iter().zip(memories) {
            self.keep(id, memory, additions.contains_key(&id).then(Instant::now));
            self.dequeue(id, &updates);
        }
        Ok(())
    }

    fn keep(&self, id: ConversationId, memory: Memory, renewed: Option<Instant>) {
        let renewed = renewed.or_else(|| self.committed.peek(&id)?.renewed);
        self.committed.insert(id, Arc::new(Committed { memory, renewed }));
    }

    fn dequeue(&self, id: ConversationId, saved: &[Arc<Queued>]) {
        let mut queue = self.queue.lock();
        let mut updates = queue.updates.remove(&id).unwrap_or_default();
        for done in updates.extract_if(.., |update| saved.iter().any(|other| Arc::ptr_eq(update, other))) {
            queue.bytes -= done.bytes;
            self.unsaved.dec();
        }
        if !updates.is_empty() {
            queue.updates.insert(id, updates);
        }
    }
}

/// Applies updates in their order, and gives what they added.
fn apply(updates: &[Arc<Queued>], memory: &mut Memory) -> Vec<Fact> {
    let mut added = Vec::new();
    for queued in updates {
        let additions = queued.update.additions(memory);
        memory.0.extend(&additions);
        added.extend(additions);
    }
    added
}

fn bytes(facts: usize) -> usize {
    ENTRY_BYTES + 2 * facts * size_of::<Fact>()
}
