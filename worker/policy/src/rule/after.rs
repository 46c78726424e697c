//! Conditions on what has happened earlier in a conversation.

use std::sync::Arc;

use hookgate_crds::After;

use super::{EntryId, Side, compiler::Scope, tool::ToolCondition};
use crate::{Dependency, canonical::canonical, memory::Note};

/// One thing that must have happened, and the note that says so.
pub(crate) struct Earlier {
    pub(crate) note: Note,
    pub(crate) event: Happening,
}

pub(crate) enum Happening {
    OutsideContent,
    Content(Vec<EntryId>),
    Tool(Arc<PastCall>),
}

/// A call that must have been made.
pub(crate) struct PastCall {
    pub(crate) tool: ToolCondition,
    /// A hash of the lists that it takes from Secrets, since cached notes depend on them.
    pub(crate) lists: blake3::Hash,
}

impl Earlier {
    /// The field that asks for it.
    pub(crate) fn name(&self) -> &'static str {
        match self.event {
            Happening::OutsideContent => "outsideContent",
            Happening::Content(_) => "content",
            Happening::Tool(_) => "tool",
        }
    }

    pub(crate) fn entries(&self) -> &[EntryId] {
        if let Happening::Content(entries) = &self.event { entries } else { &[] }
    }
}

impl Scope<'_> {
    pub(super) fn after(&mut self, field: &str, spec: &After) -> Option<Earlier> {
        self.depend(field, Dependency::Memory);
        // The note outlives an edit of the rest of the rule. The namespace decides what the names of lists mean.
        let note = Note::of(&self.compiler.namespace, &canonical(spec).to_string());
        let event = match (spec.outside_content, &spec.content[..], &spec.tool) {
            (true, [], None) => return Some(Earlier { note: Note::READ_OUTSIDE, event: Happening::OutsideContent }),
            (false, [_, ..], None) => Happening::Content(self.contents(field, &spec.content)),
            (false, [], Some(tool)) => {
                self.refuse_named_by_user(field, tool);
                let first = self.compiler.needs.references.len();
                let tool = self.tool(&format!("{field}.tool"), tool, Side::Match);
                Happening::Tool(Arc::new(PastCall { tool, lists: self.hash_of_lists(first) }))
            }
            _ => {
                self.refuse(field, "give exactly one of `outsideContent: true`, content and tool in each entry");
                return None;
            }
        };
        Some(Earlier { note, event })
    }

    pub(super) fn refuse_named_by_user(&mut self, field: &str, tool: &hookgate_crds::Tool) {
        if tool.sends_to.as_ref().is_some_and(|sends_to| sends_to.named_by_user.is_some()) {
            self.refuse(&format!("{field}.tool.sendsTo.namedByUser"), "this can stand only in a rule's own match.tool");
        }
    }
}
