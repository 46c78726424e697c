//! One of the two rule sets.

use std::{collections::BTreeMap, sync::Arc};

use hookgate_bundle::Settings;
use hookgate_crds::{Mode, PolicyRuleSpec};
use hookgate_manifest::{Manifests, ObjectKind};
use hookgate_policy::{Cache, Context, Groups, Judgement, Knowledge, Memory, Policy};
use jiff::Timestamp;

use crate::{
    knowledge,
    rules::{self, FingerprintArgs},
};

pub(super) struct Side {
    policy: Policy,
    settings: Settings,
    knowledge: Knowledge,
    pub(super) digest: String,
    pub(super) caveats: Vec<String>,
    /// The rules that need a list, a group or an index that is not at hand, by name.
    pub(super) left_out: BTreeMap<String, PolicyRuleSpec>,
}

impl Side {
    /// With `enforce`, whatever is not yet enforced for everyone is enforced for that share of people.
    pub(super) fn new(
        manifests: Manifests,
        fingerprints: &FingerprintArgs,
        groups: &Arc<Groups>,
        enforce: Option<i32>,
    ) -> anyhow::Result<Self> {
        let mut offline = fingerprints.resolve(&manifests, groups)?;
        let objects = offline.left_out.iter().filter_map(|why| why.object.as_ref());
        let names: Vec<_> = objects.filter(|it| it.kind == ObjectKind::PolicyRule).map(|it| &it.name).collect();
        let specs = manifests.rules.into_iter().filter_map(|rule| Some((rule.metadata.name?, rule.spec)));
        let mut left_out: BTreeMap<_, _> = specs.filter(|(name, _)| names.contains(&name)).collect();
        if let Some(percent) = enforce {
            offline.settings.mode = Mode::Enforce;
            let running = offline.rules.rules.iter_mut().map(|rule| Arc::make_mut(&mut rule.spec));
            for spec in running.chain(left_out.values_mut()) {
                if spec.mode == Mode::Shadow || spec.enforce_percent < 100 {
                    (spec.mode, spec.enforce_percent) = (Mode::Enforce, percent);
                }
            }
        }
        let (policy, caveats) = (Policy::compile(&offline.rules)?, rules::caveats(&offline));
        let knowledge = knowledge::load(&policy, &offline.settings, groups.clone())?;
        Ok(Self { policy, settings: offline.settings, knowledge, digest: offline.digest, caveats, left_out })
    }

    pub(super) fn judge(&self, body: &[u8], now: Timestamp, cache: &Cache, memory: Option<&Memory>) -> Judgement {
        let (settings, knowledge) = (&self.settings, Some(&self.knowledge));
        self.policy.judge(body, &Context { settings, now, deadline: None, cache: Some(cache), knowledge, memory })
    }
}
