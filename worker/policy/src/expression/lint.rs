//! Refuses an expression that could never do what its author meant. The interpreter has no type checker.

use std::{collections::BTreeSet, sync::Arc};

use cel::{
    Env, IdedExpr,
    common::ast::{CallExpr, ComprehensionExpr, EntryExpr, Expr, LiteralValue, operators as op},
};
use hookgate_detect::Regex;

use super::{
    patterns::{self, PRECOMPILED_MATCHES},
    shape::{GROUP, Shape, TEXT, VARIABLES},
    trial,
};
use crate::problem::unknown;

/// The deepest tree that is accepted, since evaluation recurses once for each level.
pub(super) const MAX_DEPTH: usize = 40;
const TYPE_NAMES: &[&str] = &["bool", "bytes", "double", "int", "list", "map", "null_type", "string", "type", "uint"];
/// The names to suggest for an unknown function. The environment decides which functions exist.
const FUNCTIONS: &[&str] = &[
    "all",
    "contains",
    "duration",
    "endsWith",
    "exists",
    "exists_one",
    "filter",
    "getDayOfWeek",
    "getHours",
    "has",
    "indexOf",
    "int",
    "join",
    "lowerAscii",
    "map",
    "matches",
    "orValue",
    "replace",
    "size",
    "split",
    "startsWith",
    "string",
    "substring",
    "timestamp",
    "trim",
    "upperAscii",
];

/// What an expression needs for an evaluation.
#[derive(Default)]
pub(super) struct Needs {
    pub(super) variables: BTreeSet<&'static str>,
    /// The names of the fields that it reads.
    pub(super) fields: BTreeSet<String>,
    /// The names that it compares `actor.groups` with.
    pub(super) groups: BTreeSet<String>,
    pub(super) patterns: Vec<Arc<Regex>>,
}

struct Linter<'a> {
    env: &'a Arc<Env>,
    locals: Vec<(String, Shape)>,
    needs: Needs,
    depth: usize,
    /// Each use of a variable so far, and the number of loops.
    uses: Vec<(String, Shape)>,
    loops: usize,
}

/// Checks the tree and points `matches` at precompiled patterns.
pub(super) fn check(env: &Arc<Env>, tree: &mut IdedExpr) -> Result<Needs, String> {
    let mut linter = Linter { env, locals: Vec::new(), needs: Needs::default(), depth: 0, uses: Vec::new(), loops: 0 };
    expect(linter.visit(tree)?, Shape::Bool, "the expression")?;
    Ok(linter.needs)
}

pub(super) fn too_deep() -> String {
    format!("the expression nests deeper than {MAX_DEPTH} levels; split it into several rules")
}

