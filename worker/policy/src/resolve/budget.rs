//! What rules cost, and how much they may.
//!
//! A cost is worked out from the text of a rule and never measured, so the operator and `check` agree on every machine,
//! and a rule that is too costly is refused before any of it is built.

use hookgate_crds::{Content, Match, PolicyExceptionSpec, PolicyRuleSpec};
use hookgate_detect::{Cost, Regex, ScannerBuilder};
use serde_json::{Value, json};

use super::test_input::Lists;
use crate::{
    Problem,
    expression::Estimate,
    glob::GlobKind,
    rule::{Reference, Usage},
};

/// The most for one rule. The operator, which compiles one at a time, has room for it.
pub(super) const RULE_LIMIT: Cost = Cost { bytes: 64 << 20, steps: 2 * SECOND };
/// The most work for all the tests of one rule.
pub(super) const TEST_STEPS: u64 = 4 * SECOND;
const POLICY_STEPS: u64 = 10 * SECOND;
/// The number of steps that take about a second.
const SECOND: u64 = 1_000_000_000;
/// The rules get an eighth of a worker's memory, since during an edit it holds the old and the new ones.
const MEMORY_SHARES: u64 = 8;

/// The memory for one YAML mapping of a spec, in its stored and its compiled form together.
const MAPPING_BYTES: u64 = 768;
/// `near` has a scanner of its own.
const SCANNER_BYTES: u64 = 8 << 10;

/// The memory of a string in a rule: so much for being there, and so much for each of its bytes.
#[derive(Clone, Copy)]
struct Rate(u64, u64);

/// A term is held as written and folded, and takes a node of a trie for each byte.
const TERM: Rate = Rate(128, 12);
const GLOB: Rate = Rate(160, 3);
/// A path has up to six spellings, and its names are listed too.
const PATH: Rate = Rate(640, 16);
/// A glob for a tool's input may get a list of its own.
const INPUT: Rate = Rate(512, 6);
const TEST: Rate = Rate(64, 1);

impl Rate {
    fn of(self, text: &str) -> u64 {
        self.0 + self.1 * text.len() as u64
    }
}

/// The most for all the rules of workers with this much memory.
pub(super) fn policy_limit(memory: u64) -> Cost {
    Cost { bytes: memory / MEMORY_SHARES, steps: POLICY_STEPS }
}

/// What one rule costs without its lists, counted only as far as its limit.
#[derive(Default)]
pub(super) struct RuleCost {
    pub(super) total: Cost,
    /// Its expressions, which its tests will run.
    pub(super) expressions: Vec<Estimate>,
}

impl RuleCost {
    /// Fails at the first field with which the rule must not be compiled.
    pub(super) fn count(&mut self, spec: &PolicyRuleSpec) -> Result<(), Problem> {
        self.add("spec", Cost::of_bytes(bytes_of(&json!(spec), GLOB)))?;
        self.conditions("spec.match", &spec.conditions)?;
        for (index, exception) in spec.except.iter().enumerate() {
            self.conditions(&format!("spec.except[{index}].match"), &exception.conditions)?;
        }
        Ok(())
    }

    fn content(&mut self, field: &str, entries: &[Content], is_listed: bool) -> Result<(), Problem> {
        for (entry, content) in entries.iter().enumerate() {
            for (index, pattern) in content.patterns.iter().enumerate() {
                self.add(
                    &format!("{field}.content[{entry}].patterns[{index}]"),
                    ScannerBuilder::pattern_cost(pattern),
                )?;
            }
            for (index, pattern) in content.ignore.patterns.iter().enumerate() {
                let cost = Regex::cost(pattern);
                // An expression's `findings` come from a copy of the entry.
                let cost = if is_listed { cost + cost } else { cost };
                self.add(&format!("{field}.content[{entry}].ignore.patterns[{index}]"), cost)?;
            }
        }
        Ok(())
    }

    fn conditions(&mut self, field: &str, conditions: &Match) -> Result<(), Problem> {
        self.content(field, &conditions.content, conditions.expression.is_some())?;
        for (index, after) in conditions.after.iter().enumerate() {
            self.content(&format!("{field}.after[{index}]"), &after.content, false)?;
        }
        let Some(source) = &conditions.expression else { return Ok(()) };
        let field = format!("{field}.expression");
        self.add(&field, Estimate::parsing(source))?;
        let estimate = Estimate::new(source).map_err(|message| Problem::new(&field, message))?;
        estimate.compiling().try_for_each(|cost| self.add(&field, cost))?;
        self.expressions.push(estimate);
        Ok(())
    }

