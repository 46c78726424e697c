//! Finds every occurrence of thousands of short literals.
//!
//! At every second byte of text, three bytes cut to five bits apiece (which folds case) index a table. Its entry has a
//! byte for that position and one for the next, whose bits say where in a literal the trigram could stand. A position
//! whose next few entries agree is a candidate. [`Heads`] rules out most of the false ones, and a trie decides. The cost
//! per byte does not depend on how many literals there are.

use std::cell::Cell;
use std::ops::{BitAnd, BitOr, Range, Shl};

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64, u16x32};

use super::block::between;
use super::heads::{Head, Heads};
use super::positions::Positions;
use super::{Node, Prefilter, Trie};

// Each trigram's bit is one above the bit of the trigram after it.
/// A literal that fills three trigrams.
const LONG: [u8; 3] = [4, 2, 1];
/// One that reaches into a second.
const MEDIUM: [u8; 2] = [16, 8];
/// One of up to four bytes, at the start of a word.
const SHORT_WORD: [u8; 2] = [64, 32];
/// One that lies within a trigram.
const SHORT: [u8; 1] = [128];

/// Blocks of 64 positions that are looked up at a go.
const BATCH: usize = 16;
/// The bytes that a batch reads: one before it, itself, and the trigrams of one more block.
const SEEN: usize = 1 + (BATCH + 1) * 64 + 2;

/// Something to look for, of two bytes or more.
pub(crate) struct Literal<'a> {
    pub bytes: &'a [u8],
    /// Without this, the search may pass over it where its ASCII letters are in another case.
    pub ignore_case: bool,
    /// Lets the search pass over it after an ASCII letter or digit, but for a capital after a small letter.
    pub word_start: bool,
    pub value: u32,
}

pub(crate) struct Literals {
    /// Only the lower half is used; the size spares a bounds check.
    trigrams: Box<[Entry; 1 << 16]>,
    heads: Heads,
    trie: Trie,
}

/// On a cache line, so that vector stores do not straddle two.
#[repr(align(64))]
struct Aligned<T>(T);

/// What a search works in. A thread keeps it, since clearing it costs more than searching a short text.
struct Room {
    indexes: Aligned<[[u16; 32]; BATCH + 1]>,
    entries: Aligned<[[Entry; 32]; BATCH + 1]>,
    positions: Positions,
    /// The end of the text. What follows it is left from earlier texts, and can only add false candidates.
    last: [u8; SEEN],
}

impl Room {
    #[cold]
    fn new() -> Box<Self> {
        let (indexes, entries) = (Aligned([[0; _]; _]), Aligned([[[0; _]; _]; _]));
        Box::new(Room { indexes, entries, positions: Positions::new(), last: [0; _] })
    }
}

thread_local!(static ROOM: Cell<Option<Box<Room>>> = const { Cell::new(None) });

/// The bits for a literal that starts with a trigram, and for one that starts a byte later.
type Entry = [u8; 2];

/// The index of three bytes, or of three vectors of them.
#[inline(always)]
fn trigram<T>(a: T, b: T, c: T) -> T
where
    T: BitAnd<u16, Output = T> + BitOr<Output = T> + Shl<u32, Output = T>,
{
    (a & 31) << 10 | (b & 31) << 5 | (c & 31)
}

/// The indexes of a trigram, in which a missing byte stands for any.
fn indexes_of(bytes: [Option<u8>; 3]) -> impl Iterator<Item = usize> {
    let [a, b, c] = bytes.map(|byte| byte.map(u16::from).map_or(0..32, |byte| byte..byte + 1));
    let pairs = a.flat_map(move |a| b.clone().map(move |b| (a, b)));
    pairs.flat_map(move |(a, b)| c.clone().map(move |c| usize::from(trigram(a, b, c))))
}

