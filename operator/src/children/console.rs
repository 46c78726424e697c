//! The console: one pod that holds the database's URL and nothing else, and listens on loopback only.
//!
//! It is a StatefulSet because a role can allow `kubectl port-forward` only by a pod's name, which must then never change.

use std::collections::BTreeMap;

use k8s_openapi::{
    ByteString,
    api::{
        apps::v1::{StatefulSet, StatefulSetSpec},
        core::v1::{
            Affinity, Container, ExecAction, PodSpec, PodTemplateSpec, Probe, ResourceRequirements, Secret,
            SecretVolumeSource, Volume, VolumeMount,
        },
    },
    apimachinery::pkg::{
        api::resource::Quantity,
        apis::meta::v1::{LabelSelector, ObjectMeta},
    },
};

use super::{
    blueprint::Blueprint,
    child::Child,
    pod::{self, MOUNTS, PROGRAM},
};
use crate::names::{COMPONENT_LABEL, CONSOLE_LABEL, operator_labels, strings};

const NAME: &str = "console";
const VOLUME: &str = "database";
const URL_FILE: &str = "url";
const CA_FILE: &str = "ca.crt";

/// The console reads these files again, so a new password restarts nothing.
pub(super) fn secret(blueprint: &Blueprint) -> Option<Child> {
    let (database, url) = (blueprint.spec.database.as_ref()?, blueprint.console_url.as_ref()?);
    let files = [(URL_FILE, Some(&url.0)), (CA_FILE, database.ca_bundle.as_ref())];
    let data = files.into_iter().filter_map(|(name, text)| Some((name.to_owned(), ByteString(text?.clone().into()))));
    Some(Child::new(Secret { metadata: metadata(blueprint), data: Some(data.collect()), ..Default::default() }))
}

pub(super) fn build(blueprint: &Blueprint) -> Option<Child> {
    let database = blueprint.spec.database.as_ref()?;
    let selector = strings([(COMPONENT_LABEL, NAME), (CONSOLE_LABEL, blueprint.name())]);
    // A mesh, or a policy on who may reach the database, goes by these.
    let own = &blueprint.spec.pod;
    let labels = own.labels.clone().into_iter().chain(operator_labels()).chain(selector.clone()).collect();
    let spec = StatefulSetSpec {
        replicas: Some(1),
        revision_history_limit: Some(1),
        selector: LabelSelector { match_labels: Some(selector), match_expressions: None },
        // Kubernetes 1.30 demands the name, but not that such a Service exists.
        service_name: blueprint.owner.console().into(),
        // Otherwise a pod that cannot start is never replaced by the edit that mends it.
        pod_management_policy: Some("Parallel".into()),
        template: PodTemplateSpec {
            metadata: Some(ObjectMeta {
                labels: Some(labels),
                annotations: Some(own.annotations.clone()),
                ..Default::default()
            }),
            spec: Some(pod_spec(blueprint, database.ca_bundle.is_some())),
        },
        ..Default::default()
    };
    Some(Child::new(StatefulSet { metadata: metadata(blueprint), spec: Some(spec), status: None }))
}

fn metadata(blueprint: &Blueprint) -> ObjectMeta {
    let mut metadata = blueprint.owner.child_metadata(&blueprint.owner.console());
    metadata.labels.get_or_insert_default().insert(COMPONENT_LABEL.into(), NAME.into());
    metadata
}

/// It does not get the workers' service account, whose cloud identity may open the archive.
fn pod_spec(blueprint: &Blueprint, has_ca: bool) -> PodSpec {
    let nodes = blueprint.spec.pod.affinity.as_ref().and_then(|affinity| affinity.node_affinity.clone());
    let secret = SecretVolumeSource { secret_name: Some(blueprint.owner.console()), ..Default::default() };
    PodSpec {
        affinity: nodes.map(|nodes| Affinity { node_affinity: Some(nodes), ..Default::default() }),
        containers: vec![container(blueprint, has_ca)],
        volumes: Some(vec![Volume { name: VOLUME.into(), secret: Some(secret), ..Default::default() }]),
        ..pod::spec(blueprint)
    }
}

fn container(blueprint: &Blueprint, has_ca: bool) -> Container {
    let mount_path = format!("{MOUNTS}/{VOLUME}");
    let mut arguments = vec![
        NAME.to_owned(),
        format!("--endpoint={}", blueprint.owner.key),
        format!("--database-url-file={mount_path}/{URL_FILE}"),
    ];
    arguments.extend(has_ca.then(|| format!("--database-ca-file={mount_path}/{CA_FILE}")));
    let amounts = |given: BTreeMap<_, _>| Some(given.into_iter().map(|(name, text)| (name, Quantity(text))).collect());
    Container {
        resources: Some(ResourceRequirements {
            requests: amounts(strings([("cpu", "10m"), ("memory", "32Mi")])),
            limits: amounts(strings([("memory", "256Mi")])),
            claims: None,
        }),
        // The kubelet cannot reach the pod's loopback.
        liveness_probe: Some(Probe {
            exec: Some(ExecAction { command: Some([PROGRAM, NAME, "--probe"].map(Into::into).into()) }),
            period_seconds: Some(30),
            timeout_seconds: Some(10),
            ..Default::default()
        }),
        volume_mounts: Some(vec![VolumeMount {
            name: VOLUME.into(),
            mount_path,
            read_only: Some(true),
            ..Default::default()
        }]),
        ..pod::container(blueprint, NAME, arguments)
    }
}
