//! The first bytes of literals: a Bloom filter that is asked without a branch, and a short cut into their trie.

use foldhash::HashMap;

use super::{Node, Trie, bits};

const BITS: usize = 16;
/// A literal's head has the greatest of these lengths that the literal fills.
const LENGTHS: [usize; 5] = [7, 5, 4, 3, 2];
/// Makes all bytes but the first alike in either case. Many literals differ from common words only in that one's.
const FOLD: u64 = 0x2020_2020_2020_2000;

/// Eight bytes of text, with zeros past its end.
#[derive(Clone, Copy)]
pub(super) struct Head([u8; 8]);

impl Head {
    #[inline(always)]
    pub(super) fn of(text: &[u8]) -> Self {
        #[cold]
        fn padded(text: &[u8]) -> [u8; 8] {
            std::array::from_fn(|at| text.get(at).copied().unwrap_or(0))
        }
        Head(text.first_chunk().copied().unwrap_or_else(|| padded(text)))
    }

    /// Where the first `length` bytes are in the filter.
    #[inline(always)]
    fn slot(self, length: usize) -> usize {
        // No byte of a product depends on higher bytes of its factors, so one product serves every length.
        let product = (u64::from_le_bytes(self.0) | FOLD).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (product >> (8 * length - BITS)) as usize % (1 << BITS)
    }

    /// The first `length` bytes in lower case, and that length.
    #[inline(always)]
    fn key(self, length: usize) -> u64 {
        const EACH: u64 = u64::from_le_bytes([1; 8]);
        let bytes = u64::from_le_bytes(self.0);
        let from = |first: u8| (bytes & (EACH * 0x7F)) + EACH * u64::from(0x80 - first);
        let capitals = from(b'A') & !from(b'Z' + 1) & !bytes & (EACH * 0x80);
        (bytes | capitals >> 2) << (8 * (8 - length)) | length as u64
    }
}

pub(super) struct Heads {
    /// Each entry has a bit for each length.
    filter: Box<[u8; 1 << BITS]>,
    nodes: HashMap<u64, Node>,
}

impl Heads {
    pub(super) fn new() -> Self {
        Heads { filter: Box::new([0; _]), nodes: HashMap::default() }
    }

    /// Adds a literal that `trie` has in lower case.
    pub(super) fn insert(&mut self, literal: &[u8], ignore_case: bool, trie: &Trie) {
        let length = LENGTHS.into_iter().find(|&length| length <= literal.len()).unwrap_or(literal.len());
        let (mut head, first) = (Head::of(literal), literal[0]);
        for first in if ignore_case { [first.to_ascii_lowercase(), first.to_ascii_uppercase()] } else { [first; 2] } {
            head.0[0] = first;
            self.filter[head.slot(length)] |= 1 << length;
        }
        let mut rest = literal[1..length].iter().map(u8::to_ascii_lowercase);
        let node = trie
            .enter(first.to_ascii_lowercase())
            .and_then(|node| rest.try_fold(node, |node, byte| trie.step(node, byte)));
        self.nodes.extend(node.map(|node| (head.key(length), node)));
    }

    /// A bit for each length at which this may be the head of a literal.
    #[inline(always)]
    pub(super) fn lengths(&self, head: Head) -> u8 {
        LENGTHS.into_iter().fold(0, |lengths, length| lengths | self.filter[head.slot(length)] & 1 << length)
    }

    /// The node and length of the shortest head that this is. Every literal that begins here lies at or below that node.
    #[inline(always)]
    pub(super) fn shortest(&self, head: Head) -> Option<(Node, usize)> {
        bits(self.lengths(head).into()).find_map(|length| Some((*self.nodes.get(&head.key(length))?, length)))
    }
}
