//! One round of a judgement: some rules against the facts that were gathered for them.

use std::time::Instant;

use hookgate_bundle::Settings;
use hookgate_crds::{Event, Mode, Place};
use hookgate_protocol::Envelope;
use jiff::Timestamp;

use super::{
    evaluate, items,
    judgement::{Judgement, Owner, Ruling},
    view::{ScannedFrame, View},
};
use crate::{
    cause::Cause,
    facts::{Cache, Collected, Hit},
    knowledge::{Knowledge, Membership},
    memory::{Conversation, Memory, MemoryUpdate, Note, Notes, Recall},
    policy::Policy,
    release::Signer,
    rule::{Happening, PendingCalls, Rule},
};

/// What a judgement depends on besides the rules and the frame.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The endpoint's settings.
    pub settings: &'a Settings,
    /// The time for schedules and expiry.
    pub now: Timestamp,
    /// When to give up.
    pub deadline: Option<Instant>,
    /// What earlier frames contained.
    pub cache: Option<&'a Cache>,
    /// The groups and indexes that rules name.
    pub knowledge: Option<&'a Knowledge>,
    /// What is stored of the frame's conversation. Fetch it only once a judgement says that it needs it.
    pub memory: Option<&'a Memory>,
}

/// What reading a frame yields, whatever the rules.
pub(super) struct Reading {
    pub(super) event: Event,
    pub(super) size: usize,
    pub(super) messages: usize,
    pub(super) is_readable: bool,
    /// False if the pending calls could not be built.
    pub(super) has_calls: bool,
    pub(super) calls: PendingCalls,
}

pub(super) struct Round<'a> {
    pub(super) policy: &'a Policy,
    pub(super) envelope: &'a Envelope,
    pub(super) reading: &'a Reading,
    pub(super) context: &'a Context<'a>,
    pub(super) mode: Mode,
}

impl Round<'_> {
    /// Asks some rules about the facts that were gathered for them.
    pub(super) fn judge(&self, rules: &[usize], collected: &Collected) -> Judgement {
        let mut judgement = Judgement::default();
        if rules.is_empty() {
            return judgement;
        }
        let (reading, settings) = (self.reading, self.context.settings);
        let budget = reading.calls.budget(self.context.deadline);
        let mut rules = rules.iter().map(|index| &self.policy.rules[*index]);
        let uses_memory = rules.clone().any(|rule| rule.uses_memory);
        let notes = if uses_memory { self.notes(rules.clone(), collected) } else { Notes::default() };
        let conversation = uses_memory.then(|| Conversation::of(self.envelope, &settings.fingerprint_key.0)).flatten();
        let recall = Recall::new(&notes.events, conversation.as_ref(), self.context.memory);
        let frame = ScannedFrame {
            envelope: self.envelope,
            member: Membership::of(self.envelope, self.context.knowledge),
            recall: &recall,
            event: reading.event,
            size: reading.size,
            messages: reading.messages,
            is_whole: reading.has_calls && collected.failure.is_none(),
            facts: &collected.facts,
            calls: reading.calls.under(&budget, &recall),
            search: &self.policy.search,
            now: self.context.now,
            deadline: self.context.deadline,
        };
        let view = View::whole(&frame);
        let signer = || Signer::new(&settings.fingerprint_key.0, self.envelope);
        for rule in rules.clone() {
            // Of an unreadable frame even the actor is in doubt, so only content alone can be a definite match.
            if !(reading.is_readable || rule.conditions.only_content && rule.exceptions.is_empty()) {
                continue;
            }
            if !frame.calls.is_empty() && rule.reads_calls() && !budget.has_time() {
                continue;
            }
            let (ruling, grounds) = (evaluate::rule(rule, &view), recall.take_grounds());
            let Some(mut ruling) = ruling else { continue };
            if grounds.needs_memory {
                // What an exception lifts is allowed whatever the memory holds.
                if matches!(ruling.0, Ruling::Excepted(_)) {
                    continue;
                }
                judgement.needs_memory = conversation.as_ref().map(Conversation::id);
                ruling.0 = Ruling::Failed(Cause::Memory, "the conversation memory could not be read");
            }
            judgement.assumed_worst |= grounds.assumed_worst && matches!(ruling.0, Ruling::Matched(_));
            let has_every_call = reading.has_calls && budget.failure().is_none();
            if has_every_call || !rule.needs_every_call() {
                let items = match &ruling.0 {
                    Ruling::Matched(evidence) if rule.release.is_some() && self.mode == Mode::Enforce => {
                        signer().map(|signer| items::of_match(rule, evidence, &frame, &signer)).unwrap_or_default()
                    }
                    _ => Vec::new(),
                };
                judgement.note(rule, ruling, items, self.mode, settings);
            }
        }
        if self.mode == Mode::Enforce
            && let Some(rule) = rules.clone().find(|rule| rule.release.is_some() && rule.conditions.external.is_none())
            && let Some(evidence) = items::passed_on_code(&frame, signer)
        {
            judgement.note(rule, (Ruling::Matched(vec![evidence]), Vec::new()), Vec::new(), self.mode, settings);
        }

        let noted = conversation.filter(|_| notes.len() > 0);
        judgement.memory_update = noted.map(|key| MemoryUpdate::new(key, notes, self.mode == Mode::Enforce));

        let (cause, detail) = match (collected.failure, budget.failure()) {
            // The frame's own failure has been recorded, and says it all.
            _ if !reading.has_calls => return judgement,
            (Some(Cause::Overload), _) => (Cause::Overload, "too many findings or attachments"),
            (Some(cause), _) => (cause, ""),
            (None, Some(cause)) if rules.any(Rule::reads_calls) => (cause, "not every tool call was analyzed"),
            (None, _) => return judgement,
        };
        judgement.fail(Owner::Rules(self.mode), cause, detail, settings.on_error);
        judgement
    }

    /// What the frame shows of its conversation, as far as these rules ask.
    fn notes<'r>(&self, rules: impl Iterator<Item = &'r Rule>, collected: &Collected) -> Notes {
        let (facts, is_prompt) = (&collected.facts, self.reading.event == Event::Prompt);
        let mut notes = facts.history.notes.clone();
        if is_prompt && self.reading.is_readable && collected.failure.is_none() && !facts.history.is_partial {
            notes.events.insert(Note::KNOWN);
        }
        let is_past = |hit: &Hit| is_prompt || hit.location.place != Place::ToolUse;
        for earlier in rules.flat_map(|rule| &rule.conditions.after) {
            if let Happening::Content(entries) = &earlier.event
                && entries.iter().all(|id| facts.satisfy(*id, &self.policy.search.entries[*id], is_past))
            {
                notes.events.insert(earlier.note);
            }
        }
        notes
    }
}
