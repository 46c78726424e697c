//! One pass over a text for any number of indexes.

use std::{ops::Range, time::Instant};

use crate::{index::Index, passages::Passages, records::Records, summary::Kind, words::Words};

/// The new words of a batch. Batches bound the memory of a search, and how late it notices its deadline.
const BATCH: usize = 8192;

/// What to look for in one index.
#[derive(Clone, Copy, Debug)]
pub struct Query<'a> {
    /// An index of the other kind finds nothing.
    pub index: &'a Index,
    /// What makes a hit.
    pub wanted: Wanted,
}

/// What makes a hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wanted {
    /// Cells of one row near each other, at least one of them rare.
    Records {
        /// How many.
        columns: usize,
    },
    /// Text copied from one document.
    Passages {
        /// How long a copy is sure to be found. One that is up to eight words shorter may be.
        min_words: usize,
    },
}

/// A row or a passage in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hit<'a> {
    /// Its bytes in the text.
    pub span: Range<usize>,
    /// Where it is from.
    pub source: Source<'a>,
}

/// Where a hit is from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Source<'a> {
    /// A row of the table, from 1.
    Row(u64),
    /// A document, by its name.
    Document(&'a str),
}

/// The text was not searched to its end. What was found until then has been reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the deadline passed")]
pub struct DeadlinePassed;

/// Looks for one query's hits in overlapping batches of words.
pub(crate) trait Matcher<'a> {
    /// Says how many of these words the next batch must repeat, so that no hit falls between the two.
    fn read(&mut self, text: &str, words: &Words) -> usize;

    /// In the order of the text.
    fn hits(self: Box<Self>) -> Vec<Hit<'a>>;
}

/// Reports each row once and each separate passage once, with the position of its query.
pub fn search<'a>(
    text: &str,
    queries: &[Query<'a>],
    deadline: Option<Instant>,
    found: &mut dyn FnMut(usize, Hit<'a>),
) -> Result<(), DeadlinePassed> {
    let mut matchers: Vec<(usize, Box<dyn Matcher<'a> + 'a>)> = Vec::new();
    for (at, &Query { index, wanted }) in queries.iter().enumerate() {
        match (index.kind(), wanted) {
            (Kind::Table, Wanted::Records { columns }) => matchers.push((at, Box::new(Records::new(index, columns)))),
            (Kind::Documents, Wanted::Passages { min_words }) => {
                matchers.push((at, Box::new(Passages::new(index, min_words))));
            }
            _ => {}
        }
    }
    if matchers.is_empty() {
        return Ok(());
    }
    let (mut words, mut start, mut overlap) = (Words::default(), 0, 0);
    let outcome = loop {
        let size = BATCH + overlap;
        words.read(text, start, size);
        overlap = matchers.iter_mut().map(|(_, matcher)| matcher.read(text, &words)).fold(1, usize::max).min(BATCH);
        if words.list.len() < size {
            break Ok(());
        }
        if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            break Err(DeadlinePassed);
        }
        start = words.list[size - overlap].span.start;
    };
    for (at, matcher) in matchers {
        matcher.hits().into_iter().for_each(|hit| found(at, hit));
    }
    outcome
}
