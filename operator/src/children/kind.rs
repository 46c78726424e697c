//! The kinds that a child can have. The chart's `rbac.yaml` grants the operator each of them.

use k8s_openapi::api::{
    apps::v1::{Deployment, StatefulSet},
    autoscaling::v2::HorizontalPodAutoscaler,
    core::v1::{ConfigMap, Secret, Service, ServiceAccount},
    networking::v1::Ingress,
    policy::v1::PodDisruptionBudget,
};
use kube::core::{ApiResource, GroupVersionKind};

pub(crate) const CHILD_KINDS: &[ChildKind] = &[
    ChildKind::SERVICE_ACCOUNT,
    ChildKind::SECRET,
    ChildKind::DEPLOYMENT,
    ChildKind::SERVICE,
    ChildKind::STATEFUL_SET,
    ChildKind::of::<HorizontalPodAutoscaler>(),
    ChildKind::of::<PodDisruptionBudget>(),
    ChildKind::of::<Ingress>(),
    ChildKind::of::<ConfigMap>(),
    ChildKind::CERTIFICATE,
    ChildKind::SERVERS_TRANSPORT,
    ChildKind::BACKEND_TLS_POLICY,
    ChildKind::CLIENT_SETTINGS_POLICY,
    ChildKind::HTTP_ROUTE,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ChildKind {
    pub name: &'static str,
    pub api_version: &'static str,
    plural: &'static str,
    /// It is another project's, and a cluster may lack it.
    pub is_optional: bool,
}

impl ChildKind {
    pub(crate) const DEPLOYMENT: Self = Self::of::<Deployment>();
    pub(crate) const SECRET: Self = Self::of::<Secret>();
    pub(crate) const SERVICE: Self = Self::of::<Service>();
    pub(crate) const SERVICE_ACCOUNT: Self = Self::of::<ServiceAccount>();
    pub(crate) const STATEFUL_SET: Self = Self::of::<StatefulSet>();

    pub(crate) const BACKEND_TLS_POLICY: Self =
        Self::optional("gateway.networking.k8s.io/v1", "BackendTLSPolicy", "backendtlspolicies");
    pub(crate) const CERTIFICATE: Self = Self::optional("cert-manager.io/v1", "Certificate", "certificates");
    pub(crate) const CLIENT_SETTINGS_POLICY: Self =
        Self::optional("gateway.nginx.org/v1alpha1", "ClientSettingsPolicy", "clientsettingspolicies");
    pub(crate) const HTTP_ROUTE: Self = Self::optional("gateway.networking.k8s.io/v1", "HTTPRoute", "httproutes");
    pub(crate) const SERVERS_TRANSPORT: Self =
        Self::optional("traefik.io/v1alpha1", "ServersTransport", "serverstransports");

    pub(crate) const fn of<K: k8s_openapi::Resource>() -> Self {
        Self { name: K::KIND, api_version: K::API_VERSION, plural: K::URL_PATH_SEGMENT, is_optional: false }
    }

    const fn optional(api_version: &'static str, name: &'static str, plural: &'static str) -> Self {
        Self { name, api_version, plural, is_optional: true }
    }

    pub(crate) fn resource(self) -> ApiResource {
        let (group, version) = self.api_version.split_once('/').unwrap_or(("", self.api_version));
        ApiResource::from_gvk_with_plural(&GroupVersionKind::gvk(group, version, self.name), self.plural)
    }
}
