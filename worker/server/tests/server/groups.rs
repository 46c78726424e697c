//! Groups, from the operator, its mounted shards, a file and Anthropic's API.

use hookgate_bundle::{Group, GroupsPart, KeysPart, RulesPart};
use hookgate_server::{FileOptions, Files, Organization, SecretOrigin};
use hookgate_sync::{Content, Kind, report::Body};
use hookgate_test_anthropic::StandIn;
use serde_json::{Value, json};

use crate::{
    control_plane::{keys, reachable, rules_matching, start},
    fake_operator::{FakeOperator, part},
    harness::{Setup, endpoint, file_options, resource, until},
};

/// Who sends the tests' frames.
const SENDER: &str = "test@hookgate.invalid";

fn group(name: &str, member: &str) -> GroupsPart {
    GroupsPart { groups: [(name.to_owned(), Group { id: "g".to_owned(), members: [member.to_owned()].into() })].into() }
}

fn members_of(name: &str) -> Value {
    json!({"groups": {"in": [name]}})
}

fn rule(name: &str) -> Value {
    resource("PolicyRule", "team", json!({"match": members_of(name)}))
}

#[tokio::test(flavor = "multi_thread")]
async fn a_worker_waits_for_its_groups_and_keeps_one_until_no_rule_names_it() {
    let (mut operator, server) = reachable().await;
    let mut stream = operator.next_stream().await;
    assert_eq!(stream.offer(part(1, &keys(&[&server.secret]))).await, None);
    assert_eq!(stream.offer(part(1, &rules_matching(members_of("interns")))).await, None);
    assert_eq!(server.admin("/readyz").await, (503, "not ready: no groups yet\n".to_owned()));
    assert_eq!(stream.offer(part(1, &group("Interns", SENDER))).await, None);
    server.until_listening().await;
    assert!(server.denies("hello").await);

    assert_eq!(stream.offer(part(2, &group("Guests", SENDER))).await, None);
    assert!(server.denies("hello").await);
    assert_eq!(stream.offer(part(2, &rules_matching(members_of("Guests")))).await, None);
    assert!(server.denies("hello").await);
    assert_eq!(stream.offer(part(3, &group("Guests", "ana@example.com"))).await, None);
    assert!(!server.denies("hello").await);

    drop(stream);
    let pick = |body| if let Body::Hello(hello) = body { Some(hello.running) } else { None };
    let running = operator.next_stream().await.report(pick).await;
    let groups = running.iter().find(|part| part.kind() == Kind::Groups).unwrap();
    assert_eq!((groups.sequence(), groups.payload.len()), (3, 0));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_new_worker_has_the_groups_while_the_operator_is_down() {
    let operator = FakeOperator::start().await;
    let server = start(&operator);
    operator.mount(KeysPart::FILE, part(1, &keys(&[&server.secret])).to_stored());
    operator.mount(RulesPart::FILE, part(1, &rules_matching(members_of("Interns"))).to_stored());
    operator.mount("groups-a-0", &part(1, &group("Interns", SENDER)).to_shards()[0]);
    server.until_listening().await;
    assert!(server.denies("hello").await);
    operator.mount("groups-b-0", &part(2, &group("Interns", "ana@example.com")).to_shards()[0]);
    until("the later revision runs", async || !server.denies("hello").await).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_groups_file_is_followed_and_a_broken_one_changes_nothing() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("Interns: [{SENDER}]")).unwrap();
    let organization = Organization { groups_file: Some(file.path().into()), ..Organization::default() };
    let server = Setup { organization, ..Setup::with(vec![endpoint(json!({})), rule("Interns")]) }.start();
    assert!(server.denies("hello").await);
    for (broken, part) in [("Interns: [", "groups"), ("Others: []", "rules")] {
        std::fs::write(&file, broken).unwrap();
        server.until_metric(&format!("bundle_refused{{part=\"{part}\"}}"), 1.0).await;
        assert!(server.denies("hello").await);
    }
    std::fs::write(&file, "Interns: []").unwrap();
    until("the edit runs", async || !server.denies("hello").await).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn other_groups_still_change_while_one_is_missing_from_the_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "Interns: []\nGuests: [ana@example.com]").unwrap();
    let organization = Organization { groups_file: Some(file.path().into()), ..Organization::default() };
    let guests = resource("PolicyRule", "guests", json!({"match": members_of("Guests")}));
    let server = Setup { organization, ..Setup::with(vec![endpoint(json!({})), rule("Interns"), guests]) }.start();
    assert!(!server.denies("hello").await);
    std::fs::write(&file, format!("Interns: [{SENDER}]")).unwrap();
    until("the new member is denied", async || server.denies("hello").await).await;
    std::fs::write(&file, "Interns: []").unwrap();
    until("the former member is allowed", async || !server.denies("hello").await).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn groups_come_from_the_api_and_one_that_does_not_exist_stops_the_start() {
    let api = StandIn::start().await;
    api.set_group("rbac_group_1", "Interns", &[SENDER]);
    let organization = || Organization { groups_file: None, api_key: Some(api.key()), api_url: Some(api.url()) };
    let server = Setup { organization: organization(), ..Setup::default() }.start();
    server.edit(&[endpoint(json!({})), rule("Interns")]);
    until("the rule runs", async || server.denies("hello").await).await;

    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, rule("Intrens").to_string()).unwrap();
    let options = || file_options(vec![file.path().into()], SecretOrigin::Manifests);
    assert!(Files::load(options()).err().unwrap().to_string().contains("--groups"));
    let files = Files::load(FileOptions { organization: organization(), ..options() }).unwrap();
    assert!(files.fetch_groups().await.unwrap_err().to_string().contains("Interns"));
}
