//! An endpoint's way to Anthropic's API, and to its database.

use hookgate_anthropic::Client;
use hookgate_bundle::Hidden;
use hookgate_crds::Anthropic;
use hookgate_database::Address;
use url::Url;

use crate::{cache::Secrets, endpoint::Endpoint};

#[derive(PartialEq)]
pub(super) struct Source {
    pub spec: Anthropic,
    key: Result<Hidden, String>,
    pub database: Option<Address>,
}

impl Source {
    /// `None` for an endpoint that does not use the API.
    pub(super) fn of(endpoint: &Endpoint, secrets: &Secrets) -> Option<Self> {
        let (spec, namespace) = (endpoint.admission.get()?.spec?, &endpoint.owner.key.namespace);
        // The endpoint's own status reports a database whose Secret is missing.
        let database = spec.database.as_ref().and_then(|database| {
            let url = for_operator(&secrets.token(namespace, &database.url_ref).ok()?.0, namespace);
            Some(Address::Postgres { url, ca_bundle: database.ca_bundle.clone() })
        });
        let spec = spec.anthropic.clone()?;
        Some(Self { key: secrets.token(namespace, &spec.api_key_ref), spec, database })
    }

    pub(super) fn client(&self) -> Result<Client, String> {
        let (key, spec) = (self.key.clone()?, &self.spec);
        Client::new(spec.url.as_deref(), &key.0, spec.ca_bundle.as_deref()).map_err(|error| error.to_string())
    }
}

/// The URL is written for the workers. A bare host is a Service in their namespace, and a path is in their pods: it must
/// not make the operator read a file of its own.
fn for_operator(url: &str, namespace: &str) -> String {
    let Ok(mut parsed) = Url::parse(url) else { return url.to_owned() };
    let service = parsed.host_str().filter(|host| !host.contains(['.', ':']));
    if let Some(host) = service.map(|service| format!("{service}.{namespace}.svc")) {
        let _ = parsed.set_host(Some(&host));
    }
    let mut parameters: Vec<_> = parsed.query_pairs().into_owned().collect();
    parameters.retain(|(name, _)| !["sslcert", "sslkey", "sslrootcert"].contains(&name.as_str()));
    parsed.query_pairs_mut().clear().extend_pairs(parameters);
    parsed.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_database_url_names_the_same_server_and_no_file() {
        for (given, used) in [
            ("postgres://app@db:5432/app?sslmode=require", "postgres://app@db.hooks.svc:5432/app?sslmode=require"),
            ("postgres://app@db.test/app?sslkey=/tls/key&user=b", "postgres://app@db.test/app?user=b"),
            ("postgres://app@[::1]/app?user=b", "postgres://app@[::1]/app?user=b"),
        ] {
            assert_eq!(for_operator(given, "hooks"), used);
        }
    }
}
