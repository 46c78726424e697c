//! `hookgate erase`.
#![expect(clippy::unwrap_used, reason = "helpers of tests fail as tests do")]

use std::{fs, process::Command};

use hookgate_protocol::SigningKey;
use hookgate_test_postgres::Postgres;
use serde_json::json;

use crate::{ROLES, hookgate, serve::Serving, stderr, stdout, workspace::Workspace};

const STARTER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../manifest/starter/payment-cards.yaml");
const ANA: [&str; 3] = ["erase", "--email", " Ana@Example.com"];

/// Has a server deny Ana twice and Diana once.
fn deny_both(mut serve: Command, audit: serde_json::Value) {
    let (workspace, secret) = (Workspace::new(), SigningKey::generate_secret().unwrap());
    let endpoint = json!({
        "apiVersion": "hookgate.dev/v1alpha1", "kind": "HookEndpoint", "metadata": {"name": "main"},
        "spec": {"signingSecretRef": "s", "audit": audit},
    });
    let endpoint = workspace.write("endpoint.yaml", endpoint.to_string());
    serve.env("HOOKGATE_SIGNING_SECRET", &secret);
    let mut serving =
        Serving::start_as(serve, &["--drain-delay", "0s", "--rules", endpoint.to_str().unwrap(), STARTER]);
    for name in ["ana", "diana", "ana"] {
        let frame = json!({
            "type": "prompt", "actor": {"type": "user", "id": format!("user_01{name}"), "email_address": format!("{name}@example.com")},
            "messages": [{"role": "user", "content": [{"type": "text", "text": "charge 4539 1488 0343 6467"}]}],
        });
        let mut send = hookgate();
        send.env("HOOKGATE_SIGNING_SECRET", &secret).args(["send", "--insecure", "--url", serving.url(), "--frame"]);
        let sent = send.arg(workspace.write("frame.json", frame.to_string())).output().unwrap();
        assert_eq!(sent.status.code(), Some(1), "{}", stderr(&sent));
    }
    serving.signal("TERM");
    serving.finish();
}

fn said(command: &mut Command, code: i32) -> String {
    let output = command.output().unwrap();
    let said = stdout(&output) + &stderr(&output);
    assert_eq!(output.status.code(), Some(code), "{said}");
    said
}

#[test]
fn it_shows_first_then_leaves_no_byte_and_lists_the_archive() {
    for people in ["Address", "Pseudonym"] {
        let (state, archive) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let here = || {
            let mut command = hookgate();
            command.env("XDG_STATE_HOME", state.path());
            command
        };
        let url = format!("file://{}", archive.path().display());
        deny_both(here(), json!({"people": people, "archive": {"url": url, "frames": "All"}}));
        let is_stored = |text: &str| {
            let files = fs::read_dir(state.path().join("hookgate")).unwrap();
            files
                .into_iter()
                .any(|file| String::from_utf8_lossy(&fs::read(file.unwrap().path()).unwrap()).contains(text))
        };

        let shown = said(here().args(ANA).args(["--archive", &url]), 0);
        assert!(
            shown.contains("would erase ana@example.com:\n  2 records") && shown.contains(".frames.zst  "),
            "{shown}"
        );
        assert!(is_stored("user_01ana"));
        let elsewhere = said(here().args(["erase", "--email", "bo@example.com", "--archive", &url]), 0);
        assert!(elsewhere.contains("holds nothing") && !elsewhere.contains(".frames.zst"), "{elsewhere}");

        assert!(said(here().args(ANA).arg("--yes"), 0).contains("Erased ana@example.com:\n  2 records"));
        assert!(!is_stored("user_01ana") && !is_stored("\"ana@example.com"), "{people}");
        assert!(said(here().args(["erase", "--email", "diana@example.com"]), 0).contains("  1 record,"));

        fs::write(archive.path().join("torn.frames.zst"), "torn").unwrap();
        assert!(said(here().args(ANA).args(["--archive", &url]), 1).contains("torn.frames.zst could not be searched"));
    }
}

#[test]
fn it_takes_one_whole_address_and_a_database_that_exists() {
    let workspace = Workspace::new();
    for email in ["*@example.com", "ana", "@example.com", "a@example.com,b@example.com"] {
        let ran = workspace.run(&format!("erase --yes --database none --email {email}"));
        assert!(ran.code == 2 && ran.err.contains("one whole address"), "{ran:?}");
    }
    let ran = workspace.run("erase --yes --database missing.db --email ana@example.com");
    assert!(ran.code == 2 && ran.err.contains("missing.db"), "{ran:?}");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn pseudonyms_need_their_key_and_a_role_that_may_not_delete_is_told() {
    let (postgres, state) = (Postgres::new(), tempfile::tempdir().unwrap());
    let with = |url: &str| {
        let mut command = hookgate();
        command.env("HOOKGATE_DATABASE_URL", url).env("XDG_STATE_HOME", state.path());
        command
    };
    deny_both(with(&postgres.url()), json!({"people": "Pseudonym"}));
    postgres.sql(&fs::read_to_string(ROLES).unwrap());
    postgres.sql(&format!("ALTER ROLE hookgate_worker PASSWORD '{}'", postgres.password));
    assert!(said(with(&postgres.url()).args(ANA).arg("--yes"), 2).contains("pass --fingerprint-key-file"));

    let key = state.path().join("hookgate/fingerprint-key");
    let erase = |url: &str, code| said(with(url).args(ANA).args(["--yes", "--fingerprint-key-file"]).arg(&key), code);
    let people =
        "SELECT (SELECT COUNT(DISTINCT person) FROM records), (SELECT COUNT(DISTINCT person) FROM hourly_matches)";
    assert!(erase(&postgres.url_for("hookgate_worker"), 2).contains("lacks a privilege"));
    assert_eq!(postgres.sql(people), "2|2");
    assert!(erase(&postgres.url(), 0).contains("2 records"));
    assert_eq!(postgres.sql(people), "1|1");
}
