//! A value without the padding and quotes around it.

use std::ops::Range;

/// How databases, pandas and spreadsheets write that there is no value.
const NULLS: [&str; 12] = ["null", "nan", "none", "nil", "na", "n/a", "<na>", "#n/a", "\\n", "-", "(null)", "<null>"];

/// A value. Its span is never empty.
pub(crate) struct Value {
    pub span: Range<usize>,
    pub quoted: bool,
}

/// A value and its name.
pub(crate) struct Pair {
    /// The whole cell or string that holds the label, without quotes, such as `/shop/prod/db_password`.
    pub name: Range<usize>,
    pub value: Value,
}

impl Value {
    /// What a cell holds, unless it is empty or null.
    pub(super) fn in_cell(text: &[u8], cell: Range<usize>) -> Option<Value> {
        let Range { start, end } = trim(text, cell);
        let (opening, closing) = match text[start..end] {
            [open @ (b'"' | b'\'' | b'`'), .., close] if open == close => (1, 1),
            // Excel's `="0123"` keeps leading zeros, and SQL's `N'…'` and `E'…'` are kinds of string.
            [b'=', b'"', .., b'"'] | [b'N' | b'E', b'\'', .., b'\''] => (2, 1),
            [b'*', b'*', .., b'*', b'*'] => (2, 2),
            _ => (0, 0),
        };
        let span = trim(text, start + opening..end - closing);
        (!span.is_empty() && !is_null(&text[span.clone()])).then_some(Value { span, quoted: closing == 1 })
    }
}

fn is_null(written: &[u8]) -> bool {
    written.len() <= 6 && NULLS.iter().any(|null| written.eq_ignore_ascii_case(null.as_bytes()))
}

pub(super) fn trim(text: &[u8], span: Range<usize>) -> Range<usize> {
    let start = span.end - text[span.clone()].trim_ascii_start().len();
    start..start + text[start..span.end].trim_ascii_end().len()
}

pub(super) fn is_quote(byte: u8) -> bool {
    matches!(byte, b'"' | b'\'' | b'`')
}

/// Where the string that opens at `opening` ends, after its closing quote. A backslash escapes the next byte.
pub(super) fn string_end(text: &[u8], opening: usize) -> Option<usize> {
    let mut at = opening + 1;
    loop {
        at += memchr::memchr2(text[opening], b'\\', text.get(at..)?)?;
        if text[at] != b'\\' {
            return Some(at + 1);
        }
        at += 2;
    }
}
