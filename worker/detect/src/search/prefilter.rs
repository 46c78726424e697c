//! The vector pass: shows a text block by block to a [`Marker`], which picks candidates. Markers that seldom pick any
//! share one pass of cheap [`Screens`], and see only the blocks that passed.
//!
//! Marks only ever narrow the search. Whoever is called at a mark checks everything again, so that a scan with every
//! position marked finds the same.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use super::block::{Block, bits};
use super::positions::Positions;

/// Blocks marked at a go, one for each bit of a word.
const BATCH: usize = 64;
/// The distance between screened blocks. It suits markers that look up to thirteen bytes ahead.
const SCREENED_STRIDE: usize = 50;
/// What fills up the block of a short text. No marker picks a space.
const PADDING: [u8; 64] = [b' '; 64];

/// The number of a block, and a bit for it and for each of the next ones that is to be marked.
type Batch = (usize, u64);

/// Picks candidates from a block.
pub(crate) trait Marker {
    /// What is known of the block beyond its candidates.
    type Detail: Copy + Default;

    /// How many bytes after a position bear on its mark. A block holds those and the byte before, so no state is carried.
    const AHEAD: usize = 15;

    /// Implementations are `#[inline(always)]`, so that they are compiled for each instruction set.
    fn mark<S: Simd>(&self, block: Block<S>) -> (u64, Self::Detail);
}

/// For each of several markers, a cheap test that every block with a mark passes, and most others fail.
pub(crate) trait Screens<const N: usize> {
    /// Implementations are `#[inline(always)]`, so that the tests share their masks.
    fn passes<S: Simd>(block: Block<S>) -> [bool; N];
}

/// The blocks of a text that passed one screen.
pub(crate) struct Passed(Vec<Batch>);

impl Passed {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// A marked position.
#[derive(Clone, Copy)]
pub(crate) struct Mark<D> {
    pub at: usize,
    pub detail: D,
    bit: u32,
}

impl<D> Mark<D> {
    /// A mask of the block, moved so that its lowest bit speaks of this position.
    #[inline(always)]
    pub(crate) fn ahead(&self, mask: u64) -> u64 {
        mask >> self.bit
    }
}

/// How candidates are chosen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Prefilter {
    pub level: Level,
    #[cfg(test)]
    pub open: bool,
}

impl Prefilter {
    /// With the best instructions that this processor has.
    pub(crate) fn new() -> Self {
        Prefilter {
            level: Level::new(),
            #[cfg(test)]
            open: false,
        }
    }

    /// Whether every filter is off, as it is for the reference that tests compare against.
    #[inline(always)]
    pub(crate) fn is_open(self) -> bool {
        #[cfg(test)]
        return self.open;
        #[cfg(not(test))]
        false
    }

    /// Visits the marked positions in order.
    #[inline(always)]
    pub(crate) fn run<M: Marker>(self, text: &str, marker: &M, visit: impl FnMut(Mark<M::Detail>)) {
        let mut room = PADDING;
        let blocks = Blocks::new(text, 63 - M::AHEAD, &mut room);
        let whole = |first: usize| (first, u64::MAX >> BATCH.saturating_sub(blocks.count - first));
        self.run_batches(text, blocks, (0..blocks.count).step_by(BATCH).map(whole), marker, visit);
    }

    /// As [`Self::run`], for only the blocks of this text that passed the marker's screen.
    #[inline(always)]
    pub(crate) fn run_screened<M: Marker>(
        self,
        text: &str,
        passed: &Passed,
        marker: &M,
        visit: impl FnMut(Mark<M::Detail>),
    ) {
        const { assert!(SCREENED_STRIDE + M::AHEAD < 64) };
        let mut room = PADDING;
        self.run_batches(text, Blocks::new(text, SCREENED_STRIDE, &mut room), passed.0.iter().copied(), marker, visit);
    }

    #[inline(always)]
    fn run_batches<M: Marker>(
        self,
        text: &str,
        blocks: Blocks<'_>,
        batches: impl Iterator<Item = Batch>,
        marker: &M,
        mut visit: impl FnMut(Mark<M::Detail>),
    ) {
        if self.is_open() {
            return text.char_indices().for_each(|(at, _)| visit(Mark { at, detail: M::Detail::default(), bit: 0 }));
        }
        dispatch!(self.level, simd => run(simd, blocks, batches, marker, &mut visit));
    }

    /// Visits the marked positions in order and many at a time, for a marker that marks a few in most blocks of some texts.
    #[inline(always)]
    pub(crate) fn run_in_lists<M: Marker>(self, text: &str, marker: &M, mut visit: impl FnMut(&[u32])) {
        if self.is_open() {
            return text.char_indices().for_each(|(at, _)| visit(&[at as u32]));
        }
        dispatch!(self.level, simd => run_in_lists(simd, text, marker, &mut visit));
    }

