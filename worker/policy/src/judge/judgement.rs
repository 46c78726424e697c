//! Everything that was decided about a frame.

use std::{sync::Arc, time::Duration};

use hookgate_bundle::Settings;
use hookgate_crds::{Language, Mode, Outcome};
use hookgate_protocol::{Envelope, SigningKey, Verdict};

use super::matched::{Effect, Evidence, Excuse, Ground, Item, RuleMatch};
use crate::{
    cause::Cause,
    memory::{ConversationId, MemoryUpdate},
    release::{Acceptance, Signer},
    rule::{Excuser, Rule, RuleInfo},
};

/// Everything that was decided about a frame. It holds no matched value.
#[derive(Clone, Debug, Default)]
pub struct Judgement {
    /// What the frame says about itself.
    pub envelope: Envelope,
    /// The rules that matched, by name.
    pub matches: Vec<RuleMatch>,
    /// What could not be judged.
    pub failures: Vec<Failure>,
    /// Other servers to ask. Take them out, and give each answer to [`Judgement::answer`].
    pub questions: Vec<Question>,
    /// How many messages the frame has.
    pub messages: usize,
    /// How many attachments came without text.
    pub uninspected_attachments: usize,
    /// How many of its bytes were known from earlier frames.
    pub cached_bytes: usize,
    /// Set if a rule has failed for want of this conversation's memory. Fetch that, and judge the frame again.
    pub needs_memory: Option<ConversationId>,
    /// Whether a rule matched by assuming the worst, because nothing is known of the conversation.
    pub assumed_worst: bool,
    /// What the frame adds to its conversation's memory.
    pub memory_update: Option<MemoryUpdate>,
    /// The endpoint's wording of the way out, for this application.
    pub(super) own_recovery: Option<String>,
    /// The language of the deny reason.
    pub(super) language: Language,
    pub(super) releases: Releases,
}

/// Where the person's releases stand.
#[derive(Clone, Debug, Default)]
pub(super) struct Releases {
    /// Absent if there is nothing to release, or nobody to do it.
    pub(super) signer: Option<Signer>,
    /// The new replies that the database has not confirmed.
    pub(super) acceptances: Vec<Acceptance>,
    /// Whether a new reply had no reason, or a code that was never this person's.
    pub(super) was_code_wrong: bool,
    /// Whether the database has answered for this frame.
    pub(super) has_database: bool,
}

/// What a rule has to say about a frame.
pub(super) enum Ruling {
    Matched(Vec<Evidence>),
    Excepted(Vec<Evidence>),
    /// Everything else holds, but one condition could not be decided.
    Failed(Cause, &'static str),
}

/// Something that could not be judged.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    /// Why.
    pub cause: Cause,
    /// Whose it is.
    pub owner: Owner,
    /// Kinds and offsets, never the frame's text. May be empty.
    pub detail: String,
    /// Whether it denies the frame.
    pub denies: bool,
    on_error: Outcome,
}

impl Failure {
    /// The rule, if it is the failure of one.
    pub fn rule(&self) -> Option<&RuleInfo> {
        match &self.owner {
            Owner::Rule(rule, _) => Some(rule),
            Owner::Frame(_) | Owner::Rules(_) => None,
        }
    }
}

/// Whose a failure is, and whether that is enforced for this frame. Only a failure of something enforced can deny.
#[derive(Clone, Debug, PartialEq)]
pub enum Owner {
    /// Every rule's: the frame itself could not be read or judged. It is enforced if any rule is.
    Frame(Mode),
    /// That of the enforced rules together, or of the Shadow rules together: they passed a limit of their own budget.
    Rules(Mode),
    /// One rule's.
    Rule(Arc<RuleInfo>, Mode),
}

/// A rule whose other conditions hold, and that now depends on another server.
#[derive(Clone, Debug)]
pub struct Question {
    /// Where to post the frame.
    pub url: String,
    /// What to sign it with.
    pub key: SigningKey,
    /// How long to wait.
    pub timeout: Duration,
    /// Further certificates to trust.
    pub ca_bundle: Option<String>,
    /// Whether the answer can change the verdict. If not, ask after answering, for the record.
    pub blocking: bool,
    on_error: Outcome,
    if_denied: RuleMatch,
}

impl Judgement {
    /// Whether the frame is denied.
    pub fn denies(&self) -> bool {
        self.matches.iter().any(|matched| matched.effect == Effect::Enforced)
            || self.failures.iter().any(|failure| failure.denies)
    }

