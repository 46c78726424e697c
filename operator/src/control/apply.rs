//! Between the cluster and the pure functions in [`crate::children`]: their inputs, and applying what they give.

use std::sync::Arc;

use hookgate_crds::HookEndpointSpec;
use k8s_openapi::api::apps::v1::Deployment;
use kube::{
    Api, ResourceExt,
    api::{DeleteParams, DynamicObject, Patch, PatchParams, Preconditions},
};

use super::shards;
use crate::{
    api::{ApiError, Cluster, Failure, call, unless_outdated},
    children::{
        Blueprint, CHILD_KINDS, Child, ChildKind, Proxy,
        live::{self, Mode, Requests},
    },
    leadership::Leadership,
    names::{MANAGER, Owner, index_room},
    not_ready::{NotReady, Reason},
};

pub(super) fn blueprint(leadership: &Leadership, owner: &Owner, spec: Arc<HookEndpointSpec>) -> Blueprint {
    let cache = &leadership.cache;
    let console_url = spec.database.as_ref().and_then(|database| {
        let secret_ref = database.console_url_ref.as_ref().unwrap_or(&database.url_ref);
        cache.secrets.token(&owner.key.namespace, secret_ref).ok()
    });
    // Until a new leader has resolved the rules, the pods keep the room that they have.
    let wanted_room = leadership.endpoint(&owner.key).and_then(|endpoint| endpoint.keys.get()?.index_room);
    let present_room = || {
        let deployment: Deployment = live::parse(&*cache.child(owner, ChildKind::DEPLOYMENT, &owner.key.name)?).ok()?;
        Some(index_room(&deployment.spec?.template.metadata?))
    };
    Blueprint {
        console_url,
        index_room: wanted_room.or_else(present_room).unwrap_or_default(),
        has_groups: spec.anthropic.is_some() || shards::exist(leadership, owner),
        config: leadership.config.clone(),
        owner: owner.clone(),
        proxy: spec
            .expose
            .ingress
            .as_ref()
            .and_then(|ingress| Proxy::of(ingress, |name| cache.ingress_controller(name))),
        absent: CHILD_KINDS.iter().copied().filter(|kind| !cache.listings.is_installed(kind.name)).collect(),
        roots: leadership.certificates().authority.certificate.clone(),
        spec,
        serving: None,
        account_uid: None,
    }
}

/// Server-side applies `child`, without taking what is someone else's. `former` is what it was last seen as.
pub(super) async fn apply(
    cluster: &Cluster,
    owner: &Owner,
    child: &Child,
    former: Option<&DynamicObject>,
    mode: Mode,
) -> Result<DynamicObject, NotReady> {
    let (api, kind, name) = (api(cluster, owner, child.kind), child.kind.name, &child.name);
    let live = call(format!("read {kind} {name}"), api.get_opt(name)).await.map_err(explain)?;
    live.iter().try_for_each(|live| live::check_owner(child.kind, &live.metadata, owner))?;
    let Requests { repair, apply } = live::requests(child, live.as_ref(), former, mode).map_err(NotReady::internal)?;

    let mut params = PatchParams { dry_run: mode == Mode::DryRun, ..PatchParams::apply(MANAGER) };
    if let Some(repair) = repair {
        cluster.write("patch", kind, name, api.patch(name, &params, &Patch::Merge(repair))).await.map_err(explain)?;
    }
    // Without force, an object that someone creates at this very moment conflicts instead of being taken over.
    params.force = live.is_some();
    cluster.write("apply", kind, name, api.patch(name, &params, &Patch::Apply(apply))).await.map_err(explain)
}

/// Deletes this very object, and not a successor of the same name.
pub(super) async fn delete(
    cluster: &Cluster,
    owner: &Owner,
    kind: ChildKind,
    child: &DynamicObject,
) -> Result<(), ApiError> {
    let preconditions = Some(Preconditions { uid: child.uid(), resource_version: None });
    let (name, params) = (child.name_any(), DeleteParams { preconditions, ..DeleteParams::background() });
    unless_outdated(cluster.write("delete", kind.name, &name, api(cluster, owner, kind).delete(&name, &params)).await)?;
    tracing::info!(kind = kind.name, name, "deleted a child that is no longer asked for");
    Ok(())
}

fn api(cluster: &Cluster, owner: &Owner, kind: ChildKind) -> Api<DynamicObject> {
    Api::namespaced_with(cluster.client.clone(), &owner.key.namespace, &kind.resource())
}

fn explain(error: ApiError) -> NotReady {
    match error.failure {
        Failure::Unanswered => NotReady::waiting(Reason::ApiUnreachable, error.to_string()),
        Failure::Invalid => NotReady::stalled(Reason::InvalidSpec, error.to_string()),
        Failure::Refused => NotReady::waiting(Reason::Refused, error.to_string()),
        Failure::Outdated | Failure::Other => error.into(),
    }
}
