//! Following the operator's stream, and the mounted bundle while that is down.

use std::{
    error::Error,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use backon::{BackoffBuilder, ConstantBuilder, ExponentialBuilder};
use hookgate_http::with_causes;
use hookgate_sync::{
    Ack, AuditHealth, BundlesClient, HEARTBEAT, Hello, Indexes, MAX_MESSAGE_BYTES, ROOTS_FILE, Report, SILENCE_LIMIT,
    Sighting, Traffic, Update, report::Body,
};
use tokio::{
    fs,
    sync::mpsc,
    time::{self, MissedTickBehavior, sleep, timeout},
};
use tokio_stream::wrappers::ReceiverStream;
use tonic::{
    Request, Streaming,
    transport::{Certificate, ClientTlsConfig, Endpoint},
};

use super::parts::Parts;
use crate::{indexes::describe, worker::Worker};

/// The standby replica turns workers away, so about half of all tries fail even when all is well.
const QUICK_TRIES: usize = 20;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);
/// A stream that is this old is replaced, in case it is stuck in a way that heartbeats do not show.
const MAX_STREAM_AGE: Duration = Duration::from_secs(45 * 60);
/// After this long without an operator, a worker starts even without its data indexes. Nobody can tell it whether
/// another pod has them, and serving without them is safer than not serving.
const ALONE_AFTER: Duration = Duration::from_secs(60);
const QUEUED_REPORTS: usize = 64;

type Failure = Box<dyn Error + Send + Sync>;

/// How to reach the operator.
pub struct Operator {
    /// Its `https` URL.
    pub url: http::Uri,
    /// The mounted bundle Secret, which also holds the roots of the operator's certificate.
    pub bundle_dir: PathBuf,
    /// The pod's projected service account token.
    pub token_file: PathBuf,
}

impl Operator {
    pub(super) async fn follow(self, worker: Arc<Worker>) {
        let mut link = Link { parts: Parts::new(worker.clone()), reported: Traffic::default(), worker };
        let mut pauses = pauses().enumerate();
        let mut last_logged = String::new();
        let mut last_up = Instant::now();
        loop {
            link.worker.supply.lock().is_connected = Some(false);
            link.parts.read_mount(&self.bundle_dir).await;
            let began = Instant::now();
            let result = link.stream(&self).await;
            let was_up = link.worker.supply.lock().is_connected.replace(false) == Some(true);
            if was_up {
                last_up = Instant::now();
            } else if last_up.elapsed() > ALONE_AFTER {
                link.worker.allow_missing_indexes(true);
            }
            if was_up && began.elapsed() > HEARTBEAT {
                pauses = self::pauses().enumerate();
                last_logged.clear();
            }
            let (failures, pause) = pauses.next().unwrap_or_default();
            if let Err(problem) = result.map_err(|error| with_causes(&*error))
                && failures >= QUICK_TRIES
                && problem != last_logged
            {
                tracing::warn!("following the mounted bundle, as the operator cannot be reached: {problem}");
                last_logged = problem;
            }
            sleep(pause).await;
        }
    }

    /// A new connection each time, to reach another replica. The roots and the token may have been renewed.
    async fn connect(&self, reports: mpsc::Receiver<Report>) -> Result<Streaming<Update>, Failure> {
        let read = async |path: PathBuf| {
            fs::read_to_string(&path).await.map_err(|error| format!("{}: {error}", path.display()))
        };
        let roots = Certificate::from_pem(read(self.bundle_dir.join(ROOTS_FILE)).await?);
        let tls = ClientTlsConfig::new().ca_certificate(roots).timeout(CONNECT_TIMEOUT);
        let channel =
            Endpoint::from(self.url.clone()).tls_config(tls)?.connect_timeout(CONNECT_TIMEOUT).connect().await?;
        let mut request = Request::new(ReceiverStream::new(reports));
        let token = read(self.token_file.clone()).await?;
        request.metadata_mut().insert("authorization", format!("Bearer {}", token.trim()).parse()?);
        Ok(BundlesClient::new(channel).max_decoding_message_size(MAX_MESSAGE_BYTES).follow(request).await?.into_inner())
    }
}

