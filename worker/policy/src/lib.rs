//! Resolves resources into bundles, compiles rules and judges frames. No I/O.
//!
//! The operator, the worker and the command line all go through here, so they cannot disagree. The work has three steps,
//! each done far less often than the next.
//!
//! **Resolving** happens at every edit. [`resolve_keys`] and [`resolve_rules`] take the resources and the last good state,
//! and give the next state with a [`Problem`] for each thing that was refused. What is broken keeps its last good revision.
//!
//! **Compiling** happens once for each state. [`Policy::compile`] puts the detectors, patterns and terms of all rules into
//! one scanner, so that the cost of a text hardly depends on the number of rules. What is left of a rule is a list of
//! conditions.
//!
//! **Judging** happens for every frame. One pass scans its texts and sums them up as *facts*: which content entry found
//! which [`Fingerprint`] at which [`Location`]. Facts hold no text, so a [`Cache`] can keep them for the conversation's
//! next turn. Each rule is then asked about the facts, and the answers make a [`Judgement`]. A server does this in two
//! rounds, [`Policy::judge_enforced`] before it answers and [`Policy::judge_shadow`] after, so that a Shadow rule can
//! neither change a verdict nor delay it. [`Policy::judge`] does both at once.

mod canonical;
mod cause;
mod deadline;
mod dependency;
mod expression;
mod facts;
mod fingerprint;
mod glob;
mod judge;
mod knowledge;
mod lints;
mod location;
mod memory;
mod person;
mod plan;
mod policy;
mod problem;
mod release;
mod remote;
mod resolve;
mod rule;
mod state;
mod text;
mod vocabulary;
mod wording;

pub use cause::Cause;
pub use dependency::{Dependency, DependencyKind};
pub use facts::{Cache, Disposition, Indexed};
pub use fingerprint::Fingerprint;
pub use judge::*;
pub use knowledge::{Groups, Knowledge};
pub use location::{Location, Target};
pub use memory::{ConversationId, Fact, Memory, MemoryUpdate};
pub use policy::Policy;
pub use problem::{Problem, ProblemKind, suggestion};
pub use release::{Acceptance, ItemId, Offer, ReleaseQuery, StoredReleases};
pub use resolve::*;
pub use rule::{Excuser, RuleInfo};
pub use state::State;
pub use text::steers_display;