impl Linter<'_> {
    fn visit(&mut self, node: &mut IdedExpr) -> Result<Shape, String> {
        if self.depth == MAX_DEPTH {
            return Err(too_deep());
        }
        let (earlier_uses, earlier_loops) = (self.uses.len(), self.loops);
        self.depth += 1;
        let shape = self.visit_kind(&mut node.expr)?;
        self.depth -= 1;
        // The calls inside a loop have been tried, and running it may take long.
        if matches!(node.expr, Expr::Call(_)) && self.loops == earlier_loops {
            trial::run(self.env, node, self.uses[earlier_uses..].iter())?;
        }
        Ok(shape)
    }

    fn visit_kind(&mut self, expr: &mut Expr) -> Result<Shape, String> {
        Ok(match expr {
            Expr::Literal(LiteralValue::Boolean(_)) => Shape::Bool,
            Expr::Literal(LiteralValue::Int(_) | LiteralValue::UInt(_) | LiteralValue::Double(_)) => Shape::Number,
            Expr::Literal(LiteralValue::String(_)) => TEXT,
            Expr::Literal(_) => Shape::Any,
            Expr::Ident(name) => {
                let shape = self.variable(name)?;
                self.uses.push((name.clone(), shape));
                shape
            }
            Expr::Select(select) => {
                let operand = self.visit(&mut select.operand)?;
                let shape = self.field(operand, &select.field)?;
                if select.test { Shape::Bool } else { shape }
            }
            Expr::List(list) => {
                self.all(&mut list.elements)?;
                Shape::List(&Shape::Any)
            }
            Expr::Map(map) => {
                self.all(map.entries.iter_mut().flat_map(|entry| match &mut entry.expr {
                    EntryExpr::MapEntry(entry) => vec![&mut entry.key, &mut entry.value],
                    EntryExpr::StructField(field) => vec![&mut field.value],
                }))?;
                Shape::Any
            }
            Expr::Comprehension(comprehension) => self.comprehension(comprehension)?,
            Expr::Call(call) => self.call(call)?,
            Expr::Struct(_) | Expr::Unspecified => return Err("messages cannot be constructed here".to_owned()),
        })
    }

    fn all<'e>(&mut self, parts: impl IntoIterator<Item = &'e mut IdedExpr>) -> Result<Vec<Shape>, String> {
        parts.into_iter().map(|part| self.visit(part)).collect()
    }

    fn variable(&mut self, name: &str) -> Result<Shape, String> {
        if let Some((_, shape)) = self.locals.iter().rfind(|(local, _)| local == name) {
            return Ok(*shape);
        }
        if let Some((name, shape)) = VARIABLES.iter().find(|(known, _)| *known == name) {
            self.needs.variables.insert(name);
            return Ok(*shape);
        }
        if TYPE_NAMES.contains(&name) {
            return Ok(Shape::Any);
        }
        let locals = self.locals.iter().map(|(local, _)| local.as_str()).filter(|local| !local.starts_with('@'));
        Err(unknown("variable", name, VARIABLES.iter().map(|(name, _)| *name).chain(locals)))
    }

    fn field(&mut self, of: Shape, name: &str) -> Result<Shape, String> {
        self.needs.fields.insert(name.to_owned());
        match of {
            Shape::Any => Ok(Shape::Any),
            Shape::Record(fields) => {
                let field = fields.iter().find(|(known, _)| *known == name);
                field
                    .map(|(_, shape)| *shape)
                    .ok_or_else(|| unknown("field", name, fields.iter().map(|(name, _)| *name)))
            }
            Shape::List(_) => Err(format!("a list has no field {name:?}; test its items with exists(x, x.{name} ...)")),
            other => Err(format!("{} has no field {name:?}", other.name())),
        }
    }

    fn comprehension(&mut self, comprehension: &mut ComprehensionExpr) -> Result<Shape, String> {
        self.loops += 1;
        let range = self.visit(&mut comprehension.iter_range)?;
        expect(range, Shape::List(&Shape::Any), "what is looped over")?;
        let item = if let Shape::List(item) = range { *item } else { Shape::Any };
        let start = self.visit(&mut comprehension.accu_init)?;
        let outer = self.locals.len();
        self.locals.push((comprehension.accu_var.clone(), start));
        self.locals.push((comprehension.iter_var.clone(), item));
        self.visit(&mut comprehension.loop_cond)?;
        self.visit(&mut comprehension.loop_step)?;
        let result = self.visit(&mut comprehension.result)?;
        let is_filter = appends(&comprehension.loop_step.expr, &comprehension.iter_var);
        self.locals.truncate(outer);
        Ok(if is_filter { range } else { result })
    }

    fn call(&mut self, call: &mut CallExpr) -> Result<Shape, String> {
        if let Some(Expr::Ident(namespace)) = call.target.as_ref().map(|target| &target.expr)
            && self.env.function(&format!("{namespace}.{}", call.func_name)).is_some()
        {
            self.all(&mut call.args)?;
            return Ok(Shape::Any);
        }
        if call.func_name == "matches" {
            call.args.splice(0..0, call.target.take().map(|target| *target));
            let source = call.args.get(1).and_then(literal).ok_or("matches() needs its pattern as a literal string")?;
            self.needs.patterns.push(patterns::compile(source).map_err(|error| format!("in matches(): {error}"))?);
            call.func_name = PRECOMPILED_MATCHES.to_owned();
        }
        let name = call.func_name.as_str();
        let mut operands: Vec<&mut IdedExpr> = call.target.as_deref_mut().into_iter().chain(&mut call.args).collect();
        let shapes = self.all(operands.iter_mut().map(|operand| &mut **operand))?;
        if shapes.iter().any(|shape| [GROUP, Shape::List(&GROUP)].contains(shape)) {
            self.needs.groups.extend(group_names(name, &operands)?);
        }
        Ok(match (name, &shapes[..]) {
            (op::LOGICAL_AND | op::LOGICAL_OR | op::LOGICAL_NOT, _) => {
                shapes.iter().try_for_each(|shape| expect(*shape, Shape::Bool, "a condition")).map(|()| Shape::Bool)?
            }
            (op::EQUALS | op::NOT_EQUALS, &[left, right]) => {
                comparable(left, right, operands[1]).and(comparable(right, left, operands[0]))?
            }
            (op::LESS | op::LESS_EQUALS | op::GREATER | op::GREATER_EQUALS, &[left, right]) => {
                expect(right, left, "the right side of the comparison").map(|()| Shape::Bool)?
            }
            (op::IN, &[item, Shape::List(of)]) => {
                let listed = if let Expr::List(list) = &operands[1].expr { &list.elements[..] } else { &[] };
                listed.iter().try_for_each(|element| comparable(item, Shape::Any, element).map(drop))?;
                comparable(*of, item, operands[0])?
            }
            (op::IN, &[_, of]) => expect(of, Shape::List(&Shape::Any), "what follows `in`").map(|()| Shape::Bool)?,
            (op::INDEX, &[Shape::List(item), _]) => *item,
            (op::INDEX | op::OPT_INDEX | op::OPT_SELECT, &[of, _]) => match literal(operands[1]) {
                Some(field) => self.field(of, field).map(|shape| if name == op::INDEX { shape } else { Shape::Any })?,
                None if matches!(of, Shape::Record(_)) => return Err("a field's name must be written out".to_owned()),
                None => Shape::Any,
            },
            (op::CONDITIONAL, &[test, ..]) => expect(test, Shape::Bool, "a condition").map(|()| Shape::Any)?,
            ("startsWith" | "endsWith" | "contains" | PRECOMPILED_MATCHES, &[text, part]) => {
                let what = format!("each operand of {}()", name.trim_start_matches('@'));
                expect(text, TEXT, &what).and(expect(part, TEXT, &what)).map(|()| Shape::Bool)?
            }
            ("size", [_]) => Shape::Number,
            _ if name.starts_with(char::is_alphabetic) && self.env.function(name).is_none() => {
                return Err(unknown("function", name, FUNCTIONS.iter().copied()));
            }
            _ => Shape::Any,
        })
    }
}