/// Quick tries first, then pauses that grow to two seconds, jitter included. They never run out.
fn pauses() -> impl Iterator<Item = Duration> {
    let quick = ConstantBuilder::new().with_delay(Duration::from_millis(40)).with_max_times(QUICK_TRIES);
    let slow =
        ExponentialBuilder::new().with_min_delay(Duration::from_millis(100)).with_max_delay(Duration::from_secs(1));
    quick.with_jitter().build().chain(slow.with_jitter().without_max_times().build())
}

/// What outlives a single stream.
struct Link {
    worker: Arc<Worker>,
    parts: Parts,
    /// The totals that the operator has been told of.
    reported: Traffic,
}

impl Link {
    async fn stream(&mut self, operator: &Operator) -> Result<(), Failure> {
        let (sender, reports) = mpsc::channel(QUEUED_REPORTS);
        let report = |body| sender.try_send(Report { body: Some(body) }).map_err(|_| "it does not read our reports");
        report(Body::Hello(Hello { running: self.parts.running() }))?;
        let mut updates =
            timeout(SILENCE_LIMIT, operator.connect(reports)).await.map_err(|_| "it does not answer")??;

        let mut sightings = self.worker.sighting.subscribe();
        sightings.mark_changed();
        let mut indexes = self.worker.indexes.subscribe();
        indexes.mark_changed();
        let mut heartbeat = time::interval(HEARTBEAT);
        heartbeat.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut heard = time::Instant::now();
        let mut told_health = None;
        let ends = heard + MAX_STREAM_AGE;
        loop {
            tokio::select! {
                update = updates.message() => {
                    let Some(update) = update? else { return Ok(()) };
                    self.worker.allow_missing_indexes(update.serve_without_indexes);
                    if let Some(part) = update.part {
                        let (kind, version) = (part.kind, part.version.clone());
                        report(Body::Ack(Ack { kind, version, refusal: self.parts.offer(part).await.err() }))?;
                    }
                    heard = time::Instant::now();
                    let mut supply = self.worker.supply.lock();
                    supply.is_connected = Some(true);
                    supply.confirm();
                }
                Ok(()) = sightings.changed() => {
                    let sighting = sightings.borrow_and_update().clone();
                    if let Some(seen) = sighting {
                        report(Body::Sighting(Sighting { fingerprint: seen.fingerprint, at_millis: seen.at.as_millisecond() }))?;
                    }
                }
                Ok(()) = indexes.changed() => {
                    let states = indexes.borrow_and_update().iter().map(|(name, state)| describe(name, state)).collect();
                    report(Body::Indexes(Indexes { states }))?;
                }
                _ = heartbeat.tick() => {
                    report(Body::Traffic(self.new_traffic()))?;
                    let troubles = self.worker.auditor.troubles();
                    let health = AuditHealth { troubles, database_trouble: self.worker.database_trouble() };
                    if told_health.replace(health.clone()).as_ref() != Some(&health) {
                        report(Body::AuditHealth(health))?;
                    }
                }
                () = time::sleep_until(heard + SILENCE_LIMIT) => return Err("it has gone silent".into()),
                () = time::sleep_until(ends) => return Ok(()),
            }
        }
    }

    fn new_traffic(&mut self) -> Traffic {
        let now = self.worker.metrics.traffic();
        let before = std::mem::replace(&mut self.reported, now);
        Traffic {
            frames: now.frames - before.frames,
            config_tests: now.config_tests - before.config_tests,
            bad_signatures: now.bad_signatures - before.bad_signatures,
            bad_timestamps: now.bad_timestamps - before.bad_timestamps,
        }
    }
}
