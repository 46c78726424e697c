//! Winnowing: of all runs of a few words, those that any copy is sure to share. This is part of the format.

use std::ops::Range;

use crate::words::{Word, Words};

/// The words of a shingle.
const SHINGLE: usize = 6;
/// Of this many shingles in a row, the one with the least hash is selected.
const WINDOW: usize = 5;
/// The shortest copy that is sure to be found.
pub const MIN_WORDS: usize = SHINGLE + WINDOW - 1;

/// A selected shingle.
pub(crate) struct Selected {
    pub(crate) hash: u64,
    /// The words of all the windows that chose it, as positions in [`Shingles::kept`].
    pub(crate) words: Range<usize>,
}

impl Selected {
    /// How many of its words only repeat the shingle, as a row of zeros does.
    pub(crate) fn repeats(&self) -> usize {
        self.words.len().saturating_sub(MIN_WORDS + WINDOW)
    }
}

#[derive(Default)]
pub(crate) struct Shingles {
    /// The positions of the words that are not line numbers.
    pub(crate) kept: Vec<usize>,
    /// The hash of each shingle.
    pub(crate) all: Vec<u64>,
    pub(crate) selected: Vec<Selected>,
}

impl Shingles {
    pub(crate) fn of(text: &str, words: &Words) -> Self {
        let mut kept = Vec::with_capacity(words.list.len());
        let mut hashes = Vec::with_capacity(words.list.len());
        let mut in_gutter = false;
        for (at, word) in words.list.iter().enumerate() {
            in_gutter = word.digits as usize == word.letters.len() && is_line_number(text, word, in_gutter);
            if !in_gutter {
                kept.push(at);
                hashes.push(word.hash);
            }
        }
        let shingle = |words: &[u64; SHINGLE]| words.iter().fold(0u64, |hash, word| hash.rotate_left(7) ^ word);
        let all: Vec<_> = hashes.array_windows().map(shingle).collect();

        // Whether a window chooses a new shingle cannot be predicted, so this loop does not branch on it.
        let mut starts = vec![(0, 0); all.len() + 1];
        let (mut count, mut last) = (0, None);
        for (at, window) in all.array_windows::<WINDOW>().enumerate() {
            let least = window.iter().fold(u64::MAX, |least, &hash| least.min(hash));
            starts[count] = (at, least);
            count += usize::from(last != Some(least));
            last = Some(least);
        }
        starts[count].0 = all.len().saturating_sub(WINDOW - 1);
        let selected = starts[..=count].array_windows();
        let selected = selected.map(|&[(at, hash), (next, _)]| Selected { hash, words: at..next - 1 + MIN_WORDS });
        Self { kept, selected: selected.collect(), all }
    }
}

/// Whether a number is as `Read` and `cat -n` put before a line. A line's own leading numbers go with it, so that they
/// are left out whether or not the line has been numbered.
fn is_line_number(text: &str, number: &Word, follows_one: bool) -> bool {
    let starts_line = || {
        let before = text[..number.span.start].trim_end_matches(' ');
        before.is_empty() || before.ends_with('\n') || before.ends_with("\\n")
    };
    let after = &text[number.span.end..];
    (after.starts_with(['\t', '→']) || after.starts_with("\\t")) && (follows_one || starts_line())
}
