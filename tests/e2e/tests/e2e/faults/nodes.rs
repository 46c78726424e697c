//! Nodes are drained, and workers evicted or killed.

use hookgate_e2e::{Lab, Program, crash, name, until};
use serde_json::{Value, json};

use super::{Length, Stage, restarts};

pub(crate) fn drain_eviction_and_kill(length: Length) {
    let lab = Lab::alone("nodes", "");
    let stage = Stage::new(&lab, length, json!({}));
    let node = |pod: &Value| pod["spec"]["nodeName"].as_str().expect("a node").to_owned();
    let pods = stage.endpoint.pods();
    assert_ne!(node(&pods[0]), node(&pods[1]), "workers spread across nodes by default");

    stage.survives("`kubectl drain` of a node", || {
        lab.kubectl("drain --delete-emptydir-data --timeout=3m").arg(node(&pods[0])).run();
        stage.endpoint.wait_ready();
        assert!(stage.endpoint.pods().iter().all(|pod| node(pod) == node(&pods[1])));
    });

    stage.survives("An eviction, and a second that the PDB refuses", || {
        // With nowhere for a replacement to go, the first eviction uses up the budget.
        lab.kubectl("cordon").arg(node(&pods[1])).run();
        let [first, second] = [0, 1].map(|index| name(&stage.endpoint.pods()[index]));
        until("the budget to allow an eviction", || evict(&lab, &first).output().code == Some(0));
        assert!(evict(&lab, &second).fails().contains("disruption budget"));
        lab.kubectl("uncordon --selector kubernetes.io/hostname").run();
        until("the evicted pod to be gone", || !stage.pod_names().contains(&first));
        stage.endpoint.wait_ready();
    });

    kill_a_worker(&stage);
}

fn evict(lab: &Lab, pod: &str) -> Program {
    let eviction = json!({"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": pod}});
    let path = format!("/api/v1/namespaces/{}/pods/{pod}/eviction", lab.namespace);
    lab.kubectl("create -f - --raw").arg(path).stdin(eviction.to_string())
}

fn kill_a_worker(stage: &Stage) {
    let drills = stage.drills();
    let victim = &stage.endpoint.pods()[0];
    crash(victim);
    until("the worker to be back", || {
        let pod = stage.lab.get(&format!("pod/{}", name(victim)));
        restarts(&pod) == 1 && pod["status"]["containerStatuses"][0]["ready"] == true
    });
    stage.endpoint.wait_ready();
    drills.go_on();
    let lost = drills.failed();
    drills.go_on();
    assert_eq!(drills.failed(), lost, "losses went on after the worker was back");

    for report in drills.stop("A worker killed with SIGKILL") {
        // What it held is reset. Until Kubernetes notices, a connect and its retry can both be led to the dead pod.
        assert!(!report.breaker_at_risk && report.wrong() == 0, "{report}");
        assert!(report.failed <= 2 * stage.length.plan().callers as u64, "{report}");
    }
}
