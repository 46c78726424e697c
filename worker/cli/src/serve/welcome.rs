//! What `serve` says as it starts.

use std::{
    fmt::{self, Write},
    net::{Ipv4Addr, SocketAddr},
    path::Path,
};

use hookgate_server::{Config, Source};

use crate::{secret::VARIABLE, terminal::Colors};

/// Where it listens and, without a cluster, a command to try.
pub(super) struct Welcome {
    addresses: String,
    pub(super) console: Option<SocketAddr>,
    advice: String,
}

impl Welcome {
    pub(super) fn new(config: &Config, tls_cert: Option<&Path>, secret_file: Option<&Path>) -> anyhow::Result<Self> {
        Ok(Self { addresses: addresses(config)?, console: None, advice: advice(config, tls_cert, secret_file)? })
    }
}

impl fmt::Display for Welcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.addresses)?;
        if let Some(address) = self.console {
            write!(f, "\nConsole on {}", Colors::stderr().bold(format!("http://{address}")))?;
        }
        f.write_str(&self.advice)
    }
}

fn scheme(config: &Config) -> &'static str {
    if config.certificate.is_some() { "https" } else { "http" }
}

fn addresses(config: &Config) -> anyhow::Result<String> {
    let url = format!("{}://{}", scheme(config), config.socket.local_addr()?);
    let mut text = format!("Listening on {}", Colors::stderr().bold(url));
    if let Source::Operator(_) = config.source {
        text.push_str(", once the keys and rules have come");
    }
    if let Some(admin) = &config.admin_listener {
        write!(text, "\nProbes and metrics on http://{}", admin.local_addr()?)?;
    }
    Ok(text)
}

/// Only a generated secret is ever shown.
fn advice(config: &Config, tls_cert: Option<&Path>, secret_file: Option<&Path>) -> anyhow::Result<String> {
    let mut text = String::new();
    let Source::Files(files) = &config.source else { return Ok(text) };
    let (has_tls, scheme, address) = (config.certificate.is_some(), scheme(config), config.socket.local_addr()?);
    if has_tls && tls_cert.is_none() {
        text.push_str("\nThe certificate is self-signed, so Anthropic will not accept it.");
    }

    let mut command = String::new();
    match (files.generated_secret(), secret_file) {
        (Some(secret), _) => write!(command, "{VARIABLE}={} ", quoted(secret))?,
        (None, Some(_)) => {}
        (None, None) => write!(text, "\nThe command below needs your signing secret in {VARIABLE}.")?,
    }
    let reachable =
        if address.ip().is_unspecified() { SocketAddr::from((Ipv4Addr::LOCALHOST, address.port())) } else { address };
    write!(command, "{} send --url {}", quoted(&program()?), quoted(&format!("{scheme}://{reachable}")))?;
    if has_tls {
        command.push_str(" --insecure");
    }
    if let Some(path) = secret_file {
        write!(command, " --secret-file {}", quoted(&std::path::absolute(path)?.to_string_lossy()))?;
    }
    write!(text, "\n\nTry it from another terminal:\n\n  {command} 'charge 4539 1488 0343 6467'\n")?;
    Ok(text)
}

/// The bare name if the shell found this program by it, and otherwise (`cargo run`) the whole path.
fn program() -> std::io::Result<String> {
    if std::env::args_os().next().is_some_and(|name| name == "hookgate") {
        return Ok("hookgate".to_owned());
    }
    Ok(std::env::current_exe()?.to_string_lossy().into_owned())
}

fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_ascii_alphanumeric() || "+,-./:=@_".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
