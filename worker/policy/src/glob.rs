//! Lists of globs, where `*` is any text and `?` is any character.

use std::borrow::Cow;

use foldhash::HashSet;
use hookgate_toolcall::{drive_spellings, normalize_path};
use unicode_normalization::UnicodeNormalization;

/// The shell's wildcards, which a path in a call may hold.
const WILDCARDS: [char; 3] = ['*', '?', '['];
/// Wildcards are expanded in at most this many names of a path, counted from its end.
const MAX_COMPLETED_NAMES: usize = 4;

/// What a list of globs is compared with. It decides which spellings are the same value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum GlobKind {
    /// Free text, or an opaque id.
    Exact,
    Caseless,
    /// A wildcard in the host does not reach into the path.
    Url,
    /// An identifier, compared exactly.
    Name,
    FileName,
    Email,
    Host,
    /// A host, an address, a bucket or a repository. Only a glob with a `/` fits a value with one.
    Recipient,
    Program,
    MediaType,
    Origin,
    /// Values are already normalized. Case is ignored, as the file systems of most laptops do.
    Path,
}

impl GlobKind {
    fn fold(self, value: &str) -> Cow<'_, str> {
        let value = match self {
            Self::Exact | Self::Name => return value.into(),
            Self::Url => return with_host_marked(value).into(),
            Self::MediaType => value.split(';').next().unwrap_or(value).trim(),
            Self::Origin => value.trim_end_matches('/').trim_end_matches(":443"),
            Self::Caseless
            | Self::FileName
            | Self::Email
            | Self::Host
            | Self::Recipient
            | Self::Program
            | Self::Path => value,
        };
        if !value.is_ascii() {
            // macOS writes an accent as a character of its own.
            return value.nfc().collect::<String>().to_lowercase().into();
        }
        if value.bytes().any(|byte| byte.is_ascii_uppercase()) {
            value.to_ascii_lowercase().into()
        } else {
            value.into()
        }
    }

    /// The plain globs that together mean what a person means by this one.
    fn spellings(self, glob: &str) -> Vec<String> {
        match self {
            Self::Origin if !glob.contains("://") => vec![format!("*://{glob}")],
            Self::Path => path_spellings(glob),
            Self::Email => vec![address_spelling(glob)],
            Self::Host => vec![host_spelling(glob)],
            Self::Recipient if glob.contains('/') => vec![glob.trim_end_matches('/').to_owned()],
            Self::Recipient if glob.contains('@') => vec![address_spelling(glob)],
            Self::Recipient => vec![host_spelling(glob)],
            Self::Program => vec![glob.to_lowercase().trim_end_matches(".exe").to_owned()],
            Self::Url if glob.ends_with('*') => vec![glob.to_owned(), format!("{glob}/*")],
            _ => vec![glob.to_owned()],
        }
    }
}

/// The URL as a browser reads it, with a NUL after its host, so that a `*` in a glob's host cannot match the path.
fn with_host_marked(written: &str) -> String {
    let url = url::Url::parse(written).map_or_else(|_| written.replace('\0', ""), String::from);
    let Some((scheme, rest)) = url.split_once("://").filter(|(scheme, _)| !scheme.contains(['/', '?'])) else {
        return url;
    };
    let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
    format!("{scheme}://{host}\0/{path}")
}

/// Accepts `Name <address>` and `@domain`. Lists in Secrets come from address books, and no test would show a line
/// that matches nothing.
fn address_spelling(glob: &str) -> String {
    let address = glob.strip_suffix('>').and_then(|rest| rest.rsplit_once('<')).map_or(glob, |(_, address)| address);
    if address.starts_with('@') { format!("*{address}") } else { address.to_owned() }
}

/// As calls report hosts: in Punycode, and without brackets or a final dot.
fn host_spelling(glob: &str) -> String {
    let punycode = url::Host::parse(glob).ok().filter(|_| !glob.is_ascii()).map(|host| host.to_string());
    punycode.as_deref().unwrap_or(glob).trim_matches(['[', ']']).trim_end_matches('.').to_owned()
}

