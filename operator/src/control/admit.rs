//! Deciding whether a new generation of the spec may run. One that may not changes nothing.

use std::{sync::Arc, time::Duration};

use hookgate_crds::{HookEndpoint, HookEndpointSpec};
use hookgate_policy::{Problem, check_endpoint};
use tokio::time::Instant;

use super::{
    apply::{apply, blueprint},
    secret_names,
};
use crate::{
    cache::Guarded,
    children::{self, ChildKind, live::Mode},
    endpoint::{Admission, Endpoint},
    leadership::Leadership,
    not_ready::{NotReady, Reason, listed},
    step::{Step, StepResult},
};

/// A quota or an admission policy that refused a child may be changed.
const RETRY_INTERVAL: Duration = Duration::from_secs(60);

type Spec = Arc<HookEndpointSpec>;

pub(super) struct Admit {
    leadership: Arc<Leadership>,
    endpoint: Arc<Endpoint>,
    judged: Instant,
}

impl Admit {
    pub(super) fn new(leadership: Arc<Leadership>, endpoint: Arc<Endpoint>) -> Self {
        Self { leadership, endpoint, judged: Instant::now() }
    }

    /// The spec without the operator's own Secrets, and where it named them.
    fn without_operators_secrets(&self, spec: &HookEndpointSpec) -> (Spec, Vec<Problem>) {
        let (Leadership { config, cache, .. }, owner) = (&*self.leadership, &self.endpoint.owner);
        let mut spec = spec.clone();
        let problems = secret_names::remove_operators(&mut spec, &owner.key.name, |name| {
            let key = owner.key.sibling(name);
            key == config.ca_secret()
                || key == owner.bundle_secret()
                || cache.labelled(ChildKind::SECRET, &key).is_some()
        });
        (Arc::new(spec), problems)
    }

    /// The inner error is why the spec is rejected, and the outer one why that cannot be said yet.
    async fn judge(
        &self,
        resource: &Guarded<HookEndpoint>,
        running: Option<&Spec>,
    ) -> Result<Result<Spec, NotReady>, NotReady> {
        let invalid = |problems: &[Problem]| Ok(Err(NotReady::stalled(Reason::InvalidSpec, listed(problems, "; "))));
        let spec = match &resource.spec {
            Ok(spec) => spec,
            Err(problem) => return invalid(std::slice::from_ref(problem)),
        };
        let problems = [check_endpoint(spec), self.without_operators_secrets(spec).1].concat();
        if !problems.is_empty() {
            return invalid(&problems);
        }

        // The API server is asked about each child that would change, so that a spec is applied whole or not at all.
        let (cluster, owner) = (&self.leadership.cluster, &self.endpoint.owner);
        let children_of = |spec: &Spec| children::desired(&blueprint(&self.leadership, owner, spec.clone()));
        let unchanged = running.map(children_of).unwrap_or_default();
        for child in children_of(spec).iter().filter(|child| !unchanged.contains(child)) {
            let Err(why) = apply(cluster, owner, child, None, Mode::DryRun).await else { continue };
            match why.reason {
                Reason::InvalidSpec => return Ok(Err(why)),
                // A first spec has nothing to fall back on, so what is allowed of it may as well start.
                Reason::Refused if running.is_some() => return Ok(Err(why)),
                Reason::ApiUnreachable => return Err(why),
                // Any other failure shows when the child is applied, and must not hold up the rest of the spec.
                _ => {}
            }
        }
        Ok(Ok(spec.clone()))
    }
}

impl Step for Admit {
    const NAME: &'static str = "admit";

    async fn run(&mut self) -> StepResult {
        let owner = &self.endpoint.owner;
        let resource = self.leadership.cache.endpoints.get(&owner.key).filter(|found| *found.revision.uid == owner.uid);
        let (Some(resource), Some(bundle)) = (resource, self.endpoint.bundle.get()) else { return Ok(None) };
        let (generation, before) = (resource.revision.generation, self.endpoint.admission.get());
        // The Secret that a running spec names may have become the operator's since it was admitted.
        let running = before.as_ref().map_or_else(|| bundle.spec(), |before| before.spec.clone());
        let running = running.map(|spec| self.without_operators_secrets(&spec).0);

        if let Some(before) = before.filter(|before| before.generation == generation && before.spec == running) {
            let retry = before.rejection.map(|_| RETRY_INTERVAL.saturating_sub(self.judged.elapsed()));
            if retry != Some(Duration::ZERO) {
                return Ok(retry);
            }
        }
        let (spec, rejection) = match self.judge(&resource, running.as_ref()).await? {
            Ok(spec) => (Some(spec), None),
            Err(why) if running.is_some() => (running, Some(why.and("The last good spec keeps running."))),
            Err(why) => (None, Some(why)),
        };
        let retry = rejection.is_some().then_some(RETRY_INTERVAL);
        self.judged = Instant::now();
        self.endpoint.admit(Admission { generation, spec, rejection });
        Ok(retry)
    }
}
