//! A name in one field of a record and its value in another, as in `{"Name": "db_password", "Value": "…"}`.
//!
//! The text around a label is seldom a whole document, so no parser for JSON or YAML would take it. The reader starts at
//! the label's own field and walks from field to field, forwards and then backwards, until the record ends: at a
//! bracket, a blank line, a change of indentation, or a second field with the same key.

use std::ops::Range;

use super::field::{self, Field, WIDEST_PADDING, in_key, indentation, is_blank, skip_blanks};
use super::value::{Pair, Value, is_quote};
use crate::text::{WordList, byte_at, byte_before, count_before, count_from, line_end, line_start};

/// How far from the label its value may be.
const REACH: usize = 4096;
/// How many fields or lines may stand between the two.
const MOST_FIELDS: usize = 24;
const LONGEST_NAME: usize = 96;

/// Words in the key of a field that says what the record's value is.
static NAME_WORDS: WordList = WordList::new(
    "name key label field variable var env setting param parameter property attribute secret nome nombre nom chave clave campo",
);
static TYPE_WORDS: WordList = WordList::new("type kind scheme system tipo tp typ art tipi turu");
/// The last word in the key of the field that holds the value.
static VALUE_WORDS: WordList = WordList::new("value val valor valeur valore wert deger string default content");
/// Beside a type, the value's key may also be made of these, as `documentNumber` is.
static DOCUMENT_WORDS: WordList = WordList::new(
    "number num no nr numero número nummer nro id identifier identity identification identificacion document documento \
    doc dokument belge kimlik tax national de",
);

/// The field that holds the label.
struct Naming<'a> {
    start: usize,
    key: &'a [u8],
    is_type: bool,
}

/// The value of the record that the label names.
///
/// The label is either in the value of a field such as `name`, `ParameterKey` or `documentType`, or it is in the key of
/// the whole record, as in Terraform's `"db_password": {"sensitive": true, "value": "…"}`.
pub(crate) fn sibling(text: &[u8], label: Range<usize>) -> Option<Pair> {
    let in_name = |byte: &u8| in_key(byte) || *byte == b'/';
    let word_end = label.end + count_from(text, label.end, LONGEST_NAME, in_name);
    let text = &text[..text.len().min(word_end + REACH)];
    let word_start = || label.start - count_before(text, label.start, LONGEST_NAME, in_name);
    if let Some((fields, column)) = nested_record(text, word_end, word_start) {
        return Some(Pair { name: word_start()..word_end, value: value_after(text, fields, column, None)? });
    }
    let (naming, name_start) = naming_field(text, word_start())?;
    let own = field::read(text, naming.start)?;
    // `name: X, value: Y` on a line of its own is two fields.
    let is_cut = !is_quote(byte_at(text, own.value.start)) && byte_at(text, word_end) == b',';
    let (name, after) = if is_cut { (name_start..word_end, word_end) } else { (own.value, own.end) };
    let name = Value::in_cell(text, name).filter(|name| name.span.len() <= LONGEST_NAME)?.span;
    let column = indentation(text, naming.start);
    let value = value_after(text, after, column, Some(&naming)).or_else(|| match column {
        Some(column) => value_above(text, &naming, column),
        None => value_before(text, &naming),
    })?;
    (name.start <= label.start && label.start < name.end).then_some(Pair { name, value })
}

/// Where the fields start, and in which column, if a record follows the key that ends at `key_end`.
#[inline]
fn nested_record(text: &[u8], key_end: usize, key_start: impl Fn() -> usize) -> Option<(usize, Option<usize>)> {
    let is_quoted = is_quote(byte_at(text, key_end));
    let sign = skip_blanks(text, key_end + usize::from(is_quoted));
    let has_sign = matches!(byte_at(text, sign), b':' | b'=');
    let opening = if has_sign { skip_blanks(text, sign + 1) } else { sign };
    match byte_at(text, opening) {
        b'{' if has_sign || is_quoted => Some((opening + 1, None)),
        b'\n' if has_sign => {
            let inner = count_from(text, opening + 1, WIDEST_PADDING, is_blank);
            (inner > indentation(text, key_start())?).then_some((opening, Some(inner)))
        }
        _ => None,
    }
}

/// The field whose value has a word that starts at `start`, if its key says that it names something. Also where its
/// value starts.
#[inline]
fn naming_field(text: &[u8], mut start: usize) -> Option<(Naming<'_>, usize)> {
    // The label may be the second or third word of the name.
    for _ in 0..3 {
        let opening = start - usize::from(is_quote(byte_before(text, start, 1)));
        let gap = opening - count_before(text, opening, WIDEST_PADDING, is_blank);
        let word = count_before(text, gap, LONGEST_NAME, in_key);
        let sign = match text[..gap] {
            [.., b'=', b'>'] => 2,
            [.., b':' | b'=' | b'>' | b'|'] => 1,
            _ if word > 0 && text[gap - word] == b'-' => 0,
            _ if word > 0 && gap + 1 == start => {
                start = gap - word;
                continue;
            }
            _ => return None,
        };
        let closing = gap - sign - count_before(text, gap - sign, WIDEST_PADDING, is_blank);
        let key_end = closing - usize::from(is_quote(byte_before(text, closing, 1)));
        let key = key_end - count_before(text, key_end, LONGEST_NAME, in_key)..key_end;
        let is_marked = matches!(byte_before(text, key.start, 1), b'"' | b'\'' | b'<');
        let (field_start, key) = (key.start - usize::from(is_marked), &text[key]);
        let is_type = words(key).any(|word| TYPE_WORDS.has(word));
        let is_naming = is_type || words(key).last().is_some_and(|word| NAME_WORDS.has(word));
        return is_naming.then_some((Naming { start: field_start, key, is_type }, start));
    }
    None
}

