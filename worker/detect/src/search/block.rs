//! Classifies 64 bytes of text at a time into bit masks, and combines the masks.

use fearless_simd::prelude::*;
use fearless_simd::{i8x64, mask8x64, u8x16, u8x64};

/// A set of ASCII bytes that [`Block::among`] looks up at the same cost whatever its size.
///
/// A byte's lower four bits choose an entry, and its upper ones a bit of that entry.
pub(crate) struct ByteSet([u8; 16]);

impl ByteSet {
    pub(crate) const fn of(mut bytes: &[u8]) -> Self {
        let mut entries = [0; 16];
        while let [byte, rest @ ..] = bytes {
            entries[(*byte & 15) as usize] |= 1 << (*byte >> 4);
            bytes = rest;
        }
        ByteSet(entries)
    }
}

/// Sixty-four bytes of text. Bit `i` of a mask speaks of byte `i`: `mask << 1` of the byte before, `mask >> 1` of the next.
///
/// Past either end of the text a shifted mask has zeros, so "no digit follows" is `!(digits >> 1)`, not `!digits >> 1`.
#[derive(Clone, Copy)]
pub(crate) struct Block<S: Simd>(pub u8x64<S>);

impl<S: Simd> Block<S> {
    #[inline(always)]
    pub(crate) fn is(self, byte: u8) -> u64 {
        self.0.simd_eq(byte).to_bitmask()
    }

    #[inline(always)]
    pub(crate) fn any_of<const N: usize>(self, bytes: &[u8; N]) -> u64 {
        let mut mask = self.0.simd_eq(bytes[0]);
        for &byte in &bytes[1..] {
            mask |= self.0.simd_eq(byte);
        }
        mask.to_bitmask()
    }

    #[inline(always)]
    pub(crate) fn among(self, set: &ByteSet) -> u64 {
        const BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];
        !(Block(self.0 & 15).entries(&set.0) & Block(self.0 >> 4).entries(&BITS)).simd_eq(0).to_bitmask()
    }

    #[inline(always)]
    pub(crate) fn between(self, low: u8, high: u8) -> u64 {
        between(self.0, low, high).to_bitmask()
    }

    #[inline(always)]
    pub(crate) fn digits(self) -> u64 {
        self.between(b'0', b'9')
    }

    #[inline(always)]
    pub(crate) fn capitals(self) -> u64 {
        self.between(b'A', b'Z')
    }

    #[inline(always)]
    pub(crate) fn letters(self) -> u64 {
        Block(self.0 | 0x20).between(b'a', b'z')
    }

    /// Each byte's entry in a table. The bytes must be below sixteen.
    #[inline(always)]
    pub(crate) fn entries(self, table: &[u8; 16]) -> u8x64<S> {
        u8x64::block_splat(u8x16::load_array_ref(self.0.simd, table)).swizzle_dyn_within_blocks(self.0)
    }
}

#[inline(always)]
pub(super) fn between<S: Simd>(bytes: u8x64<S>, low: u8, high: u8) -> mask8x64<S> {
    // AVX2 compares only signed bytes, so the range is moved to start at the least of those.
    let moved: i8x64<S> = (bytes + 0x80_u8.wrapping_sub(low)).bitcast();
    moved.simd_lt(i8::MIN.wrapping_add_unsigned(high - low + 1))
}

/// The positions at which `length` set bits in a row begin. A block sees up to sixteen.
#[inline(always)]
pub(crate) fn run_of(mask: u64, length: u32) -> u64 {
    fold_ahead(mask, length, |here, ahead| here & ahead)
}

/// The positions with a set bit among the `length` that begin there.
#[inline(always)]
pub(crate) fn within(mask: u64, length: u32) -> u64 {
    fold_ahead(mask, length, |here, ahead| here | ahead)
}

#[inline(always)]
fn fold_ahead(mut mask: u64, length: u32, combine: impl Fn(u64, u64) -> u64) -> u64 {
    let mut covered = 1;
    while covered < length {
        let step = covered.min(length - covered);
        mask = combine(mask, mask >> step);
        covered += step;
    }
    mask
}

/// The places of the set bits.
#[inline(always)]
pub(crate) fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}
