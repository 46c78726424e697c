//! Host names out of URLs and addresses.

use std::net::IpAddr;

use url::Url;

/// The host of a URL, or of an address such as `user@host:22` or `host/path`.
pub(crate) fn of(address: &str) -> Option<String> {
    let address = address.trim();
    let rest = match address.split_once(':') {
        Some((scheme, rest)) if crate::listed("http https", scheme) => rest.trim_start_matches(['/', '\\']),
        Some(("file", _)) => return None,
        _ => address
            .split_once("://")
            .filter(|(scheme, _)| !scheme.contains(['/', '?']))
            .map_or(address, |(_, rest)| rest),
    };
    let authority = rest.split(['/', '\\', '?', '#']).next()?;
    let host_and_port = authority.rsplit('@').next()?;
    let host = match host_and_port.find(']') {
        Some(end) => &host_and_port[..=end],
        None => host_and_port.split(':').next()?,
    };
    // The URL parser undoes other spellings of one host: percent signs, full-width letters, an address as one number.
    let url = Url::parse(&format!("http://{host}")).ok().filter(|_| !host.contains('$'))?;
    Some(url.host_str()?.trim_matches(['[', ']']).trim_end_matches('.').to_owned())
}

/// The URL in an argument such as `https://…`, `--index=https://…` or `git+ssh://…`, but not in a sentence.
pub(crate) fn url_in(word: &str) -> Option<&str> {
    let before = &word[..word.find("://")?];
    let scheme = before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '+').len();
    (!before.contains(char::is_whitespace) && scheme < before.len()).then(|| &word[scheme..])
}

/// The URL in a tool's field, with the scheme that the tool would assume. A path on a server that the call does not
/// show, such as `/v1/items` or `repos/shop`, is none.
pub(crate) fn full_url(key: &str, given: &str) -> Option<String> {
    let given = given.trim();
    let address = given.strip_prefix("//").unwrap_or(given);
    let server = address.split(['/', '?', '#']).next()?;
    if server.ends_with(':') && address[server.len()..].starts_with("//")
        || server.split_once(':').is_some_and(|(it, _)| crate::listed("http https", it))
    {
        return Some(given.into());
    }
    let has_port = server.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
    let has_domain = server.contains(['.', '[']) && !server.starts_with('.');
    // One sign is not enough, since an `endpoint` or a `uri` may be `chat.history`, `notes.md` or `note:123`.
    let is_confirmed = has_port && has_domain
        || server != address
        || key.trim_end_matches('s').ends_with("url")
        || server.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
    if address != given || (has_port || has_domain) && is_confirmed {
        return Some(format!("https://{address}"));
    }
    given.contains("://").then(|| given.into())
}

/// The host part of `host:path`, as scp, rsync and git write it.
pub(crate) fn remote_in(word: &str) -> Option<&str> {
    let (host, _) = word.split_once(':')?;
    (host.len() > 1 && !host.contains(['/', ' ', '='])).then_some(host)
}

pub(crate) fn is_loopback(host: &str) -> bool {
    host == "localhost" || host.parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback() || ip.is_unspecified())
}
