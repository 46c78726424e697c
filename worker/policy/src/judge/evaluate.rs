//! One rule against one frame.

use foldhash::HashSet;
use hookgate_crds::{Per, Place};
use hookgate_toolcall::Risk;

use super::{
    judgement::Ruling,
    matched::{Evidence, Excuse},
    variables::expression_holds,
    view::View,
};
use crate::{
    cause::Cause,
    deadline::has_passed,
    facts::{Found, Hit},
    location::Location,
    rule::{Call, Conditions, EntryId, Exception, Excuser, Rule},
    vocabulary::SEND,
};

/// The most evidence of one match. Its content entries share it evenly.
pub const MAX_EVIDENCE: usize = 32;

/// What the rule has to say, and what was taken out of its match on the way.
pub(super) fn rule(rule: &Rule, whole: &View<'_>) -> Option<(Ruling, Vec<Excuse>)> {
    let mut excuses = ignored(&rule.conditions, whole);
    let ruling = match on_what_was_read(rule, whole, &mut excuses) {
        None | Some(Ruling::Excepted(_)) if may_match_unread(rule, whole) => {
            Ruling::Failed(Cause::Overload, "part of a tool call is past the limits of the analysis")
        }
        None => {
            Ruling::Excepted(non_empty(excuses.iter().flat_map(|it| it.evidence.clone()).take(MAX_EVIDENCE).collect())?)
        }
        Some(ruling) => ruling,
    };
    Some((ruling, excuses))
}

fn on_what_was_read(rule: &Rule, whole: &View<'_>, excuses: &mut Vec<Excuse>) -> Option<Ruling> {
    let unexcused = test(&rule.conditions, whole).transpose()?;
    let (frame, conditions) = (whole.frame, &rule.conditions);
    // A rule about the frame as a whole has nothing left to deny once all of its calls are excused.
    let is_about_calls = !frame.calls.is_empty() && conditions.content.is_empty() && conditions.attachment.is_none();
    let mut view = whole.clone();
    let mut remaining = unexcused.clone();
    for exception in exceptions(rule, whole) {
        let names_values = !exception.fingerprints.is_empty();
        if !names_values {
            view.excuse(&exception.conditions, rule);
        } else if !view.excuse_values(exception, rule) {
            continue;
        }
        let leaves_nothing = !exception.is_partial() || is_about_calls && view.calls.is_empty();
        let left = if leaves_nothing { None } else { test(conditions, &view).transpose() };

        let mut evidence = remaining.unwrap_or_default();
        let is_left = |one: &Evidence| left.iter().flatten().flatten().any(|other| one.is_same_as(other));
        let is_named = |one: &Evidence| one.fingerprint.is_some_and(|value| exception.fingerprints.contains(&value));
        evidence.retain(|one| !is_left(one) && (!names_values || is_named(one)));
        if names_values || left.is_none() || !evidence.is_empty() {
            excuses.push(Excuse { by: exception.name.clone(), reason: exception.reason.clone(), evidence });
        }
        let Some(left) = left else {
            // If the rule's expression failed, it is not known to be a match.
            return unexcused.ok().map(Ruling::Excepted);
        };
        remaining = left;
    }
    Some(match remaining {
        Ok(evidence) => Ruling::Matched(evidence),
        Err(detail) if has_passed(frame.deadline) => Ruling::Failed(Cause::Deadline, detail),
        Err(detail) => Ruling::Failed(Cause::Expression, detail),
    })
}

/// The exceptions that apply. Of a frame that was not read whole even the actor is in doubt, so no PolicyException does.
fn exceptions<'r>(rule: &'r Rule, whole: &View<'_>) -> Vec<&'r Exception> {
    let granted = rule.policy_exceptions.iter().filter(|_| whole.frame.is_whole).map(|exception| &**exception);
    rule.exceptions.iter().chain(granted).filter(|exception| applies(exception, whole)).collect()
}

/// What `ignore.fingerprints` dropped, in a frame that the rule is for.
fn ignored(conditions: &Conditions, whole: &View<'_>) -> Vec<Excuse> {
    let frame = whole.frame;
    let is_for_frame = || {
        frame.is_for(conditions)
            && conditions.tool.as_ref().is_none_or(|tool| frame.calls.iter().any(|call| tool.matches(call, None)))
    };
    let mut excuses = Vec::new();
    for (index, id) in conditions.content.iter().enumerate() {
        let hits = frame.facts.ignored(*id);
        if !hits.is_empty() && is_for_frame() {
            let values =
                hits.iter().flat_map(|hit| hit.values.iter().map(move |value| found(hit, value, index, whole)));
            excuses.push(Excuse { by: Excuser::Ignore(index), reason: None, evidence: values.collect() });
        }
    }
    excuses
}

/// Whether the rule asks what a call would do, that call was not read to its end, and no exception covers all of it.
fn may_match_unread(rule: &Rule, whole: &View<'_>) -> bool {
    let conditions = &rule.conditions;
    let is_open = |call: &Call| {
        conditions.tool.as_ref().is_some_and(|tool| tool.may_match_unread(call))
            || call.is_truncated() && conditions.reads_steps()
    };
    if !whole.frame.calls.iter().any(is_open) || !could_hold(conditions, whole) {
        return false;
    }
    let mut view = whole.clone();
    for exception in exceptions(rule, whole).into_iter().filter(|exception| exception.fingerprints.is_empty()) {
        if !exception.is_partial() {
            return false;
        }
        view.excuse(&exception.conditions, rule);
    }
    view.calls.iter().any(|left| is_open(left.call))
}

