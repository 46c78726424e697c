//! Splits one row into cells, in each syntax that tables are written in.

use std::ops::Range;

use super::value::{is_quote, string_end, trim};
use crate::text::{byte_at, count_from, line_end};

/// The length of a box-drawing character.
pub(super) const BAR: usize = "│".len();

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    Delimited(u8),
    /// With box-drawing characters between the cells.
    Drawn,
    Tuples,
    Html,
    Aligned,
    List,
}

impl Syntax {
    /// Replaces `cells` with those of the row at `start`, and says where the row ends. `None` if no row is there.
    pub(super) fn split(self, text: &[u8], start: usize, cells: &mut Vec<Range<usize>>) -> Option<usize> {
        cells.clear();
        if start >= text.len() {
            return None;
        }
        match self {
            Syntax::Delimited(delimiter) => Some(delimited(text, start, delimiter, cells)),
            Syntax::Drawn => Some(drawn(text, start, cells)),
            Syntax::Tuples => tuple(text, start, cells),
            Syntax::Html => html(text, start, cells),
            Syntax::Aligned => Some(aligned(text, start, cells)),
            Syntax::List => Some(item(text, start, cells)),
        }
    }
}

/// Whether a vertical box-drawing character is at the start.
pub(super) fn starts_with_bar(text: &[u8]) -> bool {
    matches!(text, [0xE2, 0x94, 0x82 | 0x83 | 0x86 | 0x87 | 0x8A | 0x8B, ..] | [0xE2, 0x95, 0x91, ..])
}

/// Whether a line only draws a border, as `|---|:-:|`, `+===+` and `├──┼──┤` do.
pub(super) fn is_border(line: &[u8]) -> bool {
    let mut rest = line;
    loop {
        rest = match rest {
            [] => return !line.trim_ascii().is_empty(),
            [b'-' | b'=' | b'+' | b'|' | b':' | b' ' | b'\t', rest @ ..] | [0xE2, 0x94 | 0x95, _, rest @ ..] => rest,
            _ => return false,
        };
    }
}

fn delimited(text: &[u8], mut start: usize, delimiter: u8, cells: &mut Vec<Range<usize>>) -> usize {
    loop {
        let mut end = quoted_cell_end(text, start, delimiter).unwrap_or(start);
        // Markdown writes a bar inside a cell as `\|`.
        let ends_cell = |at: usize| text[at] == delimiter && !(delimiter == b'|' && text[..at].ends_with(b"\\"));
        while end < text.len() && text[end] != b'\n' && !ends_cell(end) {
            end += 1;
        }
        cells.push(start..end);
        if byte_at(text, end) != delimiter {
            return end;
        }
        start = end + 1;
    }
}

/// The end of a cell in CSV's quotes, which may hold delimiters, line breaks and doubled quotes.
fn quoted_cell_end(text: &[u8], start: usize, delimiter: u8) -> Option<usize> {
    /// An opening quote that is not closed within this is a stray one.
    const LONGEST: usize = 64 * 1024;
    let mut at = start + usize::from(byte_at(text, start) == b' ');
    let quote = Some(byte_at(text, at)).filter(|byte| matches!(byte, b'"' | b'\''))?;
    let near = &text[..text.len().min(start + LONGEST)];
    loop {
        at += 1 + memchr::memchr(quote, near.get(at + 1..)?)?;
        let next = byte_at(text, at + 1 + usize::from(byte_at(text, at + 1) == b' '));
        if next == delimiter || matches!(next, b'\n' | 0) {
            // An apostrophe also marks a spreadsheet's number as text, and is then never closed.
            return (quote == b'"' || !text[start..at].contains(&b'\n') && text[at - 1] != delimiter).then_some(at + 1);
        } else if byte_at(text, at + 1) == quote {
            at += 1;
        } else if text[at - 1] != b'\\' {
            return None;
        }
    }
}

