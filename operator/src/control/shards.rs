//! The Secrets that hold the groups part. A write goes to the bank that does not hold the newest whole revision, so one
//! that is cut short loses nothing.

use std::sync::Arc;

use hookgate_sync::Part;
use k8s_openapi::{ByteString, api::core::v1::Secret};
use kube::{ResourceExt, api::DynamicObject};

use super::apply::delete;
use crate::{
    bundle::is_of,
    children::{ChildKind, live::check_owner},
    leadership::Leadership,
    names::{Owner, shard_files},
    not_ready::NotReady,
};

pub(super) struct Shards<'a> {
    leadership: &'a Leadership,
    owner: &'a Owner,
    /// The versions that the watch showed at the last read. `None` after a write.
    read_at: Option<Vec<Option<String>>>,
    /// The newest whole revision, and its bank.
    newest: Option<(usize, Part)>,
}

/// Whether any shard exists.
pub(super) fn exist(leadership: &Leadership, owner: &Owner) -> bool {
    !Shards::new(leadership, owner).watched(shard_files().as_flattened()).is_empty()
}

impl<'a> Shards<'a> {
    pub(super) fn new(leadership: &'a Leadership, owner: &'a Owner) -> Self {
        Self { leadership, owner, read_at: Some(Vec::new()), newest: None }
    }

    /// The newest whole revision. The API server is asked only if a shard has changed.
    pub(super) async fn read(&mut self) -> Result<Option<Part>, NotReady> {
        let watched = self.watched(shard_files().as_flattened());
        let versions = Some(watched.iter().map(|shard| shard.resource_version()).collect());
        if self.read_at != versions {
            let mut whole = Vec::new();
            for (bank, files) in shard_files().iter().enumerate() {
                let mut shards = Vec::new();
                for file in files {
                    shards.extend(self.fetch(file).await?.and_then(|secret| Some(secret.data?.remove(file)?.0)));
                }
                whole.extend(Part::from_shards(shards).filter(|part| is_of(self.owner, part)).map(|part| (bank, part)));
            }
            (self.newest, self.read_at) = (whole.into_iter().max_by_key(|(_, part)| part.sequence()), versions);
        }
        Ok(self.newest.as_ref().map(|(_, part)| part.clone()))
    }

    /// To be called after [`Self::read`].
    pub(super) async fn write(&mut self, part: &Part) -> Result<(), NotReady> {
        self.read_at = None;
        let files = &shard_files()[self.newest.as_ref().map_or(0, |(bank, _)| 1 - bank)];
        let shards = part.to_shards();
        let spare = files.get(shards.len()..).unwrap_or_default();
        for (file, bytes) in files.iter().zip(shards) {
            let mut metadata = self.owner.child_metadata(&self.owner.shard_secret(file).name);
            metadata.resource_version = self.fetch(file).await?.and_then(|secret| secret.resource_version());
            let data = Some([(file.clone(), ByteString(bytes))].into());
            self.leadership.cluster.put(&Secret { metadata, data, ..Secret::default() }).await?;
        }
        self.delete(spare).await
    }

    pub(super) async fn delete_all(&self) -> Result<(), NotReady> {
        self.delete(shard_files().as_flattened()).await
    }

    async fn delete(&self, files: &[String]) -> Result<(), NotReady> {
        for shard in self.watched(files) {
            delete(&self.leadership.cluster, self.owner, ChildKind::SECRET, &shard).await?;
        }
        Ok(())
    }

    async fn fetch(&self, file: &str) -> Result<Option<Secret>, NotReady> {
        let secret: Option<Secret> = self.leadership.cluster.get(&self.owner.shard_secret(file)).await?;
        secret.iter().try_for_each(|secret| check_owner(ChildKind::SECRET, &secret.metadata, self.owner))?;
        Ok(secret)
    }

    fn watched(&self, files: &[String]) -> Vec<Arc<DynamicObject>> {
        let (cache, owner) = (&self.leadership.cache, self.owner);
        files.iter().filter_map(|file| cache.child(owner, ChildKind::SECRET, &owner.shard_secret(file).name)).collect()
    }
}
