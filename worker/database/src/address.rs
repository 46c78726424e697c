//! Where a database is.

use std::{fmt, path::PathBuf};

use sqlx::postgres::{PgConnectOptions, PgSslMode};
use url::Url;

use crate::Error;

/// The parameters that the driver reads. It would log any other with its value, which may be a misplaced password.
pub(crate) const PARAMETERS: [&str; 11] = [
    "application_name",
    "dbname",
    "host",
    "options",
    "password",
    "port",
    "sslcert",
    "sslkey",
    "sslmode",
    "sslrootcert",
    "user",
];

/// Where a database is.
#[derive(Clone, PartialEq, Eq)]
pub enum Address {
    /// A PostgreSQL server.
    Postgres {
        /// A `postgres://` URL, with its password.
        url: String,
        /// Further certificates to trust, in PEM.
        ca_bundle: Option<String>,
    },
    /// A SQLite file.
    Sqlite(PathBuf),
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Postgres { .. } => f.write_str("PostgreSQL"),
            Self::Sqlite(path) => path.display().fmt(f),
        }
    }
}

pub(crate) fn postgres_options(url: &str, ca_bundle: Option<&str>) -> Result<PgConnectOptions, Error> {
    let encode = "write postgres://USER:PASSWORD@HOST:PORT/DATABASE, with / # ? and @ in the password percent-encoded";
    let parsed = Url::parse(url).map_err(|_| Error::Url(encode))?;
    if !matches!(parsed.scheme(), "postgres" | "postgresql") {
        return Err(Error::Url("it must start with postgres:// or postgresql://"));
    }
    // A password with one of those signs is cut there, and its rest lands in another part.
    if parsed.fragment().is_some() || parsed.path().contains('@') {
        return Err(Error::Url(encode));
    }
    if parsed.query_pairs().any(|(name, _)| !PARAMETERS.contains(&&*name)) {
        return Err(Error::UrlParameter);
    }
    let mut options: PgConnectOptions = url.parse().map_err(|_| Error::Url("a parameter has an unknown value"))?;
    if options.get_application_name().is_none() {
        options = options.application_name("hookgate");
    }
    if let Some(pem) = ca_bundle {
        // Whoever names a CA expects it to be checked, which the modes `prefer` and `require` would not do.
        let is_checked = matches!(options.get_ssl_mode(), PgSslMode::VerifyCa | PgSslMode::VerifyFull);
        let mode = if is_checked { options.get_ssl_mode() } else { PgSslMode::VerifyFull };
        options = options.ssl_mode(mode).ssl_root_cert_from_pem(pem.into());
    }
    Ok(options)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_url_is_refused_without_being_repeated() {
        for url in [
            "mysql://app:opal@db/app",
            "app:opal@db",
            "postgres://app:op/al@db/app",
            "postgres://app:12/opal@db/app",
            "postgres://app:12#opal@db/app",
            "postgres://app@db/app?pasword=opal",
            "postgres://app@db/app?sslmode=opal",
        ] {
            let error = postgres_options(url, None).unwrap_err();
            let is_about_the_url = matches!(error, Error::Url(_) | Error::UrlParameter);
            assert!(is_about_the_url && !error.to_string().contains("opal"), "{url}: {error}");
        }
    }

    #[test]
    fn an_unknown_parameter_is_answered_with_all_known_ones() {
        let message = postgres_options("postgres://app@db/app?timeout=3", None).unwrap_err().to_string();
        assert!(PARAMETERS.iter().all(|name| message.contains(name)), "{message}");
    }
}
