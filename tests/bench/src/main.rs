//! Measures Hookgate beside the floor and the peers. `tests/bench/run` builds what it needs and starts it.

mod floor;
mod input;
mod measure;
mod parts;
mod plot;
mod process;
mod server;
mod table;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::{Parser, ValueEnum};
use hookgate_protocol::SigningKey;
use tempfile::TempDir;
use tokio::runtime::Runtime;

use parts::Part;

/// Measure Hookgate beside a server that only does TLS, HTTP and the MAC. Needs Linux and two idle cores.
#[derive(Parser)]
#[command(args_conflicts_with_subcommands = true)]
struct Args {
    /// The parts to run [default: all]
    parts: Vec<Part>,
    /// Only the rows whose label holds this text
    #[arg(long, value_name = "TEXT", conflicts_with = "write")]
    only: Option<String>,
    /// How long each server is measured for each row
    #[arg(long, default_value_t = 0.7)]
    seconds: f64,
    /// The binary to measure [default: the one beside this program]
    #[arg(long, value_name = "FILE")]
    hookgate: Option<PathBuf>,
    /// Also measure opa, forgd-verdict and kingfisher, which are in this folder
    #[arg(long, value_name = "DIR")]
    peers: Option<PathBuf>,
    /// Claude Code's transcripts for the real conversations, such as ~/.claude/projects
    #[arg(long, value_name = "DIR")]
    transcripts: Option<PathBuf>,
    /// The size of the indexed table when everything is on
    #[arg(long, default_value_t = 100_000_000)]
    cells: usize,
    /// Put the tables into this page, and the plot beside it
    #[arg(long, value_name = "FILE")]
    write: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Subcommand>,
}

#[derive(clap::Subcommand)]
enum Subcommand {
    Floor(floor::Args),
}

/// What every part needs.
struct Bench {
    hookgate: PathBuf,
    peers: Option<PathBuf>,
    transcripts: Option<PathBuf>,
    cells: usize,
    plot: Option<PathBuf>,
    only: String,
    time: Duration,
    /// The load generator's core, and the servers'.
    cores: [usize; 2],
    /// The servers' working folder, with their certificate.
    folder: TempDir,
    secret: String,
    key: SigningKey,
    library: input::Library,
    runtime: Runtime,
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    if let Some(Subcommand::Floor(floor)) = &args.command {
        return floor::run(floor);
    }
    let bench = Bench::new(&args)?;
    let mut tables = vec![parts::machine(&bench)?];
    for part in if args.parts.is_empty() { Part::value_variants() } else { &args.parts } {
        bench.move_to(&bench.cores[..1])?;
        tables.extend(part.run(&bench)?);
    }
    if let Some(path) = &args.write {
        let page = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        fs::write(path, tables.iter().try_fold(page, |page, table| table.put_into(&page))?)?;
    }
    Ok(())
}

impl Bench {
    fn new(args: &Args) -> anyhow::Result<Self> {
        let hookgate = args.hookgate.clone().unwrap_or(std::env::current_exe()?.with_file_name("hookgate"));
        let secret = SigningKey::generate_secret()?;
        let bench = Self {
            hookgate: hookgate.canonicalize().with_context(|| format!("cannot find {}", hookgate.display()))?,
            peers: args.peers.as_deref().map(std::path::absolute).transpose()?,
            transcripts: args.transcripts.clone(),
            cells: args.cells,
            plot: args.write.as_ref().map(|page| page.with_extension("svg")),
            only: args.only.as_deref().unwrap_or_default().to_lowercase(),
            time: Duration::try_from_secs_f64(args.seconds)?,
            cores: process::two_cores()?,
            folder: tempfile::tempdir()?,
            key: SigningKey::parse(&secret)?,
            secret,
            library: input::Library::default(),
            runtime: tokio::runtime::Builder::new_current_thread().enable_all().build()?,
        };
        let made = rcgen::generate_simple_self_signed(["localhost".to_owned()])?;
        bench.write("tls.crt", made.cert.pem())?;
        bench.write("tls.key", made.signing_key.serialize_pem())?;
        Ok(bench)
    }

    fn wants(&self, label: &str) -> bool {
        label.to_lowercase().contains(&self.only)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> anyhow::Result<PathBuf> {
        let path = self.folder.path().join(name);
        fs::write(&path, content)?;
        Ok(path)
    }

    /// It is removed with the working folder.
    fn new_folder(&self) -> anyhow::Result<PathBuf> {
        Ok(tempfile::tempdir_in(&self.folder)?.keep())
    }

    fn peer(&self, name: &str) -> anyhow::Result<PathBuf> {
        Ok(self.peers.as_ref().context("no --peers")?.join(name))
    }

    /// Confines this process, and those that it starts from now on, to these cores.
    fn move_to(&self, cores: &[usize]) -> anyhow::Result<()> {
        let mut taskset = Command::new("taskset");
        taskset.args(["-a", "-p", "-c", &process::core_list(cores), &std::process::id().to_string()]);
        ensure!(taskset.stdout(Stdio::null()).status().context("cannot run taskset")?.success(), "taskset failed");
        Ok(())
    }
}
