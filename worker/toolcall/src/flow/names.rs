//! The recipients that a person's text names.

use std::sync::LazyLock;

use super::recipient::{GISTS, MAX_NAME_BYTES, Recipient, any_bucket};

/// The names in `text` that could be those of recipients, in order. One may come more than once.
///
/// ```
/// let names: Vec<_> = hookgate_toolcall::recipients_named_in("Mail notes.md to Ana@Example.com.").collect();
/// assert_eq!(names, ["ana@example.com"]);
/// ```
pub fn recipients_named_in(text: &str) -> impl Iterator<Item = String> {
    telling_words(text).filter_map(move |(before, word)| named_by(before, word, text))
}

/// What a word of `text` names.
fn named_by(before: &str, word: &str, text: &str) -> Option<String> {
    let bare = word.trim_end_matches(['.', ':', '?', '!']);
    let name = if bare.bytes().any(is_mark) { marked(word, text) } else { None };
    let login = name.as_deref().filter(|_| crate::listed("ssh sftp scp", before)).and_then(crate::host::of);
    login.or(name).or_else(|| by_neighbour(before, bare))
}

fn is_mark(byte: u8) -> bool {
    matches!(byte, b'.' | b'@' | b'/' | b'#' | b'+' | b':')
}

/// The words that hold a hint or follow one, each with the word before it. Splitting all the others costs more than
/// scanning the text.
fn telling_words(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let (mut end, mut follows_hint) = (0, false);
    std::iter::from_fn(move || {
        let rest = &text[end..];
        let inside = end + if follows_hint { rest.find(|it| !is_separator(it))? } else { first_hint(rest)? };
        let head = text[..inside].trim_end_matches(|it| !is_separator(it));
        end = text[inside..].find(is_separator).map_or(text.len(), |length| inside + length);
        let word = &text[head.len()..end];
        follows_hint = first_hint(word).is_some();
        Some((head.trim_end_matches(is_separator).rsplit(is_separator).next()?, word))
    })
}

/// Where the first hint ends: a mark, or the first four letters of a word that [`by_neighbour`] goes by.
///
/// This is the shift-and search, which has no branch for each letter. Bit `i` of its state says that the text so far ends
/// with a stem up to `STEMS[i]`.
fn first_hint(text: &str) -> Option<usize> {
    const STEMS: &[u8] = b"gistchanbuckremopush";
    const MARK: u32 = 1 << STEMS.len();
    const FIRSTS: u32 = 0x1_1111 | MARK;
    const LASTS: u32 = 0x8_8888 | MARK;
    static PLACES: LazyLock<[u32; 256]> = LazyLock::new(|| {
        let mut places: [u32; 256] = std::array::from_fn(|byte| if is_mark(byte as u8) { MARK } else { 0 });
        for (place, letter) in STEMS.iter().enumerate() {
            places[usize::from(*letter)] |= 1 << place;
            places[usize::from(letter.to_ascii_uppercase())] |= 1 << place;
        }
        places
    });
    let (places, mut state) = (&*PLACES, 0);
    text.bytes().position(|byte| {
        state = (state << 1 | FIRSTS) & places[usize::from(byte)];
        state & LASTS != 0
    })
}

/// Scripts without spaces put an address right beside their own letters.
fn is_separator(character: char) -> bool {
    match character {
        '\0'..=' ' | '"' | '\'' | '`' | '<' | '>' | '(' | ')' | '[' | ']' | ',' | ';' | '|' | '*' | '=' => true,
        '!'..='~' => false,
        _ => character >= '\u{2000}' || !character.is_alphanumeric(),
    }
}

/// What a plain word names because of the one beside it: "a gist", but not "the gist".
fn by_neighbour(before: &str, word: &str) -> Option<String> {
    let is = |word: &str, wanted: &str| word.eq_ignore_ascii_case(wanted);
    if is(word, "gist") {
        crate::listed("a secret public private github gh", before).then(|| GISTS.to_owned())
    } else if before.len() > MAX_NAME_BYTES || word.len() > MAX_NAME_BYTES {
        None
    } else if is(word, "channel") {
        Recipient::channel(before).name().map(str::to_owned)
    } else if is(word, "bucket") || is(word, "remote") {
        Some(any_bucket(&before.trim_end_matches(':').to_lowercase()))
    } else if is(before, "bucket") || is(before, "remote") {
        Some(any_bucket(&word.to_lowercase()))
    } else if is(before, "push") {
        // Any word may follow, and anybody could own a bucket of that name.
        Recipient::bucket("git", word).name().map(str::to_owned)
    } else {
        None
    }
}

