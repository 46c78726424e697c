//! The workers. No rule, key or setting is in the template, so changing one restarts no pod, unless it needs a volume.

use std::collections::BTreeMap;

use hookgate_sync::TOKEN_AUDIENCE;
use k8s_openapi::{
    api::{
        apps::v1::{Deployment, DeploymentSpec, DeploymentStrategy, RollingUpdateDeployment},
        core::v1::{
            Container, ContainerPort, EnvVar, EnvVarSource, HTTPGetAction, KeyToPath, ObjectFieldSelector, PodSpec,
            PodTemplateSpec, Probe, ProjectedVolumeSource, SecretProjection, SecretVolumeSource,
            ServiceAccountTokenProjection, TopologySpreadConstraint, Volume, VolumeMount, VolumeProjection,
        },
    },
    apimachinery::pkg::{apis::meta::v1::ObjectMeta, util::intstr::IntOrString},
};

use super::{
    blueprint::{Blueprint, WORKER_PORT},
    child::Child,
    pod::{self, MOUNTS},
    resources::{self, INDEX_COPIES},
};
use crate::names::{INDEX_ROOM_ANNOTATION, WORKER_CONTAINER, shard_files, strings};

const ADMIN_PORT: i32 = 9090;
const INDEX_VOLUME: &str = "indexes";
/// Covers the longest `drain.delay`, so that the delay can change without a restart.
const GRACE_SECONDS: i64 = 120;
/// Istio's sidecar would leave 5 s into the drain. This covers the longest delay and the longest deadline after it.
const ISTIO_DRAIN: (&str, &str) = ("proxy.istio.io/config", "terminationDrainDuration: 100s");
/// Azure's webhook ignores the service account's annotation unless the pod has this label.
const AZURE_LABEL: (&str, &str) = ("azure.workload.identity/use", "true");
const AZURE_ANNOTATION: &str = "azure.workload.identity/client-id";
/// The shortest life that Kubernetes gives a token.
const TOKEN_SECONDS: i64 = 600;
/// A token dies with its account, and the kubelet renews it only when it is old. So a new account gets new pods.
const ACCOUNT_ANNOTATION: &str = "hookgate.dev/service-account-uid";

/// The number of replicas is left out: it is the autoscaler's.
pub(super) fn build(blueprint: &Blueprint) -> Child {
    let surge = RollingUpdateDeployment {
        max_unavailable: Some(IntOrString::Int(0)),
        max_surge: Some(IntOrString::String("25%".into())),
    };
    let spec = DeploymentSpec {
        selector: blueprint.workers(),
        revision_history_limit: Some(3),
        paused: Some(false),
        strategy: Some(DeploymentStrategy { type_: Some("RollingUpdate".into()), rolling_update: Some(surge) }),
        template: PodTemplateSpec { metadata: Some(pod_metadata(blueprint)), spec: Some(pod_spec(blueprint)) },
        ..Default::default()
    };
    let deployment = Deployment { metadata: blueprint.metadata(), spec: Some(spec), status: None };
    Child { min_replicas: Some(blueprint.spec.scaling.min_replicas), ..Child::new(deployment) }
}

/// The user's entries win over those for other projects, and lose to the operator's own.
fn pod_metadata(blueprint: &Blueprint) -> ObjectMeta {
    let pod = &blueprint.spec.pod;
    let is_on_azure = pod.service_account_annotations.contains_key(AZURE_ANNOTATION);
    let mut labels = if is_on_azure { strings([AZURE_LABEL]) } else { BTreeMap::new() };
    labels.extend(pod.labels.clone());
    labels.extend(blueprint.owner.labels());
    let mut annotations = strings([ISTIO_DRAIN]);
    annotations.extend(pod.annotations.clone());
    annotations.extend(blueprint.account_uid.clone().map(|uid| (ACCOUNT_ANNOTATION.to_owned(), uid)));
    annotations.remove(INDEX_ROOM_ANNOTATION);
    if blueprint.index_room > 0 {
        annotations.insert(INDEX_ROOM_ANNOTATION.to_owned(), blueprint.index_room.to_string());
    }
    ObjectMeta { labels: Some(labels), annotations: Some(annotations), ..Default::default() }
}

