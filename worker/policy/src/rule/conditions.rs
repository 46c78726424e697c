//! The conditions of a rule or an exception.

use std::{sync::Arc, time::Duration};

use hookgate_bundle::SecretValue;
use hookgate_crds::{self as crds, Event, Match, Place};
use hookgate_protocol::{Envelope, SigningKey};
use jiff::Timestamp;

use super::{
    EntryId, Side,
    after::Earlier,
    attachment::AttachmentCondition,
    compiler::Scope,
    groups::GroupCondition,
    schedule::Schedule,
    set::{Set, allows},
    tool::ToolCondition,
};

use crate::{
    Dependency,
    expression::Expression,
    glob::GlobKind,
    knowledge::Membership,
    remote::{check_ca_bundle, check_url},
    vocabulary::APPLICATIONS,
};

pub(crate) struct Conditions {
    pub(crate) content: Vec<EntryId>,
    events: Vec<Event>,
    emails: Option<Set>,
    groups: Option<GroupCondition>,
    actor_ids: Option<Set>,
    tenants: Option<Set>,
    pub(crate) applications: Option<Set>,
    pub(crate) models: Option<Set>,
    pub(crate) schedule: Option<Schedule>,
    pub(crate) attachment: Option<AttachmentCondition>,
    pub(crate) tool: Option<ToolCondition>,
    pub(crate) after: Vec<Earlier>,
    pub(crate) expression: Option<Arc<Expression>>,
    /// The entries whose findings the expression sees.
    pub(crate) listed: Vec<EntryId>,
    pub(crate) external: Option<External>,
    /// Whether nothing but content is asked for.
    pub(crate) only_content: bool,
}

pub(crate) struct External {
    pub(crate) spec: crds::External,
    pub(crate) key: SigningKey,
}

impl Conditions {
    /// Tests who is asking, with what, and when.
    pub(crate) fn hold_for(&self, envelope: &Envelope, member: &Membership<'_>, event: Event, now: Timestamp) -> bool {
        (self.events.is_empty() || self.events.contains(&event))
            && allows(&self.emails, envelope.email.as_deref())
            && self.groups.as_ref().is_none_or(|groups| groups.holds(member))
            && allows(&self.actor_ids, envelope.actor_id.as_deref())
            && allows(&self.tenants, envelope.tenant_id.as_deref())
            && allows(&self.applications, envelope.application.as_deref())
            && allows(&self.models, envelope.model.as_deref())
            && self.schedule.as_ref().is_none_or(|schedule| schedule.holds(now))
    }

    /// Whether there is an expression that reads this variable.
    pub(crate) fn reads(&self, variable: &str) -> bool {
        self.expression.as_ref().is_some_and(|expression| expression.reads(variable))
    }

    /// Whether they ask which recipients the person named.
    pub(crate) fn reads_names(&self) -> bool {
        self.tool.as_ref().is_some_and(ToolCondition::reads_names)
            || self.expression.as_ref().is_some_and(|expression| expression.reads_names())
    }

    /// Whether they ask whom the calls send to.
    pub(crate) fn reads_sends(&self) -> bool {
        self.tool.as_ref().is_some_and(ToolCondition::is_about_sends)
            || self.expression.as_ref().is_some_and(|expression| expression.reads_sends())
    }

    /// Whether there is an expression that asks what the calls would do.
    pub(crate) fn reads_steps(&self) -> bool {
        self.expression.as_ref().is_some_and(|expression| expression.reads_steps())
    }
}

fn dependencies_of(expression: &Expression) -> impl Iterator<Item = Dependency> {
    let memory = (expression.reads("after") || expression.reads_names()).then_some(Dependency::Memory);
    expression.groups().iter().cloned().map(Dependency::Group).chain(memory)
}

fn is_for_prompts_only(spec: &Match) -> bool {
    !spec.events.is_empty() && !spec.events.contains(&Event::ToolCall)
}

