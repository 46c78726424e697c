//! Resolves files into keys and rules as the operator does, so a broken edit keeps the last good state here too.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use hookgate_bundle::{KeysPart, RuleId, RulesPart, SecretValue};
use hookgate_crds::{
    DEFAULT_MEMORY_LIMIT, HookEndpoint, HookEndpointSpec, PolicyException, PolicyRule, PolicyRuleSpec, SecretType,
};
use hookgate_policy::{
    Available, ExceptionInput, KeysInput, Problem, ProblemKind, RuleInput, RuleLimits, RulesInput, SecretError,
    SecretSource, ValidationCache, digest, read_secret, resolve_exceptions, resolve_keys, resolve_rules, selects,
};
use hookgate_sync::{Part, Version};
use jiff::Timestamp;

use crate::{
    Diagnostic, Manifests, ObjectId, ObjectKind,
    secrets::{Lookup, Purpose},
};

/// One endpoint among some files, with the rules that it selects.
pub struct Server<'a> {
    pub(crate) manifests: &'a Manifests,
    pub(crate) id: ObjectId,
    pub(crate) spec: HookEndpointSpec,
    pub(crate) rules: Vec<&'a PolicyRule>,
    pub(crate) purpose: Purpose,
    /// What only the caller knows to be there or not.
    pub(crate) available: Option<Available<'a>>,
    /// The memory that its rules get a share of.
    memory_limit: u64,
}

/// What the resolution of rules remembers from one state of the files to the next.
#[derive(Default)]
pub struct RuleHistory {
    /// The rules that run.
    pub running: Option<RulesPart>,
    /// Counted as the API server would: one more at each change of the spec.
    generations: HashMap<RuleId, (i64, Arc<PolicyRuleSpec>)>,
    /// When each PolicyException was first seen, which stands for its creation.
    created: HashMap<RuleId, Timestamp>,
    /// The revisions that have been compiled and tested.
    pub validation: ValidationCache,
}

impl Manifests {
    /// The one endpoint among the files. Without any, one that has every default and runs every rule.
    pub fn server(&self) -> Result<Server<'_>, String> {
        self.only_server(Purpose::Serving)
    }

    pub(crate) fn only_server(&self, purpose: Purpose) -> Result<Server<'_>, String> {
        match self.endpoints.as_slice() {
            [] => Server::of_rules(self, &self.namespace, self.rules.iter().collect(), purpose),
            [endpoint] => Ok(Server::of_endpoint(self, endpoint, purpose)),
            several => Err(format!("the files hold {} HookEndpoints, and a server runs one", several.len())),
        }
    }
}

impl<'a> Server<'a> {
    pub(crate) fn of_endpoint(manifests: &'a Manifests, endpoint: &HookEndpoint, purpose: Purpose) -> Self {
        let rules = manifests.rules.iter().filter(|rule| {
            let namespace = rule.metadata.namespace.as_deref().unwrap_or_default();
            selects(endpoint, &rule.metadata, &manifests.labels_of_namespace(namespace))
        });
        let id = ObjectId::of(ObjectKind::HookEndpoint, &endpoint.metadata);
        Self {
            manifests,
            id,
            spec: endpoint.spec.clone(),
            rules: rules.collect(),
            purpose,
            available: None,
            memory_limit: endpoint.spec.pod.memory_limit(),
        }
    }

    pub(crate) fn of_rules(
        manifests: &'a Manifests,
        namespace: &str,
        rules: Vec<&'a PolicyRule>,
        purpose: Purpose,
    ) -> Result<Self, String> {
        let spec = serde_json::from_str(r#"{"signingSecretRef": "signing-secret"}"#).map_err(|it| it.to_string())?;
        Ok(Self {
            manifests,
            id: ObjectId::new(ObjectKind::HookEndpoint, namespace, ""),
            spec,
            rules,
            purpose,
            available: None,
            memory_limit: DEFAULT_MEMORY_LIMIT,
        })
    }

    /// Fits the rules to a process with this many bytes, and not to the endpoint's pods.
    pub fn with_memory_limit(self, memory_limit: u64) -> Self {
        Self { memory_limit, ..self }
    }

    /// Also asks the caller whether the database, a group or an index is there.
    pub fn with_available(self, available: Available<'a>) -> Self {
        Self { available: Some(available), ..self }
    }

    /// The endpoint's signing secret, if its Secret is among the files.
    pub fn signing_secret(&self) -> Result<Option<String>, String> {
        Ok(match self.manifests.value_named(&self.id.namespace, &self.spec.signing_secret_ref).transpose()? {
            Some(SecretValue::SigningSecret(secret)) => Some(secret.0),
            _ => None,
        })
    }

    /// The rules among the files that it leaves out.
    pub fn unselected(&self) -> impl Iterator<Item = &'a PolicyRule> {
        // Both lists are in the files' order.
        let mut selected = self.rules.iter().peekable();
        self.manifests.rules.iter().filter(move |rule| selected.next_if(|next| std::ptr::eq(**next, *rule)).is_none())
    }

