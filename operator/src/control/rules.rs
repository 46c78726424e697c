//! The rules part: selecting rules, resolving them against what runs, and publishing the result.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::{Duration, Instant},
};

use hookgate_bundle::{RuleId, RuleRevision, RulesPart};
use hookgate_crds::{HookEndpointSpec, Mode, PolicyRule, RuleCounts};
use hookgate_policy::{
    Dependency, ExceptionReport, RuleInput, RuleLimits, RuleReport, RulesInput, resolve_exceptions, resolve_rules,
};
use hookgate_sync::{Kind, Part};
use jiff::Timestamp;
use parking_lot::Mutex;

use super::{
    dependencies::{self, Availability, Supply},
    exceptions::Exceptions,
    grace::Grace,
    store::BundleStore,
    validation::validate,
};
use crate::{
    bundle::Bundle,
    cache::{Guarded, Revision, summarize},
    endpoint::{Active, Admission, Endpoint, RULES_STEP, RuleOutcome, RulesOutcome},
    leadership::Leadership,
    names::Key,
    not_ready::{NotReady, Reason},
    step::{Step, StepResult},
};

/// How often to look whether the pods with a lower memory limit, or without an index, have gone.
pub(super) const ROLLOUT_CHECK: Duration = Duration::from_secs(2);

type Rule = Guarded<PolicyRule>;

pub(super) struct ResolveRules<'a> {
    store: &'a BundleStore<'a>,
    /// Locked only by the job in the queue.
    resolver: Arc<Mutex<Resolver>>,
}

impl<'a> ResolveRules<'a> {
    pub(super) fn new(store: &'a BundleStore<'a>) -> Self {
        let (leadership, endpoint) = (store.leadership.clone(), store.endpoint.clone());
        Self {
            store,
            resolver: Arc::new(Mutex::new(Resolver { leadership, endpoint, grace: Grace::default(), last: None })),
        }
    }

    /// The selected rules that a pass would have to compile and test, all within its one turn in the queue.
    fn unvalidated(&self) -> Vec<Arc<Rule>> {
        let (Leadership { config, cache, validated, .. }, endpoint) = (&**self.store.leadership, self.store.endpoint);
        let Some(spec) = endpoint.admission.get().and_then(|admission| admission.spec) else { return Vec::new() };
        let (selection, mut rules) = (cache.selection(&endpoint.owner.key, &spec, config), cache.rules.store.state());
        validated.read(|validated| rules.retain(|rule| !validated.contains_key(&rule.revision)));
        rules.retain(|rule| selection.takes(&rule.metadata));
        rules
    }
}

impl Step for ResolveRules<'_> {
    const NAME: &'static str = RULES_STEP;

    async fn run(&mut self) -> StepResult {
        validate(self.store.leadership, self.unvalidated()).await;
        let resolver = self.resolver.clone();
        let Some(pass) = self.store.leadership.queue.run(move || resolver.lock().pass()).await?? else {
            return Ok(None);
        };
        if let Some(part) = pass.part {
            self.store.commit(part, pass.base).await?;
            tracing::info!(sequence = pass.outcome.sequence, digest = pass.outcome.digest, "published rules");
        }
        self.store.endpoint.rules.set(Some(pass.outcome));
        Ok(pass.again.map(|at| at.saturating_duration_since(Instant::now())))
    }
}

/// Everything that may take long. It runs in the queue, and writes nothing.
struct Resolver {
    leadership: Arc<Leadership>,
    endpoint: Arc<Endpoint>,
    grace: Grace,
    last: Option<Resolved>,
}

struct Resolved {
    /// Most changes in a cluster are to another endpoint's rules, and leave these as they are.
    inputs: Inputs,
    running: Option<Arc<RulesPart>>,
    outcome: Arc<RulesOutcome>,
}

