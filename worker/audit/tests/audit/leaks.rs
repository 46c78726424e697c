//! What we detect, we don't repeat.

use std::{collections::BTreeSet, sync::Arc};

use hookgate_detect::DetectorId;
use hookgate_policy::{Cause, Policy};
use hookgate_protocol::{Envelope, compose};
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};

use crate::{
    collector::Collector,
    rig::{DENIED, Rig, SHADOWED, envelope, frame, policy},
};

const PLACES: usize = 12;

/// A frame that holds `text` as content, and in one more place. The names hold the bare `value`, which a detector may
/// not know without its label.
fn planted(place: usize, text: &str, value: &str) -> Vec<u8> {
    let call = |name: &str, input: Value| compose::tool_use("call-1", name, input, Some(json!({"type": "client"})));
    let read =
        |path: String| vec![call("Read", json!({"file_path": path})), compose::tool_result("call-1", "Read", text)];
    let attached = |name: String| vec![compose::attachment(Some(&name), "text/plain", 1, Some(text))];
    let blocks = match place {
        0 => vec![compose::text(text)],
        1 => attached(text.to_owned()),
        2 => attached(format!("copy of {value}.txt")),
        3 => attached(format!("{} {value}", "n".repeat(240))),
        4 => read(format!("/home/user/{value}/notes.md")),
        5 => vec![call("Write", json!({"file_path": format!("/tmp/{value}"), "content": text}))],
        6 => vec![call(&format!("mcp__vault__{value}"), json!({"note": text}))],
        7 => vec![call("Bash", json!({"command": format!("rm -rf '/srv/{value}'"), "description": text}))],
        8 => vec![compose::tool_result("call-9", value, text)],
        9 => vec![json!({"type": value, "payload": {value: text}})],
        _ => vec![compose::text(text)],
    };
    let event = if matches!(place, 5..=7) { "tool_call" } else { "prompt" };
    let envelope = Envelope { event: Some(event.into()), ..envelope() };
    let mut frame = compose::frame(&envelope, vec![compose::message("assistant", blocks)]);
    match place {
        // Unreadable frames, whose parser errors could quote them.
        10 => return format!("{{\"type\": \"prompt\", \"messages\": [{value}").into_bytes(),
        11 => frame["messages"] = text.into(),
        _ => {}
    }
    frame.to_string().into_bytes()
}

fn rules() -> Arc<Policy> {
    let family = |name: &str| name.split_once('/').map_or(name.into(), |(family, _)| format!("{family}/*"));
    let detectors: BTreeSet<String> = DetectorId::all().map(|id| family(id.name())).collect();
    policy(json!({
        "content": {"match": {"content": [{"detectors": detectors}]}},
        "attachments": {"mode": "Shadow", "match": {"attachment": {"mediaTypes": {"in": ["text/*"]}}}},
        "tools": {"match": {"tool": {"names": {"in": ["*"]}}}},
        "commands": {"match": {"tool": {"commands": ["delete-files"]}}},
    }))
}

/// Everything that leaves the process for these frames, the archive aside.
async fn outputs(frames: &[Vec<u8>]) -> (Vec<Value>, String) {
    let collector = Collector::accepting().await;
    let http = |format| json!({"http": {"url": collector.url, "format": format}});
    let otlp = json!({"otlp": {"url": collector.url}});
    let mut rig = Rig::new(json!({"sinks": [{"stdout": {}}, http("JsonLines"), http("SplunkHec"), otlp]}));
    rig.policy = rules();
    frames.iter().for_each(|frame| rig.judge("req-1", &frame.clone().into()));
    let records = rig.records().await;
    let posts: String = collector.posts().iter().map(|post| post.text()).collect();
    (records, rig.stdout.text() + &posts + &rig.metrics())
}

#[tokio::test]
async fn a_value_that_a_path_alters_is_masked_in_it() {
    let mut rig = Rig::new(json!({"sinks": [{"stdout": {}}]}));
    rig.policy = policy(json!({"codes": {"match": {"content": [{"patterns": [r"left(//|/\./|\\\\)right"]}]}}}));
    for value in ["left//right", "left/./right", r"left\\right"] {
        rig.judge("req-1", &planted(4, value, value).into());
    }
    for record in rig.records().await {
        assert_eq!(record["matches"][0]["findings"][0]["file"], "~/***/notes.md");
    }
}

