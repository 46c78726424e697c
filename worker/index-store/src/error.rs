//! What can go wrong on the way to or from the store.

use hookgate_index::OpenError;

/// Why an index could not be fetched or stored. It never holds a credential.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LoadError {
    /// The URL, an option or the key is wrong.
    #[error("{0}")]
    Settings(String),
    /// The store could not be reached, or refused.
    #[error("{0}")]
    Store(String),
    /// There is no such object.
    #[error("there is no object at this url")]
    NotFound,
    /// The object is larger than `maxSize`.
    #[error("the object has {size} bytes, and maxSize allows {max_size}")]
    TooLarge {
        /// Of the object.
        size: u64,
        /// The limit.
        max_size: u64,
    },
    /// The local copy could not be written or read.
    #[error("cannot keep a local copy: {0}")]
    Disk(String),
    /// The object is not a usable index.
    #[error("the object cannot be used: {0}")]
    Unusable(OpenError),
}

impl LoadError {
    /// One word for a condition or a label.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::Settings(_) => "InvalidSettings",
            Self::Store(_) => "Unreachable",
            Self::NotFound => "NotFound",
            Self::TooLarge { .. } => "TooLarge",
            Self::Disk(_) => "NoRoom",
            Self::Unusable(OpenError::WrongKey) => "WrongKey",
            Self::Unusable(OpenError::Truncated) => "Truncated",
            Self::Unusable(OpenError::NewerFormat(_)) => "NewerFormat",
            Self::Unusable(OpenError::Damaged | OpenError::NotAnIndex) => "Damaged",
        }
    }
}

// `#[from]` would make it the source too, and so print it twice.
impl From<OpenError> for LoadError {
    fn from(error: OpenError) -> Self {
        Self::Unusable(error)
    }
}

impl From<std::io::Error> for LoadError {
    fn from(error: std::io::Error) -> Self {
        Self::Disk(error.to_string())
    }
}
