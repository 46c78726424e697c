//! The reference that a denial ends with.

/// The last reference in a text, such as a whole deny reason. Without one, the text is taken for a request id.
pub fn find_in(text: &str) -> String {
    let mut words = text.rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '-').map(str::to_ascii_lowercase);
    words.find(|word| is_valid(word)).unwrap_or_else(|| {
        let id = text.rsplit("ref:").next().unwrap_or(text);
        id.trim_matches(|c: char| c.is_whitespace() || matches!(c, '(' | ')' | '.' | ',')).to_owned()
    })
}

/// A reference as it is, or the reference of a request id.
pub fn of(id: &str) -> String {
    if is_valid(id) { id.to_owned() } else { hookgate_protocol::reference_id(id) }
}

pub(crate) fn is_valid(text: &str) -> bool {
    text.strip_prefix("hg-").is_some_and(|digits| digits.len() == 16 && digits.bytes().all(|it| it.is_ascii_hexdigit()))
}
