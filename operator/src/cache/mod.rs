//! The leader's view of the cluster: one reflector for each kind, and the questions that the loops ask of them.

mod guarded;
mod listings;
mod pod;
mod secrets;
mod selection;
mod watch;

use std::{collections::BTreeMap, convert::Infallible, sync::Arc, time::Duration};

pub(crate) use guarded::{Custom, Guarded, Revision};
use hookgate_crds::{DataIndex, HookEndpoint, HookEndpointSpec, PolicyException, PolicyRule, SECRET_LABEL};
use k8s_openapi::{
    NamespaceResourceScope,
    api::{
        core::v1::{Namespace, Secret},
        networking::v1::IngressClass,
    },
};
use kube::{Api, ResourceExt, api::DynamicObject, runtime::watcher};
use listings::Listings;
pub(crate) use pod::{Trouble, WorkerPod};
pub(crate) use secrets::{Secrets, summarize};
pub(crate) use selection::Selection;
use tokio::task::JoinSet;
use watch::{Cached, Source, Watch};

use crate::{
    api::Cluster,
    children::{CHILD_KINDS, ChildKind},
    config::Config,
    names::{COMPONENT_LABEL, ENDPOINT_LABEL, Key, MANAGED_BY_LABEL, MANAGER, Owner, label},
    signal::Wake,
};

pub(crate) struct Cache {
    pub endpoints: Arc<Watch<Guarded<HookEndpoint>>>,
    pub rules: Arc<Watch<Guarded<PolicyRule>>>,
    pub exceptions: Arc<Watch<Guarded<PolicyException>>>,
    pub data_indexes: Arc<Watch<Guarded<DataIndex>>>,
    pub secrets: Secrets,
    pub pods: Arc<Watch<WorkerPod>>,
    /// Everything that carries the operator's label. All kinds are kept alike, and parsed by whoever reads one.
    pub children: BTreeMap<ChildKind, Arc<Watch<DynamicObject>>>,
    /// Empty unless rules are shared between namespaces.
    pub namespaces: Arc<Watch<Namespace>>,
    pub ingress_classes: Arc<Watch<IngressClass>>,
    pub ca_secret: Arc<Watch<Secret>>,
    pub listings: Arc<Listings>,
}

impl Cached for Namespace {}
impl Cached for IngressClass {}
impl Cached for Secret {}

impl Cached for DynamicObject {
    /// Changes to a child reach its owner through the `Controller`.
    fn is_edit_of(&self, _: &Self) -> bool {
        false
    }

    fn trim(&mut self) {
        self.metadata.managed_fields = None;
        if let Some(fields) = self.data.as_object_mut() {
            fields.remove("data");
        }
    }
}

impl Cache {
    /// Starts every watch in `tasks`.
    pub(crate) fn watch(config: &Config, cluster: &Cluster, tasks: &mut JoinSet<Infallible>) -> Self {
        let (all, client) = (watcher::Config::default, || cluster.client.clone());
        let consenting = all().labels(&format!("{SECRET_LABEL}=true,{MANAGED_BY_LABEL}!={MANAGER}"));
        let workers = all().labels(&format!("{COMPONENT_LABEL}=worker,{ENDPOINT_LABEL}"));
        let ca_secret = all().fields(&format!("metadata.name={}", config.ca_secret().name));
        let namespaces = if config.shared_rules.0.is_empty() { vec![] } else { vec![Api::all(client())] };

        let mut watches = Watches { config, cluster, tasks, listings: Arc::default() };
        Self {
            endpoints: watches.served(all()),
            rules: watches.served(all()),
            // A cluster whose definitions are upgraded by hand may lack these two, and its rules must still run.
            exceptions: watches.start((), watches.served_apis(), all(), true),
            data_indexes: watches.start((), watches.served_apis(), all(), true),
            secrets: Secrets { refs: watches.served(all()), labelled: watches.served(consenting) },
            pods: watches.served(workers),
            children: CHILD_KINDS.iter().map(|kind| (*kind, watches.children(*kind))).collect(),
            namespaces: watches.start((), namespaces, all(), false),
            ingress_classes: watches.start((), vec![Api::all(client())], all(), false),
            ca_secret: watches.start((), vec![Api::namespaced(client(), &config.namespace)], ca_secret, false),
            listings: watches.listings,
        }
    }

