//! Collects slots, and writes the file.

use std::io::{self, Read, Seek, Write};

use super::{
    BuildError,
    spill::{PARTITIONS, Spill},
};
use crate::{
    format::{Geometry, Header, Lengths, MAGIC, MAX_SLOTS, VERSION},
    key::{Key, Keyed},
    summary::Summary,
};

/// Stands in place of a slot for a hash that belongs only in the filter.
const NO_SLOT: u32 = u32::MAX;

pub(super) struct Writer<S> {
    pub(super) key: Key,
    checks: Vec<u32>,
    spill: Spill<S>,
}

impl<S: Read + Write + Seek> Writer<S> {
    pub(super) fn new(key: &Key, scratch: S) -> Self {
        Self { key: key.clone(), checks: Vec::new(), spill: Spill::new(scratch) }
    }

    /// Adds the next slot, which may be empty.
    pub(super) fn push(&mut self, value: Option<Keyed>) -> Result<u32, BuildError> {
        let slot = self.checks.len() as u32;
        if slot == MAX_SLOTS {
            return Err(BuildError::TooLarge);
        }
        self.checks.push(value.map_or(0, |value| self.key.check(value, slot)));
        Ok(slot)
    }

    /// Offers a slot for an entry. Its value passes the filter if `in_filter` is set.
    pub(super) fn offer(&mut self, value: Keyed, slot: u32, in_filter: bool) -> io::Result<()> {
        self.spill.push(value, slot << 1 | u32::from(in_filter))
    }

    pub(super) fn add_to_filter(&mut self, value: Keyed) -> io::Result<()> {
        self.spill.push(value, NO_SLOT)
    }

    /// Writes the entries. `choose` gets the slots that were offered for one value, in order, and keeps those to enter.
    /// It may change the checks.
    pub(super) fn write_entries<W: Write>(
        mut self,
        out: W,
        mut choose: impl FnMut(&mut Vec<u32>, &mut [u32]),
    ) -> io::Result<Rest<W>> {
        let geometry = Geometry::new(self.checks.len() as u32);
        let mut out = Signed { out, mac: self.key.mac() };
        out.write(&[&MAGIC[..], &VERSION.to_le_bytes(), &self.key.id].concat())?;
        let (mut directory, mut filter) = (vec![0u32; geometry.buckets + 1], vec![0u64; geometry.buckets]);
        let (mut offered, mut slots, mut entries) = (Vec::new(), Vec::new(), Vec::new());
        for partition in 0..PARTITIONS {
            offered.clear();
            entries.clear();
            self.spill.drain(partition, |value, number| {
                if number & 1 != 0 {
                    filter[geometry.bucket(value)] |= Geometry::bits(value);
                }
                if number != NO_SLOT {
                    offered.push((value, number >> 1));
                }
            })?;
            offered.sort_unstable();
            for same in offered.chunk_by(|a, b| a.0 == b.0) {
                let value = same[0].0;
                slots.clear();
                slots.extend(same.iter().map(|&(_, slot)| slot));
                choose(&mut slots, &mut self.checks);
                directory[geometry.bucket(value) + 1] += slots.len() as u32;
                entries.extend(slots.iter().map(|&slot| geometry.entry(value, slot)));
            }
            out.write_numbers(&entries, u32::to_le_bytes)?;
        }
        for bucket in 0..geometry.buckets {
            directory[bucket + 1] += directory[bucket];
        }
        out.write_numbers(&directory, u32::to_le_bytes)?;
        Ok(Rest { out, entries: directory[geometry.buckets], checks: self.checks, filter })
    }
}

/// What remains to be written after the directory.
pub(super) struct Rest<W> {
    out: Signed<W>,
    entries: u32,
    pub(super) checks: Vec<u32>,
    filter: Vec<u64>,
}

impl<W: Write> Rest<W> {
    pub(super) fn write(self, summary: Summary, lengths: Lengths) -> io::Result<Summary> {
        let Self { mut out, entries, checks, filter } = self;
        out.write_numbers(&checks, u32::to_le_bytes)?;
        out.write_numbers(&filter, u64::to_le_bytes)?;
        let header = Header { summary, slots: checks.len() as u32, entries, lengths };
        let json = serde_json::to_vec(&header)?;
        out.write(&json)?;
        out.write(&(json.len() as u64).to_le_bytes())?;
        out.write(&[&out.mac.finalize().as_bytes()[..], MAGIC].concat())?;
        out.out.flush()?;
        Ok(header.summary)
    }
}

struct Signed<W> {
    out: W,
    mac: blake3::Hasher,
}

impl<W: Write> Signed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.mac.update(bytes);
        self.out.write_all(bytes)
    }

    fn write_numbers<T: Copy, const N: usize>(
        &mut self,
        numbers: &[T],
        encode: impl Fn(T) -> [u8; N],
    ) -> io::Result<()> {
        numbers.chunks(1 << 16).try_for_each(|chunk| {
            self.write(chunk.iter().map(|&number| encode(number)).collect::<Vec<_>>().as_flattened())
        })
    }
}
