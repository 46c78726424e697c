//! Which findings can change the result of an expression.
//!
//! `findings.exists(f, f.detector == 'iban')` has no use for email addresses, and a file full of them must not overflow its
//! list. To see that, one turn of each loop over `findings` is run on an item that has only the field in question, with no
//! other variable set. Whatever is unknown then fails, and CEL's `&&` and `||` drop a failure exactly where the other side
//! decides. So if the turn succeeds and leaves the loop's result as it was, no such finding matters to that loop.

use std::{collections::HashMap, sync::Arc};

use cel::{
    Context, Env, IdedExpr,
    common::ast::{ComprehensionExpr, EntryExpr, Expr, operators as op},
};

use super::Expression;
use crate::location::Location;

const FINDINGS: &str = "findings";

pub(crate) struct FindingLoops<'a> {
    env: &'a Arc<Env>,
    /// None if the list is used in any other way, such as for its size.
    loops: Option<Vec<&'a ComprehensionExpr>>,
}

impl<'a> FindingLoops<'a> {
    pub(super) fn of(env: &'a Arc<Env>, tree: &'a IdedExpr) -> Self {
        let nodes = descendants(tree);
        let uses = nodes.iter().filter(|node| is_variable(node, FINDINGS)).count();
        let mut loops = Vec::new();
        for node in nodes {
            if let Expr::Comprehension(each) = &node.expr
                && is_variable(&each.iter_range, FINDINGS)
                && can_be_tried(env, each)
            {
                loops.push(&**each);
            }
        }
        Self { env, loops: (loops.len() == uses).then_some(loops) }
    }

    /// False only if no finding whose `field` is `value` can change the result.
    pub(crate) fn may_heed(&self, field: &str, value: &str) -> bool {
        self.may_heed_all(&[(field, value)])
    }

    fn may_heed_all(&self, fields: &[(&str, &str)]) -> bool {
        let Some(loops) = &self.loops else { return true };
        loops.iter().any(|each| {
            let mut context = Context::with_env(self.env.clone());
            let Ok(before) = context.resolve(&each.accu_init) else { return true };
            context.add_variable_from_value(&each.accu_var, before.clone());
            context.add_variable_from_value(&each.iter_var, HashMap::<&str, &str>::from_iter(fields.iter().copied()));
            !context.resolve(&each.loop_step).is_ok_and(|after| after == before)
        })
    }
}

/// Rules findings out by their file or tool. Those are known only once a frame is read, unlike detectors and places.
pub(crate) struct NameFilter {
    expression: Arc<Expression>,
    /// The answer for a block with neither a file nor a tool, which most blocks are.
    heeds_unnamed: bool,
}

impl NameFilter {
    /// None if the expression cannot rule anything out in this way.
    pub(crate) fn of(expression: &Arc<Expression>) -> Option<Self> {
        let reads_names = ["file", "tool"].iter().any(|field| expression.fields.contains(*field));
        let loops = Some(expression.loops_over_findings()).filter(|it| reads_names && it.loops.is_some())?;
        Some(Self { heeds_unnamed: loops.may_heed_all(&[("file", ""), ("tool", "")]), expression: expression.clone() })
    }

    /// False only if no finding at this location can change the result.
    pub(crate) fn may_heed(&self, location: &Location) -> bool {
        match [&location.file, &location.tool].map(|name| name.as_deref().unwrap_or_default()) {
            ["", ""] => self.heeds_unnamed,
            [file, tool] => self.expression.loops_over_findings().may_heed_all(&[("file", file), ("tool", tool)]),
        }
    }
}

/// Whether a turn on a partial item is quick, and fails wherever it needs more than it has.
fn can_be_tried(env: &Arc<Env>, each: &ComprehensionExpr) -> bool {
    let test = match &each.loop_step.expr {
        // `filter` and its like keep the whole item, but only once it has passed their test.
        Expr::Call(call) if call.func_name == op::CONDITIONAL => call.args.first().unwrap_or(&each.loop_step),
        _ => &each.loop_step,
    };
    let (mut item_uses, mut field_reads) = (0, 0);
    for node in descendants(test) {
        match &node.expr {
            Expr::Ident(name) if *name == each.iter_var => item_uses += 1,
            // An outer loop's variable may be named like a type, and would then not fail.
            Expr::Ident(_) if Context::with_env(env.clone()).resolve(node).is_ok() => return false,
            Expr::Select(select) if !select.test && is_variable(&select.operand, &each.iter_var) => field_reads += 1,
            _ => {}
        }
    }
    // A loop over a variable fails at once, but one over a literal would run.
    let runs_a_loop = descendants(&each.loop_step).iter().any(|node| match &node.expr {
        Expr::Comprehension(inner) => !matches!(inner.iter_range.expr, Expr::Ident(_)),
        _ => false,
    });
    item_uses == field_reads && each.iter_var2.is_none() && !runs_a_loop
}

fn is_variable(node: &IdedExpr, variable: &str) -> bool {
    matches!(&node.expr, Expr::Ident(name) if name == variable)
}

/// The node and everything under it.
fn descendants(root: &IdedExpr) -> Vec<&IdedExpr> {
    let (mut nodes, mut next) = (vec![root], 0);
    while let Some(&node) = nodes.get(next) {
        match &node.expr {
            Expr::Call(call) => nodes.extend(call.target.as_deref().into_iter().chain(&call.args)),
            Expr::Comprehension(each) => {
                nodes.extend([&each.iter_range, &each.accu_init, &each.loop_cond, &each.loop_step, &each.result]);
            }
            Expr::List(list) => nodes.extend(&list.elements),
            Expr::Map(map) => nodes.extend(map.entries.iter().flat_map(|entry| match &entry.expr {
                EntryExpr::MapEntry(entry) => vec![&entry.key, &entry.value],
                EntryExpr::StructField(field) => vec![&field.value],
            })),
            Expr::Select(select) => nodes.push(&select.operand),
            // The linter has refused structs.
            Expr::Ident(_) | Expr::Literal(_) | Expr::Struct(_) | Expr::Unspecified => {}
        }
        next += 1;
    }
    nodes
}
