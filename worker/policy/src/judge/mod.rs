//! A frame in, a judgement out.

mod describe;
mod evaluate;
mod items;
mod judgement;
mod language;
mod mask;
mod matched;
mod memories;
mod reason;
mod releases;
mod round;
mod rounds;
mod scan;
mod variables;
mod view;

pub use evaluate::MAX_EVIDENCE;
pub use judgement::{Failure, Judgement, Owner, Question};
pub use matched::{Effect, Evidence, Excuse, RuleMatch};
pub use memories::Memories;
pub use round::Context;
pub use rounds::ShadowRound;
pub use scan::ScanFinding;
