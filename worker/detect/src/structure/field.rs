//! Reads one field of a record, whatever the language: `"key": "value"`, `key: value`, `key = value`, `key="value"`,
//! `<key>value</key>`, `key | value` or `--key value`.

use std::ops::Range;

use super::value::{is_quote, string_end, trim};
use crate::text::{byte_at, count_before, count_from, line_end};

const LONGEST_KEY: usize = 48;
pub(super) const WIDEST_PADDING: usize = 64;

pub(super) struct Field {
    pub key: Range<usize>,
    /// With its quotes. It is empty where the value is a record or a list.
    pub value: Range<usize>,
    pub end: usize,
}

pub(super) fn in_key(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii() || matches!(byte, b'_' | b'-' | b'.')
}

pub(super) fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

pub(super) fn skip_blanks(text: &[u8], at: usize) -> usize {
    at + count_from(text, at, WIDEST_PADDING, is_blank)
}

/// The column of a field that is the first thing on its line, apart from a YAML list's dash.
pub(super) fn indentation(text: &[u8], start: usize) -> Option<usize> {
    let width = count_before(text, start, WIDEST_PADDING, |byte| is_blank(byte) || *byte == b'-');
    matches!(text[..start - width], [] | [.., b'\n']).then_some(width)
}

/// The field that starts at `start`.
pub(super) fn read(text: &[u8], start: usize) -> Option<Field> {
    let first = byte_at(text, start);
    let key_start = start + usize::from(is_quote(first) || first == b'<' || first == b':');
    let key = key_start..key_start + count_from(text, key_start, LONGEST_KEY, in_key);
    if key.is_empty() {
        return None;
    } else if first == b'<' {
        return element(text, key);
    }
    let key_end = key.end + usize::from(is_quote(first) && byte_at(text, key.end) == first);
    let sign = skip_blanks(text, key_end);
    let value = match text[sign..] {
        [b'=', b'>', ..] => skip_blanks(text, sign + 2),
        [b':' | b'=' | b'|', ..] => skip_blanks(text, sign + 1),
        // A flag with no value.
        [b'-', b'-', ..] if first == b'-' => return Some(Field { key, value: key_end..key_end, end: key_end }),
        _ if first == b'-' && sign > key_end => sign,
        _ => return None,
    };
    let end = match byte_at(text, value) {
        b'{' | b'[' => return Some(Field { key, value: value..value, end: nested_end(text, value)? }),
        quote if is_quote(quote) => string_end(text, value)?,
        // YAML's block scalar.
        b'|' | b'>' if matches!(text[value + 1..], [b'\n', ..] | [b'-', b'\n', ..]) => {
            let next_line = line_end(text, value) + 1;
            let end = line_end(text, next_line);
            return Some(Field { key, value: next_line..end, end });
        }
        _ => {
            let is_word = first == b'-' || (text[sign] == b'=' && value == key_end + 1);
            let is_inline = is_quote(first) || indentation(text, start).is_none();
            let goes_on = |byte: &u8| match byte {
                b'\n' => false,
                b' ' => !is_word,
                b',' | b'}' | b')' => !is_inline,
                _ => true,
            };
            value + count_from(text, value, usize::MAX, goes_on)
        }
    };
    Some(Field { key, value: trim(text, value..end), end })
}

fn element(text: &[u8], key: Range<usize>) -> Option<Field> {
    let start = key.end + memchr::memchr(b'>', &text[key.end..])? + 1;
    if text[..start].ends_with(b"/>") {
        return Some(Field { key, value: start..start, end: start });
    }
    let closing = start + memchr::memchr(b'<', &text[start..])?;
    let end = closing + memchr::memchr(b'>', &text[closing..])? + 1;
    (text[closing + 1] == b'/').then_some(Field { key, value: start..closing, end })
}

/// The end of the record or list that opens at `at`.
fn nested_end(text: &[u8], mut at: usize) -> Option<usize> {
    let mut depth = 0;
    loop {
        match text.get(at)? {
            b'"' => at = string_end(text, at)? - 1,
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth == 1 => return Some(at + 1),
            b'}' | b']' => depth -= 1,
            _ => {}
        }
        at += 1;
    }
}
