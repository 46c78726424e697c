//! A whole rule.

use std::sync::Arc;

use hookgate_bundle::{RuleId, RuleRevision};
use hookgate_crds::{Language, Mode};
use hookgate_protocol::Envelope;
use jiff::Timestamp;

use super::{
    Compiler, Conditions, EntryId, Exception, Lookup, ReleaseTerms, Side, Stage,
    after::Earlier,
    template::{DenyReasons, Template},
};
use crate::{Dependency, person::person};

/// What records and metrics say about a rule.
#[derive(Debug, PartialEq, Eq)]
pub struct RuleInfo {
    /// Which rule.
    pub id: RuleId,
    /// Which revision of it.
    pub generation: i64,
    /// Its own mode.
    pub mode: Mode,
    /// When each of its exceptions that has an end ends.
    pub exception_ends: Vec<Timestamp>,
    /// Whether a PolicyException may lift it.
    pub allows_exceptions: bool,
    /// What must have happened before it matches: `outsideContent`, `content` or `tool`.
    pub after: Vec<&'static str>,
    pub(crate) deny_reasons: DenyReasons,
    /// Whether a call that it denies may well be made in another way.
    pub(crate) forbids_only_means: bool,
    /// Whether it denies a send because the person never named the recipient.
    pub(crate) wants_named_recipient: bool,
}

pub(crate) struct Rule {
    pub(crate) info: Arc<RuleInfo>,
    pub(crate) conditions: Conditions,
    pub(crate) exceptions: Vec<Exception>,
    /// Kept apart from `exceptions`, since they must not change how the rule is judged for anyone else.
    pub(crate) policy_exceptions: Vec<Arc<Exception>>,
    pub(crate) release: Option<ReleaseTerms>,
    pub(crate) stage: Stage,
    pub(crate) uses_memory: bool,
    enforce_percent: i32,
}

impl Compiler {
    /// Compiles one rule. The result means nothing if it added to `problems`.
    pub(crate) fn rule(&mut self, revision: &RuleRevision, lookup: Lookup<'_>) -> Rule {
        let spec = &revision.spec;
        let stage = Stage::of(spec);
        if std::mem::replace(&mut self.stage, stage) != stage {
            self.scanner.start_section();
        }
        self.namespace.clone_from(&revision.id.namespace);
        let earlier_dependencies = self.needs.dependencies.len();
        let mut scope = self.scope(lookup);
        let conditions = scope.conditions("spec.match", &spec.conditions, Side::Match);
        let exceptions = spec.except.iter().enumerate().map(|(index, exception)| scope.exception(index, exception));
        let exceptions = exceptions.collect();
        let release = spec.release.as_ref().map(|release| scope.release(release));
        let translated = spec.deny_reasons.iter().flat_map(|reasons| reasons.by_language());
        let translated =
            translated.map(|(language, text)| (language, format!("spec.denyReasons.{}", language.code()), text));
        let general = spec.deny_reason.iter().map(|text| (Language::Auto, "spec.denyReason".to_owned(), text));
        let templates = translated
            .chain(general)
            .filter_map(|(language, field, text)| Some((language, scope.check(&field, Template::parse(text))?)));
        let info = RuleInfo {
            id: revision.id.clone(),
            generation: revision.generation,
            mode: spec.mode,
            allows_exceptions: spec.allow_exceptions,
            exception_ends: spec.except.iter().filter_map(|exception| exception.until).collect(),
            after: conditions.after.iter().map(Earlier::name).collect(),
            deny_reasons: DenyReasons(templates.collect()),
            wants_named_recipient: spec
                .conditions
                .tool
                .iter()
                .flat_map(|tool| &tool.sends_to)
                .any(|to| to.named_by_user == Some(false)),
            forbids_only_means: conditions.content.is_empty()
                && conditions.tool.as_ref().is_some_and(|tool| tool.forbids_only_means()),
        };
        Rule {
            info: Arc::new(info),
            conditions,
            exceptions,
            policy_exceptions: Vec::new(),
            release,
            stage,
            uses_memory: self.needs.dependencies[earlier_dependencies..]
                .iter()
                .any(|(_, it)| *it == Dependency::Memory),
            enforce_percent: spec.enforce_percent,
        }
    }

    /// Lets a PolicyException lift a rule, if the rule allows that.
    pub(crate) fn grant(&mut self, rule: &mut Rule, exception: &Arc<Exception>) {
        if rule.info.allows_exceptions {
            rule.entries().for_each(|entry| self.entries[entry].make_room(exception.fingerprints.len()));
            rule.policy_exceptions.push(exception.clone());
        }
    }
}

impl Rule {
    /// Raising the percentage only ever adds people, and picks the same ones in every cluster.
    pub(crate) fn is_enforced_for(&self, envelope: &Envelope) -> bool {
        if self.stage != Stage::Percentage {
            return self.stage == Stage::Everyone;
        }
        let Some(person) = person(envelope) else { return true };
        let hash = blake3::hash(format!("{}\0{}", self.info.id.name, person.to_lowercase()).as_bytes());
        let [a, b, c, ..] = *hash.as_bytes();
        i32::from_be_bytes([0, a, b, c]) % 100 < self.enforce_percent
    }

    /// Its own conditions, and those of its exceptions.
    pub(crate) fn all_conditions(&self) -> impl Iterator<Item = &Conditions> {
        [&self.conditions].into_iter().chain(self.exceptions.iter().map(|exception| &exception.conditions))
    }

    /// The content entries whose findings it needs.
    pub(crate) fn entries(&self) -> impl Iterator<Item = EntryId> {
        let present = self.all_conditions().flat_map(|conditions| conditions.content.iter().chain(&conditions.listed));
        present.chain(self.conditions.after.iter().flat_map(Earlier::entries)).copied()
    }

    pub(crate) fn reads_attachments(&self) -> bool {
        self.all_conditions().any(|conditions| conditions.attachment.is_some() || conditions.reads("attachments"))
    }

    /// Whether it or one of its PolicyExceptions reads them.
    pub(crate) fn needs_attachments(&self) -> bool {
        self.reads_attachments() || self.policy_exceptions.iter().any(|it| it.conditions.attachment.is_some())
    }

    pub(crate) fn reads_calls(&self) -> bool {
        self.all_conditions().any(|conditions| conditions.tool.is_some() || conditions.reads("calls"))
    }

    /// Whether a call that was not judged might have undone a match.
    pub(crate) fn needs_every_call(&self) -> bool {
        self.all_conditions().any(|conditions| conditions.reads("calls"))
            || self.exceptions.iter().any(|exception| exception.conditions.tool.is_some())
    }

    /// Whether it reads the clock, expiry apart.
    pub(crate) fn depends_on_time(&self) -> bool {
        self.all_conditions().any(|conditions| conditions.schedule.is_some() || conditions.reads("now"))
    }
}
