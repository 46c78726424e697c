//! The values of an expression's variables. They borrow from the frame, and a missing string is empty.

use std::collections::{BTreeSet, HashMap};

use cel::common::{
    types::{CelBool, CelDouble, CelInt, CelList, CelMap, CelMapKey, CelNull, CelString, CelTimestamp},
    value::Val,
};
use foldhash::HashSet;
use hookgate_crds::FileAccess;
use serde_json::Value;

use super::view::{CallView, ScannedFrame, View};
use crate::{
    memory::{Note, Recall},
    rule::{Conditions, EntryId, was_named},
    vocabulary::PLACES,
};

type Boxed<'v> = Box<dyn Val + 'v>;

/// Whether the expression among the conditions holds. True if there is none.
pub(super) fn expression_holds(conditions: &Conditions, view: &View<'_>) -> Result<bool, &'static str> {
    let Some(expression) = &conditions.expression else { return Ok(true) };
    let recall = view.frame.recall;
    let holds_if = |outside: bool| {
        expression.holds(view.frame.deadline, |name, fields| match name {
            "after" => Ok(map([("outsideContent", flag(outside))])),
            "actor" => Ok(actor(view.frame, expression.groups())),
            _ => build(name, view, &conditions.listed, fields),
        })
    };
    let outside = if expression.reads("after") { recall.has_happened(Note::READ_OUTSIDE) } else { Some(false) };
    let holds = holds_if(outside.unwrap_or(true));
    // A frame waits for the memory only if that can change the result.
    let mut recipients = view.calls.iter().flat_map(CallView::steps).flat_map(|step| &step.recipients);
    if outside.is_none() && holds != holds_if(false)
        || expression.reads_names() && recipients.any(|recipient| was_named(recipient, recall).is_none())
    {
        recall.need_memory();
        return Err("the conversation memory was not read");
    }
    holds
}

fn actor<'v>(frame: &'v ScannedFrame<'v>, groups: &'v BTreeSet<String>) -> Boxed<'v> {
    let email = CelString::from(frame.envelope.email.as_deref().unwrap_or_default().to_lowercase());
    let groups = groups.iter().filter(|name| frame.member.is_in(&name.to_lowercase()) == Some(true));
    map([
        ("id", optional(&frame.envelope.actor_id)),
        ("email", Box::new(email)),
        ("groups", list(groups.map(|name| text(name)))),
    ])
}

fn build<'v>(
    name: &str,
    view: &'v View<'v>,
    listed: &[EntryId],
    fields: &'v BTreeSet<String>,
) -> Result<Boxed<'v>, &'static str> {
    let (frame, envelope) = (view.frame, view.frame.envelope);
    Ok(match name {
        "event" => optional(&envelope.event),
        "tenant" => optional(&envelope.tenant_id),
        "session" => optional(&envelope.session_id),
        "application" => optional(&envelope.application),
        "model" => optional(&envelope.model),
        "metadata" => map(envelope.metadata.iter().map(|(key, value)| (key.as_str(), text(value)))),
        "now" => {
            let now = chrono::DateTime::from_timestamp_millis(frame.now.as_millisecond()).unwrap_or_default();
            Box::new(CelTimestamp::from(now.fixed_offset()))
        }
        "sizeBytes" => count(frame.size),
        "messageCount" => count(frame.messages),
        "calls" => list(view.calls.iter().map(|call| record(fields, |field| call_field(call, field, frame.recall)))),
        "attachments" | "findings" if !frame.is_whole => return Err("the frame was not scanned to its end"),
        "attachments" => list(view.attachments().map(|attachment| {
            record(fields, |field| match field {
                "fileName" => Some(optional(&attachment.location.file)),
                "mediaType" => Some(optional(&attachment.media_type)),
                "sizeBytes" => Some(count(attachment.size)),
                "hasText" => Some(flag(attachment.has_text)),
                _ => None,
            })
        })),
        _ => findings(view, listed, fields)?,
    })
}

