//! What shingles are made of. This is part of the format.

use crate::{
    letters,
    words::{Word, hash},
};

/// After this many letters, a broken word is joined no further.
const MAX_JOINED: usize = 64;

/// How to read a hyphen at the end of a line. Nothing tells whether it breaks one word or stands between two.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Hyphen {
    Joins,
    Separates,
}

/// The words of a text, without its line numbers.
pub(crate) struct Tokens {
    /// Where each starts in the list of words.
    pub(crate) starts: Vec<usize>,
    pub(crate) hashes: Vec<u64>,
    /// Whether a hyphen has joined any.
    pub(crate) has_joined: bool,
}

impl Tokens {
    /// `folded` holds the letters of `words`.
    pub(crate) fn of(text: &str, words: &[Word], folded: &[u8], hyphen: Hyphen) -> Self {
        let (mut starts, mut hashes) = (vec![0; words.len()], vec![0; words.len()]);
        let (mut count, mut has_joined) = (0, false);
        // The letters so far of a broken word.
        let (mut open, mut in_gutter) = (Vec::new(), false);
        for (at, word) in words.iter().enumerate() {
            in_gutter = word.digits > 0 && is_line_number(text, word, in_gutter);
            if in_gutter {
                continue;
            }
            (starts[count], hashes[count]) = (at, word.hash);
            count += 1;
            let is_broken = hyphen == Hyphen::Joins && is_broken(text, word);
            if word.digits > 0 || word.is_unspaced {
                open.clear();
            } else if is_broken || !open.is_empty() {
                let continues = !open.is_empty();
                open.extend_from_slice(&folded[word.letters.clone()]);
                if continues {
                    count -= 1;
                    hashes[count - 1] = hash(&open);
                    has_joined = true;
                }
                if !is_broken || open.len() > MAX_JOINED {
                    open.clear();
                }
            }
        }
        starts.truncate(count);
        hashes.truncate(count);
        Self { starts, hashes, has_joined }
    }
}

/// Whether a hyphen follows, and then a line break or the space that pasting makes of one.
#[inline]
fn is_broken(text: &str, word: &Word) -> bool {
    let end = word.span.end;
    if matches!(text.as_bytes()[end - 1..], [last, next, ..] if (last | next).is_ascii() && next != b'-' && next != b'\\')
    {
        return false;
    }
    let after_hyphen = match letters::read(text, end) {
        Some(('-' | '\u{2010}', len)) => end + len,
        // A soft hyphen is inside its word, since it folds to nothing.
        _ if text[..end].ends_with('\u{AD}') => end,
        _ => return false,
    };
    letters::read(text, after_hyphen).is_some_and(|(next, _)| next.is_whitespace())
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
