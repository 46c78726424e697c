//! Keeping an endpoint's children as they should be, and no others.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use hookgate_crds::ServiceType;
use jiff::Timestamp;
use k8s_openapi::api::core::v1::Secret;
use kube::{ResourceExt, api::DynamicObject};
use tokio::time::Instant;

use super::apply::{apply, blueprint, delete};
use crate::{
    children::{
        self, Blueprint, Child, ChildKind,
        live::{self, Mode},
    },
    endpoint::{Admission, ChildrenOutcome, Endpoint},
    identity::Identity,
    leadership::Leadership,
    names::shard_files,
    not_ready::{NotReady, Reason},
    step::{Step, StepResult},
};

/// How long to wait for a deleted Service's address, which the API server frees late. After that, a new one is taken.
const ADDRESS_PATIENCE: Duration = Duration::from_secs(30);

pub(super) struct Workload {
    leadership: Arc<Leadership>,
    endpoint: Arc<Endpoint>,
    /// Its certificate from the operator's CA, and that CA's.
    serving: Option<(Identity, String)>,
    history: BTreeMap<(ChildKind, String), History>,
}

/// What is remembered of one child.
#[derive(Default)]
struct History {
    /// What was last applied, and the fingerprint of what the API server made of it.
    applied: Option<(Child, u64)>,
    uid: Option<String>,
    generation: Option<i64>,
    /// So that one that is deleted comes back as it was.
    last_seen: Option<Arc<DynamicObject>>,
    /// When a deleted Service's address was first refused.
    address_refused: Option<Instant>,
}

impl Workload {
    pub(super) fn new(leadership: Arc<Leadership>, endpoint: Arc<Endpoint>) -> Self {
        Self { leadership, endpoint, serving: None, history: BTreeMap::new() }
    }

    /// The endpoint's certificate from the operator's CA: the one in its Secret for as long as that is good.
    async fn serving_certificate(&mut self, blueprint: &Blueprint) -> Result<Option<Identity>, NotReady> {
        let Some(name) = blueprint.tls_secret().filter(|_| blueprint.uses_operator_ca()) else { return Ok(None) };
        if self.serving.is_none() {
            let secret: Option<Secret> = self.leadership.cluster.get(&blueprint.owner.key.sibling(name)).await?;
            let ours = secret.filter(|secret| blueprint.owner.controls(&secret.metadata));
            self.serving = ours.and_then(|secret| Identity::from_secret(&secret).zip(Identity::roots_in(&secret)));
        }
        let (now, lifetime, names) =
            (Timestamp::now(), blueprint.config.certificate_lifetime, blueprint.serving_names());
        let is_good = |(serving, roots): &(Identity, String)| {
            serving.names == names && *roots == blueprint.roots && serving.good_for(now, lifetime).is_some()
        };
        if !self.serving.as_ref().is_some_and(is_good) {
            let authority = &self.leadership.certificates().authority;
            let issued = authority.issue(names, now, lifetime).map_err(NotReady::internal)?;
            self.serving = Some((issued, authority.certificate.clone()));
        }
        Ok(self.serving.as_ref().map(|(serving, _)| serving.clone()))
    }

    async fn ensure(&mut self, child: &Child) -> Result<&History, NotReady> {
        let (cluster, owner) = (&self.leadership.cluster, &self.endpoint.owner);
        let history = self.history.entry((child.kind, child.name.clone())).or_default();
        let watched = self.leadership.cache.child(owner, child.kind, &child.name);
        if let Some(watched) = &watched {
            history.last_seen = Some(watched.clone());
            let fingerprint = live::fingerprint(watched);
            if history.applied.as_ref().is_some_and(|applied| applied.0 == *child && applied.1 == fingerprint) {
                return Ok(history);
            }
        }
        let former = history.last_seen.as_deref();
        let wants_old_address = child.kind == ChildKind::SERVICE && watched.is_none() && former.is_some();
        let object = match apply(cluster, owner, child, former, Mode::Write).await {
            Err(why) if wants_old_address && why.reason == Reason::InvalidSpec => {
                if history.address_refused.get_or_insert_with(Instant::now).elapsed() < ADDRESS_PATIENCE {
                    return Err(NotReady::waiting(Reason::AwaitingDeletion, why.message));
                }
                apply(cluster, owner, child, None, Mode::Write).await?
            }
            result => result?,
        };
        history.address_refused = None;
        history.applied = Some((child.clone(), live::fingerprint(&object)));
        (history.uid, history.generation) = (object.metadata.uid, object.metadata.generation);
        Ok(history)
    }

