//! How the words of a cell become one hash, in a table and in a text alike. This is part of the format.
//!
//! A *number* is mostly digits, and is hashed without its separators, so that its grouping does not matter. Any other
//! cell is a *phrase*, whose hash is the sum of its words' hashes, so that their order does not matter.

use std::ops::Range;

use crate::words::{Word, Words};

/// The most words of a cell.
pub const MAX_PHRASE: usize = 48;
/// The most letters and digits of a number.
pub(crate) const MAX_NUMBER: usize = 40;
/// The fewest folded bytes of any cell.
pub(crate) const MIN_LEN: usize = 3;
/// The fewest folded bytes of a rare cell.
pub(crate) const MIN_RARE_LEN: usize = 6;

/// Whether a number may start with the first of these words. Prose then costs nothing.
#[inline]
pub(crate) fn may_start_number(words: &[Word]) -> bool {
    words.iter().take(3).any(|word| word.digits > 0)
}

/// Whether two words in a row may be groups of one number.
pub(crate) fn are_groups(text: &str, before: &Word, after: &Word) -> bool {
    let gap = &text.as_bytes()[before.span.end..after.span.start];
    let ends_number = |byte: &u8| matches!(byte, b'\n' | b'*' | b'^' | b'=' | b'<' | b'>' | b'&' | b'|' | b';' | b'"');
    gap.len() <= 3 && !gap.iter().any(ends_number) && !before.is_unspaced && !after.is_unspaced
}

/// The letters that stand for a number, if these are one. Spreadsheets drop leading zeros, so they do not count.
pub(crate) fn number(words: &Words, letters: Range<usize>, digits: u32) -> Option<Range<usize>> {
    (letters.len() <= MAX_NUMBER && digits as usize * 2 >= letters.len()).then(|| {
        let zeros = words.folded[letters.clone()].iter().take_while(|&&byte| byte == b'0').count();
        letters.start + zeros..letters.end
    })
}

pub(crate) fn phrase(words: &[Word]) -> u64 {
    words.iter().fold(0, |sum, word| sum.wrapping_add(word.hash))
}

/// What a table's cell is indexed as.
pub(crate) enum Cell {
    Empty,
    TooShort,
    TooLong,
    /// `stem` is the hash of all but its last two digits.
    Number {
        hash: u64,
        len: usize,
        stem: u64,
    },
    Phrase {
        hash: u64,
        is_long: bool,
    },
}

impl Cell {
    /// Leaves the cell's words in `words`.
    pub(crate) fn read(text: &str, words: &mut Words) -> Self {
        words.read(text, 0, MAX_PHRASE + 1);
        let (list, len) = (&words.list, words.folded.len());
        if list.is_empty() {
            return Self::Empty;
        }
        if list.len() > MAX_PHRASE {
            return Self::TooLong;
        }
        let digits = list.iter().map(|word| word.digits).sum();
        let is_grouped = may_start_number(list) && list.windows(2).all(|pair| are_groups(text, &pair[0], &pair[1]));
        match number(words, 0..len, digits).filter(|_| is_grouped) {
            Some(letters) if letters.len() < MIN_LEN => Self::TooShort,
            Some(letters) => Self::Number {
                len: letters.len(),
                stem: words.hash(letters.start..letters.end - 2),
                hash: words.hash(letters),
            },
            None if len < MIN_LEN => Self::TooShort,
            None => Self::Phrase { hash: phrase(list), is_long: is_long(words, digits) },
        }
    }
}

/// Whether a phrase is unlikely to stand in a text by chance. A single plain word needs the most letters.
fn is_long(words: &Words, digits: u32) -> bool {
    let characters = words.folded.iter().filter(|&&byte| byte & 0xC0 != 0x80).count();
    let weight = characters + 2 * words.list.iter().filter(|word| word.is_unspaced).count();
    weight >= if words.list.len() == 1 && digits == 0 { 11 } else { MIN_RARE_LEN + 1 }
}
