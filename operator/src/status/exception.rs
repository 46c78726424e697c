//! A PolicyException's status.

use hookgate_crds::{PolicyException, PolicyExceptionSpec, PolicyExceptionStatus};
use hookgate_policy::check_exception;
use hookgate_sync::Kind;
use jiff::Timestamp;

use super::{
    conditions::{Conditions, Readiness, find},
    view::{Spread, View},
};
use crate::{
    cache::Guarded,
    endpoint::{ExceptionOutcome, RULES_STEP},
    not_ready::{NotReady, Reason, listed},
};

const ACTIVE: &str = "Active";

/// `candidates` are the endpoints that may run rules of its namespace. `None` while one has not caught up with it.
pub(super) fn status(
    exception: &Guarded<PolicyException>,
    candidates: &[&View],
    now: Timestamp,
) -> Option<PolicyExceptionStatus> {
    let (before, generation) = (&exception.status, exception.revision.generation);
    let status = |endpoints, readiness| {
        let conditions = Conditions::new(&before.conditions, generation, readiness).list;
        Some(PolicyExceptionStatus { observed_generation: generation, endpoints, conditions })
    };
    let spec = match &exception.spec {
        Err(problem) => return status(Vec::new(), Err(invalid(problem.to_string()))),
        // Ready, whatever else is so, or the passing of time would fail a GitOps sync.
        Ok(spec) if spec.has_expired(now) => {
            return status(Vec::new(), Ok(("Expired", format!("It ended at {}, and can be deleted.", spec.until))));
        }
        Ok(spec) => spec,
    };
    let mut concerned = Vec::new();
    for view in candidates.iter().filter(|view| !view.is_inert()) {
        let outcome = view.rules.as_ref().and_then(|rules| rules.exceptions.get(&exception.key));
        let Some(outcome) = outcome.filter(|outcome| outcome.revision == exception.revision) else {
            return status(before.endpoints.clone(), Err(view.cannot_publish(RULES_STEP)?));
        };
        concerned.extend((!outcome.rules.is_empty()).then_some((*view, outcome)));
    }
    let applying = concerned.iter().filter(|(_, outcome)| outcome.problem.is_none());
    let endpoints: Vec<_> = applying.map(|(view, _)| view.key.to_string()).collect();
    // As for a rule, a pod that is starting or reconnecting does not change the status.
    let was_active = before.observed_generation == generation
        && before.endpoints == endpoints
        && find(&before.conditions, "Ready").is_some_and(|ready| ready.reason == ACTIVE);
    status(endpoints, readiness(spec, &concerned, if was_active { Spread::Unheard } else { Spread::Everywhere }))
}

/// `concerned` are the endpoints that run one of its rules.
fn readiness(spec: &PolicyExceptionSpec, concerned: &[(&View, &ExceptionOutcome)], needed: Spread) -> Readiness {
    if concerned.is_empty() {
        return match &check_exception(spec)[..] {
            [] => Ok(("NotSelected", "No HookEndpoint runs a rule of this namespace that it names.".to_owned())),
            problems => Err(invalid(listed(problems, "; "))),
        };
    }
    let problems = concerned.iter().filter_map(|(view, outcome)| Some((view, outcome.problem.as_deref()?)));
    if let Some((view, why)) = problems.min_by_key(|(_, why)| !why.stalled) {
        return Err(why.clone().and(&format!("It does not apply on {}.", view.key)));
    }
    if concerned.iter().any(|(view, outcome)| view.spread(Kind::Rules, outcome.since) < needed) {
        return Err(NotReady::waiting(Reason::RollingOut, "Not every pod of its endpoints has it yet."));
    }
    let is_idle = |rule: &&String| concerned.iter().all(|(_, outcome)| !outcome.rules.contains(*rule));
    let idle = listed(spec.rules.iter().filter(is_idle), ", ");
    let remark = if idle.is_empty() { idle } else { format!(" No HookEndpoint runs {idle}.") };
    Ok((ACTIVE, format!("Every pod applies it until {}.{remark}", spec.until)))
}

fn invalid(message: String) -> NotReady {
    NotReady::stalled(Reason::InvalidException, message).and("It does not apply.")
}