/// The words of `snake_case`, `kebab-case` or `camelCase`.
fn words(key: &[u8]) -> impl Iterator<Item = &[u8]> {
    let parts = key.split(|byte| matches!(byte, b'_' | b'-' | b'.'));
    parts.flat_map(|part| part.chunk_by(|one, next| !(one.is_ascii_lowercase() && next.is_ascii_uppercase())))
}

fn holds_value(text: &[u8], field: &Field, naming: Option<&Naming<'_>>) -> bool {
    let key = &text[field.key.clone()];
    let is_document = || !key.eq_ignore_ascii_case(b"id") && words(key).all(|word| DOCUMENT_WORDS.has(word));
    words(key).last().is_some_and(|word| VALUE_WORDS.has(word))
        || (naming.is_some_and(|it| it.is_type) && is_document())
}

fn repeats(text: &[u8], field: &Field, naming: &Naming<'_>) -> bool {
    text[field.key.clone()] == *naming.key
}

/// Searches the fields from `at` on. Those that start a line must start it in `column`, if there is one.
fn value_after(text: &[u8], mut at: usize, column: Option<usize>, naming: Option<&Naming<'_>>) -> Option<Value> {
    for _ in 0..MOST_FIELDS {
        at += count_from(text, at, WIDEST_PADDING, |byte| is_blank(byte) || b",;\\".contains(byte));
        if byte_at(text, at) == b'\n' {
            let indented = count_from(text, at + 1, WIDEST_PADDING, is_blank);
            at += 1 + indented;
            match column {
                Some(column) if indented < column => return None,
                // This line belongs to the field before.
                Some(column) if indented > column || text[at..].starts_with(b"- ") => {
                    at = line_end(text, at);
                    continue;
                }
                _ => {}
            }
        }
        let field = field::read(text, at).filter(|field| !naming.is_some_and(|naming| repeats(text, field, naming)))?;
        if holds_value(text, &field, naming) {
            return Value::in_cell(text, field.value);
        }
        at = field.end;
    }
    None
}

/// Searches the lines above a field that starts its line in `column`.
fn value_above(text: &[u8], naming: &Naming<'_>, column: usize) -> Option<Value> {
    let floor = naming.start.saturating_sub(REACH);
    let (mut line, mut value) = (naming.start - column, None);
    for _ in 0..MOST_FIELDS {
        // A list's dash opens the record.
        if line <= floor || text[line..line + column].contains(&b'-') {
            break;
        }
        line = floor + line_start(&text[floor..], line - 1 - floor);
        let indented = count_from(text, line, WIDEST_PADDING, |byte| is_blank(byte) || *byte == b'-');
        if indented < column || text[line + indented] == b'\n' {
            break;
        }
        match field::read(&text[..naming.start], line + column).filter(|_| indented == column) {
            // Records with nothing between them: what was passed belongs to the one before.
            Some(field) if repeats(text, &field, naming) => return None,
            Some(field) if value.is_none() && holds_value(text, &field, Some(naming)) => value = Some(field.value),
            _ => {}
        }
    }
    Value::in_cell(text, value?)
}

/// Searches the fields between the record's opening and a field in the middle of a line.
fn value_before(text: &[u8], naming: &Naming<'_>) -> Option<Value> {
    let (mut depth, mut is_quoted, mut fields) = (0, false, 0);
    let mut start = naming.start;
    while start > naming.start.saturating_sub(REACH) && fields < MOST_FIELDS {
        match text[start - 1] {
            b'"' if byte_before(text, start, 2) != b'\\' => is_quoted = !is_quoted,
            b'\n' => break,
            _ if is_quoted => {}
            b'{' | b'(' | b'[' | b'<' if depth == 0 => break,
            b'{' | b'(' | b'[' => depth -= 1,
            b'}' | b')' | b']' => depth += 1,
            b':' | b'=' => fields += 1,
            _ => {}
        }
        start -= 1;
    }
    // A tag's name or a command's words come before the first field.
    let before = &text[..naming.start];
    let starts = std::iter::successors(Some(skip_blanks(before, start)), |&at| {
        let word = count_from(before, at, LONGEST_NAME, in_key);
        (word > 0).then(|| skip_blanks(before, at + word))
    });
    let first = starts.take(6).find(|&at| field::read(before, at).is_some())?;
    value_after(before, first, None, Some(naming))
}
