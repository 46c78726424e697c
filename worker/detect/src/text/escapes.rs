//! Backslash escapes, percent-encoding and HTML entities: where they are, and what they stand for.

use std::ops::Range;

use fearless_simd::Simd;

use super::{Rewrite, byte_at, byte_before, count_before, count_from};
use crate::search::{Block, ByteSet, Mark, Marker, Passed, Prefilter, within};

/// How far from an escape a value or its label may begin or end, not counting the token in which that falls.
const REACH: usize = 64;
/// Escapes this close are decoded together.
const GAP: usize = 256;
/// Text beyond the reach that is shown as well, so that nothing is judged at a cut.
const CONTEXT: usize = 40;
const LONGEST_TOKEN: usize = 8 * 1024;

const ENTITIES: [(&str, char); 6] =
    [("&amp;", '&'), ("&quot;", '"'), ("&apos;", '\''), ("&lt;", '<'), ("&gt;", '>'), ("&nbsp;", ' ')];

/// A part of a text that holds escapes.
pub(crate) struct Stretch {
    /// What to decode.
    pub shown: Range<usize>,
    /// Where a finding must start.
    pub core: Range<usize>,
    pub encoding: Encoding,
}

/// One is undone at a time, the last of these first, since a value may hold what looks like another's escape.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Encoding {
    /// A query string with nothing encoded but its spaces, if its `+` are spaces at all.
    Plus,
    Percent,
    Html,
    Backslash,
}

/// Whether an escape may start in the block.
#[inline(always)]
pub(crate) fn screen<S: Simd>(block: Block<S>) -> bool {
    block.among(&const { ByteSet::of(b"\\%&?") }) != 0
}

struct Introducers;

impl Marker for Introducers {
    type Detail = ();

    const AHEAD: usize = 10;

    #[inline(always)]
    fn mark<S: Simd>(&self, block: Block<S>) -> (u64, ()) {
        let (letters, digits) = (block.letters(), block.digits());
        let alphanumeric = letters | digits;
        let percent = block.is(b'%') & alphanumeric >> 1 & alphanumeric >> 2;
        let entity =
            block.is(b'&') & within(block.is(b';') >> 3, 8) & (block.among(&const { ByteSet::of(b"#aqlgn") }) >> 1);
        let field = block.any_of(b"?&") & (alphanumeric | block.is(b'/')) << 1 & letters >> 1;
        (block.is(b'\\') | percent | entity | field, ())
    }
}

fn in_token(byte: &u8) -> bool {
    byte.is_ascii_graphic() && !matches!(byte, b'"' | b'\'' | b'<' | b'>' | b'(' | b')' | b'{' | b'}' | b',' | b';')
}

/// Visits the stretches around escapes, in order.
pub(crate) fn stretches(prefilter: Prefilter, text: &str, passed: &Passed, visit: &mut dyn FnMut(Stretch)) {
    let mut finder = Finder { text, open: None, visit };
    prefilter.run_screened(text, passed, &Introducers, |Mark { at, .. }| {
        // Well inside a stretch of the outermost encoding, another escape changes nothing.
        let is_known =
            |(core, encoding): &(Range<usize>, Encoding)| at + REACH <= core.end && *encoding == Encoding::Backslash;
        if !finder.open.as_ref().is_some_and(is_known) {
            finder.visit(at);
        }
    });
    finder.close_before(usize::MAX);
}

struct Finder<'a> {
    text: &'a str,
    open: Option<(Range<usize>, Encoding)>,
    visit: &'a mut dyn FnMut(Stretch),
}

impl Finder<'_> {
    #[inline(never)]
    fn visit(&mut self, at: usize) {
        let bytes = self.text.as_bytes();
        let encoding = match bytes[at] {
            _ if is_field_with_plus(bytes, at) => Encoding::Plus,
            _ if decode_one(bytes, at).is_none() => return,
            b'%' => Encoding::Percent,
            b'&' => Encoding::Html,
            _ => Encoding::Backslash,
        };
        let floor = self.close_before(at);
        let (core, outermost) = self.open.get_or_insert_with(|| {
            let start = at.saturating_sub(REACH);
            (start - count_before(bytes, start, LONGEST_TOKEN.min(start - floor), in_token)..at, encoding)
        });
        core.end = core.end.max(bytes.len().min(at + REACH + REACH / 2));
        *outermost = encoding.max(*outermost);
    }

    /// Hands the open stretch over if it cannot reach `next`, and says where that one ended.
    fn close_before(&mut self, next: usize) -> usize {
        let text = self.text;
        let Some((core, encoding)) = self.open.as_mut().filter(|(core, _)| next > core.end + GAP) else { return 0 };
        core.end += count_from(text.as_bytes(), core.end, LONGEST_TOKEN, in_token);
        let Range { start, end } = *core;
        if next <= end + GAP {
            return 0;
        }
        let shown = text.floor_char_boundary(start.saturating_sub(CONTEXT))..text.ceil_char_boundary(end + CONTEXT);
        (self.visit)(Stretch { shown, core: start..end, encoding: *encoding });
        self.open = None;
        end
    }
}

