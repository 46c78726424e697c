//! The hourly sums, held against the records that they come from.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use futures::future::try_join_all;
use hookgate_audit::record::Effect;
use hookgate_database::{Address, By, Database, Dimension, Error, Filter, FindingOrder, Listing};
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::{on_both, record};

on_both!(
    the_sums_agree_with_the_records_however_often_they_are_delivered,
    a_finding_has_its_own_effect_and_counts_once_in_a_frame,
    every_record_is_read_once_though_many_share_a_time,
);

/// A frame with one finding.
struct Frame {
    number: usize,
    time: Timestamp,
    endpoint: &'static str,
    person: String,
    rule: &'static str,
    effect: Effect,
    value: String,
}

fn start() -> Timestamp {
    "2026-05-01T00:00:00Z".parse().unwrap()
}

fn line(endpoint: &str, reference: &str, time: Timestamp, person: &str, matches: Value) -> String {
    let mut record: Value = serde_json::from_str(&record(endpoint, reference, &time.to_string(), person)).unwrap();
    (record["matches"], record["application"]) = (matches, "claude-code".into());
    record.to_string()
}

fn finding(value: &str, file: &str) -> Value {
    json!({"detector": "pattern", "message": 0, "block": 0, "place": "user_text", "fingerprint": value, "file": file})
}

async fn store(database: &Database, lines: &[String]) -> Result<(), Error> {
    database.insert_records(&Vec::from_iter(lines.iter().map(String::as_bytes))).await
}

fn frames() -> Vec<Frame> {
    let mut rng = fastrand::Rng::with_seed(14);
    let frame = |number| Frame {
        number,
        time: start() + Duration::from_secs(number as u64 * 30),
        endpoint: ["hooks/claude", "hooks/other"][rng.usize(..8) / 7],
        person: format!("p{}@example.com", rng.u8(..5)),
        rule: ["hooks/a", "hooks/b"][rng.usize(..2)],
        effect: Effect::ALL[rng.usize(..2)],
        value: format!("fp_{}", rng.usize(..6) + number / 100),
    };
    (0..3000).map(frame).collect()
}

async fn the_sums_agree_with_the_records_however_often_they_are_delivered(address: Address) {
    let (database, frames) = (Database::create(&address).unwrap(), frames());
    let mut lines = Vec::from_iter(frames.iter().map(|it| {
        let matches =
            json!([{"rule": it.rule, "generation": 1, "effect": it.effect, "findings": [finding(&it.value, "a")]}]);
        line(it.endpoint, &format!("hg-{}", it.number), it.time, &it.person, matches)
    }));
    fastrand::Rng::with_seed(1).shuffle(&mut lines);
    try_join_all(lines.chunks(1000).map(|lines| store(&database, lines))).await.unwrap();
    store(&database, &lines[500..1500]).await.unwrap();

    let since = start() + Duration::from_hours(2);
    let until = Some(since + Duration::from_hours(36));
    let wide = Filter { endpoint: Some("hooks/claude".into()), since: Some(since), until, ..Filter::default() };
    let narrow = Filter { effect: Some(Effect::Shadow), person: Some("p1@example.com".into()), ..wide.clone() };
    for filter in [wide.clone(), narrow] {
        let is_in = |it: &&Frame| {
            it.endpoint == "hooks/claude"
                && it.time >= since
                && filter.effect.is_none_or(|effect| effect == it.effect && it.person == "p1@example.com")
        };
        let mut groups = BTreeMap::<_, Vec<&Frame>>::new();
        frames.iter().filter(is_in).for_each(|it| groups.entry((it.rule, &*it.value)).or_default().push(it));
        let mut expected = Vec::from_iter(groups.iter().map(|((rule, value), frames)| {
            let people = BTreeSet::from_iter(frames.iter().map(|it| &it.person)).len() as i64;
            let (first, last) = (frames[0], frames[frames.len() - 1]);
            let reference = format!("hg-{}", last.number);
            (last.time, first.time, people, frames.len() as i64, format!("{rule} {value}"), reference)
        }));
        expected.sort();
        for order in [FindingOrder::Latest, FindingOrder::People] {
            let rank = |last: Timestamp, people| match order {
                FindingOrder::Latest => Reverse((0, last.as_second())),
                FindingOrder::People => Reverse((people, last.as_second() / 3600)),
            };
            for limit in [20, 1000] {
                let mut found = Vec::new();
                for offset in (0..100).step_by(limit as usize) {
                    let page = database.findings(&filter, Listing { order, offset, limit, ..Listing::default() }).await;
                    found.extend(page.unwrap().into_iter().map(|it| {
                        (
                            it.last,
                            it.first,
                            it.people,
                            it.frames,
                            format!("{} {}", it.rule, it.subject),
                            it.reference_id,
                        )
                    }));
                }
                assert!(found.is_sorted_by_key(|it| rank(it.0, it.2)), "{order:?} {limit}");
                found.sort();
                assert_eq!(found, expected, "{order:?} {limit}");
            }
        }
        let by_person = |offset, limit| {
            database.findings(&filter, Listing { by_person: true, offset, limit, ..Listing::default() })
        };
        assert_eq!(by_person(20, 10).await.unwrap(), by_person(0, 1000).await.unwrap()[20..30]);
        let reach = database.census(&filter, 1).await.unwrap().reach(By::Rule);
        assert_eq!(reach.iter().map(|it| it.frames).sum::<i64>(), frames.iter().filter(is_in).count() as i64);
        assert!(reach.iter().all(|it| it.people == if filter.person.is_some() { 1 } else { 5 }), "{reach:?}");
    }
    assert_eq!(database.census(&wide, 12).await.unwrap().over_time(Effect::Shadow, 3), [5, 5, 0]);
    assert_eq!(database.census(&Filter::default(), 1).await.unwrap().records, 3000);
    let half_past = start() + Duration::from_mins(30);
    let in_india =
        Filter { since: Some(half_past), until: Some(half_past + Duration::from_hours(24)), ..Filter::default() };
    assert_eq!(database.census(&in_india, 6).await.unwrap().records, 3000);
    assert_eq!(database.rules(Some("hooks/claude")).await.unwrap(), ["hooks/a", "hooks/b"]);
    assert_eq!(database.applications(Some("hooks/claude")).await.unwrap(), ["claude-code"]);
    assert_eq!(database.applications(Some("hooks/none")).await, Ok(Vec::new()));

    database.expire("hooks/claude", start() + Duration::from_hours(48)).await.unwrap();
    let left = frames.iter().filter(|it| it.endpoint == "hooks/other").count() as i64;
    assert_eq!(database.census(&Filter::default(), 1).await.unwrap().records, left);
    let files = database.commonest(&Filter::default(), Dimension::File, 100).await.unwrap();
    assert_eq!(files.iter().map(|it| it.frames).sum::<i64>(), left);
}

