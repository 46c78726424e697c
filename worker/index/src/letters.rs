//! Which characters make up words, and which count as the same. This is part of the format.

use std::sync::LazyLock;

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Class {
    /// Ends a word.
    Separator,
    /// Part of a word. An accent or an invisible character is one that folds to nothing.
    Spaced,
    /// A word by itself, as its script does not set words apart.
    Unspaced,
}

/// A character in lower case, at its usual width and without accents.
#[derive(Clone, Copy)]
pub(crate) struct Letter {
    pub(crate) class: Class,
    len: u8,
    bytes: [u8; 6],
}

static BASIC_PLANE: LazyLock<Vec<Letter>> =
    LazyLock::new(|| (0..=0xFFFF).map(|code| Letter::fold(char::from_u32(code).unwrap_or(' '))).collect());

/// Builds the table, which the first frame would otherwise wait for.
pub(crate) fn prepare() {
    LazyLock::force(&BASIC_PLANE);
}

impl Letter {
    pub(crate) fn of(c: char) -> Self {
        BASIC_PLANE.get(c as usize).copied().unwrap_or_else(|| Self::fold(c))
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes[..usize::from(self.len)]
    }

    fn fold(c: char) -> Self {
        let mut letter = Self { class: Class::Spaced, len: 0, bytes: [0; 6] };
        if is_combining_mark(c) || matches!(c, '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}') {
            return letter;
        }
        // The modifier letter is typed for an apostrophe.
        if !c.is_alphanumeric() || c == 'ʼ' {
            return Self { class: Class::Separator, ..letter };
        }
        let bare = c.nfkd().flat_map(char::to_lowercase).filter(|&c| c.is_alphanumeric() && !is_combining_mark(c));
        for c in bare.nfc() {
            let mut buffer = [0; 4];
            let spelled = match c {
                'ß' => "ss",
                'æ' => "ae",
                'œ' => "oe",
                'ı' => "i",
                'ø' => "o",
                'đ' => "d",
                'ł' => "l",
                'ς' => "σ",
                other => other.encode_utf8(&mut buffer),
            };
            let len = usize::from(letter.len);
            let Some(room) = letter.bytes.get_mut(len..len + spelled.len()) else { break };
            room.copy_from_slice(spelled.as_bytes());
            letter.len += spelled.len() as u8;
            if is_unspaced(c) {
                letter.class = Class::Unspaced;
            }
        }
        letter
    }
}

/// Thai, Lao, Tibetan, Burmese, Khmer, Chinese, Japanese, and Korean, whose particles join the word before.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{E00}'..='\u{109F}' | '\u{1780}'..='\u{17FF}' | '\u{2E80}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7FF}'
        | '\u{20000}'..='\u{3FFFF}')
}

/// The character at `at`, and its length. JSON's escapes are read at any depth of quoting.
pub(crate) fn read(text: &str, at: usize) -> Option<(char, usize)> {
    let rest = text.get(at..)?;
    let first = rest.chars().next()?;
    if first != '\\' {
        return Some((first, first.len_utf8()));
    }
    Some(match code_unit(rest) {
        Some((unit, len)) => {
            let low = code_unit(&rest[len..]).filter(|_| (0xD800..0xDC00).contains(&unit));
            let c = char::decode_utf16([unit, low.map_or(0, |(low, _)| low)]).next().and_then(Result::ok);
            c.map_or((' ', len), |c| (c, len + low.map_or(0, |(_, len)| len)))
        }
        None => {
            let after = rest.trim_start_matches('\\');
            (' ', rest.len() - after.len() + usize::from(after.starts_with(['n', 'r', 't'])))
        }
    })
}

/// The number in a leading `\u00e9`, and the escape's length.
fn code_unit(text: &str) -> Option<(u16, usize)> {
    let after = text.strip_prefix('\\')?.trim_start_matches('\\').strip_prefix('u')?;
    Some((u16::from_str_radix(after.get(..4)?, 16).ok()?, text.len() - after.len() + 4))
}
