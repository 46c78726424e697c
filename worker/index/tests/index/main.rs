//! Builds indexes and searches them.

#![allow(clippy::unwrap_used)]

mod format;
mod passages;
mod people;
mod records;

use hookgate_index::{Hit, Index, Query, Wanted, search};

fn hits<'a>(index: &'a Index, wanted: Wanted, text: &str) -> Vec<Hit<'a>> {
    let mut hits = Vec::new();
    search(text, &[Query { index, wanted }], None, &mut |_, hit| hits.push(hit)).unwrap();
    hits
}
