//! Which rules an endpoint takes.

use std::collections::BTreeMap;

use hookgate_crds::{HookEndpoint, HookEndpointSpec};
use hookgate_policy::selects;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;

use crate::{config::Config, names::Key};

type Labels = BTreeMap<String, String>;

pub(crate) struct Selection {
    endpoint: HookEndpoint,
    /// The namespaces that the operator's settings let it take from.
    namespaces: BTreeMap<String, Labels>,
}

impl Selection {
    pub(crate) fn new(key: &Key, spec: &HookEndpointSpec, config: &Config, labels_of: impl Fn(&str) -> Labels) -> Self {
        let mut endpoint = HookEndpoint::new(&key.name, spec.clone());
        endpoint.metadata.namespace = Some(key.namespace.clone());
        let allowed = config.shared_with(&key.namespace).chain([key.namespace.as_str()]);
        Self { endpoint, namespaces: allowed.map(|name| (name.to_owned(), labels_of(name))).collect() }
    }

    pub(crate) fn takes(&self, rule: &ObjectMeta) -> bool {
        let labels = rule.namespace.as_ref().and_then(|namespace| self.namespaces.get(namespace));
        labels.is_some_and(|labels| selects(&self.endpoint, rule, labels))
    }
}
