//! A test of one value, which may be missing.

use std::sync::Arc;

use hookgate_crds::{self as crds, ListNames};
use hookgate_toolcall::normalize_path;

use super::{
    compiler::{Lines, Scope},
    reference::Usage,
};
use crate::{
    glob::{GlobKind, Globs},
    lints,
};

const MAX_LISTS: usize = 32;

/// Where a condition stands. In doubt, a rule matches and an exception does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Match,
    Except,
}

pub(crate) struct Set {
    within: Option<Members>,
    not_in: Members,
    holds_if_missing: bool,
}

/// The globs in a rule, and those from a Secret, which all rules that name it share.
struct Members(Vec<Arc<Globs>>);

impl Members {
    fn matches(&self, value: &str) -> bool {
        self.0.iter().any(|globs| globs.matches(value))
    }

    fn completions(&self, path: &str) -> Vec<String> {
        self.0.iter().flat_map(|globs| globs.completions(path)).collect()
    }
}

impl Set {
    pub(super) fn holds(&self, value: Option<&str>) -> bool {
        value.map_or(self.holds_if_missing, |value| self.is_in(value) && !self.leaves_out(value))
    }

    pub(super) fn is_in(&self, value: &str) -> bool {
        self.within.as_ref().is_none_or(|globs| globs.matches(value))
    }

    pub(super) fn leaves_out(&self, value: &str) -> bool {
        self.not_in.matches(value)
    }

    /// Whether it holds for a path, or for a listed one that the path may stand for: `.e*` for `.env`, or
    /// `../.ssh` for `~/.ssh`.
    pub(super) fn may_hold_for_path(&self, path: &str) -> bool {
        let holds = |path: &str| self.holds(Some(path));
        let others = |listed: &Members| listed.completions(path).into_iter().chain(places_above(path));
        holds(path)
            || path.strip_suffix('*').is_some_and(holds)
            || self.within.iter().flat_map(others).any(|path| holds(&path))
    }

    /// Whether it holds for something in a folder, which may be written `folder/*`.
    pub(super) fn holds_inside(&self, folder: &str) -> bool {
        let folder = folder.strip_suffix("/*").unwrap_or(folder);
        let mut listed = self.within.iter().flat_map(|members| &members.0);
        listed.any(|globs| globs.lists_something_in(folder)) && !self.leaves_out(folder)
    }

    /// Whether it holds for a value, and for every listed path that the value's wildcards could expand to.
    pub(super) fn covers(&self, value: &str) -> bool {
        self.holds(Some(value)) && self.not_in.completions(value).iter().all(|path| self.holds(Some(path)))
    }
}

/// Where a path that climbs out of the project may lead: to the home directory, or from high enough, to the root.
fn places_above(path: &str) -> Vec<String> {
    let below = path.trim_start_matches("../");
    match (path.len() - below.len()) / "../".len() {
        0 => Vec::new(),
        1 | 2 => vec![format!("~/{below}")],
        _ => vec![format!("~/{below}"), normalize_path(&format!("/{below}"))],
    }
}

/// A set as written, with the lines of the Secrets that it names.
pub(super) struct SetLists<'a> {
    spec: &'a crds::Set,
    more_in: Vec<Lines>,
    more_not_in: Vec<Lines>,
}

impl SetLists<'_> {
    pub(super) fn all(&self) -> impl Iterator<Item = &String> + Clone {
        let listed = self.more_in.iter().chain(&self.more_not_in).flat_map(|lines| lines.iter());
        self.spec.within.iter().chain(&self.spec.not_in).chain(listed)
    }
}

/// Whether a set that may be absent holds. An empty value is a missing one.
pub(super) fn allows(set: &Option<Set>, value: Option<&str>) -> bool {
    set.as_ref().is_none_or(|set| set.holds(value.filter(|value| !value.is_empty())))
}