/// Whether a query string's `?name=` or `&name=` is here, with a `+` in its value.
fn is_field_with_plus(text: &[u8], at: usize) -> bool {
    let before = byte_before(text, at, 1);
    if !matches!(text[at], b'?' | b'&')
        || !(before.is_ascii_alphanumeric() || before == b'/')
        || !byte_at(text, at + 1).is_ascii_alphabetic()
    {
        return false;
    }
    let plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-.".contains(byte);
    let equals = at + 1 + count_from(text, at + 1, 32, plain);
    byte_at(text, equals) == b'=' && byte_at(text, equals + 1 + count_from(text, equals + 1, REACH, plain)) == b'+'
}

/// The text with one level of escapes undone. Spans of the result map back through `rewrite`.
pub(crate) fn decode<'a>(text: &'a str, encoding: Encoding, rewrite: &'a mut Rewrite) -> &'a str {
    let bytes = text.as_bytes();
    let (first, second) = match encoding {
        Encoding::Plus | Encoding::Percent => (b'%', b'+'),
        Encoding::Html => (b'&', b'&'),
        Encoding::Backslash => (b'\\', b'\\'),
    };
    let mut at = 0;
    while at < bytes.len() {
        if bytes[at] != first {
            let Some(distance) = memchr::memchr2(first, second, &bytes[at..]) else { break };
            at += distance;
        }
        match if bytes[at] == b'+' { Some((' ', 1)) } else { decode_one(bytes, at) } {
            Some((c, length)) => {
                rewrite.replace(text, at..at + length, [c]);
                at += length;
            }
            None => at += 1,
        }
    }
    rewrite.finish(text)
}

/// The character that an escape at `at` stands for, and the escape's length.
#[inline(always)]
fn decode_one(text: &[u8], at: usize) -> Option<(char, usize)> {
    match text.get(at..)? {
        rest @ [b'\\', b'u', b'{', ..] => delimited(rest, 3, 16, b'}'),
        rest @ [b'\\', b'u', ..] => utf16(rest),
        rest @ [b'\\', b'x', ..] => {
            utf8(rest, b"\\x").or_else(|| Some((char::from_u32(number(rest.get(2..4)?, 16)?)?, 4)))
        }
        [b'\\', b'n', ..] => Some(('\n', 2)),
        [b'\\', b'r', ..] => Some(('\r', 2)),
        [b'\\', b't', ..] => Some(('\t', 2)),
        [b'\\', byte @ (b'"' | b'\'' | b'\\' | b'/'), ..] => Some((char::from(*byte), 2)),
        rest @ [b'%', ..] => utf8(rest, b"%"),
        rest @ [b'&', b'#', b'x' | b'X', ..] => delimited(rest, 3, 16, b';'),
        rest @ [b'&', b'#', ..] => delimited(rest, 2, 10, b';'),
        rest @ [b'&', ..] => {
            ENTITIES.iter().find(|(name, _)| rest.starts_with(name.as_bytes())).map(|&(name, c)| (c, name.len()))
        }
        _ => None,
    }
}

/// The value of each hexadecimal digit, and 255 for other bytes.
static DIGITS: [u8; 256] = {
    let mut table = [255; 256];
    let mut value = 0;
    while value < 16 {
        let digit = b"0123456789abcdef"[value];
        table[digit as usize] = value as u8;
        table[digit.to_ascii_uppercase() as usize] = value as u8;
        value += 1;
    }
    table
};

#[inline]
fn number(digits: &[u8], radix: u32) -> Option<u32> {
    digits.iter().try_fold(0, |number, &digit| {
        let digit = u32::from(DIGITS[usize::from(digit)]);
        (digit < radix).then_some(number * radix + digit)
    })
}

fn delimited(escape: &[u8], start: usize, radix: u32, close: u8) -> Option<(char, usize)> {
    let end = start + count_from(escape, start, 7, u8::is_ascii_hexdigit);
    let c = char::from_u32(number(&escape[start..end], radix)?)?;
    (end > start && byte_at(escape, end) == close).then_some((c, end + 1))
}

#[inline(always)]
fn utf16(escape: &[u8]) -> Option<(char, usize)> {
    let first = number(escape.get(2..6)?, 16)?;
    if let Some(c) = char::from_u32(first) {
        return Some((c, 6));
    }
    let second = escape.get(6..12).and_then(|next| number(next.strip_prefix(b"\\u")?, 16));
    let pair = second.and_then(|second| char::decode_utf16([first as u16, second as u16]).next()?.ok());
    Some(pair.map_or((char::REPLACEMENT_CHARACTER, 6), |c| (c, 12)))
}

/// One character written as UTF-8 bytes, each in hexadecimal after `prefix`.
#[inline]
fn utf8(escape: &[u8], prefix: &[u8]) -> Option<(char, usize)> {
    let width = prefix.len() + 2;
    let byte =
        |index: usize| Some(number(escape.get(index * width..(index + 1) * width)?.strip_prefix(prefix)?, 16)? as u8);
    let first = byte(0)?;
    if first.is_ascii() {
        return Some((char::from(first), width));
    }
    let mut bytes = [first, 0, 0, 0];
    let bytes = bytes.get_mut(..first.leading_ones() as usize)?;
    for (index, slot) in bytes.iter_mut().enumerate().skip(1) {
        *slot = byte(index)?;
    }
    Some((str::from_utf8(bytes).ok()?.chars().next()?, bytes.len() * width))
}
