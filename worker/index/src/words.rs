//! Splits a text into folded words. This is part of the format.

use std::ops::Range;

use crate::letters::{self, Class, Letter};

/// The longest mail address.
const MAX_ADDRESS: usize = 254;
const ONES: u64 = u64::MAX / 255;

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
    pub(crate) fn read(&mut self, text: &str, mut at: usize, limit: usize) {
        self.list.clear();
        self.folded.clear();
        let bytes = text.as_bytes();
        while self.list.len() < limit {
            while bytes.get(at).is_some_and(|&byte| is_separator(byte)) {
                at += 1;
            }
            if at == bytes.len() {
                return;
            }
            at = self.read_word(text, at);
        }
    }

    /// Reads one word, or one separator, and says where it ends.
    #[inline]
    fn read_word(&mut self, text: &str, start: usize) -> usize {
        let bytes = text.as_bytes();
        let from = self.folded.len();
        let (mut at, mut digits, mut is_unspaced) = (start, 0, false);
        loop {
            if bytes.get(at).is_some_and(u8::is_ascii_alphanumeric) {
                // Eight bytes at a time, since a branch for each costs more than all the rest.
                let chunk = load(bytes, at);
                let lower = chunk | (ONES * 0x20);
                let is_digit = between(chunk, b'0', b'9');
                let len = (!(is_digit | between(lower, b'a', b'z')) & (ONES * 0x80)).trailing_zeros() as usize / 8;
                digits += (is_digit & low_bytes(len)).count_ones();
                let end = self.folded.len() + len;
                self.folded.extend_from_slice(&lower.to_le_bytes());
                self.folded.truncate(end);
                at += len;
            }
            match bytes.get(at) {
                None => break,
                Some(&byte) if is_separator(byte) => break,
                Some(byte) if byte.is_ascii_alphanumeric() => continue,
                Some(_) => {}
            }
            let Some((c, len)) = letters::read(text, at) else { break };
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
            let mut word = Word { span: start..at, letters, hash: 0, digits, is_unspaced, is_address: false };
            self.join_address(bytes, &mut word);
            word.hash = self.hash(word.letters.clone());
            self.list.push(word);
        }
        at
    }

    /// An address is one word, so that the name in it does not count as a second cell.
    #[inline]
    fn join_address(&mut self, text: &[u8], word: &mut Word) {
        while let Some(last) = self.list.last() {
            let joins = match text[last.span.end..word.span.start] {
                [b'@'] => true,
                [b'.' | b'-'] => last.is_address != word.is_address,
                [b'_' | b'+'] => word.is_address,
                _ => false,
            };
            if !joins || last.is_unspaced || word.is_unspaced || word.span.end - last.span.start > MAX_ADDRESS {
                return;
            }
            (word.span.start, word.letters.start) = (last.span.start, last.letters.start);
            word.digits += last.digits;
            word.is_address = true;
            self.list.pop();
        }
    }

    /// The hash of some of the folded letters.
    #[inline]
    pub(crate) fn hash(&mut self, letters: Range<usize>) -> u64 {
        // The padding lets the last letters be loaded at once.
        let len = self.folded.len();
        self.folded.extend_from_slice(&[0; 8]);
        let mut hash = 0x243F_6A88_85A3_08D3;
        let mut at = letters.start;
        while at < letters.end {
            hash = mix(hash ^ (load(&self.folded, at) & low_bytes(letters.end - at)));
            at += 8;
        }
        self.folded.truncate(len);
        mix(hash)
    }
}

#[inline]
fn is_separator(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = 0u8;
        while byte < 128 {
            table[byte as usize] = !byte.is_ascii_alphanumeric() && byte != b'\\';
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

/// Eight bytes, with zeros past the end.
#[inline]
fn load(bytes: &[u8], at: usize) -> u64 {
    match bytes[at..].first_chunk() {
        Some(chunk) => u64::from_le_bytes(*chunk),
        None => bytes[at..].iter().rev().fold(0, |chunk, &byte| chunk << 8 | u64::from(byte)),
    }
}

/// The top bit of each byte that lies in this range of ASCII.
#[inline]
fn between(chunk: u64, first: u8, last: u8) -> u64 {
    let ascii = chunk & (ONES * 0x7F);
    (ascii + ONES * u64::from(0x80 - first)) & !(ascii + ONES * u64::from(0x7F - last)) & !chunk & (ONES * 0x80)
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
}