impl Scope<'_> {
    pub(super) fn set_lists<'a>(&mut self, field: &str, spec: &'a crds::Set, usage: Usage, side: Side) -> SetLists<'a> {
        // Either list may be empty where that denies more: it then excuses nobody, or allows nothing.
        let more_in = self.lists(&format!("{field}.inFrom"), spec.in_from.as_ref(), usage, side == Side::Except);
        let more_not_in =
            self.lists(&format!("{field}.notInFrom"), spec.not_in_from.as_ref(), usage, side == Side::Match);
        SetLists { spec, more_in, more_not_in }
    }

    fn lists(&mut self, field: &str, names: Option<&ListNames>, usage: Usage, may_be_empty: bool) -> Vec<Lines> {
        let Some(ListNames(names)) = names else { return Vec::new() };
        if !(1..=MAX_LISTS).contains(&names.len()) {
            self.refuse(field, format!("give from 1 to {MAX_LISTS} names of SecretRefs"));
        }
        names.iter().take(MAX_LISTS).map(|name| self.lines(field, Some(name), usage, may_be_empty)).collect()
    }

    pub(super) fn set_of(&mut self, field: &str, lists: &SetLists<'_>, kind: GlobKind, side: Side) -> Set {
        let spec = lists.spec;
        let has_in = !spec.within.is_empty() || spec.in_from.is_some();
        if !has_in && spec.not_in.is_empty() && spec.not_in_from.is_none() {
            self.refuse(field, "give at least one of in, notIn, inFrom and notInFrom");
        }
        self.refuse_or_missing(field, spec, side);
        self.refuse_dead_globs(&format!("{field}.in"), &spec.within, kind);
        self.refuse_dead_globs(&format!("{field}.notIn"), &spec.not_in, kind);
        let is_left_out = |glob| spec.not_in.iter().any(|other| other == glob || other == "*");
        if !spec.within.is_empty() && spec.in_from.is_none() && !spec.or_missing && spec.within.iter().all(is_left_out)
        {
            self.refuse(field, "notIn leaves out everything under in, so this never holds");
        }
        Set {
            within: has_in.then(|| self.members(kind, &spec.within, &lists.more_in)),
            not_in: self.members(kind, &spec.not_in, &lists.more_not_in),
            holds_if_missing: side == Side::Match && (!has_in || spec.or_missing),
        }
    }

    pub(super) fn refuse_or_missing(&mut self, field: &str, spec: &crds::Set, side: Side) {
        if spec.or_missing && side == Side::Except {
            self.refuse(&format!("{field}.orMissing"), "under except, a missing value satisfies nothing; remove this");
        }
    }

    fn members(&mut self, kind: GlobKind, own: &[String], lists: &[Lines]) -> Members {
        let mut members = Vec::new();
        if !own.is_empty() {
            members.push(Arc::new(Globs::new(kind, own)));
        }
        for listed in lists.iter().filter(|listed| !listed.is_empty()) {
            let shared = self.compiler.globs.entry((kind, listed.as_ptr().addr()));
            let (_, globs) = shared.or_insert_with(|| (listed.clone(), Arc::new(Globs::new(kind, listed.iter()))));
            members.push(globs.clone());
        }
        Members(members)
    }

    pub(super) fn optional_set(
        &mut self,
        field: &str,
        spec: &Option<crds::Set>,
        kind: GlobKind,
        side: Side,
    ) -> Option<Set> {
        let lists = self.set_lists(field, spec.as_ref()?, Usage::Globs(kind), side);
        Some(self.set_of(field, &lists, kind, side))
    }

    pub(super) fn refuse_dead_globs(&mut self, field: &str, globs: &[String], kind: GlobKind) {
        for (index, glob) in globs.iter().enumerate() {
            if let Some(advice) = lints::in_glob(kind, glob) {
                self.refuse(&format!("{field}[{index}]"), advice);
            }
        }
    }

    /// The values are open-ended, so only a typo of a known one is refused.
    pub(super) fn refuse_misspellings(&mut self, field: &str, spec: &Option<crds::Set>, known: &[&str]) {
        let lists = spec.iter().flat_map(|spec| [("in", &spec.within), ("notIn", &spec.not_in)]);
        for (list, values) in lists {
            for (index, value) in values.iter().enumerate().filter(|(_, value)| !value.contains(['*', '?'])) {
                if let Some(advice) = lints::typo_of(value, known) {
                    self.refuse(&format!("{field}.{list}[{index}]"), advice);
                }
            }
        }
    }
}
