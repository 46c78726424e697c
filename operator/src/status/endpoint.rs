//! A HookEndpoint's status.

use hookgate_crds::{HookEndpointSpec, HookEndpointStatus};
use hookgate_sync::Kind;

use super::{
    conditions::{Conditions, Readiness, find},
    view::View,
    warnings::{self, BREAKER, load_balancer},
};
use crate::{
    anthropic::Report,
    cache::Trouble,
    children::live::is_rolled_out,
    config::Config,
    not_ready::{NotReady, Reason, listed},
};

/// `None` while the steps have not caught up with this generation: the old status then still says so.
pub(super) fn status(
    view: &View,
    generation: i64,
    before: &HookEndpointStatus,
    config: &Config,
) -> Option<HookEndpointStatus> {
    let mut conditions = Conditions::new(&before.conditions, generation, readiness(view, generation)?);
    // A new leader has seen no traffic, which is no evidence that the breaker has closed.
    let was_tripped = find(&before.conditions, BREAKER).is_some();
    for (kind, message) in warnings::all(view, was_tripped, config) {
        conditions.warn(kind, &message);
    }
    let anthropic = view.anthropic.clone().unwrap_or_else(|| Report::written_in(before));
    for warning in &anthropic.warnings {
        conditions.warn(warning.kind, &warning.message);
    }
    let desired = view.deployment.as_ref().and_then(|deployment| deployment.spec.as_ref()?.replicas);
    Some(HookEndpointStatus {
        observed_generation: generation,
        url: view.spec().map(|spec| url(view, spec)),
        ready_replicas: view.staying().filter(|pod| pod.is_ready() && view.is_current(pod)).count() as i32,
        desired_replicas: desired.unwrap_or_default(),
        // An operator that cannot read the stored rules knows no better than the last one what runs.
        rules: view.rules.as_ref().map_or(&before.rules, |rules| &rules.counts).clone(),
        policy_digest: view.rules.as_ref().map_or(&before.policy_digest, |rules| &rules.digest).clone(),
        anthropic: anthropic.status,
        conditions: conditions.list,
    })
}

fn readiness(view: &View, generation: i64) -> Option<Readiness> {
    let failing = view.failing.values().max_by_key(|why| why.stalled).cloned();
    let Some(admission) = view.admission.as_ref().filter(|admission| admission.generation == generation) else {
        return failing.filter(|why| view.admission.is_none() || !why.stalled).map(Err);
    };
    let (Some(spec), Some(keys), Some(rules)) = (&admission.spec, &view.keys, &view.rules) else {
        return admission.rejection.clone().filter(|_| admission.spec.is_none()).or(failing).map(Err);
    };
    if view.is_settling() {
        return None;
    }
    if let Some(why) = admission.rejection.clone().or(failing) {
        return Some(Err(why));
    }
    let children = view.children.as_ref()?;
    if [keys.generation, rules.generation, children.generation] != [generation; 3]
        || keys.index_room.is_some_and(|room| room != children.index_room)
    {
        return None;
    }
    let no_rules = (rules.digest.is_none() || rules.selected.is_empty() && !spec.rules.allow_empty).then(|| {
        let why = if rules.selected.is_empty() { "No rule is selected" } else { "No selected rule can run" };
        let meanwhile = if rules.held.is_empty() { "" } else { " The last rules keep running." };
        NotReady::waiting(Reason::AwaitingRules, format!("{why}. Apply one, or set spec.rules.allowEmpty.{meanwhile}"))
    });
    let leaving = "Deleted rules keep running until no rule has been created or deleted for a while.";
    let obstacles = [
        keys.key_problem.clone(),
        keys.settings_problem.clone(),
        no_rules,
        children.problem.clone(),
        refusal(view),
        awaited_certificate(view),
        rollout(view, spec, children.deployment_generation),
        unacknowledged(view),
        rules.is_rule_leaving.then(|| NotReady::waiting(Reason::RollingOut, leaving)),
    ];
    let first = obstacles.into_iter().flatten().min_by_key(|why| !why.stalled);
    Some(first.map_or_else(|| Ok(("Serving", "Every pod runs the current rules, keys and settings.".to_owned())), Err))
}

