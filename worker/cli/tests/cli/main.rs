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

fn until(what: &str, mut is_so: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(120), "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}
