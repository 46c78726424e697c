//! A pod that an endpoint's Service selects.

use jiff::Timestamp;
use k8s_openapi::{
    api::core::v1::{ContainerStatus, Pod, PodCondition, PodStatus, ResourceRequirements},
    apimachinery::pkg::apis::meta::v1::ObjectMeta,
};
use serde::Deserialize;

use super::watch::Cached;
use crate::{
    children::INDEX_COPIES,
    names::{WORKER_CONTAINER, index_room},
};

#[derive(kube::Resource, Clone, Debug, Default, Deserialize)]
#[resource(inherit = Pod)]
pub(crate) struct WorkerPod {
    pub metadata: ObjectMeta,
    #[serde(default)]
    spec: Spec,
    #[serde(default)]
    status: PodStatus,
}

/// All that is kept of a pod's spec.
#[derive(Clone, Debug, Default, Deserialize)]
struct Spec {
    containers: Vec<ContainerResources>,
}

#[derive(Clone, Debug, Deserialize)]
struct ContainerResources {
    name: String,
    #[serde(default)]
    resources: ResourceRequirements,
}

/// Why a pod is not ready, the most telling cause first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Trouble {
    /// In words that stay the same from one of the kubelet's tries to the next, so that the status does too.
    Fault(String),
    /// A pod's status says no more than this while a Secret that it mounts is missing.
    Creating,
    Running,
}

impl Cached for WorkerPod {}

impl WorkerPod {
    pub(crate) fn name(&self) -> &str {
        self.metadata.name.as_deref().unwrap_or_default()
    }

    pub(crate) fn uid(&self) -> &str {
        self.metadata.uid.as_deref().unwrap_or_default()
    }

    pub(crate) fn is_ready(&self) -> bool {
        self.condition("Ready").is_some_and(|ready| ready.status == "True")
    }

    pub(crate) fn is_terminating(&self) -> bool {
        self.metadata.deletion_timestamp.is_some()
    }

    /// The bytes of data indexes that it has room for, if the pod serves or is still draining.
    pub(crate) fn serving_index_room(&self) -> Option<u64> {
        // A pod on a lost node stays listed after its grace period, and must not hold up a rule for ever.
        let is_draining = self.metadata.deletion_timestamp.as_ref().is_some_and(|end| end.0 > Timestamp::now());
        (self.is_ready() || is_draining).then(|| index_room(&self.metadata))
    }

    /// The worker's memory limit less what is meant for indexes, if the pod serves or is still draining.
    pub(crate) fn serving_memory(&self) -> Option<u64> {
        let worker = self.spec.containers.iter().find(|container| container.name == WORKER_CONTAINER)?;
        let limit = worker.resources.limits.as_ref()?.get("memory")?;
        let for_indexes = self.serving_index_room()?.saturating_mul(INDEX_COPIES);
        Some(hookgate_crds::parse_size(&limit.0)?.saturating_sub(for_indexes))
    }

    pub(crate) fn trouble(&self) -> Option<Trouble> {
        // An evicted pod stays listed long after it was replaced.
        if self.status.phase.as_deref() == Some("Failed") {
            return None;
        }
        if let Some(why) = self.condition("PodScheduled").and_then(|scheduled| scheduled.message.as_ref()) {
            return Some(Trouble::Fault(format!("cannot be scheduled: {}", why.trim_end_matches('.'))));
        }
        let containers = self.status.container_statuses.iter().flatten();
        containers.filter(|container| !container.ready).map(container_trouble).min()
    }

    fn condition(&self, kind: &str) -> Option<&PodCondition> {
        self.status.conditions.iter().flatten().find(|condition| condition.type_ == kind)
    }
}

fn container_trouble(container: &ContainerStatus) -> Trouble {
    let mut states = container.state.iter().chain(&container.last_state);
    let ended = states.find_map(|state| state.terminated.as_ref()?.reason.as_deref());
    let waiting = container.state.as_ref().and_then(|state| state.waiting.as_ref()?.reason.as_deref());
    match (waiting, ended) {
        (Some("ErrImagePull" | "ImagePullBackOff" | "ErrImageNeverPull" | "InvalidImageName"), _) => {
            Trouble::Fault(format!("cannot pull the image {}", container.image))
        }
        (_, Some(reason)) => Trouble::Fault(format!("has stopped ({reason}); see its log")),
        (Some("ContainerCreating" | "PodInitializing"), _) => Trouble::Creating,
        (Some(reason), _) => Trouble::Fault(format!("does not start ({reason})")),
        (None, None) => Trouble::Running,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn only_the_memory_of_a_serving_worker_counts() {
        let container = |name, memory| json!({"name": name, "resources": {"limits": {"memory": memory}}});
        let spec = json!({"containers": [container("istio-proxy", "128Mi"), container("worker", "1Gi")]});
        let memory = Some((1 << 30) - 200);
        for (ready, deleted, expected) in [
            ("True", None, memory),
            ("False", None, None),
            ("False", Some("2999-01-01T00:00:00Z"), memory),
            ("False", Some("2020-01-01T00:00:00Z"), None),
        ] {
            let annotations = json!({crate::names::INDEX_ROOM_ANNOTATION: "100"});
            let metadata = json!({"annotations": annotations, "deletionTimestamp": deleted});
            let status = json!({"conditions": [{"type": "Ready", "status": ready}]});
            let pod: WorkerPod =
                serde_json::from_value(json!({"metadata": metadata, "spec": spec, "status": status})).unwrap();
            assert_eq!(pod.serving_memory(), expected);
        }
    }

    #[test]
    fn a_fault_reads_the_same_through_every_retry_and_beside_a_sidecar() {
        let of = |mut worker: Value| {
            worker["image"] = "hookgate:9".into();
            let status = json!({"containerStatuses": [{"name": "istio-proxy", "ready": true}, worker]});
            WorkerPod { status: serde_json::from_value(status).unwrap(), ..WorkerPod::default() }.trouble()
        };
        let fault = |text: &str| Some(Trouble::Fault(text.into()));
        let waiting = |reason| json!({"waiting": {"reason": reason}});
        for reason in ["ErrImagePull", "ImagePullBackOff"] {
            assert_eq!(of(json!({"state": waiting(reason)})), fault("cannot pull the image hookgate:9"));
        }
        let killed = json!({"terminated": {"reason": "OOMKilled"}});
        for state in [killed.clone(), waiting("CrashLoopBackOff"), json!({"running": {}})] {
            assert_eq!(of(json!({"state": state, "lastState": killed})), fault("has stopped (OOMKilled); see its log"));
        }
        assert_eq!(of(json!({"ready": true, "lastState": killed})), None);
    }
}
