//! Release codes, and the keyed hashes behind them.

use std::fmt;

use hookgate_protocol::{Envelope, hex};

use crate::person::person;

/// Crockford's base 32, which has no letters that look like digits.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const LENGTH: usize = 8;
/// The last bits of a code are a keyed hash of the others and of the person. They tell that person's codes from typing
/// errors and from lookalikes such as `release 2027-0104`, with no database.
const CHECK_BITS: u32 = 15;
const ITEM_BITS: u32 = 5 * LENGTH as u32 - CHECK_BITS;

/// Eight characters, as in `K7M2-9QXA`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Code(u64);

impl Code {
    /// Reads a code from the start of the text, in any case and with any dash or none, and gives the rest.
    pub(super) fn parse(text: &str) -> Option<(Self, &str)> {
        let (mut code, mut length) = (0, 0);
        for (offset, character) in text.char_indices() {
            let digit = match character.to_ascii_uppercase() {
                '-' | ' ' | '\u{2010}'..='\u{2015}' | '\u{2212}' | 'ー' if length == LENGTH / 2 => continue,
                'O' => 0,
                'I' | 'L' => 1,
                other => ALPHABET.iter().position(|known| char::from(*known) == other)?,
            };
            (code, length) = (code << 5 | digit as u64, length + 1);
            if length == LENGTH {
                let rest = &text[offset + character.len_utf8()..];
                return (!rest.starts_with(|next: char| next.is_ascii_alphanumeric())).then_some((Self(code), rest));
            }
        }
        None
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = (0..LENGTH).rev().map(|place| char::from(ALPHABET[(self.0 >> (5 * place)) as usize % 32]));
        let digits = String::from_iter(digits);
        write!(f, "{}-{}", &digits[..LENGTH / 2], &digits[LENGTH / 2..])
    }
}

/// Makes the keyed hashes of one person.
#[derive(Clone)]
pub(crate) struct Signer([u8; 32]);

impl fmt::Debug for Signer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Signer")
    }
}

impl Signer {
    /// None for a frame that names nobody.
    pub(crate) fn new(fingerprint_key: &str, envelope: &Envelope) -> Option<Self> {
        let person = person(envelope)?;
        let key = blake3::derive_key("hookgate.dev release v1", fingerprint_key.as_bytes());
        Some(Self(blake3::keyed_hash(&key, person.as_bytes()).into()))
    }

    /// A hash of these parts, the first of which says what it is for.
    pub(crate) fn id(&self, parts: &[&str]) -> String {
        hex(&self.hash(parts)[..16])
    }

    /// The code for these items, in any order.
    pub(crate) fn code<'a>(&self, items: impl Iterator<Item = &'a str>) -> Code {
        let mut parts = Vec::from_iter(items);
        parts.sort_unstable();
        parts.dedup();
        parts.insert(0, "code");
        self.with_check(self.bits(&parts, ITEM_BITS))
    }

    /// Whether this could be a code that this person was given.
    pub(crate) fn owns(&self, code: Code) -> bool {
        self.with_check(code.0 >> CHECK_BITS) == code
    }

    fn with_check(&self, item_bits: u64) -> Code {
        Code(item_bits << CHECK_BITS | self.bits(&["check", &item_bits.to_string()], CHECK_BITS))
    }

    fn bits(&self, parts: &[&str], count: u32) -> u64 {
        let hash = self.hash(parts);
        u64::from_be_bytes(std::array::from_fn(|index| hash[index])) >> (u64::BITS - count)
    }

    fn hash(&self, parts: &[&str]) -> [u8; 32] {
        // Chained, so that no two lists of parts run together into the same bytes.
        parts.iter().fold(self.0, |link, part| blake3::keyed_hash(&link, part.as_bytes()).into())
    }
}
