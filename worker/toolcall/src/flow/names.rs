//! The recipients that a person's text names.

use std::sync::LazyLock;

use super::recipient::{GISTS, MAX_NAME_BYTES, Recipient, any_bucket};
use crate::{host, listed};

/// The words after which a plain word may be a name.
const LEADS: &str = "bucket remote push";
/// Some of these are also countries' domains, where anybody could register the name of a common file.
const FILE_ENDINGS: &str = "md rs py sh go js ts tsx jsx rb cs tf txt json jsonl yaml yml toml lock html css csv sql log \
    pdf png jpg zip gz xml java php env docx xlsx mod";
/// These count in mixed case too, as in `Wiki.Test`. Any other may be code, as in `time.Now`.
const COMMON_DOMAINS: &str = "com org net edu gov int biz info dev app xyz cloud tech site online systems services \
    network internal intranet corp local lan test example";
/// What starts with one of these is a path, and not a repository as `owner/name`.
const FOLDERS: &str = "src lib app bin cmd pkg docs test tests scripts config dist build public packages";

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
    let is_mark = |byte| matches!(byte, b'.' | b'@' | b'/' | b'#' | b'+' | b':');
    let name = if bare.bytes().any(is_mark) { marked(word, text) } else { None };
    let login = name.as_deref().filter(|_| listed("ssh sftp scp", before)).and_then(host::of);
    login.or(name).or_else(|| by_neighbour(before, bare))
}

/// The words that hold a hint or follow one of [`LEADS`], each with the word before it. Splitting all the others costs
/// more than scanning the text.
fn telling_words(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let (mut end, mut follows_lead) = (0, false);
    std::iter::from_fn(move || {
        let rest = &text[end..];
        let inside = end + if follows_lead { rest.find(|it| !is_separator(it))? } else { first_hint(rest)? };
        let head = text[..inside].trim_end_matches(|it| !is_separator(it));
        end = text[inside..].find(is_separator).map_or(text.len(), |length| inside + length);
        let word = &text[head.len()..end];
        follows_lead = listed(LEADS, word);
        Some((head.trim_end_matches(is_separator).rsplit(is_separator).next()?, word))
    })
}

/// Where the first hint ends: punctuation that a name must have, or a word that [`by_neighbour`] goes by.
///
/// This is the shift-and search, which has no branch for each letter. Each hint has a bit for each of its bytes, which
/// says that the text so far ends with the hint up to that byte.
fn first_hint(text: &str) -> Option<usize> {
    struct Hints {
        places: [u64; 256],
        firsts: u64,
        lasts: u64,
    }
    static HINTS: LazyLock<Hints> = LazyLock::new(|| {
        let cases = |letter: u8| vec![letter, letter.to_ascii_uppercase()];
        let words =
            ["gist", "channel"].into_iter().chain(LEADS.split(' ')).map(|word| word.bytes().map(cases).collect());
        let no_space = (b'!'..=u8::MAX).collect();
        let marks = [vec![b".@/#".to_vec(), no_space], vec![vec![b'+']], vec![vec![b':'], b"~/".to_vec()]];
        let (mut hints, mut bit) = (Hints { places: [0; 256], firsts: 0, lasts: 0 }, 1);
        for hint in words.chain(marks) {
            hints.firsts |= bit;
            for bytes in hint {
                bytes.into_iter().for_each(|byte| hints.places[usize::from(byte)] |= bit);
                bit <<= 1;
            }
            hints.lasts |= bit >> 1;
        }
        hints
    });
    let (Hints { places, firsts, lasts }, mut state) = (&*HINTS, 0);
    text.bytes().position(|byte| {
        state = (state << 1 | firsts) & places[usize::from(byte)];
        state & lasts != 0
    })
}

/// Scripts without spaces put an address right beside their own letters.
#[inline]
fn is_separator(character: char) -> bool {
    // A table, since a `match` would branch several times for each character.
    static ASCII: LazyLock<[bool; 128]> = LazyLock::new(|| {
        std::array::from_fn(|byte| !(byte as u8).is_ascii_graphic() || b"\"'`<>()[],;|*=".contains(&(byte as u8)))
    });
    ASCII.get(character as usize).copied().unwrap_or_else(|| character >= '\u{2000}' || !character.is_alphanumeric())
}

/// What a plain word names because of the one beside it: "a gist", but not "the gist".
fn by_neighbour(before: &str, word: &str) -> Option<String> {
    let is = |word: &str, wanted: &str| word.eq_ignore_ascii_case(wanted);
    if is(word, "gist") {
        listed("a secret public private github gh", before).then(|| GISTS.to_owned())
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
    let recipient = if let Some(url) = host::url_in(word) {
        Recipient::at(url)?
    } else if let Some(channel) = word.strip_prefix('#') {
        Some(Recipient::channel(channel)).filter(|_| channel.starts_with(char::is_alphabetic))?
    } else if word.starts_with('+') {
        // A number goes on past the spaces in it.
        let number = text[start..].bytes().take(24).take_while(|byte| b"+0123456789 -()".contains(byte)).count();
        Recipient::phone(&text[start..start + number])?
    } else if let Some(domain) = word.strip_prefix('@') {
        return host::of(domain).filter(|_| is_mail_domain(domain)).map(|domain| format!("@{domain}"));
    } else if first.contains('@') && first.len() == word.len() || word.starts_with("mailto:") {
        Some(Recipient::mailbox(word)).filter(|_| word.rsplit('@').next().is_some_and(is_mail_domain))?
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
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
    };
    let rest = word.get(first.len() + 1..).filter(|_| is_name(first) && !first.contains('.'))?;
    if word[first.len()..].starts_with('/') {
        let name = rest.split('#').next()?.trim_end_matches(".git");
        (is_name(name) && !listed(FOLDERS, first)).then(|| format!("{first}/{name}").to_lowercase())
    } else {
        (first.len() > 1 && rest.starts_with(['/', '~'])).then(|| first.to_lowercase())
    }
}

/// Whether a word is shaped like a host's name, and not like a file's, a version or a name in code.
fn is_host(word: &str) -> bool {
    let ending = domain_ending(word).filter(|ending| !listed(FILE_ENDINGS, ending));
    let is_one_case = |ending: &str| ending.chars().all(char::is_lowercase) || ending.chars().all(char::is_uppercase);
    let is_capitalized_country = |ending: &str| ending.len() == 2 && word.starts_with(char::is_uppercase);
    ending.is_some_and(|ending| is_one_case(ending) || is_capitalized_country(ending) || listed(COMMON_DOMAINS, ending))
        || word.parse::<std::net::Ipv4Addr>().is_ok()
}

/// Whether a word may follow the `@` of an address, where neither a file nor a name in code stands.
fn is_mail_domain(word: &str) -> bool {
    domain_ending(word).is_some() || is_host(word)
}

/// The last label of a word that could be a domain.
fn domain_ending(word: &str) -> Option<&str> {
    let (name, ending) = word.rsplit_once('.').filter(|_| word.len() <= MAX_NAME_BYTES)?;
    let is_label = |label: &str| !label.is_empty() && label.chars().all(|c| c.is_alphanumeric() || c == '-');
    (ending.len() >= 2 && ending.chars().all(char::is_alphabetic) && name.split('.').all(is_label)).then_some(ending)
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
        let pieces = "a|Gist|CHANNEL|bucket|remote:|push|ssh|ops|é|へ|a.test|ana@b.test|#dev|+1 555 0100|x/y|box:~|box:/|:|.| |\n(";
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
