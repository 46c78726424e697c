//! Which revisions run, and what their authors are told.

use std::{
    fs,
    time::{Duration, Instant},
};

use hookgate_e2e::{CARD, Endpoint, Lab, card_rule, condition, eventually, manifest, term_rule, until};
use serde_json::{Value, json};

use super::{denies, many_rules, message, one_pod, progress};

#[test]
fn a_broken_change_never_weakens_what_runs() {
    let lab = Lab::new("rules");
    lab.rule("cards", card_rule());
    assert_eq!(progress(&lab.wait_reason("policyrule/cards", "NotSelected")), "");
    let endpoint = lab.endpoint("main", one_pod(json!({})));
    invalid_revisions(&lab, &endpoint);
    replaced_by_force(&lab, &endpoint);
    terms_from_a_secret(&lab, &endpoint);
    holds(&lab, &endpoint);
    selectors(&lab, &endpoint);
}

fn invalid_revisions(lab: &Lab, endpoint: &Endpoint) {
    // The API server stores the last of these, and no JSON reader of ours takes it. So kubectl reads the status.
    let deep = (0..200).fold(json!({}), |inner, _| json!({"a": inner}));
    let stalled = r#"get policyrule/cards -o jsonpath={.status.conditions[?(@.type=="Stalled")].message}"#;
    for (change, expected) in [
        (json!({"match": {"content": [{"detectors": ["payment-crad"]}]}}), "spec.match.content[0].detectors[0]"),
        (json!({"match": term_rule("other")["match"], "tests": [{"text": CARD, "expect": "Deny"}]}), "spec.tests[0]"),
        (json!({"tests": [{"frame": deep, "expect": "Deny"}]}), "levels deep"),
    ] {
        lab.patch("policyrule/cards", json!({"spec": change}));
        let said = eventually(expected, || Some(lab.kubectl(stalled).run()).filter(|said| said.contains(expected)));
        assert!(said.ends_with("Generation 1 keeps running.") && !said.contains("?."), "{said}");
        assert_eq!(lab.kubectl("get policyrule/cards -o jsonpath={.status.activeGeneration}").run(), "1");
        assert!(denies(endpoint, CARD));
    }
    assert_eq!(lab.wait_event("cards", "InvalidRule")["type"], "Warning");
    lab.rule("names", term_rule("bluebird"));
    lab.wait_ready("policyrule/names");
    assert!(denies(endpoint, "bluebird"), "other rules go on");
    lab.wait_ready("hookendpoint/main");
    assert!(message(&lab.get("hookendpoint/main"), "RulesRejected").ends_with(": cards."));

    lab.patch("policyrule/cards", json!({"spec": {"match": card_rule()["match"], "tests": null}}));
    assert_eq!(lab.wait_reason("policyrule/cards", "Active")["status"]["activeGeneration"], 5);
}

fn replaced_by_force(lab: &Lab, endpoint: &Endpoint) {
    let spec = json!({"match": {"content": [{"patterns": ["bluebird("]}]}});
    let broken = manifest("PolicyRule", "names", spec);
    let started = Instant::now();
    lab.kubectl("replace --force -f -").stdin(broken.to_string()).run();
    let recreated = lab.wait_reason("policyrule/names", "InvalidRule");
    assert!(recreated["status"]["activeGeneration"].is_null(), "{recreated}");
    // On a machine so slow that the rule may have been gone for longer than its grace, either verdict is right.
    let is_past_grace = started.elapsed() >= Duration::from_secs(5);
    assert!(denies(endpoint, "bluebird") || is_past_grace, "a rule that is deleted and created again never lapses");
    lab.rule("names", term_rule("bluebird"));
    lab.wait_ready("policyrule/names");
}

#[test]
fn no_rule_lapses_while_three_hundred_are_replaced_by_force() {
    let lab = Lab::new("replace");
    let rules = many_rules(300);
    lab.kubectl("create -f -").stdin(rules.clone()).run();
    let endpoint = lab.endpoint("main", one_pod(json!({})));
    let stored = || lab.get("secret/main-bundle")["data"]["rules"].clone();
    let before = stored();

    lab.kubectl("replace --force -f -").stdin(rules).run();
    until("every rule to be Ready", || lab.kubectl("get policyrules").run().matches("Active").count() == 300);
    // A part's version is in its bytes, so they would differ had any other part been published in between.
    assert!(stored() == before, "the rules have changed");
    assert!(denies(&endpoint, "term0") && denies(&endpoint, "term299"));
}

#[test]
fn a_rule_that_nothing_selects_ends_helms_wait() {
    let lab = Lab::new("unselected");
    let chart = tempfile::tempdir().unwrap();
    let rule = manifest("PolicyRule", "cards", card_rule());
    fs::create_dir(chart.path().join("templates")).unwrap();
    fs::write(chart.path().join("Chart.yaml"), "{apiVersion: v2, name: policy, version: 1.0.0}").unwrap();
    fs::write(chart.path().join("templates/rule.yaml"), serde_saphyr::to_string(&rule).unwrap()).unwrap();
    lab.helm("install policy --wait --timeout 2m").arg(chart.path()).run();
    assert_eq!(condition(&lab.get("policyrule/cards"), "Ready")["reason"], "NotSelected");
}

