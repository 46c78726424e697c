//! Everything that an endpoint's children depend on, and the names that several of them share.

use std::{collections::BTreeMap, net::IpAddr, sync::Arc};

use hookgate_bundle::Hidden;
use hookgate_crds::HookEndpointSpec;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, ObjectMeta};

use super::{kind::ChildKind, proxy::Proxy};
use crate::{config::Config, identity::Identity, names::Owner};

pub(super) const SERVICE_PORT: i32 = 443;
pub(super) const WORKER_PORT: i32 = 8443;
/// The largest frame, in nginx's notation.
pub(super) const MAX_BODY: &str = "64m";

pub(crate) struct Blueprint {
    pub config: Arc<Config>,
    pub owner: Owner,
    pub spec: Arc<HookEndpointSpec>,
    /// The controller behind its Ingress, if that is a known one.
    pub proxy: Option<Proxy>,
    /// The kinds that the cluster lacks.
    pub absent: Vec<ChildKind>,
    /// The certificate of the operator's CA.
    pub roots: String,
    /// Its certificate from that CA.
    pub serving: Option<Identity>,
    /// The UID of its service account.
    pub account_uid: Option<String>,
    /// The URL by which the console reads the database, if its Secret can be read.
    pub console_url: Option<Hidden>,
    /// The sum of `maxSize` of the data indexes that its rules name.
    pub index_room: u64,
    /// Whether pods mount the groups' shards.
    pub has_groups: bool,
}

impl Blueprint {
    pub(super) fn name(&self) -> &str {
        &self.owner.key.name
    }

    pub(crate) fn has(&self, kind: ChildKind) -> bool {
        !self.absent.contains(&kind)
    }

    /// For a child that carries the endpoint's own name.
    pub(super) fn metadata(&self) -> ObjectMeta {
        self.owner.child_metadata(self.name())
    }

    pub(super) fn annotated(&self, annotations: BTreeMap<String, String>) -> ObjectMeta {
        ObjectMeta { annotations: Some(annotations), ..self.metadata() }
    }

    pub(super) fn workers(&self) -> LabelSelector {
        LabelSelector { match_labels: Some(self.owner.selector()), match_expressions: None }
    }

    pub(crate) fn uses_operator_ca(&self) -> bool {
        let tls = &self.spec.tls;
        !tls.plain_http && tls.secret_name.is_none() && tls.issuer_ref.is_none()
    }

    pub(crate) fn scheme(&self) -> &'static str {
        if self.spec.tls.plain_http { "http" } else { "https" }
    }

    /// The Secret that pods take their certificate from.
    pub(crate) fn tls_secret(&self) -> Option<String> {
        let tls = &self.spec.tls;
        let suffix = if tls.issuer_ref.is_some() { "issued-cert" } else { "serving-cert" };
        (!tls.plain_http).then(|| tls.secret_name.clone().unwrap_or_else(|| format!("{}-{suffix}", self.name())))
    }

    /// The Service's name inside the cluster.
    pub(crate) fn service_host(&self) -> String {
        format!("{}.{}.svc", self.name(), self.owner.key.namespace)
    }

    /// The name by which a proxy can verify the workers' certificate.
    pub(super) fn certified_host(&self) -> String {
        self.spec.expose.host.clone().filter(|_| !self.uses_operator_ca()).unwrap_or_else(|| self.service_host())
    }

    /// The names in a certificate from the operator's CA. `localhost` is for `kubectl port-forward`.
    ///
    /// Workers trust that CA to name the operator, and proxies to name other endpoints, so no spec may claim those names.
    pub(crate) fn serving_names(&self) -> Vec<String> {
        let (name, service) = (self.name(), self.service_host());
        let inside = [
            name.to_owned(),
            format!("{name}.{}", self.owner.key.namespace),
            format!("{service}.cluster.local"),
            service,
        ];
        let is_public_name = |host: &String| host.parse::<IpAddr>().is_err() && host.split('.').nth(2) != Some("svc");
        let names = inside.into_iter().chain(self.spec.expose.host.clone().filter(is_public_name));
        names.chain(["localhost".to_owned()]).filter(|name| *name != self.config.host()).collect()
    }
}