fn drawn(text: &[u8], mut start: usize, cells: &mut Vec<Range<usize>>) -> usize {
    let line = start..line_end(text, start);
    for at in memchr::memchr_iter(0xE2, &text[line.clone()]).map(|at| line.start + at) {
        if starts_with_bar(&text[at..]) {
            cells.push(start..at);
            start = at + BAR;
        }
    }
    cells.push(start..line.end);
    line.end
}

/// Cells are set apart by two spaces or more.
fn aligned(text: &[u8], start: usize, cells: &mut Vec<Range<usize>>) -> usize {
    let end = line_end(text, start);
    let mut rest = trim(text, start..end);
    while !rest.is_empty() {
        let length = text[rest.clone()].windows(2).position(|pair| pair == b"  ").unwrap_or(rest.len());
        cells.push(rest.start..rest.start + length);
        rest = trim(text, rest.start + length..rest.end);
    }
    end
}

/// A line without its bullet or number.
fn item(text: &[u8], start: usize, cells: &mut Vec<Range<usize>>) -> usize {
    let end = line_end(text, start);
    let line = trim(text, start..end);
    let number = count_from(text, line.start, 5, u8::is_ascii_digit).min(line.len());
    let marker = match text[line.start + number..line.end] {
        [b'.' | b')', b' ', ..] if number > 0 => number + 2,
        [b'-' | b'*' | b'+', b' ', ..] if number == 0 => 2,
        _ => 0,
    };
    cells.push(line.start + marker..line.end);
    end
}

/// `(1, 'Ana', now())` or `[1, "Ana"]`.
fn tuple(text: &[u8], start: usize, cells: &mut Vec<Range<usize>>) -> Option<usize> {
    let opening = start + count_from(text, start, 256, |byte| byte.is_ascii_whitespace() || *byte == b',');
    if !matches!(byte_at(text, opening), b'(' | b'[') {
        return None;
    }
    let (mut cell, mut at, mut depth) = (opening + 1, opening + 1, 0);
    while let Some(&byte) = text.get(at) {
        match byte {
            _ if is_quote(byte) => at = string_end(text, at).unwrap_or(text.len()) - 1,
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' if depth > 0 => depth -= 1,
            b',' if depth == 0 => cells.push(std::mem::replace(&mut cell, at + 1)..at),
            b')' | b']' | b'}' => break,
            _ => {}
        }
        at += 1;
    }
    cells.push(cell..at);
    Some(text.len().min(at + 1))
}

/// Up to the next `</tr>`. A cell is the first text after its `<td>` or `<th>`.
fn html(text: &[u8], start: usize, cells: &mut Vec<Range<usize>>) -> Option<usize> {
    let mut at = start;
    loop {
        let Some(tag) = next_tag(text, at) else { return Some(text.len()) };
        if let Some(cell) = cells.last_mut().filter(|cell| cell.start == cell.end) {
            *cell = trim(text, at..tag.start);
        }
        let written = &text[tag.clone()];
        if is_tag(written, "td") || is_tag(written, "th") {
            cells.push(tag.end..tag.end);
        } else if is_tag(written, "/tr") {
            return Some(tag.end);
        } else if is_tag(written, "/table") {
            return (tag.start > start).then_some(tag.start);
        }
        at = tag.end;
    }
}

pub(super) fn next_tag(text: &[u8], from: usize) -> Option<Range<usize>> {
    let start = from + memchr::memchr(b'<', &text[from..])?;
    Some(start..start + memchr::memchr(b'>', &text[start..])? + 1)
}

/// Whether the text starts with a tag of this name.
pub(super) fn is_tag(text: &[u8], name: &str) -> bool {
    text.starts_with(b"<")
        && text.get(1..=name.len()).is_some_and(|written| written.eq_ignore_ascii_case(name.as_bytes()))
        && matches!(byte_at(text, name.len() + 1), b'>' | b' ' | b'\n')
}
