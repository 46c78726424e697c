//! Ways to find candidates quickly, which know nothing of what is looked for.

mod block;
mod heads;
mod literals;
mod positions;
mod prefilter;
mod trie;

pub(crate) use block::{Block, ByteSet, bits, run_of, within};
pub(crate) use literals::{Literal, Literals};
pub(crate) use prefilter::{Mark, Marker, Passed, Prefilter, Screens};
pub(crate) use trie::{Node, Trie};