    /// Returns once every watch has listed, or may not. Acting earlier would publish half a policy.
    pub(crate) async fn synced(&self) {
        let mut wake = Wake::on([&self.listings.changed]);
        while self.listings.is_pending() {
            wake.wait(Duration::MAX).await;
        }
    }

    /// The object with this name, if it carries the operator's label.
    pub(crate) fn labelled(&self, kind: ChildKind, key: &Key) -> Option<Arc<DynamicObject>> {
        self.children.get(&kind)?.get(key)
    }

    /// The child with this name, if `owner` controls it.
    pub(crate) fn child(&self, owner: &Owner, kind: ChildKind, name: &str) -> Option<Arc<DynamicObject>> {
        self.labelled(kind, &owner.key.sibling(name)).filter(|child| owner.controls(&child.metadata))
    }

    /// An endpoint's pods, by name.
    pub(crate) fn pods_of(&self, endpoint: &Key) -> Vec<Arc<WorkerPod>> {
        let mut pods = self.pods.store.state_filter(|pod| {
            pod.metadata.namespace.as_ref() == Some(&endpoint.namespace)
                && label(&pod.metadata, ENDPOINT_LABEL) == Some(&endpoint.name)
        });
        pods.sort_by(|a, b| a.name().cmp(b.name()));
        pods
    }

    pub(crate) fn selection(&self, endpoint: &Key, spec: &HookEndpointSpec, config: &Config) -> Selection {
        Selection::new(endpoint, spec, config, |name| {
            self.namespaces.get(&Key::new("", name)).map(|namespace| namespace.labels().clone()).unwrap_or_default()
        })
    }

    /// The controller of the IngressClass with this name, or of the default one.
    pub(crate) fn ingress_controller(&self, name: Option<&str>) -> Option<String> {
        let classes = self.ingress_classes.store.state_filter(|class| match name {
            Some(name) => class.name_any() == name,
            None => {
                class.annotations().get("ingressclass.kubernetes.io/is-default-class").is_some_and(|is| is == "true")
            }
        });
        classes.iter().min_by_key(|class| class.name_any())?.spec.as_ref()?.controller.clone()
    }
}

struct Watches<'a> {
    config: &'a Config,
    cluster: &'a Cluster,
    tasks: &'a mut JoinSet<Infallible>,
    listings: Arc<Listings>,
}

impl Watches<'_> {
    /// Watches a kind in every namespace that the operator serves.
    fn served<K>(&mut self, config: watcher::Config) -> Arc<Watch<K>>
    where
        K: Cached + kube::Resource<DynamicType = (), Scope = NamespaceResourceScope>,
    {
        self.start((), self.served_apis(), config, false)
    }

    fn served_apis<K: kube::Resource<DynamicType = (), Scope = NamespaceResourceScope>>(&self) -> Vec<Api<K>> {
        let client = || self.cluster.client.clone();
        match &self.config.watch_namespaces.0[..] {
            [] => vec![Api::all(client())],
            names => names.iter().map(|name| Api::namespaced(client(), name)).collect(),
        }
    }

    fn children(&mut self, kind: ChildKind) -> Arc<Watch<DynamicObject>> {
        let (client, resource) = (|| self.cluster.client.clone(), kind.resource());
        let apis = match &self.config.watch_namespaces.0[..] {
            [] => vec![Api::all_with(client(), &resource)],
            names => names.iter().map(|name| Api::namespaced_with(client(), name, &resource)).collect(),
        };
        let ours = watcher::Config::default().labels(&format!("{MANAGED_BY_LABEL}={MANAGER}"));
        self.start(resource, apis, ours, kind.is_optional)
    }

    fn start<K: Cached>(
        &mut self,
        kind: K::DynamicType,
        apis: Vec<Api<K>>,
        config: watcher::Config,
        is_optional: bool,
    ) -> Arc<Watch<K>> {
        let watch = Arc::new(Watch::new(kind.clone()));
        for api in apis {
            let number = self.listings.register(&K::kind(&kind), api.namespace());
            let source = Source { api, config: config.clone(), is_optional, number };
            let (watch, listings, metrics) = (watch.clone(), self.listings.clone(), self.cluster.metrics.clone());
            self.tasks.spawn(async move { watch.follow(source, &listings, &metrics).await });
        }
        watch
    }
}
