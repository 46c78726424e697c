//! `hookgate serve`.
#![expect(clippy::unwrap_used, reason = "helpers of tests fail as tests do")]

use std::{
    io::{BufRead, BufReader, Read, Write},
    os::{
        fd::OwnedFd,
        unix::{fs::PermissionsExt, net::UnixStream},
    },
    process::{Child, ChildStderr, Command, Output, Stdio},
};

use hookgate_protocol::SigningKey;

use crate::{hookgate, stderr, stdout, until, workspace::rule};

pub(crate) struct Serving {
    child: Child,
    diagnostics: BufReader<ChildStderr>,
    said: String,
    suggestion: String,
}

impl Serving {
    pub(crate) fn start(args: &[&str]) -> Self {
        Self::start_as(hookgate(), args)
    }

    pub(crate) fn start_as(mut command: Command, args: &[&str]) -> Self {
        command.args(["serve", "--listen", "127.0.0.1:0", "--admin-listen", "127.0.0.1:0"]).args(args);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let diagnostics = child.stderr.take().unwrap();
        Self::reading(child, diagnostics)
    }

    fn reading(child: Child, diagnostics: ChildStderr) -> Self {
        let diagnostics = BufReader::new(diagnostics);
        let mut serving = Self { child, diagnostics, said: String::new(), suggestion: String::new() };
        serving.suggestion = serving.line_with(" send --url ");
        serving
    }

    pub(crate) fn line_with(&mut self, words: &str) -> String {
        loop {
            let mut line = String::new();
            assert_ne!(self.diagnostics.read_line(&mut line).unwrap(), 0, "it ended after: {}", self.said);
            self.said.push_str(&line);
            if line.contains(words) {
                return line;
            }
        }
    }

    pub(crate) fn url(&self) -> &str {
        self.suggestion.split_whitespace().skip_while(|word| *word != "--url").nth(1).unwrap().trim_matches('\'')
    }

    pub(crate) fn paste(&self) -> Output {
        Command::new("/bin/sh").env_clear().args(["-c", &self.suggestion]).output().unwrap()
    }

