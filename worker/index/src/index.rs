//! An index that is ready to be searched.

use std::{fmt, io::Cursor, ops::Range};

use crate::{
    build::{BuildError, DocumentsBuilder, TableBuilder},
    format::{Geometry, Layout, Lengths, OpenError, RARE},
    key::{Key, Keyed},
    summary::{Kind, Summary},
};

/// A checked index. It is searched where it lies, so its bytes may be a mapped file.
pub struct Index {
    bytes: Box<dyn AsRef<[u8]> + Send + Sync>,
    key: Key,
    layout: Layout,
    /// The slot after each document's last.
    document_ends: Vec<u32>,
}

impl Index {
    /// Checks every byte against the key.
    pub fn open(bytes: impl AsRef<[u8]> + Send + Sync + 'static, key: &Key) -> Result<Self, OpenError> {
        let layout = Layout::check(bytes.as_ref(), key)?;
        crate::letters::prepare();
        let ends = layout.header.summary.documents.iter().scan(0u32, |end, document| {
            *end = end.saturating_add(document.shingles);
            Some(*end)
        });
        Ok(Self { document_ends: ends.collect(), bytes: Box::new(bytes), key: key.clone(), layout })
    }

    /// A table in memory, for a test. Its key is no secret.
    pub fn of_rows(rows: &[Vec<impl AsRef<str>>]) -> Result<Self, BuildError> {
        let names: Vec<_> = (1..=rows.iter().map(Vec::len).max().unwrap_or(1)).map(|at| at.to_string()).collect();
        let (key, mut bytes) = (Key::derive(""), Vec::new());
        let mut builder = TableBuilder::new(&key, &names, Cursor::new(Vec::new()))?;
        rows.iter().try_for_each(|row| builder.add(row))?;
        builder.finish(0, &mut bytes)?;
        Ok(Self::open(bytes, &key)?)
    }

    /// Names and texts in memory, for a test. Its key is no secret.
    pub fn of_documents(documents: &[(impl AsRef<str>, impl AsRef<str>)]) -> Result<Self, BuildError> {
        let (key, mut bytes) = (Key::derive(""), Vec::new());
        let mut builder = DocumentsBuilder::new(&key, Cursor::new(Vec::new()));
        documents.iter().try_for_each(|(name, text)| builder.add(name.as_ref(), text.as_ref()))?;
        builder.finish(0, &mut bytes)?;
        Ok(Self::open(bytes, &key)?)
    }

    /// What it was built from.
    pub fn kind(&self) -> Kind {
        self.summary().kind
    }

    /// Changes with any byte of it, and with its key.
    pub fn digest(&self) -> [u8; 32] {
        self.layout.mac
    }

    /// In bytes.
    pub fn size(&self) -> u64 {
        (*self.bytes).as_ref().len() as u64
    }

    /// What it holds.
    pub fn summary(&self) -> &Summary {
        &self.layout.header.summary
    }

    /// The name and the slots of the document that a slot is of.
    pub(crate) fn document(&self, slot: u32) -> Option<(&str, Range<u32>)> {
        let at = self.document_ends.partition_point(|&end| end <= slot);
        let (document, end) = (self.summary().documents.get(at)?, self.document_ends[at]);
        Some((&document.name, end - document.shingles..end))
    }

    pub(crate) fn slots(&self) -> Slots<'_> {
        let part = |range: &Range<usize>| &(*self.bytes).as_ref()[range.clone()];
        Slots {
            key: &self.key,
            lengths: self.layout.header.lengths,
            geometry: self.layout.geometry,
            entries: part(&self.layout.entries).as_chunks().0,
            directory: part(&self.layout.directory).as_chunks().0,
            checks: part(&self.layout.checks).as_chunks().0,
            filter: part(&self.layout.filter).as_chunks().0,
        }
    }
}

impl fmt::Debug for Index {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Index").field("kind", &self.kind()).field("size", &self.size()).finish_non_exhaustive()
    }
}

/// What the filter says of one hash.
#[derive(Clone, Copy)]
pub(crate) struct Probe {
    value: Keyed,
    block: u64,
}

impl Probe {
    /// The keyed hash, if the index may have it.
    pub(crate) fn value(self) -> Option<Keyed> {
        self.passes(self.value).then_some(self.value)
    }

    /// Whether it may be one of several words of a cell.
    pub(crate) fn may_be_part(self) -> bool {
        self.passes(self.value.as_part())
    }

    fn passes(self, value: Keyed) -> bool {
        Geometry::bits(value) & !self.block == 0
    }
}

/// Answers which slots have a value.
pub(crate) struct Slots<'a> {
    key: &'a Key,
    pub(crate) lengths: Lengths,
    geometry: Geometry,
    entries: &'a [[u8; 4]],
    directory: &'a [[u8; 4]],
    checks: &'a [[u8; 4]],
    filter: &'a [[u8; 8]],
}

impl Slots<'_> {
    /// Asks the filter about many hashes at once, so that the waits for memory overlap.
    pub(crate) fn probe(&self, hashes: impl Iterator<Item = u64>) -> Vec<Probe> {
        let mut probes: Vec<_> = hashes.map(|hash| Probe { value: self.key.hash(hash), block: 0 }).collect();
        for probe in &mut probes {
            probe.block = u64::from_le_bytes(self.filter[self.geometry.bucket(probe.value)]);
        }
        probes
    }

    pub(crate) fn keyed(&self, hash: u64) -> Keyed {
        self.key.hash(hash)
    }

    /// The entries that may have a value.
    pub(crate) fn bucket(&self, value: Keyed) -> &[[u8; 4]] {
        let bucket = self.geometry.bucket(value);
        let start = |bucket: usize| u32::from_le_bytes(self.directory[bucket]) as usize;
        self.entries.get(start(bucket)..start(bucket + 1)).unwrap_or_default()
    }

    /// The slots in a value's bucket that have it. A frequent value is entered with only a few of its slots.
    pub(crate) fn find(&self, value: Keyed, bucket: &[[u8; 4]]) -> impl Iterator<Item = u32> {
        bucket.iter().filter_map(move |&entry| {
            let entry = u32::from_le_bytes(entry);
            let slot = entry & self.geometry.slot_mask;
            (entry == self.geometry.entry(value, slot) && self.has(slot, value)).then_some(slot)
        })
    }

    pub(crate) fn has(&self, slot: u32, value: Keyed) -> bool {
        self.check(slot) & !RARE == self.key.check(value, slot)
    }

    pub(crate) fn is_rare(&self, slot: u32) -> bool {
        self.check(slot) & RARE != 0
    }

    fn check(&self, slot: u32) -> u32 {
        self.checks.get(slot as usize).map_or(0, |&check| u32::from_le_bytes(check))
    }
}
