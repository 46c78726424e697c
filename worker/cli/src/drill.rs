//! `hookgate drill`: Anthropic's side, under load.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use hookgate_caller::{Caller, Drill, Plan, Progress, Running};
use hookgate_protocol::SigningKey;
use indicatif::{ProgressBar, ProgressStyle};

use crate::secret::SecretArgs;
use crate::target::{TargetArgs, duration};
use crate::{
    command::{Exit, block_on, interruption},
    terminal,
};

const TICK: Duration = Duration::from_millis(100);
/// How often progress is logged when there is no terminal to draw on.
const LOG_EVERY: Duration = Duration::from_secs(10);

/// Play Anthropic under load, and report failures, latency and the risk to the circuit breaker
///
/// Sends signed, growing conversations and tool calls at a fixed rate, over kept-alive connections, with one timeout
/// for each exchange and one retry only when a connect fails. Some frames hold something that the starter rules deny,
/// and every verdict is checked. Ctrl-C ends the drill early, with a report.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hookgate drill https://127.0.0.1:8443 --insecure --duration 10s
  hookgate drill https://hooks.example.com --rate 200 --duration 5m --http2 --json
  hookgate drill https://test.example.com --rotate-to new-secret -H 'x-hook-token: @token'

Exit codes: 0 every frame got the right verdict, 1 failures or wrong verdicts, 2 error.")]
pub(crate) struct Args {
    /// The server
    url: String,
    /// Frames a second
    #[arg(long, default_value_t = Plan::default().rate, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    rate: u32,
    /// How long to send
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = duration)]
    duration: Duration,
    /// Connection pools that take turns; over HTTP/2, each is one connection
    #[arg(long, value_name = "N", default_value_t = Plan::default().callers, value_parser = up_to(10_000))]
    callers: usize,
    /// Conversations going on at once
    #[arg(long, value_name = "N", default_value_t = Plan::default().conversations, value_parser = up_to(100_000))]
    conversations: usize,
    /// The size in kilobytes at which the longest conversations end
    #[arg(long, value_name = "KB", default_value_t = Plan::default().max_size / 1000, value_parser = up_to(60_000))]
    max_kb: usize,
    /// The share of frames with a made-up card number, token or destructive command
    #[arg(long, value_name = "PERCENT", default_value_t = Plan::default().plant_percent)]
    #[arg(value_parser = clap::value_parser!(u8).range(..=100))]
    plant: u8,
    /// Accept any verdict: for Shadow mode, or rules that differ from the starter rules
    #[arg(long)]
    any_verdict: bool,
    /// Make the conversations' content repeatable
    #[arg(long)]
    seed: Option<u64>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    secret: SecretArgs,
    /// Switch to the signing secret in this file at once, as Anthropic does
    #[arg(long, value_name = "FILE", help_heading = "Rotation")]
    rotate_to: Option<PathBuf>,
    /// When to switch
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = duration)]
    #[arg(requires = "rotate_to", help_heading = "Rotation")]
    rotate_after: Duration,
    /// For how long after it one frame in ten still has the old signature
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = duration)]
    #[arg(requires = "rotate_to", help_heading = "Rotation")]
    stragglers: Duration,
    #[command(flatten)]
    target: TargetArgs,
}

fn up_to(limit: u64) -> clap::builder::RangedU64ValueParser<usize> {
    (1..=limit).into()
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    let key = args.secret.require(SigningKey::parse)?;
    let next_key = args.rotate_to.clone().map(|path| SecretArgs { secret_file: Some(path) }.require(SigningKey::parse));
    let next_key = next_key.transpose()?;
    anyhow::ensure!(
        next_key.is_none() || args.rotate_after < args.duration,
        "the drill would end before the rotation: raise --duration or lower --rotate-after"
    );
    anyhow::ensure!(
        args.conversations * args.max_kb <= 4_000_000,
        "the conversations would take more than 4 GB here: lower --conversations or --max-kb"
    );
    let caller = Caller::new(args.target.target(&args.url)?)?;
    let plan = Plan {
        rate: args.rate,
        duration: args.duration,
        callers: args.callers,
        conversations: args.conversations,
        max_size: args.max_kb * 1000,
        plant_percent: args.plant,
        check_verdicts: !args.any_verdict,
        seed: args.seed,
    };
    let report = block_on(async {
        let interrupted = interruption()?;
        let running = Drill::new(caller, key, plan).start();
        tokio::select! {
            biased;
            () = interrupted => {}
            () = running.finished() => {}
            () = conduct(&running, args, next_key) => {}
        }
        Ok(running.stop().await)
    })?;

    terminal::print(if args.json { terminal::json(&report)? } else { format!("{report}\n") })?;
    Ok(if report.is_clean() { Exit::Fine } else { Exit::Findings })
}

/// Shows progress, and rotates when it is time. Never returns.
async fn conduct(running: &Running, args: &Args, mut next_key: Option<SigningKey>) {
    let style =
        ProgressStyle::with_template("{bar:24} {elapsed} {msg}").unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(args.duration.as_millis() as u64).with_style(style);
    let say = |line: String| bar.suspend(|| terminal::note(line));
    say(format!("Sending {} frames a second for {:?}. Ctrl-C stops early.", args.rate, args.duration));

    let (started, mut next_log) = (Instant::now(), LOG_EVERY);
    loop {
        tokio::time::sleep(TICK).await;
        let elapsed = started.elapsed();
        if let Some(key) = next_key.take_if(|_| elapsed >= args.rotate_after) {
            say(format!("Rotated: now signing with the key {}.", key.fingerprint()));
            running.rotate(key, args.stragglers);
        }
        let Progress { sent, answered, failed, wrong } = running.progress();
        let counts = format!("{sent} sent, {answered} answered, {failed} failed, {wrong} wrong");
        if elapsed >= next_log && !std::io::stderr().is_terminal() {
            say(format!("{:>5} s  {counts}", elapsed.as_secs()));
            next_log += LOG_EVERY;
        }
        bar.set_message(counts);
        bar.set_position(elapsed.as_millis() as u64);
    }
}