#[derive(PartialEq)]
struct Inputs {
    generation: i64,
    spec: Arc<HookEndpointSpec>,
    /// The lowest memory limit among the spec and the pods that still serve.
    memory: u64,
    selected: Vec<Revision>,
    /// Deleted rules within their grace.
    leaving: Vec<RuleRevision>,
    exceptions: Vec<Revision>,
    secret_edits: u64,
    /// What the selected rules and the exceptions need.
    wanted: BTreeSet<Dependency>,
    availability: Availability,
}

struct Pass {
    /// The part to publish, if it is to change, and the sequence of the one that it was resolved from.
    part: Option<Part>,
    base: u64,
    outcome: Arc<RulesOutcome>,
    again: Option<Instant>,
}

impl Resolver {
    fn pass(&mut self) -> Result<Option<Pass>, NotReady> {
        let (Some(Admission { generation, spec: Some(spec), .. }), Some(bundle)) =
            (self.endpoint.admission.get(), self.endpoint.bundle.get())
        else {
            return Ok(None);
        };
        let (cache, base) = (&self.leadership.cache, bundle.sequence(Kind::Rules));
        let last = self.last.as_ref().filter(|last| last.outcome.sequence == base);
        let previous = match last {
            Some(last) => last.running.clone(),
            None => bundle.open()?.map(Arc::new),
        };

        let secret_edits = cache.secrets.edits();
        let (selected, deleted) = self.select(&spec, previous.as_deref())?;
        let uids = selected.iter().map(|rule| rule.revision.uid.clone()).collect();
        let again = self.grace.update(uids, deleted.iter().map(|rule| key(&rule.id)).collect(), Instant::now());
        // With nothing selected, the resolver keeps every rule running. A leaving rule would count as selected, and the
        // others would then be dropped.
        let holds_all = selected.is_empty() && !spec.rules.allow_empty;
        let leaving = deleted.into_iter().filter(|rule| !holds_all && self.grace.keeps(&key(&rule.id))).collect();
        let revisions = selected.iter().map(|rule| rule.revision.clone()).collect();
        let now = Timestamp::now();
        let exceptions = Exceptions::for_endpoint(&self.leadership, &self.endpoint.owner.key.namespace, now);
        let (pods, limit) = (cache.pods_of(&self.endpoint.owner.key), spec.pod.memory_limit());
        let memory = pods.iter().filter_map(|pod| pod.serving_memory()).fold(limit, u64::min);
        let is_growing = memory < limit;

        let (specs, validation) =
            (selected.iter().filter_map(|rule| rule.spec.as_ref().ok()), &self.leadership.validation_cache);
        let wanted =
            dependencies::of_specs(specs, exceptions.inputs.iter().map(|exception| &exception.spec), validation);
        let availability =
            Supply::of(&self.endpoint, &spec, &pods).availability(&wanted, previous.as_deref(), validation);
        let after_rollout = (is_growing || availability.awaits_index()).then(|| Instant::now() + ROLLOUT_CHECK);
        let again = again.into_iter().chain(exceptions.next_expiry(now)).chain(after_rollout).min();
        let inputs = Inputs {
            generation,
            spec,
            memory,
            selected: revisions,
            leaving,
            exceptions: exceptions.revisions.clone(),
            secret_edits,
            wanted,
            availability,
        };

        // A worker that is ahead of the store would never take the stored part.
        let is_overtaken = self.endpoint.highest(Kind::Rules) > base;
        if let Some(last) = last.filter(|last| last.inputs == inputs && !(is_overtaken && previous.is_some())) {
            return Ok(Some(Pass { part: None, base, outcome: last.outcome.clone(), again }));
        }
        let (resolved, part) = self.resolve(inputs, &selected, &exceptions, previous, &bundle)?;
        let outcome = self.last.insert(resolved).outcome.clone();
        Ok(Some(Pass { part, base, outcome, again }))
    }

