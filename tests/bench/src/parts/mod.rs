//! The parts of the benchmark. Each makes one or two tables.

mod commands;
mod conversations;
mod cost;
mod database;
mod everything;
mod load;
mod memory;

use std::process::Command;

use crate::Bench;
use crate::table::Table;

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Part {
    /// CPU per frame in the real conversations of --transcripts, on one worker and on three
    Conversations,
    /// CPU per frame from 2 KB to 10 MB and in a growing conversation, with the peers
    Sizes,
    /// CPU per frame over HTTP/2
    Http2,
    /// CPU per frame for each kind of text
    Inputs,
    /// CPU per frame for text that is built to be slow
    Slow,
    /// CPU per frame with 1,000 rules and with 50,000 terms, and for a tool call with a CEL rule
    Policy,
    /// CPU per frame with 1,000 rules, groups, data flow and two data indexes
    Everything,
    /// Frames a second on one core and on two
    Cores,
    /// Latency at a fixed arrival rate
    Latency,
    /// Start time, idle memory, and memory for a frame
    Memory,
    /// Bursts, slow uploads and bad signatures on a 512 MiB budget
    Pressure,
    /// scan, replay, report and check, with Kingfisher
    Commands,
    /// except and erase, on 10,000 and 100,000 stored denials
    Database,
}

impl Part {
    pub(crate) fn run(self, bench: &Bench) -> anyhow::Result<Vec<Table>> {
        Ok(vec![match self {
            Self::Conversations => return conversations::conversations(bench),
            Self::Sizes => return cost::sizes(bench),
            Self::Http2 => cost::http2(bench)?,
            Self::Inputs => cost::inputs(bench)?,
            Self::Slow => cost::slow(bench)?,
            Self::Policy => cost::policy(bench)?,
            Self::Everything => everything::everything(bench)?,
            Self::Cores => load::cores(bench)?,
            Self::Latency => load::latency(bench)?,
            Self::Memory => memory::memory(bench)?,
            Self::Pressure => load::pressure(bench)?,
            Self::Commands => commands::commands(bench)?,
            Self::Database => database::database(bench)?,
        }])
    }
}

/// What the figures were measured on.
pub(crate) fn machine(bench: &Bench) -> anyhow::Result<Table> {
    let cpu = std::fs::read_to_string("/proc/cpuinfo")?;
    let value = |name| cpu.lines().find(|line| line.starts_with(name))?.split_once(": ").map(|(_, value)| value);
    let speed = value("cpu MHz").and_then(|mhz| mhz.parse::<f64>().ok()).map(|mhz| format!(", {:.1} GHz", mhz / 1e3));
    let model = format!("{}{}", value("model name").unwrap_or(std::env::consts::ARCH), speed.unwrap_or_default());
    let version = String::from_utf8(Command::new(&bench.hookgate).arg("--version").output()?.stdout)?;
    let mut table = Table::new("machine", &["Processor", "Cores used", "Version", "Measured"]);
    table.row([&model, "2", version.trim(), &jiff::Timestamp::now().strftime("%F").to_string()]);
    Ok(table)
}
