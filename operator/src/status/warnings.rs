//! A HookEndpoint's conditions that are present only while they hold, and do not affect `Ready`.

use hookgate_crds::ServiceType;
use jiff::{SignedDuration, Timestamp};

use super::view::View;
use crate::{config::Config, names::Key, not_ready::listed};

pub(super) const BREAKER: &str = "BreakerSuspected";
const CONSOLE_START: SignedDuration = SignedDuration::from_mins(2);

/// The type and the message of each that holds.
pub(super) fn all(view: &View, was_tripped: bool, config: &Config) -> impl Iterator<Item = (&'static str, String)> {
    let warnings = [
        ("RulesRejected", rejected_rules(view)),
        ("RulesHeld", held_rules(view)),
        ("AuditFailing", failing_audit(view)),
        ("DatabaseFailing", failing_database(view)),
        ("RecordsNotKept", unkept_records(view)),
        ("ConsoleUnavailable", unavailable_console(view)),
        ("IndexFailing", failing_index(view)),
        ("SignaturesFailing", failing_signatures(view)),
        (BREAKER, tripped_breaker(view, was_tripped)),
        ("CertificateUntrusted", untrusted_certificate(view)),
        ("ProxyNotConfigured", view.children.as_ref().and_then(|children| children.proxy_advice.clone())),
        ("NotExposed", no_load_balancer(view).or(untaken_ingress(view)).or(unaccepted_route(view))),
        ("RulesNotShared", unshared_rules(view, config)),
    ];
    warnings.into_iter().filter_map(|(kind, message)| Some((kind, message?)))
}

fn rule_names<'a>(view: &View, rules: impl Iterator<Item = &'a Key>) -> String {
    listed(rules.map(|key| if key.namespace == view.key.namespace { key.name.clone() } else { key.to_string() }), ", ")
}

fn rejected_rules(view: &View) -> Option<String> {
    let rules = view.rules.as_ref().filter(|rules| rules.counts.rejected > 0)?;
    let rejected = rules.selected.iter().filter(|(_, rule)| rule.problem.is_some()).map(|(key, _)| key);
    Some(format!("The newest revision of these rules does not run: {}.", rule_names(view, rejected)))
}

fn held_rules(view: &View) -> Option<String> {
    let rules = view.rules.as_ref().filter(|rules| !rules.held.is_empty())?;
    let until = if rules.selected.is_empty() { "another is selected" } else { "every newly selected rule is valid" };
    let held = rule_names(view, rules.held.iter());
    Some(format!("These rules are no longer selected, but keep running until {until}: {held}."))
}

fn failing_audit(view: &View) -> Option<String> {
    let (pod, trouble) =
        view.serving().find_map(|pod| Some((pod.name(), view.worker(pod)?.audit_trouble.as_ref()?)))?;
    Some(format!("The pod {pod} cannot deliver to {trouble}."))
}

fn failing_database(view: &View) -> Option<String> {
    let (pod, trouble) =
        view.serving().find_map(|pod| Some((pod.name(), view.worker(pod)?.database_trouble.as_ref()?)))?;
    Some(format!("The pod {pod} cannot use the database: {trouble}."))
}

fn unkept_records(view: &View) -> Option<String> {
    let spec = view.spec().filter(|spec| spec.database.is_none())?;
    let sinks = &spec.audit.sinks;
    let fate = if sinks.is_empty() { "go nowhere" } else { "go only to the pods' logs, which end with each pod" };
    let message = format!("Records {fate}. Set spec.database, or add a sink to spec.audit.sinks.");
    sinks.iter().all(|sink| sink.stdout.is_some()).then_some(message)
}

fn unavailable_console(view: &View) -> Option<String> {
    let console = view.console.as_ref()?;
    let is_due = Timestamp::now().duration_since(console.metadata.creation_timestamp.as_ref()?.0) > CONSOLE_START;
    let is_down = console.status.as_ref().and_then(|status| status.ready_replicas).unwrap_or_default() == 0;
    let name = console.metadata.name.as_ref()?;
    (is_due && is_down).then(|| format!("The pod {name}-0 does not run. See its Events, and those of its StatefulSet."))
}

