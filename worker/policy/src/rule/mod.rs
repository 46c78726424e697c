//! Rules in the form that is evaluated, and how a spec gets there.

mod after;
mod attachment;
mod call;
mod compiled;
mod compiler;
mod conditions;
mod content;
mod entry;
mod exception;
mod groups;
mod input;
mod recipient;
mod reference;
mod release;
mod schedule;
mod set;
mod stage;
mod template;
mod tool;

pub(crate) use after::{Happening, PastCall};
pub(crate) use call::{Call, PendingCalls, brings_outside_content, files_of};
pub(crate) use compiled::Rule;
pub use compiled::RuleInfo;
pub(crate) use compiler::{Compiler, Lookup, Needs, Search};
pub(crate) use conditions::Conditions;
pub(crate) use entry::{Entry, EntryId, Matcher};
pub(crate) use exception::Exception;
pub use exception::Excuser;
pub(crate) use recipient::was_named;
pub(crate) use reference::{Reference, Usage};
pub(crate) use release::ReleaseTerms;
pub(crate) use set::Side;
pub(crate) use stage::Stage;
pub(crate) use template::{Piece, Placeholder, Template};