    /// The rules that `spec` selects, and those in `running` that no longer exist.
    fn select(
        &self,
        spec: &HookEndpointSpec,
        running: Option<&RulesPart>,
    ) -> Result<(Vec<Arc<Rule>>, Vec<RuleRevision>), NotReady> {
        let (Leadership { config, cache, .. }, home) = (&*self.leadership, &self.endpoint.owner.key);
        // A shared namespace that cannot be read must not pass for an empty one.
        let unread = config.shared_with(&home.namespace).find(|source| cache.listings.is_forbidden(source));
        if let Some(source) = unread.filter(|_| spec.rules.namespace_selector.is_some()) {
            let message = format!(
                "the operator may not read the namespace {source}; restore its Role, or take it out of sharedRules"
            );
            return Err(NotReady::waiting(Reason::ApiError, message));
        }
        // One snapshot answers both questions, or a rule that is created in between would be in neither list.
        let mut rules = cache.rules.store.state();
        rules.sort_unstable_by(|a, b| a.key.cmp(&b.key));
        let is_deleted = |id: &RuleId| rules.binary_search_by_key(&&key(id), |rule| &rule.key).is_err();
        let deleted =
            running.iter().flat_map(|part| &part.rules).filter(|rule| is_deleted(&rule.id)).cloned().collect();
        let selection = cache.selection(home, spec, config);
        rules.retain(|rule| selection.takes(&rule.metadata));
        Ok((rules, deleted))
    }

    fn resolve(
        &self,
        inputs: Inputs,
        selected: &[Arc<Rule>],
        exceptions: &Exceptions,
        previous: Option<Arc<RulesPart>>,
        bundle: &Bundle,
    ) -> Result<(Resolved, Option<Part>), NotReady> {
        let (stored, highest) = (bundle.sequence(Kind::Rules), self.endpoint.highest(Kind::Rules));
        let version = bundle.next_version(Kind::Rules, highest, Timestamp::now());
        let pack = |part: &RulesPart| Part::pack(version.clone(), part);
        let input = RulesInput {
            namespace: &self.endpoint.owner.key.namespace,
            allow_empty: inputs.spec.rules.allow_empty,
            limits: RuleLimits { memory: inputs.memory, ..RuleLimits::of(&inputs.spec) },
            rules: &rule_inputs(selected, &inputs.leaving),
            secrets: &|namespace, name| self.leadership.cache.secrets.lookup(namespace, name),
            fits: &|part| pack(part).is_ok(),
            available: &|dependency| inputs.availability.of(dependency),
        };
        let validation = &self.leadership.validation_cache;
        let mut resolution = resolve_rules(&input, previous.as_deref(), validation);
        let max_duration = inputs.spec.exceptions.unwrap_or_default().max_duration;
        let exception_reports = match &mut resolution.part {
            Some(part) => resolve_exceptions(&exceptions.inputs, max_duration, &input, part, validation),
            None => vec![ExceptionReport::default(); exceptions.inputs.len()],
        };
        let running = resolution.part.map(Arc::new);
        let changed = running.as_ref().filter(|_| running != previous || highest > stored);
        let part = changed.map(|part| pack(part)).transpose().map_err(NotReady::internal)?;
        let sequence = part.as_ref().map_or(stored, Part::sequence);

        let before = self.endpoint.rules.get().filter(|before| before.sequence == stored);
        let outcomes = resolution.reports.iter().enumerate().map(|(position, report)| {
            let (key, rule) = (key(&report.id), selected.get(position).map(Arc::as_ref));
            let before = before.as_ref().and_then(|before| before.selected.get(&key));
            let is_unchanged = find(previous.as_deref(), &report.id) == find(running.as_deref(), &report.id);
            let outcome = RuleOutcome {
                revision: rule.map(|rule| rule.revision.clone()),
                active: active(report, rule, before),
                since: if is_unchanged { before.map_or(stored, |before| before.since) } else { sequence },
                problem: summarize(&report.problems, Reason::AwaitingSecret, Reason::InvalidRule).map(Box::new),
            };
            (key, outcome)
        });
        let selected = outcomes.collect();
        let parts = [previous.as_deref(), running.as_deref()];
        let outcome = RulesOutcome {
            generation: inputs.generation,
            sequence,
            digest: running.as_ref().map(|part| part.digest.clone()),
            counts: count(running.as_deref(), inputs.spec.mode, &selected),
            selected,
            held: resolution.held.iter().map(key).collect(),
            is_rule_leaving: !inputs.leaving.is_empty(),
            exceptions: exceptions.outcomes(exception_reports, parts, [stored, sequence], before.as_deref()),
            needs: dependencies::needs(&inputs.wanted, running.as_deref(), validation),
        };
        Ok((Resolved { inputs, running, outcome: Arc::new(outcome) }, part))
    }
}

