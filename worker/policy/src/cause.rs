//! The kinds of failure.

/// Why something could not be judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The body is no frame.
    Unreadable,
    /// Time ran out.
    Deadline,
    /// Memory ran out, or the frame is past a limit.
    Overload,
    /// A bug of ours.
    Panic,
    /// A rule's expression failed.
    Expression,
    /// Another server gave no verdict.
    External,
    /// The conversation memory could not be read.
    Memory,
}

impl Cause {
    /// As records and metrics write it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unreadable => "unreadable",
            Self::Deadline => "deadline",
            Self::Overload => "overload",
            Self::Panic => "panic",
            Self::Expression => "expression",
            Self::External => "external",
            Self::Memory => "memory",
        }
    }
}
