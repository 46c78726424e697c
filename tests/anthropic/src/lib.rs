//! A stand-in for Anthropic's Compliance and Admin APIs, with the documented paging, rate limits, scopes and errors.

mod api;

use std::{
    collections::BTreeMap,
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
    time::{Duration, Instant},
};

use jiff::Timestamp;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::{net::TcpListener, task::JoinHandle};

/// The organization of an activity that names no other.
pub const ORGANIZATION: &str = "11111111-1111-4111-8111-111111111111";

/// A way to answer wrongly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// This status, with an error that quotes the key. A 429 asks for a second's pause.
    Status(u16),
    /// The first page, whichever is asked for.
    RepeatPage,
    /// `has_more`, with no way to get more.
    NoCursor,
    /// Half of the body.
    CutBody,
    /// A web page, as from a proxy.
    Html,
}

/// The running server. It stops listening when dropped.
pub struct StandIn {
    address: SocketAddr,
    state: Arc<Mutex<State>>,
    server: JoinHandle<()>,
}

#[derive(Default)]
struct State {
    key: String,
    /// `None` is all of them.
    scopes: Option<Vec<String>>,
    /// By id: the name and the members' addresses.
    groups: BTreeMap<String, (String, Vec<String>)>,
    /// Oldest first.
    activities: Vec<(Timestamp, Value)>,
    /// For paths that hold this text, and this many more times.
    fault: Option<(String, Fault, usize)>,
    latency: Duration,
    requests: Vec<(Instant, String)>,
}

impl StandIn {
    /// Listens on a free port of loopback.
    pub async fn start() -> Self {
        Self::start_on((Ipv4Addr::LOCALHOST, 0).into()).await
    }

    /// Listens on this address.
    pub async fn start_on(address: SocketAddr) -> Self {
        let listener = TcpListener::bind(address).await.expect("the stand-in can listen");
        let address = listener.local_addr().expect("a listener has an address");
        let key = std::iter::repeat_with(fastrand::alphanumeric).take(40).collect();
        let state = Arc::new(Mutex::new(State { key, ..State::default() }));
        let router = axum::Router::new().fallback(axum::routing::get(api::answer)).with_state(state.clone());
        let server = tokio::spawn(async { axum::serve(listener, router).await.expect("the stand-in serves") });
        Self { address, state, server }
    }

    /// What to use in place of the default address.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// The one key that it accepts.
    pub fn key(&self) -> String {
        self.state.lock().key.clone()
    }

    /// Accepts only a new key from now on.
    pub fn revoke_key(&self) {
        self.state.lock().key.push('2');
    }

    /// Gives the key these scopes and no others.
    pub fn set_scopes(&self, scopes: &[&str]) {
        self.state.lock().scopes = Some(scopes.iter().map(|scope| (*scope).to_owned()).collect());
    }

    /// Creates or replaces a group. The member `ana@example.com` has the id `user_ana`.
    pub fn set_group(&self, id: &str, name: &str, emails: &[&str]) {
        let emails = emails.iter().map(|email| (*email).to_owned()).collect();
        self.state.lock().groups.insert(id.to_owned(), (name.to_owned(), emails));
    }

    /// Deletes a group.
    pub fn delete_group(&self, id: &str) {
        self.state.lock().groups.remove(id);
    }

    /// Adds an activity, such as `inference_hooks_request_denied`. It happens now unless `fields` has `created_at`.
    pub fn record(&self, kind: &str, fields: Value) {
        let activities = &mut self.state.lock().activities;
        let mut activity = json!({
            "id": format!("activity_{}", activities.len()), "type": kind, "created_at": Timestamp::now(),
            "organization_uuid": ORGANIZATION, "actor": {"type": "user_actor", "email_address": "ana@example.com"},
        });
        for (name, value) in fields.as_object().into_iter().flatten() {
            activity[name] = value.clone();
        }
        let time = serde_json::from_value(activity["created_at"].clone()).expect("created_at is a time");
        activities.insert(activities.partition_point(|(other, _)| *other <= time), (time, activity));
    }

    /// Answers wrongly, this many times, when the path and query hold this text. It replaces an earlier fault.
    pub fn fail(&self, path: &str, fault: Fault, times: usize) {
        self.state.lock().fault = Some((path.to_owned(), fault, times));
    }

    /// Takes this long over each answer.
    pub fn set_latency(&self, latency: Duration) {
        self.state.lock().latency = latency;
    }

    /// When each request came, and its path and query.
    pub fn requests(&self) -> Vec<(Instant, String)> {
        self.state.lock().requests.clone()
    }
}

impl Drop for StandIn {
    fn drop(&mut self) {
        self.server.abort();
    }
}