fn path_spellings(written: &str) -> Vec<String> {
    let glob = normalize_path(written);
    let glob = glob.strip_prefix("**/").or_else(|| glob.strip_prefix("*/")).unwrap_or(&glob);
    let is_anchored = glob.starts_with(['/', '~']) || glob.get(1..2) == Some(":");
    let mut spellings = vec![glob.to_owned(), glob.replace("/**/", "/")];
    if let Some(folder) = glob.strip_suffix("/**").or_else(|| glob.strip_suffix("/*")) {
        // Whoever reads or deletes a folder does so to everything in it.
        spellings.push(folder.to_owned());
    } else if glob.len() > 1 && (is_anchored || written.ends_with(['/', '\\'])) {
        spellings.push(format!("{glob}/*"));
    }
    let top_folder = glob.strip_prefix('/').and_then(|rest| rest.split('/').next());
    // macOS has these under both names.
    if matches!(top_folder, Some("etc" | "tmp" | "var")) {
        spellings.extend(spellings.clone().iter().map(|spelling| format!("/private{spelling}")));
    }
    spellings.extend(spellings.clone().iter().flat_map(|spelling| drive_spellings(spelling)));
    if !is_anchored {
        spellings.extend(spellings.clone().iter().map(|spelling| format!("*/{spelling}")));
    }
    spellings
}

/// A list of globs.
#[derive(Debug)]
pub(crate) struct Globs {
    kind: GlobKind,
    literals: HashSet<String>,
    wildcards: Vec<String>,
    /// For a list of paths: the names of files and folders in it that have no wildcard, sorted.
    names: Vec<String>,
    /// For a list of paths: the folders that hold one of them.
    folders: Option<Box<Globs>>,
}

/// The folders on the way to a path, by its glob. One that is only a wildcard could be any folder, and is left out.
fn folders_above(glob: &str) -> impl Iterator<Item = &str> {
    let named = glob.match_indices('/').map(|(at, _)| &glob[..at]).filter(|folder| !folder.ends_with('*'));
    named.chain(glob.starts_with(['/', '~']).then_some("/"))
}

impl Globs {
    pub(crate) fn new<'a>(kind: GlobKind, globs: impl IntoIterator<Item = &'a String>) -> Self {
        let spellings = globs.into_iter().flat_map(|glob| kind.spellings(glob));
        let (mut wildcards, literals): (Vec<_>, Vec<_>) =
            spellings.map(|glob| kind.fold(&glob).into_owned()).partition(|glob| glob.contains(['*', '?']));
        wildcards.sort();
        wildcards.dedup();
        let paths = literals.iter().chain(&wildcards).filter(|_| kind == GlobKind::Path);
        let names = paths.flat_map(|glob| glob.split('/')).filter(|name| !name.contains(['*', '?']));
        let mut names: Vec<_> = names.map(str::to_owned).collect();
        names.sort();
        names.dedup();
        let folders = (kind == GlobKind::Path).then(|| {
            let above: HashSet<&str> = literals.iter().chain(&wildcards).flat_map(|glob| folders_above(glob)).collect();
            let above: Vec<String> = above.into_iter().map(str::to_owned).collect();
            Box::new(Self::new(GlobKind::Caseless, &above))
        });
        Self { kind, literals: literals.into_iter().collect(), wildcards, names, folders }
    }

    /// Whether a listed path is somewhere in `folder`.
    pub(crate) fn lists_something_in(&self, folder: &str) -> bool {
        self.folders.as_ref().is_some_and(|folders| folders.matches(folder))
    }

    /// The paths that a shell could expand `path` to, as far as they use listed names: `.e*` gives `.env`.
    pub(crate) fn completions(&self, path: &str) -> Vec<String> {
        if self.names.is_empty() || !path.contains(WILDCARDS) {
            return Vec::new();
        }
        let names: Vec<_> = path.split('/').collect();
        let open = names.iter().enumerate().rev().filter(|(_, name)| name.contains(WILDCARDS));
        let mut completions = Vec::new();
        for (index, name) in open.take(MAX_COMPLETED_NAMES) {
            for listed in self.names_matching(&self.kind.fold(name)) {
                completions.push([&names[..index], &[listed], &names[index + 1..]].concat().join("/"));
            }
        }
        completions
    }

    /// The listed names that a name with wildcards matches. It must start with two plain characters, because `*` and
    /// `*.json` aim at no file in particular.
    fn names_matching(&self, name: &str) -> Vec<&str> {
        let Some(start) = name.find(WILDCARDS).filter(|plain| *plain >= 2).map(|plain| &name[..plain]) else {
            return Vec::new();
        };
        // A class in brackets is taken for any character.
        let pieces = name.split('[').map(|piece| piece.split_once(']').map_or(piece, |(_, after)| after));
        let pattern = pieces.collect::<Vec<_>>().join("?");
        let from = self.names.partition_point(|listed| listed.as_str() < start);
        let listed = self.names[from..].iter().map(String::as_str).take_while(|listed| listed.starts_with(start));
        listed.filter(|listed| fits(&pattern, listed)).collect()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.literals.is_empty() && self.wildcards.is_empty()
    }

    pub(crate) fn matches(&self, value: &str) -> bool {
        let value = self.kind.fold(value);
        // `*.example.com` must not match the bucket `s3://files.example.com`, which anybody can create.
        let needs_slash = self.kind == GlobKind::Recipient && value.contains('/');
        let applies = |glob: &&String| !needs_slash || glob.contains('/') || *glob == "*";
        self.literals.contains(&*value) || self.wildcards.iter().filter(applies).any(|glob| fits(glob, &value))
    }
}

