//! Asking other inference hook servers, for rules with `external`.

mod breaker;
mod exchange;
mod route;

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use breaker::Breaker;
pub(crate) use exchange::Forward;
use hookgate_policy::{Cause, Question};
use hookgate_protocol::Verdict;
use parking_lot::Mutex;
use prometheus_client::{metrics::counter::Counter, registry::Registry};
pub(crate) use route::Route;
use tokio::{
    sync::{OnceCell, Semaphore},
    time::timeout,
};

use crate::metrics::labelled;

const MAX_IN_FLIGHT: usize = 512;
const FORGET_AFTER: Duration = Duration::from_secs(600);

/// Questions share a client and a breaker only if all of this is the same, so that a mistake in one rule, or a Shadow
/// rule, cannot open the breaker of another.
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    url: String,
    ca_bundle: Option<String>,
    key_fingerprint: String,
    blocking: bool,
}

/// The external servers that have been asked lately.
pub(crate) struct External {
    servers: Mutex<HashMap<Identity, (Instant, Arc<Remote>)>>,
    allowed: Counter,
    denied: Counter,
    failed: Counter,
    skipped: Counter,
}

struct Remote {
    client: OnceCell<reqwest::Client>,
    breaker: Mutex<Breaker>,
    in_flight: Semaphore,
}

impl External {
    pub(crate) fn new(registry: &mut Registry) -> Self {
        let outcomes = ["allow", "deny", "error", "skipped"];
        let [allowed, denied, failed, skipped] =
            labelled(registry, "hookgate_external_requests", "Questions for external servers", "outcome", outcomes);
        Self { servers: Mutex::default(), allowed, denied, failed, skipped }
    }

    pub(crate) async fn ask(
        &self,
        question: &Question,
        forward: &Forward<'_>,
        until: Instant,
    ) -> Result<Verdict, Cause> {
        let (remote, now) = (self.remote(question), Instant::now());
        let time = question.timeout.min(until.saturating_duration_since(now));
        let (Some(via), Ok(_place)) = (forward.route.on_to(&question.url), remote.in_flight.try_acquire()) else {
            return self.skip();
        };
        if time.is_zero() || !remote.breaker.lock().lets_through(now) {
            return self.skip();
        }
        let exchange = async {
            let client = remote.client.get_or_try_init(|| exchange::client(question.ca_bundle.clone())).await?;
            exchange::post(client, question, forward, &via).await
        };
        let problem = match timeout(time, exchange).await {
            Ok(Ok(verdict)) => {
                remote.breaker.lock().succeeded();
                if verdict.is_deny() { &self.denied } else { &self.allowed }.inc();
                return Ok(verdict);
            }
            Ok(Err(problem)) => problem,
            // The frame was late, not the server. An open breaker would give every other frame `onError` too.
            Err(_) if time < question.timeout.min(forward.deadline) / 2 => {
                self.failed.inc();
                return Err(Cause::External);
            }
            Err(_) => format!("no answer within {} ms", time.as_millis()),
        };
        self.failed.inc();
        if remote.breaker.lock().failed(Instant::now()) {
            // The rest of a URL may hold a token.
            let url = reqwest::Url::parse(&question.url).ok();
            let server = url.map(|url| url.origin().ascii_serialization()).unwrap_or_default();
            tracing::warn!(%server, "an external server failed: {problem}");
        }
        Err(Cause::External)
    }

    /// The answer to a question that is not asked.
    pub(crate) fn skip(&self) -> Result<Verdict, Cause> {
        self.skipped.inc();
        Err(Cause::External)
    }

    pub(crate) fn open_breakers(&self) -> usize {
        self.servers.lock().values().filter(|(_, remote)| remote.breaker.lock().is_open()).count()
    }

    pub(crate) fn forget_unused(&self) {
        self.servers.lock().retain(|_, (last_asked, _)| last_asked.elapsed() < FORGET_AFTER);
    }

    fn remote(&self, question: &Question) -> Arc<Remote> {
        let identity = Identity {
            url: question.url.clone(),
            ca_bundle: question.ca_bundle.clone(),
            key_fingerprint: question.key.fingerprint().to_owned(),
            blocking: question.blocking,
        };
        let new =
            || Remote { client: OnceCell::new(), breaker: Mutex::default(), in_flight: Semaphore::new(MAX_IN_FLIGHT) };
        let mut servers = self.servers.lock();
        let (last_asked, remote) = servers.entry(identity).or_insert_with(|| (Instant::now(), Arc::new(new())));
        *last_asked = Instant::now();
        remote.clone()
    }
}
