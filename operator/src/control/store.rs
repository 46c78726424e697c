//! Reading and writing the bundle Secret. A part is stored there before any worker sees it.

use std::{sync::Arc, time::Duration};

use hookgate_sync::Part;
use k8s_openapi::api::core::v1::Secret;
use kube::ResourceExt;
use tokio::sync::Mutex;

use crate::{
    api::Failure,
    bundle::{Bundle, PerPart},
    children::{ChildKind, live::check_owner},
    endpoint::Endpoint,
    leadership::Leadership,
    not_ready::NotReady,
    step::{Step, StepResult},
};

/// How long running workers are given to hand back a part that the Secret has lost.
const RECOVERY_TIME: Duration = Duration::from_secs(20);

pub(super) struct BundleStore<'a> {
    pub leadership: &'a Arc<Leadership>,
    pub endpoint: &'a Arc<Endpoint>,
    /// Held while the Secret is read or written, and `endpoint.bundle` changed.
    secret: Mutex<SecretState>,
}

#[derive(Default)]
struct SecretState {
    /// Its `resourceVersion`, if it exists.
    version: Option<String>,
    /// Whether it is known to hold `endpoint.bundle`.
    is_intact: bool,
}

impl<'a> BundleStore<'a> {
    pub(super) fn new(leadership: &'a Arc<Leadership>, endpoint: &'a Arc<Endpoint>) -> Self {
        Self { leadership, endpoint, secret: Mutex::default() }
    }

    /// Stores and then publishes `part`, which was resolved from the part with the sequence `base`.
    pub(super) async fn commit(&self, part: Part, base: u64) -> Result<(), NotReady> {
        let mut state = self.secret.lock().await;
        let mut bundle = self.refreshed();
        bundle.advance(part, base)?;
        self.write(&mut state, bundle).await
    }

    fn published(&self) -> Bundle {
        self.endpoint.bundle.get().map(Arc::unwrap_or_clone).unwrap_or_default()
    }

    fn refreshed(&self) -> Bundle {
        let spec = self.endpoint.admission.get().and_then(|admission| admission.spec);
        let mut bundle = self.published();
        bundle.refresh(&self.leadership.certificates().authority.certificate, spec.as_deref());
        bundle
    }

    fn publish(&self, state: &mut SecretState, bundle: Bundle, secret: Option<&Secret>) {
        state.version = secret.and_then(Secret::resource_version);
        state.is_intact = secret.is_some_and(|secret| bundle.is_in(secret));
        self.endpoint.bundle.set(Some(Arc::new(bundle)));
    }

    async fn write(&self, state: &mut SecretState, bundle: Bundle) -> Result<(), NotReady> {
        let mut secret = bundle.to_secret();
        secret.metadata.resource_version = state.version.clone();
        match self.leadership.cluster.put(&secret).await {
            Ok(written) => {
                secret.metadata.resource_version = written.resource_version();
                self.publish(state, bundle, Some(&secret));
                Ok(())
            }
            Err(error) => {
                if error.failure == Failure::Outdated {
                    self.reread(state).await?;
                }
                Err(error.into())
            }
        }
    }

    async fn fetch(&self) -> Result<Option<Secret>, NotReady> {
        let owner = &self.endpoint.owner;
        let secret: Option<Secret> = self.leadership.cluster.get(&owner.bundle_secret()).await?;
        secret.iter().try_for_each(|secret| check_owner(ChildKind::SECRET, &secret.metadata, owner))?;
        Ok(secret)
    }

    /// Catches up with a write that was not ours.
    async fn reread(&self, state: &mut SecretState) -> Result<(), NotReady> {
        let secret = self.fetch().await?;
        if secret.as_ref().and_then(Secret::resource_version) != state.version {
            let mut bundle = self.published();
            bundle.merge(Bundle::read(&self.endpoint.owner, secret.as_ref()));
            self.publish(state, bundle, secret.as_ref());
        }
        Ok(())
    }

    /// Reads the Secret for the first time. Gives `false` while pods serve a part that it lacks, and may yet hand it
    /// back: resolving from nothing would drop previous keys, last good revisions and held rules.
    async fn open(&self, state: &mut SecretState) -> Result<bool, NotReady> {
        let (cache, owner) = (&self.leadership.cache, &self.endpoint.owner);
        let secret = self.fetch().await?;
        let mut bundle = Bundle::read(owner, secret.as_ref());
        bundle.recover(&self.endpoint.offered.get());
        let is_serving = cache.child(owner, ChildKind::DEPLOYMENT, &owner.key.name).is_some()
            && cache.pods_of(&owner.key).iter().any(|pod| pod.is_ready());
        if bundle.has_lost_part() && is_serving && self.endpoint.started.elapsed() < RECOVERY_TIME {
            return Ok(false);
        }
        bundle.ensure_fingerprint_key(random_key()?);
        self.publish(state, bundle, secret.as_ref());
        self.leadership.blueprint_changed.raise();
        Ok(true)
    }

    fn take_offered(&self) -> PerPart<Part> {
        let mut taken = PerPart::new();
        self.endpoint.offered.update_if(|offered| {
            taken = std::mem::take(offered);
            false
        });
        taken
    }
}

fn random_key() -> Result<String, NotReady> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(NotReady::internal)?;
    Ok(hookgate_protocol::hex(&bytes))
}

/// Reads the Secret once, and from then on puts back whatever is done to it.
pub(super) struct Keep<'a>(pub &'a BundleStore<'a>);

impl Step for Keep<'_> {
    const NAME: &'static str = "store";

    async fn run(&mut self) -> StepResult {
        let (store, owner) = (self.0, &self.0.endpoint.owner);
        let mut state = store.secret.lock().await;
        if store.endpoint.bundle.read(Option::is_none) && !store.open(&mut state).await? {
            return Ok(Some(Duration::from_millis(500)));
        }
        let watched = store.leadership.cache.child(owner, ChildKind::SECRET, &owner.bundle_secret().name);
        if watched.and_then(|secret| secret.resource_version()) != state.version {
            store.reread(&mut state).await?;
        }
        let (mut bundle, offered) = (store.refreshed(), store.take_offered());
        if bundle.has_damaged_part() {
            bundle.recover(&offered);
        }
        if !state.is_intact || bundle != store.published() {
            store.write(&mut state, bundle).await?;
        }
        Ok(None)
    }
}
