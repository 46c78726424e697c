//! What shingles are made of. This is part of the format.

use std::ops::Range;

use crate::words::{Word, hash};

/// After this many letters, a hyphen joins no more words.
const MAX_JOINED: usize = 64;

/// The words of a text without its line numbers, and with those that hyphens join as one.
///
/// A hyphen at the end of a line may be part of a word or only break it, and nothing tells
/// which. So all hyphens join: `well-known` is `wellknown`, wherever the line ends.
pub(crate) struct Tokens {
    /// Where each starts in the list of words.
    pub(crate) starts: Vec<usize>,
    pub(crate) hashes: Vec<u64>,
    /// For each word that a hyphen has joined to the one before it, the position of its token.
    joined: Vec<usize>,
}

impl Tokens {
    /// `folded` holds the letters of `words`.
    pub(crate) fn of(text: &str, words: &[Word], folded: &[u8]) -> Self {
        let (mut starts, mut hashes) = (vec![0; words.len()], vec![0; words.len()]);
        let (mut count, mut joined) = (0, Vec::new());
        // The letters so far of a token that a hyphen has left open.
        let (mut open, mut in_gutter) = (Vec::new(), false);
        for (at, word) in words.iter().enumerate() {
            in_gutter = word.digits > 0 && is_line_number(text, word, in_gutter);
            if in_gutter {
                continue;
            }
            (starts[count], hashes[count]) = (at, word.hash);
            count += 1;
            let has_hyphen = ends_in_hyphen(text, word);
            if word.digits > 0 || word.is_unspaced {
                open.clear();
            } else if has_hyphen || !open.is_empty() {
                let continues = !open.is_empty();
                open.extend_from_slice(&folded[word.letters.clone()]);
                if continues {
                    count -= 1;
                    hashes[count - 1] = hash(&open);
                    joined.push(count - 1);
                }
                if !has_hyphen || open.len() > MAX_JOINED {
                    open.clear();
                }
            }
        }
        starts.truncate(count);
        hashes.truncate(count);
        Self { starts, hashes, joined }
    }

    /// How many words these tokens are made of.
    pub(crate) fn count_words(&self, tokens: Range<usize>) -> usize {
        let joined_before = |token| self.joined.partition_point(|&at| at < token);
        tokens.len() + joined_before(tokens.end) - joined_before(tokens.start)
    }
}

/// `--` and `->` are no hyphens. A soft hyphen is inside its word, since it folds to nothing.
#[inline]
fn ends_in_hyphen(text: &str, word: &Word) -> bool {
    let end = word.span.end;
    match text.as_bytes()[end - 1..] {
        [_, b'-', next, ..] => !matches!(next, b'-' | b'>'),
        [last, next, ..] if (last | next).is_ascii() => false,
        _ => text[..end].ends_with('\u{AD}') || text[end..].starts_with(['\u{2010}', '\u{2011}']),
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
    let is_number = number.digits as usize == number.letters.len();
    is_number && (after.starts_with(['\t', '→']) || after.starts_with("\\t")) && (follows_one || starts_line())
}
