//! Whether workers can load a rules part.
//!
//! The whole is never compiled here, as it may be sized for workers with far more memory than the operator has. That is
//! not needed either: putting rules together cannot fail. So a part loads if each revision compiles alone, each list that
//! is searched for is valid, and the costs add up to no more than the limit.

use std::{cmp::Reverse, collections::BTreeMap};

use foldhash::HashMap;
use hookgate_bundle::{Hidden, RuleId, RuleRevision, RulesPart, SecretValue};
use hookgate_detect::Cost;

use super::{budget, validation::ValidationCache};
use crate::{Problem, rule::Usage};

type Values = BTreeMap<String, SecretValue>;

/// The lists that have been counted.
type Counted = HashMap<(String, Usage), Cost>;

pub(super) struct Capacity<'a> {
    pub(super) memory: u64,
    pub(super) fits: &'a dyn Fn(&RulesPart) -> bool,
    pub(super) previous: Option<&'a RulesPart>,
    pub(super) cache: &'a ValidationCache,
}

impl<'a> Capacity<'a> {
    /// Whether this may replace what runs. If not, the problem is for the revisions that have to wait.
    pub(super) fn admit(&self, part: Option<&RulesPart>) -> Result<(), Problem> {
        // What runs may also have exceptions, which give way to the rules.
        let runs =
            |part: &RulesPart| self.previous.is_some_and(|it| it.rules == part.rules && it.secrets == part.secrets);
        let Some(part) = part.filter(|part| !runs(part)) else { return Ok(()) };
        let refuse = |message: String| Err(Problem::new("spec", message));
        if let Some(broken) = part.rules.iter().find(|rule| self.cache.validate(&rule.spec).fails_to_compile) {
            return refuse(format!(
                "the running revision of {} no longer compiles; mend or delete it first",
                broken.id
            ));
        }
        let (cost, limit) = (self.cost(part), budget::policy_limit(self.memory));
        if !cost.is_within(limit) {
            // Rules that are already past the limit can still be changed, as long as they do not grow.
            let running = self.previous.map(|part| self.cost(part)).unwrap_or_default();
            if !cost.is_within(Cost { bytes: limit.bytes.max(running.bytes), steps: limit.steps.max(running.steps) }) {
                let excess = budget::policy_excess(cost, self.memory);
                return refuse(format!("with this revision and its lists, the endpoint's rules would {excess}"));
            }
        }
        if !(self.fits)(part) {
            let excess = "not fit in their Secret; shorten them";
            return refuse(format!("with this revision and its lists, the endpoint's rules would {excess}"));
        }
        Ok(())
    }

    /// If the limit was lowered below what the running rules need, the costliest ones, without which the others would fit.
    pub(super) fn overdrawn(&self, part: Option<&RulesPart>) -> Vec<(RuleId, Problem)> {
        let Some(part) = part else { return Vec::new() };
        let (total, limit) = (self.cost(part), budget::policy_limit(self.memory));
        if total.is_within(limit) {
            return Vec::new();
        }
        let excess = budget::policy_excess(total, self.memory);
        let problem = Problem::new("spec", format!("it still runs, but the endpoint's rules {excess}"));
        let mut rules: Vec<_> = part.rules.iter().collect();
        rules.sort_by_cached_key(|rule| (self.cost_alone(rule, &part.secrets).bytes, Reverse(&rule.id)));
        let (mut sum, mut counted) = (Cost::default(), Counted::default());
        rules.retain(|rule| {
            sum += self.cost_beside(rule, &part.secrets, &mut counted);
            !sum.is_within(limit)
        });
        rules.into_iter().map(|rule| (rule.id.clone(), problem.clone())).collect()
    }

    pub(super) fn cost(&self, part: &RulesPart) -> Cost {
        let mut counted = Counted::default();
        part.rules.iter().map(|rule| self.cost_beside(rule, &part.secrets, &mut counted)).sum()
    }

    pub(super) fn cost_alone(&self, revision: &RuleRevision, values: &Values) -> Cost {
        self.cost_beside(revision, values, &mut Counted::default())
    }

    fn cost_beside(&self, revision: &RuleRevision, values: &Values, counted: &mut Counted) -> Cost {
        let validated = self.cache.validate(&revision.spec);
        let mut cost = validated.cost;
        for reference in &validated.references {
            let key = reference.key(&revision.id);
            let Some(SecretValue::Terms(Hidden(lines))) = values.get(&key) else { continue };
            let list = (key, reference.usage);
            cost += match counted.get(&list) {
                Some(first) => budget::repeated_list_cost(reference.usage, *first),
                None => *counted.entry(list).or_insert(budget::list_cost(reference.usage, lines)),
            };
        }
        cost
    }
}
