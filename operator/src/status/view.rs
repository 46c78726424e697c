//! One endpoint at one moment: what was published, and which pods are known to run it.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use hookgate_crds::HookEndpointSpec;
use hookgate_sync::Kind;
use k8s_openapi::api::{
    apps::v1::{Deployment, StatefulSet},
    core::v1::Service,
    networking::v1::Ingress,
};
use serde::{Deserialize, de::DeserializeOwned};

use crate::{
    anthropic::Report,
    cache::{Cache, Selection, WorkerPod},
    children::{ChildKind, live},
    endpoint::{Admission, ChildrenOutcome, Endpoint, KeysOutcome, RulesOutcome, Signs, Worker},
    leadership::Leadership,
    names::{Key, Owner},
    not_ready::{NotReady, Reason},
};

/// How long a new leader waits to hear from running pods before it doubts them.
pub(super) const TAKEOVER_TIME: Duration = Duration::from_secs(15);

#[derive(Default)]
pub(super) struct View {
    pub key: Key,
    /// Whether this leader has only just taken the endpoint on.
    pub is_new: bool,
    pub admission: Option<Admission>,
    pub selection: Option<Selection>,
    pub keys: Option<Arc<KeysOutcome>>,
    pub rules: Option<Arc<RulesOutcome>>,
    /// The sequence of the groups part. Zero while there is none.
    pub groups: u64,
    pub children: Option<ChildrenOutcome>,
    pub failing: BTreeMap<&'static str, NotReady>,
    pub workers: BTreeMap<String, Worker>,
    pub signs: Signs,
    pub anthropic: Option<Report>,
    /// From the watch, so a pod that has lost its stream still counts.
    pub pods: Vec<Arc<WorkerPod>>,
    pub deployment: Option<Deployment>,
    pub console: Option<StatefulSet>,
    pub service: Option<Service>,
    pub ingress: Option<Ingress>,
    pub route: Option<Foreign>,
    pub certificate: Option<Foreign>,
}

/// What is read of a child of another project's kind.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Foreign {
    pub status: ForeignStatus,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct ForeignStatus {
    conditions: Vec<ForeignCondition>,
    /// What each Gateway says of a route.
    pub parents: Vec<ForeignStatus>,
}

#[derive(Deserialize)]
pub(super) struct ForeignCondition {
    r#type: String,
    pub status: String,
    pub message: Option<String>,
}

impl ForeignStatus {
    pub(super) fn condition(&self, kind: &str) -> Option<&ForeignCondition> {
        self.conditions.iter().find(|condition| condition.r#type == kind)
    }
}

/// How far a part has spread among the pods that can serve.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Spread {
    /// One is known to run something older.
    Behind,
    NoPods,
    /// One has not said what it runs.
    Unheard,
    Everywhere,
}

impl View {
    pub(super) fn of(endpoint: &Endpoint, leadership: &Leadership) -> Self {
        let (cache, owner) = (&leadership.cache, &endpoint.owner);
        // Read before the failures, which are cleared before a new generation is admitted.
        let admission = endpoint.admission.get();
        let spec = admission.as_ref().and_then(|admission| admission.spec.as_ref());
        let mut failing = endpoint.failing.get();
        Self {
            key: owner.key.clone(),
            is_new: endpoint.started.elapsed() < TAKEOVER_TIME,
            selection: spec.map(|spec| cache.selection(&owner.key, spec, &leadership.config)),
            admission,
            keys: endpoint.keys.get(),
            rules: endpoint.rules.get(),
            groups: endpoint.groups.get().map_or(0, |groups| groups.sequence()),
            children: endpoint.children.get(),
            workers: endpoint.workers.get(),
            signs: endpoint.health.read(|health| health.signs),
            anthropic: endpoint.anthropic.report.get(),
            pods: cache.pods_of(&owner.key),
            deployment: child(cache, owner, ChildKind::DEPLOYMENT, &mut failing),
            console: child(cache, owner, ChildKind::STATEFUL_SET, &mut failing),
            service: child(cache, owner, ChildKind::SERVICE, &mut failing),
            ingress: child(cache, owner, ChildKind::of::<Ingress>(), &mut failing),
            route: child(cache, owner, ChildKind::HTTP_ROUTE, &mut failing),
            certificate: child(cache, owner, ChildKind::CERTIFICATE, &mut failing),
            failing,
        }
    }

