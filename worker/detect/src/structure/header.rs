//! Decides whether a label stands in a table's header.

use std::ops::Range;

use super::cells::{Syntax, is_border, is_tag, starts_with_bar};
use super::value::{Value, is_quote, trim};
use crate::text::{WordList, byte_at, count_before, count_from, line_end, line_start};

/// The longest heading, with its padding.
pub(super) const LONGEST_CELL: usize = 256;
/// How far a heading may go on after its label, not counting padding.
const LONGEST_TAIL: usize = 48;
/// How many lines below a header are searched for its first row.
const FIRST_ROW_WITHIN: usize = 8;

/// The fields that hold the rows in JSON such as `{"columns": [...], "data": [[...]]}`.
static ROW_FIELDS: WordList = WordList::new("data rows values records results");

pub(super) struct Header {
    /// It ends where the first row may start.
    pub span: Range<usize>,
    /// That of the rows.
    pub syntax: Syntax,
    pub cells: Vec<Range<usize>>,
}

/// How far the text has been examined for each kind of header, so that no part is examined twice.
#[derive(Default)]
pub(super) struct HeaderSearch {
    lines: usize,
    tuples: usize,
    html: usize,
    /// Room for the cells of a row.
    row: Vec<Range<usize>>,
}

impl HeaderSearch {
    pub(super) fn around(&mut self, text: &[u8], label: Range<usize>) -> Option<Header> {
        let end = heading_end(text, label.end).filter(|&end| !has_own_number(text, label.end..end))?;
        if text[end..].starts_with(b"</") {
            return self.html_row(text, label.start, end);
        }
        self.column_list(text, label.clone()).or_else(|| self.line(text, label.start))
    }

    fn line(&mut self, text: &[u8], at: usize) -> Option<Header> {
        if at < self.lines {
            return None;
        }
        let line = string_start(text, line_start(text, at)..at)..line_end(text, at);
        self.lines = line.end;
        let written = &text[line.clone()];
        if line.end == text.len() || memchr::memchr2(b'{', b'}', written).is_some() {
            return None;
        }
        let has = |byte: u8| memchr::memchr(byte, written).is_some();
        let candidates = [
            (Syntax::Drawn, 0xE2),
            (Syntax::Delimited(b'\t'), b'\t'),
            (Syntax::Delimited(b'|'), b'|'),
            (Syntax::Delimited(b';'), b';'),
            (Syntax::Delimited(b','), b','),
            (Syntax::Aligned, b' '),
        ];
        let mut syntaxes = candidates.into_iter().filter(|&(_, byte)| has(byte)).map(|(syntax, _)| syntax);
        syntaxes.find_map(|syntax| self.line_in(syntax, text, line.clone())).or_else(|| list_title(text, line))
    }

    fn line_in(&mut self, syntax: Syntax, text: &[u8], line: Range<usize>) -> Option<Header> {
        let end = syntax.split(text, line.start, &mut self.row)?;
        let has_borders = matches!(syntax, Syntax::Drawn | Syntax::Delimited(b'|'));
        let named = self.row.iter().filter(|&cell| !trim(text, cell.clone()).is_empty()).count();
        let is_single = has_borders && self.row.len() == 3;
        if (named < 2 && !is_single) || self.row.iter().any(|cell| is_code(&text[cell.clone()])) {
            return None;
        }
        let header = Header { span: line.start..text.len().min(end + 1), syntax, cells: self.row.clone() };
        // Exports that are put end to end have a header, with no digits, straight after a row.
        let may_follow_row = !has_borders && !text[line].iter().any(u8::is_ascii_digit);
        (self.has_first_row(text, &header) && (may_follow_row || !self.follows_row(text, &header))).then_some(header)
    }

    fn has_first_row(&mut self, text: &[u8], header: &Header) -> bool {
        let (mut start, mut misfits) = (header.span.end, 0);
        for _ in 0..FIRST_ROW_WITHIN {
            let Some(end) = header.syntax.split(text, start, &mut self.row) else { break };
            let line = &text[start..end];
            if !line.trim_ascii().is_empty() && !is_border(line) {
                if header.fits(&self.row) {
                    return true;
                }
                misfits += 1;
                if misfits == 2 {
                    break;
                }
            }
            start = end + 1;
        }
        false
    }

