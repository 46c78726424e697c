use hookgate_anthropic::{Client, Counts, Error, Feed, FeedError, Store};
use hookgate_crds::AnthropicStatus;
use hookgate_database::{Address, Database, Gap, GapCause, Inspection};
use hookgate_test_anthropic::{Fault, ORGANIZATION, StandIn};
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::connect;

const ENDPOINT: &str = "hooks/claude";

fn at(minute: i64) -> Timestamp {
    Timestamp::from_second(1_800_000_000 + 60 * minute).unwrap()
}

fn record(api: &StandIn, minute: i64, kind: &str, mut fields: Value) {
    fields["created_at"] = json!(at(minute));
    api.record(&format!("inference_hooks_{kind}"), fields);
}

fn feed(client: &Client) -> Feed {
    Feed::new(client.clone(), None, AnthropicStatus { position: Some(at(0)), ..AnthropicStatus::default() })
}

fn failed_open(failed_open: u64) -> Result<Counts, FeedError> {
    Ok(Counts { failed_open, ..Counts::default() })
}

#[tokio::test]
async fn settings_saved_long_ago_are_shown() {
    let (api, client) = connect().await;
    let settings = json!({
        "enabled": true, "fail_mode": "open", "shadow_mode": false, "rollout_percentage": 50,
        "validate_tool_calls": null, "prompt_verdict_timeout_ms": 3000, "a_later_field": [],
    });
    record(&api, -500_000, "config_updated", settings);
    record(&api, -100, "request_failed_open", json!({}));
    let mut feed = Feed::new(client, None, AnthropicStatus::default());
    assert_eq!(feed.poll(None, None, at(2)).await, failed_open(0));
    let expected = json!({
        "enabled": true, "failMode": "open", "shadow": false, "percentage": 50, "timeout": "3s",
        "configuredAt": at(-500_000), "position": at(0), "organization": ORGANIZATION,
    });
    assert_eq!(json!(feed.status()), expected);
    feed.poll(None, None, at(100)).await.unwrap();
    assert_eq!(json!(feed.status()), expected, "nothing is written at rest");
}

#[tokio::test]
async fn each_activity_counts_once_although_it_comes_late_or_twice_or_the_reader_restarts() {
    let (api, client) = connect().await;
    (0..5001).for_each(|_| record(&api, 1, "request_failed_open", json!({})));
    record(&api, 1, "request_failed_open", json!({"id": "activity_5000"}));
    record(&api, 10, "request_failed_open", json!({}));
    let mut first = feed(&client);
    assert_eq!(first.poll(None, None, at(10)).await, failed_open(5001));
    assert_eq!(first.status().failed_open_at, Some(at(10)), "the condition does not wait for the count");

    record(&api, 9, "request_failed_open", json!({}));
    let mut second = Feed::new(client, None, serde_json::from_value(json!(first.status())).unwrap());
    assert_eq!(second.poll(None, None, at(20)).await, failed_open(2));
    assert_eq!(second.poll(None, None, at(30)).await, failed_open(0));
}

#[tokio::test]
async fn each_failure_keeps_the_status_and_loses_no_activity() {
    let (api, client) = connect().await;
    record(&api, -5, "circuit_breaker_tripped", json!({}));
    let mut feed = feed(&client);
    feed.poll(None, None, at(0)).await.unwrap();
    (0..5001).for_each(|_| record(&api, 1, "request_failed_open", json!({})));
    for (path, fault, error) in [
        ("after_id", Fault::Status(500), Error::Server(500)),
        ("gte", Fault::RepeatPage, Error::RepeatedPage),
        ("gte", Fault::NoCursor, Error::EndedEarly),
        ("", Fault::Status(401), Error::Unauthorized),
        ("", Fault::Status(403), Error::Forbidden("read:compliance_activities")),
    ] {
        api.fail(path, fault, usize::MAX);
        assert_eq!(feed.poll(None, None, at(10)).await, Err(error.into()));
        assert_eq!((feed.status().breaker_tripped_at, feed.status().position), (Some(at(-5)), Some(at(0))));
    }
    api.fail("", Fault::Html, 0);
    assert_eq!(feed.poll(None, None, at(10)).await, failed_open(5001));
}

