//! The objects that make up an endpoint, each from a pure function of its [`Blueprint`].

mod annotations;
mod autoscaler;
mod blueprint;
mod certificate;
mod child;
mod console;
mod deployment;
mod disruption_budget;
mod gateway;
mod ingress;
mod kind;
pub(crate) mod live;
mod pod;
mod proxy;
mod resources;
mod servers_transport;
mod service;
pub(crate) mod service_account;
#[cfg(test)]
mod tests;

pub(crate) use blueprint::Blueprint;
pub(crate) use child::Child;
pub(crate) use kind::{CHILD_KINDS, ChildKind};
pub(crate) use proxy::Proxy;
pub(crate) use resources::INDEX_COPIES;

/// The children, each after those that it needs.
pub(crate) fn desired(blueprint: &Blueprint) -> Vec<Child> {
    let children = [
        Some(service_account::build(blueprint)),
        certificate::own(blueprint),
        certificate::issued(blueprint),
        Some(deployment::build(blueprint)),
        Some(service::build(blueprint)),
        Some(autoscaler::build(blueprint)),
        Some(disruption_budget::build(blueprint)),
        servers_transport::build(blueprint),
        ingress::build(blueprint),
        gateway::roots(blueprint),
        gateway::backend_tls(blueprint),
        gateway::body_size(blueprint),
        gateway::route(blueprint),
        console::secret(blueprint),
        console::build(blueprint),
    ];
    children.into_iter().flatten().collect()
}

/// What the user must still do for a proxy to deliver every frame.
pub(crate) fn proxy_advice(blueprint: &Blueprint) -> Option<String> {
    let advice = [ingress::advice(blueprint), servers_transport::advice(blueprint), gateway::advice(blueprint)];
    advice.into_iter().flatten().map(str::to_owned).reduce(|first, second| format!("{first} {second}"))
}
