//! Validating every rule by itself, so that one that no endpoint selects still gets a verdict.

use std::{collections::BTreeSet, convert::Infallible, sync::Arc};

use hookgate_crds::PolicyRule;

use crate::{
    cache::Guarded,
    leadership::Leadership,
    not_ready::{NotReady, Reason, listed},
    signal::Wake,
    step::{Step, StepResult, repeat},
};

pub(crate) async fn keep_validated(leadership: Arc<Leadership>) -> Infallible {
    let wake = Wake::on([&leadership.cache.rules.edited]);
    repeat(Validate(&leadership), wake, &leadership.cluster.metrics, |_, _| {}).await
}

struct Validate<'a>(&'a Arc<Leadership>);

impl Step for Validate<'_> {
    const NAME: &'static str = "validate";

    async fn run(&mut self) -> StepResult {
        let rules = self.0.cache.rules.store.state();
        self.0.validated.update(|validated| {
            let current: BTreeSet<_> = rules.iter().map(|rule| rule.revision.clone()).collect();
            validated.retain(|revision, _| current.contains(revision));
        });
        validate(self.0, rules).await;
        Ok(None)
    }
}

/// Takes one turn in the queue for each rule, so that other endpoints wait for one rule at most. The results are cached,
/// so resolving the rules does not compile them again.
pub(super) async fn validate(leadership: &Arc<Leadership>, rules: Vec<Arc<Guarded<PolicyRule>>>) {
    for rule in rules {
        if leadership.validated.read(|validated| validated.contains_key(&rule.revision)) {
            continue;
        }
        let (shared, spec) = (leadership.clone(), rule.spec.clone());
        let problems = move || match spec {
            Ok(spec) => shared.validation_cache.problems(&spec),
            Err(problem) => vec![problem],
        };
        let verdict = leadership.queue.run(problems).await.and_then(|problems| match &problems[..] {
            [] => Ok(()),
            problems => Err(NotReady::stalled(Reason::InvalidRule, listed(problems, "; "))),
        });
        leadership.validated.update(|validated| drop(validated.insert(rule.revision.clone(), verdict)));
    }
}
