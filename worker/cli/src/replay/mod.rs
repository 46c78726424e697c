//! `hookgate replay`.

mod conversations;
mod example;
mod input;
mod judges;
mod lines;
mod render;
mod side;
mod summary;
mod tally;
mod threshold;
mod timeline;

use std::{collections::BTreeMap, io::Write, path::PathBuf};

use anyhow::{Context, ensure};
use jiff::Timestamp;

use self::{input::Input, side::Side, summary::Summary, threshold::Threshold};
use crate::{
    command::Exit,
    knowledge::GroupsArgs,
    period::{self, Period},
    rules::{self, FingerprintArgs},
    terminal,
};

/// Show what rules would have done to past conversations, or which verdicts a change alters
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("comparison").args(["proposed", "enforce"]).multiple(true))]
#[command(after_help = "Examples:
  hookgate replay ~/.claude/projects
  hookgate replay s3://audit/frames --since 2027-01-04 --current main/rules --proposed rules
  hookgate replay archive/ --current rules --proposed rules --enforce=25
  hookgate replay frames.jsonl --proposed rules --format markdown --max-changes 1%

Exit codes: 0 done, 1 more changes than --max-changes, 2 error.")]
pub(crate) struct Args {
    /// An archive's URL, folder or object; Claude Code's transcripts; frames as JSON lines; or - for standard input
    #[arg(value_name = "SOURCE", required = true)]
    sources: Vec<String>,
    /// A file or folder of rules to compare with the current ones; may be repeated
    #[arg(long, value_name = "PATH")]
    proposed: Vec<PathBuf>,
    /// A file or folder of the rules that run now; may be repeated [default: the starter rules]
    #[arg(long, visible_alias = "rules", value_name = "PATH")]
    current: Vec<PathBuf>,
    /// Take the proposed endpoint, Shadow rules and partial rules as enforced, for everyone or for this share of people
    #[arg(long, value_name = "PERCENT", num_args = 0..=1, require_equals = true, default_missing_value = "100")]
    #[arg(value_parser = percent)]
    enforce: Option<i32>,
    /// Exit with 1 if more verdicts than this change: a number, or a share such as 0.5%
    #[arg(long, value_name = "N", requires = "comparison")]
    max_changes: Option<Threshold>,
    /// Let --max-changes pass although a changed rule lacks its list, groups or index
    #[arg(long, requires = "max_changes")]
    allow_left_out: bool,
    /// What to write
    #[arg(long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    format: Format,
    #[command(flatten)]
    period: Period,
    /// The time of frames that carry none, as in JSON lines [default: now]
    #[arg(long, value_name = "TIME", value_parser = period::instant)]
    at: Option<Timestamp>,
    /// An option of the bucket, as in audit.archive.options; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = crate::input::option)]
    option: Vec<(String, String)>,
    #[command(flatten)]
    fingerprints: FingerprintArgs,
    #[command(flatten)]
    groups: GroupsArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Text for a terminal
    Text,
    /// JSON
    Json,
    /// Markdown for a pull request, which names nobody
    Markdown,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    let rule_paths = args.current.iter().chain(&args.proposed).map(|path| path.to_string_lossy());
    let readers = rule_paths.chain(args.sources.iter().map(Into::into)).filter(|path| path == "-");
    ensure!(readers.count() < 2, "standard input can be read once");
    let manifests = rules::load(&args.current).context("--current")?;
    let proposed = match args.proposed.as_slice() {
        [] => args.enforce.map(|_| manifests.clone()),
        paths => Some(rules::load(paths).context("--proposed")?),
    };
    let groups = args.groups.read()?;
    let current = Side::new(manifests, &args.fingerprints, &groups, None).context("--current")?;
    let proposed = proposed.map(|manifests| Side::new(manifests, &args.fingerprints, &groups, args.enforce));
    let proposed = proposed.transpose().context("--proposed")?;
    let proposed = proposed.as_ref().unwrap_or(&current);

    let input = Input::open(&args.sources, &BTreeMap::from_iter(args.option.clone()), args.period)?;
    let (tally, reading) = judges::judge(input, args.at.unwrap_or_else(Timestamp::now), [&current, proposed])?;
    let has_every_frame = summary::gaps(&tally, &reading).is_empty();
    let summary = Summary::new(tally, reading, [&current, proposed], args.enforce, args.max_changes)?;

    let mut out = terminal::stdout();
    match args.format {
        Format::Text => render::text(&mut out, &summary, terminal::Colors::stdout())?,
        Format::Json => out.write_all(terminal::json(&summary)?.as_bytes())?,
        Format::Markdown => render::markdown(&mut out, &summary)?,
    }
    out.flush()?;
    if summary.threshold.as_ref().is_some_and(|threshold| threshold.exceeded) {
        return Ok(Exit::Findings);
    }
    let is_enough = if args.allow_left_out { has_every_frame } else { summary.complete };
    ensure!(is_enough || args.max_changes.is_none(), "--max-changes cannot pass: not everything was replayed");
    Ok(Exit::Fine)
}

fn percent(text: &str) -> Result<i32, &'static str> {
    let number = text.strip_suffix('%').unwrap_or(text).parse().ok();
    number.filter(|number| (0..=100).contains(number)).ok_or("write a whole number from 0 to 100")
}
