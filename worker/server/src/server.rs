//! Starting a worker, watching its tasks, and stopping it.
//!
//! Anthropic does not resend a request that a closing server has dropped, and a load balancer goes on choosing a pod
//! for some time after that pod was told to stop. So a worker stops in two steps. [`Server::drain`] fails readiness
//! but keeps accepting and answering, and each answer tells its caller to reconnect, which leads it elsewhere. After
//! the drain delay, [`Server::stop`] closes the listener, waits for the requests that have begun, and flushes the
//! audit queues. An idle HTTP/1 connection is closed only in this second step, since a request may be on its way.

use std::{collections::HashMap, io, path::PathBuf, sync::Arc, time::Duration};

use hookgate_database::Address;
use hookgate_index_store::LoadError;
use jiff::Timestamp;
use tokio::{
    net::{TcpListener, TcpSocket},
    sync::watch,
    task::{Id, JoinSet},
    time::{sleep, timeout},
};

use crate::{
    certificate::Certificate,
    database::DatabaseChoice,
    indexes::{self, Trouble},
    limits::Limits,
    memory::HeapTrimmer,
    net::{BACKLOG, Port, Purpose, accept},
    rules::WRONG_KIND,
    source::Source,
    worker::Worker,
};

const TIDY_EVERY: Duration = Duration::from_secs(2);

/// What a worker is started with.
pub struct Config {
    /// Takes frames. It is bound, and listens once the worker has keys and rules.
    pub socket: TcpSocket,
    /// Takes probes and scrapes.
    pub admin_listener: Option<TcpListener>,
    /// Absent for plain HTTP.
    pub certificate: Option<Certificate>,
    /// Where keys and rules come from.
    pub source: Source,
    /// How much of everything it allows.
    pub limits: Limits,
    /// Names this worker in records.
    pub name: String,
    /// Names its HookEndpoint in records.
    pub endpoint: Option<String>,
    /// Which database it uses.
    pub database: DatabaseChoice,
    /// Where downloaded data indexes are kept.
    pub index_folder: PathBuf,
    /// Stands in for standard output.
    pub stdout: Option<Box<dyn io::Write + Send>>,
}

