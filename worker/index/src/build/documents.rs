//! Texts in, an index out.

use std::io::{Read, Seek, Write};

use foldhash::HashSet;

use super::{BuildError, writer::Writer};
use crate::{
    format::Lengths,
    key::Key,
    shingles::Shingles,
    summary::{Document, Kind, Summary},
    tokens::{Hyphen, Tokens},
    words::Words,
};

/// From how many of its places a shingle starts a search. A passage can continue through all of them.
const MAX_ENTRIES: usize = 32;

/// Builds the index of some documents.
pub struct DocumentsBuilder<S> {
    writer: Writer<S>,
    documents: Vec<Document>,
    excluded: HashSet<u64>,
    words: Words,
}

impl<S: Read + Write + Seek> DocumentsBuilder<S> {
    /// `scratch` is an empty file. It receives only keyed hashes.
    pub fn new(key: &Key, scratch: S) -> Self {
        let writer = Writer::new(key, scratch);
        Self { writer, documents: Vec::new(), excluded: HashSet::default(), words: Words::default() }
    }

    /// Leaves the passages of this text out of the documents that are added later. Says whether it has any.
    pub fn exclude(&mut self, text: &str) -> bool {
        let shingles = Shingles::of(&self.tokens(text)).all;
        self.excluded.extend(&shingles);
        !shingles.is_empty()
    }

    /// Adds a document.
    pub fn add(&mut self, name: &str, text: &str) -> Result<(), BuildError> {
        let tokens = self.tokens(text);
        let mut document = Document { name: name.into(), words: tokens.len() as u64, shingles: 0, excluded: 0 };
        for shingle in Shingles::of(&tokens).selected {
            if self.excluded.contains(&shingle.hash) {
                document.excluded += 1;
                continue;
            }
            let value = self.writer.key.hash(shingle.hash);
            let slot = self.writer.push(Some(value))?;
            self.writer.offer(value, slot, true)?;
            document.shingles += 1;
        }
        self.documents.push(document);
        Ok(())
    }

    /// The documents so far.
    pub fn documents(&self) -> &[Document] {
        &self.documents
    }

    /// Writes the index. `built` is in seconds since 1970. After an error, what was written is no index.
    pub fn finish(self, built: i64, out: impl Write) -> Result<Summary, BuildError> {
        let Self { writer, documents, .. } = self;
        if documents.iter().all(|document| document.shingles == 0) {
            return Err(BuildError::NoText);
        }
        let summary =
            Summary { kind: Kind::Documents, built, rows: 0, findable_rows: 0, columns: Vec::new(), documents };
        Ok(writer.write_entries(out, |slots, _| slots.truncate(MAX_ENTRIES))?.write(summary, Lengths::default())?)
    }

    fn tokens(&mut self, text: &str) -> Vec<u64> {
        self.words.read(text, 0, usize::MAX);
        Tokens::of(text, &self.words.list, &self.words.folded, Hyphen::Joins).hashes
    }
}
