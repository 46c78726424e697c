//! The recipients that a person's text names.

use super::recipient::{GISTS, MAX_NAME_BYTES, Recipient, any_bucket};

/// The names in `text` that could be those of recipients, in order. One may come more than once.
///
/// ```
/// let names: Vec<_> = hookgate_toolcall::recipients_named_in("Mail notes.md to Ana@Example.com.").collect();
/// assert_eq!(names, ["ana@example.com"]);
/// ```
pub fn recipients_named_in(text: &str) -> impl Iterator<Item = String> {
    let mut previous = "";
    text.split(is_separator).filter(|word| !word.is_empty()).filter_map(move |word| {
        let before = std::mem::replace(&mut previous, word);
        // Nearly all words end here.
        let is_marked = word.bytes().any(|byte| matches!(byte, b'.' | b'@' | b'/' | b'#' | b'+' | b':'));
        let name = if is_marked { marked(word, text) } else { None };
        let login = name.as_deref().filter(|_| crate::listed("ssh sftp scp", before)).and_then(crate::host::of);
        login.or(name).or_else(|| by_neighbour(before, word.trim_end_matches(['.', ':', '?', '!'])))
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
    } else if is(before, "bucket") || is(before, "remote") || is(before, "push") {
        Some(any_bucket(&word.to_lowercase()))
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