fn pod_spec(blueprint: &Blueprint) -> PodSpec {
    let pod = &blueprint.spec.pod;
    PodSpec {
        service_account_name: Some(blueprint.name().into()),
        termination_grace_period_seconds: Some(GRACE_SECONDS),
        affinity: pod.affinity.clone(),
        priority_class_name: pod.priority_class_name.clone(),
        topology_spread_constraints: Some(spread(blueprint)),
        containers: vec![container(blueprint)],
        volumes: Some(volumes(blueprint)),
        ..pod::spec(blueprint)
    }
}

fn spread(blueprint: &Blueprint) -> Vec<TopologySpreadConstraint> {
    let across = |topology: &str| TopologySpreadConstraint {
        topology_key: topology.into(),
        max_skew: 1,
        when_unsatisfiable: "ScheduleAnyway".into(),
        label_selector: Some(blueprint.workers()),
        // Old pods must not count, or a rollout leaves the new ones bunched.
        match_label_keys: Some(vec!["pod-template-hash".into()]),
        ..Default::default()
    };
    match &blueprint.spec.pod.topology_spread_constraints[..] {
        [] => vec![across("kubernetes.io/hostname"), across("topology.kubernetes.io/zone")],
        own => own.to_vec(),
    }
}

fn volumes(blueprint: &Blueprint) -> Vec<Volume> {
    let named = |name: &str| Volume { name: name.into(), ..Default::default() };
    let secret = |name, items| Some(SecretVolumeSource { secret_name: Some(name), items, ..Default::default() });
    let token = ServiceAccountTokenProjection {
        path: "token".into(),
        audience: Some(TOKEN_AUDIENCE.into()),
        expiration_seconds: Some(TOKEN_SECONDS),
    };
    let sources = Some(vec![VolumeProjection { service_account_token: Some(token), ..Default::default() }]);
    let bundle = match blueprint.has_groups {
        true => Volume { projected: Some(bundle_with_groups(blueprint)), ..named("bundle") },
        false => Volume { secret: secret(blueprint.owner.bundle_secret().name, None), ..named("bundle") },
    };
    let mut volumes = vec![
        Volume { empty_dir: Some(Default::default()), ..named("tmp") },
        bundle,
        Volume { projected: Some(ProjectedVolumeSource { sources, ..Default::default() }), ..named("token") },
    ];
    if let Some(name) = blueprint.tls_secret() {
        // Only these keys, so that naming some other Secret mounts nothing of it.
        let items =
            ["tls.crt", "tls.key"].map(|key| KeyToPath { key: key.into(), path: key.into(), ..Default::default() });
        volumes.push(Volume { secret: secret(name, Some(items.into())), ..named("tls") });
    }
    if blueprint.index_room > 0 {
        // With no `sizeLimit`, which evicts the pod. The worker itself refuses an index over its `maxSize`.
        volumes.push(Volume { empty_dir: Some(Default::default()), ..named(INDEX_VOLUME) });
    }
    volumes
}

/// Every shard that there could be, so that groups which grow restart no pod.
fn bundle_with_groups(blueprint: &Blueprint) -> ProjectedVolumeSource {
    let source = |name, items: Option<Vec<KeyToPath>>| {
        let secret = SecretProjection { name, optional: Some(items.is_some()), items };
        VolumeProjection { secret: Some(secret), ..Default::default() }
    };
    let shards = shard_files().into_iter().flatten().map(|file| {
        let name = blueprint.owner.shard_secret(&file).name;
        source(name, Some(vec![KeyToPath { key: file.clone(), path: file, mode: None }]))
    });
    let sources = std::iter::once(source(blueprint.owner.bundle_secret().name, None)).chain(shards);
    ProjectedVolumeSource { sources: Some(sources.collect()), default_mode: None }
}

