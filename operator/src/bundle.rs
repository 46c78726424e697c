//! What an endpoint's bundle Secret holds, and which version of a part wins.
//!
//! The Secret is the last good state. A part in it may be all that is left of a replaced signing key or of a rule's
//! last good revision, so the next part is always resolved from the stored one. A part that is lost is taken back from
//! a worker. One that cannot be read, as after a rollback, is kept byte for byte, and its loop stalls.

use std::{collections::BTreeMap, sync::Arc};

use hookgate_bundle::{KeysPart, RulesPart};
use hookgate_crds::HookEndpointSpec;
use hookgate_sync::{Content, Kind, Part, ROOTS_FILE, Version};
use jiff::Timestamp;
use k8s_openapi::{ByteString, api::core::v1::Secret};
use kube::ResourceExt;

use crate::{
    names::Owner,
    not_ready::{NotReady, Reason},
};

const PARTS: [Kind; 2] = [Kind::Keys, Kind::Rules];
/// The endpoint's own key for fingerprints, which outlives every signing key.
const FINGERPRINT_KEY_FILE: &str = "fingerprint-key";
/// The last good spec, as `hookgate.dev/v1alpha1` JSON.
const SPEC_FILE: &str = "spec.v1alpha1.json";
/// Lets the operator replace parts that it cannot read. The next write to the Secret removes it.
const DISCARD_ANNOTATION: &str = "hookgate.dev/discard-unreadable";

/// One value for each part of a bundle.
pub(crate) type PerPart<T> = BTreeMap<Kind, T>;

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Bundle {
    owner: Owner,
    /// The parts that are whole. This version may still not understand them.
    pub parts: PerPart<Part>,
    /// Everything else, as it was found. That includes damaged parts, and what a later version has written.
    files: BTreeMap<String, ByteString>,
    /// The parts that may be replaced unread.
    discardable: Vec<Kind>,
}

impl Bundle {
    pub(crate) fn read(owner: &Owner, secret: Option<&Secret>) -> Self {
        let mut files = secret.and_then(|secret| secret.data.clone()).unwrap_or_default();
        let mut parts = PerPart::new();
        for kind in PARTS {
            let part = files.get(file(kind)).and_then(|bytes| Part::from_stored(&bytes.0).ok());
            if let Some(part) = part.filter(|part| part.kind() == kind && part.is_intact()) {
                files.remove(file(kind));
                parts.extend(is_of(owner, &part).then_some((kind, part)));
            }
        }
        let may_discard = secret.is_some_and(|secret| secret.annotations().contains_key(DISCARD_ANNOTATION));
        let discardable = if may_discard { PARTS.into() } else { Vec::new() };
        Self { owner: owner.clone(), parts, files, discardable }
    }

    pub(crate) fn to_secret(&self) -> Secret {
        let mut data = self.files.clone();
        data.extend(self.parts.iter().map(|(kind, part)| (file(*kind).to_owned(), ByteString(part.to_stored()))));
        let metadata = self.owner.child_metadata(&self.owner.bundle_secret().name);
        Secret { metadata, data: Some(data), ..Secret::default() }
    }

    /// Whether `secret` holds exactly this, and has the labels by which it is watched.
    pub(crate) fn is_in(&self, secret: &Secret) -> bool {
        let has_labels = self.owner.labels().iter().all(|(name, value)| secret.labels().get(name) == Some(value));
        has_labels && secret.data == self.to_secret().data
    }

    /// The content of a part. `None` means that there is no last good state to keep.
    pub(crate) fn open<C: Content>(&self) -> Result<Option<C>, NotReady> {
        let opened = match (self.parts.get(&C::KIND), self.files.get(C::FILE)) {
            (Some(part), _) => part.open().map(Some),
            (None, Some(bytes)) => Part::from_stored(&bytes.0).and_then(|part| part.open().map(Some)),
            (None, None) => Ok(None),
        };
        opened.or_else(|error| {
            if self.discardable.contains(&C::KIND) {
                return Ok(None);
            }
            let (file, secret) = (C::FILE, self.owner.bundle_secret().name);
            let message = format!(
                "The operator cannot read the {file} in the Secret {secret}: {error}. The pods keep what they run. Go \
                 back to the operator that stored them, or give them up with `kubectl annotate secret {secret} \
                 {DISCARD_ANNOTATION}=true`."
            );
            Err(NotReady::stalled(Reason::BundleUnreadable, message))
        })
    }

    /// Zero while there is no such part.
    pub(crate) fn sequence(&self, kind: Kind) -> u64 {
        self.parts.get(&kind).map_or(0, Part::sequence)
    }

