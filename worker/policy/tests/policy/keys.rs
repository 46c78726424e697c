use hookgate_crds::{Duration, HookEndpointSpec, Mode};
use jiff::{SignedDuration, Timestamp};

use super::*;

const WITH_TOKEN: &str = "signingSecretRef: signing\nrotationToken: {header: X-Token, secretRef: token}";

/// One endpoint's keys over time. Keys are numbered.
struct Rotating {
    secrets: Vec<String>,
    spec: HookEndpointSpec,
    rotation: Rotation,
    now: Timestamp,
    part: Option<KeysPart>,
}

impl Rotating {
    /// Key 0 is in use.
    fn new() -> Self {
        let secrets = (0..8).map(|_| SigningKey::generate_secret().unwrap()).collect();
        let spec = serde_saphyr::from_str(WITH_TOKEN).unwrap();
        let mut rotating = Self { secrets, spec, rotation: Rotation::default(), now: NOW.parse().unwrap(), part: None };
        rotating.store(Some(0));
        rotating.frame_signed_with(0);
        rotating
    }

    fn store(&mut self, key: Option<usize>) -> KeysResolution {
        let secrets = |_: &str, name: &str| match (name, key) {
            ("signing", Some(key)) => Ok(SecretSource {
                rotation: self.rotation.clone(),
                ..source(SecretType::SigningSecret, &self.secrets[key])?
            }),
            ("token", _) => source(SecretType::Token, &"t".repeat(16)),
            _ => Err(SecretError::Missing("missing".to_owned())),
        };
        let input = KeysInput {
            namespace: "ns",
            spec: &self.spec,
            indexes: &Default::default(),
            secrets: &secrets,
            own_fingerprint_key: "own",
            now: self.now,
        };
        let resolution = resolve_keys(&input, self.part.as_ref());
        self.part.clone_from(&resolution.part);
        resolution
    }

    fn frame_signed_with(&mut self, key: usize) {
        self.part
            .as_mut()
            .unwrap()
            .keys
            .observe(SigningKey::parse(&self.secrets[key]).unwrap().fingerprint(), self.now);
    }

    fn valid(&self) -> Vec<usize> {
        let keys = self.part.as_ref().unwrap().keys.valid(self.now);
        keys.map(|key| self.secrets.iter().position(|secret| *secret == key.secret.0).unwrap()).collect()
    }

    fn window_is_open(&self) -> bool {
        self.part.as_ref().unwrap().keys.window_is_open(self.now)
    }

    fn after(&self, minutes: i64) -> Timestamp {
        self.now + SignedDuration::from_mins(minutes)
    }
}

#[test]
fn the_overlap_starts_when_the_new_key_first_verifies() {
    let mut keys = Rotating::new();
    keys.store(Some(1));
    keys.now = keys.after(600);
    assert_eq!((keys.store(Some(1)).next_change, keys.valid()), (None, vec![1, 0]));
    keys.frame_signed_with(1);
    assert_eq!(keys.store(Some(1)).next_change, Some(keys.after(10)));
    keys.now = keys.after(10);
    assert_eq!(keys.valid(), [1]);
    assert_eq!(keys.store(Some(1)).part.unwrap().keys.previous, []);
}

#[test]
fn bad_pastes_and_a_deleted_secret_break_nothing() {
    let mut keys = Rotating::new();
    (1..8).for_each(|key| drop(keys.store(Some(key))));
    assert!(keys.store(None).key_problem.is_some());
    assert_eq!(keys.valid(), [7, 6, 5, 0]);
}

#[test]
fn going_back_to_an_old_key_does_not_expire_the_one_in_use() {
    let mut keys = Rotating::new();
    keys.store(Some(1));
    keys.frame_signed_with(1);
    keys.store(Some(0));
    keys.now = keys.after(600);
    assert_eq!(keys.valid(), [0, 1]);
}

#[test]
fn after_a_leak_the_old_key_ends_at_once() {
    let mut keys = Rotating::new();
    keys.rotation.overlap = Duration::from_secs(0);
    keys.store(Some(1));
    keys.frame_signed_with(1);
    assert_eq!(keys.valid(), [1]);
}

#[test]
fn a_window_ends_with_the_new_keys_first_frame_or_its_time() {
    let mut keys = Rotating::new();
    keys.rotation.window_until = Some(keys.after(30));
    keys.store(Some(0));
    keys.frame_signed_with(0);
    keys.store(Some(1));
    assert!(keys.window_is_open());
    keys.frame_signed_with(1);
    keys.store(Some(1));
    assert!(!keys.window_is_open());

    keys.rotation.window_until = Some(keys.after(60));
    assert_eq!(keys.store(Some(1)).next_change, Some(keys.after(10)));
    assert!(keys.window_is_open());
    keys.now = keys.after(60);
    assert!(!keys.window_is_open());
}

#[test]
fn a_window_too_far_ahead_stays_rejected() {
    let mut keys = Rotating::new();
    keys.rotation.window_until = Some(keys.after(61));
    for _ in 0..2 {
        assert!(keys.store(Some(0)).window_problem.is_some() && !keys.window_is_open());
        keys.now = keys.after(30);
    }
}

#[test]
fn a_window_needs_the_token() {
    let mut keys = Rotating::new();
    (keys.spec.rotation_token, keys.rotation.window_until) = (None, Some(keys.after(5)));
    assert!(keys.store(Some(0)).window_problem.unwrap().message.contains("rotationToken"));
}

#[test]
fn broken_settings_keep_the_last_good_ones_and_block_no_key() {
    for (broken, field) in [
        ("access: {sourceRanges: [160.79.106.0/33]}", "spec.access.sourceRanges[0]"),
        ("recovery: {claude_code: Rewind.}", "spec.recovery.claude_code"),
        ("deadline: 11s", "spec.deadline"),
        ("drain: {delay: 91s}", "spec.drain.delay"),
        ("audit: {fingerprintKeyRef: absent}", "spec.audit.fingerprintKeyRef"),
        ("audit: {sinks: [{http: {url: 'https://x', tokenRef: signing}}]}", "spec.audit.sinks[0].http.tokenRef"),
    ] {
        let mut keys = Rotating::new();
        keys.spec = serde_saphyr::from_str(&format!("{WITH_TOKEN}\nmode: Shadow\n{broken}")).unwrap();
        let resolution = keys.store(Some(1));
        assert_eq!(resolution.settings_problems[0].field, field);
        assert_eq!((resolution.part.unwrap().settings.mode, keys.valid()), (Mode::Enforce, vec![1, 0]));
    }
}

#[test]
fn a_spec_too_large_to_store_is_refused() {
    let problems = |length: usize| {
        let pod = serde_json::json!({"annotations": {"note": "x".repeat(length)}});
        let spec = serde_json::from_value(serde_json::json!({"signingSecretRef": "signing", "pod": pod})).unwrap();
        hookgate_policy::check_endpoint(&spec).iter().map(ToString::to_string).collect::<String>()
    };
    assert_eq!(problems(110 << 10), "");
    assert!(problems(120 << 10).starts_with("spec: takes more than 120 KiB"));
}
