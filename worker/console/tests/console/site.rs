//! A console, and records for it to show.

use std::time::Duration;

use hookgate_console::Options;
use hookgate_database::{Address, Database, Recorder, StoredPolicy};
use hookgate_protocol::reference_id;
use jiff::Timestamp;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::net::TcpListener;

use crate::client;

pub(crate) const ENDPOINT: &str = "hooks/claude";
pub(crate) const FINGERPRINT: &str = "fp_0cc175b9c0f1b6a831c399e269772661";
/// Markup, a formula, and a control that turns text around.
pub(crate) const HOSTILE: &str = "=1+1\"><img src=x onerror=alert(1)>\u{202e}forged";

pub(crate) struct Site {
    pub(crate) url: String,
    address: Address,
    _folder: Option<TempDir>,
}

impl Site {
    pub(crate) async fn on_sqlite(hosts: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let address = Address::Sqlite(folder.path().join("hookgate.db"));
        Database::create(&address).unwrap().check().await.unwrap();
        Self { _folder: Some(folder), ..Self::on(address, hosts).await }
    }

    pub(crate) async fn on(address: Address, hosts: &[&str]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (url, copy) = (format!("http://{}", listener.local_addr().unwrap()), address.clone());
        let hosts = hosts.iter().map(|host| (*host).to_owned()).collect();
        let options = Options { database: Box::new(move || Ok(copy.clone())), endpoint: Some(ENDPOINT.into()), hosts };
        tokio::spawn(hookgate_console::serve(listener, options));
        Self { url, address, _folder: None }
    }

    pub(crate) fn database(&self) -> Database {
        Database::create(&self.address).unwrap()
    }

    pub(crate) async fn store(&self, records: &[Value]) {
        let lines = Vec::from_iter(records.iter().map(Value::to_string));
        self.database().insert_records(&Vec::from_iter(lines.iter().map(String::as_bytes))).await.unwrap();
    }

    pub(crate) async fn get(&self, path: &str) -> (u16, String) {
        let response = client().get(format!("{}{path}", self.url)).send().await.unwrap();
        (response.status().as_u16(), response.text().await.unwrap())
    }

    /// Two days of a company, with a change of the rules between them, and a denial nine days ago.
    pub(crate) async fn fill(&self) {
        let released = |reason: &str| {
            let mut finding = password("test/seed.sql");
            finding["release_reason"] = reason.into();
            finding
        };
        let upload = json!({
            "detector": "upload", "message": 0, "block": 0, "place": "tool_use",
            "tool": "Bash", "program": "curl", "host": "paste.test",
        });
        let mut records = vec![
            record("old", 9 * 24, "old@example.com", "credentials", "enforced", password("old.env")),
            record("bo", 2, "bo@example.com", "credentials", "released", released("a fixture")),
            record("cy", 2, "cy@example.com", "credentials", "released", released("not real")),
            record("di", 3, "di@example.com", "uploads", "shadow", upload),
            record("other", 1, "other@example.com", "credentials", "enforced", password("other.env")),
        ];
        records[4]["endpoint"] = "hooks/other".into();
        let turn = |turn: u64| {
            record(
                &format!("ana-{turn}"),
                30 - turn,
                "ana@example.com",
                "credentials",
                "enforced",
                password("seed.sql"),
            )
        };
        records.extend((0..5).map(turn));
        self.store(&records).await;

        let recorder = Recorder::new(Some(ENDPOINT), "pod");
        recorder.configure(Some((self.address.clone(), Duration::from_hours(24 * 90))));
        let credentials = json!({"name": "hooks/credentials", "spec": {}});
        let uploads = json!({"name": "hooks/uploads", "spec": {"mode": "Shadow"}});
        let spec = json!({"rules": ["credentials"], "match": {"actorIds": {"in": ["id-ana@example.com"]}}, "reason": "Ticket 4411"});
        let exception = json!({"name": "hooks/ana-test-key", "spec": spec});
        let first = json!({"rules": [credentials]});
        let second = json!({"rules": [credentials, uploads], "exceptions": [exception]});
        for (digest, hours, definition) in [("first", 24 * 20, first), ("second", 24, second)] {
            let (state_digest, policy_digest) = (digest.into(), digest.into());
            recorder.start_policy(
                StoredPolicy { state_digest, policy_digest, definition: definition.to_string() },
                ago(hours),
            );
        }
        recorder.save(Timestamp::now()).await.unwrap();
    }
}

pub(crate) fn ago(hours: u64) -> Timestamp {
    Timestamp::now() - Duration::from_hours(hours)
}

pub(crate) fn password(file: &str) -> Value {
    json!({
        "detector": "secret/generic", "message": 2, "block": 0, "place": "tool_result", "tool": "Read",
        "file": file, "line": 12, "fingerprint": FINGERPRINT, "entry": 0,
    })
}

pub(crate) fn record(id: &str, hours_ago: u64, email: &str, rule: &str, effect: &str, finding: Value) -> Value {
    let verdict = |denies: bool| if denies { "deny" } else { "allow" };
    json!({
        "kind": "hookgate.verdict", "version": 1, "time": ago(hours_ago), "request_id": id,
        "reference_id": reference_id(id), "verdict": verdict(effect == "enforced"),
        "shadow_verdict": verdict(effect != "released"),
        "deny_reason": (effect == "enforced").then(|| format!("Blocked by the policy {rule}.")),
        "email": email, "actor_id": format!("id-{email}"), "application": "claude-code", "endpoint": ENDPOINT,
        "worker": "w", "authentication": "signature", "policy_digest": "first", "state_digest": "first",
        "body_bytes": 1, "messages": 3, "uninspected_attachments": 0, "duration_us": 1,
        "matches": [{"rule": format!("hooks/{rule}"), "generation": 1, "effect": effect, "findings": [finding]}],
    })
}

/// A denial and a release with [`HOSTILE`] wherever a frame's text can stand.
pub(crate) fn hostile_records() -> [Value; 2] {
    ["enforced", "released"].map(|effect| {
        let mut finding = password(HOSTILE);
        (finding["tool"], finding["host"]) = (HOSTILE.into(), HOSTILE.into());
        finding["release_reason"] = (effect == "released").then_some(HOSTILE).into();
        let mut record = record(effect, 0, HOSTILE, "credentials", effect, finding);
        for field in ["application", "model", "session_id", "deny_reason"] {
            record[field] = HOSTILE.into();
        }
        record
    })
}

/// Every page that shows those.
pub(crate) fn hostile_paths() -> Vec<String> {
    let person = String::from_iter(url::form_urlencoded::byte_serialize(HOSTILE.as_bytes()));
    let paths = ["/", "/findings", "/releases", "/people", "/rules?rule=hooks/credentials"].map(str::to_owned);
    let named = [format!("/people?person={person}"), format!("/denial?reference={}", reference_id("enforced"))];
    paths.into_iter().chain(named).collect()
}
