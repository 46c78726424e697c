//! What a rule's test stands for: its frames, and stand-ins for lists, groups and indexes.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use hookgate_bundle::{Group, GroupsPart};
use hookgate_crds::{RuleTest, TestCall, TestTurn};
use hookgate_index::Index;
use hookgate_protocol::{Envelope, PROMPT, TOOL_CALL, compose};
use serde_json::{Value, json};

use crate::{Dependency, Groups, Knowledge, problem::unknown, vocabulary::detectors};

/// The most that samples may make of a test's frame.
const MAX_FRAME_BYTES: usize = 4 << 20;
/// The id of an actor who is known only by their groups.
const MEMBER: &str = "member";

/// Stands in for the lists that a rule takes from Secrets.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Lists<'a> {
    by_name: &'a BTreeMap<String, Vec<String>>,
    others: &'a [String],
}

impl<'a> Lists<'a> {
    pub(super) const NONE: Self = Self { by_name: &BTreeMap::new(), others: &[] };

    pub(super) fn of(test: &'a RuleTest) -> Self {
        Self { by_name: &test.lists, others: &test.terms }
    }

    pub(super) fn named(self, name: &str) -> &'a [String] {
        // A list that may be empty is first looked up under `Reference::emptied_name`.
        self.by_name.get(name.split('/').next().unwrap_or(name)).map_or(self.others, Vec::as_slice)
    }
}

/// The frames to judge, in order. The last one's verdict counts. For a rule that uses the conversation memory, a prompt
/// with the test's history comes before it, in the same session.
pub(super) fn frames(test: &RuleTest, uses_memory: bool) -> Result<Vec<String>, String> {
    let frame = |event: &str, messages| {
        compose::frame(&Envelope { event: Some(event.to_owned()), ..Envelope::default() }, messages)
    };
    let mut history = Vec::new();
    for (index, turn) in test.history.iter().enumerate() {
        history.extend(messages(turn, index).map_err(|fault| format!("in history[{index}]: {fault}"))?);
    }
    let mut last = match (&test.text, &test.tool_call, &test.frame) {
        (Some(text), None, None) => {
            history.push(said("user", text));
            frame(PROMPT, std::mem::take(&mut history))
        }
        (None, Some(call), None) => frame(TOOL_CALL, vec![called("test", call)]),
        (None, None, Some(frame)) if frame.is_object() => frame.clone(),
        _ => return Err("give exactly one of text, toolCall and frame".to_owned()),
    };
    let member = Some(MEMBER.to_owned()).filter(|_| !test.groups.is_empty() && !last["actor"]["id"].is_string());
    for (parent, key, value) in [
        ("actor", "id", &member),
        ("actor", "email_address", &test.email),
        ("source", "application", &test.application),
    ] {
        if let Some(value) = value {
            let mut members = last[parent].as_object().cloned().unwrap_or_default();
            members.insert(key.to_owned(), json!(value));
            last[parent] = members.into();
        }
    }
    if let Some(model) = &test.model {
        last["model"] = json!(model);
    }
    if !uses_memory {
        return Ok(vec![with_samples(&last.to_string())?]);
    }
    if !last["session_id"].is_string() {
        last["session_id"] = json!("test");
    }
    let mut before = last.clone();
    (before["type"], before["messages"]) = (json!(PROMPT), history.into());
    [before, last].iter().map(|frame| with_samples(&frame.to_string())).collect()
}

fn messages(turn: &TestTurn, index: usize) -> Result<Vec<Value>, &'static str> {
    Ok(match (&turn.user, &turn.assistant, &turn.tool_call, &turn.result, &turn.message) {
        (Some(text), None, None, None, None) => vec![said("user", text)],
        (None, Some(text), None, None, None) => vec![said("assistant", text)],
        (None, None, Some(call), result, None) => {
            let id = format!("history-{index}");
            let result = compose::tool_result(&id, &call.name, result.as_deref().unwrap_or_default());
            vec![called(&id, call), compose::message("user", vec![result])]
        }
        (None, None, None, None, Some(message)) => vec![message.clone()],
        _ => return Err("give exactly one of user, assistant, message, and toolCall with its result"),
    })
}

fn said(role: &str, text: &str) -> Value {
    compose::message(role, vec![compose::text(text)])
}

fn called(id: &str, call: &TestCall) -> Value {
    let info = call.info.clone().unwrap_or_else(|| json!({"type": "client"}));
    let input = call.input.clone().unwrap_or_else(|| json!({}));
    compose::message("assistant", vec![compose::tool_use(id, &call.name, input, Some(info))])
}

/// The groups and indexes that a rule names, as the test has them.
pub(super) fn knowledge(test: &RuleTest, dependencies: &BTreeSet<Dependency>) -> Result<Knowledge, String> {
    let actor = test.frame.as_ref().and_then(|frame| frame["actor"]["id"].as_str()).unwrap_or(MEMBER);
    let named = dependencies.iter().filter_map(Dependency::group).map(|name| (name.to_owned(), Group::default()));
    let mut groups = BTreeMap::from_iter(named);
    for name in &test.groups {
        groups.entry(name.clone()).or_default().members.insert(actor.to_owned());
    }
    let documents = test.documents.iter().enumerate().map(|(index, text)| (format!("documents[{index}]"), text));
    let documents = Vec::from_iter(documents);
    let mut indexes = BTreeMap::new();
    for dependency in dependencies {
        let (name, field, index) = match dependency {
            Dependency::Table(name) if !test.rows.is_empty() => (name, "rows", Index::of_rows(&test.rows)),
            Dependency::Documents(name) if !documents.is_empty() => {
                (name, "documents", Index::of_documents(&documents))
            }
            _ => continue,
        };
        indexes.insert(name.clone(), Arc::new(index.map_err(|error| format!("in its {field}: {error}"))?));
    }
    Ok(Knowledge { groups: Arc::new(Groups::new(&GroupsPart { groups })), indexes })
}

/// Refuses a stand-in for a list that the rule does not name, which would be ignored.
pub(super) fn check_lists<'a>(test: &RuleTest, named: impl Iterator<Item = &'a str> + Clone) -> Result<(), String> {
    let stray = test.lists.keys().find(|name| named.clone().all(|known| known != *name));
    stray.map_or(Ok(()), |name| Err(format!("in its lists: {}", unknown("list", name, named))))
}

/// Replaces each `{sample:DETECTOR}` in a frame's JSON with a made-up value, so that none has to be written in Git.
fn with_samples(frame: &str) -> Result<String, String> {
    let mut random = fastrand::Rng::with_seed(0);
    let mut pieces = frame.split("{sample:");
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let Some((name, rest)) = piece.split_once('}').filter(|(name, _)| !name.contains(['"', '*'])) else {
            return Err("a sample names one detector, as in {sample:secret/github}".to_owned());
        };
        let sample = detectors(name.trim())?.first().map(|detector| detector.sample(&mut random).text);
        let quoted = json!(sample.unwrap_or_default()).to_string();
        filled.extend([&quoted[1..quoted.len() - 1], rest]);
        if filled.len() > MAX_FRAME_BYTES {
            return Err(format!("with its samples, it is larger than {} MiB", MAX_FRAME_BYTES >> 20));
        }
    }
    Ok(filled)
}
