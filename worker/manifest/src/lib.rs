//! Reads Hookgate's resources from files, and says what a cluster would make of them.
//!
//! `hookgate check` is only of use if it accepts exactly what a cluster accepts, and `hookgate serve` has to run the same
//! rules with no cluster at all. In a cluster, a resource passes three programs, and this crate takes the place of each.
//! Like kubectl, [`load`] turns YAML 1.1 into JSON, and it keeps the line and column of every field. Like the API server, it
//! then applies the schemas of the chart's own definitions, which fill in defaults and refuse unknown fields. Like the
//! operator, [`Server`] resolves the result into keys and rules, and it calls the same functions of `hookgate_policy` to
//! do so.
//!
//! No step stops at the first fault. Each problem names a field, which [`check`] traces back to its place in the file.
//! Secrets usually stay out of Git, so a missing one is an error only when the files are to be served.

mod check;
mod dependencies;
mod diagnostic;
mod files;
mod load;
mod manifests;
mod object;
mod offline;
mod schema;
mod secrets;
mod server;
mod yaml;

use std::path::PathBuf;

pub use check::{CheckedEndpoint, CheckedObject, CheckedTest, Report, TestResult, check};
pub use diagnostic::{Diagnostic, Errors, Excerpt, Severity};
pub use files::files;
pub use load::{Skipped, Source};
pub use manifests::Manifests;
pub use object::{ObjectId, ObjectKind};
pub use offline::Offline;
pub use schema::json_schema;
pub use server::{RuleHistory, Server};

const STARTER: [&str; 6] = [
    include_str!("../starter/credentials.yaml"),
    include_str!("../starter/data-flow.yaml"),
    include_str!("../starter/destructive-commands.yaml"),
    include_str!("../starter/local-git-discards.yaml"),
    include_str!("../starter/national-ids.yaml"),
    include_str!("../starter/payment-cards.yaml"),
];

/// Reads these files, the YAML and JSON files in these folders, and standard input for `-`.
pub fn load(paths: &[PathBuf]) -> Result<Manifests, Errors> {
    Manifests::parse(&Source::read_all(paths)?)
}

/// The rules that `hookgate serve` and the endpoint chart start with.
pub fn starter_rules() -> Result<Manifests, Errors> {
    Manifests::parse(&STARTER.map(|text| Source::new("the starter rules", text)))
}

/// The starter rules, with those of these names in Enforce mode. One that needs a database is left out without one,
/// unless it is named.
pub fn starter_rules_enforcing(names: &[String], has_database: bool) -> Result<Manifests, Errors> {
    let mut manifests = starter_rules()?;
    let known: Vec<String> = manifests.rules.iter().filter_map(|rule| rule.metadata.name.clone()).collect();
    if let Some(name) = names.iter().find(|name| !known.contains(name)) {
        return Err(Errors(vec![format!("no starter rule is called {name:?}; they are {}", known.join(", "))]));
    }
    for rule in &mut manifests.rules {
        if rule.metadata.name.as_ref().is_some_and(|name| names.contains(name)) {
            rule.spec.mode = hookgate_crds::Mode::Enforce;
        }
    }
    manifests.rules.retain(|rule| {
        has_database || rule.spec.conditions.after.is_empty() || rule.spec.mode == hookgate_crds::Mode::Enforce
    });
    Ok(manifests)
}
