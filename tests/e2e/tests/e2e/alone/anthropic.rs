//! Groups and activity, from a stand-in for Anthropic's API.

use hookgate_caller::frames;
use hookgate_e2e::{Endpoint, HOST, Lab, block_on, card_rule, condition, monitoring::Prometheus, until};
use hookgate_test_anthropic::StandIn;
use serde_json::json;

const MEMBER: &str = "ana@example.com";

/// Whether each ready pod denies this person the code name.
fn denials(endpoint: &Endpoint, email: &str) -> Vec<bool> {
    let mut frame = frames::prompt("Project Heron");
    frame["actor"]["email_address"] = email.into();
    endpoint.pod_targets().into_iter().map(|pod| endpoint.send(pod, &frame).is_deny()).collect()
}

#[test]
fn groups_outlive_the_operator_and_a_tripped_breaker_its_leader() {
    let lab = Lab::alone("anthropic", "--set replicas=1");
    let api = block_on(StandIn::start_on((HOST, 0).into()));
    // Enough that they do not fit into one Secret.
    let mut rng = fastrand::Rng::with_seed(17);
    let mut address = || format!("{}@example.com", String::from_iter((0..64).map(|_| rng.lowercase())));
    let members = Vec::from_iter((0..30_000).map(|_| address()).chain([MEMBER.to_owned()]));
    api.set_group("rbac_group_deal", "Deal team", &Vec::from_iter(members.iter().map(String::as_str)));
    api.set_group("rbac_group_interns", "Interns", &[]);
    lab.secret_ref("anthropic", "Token", &api.key());
    lab.rule("cards", card_rule());
    let endpoint = lab.endpoint("main", json!({"anthropic": {"apiKeyRef": "anthropic", "url": api.url()}}));

    let outside = |groups| json!({"match": {"groups": {"notIn": groups}, "content": [{"terms": ["Project Heron"]}]}});
    lab.rule("heron", outside(json!(["Deal taem"])));
    let refused = lab.wait_reason("policyrule/heron", "UnknownGroup");
    assert!(condition(&refused, "Stalled")["message"].as_str().unwrap().contains("Deal team"), "{refused}");
    lab.rule("heron", outside(json!(["Deal team", "Interns"])));
    lab.wait_ready("policyrule/heron");
    let verdicts = || [MEMBER, "bob@example.com"].map(|email| denials(&endpoint, email));
    assert_eq!(verdicts(), [[false; 2], [true; 2]]);
    let secrets = lab.kubectl("get secrets -o name").run();
    assert!(secrets.contains("main-groups-a-1") || secrets.contains("main-groups-b-1"), "{secrets}");

    let operator = lab.operator();
    let stop_operator = || {
        operator.kubectl("scale deployment/hookgate-operator --replicas=0").run();
        until("the operator to be gone", || operator.list("pods").is_empty());
    };
    stop_operator();
    lab.kubectl("delete pods -l hookgate.dev/endpoint=main --grace-period=1").run();
    until("two new pods", || endpoint.pod_targets().len() == 2);
    assert_eq!(verdicts(), [[false; 2], [true; 2]], "from the shards alone");

    api.set_group("rbac_group_interns", "Interns", &["bob@example.com"]);
    operator.kubectl("scale deployment/hookgate-operator --replicas=1").run();
    until("the new member to pass", || verdicts() == [[false; 2]; 2]);

    api.record(
        "inference_hooks_config_updated",
        json!({"enabled": true, "rollout_percentage": 50, "prompt_verdict_timeout_ms": 5000}),
    );
    api.record("inference_hooks_circuit_breaker_tripped", json!({"fail_mode": "fail_open"}));
    for kind in ["SettingsConflict", "BreakerTripped"] {
        lab.wait_condition(&endpoint.object(), kind, "True");
    }
    assert_eq!(lab.get(&endpoint.object())["status"]["anthropic"]["percentage"], 50);

    stop_operator();
    operator.kubectl("scale deployment/hookgate-operator --replicas=1").run();
    operator.kubectl("rollout status deployment/hookgate-operator --timeout=2m").run();
    let admin = format!("{}:9090", operator.list("pods")[0]["status"]["podIP"].as_str().unwrap());
    let prometheus = Prometheus::start(json!({"static_configs": [{"targets": [admin]}]}));
    prometheus.expect_data("", |query| query.starts_with("hookgate_operator_anthropic_"));
    until("the new leader to know of the trip", || {
        prometheus.has_data(r#"hookgate_operator_anthropic_condition{condition="BreakerTripped"} == 1"#)
    });
    let seen =
        lab.kubectl("get hookgate,events -o json").run() + &operator.kubectl("logs deployment/hookgate-operator").run();
    assert!(!seen.contains(&api.key()));
}
