//! A worker and its operator.

use std::time::Duration;

use hookgate_bundle::{Hidden, Key, KeysPart, PreviousKey, RuleId, RuleRevision, RulesPart};
use hookgate_caller::{FailureClass, Http, frames};
use hookgate_protocol::SigningKey;
use hookgate_sync::{Content, Part, SILENCE_LIMIT, report::Body};
use serde_json::json;

use crate::{
    fake_operator::{FakeOperator, part},
    harness::{BANNED, PATIENCE, Running, Setup, new_key, status, until},
};

/// The first secret is the current one.
pub(crate) fn keys(secrets: &[&str]) -> KeysPart {
    let mut all = secrets.iter().map(|secret| {
        let fingerprint = SigningKey::parse(secret).unwrap().fingerprint().to_owned();
        Key { secret: Hidden((*secret).to_owned()), fingerprint, first_seen: None }
    });
    let mut part = KeysPart::default();
    part.keys.current = all.next();
    part.keys.previous = all.map(|key| PreviousKey { key, replaced_at: None }).collect();
    part.keys.overlap.0 = Duration::ZERO;
    part
}

pub(crate) fn rules(word: &str) -> RulesPart {
    RulesPart { digest: word.to_owned(), ..rules_matching(json!({"content": [{"terms": [word]}]})) }
}

pub(crate) fn rules_matching(conditions: serde_json::Value) -> RulesPart {
    let id = RuleId { name: "word".to_owned(), namespace: "default".to_owned() };
    let spec = serde_json::from_value(json!({"match": conditions})).unwrap();
    RulesPart { rules: vec![RuleRevision { id, generation: 1, spec }], ..RulesPart::default() }
}

pub(crate) fn start(operator: &FakeOperator) -> Running {
    Setup { source: Some(operator.source()), ..Setup::default() }.start()
}

pub(crate) async fn reachable() -> (FakeOperator, Running) {
    let operator = FakeOperator::start().await;
    operator.mount_roots();
    let server = start(&operator);
    (operator, server)
}

