//! Why a call to Anthropic's API failed.

/// Why a call failed. The message is fit for a status: it holds neither the key nor anything from an answer's body.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The address that replaces the default one is malformed.
    #[error("the URL of Anthropic's API must start with https:// or http://, and have no user, query or fragment")]
    Url,
    /// The key cannot be sent in a header.
    #[error("the API key is empty, or has a space or a character that no key has")]
    MalformedKey,
    /// The certificates to trust are not PEM.
    #[error("caBundle holds no readable PEM certificate")]
    CaBundle,
    /// No connection could be opened, or it broke.
    #[error("Anthropic's API cannot be reached: {0}")]
    Unreachable(String),
    /// 401.
    #[error("Anthropic refused the API key (401), which is wrong or has been revoked")]
    Unauthorized,
    /// 403, with the scopes that the call needs.
    #[error("the API key lacks a scope (403); it needs {0}")]
    Forbidden(&'static str),
    /// 404.
    #[error("the API has no such path (404); check the URL, and that the API is enabled for the organization")]
    NotFound,
    /// 429, again and again.
    #[error("the organization's rate limit is used up (429); see what else calls the API")]
    RateLimited,
    /// 5xx, again and again.
    #[error("Anthropic's API is failing ({0})")]
    Server(u16),
    /// Any other status.
    #[error("Anthropic's API refused the request ({0})")]
    Refused(u16),
    /// The body is not what the docs describe.
    #[error("an answer is not a page of the documented form")]
    Malformed,
    /// Paging went round in a circle.
    #[error("the API sent the same page twice")]
    RepeatedPage,
    /// A page was cut off, or promised more without saying where.
    #[error("a list ended early")]
    EndedEarly,
    /// A page or a list is over a limit.
    #[error("an answer is too large: the limit is {0}")]
    TooLarge(&'static str),
}

impl Error {
    /// Whether the same request may succeed in a moment.
    pub(crate) fn is_transient(&self) -> bool {
        matches!(self, Self::Unreachable(_) | Self::RateLimited | Self::Server(_) | Self::EndedEarly)
    }

    /// Whether this key may not use this API at all.
    pub(crate) fn is_refusal(&self) -> bool {
        matches!(self, Self::Unauthorized | Self::Forbidden(_) | Self::NotFound | Self::Refused(_))
    }
}
