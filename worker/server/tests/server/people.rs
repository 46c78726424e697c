//! Pseudonyms, in all that a worker stores.

use hookgate_audit::Pseudonyms;
use hookgate_caller::frames;
use hookgate_database::Address;
use hookgate_protocol::{Verdict, compose};
use serde_json::json;

use crate::harness::{BANNED, FINGERPRINT_KEY, PATIENCE, Setup, endpoint, resource};

#[tokio::test(flavor = "multi_thread")]
async fn no_address_reaches_the_database_or_a_sink() {
    let folder = tempfile::tempdir().unwrap();
    let except = json!([{"match": {"emails": {"in": ["boss@example.com"]}}}]);
    let rule = json!({"match": {"content": [{"terms": [BANNED]}]}, "release": {}, "except": except});
    let resources = vec![endpoint(json!({"audit": {"people": "Pseudonym"}})), resource("PolicyRule", "birds", rule)];
    let database = Some(Address::Sqlite(folder.path().join("hookgate.db")));
    let mut server = Setup { database, ..Setup::with(resources) }.start();

    let mut frame = frames::prompt(BANNED);
    let Verdict::Deny { deny_reason: Some(reason), .. } = server.judge(&frame).await else { panic!("allowed") };
    let code = &reason.split_once("\"release ").unwrap().1[..9];
    // The detectors would mask an address in Latin letters before it came this far.
    let reply = compose::text(&format!("release {code} agreed with 花子@example.com"));
    frame["messages"].as_array_mut().unwrap().push(compose::message("user", vec![reply]));
    frame["request_id"] = frames::request_id().into();
    assert!(!server.judge(&frame).await.is_deny());
    server.server.take().unwrap().stop(PATIENCE).await;

    let files = std::fs::read_dir(folder.path()).unwrap().flat_map(|file| std::fs::read(file.unwrap().path()));
    let stored: String = files.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).collect();
    let (printed, pseudonyms) = (json!(server.records_now()).to_string(), Pseudonyms::new(FINGERPRINT_KEY));
    for address in ["test@hookgate.invalid", "花子@example.com", "boss@example.com"] {
        assert!(!stored.contains(address) && !printed.contains(address), "{address}");
        assert!(stored.contains(&pseudonyms.of(address)), "{address}");
    }
}
