//! What is written, and what is deleted.

use std::time::Duration;

use futures::future::try_join_all;
use hookgate_database::{Address, Database, Filter, Recorder, StoredPolicy};
use hookgate_policy::{Acceptance, Offer, ReleaseQuery};
use jiff::Timestamp;

use crate::{on_both, record};

const MAY: &str = "2026-05-01T10:00:00Z";
const JUNE: &str = "2026-06-01T10:00:00Z";

on_both!(
    a_record_is_stored_once_whatever_it_holds,
    replicas_can_start_together,
    retention_deletes_only_the_endpoints_old_records,
    counts_can_be_saved_twice,
    a_release_runs_from_the_first_time_that_its_reply_is_seen,
    each_policy_is_kept_with_the_time_that_it_ran,
);

fn at(time: &str) -> Timestamp {
    time.parse().unwrap()
}

fn recorder(address: &Address) -> Recorder {
    let recorder = Recorder::new(Some("hooks/claude"), "pod");
    recorder.configure(Some((address.clone(), Duration::from_secs(86_400))));
    recorder
}

async fn a_record_is_stored_once_whatever_it_holds(address: Address) {
    let database = Database::create(&address).unwrap();
    let noise: String = std::iter::repeat_with(|| fastrand::char('あ'..'龥')).take(5000).collect();
    let first = record("hooks/claude", "hg-1", MAY, &format!("'); DROP TABLE records; -- ? $1 \0 {noise}"));
    let second = record("hooks/claude", "hg-1", JUNE, "ana@example.com");
    database.insert_records(&[first.as_bytes(), first.as_bytes()]).await.unwrap();
    database.insert_records(&[second.as_bytes()]).await.unwrap();
    let reader = Database::open(&address).unwrap();
    assert_eq!(reader.record("hg-1").await, Ok(Some(first)));
    assert_eq!(reader.record("hg-2").await, Ok(None));
}

async fn replicas_can_start_together(address: Address) {
    let replicas: Vec<_> = (0..8).map(|_| Database::create(&address).unwrap()).collect();
    try_join_all(replicas.iter().map(Database::check)).await.unwrap();
    assert_eq!(replicas[0].record("hg-1").await, Ok(None));
}

async fn retention_deletes_only_the_endpoints_old_records(address: Address) {
    let database = Database::create(&address).unwrap();
    let mut lines: Vec<_> = (0..4500).map(|n| record("hooks/claude", &format!("old-{n}"), MAY, "")).collect();
    lines.extend([record("hooks/claude", "new", JUNE, ""), record("hooks/other", "other", MAY, "")]);
    database.insert_records(&Vec::from_iter(lines.iter().map(String::as_bytes))).await.unwrap();
    database.expire("hooks/claude", at(JUNE)).await.unwrap();
    for (reference, is_kept) in [("old-0", false), ("old-4499", false), ("new", true), ("other", true)] {
        assert_eq!(database.record(reference).await.unwrap().is_some(), is_kept, "{reference}");
    }
}

async fn counts_can_be_saved_twice(address: Address) {
    let [one, other] = [recorder(&address), recorder(&address)];
    for application in 0..100 {
        one.record_store().unwrap().count(at(MAY), Some(&application.to_string()));
    }
    other.record_store().unwrap().count(at(MAY), None);
    for recorder in [&one, &one, &other] {
        recorder.save(at(MAY)).await.unwrap();
    }
    one.record_store().unwrap().count(at(MAY), Some("0"));
    one.save(at(JUNE)).await.unwrap();
    let database = Database::open(&address).unwrap();
    let of = |endpoint: &str| Filter { endpoint: Some(endpoint.into()), since: Some(at(MAY)), ..Filter::default() };
    assert_eq!(database.ordinary_frames(&of("hooks/claude")).await, Ok(102));
    assert_eq!(database.ordinary_frames(&of("hooks/other")).await, Ok(0));
}

async fn each_policy_is_kept_with_the_time_that_it_ran(address: Address) {
    let policy = |name: &str| StoredPolicy {
        state_digest: format!("state {name}"),
        policy_digest: format!("rules {name}"),
        definition: format!("[{name:?}]"),
    };
    let (recorder, replica, july) = (recorder(&address), recorder(&address), at("2026-07-01T00:00:00Z"));
    replica.start_policy(policy("a"), at("2026-05-03T00:00:00Z"));
    replica.save(at("2026-05-20T00:00:00Z")).await.unwrap();
    recorder.start_policy(policy("a"), at(MAY));
    recorder.save(at(MAY)).await.unwrap();
    recorder.start_policy(policy("a"), at("2026-05-02T00:00:00Z"));
    recorder.start_policy(policy("b"), at(JUNE));
    recorder.start_policy(policy("a"), july);
    recorder.save(july).await.unwrap();

    let database = Database::open(&address).unwrap();
    let runs = database.policy_runs(&Filter::default()).await.unwrap();
    let spans: Vec<_> = runs.iter().map(|run| (&*run.policy_digest, run.from, run.until)).collect();
    assert_eq!(spans, [("rules a", at(MAY), at(JUNE)), ("rules b", at(JUNE), july), ("rules a", july, july)]);
    assert_eq!(database.latest_policy_runs(None).await.unwrap(), runs[2..]);
    let day = Some(at("2026-05-15T00:00:00Z"));
    assert_eq!(database.policy_runs(&Filter { since: day, until: day, ..Filter::default() }).await.unwrap(), runs[..1]);
    assert_eq!(database.policy_definition("hooks/claude", "state b").await, Ok(Some(policy("b").definition)));
}

async fn a_release_runs_from_the_first_time_that_its_reply_is_seen(address: Address) {
    let database = Database::create(&address).unwrap();
    let offer = Offer { id: "offer".into(), items: vec![("a".into(), Duration::from_mins(10))] };
    database.save_offer("hooks/claude", &offer, at(MAY)).await.unwrap();
    let ask = async |endpoint, replies: &[(&str, &str)], minutes| {
        let acceptances = replies.iter().map(|(id, offer)| Acceptance {
            id: id.to_string(),
            offer: Offer { id: offer.to_string(), items: Vec::new() },
            reason: format!("why {id}"),
        });
        let query = ReleaseQuery { acceptances: acceptances.collect(), items: vec!["a".into(), "b".into()] };
        let stored = database.releases(endpoint, "ana", &query, at(MAY) + Duration::from_mins(minutes)).await.unwrap();
        format!("{:?} {:?}", stored.accepted, stored.released)
    };
    assert_eq!(ask("hooks/claude", &[("0", "unknown")], 0).await, "[] []");
    assert_eq!(ask("hooks/claude", &[("1", "offer")], 1).await, r#"["1"] [("a", "why 1")]"#);
    assert_eq!(ask("hooks/other", &[("1", "offer")], 1).await, "[] []");
    assert_eq!(ask("hooks/claude", &[], 10).await, r#"[] [("a", "why 1")]"#);
    assert_eq!(ask("hooks/claude", &[("1", "offer")], 11).await, r#"["1"] []"#);
    assert_eq!(ask("hooks/claude", &[("2", "offer")], 12).await, r#"["2"] [("a", "why 2")]"#);
    assert_eq!(ask("hooks/claude", &[("3", "offer")], 60 * 24 * 7).await, "[] []");
}