    /// The version after both the stored one and `running`, the highest that a worker runs.
    pub(crate) fn next_version(&self, kind: Kind, running: u64, now: Timestamp) -> Version {
        version_after(&self.owner, self.sequence(kind).max(running), now)
    }

    /// Puts in a part that was resolved from the one with the sequence `base`, unless that has been replaced since.
    pub(crate) fn advance(&mut self, part: Part, base: u64) -> Result<(), NotReady> {
        if self.sequence(part.kind()) != base {
            return Err(NotReady::waiting(Reason::ApiError, "another operator has written the bundle"));
        }
        self.discardable.retain(|kind| *kind != part.kind());
        self.parts.insert(part.kind(), part);
        Ok(())
    }

    /// Takes in a write that was not ours. Later parts win, and what was removed or damaged does not.
    pub(crate) fn merge(&mut self, found: Self) {
        self.discardable = found.discardable;
        for (kind, part) in found.parts {
            if part.sequence() > self.sequence(kind) {
                self.parts.insert(kind, part);
            }
        }
    }

    /// Fills in lost and damaged parts from those that workers run.
    pub(crate) fn recover(&mut self, offered: &PerPart<Part>) {
        for (kind, part) in offered {
            if PARTS.contains(kind) && self.is_lost(*kind) && is_of(&self.owner, part) && part.is_intact() {
                self.parts.insert(*kind, part.clone());
            }
        }
    }

    pub(crate) fn has_lost_part(&self) -> bool {
        PARTS.iter().any(|kind| self.is_lost(*kind))
    }

    pub(crate) fn has_damaged_part(&self) -> bool {
        PARTS.iter().any(|kind| self.files.contains_key(file(*kind)) && self.is_lost(*kind))
    }

    /// Missing or damaged. A part in a later format is neither, and no worker's copy may replace it.
    fn is_lost(&self, kind: Kind) -> bool {
        let unread = self.files.get(file(kind)).and_then(|bytes| Part::from_stored(&bytes.0).ok());
        !self.parts.contains_key(&kind) && !unread.is_some_and(|part| part.is_of_later_format())
    }

    pub(crate) fn fingerprint_key(&self) -> &str {
        self.files.get(FINGERPRINT_KEY_FILE).and_then(|key| str::from_utf8(&key.0).ok()).unwrap_or_default()
    }

    /// Keeps the key that is stored, or else the one that runs, so that fingerprints stay comparable.
    pub(crate) fn ensure_fingerprint_key(&mut self, fresh: String) {
        if self.fingerprint_key().is_empty() {
            let running = self.open::<KeysPart>().ok().flatten().map(|part| part.settings.fingerprint_key.0);
            self.files.insert(FINGERPRINT_KEY_FILE.to_owned(), ByteString(running.unwrap_or(fresh).into()));
        }
    }

    /// The last good spec, if this version can read it.
    pub(crate) fn spec(&self) -> Option<Arc<HookEndpointSpec>> {
        serde_json::from_slice(&self.files.get(SPEC_FILE)?.0).ok()
    }

    /// Sets the CA's certificate and, if there is one, the spec that runs.
    pub(crate) fn refresh(&mut self, roots: &str, spec: Option<&HookEndpointSpec>) {
        self.files.insert(ROOTS_FILE.to_owned(), ByteString(roots.into()));
        let json = spec.and_then(|spec| serde_json::to_vec(spec).ok());
        self.files.extend(json.map(|json| (SPEC_FILE.to_owned(), ByteString(json))));
    }
}

fn file(kind: Kind) -> &'static str {
    if kind == Kind::Keys { KeysPart::FILE } else { RulesPart::FILE }
}

/// It follows the clock, so that a restored etcd never hands out one number twice.
pub(crate) fn version_after(owner: &Owner, sequence: u64, now: Timestamp) -> Version {
    let sequence = sequence.saturating_add(1).max(now.as_millisecond().unsigned_abs());
    Version { endpoint_uid: owner.uid.clone(), sequence }
}