#[tokio::test]
async fn another_organizations_hook_is_not_taken_for_ours() {
    let (api, client) = connect().await;
    record(&api, 1, "config_updated", json!({"enabled": true}));
    let other = "22222222-2222-4222-8222-222222222222";
    record(&api, 2, "config_deleted", json!({"organization_uuid": other}));
    let mixed = feed(&client).poll(None, None, at(5)).await;
    assert!(matches!(mixed, Err(FeedError::SeveralOrganizations(all)) if all.len() == 2));
    let mut theirs = Feed::new(client.clone(), Some(other.to_owned()), AnthropicStatus::default());
    theirs.poll(None, None, at(5)).await.unwrap();
    assert_eq!(theirs.status().enabled, Some(false));
    let mut ours = Feed::new(client, Some(ORGANIZATION.to_owned()), theirs.status().clone());
    ours.poll(None, None, at(5)).await.unwrap();
    assert_eq!(ours.status().enabled, Some(true));
}

#[tokio::test]
async fn an_empty_page_of_changes_keeps_what_is_known() {
    let (_api, client) = connect().await;
    let known = AnthropicStatus { enabled: Some(true), organization: Some(ORGANIZATION.into()), ..Default::default() };
    let mut feed = Feed::new(client, None, known);
    feed.poll(None, None, at(5)).await.unwrap();
    assert_eq!(feed.status().enabled, Some(true));
}

#[tokio::test]
async fn the_database_gets_the_gaps_the_missed_denials_and_the_position() {
    let (api, client) = connect().await;
    let folder = tempfile::tempdir().unwrap();
    let database = Database::create(&Address::Sqlite(folder.path().join("hookgate.db"))).unwrap();
    let ours = json!({
        "kind": "hookgate.verdict", "version": 1, "time": at(1), "request_id": "r", "reference_id": "hg-ours",
        "verdict": "deny", "shadow_verdict": "deny", "endpoint": ENDPOINT, "worker": "w", "authentication": "signature",
        "policy_digest": "", "body_bytes": 1, "messages": 1, "uninspected_attachments": 0, "duration_us": 1,
    });
    database.insert_records(&[ours.to_string().as_bytes()]).await.unwrap();
    record(&api, -9000, "circuit_breaker_tripped", json!({}));
    for reference in [json!("hg-ours"), json!("hg-lost"), Value::Null] {
        record(&api, 1, "request_denied", json!({"reference_id": reference}));
    }
    record(&api, 2, "request_failed_open", json!({"reason": "endpoint_timeout"}));
    record(&api, 3, "circuit_breaker_tripped", json!({}));

    let (store, mut first) = (Some(Store { database: &database, endpoint: ENDPOINT }), feed(&client));
    let counts = first.poll(store, Some(at(2)), at(10)).await;
    assert_eq!(counts, Ok(Counts { denials: 3, missed_denials: 2, failed_open: 1 }));
    assert_eq!(first.status().breaker_recovered_at, None);
    first.poll(store, Some(at(20)), at(20)).await.unwrap();

    record(&api, 25, "request_failed_open", json!({}));
    record(&api, 30, "config_updated", json!({"enabled": false}));
    let mut restarted = Feed::new(client, None, AnthropicStatus::default());
    assert_eq!(restarted.poll(store, None, at(60)).await, failed_open(1));
    let gaps = vec![
        Gap { from: at(3), until: Some(at(20)), cause: GapCause::Tripped },
        Gap { from: at(30), until: None, cause: GapCause::TurnedOff },
    ];
    let inspection = database.inspection(None, at(-10_000), at(60)).await.unwrap();
    assert_eq!(inspection, Some(Inspection { gaps, failed_open: 2, missed_denials: 2 }));
}

#[tokio::test]
async fn a_failing_database_hides_nothing_and_holds_the_position() {
    let (api, client) = connect().await;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("hookgate.db");
    std::fs::write(&path, "").unwrap();
    let database = Database::open(&Address::Sqlite(path.clone())).unwrap();
    let (store, mut feed) = (Some(Store { database: &database, endpoint: ENDPOINT }), feed(&client));
    record(&api, 1, "request_failed_open", json!({}));
    assert!(matches!(feed.poll(store, None, at(10)).await, Err(FeedError::Database(_))));
    assert_eq!((feed.status().failed_open_at, feed.status().position), (Some(at(1)), Some(at(0))));

    Database::create(&Address::Sqlite(path)).unwrap().check().await.unwrap();
    assert_eq!(feed.poll(store, None, at(11)).await, failed_open(0), "workers first send what they have queued");
    assert_eq!(feed.poll(store, None, at(13)).await, failed_open(1));
}
