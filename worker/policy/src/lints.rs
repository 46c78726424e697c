//! Globs and patterns that look right, but that no value can fit. Accepted, they would be a rule that never fires.

use crate::glob::GlobKind;

/// As a whole name, each of these is far more likely a forgotten star than a hidden file such as `.env`.
const EXTENSIONS: &str = "csv doc docx jpeg jpg key p12 pdf pem pfx png ppt pptx sql txt xls xlsx zip";

/// What is wrong with this glob, and how to write it.
pub(crate) fn in_glob(kind: GlobKind, glob: &str) -> Option<&'static str> {
    in_syntax(kind, glob).or_else(|| in_value(kind, glob))
}

/// Habits from regular expressions, shells and other tools' rules.
fn in_syntax(kind: GlobKind, glob: &str) -> Option<&'static str> {
    // A file name may hold nearly any character.
    let is_file = matches!(kind, GlobKind::Path | GlobKind::FileName);
    let braced = glob.split_once('{').and_then(|(_, rest)| rest.split_once('}'));
    Some(match kind {
        GlobKind::Exact | GlobKind::Caseless | GlobKind::Url => return None,
        _ if glob.trim() != glob => "remove the space around it",
        _ if braced.is_some_and(|(inside, _)| inside.contains(',')) => "globs have no {a,b}; write each as an item",
        _ if glob.starts_with('!') => "globs have no !; use notIn",
        _ if glob.starts_with('^') || glob.contains('|') || is_file && glob.contains("*.[") => NO_REGEX,
        _ if is_file => return None,
        _ if glob.contains("\\.") || glob.starts_with(".*") || glob.ends_with('$') => NO_REGEX,
        GlobKind::Name | GlobKind::Email if glob.contains('[') => NO_REGEX,
        _ if glob.contains([',', ';']) && kind != GlobKind::MediaType => "write each as an item of the list",
        _ => return None,
    })
}

const NO_REGEX: &str = "this is a glob, whose only wildcards are * and ?; write each alternative as an item";

fn in_value(kind: GlobKind, glob: &str) -> Option<&'static str> {
    let is_literal = !glob.contains(['*', '?']);
    let after_scheme = glob.split_once("://").map_or(glob, |(_, rest)| rest);
    let has_port = glob.split_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
    let is_extension = glob.strip_prefix('.').is_some_and(|end| EXTENSIONS.split(' ').any(|known| known == end));
    Some(match kind {
        GlobKind::Name if glob.contains('(') && !glob.contains(" (") => {
            "write the name alone; `programs`, `paths` and `input` can look at the call"
        }
        GlobKind::Email if glob.starts_with('@') || is_literal && !glob.contains('@') => {
            "this is no address; for a whole domain, write \"*@example.com\""
        }
        GlobKind::Email if glob.contains([' ', '<']) => "write the address alone, without a name",
        GlobKind::Host if glob.contains(['/', '@']) || has_port => {
            "write the host alone, without scheme, user, port or path; for a range of addresses, write \"10.1.*\""
        }
        GlobKind::Recipient if glob.starts_with("http://") || glob.starts_with("https://") || has_port => {
            "write the host alone, without scheme, port or path"
        }
        GlobKind::Host | GlobKind::Recipient if glob.starts_with('.') => {
            "for a domain's hosts, write \"*.example.com\""
        }
        GlobKind::Program if glob.contains(['/', '\\', ' ']) => {
            "write the program's name alone; `commands` and `input` can look at its arguments"
        }
        GlobKind::Origin if after_scheme.trim_end_matches('/').contains('/') => {
            "an origin has no path; end it after the host"
        }
        GlobKind::MediaType if is_literal && !glob.contains('/') => {
            "write a media type such as application/pdf or \"image/*\""
        }
        GlobKind::Path | GlobKind::FileName if is_extension => {
            "for every file with this ending, put a * before the dot"
        }
        _ => return None,
    })
}

/// What is wrong with this name of a field in a tool's input.
pub(crate) fn in_input_field(field: &str) -> Option<&'static str> {
    (field.is_empty() || field.starts_with("$.") || field.contains(['[', '*']))
        .then_some("write the names of the fields with dots between them; a list needs no index")
}

/// The known value that an open-ended one is a typo of.
pub(crate) fn typo_of(value: &str, known: &[&str]) -> Option<String> {
    let is_typo = |name: &&&str| **name != value && strsim::damerau_levenshtein(&value.to_lowercase(), name) <= 1;
    known.iter().find(is_typo).map(|name| format!("{value:?} is never sent; did you mean {name:?}?"))
}

/// The pattern, unless it was written for another language, or YAML has turned a word boundary into a backspace.
pub(crate) fn pattern(source: &str) -> Result<&str, String> {
    if source.contains('\u{8}') {
        return Err(r"in double quotes, \b is a backspace; put the pattern in single quotes".to_owned());
    }
    let flags = source.strip_prefix('/').and_then(|rest| rest.rsplit_once('/'));
    if let Some((_, "i" | "g" | "gi" | "ig" | "gm" | "gim")) = flags {
        return Err("write the pattern without slashes and flags; (?i) at its start ignores case".to_owned());
    }
    Ok(source)
}
