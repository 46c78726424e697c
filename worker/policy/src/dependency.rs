//! What a rule needs of its endpoint, besides SecretRefs.

use crate::{Problem, ProblemKind};

/// Something without which a rule or a PolicyException cannot start.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dependency {
    /// The conversation memory, and so a database.
    Memory,
    /// The members of the group with this name.
    Group(String),
    /// The DataIndex with this name, built from a table.
    Table(String),
    /// The DataIndex with this name, built from documents.
    Documents(String),
}

/// A [`Dependency`] without its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "as in Dependency")]
pub enum DependencyKind {
    Memory,
    Group,
    Index,
}

impl Dependency {
    /// The DataIndex's name, if it is one.
    pub fn index(&self) -> Option<&str> {
        match self {
            Self::Table(name) | Self::Documents(name) => Some(name),
            Self::Memory | Self::Group(_) => None,
        }
    }

    /// The group's name, if it is one.
    pub fn group(&self) -> Option<&str> {
        if let Self::Group(name) = self { Some(name) } else { None }
    }

    fn kind(&self) -> DependencyKind {
        match self {
            Self::Memory => DependencyKind::Memory,
            Self::Group(_) => DependencyKind::Group,
            Self::Table(_) | Self::Documents(_) => DependencyKind::Index,
        }
    }

    /// The problem of a field that needs it, while it may still come.
    pub(crate) fn awaited_by(&self, field: &str, why: String) -> Problem {
        Problem::new(field, why).of_kind(ProblemKind::Awaits(self.kind()))
    }

    /// The problem of a field that needs it, when somebody has to act.
    pub(crate) fn lacked_by(&self, field: &str, why: String) -> Problem {
        Problem::new(field, why).of_kind(ProblemKind::Lacks(self.kind()))
    }
}
