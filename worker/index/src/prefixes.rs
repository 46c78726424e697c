//! Finds what `grep` and its like put before each line: a number, a file's name, or both.

use std::ops::Range;

use crate::words::Word;

/// The words of each stretch of lines that have such a prefix, without the prefixes.
///
/// A stretch also takes in the whole line above it, where a quote or a sentence may stand before the first prefix.
pub(crate) fn stretches_without_prefixes(text: &str, words: &[Word]) -> Vec<Vec<Word>> {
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
    for line in lines(text, start) {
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

/// The lines from `start` on. A text without line breaks may be a string of JSON, which escapes them.
fn lines(text: &[u8], start: usize) -> impl Iterator<Item = Range<usize>> {
    let line_break: &[u8] = if text[start..].contains(&b'\n') { b"\n" } else { br"\n" };
    let ends = memchr::memchr_iter(line_break[0], &text[start..]).map(move |at| start + at);
    let ends = ends.filter(move |&at| text.get(at + line_break.len() - 1) == line_break.last());
    ends.chain([text.len()]).scan(start, |next, end| Some(std::mem::replace(next, end + line_break.len())..end))
}

/// The length of `12:`, `12-`, `12 |`, `plan.md:`, `plan.md:12:` or `plan.md-12-`, if its neighbour starts likewise.
fn prefix_len(line: &[u8], neighbour: &[u8]) -> Option<usize> {
    let shared = &line[..neighbour.iter().zip(line).take_while(|(a, b)| a == b).count()];
    let file = file_name(shared).and_then(|name| match &line[name.len()..] {
        [b':', rest @ ..] => Some(name.len() + 1 + number_len(rest).unwrap_or(0)),
        [b'-', rest @ ..] => Some(name.len() + 1 + number_len(rest)?),
        _ => None,
    });
    file.or_else(|| number_len(line).filter(|_| number_len(neighbour).is_some()))
}

/// The name of a file at the start of what two lines share.
fn file_name(shared: &[u8]) -> Option<&[u8]> {
    let name = match shared.iter().skip("C:".len()).position(|&byte| byte == b':') {
        Some(at) => &shared[.."C:".len() + at],
        None => {
            let digits = shared.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
            shared[..shared.len() - digits].strip_suffix(b"-").unwrap_or(shared)
        }
    };
    name.iter().any(|byte| b"./".contains(byte)).then_some(name)
}

/// The length of a line's number, with the mark after it.
fn number_len(line: &[u8]) -> Option<usize> {
    let number = line.trim_ascii_start();
    let digits = number.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let is_marked = matches!(number[digits..], [b':' | b'-' | b'|', ..] | [b' ', b'|', ..]);
    (digits > 0 && is_marked).then(|| line.len() - number.len() + digits + 1)
}