/// Each distinct value once for each kind of block that it is in.
fn findings<'v>(
    view: &'v View<'v>,
    listed: &[EntryId],
    fields: &'v BTreeSet<String>,
) -> Result<Boxed<'v>, &'static str> {
    let search = view.frame.search;
    if listed.iter().any(|id| view.frame.facts.is_full(*id, &search.entries[*id])) {
        return Err("10,000 findings or more");
    }
    let mut distinct = HashSet::default();
    let hits = listed.iter().flat_map(|id| view.hits(*id));
    let found = hits.flat_map(|hit| view.values(hit).map(move |value| (&*hit.location, value)));
    let found = found.filter(|(location, value)| distinct.insert((value.fingerprint, location.place as u8)));
    Ok(list(found.map(|(location, value)| {
        record(fields, |field| match field {
            "detector" => Some(text(search.matchers[value.matcher].name)),
            "place" => Some(text(PLACES[location.place as usize])),
            "message" => Some(count(location.message)),
            "tool" => Some(optional(&location.tool)),
            "file" => Some(optional(&location.file)),
            _ => None,
        })
    })))
}

fn call_field<'v>(view: &'v CallView<'v>, field: &str, recall: &Recall<'_>) -> Option<Boxed<'v>> {
    let (sent, info) = (&view.call.sent, &view.call.sent.info);
    let steps = || view.steps().iter();
    let paths_with = |access| {
        let paths = steps().flat_map(|step| step.paths.iter().filter(move |path| step.has_access(path, access)));
        list(paths.map(|path| text(path)))
    };
    Some(match field {
        "name" => optional(&sent.name),
        "provider" => optional(&info.provider),
        "type" => optional(&info.tool_type),
        "toolset" => optional(&info.toolset),
        "origin" => optional(&info.origin),
        "verifiedOrigin" => flag(info.verified_origin),
        "action" => text(view.call.action().map_or("", |action| action.name())),
        "input" if sent.input.is_null() => map([]),
        "input" => json(&sent.input),
        "paths" => list(steps().flat_map(|step| &step.paths).map(|path| text(path))),
        "reads" => paths_with(FileAccess::Read),
        "writes" => paths_with(FileAccess::Write),
        "deletes" => paths_with(FileAccess::Delete),
        "sendsTo" => list(steps().flat_map(|step| &step.recipients).map(|recipient| {
            let named = flag(was_named(recipient, recall) == Some(true));
            map([("name", text(recipient.name().unwrap_or_default())), ("namedByUser", named)])
        })),
        "contexts" => list(steps().flat_map(|step| &step.contexts).map(|context| text(context))),
        "hosts" => list(steps().flat_map(|step| &step.hosts).map(|host| text(host))),
        "programs" => list(steps().flat_map(|step| &step.program).map(|program| text(program))),
        "commands" => {
            let classes = steps().flat_map(|step| &step.risks).flat_map(|risk| [Some(*risk), risk.parent()]).flatten();
            list(classes.map(|class| text(class.name())))
        }
        _ => return None,
    })
}

/// Whole numbers are `int`, so that they compare and add as an author expects.
fn json(value: &Value) -> Boxed<'_> {
    match value {
        Value::Null => Box::new(CelNull),
        Value::Bool(value) => flag(*value),
        Value::Number(number) => match number.as_i64() {
            Some(whole) => count(whole),
            None => Box::new(CelDouble::from(number.as_f64().unwrap_or(f64::NAN))),
        },
        Value::String(value) => text(value),
        Value::Array(items) => list(items.iter().map(json)),
        Value::Object(members) => map(members.iter().map(|(key, value)| (key.as_str(), json(value)))),
    }
}

fn record<'v>(fields: &'v BTreeSet<String>, value: impl Fn(&str) -> Option<Boxed<'v>>) -> Boxed<'v> {
    map(fields.iter().filter_map(|field| Some((field.as_str(), value(field)?))))
}

fn map<'v>(members: impl IntoIterator<Item = (&'v str, Boxed<'v>)>) -> Boxed<'v> {
    let members: HashMap<_, _> = members.into_iter().map(|(key, value)| (CelMapKey::from(key), value)).collect();
    Box::new(CelMap::from(members))
}

fn list<'v>(items: impl Iterator<Item = Boxed<'v>>) -> Boxed<'v> {
    Box::new(CelList::from(items.collect::<Vec<_>>()))
}

fn text(text: &str) -> Boxed<'_> {
    Box::new(CelString::from(text))
}

fn flag<'v>(value: bool) -> Boxed<'v> {
    Box::new(CelBool::from(value))
}

fn optional(value: &Option<String>) -> Boxed<'_> {
    text(value.as_deref().unwrap_or_default())
}

fn count<'v>(count: impl TryInto<i64>) -> Boxed<'v> {
    Box::new(CelInt::from(count.try_into().unwrap_or(i64::MAX)))
}