    /// The keys and settings to run, and what is wrong with those that were asked for.
    /// `signing_secret` stands in for the Secret behind `signingSecretRef`.
    pub fn keys(
        &self,
        signing_secret: Option<&[u8]>,
        own_fingerprint_key: &str,
        previous: Option<&KeysPart>,
    ) -> (Option<KeysPart>, Vec<Diagnostic>) {
        let secrets = &|namespace: &str, name: &str| self.secret(signing_secret, namespace, name);
        let (namespace, indexes, now) = (&self.id.namespace, &self.indexes(), Timestamp::now());
        let resolved = resolve_keys(
            &KeysInput { namespace, spec: &self.spec, indexes, secrets, own_fingerprint_key, now },
            previous,
        );

        let problems = resolved.settings_problems.into_iter().chain(resolved.key_problem);
        let mut diagnostics: Vec<_> = problems.map(|problem| self.locate(&self.id, problem)).collect();
        for (name, problem) in resolved.index_problems {
            diagnostics.push(self.locate(&ObjectId::new(ObjectKind::DataIndex, namespace, &name), problem));
        }
        let signing = ObjectId::new(ObjectKind::SecretRef, namespace, &self.spec.signing_secret_ref);
        // Without settings there is no telling whether the window has its token.
        let window_problem = resolved.window_problem.filter(|_| resolved.part.is_some());
        diagnostics.extend(window_problem.map(|problem| self.manifests.locate(&signing, problem)));
        (resolved.part, diagnostics)
    }

    /// The rules to run, and what is wrong with those that were asked for.
    pub fn resolve(
        &self,
        signing_secret: Option<&[u8]>,
        history: &mut RuleHistory,
    ) -> (Option<RulesPart>, Vec<Diagnostic>) {
        let rules: Vec<_> = self.rules.iter().map(|rule| history.input(rule)).collect();
        let input = RulesInput {
            namespace: &self.id.namespace,
            allow_empty: self.spec.rules.allow_empty,
            limits: self.limits(),
            rules: &rules,
            secrets: &|namespace, name| self.secret(signing_secret, namespace, name),
            available: &|dependency| self.has(dependency),
            // Only a cluster keeps them in a Secret.
            fits: &|part| self.purpose != Purpose::Checking || Part::pack(Version::default(), part).is_ok(),
        };
        let mut resolved = resolve_rules(&input, history.running.as_ref(), &history.validation);

        let object = |rule: &RuleId| ObjectId::new(ObjectKind::PolicyRule, &rule.namespace, &rule.name);
        let mut diagnostics = Vec::from_iter(self.lack_of_rules());
        for report in resolved.reports {
            let object = object(&report.id);
            diagnostics.extend(report.problems.into_iter().map(|problem| self.locate(&object, problem)));
        }
        let held = |rule| self.manifests.locate(&object(rule), Problem::new("", "its removal is held"));
        diagnostics.extend(resolved.held.iter().map(held));
        if let Some(part) = &mut resolved.part {
            diagnostics.extend(self.add_exceptions(&input, part, history));
        }
        (resolved.part, diagnostics)
    }

    fn add_exceptions(
        &self,
        input: &RulesInput<'_>,
        part: &mut RulesPart,
        history: &mut RuleHistory,
    ) -> Vec<Diagnostic> {
        let now = Timestamp::now();
        let mut exceptions = history.exception_inputs(&self.manifests.exceptions, now);
        // A replay judges each frame at its own time, when an exception may not yet have expired.
        exceptions.retain(|exception| self.purpose == Purpose::Offline || !exception.spec.has_expired(now));
        let max_duration = self.spec.exceptions.unwrap_or_default().max_duration;
        let reports = resolve_exceptions(&exceptions, max_duration, input, part, &history.validation);
        let mut diagnostics = Vec::new();
        for (exception, report) in exceptions.iter().zip(reports).filter(|(it, _)| !it.spec.has_expired(now)) {
            let object = ObjectId::new(ObjectKind::PolicyException, &exception.id.namespace, &exception.id.name);
            diagnostics.extend(report.problems.into_iter().map(|problem| self.locate(&object, problem)));
        }
        diagnostics
    }

