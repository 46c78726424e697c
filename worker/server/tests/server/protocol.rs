//! Authentic frames get verdicts.

use hookgate_caller::{Delivery, Http, frames};
use hookgate_protocol::{MAX_BODY_BYTES, Verdict, reference_id};
use serde_json::json;

use crate::harness::{BANNED, BOTH, Setup, signed, sized_prompt, until};

#[tokio::test(flavor = "multi_thread")]
async fn the_starter_rules_judge_both_frame_types_over_every_transport() {
    for setup in [Setup::with(Vec::new()), Setup { certificate: None, ..Setup::with(Vec::new()) }] {
        let server = setup.start();
        for http in BOTH {
            let caller = server.caller(http);
            for (frame, is_denied) in [
                (frames::prompt("charge 4539 1488 0343 6467"), true),
                (frames::prompt("hello"), false),
                (frames::tool_call("Bash", json!({"command": "rm -rf ~"})), true),
                (frames::tool_call("Bash", json!({"command": "ls"})), false),
            ] {
                assert_eq!(caller.send(&server.key, &frame).await.unwrap().is_deny(), is_denied, "{frame}");
            }
            assert_eq!(caller.connections_opened(), 1);
        }
        assert_eq!(server.metric(r#"verdicts_total{event="tool_call",verdict="deny"}"#).await, 2.0);
        assert_eq!(server.metric(r#"rule_matches_total{rule="default/payment-cards",mode="enforced"}"#).await, 2.0);
        assert_eq!(server.metric(r#"rule_matches_total{rule="default/credentials",mode="enforced"}"#).await, 0.0);
        assert_eq!(server.records(8).await.len(), 8);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_end_of_a_frame_is_judged_at_every_size() {
    let server = Setup::default().start();
    for http in BOTH {
        for size in [1000, 40_000, 256 << 10, (256 << 10) + 1, 3 << 20] {
            for (text, is_denied) in [(BANNED, true), ("hello", false)] {
                let verdict = server.caller(http).deliver(&signed(&server.key, sized_prompt(size, text))).await;
                assert_eq!(verdict.unwrap().is_deny(), is_denied, "{size}");
            }
        }
    }
    assert!(server.records(20).await.iter().all(|record| record["errors"] == json!([])));
    server.until_metric("memory_used_bytes", 0.0).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_largest_frame_is_judged() {
    let (_operator, server) = crate::control_plane::unhurried().await;
    let body = sized_prompt(MAX_BODY_BYTES, BANNED);
    assert!(server.caller(Http::One).deliver(&signed(&server.key, body)).await.unwrap().is_deny());
    let record = &server.records(1).await[0];
    assert_eq!((&record["body_bytes"], &record["errors"]), (&json!(MAX_BODY_BYTES), &json!([])));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_body_of_undeclared_length_is_judged() {
    let server = Setup::default().start();
    let mut raw = server.raw().await;
    for size in [1000, 1 << 20] {
        let delivery = signed(&server.key, sized_prompt(size, BANNED));
        raw.head(&delivery, "transfer-encoding: chunked").await;
        for chunk in delivery.body.chunks(size / 7).chain([&[][..]]) {
            raw.write([format!("{:x}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat()).await;
        }
        assert_eq!(raw.read().await.status, 200);
    }
    assert!(server.records(2).await.iter().all(|record| record["matches"][0]["rule"] == "default/banned"));
}

#[tokio::test(flavor = "multi_thread")]
async fn what_proxies_do_to_a_request_changes_no_verdict() {
    let server = Setup { certificate: None, ..Setup::default() }.start();
    let delivery = signed(&server.key, sized_prompt(1000, BANNED));
    let length = "content-length: 1000";
    let signature = delivery.headers["webhook-signature"].to_str().unwrap();
    let mut raw = server.raw().await;
    for framing in [
        format!("{length}\r\n{length}"),
        format!("{length}\r\nWebhook-Signature: {signature}"),
        format!("{length}\r\nconnection: Upgrade, HTTP2-Settings\r\nupgrade: h2c\r\nhttp2-settings: AAMAAABk"),
        format!("{length}\r\nx-forwarded-client-cert: {}", "a".repeat(16_000)),
        format!("{length}{}", "\r\nvia: 1.1 proxy".repeat(80)),
    ] {
        raw.head(&delivery, &framing).await;
        raw.write(&delivery.body).await;
        assert_eq!(raw.read().await.status, 200, "{framing}");
    }

    raw.head(&delivery, &format!("{length}\r\nexpect: 100-continue")).await;
    assert_eq!(raw.read().await.status, 100);
    raw.write(&delivery.body).await;
    assert_eq!(raw.read().await.status, 200);

    raw.head(&delivery, "transfer-encoding: chunked\r\ntrailer: x-checksum").await;
    raw.write([b"3E8;note=1\r\n", &delivery.body[..], b"\r\n0\r\nx-checksum: 1\r\n\r\n"].concat()).await;
    assert_eq!(raw.read().await.status, 200);

    assert!(server.records(7).await.iter().all(|record| record["matches"][0]["rule"] == "default/banned"));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_unreadable_frame_gets_the_on_error_verdict() {
    for (settings, is_denied) in
        [(json!({}), true), (json!({"onError": "Allow"}), false), (json!({"mode": "Shadow"}), false)]
    {
        let server = Setup::with_endpoint(settings).start();
        for body in [&b""[..], b"{\"messages\": [", b"\xff"] {
            let verdict = server.caller(Http::One).deliver(&signed(&server.key, body.to_vec())).await;
            assert_eq!(verdict.unwrap().is_deny(), is_denied);
        }
        server.until_metric(r#"errors_total{cause="unreadable"}"#, 3.0).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_large_frame_that_arrives_after_the_deadline_gets_the_on_error_verdict() {
    let server = Setup::with_endpoint(json!({"deadline": "100ms"})).start();
    // A short text may be judged whole before anything reads the clock.
    let body = sized_prompt(1 << 20, &"hello ".repeat(100_000));
    let (mut raw, delivery) = (server.raw().await, signed(&server.key, body));
    raw.begin(&delivery, 1000).await;
    until("the upload has begun", async || server.metric("memory_used_bytes").await > 0.0).await;
    tokio::time::sleep(std::time::Duration::from_millis(100)).await;
    raw.write(&delivery.body[1000..]).await;
    assert!(raw.read().await.body.contains("deny"));
    assert_eq!(server.records(1).await[0]["errors"][0]["cause"], "deadline");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_denial_and_its_record_share_the_reference_of_the_delivery() {
    let server = Setup::default().start();
    let delivery = Delivery::signed(&server.key, "req_1", frames::prompt(BANNED).to_string());
    let verdict = server.caller(Http::One).deliver(&delivery).await.unwrap();
    assert!(matches!(verdict, Verdict::Deny { reference_id: Some(given), .. } if given == reference_id("req_1")));
    let record = &server.records(1).await[0];
    assert_eq!((&record["request_id"], &record["reference_id"]), (&json!("req_1"), &json!(reference_id("req_1"))));
}
