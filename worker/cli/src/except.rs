//! `hookgate except`.

use std::path::PathBuf;

use anyhow::Context;
use hookgate_audit::Record;
use hookgate_console::{exception, reference};
use hookgate_crds::Duration;
use jiff::Timestamp;

use crate::{
    command::Exit,
    database::DatabaseArgs,
    lookup,
    terminal::{self, plain},
};

/// Print the narrowest PolicyException that lifts a denial
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hookgate except hg-4f1c09aa7be2d356 --for 24h --reason 'Test key, ticket 4411' | kubectl create -f -
  kubectl logs -l hookgate.dev/endpoint=main --tail=-1 | hookgate except hg-4f1c09aa7be2d356 --reason 'Test key'
  hookgate except 'Blocked by the policy … (ref: hg-4f1c09aa7be2d356)' records/ --for 7d --reason 'Test key'")]
pub(crate) struct Args {
    /// The denial's reference, or the whole message that the person saw
    #[arg(value_name = "REF")]
    reference: String,
    /// Files or folders of records [default: the database, and then standard input]
    #[arg(value_name = "PATH", conflicts_with = "database")]
    paths: Vec<PathBuf>,
    /// How long it lasts, from now
    #[arg(long = "for", value_name = "DURATION", default_value = "24h", value_parser = exception::duration)]
    duration: Duration,
    /// Why it is granted. Audit records repeat it.
    #[arg(long, value_name = "TEXT", value_parser = exception::reason)]
    reason: String,
    #[command(flatten)]
    source: DatabaseArgs,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    let line = lookup::record(&args.source, &args.paths, &reference::find_in(&args.reference))?;
    let record: Record<'_> = serde_json::from_str(&line).context("the record needs a newer hookgate")?;
    let exception = exception::lifting(&record, Timestamp::now(), args.duration, &args.reason)
        .with_context(|| format!("no PolicyException is printed for {}", plain(&record.reference_id)))?;
    for caveat in &exception.caveats {
        terminal::note(format_args!("note: {}", plain(caveat)));
    }
    terminal::print(exception.yaml)?;
    Ok(Exit::Fine)
}
