use std::collections::BTreeSet;

use hookgate_anthropic::{Client, Error, Groups, Problem, follow_groups};
use hookgate_bundle::GroupsPart;
use hookgate_test_anthropic::{Fault, StandIn};
use tokio::sync::{mpsc, watch};

use crate::connect;

fn names(names: &[&str]) -> BTreeSet<String> {
    names.iter().map(|name| (*name).to_owned()).collect()
}

fn fill(api: &StandIn, id: &str, name: &str, people: impl Iterator<Item = usize>) {
    let emails: Vec<_> = people.map(|number| format!("person{number}@example.com")).collect();
    api.set_group(id, name, &emails.iter().map(String::as_str).collect::<Vec<_>>());
}

async fn sync(client: &Client, last: &GroupsPart) -> Groups {
    client.groups(&names(&["Sales"]), last).await
}

#[tokio::test]
async fn only_named_groups_are_read_and_a_misspelt_one_is_refused() {
    let (api, client) = connect().await;
    api.set_group("g1", "Deal team", &["Ana@Example.com"]);
    api.set_group("g2", "Nobody yet", &[]);
    api.set_group("g3", "Engineering", &["bo@example.com"]);
    let groups = client.groups(&names(&["Deal team", "Nobody yet", "Enginering"]), &GroupsPart::default()).await;
    assert!(groups.part.groups.keys().eq(["Deal team", "Nobody yet"]));
    assert_eq!(groups.part.groups["Deal team"].members, names(&["ana@example.com", "user_ana"]));
    assert!(groups.refused["Enginering"].ends_with(r#"did you mean "Engineering"?"#));
    assert_eq!(groups.problem, None);
    assert!(api.requests().iter().all(|(_, path)| !path.contains("g3")));
}

#[tokio::test]
async fn long_lists_are_read_whole_through_either_api() {
    for scopes in [&["read:compliance_org_data", "read:compliance_user_data"][..], &["read:rbac_groups"]] {
        let (api, client) = connect().await;
        api.set_scopes(scopes);
        (0..1000).for_each(|number| api.set_group(&format!("g{number}"), &format!("Team {number}"), &[]));
        fill(&api, "last", "Sales", 0..1001);
        let groups = sync(&client, &GroupsPart::default()).await;
        assert_eq!((groups.problem, groups.part.groups["Sales"].members.len()), (None, 2 * 1001));
    }
}

#[tokio::test]
async fn a_name_stays_with_its_group_and_a_vanished_group_keeps_its_members() {
    let (api, client) = connect().await;
    api.set_group("g1", "Sales", &["ana@example.com"]);
    let first = sync(&client, &GroupsPart::default()).await;
    api.set_group("g1", "Revenue", &["bo@example.com"]);
    api.set_group("g2", "Sales", &["cy@example.com"]);
    let renamed = sync(&client, &first.part).await;
    assert_eq!(renamed.part.groups["Sales"].members, names(&["bo@example.com", "user_bo"]));
    api.delete_group("g1");
    let vanished = sync(&client, &renamed.part).await;
    assert_eq!((vanished.part, vanished.problem), (renamed.part, Some(Problem::Vanished(vec!["Sales".into()]))));
}

#[tokio::test]
async fn a_name_in_another_letter_case_has_the_same_pin() {
    let (api, client) = connect().await;
    api.set_group("g1", "Sales", &["ana@example.com"]);
    let first = sync(&client, &GroupsPart::default()).await.part;
    api.set_group("g1", "Revenue", &["ana@example.com"]);
    api.set_group("g2", "Sales", &["cy@example.com"]);
    for wanted in [&["Sales", "sales"][..], &["sales"]] {
        let groups = client.groups(&names(wanted), &first).await;
        assert!(groups.part.groups.keys().eq(wanted));
        assert!(groups.part.groups.values().all(|group| *group == first.groups["Sales"]), "{groups:?}");
    }
}

#[tokio::test]
async fn each_failure_keeps_the_last_members_and_names_its_cause() {
    type Break = fn(&StandIn);
    let scopes = "read:compliance_org_data and read:compliance_user_data, or else read:rbac_groups";
    let cases: [(Break, Error); 10] = [
        (|api| api.fail("page=", Fault::Status(429), usize::MAX), Error::RateLimited),
        (|api| api.fail("page=", Fault::Status(503), usize::MAX), Error::Server(503)),
        (|api| api.fail("", Fault::Status(302), usize::MAX), Error::Refused(302)),
        (|api| api.fail("members", Fault::RepeatPage, usize::MAX), Error::RepeatedPage),
        (|api| api.fail("members", Fault::NoCursor, usize::MAX), Error::EndedEarly),
        (|api| api.fail("page=", Fault::CutBody, usize::MAX), Error::EndedEarly),
        (|api| api.fail("", Fault::Html, usize::MAX), Error::Malformed),
        (|api| api.revoke_key(), Error::Unauthorized),
        (|api| api.set_scopes(&["read:compliance_org_data"]), Error::Forbidden(scopes)),
        (|api| api.set_scopes(&[]), Error::Forbidden(scopes)),
    ];
    let check = async |(fail, error): (Break, Error)| {
        let (api, client) = connect().await;
        let key = api.key();
        fill(&api, "g1", "Sales", 0..1);
        let last = sync(&client, &GroupsPart::default()).await.part;
        fill(&api, "g1", "Sales", 1..1500);
        fail(&api);
        let groups = sync(&client, &last).await;
        assert!(!format!("{groups:?}").contains(&key));
        assert_eq!(groups, Groups { part: last, problem: Some(error.into()), ..Groups::default() });
    };
    futures::future::join_all(cases.map(check)).await;
}

#[tokio::test]
async fn a_passing_failure_is_retried_and_a_broken_group_holds_up_no_other() {
    let (api, client) = connect().await;
    api.set_group("g1", "Legal", &["ana@example.com"]);
    api.set_group("g2", "Sales", &["bo@example.com"]);
    for fault in [Fault::Status(429), Fault::Status(529), Fault::CutBody] {
        api.fail("members", fault, 1);
        let groups = sync(&client, &GroupsPart::default()).await;
        assert_eq!((groups.problem, groups.part.groups.len()), (None, 1), "{fault:?}");
    }
    api.fail("g1", Fault::Html, usize::MAX);
    let groups = client.groups(&names(&["Legal", "Sales"]), &GroupsPart::default()).await;
    assert!(groups.part.groups.keys().eq(["Sales"]) && groups.refused.is_empty() && groups.problem.is_some());
}

#[tokio::test]
async fn a_newly_named_group_is_read_at_once_and_alone() {
    let (api, client) = connect().await;
    api.set_group("g1", "Legal", &["ana@example.com"]);
    api.set_group("g2", "Sales", &["bo@example.com"]);
    let ((wanted, receiver), (sender, mut published)) = (watch::channel(names(&["Legal"])), mpsc::unbounded_channel());
    tokio::spawn(async move {
        follow_groups(&client, GroupsPart::default(), receiver, |groups| sender.send(groups).unwrap()).await
    });
    assert!(published.recv().await.unwrap().part.groups.keys().eq(["Legal"]));
    wanted.send_replace(names(&["Legal", "Sales"]));
    assert!(published.recv().await.unwrap().part.groups.keys().eq(["Legal", "Sales"]));
    wanted.send_replace(names(&["Sales"]));
    assert!(published.recv().await.unwrap().part.groups.keys().eq(["Sales"]));
    assert_eq!(api.requests().iter().filter(|(_, path)| path.contains("members")).count(), 2);
}
