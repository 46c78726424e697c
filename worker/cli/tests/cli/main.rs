//! The `hookgate` binary, run as its users run it.

mod basics;
mod caller;
mod check;
mod console;
mod database;
mod erase;
mod except;
mod index;
mod manual;
mod releases;
mod replay;
mod report;
mod scan;
mod serve;
mod transcripts;
mod tutorial;
mod workspace;

use std::{
    process::{Command, Output},
    time::{Duration, Instant},
};

/// An allow; a denial; a Shadow match with an exception; and an `onError` denial.
const SAMPLE: &str = include_str!("../../../audit/tests/samples/records-v1.jsonl");
const ROLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/examples/database-roles.sql");

/// The binary, with none of the developer's own settings.
fn hookgate() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hookgate"));
    command.env_clear();
    command
}

fn stdout(output: &Output) -> String {
    String::from_utf8_lossy(&output.stdout).into_owned()
}

fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(result) = attempt() {
            return result;
        }
        assert!(started.elapsed() < Duration::from_secs(120), "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

fn until(what: &str, mut is_so: impl FnMut() -> bool) {
    eventually(what, || is_so().then_some(()));
}
