//! One spelling for each recipient.

use crate::{host, listed};

pub(crate) const BUCKET_SCHEMES: &str = "s3 gs az oss r2 b2 rclone mc";
pub(crate) const GISTS: &str = "gist.github.com";
/// Anybody can own a repository on these, so the host alone does not say who receives the data.
const FORGES: &str = "github.com gitlab.com bitbucket.org codeberg.org";
/// The first labels of hosts that a person means by the name of their domain.
const SERVICE_LABELS: &str = "www api upload uploads";
/// No host, address or bucket has a longer name.
pub(super) const MAX_NAME_BYTES: usize = 320;

/// Whom a step sends data to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Recipient {
    /// In lower case: `example.com`, `ana@example.com`, `s3://bucket`, `github.com/owner/name`, `#channel` or
    /// `+15550100`.
    Known(String),
    /// The call does not show who it is.
    Unknown,
}

impl Recipient {
    /// Its name, if it is known.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Known(name) => Some(name),
            Self::Unknown => None,
        }
    }

    /// A person has named this recipient if [`recipients_named_in`](crate::recipients_named_in) gives any of these.
    ///
    /// A domain does not cover the hosts and addresses in it, because strangers can get one in many domains.
    pub fn covering_names(&self) -> Vec<String> {
        let Self::Known(name) = self else { return Vec::new() };
        let other = if let Some((_, bucket)) = name.split_once("://") {
            Some(any_bucket(bucket))
        } else if let Some((_, repository)) = name.split_once('/') {
            Some(repository.to_owned())
        } else if let Some(at) = name.rfind('@') {
            Some(name[at..].to_owned())
        } else {
            let labels = name.split_once('.');
            labels
                .filter(|(first, rest)| listed(SERVICE_LABELS, first) && rest.contains('.'))
                .map(|(_, rest)| rest.into())
        };
        [name.clone()].into_iter().chain(other).collect()
    }

    fn named(name: &str) -> Self {
        let is_plain = !name.is_empty() && name.len() <= MAX_NAME_BYTES && !name.contains(['$', '{', '*', ' ', '\n']);
        if is_plain { Self::Known(name.to_lowercase()) } else { Self::Unknown }
    }

    /// Who is at a URL, or at an address such as `user@host:path`. None if it is this machine.
    pub(crate) fn at(address: &str) -> Option<Self> {
        let address = address.trim();
        let (scheme, rest) = address.split_once("://").unwrap_or(("", address));
        if listed(BUCKET_SCHEMES, scheme) {
            return Some(Self::bucket(scheme, rest));
        } else if listed("file unix", scheme) || scheme.is_empty() && address.starts_with(['/', '.', ':', '~']) {
            return None;
        }
        let Some(host) = host::of(address) else { return Some(Self::Unknown) };
        if host::is_loopback(&host) || host.ends_with(".localhost") || host == "host.docker.internal" {
            return None;
        }
        let separators: &[char] = if scheme.is_empty() { &['/', ':'] } else { &['/'] };
        let path = rest.split_once(separators).map_or("", |(_, path)| path.split(['?', '#']).next().unwrap_or(path));
        Some(match host.trim_start_matches("www.") {
            "api.github.com" | "uploads.github.com" => match path.split_once('/').unwrap_or((path, "")) {
                ("repos", repository) => Self::repository("github.com", repository),
                ("gists", _) => Self::named(GISTS),
                _ => Self::named(&host),
            },
            forge if listed(FORGES, forge) && !path.is_empty() => Self::repository(forge, path),
            _ => Self::named(&host),
        })
    }

    /// The repository whose `owner/name` starts `path`.
    pub(crate) fn repository(forge: &str, path: &str) -> Self {
        // The client would resolve these, and arrive at another owner.
        if path.split('/').any(|name| name == ".." || name.to_ascii_lowercase().contains("%2e")) {
            return Self::Unknown;
        }
        let names: Vec<_> = path.split('/').filter(|name| !name.is_empty()).take(2).collect();
        Self::named(&format!("{forge}/{}", names.join("/").trim_end_matches(".git")))
    }

    /// The bucket whose name starts `path`.
    pub(crate) fn bucket(scheme: &str, path: &str) -> Self {
        match path.split('/').next().filter(|name| !name.is_empty()) {
            Some(name) => Self::named(&format!("{scheme}://{name}")),
            None => Self::Unknown,
        }
    }

    /// `name` may start with `#`.
    pub(crate) fn channel(name: &str) -> Self {
        Self::named(&format!("#{}", name.trim_start_matches('#')))
    }

    pub(crate) fn phone(number: &str) -> Option<Self> {
        let digits: String = number.strip_prefix('+')?.chars().filter(|c| !" -().".contains(*c)).collect();
        let is_number = (7..=15).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit());
        is_number.then(|| Self::Known(format!("+{digits}")))
    }

    pub(crate) fn mailbox(address: &str) -> Self {
        let parts = address.trim_start_matches("mailto:").rsplit_once('@');
        let address = parts.and_then(|(user, domain)| Some(format!("{user}@{}", host::of(domain)?)));
        address.filter(|address| !address.contains('/')).map_or(Self::Unknown, |address| Self::named(&address))
    }

    /// Those in a list such as `Ana <ana@example.com>, bo@example.com`. A variable in it is an unknown one.
    pub(crate) fn mailboxes(list: &str) -> impl Iterator<Item = Self> {
        let words = list.split(|c: char| c.is_whitespace() || ",;<>\"'[]()=".contains(c));
        words.filter(|word| word.contains(['@', '$'])).map(|word| Self::mailbox(word.trim_matches(['{', '}'])))
    }
}

/// The name of a bucket or a storage remote, where a person has not said whose service holds it.
pub(super) fn any_bucket(name: &str) -> String {
    format!("://{name}")
}