/// A server whose deadline is longer than a HookEndpoint may ask for, for work that a loaded machine takes seconds over.
pub(crate) async fn unhurried() -> (FakeOperator, Running) {
    let operator = FakeOperator::start().await;
    let server = start(&operator);
    let mut settings = keys(&[&server.secret]);
    settings.settings.deadline.0 = 2 * PATIENCE;
    operator.mount(KeysPart::FILE, part(1, &settings).to_stored());
    operator.mount(RulesPart::FILE, part(1, &rules(BANNED)).to_stored());
    server.until_listening().await;
    (operator, server)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_worker_is_ready_with_both_parts_and_answers_401_until_it_has_a_key() {
    let (mut operator, server) = reachable().await;
    let mut stream = operator.next_stream().await;
    assert_eq!(server.admin("/readyz").await, (503, "not ready: no settings yet, no rules yet\n".to_owned()));
    assert_eq!(stream.offer(part(1, &keys(&[]))).await, None);
    assert_eq!(server.admin("/readyz").await.0, 503);
    assert_eq!(stream.offer(part(1, &rules(BANNED))).await, None);
    assert_eq!(server.admin("/readyz").await.0, 200);
    server.until_listening().await;
    assert_eq!(status(server.send(&server.key, "hello").await), 401);

    assert_eq!(stream.offer(part(2, &keys(&[&server.secret]))).await, None);
    assert!(server.denies(BANNED).await && !server.denies("hello").await);
    assert_eq!(stream.offer(part(2, &rules("hello"))).await, None);
    assert!(server.denies("hello").await, "an acknowledged part already runs");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_starting_worker_refuses_connections_until_it_has_both_parts() {
    for keys_come_first in [true, false] {
        let (mut operator, server) = reachable().await;
        let mut stream = operator.next_stream().await;
        let mut parts = [part(1, &rules(BANNED)), part(1, &keys(&[&server.secret]))];
        if keys_come_first {
            parts.reverse();
        }
        for part in parts {
            assert_eq!(server.send(&server.key, "hello").await.unwrap_err().class, FailureClass::Connect);
            assert_eq!(server.admin("/livez").await.0, 200);
            stream.offer(part).await;
        }
        server.until_listening().await;
        assert!(!server.denies("hello").await);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_part_that_is_not_understood_or_is_older_is_refused_and_blocks_no_key() {
    let (mut operator, server) = reachable().await;
    let mut stream = operator.next_stream().await;
    stream.offer(part(1, &keys(&[&server.secret]))).await;
    stream.offer(part(5, &rules(BANNED))).await;
    server.until_listening().await;

    assert!(stream.offer(part(4, &rules("other"))).await.unwrap().contains("later revision 5"));
    assert!(stream.offer(Part { format: 99, ..part(6, &rules("other")) }).await.unwrap().contains("format 99"));
    let (secret, key) = new_key();
    assert_eq!(stream.offer(part(2, &keys(&[&secret]))).await, None);
    assert!(server.send(&key, BANNED).await.unwrap().is_deny());
    assert_eq!(server.metric(r#"bundle_refused{part="rules"}"#).await, 1.0);
    assert_eq!(stream.offer(part(5, &rules(BANNED))).await, None);
    assert_eq!(server.metric(r#"bundle_refused{part="rules"}"#).await, 0.0);
}

#[tokio::test(flavor = "multi_thread")]
async fn without_an_operator_a_worker_follows_its_mount_but_never_backwards() {
    let mut operator = FakeOperator::start().await;
    let server = start(&operator);
    operator.mount(KeysPart::FILE, part(1, &keys(&[&server.secret])).to_stored());
    operator.mount(RulesPart::FILE, part(1, &rules(BANNED)).to_stored());
    server.until_listening().await;
    operator.mount(RulesPart::FILE, part(2, &rules("second")).to_stored());
    until("the mount runs", async || server.denies("second").await).await;
    assert_eq!(server.metric("operator_connected").await, 0.0);

    operator.mount_roots();
    let mut stream = operator.next_stream().await;
    assert_eq!(stream.authorization, "Bearer first");
    stream.offer(part(4, &rules("fourth"))).await;
    server.until_metric("operator_connected", 1.0).await;
    operator.mount(RulesPart::FILE, part(3, &rules("third")).to_stored());
    operator.mount(KeysPart::FILE, "damaged");
    operator.mount("token", "renewed");
    drop(stream);

    let mut stream = operator.next_stream().await;
    assert_eq!(stream.authorization, "Bearer renewed");
    let Body::Hello(hello) = stream.report(Some).await else { panic!("no hello") };
    assert!(hello.running.len() == 2 && hello.running.contains(&part(4, &rules("fourth"))));
    assert!(server.denies("fourth").await);
    assert_eq!(server.metric(r#"bundle_refused{part="keys"}"#).await, 0.0);
    assert_eq!(server.admin("/readyz").await.0, 200);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_new_keys_first_frame_is_acted_on_at_once_and_reported_until_the_operator_knows() {
    let (mut operator, server) = reachable().await;
    let (secret, key) = new_key();
    let both = keys(&[&secret, &server.secret]);
    let sighting = |body| if let Body::Sighting(sighting) = body { Some(sighting.fingerprint) } else { None };
    let mut stream = operator.next_stream().await;
    stream.offer(part(1, &both)).await;
    stream.offer(part(1, &rules(BANNED))).await;
    server.until_listening().await;
    assert_eq!(status(server.send(&server.key, "hello").await), 200);
    assert_eq!(status(server.send(&key, "hello").await), 200);
    assert_eq!(stream.report(sighting).await, key.fingerprint());

    drop(stream);
    let mut stream = operator.next_stream().await;
    assert_eq!(stream.report(sighting).await, key.fingerprint());
    stream.offer(part(2, &both)).await;
    assert_eq!(status(server.send(&server.key, "hello").await), 401, "an operator that missed it revives no key");
}

#[tokio::test(flavor = "multi_thread")]
async fn traffic_is_reported_once_by_kind() {
    let (mut operator, server) = reachable().await;
    let mut stream = operator.next_stream().await;
    stream.offer(part(1, &keys(&[&server.secret]))).await;
    stream.offer(part(1, &rules(BANNED))).await;
    server.until_listening().await;
    let mut probe = frames::prompt("hello");
    probe["source"]["application"] = json!("config-test");
    let (real, unknown) = (frames::prompt("hello"), new_key().1);
    for (key, frame, times) in [(&server.key, &real, 1), (&server.key, &probe, 2), (&unknown, &real, 3)] {
        for _ in 0..times {
            status(server.caller(Http::One).send(key, frame).await);
        }
    }
    let mut sums = [0; 3];
    while sums[2] < 3 {
        let traffic = stream.report(|body| if let Body::Traffic(traffic) = body { Some(traffic) } else { None }).await;
        sums = [sums[0] + traffic.frames, sums[1] + traffic.config_tests, sums[2] + traffic.bad_signatures];
    }
    assert_eq!(sums, [1, 2, 3]);
}

#[tokio::test]
async fn a_stream_that_stays_open_but_silent_is_replaced() {
    let (mut operator, _server) = reachable().await;
    let mut silent = operator.next_stream().await;
    silent.offer(part(1, &rules(BANNED))).await;
    tokio::time::pause();
    tokio::time::advance(SILENCE_LIMIT).await;
    tokio::time::resume();
    assert_eq!(operator.next_stream().await.offer(part(2, &rules("other"))).await, None);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_archive_that_cannot_work_is_reported_and_holds_up_no_key() {
    let (mut operator, server) = reachable().await;
    let mut settings = keys(&[&server.secret]);
    settings.settings.audit.archive = serde_json::from_value(json!({"url": "file:///dev/null/archive"})).unwrap();
    let mut stream = operator.next_stream().await;
    assert_eq!(stream.offer(part(1, &settings)).await, None);
    let trouble = |body| if let Body::AuditHealth(mut health) = body { health.troubles.pop() } else { None };
    assert!(stream.report(trouble).await.starts_with("archive: /dev/null/archive: "));
}
