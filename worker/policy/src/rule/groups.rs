//! A test of the actor's groups.

use hookgate_crds as crds;

use super::{Side, compiler::Scope};
use crate::{Dependency, knowledge::Membership};

pub(crate) struct GroupCondition {
    /// Both in lower case.
    within: Vec<String>,
    not_in: Vec<String>,
    or_missing: bool,
    side: Side,
}

impl GroupCondition {
    pub(super) fn holds(&self, member: &Membership<'_>) -> bool {
        let in_doubt = self.side == Side::Match;
        if !member.has_actor {
            return in_doubt && (self.within.is_empty() || self.or_missing);
        }
        (self.within.is_empty() || self.within.iter().any(|name| member.is_in(name) == Some(true)))
            && self.not_in.iter().all(|name| member.is_in(name).map_or(in_doubt, |is_in| !is_in))
    }
}

impl Scope<'_> {
    pub(super) fn groups(&mut self, field: &str, spec: &crds::Set, side: Side) -> GroupCondition {
        if spec.in_from.is_some() || spec.not_in_from.is_some() || spec.within.is_empty() && spec.not_in.is_empty() {
            self.refuse(field, "name the groups under in or notIn; they cannot come from a Secret");
        }
        self.refuse_or_missing(field, spec, side);
        let mut names = |list: &str, names: &[String]| {
            for (index, name) in names.iter().enumerate() {
                let field = format!("{field}.{list}[{index}]");
                if name.contains('*') || name.trim().is_empty() {
                    self.refuse(&field, "write the group's whole name; only groups that rules name are fetched");
                }
                self.depend(&field, Dependency::Group(name.clone()));
            }
            names.iter().map(|name| name.to_lowercase()).collect()
        };
        let (within, not_in) = (names("in", &spec.within), names("notIn", &spec.not_in));
        GroupCondition { within, not_in, or_missing: spec.or_missing, side }
    }
}
