//! The groups, indexes and database that rules among some files depend on.

use std::collections::{BTreeMap, BTreeSet};

use hookgate_bundle::SecretValue;
use hookgate_crds::{Anthropic, DataIndexSpec};
use hookgate_policy::{Dependency, SecretError, ValidationCache, exception_dependencies};

use crate::{
    ObjectKind, Server,
    secrets::{Purpose, did_you_mean},
};

impl Server<'_> {
    /// The groups that its rules and the PolicyExceptions name.
    pub fn groups(&self, validation: &ValidationCache) -> BTreeSet<String> {
        let of_rules = self.rules.iter().flat_map(|rule| validation.dependencies(&rule.spec.clone().into()));
        let of_exceptions = self.manifests.exceptions.iter().flat_map(|it| exception_dependencies(&it.spec));
        of_rules.chain(of_exceptions).filter_map(|dependency| dependency.group().map(str::to_owned)).collect()
    }

    /// How the endpoint reaches Anthropic's API.
    pub fn anthropic(&self) -> Option<&Anthropic> {
        self.spec.anthropic.as_ref()
    }

    /// The key for that API, if the endpoint names one.
    pub fn anthropic_key(&self) -> Result<Option<String>, String> {
        let Some(Anthropic { api_key_ref: name, .. }) = self.anthropic() else { return Ok(None) };
        match self.manifests.value_named(&self.id.namespace, name).transpose()? {
            Some(SecretValue::Token(key)) => Ok(Some(key.0)),
            _ => {
                Err(format!("spec.anthropic.apiKeyRef: no Token SecretRef {name:?} with its Secret is among the files"))
            }
        }
    }

    /// The DataIndexes of its namespace that its rules name.
    pub(crate) fn indexes(&self) -> BTreeMap<String, DataIndexSpec> {
        let named = BTreeSet::from_iter(self.rules.iter().flat_map(|rule| rule.spec.indexes()));
        let own = self.manifests.indexes.iter().filter(|it| it.metadata.namespace.as_ref() == Some(&self.id.namespace));
        let by_name = own.filter_map(|index| Some((index.metadata.name.clone()?, index.spec.clone())));
        by_name.filter(|(name, _)| named.contains(name.as_str())).collect()
    }

    /// Checks a dependency against the files, and then asks the caller.
    pub(crate) fn has(&self, dependency: &Dependency) -> Result<(), SecretError> {
        // `serve` can also get its database and groups from flags. In a cluster, only the spec can give them.
        let is_for_cluster = self.purpose == Purpose::Checking && !self.id.name.is_empty();
        let lacks = |why: &str| Err(SecretError::Invalid(why.to_owned()));
        match dependency {
            Dependency::Memory if is_for_cluster && self.spec.database.is_none() => {
                lacks("this needs the conversation memory, and the HookEndpoint has no spec.database")
            }
            Dependency::Group(_) if is_for_cluster && self.spec.anthropic.is_none() => {
                lacks("groups come from Anthropic's API, and the HookEndpoint has no spec.anthropic")
            }
            Dependency::Table(name) | Dependency::Documents(name) => self.has_index(name),
            Dependency::Memory | Dependency::Group(_) => Ok(()),
        }?;
        self.available.map_or(Ok(()), |available| available(dependency))
    }

    fn has_index(&self, name: &str) -> Result<(), SecretError> {
        let known = || self.manifests.names(ObjectKind::DataIndex, &self.id.namespace);
        let absent = format!("DataIndex {name} is not among the files{}", did_you_mean(name, known()));
        match self.purpose {
            _ if known().any(|known| known == name) => Ok(()),
            Purpose::Serving => Err(SecretError::Invalid(absent)),
            Purpose::Checking | Purpose::Offline => Err(SecretError::Missing(absent)),
        }
    }
}
