//! The keys and settings in force, and checking a signature against every valid key.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use hookgate_audit::Pseudonyms;
use hookgate_bundle::KeysPart;
use hookgate_crds::People;
use hookgate_protocol::{Mac, SigningKey, Stamp};
use http::HeaderMap;
use jiff::Timestamp;
use subtle::ConstantTimeEq;

use crate::{access::Sources, limits::SMALL_FRAME_BYTES};

/// The keys half of a bundle, parsed.
pub(crate) struct Keyring {
    pub(crate) part: KeysPart,
    pub(crate) sources: Sources,
    /// Present if addresses are to stay out of all that is stored.
    pub(crate) pseudonyms: Option<Pseudonyms>,
    keys: Vec<SigningKey>,
    /// The key that verified last. Trying it first keeps the cost at one MAC, however many keys are valid.
    likely: AtomicUsize,
}

/// What showed a frame to be authentic.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Proof {
    CurrentKey,
    PreviousKey,
    RotationToken,
}

impl Keyring {
    pub(crate) fn new(part: KeysPart) -> Result<Self, String> {
        let keys = part.keys.valid(Timestamp::MIN).map(|key| SigningKey::parse(&key.secret.0));
        let keys = keys.collect::<Result<_, _>>().map_err(|error| error.to_string())?;
        let settings = &part.settings;
        let pseudonyms =
            (settings.audit.people == People::Pseudonym).then(|| Pseudonyms::new(&settings.fingerprint_key.0));
        Ok(Self { sources: Sources::new(&settings.access)?, pseudonyms, keys, likely: AtomicUsize::new(0), part })
    }

    /// Whether a rotation window is open and the request carries its token.
    pub(crate) fn token_admits(&self, headers: &HeaderMap, now: Timestamp) -> bool {
        let token = self.part.settings.rotation_token.as_ref().filter(|_| self.part.keys.window_is_open(now));
        token.is_some_and(|token| {
            headers.get(&token.header).is_some_and(|sent| sent.as_bytes().ct_eq(token.value.0.as_bytes()).into())
        })
    }

    /// Starts checking a delivery, unless there is no key.
    pub(crate) fn begin<'a>(&'a self, stamp: &'a Stamp, now: Timestamp) -> Option<Check<'a>> {
        let likely = self.likely.load(Relaxed);
        let first = self.valid(now).min_by_key(|index| *index != likely)?;
        Some(Check { keyring: self, stamp, now, first: (first, self.keys[first].begin(stamp)), others: Vec::new() })
    }

    fn valid(&self, now: Timestamp) -> impl Iterator<Item = usize> {
        let index = |fingerprint: &str| self.keys.iter().position(|key| key.fingerprint() == fingerprint);
        self.part.keys.valid(now).filter_map(move |key| index(&key.fingerprint))
    }
}

/// A signature check in progress.
pub(crate) struct Check<'a> {
    keyring: &'a Keyring,
    stamp: &'a Stamp,
    now: Timestamp,
    first: (usize, Mac),
    others: Vec<(usize, Mac)>,
}

impl Check<'_> {
    pub(crate) fn update(&mut self, chunk: &[u8]) {
        self.first.1.update(chunk);
        self.others.iter_mut().for_each(|(_, mac)| mac.update(chunk));
    }

    /// Brings the other valid keys up to date, so that the body need not be kept for them.
    pub(crate) async fn widen(&mut self, so_far: &[u8]) {
        let Self { keyring, stamp, now, first: (first, _), others } = self;
        for index in keyring.valid(*now).filter(|index| index != first) {
            let mut mac = keyring.keys[index].begin(stamp);
            for piece in so_far.chunks(SMALL_FRAME_BYTES) {
                mac.update(piece);
                if piece.len() == SMALL_FRAME_BYTES {
                    tokio::task::yield_now().await;
                }
            }
            others.push((index, mac));
        }
    }

    /// Which key signed the delivery. `kept` is the whole body, unless the check was widened.
    pub(crate) async fn finish(&mut self, kept: Option<&[u8]>) -> Option<Proof> {
        let stamp = self.stamp;
        let signer = |(index, mac): &(usize, Mac)| mac.clone().verify(stamp).then_some(*index);
        let mut index = signer(&self.first);
        if index.is_none() {
            if let Some(body) = kept {
                self.widen(body).await;
            }
            index = self.others.iter().find_map(signer).inspect(|index| self.keyring.likely.store(*index, Relaxed));
        }
        let is_current = index? == 0 && self.keyring.part.keys.current.is_some();
        Some(if is_current { Proof::CurrentKey } else { Proof::PreviousKey })
    }
}

#[cfg(test)]
mod tests {
    use hookgate_bundle::{Hidden, Key, PreviousKey};

    use super::*;

    #[tokio::test]
    async fn the_key_in_use_costs_one_mac_even_behind_a_newer_one() {
        let key = || {
            let secret = SigningKey::generate_secret().unwrap();
            let fingerprint = SigningKey::parse(&secret).unwrap().fingerprint().to_owned();
            Key { secret: Hidden(secret), fingerprint, first_seen: None }
        };
        let mut part = KeysPart::default();
        part.keys.current = Some(key());
        part.keys.previous.push(PreviousKey { key: key(), replaced_at: None });
        let keyring = Keyring::new(part).unwrap();
        let signature = keyring.keys[1].sign("id", 0, b"body");
        let stamp = Stamp::read(Some(b"id"), Some(b"0"), Some(signature.as_bytes()), 0).unwrap();

        for further_macs in [1, 0, 0] {
            let mut check = keyring.begin(&stamp, Timestamp::UNIX_EPOCH).unwrap();
            check.update(b"body");
            assert!(check.finish(Some(b"body")).await == Some(Proof::PreviousKey));
            assert_eq!(check.others.len(), further_macs);
        }
    }
}
