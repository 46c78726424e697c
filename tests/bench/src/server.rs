//! The servers under measurement, each a process of its own on loopback.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use hookgate_caller::{Caller, Http, Target, Trust};
use serde_json::json;

use crate::Bench;

const START_LIMIT: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Contender {
    Floor,
    Hookgate,
    Opa,
    Forgd,
}

impl Contender {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Floor => "Floor",
            Self::Hookgate => "Hookgate",
            Self::Opa => "OPA",
            Self::Forgd => "forgd-verdict",
        }
    }
}

/// A running server. Dropping it kills it.
pub(crate) struct Server {
    pub(crate) contender: Contender,
    pub(crate) caller: Caller,
    /// From starting the process until it was ready.
    pub(crate) start_time: Duration,
    /// Its standard output: Hookgate's audit records.
    pub(crate) output: PathBuf,
    /// Its `XDG_STATE_HOME`, with Hookgate's database and fingerprint key.
    pub(crate) state: PathBuf,
    admin: SocketAddr,
    process: Child,
}

impl Server {
    /// On the servers' core.
    pub(crate) fn start(bench: &Bench, contender: Contender) -> anyhow::Result<Self> {
        Self::start_with(bench, contender, &bench.cores[1..], &[])
    }

    pub(crate) fn start_with(
        bench: &Bench,
        contender: Contender,
        cores: &[usize],
        extra: &[&OsStr],
    ) -> anyhow::Result<Self> {
        Self::start_in(bench, contender, cores, extra, bench.new_folder()?)
    }

    /// Workers on the servers' core that share a database.
    pub(crate) fn replicas(bench: &Bench, count: usize, extra: &[&OsStr]) -> anyhow::Result<Vec<Self>> {
        let state = bench.new_folder()?;
        (0..count)
            .map(|_| Self::start_in(bench, Contender::Hookgate, &bench.cores[1..], extra, state.clone()))
            .collect()
    }

    fn start_in(
        bench: &Bench,
        contender: Contender,
        cores: &[usize],
        extra: &[&OsStr],
        state: PathBuf,
    ) -> anyhow::Result<Self> {
        let [listen, admin] = free_addresses()?;
        let mut command = Command::new("taskset");
        command.arg("-c").arg(crate::process::core_list(cores));
        arguments(&mut command, bench, contender, listen, admin)?;
        let [output, log] = ["out", "log"].map(|end| bench.folder.path().join(format!("{}.{end}", listen.port())));
        command.args(extra).current_dir(bench.folder.path()).env("HOOKGATE_SIGNING_SECRET", &bench.secret);
        command.env("XDG_STATE_HOME", &state).env_remove("HOOKGATE_DATABASE_URL");
        command.stdout(File::create(&output)?).stderr(File::create(&log)?);

        let mut target =
            Target::new(&format!("{}://{listen}/", if contender == Contender::Forgd { "http" } else { "https" }))?;
        target.trust = Trust::Anyone;
        target.timeout = Duration::from_secs(120);
        let caller = Caller::new(target)?;

        let started = Instant::now();
        let process = command.spawn().context("cannot run taskset")?;
        let mut server = Self { contender, caller, start_time: Duration::ZERO, output, state, admin, process };
        let ready = |server: &Self| match contender {
            Contender::Hookgate => server.admin_page("/readyz").is_ok(),
            _ => TcpStream::connect(listen).is_ok(),
        };
        while !ready(&server) {
            if server.process.try_wait()?.is_some() || started.elapsed() > START_LIMIT {
                bail!("{} did not start:\n{}", contender.name(), fs::read_to_string(&log)?);
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        server.start_time = started.elapsed();
        Ok(server)
    }

    pub(crate) fn target(&self, http: Http) -> Target {
        let mut target = self.caller.target().clone();
        target.http = http;
        target
    }

    pub(crate) fn pid(&self) -> u32 {
        self.process.id()
    }

    /// The sum of Hookgate's series that start with `name`.
    pub(crate) fn metric(&self, name: &str) -> anyhow::Result<f64> {
        let page = self.admin_page("/metrics")?;
        let series = page.lines().filter(|line| line.starts_with(name));
        let values = series.filter_map(|line| line.rsplit(' ').next()?.parse::<f64>().ok());
        values.reduce(|sum, value| sum + value).with_context(|| format!("no metric {name}"))
    }

    fn admin_page(&self, path: &str) -> anyhow::Result<String> {
        let mut stream = TcpStream::connect(self.admin)?;
        stream.write_all(format!("GET {path} HTTP/1.0\r\n\r\n").as_bytes())?;
        let mut page = String::new();
        stream.read_to_string(&mut page)?;
        anyhow::ensure!(page.split(' ').nth(1) == Some("200"), "{path} is not 200");
        Ok(page)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn free_addresses() -> std::io::Result<[SocketAddr; 2]> {
    let (first, second) = (TcpListener::bind("127.0.0.1:0")?, TcpListener::bind("127.0.0.1:0")?);
    Ok([first.local_addr()?, second.local_addr()?])
}

fn arguments(
    command: &mut Command,
    bench: &Bench,
    contender: Contender,
    listen: SocketAddr,
    admin: SocketAddr,
) -> anyhow::Result<()> {
    let ours = ["--listen", &listen.to_string(), "--tls-cert", "tls.crt", "--tls-key", "tls.key"];
    match contender {
        Contender::Floor => command.arg(std::env::current_exe()?).arg("floor").args(ours),
        Contender::Hookgate => {
            command.arg(&bench.hookgate).args(["serve", "--admin-listen", &admin.to_string()]).args(ours)
        }
        Contender::Opa => {
            bench.write("opa.rego", include_str!("../peers/opa.rego"))?;
            command.arg(bench.peer("opa")?).args(["run", "--server", "--skip-version-check", "--log-level=error"]);
            command.args(["--addr", &listen.to_string(), "--tls-cert-file=tls.crt", "--tls-private-key-file=tls.key"]);
            command.arg("opa.rego")
        }
        Contender::Forgd => {
            // At its default budget it would stop early on large frames, and look faster for it.
            let policy = json!({
                "detectors": {"gitleaks": {"enabled": false}},
                "scan": {"budget_ms": 100_000},
                "privacy": {"hash_salt": "benchmark"},
                "server": {"mode": "enforce", "secrets": [bench.secret]},
            });
            bench.write("forgd.yaml", policy.to_string())?;
            command.arg(bench.peer("forgd-verdict")?).args(["--policy", "forgd.yaml", "serve"]);
            command.args(["--host", &listen.ip().to_string(), "--port", &listen.port().to_string()])
        }
    };
    Ok(())
}