    /// Whether the line above, past a border, is a full row of the same table. A title has empty cells.
    fn follows_row(&mut self, text: &[u8], header: &Header) -> bool {
        let above = |start: usize| start.checked_sub(1).map(|end| line_start(text, end)..end);
        let mut lines = std::iter::successors(above(header.span.start), |line| above(line.start)).take(2);
        let Some(line) = lines.find(|line| !is_border(&text[line.clone()])) else { return false };
        header.syntax.split(&text[..line.end], line.start, &mut self.row);
        let filled = |cells: &[Range<usize>]| cells.iter().filter(|&cell| !trim(text, cell.clone()).is_empty()).count();
        self.row.len() == header.cells.len() && filled(&self.row) >= filled(&header.cells)
    }

    /// `INSERT INTO t (name, cpf) VALUES`, `COPY t (name, cpf) FROM stdin;` or `[["name", "cpf"], [`.
    fn column_list(&mut self, text: &[u8], label: Range<usize>) -> Option<Header> {
        let in_list = |byte: &u8| {
            byte.is_ascii_alphanumeric() || !byte.is_ascii() || is_quote(*byte) || b"_-., \t\n".contains(byte)
        };
        if label.start < self.tuples {
            return None;
        }
        let closing = label.end + count_from(text, label.end, usize::MAX, in_list);
        let floor = std::mem::replace(&mut self.tuples, closing);
        if !matches!(byte_at(text, closing), b')' | b']') {
            return None;
        }
        let (syntax, rows) = rows_after(text, closing)?;
        let opening = (label.start - count_before(text, label.start, label.start - floor, in_list)).checked_sub(1)?;
        // Among tuples that are alike, only the first can be the header.
        if text[..opening].trim_ascii_end().ends_with(b",") {
            return None;
        }
        let mut cells = Vec::new();
        Syntax::Tuples.split(&text[..=closing], opening, &mut cells)?;
        Some(Header { span: opening..rows, syntax, cells })
    }

    fn html_row(&mut self, text: &[u8], at: usize, cell_end: usize) -> Option<Header> {
        if at < self.html {
            return None;
        }
        let floor = std::mem::replace(&mut self.html, cell_end);
        let mut tags = memchr::memrchr_iter(b'<', &text[floor..at]).map(|tag| floor + tag);
        let cell = tags.by_ref().take(4).find(|&tag| is_tag(&text[tag..], "th") || is_tag(&text[tag..], "td"))?;
        let start = tags.find(|&tag| is_tag(&text[tag..], "tr"))?;
        let is_first = !text[..start].trim_ascii_end().last_chunk::<5>().is_some_and(|tag| is_tag(tag, "/tr"));
        if !is_first && !is_tag(&text[cell..], "th") {
            return None;
        }
        let mut cells = Vec::new();
        self.html = Syntax::Html.split(text, start, &mut cells)?;
        Some(Header { span: start..self.html, syntax: Syntax::Html, cells })
    }
}

impl Header {
    /// Whether the cells are those of a whole row under this header.
    pub(super) fn fits(&self, row: &[Range<usize>]) -> bool {
        let width = self.cells.len();
        match self.syntax {
            Syntax::Aligned => row.len() >= 2,
            // Cleaning takes a first column of 1, 2, 3 before a tab for line numbers, and drops it.
            Syntax::Delimited(b'\t') => row.len().abs_diff(width) <= 1,
            // R adds the row's name, and some exports a last delimiter.
            Syntax::Delimited(b',' | b';') => row.len() == width || row.len() == width + 1,
            _ => row.len() == width,
        }
    }
}

