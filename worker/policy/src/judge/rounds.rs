//! The two rounds of a judgement: the enforced rules decide, and then the Shadow rules add to the record.
//!
//! Each round has its own time, its own room for findings and attachments, and its own budget for calls.

use std::{cell::OnceCell, sync::Arc};

use hookgate_bundle::Settings;
use hookgate_crds::{Event, Language, Mode, Outcome, UnknownEvents};
use hookgate_protocol::{Envelope, TOOL_CALL, pending_calls};

use super::{
    judgement::{Judgement, Owner},
    language,
    mask::{Masker, hide_names},
    matched::RuleMatch,
    round::{Context, Reading, Round},
};
use crate::{
    cause::Cause,
    deadline::has_passed,
    facts::{Collected, Facts, Pass, collect},
    fingerprint::Fingerprinter,
    plan::{Group, Plan},
    policy::Policy,
    release::Signer,
    rule::{PendingCalls, Rule},
};

/// Analyzing up to this many calls, in a frame of up to this size, is quick.
const QUICK_CALLS: usize = 4;
const QUICK_CALL_FRAME_BYTES: usize = 16 << 10;

/// What is left to do for a frame once its verdict is known. Give it to [`Policy::judge_shadow`].
pub struct ShadowRound {
    plan: Arc<Plan>,
    reading: Reading,
    first: Collected,
    is_quick: bool,
    may_need_memory: bool,
}

impl ShadowRound {
    /// Whether it needs no scan, expression or other server, and so is done sooner than it is handed to another thread.
    pub fn is_quick(&self) -> bool {
        self.is_quick
    }

    /// Whether a rule in it uses the memory, so that it may have to be run again on the judgement as it was before.
    pub fn may_need_memory(&self) -> bool {
        self.may_need_memory
    }

    /// Records that the Shadow rules were not judged. If they look for values of their own, any name may hold one.
    pub fn skip(&self, judgement: &mut Judgement, cause: Cause, settings: &Settings) {
        if !self.plan.enforced.query.requires_all_of(&self.plan.shadow.query) {
            hide_names(judgement.possible_matches());
        }
        judgement.fail(Owner::Rules(Mode::Shadow), cause, "Shadow rules were not judged", settings.on_error);
    }
}

impl Policy {
    /// Judges an authentic frame by every rule.
    pub fn judge(&self, body: &[u8], context: &Context<'_>) -> Judgement {
        let (mut judgement, shadow) = self.judge_enforced(body, context);
        if let Some(round) = shadow {
            self.judge_shadow(&round, &mut judgement, body, context);
        }
        judgement
    }

    /// Judges an authentic frame by the rules that are enforced for its actor, which is all that its verdict needs.
    pub fn judge_enforced(&self, body: &[u8], context: &Context<'_>) -> (Judgement, Option<ShadowRound>) {
        let settings = context.settings;
        let fingerprinter = Fingerprinter::new(&settings.fingerprint_key.0);
        let chosen = OnceCell::new();
        let plan_for = |envelope: &Envelope| {
            chosen.get_or_init(|| self.plans.get(&self.rules, &self.search, settings.mode, envelope))
        };
        let mut envelope = Envelope::default();
        let pass = self.pass(body, &fingerprinter, context);
        let (first, sites) = collect(pass, &mut envelope, &|envelope| &plan_for(envelope).enforced.query);
        let plan = plan_for(&envelope);

        let event = if envelope.event.as_deref() == Some(TOOL_CALL) { Event::ToolCall } else { Event::Prompt };
        let is_readable = sites.is_ok();
        let calls = match event {
            Event::ToolCall => sites.and_then(|sites| pending_calls(body, &sites)),
            Event::Prompt => sites.map(|_| Vec::new()),
        };
        let mode =
            if plan.enforced.rules.is_empty() || is_exempt(&envelope, settings) { Mode::Shadow } else { Mode::Enforce };
        let mut judgement = Judgement {
            messages: first.messages,
            cached_bytes: first.cached_bytes,
            uninspected_attachments: first.facts.uninspected_attachments,
            ..Judgement::default()
        };
        if let Err(error) = &calls {
            judgement.fail(Owner::Frame(mode), Cause::Unreadable, &error.to_string(), settings.on_error);
        }
        let reading = Reading {
            event,
            size: body.len(),
            messages: first.messages,
            is_readable,
            has_calls: calls.is_ok(),
            calls: PendingCalls::new(calls.unwrap_or_default()),
        };

        let round = Round { policy: self, envelope: &envelope, reading: &reading, context, mode };
        judgement.merge(round.judge(&plan.enforced.rules, &first));
        Masker::new(pass, &plan.enforced.query, &[&first.facts]).mask_names(judgement.possible_matches());
        judgement.possible_matches().for_each(RuleMatch::cite);
        if judgement.possible_matches().next().is_some() {
            judgement.own_recovery = own_recovery(&envelope, settings);
        }
        judgement.envelope = envelope;
        apply_replies(&mut judgement, &first.facts, Masker::new(pass, &plan.enforced.query, &[&first.facts]), settings);
        if !judgement.is_releasable() {
            judgement.drop_needless_questions();
        }
        let may_deny = judgement.denies() || judgement.questions.iter().any(|question| question.blocking);
        judgement.language = match settings.language {
            Language::Auto if may_deny && !has_passed(context.deadline) => language::detect(body),
            Language::Auto => Language::En,
            language => language,
        };

        let shadow = (!plan.shadow.rules.is_empty()).then(|| {
            let is_quick = self.is_shadow_quick(plan, &reading, &first);
            let may_need_memory = plan.shadow.rules.iter().any(|index| self.rules[*index].uses_memory);
            ShadowRound { plan: plan.clone(), reading, first, is_quick, may_need_memory }
        });
        (judgement, shadow)
    }

