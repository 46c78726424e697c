//! Reads just enough of a GraphQL document to tell what it calls.

/// The document without its comments, and with nothing between the parentheses of its arguments.
/// None if a string is not closed.
pub(crate) fn outline(document: &str) -> Option<String> {
    let (mut outline, mut rest, mut depth) = (String::new(), document, 0usize);
    while let Some(first) = rest.chars().next() {
        let len = match first {
            '#' => rest.find(['\n', '\r']).unwrap_or(rest.len()),
            '"' => string_len(rest)?,
            _ => {
                depth = depth.saturating_sub(usize::from(first == ')'));
                outline.extend((depth == 0).then_some(first));
                depth += usize::from(first == '(');
                first.len_utf8()
            }
        };
        rest = &rest[len..];
    }
    Some(outline)
}

/// The length of the string that `text` starts with, quotes included.
fn string_len(text: &str) -> Option<usize> {
    // A block string has one escape, which is that of its quotes.
    let (quote, escape, escaped_len): (&[u8], &[u8], _) =
        if text.starts_with(r#"""""#) { (br#"""""#, br#"\""""#, 4) } else { (b"\"", b"\\", 2) };
    let mut at = quote.len();
    while !text.as_bytes().get(at..)?.starts_with(quote) {
        at += if text.as_bytes()[at..].starts_with(escape) { escaped_len } else { 1 };
    }
    Some(at + quote.len())
}

/// The fields that a document calls, such as `volumeDelete(…)`.
pub(crate) fn called_fields(document: &str) -> impl Iterator<Item = &str> {
    let calls = document.split_inclusive('(').filter_map(|piece| piece.strip_suffix('('));
    calls.filter_map(|before| before.trim_end().rsplit(|c: char| !c.is_alphanumeric()).next())
}