/// The selected rules first, in their order.
fn rule_inputs(selected: &[Arc<Rule>], leaving: &[RuleRevision]) -> Vec<RuleInput> {
    let selected = selected.iter().map(|rule| RuleInput {
        id: RuleId { name: rule.key.name.clone(), namespace: rule.key.namespace.clone() },
        generation: rule.revision.generation,
        spec: rule.spec.clone(),
    });
    let leaving = leaving.iter().map(|rule| RuleInput {
        id: rule.id.clone(),
        generation: rule.generation,
        spec: Ok(rule.spec.clone()),
    });
    selected.chain(leaving).collect()
}

/// A bundle holds no UIDs, so the revision that runs may be that of a deleted rule of the same name. It is this object's
/// own if one of its revisions was accepted now, in the last pass, or by an earlier leader, who wrote that in its status.
fn active(report: &RuleReport, rule: Option<&Rule>, before: Option<&RuleOutcome>) -> Active {
    let Some(generation) = report.active_generation else { return Active::Nothing };
    let Some(rule) = rule else { return Active::Predecessor };
    let was_accepted = before.is_some_and(|before| {
        matches!(before.active, Active::Generation(_))
            && before.revision.as_ref().is_some_and(|revision| revision.uid == rule.revision.uid)
    });
    if report.problems.is_empty() || was_accepted || rule.status.active_generation.is_some() {
        Active::Generation(generation)
    } else {
        Active::Predecessor
    }
}

fn count(running: Option<&RulesPart>, mode: Mode, selected: &BTreeMap<Key, RuleOutcome>) -> RuleCounts {
    let rules = running.map_or(&[][..], |part| &part.rules);
    let enforced = rules.iter().filter(|rule| mode == Mode::Enforce && rule.spec.mode == Mode::Enforce).count();
    let rejected = selected.values().filter(|rule| rule.problem.is_some()).count();
    RuleCounts { enforced: enforced as i32, shadow: (rules.len() - enforced) as i32, rejected: rejected as i32 }
}

fn key(id: &RuleId) -> Key {
    Key::new(&id.namespace, &id.name)
}

fn find<'a>(part: Option<&'a RulesPart>, id: &RuleId) -> Option<&'a RuleRevision> {
    let rules = &part?.rules;
    rules.binary_search_by(|rule| rule.id.cmp(id)).ok().map(|index| &rules[index])
}

#[cfg(test)]
mod tests {
    use hookgate_policy::Problem;
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn a_rule_that_is_recreated_broken_does_not_claim_its_predecessors_generation() {
        let rule = |uid: &str, status: Value| Rule::example(json!({"metadata": {"uid": uid}, "status": status}));
        let id = RuleId { name: "cards".into(), namespace: "hooks".into() };
        let rejected = RuleReport { id, active_generation: Some(4), problems: vec![Problem::new("spec", "broken")] };
        let (old, new) = (rule("old", json!({})), rule("new", json!({})));
        let before = RuleOutcome {
            revision: Some(old.revision.clone()),
            active: Active::Generation(4),
            since: 0,
            problem: None,
        };

        assert_eq!(active(&rejected, Some(&old), Some(&before)), Active::Generation(4));
        assert_eq!(active(&rejected, Some(&new), Some(&before)), Active::Predecessor);
        // A new leader has only the status to go by.
        assert_eq!(active(&rejected, Some(&new), None), Active::Predecessor);
        assert_eq!(active(&rejected, Some(&rule("old", json!({"activeGeneration": 4}))), None), Active::Generation(4));
    }
}
