//! CEL expressions: compiled, linted and budgeted before any frame arrives.

mod cost;
mod lint;
mod parser;
mod patterns;
mod relevance;
mod shape;
mod trial;

use std::{collections::BTreeSet, sync::Arc, time::Instant};

use cel::{Context, Deadline, Env, ExecutionError, IdedExpr, Value, common::value::Val};
pub(crate) use cost::Estimate;
use hookgate_detect::Regex;

use self::relevance::FindingLoops;
pub(crate) use self::relevance::NameFilter;
use crate::deadline::has_passed;

const LATE: &str = "the deadline passed";

pub(crate) struct Expression {
    env: Arc<Env>,
    tree: IdedExpr,
    /// Only these variables, and only fields with these names, are built for an evaluation.
    variables: BTreeSet<&'static str>,
    fields: BTreeSet<String>,
    groups: BTreeSet<String>,
    /// Keeps the patterns of `matches()` compiled.
    _patterns: Vec<Arc<Regex>>,
}

impl Expression {
    pub(crate) fn compile(source: &str) -> Result<Self, String> {
        parser::parse(source, |env, mut tree| {
            let lint::Needs { variables, fields, groups, patterns } = lint::check(&env, &mut tree)?;
            Ok(Self { env, tree, variables, fields, groups, _patterns: patterns })
        })
    }

    pub(crate) fn reads(&self, variable: &str) -> bool {
        self.variables.contains(variable)
    }

    /// Whether it asks what the calls would do.
    pub(crate) fn reads_steps(&self) -> bool {
        let of_steps = ["paths", "reads", "writes", "deletes", "hosts", "sendsTo", "contexts", "programs", "commands"];
        self.reads("calls") && of_steps.iter().any(|field| self.fields.contains(*field))
    }

    /// Whether it asks whom the calls send to.
    pub(crate) fn reads_sends(&self) -> bool {
        self.reads("calls") && self.fields.contains("sendsTo")
    }

    /// Whether it asks which recipients the person named.
    pub(crate) fn reads_names(&self) -> bool {
        self.reads("calls") && self.fields.contains("namedByUser")
    }

    /// The groups that it names.
    pub(crate) fn groups(&self) -> &BTreeSet<String> {
        &self.groups
    }

    pub(crate) fn loops_over_findings(&self) -> FindingLoops<'_> {
        FindingLoops::of(&self.env, &self.tree)
    }

    /// `build` gives the value of a variable, of whose records only the named fields are needed.
    ///
    /// An error gives only its kind, since CEL's own messages repeat the frame's values.
    pub(crate) fn holds<'v>(
        &'v self,
        deadline: Option<Instant>,
        build: impl Fn(&str, &'v BTreeSet<String>) -> Result<Box<dyn Val + 'v>, &'static str>,
    ) -> Result<bool, &'static str> {
        // Building these lists takes time that the interpreter's own checks do not see.
        let has_lists = ["calls", "findings", "attachments"].iter().any(|list| self.reads(list));
        if has_lists && has_passed(deadline) {
            return Err(LATE);
        }
        let deadline = deadline.map(Deadline::at);
        let mut context = Context::with_env(self.env.clone());
        for name in &self.variables {
            context.add_variable_as_val(*name, build(name, &self.fields)?);
        }
        if let Some(deadline) = &deadline {
            context.set_interrupt(deadline);
        }
        match context.resolve(&self.tree) {
            Ok(Value::Bool(holds)) => Ok(holds),
            Ok(_) => Err("the result is not true or false"),
            Err(ExecutionError::NoSuchKey(_)) => Err("no such key; test for it with has()"),
            Err(ExecutionError::IndexOutOfBounds(_)) => Err("index out of bounds"),
            Err(ExecutionError::Interrupted) => Err(LATE),
            Err(ExecutionError::IterationBudgetExceeded { .. }) => Err("more than 100,000 iterations"),
            Err(_) => Err("a value has the wrong type or is out of range"),
        }
    }
}
