//! What the leader's tasks share. Nothing in it outlives the leadership, so a new leader never acts on an old view.

use std::{collections::BTreeMap, sync::Arc};

use hookgate_policy::ValidationCache;
use tokio_util::sync::CancellationToken;

use crate::{
    api::Cluster,
    cache::{Cache, Revision},
    config::Config,
    endpoint::Endpoint,
    identity::Certificates,
    names::Key,
    not_ready::NotReady,
    queue::Queue,
    signal::{Latest, Signal},
};

pub(crate) struct Leadership {
    pub config: Arc<Config>,
    pub cluster: Cluster,
    pub cache: Cache,
    pub certificates: Latest<Arc<Certificates>>,
    pub endpoints: Latest<BTreeMap<Key, Arc<Endpoint>>>,
    /// Compiles rules.
    pub queue: Queue,
    pub validation_cache: ValidationCache,
    /// Whether each rule is valid by itself, whichever endpoints select it.
    pub validated: Latest<BTreeMap<Revision, Result<(), NotReady>>>,
    /// Raised when an endpoint's last good spec has first been read, or its pods need other room for indexes.
    pub blueprint_changed: Signal,
    /// Raised when anything that a status reports has changed.
    pub progress: Signal,
    pub ended: CancellationToken,
}

impl Leadership {
    pub(crate) fn new(
        config: Arc<Config>,
        cluster: Cluster,
        queue: Queue,
        cache: Cache,
        certificates: Certificates,
    ) -> Self {
        let progress = Signal::default();
        Self {
            config,
            cluster,
            cache,
            certificates: Latest::new(Arc::new(certificates), &progress),
            endpoints: Latest::new(BTreeMap::new(), &progress),
            queue,
            validation_cache: ValidationCache::default(),
            validated: Latest::new(BTreeMap::new(), &progress),
            blueprint_changed: Signal::default(),
            progress,
            ended: CancellationToken::new(),
        }
    }

    pub(crate) fn certificates(&self) -> Arc<Certificates> {
        self.certificates.read(Arc::clone)
    }

    pub(crate) fn endpoint(&self, key: &Key) -> Option<Arc<Endpoint>> {
        self.endpoints.read(|endpoints| endpoints.get(key).cloned())
    }
}
