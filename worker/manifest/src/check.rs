//! Everything that the API server and the operator would say about some files.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use hookgate_crds::{Mode, PolicyRule, SECRET_LABEL};
use hookgate_policy::{Policy, Problem, ProblemKind, ValidationCache, check_exception, check_index};
use jiff::Timestamp;
use serde::Serialize;

use crate::{
    Diagnostic, Errors, Manifests, ObjectId, ObjectKind, RuleHistory, Server, Skipped, Source, load,
    manifests::Entry,
    secrets::{Purpose, data_size, did_you_mean},
};

/// The most that etcd stores by default.
const MAX_OBJECT_BYTES: usize = 1536 << 10;
/// The most that the values of one Secret may take.
const MAX_SECRET_BYTES: usize = 1 << 20;
/// The limit on annotations, where `kubectl apply` keeps a copy of the object.
const MAX_APPLIED_BYTES: usize = 256 << 10;

/// What a check found.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The digest of the rules. `None` after an error, and if endpoints differ in it.
    pub policy_digest: Option<String>,
    /// Each endpoint that the API server would admit.
    pub endpoints: Vec<CheckedEndpoint>,
    /// Each of our resources, and each Secret that they name.
    pub objects: Vec<CheckedObject>,
    /// Errors and warnings, in the files' order.
    pub problems: Vec<Diagnostic>,
    /// The other documents.
    pub skipped: Vec<Skipped>,
}

/// What an endpoint would run.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CheckedEndpoint {
    /// Which endpoint.
    #[serde(flatten)]
    pub id: ObjectId,
    /// The digest that its status will show. `None` after an error.
    pub policy_digest: Option<String>,
    /// How many of its rules have the mode Enforce.
    pub enforced: usize,
    /// How many have the mode Shadow.
    pub shadow: usize,
}

/// An object that was checked.
#[derive(Debug, Serialize)]
pub struct CheckedObject {
    /// Which object.
    #[serde(flatten)]
    pub id: ObjectId,
    /// Its file.
    pub file: Arc<str>,
    /// Its first line.
    pub line: usize,
    /// Its inline tests, if it is a rule that the API server would admit.
    pub tests: Vec<CheckedTest>,
}

/// One of a rule's inline tests.
#[derive(Debug, Serialize)]
pub struct CheckedTest {
    /// Its path, which a failure's diagnostic has too.
    pub field: String,
    /// Its name.
    pub name: Option<String>,
    /// How it went.
    pub result: TestResult,
}

/// How a test went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum TestResult {
    /// The rule gave the expected verdict.
    Passed,
    /// It did not.
    Failed,
    /// The rule does not compile.
    Skipped,
}

/// Admits the resources, resolves each endpoint, and runs the rules' tests. Fails if there is nothing to check.
pub fn check(sources: &[Source]) -> Result<Report, Errors> {
    let load::Loaded { manifests, diagnostics, skipped } = load::load(sources);
    if manifests.entries.is_empty() && diagnostics.is_empty() {
        return Err(Errors::one("found no PolicyRule, PolicyException, DataIndex, HookEndpoint or SecretRef"));
    }
    let mut checker = Checker { manifests: &manifests, history: RuleHistory::default(), problems: diagnostics };
    checker.sizes();
    checker.secret_refs();
    checker.indexes();
    checker.inline_exceptions();
    checker.policy_exceptions();
    let mut endpoints = checker.endpoints().map_err(Errors::one)?;
    let Checker { history, mut problems, .. } = checker;
    problems.sort();
    problems.dedup();

    let policy_digest = if problems.iter().any(Diagnostic::is_error) {
        endpoints.iter_mut().for_each(|endpoint| endpoint.policy_digest = None);
        None
    } else {
        common_digest(&manifests, &endpoints)
    };
    let objects = objects(&manifests, &problems, &history.validation);
    Ok(Report { policy_digest, endpoints, objects, problems, skipped })
}

/// The digest that all endpoints have, or that of all the rules if there is no endpoint.
fn common_digest(manifests: &Manifests, endpoints: &[CheckedEndpoint]) -> Option<String> {
    let Some((first, others)) = endpoints.split_first() else {
        let server = manifests.server().ok()?;
        return (!server.rules.is_empty()).then(|| server.digest());
    };
    let all_agree = others.iter().all(|other| other.policy_digest == first.policy_digest);
    if all_agree { first.policy_digest.clone() } else { None }
}

struct Checker<'a> {
    manifests: &'a Manifests,
    history: RuleHistory,
    problems: Vec<Diagnostic>,
}

