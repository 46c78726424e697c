//! One worker in a 512 MiB container is sent far more than it can hold.

use std::time::Duration;

use hookgate_bench::pressure;
use hookgate_caller::Http;
use hookgate_e2e::{Lab, name};
use serde_json::json;

use super::{Length, Stage, restarts};

pub(crate) fn in_512_mib() {
    let lab = Lab::alone("pressure", "--set replicas=1");
    let stage = Stage::new(&lab, Length::Short, json!({"scaling": {"minReplicas": 1, "maxReplicas": 1}}));
    let pod = &stage.endpoint.pods()[0];
    assert_eq!(pod["spec"]["containers"][0]["resources"]["limits"]["memory"], "512Mi");
    // A probe may have failed once while the pod started.
    let failed_probes = || {
        let events = lab.list(&format!("events --field-selector reason=Unhealthy,involvedObject.name={}", name(pod)));
        events.iter().map(|event| event["count"].as_u64().unwrap_or(1)).sum::<u64>()
    };
    let at_first = failed_probes();

    for http in [Http::One, Http::Two] {
        let mut target = stage.target();
        // The benchmark holds the verdicts to their times.
        (target.http, target.timeout) = (http, Duration::from_secs(120));
        let outcome = pressure::apply(&target, &stage.endpoint.key, 20).expect("the load is sent");
        assert!(outcome.lost() == 0 && outcome.small.is_clean(), "{outcome:#?}");
        assert_eq!((outcome.forgeries.1, outcome.oversize), (0, 413));
        assert!(outcome.burst.iter().any(|(result, _)| result.as_ref().is_ok_and(|verdict| !verdict.is_deny())));
    }
    assert_eq!(restarts(&stage.endpoint.pods()[0]), 0);
    assert_eq!(failed_probes(), at_first);
}
