//! Signing keys and their rotation.
//!
//! The operator stores this state. A worker applies [`Keys::observe`] to its own copy too, so that
//! a leaked key expires, and a window closes, even while no operator runs.
//!
//! A key is *seen* once it has verified a frame from Anthropic. Until then it may be a wrong paste, so it ends
//! neither the older keys nor the window. Frames from Hookgate's own tools do not count.

use hookgate_crds::{Duration, Rotation};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize, Serializer};

use super::Hidden;

/// Each valid key can cost one more MAC over a body, so only a few are kept.
const MAX_PREVIOUS_KEYS: usize = 3;
const MAX_WINDOW: SignedDuration = SignedDuration::from_hours(1);

/// The keys that a frame may be signed with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Keys {
    /// What the Secret holds, or last held.
    pub current: Option<Key>,
    /// What it held before, newest first.
    pub previous: Vec<PreviousKey>,
    /// How long a previous key outlives its replacement's first frame.
    #[serde(serialize_with = "in_milliseconds")]
    pub overlap: Duration,
    /// The rotation window that the SecretRef asks for.
    pub window: Option<Window>,
}

/// A long duration is otherwise written in days, which version 1 of the bundle does not have here.
fn in_milliseconds<S: Serializer>(duration: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&format_args!("{}ms", duration.0.as_millis()))
}

/// A signing key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Key {
    /// The `whsec_` secret, known to be well formed.
    pub secret: Hidden,
    /// Identifies it in status and metrics.
    pub fingerprint: String,
    /// When it was first seen, since it last became the current key.
    pub first_seen: Option<Timestamp>,
}

/// A key that the Secret no longer holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct PreviousKey {
    /// The key.
    pub key: Key,
    /// When a newer key was first seen. Until one is, this one stays valid.
    pub replaced_at: Option<Timestamp>,
}

/// A time in which the rotation token stands in for a signature.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Window {
    /// When it ends at the latest.
    pub until: Timestamp,
    /// The fingerprint of the key that was in use when it opened.
    pub replaces: Option<String>,
    /// Whether it can still be used.
    pub state: WindowState,
}

/// Whether a window can still be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WindowState {
    /// Until its time is up.
    Open,
    /// A new key has been seen.
    Closed,
    /// It was more than an hour away when first seen, and never opens.
    Rejected,
}

impl Default for Keys {
    fn default() -> Self {
        Self { current: None, previous: Vec::new(), overlap: Rotation::default().overlap, window: None }
    }
}

impl Keys {
    /// The keys that are valid at `now`, the current one first.
    pub fn valid(&self, now: Timestamp) -> impl Iterator<Item = &Key> {
        let previous = self.previous.iter().filter(move |key| self.expiry(key).is_none_or(|end| now < end));
        self.current.iter().chain(previous.map(|previous| &previous.key))
    }

    /// When a previous key stops being valid, if that is known yet.
    pub fn expiry(&self, key: &PreviousKey) -> Option<Timestamp> {
        key.replaced_at.and_then(|replaced| replaced.checked_add(self.overlap.0).ok())
    }

    /// Whether the rotation token stands in for a signature at `now`.
    pub fn window_is_open(&self, now: Timestamp) -> bool {
        self.window.as_ref().is_some_and(|window| window.state == WindowState::Open && now < window.until)
    }

    /// Notes that the key with this fingerprint verified a frame from Anthropic. Only the current
    /// key's first frame matters.
    pub fn observe(&mut self, fingerprint: &str, at: Timestamp) {
        let Some(current) = &mut self.current else { return };
        if current.fingerprint != fingerprint || current.first_seen.is_some() {
            return;
        }
        current.first_seen = Some(at);
        for previous in &mut self.previous {
            previous.replaced_at.get_or_insert(at);
        }
        if let Some(window) = &mut self.window
            && window.state == WindowState::Open
            && window.replaces.as_deref() != Some(fingerprint)
        {
            window.state = WindowState::Closed;
        }
    }

    /// Makes `key` the current one. The others stay valid until it is seen.
    pub fn rotate_to(&mut self, key: Key) {
        if self.current.as_ref().is_some_and(|current| current.fingerprint == key.fingerprint) {
            return;
        }
        self.previous.retain(|previous| previous.key.fingerprint != key.fingerprint);
        if let Some(key) = self.current.replace(key) {
            self.previous.insert(0, PreviousKey { key, replaced_at: None });
        }
        if self.previous.len() > MAX_PREVIOUS_KEYS {
            // A run of bad pastes must not push out the key that is in use.
            let in_use = self.in_use().map(|key| key.fingerprint.clone());
            let spare = self.previous.iter().rposition(|other| Some(&other.key.fingerprint) != in_use.as_ref());
            self.previous.remove(spare.unwrap_or(MAX_PREVIOUS_KEYS));
        }
    }

    /// Takes on the SecretRef's rotation settings.
    pub fn configure(&mut self, rotation: &Rotation, now: Timestamp) {
        self.overlap = rotation.overlap;
        if self.window.as_ref().map(|window| window.until) != rotation.window_until {
            self.window = rotation.window_until.map(|until| Window {
                until,
                replaces: self.in_use().map(|key| key.fingerprint.clone()),
                state: if until.duration_since(now) > MAX_WINDOW { WindowState::Rejected } else { WindowState::Open },
            });
        }
    }

    /// Forgets the keys that have expired, and says when the next one does or the window ends.
    pub fn expire(&mut self, now: Timestamp) -> Option<Timestamp> {
        let mut previous = std::mem::take(&mut self.previous);
        previous.retain(|key| self.expiry(key).is_none_or(|end| now < end));
        self.previous = previous;
        let window = self.window.as_ref().filter(|_| self.window_is_open(now)).map(|window| window.until);
        self.previous.iter().filter_map(|key| self.expiry(key)).chain(window).min()
    }

    /// The key that Anthropic most likely signs with: the newest that has been seen, or else the oldest.
    fn in_use(&self) -> Option<&Key> {
        let all = || self.current.iter().chain(self.previous.iter().map(|previous| &previous.key));
        all().find(|key| key.first_seen.is_some()).or_else(|| all().last())
    }
}
