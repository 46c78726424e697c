//! Starting and stopping each endpoint's own loops.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use anyhow::anyhow;
use tokio::task::JoinSet;
use tracing::Instrument;

use super::{
    groups::StoreGroups,
    keys::ResolveKeys,
    rules::ResolveRules,
    store::{BundleStore, Keep},
};
use crate::{
    children::ChildKind, endpoint::Endpoint, leadership::Leadership, names::Owner, signal::Wake, step::repeat,
};

/// Keeps one task running for each HookEndpoint. Returns only if one has died.
pub(crate) async fn run(leadership: Arc<Leadership>) -> anyhow::Error {
    let mut wake = Wake::on([&leadership.cache.endpoints.edited, &leadership.cache.listings.changed]);
    let mut tasks = JoinSet::new();
    loop {
        start_and_stop(&leadership, &mut tasks);
        tokio::select! {
            _ = wake.wait(Duration::MAX) => {}
            Some(ended) = tasks.join_next() => if let Err(error) = ended {
                return anyhow!("an endpoint's task died: {error}");
            },
        }
    }
}

fn start_and_stop(leadership: &Arc<Leadership>, tasks: &mut JoinSet<()>) {
    let cache = &leadership.cache;
    let mut resources = cache.endpoints.store.state();
    // During a foreground deletion, children must not be put back.
    resources.retain(|resource| !resource.is_terminating() && !cache.listings.is_forbidden(&resource.key.namespace));
    let wanted: BTreeMap<_, _> = resources.iter().map(|resource| (&resource.key, &*resource.revision.uid)).collect();
    leadership.endpoints.update(|running| {
        for (_, gone) in running.extract_if(.., |key, endpoint| wanted.get(key) != Some(&&*endpoint.owner.uid)) {
            gone.ended.cancel();
        }
        for (key, uid) in &wanted {
            running.entry((*key).clone()).or_insert_with(|| {
                let owner = Owner { key: (*key).clone(), uid: (*uid).to_owned() };
                let endpoint = Arc::new(Endpoint::new(owner, leadership.ended.child_token(), &leadership.progress));
                let span = tracing::info_span!("endpoint", endpoint = %key);
                tasks.spawn(run_loops(leadership.clone(), endpoint.clone()).instrument(span));
                endpoint
            });
        }
    });
}

async fn run_loops(leadership: Arc<Leadership>, endpoint: Arc<Endpoint>) {
    let (cache, metrics) = (&leadership.cache, &leadership.cluster.metrics);
    let store = BundleStore::new(&leadership, &endpoint);
    let (keys, rules) = (ResolveKeys(&store), ResolveRules::new(&store));
    let groups = StoreGroups::new(&leadership, &endpoint);

    let of_all = [&endpoint.admission.changed, &endpoint.offered.changed];
    let of_parts = [&endpoint.bundle.changed, &cache.secrets.refs.edited, &cache.secrets.labelled.edited];
    let of_store = [&cache.children[&ChildKind::SECRET].touched, &leadership.certificates.changed];
    let of_keys = [&endpoint.sightings.changed, &cache.endpoints.edited];
    let of_indexes = [&endpoint.rules.changed, &cache.data_indexes.edited];
    let (stored, polled) = (&endpoint.groups.changed, &endpoint.anthropic.groups.changed);
    let of_dependencies = [&endpoint.keys.changed, &endpoint.workers.changed, stored, polled];
    let of_groups = [&endpoint.rules.changed, stored, polled];
    let of_rules = [&cache.rules.edited, &cache.exceptions.edited, &cache.namespaces.edited, &cache.listings.changed];
    let wake = |inputs: &[&[_]]| Wake::on(inputs.concat());
    let report = |step, why: Option<&_>| endpoint.report(step, why);
    tokio::select! {
        () = endpoint.ended.cancelled() => {}
        never = crate::anthropic::run(&leadership, &endpoint) => match never {},
        never = repeat(Keep(&store), wake(&[&of_all, &of_store]), metrics, report) => match never {},
        never = repeat(keys, wake(&[&of_all, &of_parts, &of_keys, &of_indexes]), metrics, report) => match never {},
        never = repeat(rules, wake(&[&of_all, &of_parts, &of_rules, &of_dependencies]), metrics, report) => match never {},
        never = repeat(groups, wake(&[&of_all, &of_store, &of_groups]), metrics, report) => match never {},
    }
}
