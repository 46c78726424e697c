//! How the words of a cell become one hash, in a table and in a text alike. This is part of the format.
//!
//! A *number* is mostly digits, and is hashed without its separators, so that its grouping does not matter. Any other
//! cell is a *phrase*, whose hash is the sum of its words' hashes, so that their order does not matter.

use crate::words::{Word, Words, hash};

/// The most words of a cell.
pub const MAX_PHRASE: usize = 48;
/// The most letters and digits of a number.
pub(crate) const MAX_NUMBER: usize = 40;
/// The most words before the first digit of a number, as in `ACC-778812`.
pub(crate) const MAX_PREFIX: usize = 2;
/// The fewest folded bytes of any cell.
pub(crate) const MIN_LEN: usize = 3;
/// The fewest folded bytes of a rare cell.
pub(crate) const MIN_RARE_LEN: usize = 6;

/// Whether two words in a row may be groups of one number.
pub(crate) fn are_groups(text: &str, before: &Word, after: &Word) -> bool {
    let gap = &text.as_bytes()[before.span.end..after.span.start];
    let ends_number = |byte: &u8| matches!(byte, b'\n' | b'*' | b'^' | b'=' | b'<' | b'>' | b'&' | b'|' | b';' | b'"');
    gap.len() <= 3 && !gap.iter().any(ends_number) && !before.is_unspaced && !after.is_unspaced
}

/// Whether this many letters, with this many digits among them, are a number.
pub(crate) fn is_number(len: usize, digits: u32) -> bool {
    len <= MAX_NUMBER && digits as usize * 2 >= len
}

/// Spreadsheets drop leading zeros, so they do not count.
pub(crate) fn without_leading_zeros(letters: &[u8]) -> &[u8] {
    &letters[letters.iter().take_while(|&&byte| byte == b'0').count()..]
}

/// How many zeros end the decimal fraction of a number, so that `98765.50` is indexed as `98765.5`.
///
/// A text is searched both with and without them, but a cell has only one hash. So they stay wherever the last word may
/// as well be a group of digits, as in `123.000`, `5555.1200`, `+1.4158672300` and `ACC.7700`.
pub(crate) fn decimal_zeros(text: &str, words: &[Word]) -> usize {
    let [.., before, last] = words else { return 0 };
    let (mark, fraction) = (&text[before.span.end..last.span.start], &text[last.span.clone()]);
    let zeros = fraction.len() - fraction.trim_end_matches('0').len();
    let whole = &text[words[0].span.start..before.span.end];
    // SQL's `money` has four places. A phone number has fewer digits before them, or an area code.
    let is_amount = fraction.len() == 4 && whole.len() >= 5 && !whole.contains([' ', '-', ')']);
    let is_decimal = matches!(mark, "." | ",")
        && (fraction.len() <= 2 || is_amount || fraction.len() >= 5 && zeros == fraction.len())
        && words.iter().all(|word| word.digits as usize == word.span.len())
        // A date or an IP address has the same mark twice.
        && !whole.contains(mark);
    if is_decimal { zeros } else { 0 }
}

pub(crate) fn phrase<'a>(words: impl IntoIterator<Item = &'a Word>) -> u64 {
    words.into_iter().fold(0, |sum, word| sum.wrapping_add(word.hash))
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
        let is_grouped = list.iter().take(MAX_PREFIX + 1).any(|word| word.digits > 0)
            && list.windows(2).all(|pair| are_groups(text, &pair[0], &pair[1]));
        let is_number = is_grouped && is_number(len, digits);
        let letters = match is_number {
            true => without_leading_zeros(&words.folded[..len - decimal_zeros(text, list)]),
            false => &words.folded,
        };
        if letters.len() < MIN_LEN {
            Self::TooShort
        } else if is_number {
            Self::Number { hash: hash(letters), len: letters.len(), stem: hash(&letters[..letters.len() - 2]) }
        } else {
            Self::Phrase { hash: phrase(list), is_long: is_long(words, digits) }
        }
    }
}

/// Whether a phrase is unlikely to stand in a text by chance. A single plain word needs the most letters.
fn is_long(words: &Words, digits: u32) -> bool {
    let characters = words.folded.iter().filter(|&&byte| byte & 0xC0 != 0x80).count();
    let weight = characters + 2 * words.list.iter().filter(|word| word.is_unspaced).count();
    weight >= if words.list.len() == 1 && digits == 0 { 11 } else { MIN_RARE_LEN + 1 }
}
