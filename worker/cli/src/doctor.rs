//! `hookgate doctor`: would Anthropic get its verdicts from this URL?

use std::io::{self, Write};

use hookgate_caller::doctor::{self, Check, Options, Status};
use hookgate_protocol::SigningKey;

use crate::command::{Exit, block_on};
use crate::secret::SecretArgs;
use crate::target::TargetArgs;
use crate::terminal::{self, Colors};

/// Check a deployed server, of any vendor, against what Anthropic requires
///
/// Checks the URL, the address and the certificate. Then sends about ten small, harmless frames, some of them unsigned
/// or stale, and three large ones, through whatever proxies stand before the server. Without the signing secret, only
/// the checks that need no signature run.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hookgate doctor https://hooks.example.com --secret-file signing-secret
  hookgate doctor https://hooks.example.com --connect-to 203.0.113.7:443 --sizes 1,10
  hookgate doctor https://127.0.0.1:8443 --private --insecure

Exit codes: 0 no check failed, 1 a check failed, 2 error.")]
pub(crate) struct Args {
    /// The URL that Anthropic is to call
    url: String,
    /// A test target: do not ask for port 443, a public address or a publicly trusted certificate
    #[arg(long)]
    private: bool,
    /// The sizes of the large frames, in MiB
    #[arg(long, value_name = "MIB", value_delimiter = ',', default_value = "1,10,64")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=64))]
    sizes: Vec<u8>,
    /// Print the checks as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    secret: SecretArgs,
    #[command(flatten)]
    target: TargetArgs,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    let key = args.secret.text()?.map(|_| args.secret.require(SigningKey::parse)).transpose()?;
    let options = Options { key, private: args.private, sizes: args.sizes.iter().map(|&mib| mib.into()).collect() };
    let target = args.target.target(&args.url)?;
    let mut shown = Ok(());
    let mut progress = |check: &Check| {
        if !args.json && shown.is_ok() {
            shown = show(check);
        }
    };
    let report = block_on(async { Ok(doctor::examine(target, &options, &mut progress).await?) })?;
    shown?;

    let [passed, warned, failed, skipped] =
        [Status::Pass, Status::Warn, Status::Fail, Status::Skip].map(|status| report.count(status));
    let totals = format!("\n{passed} passed, {warned} warned, {failed} failed, {skipped} skipped\n");
    terminal::print(if args.json { terminal::json(&report)? } else { totals })?;
    Ok(if failed > 0 { Exit::Findings } else { Exit::Fine })
}

fn show(check: &Check) -> io::Result<()> {
    let (mut out, colors) = (terminal::stdout(), Colors::stdout());
    let status = match check.status {
        Status::Pass => colors.green("pass").to_string(),
        Status::Warn => colors.yellow("warn").to_string(),
        Status::Fail => colors.red("FAIL").to_string(),
        Status::Skip => colors.dim("skip").to_string(),
    };
    writeln!(out, "{status}  {:<14} {}", check.name, terminal::plain(&check.detail))?;
    if let Some(remedy) = check.remedy {
        writeln!(out, "      {:<14} {}", "", colors.bold(remedy))?;
    }
    out.flush()
}
