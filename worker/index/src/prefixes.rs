//! Finds what `grep` and its like put before each line: a number, a file's name, or both.

use std::ops::Range;

use crate::words::Word;

/// The words of each stretch of lines that have such a prefix, without the prefixes.
///
/// A stretch also takes in the whole line above it, where a quote or a sentence may stand before the first prefix.
pub(crate) fn stretches_without_prefixes(text: &str, words: &[Word]) -> Vec<Vec<Word>> {
    // A string of JSON escapes its line breaks, but `C:\notes` has none. So the text is split once at each kind.
    [&b"\n"[..], br"\n"].into_iter().flat_map(|line_break| stretches(text, words, line_break)).collect()
}

fn stretches(text: &str, words: &[Word], line_break: &'static [u8]) -> Vec<Vec<Word>> {
    let (Some(first), Some(last)) = (words.first(), words.last()) else { return Vec::new() };
    let start = text[..first.span.start].trim_end_matches(['.', '/']).len();
    let text = &text.as_bytes()[..last.span.end];
    let words_after = |line: &Range<usize>, prefix: usize| {
        let position = |at| words.partition_point(|word| word.span.start < at);
        &words[position(line.start + prefix)..position(line.end)]
    };
    let prefix = |line: &Range<usize>, other: &Range<usize>| prefix_len(&text[line.clone()], &text[other.clone()]);
    let (mut stretches, mut stretch) = (Vec::new(), Vec::new());
    let (mut earlier, mut above) = (0..0, 0..0);
    for line in lines(text, start, line_break) {
        if let Some(len) = prefix(&line, &above) {
            if stretch.is_empty() {
                stretch.extend_from_slice(words_after(&earlier, 0));
                stretch.extend_from_slice(words_after(&above, prefix(&above, &line).unwrap_or(0)));
            }
            stretch.extend_from_slice(words_after(&line, len));
        } else if !stretch.is_empty() {
            stretches.push(std::mem::take(&mut stretch));
        }
        (earlier, above) = (above, line);
    }
    stretches.push(stretch);
    stretches
}

/// The lines from `start` on.
fn lines(text: &[u8], start: usize, line_break: &'static [u8]) -> impl Iterator<Item = Range<usize>> {
    let ends = memchr::memchr_iter(line_break[0], &text[start..]).map(move |at| start + at);
    let ends = ends.filter(move |&at| text.get(at + line_break.len() - 1) == line_break.last());
    ends.chain([text.len()]).scan(start, |next, end| Some(std::mem::replace(next, end + line_break.len())..end))
}

/// The length of `12:`, `12-`, `12 |`, `plan.md:`, `plan.md-` or `plan.md:12:`, if its neighbour starts likewise.
fn prefix_len(line: &[u8], neighbour: &[u8]) -> Option<usize> {
    let file = file_name_len(line, neighbour).map(|len| len + 1 + number_len(&line[len + 1..]).unwrap_or(0));
    file.or_else(|| number_len(line).filter(|_| number_len(neighbour).is_some()))
}

/// How long a start two lines share before a `:` or a `-`. A name may hold hyphens, but no colon after that of `C:`.
fn file_name_len(line: &[u8], neighbour: &[u8]) -> Option<usize> {
    let mut len = None;
    for (at, pair) in line.iter().zip(neighbour).enumerate() {
        match pair {
            (b':', b':' | b'-') | (b'-', b':') if at >= "C:".len() => {
                len = Some(at);
                break;
            }
            (b'-', b'-') => len = Some(at),
            (ours, theirs) if ours != theirs => break,
            _ => {}
        }
    }
    len.filter(|&len| line[..len].iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii()))
}

/// The length of a line's number, with the mark after it.
fn number_len(line: &[u8]) -> Option<usize> {
    let number = line.trim_ascii_start();
    let digits = number.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let is_marked = matches!(number[digits..], [b':' | b'-' | b'|', ..] | [b' ', b'|', ..]);
    (digits > 0 && is_marked).then(|| line.len() - number.len() + digits + 1)
}