fn judge_without_shadow_rules(rig: &Rig, body: &[u8]) {
    let (mut judgement, round) = rig.policy.judge_enforced(body, &rig.context());
    round.unwrap().skip(&mut judgement, Cause::Deadline, rig.context().settings);
    rig.record("skipped", &judgement, None);
}

#[tokio::test]
async fn skipped_shadow_rules_that_look_for_no_value_hide_no_name() {
    let mut rig = Rig::new(json!({"sinks": [{"stdout": {}}]}));
    rig.policy = policy(json!({
        "denied": {"match": {"content": [{"terms": [DENIED]}]}},
        "shadowed": {"mode": "Shadow", "match": {"tool": {"actions": ["search"]}}},
    }));
    judge_without_shadow_rules(&rig, &frame(vec![compose::attachment(Some("a.txt"), "text/plain", 1, Some(DENIED))]));
    assert_eq!(rig.records().await[0]["matches"][0]["findings"][0]["file"], "a.txt");
}

#[tokio::test]
async fn a_recorded_deny_reason_holds_neither_what_a_shadow_rule_found_nor_the_release_code() {
    let mut rig = Rig::new(json!({"sinks": [{"stdout": {}}]}));
    rig.policy = policy(json!({
        "denied": {"match": {"content": [{"terms": [DENIED]}]}, "release": {}},
        "shadowed": {"mode": "Shadow", "match": {"content": [{"terms": [SHADOWED]}]}},
    }));
    let name = format!("{SHADOWED}.txt");
    let body = frame(vec![compose::attachment(Some(&name), "text/plain", 1, Some(DENIED))]);
    rig.judge("req-1", &body);
    judge_without_shadow_rules(&rig, &body);
    let records = rig.records().await;
    assert!(records[1]["deny_reason"].to_string().contains("`***`"), "{}", records[1]);
    let reason = records[0]["deny_reason"].to_string();
    assert!(reason.contains("`***.txt`") && reason.contains("release ****-****"), "{reason}");
    assert!(!rig.stdout.text().contains(SHADOWED));
}

#[tokio::test]
async fn with_pseudonyms_no_sink_gets_an_address() {
    let (collector, pseudonyms) = (Collector::accepting().await, hookgate_audit::Pseudonyms::new("a key"));
    let sinks = json!([{"stdout": {}}, {"http": {"url": collector.url}}, {"otlp": {"url": collector.url}}]);
    let mut rig = Rig::new(json!({"sinks": sinks}));
    (rig.policy, rig.pseudonyms) = (rules(), Some(pseudonyms.clone()));
    // The detectors would mask an address in Latin letters before it came this far.
    (0..PLACES).for_each(|place| rig.judge("req-1", &planted(place, "hello", "花子@example.com").into()));
    assert_eq!(rig.records().await[0]["email"], pseudonyms.of("user-1@example.com"));
    let posts: String = collector.posts().iter().map(|post| post.text()).collect();
    for output in [rig.stdout.text(), posts] {
        assert!(output.contains(&pseudonyms.of("花子@example.com")) && !output.contains("example.com"), "{output}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3, max_shrink_iters: 0, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn no_output_holds_a_planted_value(seed: u64) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let samples: Vec<_> = DetectorId::all().map(|id| (id.name(), id.sample(&mut rng))).collect();
        let frames: Vec<_> = (samples.iter())
            .flat_map(|(_, sample)| (0..PLACES).map(|place| planted(place, &sample.text, &sample.value)))
            .collect();
        let (records, everything) = tokio::runtime::Runtime::new().unwrap().block_on(outputs(&frames));

        let mut leaks = Vec::new();
        for ((detector, sample), records) in samples.iter().zip(records.chunks(PLACES)) {
            prop_assert_eq!(&records[0]["verdict"], "deny", "{} missed its own sample", detector);
            // A cut must not leave the start of a value either.
            let start: String = sample.value.chars().take(14).collect();
            for (place, record) in records.iter().enumerate() {
                let quoted = Value::from(start.as_str()).to_string();
                if record.to_string().contains(quoted.trim_matches('"')) {
                    leaks.push(format!("{detector} in place {place}"));
                }
            }
        }
        prop_assert!(leaks.is_empty(), "{} leaks: {:?}", leaks.len(), leaks);
        let values = aho_corasick::AhoCorasick::new(samples.iter().map(|(_, sample)| &sample.value)).unwrap();
        prop_assert_eq!(values.find(&everything).map(|found| samples[found.pattern().as_usize()].0), None);
    }
}
