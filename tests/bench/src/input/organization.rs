//! What a large organization adds to its rules: groups, and indexes of its customers and its documents.

use std::fs;
use std::io::{BufWriter, Write};
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};
use fastrand::Rng;
use serde_json::json;

use super::{Corpus, rules};
use crate::Bench;

const COLUMNS: &str = "name,email,account,city";
const GROUPS: usize = 100;
const MEMBERS: usize = 1_000;
const DOCUMENTS: usize = 1_000;
const WORDS: usize = 2_000;

/// Files in the working folder that turn every feature on.
pub(crate) struct Organization {
    /// The flags of `serve` that name them.
    pub(crate) flags: [&'static str; 7],
    /// Texts that are denied only if the indexes are in use.
    pub(crate) planted: [String; 2],
}

impl Organization {
    pub(crate) fn write(bench: &Bench) -> anyhow::Result<Self> {
        let key: String = std::iter::repeat_with(fastrand::alphanumeric).take(32).collect();
        bench.write("index.key", &key)?;
        let planted = [index_customers(bench)?, index_documents(bench)?];
        let resources = include_str!("organization.yaml").replace("@KEY@", &key);
        let resources = resources.replace("@FOLDER@", &bench.folder.path().to_string_lossy());
        bench.write("organization.yaml", resources + &rules::many(1_000))?;
        bench.write("groups.json", groups())?;
        let flags = [
            "--rules",
            rules::STARTER,
            "--rules",
            "organization.yaml",
            "--groups",
            "groups.json",
            "--memory-limit=4Gi",
        ];
        Ok(Self { flags, planted })
    }
}

fn groups() -> String {
    let members = |group| (0..MEMBERS).map(|member| format!("person-{group}-{member}@example.com")).collect::<Vec<_>>();
    let groups = (0..GROUPS).map(|group| (format!("Team {group}"), json!(members(group))));
    serde_json::Value::from_iter(groups).to_string()
}

/// Gives one of the rows.
fn index_customers(bench: &Bench) -> anyhow::Result<String> {
    let mut indexing = index(bench, "customers.hgx", &["table", "--columns", COLUMNS]).stdin(Stdio::piped()).spawn()?;
    let mut table = BufWriter::new(indexing.stdin.take().context("no pipe")?);
    let rows = bench.cells / COLUMNS.split(',').count();
    let written = writeln!(table, "{COLUMNS}")
        .and_then(|()| (0..rows).try_for_each(|row| writeln!(table, "{}", customer(row))))
        .and_then(|()| table.flush());
    drop(table);
    ensure!(indexing.wait()?.success() && written.is_ok(), "the table was not indexed");
    Ok(customer(rows / 2))
}

/// Given names and cities are also ordinary words, so that prose has cells in it.
fn customer(row: usize) -> String {
    const GIVEN: [&str; 8] = ["Will", "Mark", "Grace", "May", "Rose", "Ana", "Max", "Bill"];
    const CITIES: [&str; 6] = ["Reading", "Bath", "Mobile", "Split", "New York", "Lisbon"];
    let rng = &mut Rng::with_seed(row as u64);
    let (given, family) = (GIVEN[rng.usize(..GIVEN.len())], rules::word(rng));
    let (account, city) = (rng.u64(100_000_000_000..1_000_000_000_000), CITIES[rng.usize(..CITIES.len())]);
    format!("{given} {family},{family}.{row}@mail.example,{account},{city}")
}

/// The documents have the frames' words in another order. Gives a passage from one.
fn index_documents(bench: &Bench) -> anyhow::Result<String> {
    let (prose, folder) = (bench.library.text(Corpus::English)?, bench.new_folder()?);
    let words: Vec<_> =
        prose.split_whitespace().filter(|word| word.bytes().all(|it| it.is_ascii_lowercase())).collect();
    let text = |number: usize, length| {
        let mut rng = Rng::with_seed(number as u64);
        (0..length).map(|_| words[rng.usize(..words.len())]).collect::<Vec<_>>().join(" ")
    };
    for number in 0..DOCUMENTS {
        fs::write(folder.join(format!("{number}.txt")), text(number, WORDS))?;
    }
    let status = index(bench, "board.hgx", &["documents"]).arg(folder).status()?;
    ensure!(status.success(), "the documents were not indexed");
    Ok(text(0, 60))
}

fn index(bench: &Bench, output: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new(&bench.hookgate);
    command.arg("index").args(arguments).args(["--key-file", "index.key", "--output", output]);
    command.current_dir(bench.folder.path()).stdout(Stdio::null());
    command
}
