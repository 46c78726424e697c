//! Rules from files, ready to judge with no server around them.

use hookgate_bundle::{Hidden, RulesPart, SecretValue, Settings};
use hookgate_policy::{Dependency, Groups, SecretError, resolve_indexes};

use crate::{
    Diagnostic, Errors, Manifests, RuleHistory,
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
    /// Why rules and PolicyExceptions are left out: each needs a list, an index's key or a group that is not at hand.
    pub left_out: Vec<Diagnostic>,
}

impl Manifests {
    /// Resolves the files as `serve` does, but asks for no keys or tokens, and knows no groups.
    pub fn offline(&self) -> Result<Offline, Errors> {
        self.offline_with(&Groups::default())
    }

    /// The same, with the members of some groups.
    pub fn offline_with(&self, groups: &Groups) -> Result<Offline, Errors> {
        let server = self.only_server(Purpose::Offline).map_err(Errors::one)?;
        // An index needs its real key.
        let real =
            |namespace: &str, name: &str| Lookup { manifests: self, purpose: Purpose::Serving }.get(namespace, name);
        let (indexes, index_problems) = resolve_indexes(&server.id.namespace, &server.indexes(), &real, None);
        let available = |dependency: &Dependency| {
            let group = dependency.group().filter(|name| !groups.knows(name));
            let group = group.map(|name| format!("the members of the group {name:?} were not given"));
            let index = index_problems.iter().find(|(name, _)| dependency.index() == Some(name));
            let index = index.map(|(name, problem)| format!("in DataIndex {name}: {problem}"));
            group.or(index).map_or(Ok(()), |why| Err(SecretError::Missing(why)))
        };
        let server = server.with_available(&available);
        let (rules, diagnostics) = server.resolve(None, &mut RuleHistory::default());
        Errors::among(&diagnostics)?;

        let spec = &server.spec;
        let key = spec.audit.fingerprint_key_ref.as_ref().and_then(|name| self.value_named(&server.id.namespace, name));
        let settings = Settings {
            mode: spec.mode,
            on_error: spec.on_error,
            unknown_events: spec.unknown_events,
            fingerprint_key: match key.transpose().map_err(Errors::one)? {
                Some(SecretValue::Token(key)) => key,
                _ => Hidden::default(),
            },
            indexes,
            ..Settings::default()
        };
        Ok(Offline { rules: rules.unwrap_or_default(), settings, digest: server.digest(), left_out: diagnostics })
    }
}
