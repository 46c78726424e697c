//! Where a sink's records go.

use std::time::Duration;

use hookgate_bundle::{AuditSettings, Hidden};
use hookgate_crds::{HttpFormat, Sink};

use super::http::{Format, Remote};
use crate::{meter::Destination, queue::Linger, store::SharedStore};

/// A sink's settings, with its token resolved.
#[derive(Clone, PartialEq)]
pub(crate) enum Target {
    Stdout,
    Database(SharedStore),
    Remote(Remote),
}

impl Target {
    pub(crate) fn new(sink: &Sink, settings: &AuditSettings) -> Self {
        let (format, url, token_ref, token_header, ca_bundle) = match (&sink.http, &sink.otlp) {
            (Some(http), _) => {
                let format = match http.format {
                    HttpFormat::JsonLines => Format::JsonLines,
                    HttpFormat::SplunkHec => Format::SplunkHec,
                };
                (format, &http.url, &http.token_ref, &http.token_header, &http.ca_bundle)
            }
            (None, Some(otlp)) => (Format::Otlp, &otlp.url, &otlp.token_ref, &otlp.token_header, &otlp.ca_bundle),
            (None, None) => return Self::Stdout,
        };
        Self::Remote(Remote {
            format,
            url: url.clone(),
            token: token_ref.as_ref().map(|name| token(settings, name)),
            token_header: token_header.clone(),
            ca_bundle: ca_bundle.clone(),
        })
    }

    pub(crate) fn destination(&self) -> Destination {
        match self {
            Self::Stdout => Destination::Stdout,
            Self::Database(_) => Destination::Database,
            Self::Remote(Remote { format: Format::Otlp, .. }) => Destination::Otlp,
            Self::Remote(_) => Destination::Http,
        }
    }

    pub(crate) fn url(&self) -> Option<&str> {
        match self {
            Self::Stdout | Self::Database(_) => None,
            Self::Remote(remote) => Some(&remote.url),
        }
    }

    /// How long a batch waits to fill. A killed worker loses what waits, so a denial goes to standard output at once.
    /// For the other sinks, a request for each denial would cost too much.
    pub(super) fn linger(&self) -> Linger {
        match self {
            Self::Stdout => Linger { time: Duration::from_millis(100), until_denial: true },
            Self::Database(_) => Linger { time: Duration::from_millis(100), until_denial: false },
            Self::Remote(_) => Linger { time: Duration::from_secs(1), until_denial: false },
        }
    }
}

/// The value of a Token SecretRef, or what to say about its absence.
pub(crate) fn token(settings: &AuditSettings, name: &str) -> Result<Hidden, String> {
    settings.tokens.get(name).cloned().ok_or_else(|| format!("SecretRef {name} has no value"))
}
