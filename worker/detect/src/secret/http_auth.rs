//! The `Authorization` header and its schemes, and session cookies.

use std::ops::Range;

use super::alphabet::Alphabet;
use super::encoding::decoded_text;
use super::found::{Found, Kind};
use super::literal;
use super::score::{Candidate, Expected, Scorer};
use super::words::{contains, ends_with};

/// The token after `Bearer `.
pub(super) fn bearer(scorer: &Scorer<'_>, scheme: Range<usize>) -> Option<Found> {
    token(scorer, scheme.end)
}

/// The user and password after `Basic `.
pub(super) fn basic(scorer: &Scorer<'_>, scheme: Range<usize>) -> Option<Found> {
    encoded_pair(scorer, basic_pair(scorer.text, scheme.end)?)
}

/// The base64 at `start`, if it stands for text with a colon.
fn basic_pair(text: &[u8], start: usize) -> Option<Range<usize>> {
    let span = start..Alphabet::BASE64.with(b"=").skip(text, start, 1024);
    (span.len() >= 12 && decoded_text(&text[span.clone()])?.contains(&b':')).then_some(span)
}

/// The value of an `Authorization` header with some other scheme, or none.
pub(super) fn header(scorer: &Scorer<'_>, start: usize) -> Option<Found> {
    let text = scorer.text;
    let start = literal::after_quote(text, start).unwrap_or(start);
    let scheme_end = Alphabet::URL.skip(text, start, 16);
    match text.get(scheme_end) {
        Some(b' ') if basic_pair(text, scheme_end + 1).is_some() => None,
        Some(b' ') => token(scorer, scheme_end + 1),
        _ => token(scorer, start),
    }
}

/// The first cookie of a `Cookie` or `Set-Cookie` header that holds a session.
pub(super) fn session_cookie(scorer: &Scorer<'_>, header: Range<usize>) -> Option<Found> {
    let text = scorer.text;
    let mut start = header.end;
    for _ in 0..32 {
        let sign = Alphabet::URL.with(b".").skip(text, start, 64);
        if text.get(sign) != Some(&b'=') {
            break;
        }
        let (name, span) = (&text[start..sign], sign + 1..Alphabet::URL.with(b"+/=.%|~$").skip(text, sign + 1, 4096));
        // Analytics count sessions too, under names such as `_hjSession` and `_uetsid`.
        let analytics = name.starts_with(b"_") && !name.starts_with(b"__") && !ends_with(name, "_session");
        if (contains(name, "sess") || ends_with(name, "sid"))
            && !analytics
            && let Some(found) =
                scorer.judge(Candidate::new(Kind::BearerToken, span.clone(), Expected::Key, "place: only a key"))
        {
            return Some(found);
        }
        start = Alphabet::of(b"; ").skip(text, span.end, 2);
    }
    None
}

fn token(scorer: &Scorer<'_>, start: usize) -> Option<Found> {
    let text = scorer.text;
    // `"Bearer " + "…"`.
    let joined = ["\" + ", "' + "].iter().any(|joint| text[start..].starts_with(joint.as_bytes()));
    let value = literal::read(text, if joined { start + 4 } else { Alphabet::BLANK.skip(text, start, 2) })?;
    let span = Some(value.span).filter(|span| span.len() >= 12)?;
    scorer.judge(Candidate {
        literal: false,
        ..Candidate::new(Kind::BearerToken, span, Expected::Key, "place: a header's token")
    })
}

/// `user:password` in base64, as also in Docker's `auth` and npm's `_auth`.
pub(super) fn encoded_pair(scorer: &Scorer<'_>, span: Range<usize>) -> Option<Found> {
    let text = scorer.text;
    if span.len() < 12 || !text[span.clone()][1..].iter().any(u8::is_ascii_uppercase) {
        return None;
    }
    let pair = decoded_text(&text[span.clone()])?;
    judge_pair(
        scorer,
        pair.trim_ascii(),
        Candidate::new(Kind::BasicAuth, span, Expected::Password, "place: only a password"),
    )
}

/// Many APIs take their key as the user, with no password to speak of.
pub(super) fn is_filler(password: &[u8]) -> bool {
    matches!(password, [] | [_] | b"x-oauth-basic" | b"api_token")
}

/// Judges a candidate by its `user:password`.
pub(super) fn judge_pair(scorer: &Scorer<'_>, pair: &[u8], mut candidate: Candidate) -> Option<Found> {
    let colon = memchr::memchr(b':', pair)?;
    let (user, password) = (&pair[..colon], &pair[colon + 1..]);
    if is_filler(password) {
        return scorer
            .judge_as(user, Candidate::new(candidate.kind, candidate.span, Expected::Key, "place: only a key"));
    }
    // The second is the password of RFC 7617.
    candidate.clues.extend((user == password || password == b"open sesame").then_some("place: the same as the user"));
    scorer.judge_as(password, candidate)
}
