//! What the workers' and the console's pods have in common.

use std::collections::BTreeSet;

use k8s_openapi::api::core::v1::{
    Capabilities, Container, LocalObjectReference, PodSecurityContext, PodSpec, SeccompProfile, SecurityContext,
};

use super::blueprint::Blueprint;

pub(super) const PROGRAM: &str = "/usr/local/bin/hookgate";
pub(super) const MOUNTS: &str = "/var/run/hookgate";

/// A pod with no access to the API server, on the endpoint's nodes.
pub(super) fn spec(blueprint: &Blueprint) -> PodSpec {
    let pod = &blueprint.spec.pod;
    let own_pull_secrets = pod.image_pull_secrets.iter().map(|secret| &secret.name);
    let pull_secrets: BTreeSet<_> = own_pull_secrets.chain(&blueprint.config.worker_pull_secrets.0).cloned().collect();
    PodSpec {
        automount_service_account_token: Some(false),
        enable_service_links: Some(false),
        // The user comes from the image, or from a platform that assigns one.
        security_context: Some(PodSecurityContext {
            run_as_non_root: Some(true),
            seccomp_profile: Some(SeccompProfile { type_: "RuntimeDefault".into(), localhost_profile: None }),
            ..Default::default()
        }),
        image_pull_secrets: Some(pull_secrets.into_iter().map(|name| LocalObjectReference { name }).collect()),
        node_selector: Some(pod.node_selector.clone()),
        tolerations: Some(pod.tolerations.clone()),
        ..Default::default()
    }
}

/// A container that runs `hookgate` with no privileges.
pub(super) fn container(blueprint: &Blueprint, name: &str, arguments: Vec<String>) -> Container {
    let (pod, config) = (&blueprint.spec.pod, &blueprint.config);
    Container {
        name: name.into(),
        image: Some(pod.image.as_ref().unwrap_or(&config.worker_image).clone()),
        image_pull_policy: Some(config.worker_pull_policy.clone()),
        command: Some(vec![PROGRAM.into()]),
        args: Some(arguments),
        security_context: Some(SecurityContext {
            allow_privilege_escalation: Some(false),
            read_only_root_filesystem: Some(true),
            capabilities: Some(Capabilities { drop: Some(vec!["ALL".into()]), add: None }),
            ..Default::default()
        }),
        ..Default::default()
    }
}
