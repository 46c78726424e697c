//! The keys part: signing keys and settings, neither of which can block the other.

use std::collections::BTreeMap;

use hookgate_bundle::{
    AuditSettings, DatabaseSettings, Hidden, IndexSettings, Key, Keys, KeysPart, SecretValue, Settings, Token,
    WindowState,
};
use hookgate_crds::{DataIndexSpec, HookEndpointSpec, SecretType};
use hookgate_protocol::SigningKey;
use jiff::Timestamp;

use super::{
    destinations::check_index,
    endpoint::check_endpoint,
    secrets::{SecretError, Secrets, fetch},
};
use crate::Problem;

const SIGNING_FIELD: &str = "spec.signingSecretRef";
/// A token that stands in for a signature, or keys fingerprints, must not be guessable.
const MIN_TOKEN_CHARS: usize = 16;

/// What the keys part is made from.
pub struct KeysInput<'a> {
    /// The endpoint's namespace.
    pub namespace: &'a str,
    /// Its spec.
    pub spec: &'a HookEndpointSpec,
    /// The DataIndexes that its rules name, by name.
    pub indexes: &'a BTreeMap<String, DataIndexSpec>,
    /// Its SecretRefs.
    pub secrets: Secrets<'a>,
    /// Keys fingerprints unless `fingerprintKeyRef` does.
    pub own_fingerprint_key: &'a str,
    /// The time.
    pub now: Timestamp,
}

/// The next keys part, and what stood in its way.
#[derive(Clone, Debug)]
pub struct KeysResolution {
    /// `None` while there have never been usable settings.
    pub part: Option<KeysPart>,
    /// Why the last good settings still run.
    pub settings_problems: Vec<Problem>,
    /// Why a DataIndex, by name, keeps its last good settings, or has none.
    pub index_problems: Vec<(String, Problem)>,
    /// Why the signing secret cannot be read. The last good keys still run.
    pub key_problem: Option<Problem>,
    /// Why the rotation window that is asked for does not open.
    pub window_problem: Option<Problem>,
    /// When a key expires or the window ends, and so this should be run again.
    pub next_change: Option<Timestamp>,
}

/// Resolves keys and settings. Give workers' sightings to [`Keys::observe`] on `previous` first.
pub fn resolve_keys(input: &KeysInput<'_>, previous: Option<&KeysPart>) -> KeysResolution {
    let mut keys = previous.map(|part| part.keys.clone()).unwrap_or_default();
    let key_problem = follow_secret(&mut keys, input).err().map(|error| error.at(SIGNING_FIELD));
    let next_change = keys.expire(input.now);

    let mut tokens =
        Tokens { namespace: input.namespace, secrets: input.secrets, problems: check_endpoint(input.spec) };
    let fresh = settings(input, &mut tokens);
    let settings = if tokens.problems.is_empty() { Some(fresh) } else { previous.map(|part| part.settings.clone()) };
    let (indexes, index_problems) = resolve_indexes(input.namespace, input.indexes, input.secrets, previous);
    let settings = settings.map(|settings| Settings { indexes, ..settings });

    let has_token = settings.as_ref().is_some_and(|settings| settings.rotation_token.is_some());
    let window_problem = if keys.window.as_ref().is_some_and(|window| window.state == WindowState::Rejected) {
        Some("was more than an hour away when first seen; set an earlier time")
    } else {
        (keys.window_is_open(input.now) && !has_token).then_some("needs a rotationToken on the HookEndpoint")
    };
    KeysResolution {
        part: settings.map(|settings| KeysPart { keys, settings }),
        settings_problems: tokens.problems,
        index_problems,
        key_problem,
        window_problem: window_problem.map(|message| Problem::new("spec.rotation.windowUntil", message)),
        next_change,
    }
}

/// Resolves each index apart, so that a broken one holds up neither another nor the endpoint's settings.
pub fn resolve_indexes(
    namespace: &str,
    specs: &BTreeMap<String, DataIndexSpec>,
    secrets: Secrets<'_>,
    previous: Option<&KeysPart>,
) -> (BTreeMap<String, IndexSettings>, Vec<(String, Problem)>) {
    let (mut indexes, mut problems) = (BTreeMap::new(), Vec::new());
    for (name, spec) in specs {
        let mut tokens = Tokens { namespace, secrets, problems: check_index(spec) };
        let mut options = BTreeMap::from_iter(spec.options.iter().map(|(name, it)| (name.clone(), Hidden(it.clone()))));
        for (option, secret_ref) in &spec.options_from {
            options.insert(option.clone(), tokens.get(&format!("optionsFrom.{option}"), secret_ref, |_| None));
        }
        let fresh = IndexSettings {
            url: spec.url.clone(),
            key: tokens.get("keyRef", &spec.key_ref, guessable),
            refresh: spec.refresh,
            max_size: spec.max_bytes().unwrap_or_default(),
            options,
            ca_bundle: spec.ca_bundle.clone(),
        };
        let last_good = || previous?.settings.indexes.get(name).cloned();
        let settings = if tokens.problems.is_empty() { Some(fresh) } else { last_good() };
        indexes.extend(settings.map(|settings| (name.clone(), settings)));
        problems.extend(tokens.problems.into_iter().map(|problem| (name.clone(), problem)));
    }
    (indexes, problems)
}