async fn a_finding_has_its_own_effect_and_counts_once_in_a_frame(address: Address) {
    let database = Database::create(&address).unwrap();
    let mut released = finding("fp_2", "a");
    released["release_reason"] = "a fixture".into();
    let matches = json!([{
        "rule": "hooks/a", "generation": 1, "effect": "enforced",
        "findings": [finding("fp_1", "a"), finding("fp_1", "b"), released],
        "excused": [{"by": "PolicyException/x", "findings": [finding("fp_3", "")]}],
    }]);
    store(&database, &[line("hooks/claude", "hg-1", start(), "Ana@example.com", matches)]).await.unwrap();
    let listing = Listing { by_person: true, limit: 10, ..Listing::default() };
    let findings = database.findings(&Filter::default(), listing).await.unwrap();
    let rows = findings
        .iter()
        .map(|it| format!("{} {:?} {} {} {} {}", it.subject, it.effects, it.files, it.frames, it.person, it.note));
    let expected = [
        "fp_1 [Enforced] 2 1 ana@example.com ",
        "fp_2 [Released] 1 1 ana@example.com a fixture",
        "fp_3 [Excepted] 0 1 ana@example.com PolicyException/x",
    ];
    assert_eq!(Vec::from_iter(BTreeSet::from_iter(rows)), expected);
    assert_eq!(database.census(&Filter::default(), 1).await.unwrap().records, 1);
}

async fn every_record_is_read_once_though_many_share_a_time(address: Address) {
    let database = Database::create(&address).unwrap();
    let time = |number: u64| start() + Duration::from_secs(number / 3000);
    let lines = Vec::from_iter((0..6001).map(|n| record("hooks/claude", &format!("hg-{n}"), &time(n).to_string(), "")));
    store(&database, &lines).await.unwrap();
    let mut read = Vec::new();
    let keep = |line: &str| {
        read.push(line.to_owned());
        Ok::<_, Error>(())
    };
    database.each_record(&Filter { until: Some(time(6000)), ..Filter::default() }, keep).await.unwrap();
    assert_eq!(read.len(), 6000);
    assert!(BTreeSet::from_iter(&read) == BTreeSet::from_iter(&lines[..6000]));
}
