//! At rest, the operator writes nothing but its Lease.

use hookgate_e2e::{Lab, term_rule, until};
use serde_json::json;

use super::{many_rules, one_pod};

/// The requests to change an object of a kind, by the operator's own count, which includes those that changed nothing.
fn writes(metrics: &str, kind: impl Fn(&str) -> bool) -> u64 {
    let counts = metrics
        .lines()
        .filter_map(|line| line.strip_prefix("hookgate_operator_api_writes_total{kind=\"")?.split_once("\"} "));
    counts.filter(|(name, _)| kind(name)).map(|(_, count)| count.parse::<u64>().unwrap()).sum()
}

#[test]
fn a_hundred_rules_cause_no_writes_at_rest_and_one_edit_rewrites_one_status() {
    let lab = Lab::new("rest");
    let rules = many_rules(100);
    lab.endpoint("main", one_pod(json!({"rules": {"allowEmpty": true}})));
    lab.kubectl("create -f -").stdin(rules).run();
    until("every rule to be Ready", || lab.kubectl("get policyrules").run().matches("Active").count() == 100);
    lab.wait_ready("hookendpoint/main");

    let versions = || {
        lab.kubectl("get hookgate,secrets,services,events.events.k8s.io -o jsonpath={..metadata.resourceVersion}").run()
    };
    let rule_versions = || lab.kubectl("get policyrules -o jsonpath={..metadata.resourceVersion}").run();
    let count = |kind: fn(&str) -> bool| writes(&lab.operator_metrics(), kind);
    let (of_lease, of_others) = (|kind: &str| kind == "Lease", |kind: &str| kind != "Lease");
    // The Lease is the clock: four renewals are more than a heartbeat and every retry interval.
    until("a quiet spell", || {
        let before = (count(of_others), versions());
        let start = count(of_lease);
        until("four renewals of the Lease", || count(of_lease) >= start + 4);
        assert!(before.0 >= 100, "the counter works");
        before == (count(of_others), versions())
    });

    let before = rule_versions();
    lab.rule("rule-7", term_rule("other"));
    lab.wait_ready("policyrule/rule-7");
    lab.wait_ready("hookendpoint/main");
    assert_eq!(before.split(' ').zip(rule_versions().split(' ')).filter(|(old, new)| old != new).count(), 1);
}
