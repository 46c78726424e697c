//! Builds an index in one pass over its input.
//!
//! A builder keeps four bytes for each slot in memory. The hashes wait in a scratch file until they can be sorted.

mod documents;
mod spill;
mod table;
mod writer;

pub use documents::DocumentsBuilder;
pub use table::{MAX_COLUMNS, TableBuilder};

use crate::{
    format::{MAX_SLOTS, OpenError},
    shingles::MIN_WORDS,
};

/// Why there is no index.
#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    /// A table has no columns, or too many.
    #[error("an index takes 1 to {MAX_COLUMNS} columns, not {0}")]
    Columns(usize),
    /// The input is too large for the format.
    #[error("an index takes at most {MAX_SLOTS} cells or shingles; split the input")]
    TooLarge,
    /// A table has no rows.
    #[error("the table has no rows")]
    NoRows,
    /// No row could ever be found.
    #[error(
        "no row could be found, because no cell is rare: in at most three rows, and as long as a full name, an address \
         or a number of eight digits"
    )]
    NoRareCell,
    /// No passage could ever be found.
    #[error("no passage could be found, because no document has {MIN_WORDS} words in a row that are not excluded")]
    NoText,
    /// The scratch file or the output failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// What was written could not be read back.
    #[error(transparent)]
    Unreadable(#[from] OpenError),
}
