//! Splits a text at ASCII spaces and punctuation.

use std::ops::Range;

const BLOCK: usize = 64;
/// The end of a longer run is not looked for, and it is taken to be the rest of the text. Chinese may be one run of
/// many megabytes, whose end each batch would look for again.
pub(crate) const LONG_RUN: usize = 64 << 10;

/// The runs of bytes that may hold words.
///
/// Where a run ends cannot be predicted, so a branch for each byte would cost more than the rest of a search. Instead,
/// a block of bytes is turned into bits at once.
pub(crate) struct Runs<'a> {
    text: &'a [u8],
    /// Where the next block starts.
    next: usize,
    /// A bit for each byte of the current block at which a run starts or ends, unless it has been handed out.
    edges: u64,
    /// One if the last byte of the current block is in a run.
    carry: u64,
}

impl<'a> Runs<'a> {
    pub(crate) fn new(text: &'a [u8], start: usize) -> Self {
        Self { text, next: start, edges: 0, carry: 0 }
    }

    #[inline]
    fn next_edge(&mut self, limit: usize) -> Option<usize> {
        while self.edges == 0 {
            let bits = bits(self.text.get(self.next..).filter(|_| self.next <= limit)?);
            self.edges = bits ^ (bits << 1 | self.carry);
            self.carry = bits >> (BLOCK - 1);
            self.next += BLOCK;
        }
        let edge = self.next - BLOCK + self.edges.trailing_zeros() as usize;
        self.edges &= self.edges - 1;
        Some(edge)
    }
}

impl Iterator for Runs<'_> {
    type Item = Range<usize>;

    #[inline]
    fn next(&mut self) -> Option<Range<usize>> {
        let start = self.next_edge(usize::MAX)?;
        let end = self.next_edge(start + LONG_RUN).unwrap_or_else(|| {
            self.next = usize::MAX;
            self.text.len()
        });
        Some(start..end)
    }
}

/// A bit for each byte of the first block that may be part of a word. A backslash may start an escaped letter.
fn bits(text: &[u8]) -> u64 {
    let block = text.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; BLOCK];
        padded[..text.len()].copy_from_slice(text);
        padded
    });
    let flags = block.map(|byte| u8::from(byte.is_ascii_alphanumeric() | (byte == b'\\') | !byte.is_ascii()));
    // The product gathers eight flags in its top byte.
    let gather = |flags: &[u8; 8]| u64::from_le_bytes(*flags).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rfold(0, |bits, flags| bits << 8 | gather(flags))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_may_start_and_end_anywhere_in_a_block() {
        for (before, len, after) in (0..130 * 130 * 2).map(|at| (at % 130, at / 130 % 130 + 1, at / 130 / 130)) {
            let text = [" ".repeat(before), "a".repeat(len), ".".repeat(after)].concat();
            let runs: Vec<_> = Runs::new(text.as_bytes(), 0).map(|run| (run.start, run.len())).collect();
            assert_eq!(runs, [(before, len)]);
        }
    }
}
