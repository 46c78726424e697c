//! What each page answers.

use hookgate_database::{ActivityKind, ActivityRow, Address};
use hookgate_protocol::reference_id;
use hookgate_test_postgres::Postgres;
use serde_json::json;

use crate::{
    client,
    site::{ENDPOINT, FINGERPRINT, Site, ago, hostile_paths, hostile_records, password, record},
};

/// The words of a page, without its markup.
async fn words(site: &Site, path: &str) -> String {
    let (status, html) = site.get(path).await;
    assert_eq!(status, 200, "{path}: {html}");
    let texts = html.split('<').filter_map(|piece| piece.split_once('>')).flat_map(|(_, text)| text.split_whitespace());
    Vec::from_iter(texts).join(" ").replace("&#34;", "\"")
}

async fn each_page_answers_its_question(site: &Site) {
    site.fill().await;
    let day = |hours| ago(hours).strftime("%F").to_string();
    let denial = format!("/denial?reference={}&for=7d&reason=Test+key", reference_id("ana-4"));
    for (path, present, absent) in [
        (
            "/",
            &[
                "People blocked 1 1 the week before",
                "People who released 2 0 the week before",
                "People in Shadow 1 0",
                "Frames judged 8",
                "credentials 1 2 +2 0 uploads 0 0 1 +1",
                "claude-code 1 2 +2 1 +1",
                "The rules changed",
                "Workers are writing",
            ][..],
            "old@",
        ),
        (
            "/findings",
            &["credentials enforced released 3 people test/seed.sql and 1 more 7", "curl · Bash · paste.test"],
            "old",
        ),
        ("/findings?days=30&effect=Enforced", &["enforced 2 people"], "paste.test"),
        ("/findings?person=+Ana@Example.com", &["enforced ana@example.com seed.sql 5"], "paste.test"),
        ("/findings?order=people&page=2", &["Nothing was found"], "seed.sql"),
        ("/findings?application=claude-ai", &["Nothing was found"], "seed.sql"),
        (
            &denial,
            &[
                "Denied",
                "Blocked by the policy credentials.",
                "line 12 seed.sql",
                "kind: PolicyException",
                "reason: \"Test key\"",
            ],
            "None can be",
        ),
        ("/releases", &["Released by several people", "released 2 people", "bo@example.com a fixture"], "ana@"),
        ("/rules", &["credentials Enforce 1 2", "uploads Shadow 0 0 1"], "No longer"),
        (
            "/rules?rule=hooks/uploads",
            &["would have denied 1 person", "di@example.com 1", "paste.test 1 1", "Bash 1 1"],
            "ana@",
        ),
        ("/rules?rule=uploads", &["would have denied 1 person"], "has no rule"),
        ("/findings?rule=uploads", &["paste.test"], "seed.sql"),
        ("/people", &["summed over rules ana@example.com 5"], "bo@"),
        ("/people?person=ana@example.com", &[&reference_id("ana-4"), "ana-test-key credentials"], "a fixture"),
        ("/people?person=bo@example.com", &["a fixture"], "ana-test-key"),
        ("/policy", &["hooks/uploads mode: Shadow", "Ticket 4411"], "No worker"),
        (&format!("/policy?to={}", day(24 * 5)), &["hooks/credentials mode: Enforce"], "uploads"),
        (&format!("/policy?to={}", day(24 * 40)), &["No worker ran on this day"], "credentials"),
        ("/policy.json?state=second", &[], "<"),
    ] {
        let text = words(site, path).await;
        assert!(
            !text.contains(absent) && !text.contains("other@"),
            "{path} has {absent:?} or another endpoint's: {text}"
        );
        for words in present {
            assert!(text.contains(words), "{path} lacks {words:?}: {text}");
        }
    }
    assert_eq!(site.get(&format!("/denial?reference={}", reference_id("other"))).await.0, 404);
    let (_, releases) = site.get("/releases").await;
    let everyone = releases.split('"').find(|link| link.contains("finding=")).unwrap().replace("&#38;", "&");
    let text = words(site, &everyone).await;
    assert!(text.contains("bo@example.com") && text.contains("cy@example.com") && !text.contains("ana@"), "{text}");
    let (_, csv) = site.get("/findings.csv?effect=released").await;
    assert_eq!(csv.lines().count(), 2, "{csv}");
    assert!(csv.contains(&format!(r#""secret/generic","{FINGERPRINT}","Read","","released","2""#)), "{csv}");
    assert!(site.get("/people.csv?rule=hooks/uploads").await.1.ends_with("\"di@example.com\",\"shadow\",\"1\"\n"));
}

#[tokio::test]
async fn on_sqlite_each_page_answers_its_question() {
    each_page_answers_its_question(&Site::on_sqlite(&[]).await).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn on_postgres_too_and_a_missing_database_is_named() {
    let server = Postgres::new();
    let site = Site::on(Address::Postgres { url: server.url(), ca_bundle: None }, &[]).await;
    let (status, page) = site.get("/").await;
    assert!(status == 503 && page.contains("no tables yet"), "{page}");
    each_page_answers_its_question(&site).await;
    server.stop();
    let (status, page) = site.get("/").await;
    assert!(status == 503 && page.contains("cannot be read") && !page.contains(&server.password), "{page}");
    assert_eq!(site.get("/livez").await.0, 200);
}

#[tokio::test]
async fn empty_pages_and_bad_addresses_say_what_to_do() {
    let site = Site::on_sqlite(&[]).await;
    for (path, status, advice) in [
        ("/", 200, "hookgate send"),
        ("/releases", 200, "Nobody released"),
        ("/rules?rule=a/b", 200, "has no rule a/b"),
        ("/people?person=%00", 200, "None in this period"),
        ("/denial", 200, "Look up"),
        ("/denial?reference=hg-0", 404, "No record has the reference"),
        ("/nothing", 404, "no such page"),
        ("/?days=0", 400, "from 1 to 366"),
        ("/?to=9999-12-31", 400, "such as 2027-01-04"),
        ("/?to=yesterday", 400, "such as 2027-01-04"),
        ("/?zone=Mars", 400, "Europe/Berlin"),
        ("/findings?effect=denied", 400, "write enforced"),
        ("/findings?page=0", 400, "a number from 1"),
    ] {
        let answer = site.get(path).await;
        assert!(answer.0 == status && answer.1.contains(advice), "{path}: {answer:?}");
    }
}

#[tokio::test]
async fn a_name_that_two_rules_share_needs_its_namespace() {
    let site = Site::on_sqlite(&[]).await;
    let mut records = ["a", "b"].map(|id| record(id, 0, "ana@example.com", "credentials", "enforced", password("")));
    records[1]["matches"][0]["rule"] = "team/credentials".into();
    site.store(&records).await;
    let (status, page) = site.get("/rules?rule=credentials").await;
    assert!(status == 400 && page.contains("write hooks/credentials or team/credentials"), "{page}");
}

#[tokio::test]
async fn recipients_history_and_index_rows_are_shown() {
    let site = Site::on_sqlite(&[]).await;
    let send =
        json!({"detector": "send", "message": 0, "block": 0, "place": "tool_use", "tool": "Bash", "program": "curl"});
    let unknown = record("unknown", 0, "ana@example.com", "data-flow", "enforced", send.clone());
    let mut known = record("known", 0, "ana@example.com", "data-flow", "enforced", send);
    known["matches"][0]["findings"][0]["recipient"] = "drop.test".into();
    known["matches"][0]["after"] = json!(["outsideContent"]);
    let mut row = password("export.csv");
    (row["detector"], row["index"], row["row"]) = ("record".into(), "customers".into(), 12.into());
    site.store(&[unknown, known, record("row", 0, "ana@example.com", "customers", "enforced", row)]).await;
    for (path, expected) in [
        ("/findings", &["curl · Bash · drop.test", "customers, row 12"][..]),
        ("/rules?rule=hooks/data-flow", &["drop.test 1 1"]),
        ("known", &["to drop.test", "had read content from outside", r#"sendsTo: in: ["drop.test"]"#]),
        ("unknown", &["the recipient is not known"]),
        ("row", &["customers, row 12", "ends when the index changes"]),
    ] {
        let path =
            if path.starts_with('/') { path.to_owned() } else { format!("/denial?reference={}", reference_id(path)) };
        let text = words(&site, &path).await;
        assert!(expected.iter().all(|words| text.contains(words)), "{path}: {text}");
    }
}

#[tokio::test]
async fn the_overview_has_anthropics_account_of_inspection() {
    let site = Site::on_sqlite(&[]).await;
    assert!(!words(&site, "/").await.contains("Anthropic"));
    let events = [(30, ActivityKind::TurnedOn), (9, ActivityKind::FailedOpen), (5, ActivityKind::Tripped)];
    let row =
        |(hours, kind)| ActivityRow { id: format!("{hours}"), time: ago(hours), kind, reference_id: String::new() };
    site.database().save_activity_position(ENDPOINT, ago(0)).await.unwrap();
    site.database().insert_activity(ENDPOINT, &events.map(row)).await.unwrap();
    let text = words(&site, "/").await;
    assert!(text.contains("Inspection has been off since") && text.contains("for lack of a verdict: 1."), "{text}");
}

#[tokio::test]
async fn a_long_list_has_pages_that_keep_the_filters() {
    let site = Site::on_sqlite(&[]).await;
    let records = (0..60).map(|number| {
        let mut finding = password(&format!("file-{number}."));
        finding["fingerprint"] = format!("fp_{number:032}").into();
        record(&number.to_string(), number, "ana@example.com", "credentials", "enforced", finding)
    });
    site.store(&Vec::from_iter(records)).await;
    let (first, second) =
        (site.get("/findings?effect=enforced").await.1, site.get("/findings?effect=enforced&page=2").await.1);
    assert!(first.contains("/findings?effect=enforced&#38;page=2") && !second.contains("Next"), "{first}");
    assert_eq!([first.matches("file-").count(), second.matches("file-5").count()], [50, 10]);
}

#[tokio::test]
async fn text_from_frames_stays_text_in_pages_and_exports() {
    let site = Site::on_sqlite(&[]).await;
    site.store(&hostile_records()).await;
    for path in hostile_paths() {
        let (_, html) = site.get(&path).await;
        assert!(
            html.contains("\\u202eforged") && !html.contains("<img src=x") && !html.contains('\u{202e}'),
            "{path}: {html}"
        );
    }
    for path in ["/findings.csv", "/releases.csv", "/people.csv"] {
        let (_, text) = site.get(path).await;
        let rows = Vec::from_iter(csv::Reader::from_reader(text.as_bytes()).into_records().map(Result::unwrap));
        let cells = Vec::from_iter(rows.iter().flatten().filter(|cell| cell.contains("forged")));
        assert!(!cells.is_empty() && cells.iter().all(|cell| cell.starts_with("'=1+1\"><img")), "{path}: {text}");
    }
}

#[tokio::test]
async fn another_host_is_refused_and_nothing_can_be_posted() {
    let site = Site::on_sqlite(&[]).await;
    site.fill().await;
    for (host, status) in [("localhost:9000", 200), ("rebound.test", 421)] {
        let response = client().get(&site.url).header("host", host).send().await.unwrap();
        assert_eq!(response.status(), status);
        assert!(response.headers()["content-security-policy"].to_str().unwrap().starts_with("default-src 'none'"));
        assert_eq!(response.text().await.unwrap().contains("ana@"), status == 200);
    }
    assert_eq!(client().post(&site.url).send().await.unwrap().status(), 405);
}
