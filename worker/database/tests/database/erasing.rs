//! Removing a person, and what Anthropic's activity says beside the records.

use std::{collections::BTreeSet, time::Duration};

use hookgate_database::{
    ActivityKind, ActivityRow, Address, Database, Gap, GapCause, Inspection, Recorder, StoredPolicy, Traces,
};
use hookgate_policy::{Acceptance, Offer, ReleaseQuery};
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::{on_both, record};

const ENDPOINT: &str = "hooks/claude";

on_both!(a_person_leaves_every_table_and_the_others_stay, activity_is_summed_up_for_a_period);

fn at(second: i64) -> Timestamp {
    Timestamp::from_second(second).unwrap()
}

/// The record of a finding in a file of this name.
fn denial(reference: &str, email: &str, actor_id: &str, file: &str) -> String {
    let mut record: Value = serde_json::from_str(&record(ENDPOINT, reference, "2026-05-01T10:00:00Z", email)).unwrap();
    record["actor_id"] = actor_id.into();
    let finding = json!({"detector": "payment-card", "fingerprint": "fp_1", "file": file, "message": 0, "block": 0, "place": "attachment"});
    record["matches"] = json!([{"rule": "hooks/cards", "generation": 1, "effect": "enforced", "findings": [finding]}]);
    record.to_string()
}

async fn a_person_leaves_every_table_and_the_others_stay(address: Address) {
    let database = Database::create(&address).unwrap();
    let lines = [
        denial("hg-1", "Şule@Example.com", "user_01Sule", "cards.csv"),
        denial("hg-2", "", "user_01Sule", "cards.csv"),
        denial("hg-3", "bo@example.com", "user_02Bo", "from_ŞULE@example.com.csv and xşule@example.com"),
        denial("hg-4", "x.şule@example.com", "user_03X", "cards.csv"),
    ];
    database.insert_records(&lines.each_ref().map(String::as_bytes)).await.unwrap();
    for (person, reason) in [("şule@example.com", "my test card"), ("bo@example.com", "şule@example.com said so")] {
        let offer = Offer { id: person.len().to_string(), items: vec![("item".into(), Duration::from_secs(60))] };
        let acceptances = vec![Acceptance { id: offer.id.clone(), offer, reason: reason.into() }];
        database.releases(ENDPOINT, person, &ReleaseQuery { acceptances, items: vec![] }, at(0)).await.unwrap();
    }
    let recorder = Recorder::new(Some(ENDPOINT), "pod");
    recorder.configure(Some((address.clone(), Duration::from_secs(86_400))));
    let definition = r#"{"in":["şule@example.com"]}"#.to_owned();
    recorder.start_policy(StoredPolicy { state_digest: "s".into(), policy_digest: "p".into(), definition }, at(0));
    recorder.save(at(0)).await.unwrap();

    let mut names = BTreeSet::from(["şule@example.com".to_owned()]);
    names.extend(database.actor_ids(&names).await.unwrap());
    let expected = Traces { records: 2, releases: 1, summaries: 4, mentions: 4 };
    assert_eq!(database.traces(&names).await, Ok(expected));
    assert_eq!(database.erase(&names).await, Ok(expected));
    assert_eq!(database.traces(&names).await, Ok(Traces::default()));

    assert_eq!(database.recorded(&["hg-1", "hg-2", "hg-3"]).await.unwrap(), BTreeSet::from(["hg-3".to_owned()]));
    assert_eq!(database.record("hg-3").await, Ok(Some(lines[2].replace("ŞULE@example.com", "[erased]"))));
    assert_eq!(database.record("hg-4").await, Ok(Some(lines[3].clone())));
    let query = ReleaseQuery { acceptances: vec![], items: vec!["item".into()] };
    let released = database.releases(ENDPOINT, "", &query, at(1)).await.unwrap().released;
    assert_eq!(released, [("item".into(), "[erased] said so".into())]);
    assert_eq!(database.policy_definition(ENDPOINT, "s").await.unwrap().unwrap(), r#"{"in":["[erased]"]}"#);
}

async fn activity_is_summed_up_for_a_period(address: Address) {
    let database = Database::create(&address).unwrap();
    assert_eq!(database.inspection(None, at(0), at(100)).await, Ok(None));
    let rows = [
        (1, ActivityKind::TurnedOff, ""),
        (2, ActivityKind::TurnedOn, ""),
        (3, ActivityKind::FailedOpen, ""),
        (5, ActivityKind::Tripped, ""),
        (20, ActivityKind::Recovered, ""),
        (30, ActivityKind::FailedOpen, ""),
        (31, ActivityKind::MissedDenial, "hg-lost"),
        (32, ActivityKind::MissedDenial, "hg-late"),
    ];
    let rows = rows.map(|(second, kind, reference)| ActivityRow {
        id: second.to_string(),
        time: at(second),
        kind,
        reference_id: reference.to_owned(),
    });
    for _ in 0..2 {
        database.insert_activity(ENDPOINT, &rows).await.unwrap();
        database.save_activity_position(ENDPOINT, at(40)).await.unwrap();
    }
    database.insert_records(&[denial("hg-late", "bo@example.com", "", "").as_bytes()]).await.unwrap();
    let gaps = vec![Gap { from: at(5), until: Some(at(20)), cause: GapCause::Tripped }];
    let expected = Ok(Some(Inspection { gaps: gaps.clone(), failed_open: 1, missed_denials: 1 }));
    assert_eq!(database.inspection(Some(ENDPOINT), at(10), at(100)).await, expected);
    assert_eq!(database.inspection(Some("hooks/other"), at(10), at(100)).await, Ok(None));
    assert_eq!(database.activity_position(ENDPOINT).await, Ok(Some(at(40))));

    database.erase(&BTreeSet::from(["bo@example.com".to_owned()])).await.unwrap();
    assert_eq!(database.inspection(None, at(10), at(100)).await, expected);
    database.expire(ENDPOINT, at(100)).await.unwrap();
    assert_eq!(
        database.inspection(None, at(10), at(100)).await,
        Ok(Some(Inspection { gaps, ..Inspection::default() }))
    );
}