/// A task has ended that the worker cannot do without.
#[derive(Debug, thiserror::Error)]
#[error("the {0} task has stopped")]
pub struct TaskFailed(&'static str);

/// A running worker.
pub struct Server {
    worker: Arc<Worker>,
    port: Arc<Port>,
    is_listening: watch::Sender<bool>,
    tasks: JoinSet<()>,
    names: HashMap<Id, &'static str>,
}

impl Server {
    /// Starts serving, on the current Tokio runtime.
    pub fn start(config: Config) -> io::Result<Self> {
        let Config { socket, limits, name, endpoint, stdout, .. } = config;
        let certificate = config.certificate.map(Arc::new);
        let tls = certificate.clone().map(Certificate::acceptor).transpose().map_err(io::Error::other)?;
        let audit = hookgate_audit::Options { worker: name, endpoint, memory_bytes: limits.audit_bytes as u64, stdout };
        let worker = Arc::new(Worker::new(limits, certificate.clone(), audit, config.database)?);
        let port = Port::new(&worker, Purpose::Frames, tls);
        let mut server = Self {
            worker: worker.clone(),
            port: port.clone(),
            is_listening: watch::Sender::new(false),
            tasks: JoinSet::new(),
            names: HashMap::new(),
        };
        server.supervise("bundle", config.source.start(worker.clone()).map_err(io::Error::other)?);
        if worker.is_loaded() {
            server.supervise("listener", accept(port, socket.listen(BACKLOG)?));
            server.is_listening.send_replace(true);
        } else {
            let is_listening = server.is_listening.clone();
            server.supervise("listener", accept_once_loaded(worker.clone(), port, socket, is_listening));
        }
        if let Some(listener) = config.admin_listener {
            server.supervise("admin", accept(Port::new(&worker, Purpose::Admin, None), listener));
        }
        if let Some(certificate) = certificate {
            server.supervise("certificate", certificate.reload());
        }
        let auditor = worker.auditor.clone();
        server.supervise("audit", async move { auditor.failure().await });
        let recording = worker.clone();
        server.supervise("database", async move { recording.recorder.run().await });
        let remembering = worker.clone();
        server.supervise("conversations", async move { remembering.conversations.run(&remembering.recorder).await });
        server.supervise("indexes", indexes::follow(worker.clone(), config.index_folder));
        server.supervise("housekeeping", async move {
            let mut trimmer = HeapTrimmer::default();
            loop {
                sleep(TIDY_EVERY).await;
                worker.budget.set_aside(worker.auditor.working_bytes());
                worker.budget.tidy();
                worker.external.forget_unused();
                trimmer.follow(worker.policy());
            }
        });
        Ok(server)
    }

    /// Waits until it takes frames. It is an error if it lacks a data index for a cause that waiting will not mend.
    pub async fn started(&mut self) -> Result<(), String> {
        let mut is_listening = self.is_listening.subscribe();
        tokio::select! {
            _ = is_listening.wait_for(|is_listening| *is_listening) => {}
            failure = self.failure() => return Err(failure.to_string()),
        }
        let states = self.worker.indexes.borrow();
        for name in self.worker.rules().iter().flat_map(|rules| &rules.missing_indexes) {
            match states.get(name).and_then(|state| state.error.as_ref()) {
                Some(Trouble::Load(LoadError::Store(_))) => {}
                Some(error) => return Err(format!("DataIndex {name}: {error}")),
                None => return Err(format!("DataIndex {name}: {WRONG_KIND}")),
            }
        }
        Ok(())
    }

    /// Returns a function that gives the database in use at the time of each call.
    pub fn database(&self) -> impl Fn() -> Option<Address> + Send + Sync + 'static {
        let worker = self.worker.clone();
        move || worker.database_address()
    }

    /// Waits for a task to end, which none should. The caller then drains and stops the server, so that no ready pod is half dead.
    pub async fn failure(&mut self) -> TaskFailed {
        let ended = self.tasks.join_next_with_id().await;
        let id = ended.map(|result| result.map_or_else(|error| error.id(), |(id, ())| id));
        TaskFailed(id.and_then(|id| self.names.get(&id).copied()).unwrap_or("last"))
    }

    /// Fails readiness and asks connections to end, while still answering. Returns how long load balancers need
    /// before [`Self::stop`], which is no time if the worker was never ready.
    pub fn drain(&self) -> Duration {
        let was_ready = self.worker.blockers().is_empty();
        self.worker.begin_drain();
        let keyring = self.worker.keyring().filter(|_| was_ready);
        keyring.map_or(Duration::ZERO, |keyring| keyring.part.settings.drain_delay.0)
    }

    /// Stops accepting, then gives the frames in flight and after them the audit queues `patience` each.
    pub async fn stop(self, patience: Duration) {
        self.worker.begin_drain();
        let finish = async {
            self.port.close().await;
            self.worker.in_flight.close();
            self.worker.in_flight.wait().await;
        };
        if timeout(patience, finish).await.is_err() {
            tracing::debug!("stopping with connections still open");
        }
        let counts = timeout(patience, self.worker.recorder.save(Timestamp::now()));
        let facts = timeout(patience, self.worker.conversations.flush(&self.worker.recorder));
        let (_, counts, facts) = tokio::join!(self.worker.auditor.flush(patience), counts, facts);
        if let Ok(Err(error)) = counts {
            tracing::warn!("the last counts of frames were not saved: {error}");
        }
        if facts.is_err() {
            tracing::warn!("the last facts of conversations were not saved; their next prompts will repeat them");
        }
    }

    fn supervise(&mut self, name: &'static str, task: impl Future<Output = ()> + Send + 'static) {
        self.names.insert(self.tasks.spawn(task).id(), name);
    }
}

/// Until the worker is loaded, connections are refused. Anthropic tries those again, which can lead it to another
/// worker, whereas a 401 would count toward its breaker and `onError` would deny a clean prompt.
async fn accept_once_loaded(
    worker: Arc<Worker>,
    port: Arc<Port>,
    socket: TcpSocket,
    is_listening: watch::Sender<bool>,
) {
    worker.until_loaded().await;
    match socket.listen(BACKLOG) {
        Ok(listener) => {
            is_listening.send_replace(true);
            accept(port, listener).await;
        }
        Err(error) => tracing::error!("cannot listen for frames: {error}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{FileOptions, Files, SecretOrigin, bind};

    #[tokio::test]
    async fn a_task_that_ends_or_panics_is_named() {
        let options = FileOptions {
            enforce: Vec::new(),
            paths: Vec::new(),
            secret: SecretOrigin::Manifests,
            fingerprint_key: None,
            memory_limit: 512 << 20,
            database: DatabaseChoice::Fixed(None),
            organization: Default::default(),
        };
        let config = Config {
            socket: bind(([127, 0, 0, 1], 0).into()).unwrap(),
            admin_listener: None,
            certificate: None,
            source: Source::Files(Box::new(Files::load(options).unwrap())),
            limits: Limits::for_memory(512 << 20),
            name: "test".to_owned(),
            endpoint: None,
            database: DatabaseChoice::Fixed(None),
            index_folder: std::env::temp_dir(),
            stdout: None,
        };
        let mut server = Server::start(config).unwrap();
        server.supervise("quiet", async {});
        assert_eq!(server.failure().await.0, "quiet");
        server.supervise("loud", async { panic!("a bug") });
        assert_eq!(server.failure().await.0, "loud");
    }
}
