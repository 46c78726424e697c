//! Why the database could not be used.

use std::io;

use crate::address::PARAMETERS;

/// Why the database could not be used. The message is fit for a status: it never holds a URL, a password or a row.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The URL is malformed.
    #[error("the URL is not valid: {0}")]
    Url(&'static str),
    /// The URL has a parameter that the driver does not read.
    #[error("the URL is not valid: it may have only the parameters {}", PARAMETERS.join(", "))]
    UrlParameter,
    /// No connection could be opened, or it broke.
    #[error("the server cannot be reached: {0}")]
    Unreachable(String),
    /// The server took too long.
    #[error("the server does not answer")]
    Timeout,
    /// The server has no TLS, or its certificate is not trusted.
    #[error("TLS failed: {0}")]
    Tls(String),
    /// The server turned the user away.
    #[error("the server refused the user name or the password")]
    Authentication,
    /// The server has no database of that name.
    #[error("the server has no database of the name in the URL")]
    NoSuchDatabase,
    /// The user lacks a privilege.
    #[error("the user lacks a privilege: {0}")]
    Permission(String),
    /// The tables are missing or old, and this connection may not change them.
    #[error("the tables are missing or out of date, and this user may not change them; run `hookgate migrate`")]
    NeedsMigration,
    /// A later release changed the tables in a way that this one cannot use.
    #[error("its schema has version {found}, which needs a newer Hookgate; this one knows version {known}")]
    NewerSchema {
        /// The database's version.
        found: i64,
        /// The newest version of this release.
        known: i64,
    },
    /// The server objects to the values, and would do so again.
    #[error("the server refused the data (code {0})")]
    BadData(String),
    /// Anything else, such as a full disk.
    #[error("{0}")]
    Other(String),
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        match error {
            sqlx::Error::PoolTimedOut => Self::Timeout,
            sqlx::Error::Tls(error) => Self::Tls(error.to_string()),
            // That is how rustls reports a certificate that it does not trust.
            sqlx::Error::Io(error) if error.kind() == io::ErrorKind::InvalidData => Self::Tls(error.to_string()),
            sqlx::Error::Io(error) => Self::Unreachable(error.to_string()),
            sqlx::Error::Database(error) => match error.try_downcast_ref::<sqlx::postgres::PgDatabaseError>() {
                Some(error) => Self::from_sqlstate(error.code(), error.message()),
                None => Self::Other(error.message().to_owned()),
            },
            error => Self::Other(error.to_string()),
        }
    }
}

impl Error {
    /// The codes are in the appendix "PostgreSQL Error Codes" of PostgreSQL's manual.
    fn from_sqlstate(code: &str, message: &str) -> Self {
        match (code, code.get(..2)) {
            ("28P01", _) => Self::Authentication,
            ("3D000", _) => Self::NoSuchDatabase,
            ("42501", _) => Self::Permission(message.to_owned()),
            // These messages may quote a value.
            (_, Some("22" | "23" | "54")) => Self::BadData(code.to_owned()),
            _ => Self::Other(message.to_owned()),
        }
    }
}
