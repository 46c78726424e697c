//! Rules from files, ready to judge with no server around them.

use std::collections::BTreeMap;

use hookgate_bundle::{Hidden, IndexSettings, RulesPart, SecretValue, Settings};
use hookgate_policy::resolve_indexes;

use crate::{
    Diagnostic, Errors, Manifests, ObjectId, ObjectKind, RuleHistory, Server,
    secrets::{Lookup, Purpose},
};

/// What the endpoint among some files would judge by.
pub struct Offline {
    /// The rules that it selects, less those that are left out.
    pub rules: RulesPart,
    /// Its settings. The fingerprint key is empty unless its Secret is among the files.
    pub settings: Settings,
    /// The `policyDigest` of all the rules that it selects.
    pub digest: String,
    /// Why rules and PolicyExceptions are left out: each needs a list that is not among the files.
    pub left_out: Vec<Diagnostic>,
}

impl Manifests {
    /// The indexes that the rules name. Nothing can be found in one without its key, so that has to be among the files.
    fn offline_indexes(&self, server: &Server<'_>) -> Result<BTreeMap<String, IndexSettings>, Errors> {
        let secrets =
            |namespace: &str, name: &str| Lookup { manifests: self, purpose: Purpose::Serving }.get(namespace, name);
        let (indexes, problems) = resolve_indexes(&server.id.namespace, &server.indexes(), &secrets, None);
        let object = |name: &str| ObjectId::new(ObjectKind::DataIndex, &server.id.namespace, name);
        Errors::among(&Vec::from_iter(
            problems.into_iter().map(|(name, problem)| self.locate(&object(&name), problem)),
        ))?;
        Ok(indexes)
    }

    /// Resolves the files as `serve` does, but asks for no keys or tokens.
    pub fn offline(&self) -> Result<Offline, Errors> {
        let server = self.only_server(Purpose::Offline).map_err(Errors::one)?;
        let (rules, diagnostics) = server.resolve(None, &mut RuleHistory::default());
        Errors::among(&diagnostics)?;

        let spec = &server.spec;
        let key = spec.audit.fingerprint_key_ref.as_ref().and_then(|name| self.value_named(&server.id.namespace, name));
        let settings = Settings {
            indexes: self.offline_indexes(&server)?,
            mode: spec.mode,
            on_error: spec.on_error,
            unknown_events: spec.unknown_events,
            fingerprint_key: match key.transpose().map_err(Errors::one)? {
                Some(SecretValue::Token(key)) => key,
                _ => Hidden::default(),
            },
            ..Settings::default()
        };
        Ok(Offline { rules: rules.unwrap_or_default(), settings, digest: server.digest(), left_out: diagnostics })
    }
}
