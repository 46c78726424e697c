//! Conditions on what a conversation contains.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::common::NAME;

/// Something to find. Its detectors, patterns, terms, records and passages are alternatives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[schemars(extend("x-kubernetes-validations" = [{
    "rule": "has(self.detectors) || has(self.patterns) || has(self.terms) || has(self.termsFrom) || has(self.records) || has(self.passages)",
    "message": "give at least one of detectors, patterns, terms, termsFrom, records and passages"
}]))]
pub struct Content {
    /// Built-in detectors, by name or glob: payment-card, iban, secret/*, id/br-cpf.
    pub detectors: Vec<String>,
    /// Regular expressions, without look-around or back-references.
    #[schemars(length(max = 128), inner(length(min = 1, max = 4096)))]
    pub patterns: Vec<String>,
    /// Whole words and phrases, ignoring case, width and accents. A trailing * allows suffixes.
    #[schemars(length(max = 50000), inner(length(min = 1, max = 256)))]
    pub terms: Vec<String>,
    /// A Terms SecretRef with more terms.
    #[schemars(length(max = 253), pattern(NAME))]
    pub terms_from: Option<String>,
    /// Rows of a table that a DataIndex holds. Each row is one value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub records: Option<Records>,
    /// Text that was copied from the documents that a DataIndex holds. Each document is one value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub passages: Option<Passages>,
    /// Counts only findings close to one of these terms.
    pub near: Option<Near>,
    /// How many distinct values are needed; 1 by default. The actor's own address never counts.
    #[schemars(range(min = 1, max = 10000))]
    pub min_count: i32,
    /// Where minCount must be reached: in one Block (the default), or in the whole Conversation.
    pub per: Per,
    /// Where to look. Everywhere by default; other is every string of an unknown block, field or role.
    #[serde(rename = "in")]
    #[schemars(length(min = 1, max = 6))]
    pub places: Vec<Place>,
    /// Findings that do not count.
    pub ignore: Ignore,
    /// Whether published test values and obvious placeholders count.
    pub examples: bool,
}

impl Default for Content {
    fn default() -> Self {
        Self {
            detectors: Vec::new(),
            patterns: Vec::new(),
            terms: Vec::new(),
            terms_from: None,
            records: None,
            passages: None,
            near: None,
            min_count: 1,
            per: Per::Block,
            places: Vec::new(),
            ignore: Ignore::default(),
            examples: false,
        }
    }
}

/// Rows of an indexed table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Records {
    /// The DataIndex, in the endpoint's namespace.
    #[schemars(length(max = 253), pattern(NAME))]
    pub from: String,
    /// How many cells of one row must stand near each other; 2 by default. One of them must be rare.
    #[serde(default = "two")]
    #[schemars(range(min = 1, max = 32))]
    pub columns: i32,
}

fn two() -> i32 {
    2
}

/// Passages of indexed documents.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Passages {
    /// The DataIndex, in the endpoint's namespace.
    #[schemars(length(max = 253), pattern(NAME))]
    pub from: String,
    /// A copy of this many words is always found; 30 by default.
    #[serde(default = "thirty")]
    #[schemars(range(min = 10, max = 1000))]
    pub min_words: i32,
}

fn thirty() -> i32 {
    30
}

/// Words that must stand close to a finding, in the same block.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Near {
    /// The words and phrases, any one of which will do.
    #[schemars(length(min = 1, max = 1024), inner(length(min = 1, max = 256)))]
    pub terms: Vec<String>,
    /// The most characters between the finding and the term; 100 by default.
    #[serde(default = "a_sentence")]
    #[schemars(range(min = 1, max = 10000))]
    pub within: i32,
}

fn a_sentence() -> i32 {
    100
}

/// The span over which distinct values are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[expect(missing_docs, reason = "documented variants would turn the schema's enum into a oneOf")]
pub enum Per {
    Block,
    Conversation,
}

/// A kind of block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[expect(missing_docs, reason = "documented variants would turn the schema's enum into a oneOf")]
#[serde(rename_all = "snake_case")]
pub enum Place {
    UserText,
    AssistantText,
    Attachment,
    ToolUse,
    ToolResult,
    Other,
}

/// Findings that do not count.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Ignore {
    /// Regular expressions, searched for in the finding itself.
    #[schemars(length(max = 128), inner(length(min = 1, max = 4096)))]
    pub patterns: Vec<String>,
    /// Globs for the file that a tool read or wrote.
    pub paths: Vec<String>,
    /// Fingerprints from audit records, so that no value goes into Git.
    #[schemars(length(max = 4096), inner(length(max = 35), pattern(r"^fp_[0-9a-fA-F]{32}$")))]
    pub fingerprints: Vec<String>,
}
