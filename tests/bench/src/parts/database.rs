//! The commands that work on the database, at a usual size and at ten times that.

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::ensure;
use hookgate_caller::{Delivery, frames};

use crate::Bench;
use crate::measure::median;
use crate::server::{Contender, Server};
use crate::table::{Table, milliseconds};

const PEOPLE: usize = 200;
/// Each run is about another denial and another person.
const RUNS: usize = 5;
const STORE_LIMIT: Duration = Duration::from_secs(120);

pub(super) fn database(bench: &Bench) -> anyhow::Result<Table> {
    let (usual, tenfold) = (time_commands(bench, 10_000)?, time_commands(bench, 100_000)?);
    let mut table = Table::new("database", &["Command, on SQLite", "10,000 denials", "100,000 denials"]);
    for (index, label) in ["`except` for one denial", "`erase` of one person in 200"].into_iter().enumerate() {
        table.row([label.into(), milliseconds(usual[index]), milliseconds(tenfold[index])]);
    }
    Ok(table)
}

/// The milliseconds from start to exit of `except` and of `erase`, beside the worker that has stored so many denials.
fn time_commands(bench: &Bench, denials: usize) -> anyhow::Result<[f64; 2]> {
    let server = Server::start(bench, Contender::Hookgate)?;
    let ids = deny(bench, &server, denials)?;
    let time = |arguments: &[&str], expected: &str| {
        let mut command = Command::new(&bench.hookgate);
        command.args(arguments).env("XDG_STATE_HOME", &server.state).env_remove("HOOKGATE_DATABASE_URL");
        let started = Instant::now();
        let output = command.output()?;
        let spent = started.elapsed().as_secs_f64() * 1e3;
        let (out, errors) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
        ensure!(output.status.success() && out.contains(expected), "{command:?} failed:\n{out}{errors}");
        Ok(spent)
    };
    let except = |id: &String| time(&["except", id, "--reason", "A test card"], "kind: PolicyException");
    let erase = |person| time(&["erase", "--yes", "--email", &address(person)], "Erased");
    Ok([
        median(ids.iter().step_by(denials / RUNS).map(except).collect::<anyhow::Result<_>>()?),
        median((0..RUNS).map(erase).collect::<anyhow::Result<_>>()?),
    ])
}

/// Gives the frames' ids once their records are stored.
fn deny(bench: &Bench, server: &Server, count: usize) -> anyhow::Result<Vec<String>> {
    let ids: Vec<_> = std::iter::repeat_with(frames::request_id).take(count).collect();
    let mut frame = frames::prompt("charge 4539 1488 0343 6467");
    for (id, person) in ids.iter().zip((0..PEOPLE).cycle()) {
        frame["actor"]["id"] = format!("user_{person}").into();
        frame["actor"]["email_address"] = address(person).into();
        bench.runtime.block_on(server.caller.deliver(&Delivery::signed(&bench.key, id, frame.to_string())))?;
    }
    let started = Instant::now();
    while server.metric(r#"hookgate_audit_delivered_total{sink="database"}"#)? < count as f64 {
        ensure!(started.elapsed() < STORE_LIMIT, "the worker did not store every denial");
        std::thread::sleep(Duration::from_millis(100));
    }
    Ok(ids)
}

fn address(person: usize) -> String {
    format!("person-{person}@example.com")
}
