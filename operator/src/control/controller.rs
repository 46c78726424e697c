//! The HookEndpoint controller: runs whenever an endpoint or one of its children changes.

use std::{collections::BTreeMap, convert::Infallible, sync::Arc, time::Duration};

use anyhow::anyhow;
use futures::StreamExt;
use hookgate_crds::HookEndpoint;
use kube::runtime::{Controller, controller::Action};
use parking_lot::Mutex;
use tracing::Instrument;

use super::{admit::Admit, workload::Workload};
use crate::{
    cache::Guarded,
    children::ChildKind,
    endpoint::Endpoint,
    leadership::Leadership,
    names::Key,
    step::{Retried, Step},
};

struct Context {
    leadership: Arc<Leadership>,
    /// An endpoint's entry is taken out while it is reconciled, which the `Controller` never does twice at once.
    steps: Mutex<BTreeMap<Key, Steps>>,
}

/// What one endpoint's steps remember from one reconciliation to the next.
struct Steps {
    endpoint: Arc<Endpoint>,
    admit: Retried<Admit>,
    workload: Retried<Workload>,
}

/// Returns only on failure.
pub(crate) async fn run(leadership: Arc<Leadership>) -> anyhow::Error {
    let cache = &leadership.cache;
    let mut controller = Controller::for_stream(cache.endpoints.subscribe(), cache.endpoints.store.clone());
    for (kind, children) in &cache.children {
        controller = controller.owns_stream_with(children.subscribe(), kind.resource());
    }
    for shared_input in [
        &leadership.blueprint_changed,
        // The console has a copy of the database's URL.
        &cache.secrets.refs.edited,
        &cache.secrets.labelled.edited,
        &leadership.certificates.changed,
        &cache.ingress_classes.edited,
        &cache.listings.changed,
        // A spec may not name a Secret that the operator has made for another.
        &cache.children[&ChildKind::SECRET].edited,
    ] {
        controller = controller.reconcile_all_on(shared_input.stream());
    }
    let context = Arc::new(Context { leadership: leadership.clone(), steps: Mutex::default() });
    // The only errors left are requests for an endpoint that has been deleted.
    controller.run(reconcile, |_, never, _| match *never {}, context).count().await;
    anyhow!("the controller stopped")
}

async fn reconcile(resource: Arc<Guarded<HookEndpoint>>, context: Arc<Context>) -> Result<Action, Infallible> {
    let (leadership, key) = (&context.leadership, &resource.key);
    context.steps.lock().retain(|_, steps| !steps.endpoint.ended.is_cancelled());
    let Some(endpoint) = leadership.endpoint(key) else { return Ok(Action::await_change()) };
    let known = context.steps.lock().remove(key).filter(|steps| Arc::ptr_eq(&steps.endpoint, &endpoint));
    let mut steps = known.unwrap_or_else(|| Steps {
        admit: Retried::new(Admit::new(leadership.clone(), endpoint.clone())),
        workload: Retried::new(Workload::new(leadership.clone(), endpoint.clone())),
        endpoint: endpoint.clone(),
    });

    // Children are kept to the last good spec even while the newest cannot be judged.
    let both = async {
        let admit = steps.admit.run(&leadership.cluster.metrics).await;
        endpoint.report(Admit::NAME, steps.admit.failing.as_ref());
        // Each child that hangs takes seconds, which an edit must not wait for: it may be the one that enforces.
        let workload = tokio::select! {
            pause = steps.workload.run(&leadership.cluster.metrics) => pause,
            () = leadership.cache.endpoints.until_edited(&resource) => return Duration::ZERO,
        };
        endpoint.report(Workload::NAME, steps.workload.failing.as_ref());
        admit.min(workload)
    };
    let span = tracing::info_span!("endpoint", endpoint = %key);
    let pause = endpoint.ended.run_until_cancelled(both).instrument(span).await;
    context.steps.lock().insert(key.clone(), steps);
    Ok(pause.map_or_else(Action::await_change, Action::requeue))
}