    /// The spec that runs.
    pub(super) fn spec(&self) -> Option<&HookEndpointSpec> {
        self.admission.as_ref()?.spec.as_deref()
    }

    /// The pods that may answer a frame.
    pub(super) fn serving(&self) -> impl Iterator<Item = &Arc<WorkerPod>> {
        self.pods.iter().filter(|pod| Worker::serves(pod, self.worker(pod)))
    }

    /// The pods that are not being deleted.
    pub(super) fn staying(&self) -> impl Iterator<Item = &Arc<WorkerPod>> {
        self.pods.iter().filter(|pod| !pod.is_terminating())
    }

    pub(super) fn worker(&self, pod: &WorkerPod) -> Option<&Worker> {
        self.workers.get(pod.uid())
    }

    pub(super) fn is_connected(&self, pod: &WorkerPod) -> bool {
        self.worker(pod).is_some_and(|worker| worker.streams > 0)
    }

    /// The sequence of a part. Zero while there is none.
    pub(super) fn published(&self, kind: Kind) -> u64 {
        match kind {
            Kind::Keys => self.keys.as_ref().map_or(0, |keys| keys.sequence),
            Kind::Groups => self.groups,
            Kind::Rules | Kind::Unspecified => self.rules.as_ref().map_or(0, |rules| rules.sequence),
        }
    }

    pub(super) fn is_current(&self, pod: &WorkerPod) -> bool {
        let runs = |worker: &Worker, kind| worker.sequence(kind) == self.published(kind);
        // Groups that are no longer needed stay in a worker until it stops.
        let has_groups = |worker: &Worker| self.groups == 0 || runs(worker, Kind::Groups);
        self.worker(pod)
            .is_some_and(|worker| runs(worker, Kind::Keys) && runs(worker, Kind::Rules) && has_groups(worker))
    }

    pub(super) fn spread(&self, kind: Kind, since: u64) -> Spread {
        let of = |pod: &Arc<WorkerPod>| match self.worker(pod) {
            None => Spread::Unheard,
            Some(worker) if worker.sequence(kind) < since => Spread::Behind,
            Some(_) => Spread::Everywhere,
        };
        self.serving().map(of).min().unwrap_or(Spread::NoPods)
    }

    /// Why other resources wait for this endpoint, if its step for keys or for rules keeps failing.
    pub(super) fn cannot_publish(&self, step: &str) -> Option<NotReady> {
        let message =
            format!("The endpoint {} cannot publish its {step}: {}", self.key, self.failing.get(step)?.message);
        Some(NotReady::waiting(Reason::EndpointFailing, message))
    }

    /// Whether it resolves nothing, and will not until someone mends it. No other status waits for such an endpoint.
    pub(super) fn is_inert(&self) -> bool {
        self.admission.as_ref().map_or(!self.failing.is_empty(), |admission| admission.spec.is_none())
    }

    /// Whether pods that were running before this leader may yet call in. Their statuses are left alone until then.
    pub(super) fn is_settling(&self) -> bool {
        self.is_new && self.staying().any(|pod| pod.is_ready() && self.worker(pod).is_none())
    }
}

/// The only child of its kind. One that cannot be read shows as that endpoint's failure.
fn child<K: DeserializeOwned>(
    cache: &Cache,
    owner: &Owner,
    kind: ChildKind,
    failing: &mut BTreeMap<&'static str, NotReady>,
) -> Option<K> {
    let name = if kind == ChildKind::STATEFUL_SET { owner.console() } else { owner.key.name.clone() };
    let parsed = live::parse(&*cache.child(owner, kind, &name)?);
    let explained =
        |error| NotReady::internal(anyhow::Error::new(error).context(format!("cannot read the {}", kind.name)));
    parsed.map_err(|error| failing.insert(kind.name, explained(error))).ok()
}
