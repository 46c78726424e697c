//! The rules part: each rule's newest good revision, and the removals that must wait.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use hookgate_bundle::{Hidden, RuleId, RuleRevision, RulesPart, SecretValue};
use hookgate_crds::{External, PolicyRuleSpec};

use super::{
    capacity::Capacity,
    digest::digest_of_hashes,
    limits::RuleLimits,
    secrets::{Available, SecretError, Secrets, fetch, unavailable},
    validation::ValidationCache,
};
use crate::{
    Problem, ProblemKind,
    rule::{Reference, Usage},
};

/// A rule that the endpoint selects.
#[derive(Clone, Debug)]
pub struct RuleInput {
    /// Which rule.
    pub id: RuleId,
    /// Its `metadata.generation`.
    pub generation: i64,
    /// Its spec, or why that does not parse.
    pub spec: Result<Arc<PolicyRuleSpec>, Problem>,
}

/// What the rules part is made from.
pub struct RulesInput<'a> {
    /// The endpoint's namespace.
    pub namespace: &'a str,
    /// Whether it may serve with no rules.
    pub allow_empty: bool,
    /// What it allows its rules.
    pub limits: RuleLimits<'a>,
    /// The rules that it selects.
    pub rules: &'a [RuleInput],
    /// Their SecretRefs.
    pub secrets: Secrets<'a>,
    /// Whether the endpoint has what a rule depends on.
    pub available: Available<'a>,
    /// Whether a part is small enough to store. Asked only about one that differs from the last.
    pub fits: &'a dyn Fn(&RulesPart) -> bool,
}

/// The next rules part, and what became of each rule.
#[derive(Clone, Debug)]
pub struct RulesResolution {
    /// `None` while the endpoint waits for its first rule.
    pub part: Option<RulesPart>,
    /// One for each selected rule, in the same order.
    pub reports: Vec<RuleReport>,
    /// Rules that are no longer selected, but still run.
    pub held: Vec<RuleId>,
}

/// What became of one rule.
#[derive(Clone, Debug, PartialEq)]
pub struct RuleReport {
    /// Which rule.
    pub id: RuleId,
    /// The generation that runs.
    pub active_generation: Option<i64>,
    /// Why the newest does not.
    pub problems: Vec<Problem>,
}

/// A revision with the values of its SecretRefs, or why it is rejected.
type Candidate = Result<(RuleRevision, BTreeMap<String, SecretValue>), Vec<Problem>>;

/// Resolves the selected rules against what ran before.
pub fn resolve_rules(input: &RulesInput<'_>, previous: Option<&RulesPart>, cache: &ValidationCache) -> RulesResolution {
    cache.forget_dropped();
    let running = previous.iter().flat_map(|part| &part.rules).map(|revision| (&revision.id, revision)).collect();
    let mut searched = BTreeSet::new();
    for revision in previous.iter().flat_map(|part| &part.rules) {
        let validated = cache.validate(&revision.spec);
        let searches = validated.references.iter().filter(|reference| reference.usage == Usage::Terms);
        searched.extend(searches.map(|reference| reference.key(&revision.id)));
    }
    let capacity = Capacity { memory: input.limits.memory, fits: input.fits, previous, cache };
    let resolver = Resolver { input, previous, running, searched, cache, capacity };
    let candidates: Vec<_> = input.rules.iter().map(|rule| resolver.candidate(rule)).collect();
    let mut resolution = resolver.assemble(&candidates, KeptLists::Fresh);
    if let Err(refusal) = resolver.capacity.admit(resolution.part.as_ref()) {
        resolution = resolver.assemble_what_fits(&candidates, &refusal);
    }
    for (id, problem) in resolver.capacity.overdrawn(resolution.part.as_ref()) {
        let report = resolution.reports.iter_mut().find(|report| report.id == id);
        if let Some(report) = report.filter(|report| report.problems.is_empty()) {
            report.problems.push(problem);
        }
    }
    resolution
}

