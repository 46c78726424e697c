//! The variables that an expression may use, and their types.

use hookgate_detect::DetectorId;
use hookgate_protocol::{PROMPT, TOOL_CALL};

use crate::{
    lints,
    problem::unknown,
    vocabulary::{APPLICATIONS, PASSAGE, PATTERN, PLACES, PROVIDERS, RECORD, TERM, detectors},
};

/// A rough type, which is enough to catch common mistakes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shape {
    Bool,
    Number,
    Time,
    Text(Values),
    List(&'static Shape),
    Record(&'static [(&'static str, Shape)]),
    /// Not known until it is evaluated.
    Any,
}

/// Which strings a text can be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Values {
    Open,
    /// Any without a capital letter.
    LowerCase,
    /// An open set, of which these are known. Only a typo of one of them is refused.
    Usually(&'static [&'static str]),
    OneOf(&'static [&'static str]),
    Detectors,
    /// Those groups that the expression names.
    Groups,
}

pub(super) const TEXT: Shape = Shape::Text(Values::Open);
pub(super) const GROUP: Shape = Shape::Text(Values::Groups);
const LOWER_CASE: Shape = Shape::Text(Values::LowerCase);
const ACTIONS: &[&str] = &["read", "write", "shell", "code", "search", "fetch", "mcp", "other"];
const COMMANDS: &[&str] = &[
    "delete-files",
    "discard-git",
    "rewrite-remote",
    "destroy-infra",
    "drop-data",
    "pipe-to-shell",
    "upload",
    "opaque",
];

const ATTACHMENT: Shape =
    Shape::Record(&[("fileName", TEXT), ("mediaType", TEXT), ("sizeBytes", Shape::Number), ("hasText", Shape::Bool)]);

const FINDING: Shape = Shape::Record(&[
    ("detector", Shape::Text(Values::Detectors)),
    ("place", Shape::Text(Values::OneOf(PLACES))),
    ("message", Shape::Number),
    ("tool", TEXT),
    ("file", TEXT),
]);

const CALL: Shape = Shape::Record(&[
    ("name", TEXT),
    ("provider", Shape::Text(Values::Usually(PROVIDERS))),
    ("type", TEXT),
    ("toolset", TEXT),
    ("origin", TEXT),
    ("verifiedOrigin", Shape::Bool),
    ("action", Shape::Text(Values::OneOf(ACTIONS))),
    ("input", Shape::Any),
    ("paths", Shape::List(&TEXT)),
    ("reads", Shape::List(&TEXT)),
    ("writes", Shape::List(&TEXT)),
    ("deletes", Shape::List(&TEXT)),
    ("hosts", Shape::List(&LOWER_CASE)),
    ("sendsTo", Shape::List(&Shape::Record(&[("name", LOWER_CASE), ("namedByUser", Shape::Bool)]))),
    ("contexts", Shape::List(&TEXT)),
    ("programs", Shape::List(&LOWER_CASE)),
    ("commands", Shape::List(&Shape::Text(Values::OneOf(COMMANDS)))),
]);

pub(super) const VARIABLES: &[(&str, Shape)] = &[
    ("event", Shape::Text(Values::Usually(&[PROMPT, TOOL_CALL]))),
    ("actor", Shape::Record(&[("id", TEXT), ("email", LOWER_CASE), ("groups", Shape::List(&GROUP))])),
    ("tenant", TEXT),
    ("session", TEXT),
    ("application", Shape::Text(Values::Usually(APPLICATIONS))),
    ("model", TEXT),
    ("metadata", Shape::Any),
    ("now", Shape::Time),
    ("sizeBytes", Shape::Number),
    ("messageCount", Shape::Number),
    ("attachments", Shape::List(&ATTACHMENT)),
    ("findings", Shape::List(&FINDING)),
    ("calls", Shape::List(&CALL)),
    ("after", Shape::Record(&[("outsideContent", Shape::Bool)])),
];

impl Shape {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Bool => "true or false",
            Self::Number => "a number",
            Self::Time => "a timestamp",
            Self::Text(_) => "a string",
            Self::List(_) => "a list",
            Self::Record(_) => "an object",
            Self::Any => "any value",
        }
    }

    pub(super) fn could_be(self, other: Self) -> bool {
        self == Self::Any || other == Self::Any || self.name() == other.name()
    }

    /// Why a value of this shape never equals `text`.
    pub(super) fn objection_to(self, text: &str) -> Option<String> {
        let Self::Text(values) = self else { return None };
        let unless_among = |known: Vec<&str>| (!known.contains(&text)).then(|| unknown("value", text, known));
        match values {
            Values::Open | Values::Groups => None,
            Values::LowerCase => {
                (text != text.to_lowercase()).then(|| format!("write {text:?} in lower case, as the value always is"))
            }
            Values::Usually(known) => lints::typo_of(text, known),
            Values::OneOf(known) => unless_among(known.to_vec()),
            Values::Detectors if text.contains('*') && detectors(text).is_ok() => {
                Some("== takes no wildcard; use startsWith()".to_owned())
            }
            Values::Detectors => {
                unless_among(DetectorId::all().map(DetectorId::name).chain([PATTERN, TERM, RECORD, PASSAGE]).collect())
            }
        }
    }
}
