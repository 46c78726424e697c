//! Adds the PolicyExceptions to a rules part.
//!
//! They are resolved after the rules, from the room that those leave, so no exception can hold up a rule. Nothing that
//! ran before is looked at: an exception that is invalid, deleted or expired is simply not in the next part.

use std::{collections::BTreeMap, sync::Arc};

use hookgate_bundle::{ExceptionRevision, Hidden, RuleId, RulesPart, SecretValue};
use hookgate_crds::{Duration, PolicyExceptionSpec, SecretType};
use hookgate_detect::Cost;
use jiff::Timestamp;

use super::{
    budget,
    capacity::Capacity,
    rules::RulesInput,
    secrets::{SecretError, fetch, unavailable},
    validation::ValidationCache,
};
use crate::{
    Dependency,
    problem::Problem,
    rule::{Compiler, Needs, Reference},
};

/// A PolicyException in a namespace that the endpoint may take rules from.
#[derive(Clone, Debug)]
pub struct ExceptionInput {
    /// Which exception.
    pub id: RuleId,
    /// When it was created. `maxDuration` counts from here, so that editing `until` cannot prolong it for ever.
    pub created: Timestamp,
    /// Its spec.
    pub spec: Arc<PolicyExceptionSpec>,
}

/// What became of one exception.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExceptionReport {
    /// Those of its rules that the endpoint runs. With none, it is no concern of this endpoint.
    pub rules: Vec<String>,
    /// Why it does not apply to them.
    pub problems: Vec<Problem>,
}

/// Everything that is wrong with the spec by itself. Needs no Secret.
pub fn check_exception(spec: &PolicyExceptionSpec) -> Vec<Problem> {
    validate(spec).err().unwrap_or_default()
}

/// The groups that a valid spec names.
pub fn exception_dependencies(spec: &PolicyExceptionSpec) -> Vec<Dependency> {
    let needs = validate(spec).map(|(needs, _)| needs).unwrap_or_default();
    needs.dependencies.into_iter().map(|(_, dependency)| dependency).collect()
}

/// Puts the valid exceptions into `part`, which was resolved from `input`, and reports on each, in the same order.
///
/// The caller leaves out those that have expired, so that they are never reported as broken.
pub fn resolve_exceptions(
    exceptions: &[ExceptionInput],
    max_duration: Duration,
    input: &RulesInput<'_>,
    part: &mut RulesPart,
    cache: &ValidationCache,
) -> Vec<ExceptionReport> {
    let allows: BTreeMap<_, _> = part.rules.iter().map(|rule| (&rule.id, rule.spec.allow_exceptions)).collect();
    let (mut reports, mut candidates) = (Vec::new(), Vec::new());
    for (position, exception) in exceptions.iter().enumerate() {
        let mut report = ExceptionReport::default();
        for (index, name) in exception.spec.rules.iter().enumerate() {
            let rule = RuleId { name: name.clone(), namespace: exception.id.namespace.clone() };
            let Some(allows) = allows.get(&rule) else { continue };
            if !allows {
                let message = format!("the rule {name} has allowExceptions: false");
                report.problems.push(Problem::new(format!("spec.rules[{index}]"), message));
            }
            report.rules.push(rule.name);
        }
        if !report.rules.is_empty() {
            report.problems.extend(overlong(exception, max_duration));
            match candidate(exception, input) {
                Ok((revision, cost)) if report.problems.is_empty() => candidates.push((position, revision, cost)),
                Ok(_) => {}
                Err(problems) => report.problems.extend(problems),
            }
        }
        reports.push(report);
    }
    if candidates.is_empty() {
        return reports;
    }

    // The smallest first, so that one large exception cannot crowd out the others.
    candidates.sort_by_key(|(position, _, cost)| (cost.bytes, exceptions[*position].created));
    let with_first = |count: usize| {
        let mut exceptions = Vec::from_iter(candidates[..count].iter().map(|(_, revision, _)| revision.clone()));
        exceptions.sort_by(|a, b| a.id.cmp(&b.id));
        RulesPart { exceptions, ..part.clone() }
    };
    let limit = budget::policy_limit(input.limits.memory);
    let mut total = Capacity { memory: input.limits.memory, fits: input.fits, previous: None, cache }.cost(part);
    let within_memory = candidates.iter().take_while(|(.., cost)| {
        total += *cost;
        total.is_within(limit)
    });
    let within_memory = within_memory.count();
    let fits = |count: &usize| (input.fits)(&with_first(*count));
    let taken =
        if fits(&within_memory) { within_memory } else { Vec::from_iter(1..within_memory).partition_point(fits) };
    *part = with_first(taken);
    for (rank, (position, ..)) in candidates.iter().enumerate().skip(taken) {
        let room = if rank < within_memory { "their Secret" } else { "their share of a worker's memory" };
        let message = format!("the endpoint's rules and exceptions would not fit in {room}; shorten or remove some");
        reports[*position].problems.push(Problem::new("spec", message));
    }
    reports
}

fn overlong(exception: &ExceptionInput, max_duration: Duration) -> Option<Problem> {
    let latest = exception.created.checked_add(max_duration.0).ok().filter(|latest| exception.spec.until > *latest)?;
    let message = format!(
        "must be {latest:.0} at the latest: the endpoint's exceptions.maxDuration is {max_duration}, counted from the \
         exception's creation"
    );
    Some(Problem::new("spec.until", message))
}

/// The revision with the present values of its lists, and what it costs.
fn candidate(exception: &ExceptionInput, input: &RulesInput<'_>) -> Result<(ExceptionRevision, Cost), Vec<Problem>> {
    let (Needs { references, dependencies }, mut cost) = validate(&exception.spec)?;
    if let Some(problem) = unavailable(&dependencies, input.available).next() {
        return Err(vec![problem]);
    }
    let mut lists = BTreeMap::new();
    for Reference { field, name, usage, may_be_empty } in references {
        let source = fetch(input.secrets, &exception.id.namespace, &name, SecretType::Terms);
        let value = source.map_err(|error| vec![error.at(&field)])?.value;
        if let SecretValue::Terms(Hidden(lines)) = &value {
            if lines.is_empty() && !may_be_empty {
                let cause = format!("in SecretRef {name:?}: the list is empty, which would excuse everything");
                return Err(vec![SecretError::Invalid(cause).at(field)]);
            }
            cost += budget::list_cost(usage, lines);
        }
        lists.insert(name, value);
    }
    Ok((ExceptionRevision { id: exception.id.clone(), spec: exception.spec.clone(), lists }, cost))
}

/// What the spec names, and what it costs without its lists.
fn validate(spec: &PolicyExceptionSpec) -> Result<(Needs, Cost), Vec<Problem>> {
    let cost = budget::exception_cost(spec).map_err(|problem| vec![problem])?;
    let mut compiler = Compiler::default();
    compiler.policy_exception("", spec, &|_, _| Some(SecretValue::Terms(Hidden::default())));
    if compiler.problems.is_empty() { Ok((compiler.needs, cost)) } else { Err(compiler.problems) }
}
