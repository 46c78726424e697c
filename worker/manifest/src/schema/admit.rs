//! What the API server does to an object, in its order: drop nulls, fill in defaults, validate.

use std::{fmt::Write, sync::LazyLock};

use hookgate_policy::{Problem, suggestion};
use serde_json::{Map, Value};

use super::{
    model::{Format, Schema, Type},
    pattern::Pattern,
};

/// A longer value is not repeated in a message.
const MAX_QUOTED_BYTES: usize = 80;

static DATE_TIME: LazyLock<Pattern> = LazyLock::new(|| {
    r"^[0-9]{4}-[0-9]{2}-[0-9]{2}[Tt][0-9:]{6}[0-5][0-9]([.,][0-9]+)?([Zz]|[+-][0-9]{2}:[0-9]{2})$".to_owned().into()
});

pub(super) fn admit(root: &Schema, object: &mut Value) -> Vec<Problem> {
    let mut walk = Walk { root, path: String::new(), problems: Vec::new() };
    walk.value(root, object);
    walk.problems
}

struct Walk<'a> {
    root: &'a Schema,
    path: String,
    problems: Vec<Problem>,
}

impl Walk<'_> {
    fn refuse(&mut self, message: impl Into<String>) {
        self.problems.push(Problem::new(self.path.trim_start_matches('.'), message));
    }

    fn within(&mut self, step: std::fmt::Arguments<'_>, work: impl FnOnce(&mut Self)) {
        let length = self.path.len();
        let _ = self.path.write_fmt(step);
        work(self);
        self.path.truncate(length);
    }

    fn value(&mut self, schema: &Schema, value: &mut Value) {
        let known_problems = self.problems.len();
        match (schema.kind, &mut *value) {
            (Some(Type::Object), Value::Object(members)) => self.object(schema, members),
            (Some(Type::Array), Value::Array(items)) => self.list(schema, items),
            (Some(Type::String), Value::String(text)) => self.text(schema, text),
            (Some(Type::Integer), Value::Number(number)) if number.is_i64() => {
                self.integer(schema, number.as_f64().unwrap_or_default());
            }
            (Some(Type::Boolean), Value::Bool(_)) => {}
            (_, found) if schema.is_int_or_string && (found.is_i64() || found.is_string()) => {}
            (None, _) if schema.takes_any_field => {}
            (_, found) => self.refuse(wrong_type(schema, found)),
        }
        // After a misspelt field, these would only say that it is missing.
        if self.problems.len() == known_problems {
            for validation in schema.validations.iter().filter(|validation| !validation.holds(value)) {
                self.refuse(&validation.message);
            }
        }
    }

    fn object(&mut self, schema: &Schema, members: &mut Map<String, Value>) {
        let schema_of = |name: &str| schema.properties.get(name).or(schema.additional_properties.as_deref());
        members.retain(|name, member| !member.is_null() || schema_of(name).is_none());
        for (name, default) in schema.properties.iter().filter_map(|(name, it)| Some((name, it.default.as_ref()?))) {
            members.entry(name).or_insert_with(|| default.clone());
        }
        self.size(schema, members.len(), "fields");
        let mut meant = Vec::new();
        for (name, member) in members.iter_mut() {
            self.within(format_args!(".{name}"), |walk| {
                if let Some(names) = &schema.property_names {
                    walk.text(names, name);
                }
                match schema_of(name) {
                    Some(inner) => walk.value(inner, member),
                    None if schema.takes_any_field => {}
                    None => meant.extend(walk.unknown_field(schema, name)),
                }
            });
        }
        for name in schema.required.iter().filter(|name| !members.contains_key(*name) && !meant.contains(&&***name)) {
            self.within(format_args!(".{name}"), |walk| walk.refuse(format!("{name} is required")));
        }
    }

    /// Gives the field that was probably meant.
    fn unknown_field<'s>(&mut self, schema: &'s Schema, name: &str) -> Option<&'s str> {
        let known: Vec<_> = schema.properties.keys().map(String::as_str).collect();
        let nearest = suggestion(name, known.iter().copied());
        let is_slip = nearest.is_some_and(|nearest| strsim::osa_distance(&nearest.to_lowercase(), name) <= 2);
        let advice = match (nearest, home_of(self.root, name).filter(|_| !is_slip)) {
            (_, Some(home)) => format!("it belongs under {home}"),
            (Some(nearest), None) => format!("did you mean {nearest:?}?"),
            (None, None) if known.is_empty() => "this takes no fields".to_owned(),
            (None, None) => format!("use one of {}", known.join(", ")),
        };
        self.refuse(format!("unknown field {}; {advice}", quoted(name)));
        nearest
    }

    fn list(&mut self, schema: &Schema, items: &mut [Value]) {
        self.size(schema, items.len(), "items");
        let Some(inner) = &schema.items else { return };
        for (index, item) in items.iter_mut().enumerate() {
            self.within(format_args!("[{index}]"), |walk| walk.value(inner, item));
        }
    }

    fn text(&mut self, schema: &Schema, text: &str) {
        if !schema.choices.is_empty() && !schema.choices.iter().any(|choice| choice == text) {
            let advice = match suggestion(text, schema.choices.iter().map(String::as_str)) {
                Some(nearest) => format!("did you mean {nearest:?}?"),
                None => format!("use one of {}", schema.choices.join(", ")),
            };
            self.refuse(format!("unknown value {}; {advice}", quoted(text)));
        } else if schema.pattern.as_ref().is_some_and(|pattern| !pattern.fits(text))
            || matches!(schema.format, Some(Format::DateTime)) && !DATE_TIME.fits(text)
        {
            self.refuse(format!("expected {}", expected(schema)));
        } else {
            self.size(schema, text.chars().count(), "characters");
        }
    }

    fn integer(&mut self, schema: &Schema, number: f64) {
        let (least, most) = match schema.format {
            Some(Format::Int32) => (i32::MIN.into(), i32::MAX.into()),
            _ => (f64::MIN, f64::MAX),
        };
        match (schema.minimum.unwrap_or(least), schema.maximum.unwrap_or(most)) {
            (least, _) if number < least => self.refuse(format!("must be at least {least}")),
            (_, most) if number > most => self.refuse(format!("must be at most {most}")),
            _ => {}
        }
    }

    fn size(&mut self, schema: &Schema, size: usize, unit: &str) {
        match schema.max_size {
            _ if size == 0 && schema.min_size > 0 => self.refuse("must not be empty"),
            _ if size < schema.min_size => self.refuse(format!("needs at least {} {unit}", schema.min_size)),
            Some(most) if size > most => self.refuse(format!("has {size} {unit}; the limit is {most}")),
            _ => {}
        }
    }
}

