//! Removes what changes only a text's looks: width, odd spaces and dashes, invisible characters, carriage returns,
//! the NULs of UTF-16, terminal colours and the line numbers that file-reading tools add.

use std::ops::Range;

use fearless_simd::{Simd, dispatch};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::compose;

use super::{Rewrite, byte_at, byte_before, count_before, count_from};
use crate::search::{Block, Marker, Prefilter};

/// The zeros of the Arabic, Persian, Devanagari, Bengali and Thai digits.
const ZEROS: [u32; 5] = [0x660, 0x6F0, 0x966, 0x9E6, 0xE50];
/// More digits than this at the start of a line are data.
const LINE_NUMBER_DIGITS: usize = 5;

/// Whether a character shows nothing.
pub(crate) fn is_invisible(c: char) -> bool {
    matches!(c, '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{180E}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}'
        | '\u{2060}'..='\u{206F}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}' | '\u{E0000}'..='\u{E01EF}')
}

/// The plain form of a character that has one.
pub(crate) fn plain(c: char) -> Option<char> {
    match c {
        '\u{FF01}'..='\u{FF5E}' => char::from_u32(c as u32 - 0xFEE0),
        '\u{A0}' | '\u{2000}'..='\u{200A}' | '\u{202F}' | '\u{205F}' | '\u{3000}' => Some(' '),
        '\u{2028}' | '\u{2029}' => Some('\n'),
        '\u{2010}'..='\u{2013}' | '\u{2212}' => Some('-'),
        '‘' | '’' => Some('\''),
        '“' | '”' => Some('"'),
        // Half-width kana, full-width signs, and mathematical letters and digits.
        '\u{FF5F}'..='\u{FFE6}' | '\u{1D400}'..='\u{1D7FF}' => c.nfkd().next().filter(|&plain| plain != c),
        '\u{660}'..='\u{E59}' => ZEROS.iter().find_map(|&zero| char::from_digit((c as u32).wrapping_sub(zero), 10)),
        _ => None,
    }
}

struct Suspects;

impl Marker for Suspects {
    type Detail = ();

    const AHEAD: usize = 2;

    #[inline(always)]
    fn mark<S: Simd>(&self, block: Block<S>) -> (u64, ()) {
        let after_digit = block.digits() << 1;
        let mut marks = block.any_of(b"\r\x1b\0") | (block.is(b'\t') & after_digit);
        if block.between(0xC2, 0xFF) != 0 {
            marks |= block.any_of(&[0xC2, 0xEF, 0xF0, 0xF3]) | (block.is(0xE2) & block.between(0x80, 0x88) >> 1);
            // Symbols and the accented letters of European languages begin with other bytes.
            if block.between(0xCD, 0xE3) & !block.is(0xE2) != 0 {
                marks |= in_other_scripts(block);
            }
        }
        (marks, ())
    }
}

/// Where a character may start that is to be cleaned, of those whose first byte is from 0xCD to 0xE3 and is not 0xE2.
///
/// It is kept out of the loop over blocks, which would otherwise load its many constants for every text.
#[inline(never)]
fn in_other_scripts<S: Simd>(block: Block<S>) -> u64 {
    block.0.simd.vectorize(
        #[inline(always)]
        || {
            let (x80, x9x, xax) = (block.is(0x80), block.between(0x90, 0x9F), block.between(0xA0, 0xAF));
            block.is(0xCD)
                | (block.is(0xD8) & x9x >> 1)
                | (block.is(0xD9) & xax >> 1)
                | (block.is(0xDB) & block.between(0xB0, 0xB9) >> 1)
                | (block.is(0xE0) & ((block.any_of(&[0xA5, 0xA7]) >> 1 & xax >> 2) | (block.is(0xB9) >> 1 & x9x >> 2)))
                | (block.is(0xE1) & xax >> 1)
                | (block.is(0xE3) & x80 >> 1 & x80 >> 2)
                | (block.is(0xE3) & block.is(0x82) >> 1 & block.between(0x99, 0x9A) >> 2)
                | (block.is(0xE3) & block.between(0xBB, 0xBC) >> 2 & (block.digits() | x9x) << 1)
        },
    )
}

