//! The characters of both alphabets and their values: one, eight or 64 at a time.

use fearless_simd::{prelude::*, u8x64};

use crate::search::{Block, ByteSet};

pub(super) const INVALID: u8 = 0xFF;

/// The standard alphabet, and the two characters that replace its last two in URLs.
const CHARS: &[u8; 66] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/-_";

pub(super) static SEXTETS: [u8; 256] = {
    let mut table = [INVALID; 256];
    let mut value = 0;
    while value < 64 {
        table[CHARS[value] as usize] = value as u8;
        value += 1;
    }
    table[b'-' as usize] = 62;
    table[b'_' as usize] = 63;
    table
};

pub(super) fn in_alphabet(byte: &u8) -> bool {
    SEXTETS[usize::from(*byte)] != INVALID
}

/// Eight characters as six bytes, the first of them in the lowest bits.
#[inline(always)]
pub(super) fn six_bytes(chars: &[u8; 8]) -> Option<u64> {
    let sextets = chars.map(|byte| SEXTETS[usize::from(byte)]);
    let bits = sextets.into_iter().fold(0, |bits, sextet| bits << 6 | u64::from(sextet));
    (sextets.into_iter().fold(0, |all, sextet| all | sextet) != INVALID).then_some((bits << 16).swap_bytes())
}

/// The lowest bit of each of six bytes.
pub(super) const EACH: u64 = 0x0101_0101_0101;

#[inline(always)]
pub(super) fn any_binary(bytes: u64) -> bool {
    bytes.wrapping_sub(EACH * u64::from(b'\t')) & !bytes & EACH << 7 != 0
}

/// Bytes that no text holds; decoding ends at the first.
pub(super) fn is_binary(byte: u8) -> bool {
    byte < b'\t'
}

#[inline(always)]
pub(super) fn alphabet<S: Simd>(block: Block<S>) -> u64 {
    block.among(&const { ByteSet::of(CHARS) })
}

/// The value of each character that is in the alphabet.
#[inline(always)]
pub(super) fn sextets<S: Simd>(Block(chars): Block<S>) -> u8x64<S> {
    // What to add, by a character's upper half. Only `-`, `/` and `_` come out wrong, and the first two too high.
    const SHIFTS: [u8; 16] = [0, 0, 19, 4, 191, 191, 185, 185, 0, 0, 0, 0, 0, 0, 0, 0];
    let (minus, slash) = (u8x64::splat(chars.simd, 62), u8x64::splat(chars.simd, 63));
    let sextets = (chars + Block(chars >> 4).entries(&SHIFTS)).min(slash);
    chars.simd_eq(b'-').select(minus, chars.simd_eq(b'_').select(slash, sextets))
}