#[test]
fn costly_rules_neither_restart_the_operator_nor_hold_up_others() {
    let lab = Lab::new("costly");
    let patterns = |pattern: fn(u32) -> String| json!({"match": {"content": [{"patterns": (0..80).map(pattern).collect::<Value>()}]}});
    lab.rule("partners", patterns(|index| format!(r"[\w.+-]{{1,64}}@partner{index}\.com")));
    lab.rule("huge", patterns(|index| format!(r"(\w{{1000}}){{1000}}{index}")));
    lab.wait_reason("policyrule/partners", "NotSelected");
    lab.wait_reason("policyrule/huge", "InvalidRule");

    let endpoint = lab.endpoint("main", one_pod(json!({})));
    assert!(denies(&endpoint, "write to ann@partner79.com"));
    let operator = lab.get(&format!("pod/{}", lab.leader()));
    assert_eq!(operator["status"]["containerStatuses"][0]["restartCount"], 0);
}

fn terms_from_a_secret(lab: &Lab, endpoint: &Endpoint) {
    lab.rule("projects", json!({"match": {"content": [{"termsFrom": "projects"}]}}));
    assert_eq!(progress(&lab.wait_reason("policyrule/projects", "AwaitingSecret")), "Reconciling");
    lab.secret_ref("projects", "Terms", "\u{feff}heron\r\n\r\nred kite\r\n");
    lab.wait_ready("policyrule/projects");
    assert!(denies(endpoint, "Heron") && denies(endpoint, "the red kite") && !denies(endpoint, "osprey"));
    assert_eq!(lab.wait_reason("secretref/projects", "Available")["status"]["terms"], 2);

    lab.put_secret("projects", "osprey");
    until("the new list to run", || denies(endpoint, "osprey"));
    lab.put_secret("projects", "\n");
    assert_eq!(progress(&lab.wait_reason("policyrule/projects", "InvalidRule")), "Stalled");
    lab.kubectl("delete secret/projects").run();
    lab.wait_reason("policyrule/projects", "AwaitingSecret");
    assert!(denies(endpoint, "osprey"), "the last good list keeps running");

    let everything =
        lab.kubectl("get hookgate,events -o json").run() + &lab.kubectl("logs deployment/hookgate-operator").run();
    assert!(!everything.contains("osprey") && !everything.contains(&endpoint.secret[6..]));
    lab.kubectl("delete policyrule/projects").run();
    until("a plain removal to take effect", || !denies(endpoint, "osprey"));
}

fn holds(lab: &Lab, endpoint: &Endpoint) {
    lab.rule("renamed", json!({"match": {"content": [{"patterns": ["bluebird("]}]}}));
    lab.kubectl("delete policyrule/names").run();
    lab.wait_condition("hookendpoint/main", "RulesHeld", "True");
    assert!(denies(endpoint, "bluebird"), "a rename with a typo");
    lab.rule("renamed", term_rule("nightjar"));
    lab.wait_ready("policyrule/renamed");
    assert!(denies(endpoint, "nightjar") && !denies(endpoint, "bluebird"));

    lab.patch("hookendpoint/main", json!({"spec": {"rules": {"selector": {"matchLabels": {"tier": "prod"}}}}}));
    let held = lab.wait_reason("hookendpoint/main", "AwaitingRules");
    assert!(message(&held, "RulesHeld").ends_with(": cards, renamed."), "{held}");
    assert!(denies(endpoint, CARD) && denies(endpoint, "nightjar"), "a selector that takes nothing");

    lab.kubectl("delete policyrule/cards").run();
    lab.rule("cards", card_rule());
    lab.wait_reason("policyrule/cards", "NotSelected");
    assert!(denies(endpoint, CARD) && denies(endpoint, "nightjar"), "deleting one held rule releases no other");
}

fn selectors(lab: &Lab, endpoint: &Endpoint) {
    lab.kubectl("label policyrule/renamed tier=prod").run();
    assert!(condition(&lab.wait_reason("hookendpoint/main", "Serving"), "RulesHeld").is_null());
    assert!(denies(endpoint, "nightjar") && !denies(endpoint, CARD));
    assert_eq!(lab.wait_reason("policyrule/cards", "NotSelected")["status"]["endpoints"], json!([]));

    lab.patch("hookendpoint/main", json!({"spec": {"mode": "Shadow"}}));
    let counts = &lab.wait_reason("hookendpoint/main", "Serving")["status"]["rules"];
    assert_eq!(counts, &json!({"enforced": 0, "shadow": 1, "rejected": 0}));
    assert!(!denies(endpoint, "nightjar"));

    lab.patch("hookendpoint/main", json!({"spec": {"mode": "Enforce", "rules": {"allowEmpty": true}}}));
    lab.wait_ready("hookendpoint/main");
    lab.kubectl("delete policyrule/renamed").run();
    until("the last rule to go", || !denies(endpoint, "nightjar"));
    lab.wait_ready("hookendpoint/main");
}
