//! Finding the statuses that are no longer true.

use std::{sync::Arc, time::Duration};

use hookgate_crds::Condition;
use jiff::Timestamp;
use k8s_openapi::api::core::v1::ObjectReference;
use kube::Resource;
use serde_json::{Value, json};

use super::{
    conditions::{News, is_ready, news},
    data_index, endpoint, exception, rule, secret_ref,
    view::View,
};
use crate::{
    cache::{Custom, Guarded},
    leadership::Leadership,
};

pub(super) struct Write {
    /// The object, with the `resourceVersion` that the status was worked out from.
    pub object: ObjectReference,
    /// The path of its collection on the API server.
    pub path: String,
    pub patch: Value,
    pub news: Vec<News>,
}

/// An endpoint's values for the metrics.
pub(super) struct Gauges {
    pub endpoint: String,
    pub is_ready: bool,
    pub rules_rejected: i32,
}

#[derive(Default)]
pub(super) struct Plan {
    pub writes: Vec<Write>,
    pub gauges: Vec<Gauges>,
    /// How soon a PolicyException expires, which changes its status with no event.
    pub next_expiry: Option<Duration>,
}

/// The writes that `is_due` allows, endpoints first. No further exception or rule is looked at once there are `limit`.
pub(super) fn plan(leadership: &Leadership, is_due: impl Fn(&Write) -> bool, limit: usize) -> Plan {
    let Leadership { cache, config, .. } = leadership;
    let (mut plan, mut views) = (Plan::default(), Vec::new());
    let running = leadership.endpoints.read(Clone::clone);

    for resource in readable(leadership, cache.endpoints.store.state()).filter(|resource| !resource.is_terminating()) {
        let Some(endpoint) = running.get(&resource.key).filter(|found| found.owner.uid == *resource.revision.uid)
        else {
            // Its loops are about to start. Until then it has looked at no rule, and no other status may assume so.
            views.push(View { key: resource.key.clone(), ..View::default() });
            continue;
        };
        let view = View::of(endpoint, leadership);
        let status = endpoint::status(&view, resource.revision.generation, &resource.status, config);
        let truth = status.as_ref().unwrap_or(&resource.status);
        let (is_ready, rules_rejected) = (is_ready(&truth.conditions), truth.rules.rejected);
        plan.gauges.push(Gauges { endpoint: view.key.to_string(), is_ready, rules_rejected });
        plan.writes.extend(write(&resource, status, |status| &status.conditions).filter(&is_due));
        views.push(view);
    }
    views.sort_by(|a, b| a.key.cmp(&b.key));
    // The endpoints that may select a namespace's rules.
    let sharing =
        |namespace: &str| Vec::from_iter(views.iter().filter(|view| config.shares(namespace, &view.key.namespace)));

    let within = |namespace: &str| Vec::from_iter(views.iter().filter(|view| view.key.namespace == namespace));

    for resource in readable(leadership, cache.data_indexes.store.state()) {
        let status = data_index::status(&resource, &within(&resource.key.namespace));
        plan.writes.extend(write(&resource, status, |status| &status.conditions).filter(&is_due));
    }

    for resource in readable(leadership, cache.secrets.refs.store.state()) {
        let neighbours = within(&resource.key.namespace);
        let status = secret_ref::status(&resource, cache.secrets.source(&resource), &neighbours);
        plan.writes.extend(write(&resource, status, |status| &status.conditions).filter(&is_due));
    }

    // Before the rules, since someone is locked out until an exception is Active.
    let (exceptions, now) = (cache.exceptions.store.state(), Timestamp::now());
    let ends = exceptions.iter().filter_map(|exception| Some(exception.spec.as_ref().ok()?.until));
    plan.next_expiry = ends.filter(|until| *until > now).min().map(|until| until.duration_since(now).unsigned_abs());
    for resource in readable(leadership, exceptions).filter(|resource| !resource.is_terminating()) {
        if plan.writes.len() >= limit {
            break;
        }
        let status = exception::status(&resource, &sharing(&resource.key.namespace), now);
        plan.writes.extend(write(&resource, status, |status| &status.conditions).filter(&is_due));
    }

    // Edited rules first: their authors are waiting.
    let mut rules = cache.rules.store.state();
    rules.sort_by_key(|rule| {
        (rule.status.observed_generation == rule.revision.generation, rule.revision.generation == 1)
    });
    for resource in readable(leadership, rules) {
        if plan.writes.len() >= limit {
            break;
        }
        let validated = leadership.validated.read(|validated| validated.get(&resource.revision).cloned());
        let status = rule::status(&resource, &sharing(&resource.key.namespace), validated);
        plan.writes.extend(write(&resource, status, |status| &status.conditions).filter(&is_due));
    }
    plan
}

/// Leaves out those in a namespace of which the cache may hold only part.
fn readable<K: Custom>(leadership: &Leadership, all: Vec<Arc<Guarded<K>>>) -> impl Iterator<Item = Arc<Guarded<K>>> {
    all.into_iter().filter(|resource| !leadership.cache.listings.is_forbidden(&resource.key.namespace))
}

fn write<K: Custom>(
    resource: &Guarded<K>,
    status: Option<K::Status>,
    conditions: fn(&K::Status) -> &[Condition],
) -> Option<Write> {
    let status = status.filter(|status| *status != resource.status)?;
    let mut patch = json!(status);
    null_removed(&mut patch, &json!(resource.status));
    let version = &resource.metadata.resource_version;
    Some(Write {
        object: ObjectReference { resource_version: version.clone(), ..resource.object_ref(&()) },
        path: K::url_path(&(), Some(&resource.key.namespace)),
        patch: json!({"metadata": {"resourceVersion": version}, "status": patch}),
        news: news(conditions(&resource.status), conditions(&status)),
    })
}

/// A merge patch removes a field only if told to.
fn null_removed(patch: &mut Value, before: &Value) {
    let (Some(patch), Some(before)) = (patch.as_object_mut(), before.as_object()) else { return };
    for (field, before) in before {
        null_removed(patch.entry(field).or_insert(Value::Null), before);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_patch_removes_fields_at_any_depth() {
        let mut patch = json!({"anthropic": {"enabled": true}});
        null_removed(&mut patch, &json!({"url": "a", "anthropic": {"enabled": false, "shadow": true}}));
        assert_eq!(patch, json!({"url": null, "anthropic": {"enabled": true, "shadow": null}}));
    }
}
