//! `hookgate console`, and `hookgate report` on a database.
#![expect(clippy::unwrap_used, reason = "helpers of tests fail as tests do")]

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Command, Output, Stdio},
};

use hookgate_database::{Address, Database};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{SAMPLE, hookgate, stderr, stdout};

const DENIAL: &str = "hg-d4735e3a265e16ee";

/// A folder with the sample in `records.db` and in `records.log`.
async fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let database = Database::create(&Address::Sqlite(folder.path().join("records.db"))).unwrap();
    database.insert_records(&Vec::from_iter(SAMPLE.lines().map(str::as_bytes))).await.unwrap();
    std::fs::write(folder.path().join("records.log"), SAMPLE).unwrap();
    folder
}

fn run(folder: &TempDir, arguments: &str) -> Output {
    hookgate().current_dir(folder).args(arguments.split_whitespace()).output().unwrap()
}

struct Console(Child, String);

impl Console {
    fn start(folder: &TempDir, arguments: &str) -> Self {
        let mut command = hookgate();
        command.current_dir(folder).args(["console", "--listen", "127.0.0.1:0"]).args(arguments.split_whitespace());
        let mut console = Self(command.stderr(Stdio::piped()).spawn().unwrap(), String::new());
        let line = BufReader::new(console.0.stderr.take().unwrap()).lines().next().unwrap().unwrap();
        console.1 = line.strip_prefix("Console on http://").unwrap_or_else(|| panic!("{line}")).to_owned();
        console
    }

    fn get(&self, host: &str, path: &str) -> String {
        let (mut stream, mut answer) = (TcpStream::connect(&self.1).unwrap(), String::new());
        write!(stream, "GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer.replace("&#34;", "\"")
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[tokio::test]
async fn it_shows_the_exception_that_except_prints_and_ends_on_sigterm() {
    let folder = folder().await;
    let mut console = Console::start(&folder, "--database records.db --allow-host console.example.test");
    let page = console.get("console.example.test", &format!("/denial?reference={DENIAL}&reason=why"));
    let printed = stdout(&run(&folder, &format!("except {DENIAL} --reason why --database records.db")));
    assert!(page.contains(printed.split_once("until").unwrap().0), "{printed}\n{page}");
    assert!(console.get("other.test", "/").starts_with("HTTP/1.1 421"));

    let probe = format!("console --probe --listen {}", console.1);
    assert!(run(&folder, &probe).status.success());
    Command::new("/bin/sh").args(["-c", &format!("kill {}", console.0.id())]).status().unwrap();
    assert!(console.0.wait().unwrap().success());
    assert!(stderr(&run(&folder, &probe)).contains("no console answers"));
}

#[tokio::test]
async fn it_refuses_other_addresses_and_names_what_is_wrong_with_its_database() {
    let folder = folder().await;
    assert!(stderr(&run(&folder, "console --database records.db --listen 0.0.0.0:0")).contains("only on loopback"));
    assert!(stderr(&run(&folder, "console --database missing.db")).contains("missing.db"));
    let console = Console::start(&folder, "--database-url-file url");
    assert!(console.get("localhost", "/").contains("cannot read url"));
    std::fs::write(folder.path().join("url"), "mysql://db\r\n").unwrap();
    assert!(console.get("localhost", "/").contains("must start with postgres://"));
}

#[tokio::test]
async fn a_report_is_the_same_from_the_database_and_from_files() {
    let folder = folder().await;
    let summary = |source: &str, filters: &str| {
        let output = run(&folder, &format!("report {source} --format json --people {filters}"));
        serde_json::from_slice::<Value>(&output.stdout).unwrap_or_else(|_| panic!("{}", stderr(&output)))
    };
    for (filters, records, rules, persons) in [
        ("", 4, 3, 2),
        ("--rule payment-cards", 1, 1, 1),
        ("--rule hooks/credentials --effect Enforced", 1, 1, 1),
        ("--person User-1@example.com", 2, 1, 1),
        ("--application claude-code --endpoint hooks/main --since 2027-01-04T09:32:00Z", 1, 2, 1),
    ] {
        let stored = summary("--database records.db", filters);
        assert_eq!(stored, summary("records.log", filters));
        let length = |field: &str| stored[field].as_array().unwrap().len();
        assert_eq!(
            (stored["records"].as_u64(), length("rules"), length("persons")),
            (Some(records), rules, persons),
            "{filters}"
        );
    }
    let first = json!({
        "person": "user-1@example.com", "denied": 1, "shadow": 0, "released": 0, "excepted": 0, "rules": ["hooks/credentials"],
    });
    assert_eq!(summary("--database records.db", "")["persons"][0], first);
    let page = stdout(&run(&folder, "report --database records.db --format html --people"));
    assert!(page.contains("<dt>People blocked</dt><dd>1</dd>") && page.contains("user-2@example.com"), "{page}");
    assert!(
        stdout(&run(&folder, &format!("report --database records.db --reference {DENIAL}"))).contains("was denied")
    );
    assert!(
        stderr(&run(&folder, "report --database records.db --rule other")).contains("no record passes the filters")
    );
}
