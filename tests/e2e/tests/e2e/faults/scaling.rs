//! The autoscaler follows real load.

use std::time::Duration;

use hookgate_caller::Plan;
use hookgate_e2e::{Drills, Lab, eventually_within, name, until};
use serde_json::json;

use super::{Length, Stage};

const PATIENCE: Duration = Duration::from_secs(20 * 60);

pub(crate) fn up_and_down(length: Length) {
    let lab = Lab::new("scaling");
    // A request so small that a modest surge passes the target. The short run cannot wait for connections to age.
    let resources =
        json!({"requests": {"cpu": length.pick("5m", "40m"), "memory": "64Mi"}, "limits": {"memory": "512Mi"}});
    let env = length.pick(json!([{"name": "HOOKGATE_MAX_CONNECTION_AGE", "value": "5s"}]), json!([]));
    let scaling = json!({"minReplicas": 2, "maxReplicas": 4});
    let stage = Stage::new(&lab, length, json!({"scaling": scaling, "pod": {"resources": resources, "env": env}}));
    let first = stage.pod_names();

    let steady = Drills::start(&stage.target(), &stage.endpoint.key, &Length::Short.plan());
    let surge = Plan { rate: length.pick(40, 400), callers: 16, ..length.plan() };
    let surge = Drills::start(&stage.target(), &stage.endpoint.key, &surge);
    until("the autoscaler to add pods", || stage.endpoint.pod_targets().len() == 4);
    assert!(lab.kubectl("get events").run().contains("above target"));

    let (old, new): (Vec<_>, Vec<_>) = stage.endpoint.pods().iter().map(name).partition(|pod| first.contains(pod));
    eventually_within(length.seconds(120, 600), "the new pods to take their share", || {
        let before = [&old, &new].map(|pods| verdicts(&lab, pods));
        surge.go_on();
        let [on_old, on_new] = [verdicts(&lab, &old) - before[0], verdicts(&lab, &new) - before[1]];
        (on_new * 3 >= on_old + on_new && on_new > 0).then_some(())
    });
    surge.expect_no_loss("Autoscaling from 2 to 4 pods in a surge");

    if length == Length::Short {
        // By itself it scales down only after minutes of calm.
        lab.patch("hookendpoint/main", json!({"spec": {"scaling": {"maxReplicas": 2}}}));
    }
    eventually_within(PATIENCE / length.pick(10, 1), "the added pods to be gone", || {
        (stage.pod_names().len() == 2).then_some(())
    });
    steady.expect_no_loss("Autoscaling up, and down again");
}

/// How many verdicts these pods have given.
fn verdicts(lab: &Lab, pods: &[String]) -> u64 {
    let page = |pod| format!("/api/v1/namespaces/{}/pods/{pod}:9090/proxy/metrics", lab.namespace);
    let pages: String = pods.iter().map(|pod| lab.kubectl("get --raw").arg(page(pod)).run()).collect();
    let series = pages.lines().filter(|line| line.starts_with("hookgate_verdicts_total"));
    series.filter_map(|line| line.rsplit(' ').next()?.parse::<u64>().ok()).sum()
}
