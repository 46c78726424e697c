//! `hookgate schema`.

use crate::{command::Exit, terminal};

/// Print the JSON Schema of Hookgate's resources, for editors
#[derive(clap::Args)]
#[command(after_help = "Example:
  hookgate schema > .hookgate.schema.json

Then start a YAML file with this line:
  # yaml-language-server: $schema=.hookgate.schema.json")]
pub(crate) struct Args {}

pub(crate) fn run(_: &Args) -> anyhow::Result<Exit> {
    terminal::print(terminal::json(&hookgate_manifest::json_schema())?)?;
    Ok(Exit::Fine)
}
