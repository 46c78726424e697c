//! The words that a person sees when denied: what, where, and the way out.

use hookgate_protocol::{MAX_DENY_REASON_CHARS, TOOL_CALL, Verdict};

use super::{
    describe::{self, plain},
    items::RELEASE_CODE,
    judgement::{Failure, Judgement, Owner},
    matched::{Effect, Evidence, Ground, RuleMatch},
};
use crate::{
    cause::Cause,
    rule::{Piece, Placeholder, Template},
    vocabulary::SEND,
    wording::{Phrases, fill, phrases},
};

impl Judgement {
    /// The answer for Anthropic.
    pub fn verdict(&self, reference_id: &str) -> Verdict {
        let code = self.code().map(|code| code.to_string());
        match self.reason(self.first_enforced(), code.as_deref(), reference_id) {
            Some(reason) => Verdict::Deny { deny_reason: Some(reason), reference_id: Some(reference_id.to_owned()) },
            None => Verdict::Allow,
        }
    }

    /// The deny reason as a record may keep it: without the release code, and with what Shadow rules found masked too.
    /// None if the frame is allowed, or if another server gave a reason, since that may quote the frame.
    pub fn reason_for_record(&self, reference_id: &str) -> Option<String> {
        let mut matched = self.first_enforced().cloned();
        if let Some(RuleMatch { ground: Ground::External(Some(_)), .. }) = matched {
            return None;
        }
        matched.iter_mut().for_each(RuleMatch::cite);
        self.reason(matched.as_ref(), self.code().map(|_| "****-****"), reference_id)
    }

    fn first_enforced(&self) -> Option<&RuleMatch> {
        self.matches.iter().find(|matched| matched.effect == Effect::Enforced)
    }

    fn reason(&self, matched: Option<&RuleMatch>, code: Option<&str>, reference_id: &str) -> Option<String> {
        Some(match matched {
            Some(matched) => for_match(self, matched, code, reference_id),
            None => for_failure(self, self.failures.iter().find(|failure| failure.denies)?, reference_id),
        })
    }
}

fn for_match(judgement: &Judgement, matched: &RuleMatch, code: Option<&str>, reference_id: &str) -> String {
    let words = phrases(judgement.language);
    let rule = &matched.rule.id.name;
    let (finding, location) = match &matched.cited {
        Some(evidence) => {
            (describe::finding(evidence, judgement.language), describe::location(evidence, judgement.messages, words))
        }
        None => (ground_title(&matched.ground, words).to_owned(), words.this_conversation.to_owned()),
    };
    let is_passed_on_code = matches!(matched.cited, Some(Evidence { detector: RELEASE_CODE, .. }));
    let recovery = if is_passed_on_code { words.only_you_release } else { recovery(judgement, matched, words) };
    let offer = code.map(|code| offer(code, matched, words)).unwrap_or_default();
    let notice = if judgement.was_code_wrong() { words.wrong_code } else { "" };
    let mut parts = vec![(Priority::Notice, notice)];

    let own = matched.rule.deny_reasons.get(judgement.language).filter(|_| !is_passed_on_code);
    let Some(Template(pieces)) = own else {
        if let Ground::External(Some(theirs)) = &matched.ground
            && !theirs.trim().is_empty()
        {
            return fit(&[(Priority::Rest, &plain(theirs))], reference_id);
        }
        let limit = matched.cited.as_ref().and_then(|evidence| evidence.limit).unwrap_or_default().to_string();
        let values = [("finding", &*finding), ("location", &*location), ("limit", &*limit)];
        let statement = fill(statement(matched, words), &values);
        let blocked = fill(words.blocked, &[("rule", rule), ("statement", &statement)]);
        parts.push((Priority::Rest, &blocked));
        parts.extend(match (Priority::Offer, &*offer) {
            (_, "") => vec![(Priority::Recovery, recovery)],
            offer if is_call(judgement) => vec![(Priority::Recovery, recovery), (Priority::Offer, " "), offer],
            offer => vec![offer, (Priority::Recovery, words.otherwise), (Priority::Recovery, recovery)],
        });
        return fit(&parts, reference_id);
    };
    parts.extend(pieces.iter().map(|piece| match piece {
        Piece::Text(text) => (Priority::Rest, text.as_str()),
        Piece::Placeholder(Placeholder::Finding) => (Priority::Rest, &*finding),
        Piece::Placeholder(Placeholder::Location) => (Priority::Rest, &*location),
        Piece::Placeholder(Placeholder::Rule) => (Priority::Rest, &**rule),
        Piece::Placeholder(Placeholder::Recovery) => (Priority::Recovery, recovery),
        Piece::Placeholder(Placeholder::Release) => (Priority::Offer, &*offer),
    }));
    if !offer.is_empty() && !pieces.contains(&Piece::Placeholder(Placeholder::Release)) {
        parts.extend([(Priority::Offer, " "), (Priority::Offer, &*offer)]);
    }
    fit(&parts, reference_id)
}

