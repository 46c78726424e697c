//! `hookgate serve` and `hookgate migrate`, with a database.

use std::{os::unix::fs::PermissionsExt, process::Command};

use hookgate_database::{Address, Database};
use hookgate_protocol::SigningKey;
use hookgate_test_postgres::Postgres;
use serde_json::Value;

use crate::{ROLES, hookgate, serve::Serving, stderr, stdout, until};

fn with_url(url: &str) -> Command {
    let mut command = hookgate();
    command.env("HOOKGATE_DATABASE_URL", url);
    command
}

#[tokio::test]
async fn by_default_denials_are_kept_in_a_private_file() {
    let state = tempfile::tempdir().unwrap();
    let mut command = hookgate();
    command.env("XDG_STATE_HOME", state.path());
    let mut serving = Serving::start_as(command, &["--drain-delay", "0s"]);
    serving.paste();
    serving.signal("TERM");
    let printed = serving.finish().remove(0);

    let path = state.path().join("hookgate/hookgate.db");
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    let database = Database::open(&Address::Sqlite(path)).unwrap();
    let stored = database.record(printed["reference_id"].as_str().unwrap()).await.unwrap().unwrap();
    assert_eq!(serde_json::from_str::<Value>(&stored).unwrap(), printed);
}

#[test]
fn only_a_database_that_was_asked_for_must_be_usable() {
    let state = tempfile::tempdir().unwrap();
    let file = state.path().join("hookgate/hookgate.db");
    std::fs::create_dir_all(&file).unwrap();
    let mut command = hookgate();
    command.env("XDG_STATE_HOME", state.path());
    assert_eq!(Serving::start_as(command, &[]).paste().status.code(), Some(1));

    for (mut command, flags, cause) in [
        (hookgate(), vec!["--database", file.to_str().unwrap()], "hookgate.db"),
        (hookgate(), vec!["--database", "postgres://app:opal@localhost/app"], "HOOKGATE_DATABASE_URL"),
        (with_url("mysql://app:opal@localhost/app"), vec![], "postgres://"),
    ] {
        let output = command.args(["serve", "--listen", "127.0.0.1:0"]).args(flags).output().unwrap();
        let said = stderr(&output);
        assert!(output.status.code() == Some(2) && said.contains(cause) && !said.contains("opal"), "{said}");
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn stopped_frozen_and_restarted_it_loses_no_verdict_and_stores_each_record_once() {
    let (postgres, secret) = (Postgres::new(), SigningKey::generate_secret().unwrap());
    let mut command = with_url(&postgres.url());
    command.env("HOOKGATE_SIGNING_SECRET", &secret);
    let folder = tempfile::tempdir().unwrap();
    let rules = folder.path().join("endpoint.yaml");
    let endpoint = "{apiVersion: hookgate.dev/v1alpha1, kind: HookEndpoint, metadata: {name: main},
        spec: {signingSecretRef: s, audit: {sinks: []}}}";
    std::fs::write(&rules, endpoint).unwrap();
    let starter = concat!(env!("CARGO_MANIFEST_DIR"), "/../manifest/starter");
    let mut serving = Serving::start_as(command, &["--drain-delay", "0s", "--rules", rules.to_str().unwrap(), starter]);

    let url = serving.url().to_owned();
    let (mut sent, mut denied) = (0, 0);
    let mut drill = || {
        let mut drill = hookgate();
        drill.env("HOOKGATE_SIGNING_SECRET", &secret).args(["drill", &url]);
        let output = drill.args("--insecure --json --duration 2s --max-kb 20 --plant 30".split(' ')).output().unwrap();
        assert!(output.status.success(), "{}{}", stdout(&output), stderr(&output));
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        sent += report["sent"].as_u64().unwrap();
        denied += report["denied"].as_u64().unwrap();
    };
    drill();
    postgres.stop();
    drill();
    serving.line_with("the database cannot be used: the server cannot be reached");
    postgres.start();
    serving.line_with("the database can be used again");
    postgres.freeze();
    drill();
    // What the frozen server had been sent is lost or not, and the worker cannot know which.
    postgres.thaw();
    postgres.stop();
    postgres.start();
    drill();

    let stored = "SELECT COUNT(*) FILTER (WHERE record::json->>'verdict' = 'deny'),
        COUNT(*) + (SELECT SUM(frames) FROM frame_counts) FROM records";
    assert!(denied > 0 && denied < sent);
    until("every record and count", || postgres.sql(stored) == format!("{denied}|{sent}"));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn under_the_documented_roles_workers_add_records_and_cannot_alter_them() {
    let postgres = Postgres::new();
    postgres.sql(&format!("CREATE ROLE early LOGIN PASSWORD '{}'", postgres.password));
    let too_early = with_url(&postgres.url_for("early")).arg("migrate").output().unwrap();
    assert!(stderr(&too_early).contains("may not change them"), "{}", stderr(&too_early));

    assert!(with_url(&postgres.url()).arg("migrate").output().unwrap().status.success());
    postgres.sql(&std::fs::read_to_string(ROLES).unwrap());
    for role in ["hookgate_worker", "hookgate_reader"] {
        postgres.sql(&format!("ALTER ROLE {role} PASSWORD '{}'", postgres.password));
    }
    postgres
        .sql("INSERT INTO records (reference_id, endpoint, time_ms, person, record) VALUES ('old', '', 1, '', '{}')");
    let serving = Serving::start_as(with_url(&postgres.url_for("hookgate_worker")), &[]);
    serving.paste();
    let references = "SELECT left(reference_id, 3) FROM records";
    until("the old record to give way to the new", || postgres.sql(references) == "hg-");

    let may = |role, sql| postgres.psql(role, sql).output().unwrap().status.success();
    assert!(!may("hookgate_worker", "UPDATE records SET person = ''") && !may("hookgate_worker", "TRUNCATE records"));
    assert!(may("hookgate_reader", references) && !may("hookgate_reader", "DELETE FROM frame_counts"));
    may("hookgate_worker", "DELETE FROM records");
    assert_eq!(postgres.sql(references), "hg-");
}