/// Where the heading ends that goes on from a label, unless what follows shows that it is no heading.
#[inline]
fn heading_end(text: &[u8], label_end: usize) -> Option<usize> {
    let mut brackets = 0;
    for (at, &byte) in text.iter().enumerate().skip(label_end).take(LONGEST_TAIL) {
        match byte {
            b',' | b';' | b'\t' | b'|' | b'\n' | b'<' => return Some(at),
            b' ' if byte_at(text, at + 1) == b' ' => return Some(at),
            0xE2 if starts_with_bar(&text[at..]) => return Some(at),
            b'(' | b'[' if text[at - 1] == b' ' => brackets += 1,
            b')' | b']' if brackets > 0 => brackets -= 1,
            b')' | b']' => return Some(at),
            b':' if matches!(text[at + 1..], [b'\n' | b',' | b';' | b'\t' | b'*', ..] | [b' ', b'\n', ..]) => {}
            b':' | b'=' | b'{' | b'}' | b'(' | b'[' | b'>' => return None,
            _ => {}
        }
    }
    None
}

/// Whether a long number is in the rest of the label's cell or starts the next. Then the line is a record, and no header.
fn has_own_number(text: &[u8], rest: Range<usize>) -> bool {
    const LONG: usize = 6;
    let next = rest.end + count_from(text, rest.end, 3, |byte| b",;|\t \"".contains(byte));
    count_from(text, next, LONG, u8::is_ascii_digit) == LONG
        || text[rest].iter().filter(|byte| byte.is_ascii_digit()).count() >= LONG
}

/// Where the text before a label starts, or the string that holds it. A decoded `{"content": "name,ssn\n…` has its first
/// line in the middle of JSON's.
fn string_start(text: &[u8], before: Range<usize>) -> usize {
    let Some(colon) = memchr::memrchr(b':', &text[before.clone()]).map(|at| before.start + at) else {
        return before.start;
    };
    let opening = colon + 1 + usize::from(byte_at(text, colon + 1) == b' ');
    let is_string = colon > 0 && is_quote(text[colon - 1]) && byte_at(text, opening) == text[colon - 1];
    if is_string { opening + 1 } else { before.start }
}

/// Whether a cell is a piece of a statement, such as `x = f(a` or `b)`.
fn is_code(cell: &[u8]) -> bool {
    let depth: i32 = cell.iter().map(|byte| i32::from(b"([".contains(byte)) - i32::from(b")]".contains(byte))).sum();
    depth != 0 || cell.windows(3).any(|three| three == b" = ")
}

/// A line that is little more than the label, or that ends in a colon.
fn list_title(text: &[u8], line: Range<usize>) -> Option<Header> {
    const LONGEST_BARE: usize = 32;
    let title = Value::in_cell(text, line.clone())?.span;
    let written = &text[title.clone()];
    let introduces = written.ends_with(b":") || written.ends_with(b":**");
    let is_name = written.len() <= LONGEST_BARE && !written.iter().any(|byte| b",;|=:".contains(byte));
    if !(is_name || introduces) || is_code(written) {
        return None;
    }
    Some(Header { span: line.start..line.end + 1, syntax: Syntax::List, cells: vec![line] })
}

/// The syntax and the start of the rows that follow a list of columns.
fn rows_after(text: &[u8], closing: usize) -> Option<(Syntax, usize)> {
    let skip =
        |at: usize, also: &[u8]| at + count_from(text, at, 64, |it| it.is_ascii_whitespace() || also.contains(it));
    let at = skip(closing + 1, b"");
    let says = |words: &str| text[at..].get(..words.len()).is_some_and(|it| it.eq_ignore_ascii_case(words.as_bytes()));
    if says("values") {
        return Some((Syntax::Tuples, at + "values".len()));
    } else if says("from stdin;\n") {
        return Some((Syntax::Delimited(b'\t'), at + "from stdin;\n".len()));
    } else if !says(",") || !text[..closing].trim_ascii_end().last().is_some_and(|&byte| is_quote(byte)) {
        return None;
    }
    let next = skip(at + 1, b"\"'");
    if matches!(byte_at(text, next), b'(' | b'[') {
        return Some((Syntax::Tuples, next));
    }
    let field = next..next + count_from(text, next, 8, u8::is_ascii_alphabetic);
    let array = skip(field.end, b"\"':=");
    (ROW_FIELDS.has(&text[field]) && byte_at(text, array) == b'[').then_some((Syntax::Tuples, array + 1))
}
