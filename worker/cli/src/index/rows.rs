//! The chosen columns of a CSV, TSV or JSON Lines file. No error quotes a cell.

use std::{
    cell::Cell,
    collections::BTreeMap,
    io::{self, BufRead, BufReader, Read},
};

use anyhow::{Context, anyhow, bail, ensure};
use csv::{ByteRecord, ReaderBuilder, StringRecord};
use serde_json::value::RawValue;
use unicode_normalization::UnicodeNormalization;

use super::quotes::Quotes;

/// The headings must be within this many bytes and rows.
const HEAD_BYTES: u64 = 1 << 20;
const HEAD_ROWS: usize = 50;
const MAX_ROW_BYTES: usize = 16 << 20;
/// Put after the input, since the parser accepts a quote that never closes: such a quote swallows this row.
const LAST_ROW: &str = "\u{4}";
const NOT_UTF8: &str = "is not UTF-8; save the file as \"CSV UTF-8\"";

type Take<'a> = &'a mut dyn FnMut(&[&str]) -> anyhow::Result<()>;

/// Hands over each row, with its cells in the order of `columns`.
pub(super) fn read(mut input: impl Read, columns: &[String], take: Take<'_>) -> anyhow::Result<()> {
    let mut head = Vec::new();
    (&mut input).take(HEAD_BYTES).read_to_end(&mut head)?;
    let row_bytes = Cell::new(0);
    let input = Bounded { input: head.chain(input), row_bytes: &row_bytes };
    match head.trim_ascii_start() {
        [] => bail!("it is empty"),
        [b'{', ..] => json_lines(input, &row_bytes, columns, take),
        [b'[', rest @ ..] if rest.trim_ascii_start().starts_with(b"{") => {
            bail!("it is a JSON array; write one object on each line, as `jq -c '.[]'` does")
        }
        [b'P', b'K', 3, 4, ..] | [0xD0, 0xCF, 0x11, 0xE0, ..] | [0x1F, 0x8B, ..] => {
            bail!("it is a workbook or an archive; save or unpack it as CSV")
        }
        _ => separated(input, &row_bytes, &Headings::find(&head, columns)?, take),
    }
}

/// A heading without its case, spaces and punctuation.
pub(super) fn simplified(heading: &str) -> String {
    let letters = heading.nfkd().flat_map(char::to_lowercase).filter(|c| c.is_alphanumeric());
    letters.map(|c| if c == 'ı' { 'i' } else { c }).collect()
}

struct Headings {
    separator: u8,
    /// How many rows stand above them.
    above: usize,
    names: Vec<String>,
    /// Where each chosen column is.
    positions: Vec<usize>,
}

impl Headings {
    /// The first row that has all the columns, with whichever separator makes it so.
    fn find(head: &[u8], columns: &[String]) -> anyhow::Result<Self> {
        let wanted: Vec<_> = columns.iter().map(|name| simplified(name)).collect();
        let rows = b",;\t|".iter().flat_map(|&separator| {
            let rows = reader(head, separator).into_byte_records().map_while(Result::ok).take(HEAD_ROWS);
            rows.enumerate().map(move |(above, row)| {
                let names = row.iter().map(|name| String::from_utf8_lossy(name).trim().to_owned()).collect();
                Self { separator, above, names, positions: Vec::new() }
            })
        });
        let missing =
            |row: &Self| wanted.iter().filter(|name| !row.names.iter().any(|it| simplified(it) == **name)).count();
        let best = rows.min_by_key(|row| (missing(row), row.above)).filter(|row| missing(row) < wanted.len());
        let Some(mut headings) = best else {
            ensure!(
                !head.contains(&0) && !str::from_utf8(head).is_err_and(|it| it.error_len().is_some()),
                "it {NOT_UTF8}"
            );
            bail!("none of its first {HEAD_ROWS} rows has a heading {}", columns.join(" or "));
        };
        // The row may be one of data that happens to hold a wanted word, so errors do not list its cells.
        for (column, wanted) in columns.iter().zip(&wanted) {
            let names = &headings.names;
            let mut found: Vec<_> = (0..names.len()).filter(|&at| simplified(&names[at]) == *wanted).collect();
            if found.iter().any(|&at| names[at] == *column) {
                found.retain(|&at| names[at] == *column);
            }
            match found[..] {
                [position] => headings.positions.push(position),
                [] if names.iter().any(|name| name.contains(char::REPLACEMENT_CHARACTER)) => bail!("it {NOT_UTF8}"),
                [] => bail!("row {} has some of the headings, but no column {column:?}", headings.above + 1),
                _ => bail!("it has {} columns named {column:?}", found.len()),
            }
        }
        Ok(headings)
    }
}

