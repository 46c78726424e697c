//! What happens to the bundle Secret and other children while no operator runs.

use base64::{Engine, prelude::BASE64_STANDARD};
use hookgate_e2e::{CARD, Endpoint, Lab, card_rule, term_rule, until};
use hookgate_sync::Part;
use serde_json::json;

use super::{denies, message, one_pod, progress};

fn while_down(lab: &Lab, mischief: impl FnOnce()) {
    lab.kubectl("scale deployment/hookgate-operator --replicas 0").run();
    until("the operator to be gone", || lab.list("pods -l app.kubernetes.io/component=operator").is_empty());
    mischief();
    lab.kubectl("scale deployment/hookgate-operator --replicas 1").run();
}

#[test]
fn last_good_state_outlives_the_operator_and_its_secret() {
    let lab = Lab::new("recovery");
    lab.rule("cards", card_rule());
    lab.rule("names", term_rule("first"));
    let endpoint = lab.endpoint("main", one_pod(json!({})));
    let ban = |term| {
        lab.rule("names", term_rule(term));
        lab.wait_ready("policyrule/names");
        assert!(denies(&endpoint, term));
    };
    let first_pod = endpoint.pods()[0]["metadata"]["uid"].clone();
    let backup = lab.get("secret/main-bundle")["data"].clone();
    ban("second");

    // As after a restore of etcd: the stored sequence is behind the worker's, and the resources match the stored part.
    while_down(&lab, || {
        lab.patch("secret/main-bundle", json!({"data": backup}));
        lab.rule("names", term_rule("first"));
    });
    until("the worker to go back with the cluster", || denies(&endpoint, "first") && !denies(&endpoint, "second"));

    // From here on, the key in use and the card rule exist only in the bundle.
    let pasted = Endpoint::new(&lab, "main");
    lab.put_secret("main-signing", &pasted.secret);
    lab.rule("cards", json!({"match": {"content": [{"detectors": ["payment-crad"]}]}}));
    lab.wait_reason("policyrule/cards", "InvalidRule");
    until("both keys to show", || {
        lab.wait_reason("secretref/main-signing", "Available")["status"]["keys"][1].is_object()
    });
    let fingerprint_key = || lab.get("secret/main-bundle")["data"]["fingerprint-key"].clone();
    let before = fingerprint_key();

    while_down(&lab, || drop(lab.kubectl("delete secret/main-bundle").run()));
    ban("third");
    assert!(denies(&endpoint, CARD), "the worker handed back the last good revision and the previous key");
    assert_eq!(fingerprint_key(), before);

    // The pod's token dies with its account, and the kubelet would renew it only minutes later.
    while_down(&lab, || drop(lab.kubectl("delete serviceaccount/main").run()));
    until("the pod to be replaced", || endpoint.pods().iter().all(|pod| pod["metadata"]["uid"] != first_pod));
    lab.rule("names", term_rule("fourth"));
    lab.wait_ready("policyrule/names");
    assert!(endpoint.judge_on_every_pod("fourth")[0].is_deny());

    lab.patch("hookendpoint/main", json!({"spec": {"mode": "Shadow", "deadline": "1s1h"}}));
    while_down(&lab, || drop(lab.kubectl("delete service/main").run()));
    until("the Service to come back from the last good spec", || lab.find("service/main").is_some());
    lab.wait_reason("hookendpoint/main", "InvalidSpec");
    assert!(endpoint.judge_on_every_pod(CARD)[0].is_deny());
}

#[test]
fn a_part_from_a_later_operator_stalls_its_half_until_it_is_given_up() {
    let lab = Lab::new("rollback");
    lab.rule("names", term_rule("first"));
    let endpoint = lab.endpoint("main", one_pod(json!({})));
    let stored = || lab.get("secret/main-bundle")["data"]["rules"].as_str().unwrap().to_owned();
    let part = Part::from_stored(&BASE64_STANDARD.decode(stored()).unwrap()).unwrap();
    let later = BASE64_STANDARD.encode(Part { format: 2, ..part }.to_stored());

    while_down(&lab, || {
        lab.patch("secret/main-bundle", json!({"data": {"rules": later}}));
        lab.rule("names", term_rule("second"));
    });
    let stalled = lab.wait_reason("hookendpoint/main", "BundleUnreadable");
    assert!(progress(&stalled) == "Stalled" && message(&stalled, "Ready").contains("format 2"), "{stalled}");
    lab.wait_reason("policyrule/names", "EndpointFailing");

    let next = Endpoint::new(&lab, "main");
    lab.put_secret("main-signing", &next.secret);
    until("a new key to get through", || {
        let keys = &lab.wait_reason("secretref/main-signing", "Available")["status"]["keys"];
        keys[0]["fingerprint"] == next.key.fingerprint()
    });
    assert!(denies(&endpoint, "first") && denies(&next, "first") && stored() == later);

    lab.kubectl("annotate secret main-bundle hookgate.dev/discard-unreadable=true").run();
    endpoint.wait_ready();
    assert!(denies(&next, "second") && !denies(&next, "first"));
    assert!(lab.get("secret/main-bundle")["metadata"]["annotations"].is_null(), "the consent counts once");
}
