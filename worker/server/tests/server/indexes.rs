//! Data indexes: loading, swapping, and what a worker without one does.

use std::{io::Cursor, path::Path, time::Duration};

use hookgate_bundle::{Hidden, IndexSettings};
use hookgate_index::{DocumentsBuilder, Key, TableBuilder};
use hookgate_sync::{IndexState, report::Body};
use serde_json::{Value, json};

use crate::{
    control_plane::{keys, reachable, rules_matching},
    fake_operator::{FakeOperator, Stream, part},
    harness::{BANNED, Running, Setup, endpoint, resource, secret, until, word_rule},
};

const KEY: &str = "words that key the index";
const ANA: [&str; 2] = ["Ana Quaresma", "ana.quaresma@customers.test"];
const BIA: [&str; 2] = ["Bia Valadares", "bia.valadares@customers.test"];

fn write_index(path: &Path, key: &str, row: [&str; 2]) {
    let mut builder = TableBuilder::new(&Key::new(key).unwrap(), &["name", "email"], Cursor::new(Vec::new())).unwrap();
    builder.add(&row).unwrap();
    let draft = path.with_extension("draft");
    builder.finish(1_800_000_000, std::fs::File::create(&draft).unwrap()).unwrap();
    std::fs::rename(draft, path).unwrap();
}

fn records() -> Value {
    json!({"content": [{"records": {"from": "customers", "columns": 2}}]})
}

fn resources(path: &Path, conditions: Value) -> Vec<Value> {
    vec![
        endpoint(json!({})),
        word_rule("banned", BANNED),
        secret("index-key", "Token", KEY, json!({})),
        resource("DataIndex", "customers", json!({"url": format!("file://{}", path.display()), "keyRef": "index-key"})),
        resource("PolicyRule", "customers", json!({"match": conditions})),
    ]
}

/// A worker whose operator has sent a rule about the index at `path`.
async fn in_a_cluster(path: &Path) -> (FakeOperator, Stream, Running) {
    let (mut operator, server) = reachable().await;
    let (mut stream, mut keys) = (operator.next_stream().await, keys(&[&server.secret]));
    let index = IndexSettings {
        url: format!("file://{}", path.display()),
        key: Hidden(KEY.to_owned()),
        refresh: hookgate_crds::Duration(Duration::from_millis(50)),
        max_size: 1 << 20,
        options: [].into(),
        ca_bundle: None,
    };
    keys.settings.indexes.insert("customers".to_owned(), index);
    keys.settings.deadline.0 = crate::harness::PATIENCE;
    assert_eq!(stream.offer(part(1, &rules_matching(records()))).await, None);
    assert_eq!(stream.offer(part(1, &keys)).await, None);
    (operator, stream, server)
}

async fn reported(stream: &mut Stream, holds: impl Fn(&IndexState) -> bool) -> IndexState {
    stream.report(|body| if let Body::Indexes(mut all) = body { all.states.pop().filter(&holds) } else { None }).await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_worker_is_ready_with_its_index_and_keeps_the_last_good_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("customers.hgx");
    let (_operator, mut stream, server) = in_a_cluster(&path).await;
    assert_eq!(reported(&mut stream, |it| it.trouble.is_some()).await.trouble.unwrap().reason, "NotFound");
    assert_eq!(server.admin("/readyz").await, (503, "not ready: no data indexes yet\n".to_owned()));

    write_index(&path, KEY, ANA);
    let first = reported(&mut stream, |it| it.loaded.is_some()).await.loaded;
    assert_eq!(first.as_ref().map(|it| (it.rows, it.built_at_millis)), Some((Some(1), 1_800_000_000_000)));
    server.until_listening().await;
    // It is long enough for the cache, which must not hide it from the next index.
    let history = format!("{}{}", BIA.join(", "), " and so on".repeat(4000));
    assert!(server.denies(&ANA.join(", ")).await && !server.denies(&history).await);

    write_index(&path, "words that key another", BIA);
    let state = reported(&mut stream, |it| it.trouble.is_some()).await;
    assert_eq!((state.trouble.unwrap().reason.as_str(), &state.loaded), ("WrongKey", &first));
    assert_eq!(server.metric("index_failing{index=\"customers\"}").await, 1.0);
    assert!(server.denies(&ANA.join(", ")).await);

    let mut documents = DocumentsBuilder::new(&Key::new(KEY).unwrap(), Cursor::new(Vec::new()));
    documents.add("plan.md", &(0..100).map(|number| format!("word{number} ")).collect::<String>()).unwrap();
    documents.finish(0, std::fs::File::create(&path).unwrap()).unwrap();
    let state = reported(&mut stream, |it| it.trouble.as_ref().is_some_and(|it| it.reason == "WrongKind")).await;
    assert!(state.loaded == first && server.denies(&ANA.join(", ")).await);

    write_index(&path, KEY, BIA);
    reported(&mut stream, |it| it.loaded != first).await;
    assert!(!server.denies(&ANA.join(", ")).await && server.denies(&history).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_last_worker_serves_without_its_index_and_counts_the_gap() {
    let folder = tempfile::tempdir().unwrap();
    let (_operator, mut stream, server) = in_a_cluster(&folder.path().join("customers.hgx")).await;
    stream.allow_missing_indexes().await;
    server.until_listening().await;
    assert!(!server.denies(&ANA.join(", ")).await);
    server.until_metric("incomplete_frames_total{lacking=\"index\"}", 1.0).await;
    assert_eq!(server.metric("index_loaded{index=\"customers\"}").await, 0.0);

    assert_eq!(stream.offer(part(2, &rules_matching(records()))).await, None);
    assert_eq!(server.admin("/readyz").await.0, 200);
}

#[tokio::test(flavor = "multi_thread")]
async fn without_a_cluster_an_index_must_be_usable_at_the_start_and_can_be_added_later() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("customers.hgx");
    let start = async |conditions| Setup::with(resources(&path, conditions)).start().server.unwrap().started().await;
    assert!(start(records()).await.unwrap_err().contains("no object"));
    write_index(&path, KEY, ANA);
    let passages = json!({"content": [{"passages": {"from": "customers"}}]});
    assert!(start(passages).await.unwrap_err().contains("one of documents"));
    assert_eq!(start(records()).await, Ok(()));

    let server = Setup::default().start();
    server.edit(&resources(&path, records()));
    until("the rule runs", async || server.denies(&ANA.join(", ")).await).await;
    assert_eq!(server.metric("incomplete_frames_total{lacking=\"index\"}").await, 0.0);
    let is_the_row = |record: &Value| {
        let finding = &record["matches"][0]["findings"][0];
        finding["index"] == "customers" && finding["row"] == 1
    };
    until("the record names the row", async || server.records_now().iter().any(is_the_row)).await;
}