fn container(blueprint: &Blueprint) -> Container {
    let mount = |Volume { name, empty_dir, .. }| match empty_dir {
        Some(_) => VolumeMount { mount_path: format!("/{name}"), name, ..Default::default() },
        None => {
            VolumeMount { mount_path: format!("{MOUNTS}/{name}"), name, read_only: Some(true), ..Default::default() }
        }
    };
    let port = |name: &str, container_port| ContainerPort {
        name: Some(name.into()),
        protocol: Some("TCP".into()),
        container_port,
        ..Default::default()
    };
    Container {
        env: Some(environment(blueprint)),
        ports: Some(vec![port("hook", WORKER_PORT), port("admin", ADMIN_PORT)]),
        // Slow to fail: if every pod is deleted at once, kube-proxy uses the draining ones only for as long as they pass.
        readiness_probe: Some(probe("/readyz", 2, 8)),
        liveness_probe: Some(probe("/livez", 10, 6)),
        resources: Some(resources::with_indexes(resources::complete(&blueprint.spec.pod), blueprint.index_room)),
        volume_mounts: Some(volumes(blueprint).into_iter().map(mount).collect()),
        ..pod::container(blueprint, WORKER_CONTAINER, arguments(blueprint))
    }
}

fn probe(path: &str, period_seconds: i32, failures: i32) -> Probe {
    let port = IntOrString::String("admin".into());
    Probe {
        http_get: Some(HTTPGetAction { path: Some(path.into()), port, ..Default::default() }),
        period_seconds: Some(period_seconds),
        timeout_seconds: Some(3),
        failure_threshold: Some(failures),
        ..Default::default()
    }
}

fn arguments(blueprint: &Blueprint) -> Vec<String> {
    let mut arguments = vec![
        "serve".to_owned(),
        format!("--listen=[::]:{WORKER_PORT}"),
        format!("--admin-listen=[::]:{ADMIN_PORT}"),
        format!("--operator=https://{}:{}", blueprint.config.host(), blueprint.config.sync_port),
        format!("--bundle-dir={MOUNTS}/bundle"),
        format!("--token-file={MOUNTS}/token/token"),
    ];
    if blueprint.spec.tls.plain_http {
        arguments.push("--plain-http".to_owned());
    } else {
        arguments.extend([format!("--tls-cert={MOUNTS}/tls/tls.crt"), format!("--tls-key={MOUNTS}/tls/tls.key")]);
    }
    arguments
}

fn environment(blueprint: &Blueprint) -> Vec<EnvVar> {
    // Kubernetes would expand $(NAME).
    let literal =
        |name: &str, value: &str| EnvVar { name: name.into(), value: Some(value.replace('$', "$$")), value_from: None };
    let pod_name = ObjectFieldSelector { api_version: Some("v1".into()), field_path: "metadata.name".into() };
    let value_from = Some(EnvVarSource { field_ref: Some(pod_name), ..Default::default() });
    let mut ours = vec![
        literal("HOOKGATE_ENDPOINT", &blueprint.owner.key.to_string()),
        EnvVar { name: "HOOKGATE_POD".into(), value: None, value_from },
    ];
    if blueprint.index_room > 0 {
        ours.push(literal("HOOKGATE_INDEX_DIR", &format!("/{INDEX_VOLUME}")));
        ours.push(literal("HOOKGATE_INDEX_MEMORY", &blueprint.index_room.saturating_mul(INDEX_COPIES).to_string()));
    }
    // As in Kubernetes, the last of two variables with one name wins.
    let own = blueprint.spec.pod.env.iter().map(|variable| literal(&variable.name, &variable.value));
    let by_name: BTreeMap<_, _> = own.chain(ours).map(|variable| (variable.name.clone(), variable)).collect();
    by_name.into_values().collect()
}
