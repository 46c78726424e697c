//! Splits a text into folded words. This is part of the format.

use std::ops::Range;

use crate::{
    letters::{self, Class, Letter},
    runs::{LONG_RUN, Runs},
};

/// The longest mail address.
const MAX_ADDRESS: usize = 254;
const ONES: u64 = u64::MAX / 255;
const SEED: u64 = 0x243F_6A88_85A3_08D3;

/// A run of letters and digits, a mail address, or one character of a script without spaces.
#[derive(Clone)]
pub(crate) struct Word {
    /// Where it is in the text.
    pub(crate) span: Range<usize>,
    /// Where it is in [`Words::folded`].
    pub(crate) letters: Range<usize>,
    /// Not keyed, so that all indexes share it.
    pub(crate) hash: u64,
    pub(crate) digits: u32,
    pub(crate) is_unspaced: bool,
    is_address: bool,
}

/// The words of a stretch of text. Its buffers are reused.
#[derive(Default)]
pub(crate) struct Words {
    pub(crate) list: Vec<Word>,
    /// Their letters, with nothing between.
    pub(crate) folded: Vec<u8>,
}

impl Words {
    /// Reads up to `limit` words from `at` on, in place of the last ones.
    pub(crate) fn read(&mut self, text: &str, at: usize, limit: usize) {
        let expected = limit.min((text.len() - at) / 4 + 8);
        self.list.clear();
        self.list.reserve(expected);
        self.folded.clear();
        self.folded.reserve(expected * 4);
        for run in Runs::new(text.as_bytes(), at) {
            if run.len() >= LONG_RUN || !self.read_ascii_word(text.as_bytes(), run.clone()) {
                let mut at = run.start;
                while at < run.end && self.list.len() < limit {
                    at = self.read_word(&text[..run.end], at);
                }
            }
            if self.list.len() == limit {
                return;
            }
        }
    }

    /// Reads a run eight bytes at a time, if it holds only ASCII letters and digits. Says whether it does.
    #[inline]
    fn read_ascii_word(&mut self, text: &[u8], span: Range<usize>) -> bool {
        let from = self.folded.len();
        let (mut at, mut hash, mut digits) = (span.start, SEED, 0);
        while at < span.end {
            let mask = low_bytes(span.end - at);
            let chunk = load(text, at) & mask;
            if (chunk | backslashes(chunk)) & (ONES * 0x80) != 0 {
                self.folded.truncate(from);
                return false;
            }
            // Letters have the bit 0x40 and digits do not. The product adds up the bytes.
            digits += ((!chunk >> 6 & ONES & mask).wrapping_mul(ONES) >> 56) as u32;
            let lower = (chunk | (ONES * 0x20)) & mask;
            hash = mix(hash ^ lower);
            self.folded.extend_from_slice(&lower.to_le_bytes());
            at += 8;
        }
        let letters = from..from + span.len();
        self.folded.truncate(letters.end);
        self.push(text, Word { span, letters, hash: mix(hash), digits, is_unspaced: false, is_address: false });
        true
    }

    /// Reads one word, or one separator, and says where it ends.
    fn read_word(&mut self, text: &str, start: usize) -> usize {
        let from = self.folded.len();
        let (mut at, mut digits, mut is_unspaced) = (start, 0, false);
        while let Some((c, len)) = letters::read(text, at) {
            let letter = Letter::of(c);
            if letter.class != Class::Spaced && self.folded.len() > from {
                break;
            }
            at += len;
            self.folded.extend_from_slice(letter.bytes());
            digits += u32::from(letter.bytes().first().is_some_and(u8::is_ascii_digit));
            is_unspaced = letter.class == Class::Unspaced;
            if is_unspaced || self.folded.len() == from {
                break;
            }
        }
        let letters = from..self.folded.len();
        if !letters.is_empty() {
            let hash = hash(&self.folded[from..]);
            self.push(text.as_bytes(), Word { span: start..at, letters, hash, digits, is_unspaced, is_address: false });
        }
        at
    }

    #[inline]
    fn push(&mut self, text: &[u8], word: Word) {
        let may_join = self.list.last().is_some_and(|last| last.is_address || text[last.span.end] == b'@');
        self.list.push(word);
        if may_join {
            self.join_address(text);
        }
    }

    /// Joins the last words if they are a mail address, so that the name in it does not count as a second cell.
    #[cold]
    fn join_address(&mut self, text: &[u8]) {
        while let [.., first, word] = &mut self.list[..] {
            let joins = match text[first.span.end..word.span.start] {
                [b'@'] => true,
                [b'.' | b'-'] => first.is_address != word.is_address,
                [b'_' | b'+'] => word.is_address,
                _ => false,
            };
            if !joins || first.is_unspaced || word.is_unspaced || word.span.end - first.span.start > MAX_ADDRESS {
                return;
            }
            (first.span.end, first.letters.end) = (word.span.end, word.letters.end);
            first.digits += word.digits;
            first.is_address = true;
            first.hash = hash(&self.folded[first.letters.clone()]);
            self.list.pop();
        }
    }
}

/// The hash of folded letters.
pub(crate) fn hash(letters: &[u8]) -> u64 {
    mix((0..letters.len()).step_by(8).fold(SEED, |hash, at| mix(hash ^ load(letters, at))))
}

/// Eight bytes, with zeros past the end.
#[inline]
fn load(bytes: &[u8], at: usize) -> u64 {
    match bytes[at..].first_chunk() {
        Some(chunk) => u64::from_le_bytes(*chunk),
        None => bytes[at..].iter().rev().fold(0, |chunk, &byte| chunk << 8 | u64::from(byte)),
    }
}

/// Among ASCII bytes, the top bit of some byte is set only if one of them is a backslash.
#[inline]
fn backslashes(chunk: u64) -> u64 {
    (chunk ^ (ONES * u64::from(b'\\'))).wrapping_sub(ONES)
}

/// A mask for one to eight bytes.
#[inline]
fn low_bytes(count: usize) -> u64 {
    u64::MAX >> (64 - 8 * count.min(8))
}

#[inline]
fn mix(value: u64) -> u64 {
    let product = u128::from(value) * 0x9E37_79B9_7F4A_7C15;
    product as u64 ^ (product >> 64) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(text: &str) -> String {
        let mut words = Words::default();
        words.read(text, 0, usize::MAX);
        let folded = words.list.iter().map(|word| str::from_utf8(&words.folded[word.letters.clone()]).unwrap());
        folded.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn folds_and_splits() {
        for (text, expected) in [
            ("Internationalization, AZ09az@[`{/:", "internationalization az09az"),
            ("IŞIK İpek Straße Conceic\u{327}a\u{303}o", "isik ipek strasse conceicao"),
            ("ＡＢ１２ ｶﾞス山田x", "ab12 カ ス 山 田 x"),
            (r"Jo\u00e3o\nJo\\u00e3o \ud842\udfb7 \ud842 \u12", "joao joao 𠮷 u12"),
            ("to a.b_c+d@mail.ex-ample.com. Next.word", "to abcdmailexamplecom next word"),
            ("soft\u{AD}ware o’brien", "software o brien"),
        ] {
            assert_eq!(split(text), expected);
        }
    }

    #[test]
    fn the_words_after_a_long_run_are_read_once() {
        for len in [LONG_RUN - 1, LONG_RUN, LONG_RUN + 63, LONG_RUN + 64, 2 * LONG_RUN] {
            let long = "a".repeat(len);
            assert!(split(&format!("One {long}, Two. Three")) == format!("one {long} two three"), "{len}");
        }
    }
}
