//! Writing statuses and Events. This trails publishing and never holds it up.

mod conditions;
mod data_index;
mod endpoint;
mod exception;
mod plan;
mod rule;
mod secret_ref;
#[cfg(test)]
mod tests;
mod view;
mod warnings;

use std::{convert::Infallible, sync::Arc, time::Duration};

use futures::StreamExt;
use k8s_openapi::api::core::v1::ObjectReference;
use kube::{
    api::{Patch, PatchParams},
    core::Request,
    runtime::events::{Event, EventType, Recorder, Reporter},
};
use plan::{Gauges, Plan, Write};
use serde::de::IgnoredAny;
use tokio::time::Instant;

use crate::{
    api::{ApiError, call, unless_outdated},
    leadership::Leadership,
    names::{Key, MANAGER},
    queue::compute,
    signal::Wake,
    step::{Step, StepResult, repeat},
};

/// Most changes are acknowledged within this, and then need one write instead of two.
const SETTLE_TIME: Duration = Duration::from_millis(100);
/// After this many writes the world is looked at anew, so that a thousand new rules do not hold up an endpoint's status.
const BATCH: usize = 64;
const CONCURRENT_WRITES: usize = 4;
/// How long an object is left alone after a write, unless the watch shows it changed.
const REST: Duration = Duration::from_secs(5);

pub(crate) async fn keep_written(leadership: Arc<Leadership>) -> Infallible {
    let cache = &leadership.cache;
    let resources = [
        &cache.endpoints.touched,
        &cache.rules.touched,
        &cache.exceptions.touched,
        &cache.data_indexes.touched,
        &cache.secrets.refs.touched,
    ];
    let facts = [&leadership.progress, &cache.secrets.labelled.edited, &cache.pods.touched, &cache.namespaces.edited];
    let wake = Wake::on(resources.into_iter().chain(facts).chain(cache.children.values().map(|watch| &watch.touched)));
    let writer = Writer { leadership: &leadership, resting: Vec::new(), measured: Vec::new() };
    repeat(writer, wake, &leadership.cluster.metrics, |_, _| {}).await
}

struct Writer<'a> {
    leadership: &'a Arc<Leadership>,
    /// The versions that recent writes were based on. Another write based on one would only conflict.
    resting: Vec<(ObjectReference, Instant)>,
    /// The endpoints that have metrics.
    measured: Vec<String>,
}

impl Step for Writer<'_> {
    const NAME: &'static str = "status";

    async fn run(&mut self) -> StepResult {
        tokio::time::sleep(SETTLE_TIME).await;
        self.resting.retain(|(_, written)| written.elapsed() < REST);
        let (leadership, resting) = (self.leadership.clone(), self.resting.clone());
        let is_due = move |write: &Write| resting.iter().all(|(object, _)| *object != write.object);
        let Plan { writes, gauges, next_expiry } = compute(move || plan::plan(&leadership, is_due, BATCH)).await?;
        self.measure(gauges);

        let is_full = writes.len() >= BATCH;
        self.resting.extend(writes.iter().map(|write| (write.object.clone(), Instant::now())));
        let sending: Vec<_> = writes.into_iter().map(|write| send(self.leadership, write)).collect();
        let results: Vec<_> = futures::stream::iter(sending).buffer_unordered(CONCURRENT_WRITES).collect().await;
        results.into_iter().collect::<Result<(), _>>()?;

        let newest = self.leadership.endpoints.read(|all| all.values().map(|endpoint| endpoint.started).max());
        let is_taking_over = newest.is_some_and(|started| started.elapsed() < view::TAKEOVER_TIME + REST);
        Ok(if is_full {
            Some(Duration::ZERO)
        } else {
            (is_taking_over || !self.resting.is_empty()).then_some(Duration::from_secs(1)).or(next_expiry)
        })
    }
}

impl Writer<'_> {
    fn measure(&mut self, gauges: Vec<Gauges>) {
        let metrics = &self.leadership.cluster.metrics;
        for gone in self.measured.drain(..).filter(|name| gauges.iter().all(|gauges| gauges.endpoint != *name)) {
            let label = [("hook_endpoint", gone)];
            metrics.endpoint_ready.remove(&label);
            metrics.rules_rejected.remove(&label);
        }
        for Gauges { endpoint, is_ready, rules_rejected } in gauges {
            let label = [("hook_endpoint", endpoint.clone())];
            metrics.endpoint_ready.get_or_create(&label).set(is_ready.into());
            metrics.rules_rejected.get_or_create(&label).set(rules_rejected.into());
            self.measured.push(endpoint);
        }
    }
}

async fn send(leadership: &Leadership, Write { object, path, patch, news }: Write) -> Result<(), ApiError> {
    let (cluster, kind) = (&leadership.cluster, object.kind.as_deref().unwrap_or_default());
    let key = Key::new(object.namespace.as_deref().unwrap_or_default(), object.name.as_deref().unwrap_or_default());
    // The answer repeats the object, which may not parse.
    let patch = async {
        let params = PatchParams::apply(MANAGER);
        let request = Request::new(path).patch_subresource("status", &key.name, &params, &Patch::Merge(patch));
        cluster.client.request::<IgnoredAny>(request.map_err(kube::Error::BuildRequest)?).await
    };
    if unless_outdated(cluster.write("write the status of", kind, &key.name, patch).await)?.is_none() {
        return Ok(());
    }
    // A recorder of its own: a shared one would fold a new message into the series of an old one.
    let reporter = Reporter { controller: MANAGER.to_owned(), instance: Some(leadership.config.pod.clone()) };
    let recorder = Recorder::new(cluster.client.clone(), reporter);
    for news in news {
        tracing::info!(kind, object = %key, reason = news.reason, "{}", news.message);
        let event = Event {
            type_: if news.is_warning { EventType::Warning } else { EventType::Normal },
            reason: news.reason,
            note: Some(news.message),
            action: "Reconcile".to_owned(),
            secondary: None,
        };
        // The status says the same, so a lost Event is no failure.
        if let Err(error) = call("record an Event".to_owned(), recorder.publish(&event, &object)).await {
            tracing::debug!(object = %key, "{error}");
        }
    }
    Ok(())
}
