//! Tests of the analysis through its public interface. The commands here are text to analyze: none is ever run.

mod classes;
mod flow;
mod fuzz;
mod limits;
mod tools;
mod values;

use hookgate_toolcall::{Call, Effects, Risk, Step, analyze};
use serde_json::{Value, json};

/// The cases of each class, one a line. `⏎` is a line break, and `PS> ` marks PowerShell.
const CLASSES: [(Risk, &str); 8] = [
    (Risk::DeleteFiles, include_str!("cases/delete-files.txt")),
    (Risk::DiscardGit, include_str!("cases/discard-git.txt")),
    (Risk::RewriteRemote, include_str!("cases/rewrite-remote.txt")),
    (Risk::DestroyInfra, include_str!("cases/destroy-infra.txt")),
    (Risk::DropData, include_str!("cases/drop-data.txt")),
    (Risk::PipeToShell, include_str!("cases/pipe-to-shell.txt")),
    (Risk::Upload, include_str!("cases/upload.txt")),
    (Risk::Opaque, include_str!("cases/opaque.txt")),
];
/// Commands in no class, most of them near misses.
const ROUTINE: &str = include_str!("cases/routine.txt");

fn cases(table: &str) -> impl Iterator<Item = String> {
    table.lines().filter(|line| !line.starts_with('#')).map(|line| line.replace('⏎', "\n"))
}

fn call(name: &str, input: &Value) -> Effects {
    analyze(&Call { name, tool_type: None, input })
}

fn command(text: &str) -> Effects {
    let (name, text) = text.strip_prefix("PS> ").map_or(("Bash", text), |text| ("PowerShell", text));
    call(name, &json!({"command": text}))
}

/// One kind of value from all steps, sorted and without repeats.
fn all<T: Clone + Ord>(effects: &Effects, values: impl Fn(&Step) -> &Vec<T>) -> Vec<T> {
    let set: std::collections::BTreeSet<_> = effects.steps.iter().flat_map(values).cloned().collect();
    set.into_iter().collect()
}

fn risks(text: &str) -> Vec<Risk> {
    all(&command(text), |step| &step.risks)
}

/// Fails with every wrong case, not only the first.
fn assert_none(wrong: impl Iterator<Item = String>) {
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "\n{}\n", wrong.join("\n"));
}
