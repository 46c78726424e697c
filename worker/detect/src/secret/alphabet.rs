//! Sets of bytes that values are written in.

use crate::text::{count_before, count_from};

/// A set of ASCII bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Alphabet([u64; 4]);

impl Alphabet {
    pub(super) const DIGIT: Self = Self::of(b"0123456789");
    pub(super) const HEX: Self = Self::DIGIT.with(b"abcdef");
    pub(super) const LOWER: Self = Self::DIGIT.with(b"abcdefghijklmnopqrstuvwxyz");
    pub(super) const UPPER: Self = Self::DIGIT.with(b"ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    pub(super) const LETTER: Self = Self::of(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz");
    pub(super) const ALNUM: Self = Self::UPPER.with(b"abcdefghijklmnopqrstuvwxyz");
    pub(super) const WORD: Self = Self::ALNUM.with(b"_");
    pub(super) const URL: Self = Self::ALNUM.with(b"_-");
    pub(super) const BASE64: Self = Self::ALNUM.with(b"+/");
    pub(super) const BLANK: Self = Self::of(b" \t");
    pub(super) const SPACE: Self = Self::of(b" \t\r\n");
    pub(super) const QUOTE: Self = Self::of(b"\"'`");

    pub(super) const fn of(bytes: &[u8]) -> Self {
        Self([0; 4]).with(bytes)
    }

    pub(super) const fn with(mut self, bytes: &[u8]) -> Self {
        let mut index = 0;
        while index < bytes.len() {
            self.0[(bytes[index] >> 6) as usize] |= 1 << (bytes[index] & 63);
            index += 1;
        }
        self
    }

    #[inline]
    pub(super) fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte >> 6)] >> (byte & 63) & 1 == 1
    }

    #[inline]
    pub(super) fn has_at(&self, text: &[u8], at: usize) -> bool {
        text.get(at).is_some_and(|&byte| self.has(byte))
    }

    #[inline]
    pub(super) fn has_before(&self, text: &[u8], at: usize) -> bool {
        self.has_at(text, at.wrapping_sub(1))
    }

    /// Whether the two have a byte in common.
    #[inline]
    pub(super) fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).any(|(own, other)| own & other != 0)
    }

    pub(super) fn spells(&self, text: &[u8]) -> bool {
        text.iter().all(|&byte| self.has(byte))
    }

    /// The end of the run that starts at `from`, at most `limit` bytes on.
    #[inline]
    pub(super) fn skip(&self, text: &[u8], from: usize, limit: usize) -> usize {
        from + count_from(text, from, limit, |&byte| self.has(byte))
    }

    /// The start of the run that ends at `to`, at most `limit` bytes back.
    #[inline]
    pub(super) fn skip_back(&self, text: &[u8], to: usize, limit: usize) -> usize {
        to - count_before(text, to, limit, |&byte| self.has(byte))
    }

    /// Random text that ends in a letter or digit, so that its end is plain in any surroundings.
    pub(super) fn random(&self, length: usize, rng: &mut fastrand::Rng) -> String {
        let bytes: Vec<u8> = (0..128).filter(|&byte| self.has(byte)).collect();
        let mut text = String::new();
        while text.len() < length {
            let byte = bytes[rng.usize(..bytes.len())];
            if byte.is_ascii_alphanumeric() || text.len() + 1 < length {
                text.push(byte.into());
            }
        }
        text
    }
}