fn failing_index(view: &View) -> Option<String> {
    view.staying().find_map(|pod| {
        let mut states = view.worker(pod)?.indexes.as_ref()?.values();
        let (state, trouble) = states.find_map(|state| Some((state, state.trouble.as_ref()?)))?;
        let meanwhile = match (&state.loaded, pod.is_ready()) {
            (Some(_), _) => "It keeps the last good build.",
            (None, true) => "It serves without it.",
            (None, false) => "It does not serve while another pod has the index.",
        };
        let why = trouble.message.trim_end_matches('.');
        Some(format!("The pod {} cannot load the DataIndex {}: {why}. {meanwhile}", pod.name(), state.name))
    })
}

fn failing_signatures(view: &View) -> Option<String> {
    let cause = if view.signs.bad_signatures {
        "their signature matches no key. Check that the Secret holds the signing secret that Anthropic uses now."
    } else if view.signs.bad_timestamps {
        "their timestamp is more than five minutes from the pods' clock. Check the nodes' time."
    } else {
        return None;
    };
    Some(format!("Most requests in the last minute got 401: {cause}"))
}

fn tripped_breaker(view: &View, was_tripped: bool) -> Option<String> {
    let message = "Only config-test frames arrive, about once a minute, so Anthropic's circuit breaker has probably \
                   tripped and prompts are not being sent. Check the hook's state in the organization's settings.";
    view.signs.breaker_tripped.unwrap_or(was_tripped).then(|| message.to_owned())
}

fn untrusted_certificate(view: &View) -> Option<String> {
    let message = "Anthropic does not trust the operator's CA. Set tls.issuerRef or tls.secretName, or put a proxy \
                   with a public certificate in front.";
    view.children.as_ref()?.exposes_own_certificate.then(|| message.to_owned())
}

fn unshared_rules(view: &View, config: &Config) -> Option<String> {
    view.spec()?.rules.namespace_selector.as_ref()?;
    let message = "spec.rules.namespaceSelector has no effect: the operator's sharedRules let this namespace take \
                   rules from no other.";
    config.shared_with(&view.key.namespace).next().is_none().then(|| message.to_owned())
}

fn no_load_balancer(view: &View) -> Option<String> {
    let is_missing = view.spec()?.expose.service.kind == ServiceType::LoadBalancer && load_balancer(view).is_none();
    is_missing.then(|| "The Service's load balancer has no address yet.".to_owned())
}

/// An address is the only sign that an Ingress gives of having a controller.
fn untaken_ingress(view: &View) -> Option<String> {
    let status = view.ingress.as_ref()?.status.as_ref();
    let address = status.and_then(|status| status.load_balancer.as_ref()?.ingress.as_ref()?.first());
    let message = "No controller has given the Ingress an address. Check that expose.ingress.className names a \
                   controller that runs, and that it is set to publish its address.";
    address.is_none().then(|| message.to_owned())
}

fn unaccepted_route(view: &View) -> Option<String> {
    let parents = &view.route.as_ref()?.status.parents;
    let verdicts: Vec<_> = parents.iter().filter_map(|parent| parent.condition("Accepted")).collect();
    let why = verdicts.first().and_then(|verdict| verdict.message.as_deref()).unwrap_or("none has reported on it yet");
    let is_accepted = verdicts.iter().any(|verdict| verdict.status == "True");
    (!is_accepted).then(|| format!("No Gateway has accepted the HTTPRoute: {why}"))
}

/// The Service's public address, as the host of a URL.
pub(super) fn load_balancer(view: &View) -> Option<String> {
    let address = view.service.as_ref()?.status.as_ref()?.load_balancer.as_ref()?.ingress.as_ref()?.first()?;
    let host = address.hostname.as_ref().or(address.ip.as_ref())?;
    Some(if host.contains(':') { format!("[{host}]") } else { host.clone() })
}
