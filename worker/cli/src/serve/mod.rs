//! `hookgate serve`.

mod database;
mod logging;
mod signals;
mod welcome;

use std::{
    net::{Ipv4Addr, SocketAddr},
    path::PathBuf,
    time::Duration,
};

use anyhow::{Context, ensure};
use hookgate_protocol::SigningKey;
use hookgate_server::{
    Certificate, Config, DatabaseChoice, FileOptions, Files, Limits, Operator, Organization, SecretOrigin, Server,
    Source, bind, listen,
};
use tokio::time::timeout;

use self::{
    signals::{Signals, Stop},
    welcome::Welcome,
};
use crate::{
    command::Exit,
    database::DatabaseArgs,
    kept_key,
    secret::{self, SecretArgs},
    target::duration,
};

const DEFAULT_ADMIN: (Ipv4Addr, u16) = (Ipv4Addr::LOCALHOST, 9090);
/// Not a flag, because other users of a machine can read a command line.
const API_KEY_VARIABLE: &str = "HOOKGATE_ANTHROPIC_API_KEY";
const DEFAULT_MEMORY: u64 = 1 << 30;
const LEAST_MEMORY: u64 = 64 << 20;
/// Room for the deepest shell command and expression that a frame may hold.
const STACK_BYTES: usize = 8 << 20;
/// For frames in flight, and again for the audit queues. With the longest drain, that fits a pod's 120 seconds.
const PATIENCE: Duration = Duration::from_secs(12);
const HASTE: Duration = Duration::from_millis(500);

/// Run the policy server
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hookgate serve
  hookgate serve --rules rules/ --secret-file signing-secret
  hookgate serve --rules rules/ --listen '[::]:443' --tls-cert fullchain.pem --tls-key key.pem

Audit records go to standard output, and diagnostics to standard error (HOOKGATE_LOG sets their level).
SIGTERM drains. Ctrl-C, or a second SIGTERM, stops at once.")]
pub(crate) struct Args {
    /// A YAML file or a folder of them, in place of the starter rules. Reloaded on change
    #[arg(long, value_name = "PATH", num_args = 1..)]
    rules: Vec<PathBuf>,
    /// Enforce a starter rule that is in Shadow mode: data-flow or local-git-discards
    #[arg(long, value_name = "RULE", conflicts_with_all = ["rules", "operator"])]
    enforce: Vec<String>,
    /// Where to take frames, on any path
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8443", value_parser = address)]
    listen: SocketAddr,
    /// Where to serve /livez, /readyz and /metrics [default: 127.0.0.1:9090, if it is free]
    #[arg(long, value_name = "ADDR", value_parser = address)]
    admin_listen: Option<SocketAddr>,
    /// The certificate chain, in PEM. Reloaded on change [default: a self-signed one]
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The certificate's private key, in PEM
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// Serve without TLS, behind a proxy that provides it
    #[arg(long, conflicts_with_all = ["tls_cert", "tls_key"])]
    plain_http: bool,
    #[command(flatten)]
    secret: SecretArgs,
    /// A file whose text keys the fingerprints in records [default: one kept in ~/.local/state/hookgate]
    #[arg(long, value_name = "FILE")]
    fingerprint_key_file: Option<PathBuf>,
    #[command(flatten)]
    database: DatabaseArgs,
    /// Where to serve the console, on loopback [default: 127.0.0.1:8080, or any free port]
    #[arg(long, value_name = "ADDR", value_parser = address, conflicts_with = "operator")]
    console_listen: Option<SocketAddr>,
    /// Do not serve the console
    #[arg(long, conflicts_with = "console_listen")]
    no_console: bool,
    /// A YAML file of groups and their members. Reloaded on change [default: Anthropic's, with HOOKGATE_ANTHROPIC_API_KEY]
    #[arg(long, value_name = "FILE", requires = "rules")]
    groups: Option<PathBuf>,
    /// Another address for Anthropic's API
    #[arg(long, value_name = "URL", conflicts_with = "operator")]
    anthropic_url: Option<String>,
    /// Where to keep copies of data indexes [default: the folder for temporary files]
    #[arg(long, value_name = "DIR", env = "HOOKGATE_INDEX_DIR")]
    index_dir: Option<PathBuf>,
    /// How much of the container's memory limit is set aside for data indexes, in bytes
    #[arg(long, value_name = "BYTES", env = "HOOKGATE_INDEX_MEMORY", default_value_t = 0, hide = true)]
    index_memory: u64,
    /// The memory to stay within, such as 512Mi or 2Gi [default: the container's limit, or 1Gi]
    #[arg(long, value_name = "SIZE", value_parser = memory)]
    memory_limit: Option<u64>,
    /// How long to keep answering after SIGTERM [default: the HookEndpoint's drain.delay, or 30s]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    drain_delay: Option<Duration>,
    /// Ask a connection to end between half this age and all of it, so that new replicas get traffic [default: 60s]
    #[arg(long, value_name = "TIME", env = "HOOKGATE_MAX_CONNECTION_AGE", value_parser = duration)]
    max_connection_age: Option<Duration>,