    /// Goes on after a failure, unless later children would then use an object that is not the endpoint's own.
    async fn ensure_all(&mut self, children: &[&Child]) -> Result<(), NotReady> {
        let mut first_failure = None;
        for child in children {
            let Err(why) = self.ensure(child).await else { continue };
            let is_foundation = match child.kind {
                ChildKind::SERVICE_ACCOUNT | ChildKind::SECRET => true,
                ChildKind::DEPLOYMENT | ChildKind::SERVICE => why.reason == Reason::NameTaken,
                _ => false,
            };
            if is_foundation {
                return Err(why);
            }
            first_failure.get_or_insert(why);
        }
        first_failure.map_or(Ok(()), Err)
    }

    /// Deletes children that are no longer asked for.
    async fn prune(
        &mut self,
        desired: &[Child],
        has_console: bool,
        deployment_generation: i64,
    ) -> Result<(), NotReady> {
        let (Leadership { cache, cluster, .. }, owner) = (&*self.leadership, &self.endpoint.owner);
        // Other loops keep these, and the console's holds the last good URL.
        let mut secrets = vec![owner.bundle_secret().name];
        secrets.extend(shard_files().as_flattened().iter().map(|file| owner.shard_secret(file).name));
        secrets.extend(has_console.then(|| owner.console()));
        let is_desired = |kind, name: &str| {
            desired.iter().any(|child| child.kind == kind && child.name == name)
                || kind == ChildKind::SECRET && secrets.iter().any(|secret| secret == name)
        };
        self.history.retain(|(kind, name), _| is_desired(*kind, name));
        let deployment = cache.child(owner, ChildKind::DEPLOYMENT, &owner.key.name);
        let deployment = deployment.as_deref().map(live::parse).transpose().map_err(NotReady::internal)?;
        let is_rolled_out =
            deployment.is_some_and(|deployment| live::is_rolled_out(&deployment, deployment_generation));
        for (kind, watch) in &cache.children {
            // Old pods mount the old certificate.
            if matches!(*kind, ChildKind::SECRET | ChildKind::CERTIFICATE) && !is_rolled_out {
                continue;
            }
            let spare = watch.store.state_filter(|child| {
                owner.controls(&child.metadata)
                    && child.metadata.namespace.as_ref() == Some(&owner.key.namespace)
                    && child.metadata.deletion_timestamp.is_none()
                    && !is_desired(*kind, &child.name_any())
            });
            for child in spare {
                delete(cluster, owner, *kind, &child).await?;
            }
        }
        Ok(())
    }
}

impl Step for Workload {
    const NAME: &'static str = "children";

    async fn run(&mut self) -> StepResult {
        let Some(Admission { generation, spec: Some(spec), .. }) = self.endpoint.admission.get() else {
            return Ok(None);
        };
        let mut blueprint = blueprint(&self.leadership, &self.endpoint.owner, spec);
        // The service account comes first, since the pod template names its UID.
        blueprint.account_uid = self.ensure(&children::service_account::build(&blueprint)).await?.uid.clone();
        blueprint.serving = self.serving_certificate(&blueprint).await?;

        let desired = children::desired(&blueprint);
        let (possible, absent): (Vec<_>, Vec<_>) = desired.iter().partition(|child| blueprint.has(child.kind));
        self.ensure_all(&possible).await?;
        let deployment = self.history.get(&(ChildKind::DEPLOYMENT, blueprint.owner.key.name.clone()));
        let deployment_generation = deployment.and_then(|deployment| deployment.generation).unwrap_or(i64::MAX);
        // An old Ingress, for example, stays for as long as the HTTPRoute that replaces it cannot be made.
        if absent.is_empty() {
            self.prune(&desired, blueprint.spec.database.is_some(), deployment_generation).await?;
        }

        self.endpoint.children.set(Some(ChildrenOutcome {
            generation,
            deployment_generation,
            index_room: blueprint.index_room,
            problem: absent.first().map(|child| not_installed(child.kind)),
            proxy_advice: children::proxy_advice(&blueprint),
            exposes_own_certificate: exposes_own_certificate(&blueprint),
        }));
        let lifetime = blueprint.config.certificate_lifetime;
        Ok(blueprint.serving.map(|serving| serving.good_for(Timestamp::now(), lifetime).unwrap_or_default()))
    }
}

fn not_installed(ChildKind { name, api_version, .. }: ChildKind) -> NotReady {
    let message = format!("The cluster has no {name} kind in {api_version}. Install its CustomResourceDefinition.");
    NotReady::waiting(Reason::KindNotInstalled, message)
}

fn exposes_own_certificate(blueprint: &Blueprint) -> bool {
    let expose = &blueprint.spec.expose;
    let is_public = expose.host.is_some() || expose.service.kind == ServiceType::LoadBalancer;
    let has_proxy =
        expose.ingress.is_some() || expose.http_route.is_some() || !blueprint.spec.access.trusted_proxies.is_empty();
    blueprint.uses_operator_ca() && is_public && !has_proxy
}
