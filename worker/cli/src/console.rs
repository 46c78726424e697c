//! `hookgate console`, and the console that `serve` runs beside itself.

use std::{
    fs,
    io::{Read, Write},
    net::{Ipv4Addr, SocketAddr, SocketAddrV4, TcpListener, TcpStream},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, ensure};
use hookgate_console::Options;
use hookgate_database::{Address, Database};

use crate::{
    command::{Exit, block_on, interruption},
    database::DatabaseArgs,
    terminal,
};

const DEFAULT_ADDRESS: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::LOCALHOST, 8080));
const PROBE_TIMEOUT: Duration = Duration::from_secs(3);

/// Show denials, releases and policies in a browser
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hookgate console
  HOOKGATE_DATABASE_URL=postgres://reader@db.example.com/hookgate hookgate console --endpoint hooks/claude

It only reads the database. It has no sign-in of its own, so it listens only on loopback.")]
pub(crate) struct Args {
    /// A loopback address and port
    #[arg(long, value_name = "ADDR", default_value_t = DEFAULT_ADDRESS)]
    listen: SocketAddr,
    /// Show only this HookEndpoint [default: every endpoint in the database]
    #[arg(long, value_name = "NAMESPACE/NAME", value_parser = endpoint)]
    endpoint: Option<String>,
    /// Also answer under this host name, for a sign-in proxy in front
    #[arg(long, value_name = "NAME", value_parser = host)]
    allow_host: Vec<String>,
    #[command(flatten)]
    database: DatabaseArgs,
    /// A file with the PostgreSQL URL. Reloaded on change
    #[arg(long, value_name = "FILE", help_heading = "In a pod", conflicts_with = "database")]
    database_url_file: Option<PathBuf>,
    /// Further certificates to trust for PostgreSQL, in PEM. Reloaded on change
    #[arg(long, value_name = "FILE", help_heading = "In a pod", conflicts_with = "database")]
    database_ca_file: Option<PathBuf>,
    /// Only check that a console answers at --listen
    #[arg(long, help_heading = "In a pod")]
    probe: bool,
}

pub(crate) fn endpoint(text: &str) -> Result<String, &'static str> {
    if text.contains('/') { Ok(text.to_owned()) } else { Err("write its namespace too, as in hooks/claude") }
}

fn host(text: &str) -> Result<String, &'static str> {
    let is_name = !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '-'));
    if is_name { Ok(text.to_owned()) } else { Err("write a name alone, as in console.example.com") }
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    ensure_loopback(args.listen)?;
    if args.probe {
        return probe(args.listen).with_context(|| format!("no console answers at {}", args.listen));
    }
    let url_file = args.database_url_file.clone();
    let fixed = if url_file.is_none() { Some(args.database.address()?) } else { None };
    let ca_file = args.database_ca_file.clone();
    let database = move || {
        let url = match (&fixed, &url_file) {
            (Some(Address::Postgres { url, .. }), _) => url.clone(),
            (_, Some(file)) => read(file)?,
            (address, None) => return address.clone().context("there is no database"),
        };
        Ok(Address::Postgres { url, ca_bundle: ca_file.as_deref().map(read).transpose()? })
    };
    block_on(async {
        // A pod's files may yet be mended, and a server may come back. The pages say what is wrong until then.
        if args.database_url_file.is_none() {
            let advice = "cannot open the database; run `hookgate serve` first, or name the one that it uses";
            Database::open(&database()?).context(advice)?;
        }
        // The first process of a container ignores the signals that it does not handle.
        let interrupted = interruption()?;
        let listener = asynchronous(bind(args.listen)?)?;
        terminal::note(format_args!("Console on http://{}", listener.local_addr()?));
        let options =
            Options { database: Box::new(database), endpoint: args.endpoint.clone(), hosts: args.allow_host.clone() };
        tokio::select! {
            served = hookgate_console::serve(listener, options) => served?,
            () = interrupted => {}
        }
        Ok(Exit::Fine)
    })
}

/// Starts a console for a server's database, and gives its address. Without `listen`, any free port will do.
pub(crate) fn beside(
    listen: Option<SocketAddr>,
    database: impl Fn() -> Option<Address> + Send + Sync + 'static,
) -> anyhow::Result<Option<SocketAddr>> {
    let listener = match listen {
        Some(address) => bind(address)?,
        None => match bind(DEFAULT_ADDRESS).or_else(|_| bind((Ipv4Addr::LOCALHOST, 0).into())) {
            Ok(listener) => listener,
            Err(error) => {
                tracing::warn!("running without a console: {error:#}");
                return Ok(None);
            }
        },
    };
    let address = listener.local_addr()?;
    let database = Box::new(move || database().context("the server has none"));
    let options = Options { database, endpoint: None, hosts: Vec::new() };
    tokio::spawn(hookgate_console::serve(asynchronous(listener)?, options));
    Ok(Some(address))
}

fn ensure_loopback(address: SocketAddr) -> anyhow::Result<()> {
    ensure!(
        address.ip().is_loopback(),
        "the console has no sign-in, so it listens only on loopback, not on {address}; \
         reach it with `kubectl port-forward`, or put a sign-in proxy beside it"
    );
    Ok(())
}

fn bind(address: SocketAddr) -> anyhow::Result<TcpListener> {
    ensure_loopback(address)?;
    TcpListener::bind(address).with_context(|| format!("the console cannot listen on {address}"))
}

fn asynchronous(listener: TcpListener) -> std::io::Result<tokio::net::TcpListener> {
    listener.set_nonblocking(true)?;
    tokio::net::TcpListener::from_std(listener)
}

fn read(path: &Path) -> anyhow::Result<String> {
    let text = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(text.trim_start_matches('\u{feff}').trim().to_owned())
}

/// The kubelet cannot reach a pod's loopback address, so it runs this inside the pod.
fn probe(address: SocketAddr) -> anyhow::Result<Exit> {
    let mut stream = TcpStream::connect_timeout(&address, PROBE_TIMEOUT)?;
    stream.set_read_timeout(Some(PROBE_TIMEOUT))?;
    stream.write_all(b"GET /livez HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")?;
    let mut start = [0; 12];
    stream.read_exact(&mut start)?;
    ensure!(start == *b"HTTP/1.1 200", "something else does");
    Ok(Exit::Fine)
}