/// Only the groups that rules name are fetched, so any other use of the list would see too few.
fn group_names(function: &str, operands: &[&mut IdedExpr]) -> Result<Vec<String>, String> {
    let written = operands.iter().flat_map(|operand| match &operand.expr {
        Expr::List(list) => list.elements.iter().filter_map(literal).collect(),
        _ => Vec::from_iter(literal(operand)),
    });
    let names = Vec::from_iter(written.map(str::to_owned));
    if [op::IN, op::EQUALS].contains(&function) && !names.is_empty() {
        Ok(names)
    } else {
        Err("test a group by its whole name, as in 'Deal team' in actor.groups".to_owned())
    }
}

pub(super) fn literal(node: &IdedExpr) -> Option<&str> {
    if let Expr::Literal(LiteralValue::String(text)) = &node.expr { Some(text.inner()) } else { None }
}

/// Whether a loop's step is that of `filter`, which keeps the items as they are.
fn appends(step: &Expr, item: &str) -> bool {
    match step {
        Expr::Call(call) if call.func_name == op::CONDITIONAL || call.func_name == op::ADD => {
            call.args.get(1).is_some_and(|operand| appends(&operand.expr, item))
        }
        Expr::List(list) => matches!(&list.elements[..], [IdedExpr { expr: Expr::Ident(name), .. }] if name == item),
        _ => false,
    }
}

fn expect(found: Shape, wanted: Shape, what: &str) -> Result<(), String> {
    if found.could_be(wanted) {
        Ok(())
    } else {
        Err(format!("{what} must be {}, but is {}", wanted.name(), found.name()))
    }
}

/// Checks that `other`, of the shape `other_shape`, can ever equal a value of `shape`.
fn comparable(shape: Shape, other_shape: Shape, other: &IdedExpr) -> Result<Shape, String> {
    if !shape.could_be(other_shape) {
        return Err(format!("{} never equals {}", shape.name(), other_shape.name()));
    }
    if shape != Shape::Any && matches!(other.expr, Expr::Literal(LiteralValue::Null)) {
        return Err(format!("{} is never null; a missing string is ''", shape.name()));
    }
    literal(other).and_then(|text| shape.objection_to(text)).map_or(Ok(Shape::Bool), Err)
}
