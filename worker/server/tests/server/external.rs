//! Other servers behind this one.

use hookgate_protocol::Verdict;
use serde_json::{Value, json};
use tokio::net::TcpListener;

use crate::{
    harness::{BANNED, Running, Setup, endpoint, new_key, resource, secret, signed, sized_prompt, until, word_rule},
    raw::Raw,
};

const DENY: &str = r#"{"action":"deny","deny_reason":"Theirs."}"#;

fn asking(url: &str, their_secret: &str, mode: &str) -> Vec<Value> {
    let external = json!({"url": url, "signingSecretRef": "theirs", "timeout": "10s"});
    let rule = resource("PolicyRule", "vendor", json!({"mode": mode, "match": {"external": external}}));
    let endpoint = endpoint(json!({"rules": {"externalServers": [url]}}));
    vec![endpoint, rule, secret("theirs", "SigningSecret", their_secret, json!({}))]
}

/// A server in front of a bare listener, which the test answers by hand.
async fn before_a_listener(change: impl FnOnce(&mut Vec<Value>), mode: &str) -> (Running, TcpListener) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let mut resources = asking(&format!("http://{}/", listener.local_addr().unwrap()), &new_key().0, mode);
    change(&mut resources);
    (Setup::with(resources).start(), listener)
}

async fn asked(listener: &TcpListener) -> Raw {
    let mut raw = Raw::new(listener.accept().await.unwrap().0);
    raw.read().await;
    raw
}

fn reply(status: &str, body: &str) -> String {
    format!("HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}", body.len())
}

#[tokio::test(flavor = "multi_thread")]
async fn a_second_hookgate_judges_the_same_frame_and_its_reason_is_passed_on() {
    let mut rule = word_rule("banned", BANNED);
    rule["spec"]["denyReason"] = json!("No birds.");
    let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let pem = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&pem, made.cert.pem() + &made.signing_key.serialize_pem()).unwrap();
    let certificate = hookgate_server::Certificate::from_files(pem.path().into(), pem.path().into()).ok();
    let behind = Setup { certificate, ..Setup::with(vec![endpoint(json!({})), rule]) }.start();
    let mut resources = asking(&behind.url, &behind.secret, "Enforce");
    let untrusting = Setup::with(resources.clone()).start();
    resources[1]["spec"]["match"]["external"]["caBundle"] = json!(made.cert.pem());
    let front = Setup::with(resources).start();

    assert!(untrusting.denies("hello").await);
    assert!(!front.denies("hello").await);
    let verdict =
        front.caller(hookgate_caller::Http::One).deliver(&signed(&front.key, sized_prompt(1 << 20, BANNED))).await;
    assert!(matches!(verdict, Ok(Verdict::Deny { deny_reason: Some(reason), .. }) if reason.contains("No birds.")));
    let ids = async |server: &Running| {
        server
            .records(2)
            .await
            .iter()
            .map(|record| record["request_id"].to_string())
            .collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(ids(&front).await, ids(&behind).await);
    assert!(!json!(front.records_now()).to_string().contains("No birds."), "their reason may quote the frame");
}

#[tokio::test(flavor = "multi_thread")]
async fn nonsense_is_an_error_and_never_an_allow() {
    let allow = r#"{"action":"allow"}"#;
    for nonsense in [
        reply("500 Oops", allow),
        reply("307 Moved\r\nlocation: /elsewhere", allow),
        reply("200 OK", "<html>"),
        reply("200 OK", r#"{"action":"maybe"}"#),
        reply("200 OK", r#"["allow"]"#),
        reply("200 OK", &(allow.to_owned() + &" ".repeat(65_536))),
    ] {
        let (server, listener) = before_a_listener(|_| (), "Enforce").await;
        let (is_denied, ()) =
            tokio::join!(server.denies("hello"), async { asked(&listener).await.write(&nonsense).await });
        assert!(is_denied, "{}", &nonsense[..40]);
        assert_eq!(server.records(1).await[0]["errors"][0]["cause"], "external");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_silent_server_is_given_up_on_at_our_deadline_and_then_left_alone() {
    let change = |resources: &mut Vec<Value>| resources[0]["spec"]["deadline"] = json!("200ms");
    let (server, _never_answers) = before_a_listener(change, "Enforce").await;
    until("the breaker opens", async || {
        assert!(server.denies("hello").await);
        server.metric("external_breakers_open").await == 1.0
    })
    .await;
    let skipped = r#"external_requests_total{outcome="skipped"}"#;
    until("a question is skipped", async || server.denies("hello").await && server.metric(skipped).await > 0.0).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn frames_that_left_a_server_too_little_time_do_not_open_its_breaker() {
    let change = |resources: &mut Vec<Value>| resources[0]["spec"]["deadline"] = json!("2s");
    let (server, _never_answers) = before_a_listener(change, "Enforce").await;
    let delivery = signed(&server.key, sized_prompt(1000, "hello"));
    let mut uploads = Vec::new();
    for _ in 0..5 {
        let (mut upload, before) = (server.raw().await, server.metric("memory_used_bytes").await);
        upload.begin(&delivery, 500).await;
        until("the upload has begun", async || server.metric("memory_used_bytes").await > before).await;
        uploads.push(upload);
    }
    tokio::time::sleep(std::time::Duration::from_secs(1)).await;
    for upload in &mut uploads {
        upload.write(&delivery.body[500..]).await;
    }
    for upload in &mut uploads {
        assert!(upload.read().await.body.contains("deny"));
    }
    assert_eq!(server.metric("external_breakers_open").await, 0.0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_dead_server_gets_the_rules_own_on_error() {
    let change = |resources: &mut Vec<Value>| resources[1]["spec"]["match"]["external"]["onError"] = json!("Allow");
    let (server, listener) = before_a_listener(change, "Enforce").await;
    tokio::spawn(async move { while listener.accept().await.is_ok() {} });
    assert!(!server.denies("hello").await);
    server.until_metric(r#"errors_total{cause="external"}"#, 1.0).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_shadow_rule_is_asked_after_the_answer_and_recorded() {
    let (server, listener) = before_a_listener(|_| (), "Shadow").await;
    assert!(!server.denies("hello").await);
    asked(&listener).await.write(reply("200 OK", DENY)).await;
    let record = &server.records(1).await[0];
    assert_eq!((&record["verdict"], &record["shadow_verdict"]), (&json!("allow"), &json!("deny")));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_frame_is_recorded_even_if_its_caller_has_gone() {
    let (server, listener) = before_a_listener(|_| (), "Enforce").await;
    let mut caller = server.raw().await;
    caller.begin(&signed(&server.key, sized_prompt(1000, "hello")), 1000).await;
    let mut question = asked(&listener).await;
    drop(caller);
    question.write(reply("200 OK", DENY)).await;
    assert_eq!(server.records(1).await[0]["matches"][0]["rule"], "default/vendor");
    server.until_metric("abandoned_frames_total", 1.0).await;
    server.until_metric("connections", 0.0).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_server_that_asks_itself_stops_after_one_round() {
    let server = Setup { certificate: None, ..Setup::default() }.start();
    server.edit(&asking(&server.url, &server.secret, "Enforce"));
    until("the rule runs", async || server.admin("/metrics").await.1.contains("default/vendor")).await;
    until("it has taken over", async || server.denies("hello").await).await;
    assert_eq!(server.metric(r#"external_requests_total{outcome="deny"}"#).await, 1.0);
    assert_eq!(server.metric(r#"external_requests_total{outcome="skipped"}"#).await, 1.0);
}
