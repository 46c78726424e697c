//! Hashes set aside in a scratch file, in partitions that are small enough to sort.

use std::io::{self, Read, Seek, SeekFrom, Write};

use crate::key::Keyed;

pub(super) const PARTITIONS: usize = 256;
/// A hash and a `u32`.
const RECORD: usize = 12;
const BLOCK: usize = RECORD * 4096;

pub(super) struct Spill<S> {
    scratch: S,
    len: u64,
    partitions: Vec<Partition>,
}

#[derive(Clone, Default)]
struct Partition {
    /// Where its full blocks are in the file.
    blocks: Vec<u64>,
    rest: Vec<u8>,
}

impl<S: Read + Write + Seek> Spill<S> {
    pub(super) fn new(scratch: S) -> Self {
        Self { scratch, len: 0, partitions: vec![Partition::default(); PARTITIONS] }
    }

    pub(super) fn push(&mut self, value: Keyed, number: u32) -> io::Result<()> {
        let partition = &mut self.partitions[(value.0 >> 56) as usize];
        partition.rest.extend_from_slice(&value.0.to_le_bytes());
        partition.rest.extend_from_slice(&number.to_le_bytes());
        if partition.rest.len() == BLOCK {
            self.scratch.write_all(&partition.rest)?;
            partition.rest.clear();
            partition.blocks.push(self.len);
            self.len += BLOCK as u64;
        }
        Ok(())
    }

    /// Hands over one partition's records. Later partitions have greater hashes. Nothing may be pushed after this.
    pub(super) fn drain(&mut self, partition: usize, mut take: impl FnMut(Keyed, u32)) -> io::Result<()> {
        let Partition { blocks, rest } = std::mem::take(&mut self.partitions[partition]);
        let mut decode = |bytes: &[u8]| {
            for &[value @ .., a, b, c, d] in bytes.as_chunks::<RECORD>().0 {
                take(Keyed(u64::from_le_bytes(value)), u32::from_le_bytes([a, b, c, d]));
            }
        };
        let mut block = Vec::new();
        for start in blocks {
            block.resize(BLOCK, 0);
            self.scratch.seek(SeekFrom::Start(start))?;
            self.scratch.read_exact(&mut block)?;
            decode(&block);
        }
        decode(&rest);
        Ok(())
    }
}
