//! One worker's stream: parts out, acknowledgements and traffic in.

use std::{
    convert::Infallible,
    sync::Arc,
    time::{Duration, Instant},
};

use hookgate_sync::{
    Ack, HEARTBEAT, Hello, IndexState, Kind, Part, Report, SILENCE_LIMIT, Update, Version, report::Body,
};
use tokio::{sync::mpsc, time::timeout};
use tonic::{Status, Streaming};

use super::authenticate::Caller;
use crate::{
    bundle::PerPart,
    endpoint::{Worker, may_serve_without_indexes},
    leadership::Leadership,
    signal::Wake,
};

/// A stream can hang in ways that no heartbeat shows, and a token is checked only at its start.
pub(super) const MAX_AGE: Duration = Duration::from_secs(30 * 60);
/// No operator counts this far. Continuing above such a claim could run out of numbers.
const MAX_SEQUENCE: u64 = 1 << 62;
const MAX_REFUSAL_CHARS: usize = 300;

type Updates = mpsc::Sender<Result<Update, Status>>;

pub(super) async fn run(leadership: Arc<Leadership>, caller: Caller, mut reports: Streaming<Report>, updates: Updates) {
    let Some(Body::Hello(hello)) = next(&mut reports).await else { return };
    let (session, running) = Session::open(&leadership, &caller, hello);
    let listen = async {
        while let Some(report) = next(&mut reports).await {
            session.hear(report);
        }
    };
    tokio::select! {
        () = listen => {}
        _ = session.speak(running, &updates) => {}
        () = caller.endpoint.ended.cancelled() => {}
        () = tokio::time::sleep(MAX_AGE.mul_f64(0.8 + 0.2 * fastrand::f64())) => {}
    }
}

/// The next report that this version knows, unless the stream has ended or gone silent.
async fn next(reports: &mut Streaming<Report>) -> Option<Body> {
    loop {
        if let Some(body) = timeout(SILENCE_LIMIT, reports.message()).await.ok()?.ok()??.body {
            return Some(body);
        }
    }
}

struct Session<'a> {
    leadership: &'a Leadership,
    caller: &'a Caller,
}

impl<'a> Session<'a> {
    fn open(leadership: &'a Leadership, caller: &'a Caller, hello: Hello) -> (Self, PerPart<u64>) {
        let (session, endpoint) = (Self { leadership, caller }, &caller.endpoint);
        let is_ours = |part: &Part| part.kind() != Kind::Unspecified && session.sequence(part.version.as_ref()) > 0;
        let parts: Vec<_> = hello.running.into_iter().filter(is_ours).collect();
        let running: PerPart<u64> = parts.iter().map(|part| (part.kind(), part.sequence())).collect();

        let pods = leadership.cache.pods_of(&endpoint.owner.key);
        session.update(|worker| {
            worker.running = running.clone();
            worker.indexes_are_unconfirmed = true;
            worker.streams += 1;
        });
        endpoint.workers.update(|workers| {
            workers.retain(|uid, worker| worker.streams > 0 || pods.iter().any(|pod| pod.uid() == uid));
        });
        endpoint.offered.update(|offered| {
            for part in parts {
                if offered.get(&part.kind()).is_none_or(|other| part.supersedes(other)) {
                    offered.insert(part.kind(), part);
                }
            }
        });
        leadership.cluster.metrics.streams.inc();
        tracing::debug!(endpoint = %endpoint.owner.key, pod = caller.pod_name, "a worker connected");
        (session, running)
    }

    fn update(&self, change: impl FnOnce(&mut Worker)) {
        self.caller.endpoint.workers.update(|workers| change(workers.entry(self.caller.pod_uid.clone()).or_default()));
    }

    /// Zero for a version that is not this endpoint's.
    fn sequence(&self, version: Option<&Version>) -> u64 {
        let uid = &self.caller.endpoint.owner.uid;
        let ours = version.filter(|version| version.endpoint_uid == *uid && version.sequence < MAX_SEQUENCE);
        ours.map_or(0, |version| version.sequence)
    }