    /// Whether it would be, if the endpoint and every rule were enforced for everyone.
    pub fn would_deny(&self) -> bool {
        self.matches.iter().any(|matched| matches!(matched.effect, Effect::Enforced | Effect::Shadow))
            || self.failures.iter().any(|failure| failure.on_error == Outcome::Deny)
    }

    /// Takes in what another server said, or why it said nothing.
    pub fn answer(&mut self, question: Question, answer: Result<Verdict, Cause>) {
        let mut matched = question.if_denied;
        match answer {
            Ok(Verdict::Allow) => {}
            Ok(Verdict::Deny { deny_reason, .. }) => {
                matched.ground = Ground::External(deny_reason);
                let index = self.matches.partition_point(|other| other.rule.id < matched.rule.id);
                self.matches.insert(index, matched);
            }
            Err(cause) => {
                let mode = if question.blocking { Mode::Enforce } else { Mode::Shadow };
                self.fail(Owner::Rule(matched.rule, mode), cause, "", question.on_error);
            }
        }
    }

    pub(super) fn note(
        &mut self,
        rule: &Rule,
        (ruling, excuses): (Ruling, Vec<Excuse>),
        items: Vec<Option<Item>>,
        mode: Mode,
        settings: &Settings,
    ) {
        let is_granted = excuses.iter().any(|excuse| matches!(excuse.by, Excuser::PolicyException(_)));
        let matched = |effect, evidence| RuleMatch {
            rule: rule.info.clone(),
            effect,
            excuses,
            evidence,
            cited: None,
            items: Vec::new(),
            ground: Ground::of(&rule.conditions),
        };
        let is_enforced = mode == Mode::Enforce;
        let effect = if is_enforced { Effect::Enforced } else { Effect::Shadow };
        match (ruling, &rule.conditions.external) {
            (Ruling::Failed(cause, detail), _) => {
                self.fail(Owner::Rule(rule.info.clone(), mode), cause, detail, settings.on_error);
            }
            // Nobody asked the other server, so it is not known to be a match. A PolicyException's use is still shown.
            (Ruling::Excepted(_), Some(_)) if !is_granted => {}
            (Ruling::Excepted(evidence), _) => self.matches.push(matched(Effect::Excepted, evidence)),
            (Ruling::Matched(evidence), None) => self.matches.push(RuleMatch { items, ..matched(effect, evidence) }),
            (Ruling::Matched(evidence), Some(external)) => self.questions.push(Question {
                url: external.spec.url.clone(),
                key: external.key.clone(),
                timeout: external.spec.timeout.0,
                ca_bundle: external.spec.ca_bundle.clone(),
                blocking: is_enforced,
                on_error: external.spec.on_error.unwrap_or(settings.on_error),
                if_denied: matched(effect, evidence),
            }),
        }
    }

    /// Every failure is recorded here.
    pub(super) fn fail(&mut self, owner: Owner, cause: Cause, detail: &str, on_error: Outcome) {
        let (Owner::Frame(mode) | Owner::Rules(mode) | Owner::Rule(_, mode)) = owner;
        let denies = mode == Mode::Enforce && on_error == Outcome::Deny;
        self.failures.push(Failure { cause, owner, detail: detail.to_owned(), denies, on_error });
    }

    /// Adds what other rules made of the same frame.
    pub(super) fn merge(&mut self, other: Self) {
        self.matches.extend(other.matches);
        self.matches.sort_by(|a, b| a.rule.id.cmp(&b.rule.id));
        self.failures.extend(other.failures);
        self.questions.extend(other.questions);
        self.needs_memory = self.needs_memory.or(other.needs_memory);
        self.assumed_worst |= other.assumed_worst;
        match (&mut self.memory_update, other.memory_update) {
            (Some(update), Some(more)) => update.extend(more),
            (update, more) => *update = update.take().or(more),
        }
    }

    /// Drops the questions if the frame is denied already, so that it is not sent to another server for nothing.
    pub fn drop_needless_questions(&mut self) {
        if self.denies() {
            self.questions.clear();
        }
    }

    /// The matches, and those that another server may yet confirm.
    pub(super) fn possible_matches(&mut self) -> impl Iterator<Item = &mut RuleMatch> {
        self.matches.iter_mut().chain(self.questions.iter_mut().map(|question| &mut question.if_denied))
    }
}
