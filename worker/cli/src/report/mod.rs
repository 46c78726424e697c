//! `hookgate report`.

mod distinct;
mod explain;
mod filter;
mod html;
mod summary;
mod table;
mod tally;
mod timeline;

use std::path::PathBuf;

use anyhow::{Context, bail};
use hookgate_audit::{Pseudonyms, Record};
use hookgate_console::reference;
use hookgate_database::{Address, Database};

use self::{filter::FilterArgs, tally::Tally};
use crate::{
    command::{Exit, block_on},
    database::DatabaseArgs,
    lookup, records,
    terminal::{self, json},
};

const PSEUDONYMS_LEFT_OUT: &str =
    "note: some records hold pseudonyms, which an address does not find; give the person's pseudonym as --person too";

/// Summarize audit records, or explain one reference
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hookgate report --since 2027-01-04 --rule credentials --effect shadow --people
  kubectl logs -l hookgate.dev/endpoint=main --tail=-1 | hookgate report
  hookgate report records/ --since 2027-01-04 --format html > week.html
  hookgate report records/ --reference hg-4f1c09aa7be2d356")]
pub(crate) struct Args {
    /// Files or folders of records, one a line; other lines are skipped [default: standard input, or else the database]
    #[arg(value_name = "PATH", conflicts_with = "database")]
    paths: Vec<PathBuf>,
    /// What to write
    #[arg(long, value_enum, default_value_t = Format::Table, ignore_case = true)]
    format: Format,
    /// Explain the verdict with this reference or request id, and how to lift it
    #[arg(long, value_name = "REF", conflicts_with_all = ["since", "until", "rule", "effect", "person", "application", "endpoint", "people"])]
    reference: Option<String>,
    /// List the people whom rules matched
    #[arg(long)]
    people: bool,
    #[command(flatten)]
    filter: FilterArgs,
    #[command(flatten)]
    source: DatabaseArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// Text for a terminal
    Table,
    /// JSON
    Json,
    /// One page with plots, which needs no other file
    Html,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    let text = match &args.reference {
        Some(reference) => explain(args, reference)?,
        None => summarize(args)?,
    };
    terminal::print(text)?;
    Ok(Exit::Fine)
}

fn summarize(args: &Args) -> anyhow::Result<String> {
    let mut tally = Tally::new(args.people)?;
    let mut has_pseudonyms = false;
    let mut add = |record: &Record<'_>| {
        has_pseudonyms |= record.email.as_deref().is_some_and(Pseudonyms::is_one);
        args.filter.apply(record).map_or(Ok(()), |record| tally.add(&record))
    };
    let (damaged, unrecorded) = match lookup::database_to_read(&args.source, &args.paths)? {
        Some(address) => (0, read_database(&address, &args.filter, add).context("the database")?),
        None => (records::read(&args.paths, &mut add)?, 0),
    };
    if has_pseudonyms && args.filter.names_an_address() {
        terminal::note(PSEUDONYMS_LEFT_OUT);
    }
    let summary = tally.finish(damaged, unrecorded).context(args.filter.why_nothing())?;
    Ok(match args.format {
        Format::Table => table::render(&summary, terminal::Colors::stdout())?,
        Format::Json => json(&summary)?,
        Format::Html => html::render(&summary)?,
    })
}

/// Calls `each` with the stored records, and gives the number of frames that the database only counted.
fn read_database(
    address: &Address,
    args: &FilterArgs,
    mut each: impl FnMut(&Record<'_>) -> anyhow::Result<()>,
) -> anyhow::Result<u64> {
    // A pipe that turned out empty leads here too, and its reader expects other records.
    terminal::note(format_args!("note: reading the database ({address:?})"));
    block_on(async {
        let (database, filter) = (Database::open(address)?, args.for_database());
        if args.names_an_address() && database.has_pseudonyms().await? {
            terminal::note(PSEUDONYMS_LEFT_OUT);
        }
        let parse = |line: &str| each(&serde_json::from_str(line).context("a record needs a newer hookgate")?);
        database.each_record(&filter, parse).await?;
        Ok(if args.keeps_ordinary_frames() { database.ordinary_frames(&filter).await?.unsigned_abs() } else { 0 })
    })
}

fn explain(args: &Args, reference: &str) -> anyhow::Result<String> {
    if args.format == Format::Html {
        bail!("--reference writes a table or JSON, not HTML");
    }
    let line = lookup::record(&args.source, &args.paths, &reference::find_in(reference))?;
    let record: Record<'_> = serde_json::from_str(&line)?;
    Ok(if args.format == Format::Json { json(&record)? } else { explain::render(&record)? })
}
