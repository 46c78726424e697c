//! Why something is not Ready.

use std::fmt;

/// The most problems that one message lists.
const MAX_LISTED: usize = 5;

/// The reason of a `Ready` condition that is false. Users script against these names: see docs/status.md.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    ApiError,
    ApiUnreachable,
    AwaitingCertificate,
    AwaitingDeletion,
    AwaitingGroups,
    AwaitingIndex,
    AwaitingRules,
    AwaitingSecret,
    AwaitingSigningSecret,
    BundleRefused,
    BundleUnreadable,
    EndpointFailing,
    GroupsTooLarge,
    InternalError,
    InvalidException,
    InvalidRule,
    InvalidSecret,
    InvalidSigningSecret,
    InvalidSpec,
    KindNotInstalled,
    NameTaken,
    NeedsDatabase,
    Refused,
    RollingOut,
    RolloutStuck,
    UnknownGroup,
    WindowRejected,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// Why something is not Ready, in the words of its status.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct NotReady {
    /// Someone has to change something. Otherwise it may pass by itself, or once a missing object is applied.
    pub stalled: bool,
    pub reason: Reason,
    pub message: String,
}

impl NotReady {
    pub(crate) fn waiting(reason: Reason, message: impl Into<String>) -> Self {
        Self { stalled: false, reason, message: message.into() }
    }

    pub(crate) fn stalled(reason: Reason, message: impl Into<String>) -> Self {
        Self { stalled: true, reason, message: message.into() }
    }

    pub(crate) fn internal(error: impl Into<anyhow::Error>) -> Self {
        Self::waiting(Reason::InternalError, format!("{:#}", error.into()))
    }

    /// Adds a sentence about what runs meanwhile.
    pub(crate) fn and(mut self, sentence: &str) -> Self {
        let stop = if self.message.ends_with(['.', '?']) { "" } else { "." };
        self.message = format!("{}{stop} {sentence}", self.message);
        self
    }
}

/// The first few of `items`, and how many more there are.
pub(crate) fn listed(items: impl IntoIterator<Item = impl fmt::Display>, separator: &str) -> String {
    let mut items = items.into_iter();
    let shown: Vec<_> = items.by_ref().take(MAX_LISTED).map(|item| item.to_string()).collect();
    match items.count() {
        0 => shown.join(separator),
        more => format!("{}{separator}and {more} more", shown.join(separator)),
    }
}
