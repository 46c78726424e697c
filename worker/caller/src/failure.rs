//! The ways in which a delivery ends without a verdict.

use std::error::Error;
use std::fmt;

/// A delivery that ended without a verdict. By default, Anthropic then lets the prompt through unread.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{class}: {detail}")]
pub struct Failure {
    /// What kind of failure it is.
    pub class: FailureClass,
    /// What happened. Safe to print: it has no control characters.
    pub detail: String,
    /// Whether TLS failed because the server's certificate was refused.
    pub is_bad_certificate: bool,
}

/// What kind of failure a delivery met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FailureClass {
    /// The name did not resolve.
    Dns,
    /// No TCP connection could be opened.
    Connect,
    /// The TLS handshake failed.
    Tls,
    /// The connection broke before the answer was whole.
    Reset,
    /// The timeout passed.
    Timeout,
    /// The status was not 200.
    Status(u16),
    /// The body of a 200 was not a verdict.
    BadVerdict,
}

impl FailureClass {
    /// Whether failures like this one trip Anthropic's circuit breaker.
    pub fn counts_toward_breaker(self) -> bool {
        matches!(self, Self::Timeout | Self::Status(_) | Self::BadVerdict)
    }

    /// A failure of this class.
    pub(crate) fn with(self, detail: impl fmt::Display) -> Failure {
        Failure { class: self, detail: printable(detail), is_bad_certificate: false }
    }
}

/// A server's words, without the control characters that could steer a terminal.
pub(crate) fn printable(text: impl fmt::Display) -> String {
    text.to_string().replace(char::is_control, " ")
}

/// A broken connection, with every cause of `error`, since hyper's outermost message says little.
pub(crate) fn reset(error: &dyn Error) -> Failure {
    FailureClass::Reset.with(hookgate_http::with_causes(error))
}

impl fmt::Display for FailureClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dns => f.write_str("dns"),
            Self::Connect => f.write_str("connect"),
            Self::Tls => f.write_str("tls"),
            Self::Reset => f.write_str("reset"),
            Self::Timeout => f.write_str("timeout"),
            Self::Status(status) => write!(f, "status-{status}"),
            Self::BadVerdict => f.write_str("bad-verdict"),
        }
    }
}
