//! The parts of the bundle that a worker runs, wherever they came from.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use hookgate_bundle::{GroupsPart, KeysPart, RulesPart};
use hookgate_policy::Policy;
use hookgate_sync::{Content, Kind, Part};

use crate::{
    watch::{FileVersions, versions_of},
    worker::Worker,
};

pub(super) struct Parts {
    worker: Arc<Worker>,
    running: HashMap<Kind, Part>,
    /// What each mounted file held when it was last read.
    mounted: HashMap<Kind, Vec<u8>>,
    /// The versions of the groups' shard files, which are too large to read at each attempt to connect.
    mounted_shards: FileVersions,
}

impl Parts {
    pub(super) fn new(worker: Arc<Worker>) -> Self {
        Self { worker, running: HashMap::new(), mounted: HashMap::new(), mounted_shards: FileVersions::new() }
    }

    pub(super) fn running(&self) -> Vec<Part> {
        self.running.values().cloned().collect()
    }

    /// Runs a part from the operator, or says why the last one is kept.
    pub(super) async fn offer(&mut self, part: Part) -> Result<(), String> {
        let kind = part.kind();
        let result = match self.running.get(&kind) {
            Some(running) if running.version == part.version => Ok(()),
            Some(running) if !part.supersedes(running) => {
                Err(format!("this worker runs the later revision {}", running.sequence()))
            }
            _ => self.install(part).await,
        };
        self.note(kind, &result);
        result
    }

    /// Runs what has changed in the mounted bundle, unless that lags behind the stream.
    pub(super) async fn read_mount(&mut self, folder: &Path) {
        self.read_mounted_groups(folder).await;
        for (kind, file) in [(Kind::Keys, KeysPart::FILE), (Kind::Rules, RulesPart::FILE)] {
            let Ok(bytes) = tokio::fs::read(folder.join(file)).await else { continue };
            if self.mounted.get(&kind) == Some(&bytes) {
                continue;
            }
            let part = Part::from_stored(&bytes);
            self.mounted.insert(kind, bytes);
            // This does not count as a refused change. The operator will store the running part again, and since that
            // is not installed anew, nothing would clear the metric.
            if self.running.contains_key(&kind) && !part.as_ref().is_ok_and(Part::is_intact) {
                tracing::warn!(part = ?kind, "keeping the last good part, as the mounted one cannot be read");
                continue;
            }
            let result = match part {
                Ok(part) if self.running.get(&part.kind()).is_some_and(|running| !part.supersedes(running)) => continue,
                Ok(part) => self.install(part).await,
                Err(error) => Err(error.to_string()),
            };
            self.note(kind, &result);
        }
    }

    async fn read_mounted_groups(&mut self, folder: &Path) {
        let (folder, known) = (folder.to_owned(), self.mounted_shards.clone());
        let read = move || {
            let files = shard_files(&folder);
            let versions = Some(versions_of(&files)).filter(|versions| *versions != known)?;
            Some((versions, Part::from_shards(files.iter().filter_map(|file| fs::read(file).ok()))))
        };
        let Ok(Some((versions, part))) = tokio::task::spawn_blocking(read).await else { return };
        self.mounted_shards = versions;
        if let Some(part) = part.filter(|part| self.running.get(&Kind::Groups).is_none_or(|it| part.supersedes(it))) {
            let result = self.install(part).await;
            self.note(Kind::Groups, &result);
        }
    }

    async fn install(&mut self, part: Part) -> Result<(), String> {
        let worker = self.worker.clone();
        // Compiling a thousand rules must not hold up a connection thread.
        let install = move || -> Result<Part, String> {
            if part.kind() == Kind::Keys {
                worker.install_keys(part.open().map_err(|error| error.to_string())?)?;
            } else if part.kind() == Kind::Groups {
                worker.install_groups(&part.open().map_err(|error| error.to_string())?);
                // The payload can take megabytes, and only the version is needed from now on.
                return Ok(Part { payload: Default::default(), ..part });
            } else {
                let rules = part.open().map_err(|error| error.to_string())?;
                worker.install_policy(Policy::compile(&rules).map_err(|problem| problem.to_string())?);
            }
            Ok(part)
        };
        let part = tokio::task::spawn_blocking(install).await.map_err(|_| "the worker panicked on this part")??;
        self.running.insert(part.kind(), part);
        Ok(())
    }

    fn note(&self, kind: Kind, result: &Result<(), String>) {
        if let Err(refusal) = result {
            tracing::error!(part = ?kind, "keeping the last good part: {refusal}");
        }
        let mut supply = self.worker.supply.lock();
        match kind {
            Kind::Keys => supply.keys_refused = result.is_err(),
            Kind::Rules => supply.rules_refused = result.is_err(),
            Kind::Groups => supply.groups_refused = result.is_err(),
            Kind::Unspecified => {}
        }
    }
}

fn shard_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let shards = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(GroupsPart::FILE));
    shards.map(|entry| entry.path()).collect()
}
