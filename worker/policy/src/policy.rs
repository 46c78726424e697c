//! A set of rules, compiled once.

use std::{collections::BTreeSet, sync::Arc};

use hookgate_bundle::{ExceptionRevision, RuleId, RuleRevision, RulesPart};
use hookgate_crds::Mode;

use crate::{
    Dependency, Problem, RuleInfo,
    plan::Plans,
    rule::{Compiler, Lookup, Needs, Rule, Search, Stage},
    state::State,
};

/// Rules that are ready to judge frames.
pub struct Policy {
    digest: String,
    state: State,
    dependencies: BTreeSet<Dependency>,
    /// Sorted by name, because the first to match gives the deny reason.
    pub(crate) rules: Vec<Rule>,
    pub(crate) search: Search,
    pub(crate) plans: Plans,
}

impl Policy {
    /// Compiles a bundle's rules. It fails as a whole, so that a worker never runs part of a policy.
    pub fn compile(part: &RulesPart) -> Result<Self, Problem> {
        let mut compiler = Compiler::default();
        let mut rules = Vec::with_capacity(part.rules.len());
        let mut revisions: Vec<_> = part.rules.iter().collect();
        revisions.sort_by_key(|revision| Stage::of(&revision.spec));
        for revision in revisions {
            let lookup = |name: &str, kind| {
                part.secrets.get(&RulesPart::secret_key(&revision.id.namespace, name, kind)).cloned()
            };
            rules.push(compiler.rule(revision, &lookup));
            if let Some(problem) = compiler.problems.first() {
                return Err(Problem::new(format!("{}: {}", revision.id, problem.field), &problem.message));
            }
        }
        rules.sort_by(|a, b| a.info.id.cmp(&b.info.id));
        for ExceptionRevision { id, spec, lists } in &part.exceptions {
            let exception = Arc::new(compiler.policy_exception(&id.name, spec, &|name, _| lists.get(name).cloned()));
            if let Some(problem) = compiler.problems.first() {
                return Err(Problem::new(format!("PolicyException {id}: {}", problem.field), &problem.message));
            }
            for name in BTreeSet::from_iter(&spec.rules) {
                let rule = RuleId { name: name.clone(), namespace: id.namespace.clone() };
                if let Ok(index) = rules.binary_search_by(|other| other.info.id.cmp(&rule)) {
                    compiler.grant(&mut rules[index], &exception);
                }
            }
        }
        Ok(Self {
            digest: part.digest.clone(),
            state: State::of(part),
            dependencies: compiler.needs.dependencies.drain(..).map(|(_, dependency)| dependency).collect(),
            rules,
            search: compiler.finish(),
            plans: Plans::default(),
        })
    }

    /// A policy of one rule, or everything that is wrong with it.
    pub(crate) fn of_one(revision: &RuleRevision, lookup: Lookup<'_>) -> (Result<Self, Vec<Problem>>, Needs) {
        let mut compiler = Compiler::default();
        let rule = compiler.rule(revision, lookup);
        let (problems, needs) = (std::mem::take(&mut compiler.problems), std::mem::take(&mut compiler.needs));
        let search = if problems.is_empty() { Ok(compiler.finish()) } else { Err(problems) };
        (
            search.map(|search| Self {
                digest: String::new(),
                state: State::default(),
                dependencies: needs.dependencies.iter().map(|(_, dependency)| dependency.clone()).collect(),
                rules: vec![rule],
                search,
                plans: Plans::default(),
            }),
            needs,
        )
    }

    /// The `policyDigest`.
    pub fn digest(&self) -> &str {
        &self.digest
    }

    /// What it consists of, exceptions and lists included.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// The groups and indexes that its rules and exceptions name, and whether they use the memory.
    pub fn dependencies(&self) -> &BTreeSet<Dependency> {
        &self.dependencies
    }

    /// Whether any rule has a `tool` condition, and so needs `tool_call` frames.
    pub fn has_tool_rules(&self) -> bool {
        self.rules.iter().any(|rule| rule.conditions.tool.is_some())
    }

    /// The rules, by name.
    pub fn rules(&self) -> impl Iterator<Item = &Arc<RuleInfo>> {
        self.rules.iter().map(|rule| &rule.info)
    }

    pub(crate) fn enforces_anything(&self) -> bool {
        self.rules().any(|rule| rule.mode == Mode::Enforce)
    }
}
