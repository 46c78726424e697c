//! Remembers which revisions compile and pass their tests, so that one edit costs one compilation.

use std::sync::{Arc, Weak};

use hookgate_crds::PolicyRuleSpec;
use hookgate_detect::{Cost, ScannerBuilder};
use parking_lot::Mutex;
use quick_cache::sync::Cache;

use super::{
    budget::RuleCost,
    digest::{SpecHash, spec_hash},
    rule_tests,
    test_input::Lists,
};
use crate::{
    Dependency, Problem,
    rule::{Needs, Reference},
};

/// Far more revisions than are in use at once. One that falls out is simply validated again.
const CAPACITY: usize = 32_768;

/// Compiles and tests each distinct revision once. Keep one for the life of the process.
pub struct ValidationCache {
    by_content: Cache<SpecHash, Arc<Validated>>,
    /// Finds a spec that is still the same object without hashing it, which would be most of the work of an edit.
    /// The weak reference keeps its address from being reused.
    by_address: Cache<usize, (Weak<PolicyRuleSpec>, Arc<Validated>)>,
    term_lists: Cache<blake3::Hash, Result<(), String>>,
    /// Held while a revision is compiled, so that the process needs room for only one.
    compiling: Mutex<()>,
}

pub(super) struct Validated {
    pub(super) hash: SpecHash,
    pub(super) problems: Vec<Problem>,
    pub(super) references: Vec<Reference>,
    pub(super) dependencies: Vec<(String, Dependency)>,
    /// What it costs without its lists.
    pub(super) cost: Cost,
    /// Whether a worker would refuse it. Workers neither run tests nor count costs.
    pub(super) fails_to_compile: bool,
}

impl Default for ValidationCache {
    fn default() -> Self {
        Self {
            by_content: Cache::new(CAPACITY),
            by_address: Cache::new(CAPACITY / 4),
            term_lists: Cache::new(1024),
            compiling: Mutex::default(),
        }
    }
}

impl ValidationCache {
    /// Everything that is wrong with the spec, failing tests included. Needs no Secret.
    pub fn problems(&self, spec: &PolicyRuleSpec) -> Vec<Problem> {
        self.by_value(spec).problems.clone()
    }

    /// The groups and indexes that the spec names, and whether it uses the memory.
    pub fn dependencies(&self, spec: &Arc<PolicyRuleSpec>) -> Vec<Dependency> {
        self.validate(spec).dependencies.iter().map(|(_, dependency)| dependency.clone()).collect()
    }

    /// Frees the specs that nobody uses any more, whose memory their weak references still hold.
    pub(super) fn forget_dropped(&self) {
        self.by_address.retain(|_, (spec, _)| spec.strong_count() > 0);
    }

    pub(super) fn validate(&self, spec: &Arc<PolicyRuleSpec>) -> Arc<Validated> {
        remembered(&self.by_address, Arc::as_ptr(spec).addr(), || (Arc::downgrade(spec), self.by_value(spec))).1
    }

    fn by_value(&self, spec: &PolicyRuleSpec) -> Arc<Validated> {
        let hash = spec_hash(spec);
        self.by_content.get(&hash).unwrap_or_else(|| {
            let _compiling = self.compiling.lock();
            remembered(&self.by_content, hash, || Arc::new(validate(spec, hash)))
        })
    }

    /// Whether a worker will be able to search for these terms.
    pub(super) fn validate_terms(&self, terms: &[String]) -> Result<(), String> {
        let hash = blake3::hash(terms.join("\n").as_bytes());
        remembered(&self.term_lists, hash, || {
            ScannerBuilder::default().terms(terms).map(drop).map_err(|error| error.to_string())
        })
    }
}

fn validate(spec: &PolicyRuleSpec, hash: SpecHash) -> Validated {
    let mut cost = RuleCost::default();
    let (problems, Needs { references, dependencies }, fails_to_compile) = match cost.count(spec) {
        Ok(()) => match rule_tests::compile(spec, Lists::NONE) {
            (Ok(policy), needs) => (rule_tests::run(spec, policy, &cost, &needs.references), needs, false),
            (Err(problems), needs) => (problems, needs, true),
        },
        // The rest can still have problems, and a revision that already runs still needs its SecretRefs.
        Err(problem) => {
            let (rest, needs) = rule_tests::compile(&without_programs(spec), Lists::NONE);
            let others = rest.err().unwrap_or_default();
            (others.into_iter().chain([problem]).collect(), needs, false)
        }
    };
    Validated { hash, problems, references, dependencies, cost: cost.total, fails_to_compile }
}

/// The spec with trivial patterns and expressions in place of its own.
fn without_programs(spec: &PolicyRuleSpec) -> PolicyRuleSpec {
    let mut spec = spec.clone();
    let exceptions = spec.except.iter_mut().map(|exception| &mut exception.conditions);
    for conditions in exceptions.chain([&mut spec.conditions]) {
        conditions.expression = conditions.expression.as_ref().map(|_| "true".to_owned());
        let earlier = conditions.after.iter_mut().flat_map(|after| &mut after.content);
        for content in conditions.content.iter_mut().chain(earlier) {
            content.patterns.fill("x".to_owned());
            content.ignore.patterns.clear();
        }
    }
    spec
}

fn remembered<K: Eq + std::hash::Hash, V: Clone>(cache: &Cache<K, V>, key: K, compute: impl FnOnce() -> V) -> V {
    cache.get(&key).unwrap_or_else(|| {
        let value = compute();
        cache.insert(key, value.clone());
        value
    })
}
