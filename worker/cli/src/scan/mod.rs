//! `hookgate scan`.

mod file;
mod output;
mod windows;

use std::{
    io::{self, IsTerminal},
    path::{Path, PathBuf},
};

use anyhow::{Context, bail, ensure};
use hookgate_crds::{API_VERSION, Match};
use hookgate_manifest::{Manifests, Offline, Source};
use hookgate_policy::Policy;
use rayon::prelude::*;
use serde_json::json;
use walkdir::{DirEntry, WalkDir};

use self::{
    file::{Outcome, Search, Skip},
    output::{Format, Output},
};
use crate::{
    command::Exit,
    knowledge::{self, GroupsArgs},
    rules::{self, FingerprintArgs},
    terminal,
};

/// Files are scanned this many at a time, so that findings come in order without all being kept.
const BATCH: usize = 256;

/// Show what the rules find in files, and what they ignore as an example
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hookgate scan .
  hookgate scan --rules rules/ exports/ --format json
  hookgate scan --detectors 'contact/*,iban' customers.csv
  git diff | hookgate scan

Exit codes: 0 nothing found, 1 findings, 2 something could not be read.")]
pub(crate) struct Args {
    /// Files, folders, or - for standard input [default: standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// A file or folder of rules; may be repeated [default: the starter rules]
    #[arg(long, value_name = "PATH")]
    rules: Vec<PathBuf>,
    /// Built-in detectors by name or glob, in place of rules
    #[arg(long, value_name = "NAMES", value_delimiter = ',', conflicts_with = "rules")]
    detectors: Vec<String>,
    /// What to write
    #[arg(long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    format: Format,
    /// The most findings to list for one file; the others are counted
    #[arg(long, value_name = "N", default_value_t = 1000)]
    limit: usize,
    #[command(flatten)]
    fingerprints: FingerprintArgs,
    #[command(flatten)]
    groups: GroupsArgs,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    let standard_input = [PathBuf::from("-")];
    let paths = match args.paths.as_slice() {
        [] if io::stdin().is_terminal() => bail!("name files or folders, as in `hookgate scan .`, or pipe text in"),
        [] => &standard_input,
        paths => paths,
    };
    ensure!(paths.iter().chain(&args.rules).filter(|path| *path == "-").count() < 2, "standard input can be read once");
    for path in paths.iter().filter(|path| *path != "-") {
        path.metadata().with_context(|| terminal::plain(&path.to_string_lossy()).into_owned())?;
    }
    let groups = args.groups.read()?;
    let offline = args.fingerprints.resolve(&manifests(args)?, &groups)?;
    for caveat in rules::caveats(&offline).into_iter().chain(partly_applied(&offline)) {
        terminal::note(format_args!("note: {caveat}"));
    }
    let searches = offline.rules.rules.iter().any(|rule| !rule.spec.conditions.content.is_empty());
    ensure!(searches, "of the rules that can run here, none has `content` to search for");

    let policy = Policy::compile(&offline.rules)?;
    let knowledge = knowledge::load(&policy, &offline.settings, groups)?;
    let search = Search { policy, knowledge, settings: offline.settings, limit: args.limit };
    let mut output = Output::new(terminal::stdout(), args.format)?;
    let mut entries = paths.iter().flat_map(|path| walk(path)).peekable();
    while entries.peek().is_some() {
        let batch: Vec<_> = entries.by_ref().take(BATCH).collect();
        let scan = |(path, skip): (PathBuf, Option<Skip>)| {
            let outcome = skip.map_or_else(|| search.file(&path), Outcome::Skipped);
            (path, outcome)
        };
        for (path, outcome) in batch.into_par_iter().map(scan).collect::<Vec<_>>() {
            output.file(&path, outcome)?;
        }
    }
    output.finish()
}

fn manifests(args: &Args) -> anyhow::Result<Manifests> {
    if args.detectors.is_empty() {
        return rules::load(&args.rules);
    }
    let spec = json!({"match": {"content": [{"detectors": args.detectors}]}});
    let rule = json!({"apiVersion": API_VERSION, "kind": "PolicyRule", "metadata": {"name": "scan"}, "spec": spec});
    // The user wrote no file, so a place in it would mean nothing.
    let source = [Source::new("--detectors", &rule.to_string())];
    if let Some(problem) = hookgate_manifest::check(&source)?.problems.first() {
        bail!("--detectors: {}", problem.message);
    }
    Ok(Manifests::parse(&source)?)
}

/// A finding of such a rule does not mean that a frame with this file would be denied.
fn partly_applied(offline: &Offline) -> Option<String> {
    let needs_more = |conditions: &Match| match conditions.content.as_slice() {
        [] => false,
        [entry] => entry.min_count > 1 || *conditions != Match { content: vec![entry.clone()], ..Match::default() },
        _ => true,
    };
    let rules = offline.rules.rules.iter().filter(|rule| needs_more(&rule.spec.conditions));
    let names: Vec<_> = rules.map(|rule| rule.id.name.as_str()).collect();
    let names = terminal::first_few(&names, names.len() as u64);
    (!names.is_empty()).then(|| {
        format!("scan does not check the counts or other conditions of {names}, so a finding may not be denied")
    })
}

/// Everything under a path, in order, with the reason if it is not to be read.
fn walk(path: &Path) -> Box<dyn Iterator<Item = (PathBuf, Option<Skip>)> + '_> {
    if path == "-" || !path.is_dir() {
        return Box::new([(path.to_owned(), None)].into_iter());
    }
    // Within a folder this is the order of the names, without parsing each path in every comparison.
    let by_name = |a: &DirEntry, b: &DirEntry| a.path().as_os_str().cmp(b.path().as_os_str());
    let mut entries = WalkDir::new(path).min_depth(1).sort_by(by_name).into_iter();
    Box::new(std::iter::from_fn(move || {
        loop {
            let entry = match entries.next()? {
                Ok(entry) => entry,
                Err(error) => {
                    let at = error.path().unwrap_or(path).to_owned();
                    return Some((at, Some(Skip::Unreadable(error.into_io_error()?.to_string()))));
                }
            };
            let skip = match entry.file_type() {
                kind if kind.is_dir() && entry.file_name() == ".git" => {
                    entries.skip_current_dir();
                    Some(Skip::Git)
                }
                kind if kind.is_dir() => continue,
                kind if kind.is_file() => None,
                kind if kind.is_symlink() => Some(Skip::Link),
                _ => Some(Skip::Special),
            };
            return Some((entry.into_path(), skip));
        }
    }))
}