/// Whether the glob matches the value. Each piece between stars is taken at its first place, so nothing backtracks.
pub(crate) fn fits(glob: &str, value: &str) -> bool {
    let Some((head, rest)) = glob.split_once('*') else { return after(glob, value) == Some("") };
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    let rest = after(head, value)
        .and_then(|value| middle.split_terminator('*').try_fold(value, |value, piece| after_first(piece, value)));
    let Some(rest) = rest else { return false };
    let mut ending = rest.chars().rev();
    tail.chars().rev().all(|wanted| ending.next().is_some_and(|found| wanted == '?' || wanted == found))
}

/// What follows `piece` at the start of `value`.
fn after<'a>(piece: &str, value: &'a str) -> Option<&'a str> {
    let mut rest = value.chars();
    let fits = piece.chars().all(|wanted| rest.next().is_some_and(|found| wanted == '?' || wanted == found));
    fits.then_some(rest.as_str())
}

fn after_first<'a>(piece: &str, value: &'a str) -> Option<&'a str> {
    if piece.contains('?') {
        return value.char_indices().find_map(|(start, _)| after(piece, &value[start..]));
    }
    value.split_once(piece).map(|(_, rest)| rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_a_regular_expression() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut word = |letters: &[char]| (0..rng.u8(..7)).map(|_| letters[rng.usize(..letters.len())]).collect();
        for _ in 0..400 {
            let glob: String = word(&['a', 'é', '*', '?']);
            let regex = regex::Regex::new(&format!("^{}$", glob.replace('?', ".").replace('*', ".*"))).unwrap();
            for _ in 0..30 {
                let value: String = word(&['a', 'é', 'b']);
                assert_eq!(fits(&glob, &value), regex.is_match(&value), "{glob} {value}");
            }
        }
    }

    #[test]
    fn addresses_may_come_from_an_address_book() {
        let globs = Globs::new(GlobKind::Email, &["Ann Doe <Ann@a.example>".to_owned(), "@b.example".to_owned()]);
        assert!(globs.matches("ann@a.example") && globs.matches("bo@b.example") && !globs.matches("bo@a.example"));
    }

    #[test]
    fn paths_mean_what_people_mean() {
        for (glob, path, expected) in [
            (".env", "/work/app/.env", true),
            (".env", "/work/app/prod.env", false),
            (".env", ".env/bin/python", false),
            ("**/.env", ".ENV", true),
            ("~/.ssh/**", "~/.ssh", true),
            ("~/.ssh", "~/.ssh/id_rsa", true),
            ("/home/ana/.ssh/*", "~/.ssh/id_rsa", true),
            ("~/.ssh", "~/.sshrc", false),
            ("~", "~/code", false),
            ("tests/**/*.json", "/app/tests/a.json", true),
            ("fixtures/", "/app/fixtures/a/b", true),
            ("Şirket/", "/srv/s\u{327}irket/a", true),
            ("/etc/ssl", "/private/etc/ssl/key", true),
            ("/etc/*", "/app/etc/x", false),
            (r"D:\Keys", "/d/keys/a", true),
            ("/mnt/d/keys", "D:/Keys/a", true),
            ("D:/keys", "/e/keys", false),
        ] {
            assert_eq!(Globs::new(GlobKind::Path, &[glob.to_owned()]).matches(path), expected, "{glob} {path}");
        }
    }
}
