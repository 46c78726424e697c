//! A test of whom a step sends data to.

use hookgate_crds::SendsTo;
use hookgate_toolcall::Recipient;

use super::{Side, compiler::Scope, set::Set};
use crate::{Dependency, glob::GlobKind, memory::Recall};

pub(super) struct RecipientCondition {
    set: Option<Set>,
    pub(super) named_by_user: Option<bool>,
}

impl RecipientCondition {
    /// `recall` is absent only where `namedByUser` is refused.
    pub(super) fn holds(&self, recipient: &Recipient, recall: Option<&Recall<'_>>) -> bool {
        let is_as_wanted = |(wanted, recall): (bool, &Recall<'_>)| {
            recall.or_assume(was_named(recipient, recall).map(|named| named == wanted))
        };
        self.set.as_ref().is_none_or(|set| set.holds(recipient.name()))
            && self.named_by_user.zip(recall).is_none_or(is_as_wanted)
    }
}

/// None if only the stored memory can tell.
pub(crate) fn was_named(recipient: &Recipient, recall: &Recall<'_>) -> Option<bool> {
    recall.was_named(recipient.covering_names())
}

impl Scope<'_> {
    pub(super) fn sends_to(&mut self, field: &str, spec: &SendsTo, side: Side) -> RecipientCondition {
        if spec.named_by_user.is_some() {
            self.depend(&format!("{field}.namedByUser"), Dependency::Memory);
        } else if spec.set().is_none() {
            self.refuse(field, "give at least one of in, notIn, inFrom, notInFrom and namedByUser");
        }
        let set = self.optional_set(field, &spec.set(), GlobKind::Recipient, side);
        RecipientCondition { set, named_by_user: spec.named_by_user }
    }
}