/// Tests all of an exception but its `tool` and `attachment`. One whose expression fails, or saw only part of a call,
/// does not apply.
fn applies(exception: &Exception, view: &View<'_>) -> bool {
    let (frame, conditions) = (view.frame, &exception.conditions);
    exception.until.is_none_or(|until| frame.now < until)
        && frame.is_for(conditions)
        && expression_holds(conditions, view) == Ok(true)
        && !(conditions.reads_steps() && frame.calls.iter().any(Call::is_truncated))
}

/// The cheapest tests: that each content entry found something, who is asking, and what came before.
fn could_hold(conditions: &Conditions, view: &View<'_>) -> bool {
    let frame = view.frame;
    conditions.content.iter().all(|entry| !frame.facts.hits(*entry).is_empty())
        && frame.is_for(conditions)
        && conditions.after.iter().all(|earlier| frame.recall.or_assume(frame.recall.has_happened(earlier.note)))
}

/// The evidence, if all conditions but `external` hold. The cheapest come first.
fn test(conditions: &Conditions, view: &View<'_>) -> Result<Option<Vec<Evidence>>, &'static str> {
    if !could_hold(conditions, view) {
        return Ok(None);
    }
    let Some(mut evidence) = subject(conditions, view) else { return Ok(None) };
    evidence.truncate(MAX_EVIDENCE);
    Ok(expression_holds(conditions, view)?.then_some(evidence))
}

/// Tests `content`, `tool` and `attachment`. What the user should deal with first comes first.
fn subject(conditions: &Conditions, view: &View<'_>) -> Option<Vec<Evidence>> {
    let mut evidence = match &conditions.tool {
        None => content(&conditions.content, view, |_| true)?,
        Some(tool) => {
            let calls = view.calls.iter().filter(|pending| tool.matches(pending.call, pending.left.as_deref()));
            let tool_sends = tool.is_about_sends();
            let matched = calls.filter_map(|pending| {
                let (message, block) = view.frame.position(pending.call);
                let in_call = |hit: &Hit| (hit.location.message, hit.location.block) == (message, block);
                let mut evidence = content(&conditions.content, view, in_call)?;
                for (file, target) in tool.targets(pending.call, pending.left.as_deref(), MAX_EVIDENCE) {
                    let tool = pending.call.sent.name.clone();
                    let location = Location { message, block, place: Place::ToolUse, tool, file, line: None };
                    let detector = target.class.map_or(if tool_sends { SEND } else { "tool" }, Risk::name);
                    evidence.push(Evidence { target: Some(target), ..Evidence::new(detector, "tool call", location) });
                }
                Some(evidence)
            });
            non_empty(matched.flatten().take(MAX_EVIDENCE).collect())?
        }
    };
    if let Some(condition) = &conditions.attachment {
        let matched = view.attachments().filter(|attachment| condition.holds(attachment));
        let matched = matched.map(|attachment| Evidence::new("attachment", "attachment", attachment.location.clone()));
        evidence.extend(non_empty(matched.take(MAX_EVIDENCE).collect())?);
    }
    Some(evidence)
}

/// The distinct values of every entry, if each has enough of them among the hits in scope.
fn content(entries: &[EntryId], view: &View<'_>, in_scope: impl Fn(&Hit) -> bool) -> Option<Vec<Evidence>> {
    let search = view.frame.search;
    let mut evidence = Vec::new();
    for (index, id) in entries.iter().enumerate() {
        let entry = &search.entries[*id];
        let room = MAX_EVIDENCE / entries.len();
        let (mut distinct, mut has_excused) = (HashSet::default(), false);
        for hit in view.hits(*id).filter(|hit| in_scope(hit)) {
            has_excused |= view.values(hit).count() < hit.values.len();
            for value in view.values(hit) {
                if !distinct.insert(value.fingerprint) {
                    continue;
                }
                // The value that reaches `minCount` is always listed, so the last place is kept for it.
                let reaches_count = entry.min_count > 1 && distinct.len() == entry.min_count;
                if reaches_count || distinct.len() + usize::from(entry.min_count > room) <= room {
                    let limit = reaches_count.then(|| entry.min_count - 1);
                    evidence.push(Evidence { limit, ..found(hit, value, index, view) });
                }
            }
        }
        // A hit had enough values for its block. Once some are excused, all that are left are counted together.
        let needed = if entry.per == Per::Conversation || has_excused { entry.min_count } else { 1 };
        let may_have_more = has_excused && view.frame.facts.is_full(*id, entry);
        if distinct.len() < needed && !may_have_more {
            return None;
        }
    }
    Some(evidence)
}

/// A value that the content entry with this index found.
fn found(hit: &Hit, value: &Found, entry: usize, view: &View<'_>) -> Evidence {
    let matcher = &view.frame.search.matchers[value.matcher];
    // A call's input is scanned as rendered, and those lines are not the user's.
    let line = (!matches!(hit.location.place, Place::ToolUse | Place::Other)).then_some(value.line);
    let location = Location { line, ..Location::clone(&hit.location) };
    Evidence {
        fingerprint: Some(value.fingerprint),
        entry: Some(entry),
        indexed: value.indexed.as_deref().cloned(),
        ..Evidence::new(matcher.name, matcher.title, location)
    }
}

fn non_empty(evidence: Vec<Evidence>) -> Option<Vec<Evidence>> {
    Some(evidence).filter(|evidence| !evidence.is_empty())
}