    /// Puts every block of the text through all of the screens.
    #[inline(always)]
    pub(crate) fn screen<T: Screens<N>, const N: usize>(self, text: &str) -> [Passed; N] {
        if self.is_open() {
            // Every byte is visited anyway, so it matters only that these are not empty.
            return std::array::from_fn(|_| Passed(vec![(0, 1)]));
        }
        let (mut room, mut passed) = (PADDING, [const { Passed(Vec::new()) }; N]);
        let blocks = Blocks::new(text, SCREENED_STRIDE, &mut room);
        dispatch!(self.level, simd => screen::<_, T, N>(simd, blocks, &mut passed));
        passed
    }
}

#[inline(always)]
fn screen<S: Simd, T: Screens<N>, const N: usize>(simd: S, blocks: Blocks<'_>, passed: &mut [Passed; N]) {
    for first in (0..blocks.count).step_by(BATCH) {
        let mut batches = [0; N];
        for index in 0..BATCH.min(blocks.count - first) {
            for (batch, passes) in batches.iter_mut().zip(T::passes(blocks.load(simd, first + index))) {
                *batch |= u64::from(passes) << index;
            }
        }
        for (passed, batch) in passed.iter_mut().zip(batches).filter(|(_, batch)| *batch != 0) {
            passed.0.push((first, batch));
        }
    }
}

/// Marks a batch of blocks without a branch on what is in them, then visits. A branch that waits for a vector result
/// costs several times as much when mispredicted, and calls would push the constants out of their registers.
#[inline(always)]
fn run<S: Simd, M: Marker>(
    simd: S,
    blocks: Blocks<'_>,
    batches: impl Iterator<Item = Batch>,
    marker: &M,
    visit: &mut impl FnMut(Mark<M::Detail>),
) {
    let mut marked = [(0, M::Detail::default()); BATCH];
    for (first, batch) in batches {
        let mut any = 0;
        for index in bits(batch) {
            let (marks, detail) = marker.mark(blocks.load(simd, first + index));
            marked[index] = (marks & blocks.own(first + index), detail);
            any |= u64::from(marked[index].0 != 0) << index;
        }
        for index in bits(any) {
            let (start, (marks, detail)) = (blocks.start(first + index), marked[index]);
            for bit in bits(marks) {
                visit(Mark { at: start + bit, detail, bit: bit as u32 });
            }
        }
    }
}

#[inline(always)]
fn run_in_lists<S: Simd, M: Marker>(simd: S, text: &str, marker: &M, visit: &mut impl FnMut(&[u32])) {
    let (mut room, mut block) = (PADDING, 0);
    let blocks = Blocks::new(text, 63 - M::AHEAD, &mut room);
    // Most texts have no mark at all, and need no list.
    while marker.mark(blocks.load(simd, block)).0 == 0 {
        block += 1;
        if block == blocks.count {
            return;
        }
    }
    let mut positions = Positions::new();
    while block < blocks.count {
        while block < blocks.count && !positions.is_full() {
            let (marks, _) = marker.mark(blocks.load(simd, block));
            positions.add(blocks.start(block), marks & blocks.own(block));
            block += 1;
        }
        visit(positions.take());
    }
}

/// A text as overlapping blocks. The last is moved back to end with the text, so that only a short text is copied.
#[derive(Clone, Copy)]
struct Blocks<'a> {
    /// At least one block of them.
    bytes: &'a [u8],
    /// The bits of a block that are text.
    inside: u64,
    stride: usize,
    count: usize,
}

impl<'a> Blocks<'a> {
    #[inline(always)]
    fn new(text: &'a str, stride: usize, room: &'a mut [u8; 64]) -> Self {
        let text = text.as_bytes();
        let count = text.len().saturating_sub(2) / stride + 1;
        if text.len() >= 64 {
            return Blocks { bytes: text, inside: u64::MAX, stride, count };
        }
        room[..text.len()].copy_from_slice(text);
        Blocks { bytes: room, inside: (1 << text.len()) - 1, stride, count }
    }

    #[inline(always)]
    fn start(self, block: usize) -> usize {
        // This lets the compiler drop the bounds checks of each load.
        assert!(self.bytes.len() >= 64);
        (block * self.stride).min(self.bytes.len() - 64)
    }

    #[inline(always)]
    fn load<S: Simd>(self, simd: S, block: usize) -> Block<S> {
        Block(u8x64::from_slice(simd, &self.bytes[self.start(block)..][..64]))
    }

    /// The bits that this block judges and no other does. Its first byte is the last of the block before.
    #[inline(always)]
    fn own(self, block: usize) -> u64 {
        let usual = (2 << self.stride) - 2;
        (usual << (block * self.stride - self.start(block)) | u64::from(block == 0)) & self.inside
    }
}