fn quoted(text: &str) -> String {
    let shown = &text[..text.floor_char_boundary(MAX_QUOTED_BYTES)];
    format!("{shown:?}{}", if shown.len() < text.len() { "…" } else { "" })
}

/// The shallowest place that has a field of this name, for one that is indented wrongly.
fn home_of(root: &Schema, name: &str) -> Option<String> {
    let mut queue = std::collections::VecDeque::from([(String::new(), root)]);
    while let Some((path, schema)) = queue.pop_front() {
        if schema.properties.contains_key(name) {
            return Some(path.strip_prefix('.').unwrap_or("the document's top level").to_owned());
        }
        queue.extend(schema.items.as_deref().map(|items| (format!("{path}[]"), items)));
        queue.extend(schema.properties.iter().map(|(field, inner)| (format!("{path}.{field}"), inner)));
    }
    None
}

fn expected(schema: &Schema) -> String {
    match (schema.kind, &schema.pattern, schema.format) {
        (_, Some(pattern), _) => pattern.in_words(),
        (_, _, Some(Format::DateTime)) => "a time with its zone, such as \"2027-03-01T00:00:00Z\"".to_owned(),
        _ if !schema.choices.is_empty() => format!("one of {}", schema.choices.join(", ")),
        (Some(Type::Object), ..) if !schema.properties.is_empty() => {
            format!("a mapping with fields among {}", Vec::from_iter(schema.properties.keys().cloned()).join(", "))
        }
        (Some(Type::Object), ..) => "a mapping".to_owned(),
        (Some(Type::Array), ..) => "a list".to_owned(),
        (Some(Type::String), ..) => "text".to_owned(),
        (Some(Type::Integer), ..) => "a whole number".to_owned(),
        (Some(Type::Boolean), ..) => "true or false".to_owned(),
        (None, ..) => "a whole number or text".to_owned(),
    }
}

fn wrong_type(schema: &Schema, found: &Value) -> String {
    let advice = match (schema.kind, found) {
        (Some(Type::Array), Value::Object(_)) => "; start each item with `- `",
        (Some(Type::Array), _) => "; put it in [brackets]",
        (Some(Type::String), Value::Bool(_)) => "; quote it, since YAML takes yes, no, on, off, y and n for booleans",
        (Some(Type::String), Value::Number(_)) if schema.pattern.is_none() && schema.choices.is_empty() => "; quote it",
        (Some(Type::String), Value::Object(_)) => "; quote text that holds \": \" or starts with {",
        (Some(Type::Integer | Type::Boolean), Value::String(_)) => "; write it without quotes or a unit",
        _ => "",
    };
    let found = match found {
        Value::Null => "nothing",
        Value::Bool(_) => "a boolean",
        Value::Number(_) => "a number",
        Value::String(_) => "text",
        Value::Array(_) => "a list",
        Value::Object(_) => "a mapping",
    };
    format!("expected {}, found {found}{advice}", expected(schema))
}
