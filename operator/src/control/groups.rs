//! The groups part: storing what was polled, so that a new pod has it while no operator runs.

use std::sync::Arc;

use hookgate_bundle::GroupsPart;
use hookgate_sync::{Kind, Part};
use jiff::Timestamp;

use super::shards::Shards;
use crate::{
    anthropic::Wanted,
    bundle::version_after,
    endpoint::{Endpoint, StoredGroups},
    leadership::Leadership,
    not_ready::{NotReady, Reason},
    queue::compute,
    step::{Step, StepResult},
};

pub(super) struct StoreGroups<'a> {
    endpoint: &'a Endpoint,
    shards: Shards<'a>,
}

impl<'a> StoreGroups<'a> {
    pub(super) fn new(leadership: &'a Leadership, endpoint: &'a Endpoint) -> Self {
        Self { endpoint, shards: Shards::new(leadership, &endpoint.owner) }
    }

    /// What is published. At first that is what the shards hold. One that cannot be read is polled anew.
    async fn published(&self, stored: Option<Part>) -> Result<Arc<StoredGroups>, NotReady> {
        if let Some(published) = self.endpoint.groups.get() {
            return Ok(published);
        }
        let open = |part: Part| Some(StoredGroups { content: Arc::new(part.open().ok()?), part: Some(part) });
        let opened = Arc::new(compute(move || stored.and_then(open).unwrap_or_default()).await?);
        self.endpoint.groups.set(Some(opened.clone()));
        Ok(opened)
    }
}

impl Step for StoreGroups<'_> {
    const NAME: &'static str = "groups";

    async fn run(&mut self) -> StepResult {
        let (endpoint, stored) = (self.endpoint, self.shards.read().await?);
        let stored_sequence = stored.as_ref().map_or(0, Part::sequence);
        let published = self.published(stored).await?;
        let spec = endpoint.admission.get().and_then(|admission| admission.spec);
        let (Some(spec), Some(rules)) = (spec, endpoint.rules.get()) else { return Ok(None) };
        let needs = &rules.needs;
        endpoint.anthropic.wanted.set(Some(Wanted {
            names: needs.groups.clone(),
            stored: published.content.clone(),
            has_tool_rules: needs.has_tool_rules,
        }));
        if spec.anthropic.is_none() && needs.running_groups.is_empty() {
            endpoint.groups.set(Some(Arc::default()));
            return self.shards.delete_all().await.map(|()| None);
        }

        // A worker that is ahead of the store would never take the stored part, and may have groups that it has lost.
        let highest = endpoint.highest(Kind::Groups);
        let is_overtaken = highest > published.sequence();
        let is_complete = |next: &GroupsPart| {
            let mut in_use = needs.running_groups.iter().filter(|name| is_overtaken || published.has(name));
            in_use.all(|name| next.groups.contains_key(name))
        };
        let polled = endpoint.anthropic.groups.read(Clone::clone);
        let content = match polled.as_ref().map(|polled| &polled.part) {
            Some(polled) if *polled != *published.content && is_complete(polled) => Arc::new(polled.clone()),
            _ if is_overtaken && published.part.is_some() && is_complete(&published.content) => {
                published.content.clone()
            }
            _ => {
                if let Some(part) = published.part.as_ref().filter(|part| part.sequence() > stored_sequence) {
                    self.shards.write(part).await?;
                }
                return Ok(None);
            }
        };
        let latest = highest.max(stored_sequence).max(published.sequence());
        let (version, packing) = (version_after(&endpoint.owner, latest, Timestamp::now()), content.clone());
        let part = compute(move || Part::pack(version, &*packing)).await?.map_err(|error| {
            NotReady::stalled(Reason::GroupsTooLarge, format!("{error}; name fewer or smaller groups"))
                .and("The last members stay in use.")
        })?;
        self.shards.write(&part).await?;
        tracing::info!(sequence = part.sequence(), "published groups");
        endpoint.groups.set(Some(Arc::new(StoredGroups { part: Some(part), content })));
        Ok(None)
    }
}
