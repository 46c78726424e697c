//! Tells a URL that only names a page from one into which data has been put.
//!
//! A call does not show whether Claude copied a URL or made it, so this goes by shape.

use url::form_urlencoded;

use crate::shell::{DOWNLOADED, LOCAL_DATA};
use crate::{host, listed};

/// Sites that do not show strangers which URLs were asked for.
const READ_ONLY_HOSTS: &str = "github.com api.github.com raw.githubusercontent.com gist.github.com \
    gist.githubusercontent.com google.com bing.com duckduckgo.com stackoverflow.com en.wikipedia.org youtube.com \
    developer.mozilla.org learn.microsoft.com docs.rs crates.io pkg.go.dev pypi.org npmjs.com arxiv.org";
/// Parameters that hold a search or a place in a site. A short phrase in one is browsing.
const BROWSING_KEYS: &str = "q query search s k keyword keywords term text page p ref tab view sort order filter fields \
    lang hl version v id title topic tag category format type from to since until date";
/// The longest search that is taken for one.
const MAX_PHRASE_BYTES: usize = 64;

/// Whether asking for `url` hands data to its host.
pub(crate) fn in_url(url: &str) -> bool {
    // The question mark in `${NAME:?}` starts no query.
    let url: &str = &url.replace(":?}", "}");
    let host = host::of(url);
    if host.as_ref().is_some_and(|host| listed(READ_ONLY_HOSTS, host.trim_start_matches("www."))) {
        return false;
    }
    // A fragment stays with the client.
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest).split('#').next().unwrap_or_default();
    let (address, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (authority, path) = address.split_once('/').unwrap_or((address, ""));
    // A variable in place of the whole server is a setting. One before a domain is data.
    let is_computed_label = authority.rsplit_once('}').is_some_and(|(_, domain)| domain.matches('.').count() > 1);
    url.contains(LOCAL_DATA)
        || is_computed_label
        || authority.split(['.', '@', ':']).any(is_encoded)
        || host.is_some() && is_computed(path)
        || path.split('/').any(is_data_segment)
        || form_urlencoded::parse(query.as_bytes()).any(|(key, value)| is_data_parameter(&key, &value))
}

/// Whether a header, a cookie or a command line holds data, and not only settings.
pub(crate) fn in_text(text: &str) -> bool {
    is_computed(text) || is_encoded(text)
}

/// Whether part of it is only known when the call runs, and has not just come from the network.
fn is_computed(text: &str) -> bool {
    text.match_indices("${").any(|(at, _)| !text[at..].starts_with(DOWNLOADED))
}

fn is_data_segment(segment: &str) -> bool {
    // With the key left empty, the parser only decodes.
    let decoded: String = form_urlencoded::parse(format!("={segment}").as_bytes()).map(|(_, text)| text).collect();
    // A commit, a digest or a page's id.
    let is_id = |run: &str| matches!(run.len(), 32 | 40 | 64) && run.bytes().all(|byte| byte.is_ascii_hexdigit());
    runs(&decoded).any(|run| is_encoded(run) && (!is_id(run) || spells_text(run)))
        || is_mailbox(&decoded)
        || decoded.matches([' ', ',', '=', ';', '|', '\n']).count() > 2
}

fn is_data_parameter(key: &str, value: &str) -> bool {
    let has_digit = value.contains(|c: char| c.is_ascii_digit());
    let is_setting = if listed(BROWSING_KEYS, key) || key.starts_with("utm_") {
        value.len() <= MAX_PHRASE_BYTES && !value.contains(['=', '\n'])
    } else {
        value.len() < 6 || value.len() <= 16 && !has_digit && !value.contains([' ', ',', ':', '='])
    };
    !is_setting || in_text(key) || in_text(value) || is_mailbox(value) || key.len() > MAX_PHRASE_BYTES
}

/// `react@18.2.0` is none.
fn is_mailbox(text: &str) -> bool {
    text.split_once('@').is_some_and(|(user, domain)| {
        !user.is_empty() && domain.starts_with(char::is_alphabetic) && !domain.starts_with('v') && domain.contains('.')
    })
}

fn runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric())
}

/// Whether it holds a key, a long number, or text in base64 or hexadecimal. Names in camel case change case less often.
fn is_encoded(text: &str) -> bool {
    runs(text).filter(|run| run.len() >= 15).any(|run| {
        let count = |class: fn(&u8) -> bool| run.bytes().filter(class).count();
        let (digits, upper, lower) =
            (count(u8::is_ascii_digit), count(u8::is_ascii_uppercase), count(u8::is_ascii_lowercase));
        digits > 2 || digits > 0 && lower == 0 || upper * 3 > run.len() && lower > 0
    })
}

/// Whether hexadecimal digits stand for printable text, which those of a hash all but never do.
fn spells_text(hex: &str) -> bool {
    hex.bytes().step_by(2).all(|high| matches!(high, b'0' | b'2'..=b'7'))
}