impl Scope<'_> {
    pub(super) fn conditions(&mut self, field: &str, spec: &Match, side: Side) -> Conditions {
        self.refuse_the_impossible(field, spec, side);
        self.refuse_misspellings(&format!("{field}.applications"), &spec.applications, APPLICATIONS);
        let content = self.contents(field, &spec.content);
        let after = spec.after.iter().enumerate();
        let after = after.filter_map(|(index, entry)| self.after(&format!("{field}.after[{index}]"), entry)).collect();
        let groups = spec.groups.as_ref().map(|groups| self.groups(&format!("{field}.groups"), groups, side));
        let expression = spec.expression.as_ref();
        let expression = expression
            .and_then(|text| self.check(&format!("{field}.expression"), Expression::compile(text)))
            .map(Arc::new);
        for dependency in expression.as_deref().into_iter().flat_map(dependencies_of) {
            self.depend(&format!("{field}.expression"), dependency);
        }
        let reads = |variable| expression.as_ref().is_some_and(|expression| expression.reads(variable));
        if reads("calls") && is_for_prompts_only(spec) {
            self.refuse(&format!("{field}.events"), "calls is empty except on tool_call frames; add tool_call");
        }
        let mut set = |name, spec, kind| self.optional_set(&format!("{field}.{name}"), spec, kind, side);
        Conditions {
            content,
            after,
            groups,
            events: spec.events.clone(),
            emails: set("emails", &spec.emails, GlobKind::Email),
            actor_ids: set("actorIds", &spec.actor_ids, GlobKind::Exact),
            tenants: set("tenants", &spec.tenants, GlobKind::Exact),
            applications: set("applications", &spec.applications, GlobKind::Name),
            models: set("models", &spec.models, GlobKind::Name),
            schedule: spec.schedule.as_ref().and_then(|schedule| self.schedule(&format!("{field}.schedule"), schedule)),
            attachment: spec
                .attachment
                .as_ref()
                .map(|spec| self.attachment(&format!("{field}.attachment"), spec, side)),
            tool: spec.tool.as_ref().map(|tool| self.tool(&format!("{field}.tool"), tool, side)),
            listed: match (&expression, &spec.expression) {
                (Some(expression), Some(source)) if reads("findings") => {
                    self.listed(field, &spec.content, expression, source)
                }
                _ => Vec::new(),
            },
            expression,
            external: spec.external.as_ref().and_then(|external| self.external(&format!("{field}.external"), external)),
            only_content: Match { content: spec.content.clone(), ..Match::default() } == *spec,
        }
    }

    fn refuse_the_impossible(&mut self, field: &str, spec: &Match, side: Side) {
        if *spec == Match::default() {
            self.refuse(field, "give at least one condition");
        }
        if side == Side::Except && (!spec.content.is_empty() || spec.external.is_some()) {
            self.refuse(field, "an exception takes neither content nor external; use ignore in the content entry");
        }
        if side == Side::Except && !spec.after.is_empty() {
            self.refuse(field, "an exception takes no after");
        }
        let Some(tool) = &spec.tool else { return };
        if side == Side::Except {
            self.refuse_named_by_user(field, tool);
        }
        if is_for_prompts_only(spec) {
            self.refuse(
                &format!("{field}.events"),
                "tool looks only at tool_call frames, so this never holds; add tool_call",
            );
        }
        for (index, entry) in spec.content.iter().enumerate() {
            if !entry.places.is_empty() && !entry.places.contains(&Place::ToolUse) {
                let message = "with tool, content must be in the call's input, so this never holds; add tool_use";
                self.refuse(&format!("{field}.content[{index}].in"), message);
            }
        }
    }

    fn external(&mut self, field: &str, spec: &crds::External) -> Option<External> {
        self.check(&format!("{field}.url"), check_url(&spec.url));
        self.check(&format!("{field}.caBundle"), check_ca_bundle(spec.ca_bundle.as_deref()));
        if spec.timeout.0.is_zero() || spec.timeout.0 > Duration::from_secs(10) {
            self.refuse(&format!("{field}.timeout"), "must be above 0s and at most 10s");
        }
        let field = format!("{field}.signingSecretRef");
        let SecretValue::SigningSecret(secret) = self.signing_secret(&field, &spec.signing_secret_ref)? else {
            return None;
        };
        Some(External { spec: spec.clone(), key: self.check(&field, SigningKey::parse(&secret.0))? })
    }
}