/// The sentence that offers a release.
fn offer(code: &str, matched: &RuleMatch, words: &Phrases) -> String {
    let is_value = matched.cited.as_ref().is_some_and(|evidence| evidence.fingerprint.is_some());
    fill(if is_value { words.release_value } else { words.release_action }, &[("code", code)])
}

fn statement(matched: &RuleMatch, words: &Phrases) -> &'static str {
    match (&matched.cited, &matched.ground) {
        (Some(Evidence { limit: Some(_), .. }), _) => words.over_limit,
        (Some(Evidence { detector: "attachment" | "tool", .. }), _) => words.not_allowed,
        (Some(Evidence { detector: SEND, .. }), _) if matched.rule.wants_named_recipient => words.unnamed_recipient,
        (Some(Evidence { detector: SEND, .. }), _) => words.forbidden_recipient,
        (Some(_), _) => words.found,
        (None, Ground::Hours) => words.outside_hours,
        (None, Ground::Model) => words.model_not_allowed,
        (None, Ground::Application) => words.application_not_allowed,
        (None, Ground::Request | Ground::External(_)) => words.request_not_allowed,
    }
}

fn for_failure(judgement: &Judgement, failure: &Failure, reference_id: &str) -> String {
    let words = phrases(judgement.language);
    let advice = match (failure.cause, &failure.owner) {
        // The worker was too busy to begin, or another server did not answer. The rest would fail the same way again.
        (Cause::Deadline | Cause::Overload, Owner::Frame(_)) | (Cause::External | Cause::Memory, _) => words.try_again,
        (Cause::Deadline | Cause::Overload, _) if is_call(judgement) => words.call_too_large,
        (Cause::Deadline | Cause::Overload, _) => words.conversation_too_large,
        (Cause::Unreadable | Cause::Panic | Cause::Expression, _) => words.tell_administrator,
    };
    fit(&[(Priority::Rest, words.not_checked), (Priority::Recovery, advice)], reference_id)
}

fn ground_title(ground: &Ground, words: &Phrases) -> &'static str {
    match ground {
        Ground::Model => words.model,
        Ground::Application => words.application,
        Ground::Hours | Ground::Request | Ground::External(_) => words.request,
    }
}

fn is_call(judgement: &Judgement) -> bool {
    judgement.envelope.event.as_deref() == Some(TOOL_CALL)
}

fn recovery<'a>(judgement: &'a Judgement, matched: &RuleMatch, words: &Phrases) -> &'a str {
    let in_history = matched.evidence.iter().any(|evidence| evidence.location.message + 1 < judgement.messages);
    match matched.ground {
        Ground::Model if matched.evidence.is_empty() => words.choose_model,
        Ground::Hours if matched.evidence.is_empty() => words.wait_for_hours,
        Ground::Application if matched.evidence.is_empty() => words.choose_application,
        // Another way to a forbidden file, host or value is just what the rule is there to prevent.
        _ if is_call(judgement) && !in_history => {
            if matched.rule.forbids_only_means {
                words.another_way
            } else {
                words.go_on_without
            }
        }
        Ground::Request if matched.evidence.is_empty() => words.ask_administrator,
        _ => judgement.own_recovery.as_deref().unwrap_or(match judgement.envelope.application.as_deref() {
            Some("claude-code") => words.in_claude_code,
            Some("claude-ai") => words.in_claude_ai,
            Some("cowork") => words.in_cowork,
            Some(other) if other.contains("slack") || other.ends_with("-tag") => words.in_slack,
            _ => words.elsewhere,
        }),
    }
}

/// In the order in which the parts of a reason get room.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Priority {
    Offer,
    Recovery,
    Notice,
    Rest,
}

/// Joins the parts and the reference within Anthropic's limit.
fn fit(parts: &[(Priority, &str)], reference_id: &str) -> String {
    let reference = format!(" (ref: {reference_id})");
    let mut room = MAX_DENY_REASON_CHARS.saturating_sub(reference.chars().count());
    let mut by_priority = Vec::from_iter(parts.iter().enumerate());
    by_priority.sort_by_key(|(_, (priority, _))| *priority);
    let mut kept = vec![String::new(); parts.len()];
    for (index, (_, text)) in by_priority {
        kept[index] = cut(text, room);
        room -= kept[index].chars().count();
    }
    format!("{}{reference}", kept.concat().trim_end())
}

fn cut(text: &str, room: usize) -> String {
    match room.checked_sub(2) {
        _ if text.chars().count() <= room => text.to_owned(),
        Some(kept) => text.chars().take(kept).chain("… ".chars()).collect(),
        None => String::new(),
    }
}
