//! Rules from files, for the commands that judge without a server.

use std::path::PathBuf;

use hookgate_bundle::Hidden;
use hookgate_crds::Content;
use hookgate_manifest::{Manifests, ObjectKind, Offline};
use hookgate_policy::Groups;

use crate::kept_key;

#[derive(clap::Args)]
pub(crate) struct FingerprintArgs {
    /// A file with the endpoint's fingerprint key [default: its audit.fingerprintKeyRef, or the one that serve keeps]
    #[arg(long, value_name = "FILE")]
    fingerprint_key_file: Option<PathBuf>,
}

impl FingerprintArgs {
    /// Resolves the files, with the key from the flag if there is one.
    pub(crate) fn resolve(&self, manifests: &Manifests, groups: &Groups) -> anyhow::Result<Offline> {
        let mut offline = manifests.offline_with(groups)?;
        if let Some(path) = &self.fingerprint_key_file {
            offline.settings.fingerprint_key = Hidden(kept_key::read_file(path)?);
        } else if offline.settings.fingerprint_key.0.is_empty() && with_fingerprints(&offline).next().is_some() {
            offline.settings.fingerprint_key = Hidden(kept_key::read()?.unwrap_or_default());
        }
        Ok(offline)
    }
}

/// The resources in these files, or the starter rules if there are none.
pub(crate) fn load(paths: &[PathBuf]) -> anyhow::Result<Manifests> {
    Ok(if paths.is_empty() { hookgate_manifest::starter_rules() } else { hookgate_manifest::load(paths) }?)
}

/// Where these rules will act otherwise than on a server.
pub(crate) fn caveats(offline: &Offline) -> Vec<String> {
    let left_out = offline.left_out.iter().filter_map(|why| Some((why.object.as_ref()?, &why.message)));
    let noun = |kind| if kind == ObjectKind::PolicyException { "exception" } else { "rule" };
    let mut caveats: Vec<_> =
        left_out.map(|(object, why)| format!("the {} {} is left out: {why}", noun(object.kind), object.name)).collect();
    let key = &offline.settings.fingerprint_key.0;
    for field in with_fingerprints(offline) {
        let caveat = if key.is_empty() {
            "has no effect without --fingerprint-key-file"
        } else if kept_key::read().is_ok_and(|kept| kept.as_ref() == Some(key)) {
            "is read with the key that `hookgate serve` keeps here; for another server's, pass --fingerprint-key-file"
        } else {
            break;
        };
        caveats.push(format!("{field} {caveat}"));
    }
    caveats
}

/// The fields that name values by their fingerprints.
fn with_fingerprints(offline: &Offline) -> impl Iterator<Item = String> {
    let has_fingerprints = |entry: &Content| !entry.ignore.fingerprints.is_empty();
    let rules =
        offline.rules.rules.iter().filter(move |rule| rule.spec.conditions.content.iter().any(has_fingerprints));
    let exceptions = offline.rules.exceptions.iter().filter(|exception| !exception.spec.fingerprints.is_empty());
    let of_rules = rules.map(|rule| format!("ignore.fingerprints of the rule {}", rule.id.name));
    of_rules.chain(exceptions.map(|exception| format!("spec.fingerprints of the exception {}", exception.id.name)))
}