    /// Take keys and rules from the operator at this URL
    #[arg(long, value_name = "URL", help_heading = "In a pod", requires_all = ["bundle_dir", "token_file"])]
    #[arg(conflicts_with_all = ["rules", "secret_file", "fingerprint_key_file", "database"], value_parser = https)]
    operator: Option<http::Uri>,
    /// The mounted bundle Secret
    #[arg(long, value_name = "DIR", help_heading = "In a pod", requires = "operator")]
    bundle_dir: Option<PathBuf>,
    /// The projected service account token
    #[arg(long, value_name = "FILE", help_heading = "In a pod", requires = "operator")]
    token_file: Option<PathBuf>,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    let _logging = logging::start()?;
    let mut limits = Limits::for_memory(args.memory_limit());
    limits.connection_age = args.max_connection_age.unwrap_or(limits.connection_age);
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    let runtime = runtime.worker_threads(limits.threads).thread_stack_size(STACK_BYTES).enable_all().build()?;
    let result = runtime.block_on(serve(args, limits));
    runtime.shutdown_background();
    result.map(|()| Exit::Fine)
}

async fn serve(args: &Args, limits: Limits) -> anyhow::Result<()> {
    let mut signals = Signals::listen()?;
    // Reading a pipe or a dead mount may block this thread for ever, and there is nothing to drain yet.
    let mut early = Signals::listen()?;
    let starting = tokio::spawn(async move {
        early.next().await;
        std::process::exit(0)
    });
    let database = match args.operator {
        Some(_) => DatabaseChoice::EndpointOr(None),
        None => database::choose(&args.database).await?,
    };
    let config = args.config(limits, database)?;
    let mut welcome = Welcome::new(&config, args.tls_cert.as_deref(), args.secret.secret_file.as_deref())?;
    if let Source::Files(files) = &config.source {
        files.fetch_groups().await?;
    }
    let mut server = Server::start(config)?;
    if args.operator.is_none() {
        server.started().await.map_err(anyhow::Error::msg)?;
        welcome.console = args.start_console(&server)?;
    }
    starting.abort();
    crate::terminal::note(welcome);

    let (stop, result) = tokio::select! {
        stop = signals.next() => (stop, Ok(())),
        failure = server.failure() => {
            tracing::error!("{failure}");
            (Stop::Drain, Err(failure.into()))
        }
    };
    let patience = match stop {
        Stop::Now => HASTE,
        Stop::Drain => {
            let configured = server.drain();
            let delay = args.drain_delay.unwrap_or(configured);
            tracing::info!("draining for {delay:?}");
            timeout(delay, signals.next()).await.map_or(PATIENCE, |_| HASTE)
        }
    };
    tokio::select! {
        () = server.stop(patience) => {}
        _ = signals.next() => tracing::warn!("stopping at once: records that are still queued are lost"),
    }
    result
}

impl Args {
    fn memory_limit(&self) -> u64 {
        let whole = self.memory_limit.or_else(hookgate_server::memory_limit);
        whole.map_or(DEFAULT_MEMORY, |whole| whole.saturating_sub(self.index_memory).max(whole.min(LEAST_MEMORY)))
    }

    fn start_console(&self, server: &Server) -> anyhow::Result<Option<SocketAddr>> {
        let database = server.database();
        ensure!(database().is_some() || self.console_listen.is_none(), "--console-listen needs a database");
        if self.no_console || database().is_none() {
            return Ok(None);
        }
        crate::console::beside(self.console_listen, database).context("--console-listen")
    }

