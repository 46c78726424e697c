//! Counts frames and denials by conversation. A denied value is sent again with every later turn, so a count of frames
//! overstates how often people are stopped.

use std::collections::{BTreeMap, hash_map::Entry};

use foldhash::HashMap;
use hookgate_policy::{Effect, Evidence, Fingerprint, Judgement};
use hookgate_protocol::TOOL_CALL;
use serde::Serialize;

use super::{example::Example, input::InputFrame};

/// The most denials that are listed for one conversation.
const MAX_DENIALS: usize = 20;

/// By session id.
#[derive(Default)]
pub(super) struct ConversationTally(HashMap<String, Counted>);

#[derive(Default)]
struct Counted {
    prompts: Count,
    calls: Count,
    /// The first frame that each thing denied, with its place in the input.
    denials: HashMap<(String, Cause), (u64, Example)>,
}

/// What makes two denials by one rule the same.
#[derive(PartialEq, Eq, Hash)]
enum Cause {
    Value(Fingerprint),
    /// The place of a `tool_call` frame in the input, since a call is sent once.
    Call(u64),
    Other,
}

#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Count {
    pub(super) frames: u64,
    pub(super) denied: u64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Conversations {
    pub(super) total: u64,
    /// Those with a denied prompt.
    pub(super) locked: u64,
    pub(super) tool_calls: Count,
    /// Those with any denial, in the order of the input.
    pub(super) denied: Vec<Conversation>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Conversation {
    pub(super) session_id: String,
    pub(super) prompts: Count,
    pub(super) tool_calls: Count,
    pub(super) denials: Vec<Denial>,
}

#[derive(Serialize)]
pub(super) struct Denial {
    pub(super) rule: String,
    #[serde(flatten)]
    pub(super) example: Example,
}

impl ConversationTally {
    pub(super) fn add(&mut self, frame: &InputFrame, judgement: &Judgement) {
        let Some(session) = &judgement.envelope.session_id else { return };
        let counted = self.0.entry(session.clone()).or_default();
        let is_call = judgement.envelope.event.as_deref() == Some(TOOL_CALL);
        let count = if is_call { &mut counted.calls } else { &mut counted.prompts };
        count.add(Count { frames: 1, denied: judgement.denies().into() });

        let mut note = |rule: String, evidence: Option<&Evidence>| {
            let cause = match evidence.and_then(|evidence| evidence.fingerprint) {
                Some(value) => Cause::Value(value),
                None if is_call => Cause::Call(frame.sequence),
                None => Cause::Other,
            };
            // Each thread sees its frames in order.
            counted.denials.entry((rule, cause)).or_insert_with(|| (frame.sequence, Example::new(frame, evidence)));
        };
        for matched in judgement.matches.iter().filter(|matched| matched.effect == Effect::Enforced) {
            if matched.evidence.is_empty() {
                note(matched.rule.id.name.clone(), None);
            }
            for evidence in &matched.evidence {
                note(matched.rule.id.name.clone(), Some(evidence));
            }
        }
        for failure in judgement.failures.iter().filter(|failure| failure.denies) {
            note(format!("(onError: {})", failure.cause.name()), None);
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        for (session, theirs) in other.0 {
            let ours = self.0.entry(session).or_default();
            ours.prompts.add(theirs.prompts);
            ours.calls.add(theirs.calls);
            for (key, first) in theirs.denials {
                match ours.denials.entry(key) {
                    Entry::Occupied(ours) if ours.get().0 < first.0 => {}
                    entry => drop(entry.insert_entry(first)),
                }
            }
        }
    }

    pub(super) fn finish(self) -> Conversations {
        let mut all = Conversations { total: 0, locked: 0, tool_calls: Count::default(), denied: Vec::new() };
        let mut by_first_denial = BTreeMap::new();
        for (session_id, counted) in self.0 {
            all.total += 1;
            all.locked += u64::from(counted.prompts.denied > 0);
            all.tool_calls.add(counted.calls);
            let mut denials: Vec<_> =
                counted.denials.into_iter().map(|((rule, _), (sequence, example))| (sequence, rule, example)).collect();
            denials.sort();
            let Some(&(first, ..)) = denials.first() else { continue };
            let denials = denials.into_iter().take(MAX_DENIALS).map(|(_, rule, example)| Denial { rule, example });
            let (prompts, tool_calls) = (counted.prompts, counted.calls);
            by_first_denial.insert(first, Conversation { session_id, prompts, tool_calls, denials: denials.collect() });
        }
        all.denied = by_first_denial.into_values().collect();
        all
    }
}

impl Count {
    fn add(&mut self, other: Self) {
        self.frames += other.frames;
        self.denied += other.denied;
    }
}