/// Whether a last good revision gets the present values of its SecretRefs, or those that it already runs with.
#[derive(Clone, Copy, PartialEq)]
enum KeptLists {
    Fresh,
    Stored,
}

struct Resolver<'a> {
    input: &'a RulesInput<'a>,
    previous: Option<&'a RulesPart>,
    running: BTreeMap<&'a RuleId, &'a RuleRevision>,
    /// The lists whose terms a running revision searches for.
    searched: BTreeSet<String>,
    cache: &'a ValidationCache,
    capacity: Capacity<'a>,
}

impl Resolver<'_> {
    fn candidate(&self, rule: &RuleInput) -> Candidate {
        let spec = rule.spec.clone().map_err(|problem| vec![problem])?;
        let validated = self.cache.validate(&spec);
        let mut problems = validated.problems.clone();
        problems.extend(spec.conditions.external.as_ref().and_then(|external| self.forbids(&rule.id, external)));
        // A rule that already runs is not stopped by a store or an API that is down for a while.
        let runs = self.running.get(&rule.id).is_some_and(|running| running.spec == spec);
        let lacking = unavailable(&validated.dependencies, self.input.available);
        problems.extend(lacking.filter(|problem| !(runs && matches!(problem.kind, ProblemKind::Awaits(_)))));
        let mut secrets = BTreeMap::new();
        for reference in &validated.references {
            match self.secret(&rule.id, reference) {
                Ok((key, value)) => drop(secrets.insert(key, value)),
                Err(error) => problems.push(error.at(&reference.field)),
            }
        }
        let revision = RuleRevision { id: rule.id.clone(), generation: rule.generation, spec };
        if problems.is_empty() { Ok((revision, secrets)) } else { Err(problems) }
    }

    fn forbids(&self, rule: &RuleId, external: &External) -> Option<Problem> {
        if rule.namespace != self.input.namespace {
            let message = "a rule from another namespace may not send an endpoint's frames elsewhere";
            return Some(Problem::new("spec.match.external", message));
        }
        let message = "the HookEndpoint does not allow this server; its owner can add it to spec.rules.externalServers";
        (!self.input.limits.allows_server(&external.url)).then(|| Problem::new("spec.match.external.url", message))
    }

    /// The present value of a SecretRef, and its key in the part.
    fn secret(&self, rule: &RuleId, reference: &Reference) -> Result<(String, SecretValue), SecretError> {
        let value = fetch(self.input.secrets, &rule.namespace, &reference.name, reference.kind())?.value;
        let key = reference.key(rule);
        let SecretValue::Terms(Hidden(lines)) = &value else { return Ok((key, value)) };
        let invalid = |cause: &str| SecretError::Invalid(format!("in SecretRef {:?}: {cause}", reference.name));
        if lines.is_empty() {
            let cause = "the list is empty, which would leave this rule with less to deny; give one term a line";
            return if reference.may_be_empty { Ok((reference.emptied_key(rule), value)) } else { Err(invalid(cause)) };
        }
        // A list of globs need not be valid as terms, unless a running rule also searches text for its lines.
        let is_searched = self.searched.contains(&key);
        let is_validated = is_searched && self.stored(&key) == Some(&value);
        if (is_searched || reference.usage == Usage::Terms) && !is_validated {
            self.cache.validate_terms(lines).map_err(|cause| invalid(&cause))?;
        }
        Ok((key, value))
    }

    fn stored(&self, key: &str) -> Option<&SecretValue> {
        self.previous.and_then(|part| part.secrets.get(key))
    }

    fn assemble(&self, candidates: &[Candidate], lists: KeptLists) -> RulesResolution {
        let mut part = RulesPart::default();
        let (mut reports, mut kept, mut removed) = (Vec::new(), Vec::new(), self.running.clone());
        let mut has_rejected_newcomer = false;
        for (rule, candidate) in self.input.rules.iter().zip(candidates) {
            let last_good = removed.remove(&rule.id);
            let (active, problems) = match candidate {
                Ok((revision, secrets)) => {
                    part.rules.push(revision.clone());
                    part.secrets.extend(secrets.clone());
                    (Some(revision), Vec::new())
                }
                Err(problems) => {
                    has_rejected_newcomer |= last_good.is_none();
                    kept.extend(last_good);
                    (last_good, problems.clone())
                }
            };
            reports.push(RuleReport {
                id: rule.id.clone(),
                active_generation: active.map(|active| active.generation),
                problems,
            });
        }
        let lacks_rules = part.rules.is_empty() && kept.is_empty() && !self.input.allow_empty;
        if !has_rejected_newcomer && !lacks_rules {
            removed.clear();
        }
        for revision in kept.into_iter().chain(removed.values().copied()) {
            self.keep(revision, &mut part, lists);
        }
        self.fill_emptied_lists(&mut part);
        part.rules.sort_by(|a, b| a.id.cmp(&b.id));
        let hashes = part.rules.iter().map(|rule| (&*rule.id.name, self.cache.validate(&rule.spec).hash));
        part.digest = digest_of_hashes(hashes.collect());
        let is_waiting = lacks_rules && self.previous.is_none();
        RulesResolution { part: (!is_waiting).then_some(part), reports, held: removed.into_keys().cloned().collect() }
    }

    /// Carries a running revision over, with the last good value of each SecretRef that it names.
    fn keep(&self, revision: &RuleRevision, part: &mut RulesPart, lists: KeptLists) {
        part.rules.push(revision.clone());
        let stored = |key: String| self.stored(&key).map(|value| (key, value.clone()));
        for reference in &self.cache.validate(&revision.spec).references {
            let fresh = if lists == KeptLists::Fresh { self.secret(&revision.id, reference).ok() } else { None };
            let emptied = || stored(reference.emptied_key(&revision.id)).filter(|_| reference.may_be_empty);
            if let Some((key, value)) = fresh.or_else(emptied).or_else(|| stored(reference.key(&revision.id))) {
                part.secrets.entry(key).or_insert(value);
            }
        }
    }

    /// In version 1 of a part, every list that a rule names has a value under its own key. Without one, 0.1.0 could
    /// not compile the part during an upgrade or after a rollback.
    fn fill_emptied_lists(&self, part: &mut RulesPart) {
        for revision in &part.rules {
            for reference in self.cache.validate(&revision.spec).references.iter().filter(|it| it.may_be_empty) {
                part.secrets.entry(reference.key(&revision.id)).or_insert(SecretValue::Terms(Hidden::default()));
            }
        }
    }

    /// Takes as many of the changed rules as fit, those that add least first, and rejects the others.
    fn assemble_what_fits(&self, candidates: &[Candidate], refusal: &Problem) -> RulesResolution {
        let mut changed: Vec<_> = (0..candidates.len()).filter(|index| self.is_change(&candidates[*index])).collect();
        changed.sort_by_cached_key(|index| self.growth(&candidates[*index]));
        let with_first = |count: usize| {
            let mut candidates = candidates.to_vec();
            for index in &changed[count..] {
                candidates[*index] = Err(vec![refusal.clone()]);
            }
            self.assemble(&candidates, KeptLists::Stored)
        };
        let counts: Vec<_> = (1..=changed.len()).collect();
        with_first(counts.partition_point(|count| self.capacity.admit(with_first(*count).part.as_ref()).is_ok()))
    }

    fn is_change(&self, candidate: &Candidate) -> bool {
        candidate.as_ref().is_ok_and(|(revision, secrets)| {
            self.running.get(&revision.id) != Some(&revision)
                || secrets.iter().any(|(key, value)| self.stored(key) != Some(value))
        })
    }

    /// The memory that a candidate takes beyond the revision that it replaces.
    fn growth(&self, candidate: &Candidate) -> i128 {
        let Ok((revision, secrets)) = candidate else { return 0 };
        let bytes = |revision, secrets| i128::from(self.capacity.cost_alone(revision, secrets).bytes);
        let replaced = self.running.get(&revision.id).zip(self.previous);
        bytes(revision, secrets) - replaced.map_or(0, |(running, part)| bytes(running, &part.secrets))
    }
}