    /// Adds what the Shadow rules make of the same frame. The verdict stays as it is, to the letter.
    pub fn judge_shadow(&self, shadow: &ShadowRound, judgement: &mut Judgement, body: &[u8], context: &Context<'_>) {
        let ShadowRound { plan, reading, first, .. } = shadow;
        let fingerprinter = Fingerprinter::new(&context.settings.fingerprint_key.0);
        let pass = self.pass(body, &fingerprinter, context);
        let (riders, rest) = shadow_groups(plan, first);
        let mut second = Collected::default();
        if !rest.query.is_empty() {
            (second, _) = collect(pass, &mut Envelope::default(), &|_| &rest.query);
        }
        let round = Round { policy: self, envelope: &judgement.envelope, reading, context, mode: Mode::Shadow };
        let mut judged = round.judge(riders, first);
        judged.merge(round.judge(&rest.rules, &second));

        // Before they are merged, so that not even a panic leaves a name in the judgement unmasked.
        let facts = [&first.facts, &second.facts];
        Masker::new(pass, &plan.everything, &facts)
            .mask_names(judgement.possible_matches().chain(judged.possible_matches()));
        judgement.merge(judged);
        judgement.drop_needless_questions();
    }

    /// The judgement on an authentic frame that could not be judged at all.
    ///
    /// It is the `onError` verdict, unless no rule is enforced and so none could have denied.
    pub fn failed(&self, cause: Cause, settings: &Settings) -> Judgement {
        let mut judgement = Judgement { language: settings.language, ..Judgement::default() };
        let mode = if self.enforces_anything() { settings.mode } else { Mode::Shadow };
        let outcome = if self.rules.is_empty() { Outcome::Allow } else { settings.on_error };
        judgement.fail(Owner::Frame(mode), cause, "", outcome);
        judgement
    }

    fn pass<'a>(&'a self, body: &'a [u8], fingerprinter: &'a Fingerprinter<'a>, context: &Context<'a>) -> Pass<'a> {
        Pass {
            body,
            search: &self.search,
            fingerprinter,
            deadline: context.deadline,
            cache: context.cache,
            knowledge: context.knowledge,
        }
    }

    fn is_shadow_quick(&self, plan: &Plan, reading: &Reading, first: &Collected) -> bool {
        let calls = reading.calls.len();
        let has_few_calls = calls == 0 || calls <= QUICK_CALLS && reading.size <= QUICK_CALL_FRAME_BYTES;
        let is_quick = |rule: &Rule| {
            rule.all_conditions().all(|conditions| conditions.expression.is_none() && conditions.external.is_none())
                && !rule.needs_attachments()
                && (has_few_calls || !rule.reads_calls() && rule.policy_exceptions.is_empty())
        };
        let (_, rest) = shadow_groups(plan, first);
        rest.query.is_empty() && plan.shadow.rules.iter().all(|index| is_quick(&self.rules[*index]))
    }
}

fn apply_replies(judgement: &mut Judgement, facts: &Facts, mut masker: Masker<'_>, settings: &Settings) {
    if facts.replies.all.is_empty() && !judgement.denies() {
        return;
    }
    if let Some(signer) = Signer::new(&settings.fingerprint_key.0, &judgement.envelope) {
        judgement.apply_replies(&facts.replies, &signer, |reason| masker.mask_reason(reason));
        judgement.releases.signer = Some(signer);
    }
}

/// The Shadow rules whose facts the first pass has, and the rest.
fn shadow_groups<'a>(plan: &'a Plan, first: &Collected) -> (&'a [usize], &'a Group) {
    if first.facts.lacks_optional { (&[], &plan.shadow) } else { (&plan.riders, &plan.others) }
}

/// Whether the frame is of an unknown type, and the endpoint lets those through.
fn is_exempt(envelope: &Envelope, settings: &Settings) -> bool {
    envelope.event.is_some() && !envelope.is_known_event() && settings.unknown_events != UnknownEvents::Judge
}

/// The endpoint's wording of the way out, for the frame's application.
fn own_recovery(envelope: &Envelope, settings: &Settings) -> Option<String> {
    let for_application = envelope.application.as_ref().and_then(|application| settings.recovery.get(application));
    for_application.or_else(|| settings.recovery.get("*")).cloned()
}
