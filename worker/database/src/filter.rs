//! Which records a question is about.

use hookgate_audit::record::Effect;
use jiff::Timestamp;

use crate::{
    counts::hour_of,
    sql::{Statement, indexable},
};

/// Which records a question is about. Every part that is given must hold.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// The HookEndpoint, as `namespace/name`.
    pub endpoint: Option<String>,
    /// The rule, as `namespace/name`.
    pub rule: Option<String>,
    /// What came of the match.
    pub effect: Option<Effect>,
    /// As [`hookgate_audit::Record::person`] names them.
    pub person: Option<String>,
    /// The product in use.
    pub application: Option<String>,
    /// The earliest time. Sums go back to the start of its hour.
    pub since: Option<Timestamp>,
    /// The first time that is left out. Sums go on to the end of its hour.
    pub until: Option<Timestamp>,
}

impl Filter {
    /// Appends the `WHERE` clause for a table of hours.
    pub(crate) fn restrict(&self, statement: Statement) -> Statement {
        statement
            .then(" WHERE TRUE", [])
            .then_some(" AND hour_ms >= ?", self.since.map(hour_of))
            .then_some(" AND hour_ms < ?", self.until)
            .then_some(" AND endpoint = ?", self.endpoint.as_deref())
            .then_some(" AND rule = ?", self.rule.as_deref().map(indexable))
            .then_some(" AND effect = ?", self.effect.map(Effect::name))
            .then_some(" AND person = ?", self.person.as_deref().map(indexable))
            .then_some(" AND application = ?", self.application.as_deref().map(indexable))
    }
}

/// The effect of this name, in any letter case.
pub fn effect_named(name: &str) -> Option<Effect> {
    Effect::ALL.into_iter().find(|effect| effect.name().eq_ignore_ascii_case(name))
}

/// A person as rows name them, from what somebody typed. Only an address has no letter case.
pub fn person_named(name: &str) -> String {
    if name.contains('@') { name.trim().to_lowercase() } else { name.trim().to_owned() }
}
