//! Undoes what hides a value from a plain search, and remembers where everything came from.

pub(crate) mod base64;
pub(crate) mod clean;
pub(crate) mod escapes;
mod rewrite;
mod word_list;

pub(crate) use rewrite::Rewrite;
pub(crate) use word_list::WordList;

/// The byte at `at`, or 0 outside the text. `at` may have wrapped below zero.
#[inline]
pub(crate) fn byte_at(text: &[u8], at: usize) -> u8 {
    text.get(at).copied().unwrap_or(0)
}

/// The byte `distance` before `at`, or 0 outside the text.
#[inline]
pub(crate) fn byte_before(text: &[u8], at: usize, distance: usize) -> u8 {
    byte_at(text, at.wrapping_sub(distance))
}

/// How many bytes from `at` on pass the test, up to `limit`.
#[inline]
pub(crate) fn count_from(text: &[u8], at: usize, limit: usize, test: impl Fn(&u8) -> bool) -> usize {
    text.get(at..).unwrap_or_default().iter().take(limit).take_while(|byte| test(byte)).count()
}

/// How many bytes just before `at` pass the test, up to `limit`.
#[inline]
pub(crate) fn count_before(text: &[u8], at: usize, limit: usize, test: impl Fn(&u8) -> bool) -> usize {
    text[..at].iter().rev().take(limit).take_while(|byte| test(byte)).count()
}

#[inline]
pub(crate) fn line_start(text: &[u8], at: usize) -> usize {
    memchr::memrchr(b'\n', &text[..at]).map_or(0, |newline| newline + 1)
}

#[inline]
pub(crate) fn line_end(text: &[u8], at: usize) -> usize {
    memchr::memchr(b'\n', &text[at..]).map_or(text.len(), |length| at + length)
}
