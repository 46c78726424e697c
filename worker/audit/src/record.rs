//! The audit record, version 1. The same types write it and read it.
//!
//! Readers skip fields that they do not know, so a field can be added without a new version.

use std::{borrow::Cow, ops::Deref};

pub use hookgate_crds::Outcome;
pub use hookgate_policy::Effect;
use hookgate_policy::steers_display;
use jiff::Timestamp;
use serde::{Deserialize, Serialize, Serializer};

use crate::Pseudonyms;

/// The `kind` of every record, which tells it from other lines of a log.
pub const KIND: &str = "hookgate.verdict";
/// The version of the format.
pub const VERSION: u32 = 1;

/// Shared among a record's matches, so that it stays within what collectors accept.
const MAX_FINDINGS: usize = 256;

/// The most findings that each of this many matches lists.
pub fn findings_per_match(matches: usize) -> usize {
    (MAX_FINDINGS / matches.max(1)).clamp(1, hookgate_policy::MAX_EVIDENCE)
}

/// One verdict, and why it was given. It never holds a matched value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record<'a> {
    /// [`KIND`].
    #[serde(borrow)]
    pub kind: Text<'a>,
    /// [`VERSION`].
    pub version: u32,
    /// When the frame arrived.
    #[serde(serialize_with = "milliseconds")]
    pub time: Timestamp,
    /// The delivery's `webhook-id`. Records that share it are duplicates.
    pub request_id: Text<'a>,
    /// What a denied user is shown, and Anthropic stores.
    pub reference_id: Text<'a>,
    /// What was answered.
    #[serde(with = "lower_case")]
    pub verdict: Outcome,
    /// What would have been answered with nothing in Shadow.
    #[serde(with = "lower_case")]
    pub shadow_verdict: Outcome,
    /// What the person read, unless another server worded it. Found values and the release code are masked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deny_reason: Option<Text<'a>>,
    /// The frame's `type`.
    pub event: Option<Text<'a>>,
    /// The organization.
    pub tenant_id: Option<Text<'a>>,
    /// The user.
    pub actor_id: Option<Text<'a>>,
    /// The user's address, or its pseudonym.
    pub email: Option<Text<'a>>,
    /// The product in use.
    pub application: Option<Text<'a>>,
    /// The model in use.
    pub model: Option<Text<'a>>,
    /// The conversation.
    pub session_id: Option<Text<'a>>,
    /// The HookEndpoint, as `namespace/name`.
    pub endpoint: Option<Text<'a>>,
    /// The pod or host.
    pub worker: Text<'a>,
    /// What let the frame in.
    pub authentication: Authentication,
    /// The rules that ran.
    pub policy_digest: Text<'a>,
    /// The rules with their lists and PolicyExceptions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state_digest: Option<Text<'a>>,
    /// The size of the frame.
    pub body_bytes: u64,
    /// The length of its transcript.
    pub messages: usize,
    /// Attachments that came without text.
    pub uninspected_attachments: usize,
    /// Whether a rule matched because nothing was remembered of the conversation.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub assumed_worst: bool,
    /// Microseconds from the frame's arrival to its verdict.
    pub duration_us: u64,
    /// The rules that matched.
    #[serde(default)]
    pub matches: Vec<Match<'a>>,
    /// What could not be judged.
    #[serde(default)]
    pub errors: Vec<Fault<'a>>,
}

/// A rule that matched.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Match<'a> {
    /// The rule, as `namespace/name`.
    #[serde(borrow)]
    pub rule: Text<'a>,
    /// The revision that ran.
    pub generation: i64,
    /// What came of the match.
    pub effect: Effect,
    /// Whether the rule has `allowExceptions: false`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub refuses_exceptions: bool,
    /// What the rule asks to have happened before: `outsideContent`, `content` or `tool`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub after: Vec<Text<'a>>,
    /// The entry of the rule's `except` that lifted it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exception: Option<Exception<'a>>,
    /// Why the person released it, if it has no findings to say so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub release_reason: Option<Text<'a>>,
    /// What matched, and where.
    #[serde(default)]
    pub findings: Vec<Finding<'a>>,
    /// What exceptions and `ignore.fingerprints` took out, whether or not that lifted the match.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub excused: Vec<Excused<'a>>,
}

/// Findings that were taken out of a match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Excused<'a> {
    /// `PolicyException/NAME` in the rule's namespace, or a field of the rule.
    #[serde(borrow)]
    pub by: Text<'a>,
    /// The exception's `reason`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Text<'a>>,
    /// What it took out.
    #[serde(default)]
    pub findings: Vec<Finding<'a>>,
}

/// An entry of a rule's `except`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exception<'a> {
    /// Its place in that list, from 0.
    pub index: usize,
    /// Its `reason`.
    #[serde(borrow, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Text<'a>>,
}

