//! Which of a match's evidence its person may release, and that nobody else does.

use std::time::Duration;

use hookgate_crds::Place;
use hookgate_toolcall::Action;
use serde_json::Value;

use super::{
    evaluate::MAX_EVIDENCE,
    matched::{Evidence, Item},
    view::ScannedFrame,
};
use crate::{
    location::Location,
    release::{Code, Signer, codes_in},
    rule::{Call, ReleaseTerms, Rule},
};

/// Time enough for Claude to make the call again.
const CALL_DURATION: Duration = Duration::from_mins(10);

/// What stands in place of a detector's name for a code that Claude tried to pass on.
pub(super) const RELEASE_CODE: &str = "release-code";

/// An item for each piece of evidence that can be released. A match with no evidence has one for itself.
pub(super) fn of_match(
    rule: &Rule,
    evidence: &[Evidence],
    frame: &ScannedFrame<'_>,
    signer: &Signer,
) -> Vec<Option<Item>> {
    let Some(terms) = rule.release.as_ref().filter(|_| lists_everything(rule, evidence, frame)) else {
        return Vec::new();
    };
    let item = |(subject, duration): (String, Duration), position| Item {
        id: signer.id(&["item", &rule.info.id.to_string(), &subject]),
        subject,
        position,
        duration,
        reason: None,
    };
    if evidence.is_empty() {
        return vec![whole_subject(rule, terms, frame, signer).map(|subject| item(subject, (0, 0)))];
    }
    let of_evidence = |evidence: &Evidence| {
        let position = (evidence.location.message, evidence.location.block);
        Some(item(subject(rule, terms, evidence, frame, signer)?, position))
    };
    evidence.iter().map(of_evidence).collect()
}

/// Releasing all of the evidence lifts the match, so there must be nothing that it leaves out.
fn lists_everything(rule: &Rule, evidence: &[Evidence], frame: &ScannedFrame<'_>) -> bool {
    let entries = &rule.conditions.content;
    let is_listed = |(index, id): (usize, &usize)| {
        let listed = evidence.iter().filter(|evidence| evidence.entry == Some(index)).count();
        listed < MAX_EVIDENCE / entries.len() && !frame.facts.is_full(*id, &frame.search.entries[*id])
    };
    frame.is_whole && evidence.len() < MAX_EVIDENCE && entries.iter().enumerate().all(is_listed)
}

/// What is released of a match with no evidence, and for how long.
fn whole_subject(
    rule: &Rule,
    terms: &ReleaseTerms,
    frame: &ScannedFrame<'_>,
    signer: &Signer,
) -> Option<(String, Duration)> {
    // An expression does not say which attachment, finding or call it objects to.
    let reads = |variable: &str| rule.conditions.reads(variable);
    if !terms.cover_everything() || reads("attachments") || reads("findings") {
        None
    } else if reads("calls") && !frame.calls.is_empty() {
        Some(calls_subject(&frame.calls, frame, signer))
    } else {
        Some(("request".to_owned(), terms.duration))
    }
}

/// These exact calls, in this conversation.
fn calls_subject(calls: &[Call<'_>], frame: &ScannedFrame<'_>, signer: &Signer) -> (String, Duration) {
    let inputs = Vec::from_iter(calls.iter().map(effective_input));
    let mut parts = vec!["call", frame.envelope.session_id.as_deref().unwrap_or_default()];
    parts.extend(calls.iter().zip(&inputs).flat_map(|(call, input)| [call.name(), input.as_str()]));
    (signer.id(&parts), CALL_DURATION)
}

/// What exactly is released, and for how long.
fn subject(
    rule: &Rule,
    terms: &ReleaseTerms,
    evidence: &Evidence,
    frame: &ScannedFrame<'_>,
    signer: &Signer,
) -> Option<(String, Duration)> {
    // Values that only matter in number would otherwise be released five at a time.
    let is_counted =
        evidence.entry.is_some_and(|index| frame.search.entries[rule.conditions.content[index]].min_count > 1);
    if is_counted
        || evidence.indexed.is_some()
        || !terms.cover(evidence.detector, evidence.target.as_ref().and_then(|target| target.class))
    {
        return None;
    }
    let (location, session) = (&evidence.location, frame.envelope.session_id.as_deref().unwrap_or_default());
    Some(match evidence.fingerprint {
        Some(value) => (value.to_string(), terms.duration),
        None if location.place == Place::ToolUse => {
            let call = frame.calls.iter().find(|call| call.sent.block == location.block)?;
            calls_subject(std::slice::from_ref(call), frame, signer)
        }
        None => {
            let (place, file) = (format!("{}/{}", location.message, location.block), location.file.as_deref());
            (signer.id(&["attachment", session, &place, file.unwrap_or_default()]), terms.duration)
        }
    })
}

/// The input, less the caption of a shell command, which Claude words anew each time and which nothing runs.
fn effective_input(call: &Call<'_>) -> String {
    let mut input = call.sent.input.clone();
    if let Some(fields) = input.as_object_mut().filter(|_| call.action() == Some(Action::Shell)) {
        fields.remove("description");
    }
    input.sort_all_objects();
    input.to_string()
}

/// A pending call that holds a release with one of the person's codes. Claude may have seen the code in a subagent's
/// error, and what it sends to a subagent would look like the person's own reply.
pub(super) fn passed_on_code(frame: &ScannedFrame<'_>, signer: impl Fn() -> Option<Signer>) -> Option<Evidence> {
    let is_own = |code| signer().is_some_and(|signer| signer.owns(code));
    let call = frame.calls.iter().find(|call| holds_code(&call.sent.input, &is_own))?;
    let (message, block) = frame.position(call);
    let location =
        Location { message, block, place: Place::ToolUse, tool: call.sent.name.clone(), file: None, line: None };
    Some(Evidence::new(RELEASE_CODE, "release code", location))
}

fn holds_code(input: &Value, is_own: &impl Fn(Code) -> bool) -> bool {
    match input {
        Value::String(text) => codes_in(text).any(is_own),
        Value::Array(items) => items.iter().any(|item| holds_code(item, is_own)),
        Value::Object(fields) => fields.values().any(|field| holds_code(field, is_own)),
        _ => false,
    }
}