/// The text without its disguises. Spans of the result map back through `rewrite`.
pub(crate) fn clean<'a>(prefilter: Prefilter, text: &'a str, rewrite: &'a mut Rewrite) -> &'a str {
    let mut cleaner = Cleaner { prefilter, text, rewrite, gutter: Gutter { next_line: 1, bytes: 0, width: 0 } };
    prefilter.run_in_lists(text, &Suspects, |suspects| cleaner.visit_all(suspects));
    rewrite.finish(text)
}

struct Cleaner<'a> {
    prefilter: Prefilter,
    text: &'a str,
    rewrite: &'a mut Rewrite,
    gutter: Gutter,
}

/// The last line number that was dropped.
#[derive(Clone, Copy)]
struct Gutter {
    next_line: u32,
    /// The eight bytes before its separator, the last of them lowest.
    bytes: u64,
    /// How many bytes before the separator were dropped.
    width: usize,
}

impl Gutter {
    /// Moves on to the line number before the separator at `at`, if that is the next one, and is as wide.
    #[inline(always)]
    fn count_on(&mut self, text: &[u8], at: usize) -> Option<Range<usize>> {
        let end = match text[at..] {
            [b'\t', ..] => at + 1,
            [0xE2, 0x86, 0x92, ..] => at + '→'.len_utf8(),
            _ => return None,
        };
        let bytes = u64::from_be_bytes(*text[..at].last_chunk()?);
        // The nines at the end become zeros, and the digit before them grows.
        let nines = (self.bytes ^ u64::from_be_bytes([b'9'; 8]) | 1 << 63).trailing_zeros() & !7;
        let expected = self.bytes + (1 << nines) - (u64::from_be_bytes([9; 8]) & ((1 << nines) - 1));
        // The line break before the number is compared too.
        if (bytes ^ expected) << (8 * (7 - self.width)) != 0 || !((bytes >> nines) as u8).is_ascii_digit() {
            return None;
        }
        (self.bytes, self.next_line) = (bytes, self.next_line + 1);
        Some(at - self.width..end)
    }
}

