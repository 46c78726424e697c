//! `hookgate index`.

mod documents;
mod extract;
mod output;
mod quotes;
mod rows;
mod table;
mod value;

use std::path::PathBuf;

use anyhow::{Context, ensure};
use hookgate_index::Key;
use indicatif::HumanBytes;

use self::output::Output;
use crate::{
    command::Exit,
    kept_key,
    terminal::{self, Colors, counted, plain},
};

/// Build a data index, with which rules recognize your own records and documents
#[derive(clap::Args)]
#[command(after_help = "Examples:
  openssl rand -hex 32 > index.key
  hookgate index table customers.csv --columns name,email,account --key-file index.key --output customers.hgx
  hookgate index documents board/ --exclude templates/ --key-file index.key --output s3://security/board.hgx

Whoever holds both an index and its key can test guesses against it. Keep them apart.

Exit codes: 0 written, 2 not written.")]
pub(crate) struct Args {
    #[command(subcommand)]
    input: Input,
}

#[derive(clap::Subcommand)]
enum Input {
    Table(table::Args),
    Documents(documents::Args),
}

#[derive(clap::Args)]
struct Common {
    /// A file with the key, which the DataIndex's keyRef must also hold
    #[arg(long, value_name = "FILE")]
    key_file: PathBuf,
    /// A file, or an s3://, gs:// or az:// URL. It is replaced only by a whole index
    #[arg(long, value_name = "FILE|URL")]
    output: String,
    /// An option of the bucket, as in a DataIndex's options; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = crate::input::option)]
    option: Vec<(String, String)>,
    /// Write nothing if there is a warning
    #[arg(long)]
    strict: bool,
}

/// What a build has to say.
struct Built {
    summary: String,
    warnings: u64,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    let common = match &args.input {
        Input::Table(args) => &args.common,
        Input::Documents(args) => &args.common,
    };
    let key = Key::new(&kept_key::read_file(&common.key_file)?);
    let key = key.with_context(|| plain(&common.key_file.to_string_lossy()).into_owned())?;
    let name = plain(&common.output);
    let output = Output::open(&common.output, &common.option).with_context(|| format!("cannot write {name}"))?;

    let draft = scratch()?;
    let now = jiff::Timestamp::now().as_second();
    let built = match &args.input {
        Input::Table(args) => table::build(args, &key, now, &draft),
        Input::Documents(args) => documents::build(args, &key, now, &draft),
    }?;
    let is_accepted = !common.strict || built.warnings == 0;
    ensure!(is_accepted, "{name} was not written, because of --strict and {}", counted(built.warnings, "warning"));
    let size = draft.metadata()?.len();
    output.replace(draft, size).with_context(|| format!("cannot write {name}"))?;

    terminal::print(format!("{}\nWrote {} to {name}.\n", built.summary, HumanBytes(size)))?;
    Ok(Exit::Fine)
}

/// A file without a name, so that an interrupted build leaves nothing behind.
fn scratch() -> anyhow::Result<std::fs::File> {
    tempfile::tempfile().with_context(no_scratch)
}

fn no_scratch() -> String {
    format!("cannot write in {}; set TMPDIR", std::env::temp_dir().display())
}

/// Adds advice to an error in writing the scratch files.
fn explain(error: hookgate_index::BuildError) -> anyhow::Error {
    match error {
        hookgate_index::BuildError::Io(error) => anyhow::Error::new(error).context(no_scratch()),
        other => other.into(),
    }
}

fn warn(message: impl std::fmt::Display) {
    terminal::note(format_args!("{}: {}", Colors::stderr().yellow("warning"), plain(&message.to_string())));
}
