//! Groups and activity for a worker without an operator, from a file or from Anthropic's API.

use std::{collections::BTreeSet, future::pending, path::PathBuf, sync::Arc};

use hookgate_anthropic::{Client, Groups, Ours, follow_activity, follow_groups, read_groups};
use hookgate_bundle::GroupsPart;
use hookgate_crds::Mode;
use hookgate_manifest::Server;
use hookgate_policy::{SecretError, suggestion};
use tokio::sync::watch;

use crate::worker::Worker;

/// Where a worker without an operator learns about the organization.
#[derive(Default)]
pub struct Organization {
    /// A file of groups and their members, in place of those from Anthropic's API.
    pub groups_file: Option<PathBuf>,
    /// The key for that API, in place of the endpoint's `anthropic.apiKeyRef`.
    pub api_key: Option<String>,
    /// Its address, in place of the endpoint's `anthropic.url`.
    pub api_url: Option<String>,
}

/// The groups that are known, and where newer ones come from.
pub(super) struct Directory {
    file: Option<PathBuf>,
    client: Option<Client>,
    organization_id: Option<String>,
    /// The names that the files ask for.
    pub(super) wanted: watch::Sender<BTreeSet<String>>,
    pub(super) latest: watch::Sender<Groups>,
}

impl Directory {
    pub(super) fn new(options: Organization, server: &Server<'_>) -> Result<Self, String> {
        let spec = server.anthropic();
        let key = if options.api_key.is_some() { options.api_key } else { server.anthropic_key()? };
        let url = options.api_url.as_deref().or(spec.and_then(|spec| spec.url.as_deref()));
        let client = key.map(|key| Client::new(url, &key, spec.and_then(|spec| spec.ca_bundle.as_deref())));
        let directory = Self {
            file: options.groups_file,
            client: client.transpose().map_err(|error| format!("Anthropic's API: {error}"))?,
            organization_id: spec.and_then(|spec| spec.organization.clone()),
            wanted: watch::Sender::default(),
            latest: watch::Sender::default(),
        };
        directory.read_file().map(|()| directory)
    }

    pub(super) fn read_file(&self) -> Result<(), String> {
        let Some(path) = &self.file else { return Ok(()) };
        let text = std::fs::read_to_string(path).map_err(|error| error.to_string());
        let part = text.and_then(|text| read_groups(&text).map_err(|error| error.to_string()));
        let part = part.map_err(|error| format!("{}: {error}", path.display()))?;
        self.latest.send_replace(Groups { part, ..Groups::default() });
        Ok(())
    }

    /// The client, if groups come from it.
    pub(super) fn api(&self) -> Option<&Client> {
        self.client.as_ref().filter(|_| self.file.is_none())
    }

    /// Asks the API once, and says why any group that is wanted is still unknown.
    pub(super) async fn fetch(&self) -> Vec<String> {
        let wanted = self.wanted.borrow().clone();
        let Some(client) = self.api().filter(|_| !wanted.is_empty()) else { return Vec::new() };
        tracing::info!(groups = wanted.len(), "reading groups from Anthropic's API");
        self.latest.send_replace(client.groups(&wanted, &GroupsPart::default()).await);
        let errors = wanted.iter().filter_map(|name| self.check(name).err());
        errors.map(|(SecretError::Missing(why) | SecretError::Invalid(why))| why).collect()
    }

    /// Whether a rule that names this group can start.
    pub(super) fn check(&self, name: &str) -> Result<(), SecretError> {
        let Groups { part, refused, problem } = &*self.latest.borrow();
        if part.groups.keys().any(|known| known.to_lowercase() == name.to_lowercase()) {
            return Ok(());
        }
        Err(match (&self.file, &self.client, refused.get(name)) {
            (Some(path), ..) => {
                let hint = suggestion(name, part.groups.keys().map(String::as_str));
                let hint = hint.map(|known| format!("; did you mean {known:?}?")).unwrap_or_default();
                SecretError::Invalid(format!("{} has no group {name:?}{hint}", path.display()))
            }
            (None, None, _) => SecretError::Invalid(
                "groups need --groups FILE, or a key for Anthropic's API in HOOKGATE_ANTHROPIC_API_KEY".to_owned(),
            ),
            (.., Some(why)) => SecretError::Invalid(why.clone()),
            (.., None) => {
                let cause = problem.as_ref().map(|problem| format!(": {problem}")).unwrap_or_default();
                SecretError::Missing(format!("the group {name:?} has not been read yet{cause}"))
            }
        })
    }

    /// Whether a group is wanted that the API has not been asked about yet.
    pub(super) fn is_loading(&self) -> bool {
        let is_unread = |name: &String| matches!(self.check(name), Err(SecretError::Missing(_)));
        let has_failed = self.latest.borrow().problem.is_some();
        !has_failed && self.wanted.borrow().iter().any(is_unread)
    }

    /// Follows the API for ever, if there is a key for it.
    pub(super) async fn follow(self: Arc<Self>, worker: Arc<Worker>) {
        let groups = async {
            let Some(client) = self.api() else { return pending().await };
            let last = self.latest.borrow().part.clone();
            let publish = |groups: Groups| {
                if let Some(problem) = &groups.problem {
                    tracing::warn!("keeping the last good members of groups: {problem}");
                }
                self.latest.send_if_modified(|latest| std::mem::replace(latest, groups) != *latest);
            };
            follow_groups(client, last, self.wanted.subscribe(), publish).await
        };
        let activity = async {
            let Some(client) = &self.client else { return pending().await };
            let (database, endpoint) = (worker.recorder.database().and_then(Result::ok), worker.recorder.endpoint());
            follow_activity(client, self.organization_id.clone(), database, endpoint, || ours(&worker)).await
        };
        futures::future::join(groups, activity).await;
    }
}

fn ours(worker: &Worker) -> Ours {
    let (Some(keyring), Some(policy)) = (worker.keyring(), worker.policy()) else { return Ours::default() };
    let (keys, settings) = (&keyring.part.keys, &keyring.part.settings);
    Ours {
        deadline: settings.deadline.0,
        enforces: settings.mode == Mode::Enforce && policy.rules().any(|rule| rule.mode == Mode::Enforce),
        has_tool_rules: policy.has_tool_rules(),
        key_first_seen: keys.current.as_ref().and_then(|key| key.first_seen),
        last_frame: worker.metrics.last_frame(),
    }
}
