//! What a HookEndpoint's schema cannot say, and which rules it selects.

use std::{collections::BTreeMap, net::IpAddr, time::Duration};

use hookgate_crds::{HookEndpoint, HookEndpointSpec};
use ipnet::IpNet;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, ObjectMeta};
use kube::core::{Selector, SelectorExt};

use super::destinations::check_audit;
use crate::{
    Problem, lints,
    remote::{check_ca_bundle, check_url},
    vocabulary::APPLICATIONS,
};

/// Anthropic's longest timeout.
const MAX_DEADLINE: Duration = Duration::from_secs(10);
/// The pod's grace period is 120 s, and what is in flight needs the rest.
const MAX_DRAIN_DELAY: Duration = Duration::from_secs(90);
/// Refuses `90m` meant as months, which would delete records after 90 minutes.
const MIN_RETENTION: Duration = Duration::from_hours(24);
/// What the bundle's parts leave of their Secret, which also holds the last good spec.
const MAX_SPEC_BYTES: usize = 120 << 10;

/// Everything that is wrong with the spec, Secrets apart.
pub fn check_endpoint(spec: &HookEndpointSpec) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut check = |field: &str, result: Result<(), &str>| {
        if let Err(message) = result {
            problems.push(Problem::new(format!("spec.{field}"), message));
        }
    };
    let require = |holds: bool, message| if holds { Ok(()) } else { Err(message) };
    check(
        "deadline",
        require(!spec.deadline.0.is_zero() && spec.deadline.0 <= MAX_DEADLINE, "must be above 0s and at most 10s"),
    );
    check("drain.delay", require(spec.drain.delay.0 <= MAX_DRAIN_DELAY, "must be at most 90s"));
    for (name, ranges) in
        [("sourceRanges", &spec.access.source_ranges), ("trustedProxies", &spec.access.trusted_proxies)]
    {
        for (index, range) in ranges.iter().enumerate() {
            let message = "expected an address, or a range such as 160.79.106.0/24";
            check(&format!("access.{name}[{index}]"), require(address_range(range).is_some(), message));
        }
    }
    for (name, selector) in
        [("selector", Some(&spec.rules.selector)), ("namespaceSelector", spec.rules.namespace_selector.as_ref())]
    {
        let message = "operators are In and NotIn, with values, and Exists and DoesNotExist";
        check(&format!("rules.{name}"), require(selector.is_none_or(|selector| parse(selector).is_some()), message));
    }
    for (index, server) in spec.rules.external_servers.iter().enumerate() {
        let is_plain = require(!server.contains('*'), "there are no wildcards; a URL allows every path below its own");
        check(&format!("rules.externalServers[{index}]"), is_plain.and(check_url(server)));
    }
    if let Some(token) = &spec.rotation_token {
        let header = token.header.to_lowercase();
        let is_free = !["webhook-", "x-forwarded-", "proxy-"].iter().any(|taken| header.starts_with(taken));
        check("rotationToken.header", require(is_free, "Anthropic does not send webhook-* or proxy headers of yours"));
    }
    for application in spec.recovery.keys() {
        let typo = lints::typo_of(application, APPLICATIONS);
        check(&format!("recovery.{application}"), typo.as_deref().map_or(Ok(()), Err));
    }
    check("tls.issuerRef", require(spec.tls.issuer_ref.is_none() || spec.expose.host.is_some(), "needs expose.host"));
    if let Some(database) = &spec.database {
        check(
            "database.retention",
            require(database.retention.0 >= MIN_RETENTION, "must be at least 1d; `m` means minutes"),
        );
        check("database.caBundle", check_ca_bundle(database.ca_bundle.as_deref()));
    }
    if let Some(anthropic) = &spec.anthropic {
        check("anthropic.url", anthropic.url.as_deref().map_or(Ok(()), check_url));
        check("anthropic.caBundle", check_ca_bundle(anthropic.ca_bundle.as_deref()));
    }
    problems.extend(check_audit(&spec.audit));
    if serde_json::to_vec(spec).is_ok_and(|json| json.len() > MAX_SPEC_BYTES) {
        let limit = MAX_SPEC_BYTES >> 10;
        problems.push(Problem::new(
            "spec",
            format!("takes more than {limit} KiB as JSON; shorten its `caBundle`s or `pod`"),
        ));
    }
    problems
}

/// Reads a range in CIDR notation, or a single address.
pub fn address_range(text: &str) -> Option<IpNet> {
    text.parse().ok().or_else(|| text.parse::<IpAddr>().ok().map(IpNet::from))
}

/// Whether the endpoint's selectors take this rule. Its own namespace always counts. Whether another one
/// is allowed is the operator's decision.
pub fn selects(endpoint: &HookEndpoint, rule: &ObjectMeta, rule_namespace_labels: &BTreeMap<String, String>) -> bool {
    let selection = &endpoint.spec.rules;
    let takes = |selector, labels| parse(selector).is_some_and(|selector| selector.matches(labels));
    let no_labels = BTreeMap::new();
    let in_scope = rule.namespace == endpoint.metadata.namespace
        || selection.namespace_selector.as_ref().is_some_and(|selector| takes(selector, rule_namespace_labels));
    in_scope && takes(&selection.selector, rule.labels.as_ref().unwrap_or(&no_labels))
}

fn parse(selector: &LabelSelector) -> Option<Selector> {
    selector.clone().try_into().ok()
}
