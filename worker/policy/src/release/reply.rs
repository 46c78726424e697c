//! Finds releases among what a person typed.

use std::sync::Arc;

use hookgate_protocol::{Block, BlockKind, Role};
use unicode_normalization::UnicodeNormalization;

use super::code::Code;
use crate::text::is_reminder;

const WORD: &str = "release";
const MAX_CHARS: usize = 300;
/// Far more than one conversation has use for. Later ones push out the earliest.
const MAX_REPLIES: usize = 64;

/// A text of the person's that starts with `release` and a code.
#[derive(Clone, Debug)]
pub(crate) struct Reply {
    /// Its message and block.
    pub(crate) position: (usize, usize),
    pub(crate) code: Code,
    /// Empty if the person gave none, and then it releases nothing.
    pub(crate) reason: Arc<str>,
}

/// The replies of one conversation.
#[derive(Clone, Debug, Default)]
pub(crate) struct Replies {
    pub(crate) all: Vec<Reply>,
    /// The opening prompt is no reply: that of a subagent or a side request was not written by the person.
    has_opening: bool,
    claude_last_spoke: usize,
}

impl Replies {
    /// Takes in each block of a conversation, in order.
    pub(crate) fn note(&mut self, block: &Block<'_>) {
        match (block.role, &block.kind) {
            (Role::Assistant, _) => (self.has_opening, self.claude_last_spoke) = (true, block.message),
            (Role::User, BlockKind::Attachment { .. }) => self.has_opening = true,
            // Reminders in tags come before the opening prompt.
            (Role::User, BlockKind::Text) if !self.has_opening => {
                self.has_opening = !block.text.trim().is_empty() && !is_reminder(block.text);
            }
            (Role::User, BlockKind::Text) => {
                if let Some((code, reason)) = parse(block.text) {
                    if self.all.len() == MAX_REPLIES {
                        self.all.remove(0);
                    }
                    self.all.push(Reply { position: (block.message, block.index), code, reason: reason.into() });
                }
            }
            _ => {}
        }
    }

    /// Whether Claude has not spoken since this reply, so that this may be the first frame to hold it.
    pub(crate) fn is_new(&self, reply: &Reply) -> bool {
        reply.position.0 >= self.claude_last_spoke
    }

    /// Roughly how many bytes they hold.
    pub(crate) fn weight(&self) -> usize {
        self.all.iter().map(|reply| size_of::<Reply>() + reply.reason.len()).sum()
    }
}

fn parse(text: &str) -> Option<(Code, String)> {
    let text = text.trim();
    let start = text.trim_start_matches(is_padding);
    // This cheap test rules out nearly every text.
    if text.len() >= 4 * MAX_CHARS || !start.starts_with(['r', 'R', 'ｒ', 'Ｒ']) || text.chars().count() >= MAX_CHARS
    {
        return None;
    }
    let narrow: String = start.nfkc().collect();
    let (code, rest) = after_word(&narrow)?;
    let reason = rest.trim_start_matches(|sign| is_padding(sign) || "-–—,.、。".contains(sign)).trim_end();
    let reason = if reason.contains(char::is_alphanumeric) { reason } else { "" };
    Some((code, reason.to_owned()))
}

/// The code of each release that stands anywhere in the text.
///
/// A code must be written with a dash or a digit, since "release workflow" is a valid code for one person in 32,768.
pub(crate) fn codes_in(text: &str) -> impl Iterator<Item = Code> {
    let starts = memchr::memchr2_iter(b'r', b'R', text.as_bytes());
    starts.filter_map(|start| {
        let (code, rest) = after_word(&text[start..])?;
        let written = &text[start..text.len() - rest.len()];
        written.contains(|sign: char| sign == '-' || sign.is_ascii_digit()).then_some(code)
    })
}

fn after_word(text: &str) -> Option<(Code, &str)> {
    let (word, rest) = text.split_at_checked(WORD.len())?;
    word.eq_ignore_ascii_case(WORD).then(|| Code::parse(rest.trim_start_matches(is_padding)))?
}

/// What people copy along with the words, or put around them.
fn is_padding(character: char) -> bool {
    character.is_whitespace() || "\"'`*:“”„‘’«»「」＂＇｀".contains(character)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_words_in_a_call_are_no_code() {
        assert_eq!(codes_in("the release workflow reads releaseManifest, so release that lock").count(), 0);
        let codes = codes_in("say `release KXMA-PQXA`, or Release k7m29qxa").map(|code| code.to_string());
        assert_eq!(Vec::from_iter(codes), ["KXMA-PQXA", "K7M2-9QXA"]);
    }
}
