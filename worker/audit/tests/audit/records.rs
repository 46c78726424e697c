//! What a record says.

use hookgate_audit::Record;
use hookgate_bundle::Hidden;
use hookgate_policy::Cause;
use hookgate_protocol::compose;
use serde_json::{Value, json};

use crate::rig::{DENIED, Rig, SHADOWED, frame, lines, policy};

/// As version 1 was first written. Never edit it: people keep their records for years.
const VERSION_1: &str = include_str!("../samples/records-v1.jsonl");

fn rig() -> Rig {
    Rig::new(json!({"sinks": [{"stdout": {}}]}))
}

#[test]
fn version_1_stays_readable_and_keeps_its_spelling() {
    assert!(!VERSION_1.is_empty());
    for (line, stored) in VERSION_1.lines().zip(lines(VERSION_1)) {
        let written = json!(serde_json::from_str::<Record<'_>>(line).unwrap());
        stored.as_object().unwrap().iter().for_each(|(field, value)| assert_eq!(written[field], *value, "{field}"));
    }
}

#[tokio::test]
async fn a_denial_says_who_what_and_where() {
    let rig = rig();
    let notes = compose::attachment(Some("notes.txt"), "text/plain", 20, Some(&format!("one\ntwo {DENIED}")));
    let body = frame(vec![compose::attachment(None, "image/png", 9, None), notes]);
    rig.judge("req-1", &body);
    let [mut record] = rig.records().await.try_into().unwrap();
    let fingerprint = record["matches"][0]["findings"][0]["fingerprint"].take();
    assert!(fingerprint.as_str().unwrap().starts_with("fp_"));
    assert!(record["deny_reason"].take().as_str().unwrap().contains("notes.txt"));
    let finding = json!({
        "detector": "term", "message": 0, "block": 1, "place": "attachment", "file": "notes.txt", "line": 2,
        "fingerprint": null, "entry": 0,
    });
    let expected = json!({
        "kind": "hookgate.verdict", "version": 1, "time": "2027-01-04T09:30:00.250Z",
        "request_id": "req-1", "reference_id": hookgate_protocol::reference_id("req-1"),
        "verdict": "deny", "shadow_verdict": "deny", "deny_reason": null, "event": "prompt",
        "tenant_id": "tenant-1", "actor_id": "user-1", "email": "user-1@example.com",
        "application": "claude-code", "model": "claude-test", "session_id": "session-1",
        "endpoint": "hooks/main", "worker": "main-0", "authentication": "signature", "policy_digest": "sha256:5eed",
        "state_digest": "sha256:57a7e",
        "body_bytes": body.len(), "messages": 1, "uninspected_attachments": 1, "duration_us": 180,
        "matches": [{"rule": "hooks/denied", "generation": 3, "effect": "enforced", "findings": [finding]}],
        "errors": [],
    });
    assert_eq!(record, expected);
}

#[tokio::test]
async fn shadow_exceptions_and_errors_are_told_apart() {
    let mut rig = rig();
    rig.say("shadow", SHADOWED);
    rig.record("overload", &rig.policy.failed(Cause::Overload, &rig.settings), None);
    let except = json!([{"match": {"emails": {"in": ["*@example.com"]}}, "reason": "a migration"}]);
    rig.policy = policy(json!({"birds": {"match": {"content": [{"terms": [DENIED]}]}, "except": except}}));
    rig.say("excepted", DENIED);

    let [shadow, overload, excepted] = rig.records().await.try_into().unwrap();
    let outcome = |it: &Value| json!([it["verdict"], it["shadow_verdict"], it["matches"][0]["effect"]]);
    assert_eq!(outcome(&shadow), json!(["allow", "deny", "shadow"]));
    assert_eq!(outcome(&excepted), json!(["allow", "allow", "excepted"]));
    assert_eq!(excepted["matches"][0]["exception"], json!({"index": 0, "reason": "a migration"}));
    assert_eq!(outcome(&overload), json!(["deny", "deny", null]));
    assert_eq!(json!([overload["errors"][0]["cause"], overload["errors"][0]["denies"]]), json!(["overload", true]));
}

#[tokio::test]
async fn a_fingerprint_lifts_its_denial_under_the_same_key_only() {
    let mut rig = rig();
    rig.say("before", DENIED);
    let fingerprint = &rig.records().await[0]["matches"][0]["findings"][0]["fingerprint"];
    let content = json!([{"terms": [DENIED], "ignore": {"fingerprints": [fingerprint]}}]);
    rig.policy = policy(json!({"denied": {"match": {"content": content}}}));
    rig.say("after", DENIED);
    rig.settings.fingerprint_key = Hidden("another key".into());
    rig.say("elsewhere", DENIED);
    let verdicts: Vec<_> = rig.records().await.iter().map(|record| record["verdict"].clone()).collect();
    assert_eq!(verdicts, ["deny", "allow", "deny"]);
    let ignored = &rig.records().await[1]["matches"][0];
    assert_eq!(
        [&ignored["effect"], &ignored["excused"][0]["by"]],
        ["excepted", "spec.match.content[0].ignore.fingerprints"]
    );
    assert_eq!(ignored["excused"][0]["findings"][0]["fingerprint"], *fingerprint);
}

#[tokio::test]
async fn a_file_name_cannot_forge_a_line_or_steer_a_terminal() {
    let rig = rig();
    let name = "a\n{\"kind\":\u{1b}[2J\u{9b}2J\u{7f}\u{2028}\u{202e}şifre.txt";
    rig.judge("req-1", &frame(vec![compose::attachment(Some(name), "text/plain", 8, Some(DENIED))]));
    assert_eq!(rig.records().await.len(), 1);
    let text = rig.stdout.text();
    assert!(text.contains("şifre") && !text.contains(['\u{1b}', '\u{9b}', '\u{2028}', '\u{202e}']), "{text}");
}

#[tokio::test]
async fn a_record_stays_small_however_much_matches() {
    let mut rig = rig();
    let rule = json!({"match": {"content": [{"patterns": ["ticket-[0-9]+"]}]}});
    rig.policy = policy((0..100).map(|index| (format!("rule-{index}"), rule.clone())).collect());
    rig.say("req-1", &(0..100).map(|index| format!("ticket-{index} ")).collect::<String>());
    assert_eq!(rig.records().await[0]["matches"].as_array().unwrap().len(), 100);
    assert!(rig.stdout.text().len() < 64 << 10);
}
