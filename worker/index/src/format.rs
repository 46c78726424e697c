//! The file. Numbers are little-endian.
//!
//! Each cell of a table, row by row, or each selected shingle of the documents, in order, has a numbered *slot*.
//!
//! | Part | Holds |
//! |---|---|
//! | Preamble | [`MAGIC`], the version (`u32`) and the key's id |
//! | Entries | A `u32` for each slot that can be looked up: its number, under a few bits of its value's hash |
//! | Directory | A `u32` for each bucket of hashes, and one more: where its entries start |
//! | Checks | A `u32` for each slot, which confirms its value. The lowest bit marks a rare cell. |
//! | Filter | A Bloom filter in `u64` blocks, which spares most lookups |
//! | Header | [`Header`] as JSON |
//! | Trailer | The header's length (`u64`), a MAC of everything before the MAC, and [`MAGIC`] |

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{
    key::{Key, Keyed},
    summary::Summary,
};

/// The version of the format that is written, and the newest that is read.
pub(crate) const VERSION: u32 = 1;
/// What an index starts and ends with.
pub const MAGIC: &[u8; 8] = b"HGINDEX\n";
pub(crate) const RARE: u32 = 1;
/// Leaves three bits of an entry for the hash.
pub(crate) const MAX_SLOTS: u32 = 500_000_000;
const PREAMBLE: usize = 8 + 4 + 32;

/// Why some bytes cannot be used as an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OpenError {
    /// It is some other kind of file.
    #[error("it is not an index; build one with `hookgate index`")]
    NotAnIndex,
    /// A later Hookgate wrote it.
    #[error("it has format {0}, and this hookgate reads format {VERSION}; upgrade, or build it with this version")]
    NewerFormat(u32),
    /// It was built with another key.
    #[error("it was built with another key")]
    WrongKey,
    /// Its end is missing.
    #[error("it is cut short; upload or build it again")]
    Truncated,
    /// It has been altered.
    #[error("it has changed since it was built; upload or build it again")]
    Damaged,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Header {
    pub(crate) summary: Summary,
    pub(crate) slots: u32,
    pub(crate) entries: u32,
    pub(crate) lengths: Lengths,
}

/// The lengths that a table's cells have, as sets of bits. No others are looked for.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Lengths {
    /// In words.
    pub(crate) phrases: u64,
    /// In letters and digits.
    pub(crate) numbers: u64,
}

/// Where a hash belongs in an index with a given number of slots.
#[derive(Clone, Copy)]
pub(crate) struct Geometry {
    /// Of the directory, and also the blocks of the filter.
    pub(crate) buckets: usize,
    pub(crate) slot_mask: u32,
}

impl Geometry {
    pub(crate) fn new(slots: u32) -> Self {
        Self { buckets: slots as usize / 8 + 8, slot_mask: u32::MAX >> slots.max(1).leading_zeros() }
    }

    /// Rises with the hash, so that sorted hashes fill the buckets in order.
    #[inline]
    pub(crate) fn bucket(self, value: Keyed) -> usize {
        (((value.0 >> 32) * self.buckets as u64) >> 32) as usize
    }

    pub(crate) fn entry(self, value: Keyed, slot: u32) -> u32 {
        value.0 as u32 & !self.slot_mask | slot
    }

    /// The bits of its block in the filter.
    #[inline]
    pub(crate) fn bits(value: Keyed) -> u64 {
        1 << (value.0 & 63) | 1 << (value.0 >> 6 & 63) | 1 << (value.0 >> 12 & 63)
    }
}

/// A file that has been checked.
pub(crate) struct Layout {
    pub(crate) header: Header,
    pub(crate) mac: [u8; 32],
    pub(crate) geometry: Geometry,
    pub(crate) entries: Range<usize>,
    pub(crate) directory: Range<usize>,
    pub(crate) checks: Range<usize>,
    pub(crate) filter: Range<usize>,
}

impl Layout {
    /// Reads every byte.
    pub(crate) fn check(file: &[u8], key: &Key) -> Result<Self, OpenError> {
        if !MAGIC.starts_with(&file[..file.len().min(MAGIC.len())]) {
            return Err(OpenError::NotAnIndex);
        }
        let (version, rest) =
            file.get(MAGIC.len()..).and_then(<[u8]>::split_first_chunk).ok_or(OpenError::Truncated)?;
        match u32::from_le_bytes(*version) {
            newer if newer > VERSION => return Err(OpenError::NewerFormat(newer)),
            _ if *rest.first_chunk().ok_or(OpenError::Truncated)? != key.id => return Err(OpenError::WrongKey),
            _ => {}
        }
        let (signed, mac) = file.strip_suffix(MAGIC).and_then(<[u8]>::split_last_chunk).ok_or(OpenError::Truncated)?;
        if key.mac().update(signed).finalize() != *mac {
            return Err(OpenError::Damaged);
        }
        Self::parse(signed, *mac).ok_or(OpenError::Damaged)
    }

    fn parse(signed: &[u8], mac: [u8; 32]) -> Option<Self> {
        let (rest, len) = signed.split_last_chunk()?;
        let header_start = rest.len().checked_sub(u64::from_le_bytes(*len).try_into().ok()?)?;
        let header: Header = serde_json::from_slice(&rest[header_start..]).ok()?;
        let geometry = Geometry::new(header.slots);
        let mut at = PREAMBLE;
        let sizes =
            [header.entries as usize * 4, (geometry.buckets + 1) * 4, header.slots as usize * 4, geometry.buckets * 8];
        let [entries, directory, checks, filter] = sizes.map(|size| {
            at += size;
            at - size..at
        });
        (at == header_start).then_some(Self { header, mac, geometry, entries, directory, checks, filter })
    }
}
