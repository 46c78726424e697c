//! An exception in the form that is evaluated: an entry of a rule's `except`, or a PolicyException.

use std::fmt;

use foldhash::HashSet;
use hookgate_crds::{self as crds, Event, Match, PolicyExceptionSpec};
use jiff::Timestamp;

use super::{
    compiler::{Compiler, Lookup, Scope},
    conditions::Conditions,
    set::Side,
};
use crate::fingerprint::Fingerprint;

/// What can take something out of a match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Excuser {
    /// The entry of the rule's `except` with this index.
    Except(usize),
    /// The PolicyException with this name, in the rule's namespace.
    PolicyException(String),
    /// `ignore.fingerprints` in the entry of `match.content` with this index.
    Ignore(usize),
}

impl fmt::Display for Excuser {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Except(index) => write!(f, "spec.except[{index}]"),
            Self::PolicyException(name) => write!(f, "PolicyException/{name}"),
            Self::Ignore(index) => write!(f, "spec.match.content[{index}].ignore.fingerprints"),
        }
    }
}

pub(crate) struct Exception {
    pub(crate) name: Excuser,
    pub(crate) conditions: Conditions,
    /// If there are any, it excuses only these values.
    pub(crate) fingerprints: HashSet<Fingerprint>,
    pub(crate) until: Option<Timestamp>,
    pub(crate) reason: Option<String>,
}

impl Exception {
    /// Whether it excuses only some values, calls or attachments.
    pub(crate) fn is_partial(&self) -> bool {
        !self.fingerprints.is_empty() || self.names_blocks()
    }

    /// Whether it is about some calls or attachments.
    pub(crate) fn names_blocks(&self) -> bool {
        self.conditions.tool.is_some() || self.conditions.attachment.is_some()
    }
}

impl Scope<'_> {
    pub(super) fn exception(&mut self, index: usize, spec: &crds::Exception) -> Exception {
        Exception {
            name: Excuser::Except(index),
            conditions: self.conditions(&format!("spec.except[{index}].match"), &spec.conditions, Side::Except),
            fingerprints: HashSet::default(),
            until: spec.until,
            reason: spec.reason.clone(),
        }
    }
}

impl Compiler {
    /// Compiles a PolicyException. The result means nothing if it added to `problems`.
    pub(crate) fn policy_exception(&mut self, name: &str, spec: &PolicyExceptionSpec, lookup: Lookup<'_>) -> Exception {
        let mut scope = self.scope(lookup);
        if spec.conditions.is_none() && spec.fingerprints.is_empty() {
            scope.refuse("spec", "give fingerprints, match, or both");
        }
        if spec.reason.trim().is_empty() {
            scope.refuse("spec.reason", "say why the exception exists");
        }
        let every_frame = || Match { events: vec![Event::Prompt, Event::ToolCall], ..Match::default() };
        let mut conditions = spec.conditions.clone().unwrap_or_else(every_frame);
        // These would let the author of an exception change what is scanned for, or use up everyone's time.
        let searches = !std::mem::take(&mut conditions.content).is_empty();
        let remembers = !std::mem::take(&mut conditions.after).is_empty();
        if searches | remembers | conditions.expression.take().is_some() | conditions.external.take().is_some() {
            scope.refuse("spec.match", "a PolicyException takes no content, after, expression or external");
        }
        Exception {
            name: Excuser::PolicyException(name.to_owned()),
            conditions: scope.conditions("spec.match", &conditions, Side::Except),
            fingerprints: scope.each("spec.fingerprints", &spec.fingerprints, str::parse),
            until: Some(spec.until),
            reason: Some(spec.reason.clone()),
        }
    }
}