impl Literals {
    pub(crate) fn new<'a>(literals: impl Iterator<Item = Literal<'a>>) -> Self {
        let mut trigrams: Box<[Entry; 1 << 16]> = vec![[0; 2]; 1 << 16].try_into().expect("it has that length");
        let literals: Vec<_> = literals.collect();
        let trie =
            Trie::new(literals.iter().map(|literal| (literal.bytes.to_ascii_lowercase(), literal.value)).collect());
        let mut heads = Heads::new();
        for Literal { bytes, ignore_case, word_start, .. } in literals {
            for delay in [0, 1] {
                let bits: &[u8] = match delay + bytes.len() {
                    _ if bytes.len() <= 4 && word_start && bytes[0].is_ascii_alphanumeric() => &SHORT_WORD,
                    ..=3 => &SHORT,
                    4..=6 => &MEDIUM,
                    _ => &LONG,
                };
                let byte = |at: usize| bytes.get(at.wrapping_sub(delay)).copied();
                for (at, bit) in (0..).step_by(2).zip(bits) {
                    indexes_of([at, at + 1, at + 2].map(byte)).for_each(|index| trigrams[index][delay] |= bit);
                }
            }
            heads.insert(bytes, ignore_case, &trie);
        }
        Literals { trigrams, heads, trie }
    }

    /// Reports the value and place of each occurrence, overlapping ones too, in order of their starts.
    pub(crate) fn find(&self, prefilter: Prefilter, text: &str, found: &mut dyn FnMut(u32, Range<usize>)) {
        let text = text.as_bytes();
        if prefilter.is_open() {
            let first_node = |at: usize| self.trie.enter(text[at].to_ascii_lowercase());
            return (0..text.len()).for_each(|at| self.walk(first_node(at), text, at..at + 1, found));
        }
        let mut room = ROOM.take().unwrap_or_else(Room::new);
        dispatch!(prefilter.level, simd => self.filter(simd, text, &mut room, found));
        ROOM.set(Some(room));
    }

    #[inline(always)]
    fn filter<S: Simd>(&self, simd: S, text: &[u8], room: &mut Room, found: &mut dyn FnMut(u32, Range<usize>)) {
        let Room { indexes: Aligned(indexes), entries: Aligned(entries), positions, last } = room;
        // The first position has no byte before it, so it is a candidate in any case.
        positions.add(0, 1);
        for base in (1..text.len()).step_by(BATCH * 64) {
            let rest = &text[base - 1..];
            let bytes = rest.first_chunk().unwrap_or_else(|| {
                last[..rest.len()].copy_from_slice(rest);
                last
            });
            let length = (text.len() - base).min(BATCH * 64);
            // The last position needs two more trigrams than its own.
            let trigrams = (length.div_ceil(2) + 2).next_multiple_of(16);
            for (block, indexes) in indexes[..trigrams.div_ceil(32)].iter_mut().enumerate() {
                *indexes = index(simd, &bytes[1 + block * 64..]);
            }
            self.look_up(&indexes.as_flattened()[..trigrams], entries.as_flattened_mut());
            let entries = entries.as_flattened().as_flattened();
            for offset in (0..length.div_ceil(64)).map(|block| block * 64) {
                positions.add(base + offset, candidates(simd, &bytes[offset..], &entries[offset..]));
                if positions.is_full() {
                    self.confirm_all(text, positions.take(), found);
                }
            }
        }
        self.confirm_all(text, positions.take(), found);
    }

    /// Kept apart from the vector code, where the compiler would trade these plain loads for slower lane inserts.
    #[inline(never)]
    fn look_up(&self, indexes: &[u16], entries: &mut [Entry]) {
        let table = &*self.trigrams;
        for (indexes, entries) in indexes.as_chunks::<16>().0.iter().zip(entries.as_chunks_mut::<16>().0) {
            for (&index, entry) in indexes.iter().zip(entries) {
                *entry = table[usize::from(index)];
            }
        }
    }

    /// Sifts first and confirms afterwards, since a mispredicted branch costs more than the sifting.
    #[inline(never)]
    fn confirm_all(&self, text: &[u8], starts: &mut [u32], found: &mut dyn FnMut(u32, Range<usize>)) {
        let mut kept = 0;
        for index in 0..starts.len() {
            let start = starts[index];
            // The last block reaches past the end.
            let Some(rest) = text.get(start as usize..) else { break };
            starts[kept] = start;
            kept += usize::from(self.heads.lengths(Head::of(rest)) != 0);
        }
        for start in starts[..kept].iter().map(|&start| start as usize) {
            let rest = &text[start..];
            if let Some((node, length)) =
                self.heads.shortest(Head::of(rest)).filter(|(_, length)| *length <= rest.len())
            {
                self.walk(Some(node), text, start..start + length, found);
            }
        }
    }

    /// Reports the literals at and below `node`, to which the text in `head` has led.
    #[inline(always)]
    fn walk(&self, mut node: Option<Node>, text: &[u8], head: Range<usize>, found: &mut dyn FnMut(u32, Range<usize>)) {
        let Range { start, mut end } = head;
        while let Some(here) = node {
            for &value in self.trie.values(here) {
                found(value, start..end);
            }
            node = text.get(end).and_then(|byte| self.trie.step(here, byte.to_ascii_lowercase()));
            end += 1;
        }
    }
}

/// The trigrams at the even ones of 64 positions, whose bytes are in the low half of each lane.
#[inline(always)]
fn index<S: Simd>(simd: S, bytes: &[u8]) -> [u16; 32] {
    let first: u16x32<S> = load(simd, bytes, 0).bitcast();
    trigram(first, first >> 8, load(simd, bytes, 2).bitcast()).to_array()
}

/// The candidates among 64 positions. `bytes` begins one before them.
#[inline(always)]
fn candidates<S: Simd>(simd: S, bytes: &[u8], entries: &[u8]) -> u64 {
    // From the third trigram back to the first, a bit moves up for as long as the entries agree.
    let mut agreed = load(simd, entries, 4);
    for offset in [2, 0] {
        agreed = ((agreed + agreed) | (MEDIUM[1] | SHORT_WORD[1] | SHORT[0])) & load(simd, entries, offset);
    }
    let (before, first) = (load(simd, bytes, 0), load(simd, bytes, 1));
    // After a letter, only a capital after a small one starts a word. Any other byte makes the letter a capital here.
    let after_letter = between(before & (!first | !0x20), b'A', b'Z');
    let starts_word = between(first, b'0', b'z') & !(after_letter | between(before, b'0', b'9'));
    let anywhere = u8x64::splat(simd, LONG[0] | MEDIUM[0] | SHORT[0]);
    !(agreed & starts_word.select(anywhere | SHORT_WORD[0], anywhere)).simd_eq(0).to_bitmask()
}

#[inline(always)]
fn load<S: Simd>(simd: S, bytes: &[u8], offset: usize) -> u8x64<S> {
    u8x64::from_slice(simd, &bytes[offset..offset + 64])
}
