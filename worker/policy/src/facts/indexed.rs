//! What the data indexes find in one text.

use std::{ops::Range, sync::Arc, time::Instant};

use hookgate_detect::{Finding, MatcherId};
use hookgate_index::{DeadlinePassed, Query, Source};
use hookgate_protocol::hex;

use crate::{
    fingerprint::{Fingerprint, Fingerprinter},
    knowledge::Knowledge,
    rule::{Entry, EntryId},
};

/// The row or document that a data index recognized.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Indexed {
    /// The DataIndex's name.
    pub index: String,
    /// The row's number, from 1.
    pub row: Option<u64>,
    /// The document's name.
    pub document: Option<String>,
}

pub(crate) struct IndexFinding {
    pub(crate) entry: EntryId,
    pub(crate) matcher: usize,
    pub(crate) span: Range<usize>,
    pub(crate) fingerprint: Fingerprint,
    pub(crate) indexed: Arc<Indexed>,
}

impl IndexFinding {
    /// As the scanner would report it, for the filters that all findings pass.
    pub(crate) fn in_text<'t>(&self, text: &'t str) -> Finding<'t> {
        let (matcher, span) = (MatcherId(self.matcher as u32), self.span.clone());
        Finding { matcher, value: text.get(span.clone()).unwrap_or_default(), span, example: false }
    }
}

/// Searches for all these entries at once, so that the text is split into words only once.
pub(crate) fn search_indexes<'e>(
    text: &str,
    entries: impl Iterator<Item = (EntryId, &'e Entry)>,
    knowledge: Option<&Knowledge>,
    fingerprinter: &Fingerprinter<'_>,
    deadline: Option<Instant>,
    found: &mut dyn FnMut(IndexFinding),
) -> Result<(), DeadlinePassed> {
    let searches = entries.flat_map(|(id, entry)| entry.indexes.iter().map(move |search| (id, search)));
    let (searches, queries): (Vec<_>, Vec<_>) = searches
        .filter_map(|(id, search)| {
            Some(((id, search), Query { index: knowledge?.indexes.get(&search.name)?, wanted: search.wanted }))
        })
        .unzip();
    if queries.is_empty() {
        return Ok(());
    }
    hookgate_index::search(text, &queries, deadline, &mut |query, hit| {
        let (entry, search) = searches[query];
        let index = search.name.clone();
        let (value, row, document) = match hit.source {
            // The next build may give this number to another row, which an exception must not then cover.
            Source::Row(row) => (format!("{}/{row}", hex(&queries[query].index.digest())), Some(row), None),
            Source::Document(name) => (format!("{index}/{name}"), None, Some(name.to_owned())),
        };
        let (fingerprint, indexed) = (fingerprinter.of(value.as_bytes()), Arc::new(Indexed { index, row, document }));
        found(IndexFinding { entry, matcher: search.matcher, span: hit.span, fingerprint, indexed });
    })
}
