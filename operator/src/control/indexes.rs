//! The DataIndexes in the keys part. Pods first get room for an index, then its address, and last the rules that use it.

use std::collections::{BTreeMap, BTreeSet};

use hookgate_bundle::IndexSettings;
use hookgate_crds::DataIndexSpec;
use hookgate_policy::{Problem, check_index};

use crate::{
    cache::{Cache, summarize},
    endpoint::IndexOutcome,
    names::Key,
    not_ready::{NotReady, Reason},
};

type Published = BTreeMap<String, IndexSettings>;

/// The indexes that an endpoint's rules name.
pub(super) struct Indexes {
    /// Those whose present spec may be published.
    pub specs: BTreeMap<String, DataIndexSpec>,
    /// The bytes that all of them may take.
    pub room: u64,
    outcomes: BTreeMap<String, IndexOutcome>,
}

impl Indexes {
    pub(super) fn select(cache: &Cache, endpoint: &Key, names: &BTreeSet<String>, published: &Published) -> Self {
        let mut selected = Self { specs: BTreeMap::new(), room: 0, outcomes: BTreeMap::new() };
        for name in names {
            let resource = cache.data_indexes.get(&endpoint.sibling(name));
            let problem = match resource.as_ref().map(|resource| &resource.spec) {
                None => Some(NotReady::waiting(Reason::AwaitingIndex, "it does not exist in the endpoint's namespace")),
                Some(Err(problem)) => Some(NotReady::stalled(Reason::InvalidSpec, problem.to_string())),
                Some(Ok(spec)) => {
                    selected.specs.insert(name.clone(), DataIndexSpec::clone(spec));
                    None
                }
            };
            let valid = selected.specs.get(name).filter(|spec| check_index(spec).is_empty());
            let size = valid.and_then(DataIndexSpec::max_bytes).max(published.get(name).map(|it| it.max_size));
            selected.room = selected.room.saturating_add(size.unwrap_or_default());
            let revision = resource.map(|resource| resource.revision.clone());
            selected.outcomes.insert(name.clone(), IndexOutcome { revision, is_published: false, problem });
        }

        // A new index waits until every pod has room, since the download could get a pod evicted. A larger `maxSize` is
        // published at once, because new pods may need it to load the present build and turn ready.
        if cache.pods_of(endpoint).iter().filter_map(|pod| pod.serving_index_room()).any(|has| has < selected.room) {
            let is_new =
                |name: &String, spec: &mut DataIndexSpec| !published.contains_key(name) && check_index(spec).is_empty();
            for (name, _) in selected.specs.extract_if(.., is_new) {
                let why = format!("the pods of {endpoint} are being replaced by ones with room for it");
                selected.outcomes.entry(name).or_default().problem = Some(NotReady::waiting(Reason::RollingOut, why));
            }
        }
        selected
    }

    /// Adds the last good settings of each named index that `next` lacks, so that its rules outlive a deleted DataIndex.
    pub(super) fn keep_last_good(&self, next: &mut Published, published: &Published) {
        for (name, settings) in published.iter().filter(|(name, _)| self.outcomes.contains_key(*name)) {
            next.entry(name.clone()).or_insert_with(|| settings.clone());
        }
    }

    pub(super) fn outcomes(
        mut self,
        problems: &[(String, Problem)],
        next: &Published,
    ) -> BTreeMap<String, IndexOutcome> {
        for (name, outcome) in &mut self.outcomes {
            let own = Vec::from_iter(problems.iter().filter(|(of, _)| of == name).map(|(_, problem)| problem.clone()));
            outcome.problem = outcome.problem.take().or(summarize(&own, Reason::AwaitingSecret, Reason::InvalidSpec));
            outcome.is_published = next.contains_key(name);
        }
        self.outcomes
    }
}