/// What a word with punctuation in it names. It is a part of `text`.
fn marked(word: &str, text: &str) -> Option<String> {
    let start = word.as_ptr().addr() - text.as_ptr().addr();
    let word = word.trim_end_matches(['.', ':', '?', '!', '_']).trim_start_matches('_');
    let first = word.split(['/', ':']).next()?;
    let recipient = if let Some(url) = crate::host::url_in(word) {
        Recipient::at(url)?
    } else if let Some(channel) = word.strip_prefix('#') {
        Some(Recipient::channel(channel)).filter(|_| channel.starts_with(char::is_alphabetic))?
    } else if word.starts_with('+') {
        // A number goes on past the spaces in it.
        let number = text[start..].bytes().take(24).take_while(|byte| b"+0123456789 -()".contains(byte)).count();
        Recipient::phone(&text[start..start + number])?
    } else if let Some(domain) = word.strip_prefix('@') {
        return crate::host::of(domain).filter(|_| is_host(domain)).map(|domain| format!("@{domain}"));
    } else if first.contains('@') && first.len() == word.len() || word.starts_with("mailto:") {
        Some(Recipient::mailbox(word)).filter(|_| word.rsplit('@').next().is_some_and(is_host))?
    } else if first.contains('@') || is_host(first) {
        Recipient::at(word)?
    } else {
        return short_name(word, first);
    };
    recipient.name().map(str::to_owned)
}

/// A repository as `owner/name`, or the machine in `host:/path`.
fn short_name(word: &str, first: &str) -> Option<String> {
    let is_name = |name: &str| {
        (1..=100).contains(&name.len())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
    };
    let rest = word.get(first.len() + 1..).filter(|_| is_name(first))?;
    if word[first.len()..].starts_with('/') {
        is_name(rest.split('#').next()?).then(|| word.split('#').next().unwrap_or(word).to_lowercase())
    } else {
        (first.len() > 1 && rest.starts_with(['/', '~'])).then(|| first.to_lowercase())
    }
}

/// Whether a word is shaped like a host's name, and not like a file's or a version.
fn is_host(word: &str) -> bool {
    let Some((name, ending)) = word.rsplit_once('.').filter(|_| word.len() <= MAX_NAME_BYTES) else { return false };
    // Some of these are also countries' domains, where anybody could register the name of a common file.
    let is_file = matches!(
        ending,
        "md" | "rs"
            | "py"
            | "sh"
            | "go"
            | "js"
            | "ts"
            | "tsx"
            | "jsx"
            | "rb"
            | "cs"
            | "tf"
            | "txt"
            | "json"
            | "jsonl"
            | "yaml"
            | "yml"
            | "toml"
            | "lock"
            | "html"
            | "css"
            | "csv"
            | "sql"
            | "log"
            | "pdf"
            | "png"
            | "jpg"
            | "zip"
            | "gz"
            | "xml"
            | "java"
            | "php"
            | "env"
            | "docx"
            | "xlsx"
            | "mod"
    );
    let is_domain = ending.len() >= 2
        && (ending.chars().all(char::is_lowercase) || ending.chars().all(char::is_uppercase) && !name.contains('_'))
        && name.split('.').all(|label| !label.is_empty() && label.chars().all(|c| c.is_alphanumeric() || c == '-'));
    is_domain && !is_file && !ending.eq_ignore_ascii_case("md") || word.parse::<std::net::Ipv4Addr>().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn from_every_word(text: &str) -> Vec<String> {
        let words = || text.split(is_separator).filter(|word| !word.is_empty());
        [""].into_iter().chain(words()).zip(words()).filter_map(|(before, word)| named_by(before, word, text)).collect()
    }

    #[test]
    fn passing_over_words_loses_no_name() {
        let pieces = "a|Gist|CHANNEL|bucket|remote:|push|ssh|ops|é|へ|a.test|ana@b.test|#dev|+1 555 0100|x/y|.| |\n(";
        let pieces = Vec::from_iter(pieces.split('|'));
        let mut names = 0;
        for number in 0..pieces.len().pow(3) {
            let three = [0, 1, 2].map(|place| pieces[number / pieces.len().pow(place) % pieces.len()]);
            for text in [three.concat(), three.join(" ")] {
                let expected = from_every_word(&text);
                assert_eq!(Vec::from_iter(recipients_named_in(&text)), expected, "{text:?}");
                names += expected.len();
            }
        }
        assert!(names > 1000);
    }
}
