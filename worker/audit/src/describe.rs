//! From a judgement to its record.

use std::{borrow::Cow, time::Duration};

use bytes::Bytes;
use hookgate_policy::{Effect, Evidence, Excuse, Excuser, Failure, Judgement, RuleMatch};
use hookgate_protocol::{Envelope, Verdict};
use jiff::Timestamp;

use crate::{
    Pseudonyms,
    queue::Class,
    record::{self, Authentication, Exception, Excused, Fault, Finding, Match, Outcome, Record, Text},
};

/// A frame that has had its answer.
#[derive(Clone, Copy)]
pub struct Answered<'a> {
    /// When it arrived.
    pub time: Timestamp,
    /// Its `webhook-id`.
    pub request_id: &'a str,
    /// The reference derived from that.
    pub reference_id: &'a str,
    /// What was answered.
    pub verdict: &'a Verdict,
    /// Why.
    pub judgement: &'a Judgement,
    /// The digest of the rules that ran.
    pub policy_digest: &'a str,
    /// That of the rules with their lists and PolicyExceptions.
    pub state_digest: &'a str,
    /// The size of the body, whether or not it was kept.
    pub body_bytes: u64,
    /// The time from arrival to verdict.
    pub duration: Duration,
    /// What let it in.
    pub authentication: Authentication,
    /// What stands for addresses, if they are to stay out of the record.
    pub pseudonyms: Option<&'a Pseudonyms>,
    /// The body, for the archive. `None` if it was discarded.
    pub body: Option<&'a Bytes>,
    /// The memory that keeping the body holds, which whole pages can make twice its length.
    pub body_memory: usize,
}

impl<'a> Answered<'a> {
    pub(crate) fn class(&self) -> Class {
        if self.verdict.is_deny() {
            Class::Deny
        } else if self.judgement.matches.is_empty()
            && self.judgement.failures.is_empty()
            && self.authentication == Authentication::Signature
        {
            Class::Allow
        } else {
            Class::Notable
        }
    }

    pub(crate) fn action(&self) -> Outcome {
        action(self.verdict.is_deny())
    }

    pub(crate) fn record(&self, worker: &'a str, endpoint: Option<&'a str>) -> Record<'a> {
        let Judgement { envelope, matches, failures, .. } = self.judgement;
        let findings_each = record::findings_per_match(matches.len());
        Record {
            kind: record::KIND.into(),
            version: record::VERSION,
            time: self.time,
            request_id: self.request_id.into(),
            reference_id: self.reference_id.into(),
            verdict: self.action(),
            shadow_verdict: action(self.verdict.is_deny() || self.judgement.would_deny()),
            deny_reason: self.judgement.reason_for_record(self.reference_id).map(Text::from),
            event: text(&envelope.event),
            tenant_id: text(&envelope.tenant_id),
            actor_id: text(&envelope.actor_id),
            email: recorded_email(envelope, self.pseudonyms).map(Text),
            application: text(&envelope.application),
            model: text(&envelope.model),
            session_id: text(&envelope.session_id),
            endpoint: endpoint.map(Text::from),
            worker: worker.into(),
            authentication: self.authentication,
            policy_digest: self.policy_digest.into(),
            state_digest: Some(self.state_digest.into()),
            body_bytes: self.body_bytes,
            messages: self.judgement.messages,
            uninspected_attachments: self.judgement.uninspected_attachments,
            assumed_worst: self.judgement.assumed_worst,
            duration_us: self.duration.as_micros().try_into().unwrap_or(u64::MAX),
            matches: matches.iter().map(|found| rule_match(found, findings_each)).collect(),
            errors: failures.iter().map(fault).collect(),
        }
    }
}

/// What the frame's record will be filed under.
pub fn person_of(envelope: &Envelope, pseudonyms: Option<&Pseudonyms>) -> String {
    let person = record::person(recorded_email(envelope, pseudonyms).as_deref(), envelope.actor_id.as_deref());
    let person = person.unwrap_or_default();
    pseudonyms.map_or(Cow::from(&*person), |pseudonyms| pseudonyms.in_text(&person)).into_owned()
}

/// With pseudonyms, the frame's `email` is replaced whole, even if it does not look like an address.
fn recorded_email<'a>(envelope: &'a Envelope, pseudonyms: Option<&Pseudonyms>) -> Option<Cow<'a, str>> {
    let email = envelope.email.as_deref()?;
    Some(pseudonyms.filter(|_| !email.is_empty()).map_or(email.into(), |pseudonyms| pseudonyms.of(email).into()))
}

fn action(denies: bool) -> Outcome {
    if denies { Outcome::Deny } else { Outcome::Allow }
}

fn text(value: &Option<String>) -> Option<Text<'_>> {
    value.as_deref().map(Text::from)
}

fn rule_match(found: &RuleMatch, findings: usize) -> Match<'_> {
    Match {
        rule: found.rule.id.to_string().into(),
        generation: found.rule.generation,
        effect: found.effect,
        refuses_exceptions: !found.rule.allows_exceptions,
        after: found.rule.after.iter().copied().map(Text::from).collect(),
        exception: match (found.effect, found.excuses.last()) {
            (Effect::Excepted, Some(Excuse { by: Excuser::Except(index), reason, .. })) => {
                Some(Exception { index: *index, reason: text(reason) })
            }
            _ => None,
        },
        excused: excused(&found.excuses, findings),
        release_reason: found.release_reason(0).filter(|_| found.evidence.is_empty()).map(Text::from),
        findings: (found.evidence.iter().take(findings).enumerate())
            .map(|(index, evidence)| finding(evidence, found.release_reason(index)))
            .collect(),
    }
}

/// The latest excuses, since the last may have lifted the match. They share `room` findings.
fn excused(excuses: &[Excuse], room: usize) -> Vec<Excused<'_>> {
    let listed = &excuses[excuses.len().saturating_sub(room)..];
    let each = room / listed.len().max(1);
    let excused = listed.iter().map(|excuse| Excused {
        by: excuse.by.to_string().into(),
        reason: text(&excuse.reason),
        findings: excuse.evidence.iter().take(each).map(|evidence| finding(evidence, None)).collect(),
    });
    excused.collect()
}

fn finding<'a>(evidence: &'a Evidence, release_reason: Option<&'a str>) -> Finding<'a> {
    let (location, target, indexed) = (&evidence.location, evidence.target.as_ref(), evidence.indexed.as_ref());
    Finding {
        detector: evidence.detector.into(),
        message: location.message,
        block: location.block,
        place: location.place_name().into(),
        tool: text(&location.tool),
        file: text(&location.file),
        program: target.and_then(|target| text(&target.program)),
        host: target.and_then(|target| text(&target.host)),
        recipient: target.and_then(|target| text(&target.recipient)),
        context: target.and_then(|target| text(&target.context)),
        index: indexed.map(|indexed| indexed.index.as_str().into()),
        row: indexed.and_then(|indexed| indexed.row),
        document: indexed.and_then(|indexed| text(&indexed.document)),
        origin: target.and_then(|target| text(&target.origin)),
        line: location.line,
        fingerprint: evidence.fingerprint.as_ref().map(|fingerprint| fingerprint.to_string().into()),
        entry: evidence.entry,
        release_reason: release_reason.map(Text::from),
    }
}

fn fault(failure: &Failure) -> Fault<'_> {
    Fault {
        cause: failure.cause.name().into(),
        rule: failure.rule().map(|rule| rule.id.to_string().into()),
        detail: failure.detail.as_str().into(),
        denies: failure.denies,
    }
}
