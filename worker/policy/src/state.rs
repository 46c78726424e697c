//! What a policy consists of, for auditors: its rules, its exceptions and the versions of its lists.

use std::{borrow::Cow, sync::OnceLock};

use hookgate_bundle::{Hidden, RulesPart, SecretValue};
use hookgate_protocol::hex;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::canonical::canonical;

/// What a policy consists of. A list shows only as a hash under the fingerprint key, so it cannot be guessed.
#[derive(Default)]
pub struct State {
    /// The rules and exceptions are kept as JSON, which takes less memory than their specs.
    rules: String,
    exceptions: String,
    /// The hash of the rules and exceptions.
    hash: [u8; 32],
    /// Each list's name and the plain hash of its lines. That hash must never be shown.
    lists: Vec<(String, blake3::Hash)>,
    /// The first key that was asked about, and its digest. Every record needs that, and the key hardly ever changes.
    usual: OnceLock<(String, String)>,
}

impl State {
    pub(crate) fn of(part: &RulesPart) -> Self {
        let rules = list(part.rules.iter().map(|rule| {
            let mut spec = canonical(&rule.spec);
            spec.as_object_mut().map(|fields| fields.remove("tests"));
            json!({"name": rule.id.to_string(), "spec": spec})
        }));
        let exceptions = part.exceptions.iter();
        let exceptions = list(exceptions.map(|it| json!({"name": it.id.to_string(), "spec": canonical(&it.spec)})));
        let hash = Sha256::new().chain_update(&part.digest).chain_update(&rules).chain_update(&exceptions).finalize();

        let of_rules = part.secrets.iter().map(|(key, value)| (key.trim_end_matches("/Terms").to_owned(), value));
        let of_exceptions = part.exceptions.iter().flat_map(|exception| {
            exception.lists.iter().map(|(name, value)| (format!("{}/{name}", exception.id.namespace), value))
        });
        let mut lists = Vec::new();
        for (name, value) in of_rules.chain(of_exceptions) {
            let SecretValue::Terms(Hidden(lines)) = value else { continue };
            let list = (name, blake3::hash(lines.join("\n").as_bytes()));
            // A rule may run with a list's last good lines while an exception has its new ones. Then both are listed.
            if !lists.contains(&list) {
                lists.push(list);
            }
        }
        Self { rules, exceptions, hash: hash.into(), lists, usual: OnceLock::new() }
    }

    /// The `state_digest` of records.
    pub fn digest(&self, fingerprint_key: &str) -> Cow<'_, str> {
        let compute = || {
            let hash = Sha256::new().chain_update(self.hash).chain_update(self.list_versions(fingerprint_key));
            format!("sha256:{}", hex(&hash.finalize()))
        };
        let (key, digest) = self.usual.get_or_init(|| (fingerprint_key.to_owned(), compute()));
        if key == fingerprint_key { Cow::Borrowed(digest) } else { Cow::Owned(compute()) }
    }

    /// The rules without their tests, the exceptions and the lists' versions, as JSON.
    pub fn definition(&self, fingerprint_key: &str) -> String {
        let lists = self.list_versions(fingerprint_key);
        format!(r#"{{"rules":{},"exceptions":{},"lists":{lists}}}"#, self.rules, self.exceptions)
    }

    fn list_versions(&self, fingerprint_key: &str) -> String {
        let key = blake3::derive_key("hookgate.dev list version v1", fingerprint_key.as_bytes());
        list(self.lists.iter().map(|(name, hash)| {
            json!({"name": name, "version": hex(&blake3::keyed_hash(&key, hash.as_bytes()).as_bytes()[..16])})
        }))
    }
}

/// A JSON array, made without holding all of its items as values at once.
fn list(items: impl Iterator<Item = Value>) -> String {
    format!("[{}]", Vec::from_iter(items.map(|item| item.to_string())).join(","))
}