fn refusal(view: &View) -> Option<NotReady> {
    view.staying().find_map(|pod| {
        let is_published = |(kind, (sequence, _)): &(&Kind, &(u64, String))| *sequence == view.published(**kind);
        let (_, (_, why)) = view.worker(pod)?.refused.iter().find(is_published)?;
        // During an upgrade, old pods refuse what is new until they are replaced.
        let deployment = view.deployment.as_ref();
        let stalled = deployment.is_some_and(|it| is_rolled_out(it, it.metadata.generation.unwrap_or_default()));
        let message = format!("The pod {} keeps its last bundle: {why}", pod.name());
        Some(NotReady { stalled, reason: Reason::BundleRefused, message })
    })
}

fn awaited_certificate(view: &View) -> Option<NotReady> {
    let ready = view.certificate.as_ref()?.status.condition("Ready");
    let why = ready.and_then(|ready| ready.message.as_deref()).unwrap_or("it has not reported on it yet");
    let message = format!("cert-manager has not issued the Certificate {}: {why}", view.key.name);
    ready.is_none_or(|ready| ready.status != "True").then(|| NotReady::waiting(Reason::AwaitingCertificate, message))
}

fn rollout(view: &View, spec: &HookEndpointSpec, generation: i64) -> Option<NotReady> {
    let Some(deployment) = &view.deployment else {
        return Some(NotReady::waiting(Reason::RollingOut, "The Deployment is being created."));
    };
    let ready = view.staying().filter(|pod| pod.is_ready()).count();
    if is_rolled_out(deployment, generation) && ready >= spec.scaling.min_replicas as usize {
        return None;
    }
    let status = deployment.status.clone().unwrap_or_default();
    let condition = |kind: &str| status.conditions.iter().flatten().find(|condition| condition.type_ == kind);
    let refused = condition("ReplicaFailure").and_then(|failure| failure.message.as_ref());
    let troubled = view.staying().filter_map(|pod| Some((pod.trouble()?, pod.name()))).min();
    let cause = match (refused, &troubled) {
        (Some(why), _) => format!(" {why}"),
        (None, Some((trouble, pod))) => explain(pod, trouble, spec),
        (None, None) => String::new(),
    };
    // Pods that waited long for their first rule are not stuck once it has come.
    let has_fault = refused.is_some() || troubled.is_some_and(|(trouble, _)| trouble != Trouble::Running);
    let is_stuck = condition("Progressing").is_some_and(|progress| progress.status == "False");
    Some(if is_stuck && has_fault && status.observed_generation >= Some(generation) {
        NotReady::stalled(Reason::RolloutStuck, format!("New pods do not become ready.{cause}"))
    } else {
        NotReady::waiting(Reason::RollingOut, format!("Waiting for new pods; {ready} can serve.{cause}"))
    })
}

fn unacknowledged(view: &View) -> Option<NotReady> {
    let behind: Vec<_> = view.serving().filter(|pod| !view.is_current(pod)).collect();
    let advice = match behind.iter().find(|pod| !view.is_connected(pod)) {
        Some(pod) => format!(" {} is not connected to the operator; if that lasts, see its log.", pod.name()),
        None => String::new(),
    };
    let names = listed(behind.iter().map(|pod| pod.name()), ", ");
    let message = format!("The bundle is not yet acknowledged by {names}.{advice}");
    (!behind.is_empty()).then(|| NotReady::waiting(Reason::RollingOut, message))
}

fn explain(pod: &str, trouble: &Trouble, spec: &HookEndpointSpec) -> String {
    match (trouble, &spec.tls.secret_name) {
        (Trouble::Fault(fault), _) => format!(" The pod {pod} {fault}."),
        (Trouble::Creating, Some(secret)) => format!(
            " The pod {pod} is being created; if that lasts, check that the Secret {secret} exists, with tls.crt and tls.key."
        ),
        (Trouble::Creating, None) => format!(" The pod {pod} is being created; if that lasts, see its Events."),
        (Trouble::Running, _) => format!(" The pod {pod} is not ready; if that lasts, see its log."),
    }
}

fn url(view: &View, spec: &HookEndpointSpec) -> String {
    if let Some(host) = &spec.expose.host {
        return format!("https://{host}/");
    }
    let host = load_balancer(view).unwrap_or_else(|| format!("{}.{}.svc", view.key.name, view.key.namespace));
    if spec.tls.plain_http { format!("http://{host}:443/") } else { format!("https://{host}/") }
}
