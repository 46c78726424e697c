//! Counts the frames whose verdicts differ, by rule and by person.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use hookgate_audit::record;
use hookgate_policy::{Cause, Effect, Evidence, Judgement};
use jiff::Timestamp;

use super::{conversations::ConversationTally, example::Example, input::InputFrame};

const EXAMPLES: usize = 3;

#[derive(Default)]
pub(super) struct Tally {
    pub(super) frames: u64,
    pub(super) bytes: u64,
    pub(super) people: HashSet<String>,
    /// The first and the last frame that carries a time.
    pub(super) span: Option<(Timestamp, Timestamp)>,
    pub(super) without_time: u64,
    /// Under the current rules, and under the proposed ones.
    pub(super) denied: [u64; 2],
    /// Under the proposed rules.
    pub(super) conversations: ConversationTally,
    pub(super) newly_denied: Change,
    pub(super) newly_allowed: Change,
    /// Allowed by the proposed rules, but only because of a mode or a percentage.
    pub(super) shadow: Change,
    /// Frames whose verdict would depend on an external server.
    pub(super) unasked: u64,
    /// Frames that needed the memory of a conversation whose start is not in the input.
    pub(super) assumed_worst: u64,
    pub(super) not_frames: Group,
}

#[derive(Default)]
pub(super) struct Change {
    pub(super) all: Group,
    pub(super) by_rule: BTreeMap<String, Group>,
}

#[derive(Default)]
pub(super) struct Group {
    pub(super) frames: u64,
    pub(super) people: HashMap<String, u64>,
    /// The first few in the input.
    pub(super) examples: BTreeMap<u64, Example>,
}

impl Tally {
    pub(super) fn add(&mut self, frame: &InputFrame, [current, proposed]: [Judgement; 2]) {
        // An archive holds only what Anthropic sent, and there an unreadable frame has a verdict like any other.
        let is_unreadable = proposed.failures.iter().any(|failure| failure.cause == Cause::Unreadable);
        let is_other_json = proposed.messages == 0 && !proposed.envelope.is_known_event();
        if frame.time.is_none() && (is_unreadable || is_other_json) {
            return self.not_frames.add(frame, None, None);
        }
        let envelope = &proposed.envelope;
        let person =
            record::person(envelope.email.as_deref(), envelope.actor_id.as_deref()).filter(|it| !it.is_empty());
        self.frames += 1;
        self.bytes += frame.body.len() as u64;
        self.without_time += u64::from(frame.time.is_none());
        self.span = widest(self.span, frame.time.map(|time| (time, time)));
        self.unasked += u64::from(!current.questions.is_empty() || !proposed.questions.is_empty());
        self.assumed_worst += u64::from(current.assumed_worst || proposed.assumed_worst);

        let (was_denied, is_denied) = (current.denies(), proposed.denies());
        self.denied = [self.denied[0] + u64::from(was_denied), self.denied[1] + u64::from(is_denied)];
        match (was_denied, is_denied) {
            (false, true) => self.newly_denied.add(frame, person.as_deref(), &proposed, Effect::Enforced),
            (true, false) => self.newly_allowed.add(frame, person.as_deref(), &current, Effect::Enforced),
            _ => {}
        }
        if !is_denied && proposed.would_deny() {
            self.shadow.add(frame, person.as_deref(), &proposed, Effect::Shadow);
        }
        self.conversations.add(frame, &proposed);
        self.people.extend(person.map(String::from));
    }

    pub(super) fn merge(mut self, other: Self) -> Self {
        self.frames += other.frames;
        self.bytes += other.bytes;
        self.people.extend(other.people);
        self.span = widest(self.span, other.span);
        self.without_time += other.without_time;
        self.denied = [0, 1].map(|side| self.denied[side] + other.denied[side]);
        self.conversations.merge(other.conversations);
        self.newly_denied.merge(other.newly_denied);
        self.newly_allowed.merge(other.newly_allowed);
        self.shadow.merge(other.shadow);
        self.unasked += other.unasked;
        self.assumed_worst += other.assumed_worst;
        self.not_frames.merge(other.not_frames);
        self
    }
}

fn widest(
    one: Option<(Timestamp, Timestamp)>,
    other: Option<(Timestamp, Timestamp)>,
) -> Option<(Timestamp, Timestamp)> {
    one.into_iter().chain(other).reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)))
}

impl Change {
    /// Counts the frame once, and once for each rule or error with this effect.
    fn add(&mut self, frame: &InputFrame, person: Option<&str>, judgement: &Judgement, effect: Effect) {
        self.all.add(frame, person, None);
        for matched in judgement.matches.iter().filter(|matched| matched.effect == effect) {
            self.by_rule.entry(matched.rule.id.name.clone()).or_default().add(frame, person, matched.evidence.first());
        }
        for failure in judgement.failures.iter().filter(|failure| failure.denies == (effect == Effect::Enforced)) {
            let rule = failure.rule().map(|rule| format!("{} ", rule.id.name)).unwrap_or_default();
            self.by_rule
                .entry(format!("{rule}(onError: {})", failure.cause.name()))
                .or_default()
                .add(frame, person, None);
        }
    }

    fn merge(&mut self, other: Self) {
        self.all.merge(other.all);
        for (rule, group) in other.by_rule {
            self.by_rule.entry(rule).or_default().merge(group);
        }
    }
}

impl Group {
    fn add(&mut self, frame: &InputFrame, person: Option<&str>, evidence: Option<&Evidence>) {
        self.frames += 1;
        if let Some(person) = person {
            *self.people.entry(person.to_owned()).or_default() += 1;
        }
        // Each thread sees its frames in order.
        if self.examples.len() < EXAMPLES {
            self.examples.insert(frame.sequence, Example::new(frame, evidence));
        }
    }

    fn merge(&mut self, other: Self) {
        self.frames += other.frames;
        for (person, frames) in other.people {
            *self.people.entry(person).or_default() += frames;
        }
        self.examples.extend(other.examples);
        while self.examples.len() > EXAMPLES {
            self.examples.pop_last();
        }
    }
}
