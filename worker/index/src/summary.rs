//! What an index says about itself. This is stored in clear.

use serde::{Deserialize, Serialize};

/// What an index was built from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    /// Rows, for `records`.
    Table,
    /// Texts, for `passages`.
    Documents,
}

/// What was indexed, and what can be found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    /// Which of the fields below apply.
    pub kind: Kind,
    /// When it was built, in seconds since 1970.
    pub built: i64,
    /// A table's rows.
    pub rows: u64,
    /// Those with a rare cell and at least one more.
    pub findable_rows: u64,
    /// A table's columns.
    pub columns: Vec<Column>,
    /// The documents, in the order in which they were added.
    pub documents: Vec<Document>,
}

/// A column of a table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Column {
    /// Its heading.
    pub name: String,
    /// The cells that were indexed.
    pub cells: u64,
    /// Those of them that are rare.
    pub rare: u64,
    /// Cells that were left out for having under three characters.
    pub too_short: u64,
    /// Cells that were left out for having too many words.
    pub too_long: u64,
    /// Whether all but its rare cells were left out, because they would match by chance.
    pub too_common: bool,
    /// Whether other people's tables are likely to have some of its rare values, as they have names and serial numbers.
    pub coincides: bool,
}

/// One document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Document {
    /// What records call it.
    pub name: String,
    /// Its length.
    pub words: u64,
    /// Its selected shingles. With none, nothing of it can be found.
    pub shingles: u32,
    /// Those that were left out because an excluded text has them too.
    pub excluded: u32,
}
