//! Data indexes: keyed hashes of an organization's records and documents.
//!
//! A text is split into folded words (`words`). A table is indexed by the hashes of its cells (`cell`), and documents by
//! a selection of their runs of words (`tokens`, `shingles`). Both go into one file format (`format`), which is searched in place.
//! Nothing here opens a file: builders write to what they are given, and an [`Index`] reads any bytes.
//!
//! ```
//! use hookgate_index::{Index, Query, Source, Wanted, search};
//!
//! let index = Index::of_rows(&[vec!["Ana Conceição", "4411-2290-17"]])?;
//! let query = Query { index: &index, wanted: Wanted::Records { columns: 2 } };
//! let mut found = Vec::new();
//! search("CONCEICAO, Ana has 4411229017", &[query], None, &mut |_, hit| found.push(hit.source))?;
//! assert_eq!(found, [Source::Row(1)]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod build;
mod cell;
mod format;
mod index;
mod key;
mod letters;
mod passages;
mod prefixes;
mod records;
mod runs;
mod search;
mod shingles;
mod summary;
mod tokens;
mod words;

pub use build::{BuildError, DocumentsBuilder, MAX_COLUMNS, TableBuilder};
pub use cell::MAX_PHRASE;
pub use format::{MAGIC, OpenError};
pub use index::Index;
pub use key::{Key, ShortKey};
pub use search::{DeadlinePassed, Hit, Query, Source, Wanted, search};
pub use shingles::MIN_WORDS;
pub use summary::{Column, Document, Kind, Summary};
