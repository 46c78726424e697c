//! A SecretRef's status.

use hookgate_bundle::{Keys, SecretValue};
use hookgate_crds::{KeyStatus, SecretRef, SecretRefStatus};
use hookgate_policy::SecretSource;
use hookgate_protocol::SigningKey;
use hookgate_sync::Kind;

use super::{
    conditions::Conditions,
    view::{Spread, View},
};
use crate::{
    cache::Guarded,
    endpoint::KEYS_STEP,
    not_ready::{NotReady, Reason},
};

/// `source` is what it points at, and `neighbours` are the endpoints in its namespace.
/// `None` while one that signs with it has not caught up.
pub(super) fn status(
    secret_ref: &Guarded<SecretRef>,
    source: Result<SecretSource, NotReady>,
    neighbours: &[&View],
) -> Option<SecretRefStatus> {
    let (before, generation) = (&secret_ref.status, secret_ref.revision.generation);
    let conditions = |readiness| Conditions::new(&before.conditions, generation, readiness).list;
    let mut users = Vec::new();
    for view in neighbours.iter().filter(|view| !view.is_inert()) {
        let signs_with = view.keys.as_ref().map_or(&view.spec()?.signing_secret_ref, |keys| &keys.secret_ref);
        match &view.keys {
            _ if *signs_with != secret_ref.key.name => {}
            Some(keys) if keys.source.as_ref() == source.as_ref().ok() && !view.is_settling() => {
                users.push((view, keys))
            }
            _ => {
                let conditions = conditions(Err(view.cannot_publish(KEYS_STEP)?));
                return Some(SecretRefStatus { observed_generation: generation, conditions, ..before.clone() });
            }
        }
    }

    let value = source.map(|source| source.value);
    let mut keys = accepted(users.iter().map(|(_, outcome)| &outcome.keys));
    if let (Ok(SecretValue::SigningSecret(secret)), true) = (&value, keys.is_empty()) {
        let fingerprint = SigningKey::parse(&secret.0).ok().map(|key| key.fingerprint().to_owned());
        keys.extend(fingerprint.map(|fingerprint| KeyStatus { fingerprint, ..KeyStatus::default() }));
    }
    let terms = match &value {
        Ok(SecretValue::Terms(terms)) => Some(terms.0.len() as i32),
        _ => None,
    };
    // Whoever opens a window waits for Ready before rotating, so Ready must mean that every pod knows of it.
    let is_spreading = users
        .iter()
        .any(|(view, keys)| matches!(view.spread(Kind::Keys, keys.sequence), Spread::Behind | Spread::Unheard));
    let window_problem =
        users.iter().find_map(|(view, keys)| Some(format!("{} ({})", keys.window_problem.as_ref()?, view.key.name)));
    let window =
        users.iter().map(|(_, outcome)| &outcome.keys).find(|keys| keys.window_is_open(jiff::Timestamp::now()));
    let readiness = match (value, window_problem, window.and_then(|keys| keys.window.as_ref())) {
        (Err(why), ..) => Err(why),
        (_, Some(problem), _) => Err(NotReady::stalled(Reason::WindowRejected, problem)),
        _ if is_spreading => Err(NotReady::waiting(Reason::RollingOut, "Not every pod has these keys yet.")),
        (.., Some(window)) => {
            Ok(("WindowOpen", format!("The rotation token stands in for a signature until {}.", window.until)))
        }
        _ => Ok(("Available", "The Secret's value can be used.".to_owned())),
    };
    Some(SecretRefStatus { observed_generation: generation, keys, terms, conditions: conditions(readiness) })
}

/// The keys that any of the endpoints accepts, each for as long as the last of them does.
fn accepted<'a>(endpoints: impl Iterator<Item = &'a Keys>) -> Vec<KeyStatus> {
    let mut all: Vec<KeyStatus> = Vec::new();
    for keys in endpoints {
        let previous = keys.previous.iter().map(|previous| (&previous.key, keys.expiry(previous)));
        for (key, expires_at) in keys.current.iter().map(|key| (key, None)).chain(previous) {
            let seen = key.first_seen.is_some();
            match all.iter_mut().find(|known| known.fingerprint == key.fingerprint) {
                Some(known) => {
                    known.seen |= seen;
                    known.expires_at = known.expires_at.zip(expires_at).map(|(one, other)| one.max(other));
                }
                None => all.push(KeyStatus { fingerprint: key.fingerprint.clone(), seen, expires_at }),
            }
        }
    }
    all
}