impl Checker<'_> {
    fn error(&mut self, object: &ObjectId, field: &str, message: impl Into<String>) {
        self.problems.push(self.manifests.locate(object, Problem::new(field, message)));
    }

    fn warn(&mut self, object: &ObjectId, field: &str, message: impl Into<String>) {
        self.problems.push(self.manifests.locate(object, Problem::new(field, message)).warning());
    }

    fn sizes(&mut self) {
        for (id, entry) in &self.manifests.entries {
            if self.manifests.secrets.get(id).is_some_and(|secret| data_size(secret) > MAX_SECRET_BYTES) {
                self.error(id, "", "its values are larger than the 1 MiB that a Secret can hold; split it");
            } else if entry.bytes > MAX_OBJECT_BYTES {
                self.error(id, "", "it is larger than the 1.5 MiB that a cluster stores; split it");
            } else if entry.bytes > MAX_APPLIED_BYTES {
                self.warn(id, "", "it is larger than 256 KiB, so it needs `kubectl apply --server-side`");
            }
        }
    }

    fn secret_refs(&mut self) {
        for (id, secret_ref) in &self.manifests.secret_refs {
            if let Some(Err(message)) = self.manifests.value_of(secret_ref) {
                self.error(id, "spec.secret", message);
            }
            if let Some((id, secret)) = self.manifests.secret_of(secret_ref)
                && secret["metadata"]["labels"][SECRET_LABEL] != "true"
            {
                self.error(id, "metadata.labels", format!("the operator needs the label {SECRET_LABEL}: \"true\""));
            }
        }
    }

    fn indexes(&mut self) {
        for index in &self.manifests.indexes {
            let id = ObjectId::of(ObjectKind::DataIndex, &index.metadata);
            self.problems
                .extend(check_index(&index.spec).into_iter().map(|problem| self.manifests.locate(&id, problem)));
        }
    }

    fn inline_exceptions(&mut self) {
        let now = Timestamp::now();
        for rule in &self.manifests.rules {
            let ends = rule.spec.except.iter().map(|exception| exception.until).enumerate();
            for (index, _) in ends.filter(|(_, until)| until.is_some_and(|until| until <= now)) {
                self.warn(&id_of(rule), &format!("spec.except[{index}].until"), "this exception has ended");
            }
        }
    }

    /// An expired one gets no warning, so that the passing of time never fails a pipeline.
    fn policy_exceptions(&mut self) {
        let (manifests, now) = (self.manifests, Timestamp::now());
        for exception in manifests.exceptions.iter().filter(|exception| !exception.spec.has_expired(now)) {
            let id = ObjectId::of(ObjectKind::PolicyException, &exception.metadata);
            let problems = check_exception(&exception.spec);
            self.problems.extend(problems.into_iter().map(|problem| manifests.locate(&id, problem)));
            let known = || manifests.names(ObjectKind::PolicyRule, &id.namespace);
            for (index, name) in exception.spec.rules.iter().enumerate() {
                if known().all(|known| known != name) {
                    let advice = did_you_mean(name, known());
                    let message = format!("no PolicyRule {name} of its namespace is among the files{advice}");
                    self.warn(&id, &format!("spec.rules[{index}]"), message);
                }
            }
        }
    }

    fn endpoints(&mut self) -> Result<Vec<CheckedEndpoint>, String> {
        let manifests = self.manifests;
        let (mut checked, mut selected) = (Vec::new(), BTreeSet::new());
        for endpoint in &manifests.endpoints {
            let server = Server::of_endpoint(manifests, endpoint, Purpose::Checking);
            self.problems.extend(server.keys(None, "", None).1);
            self.rules(&server);
            selected.extend(server.rules.iter().map(|rule| id_of(rule)));
            let enforced = server.rules.iter().filter(|rule| rule.spec.mode == Mode::Enforce).count();
            let (policy_digest, shadow) = (Some(server.digest()), server.rules.len() - enforced);
            checked.push(CheckedEndpoint { id: server.id, policy_digest, enforced, shadow });
        }

        let mut others: BTreeMap<String, Vec<&PolicyRule>> = BTreeMap::new();
        for rule in &manifests.rules {
            let id = id_of(rule);
            if selected.contains(&id) {
                continue;
            }
            if !checked.is_empty() {
                self.warn(&id, "metadata", "no HookEndpoint among the files selects this rule");
            }
            others.entry(id.namespace).or_default().push(rule);
        }
        for (namespace, rules) in others {
            self.rules(&Server::of_rules(manifests, &namespace, rules, Purpose::Checking)?);
        }
        Ok(checked)
    }

    fn rules(&mut self, server: &Server<'_>) {
        let (part, problems) = server.resolve(None, &mut self.history);
        self.problems.extend(problems);
        // The resolver has only compiled them one by one.
        if let Some(Err(problem)) = part.as_ref().map(Policy::compile) {
            self.problems.push(Diagnostic::of_all_files(format!("the rules do not compile together: {problem}")));
        }
    }
}

fn id_of(rule: &PolicyRule) -> ObjectId {
    ObjectId::of(ObjectKind::PolicyRule, &rule.metadata)
}

fn objects(manifests: &Manifests, problems: &[Diagnostic], validation: &ValidationCache) -> Vec<CheckedObject> {
    let troubled: BTreeSet<_> = problems.iter().filter_map(|problem| problem.object.as_ref()).collect();
    let rules: BTreeMap<_, _> = manifests.rules.iter().map(|rule| (id_of(rule), rule)).collect();
    let object = |(id, entry): (&ObjectId, &Entry)| {
        let tests = match rules.get(id) {
            Some(rule) if troubled.contains(id) => tests(rule, &validation.problems(&rule.spec)),
            Some(rule) => tests(rule, &[]),
            None => Vec::new(),
        };
        let (file, line) = (entry.origin.file.clone(), entry.origin.line());
        CheckedObject { id: id.clone(), file, line, tests }
    };
    manifests.entries.iter().map(object).collect()
}

fn tests(rule: &PolicyRule, problems: &[Problem]) -> Vec<CheckedTest> {
    let compiles = problems.iter().all(|problem| matches!(problem.kind, ProblemKind::FailedTest(_)));
    let test = |(index, test): (usize, &hookgate_crds::RuleTest)| {
        let field = format!("spec.tests[{index}]");
        let result = match problems.iter().any(|problem| problem.kind == ProblemKind::FailedTest(index)) {
            true => TestResult::Failed,
            false if compiles => TestResult::Passed,
            false => TestResult::Skipped,
        };
        CheckedTest { field, name: test.name.clone(), result }
    };
    rule.spec.tests.iter().enumerate().map(test).collect()
}
