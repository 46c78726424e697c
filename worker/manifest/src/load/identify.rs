//! Tells our resources, misspelt ones included, from everything else that a repository holds.

use hookgate_crds::{API_VERSION, GROUP};
use hookgate_policy::{Problem, suggestion};
use serde_json::Value;

use crate::ObjectKind;

pub(super) enum Identity {
    /// It is, or was meant to be, of this kind. Its schema will say if not.
    Known(ObjectKind),
    /// Ours, but of no kind.
    Broken(Problem),
    /// Somebody else's, in words.
    Other(String),
}

pub(super) fn identify(document: &Value) -> Identity {
    let text = |field| document[field].as_str().unwrap_or_default();
    let (version, kind) = (text("apiVersion"), text("kind"));
    let ours = || ObjectKind::OURS.map(ObjectKind::name);
    let nearest = suggestion(kind, ours()).and_then(ObjectKind::named);
    let is_our_kind = nearest.is_some_and(|nearest| strsim::osa_distance(nearest.name(), kind) <= 2);
    let group = version.split_once('/').map_or("", |(group, _)| group);
    // Kubernetes' own groups have no kind of these names.
    let is_nobodys = !group.contains('.') || group.ends_with(".k8s.io");

    if (version, kind) == ("v1", "Secret") {
        let is_encrypted = document.get("sops").is_some();
        if is_encrypted {
            Identity::Other("an encrypted Secret".to_owned())
        } else {
            Identity::Known(ObjectKind::Secret)
        }
    } else if resembles_our_group(version) || is_our_kind && is_nobodys {
        let kind = nearest.or_else(|| kind_by_contents(document).filter(|_| kind.is_empty()));
        let message = || format!("kind must be one of {}", ours().join(", "));
        kind.map_or_else(|| Identity::Broken(Problem::new("kind", message())), Identity::Known)
    } else if !version.is_empty() && !kind.is_empty() {
        Identity::Other(format!("{kind} ({version})"))
    } else if let Some(kind) = kind_by_contents(document) {
        Identity::Known(kind)
    } else if document.as_array().is_some_and(|items| items.iter().any(|item| item["apiVersion"] == API_VERSION)) {
        Identity::Broken(Problem::new("", "kubectl takes no bare list; separate the objects with `---` lines"))
    } else {
        Identity::Other("not a manifest".to_owned())
    }
}

fn resembles_our_group(version: &str) -> bool {
    let version = version.trim().to_lowercase();
    let group = version.split('/').next().unwrap_or_default();
    group.contains("hookgate") || strsim::osa_distance(group, GROUP) <= 2
}

/// For a document whose `kind` is missing, or is under a misspelt key.
fn kind_by_contents(document: &Value) -> Option<ObjectKind> {
    let members = document.as_object()?;
    let named = members
        .values()
        .filter_map(|value| ObjectKind::named(value.as_str()?))
        .find(|kind| *kind != ObjectKind::Secret);
    let marks = [
        ("/spec/until", ObjectKind::PolicyException),
        ("/spec/match", ObjectKind::PolicyRule),
        ("/spec/signingSecretRef", ObjectKind::HookEndpoint),
        ("/spec/keyRef", ObjectKind::DataIndex),
        ("/spec/secret/key", ObjectKind::SecretRef),
    ];
    named.or_else(|| marks.iter().find(|(field, _)| document.pointer(field).is_some()).map(|(_, kind)| *kind))
}