    /// Sends each part that is newer than what the worker has. One that reads slowly skips those in between.
    async fn speak(&self, mut sent: PerPart<u64>, updates: &Updates) -> Option<Infallible> {
        let Caller { endpoint, pod_uid, .. } = self.caller;
        let mut published = Wake::on([&endpoint.bundle.changed, &endpoint.groups.changed]);
        let mut part = None;
        loop {
            let pods = self.leadership.cache.pods_of(&endpoint.owner.key);
            let serve_without_indexes = endpoint.workers.read(|all| may_serve_without_indexes(pod_uid, &pods, all));
            updates.send(Ok(Update { part, serve_without_indexes })).await.ok()?;
            part = loop {
                let is_newer = |part: &&Part| Some(&part.sequence()) > sent.get(&part.kind());
                // Groups go before the rules that name them.
                let groups = endpoint.groups.read(|groups| groups.as_ref()?.part.as_ref().filter(is_newer).cloned());
                let newer = groups
                    .or_else(|| endpoint.bundle.read(|bundle| bundle.as_ref()?.parts.values().find(is_newer).cloned()));
                if newer.is_some() || !published.wait(HEARTBEAT).await {
                    break newer;
                }
            };
            sent.extend(part.as_ref().map(|part| (part.kind(), part.sequence())));
        }
    }

    fn hear(&self, report: Body) {
        let endpoint = &self.caller.endpoint;
        match report {
            Body::Ack(ack) if ack.kind() != Kind::Unspecified => self.acknowledge(ack),
            Body::Sighting(sighting) => {
                endpoint.sightings.update(|sightings| drop(sightings.insert(self.caller.pod_uid.clone(), sighting)));
            }
            Body::Traffic(traffic) => endpoint.health.update_if(|health| health.record(traffic, Instant::now())),
            Body::AuditHealth(health) => {
                let trouble = (!health.troubles.is_empty()).then(|| printable(health.troubles.join("; ")));
                let of_database = health.database_trouble.map(printable);
                self.update(|worker| (worker.audit_trouble, worker.database_trouble) = (trouble, of_database));
            }
            Body::Indexes(indexes) => {
                let states = indexes.states.into_iter().map(|state| (state.name.clone(), printable_trouble(state)));
                self.update(|worker| {
                    (worker.indexes, worker.indexes_are_unconfirmed) = (Some(states.collect()), false)
                });
            }
            Body::Ack(_) | Body::Hello(_) => {}
        }
    }

    fn acknowledge(&self, ack: Ack) {
        let (kind, sequence) = (ack.kind(), self.sequence(ack.version.as_ref()));
        match ack.refusal.map(printable) {
            Some(why) => {
                let endpoint = &self.caller.endpoint.owner.key;
                tracing::warn!(%endpoint, pod = self.caller.pod_name, "a worker refused a part: {why}");
                self.update(|worker| drop(worker.refused.insert(kind, (sequence, why))));
            }
            None => self.update(|worker| {
                worker.running.insert(kind, sequence);
                worker.refused.remove(&kind);
            }),
        }
    }
}

fn printable(text: String) -> String {
    text.chars().filter(|letter| !letter.is_control()).take(MAX_REFUSAL_CHARS).collect()
}

fn printable_trouble(mut state: IndexState) -> IndexState {
    if let Some(trouble) = &mut state.trouble {
        trouble.reason = trouble.reason.chars().filter(char::is_ascii_alphabetic).take(MAX_REFUSAL_CHARS).collect();
        trouble.message = printable(std::mem::take(&mut trouble.message));
    }
    state
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.update(|worker| worker.streams = worker.streams.saturating_sub(1));
        self.leadership.cluster.metrics.streams.dec();
    }
}