fn reader<R: Read>(input: R, separator: u8) -> csv::Reader<R> {
    ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(input)
}

fn separated(input: impl Read, row_bytes: &Cell<usize>, headings: &Headings, take: Take<'_>) -> anyhow::Result<()> {
    let end = format!("\n{LAST_ROW}");
    let mut reader = reader(Quotes::new(input.chain(end.as_bytes()), headings.separator), headings.separator);
    for _ in 0..=headings.above {
        reader.read_byte_record(&mut ByteRecord::new())?;
    }
    let mut record = StringRecord::new();
    loop {
        let line = reader.position().line();
        let has_more = reader.read_record(&mut record).map_err(|error| match error.kind() {
            csv::ErrorKind::Utf8 { .. } => anyhow!("line {line} {NOT_UTF8}"),
            _ => anyhow!("line {line}: {error}"),
        })?;
        row_bytes.set(0);
        if let Some(line) = reader.get_ref().stray {
            bail!("a quote on line {line} is never closed");
        }
        if record.as_slice() == LAST_ROW {
            return Ok(());
        }
        ensure!(has_more && !record.as_slice().ends_with(&end), "a quote on line {line} is never closed");
        let width = headings.names.len();
        ensure!(
            record.iter().skip(width).all(|cell| cell.trim().is_empty()),
            "line {line} has {} cells under {width} headings; put quotes around a cell that holds {:?}",
            record.len(),
            char::from(headings.separator),
        );
        let row: Vec<_> = headings.positions.iter().map(|&at| record.get(at).unwrap_or_default()).collect();
        // Files that were joined repeat their headings, and their byte order mark, which hides a quote from the parser.
        let is_padding = |c: char| c.is_whitespace() || matches!(c, '\u{FEFF}' | '"');
        let mut cells = row.iter().zip(&headings.positions);
        let is_headings =
            cells.all(|(cell, &at)| cell.trim_matches(is_padding) == headings.names[at].trim_matches(is_padding));
        if !is_headings && record.as_slice().contains(char::is_alphanumeric) {
            take(&row)?;
        }
    }
}

fn json_lines(input: impl Read, row_bytes: &Cell<usize>, columns: &[String], take: Take<'_>) -> anyhow::Result<()> {
    let mut is_present = vec![false; columns.len()];
    for (line, text) in (1u64..).zip(BufReader::new(input).lines()) {
        let text = text.with_context(|| format!("line {line}"))?;
        row_bytes.set(0);
        if text.trim().is_empty() {
            continue;
        }
        let object = object(&text).with_context(|| format!("line {line} is not one whole JSON object"))?;
        let mut row = Vec::new();
        for (column, is_present) in columns.iter().zip(&mut is_present) {
            let value = field(&object, column);
            *is_present |= value.is_some();
            row.push(match value.unwrap_or_default() {
                nested if nested.starts_with(['{', '[']) => {
                    bail!(
                        "on line {line}, {column:?} is not a single value; name a field in an object as {column}.NAME"
                    )
                }
                text if text.starts_with('"') => {
                    serde_json::from_str(text).with_context(|| format!("line {line}, {column:?}"))?
                }
                // As written, since a float would round a long number.
                other => other.to_owned(),
            });
        }
        take(&row.iter().map(String::as_str).collect::<Vec<_>>())?;
    }
    match columns.iter().zip(is_present).find(|(_, is_present)| !is_present) {
        Some((column, _)) => bail!("no line has a field {column:?}"),
        None => Ok(()),
    }
}

fn object(json: &str) -> Option<BTreeMap<String, &RawValue>> {
    serde_json::from_str(json).ok()
}

/// The JSON of a field, which may be nested, as in `address.city`.
fn field<'a>(fields: &BTreeMap<String, &'a RawValue>, name: &str) -> Option<&'a str> {
    let named = |name: &str| {
        let alike = || {
            let name = simplified(name);
            fields.iter().find(|(key, _)| simplified(key) == name).map(|(_, value)| value)
        };
        fields.get(name).or_else(alike).map(|&value| value.get())
    };
    named(name).or_else(|| name.split_once('.').and_then(|(outer, inner)| field(&object(named(outer)?)?, inner)))
}

/// Fails before a row without an end fills the memory.
struct Bounded<'a, R> {
    input: R,
    row_bytes: &'a Cell<usize>,
}

impl<R: Read> Read for Bounded<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.row_bytes.get() > MAX_ROW_BYTES {
            return Err(io::Error::other(format!(
                "the row is over {} MiB; is a quote not closed?",
                MAX_ROW_BYTES >> 20
            )));
        }
        self.input.read(buffer).inspect(|len| self.row_bytes.update(|bytes| bytes + len))
    }
}
