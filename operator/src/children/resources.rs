//! The worker's requests and limits.

use hookgate_crds::{Pod, parse_size};
use k8s_openapi::{api::core::v1::ResourceRequirements, apimachinery::pkg::api::resource::Quantity};

const CPU_REQUEST: &str = "250m";
const MEMORY: &str = "512Mi";
/// While an index is swapped, a pod holds the old one and the new.
pub(crate) const INDEX_COPIES: u64 = 2;

/// Fills in what the autoscaler and the memory budget cannot do without: a CPU request and a memory limit.
///
/// There is no CPU limit, since throttling delays verdicts. Kubernetes takes a missing request from its limit.
pub(super) fn complete(pod: &Pod) -> ResourceRequirements {
    let mut resources = pod.resources.clone().unwrap_or_default();
    let (requests, limits) = (resources.requests.get_or_insert_default(), resources.limits.get_or_insert_default());
    if !limits.contains_key("cpu") {
        requests.entry("cpu".to_owned()).or_insert_with(|| Quantity(CPU_REQUEST.to_owned()));
    }
    if !limits.contains_key("memory") {
        let request = requests.entry("memory".to_owned()).or_insert_with(|| Quantity(MEMORY.to_owned()));
        let limit = if pod.memory_limit() > Pod::default().memory_limit() { &request.0 } else { MEMORY };
        limits.insert("memory".to_owned(), Quantity(limit.to_owned()));
    }
    resources
}

/// Adds disk and memory for `room` bytes of data indexes. They are mapped files, and so count as both.
pub(super) fn with_indexes(mut resources: ResourceRequirements, room: u64) -> ResourceRequirements {
    if room == 0 {
        return resources;
    }
    let (requests, limits) = (resources.requests.get_or_insert_default(), resources.limits.get_or_insert_default());
    let swapping = room.saturating_mul(INDEX_COPIES);
    for (name, requested) in [("memory", room), ("ephemeral-storage", swapping)] {
        if !limits.contains_key(name) {
            requests.entry(name.to_owned()).or_insert_with(|| Quantity("0".to_owned()));
        }
        for (amount, more) in [(requests.get_mut(name), requested), (limits.get_mut(name), swapping)] {
            if let Some(Quantity(text)) = amount
                && let Some(bytes) = parse_size(text)
            {
                *text = bytes.saturating_add(more).to_string();
            }
        }
    }
    resources
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn completed(given: Value) -> Value {
        json!(complete(&serde_json::from_value(json!({"resources": given})).unwrap()))
    }

    #[test]
    fn indexes_add_to_what_is_given_and_never_set_a_limit_on_disk() {
        let with = |given: Value| json!(with_indexes(serde_json::from_value(given).unwrap(), 100));
        assert_eq!(
            with(json!({"requests": {"memory": "1k"}, "limits": {"memory": "2k"}})),
            json!({"requests": {"memory": "1100", "ephemeral-storage": "200"}, "limits": {"memory": "2200"}})
        );
        assert_eq!(
            with(json!({"limits": {"memory": "2k", "ephemeral-storage": "3k"}})),
            json!({"requests": {}, "limits": {"memory": "2200", "ephemeral-storage": "3200"}})
        );
    }

    #[test]
    fn what_is_left_out_is_filled_in_without_contradicting_what_is_given() {
        let default = json!({"requests": {"cpu": "250m", "memory": "512Mi"}, "limits": {"memory": "512Mi"}});
        assert_eq!(json!(complete(&Pod::default())), default);
        let limits = json!({"cpu": "100m", "memory": "256Mi"});
        assert_eq!(completed(json!({"limits": limits})), json!({"requests": {}, "limits": limits}));
        for (request, limit) in
            [("64Mi", "512Mi"), ("1Gi", "1Gi"), ("0.5G", "512Mi"), ("600M", "600M"), ("600m", "512Mi"), ("1e9", "1e9")]
        {
            assert_eq!(completed(json!({"requests": {"memory": request}}))["limits"]["memory"], limit);
        }
    }
}