pub(crate) fn is_of(owner: &Owner, part: &Part) -> bool {
    part.version.as_ref().is_some_and(|version| version.endpoint_uid == owner.uid)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::names::{Key, strings};

    fn owner() -> Owner {
        Owner { key: Key::new("hooks", "main"), uid: "ours".into() }
    }

    fn part<C: Content + Default>(uid: &str, sequence: u64) -> Part {
        Part::pack(Version { endpoint_uid: uid.into(), sequence }, &C::default()).unwrap()
    }

    fn secret(files: &[(&str, Vec<u8>)]) -> Secret {
        let data = files.iter().map(|(file, bytes)| (file.to_string(), ByteString(bytes.clone()))).collect();
        Secret { data: Some(data), ..Secret::default() }
    }

    fn with_rules(part: Part) -> Bundle {
        Bundle::read(&owner(), Some(&secret(&[("rules", part.to_stored())])))
    }

    #[test]
    fn an_unreadable_part_stalls_its_own_half_and_survives_writes_to_the_other() {
        let later_format = Part { format: 2, ..part::<RulesPart>("ours", 5) };
        let later_fields = Part { kind: Kind::Rules.into(), ..part::<KeysPart>("ours", 5) };
        for rules in [later_format.to_stored(), later_fields.to_stored(), b"damaged".to_vec()] {
            let mut stored = secret(&[("rules", rules), (SPEC_FILE, b"{\"new\": 1}".into()), ("later", vec![1])]);
            let mut bundle = Bundle::read(&owner(), Some(&stored));
            let stall = bundle.open::<RulesPart>().unwrap_err();
            assert!(stall.stalled && stall.reason == Reason::BundleUnreadable);

            assert_eq!(bundle.open::<KeysPart>(), Ok(None));
            bundle.advance(part::<KeysPart>("ours", 1), 0).unwrap();
            bundle.refresh("roots", None);
            let written = bundle.to_secret().data.unwrap();
            assert!(stored.data.iter().flatten().all(|(file, bytes)| written.get(file) == Some(bytes)));

            stored.metadata.annotations = Some(strings([(DISCARD_ANNOTATION, "true")]));
            bundle.merge(Bundle::read(&owner(), Some(&stored)));
            assert_eq!(bundle.open::<RulesPart>(), Ok(None));
            bundle.advance(part::<RulesPart>("ours", 6), bundle.sequence(Kind::Rules)).unwrap();
            assert_eq!(Bundle::read(&owner(), Some(&bundle.to_secret())).sequence(Kind::Rules), 6);
        }
    }

    #[test]
    fn workers_hand_back_only_what_is_lost_and_ours() {
        let offer = |uid| [(Kind::Keys, part::<KeysPart>(uid, 9)), (Kind::Rules, part::<RulesPart>(uid, 9))].into();
        let files = [("keys", b"damaged".to_vec()), ("rules", part::<RulesPart>("ours", 5).to_stored())];
        let mut bundle = Bundle::read(&owner(), Some(&secret(&files)));
        bundle.recover(&offer("a namesake's"));
        assert!(bundle.has_damaged_part());
        bundle.recover(&offer("ours"));
        let written = Bundle::read(&owner(), Some(&bundle.to_secret()));
        assert_eq!([Kind::Keys, Kind::Rules].map(|kind| written.sequence(kind)), [9, 5]);
        let mut later = with_rules(Part { format: 2, ..part::<RulesPart>("ours", 10) });
        later.recover(&offer("ours"));
        assert!(later.open::<RulesPart>().is_err());
        assert_eq!(with_rules(part::<RulesPart>("a namesake's", 5)).open::<RulesPart>(), Ok(None));
    }

    #[test]
    fn an_overlap_of_weeks_is_stored_so_that_the_last_release_reads_it() {
        let mut part = KeysPart::default();
        part.keys.overlap = hookgate_crds::Duration::from_days(14);
        let stored = serde_json::json!(part);
        let as_released: jiff::SignedDuration = stored["keys"]["overlap"].as_str().unwrap().parse().unwrap();
        assert_eq!(as_released.as_hours(), 14 * 24);
        assert_eq!(serde_json::from_value::<KeysPart>(stored).unwrap(), part);
    }

    #[test]
    fn versions_only_go_up() {
        let mut bundle = with_rules(part::<RulesPart>("ours", 5));
        let at = |millis| Timestamp::from_millisecond(millis).unwrap();
        let next = |running, now| bundle.next_version(Kind::Rules, running, at(now)).sequence;
        assert_eq!([next(0, 0), next(70, 0), next(70, 900)], [6, 71, 900]);

        bundle.merge(with_rules(part::<RulesPart>("ours", 4)));
        bundle.merge(Bundle::read(&owner(), None));
        assert_eq!(bundle.sequence(Kind::Rules), 5);
        bundle.merge(with_rules(part::<RulesPart>("ours", 8)));
        assert!(bundle.advance(part::<RulesPart>("ours", 9), 5).is_err(), "it was resolved from an outdated part");
        assert_eq!(bundle.sequence(Kind::Rules), 8);
    }
}
