//! What rules share while they are compiled: one scanner, and each distinct content entry once.

use std::{fmt::Display, sync::Arc};

use foldhash::HashMap;
use hookgate_bundle::SecretValue;
use hookgate_crds::SecretType;
use hookgate_detect::{Scanner, ScannerBuilder};

use super::{
    Entry, EntryId, Matcher, Stage,
    reference::{Reference, Usage},
};
use crate::{
    Dependency, Problem,
    glob::{GlobKind, Globs},
};

/// Gives the value of a SecretRef in the rule's namespace.
pub(crate) type Lookup<'a> = &'a dyn Fn(&str, SecretType) -> Option<SecretValue>;

/// The lines of a Terms SecretRef.
pub(super) type Lines = Arc<[String]>;

#[derive(Default)]
pub(crate) struct Compiler {
    pub(crate) problems: Vec<Problem>,
    pub(crate) needs: Needs,
    pub(super) scanner: ScannerBuilder,
    /// The namespace of the rule being compiled.
    pub(super) namespace: String,
    /// The stage of the rule being compiled.
    pub(super) stage: Stage,
    pub(super) matchers: Vec<Matcher>,
    pub(super) entries: Vec<Entry>,
    pub(super) entry_ids: HashMap<blake3::Hash, EntryId>,
    /// The lists from Secrets that sets share, by address. Each is kept, so that its address stays its own.
    pub(super) globs: HashMap<(GlobKind, usize), (Lines, Arc<Globs>)>,
}

/// What the compiled rules name outside themselves.
#[derive(Default)]
pub(crate) struct Needs {
    pub(crate) references: Vec<Reference>,
    /// Each with the field that names it.
    pub(crate) dependencies: Vec<(String, Dependency)>,
}

/// Everything that decides which facts a frame yields.
pub(crate) struct Search {
    pub(crate) scanner: Scanner,
    /// By the scanner's matcher id. Those of data indexes follow.
    pub(crate) matchers: Vec<Matcher>,
    pub(crate) entries: Vec<Entry>,
    /// Equal for two searches that yield the same facts, until an entry is full.
    pub(crate) identity: blake3::Hash,
    /// A hash of the entries' capacities, on which the facts depend once an entry is full.
    pub(crate) capacities: blake3::Hash,
}

impl Compiler {
    pub(super) fn scope<'a>(&'a mut self, lookup: Lookup<'a>) -> Scope<'a> {
        Scope { compiler: self, lookup }
    }

    pub(crate) fn finish(mut self) -> Search {
        for search in self.entries.iter_mut().flat_map(|entry| &mut entry.indexes) {
            search.matcher = self.matchers.len();
            self.matchers.push(search.describe());
        }
        let (mut identity, mut capacities) = (blake3::Hasher::new(), blake3::Hasher::new());
        for entry in &self.entries {
            identity.update(entry.identity.as_bytes());
            capacities.update(&entry.capacity.to_le_bytes());
        }
        Search {
            scanner: self.scanner.build(),
            matchers: self.matchers,
            entries: self.entries,
            identity: identity.finalize(),
            capacities: capacities.finalize(),
        }
    }
}

/// The compiler at work on one rule. It notes each problem and goes on, so that all are reported.
pub(super) struct Scope<'a> {
    pub(super) compiler: &'a mut Compiler,
    lookup: Lookup<'a>,
}

impl Scope<'_> {
    pub(super) fn refuse(&mut self, field: &str, message: impl Display) {
        self.compiler.problems.push(Problem::new(field, message.to_string()));
    }

    pub(super) fn depend(&mut self, field: &str, dependency: Dependency) {
        self.compiler.needs.dependencies.push((field.to_owned(), dependency));
    }

    pub(super) fn check<T>(&mut self, field: &str, result: Result<T, impl Display>) -> Option<T> {
        result.map_err(|error| self.refuse(field, error)).ok()
    }

    /// The value of a SigningSecret SecretRef.
    pub(super) fn signing_secret(&mut self, field: &str, name: &str) -> Option<SecretValue> {
        self.secret(field, name, Usage::Key, false)
    }

    /// The terms to search for in a Terms SecretRef, if one is named.
    pub(super) fn list(&mut self, field: &str, name: Option<&String>) -> Lines {
        self.lines(field, name, Usage::Terms, false)
    }

    pub(super) fn lines(&mut self, field: &str, name: Option<&String>, usage: Usage, may_be_empty: bool) -> Lines {
        match name.and_then(|name| self.secret(field, name, usage, may_be_empty)) {
            Some(SecretValue::Terms(terms)) => terms.0,
            _ => Lines::default(),
        }
    }

    /// A hash of the lists that have been named, from this reference on.
    pub(super) fn hash_of_lists(&self, first: usize) -> blake3::Hash {
        let references = self.compiler.needs.references[first..].iter();
        let values = references
            .flat_map(|it| [it.emptied_name(), it.name.clone()])
            .map(|name| (self.lookup)(&name, SecretType::Terms));
        blake3::hash(serde_json::json!(Vec::from_iter(values)).to_string().as_bytes())
    }

    fn secret(&mut self, field: &str, name: &str, usage: Usage, may_be_empty: bool) -> Option<SecretValue> {
        let reference = Reference { field: field.to_owned(), name: name.to_owned(), usage, may_be_empty };
        let kind = reference.kind();
        let emptied = if may_be_empty { (self.lookup)(&reference.emptied_name(), kind) } else { None };
        let value = emptied.or_else(|| (self.lookup)(name, kind)).filter(|value| value.kind() == kind);
        self.compiler.needs.references.push(reference);
        self.check(field, value.ok_or_else(|| format!("there is no {kind:?} SecretRef {name:?}")))
    }
}