    fn config(&self, limits: Limits, database: DatabaseChoice) -> anyhow::Result<Config> {
        let variable = |name| std::env::var(name).ok();
        let (source, endpoint) = match (self.operator.clone(), self.bundle_dir.clone(), self.token_file.clone()) {
            (Some(url), Some(bundle_dir), Some(token_file)) => {
                (Source::Operator(Operator { url, bundle_dir, token_file }), variable("HOOKGATE_ENDPOINT"))
            }
            _ => {
                let files = self.files(database.clone())?;
                let endpoint = files.endpoint();
                (Source::Files(Box::new(files)), endpoint)
            }
        };
        let certificate = match self.tls_cert.clone().zip(self.tls_key.clone()) {
            Some((chain, key)) => Some(Certificate::from_files(chain, key)?),
            None if self.plain_http => None,
            None => Some(Certificate::self_signed()?),
        };
        let host = || std::fs::read_to_string("/proc/sys/kernel/hostname").ok().map(|name| name.trim().to_owned());
        let name = variable("HOOKGATE_POD").or_else(host).unwrap_or_else(|| "hookgate".to_owned());
        let socket = bind(self.listen).with_context(|| cannot_listen(self.listen, "--listen"))?;
        let admin = |address| listen(address).with_context(|| cannot_listen(address, "--admin-listen"));
        let admin_listener = match self.admin_listen {
            Some(address) => Some(admin(address)?),
            // Prometheus has the same default port, and so has a second server.
            None => admin(DEFAULT_ADMIN.into()).inspect_err(|error| tracing::warn!("{error:#}")).ok(),
        };
        let index_folder = self.index_dir.clone().unwrap_or_else(std::env::temp_dir);
        Ok(Config {
            socket,
            admin_listener,
            certificate,
            source,
            limits,
            name,
            endpoint,
            database,
            index_folder,
            stdout: None,
        })
    }

    fn files(&self, database: DatabaseChoice) -> anyhow::Result<Files> {
        let text = self.secret.text()?;
        text.as_deref().map(SigningKey::parse).transpose().with_context(|| self.secret.source())?;
        let secret = match (text, self.secret.secret_file.clone()) {
            (Some(text), Some(path)) => SecretOrigin::File(text, path),
            (Some(text), None) => SecretOrigin::Given(text),
            (None, _) => SecretOrigin::Manifests,
        };
        let fingerprint_key = match &self.fingerprint_key_file {
            Some(path) => Some(crate::kept_key::read_file(path)?),
            None => kept_key::read()?,
        };
        let is_key_new = fingerprint_key.is_none();
        let files = Files::load(FileOptions {
            enforce: self.enforce.clone(),
            paths: self.rules.clone(),
            secret,
            fingerprint_key,
            memory_limit: self.memory_limit(),
            database,
            organization: Organization {
                groups_file: self.groups.clone(),
                api_key: std::env::var(API_KEY_VARIABLE).ok().filter(|key| !key.trim().is_empty()),
                api_url: self.anthropic_url.clone(),
            },
        })?;
        ensure!(
            files.generated_secret().is_none() || self.listen.ip().is_loopback(),
            "no signing secret: set {} or pass --secret-file (one is generated only on loopback)",
            secret::VARIABLE
        );
        if let Some(key) = files.own_fingerprint_key().filter(|_| is_key_new) {
            keep_fingerprint_key(key);
        }
        Ok(files)
    }
}

/// A new key is derived, not random, so that containers, which keep nothing, still agree between rotations.
fn keep_fingerprint_key(key: &str) {
    match kept_key::keep(key) {
        Ok(path) => tracing::info!("keeping a new fingerprint key in {}", path.display()),
        Err(error) => tracing::warn!(
            "cannot keep the fingerprint key ({error:#}); without --fingerprint-key-file, ignore.fingerprints stops \
             working at the first start with another signing secret"
        ),
    }
}

fn cannot_listen(address: SocketAddr, flag: &str) -> String {
    format!("cannot listen on {address} (choose another with {flag})")
}

/// `:8443` is every interface, as in other servers.
fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let full = match text.rsplit_once(':') {
        Some(("", port)) => format!("[::]:{port}"),
        Some(("localhost", port)) => format!("127.0.0.1:{port}"),
        _ => text.to_owned(),
    };
    full.parse().map_err(|_| "expected an address and a port, such as 127.0.0.1:8443 or [::]:8443")
}

fn memory(text: &str) -> Result<u64, &'static str> {
    let bytes = hookgate_crds::parse_size(text);
    bytes.filter(|bytes| *bytes >= LEAST_MEMORY).ok_or("expected a size of at least 64Mi, such as 512Mi or 2Gi")
}

/// The token and the keys must never travel in the clear.
fn https(text: &str) -> Result<http::Uri, &'static str> {
    text.parse().ok().filter(|url: &http::Uri| url.scheme_str() == Some("https")).ok_or("expected an https URL")
}