impl Cleaner<'_> {
    #[inline(never)]
    fn visit_all(&mut self, mut suspects: &[u32]) {
        while let [at, rest @ ..] = suspects {
            self.visit(*at as usize);
            let is_listing = (1..8).contains(&self.gutter.width);
            suspects = &rest[if is_listing { self.drop_following_numbers(rest) } else { 0 }..];
        }
    }

    /// Drops line numbers for as long as they count on, and says how many.
    #[inline(never)]
    fn drop_following_numbers(&mut self, separators: &[u32]) -> usize {
        dispatch!(self.prefilter.level, _ => {
            let (text, mut gutter, mut count) = (self.text, self.gutter, 0);
            self.rewrite.remove_while(text, #[inline(always)] || {
                let number = gutter.count_on(text.as_bytes(), *separators.get(count)? as usize)?;
                count += 1;
                Some(number)
            });
            self.gutter = gutter;
            count
        })
    }

    #[inline(always)]
    fn visit(&mut self, at: usize) {
        let bytes = self.text.as_bytes();
        match bytes[at] {
            _ if at < self.rewrite.done() => {}
            b'\t' => self.drop_line_number(at..at + 1),
            b'\r' if matches!(bytes[at + 1..], [b'\n', ..] | [0, b'\n', ..]) => {
                self.rewrite.replace(self.text, at..at + 1, None);
            }
            b'\r' => self.rewrite.replace(self.text, at..at + 1, ['\n']),
            0 if is_half_of_utf16(bytes, at) => self.rewrite.replace(self.text, at..at + 1, None),
            0x1B if byte_at(bytes, at + 1) == b'[' => {
                let last = at + 2 + count_from(bytes, at + 2, 32, |byte| matches!(byte, b'0'..=b'9' | b';'));
                if matches!(byte_at(bytes, last), b'm' | b'K') {
                    self.rewrite.replace(self.text, at..last + 1, None);
                }
            }
            0xC2.. => self.fold(at),
            _ => {}
        }
    }

    #[inline(never)]
    fn fold(&mut self, at: usize) {
        let mut rest = self.text[at..].chars();
        let Some(c) = rest.next() else { return };
        let range = at..at + c.len_utf8();
        let is_digit = |c: Option<char>| matches!(c, Some('0'..='9' | '０'..='９'));
        match c {
            '→' => self.drop_line_number(range),
            // Japanese input methods give the long vowel mark for the hyphen key, and a dot for the slash.
            'ー' | 'ｰ' | '・' | '･' | '·' | '•' | '—' | '―'
                if is_digit(self.text[..at].chars().next_back()) && is_digit(rest.next()) =>
            {
                self.rewrite.replace(self.text, range, ['-']);
            }
            '\u{3099}' | '\u{309A}' => {
                let kana = self.text[self.rewrite.done()..at].chars().next_back();
                if let Some((kana, voiced)) = kana.and_then(|kana| Some((kana, compose(kana, c)?))) {
                    self.rewrite.replace(self.text, at - kana.len_utf8()..range.end, [voiced]);
                }
            }
            // Text from a PDF has ligatures for "fi" and the like.
            '\u{FB00}'..='\u{FB06}' => self.rewrite.replace(self.text, range, c.nfkd()),
            _ if is_invisible(c) => self.rewrite.replace(self.text, range, None),
            _ => {
                let Some(folded) = plain(c) else { return };
                let voicing = rest.next().filter(|mark| matches!(mark, 'ﾞ' | 'ﾟ'));
                match voicing.and_then(|mark| compose(folded, plain(mark)?)) {
                    Some(voiced) => self.rewrite.replace(self.text, at..range.end + 'ﾞ'.len_utf8(), [voiced]),
                    None => self.rewrite.replace(self.text, range, [folded]),
                }
            }
        }
    }

    /// Drops a number between the start of the line and `separator`, if it counts on from or to a neighbouring line's.
    #[inline(never)]
    fn drop_line_number(&mut self, separator: Range<usize>) {
        let bytes = self.text.as_bytes();
        let digits = separator.start - count_before(bytes, separator.start, LINE_NUMBER_DIGITS, u8::is_ascii_digit);
        let start = digits - count_before(bytes, digits, 8, |&byte| byte == b' ');
        if digits == separator.start
            || start < self.rewrite.done()
            || (start > 0 && byte_before(bytes, start, 1) != b'\n')
        {
            return;
        }
        let number = decimal(&bytes[digits..separator.start]);
        if number == self.gutter.next_line || self.number_of_line_after(separator.clone()) == Some(number + 1) {
            let last = bytes[..separator.start].last_chunk().map_or(0, |&last| u64::from_be_bytes(last));
            self.gutter = Gutter { next_line: number + 1, bytes: last, width: separator.start - start };
            self.rewrite.replace(self.text, start..separator.end, None);
        }
    }

    fn number_of_line_after(&self, separator: Range<usize>) -> Option<u32> {
        let bytes = self.text.as_bytes();
        let line = separator.end + memchr::memchr(b'\n', &bytes[separator.end..])? + 1;
        let start = line + count_from(bytes, line, 8, |&byte| byte == b' ');
        let end = start + count_from(bytes, start, LINE_NUMBER_DIGITS, u8::is_ascii_digit);
        bytes[end..].starts_with(&bytes[separator]).then(|| decimal(&bytes[start..end]))
    }
}

/// Whether a NUL is the high byte of a character of UTF-16 that was read as UTF-8. Then the character before or after it
/// has one too. Other NULs set strings apart, as in a process's environment.
fn is_half_of_utf16(text: &[u8], at: usize) -> bool {
    // A low byte above 127 has become a replacement character, of three bytes.
    matches!(text[at + 1..], [1..0x80, 0, ..] | [0xEF, 0xBF, 0xBD, 0, ..] | [0xC2 | 0xC3, _, 0, ..])
        || matches!(text[..at], [.., 0, 1..0x80] | [.., 0, 0xEF, 0xBF, 0xBD] | [.., 0, 0xC2 | 0xC3, _])
}

fn decimal(digits: &[u8]) -> u32 {
    digits.iter().fold(0, |number, digit| number * 10 + u32::from(digit - b'0'))
}
