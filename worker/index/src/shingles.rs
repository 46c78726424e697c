//! Winnowing: of all runs of a few words, those that any copy is sure to share. This is part of the format.

use std::ops::Range;

/// The words of a shingle.
const SHINGLE: usize = 6;
/// Of this many shingles in a row, the one with the least hash is selected.
const WINDOW: usize = 5;
/// The shortest copy that is sure to be found.
pub const MIN_WORDS: usize = SHINGLE + WINDOW - 1;

/// A selected shingle.
pub(crate) struct Selected {
    pub(crate) hash: u64,
    /// The words of all the windows that chose it, as places among the tokens.
    pub(crate) words: Range<usize>,
}

impl Selected {
    /// How many of its words only repeat the shingle, as a row of zeros does.
    pub(crate) fn repeats(&self) -> usize {
        self.words.len().saturating_sub(MIN_WORDS + WINDOW)
    }
}

pub(crate) struct Shingles {
    /// The hash of each shingle.
    pub(crate) all: Vec<u64>,
    pub(crate) selected: Vec<Selected>,
}

impl Shingles {
    /// Takes the hash of each token.
    pub(crate) fn of(hashes: &[u64]) -> Self {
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
        Self { selected: selected.collect(), all }
    }
}