    fn add(&mut self, field: &str, cost: Cost) -> Result<(), Problem> {
        self.total += cost;
        let excess = if self.total.bytes > RULE_LIMIT.bytes {
            format!("is too large: it would take more than {} of memory", mebibytes(RULE_LIMIT.bytes))
        } else if self.total.steps > RULE_LIMIT.steps {
            "would take too long to compile".to_owned()
        } else {
            return Ok(());
        };
        let advice = "lower the repeat counts of its patterns, use (?i) on words and not on large classes, or split it";
        Err(Problem::new(field, format!("with this, the rule {excess}; {advice}")))
    }
}

/// What a PolicyException costs without its lists. It has neither patterns nor an expression.
pub(super) fn exception_cost(spec: &PolicyExceptionSpec) -> Result<Cost, Problem> {
    let cost = Cost::of_bytes(bytes_of(&json!(spec), GLOB));
    let too_large = || format!("it would take more than {} of memory; shorten it", mebibytes(RULE_LIMIT.bytes));
    if cost.is_within(RULE_LIMIT) { Ok(cost) } else { Err(Problem::new("spec", too_large())) }
}

/// The memory for a part of a spec, apart from patterns and expressions. It needs no change for a new field.
fn bytes_of(value: &Value, rate: Rate) -> u64 {
    let member = |(key, member): (&String, &Value)| match key.as_str() {
        "tests" => data_bytes(member),
        "near" if !member.is_null() => SCANNER_BYTES + bytes_of(member, rate),
        "terms" => bytes_of(member, TERM),
        "paths" => bytes_of(member, PATH),
        "input" => bytes_of(member, INPUT),
        _ => bytes_of(member, rate),
    };
    match value {
        Value::String(text) => rate.of(text),
        Value::Array(items) => items.iter().map(|item| bytes_of(item, rate)).sum(),
        Value::Object(members) => MAPPING_BYTES + members.iter().map(member).sum::<u64>(),
        _ => 0,
    }
}

/// The memory for a rule's tests, which workers store but never compile.
fn data_bytes(value: &Value) -> u64 {
    match value {
        Value::Array(items) => TEST.0 + items.iter().map(data_bytes).sum::<u64>(),
        Value::Object(members) => MAPPING_BYTES + members.values().map(data_bytes).sum::<u64>(),
        _ => TEST.of(value.as_str().unwrap_or_default()),
    }
}

/// What a list costs the first rule that uses it in this way.
pub(super) fn list_cost(usage: Usage, lines: &[String]) -> Cost {
    let rate = match usage {
        Usage::Terms => TERM,
        Usage::Globs(GlobKind::Path) => PATH,
        Usage::Globs(_) | Usage::Key => GLOB,
        Usage::Input => INPUT,
    };
    Cost::of_bytes(lines.iter().map(|line| rate.of(line)).sum())
}

/// What it costs each further rule, given what it cost the first.
pub(super) fn repeated_list_cost(usage: Usage, first: Cost) -> Cost {
    match usage {
        // The terms are read again, and then found to be known.
        Usage::Terms => Cost { bytes: 0, steps: first.steps / 8 },
        Usage::Globs(_) | Usage::Key => Cost::default(),
        Usage::Input => first,
    }
}

/// What a rule costs when a test's terms stand in for each of its lists.
pub(super) fn with_terms(rule: Cost, references: &[Reference], lists: Lists<'_>) -> Cost {
    rule + references.iter().map(|reference| list_cost(reference.usage, lists.named(&reference.name))).sum()
}

/// Says how the rules as a whole pass their limit, after "the endpoint's rules".
pub(super) fn policy_excess(cost: Cost, memory: u64) -> String {
    let limit = policy_limit(memory);
    if cost.bytes <= limit.bytes {
        return "take too long to compile; simplify or remove some".to_owned();
    }
    format!(
        "need {} of memory, and may have {}, an eighth of a worker's {}; shorten or remove some, or raise the \
         memory limit in the HookEndpoint's pod.resources (for serve, --memory-limit)",
        mebibytes(cost.bytes),
        mebibytes(limit.bytes),
        mebibytes(memory)
    )
}

fn mebibytes(bytes: u64) -> String {
    format!("{} MiB", bytes.div_ceil(1 << 20))
}
