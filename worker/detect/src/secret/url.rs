//! Passwords in connection strings, and signatures that make a URL a credential.

use std::ops::Range;

use super::alphabet::Alphabet;
use super::found::{Found, Kind, Verdict};
use super::http_auth::{is_filler, judge_pair};
use super::score::{Candidate, Expected, Scorer, holding};
use super::words::{behind, contains, starts_with};

const USER: Alphabet = Alphabet::URL.with(b".%+~$@{}");
/// People paste passwords into URLs without escaping them.
const PASSWORD: Alphabet = USER.with(b"!#^&*()=?:;,[]<>");

/// `scheme://user:password@host`.
pub(super) fn userinfo(scorer: &Scorer<'_>, slashes: Range<usize>) -> Option<Found> {
    let text = scorer.text;
    let name_end = Alphabet::URL.with(b".").skip(text, slashes.end, 128);
    // Nearly every URL has a host here, and nothing else.
    if !USER.with(b":").has_at(text, name_end) {
        return None;
    }
    let colon = USER.skip(text, name_end, 128);
    if text.get(colon) != Some(&b':') {
        return token_as_user(scorer, slashes.end..colon);
    }
    let mut end = PASSWORD.skip(text, colon + 1, 256);
    let after_digits = Alphabet::DIGIT.skip(text, colon + 1, 5);
    let port = after_digits > colon + 1 && Alphabet::of(b"/,?").has_at(text, after_digits);
    // CVS names its method there: `cvs://:pserver:user@host`.
    if port || text[colon..].starts_with(b":pserver:") {
        return None;
    }
    if !text[colon..end].contains(&b'@') {
        end = Alphabet::BASE64.with(b"=@").skip(text, colon + 1, 128);
    }
    let at = colon + text[colon..end].iter().rposition(|&byte| byte == b'@')?;
    pair(scorer, slashes.end, colon, at)
}

/// `https://token@github.com` and `https://key@api.acme.com`. Elsewhere a lone user is no secret, however random: Sentry's is meant to be public.
fn token_as_user(scorer: &Scorer<'_>, authority: Range<usize>) -> Option<Found> {
    let text = scorer.text;
    let at = authority.start + memchr::memchr(b'@', &text[authority.clone()])?;
    let host = &text[at + 1..authority.end];
    let span = Some(authority.start..at).filter(|_| contains(host, "git") || host.starts_with(b"api."))?;
    scorer.judge(Candidate::new(Kind::Generic, span, Expected::Key, "place: only a key"))
}

/// Go's `user:password@tcp(host)`.
pub(super) fn go_dsn(scorer: &Scorer<'_>, protocol: Range<usize>) -> Option<Found> {
    let text = scorer.text;
    let start = Alphabet::URL.with(b".%+~$@{}!#^&*?:").skip_back(text, protocol.start, 128);
    let colon = start + text[start..protocol.start].iter().position(|&byte| byte == b':')?;
    pair(scorer, start, colon, protocol.start)
}

fn pair(scorer: &Scorer<'_>, user: usize, colon: usize, at: usize) -> Option<Found> {
    let text = scorer.text;
    let host = &text[at + 1..Alphabet::URL.with(b".").skip(text, at + 1, 64)];
    let (name, password) = (&text[user..colon], &text[colon + 1..at]);
    let user_is_key = is_filler(password);
    let span = if user_is_key { user..colon } else { colon + 1..at };
    let mut candidate = Candidate::new(Kind::ConnectionString, span, Expected::Password, "place: a URL");
    let table = [
        ("host: made up", contains(host, "example") || matches!(host, b"host" | b"hostname" | b"server" | b"")),
        // A service of Docker Compose or of a CI job.
        ("host: has no domain", !host.contains(&b'.') && host != b"tcp"),
        ("host: the user's name in the password", !user_is_key && name.len() > 2 && password.starts_with(name)),
    ];
    candidate.clues.extend(holding(table));
    judge_pair(scorer, &text[user..at], candidate)
}

/// Oracle's `user/password@host`, after `jdbc:oracle:thin:` or `sqlplus`.
pub(super) fn oracle(scorer: &Scorer<'_>, driver: Range<usize>) -> Option<Found> {
    let text = scorer.text;
    let slash = Alphabet::WORD.skip(text, driver.end, 64);
    let end = Alphabet::URL.with(b"!#$%^&*.").skip(text, slash + 1, 64);
    (text.get(slash) == Some(&b'/') && text.get(end) == Some(&b'@')).then(|| password(scorer, slash + 1..end))?
}

/// A line of `.pgpass`: `host:5432:database:user:password`.
pub(super) fn pgpass(scorer: &Scorer<'_>, port: Range<usize>) -> Option<Found> {
    let text = scorer.text;
    let field = |from| Some(Alphabet::URL.with(b".*").skip(text, from, 64)).filter(|&at| text.get(at) == Some(&b':'));
    let start = field(field(port.end)? + 1)? + 1;
    let end = Alphabet::URL.with(b"!@#$%^&*+/=").skip(text, start, 128);
    (text.get(end) != Some(&b':')).then(|| password(scorer, start..end))?
}

fn password(scorer: &Scorer<'_>, span: Range<usize>) -> Option<Found> {
    scorer.judge(Candidate::new(Kind::ConnectionString, span, Expected::Password, "place: only a password"))
}

/// The signature of an Azure shared access signature, or of a presigned S3, Cloud Storage or CloudFront URL.
pub(super) fn signature(scorer: &Scorer<'_>, parameter: Range<usize>) -> Option<Found> {
    let text = scorer.text;
    const COMPANIONS: [&str; 5] = ["sv=", "se=", "sr=", "sp=", "expires="];
    let before = behind(text, parameter.start, 300);
    let signed_by_name = [b"-Amz-".as_slice(), b"-Goog-", b"-amz-", b"-goog-"].iter().any(|it| before.ends_with(it));
    if !signed_by_name && !Alphabet::of(b"?&;").has_before(text, parameter.start) {
        return None;
    }
    let span = parameter.end..Alphabet::URL.with(b"+/%~").skip(text, parameter.end, 1024);
    let span = span.start..Alphabet::of(b"=").skip(text, span.end, 2);
    let query = &text[parameter.start - before.len()..text.len().min(span.end + 200)];
    let accompanied = || {
        let mut fields = query.split(|byte| b"?&; ".contains(byte));
        fields.any(|field| COMPANIONS.iter().any(|name| starts_with(field, name)))
    };
    if span.len() < 26 || !(signed_by_name || accompanied()) {
        return None;
    }
    let found = scorer.judge(Candidate::new(Kind::SignedUrl, span, Expected::Key, "place: only a key"))?;
    // Signed with the key from the vendor's manual.
    Some(if query.windows(7).any(|it| it == b"EXAMPLE") { Found { verdict: Verdict::Example, ..found } } else { found })
}

/// The seeds in an authenticator's export, `otpauth-migration://offline?data=…`.
pub(super) fn exported_seeds(scorer: &Scorer<'_>, parameter: Range<usize>) -> Option<Found> {
    let span = parameter.end..Alphabet::BASE64.with(b"%=").skip(scorer.text, parameter.end, 4096);
    let is_export = scorer.text[..parameter.start].ends_with(b"otpauth-migration://");
    is_export.then(|| scorer.judge(Candidate::new(Kind::Generic, span, Expected::Key, "place: only a key")))?
}
