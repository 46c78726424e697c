//! Keys and rules from files, followed as they change.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use hookgate_anthropic::Groups;
use hookgate_bundle::{KeysPart, Settings};
use hookgate_manifest::{Diagnostic, Errors, Manifests, RuleHistory};
use hookgate_policy::{Dependency, Policy, SecretError};
use hookgate_protocol::SigningKey;
use tokio::sync::watch;

use super::organization::{Directory, Organization};
use crate::{
    database::DatabaseChoice,
    indexes::{State, States},
    rules::{WRONG_KIND, fits},
    watch::{POLL_INTERVAL, Watch},
    worker::Worker,
};

/// Where the signing secret comes from.
pub enum SecretOrigin {
    /// This text, in place of the endpoint's Secret.
    Given(String),
    /// This text, and then whatever the file that it came from changes to.
    File(String, PathBuf),
    /// The endpoint's Secret among the files, or a generated one if there is none.
    Manifests,
}

/// What a worker without a cluster runs.
pub struct FileOptions {
    /// Files and folders of resources. With none, the starter rules.
    pub paths: Vec<PathBuf>,
    /// Starter rules to enforce, though they come in Shadow mode.
    pub enforce: Vec<String>,
    /// The signing secret.
    pub secret: SecretOrigin,
    /// The endpoint's own fingerprint key. By default it is derived from the signing secret at the start.
    pub fingerprint_key: Option<String>,
    /// The memory that the process stays within, in bytes. The rules get a share of it.
    pub memory_limit: u64,
    /// Which database it uses. Rules that need the conversation memory cannot run without one.
    pub database: DatabaseChoice,
    /// Where groups come from.
    pub organization: Organization,
}

/// Resources from files, known to be valid.
pub struct Files {
    manifests: Manifests,
    /// Stands in for the Secret behind the endpoint's `signingSecretRef`.
    signing_secret: Option<Vec<u8>>,
    fingerprint_key: String,
    rules: RuleHistory,
    memory_limit: u64,
    generated_secret: Option<String>,
    manifest_files: Watch,
    secret_file: Watch,
    groups_file: Watch,
    database: DatabaseChoice,
    pub(super) directory: Arc<Directory>,
    groups: watch::Receiver<Groups>,
    /// The files that held anything when `manifests` was read.
    filled: Vec<PathBuf>,
    /// Why the files' last state could not be read at all.
    unreadable: Vec<String>,
    /// Resolved, and not yet installed.
    pending: (Option<KeysPart>, Option<Policy>),
}

impl Files {
    /// Reads and checks everything. At the start there is no last good state, so any problem is an error.
    pub fn load(options: FileOptions) -> Result<Self, Errors> {
        let one = |problem: String| Errors(vec![problem]);
        let manifest_files = Watch::new(options.paths);
        let groups_file = Watch::new(options.organization.groups_file.iter().cloned().collect());
        let has_database = options.database.under(&Settings::default()).is_some();
        let manifests = match manifest_files.paths.as_slice() {
            [] => hookgate_manifest::starter_rules_enforcing(&options.enforce, has_database),
            paths => hookgate_manifest::load(paths),
        }?;
        let (mut secret, secret_path) = match options.secret {
            SecretOrigin::Given(text) => (Some(text), None),
            SecretOrigin::File(text, path) => (Some(text), Some(path)),
            SecretOrigin::Manifests => (None, None),
        };
        let server = manifests.server().map_err(one)?;
        let among_files = if secret.is_none() { server.signing_secret().map_err(one)? } else { None };
        let mut generated_secret = None;
        if secret.is_none() && among_files.is_none() {
            generated_secret = Some(SigningKey::generate_secret().map_err(|error| one(error.to_string()))?);
            secret.clone_from(&generated_secret);
        }
        let key = secret.clone().or(among_files).unwrap_or_default();
        let key = SigningKey::parse(&key).map_err(|error| one(error.to_string()))?;

        let directory = Arc::new(Directory::new(options.organization, &server).map_err(one)?);
        let mut groups = directory.latest.subscribe();
        groups.mark_changed();

        let mut files = Self {
            manifests,
            signing_secret: secret.map(String::into_bytes),
            // A signature serves as the derived key. Its timestamp is 0, so no frame ever carries it.
            fingerprint_key: options.fingerprint_key.unwrap_or_else(|| key.sign("fingerprint-key", 0, b"")),
            rules: RuleHistory::default(),
            memory_limit: options.memory_limit,
            generated_secret,
            filled: filled(&manifest_files.paths),
            manifest_files,
            secret_file: Watch::new(secret_path.into_iter().collect()),
            groups_file,
            database: options.database,
            directory,
            groups,
            unreadable: Vec::new(),
            pending: (None, None),
        };
        let problems = files.resolve(None).concat();
        if problems.is_empty() { Ok(files) } else { Err(Errors(problems)) }
    }

