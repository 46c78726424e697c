//! Tests on other people's text.

/// Whether a character could move a terminal's cursor, break a line or turn the text around.
pub fn steers_display(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Whether this is Claude's summary of a conversation that was compacted.
pub(crate) fn is_summary(text: &str) -> bool {
    text.trim_start().starts_with("This session is being continued from a previous conversation")
}

/// The lines before the first reminder, for an application may add one to the person's own block.
pub(crate) fn before_reminder(text: &str) -> &str {
    let own = text.split_inclusive('\n').take_while(|line| !is_reminder(line));
    &text[..own.map(str::len).sum()]
}

/// Whether an application added this text to the person's message. Its tags have names of several words, such as
/// `<system-reminder>`, which the XML and HTML that people paste seldom start with.
pub(crate) fn is_reminder(text: &str) -> bool {
    let Some(tag) = text.trim_start().strip_prefix('<') else { return false };
    tag.starts_with(char::is_alphabetic) && tag.trim_start_matches(char::is_alphabetic).starts_with(['-', '_'])
}
