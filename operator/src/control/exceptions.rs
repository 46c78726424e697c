//! The PolicyExceptions that may go into an endpoint's rules part. Unlike a rule, none gets a grace when it is deleted.

use std::{collections::BTreeMap, sync::Arc, time::Instant};

use hookgate_bundle::{ExceptionRevision, RuleId, RulesPart};
use hookgate_crds::PolicyException;
use hookgate_policy::{ExceptionInput, ExceptionReport};
use jiff::Timestamp;

use crate::{
    cache::{Guarded, Revision, summarize},
    endpoint::{ExceptionOutcome, RulesOutcome},
    leadership::Leadership,
    names::Key,
    not_ready::Reason,
    step::MAX_IDLE,
};

/// The exceptions that are readable and have not ended, by name.
pub(super) struct Exceptions {
    pub revisions: Vec<Revision>,
    pub inputs: Vec<ExceptionInput>,
}

impl Exceptions {
    /// Those in every namespace whose rules an endpoint in `home` may select.
    pub(super) fn for_endpoint(leadership: &Leadership, home: &str, now: Timestamp) -> Self {
        let is_near = |exception: &Guarded<PolicyException>| leadership.config.shares(&exception.key.namespace, home);
        Self::live(leadership.cache.exceptions.store.state_filter(is_near), now)
    }

    fn live(mut all: Vec<Arc<Guarded<PolicyException>>>, now: Timestamp) -> Self {
        all.sort_unstable_by(|a, b| a.key.cmp(&b.key));
        let live = all.iter().filter(|exception| !exception.is_terminating()).filter_map(|exception| {
            let spec = exception.spec.clone().ok().filter(|spec| !spec.has_expired(now))?;
            let id = RuleId { name: exception.key.name.clone(), namespace: exception.key.namespace.clone() };
            let created = exception.metadata.creation_timestamp.as_ref()?.0;
            Some((exception.revision.clone(), ExceptionInput { id, created, spec }))
        });
        let (revisions, inputs) = live.unzip();
        Self { revisions, inputs }
    }

    /// When to look again, so that the next one to expire leaves the part.
    pub(super) fn next_expiry(&self, now: Timestamp) -> Option<Instant> {
        let until = self.inputs.iter().map(|exception| exception.spec.until).min()?;
        Some(Instant::now() + until.duration_since(now).unsigned_abs().min(MAX_IDLE))
    }

    /// `parts` and `sequences` are the stored ones and the next, and `before` is the outcome for the stored part.
    pub(super) fn outcomes(
        &self,
        reports: Vec<ExceptionReport>,
        parts: [Option<&RulesPart>; 2],
        [stored, next]: [u64; 2],
        before: Option<&RulesOutcome>,
    ) -> BTreeMap<Key, ExceptionOutcome> {
        let mut outcomes = BTreeMap::new();
        for ((revision, input), report) in self.revisions.iter().zip(&self.inputs).zip(reports) {
            let key = Key::new(&input.id.namespace, &input.id.name);
            let before = before.and_then(|before| before.exceptions.get(&key));
            let is_unchanged = find(parts[0], &input.id) == find(parts[1], &input.id);
            let outcome = ExceptionOutcome {
                revision: revision.clone(),
                rules: report.rules,
                since: if is_unchanged { before.map_or(stored, |before| before.since) } else { next },
                problem: summarize(&report.problems, Reason::AwaitingSecret, Reason::InvalidException).map(Box::new),
            };
            outcomes.insert(key, outcome);
        }
        outcomes
    }
}

fn find<'a>(part: Option<&'a RulesPart>, id: &RuleId) -> Option<&'a ExceptionRevision> {
    let exceptions = &part?.exceptions;
    exceptions.binary_search_by(|exception| exception.id.cmp(id)).ok().map(|index| &exceptions[index])
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn one_that_is_expired_unreadable_or_held_by_a_finalizer_has_ended() {
        let created = "2027-01-01T00:00:00Z";
        let exception = |name: &str, until: &str, deleted: Value| {
            let metadata = json!({"name": name, "creationTimestamp": created, "deletionTimestamp": deleted});
            let spec = json!({"rules": ["cards"], "until": until, "reason": "a test"});
            Arc::new(Guarded::example(json!({"metadata": metadata, "spec": spec})))
        };
        let all = vec![
            exception("live", "2027-01-03T00:00:00Z", Value::Null),
            exception("expired", "2027-01-02T00:00:00Z", Value::Null),
            exception("unreadable", "soon", Value::Null),
            exception("deleted", "2027-01-03T00:00:00Z", created.into()),
        ];
        let live = Exceptions::live(all, "2027-01-02T00:00:00Z".parse().unwrap()).inputs;
        assert_eq!(
            Vec::from_iter(live.iter().map(|it| (&*it.id.name, it.created.to_string()))),
            [("live", created.to_owned())]
        );
    }
}