    /// Reads the groups that rules name, if they come from Anthropic's API. At the start there are no last good members.
    pub async fn fetch_groups(&self) -> Result<(), Errors> {
        let mut problems = self.directory.fetch().await;
        problems.dedup();
        if problems.is_empty() { Ok(()) } else { Err(Errors(problems)) }
    }

    /// The signing secret, if nobody gave one.
    pub fn generated_secret(&self) -> Option<&str> {
        self.generated_secret.as_deref()
    }

    /// The endpoint's own fingerprint key, unless `fingerprintKeyRef` takes its place.
    pub fn own_fingerprint_key(&self) -> Option<&str> {
        let key = self.pending.0.as_ref()?.settings.fingerprint_key.0.as_str();
        (key == self.fingerprint_key).then_some(key)
    }

    /// The namespace and name of the HookEndpoint among the files.
    pub fn endpoint(&self) -> Option<String> {
        let metadata = &self.manifests.endpoints.first()?.metadata;
        Some(format!("{}/{}", metadata.namespace.as_ref()?, metadata.name.as_ref()?))
    }

    pub(super) fn install(&mut self, worker: &Worker) -> Result<(), String> {
        let groups = self.groups.borrow_and_update();
        if groups.has_changed() && !groups.part.groups.is_empty() {
            worker.install_groups(&groups.part);
        }
        drop(groups);
        let (keys, policy) = std::mem::take(&mut self.pending);
        if let Some(policy) = policy {
            worker.install_policy(policy);
        }
        keys.map_or(Ok(()), |keys| worker.install_keys(keys))
    }

    pub(super) async fn follow(mut self: Box<Self>, worker: Arc<Worker>) {
        let mut indexes = worker.indexes.subscribe();
        loop {
            tokio::time::sleep(POLL_INTERVAL).await;
            worker.supply.lock().confirm();
            if self.manifest_files.paths.is_empty() && self.secret_file.paths.is_empty() {
                continue;
            }
            let (worker, indexes_changed) = (worker.clone(), indexes.borrow_and_update().has_changed());
            let poll = move || {
                self.poll(&worker, indexes_changed);
                self
            };
            let Ok(files) = tokio::task::spawn_blocking(poll).await else { return };
            self = files;
        }
    }

    fn poll(&mut self, worker: &Worker, indexes_changed: bool) {
        if self.groups_file.has_changed() {
            let read = self.directory.read_file();
            worker.supply.lock().groups_refused =
                read.inspect_err(|problem| tracing::error!("keeping the last good groups: {problem}")).is_err();
        }
        let knowledge_changed = indexes_changed || self.groups.borrow().has_changed();
        let (secret_changed, manifests_changed) = (self.secret_file.has_changed(), self.manifest_files.has_changed());
        if !secret_changed && !manifests_changed && !knowledge_changed {
            return;
        }
        if secret_changed {
            // A file that has gone reads as an empty secret, which is refused like any other bad one.
            self.signing_secret = self.secret_file.paths.first().map(|path| std::fs::read(path).unwrap_or_default());
        }
        if manifests_changed {
            self.unreadable = self.reread().err().map_or_else(Vec::new, |errors| errors.0);
            // The unreadable file may have removed an exception, and exceptions have no last good revision.
            if !self.unreadable.is_empty() && !std::mem::take(&mut self.manifests.exceptions).is_empty() {
                tracing::warn!("no PolicyException applies until the files can be read again");
            }
        }
        let (keyring, indexes) = (worker.keyring(), worker.indexes.borrow().clone());
        let [mut key_problems, mut rule_problems] = self.resolve(keyring.as_ref().map(|it| (&it.part, &indexes)));
        key_problems.extend(self.install(worker).err());
        // The rules are resolved again when the loading ends, and what is still wrong is logged then.
        if is_loading(worker, &indexes) || self.directory.is_loading() {
            tracing::info!("new rules wait for their data indexes or groups");
            rule_problems.clear();
        }
        for problem in self.unreadable.iter().chain(&key_problems).chain(&rule_problems) {
            tracing::error!("keeping the last good state: {problem}");
        }
        let mut supply = worker.supply.lock();
        supply.keys_refused = !key_problems.is_empty();
        supply.rules_refused = !rule_problems.is_empty() || !self.unreadable.is_empty();
    }

