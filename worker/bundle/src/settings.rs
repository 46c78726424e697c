//! The part of a HookEndpoint that workers act on, with its references resolved.

use std::collections::BTreeMap;

use hookgate_crds::{
    Access, Archive, Audit, Drain, Duration, Language, Mode, Outcome, People, Sink, UnknownEvents, default_deadline,
};
use serde::{Deserialize, Serialize};

use super::Hidden;

/// What a worker acts on, other than keys and rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Settings {
    /// Shadow never denies.
    pub mode: Mode,
    /// The time within which a frame gets its verdict.
    pub deadline: Duration,
    /// The verdict for what could not be judged.
    pub on_error: Outcome,
    /// What happens to a frame of an unknown type.
    pub unknown_events: UnknownEvents,
    /// The owner's wording of the way out, by application.
    pub recovery: BTreeMap<String, String>,
    /// The language of deny reasons.
    #[serde(default, skip_serializing_if = "Language::is_auto")]
    pub language: Language,
    /// Who may connect. Every range has been checked.
    pub access: Access,
    /// How long a stopping worker keeps answering.
    pub drain_delay: Duration,
    /// The header that lets a frame in during a rotation window.
    pub rotation_token: Option<Token>,
    /// Keys the fingerprints of matched values.
    pub fingerprint_key: Hidden,
    /// Where records and frames go.
    pub audit: AuditSettings,
    /// The database that the replicas share.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub database: Option<DatabaseSettings>,
    /// The data indexes that rules name, by name. They are here so that workers have one before its rule starts.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub indexes: BTreeMap<String, IndexSettings>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            mode: Mode::default(),
            deadline: default_deadline(),
            on_error: Outcome::default(),
            unknown_events: UnknownEvents::default(),
            recovery: BTreeMap::new(),
            language: Language::default(),
            access: Access::default(),
            drain_delay: Drain::default().delay,
            rotation_token: None,
            fingerprint_key: Hidden::default(),
            audit: AuditSettings {
                sinks: Audit::default().sinks,
                archive: None,
                tokens: BTreeMap::new(),
                people: People::Address,
            },
            database: None,
            indexes: BTreeMap::new(),
        }
    }
}

/// A header and the value that it must have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Token {
    /// The header's name, in lower case.
    pub header: String,
    /// Its value.
    pub value: Hidden,
}

/// A PostgreSQL database.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct DatabaseSettings {
    /// Its URL, with the password.
    pub url: Hidden,
    /// Further certificates to trust.
    pub ca_bundle: Option<String>,
    /// How long records are kept.
    pub retention: Duration,
}

/// Where records and frames go.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AuditSettings {
    /// The destinations of records.
    pub sinks: Vec<Sink>,
    /// The store for raw frames.
    pub archive: Option<Archive>,
    /// The value of every Token SecretRef that those two name.
    pub tokens: BTreeMap<String, Hidden>,
    /// How records name a person.
    #[serde(default, skip_serializing_if = "People::is_address")]
    pub people: People,
}

/// Where a data index is, and how to read it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct IndexSettings {
    /// The object's URL.
    pub url: String,
    /// The key that it was built with.
    pub key: Hidden,
    /// How often to look for a new build.
    pub refresh: Duration,
    /// The most bytes that a build may have.
    pub max_size: u64,
    /// The store's settings, those from Secrets included.
    pub options: BTreeMap<String, Hidden>,
    /// Further certificates to trust.
    pub ca_bundle: Option<String>,
}
