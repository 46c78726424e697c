//! Bounds what an expression can build and do, before any of it runs.
//!
//! The interpreter limits only the turns of its loops. It would let `replace` square a string, or `map` copy a whole
//! input once for each of its characters. So the tree is first evaluated on sizes in place of values. A loop is tried at
//! both extremes, over many small items and over a single large one, and the worse counts.

use cel::{
    IdedExpr,
    common::ast::{CallExpr, ComprehensionExpr, EntryExpr, Expr, LiteralValue, operators as op},
};
use hookgate_detect::{Cost, Regex};

use super::{
    lint::{MAX_DEPTH, literal, too_deep},
    parser::{MAX_ITERATIONS, parse},
};

/// What any value takes besides its text.
const VALUE: f64 = 32.0;
/// An id, an address or a name from the frame's envelope.
const ENVELOPE_FIELD: f64 = 256.0;
const STEPS_PER_NODE: f64 = 100.0;
const BYTES_PER_STEP: f64 = 4.0;
const PARSING_STEPS_PER_BYTE: u64 = 10_000;
const TREE_BYTES_PER_BYTE: u64 = 32;
/// Each level of loops doubles the work of an estimate.
const MAX_VISITS: usize = 200_000;
/// Pairs of an assumed size of the frame's values, and the largest value that may then be built.
const GROWTH_LIMITS: [(f64, f64); 2] = [(256.0, 8e6), (1e6, 1e9)];
const NUMBERS_AND_TESTS: &[&str] = &["size", "int", "contains", "startsWith", "endsWith", "matches", "indexOf"];

/// An expression that has been parsed to be measured.
pub(crate) struct Estimate {
    tree: IdedExpr,
    patterns: Vec<String>,
    trial_steps: u64,
}

impl Estimate {
    /// What parsing its text costs. It is parsed twice: for this estimate, and to be compiled.
    pub(crate) fn parsing(source: &str) -> Cost {
        let length = source.len() as u64;
        Cost { bytes: length * TREE_BYTES_PER_BYTE, steps: length * PARSING_STEPS_PER_BYTE }
    }

    /// Fails for an expression that does not parse, or that could exhaust a worker's memory.
    pub(crate) fn new(source: &str) -> Result<Self, String> {
        parse(source, |_, tree| {
            let mut estimate = Self { tree, patterns: Vec::new(), trial_steps: 0 };
            for (input, limit) in GROWTH_LIMITS {
                let walk = estimate.walk(input)?;
                if walk.largest > limit {
                    return Err("the expression could build a value too large to hold; do not put a value \
                        of the frame into each item of a list, or in place of each part of a string"
                        .to_owned());
                }
                estimate.patterns = walk.patterns.iter().map(|&pattern| pattern.to_owned()).collect();
            }
            // The linter runs each call, and so each node once for every call around it.
            let trial = estimate.walk(VALUE)?;
            estimate.trial_steps = (trial.handled / BYTES_PER_STEP) as u64 * trial.deepest as u64;
            Ok(estimate)
        })
    }

    /// What compiling it takes, in parts, so that the caller can stop early.
    pub(crate) fn compiling(&self) -> impl Iterator<Item = Cost> {
        let trials = Cost { bytes: 0, steps: self.trial_steps };
        self.patterns.iter().map(|pattern| Regex::cost(pattern)).chain([trials])
    }

    /// The steps of one evaluation on a frame of this size.
    pub(crate) fn steps(&self, frame_bytes: usize) -> u64 {
        self.walk(4.0 * frame_bytes as f64).map_or(u64::MAX, |walk| walk.steps as u64)
    }

    fn walk(&self, input: f64) -> Result<Walk<'_>, String> {
        let mut walk = Walk { input, ..Walk::default() };
        walk.steps = walk.visit(&self.tree)?.steps;
        walk.patterns.sort_unstable();
        walk.patterns.dedup();
        Ok(walk)
    }
}

/// Upper bounds on one node's value and work. They are floats because they can overflow any integer.
#[derive(Clone, Copy, Default)]
struct Bound {
    bytes: f64,
    /// The size of its largest item, where more is known of that than `bytes` says.
    item: Option<f64>,
    steps: f64,
}

#[derive(Default)]
struct Walk<'a> {
    /// The size of each of the frame's lists.
    input: f64,
    locals: Vec<(&'a str, f64)>,
    depth: usize,
    visits: usize,
    deepest: usize,
    largest: f64,
    /// The sizes of all calls' results, leaving repeats by loops aside.
    handled: f64,
    steps: f64,
    patterns: Vec<&'a str>,
}

impl<'a> Walk<'a> {
    fn visit(&mut self, node: &'a IdedExpr) -> Result<Bound, String> {
        self.visits += 1;
        if self.depth == MAX_DEPTH {
            return Err(too_deep());
        } else if self.visits > MAX_VISITS {
            return Err("the expression nests too many loops; split it into several rules".to_owned());
        }
        self.depth += 1;
        self.deepest = self.deepest.max(self.depth);
        let Bound { bytes, item, steps } = self.visit_kind(&node.expr)?;
        self.depth -= 1;
        self.largest = self.largest.max(bytes);
        Ok(Bound { bytes, item, steps: steps + STEPS_PER_NODE + bytes / BYTES_PER_STEP })
    }

