//! A PolicyException, from its creation to its end.

use std::time::Duration;

use hookgate_e2e::{CARD, Lab, card_rule, term_rule, until};
use jiff::Timestamp;
use serde_json::json;

use super::{message, progress};

const OBJECT: &str = "policyexception/tester";

#[test]
fn an_exception_applies_on_every_pod_until_it_is_invalid_deleted_or_expired() {
    let lab = Lab::new("exceptions");
    lab.rule("cards", card_rule());
    lab.rule("names", term_rule("heron"));
    let endpoint = lab.endpoint("main", json!({}));
    let denials = |text| Vec::from_iter(endpoint.judge_on_every_pod(text).iter().map(|verdict| verdict.is_deny()));
    let grant = |time: Duration| {
        let (person, until) = (json!({"emails": {"in": ["*@hookgate.invalid"]}}), Timestamp::now() + time);
        let spec = json!({"rules": ["cards"], "match": person, "until": format!("{until:.0}"), "reason": "a test"});
        lab.resource("PolicyException", "tester", spec);
    };
    let (day, digest) = (Duration::from_hours(24), || lab.get("hookendpoint/main")["status"]["policyDigest"].clone());
    let before = digest();

    grant(day);
    let active = lab.wait_reason(OBJECT, "Active");
    assert_eq!(active["status"]["endpoints"], json!([format!("{}/main", lab.namespace)]));
    assert_eq!([denials(CARD), denials("a heron")], [[false; 2], [true; 2]]);
    assert_eq!(digest(), before);
    let table = lab.kubectl("get pexc").run();
    assert!(["UNTIL", "Active", "cards", "a test"].iter().all(|cell| table.contains(cell)), "{table}");

    grant(day * 91);
    let invalid = lab.wait_reason(OBJECT, "InvalidException");
    assert!(message(&invalid, "Stalled").contains("exceptions.maxDuration is 90d"), "{invalid}");
    until("the last good revision to end", || denials(CARD) == [true; 2]);

    grant(day);
    lab.wait_reason(OBJECT, "Active");
    assert_eq!(denials(CARD), [false; 2]);
    // Even a finalizer, which keeps the object, does not keep the exception.
    lab.patch(OBJECT, json!({"metadata": {"finalizers": ["example.com/hold"]}}));
    lab.kubectl("delete --wait=false").arg(OBJECT).run();
    until("the deleted exception to end", || denials(CARD) == [true; 2]);
    lab.patch(OBJECT, json!({"metadata": {"finalizers": null}}));
    until("the object to go", || lab.find(OBJECT).is_none());

    grant(Duration::from_secs(15));
    assert_eq!(progress(&lab.wait_reason(OBJECT, "Expired")), "");
    lab.wait_ready(OBJECT);
    assert_eq!(denials(CARD), [true; 2]);
    lab.wait_ready("hookendpoint/main");
}
