//! `hookgate completions`.

use crate::{command::Exit, terminal};

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(hookgate completions bash)
  hookgate completions fish > ~/.config/fish/completions/hookgate.fish")]
pub(crate) struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub(crate) fn run(args: &Args, mut command: clap::Command) -> anyhow::Result<Exit> {
    // The generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "hookgate", &mut script);
    terminal::print(script)?;
    Ok(Exit::Fine)
}
