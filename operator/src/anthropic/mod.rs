//! Polls Anthropic's API for an endpoint's groups and activity. Only the leader does, and workers never get the key.

mod metrics;
mod report;
mod source;

use std::{collections::BTreeSet, convert::Infallible, future::pending, sync::Arc, time::Duration};

use hookgate_anthropic::{Client, FEED_INTERVAL, Feed, FeedError, Groups, Store, Warning, follow_groups};
use hookgate_bundle::GroupsPart;
use hookgate_crds::AnthropicStatus;
use hookgate_database::Database;
use jiff::Timestamp;
pub(crate) use metrics::AnthropicMetrics;
use metrics::Series;
pub(crate) use report::Report;
use source::Source;
use tokio::sync::watch;

use crate::{
    endpoint::Endpoint,
    leadership::Leadership,
    signal::{Latest, Signal, Wake},
};

/// What is wanted from Anthropic's API for one endpoint, and what it has said.
pub(crate) struct State {
    /// From `control::groups`.
    pub wanted: Latest<Option<Wanted>>,
    /// `None` until the first sync has ended.
    pub groups: Latest<Option<Arc<Groups>>>,
    /// `None` until the spec has been admitted.
    pub report: Latest<Option<Report>>,
    /// `None` until the first poll has ended.
    activity: Latest<Option<Activity>>,
    /// Why no call can be made at all.
    obstacle: Latest<Option<String>>,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Wanted {
    /// The groups that selected and running rules and exceptions name.
    pub names: BTreeSet<String>,
    /// The last good members, and the ids to which the names are pinned.
    pub stored: Arc<GroupsPart>,
    pub has_tool_rules: bool,
}

#[derive(Clone, PartialEq)]
struct Activity {
    status: AnthropicStatus,
    stale: Option<Warning>,
}

impl State {
    pub(crate) fn new(progress: &Signal) -> Self {
        Self {
            wanted: Latest::new(None, progress),
            groups: Latest::new(None, progress),
            report: Latest::new(None, progress),
            activity: Latest::new(None, progress),
            obstacle: Latest::new(None, progress),
        }
    }
}

/// Follows the endpoint's spec, and starts anew when its key, its address or its database changes.
pub(crate) async fn run(leadership: &Leadership, endpoint: &Endpoint) -> Infallible {
    let (secrets, state) = (&leadership.cache.secrets, &endpoint.anthropic);
    let mut wake = Wake::on([&endpoint.admission.changed, &secrets.refs.edited, &secrets.labelled.edited]);
    while endpoint.admission.get().is_none_or(|admission| admission.spec.is_none()) {
        wake.wait(Duration::MAX).await;
    }
    let resource = leadership.cache.endpoints.get(&endpoint.owner.key);
    state.report.set(Some(resource.map(|resource| Report::written_in(&resource.status)).unwrap_or_default()));
    loop {
        let source = Source::of(endpoint, secrets);
        let changed = async {
            while Source::of(endpoint, secrets) == source {
                wake.wait(Duration::MAX).await;
            }
        };
        tokio::select! {
            () = changed => {}
            never = follow(source.as_ref(), endpoint, &leadership.cluster.metrics.anthropic) => match never {},
        }
    }
}

async fn follow(source: Option<&Source>, endpoint: &Endpoint, metrics: &AnthropicMetrics) -> Infallible {
    let state = &endpoint.anthropic;
    let Some(source) = source else {
        state.groups.set(None);
        state.activity.set(None);
        state.report.set(Some(Report::default()));
        return pending().await;
    };
    let (series, client) = (Series::new(metrics, &endpoint.owner.key), source.client());
    state.obstacle.set(client.as_ref().err().cloned());
    let Ok(client) = client else { return report::keep_current(endpoint, &series).await };
    tokio::select! {
        never = sync_groups(&client, state) => never,
        never = poll_activity(&client, source, endpoint, &series) => never,
        never = report::keep_current(endpoint, &series) => never,
    }
}

async fn sync_groups(client: &Client, state: &State) -> Infallible {
    let mut wake = Wake::on([&state.wanted.changed]);
    let wanted = loop {
        match state.wanted.get() {
            Some(wanted) => break wanted,
            None => wake.wait(Duration::MAX).await,
        };
    };
    let last = state.groups.get().map_or_else(|| Arc::unwrap_or_clone(wanted.stored), |groups| groups.part.clone());
    let (names, receiver) = watch::channel(wanted.names);
    let pass_on_names = async {
        loop {
            wake.wait(Duration::MAX).await;
            if let Some(wanted) = state.wanted.get().filter(|wanted| wanted.names != *names.borrow()) {
                names.send_replace(wanted.names);
            }
        }
    };
    tokio::select! {
        never = follow_groups(client, last, receiver, |groups| state.groups.set(Some(Arc::new(groups)))) => never,
        never = pass_on_names => never,
    }
}

async fn poll_activity(client: &Client, source: &Source, endpoint: &Endpoint, series: &Series<'_>) -> Infallible {
    let (state, name) = (&endpoint.anthropic, endpoint.owner.key.to_string());
    let last = state.activity.get().map(|activity| activity.status).or_else(|| state.report.get()?.status);
    let mut feed = Feed::new(client.clone(), source.spec.organization.clone(), last.unwrap_or_default());
    let database = source.database.as_ref().map(Database::open).transpose();
    let store = database.as_ref().ok().and_then(Option::as_ref).map(|database| Store { database, endpoint: &name });
    loop {
        let polled = feed.poll(store, endpoint.health.read(|health| health.last_frame), Timestamp::now()).await;
        let error = polled.map(|counts| series.count(counts)).err();
        let error = error.or_else(|| database.as_ref().err().cloned().map(FeedError::Database));
        state.activity.set(Some(Activity { status: feed.status().clone(), stale: error.map(|error| error.warning()) }));
        tokio::time::sleep(FEED_INTERVAL).await;
    }
}
