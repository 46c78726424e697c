//! A condition on one field of a call's input.
//!
//! One string often holds several things: addresses, URLs, commands. A wildcard must not stand for the neighbours of
//! the one that its author meant, so the string is taken apart and judged as a list is.

use std::{borrow::Cow, sync::LazyLock};

use hookgate_crds as crds;
use hookgate_toolcall::normalize_path;
use regex::Regex;
use serde_json::Value;

use super::{
    compiler::Scope,
    reference::Usage,
    set::{Set, Side},
};
use crate::{
    glob::{GlobKind, Globs},
    lints,
};

type Items<'a> = Box<dyn Iterator<Item = &'a str> + 'a>;

/// One entry of a list of recipients. A display name in quotes may hold a comma.
static RECIPIENT: LazyLock<Regex> = LazyLock::new(|| fixed(r#"(?:"[^"]*"|[^,;\r\n])+"#));
static ADDRESS: LazyLock<Regex> = LazyLock::new(|| fixed(r#"[^\s,;:|<>"()\[\]@]*@[\w-]*(?:\.[\w-]+)*"#));
/// Shell operators that may start another command or write a file, quoted or not. `2>&1` and `>/dev/null` match
/// whole, so that they leave no piece behind.
static OPERATOR: LazyLock<Regex> = LazyLock::new(|| fixed(r"[12]?>(?:&[12]| ?/dev/null)(?:\s|$)|\$\(|[;&|`<>\r\n]"));

#[expect(clippy::expect_used, reason = "the patterns are constants")]
fn fixed(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a valid pattern")
}

/// What a field holds, going by its name and its globs.
#[derive(Clone, Copy)]
enum Reading {
    Command,
    Urls,
    Addresses,
    Text,
}

impl Reading {
    fn of<'a>(field: &str, mut globs: impl Iterator<Item = &'a String> + Clone) -> Self {
        let is_url = |glob: &String| glob.contains("://") && !glob.contains(' ');
        let is_address = |glob: &String| {
            !glob.contains([' ', '/', ':']) && glob.split_once('@').is_some_and(|(_, domain)| domain.contains('.'))
        };
        match field.rsplit('.').next() {
            Some("command" | "commands" | "cmd" | "script") => Self::Command,
            _ if globs.clone().any(is_url) => Self::Urls,
            _ if globs.any(is_address) => Self::Addresses,
            _ => Self::Text,
        }
    }

    fn kind(self) -> GlobKind {
        match self {
            Self::Urls => GlobKind::Url,
            Self::Addresses => GlobKind::Caseless,
            Self::Command | Self::Text => GlobKind::Exact,
        }
    }

    fn items(self, text: &str) -> Items<'_> {
        let is_list_of_words = || text.split([',', '\n']).all(|item| !item.trim().contains(' '));
        let pieces: Items<'_> = match self {
            Self::Command => Box::new(OPERATOR.split(text)),
            Self::Addresses => Box::new(RECIPIENT.find_iter(text).flat_map(|entry| addresses(entry.as_str()))),
            // A comma may be part of a URL.
            Self::Urls if text.matches("://").count() == 1 => Box::new(text.split_whitespace()),
            Self::Urls => Box::new(text.split_whitespace().flat_map(|word| word.split([',', ';']))),
            Self::Text if is_list_of_words() => Box::new(text.split([',', ';', '\n'])),
            Self::Text => Box::new(text.split(';')),
        };
        or_whole(pieces.map(str::trim).filter(|piece| !piece.is_empty()), text)
    }
}

fn addresses(entry: &str) -> Items<'_> {
    or_whole(ADDRESS.find_iter(entry).map(|address| address.as_str()), entry)
}

fn or_whole<'a>(items: impl Iterator<Item = &'a str> + 'a, whole: &'a str) -> Items<'a> {
    let mut items = items.peekable();
    if items.peek().is_some() { Box::new(items) } else { Box::new([whole].into_iter()) }
}

/// Resolves `..`, or `/tmp/*` would fit `/tmp/../etc`.
fn resolved(item: &str) -> Cow<'_, str> {
    let climbs = !item.contains("://") && item.split(['/', '\\']).any(|name| name == "..");
    if climbs { normalize_path(item).into() } else { item.into() }
}

pub(super) struct InputCondition {
    field: String,
    set: Set,
    side: Side,
    reading: Reading,
    /// The globs that spell out several items, such as `cd * && make`, each with their number.
    sequences: Vec<(usize, Globs)>,
}

impl InputCondition {
    /// One item is enough to match, but an exception must cover them all.
    pub(super) fn holds(&self, input: &Value) -> bool {
        let mut values = Vec::new();
        collect(input, &self.field, &mut values);
        match self.side {
            _ if values.iter().all(|value| value.is_empty()) => self.set.holds(None),
            Side::Match => values.iter().any(|value| !value.is_empty() && self.matches(value)),
            Side::Except => values.iter().all(|value| !value.is_empty() && self.covers(value)),
        }
    }

    fn matches(&self, text: &str) -> bool {
        let spans_items = || self.set.holds(Some(text)) && !self.items(text).any(|item| self.set.is_in(&item));
        self.items(text).any(|item| self.set.holds(Some(&item))) || spans_items()
    }

    fn covers(&self, text: &str) -> bool {
        self.items(text).all(|item| self.set.holds(Some(&item))) && !self.set.leaves_out(text)
    }

    fn items<'a>(&self, text: &'a str) -> impl Iterator<Item = Cow<'a, str>> {
        let is_spelt_out =
            |(count, glob): &(usize, Globs)| glob.matches(text) && self.reading.items(text).count() == *count;
        let items: Items<'a> = match self.sequences.iter().any(is_spelt_out) {
            true => Box::new([text].into_iter()),
            false => self.reading.items(text),
        };
        items.map(resolved)
    }
}

/// Numbers and booleans are compared as text, since they sometimes arrive that way. A missing value is empty.
fn collect<'a>(value: &'a Value, field: &str, values: &mut Vec<Cow<'a, str>>) {
    match value {
        Value::Null => values.push("".into()),
        Value::Array(items) => items.iter().for_each(|item| collect(item, field, values)),
        Value::String(text) if field.is_empty() => values.push(text.into()),
        _ if field.is_empty() => values.push(value.to_string().into()),
        _ => {
            let (key, rest) = field.split_once('.').filter(|_| value.get(field).is_none()).unwrap_or((field, ""));
            collect(&value[key], rest, values);
        }
    }
}

impl Scope<'_> {
    pub(super) fn input(&mut self, place: &str, field: &str, spec: &crds::Set, side: Side) -> InputCondition {
        if let Some(advice) = lints::in_input_field(field) {
            self.refuse(place, advice);
        }
        let lists = self.set_lists(place, spec, Usage::Input, side);
        let reading = Reading::of(field, lists.all());
        let is_taken_apart = |glob: &&String| reading.items(glob).next() != Some(glob.as_str());
        let sequence = |glob: &String| (reading.items(glob).count(), Globs::new(reading.kind(), [glob]));
        InputCondition {
            field: field.to_owned(),
            sequences: lists.all().filter(is_taken_apart).map(sequence).collect(),
            set: self.set_of(place, &lists, reading.kind(), side),
            side,
            reading,
        }
    }
}
