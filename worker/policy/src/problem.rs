//! Why a resource cannot work, in words for its author.

use std::fmt;

use crate::DependencyKind;

/// A fault in one field. It may repeat the resource's own text, but never a Secret's or a frame's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The field's path, such as `spec.match.content[0].detectors[1]`.
    pub field: String,
    /// What is wrong, and how to mend it.
    pub message: String,
    /// What sort of fault it is, for code that treats some differently.
    pub kind: ProblemKind,
}

/// What sort of fault a [`Problem`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    /// Somebody has to change a resource.
    Invalid,
    /// A SecretRef or its Secret is not there, and may still come.
    MissingSecret,
    /// A group or an index is not there yet.
    Awaits(DependencyKind),
    /// The endpoint has no such group or index, or no database.
    Lacks(DependencyKind),
    /// The rule compiles, but its test with this index does not pass.
    FailedTest(usize),
}

impl Problem {
    /// A problem with `field`.
    pub fn new(field: impl Into<String>, message: impl Into<String>) -> Self {
        Self { field: field.into(), message: message.into(), kind: ProblemKind::Invalid }
    }

    pub(crate) fn of_kind(self, kind: ProblemKind) -> Self {
        Self { kind, ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.field, self.message)
    }
}

impl std::error::Error for Problem {}

/// The known name that `given` is most likely a misspelling of.
pub fn suggestion<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let given = given.to_lowercase();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        let is_part = given.len() >= 3 && name.contains(&given);
        let ends_alike = given.rsplit_once('-').is_some_and(|(_, word)| name.ends_with(&format!("-{word}")));
        let bonus = if is_part {
            0.5
        } else if ends_alike {
            0.25
        } else {
            0.0
        };
        strsim::normalized_damerau_levenshtein(&given, &name) + bonus
    };
    let scored = known.into_iter().map(|name| (likeness(name), name)).filter(|(likeness, _)| *likeness >= 0.5);
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}

/// Says that `given` is no known `kind` of thing, and names the nearest one, or else all of a few.
pub(crate) fn unknown<'a>(kind: &str, given: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<_> = known.into_iter().collect();
    match suggestion(given, known.iter().copied()) {
        Some(nearest) => format!("unknown {kind} {given:?}; did you mean {nearest:?}?"),
        None if (1..=20).contains(&known.len()) => format!("unknown {kind} {given:?}; use one of {}", known.join(", ")),
        None => format!("unknown {kind} {given:?}"),
    }
}