    /// The `policyDigest` once every selected rule runs.
    pub(crate) fn digest(&self) -> String {
        digest(self.rules.iter().map(|rule| (rule.metadata.name.as_deref().unwrap_or_default(), &rule.spec)))
    }

    fn limits(&self) -> RuleLimits<'_> {
        match self.purpose {
            Purpose::Offline => RuleLimits::NONE,
            // Without an endpoint, whoever writes the rules also runs the server.
            _ if self.id.name.is_empty() => RuleLimits { memory: self.memory_limit, external_servers: None },
            _ => RuleLimits { memory: self.memory_limit, ..RuleLimits::of(&self.spec) },
        }
    }

    fn lack_of_rules(&self) -> Option<Diagnostic> {
        if !self.rules.is_empty() || self.spec.rules.allow_empty {
            return None;
        }
        if self.id.name.is_empty() {
            let message = "the files hold no PolicyRule; to run with none, add a HookEndpoint with rules.allowEmpty";
            return Some(Diagnostic::of_all_files(message));
        }
        let message = "no PolicyRule among the files is selected; to run with none, set allowEmpty";
        let may_be_elsewhere = self.purpose == Purpose::Checking
            && (self.manifests.rules.is_empty() || self.spec.rules.namespace_selector.is_some());
        Some(self.manifests.locate(&self.id, Problem::new("spec.rules", message)).warning_if(may_be_elsewhere))
    }

    fn secret(&self, signing: Option<&[u8]>, namespace: &str, name: &str) -> Result<SecretSource, SecretError> {
        let Some(bytes) = signing.filter(|_| namespace == self.id.namespace && name == self.spec.signing_secret_ref)
        else {
            return Lookup { manifests: self.manifests, purpose: self.purpose }.get(namespace, name);
        };
        let secret_ref = self.manifests.secret_refs.get(&ObjectId::new(ObjectKind::SecretRef, namespace, name));
        let rotation = secret_ref.map(|secret_ref| secret_ref.spec.rotation.clone()).unwrap_or_default();
        Ok(SecretSource {
            value: read_secret(SecretType::SigningSecret, bytes).map_err(SecretError::Invalid)?,
            rotation,
        })
    }

    fn locate(&self, object: &ObjectId, problem: Problem) -> Diagnostic {
        let may_be_elsewhere = matches!(problem.kind, ProblemKind::MissingSecret | ProblemKind::Awaits(_));
        self.manifests.locate(object, problem).warning_if(may_be_elsewhere)
    }
}

impl Manifests {
    /// Those of the Namespace among the files, and the one that Kubernetes gives every namespace.
    fn labels_of_namespace(&self, name: &str) -> BTreeMap<String, String> {
        let mut labels = self.namespace_labels.get(name).cloned().unwrap_or_default();
        labels.insert("kubernetes.io/metadata.name".to_owned(), name.to_owned());
        labels
    }
}

impl RuleHistory {
    fn exception_inputs(&mut self, exceptions: &[PolicyException], now: Timestamp) -> Vec<ExceptionInput> {
        let input = |exception: &PolicyException| {
            let ObjectId { name, namespace, .. } = ObjectId::of(ObjectKind::PolicyException, &exception.metadata);
            let id = RuleId { name, namespace };
            let seen = self.created.get(&id).copied().unwrap_or(now);
            // A file may give the time, as an export from a cluster does. That can only shorten what is allowed.
            let created = exception.metadata.creation_timestamp.as_ref().map_or(seen, |given| given.0.min(seen));
            ExceptionInput { id, created, spec: Arc::new(exception.spec.clone()) }
        };
        let inputs: Vec<_> = exceptions.iter().map(input).collect();
        self.created = inputs.iter().map(|input| (input.id.clone(), input.created)).collect();
        inputs
    }

    fn input(&mut self, rule: &PolicyRule) -> RuleInput {
        let ObjectId { name, namespace, .. } = ObjectId::of(ObjectKind::PolicyRule, &rule.metadata);
        let id = RuleId { name, namespace };
        let (generation, spec) = self.generations.entry(id.clone()).or_insert_with(|| (1, Arc::new(rule.spec.clone())));
        if **spec != rule.spec {
            (*generation, *spec) = (*generation + 1, Arc::new(rule.spec.clone()));
        }
        RuleInput { id, generation: *generation, spec: Ok(spec.clone()) }
    }
}