    pub(crate) fn signal(&self, name: &str) {
        let command = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("/bin/sh").args(["-c", &command]).status().unwrap().success());
    }

    fn until_it_ends(&mut self) {
        until("it to end", || self.child.try_wait().unwrap().is_some());
    }

    /// Waits for a clean exit, and returns the records.
    pub(crate) fn finish(&mut self) -> Vec<serde_json::Value> {
        let mut records = String::new();
        self.child.stdout.take().unwrap().read_to_string(&mut records).unwrap();
        self.diagnostics.read_to_string(&mut self.said).unwrap();
        assert!(self.child.wait().unwrap().success(), "{}", self.said);
        records.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

impl Drop for Serving {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn the_printed_command_gets_a_denial_and_ctrl_c_skips_the_drain() {
    let mut serving = Serving::start(&["--drain-delay", "1h"]);
    let output = serving.paste();
    assert_eq!(output.status.code(), Some(1), "{}", stderr(&output));
    assert!(stdout(&output).contains("card"), "{}", stdout(&output));
    serving.signal("INT");
    serving.finish();
}

#[test]
fn the_console_at_the_printed_address_shows_a_denial() {
    let folder = tempfile::tempdir().unwrap();
    let database = folder.path().join("hookgate.db");
    let serving = Serving::start(&["--database", database.to_str().unwrap(), "--console-listen", "127.0.0.1:0"]);
    let address = serving.said.lines().find_map(|line| line.strip_prefix("Console on http://")).unwrap();
    serving.paste();
    until("the denial to show", || {
        let (mut stream, mut page) = (std::net::TcpStream::connect(address).unwrap(), String::new());
        write!(stream, "GET /findings HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_string(&mut page).unwrap();
        page.contains("test@hookgate.invalid")
    });
    assert!(!Serving::start(&["--database", "none"]).said.contains("Console"));
}

#[test]
fn a_full_pipe_for_records_and_diagnostics_holds_up_neither_a_verdict_nor_the_exit() {
    let (reader, mut writer) = UnixStream::pair().unwrap();
    let shared = || OwnedFd::from(writer.try_clone().unwrap());
    let mut command = hookgate();
    command.args(["serve", "--listen", "127.0.0.1:0", "--admin-listen", "127.0.0.1:0", "--drain-delay", "1h"]);
    let child = command.stdout(shared()).stderr(shared()).spawn().unwrap();
    let mut serving = Serving::reading(child, OwnedFd::from(reader).into());
    serving.signal("TERM");
    serving.line_with("draining");
    writer.set_nonblocking(true).unwrap();
    while writer.write(&[b'.'; 512]).is_ok() {}
    writer.set_nonblocking(false).unwrap();

    assert_eq!(serving.paste().status.code(), Some(1));
    // It will want to log that the record was not delivered.
    serving.signal("INT");
    serving.until_it_ends();
}

#[test]
fn sigterm_drains_until_a_second_one() {
    let mut serving = Serving::start(&["--plain-http", "--drain-delay", "1h"]);
    serving.signal("TERM");
    serving.line_with("draining");
    assert_eq!(serving.paste().status.code(), Some(1));
    serving.signal("TERM");
    serving.finish();
}

#[test]
fn sighup_stops_nothing() {
    let mut serving = Serving::start(&["--plain-http"]);
    serving.signal("HUP");
    serving.line_with("ignoring SIGHUP");
    assert_eq!(serving.paste().status.code(), Some(1));
}

#[test]
fn a_start_that_is_stuck_reading_can_be_stopped() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("secret");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let mut child = hookgate().args(["serve", "--secret-file"]).arg(&pipe).stderr(Stdio::piped()).spawn().unwrap();
    let diagnostics = BufReader::new(child.stderr.take().unwrap());
    let mut serving = Serving { child, diagnostics, said: String::new(), suggestion: String::new() };
    // This returns once the server has opened the other end.
    let _silent = std::fs::File::create(&pipe).unwrap();
    serving.signal("TERM");
    serving.until_it_ends();
}

#[test]
fn a_users_secret_is_never_printed_and_fingerprints_outlive_restarts() {
    let folder = tempfile::tempdir().unwrap();
    let [secret_file, key_file] = ["it's a secret", "key"].map(|name| format!("{}/{name}", folder.path().display()));
    std::fs::write(&key_file, format!("{:032x}\n", fastrand::u128(..))).unwrap();
    let fingerprint = |secret: &str, more: &[&str]| {
        std::fs::write(&secret_file, format!("\u{feff}{secret}\r\n")).unwrap();
        let mut serving = Serving::start(&[&["--secret-file", &secret_file, "--drain-delay", "0s"], more].concat());
        assert_eq!(serving.paste().status.code(), Some(1));
        serving.signal("TERM");
        let records = serving.finish();
        assert!(!serving.said.contains(&secret[6..20]));
        records[0]["matches"][0]["findings"][0]["fingerprint"].as_str().unwrap().to_owned()
    };
    let [first, second] = [(); 2].map(|()| SigningKey::generate_secret().unwrap());
    assert_eq!(fingerprint(&first, &[]), fingerprint(&first, &[]));
    assert_ne!(fingerprint(&first, &[]), fingerprint(&second, &[]));
    let own_key = ["--fingerprint-key-file", &key_file];
    assert_eq!(fingerprint(&first, &own_key), fingerprint(&second, &own_key));
}

#[test]
fn an_ignored_fingerprint_outlives_a_rotation_and_a_restart_and_holds_for_scan() {
    let home = tempfile::tempdir().unwrap();
    let at_home = || {
        let mut command = hookgate();
        command.env("HOME", home.path()).current_dir(home.path());
        command
    };
    let rules = |ignore: &str| {
        let rule = rule("cards", &format!("match: {{content: [{{detectors: [payment-card], ignore: {{{ignore}}}}}]}}"));
        std::fs::write(home.path().join("rules.yaml"), rule).unwrap();
    };
    // Each run generates another signing secret.
    let record = || {
        let mut serving = Serving::start_as(at_home(), &["--rules", "rules.yaml", "--drain-delay", "0s"]);
        serving.paste();
        serving.signal("TERM");
        serving.finish().remove(0)
    };
    rules("");
    rules(&format!("fingerprints: [{}]", record()["matches"][0]["findings"][0]["fingerprint"]));
    assert_eq!(record()["verdict"], "allow");
    let kept = home.path().join(".local/state/hookgate/fingerprint-key");
    assert_eq!(kept.metadata().unwrap().permissions().mode() & 0o777, 0o600);

    std::fs::write(home.path().join("note"), "charge 4539 1488 0343 6467").unwrap();
    let scan = at_home().args(["scan", "note", "--rules", "rules.yaml"]).output().unwrap();
    assert!(scan.status.success() && stderr(&scan).contains("`hookgate serve` keeps"), "{}", stderr(&scan));

    let mut homeless = Serving::start(&["--drain-delay", "0s"]);
    homeless.signal("TERM");
    homeless.finish();
    assert!(homeless.said.contains("cannot keep the fingerprint key"), "{}", homeless.said);
}

#[test]
fn what_cannot_work_is_an_error_that_names_the_cause() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let taken = taken.local_addr().unwrap().to_string();
    for (args, expected) in [
        (&["--listen", "0.0.0.0:0"][..], "no signing secret"),
        (&["--listen", &taken], "--listen"),
        (&["--rules", "/no/such/rules"], "/no/such/rules"),
        (&["--secret-file", "/dev/null"], "/dev/null: the signing secret is empty"),
        (&["--tls-cert", "/dev/null", "--tls-key", "/dev/null"], "no whole PEM certificate"),
        (&["--memory-limit", "512"], "512Mi"),
    ] {
        let output = hookgate().arg("serve").args(args).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(stderr(&output).contains(expected), "{}", stderr(&output));
    }
}