    fn reread(&mut self) -> Result<(), Errors> {
        let manifests = hookgate_manifest::load(&self.manifest_files.paths)?;
        // `command > file` leaves the file empty while the command runs, and for good if it fails.
        if let Some(emptied) = self.filled.iter().find(|path| is_empty(path)) {
            return Err(Errors(vec![format!("{} has been emptied; delete it to remove its rules", emptied.display())]));
        }
        // Falling back to the defaults would drop the endpoint's source ranges and sinks.
        if manifests.endpoints.is_empty() && !self.manifests.endpoints.is_empty() {
            return Err(Errors(vec!["the HookEndpoint has gone; restart to serve without one".to_owned()]));
        }
        manifests.server().map_err(|problem| Errors(vec![problem]))?;
        (self.manifests, self.filled) = (manifests, filled(&self.manifest_files.paths));
        Ok(())
    }

    /// Resolves the files, and puts what has changed into `pending`. Returns the problems with keys and with rules.
    fn resolve(&mut self, running: Option<(&KeysPart, &States)>) -> [Vec<String>; 2] {
        let (running_keys, indexes) = running.unzip();
        let server = match self.manifests.server() {
            Ok(server) => server.with_memory_limit(self.memory_limit),
            Err(problem) => return [vec![problem], Vec::new()],
        };
        for rule in server.unselected() {
            tracing::warn!(rule = rule.metadata.name, "the HookEndpoint does not select this rule");
        }
        let in_words = |problems: Vec<Diagnostic>| Vec::from_iter(problems.iter().map(ToString::to_string));
        let signing_secret = self.signing_secret.as_deref();
        let (keys, key_problems) = server.keys(signing_secret, &self.fingerprint_key, running_keys);
        self.pending.0 = keys.filter(|keys| Some(keys) != running_keys);
        let wanted = server.groups(&self.rules.validation);
        self.directory.wanted.send_if_modified(|names| std::mem::replace(names, wanted) != *names);
        let settings = self.pending.0.as_ref().or(running_keys).map(|keys| &keys.settings);
        let available = |dependency: &Dependency| match dependency {
            Dependency::Memory if settings.is_none_or(|settings| self.database.under(settings).is_some()) => Ok(()),
            Dependency::Memory => Err(SecretError::Invalid("the conversation memory needs a database".to_owned())),
            // They are fetched before the worker starts.
            Dependency::Group(_) if running.is_none() && self.directory.api().is_some() => Ok(()),
            Dependency::Group(name) => self.directory.check(name),
            Dependency::Table(name) | Dependency::Documents(name) => {
                indexes.map_or(Ok(()), |indexes| check_index(name, dependency, indexes))
            }
        };
        let (rules, rule_problems) = server.with_available(&available).resolve(signing_secret, &mut self.rules);
        let (key_problems, mut rule_problems) = (in_words(key_problems), in_words(rule_problems));
        if let Some(rules) = rules.filter(|rules| Some(rules) != self.rules.running.as_ref()) {
            match Policy::compile(&rules) {
                Ok(policy) => (self.pending.1, self.rules.running) = (Some(policy), Some(rules)),
                Err(problem) => rule_problems.push(problem.to_string()),
            }
        }
        [key_problems, rule_problems]
    }
}

/// Whether a rule that names this index can start in a worker that is running.
fn check_index(name: &str, dependency: &Dependency, indexes: &States) -> Result<(), SecretError> {
    match indexes.get(name).map_or((None, None), |state| (state.index.as_ref(), state.error.as_ref())) {
        (Some(index), _) if fits(index, dependency) => Ok(()),
        (Some(_), _) => Err(SecretError::Invalid(WRONG_KIND.to_owned())),
        (None, Some(error)) => Err(SecretError::Missing(format!("DataIndex {name}: {error}"))),
        (None, None) => Err(SecretError::Missing(format!("DataIndex {name} has not been loaded yet"))),
    }
}

/// Whether the settings have an index whose first download has not ended.
fn is_loading(worker: &Worker, indexes: &States) -> bool {
    let was_tried = |name: &String| indexes.get(name).is_some_and(State::was_tried);
    worker.keyring().is_some_and(|keyring| !keyring.part.settings.indexes.keys().all(was_tried))
}

fn filled(paths: &[PathBuf]) -> Vec<PathBuf> {
    hookgate_manifest::files(paths).unwrap_or_default().into_iter().filter(|path| !is_empty(path)).collect()
}

fn is_empty(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.len() == 0)
}