    fn visit_kind(&mut self, expr: &'a Expr) -> Result<Bound, String> {
        let of_size = |bytes| Ok(Bound { bytes, ..Bound::default() });
        match expr {
            Expr::Literal(LiteralValue::String(text)) => of_size(VALUE + text.inner().len() as f64),
            Expr::Literal(LiteralValue::Bytes(bytes)) => of_size(VALUE + bytes.inner().len() as f64),
            Expr::Literal(_) | Expr::Struct(_) | Expr::Unspecified => of_size(VALUE),
            Expr::Ident(name) => of_size(match self.locals.iter().rfind(|(local, _)| local == name) {
                Some((_, bytes)) => *bytes,
                None if ["calls", "findings", "attachments", "metadata"].contains(&name.as_str()) => self.input,
                None => ENVELOPE_FIELD,
            }),
            Expr::Select(select) => self.visit(&select.operand),
            Expr::List(list) => self.all(&list.elements).map(|parts| total(&parts)),
            Expr::Map(map) => {
                let parts = map.entries.iter().flat_map(|entry| match &entry.expr {
                    EntryExpr::MapEntry(entry) => vec![&entry.key, &entry.value],
                    EntryExpr::StructField(field) => vec![&field.value],
                });
                self.all(parts).map(|parts| total(&parts))
            }
            Expr::Call(call) => self.call(call),
            Expr::Comprehension(comprehension) => self.comprehension(comprehension),
        }
    }

    fn all(&mut self, nodes: impl IntoIterator<Item = &'a IdedExpr>) -> Result<Vec<Bound>, String> {
        nodes.into_iter().map(|node| self.visit(node)).collect()
    }

    fn call(&mut self, call: &'a CallExpr) -> Result<Bound, String> {
        let operands: Vec<_> = call.target.as_deref().into_iter().chain(&call.args).collect();
        let bounds = self.all(operands.iter().copied())?;
        let (name, sum) = (call.func_name.as_str(), total(&bounds));
        let literal_at = |index: usize| operands.get(index).copied().and_then(literal);
        let length_at = |index: usize| literal_at(index).map_or(bounds[index].bytes, |text| text.len() as f64);
        if name == "matches" {
            self.patterns.extend(literal_at(1));
        }
        let bytes = match (name, &bounds[..]) {
            (op::LOGICAL_AND | op::LOGICAL_OR | op::LOGICAL_NOT | op::EQUALS | op::NOT_EQUALS | op::IN, _) => VALUE,
            (op::LESS | op::LESS_EQUALS | op::GREATER | op::GREATER_EQUALS, _) => VALUE,
            _ if NUMBERS_AND_TESTS.contains(&name) => VALUE,
            (op::CONDITIONAL, [_, then, otherwise]) => then.bytes.max(otherwise.bytes),
            (op::INDEX | op::OPT_INDEX | op::OPT_SELECT, [whole, _]) => whole.item.unwrap_or(whole.bytes),
            ("replace", [text, _, _, ..]) => match literal_at(1).filter(|replaced| !replaced.is_empty()) {
                Some(replaced) => text.bytes * (length_at(2) / replaced.len() as f64).max(1.0),
                // The empty string stands between any two characters.
                None => text.bytes * (1.0 + length_at(2)),
            },
            ("split", [text, ..]) => text.bytes * (1.0 + VALUE),
            ("join", [list, _]) => list.bytes * (1.0 + length_at(1) / VALUE),
            // A short clause can ask for a hundred decimals.
            ("format", _) => sum.bytes * VALUE,
            _ => sum.bytes,
        };
        self.handled += bytes;
        let item = bounds.first().filter(|_| name == "split").map(|text| text.bytes);
        Ok(Bound { bytes, item, steps: sum.steps })
    }

    fn comprehension(&mut self, comprehension: &'a ComprehensionExpr) -> Result<Bound, String> {
        let (range, start) = (self.visit(&comprehension.iter_range)?, self.visit(&comprehension.accu_init)?);
        let most_items = match &comprehension.iter_range.expr {
            Expr::List(list) => list.elements.len() as f64,
            _ => range.bytes / VALUE,
        };
        let (mut worst, mut largest_item) = (Bound::default(), start.bytes);
        let many = (most_items > 1.0).then(|| most_items.min(MAX_ITERATIONS as f64));
        for items in [1.0].into_iter().chain(many) {
            let item = (range.bytes / items).min(range.item.unwrap_or(range.bytes));
            self.locals.extend([(&*comprehension.accu_var, 0.0), (&*comprehension.iter_var, item)]);
            let step = self.visit(&comprehension.loop_step)?;
            self.locals.truncate(self.locals.len() - 2);
            worst.bytes = worst.bytes.max(items * step.bytes);
            worst.steps = worst.steps.max(items * step.steps);
            largest_item = largest_item.max(step.bytes);
        }
        // `all`, `exists` and `exists_one` collect nothing.
        let collects = !matches!(comprehension.accu_init.expr, Expr::Literal(_));
        let bytes = if collects { start.bytes + worst.bytes } else { VALUE };

        // A loop ends in what it has collected, but `optMap` has its whole body here.
        self.locals.push((&*comprehension.accu_var, bytes));
        let result = self.visit(&comprehension.result)?;
        self.locals.pop();
        let is_collected = matches!(&comprehension.result.expr, Expr::Ident(name) if *name == comprehension.accu_var);
        Ok(Bound {
            bytes: result.bytes,
            item: is_collected.then_some(largest_item),
            steps: range.steps + start.steps + worst.steps + result.steps,
        })
    }
}

fn total(parts: &[Bound]) -> Bound {
    let bytes: f64 = parts.iter().map(|part| part.bytes).sum();
    Bound { bytes: VALUE + bytes, item: None, steps: parts.iter().map(|part| part.steps).sum() }
}
