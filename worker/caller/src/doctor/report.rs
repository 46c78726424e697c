//! The results of the checks.

use std::fmt;

use serde::Serialize;

use crate::failure::printable;

/// Takes a finished check.
pub(super) type Note<'a> = &'a mut (dyn FnMut(Check) + Send);

/// Every check, in the order that they ran.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// The version of this format.
    pub version: u32,
    /// The checks.
    pub checks: Vec<Check>,
}

/// One requirement, and whether the server meets it.
#[derive(Clone, Debug, Serialize)]
pub struct Check {
    /// A stable name, such as `certificate`.
    pub name: String,
    /// The result.
    pub status: Status,
    /// What was seen.
    pub detail: String,
    /// What to do about a warning or a failure.
    pub remedy: Option<&'static str>,
}

/// The result of a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// The requirement is met.
    Pass,
    /// It works, with a risk.
    Warn,
    /// Anthropic would get no verdict, or anyone could get one.
    Fail,
    /// Not checked.
    Skip,
}

impl Default for Report {
    fn default() -> Self {
        Self { version: 1, checks: Vec::new() }
    }
}

impl Report {
    /// How many checks ended so.
    pub fn count(&self, status: Status) -> usize {
        self.checks.iter().filter(|check| check.status == status).count()
    }
}

impl Check {
    fn new(name: &str, status: Status, detail: impl fmt::Display, remedy: Option<&'static str>) -> Self {
        Self { name: name.into(), status, detail: printable(detail), remedy }
    }

    pub(super) fn pass(name: &str, detail: impl fmt::Display) -> Self {
        Self::new(name, Status::Pass, detail, None)
    }

    pub(super) fn skip(name: &str, detail: impl fmt::Display) -> Self {
        Self::new(name, Status::Skip, detail, None)
    }

    pub(super) fn warn(name: &str, detail: impl fmt::Display, remedy: &'static str) -> Self {
        Self::new(name, Status::Warn, detail, Some(remedy))
    }

    pub(super) fn fail(name: &str, detail: impl fmt::Display, remedy: &'static str) -> Self {
        Self::new(name, Status::Fail, detail, Some(remedy))
    }
}