/// One thing that a rule found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding<'a> {
    /// A detector, a command class, `pattern`, `term`, `record`, `passage`, `send`, `tool` or `attachment`.
    #[serde(borrow)]
    pub detector: Text<'a>,
    /// The message, from 0.
    pub message: usize,
    /// The block within it, from 0.
    pub block: usize,
    /// The kind of block, as a content entry's `in` names it.
    pub place: Text<'a>,
    /// The tool that was called.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<Text<'a>>,
    /// The file that was attached, read or written, or the path that made a call match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<Text<'a>>,
    /// The program that made a call match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub program: Option<Text<'a>>,
    /// The host that made a call match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host: Option<Text<'a>>,
    /// Whom the call would have sent data to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recipient: Option<Text<'a>>,
    /// The cluster, profile, project or workspace that made a call match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<Text<'a>>,
    /// The DataIndex that knew it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<Text<'a>>,
    /// The row of that index's table, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row: Option<u64>,
    /// The document of that index that it was copied from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub document: Option<Text<'a>>,
    /// The server that provides the tool.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<Text<'a>>,
    /// The line, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// A keyed hash of the value, which a PolicyException and `ignore.fingerprints` accept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<Text<'a>>,
    /// The entry of `match.content` that found it, from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<usize>,
    /// Why the person released it, with found values masked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub release_reason: Option<Text<'a>>,
}

/// Something that could not be judged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fault<'a> {
    /// `unreadable`, `deadline`, `overload`, `panic`, `expression`, `external` or `memory`.
    #[serde(borrow)]
    pub cause: Text<'a>,
    /// The rule concerned, if it was one rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<Text<'a>>,
    /// Kinds and offsets, never content.
    pub detail: Text<'a>,
    /// Whether `onError` made it a denial.
    pub denies: bool,
}

/// What let a frame in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Authentication {
    /// A valid signature.
    Signature,
    /// The rotation token, during a rotation window.
    RotationToken,
}

/// A string that is borrowed from its source where it can be.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Text<'a>(#[serde(borrow)] pub Cow<'a, str>);

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<'a, T: Into<Cow<'a, str>>> From<T> for Text<'a> {
    fn from(text: T) -> Self {
        Self(text.into())
    }
}

/// What a person's rows are filed under: their address in lower case, or its pseudonym, or else their actor id.
pub fn person<'a>(email: Option<&str>, actor_id: Option<&'a str>) -> Option<Cow<'a, str>> {
    email.filter(|email| !email.is_empty()).map(|email| email.to_lowercase().into()).or(actor_id.map(Cow::from))
}

impl Finding<'_> {
    /// Its place in a data index, as in `customers, row 12`.
    pub fn indexed(&self) -> Option<String> {
        let index = self.index.as_deref()?;
        Some(match (self.row, self.document.as_deref()) {
            (Some(row), _) => format!("{index}, row {row}"),
            (None, Some(document)) => format!("{index}, {document}"),
            (None, None) => index.to_owned(),
        })
    }
}

impl Record<'_> {
    /// The [`person`] whose frame it was.
    pub fn person(&self) -> Option<Cow<'_, str>> {
        person(self.email.as_deref(), self.actor_id.as_deref())
    }

    /// Appends the record as one line of JSON, newline included.
    pub(crate) fn write_line(&self, pseudonyms: Option<&Pseudonyms>, out: &mut Vec<u8>) {
        let start = out.len();
        let written = match pseudonyms {
            Some(pseudonyms) => pseudonyms.write_json(out, self),
            None => serde_json::to_writer(&mut *out, self),
        };
        written.expect("a record has only string keys, and a Vec takes every write");
        // JSON lets C1 and direction controls stand as they are, but these lines are read on terminals.
        if !out[start..].is_ascii() {
            let json = out.split_off(start);
            out.extend_from_slice(spell_out_controls(&String::from_utf8_lossy(&json)).as_bytes());
        }
        out.push(b'\n');
    }
}

/// Writes control, line-breaking and direction-changing characters as JSON's `\uXXXX`.
pub fn spell_out_controls(text: &str) -> Cow<'_, str> {
    if !text.contains(steers_display) {
        return Cow::Borrowed(text);
    }
    let mut spelled = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if steers_display(c) { spelled.push_str(&format!("\\u{:04x}", u32::from(c))) } else { spelled.push(c) }
    }
    Cow::Owned(spelled)
}

/// A fixed number of digits lets records be sorted as text.
fn milliseconds<S: Serializer>(time: &Timestamp, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&format_args!("{time:.3}"))
}

/// Records spell a verdict as the protocol does, and not as resources do.
pub(crate) mod lower_case {
    use hookgate_crds::Outcome;
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub(crate) fn serialize<S: Serializer>(verdict: &Outcome, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(if *verdict == Outcome::Deny { "deny" } else { "allow" })
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Outcome, D::Error> {
        match &*super::Text::deserialize(deserializer)? {
            "allow" => Ok(Outcome::Allow),
            "deny" => Ok(Outcome::Deny),
            other => Err(D::Error::unknown_variant(other, &["allow", "deny"])),
        }
    }
}