fn follow_secret(keys: &mut Keys, input: &KeysInput<'_>) -> Result<(), SecretError> {
    let source = fetch(input.secrets, input.namespace, &input.spec.signing_secret_ref, SecretType::SigningSecret)?;
    if let SecretValue::SigningSecret(secret) = source.value {
        let key = SigningKey::parse(&secret.0).map_err(|error| SecretError::Invalid(error.to_string()))?;
        let fingerprint = key.fingerprint().to_owned();
        keys.rotate_to(Key { secret, fingerprint, first_seen: None });
    }
    keys.configure(&source.rotation, input.now);
    Ok(())
}

/// Fetches Token SecretRefs, noting each one that cannot be used.
struct Tokens<'a> {
    namespace: &'a str,
    secrets: Secrets<'a>,
    problems: Vec<Problem>,
}

impl Tokens<'_> {
    fn get(&mut self, field: &str, name: &str, fault: fn(&str) -> Option<&'static str>) -> Hidden {
        let source = fetch(self.secrets, self.namespace, name, SecretType::Token);
        let error = match source.map(|source| source.value) {
            Ok(SecretValue::Token(token)) => match fault(&token.0) {
                None => return token,
                Some(fault) => SecretError::Invalid(format!("the token of SecretRef {name:?} {fault}")),
            },
            Ok(_) => SecretError::Invalid(format!("SecretRef {name:?} holds no token")),
            Err(error) => error,
        };
        self.problems.push(error.at(format!("spec.{field}")));
        Hidden::default()
    }
}

fn unfit_for_header(token: &str) -> Option<&'static str> {
    (!token.bytes().all(|byte| byte.is_ascii_graphic() || byte == b' '))
        .then_some("must be one line of printable ASCII")
}

fn guessable(token: &str) -> Option<&'static str> {
    (token.chars().count() < MIN_TOKEN_CHARS).then_some("must have at least 16 characters")
}

fn not_postgres_url(token: &str) -> Option<&'static str> {
    let is_postgres = url::Url::parse(token).is_ok_and(|url| matches!(url.scheme(), "postgres" | "postgresql"));
    (!is_postgres)
        .then_some("must be a URL such as postgres://USER:PASSWORD@HOST/DATABASE, its password percent-encoded")
}

fn settings(input: &KeysInput<'_>, tokens: &mut Tokens<'_>) -> Settings {
    let (spec, own_key) = (input.spec, input.own_fingerprint_key);
    let audit = &spec.audit;
    let mut audit_tokens = BTreeMap::new();
    for (index, sink) in audit.sinks.iter().enumerate() {
        let http = sink.http.iter().flat_map(|http| &http.token_ref).map(|name| ("http", name));
        for (kind, name) in http.chain(sink.otlp.iter().flat_map(|otlp| &otlp.token_ref).map(|name| ("otlp", name))) {
            audit_tokens.insert(
                name.clone(),
                tokens.get(&format!("audit.sinks[{index}].{kind}.tokenRef"), name, unfit_for_header),
            );
        }
    }
    for (option, name) in audit.archive.iter().flat_map(|archive| &archive.options_from) {
        audit_tokens.insert(name.clone(), tokens.get(&format!("audit.archive.optionsFrom.{option}"), name, |_| None));
    }
    Settings {
        mode: spec.mode,
        deadline: spec.deadline,
        on_error: spec.on_error,
        unknown_events: spec.unknown_events,
        recovery: spec.recovery.clone(),
        language: spec.language,
        access: spec.access.clone(),
        drain_delay: spec.drain.delay,
        rotation_token: spec.rotation_token.as_ref().map(|token| Token {
            header: token.header.to_lowercase(),
            value: tokens.get("rotationToken.secretRef", &token.secret_ref, |token| {
                unfit_for_header(token).or(guessable(token))
            }),
        }),
        fingerprint_key: match &audit.fingerprint_key_ref {
            Some(name) => tokens.get("audit.fingerprintKeyRef", name, guessable),
            None => Hidden(own_key.to_owned()),
        },
        audit: AuditSettings {
            sinks: audit.sinks.clone(),
            archive: audit.archive.clone(),
            tokens: audit_tokens,
            people: audit.people,
        },
        indexes: BTreeMap::new(),
        database: spec.database.as_ref().map(|database| DatabaseSettings {
            url: tokens.get("database.urlRef", &database.url_ref, not_postgres_url),
            ca_bundle: database.ca_bundle.clone(),
            retention: database.retention,
        }),
    }
}
