//! The keys part: signing keys and settings.

use std::sync::Arc;

use hookgate_bundle::KeysPart;
use hookgate_policy::{KeysInput, resolve_keys};
use hookgate_sync::{Kind, Part, Version};
use jiff::Timestamp;

use super::{indexes::Indexes, rules::ROLLOUT_CHECK, store::BundleStore};
use crate::{
    cache::summarize,
    endpoint::{Admission, KEYS_STEP, KeysOutcome},
    not_ready::{NotReady, Reason},
    step::{Step, StepResult},
};

pub(super) struct ResolveKeys<'a>(pub &'a BundleStore<'a>);

impl Step for ResolveKeys<'_> {
    const NAME: &'static str = KEYS_STEP;

    async fn run(&mut self) -> StepResult {
        let (store, endpoint, cache) = (self.0, self.0.endpoint, &self.0.leadership.cache);
        let Some(Admission { generation, spec: Some(mut spec), rejection }) = endpoint.admission.get() else {
            return Ok(None);
        };
        let Some(bundle) = endpoint.bundle.get() else { return Ok(None) };
        // A mistake elsewhere in the spec must not keep a new key out.
        let newest = cache.endpoints.get(&endpoint.owner.key).and_then(|resource| resource.spec.clone().ok());
        if let Some(newest) = newest.filter(|_| rejection.is_some()) {
            Arc::make_mut(&mut spec).signing_secret_ref.clone_from(&newest.signing_secret_ref);
        }

        let (now, sightings) = (Timestamp::now(), endpoint.sightings.get());
        let published = bundle.open::<KeysPart>()?;
        let mut previous = published.clone();
        if let Some(previous) = &mut previous {
            for sighting in sightings.values() {
                let at = Timestamp::from_millisecond(sighting.at_millis).map_or(now, |at| at.min(now));
                previous.keys.observe(&sighting.fingerprint, at);
            }
        }

        // Looked up first: if it changes meanwhile, the SecretRef's status then waits for the next run.
        let namespace = &endpoint.owner.key.namespace;
        let source = cache.secrets.find(namespace, &spec.signing_secret_ref).ok();
        let last_indexes = published.as_ref().map(|part| part.settings.indexes.clone()).unwrap_or_default();
        let named = endpoint.rules.get().map(|rules| rules.needs.indexes.clone());
        // Keys never wait for rules, so the published indexes are kept until the rules have been resolved.
        let names = named.clone().unwrap_or_else(|| last_indexes.keys().cloned().collect());
        let indexes = Indexes::select(cache, &endpoint.owner.key, &names, &last_indexes);
        let mut resolution = {
            let secrets = &|namespace: &str, name: &str| cache.secrets.lookup(namespace, name);
            let input = KeysInput {
                namespace,
                spec: &spec,
                secrets,
                indexes: &indexes.specs,
                own_fingerprint_key: bundle.fingerprint_key(),
                now,
            };
            resolve_keys(&input, previous.as_ref())
        };
        let mut settings_problem =
            summarize(&resolution.settings_problems, Reason::AwaitingSecret, Reason::InvalidSecret);

        let (mut sequence, highest) = (bundle.sequence(Kind::Keys), endpoint.highest(Kind::Keys));
        if let Some(part) = &mut resolution.part {
            indexes.keep_last_good(&mut part.settings.indexes, &last_indexes);
            let (packed, too_large) = pack(part, published.as_ref(), bundle.next_version(Kind::Keys, highest, now))?;
            settings_problem = too_large.or(settings_problem);
            // A worker that is ahead of the store would never take the stored part.
            if Some(&*part) != published.as_ref() || highest > sequence {
                let base = std::mem::replace(&mut sequence, packed.sequence());
                store.commit(packed, base).await?;
                tracing::info!(sequence, "published keys and settings");
            }
        }

        let KeysPart { keys, settings } = resolution.part.unwrap_or_default();
        let index_room = named.map(|_| indexes.room);
        let indexes = indexes.outcomes(&resolution.index_problems, &settings.indexes);
        let awaits_room =
            indexes.values().filter_map(|it| it.problem.as_ref()).any(|why| why.reason == Reason::RollingOut);
        let former_room = endpoint.keys.get().and_then(|before| before.index_room);
        let meanwhile = match keys.current {
            Some(_) => "The last good key stays in use.",
            None => "Until there is a key, every frame gets 401.",
        };
        let key_problem =
            summarize(resolution.key_problem.as_slice(), Reason::AwaitingSigningSecret, Reason::InvalidSigningSecret);
        endpoint.keys.set(Some(Arc::new(KeysOutcome {
            generation,
            secret_ref: spec.signing_secret_ref.clone(),
            source,
            keys,
            sequence,
            key_problem: key_problem.map(|why| why.and(meanwhile)),
            settings_problem,
            window_problem: resolution.window_problem.map(|problem| problem.to_string()),
            indexes,
            index_room,
        })));
        if index_room != former_room {
            store.leadership.blueprint_changed.raise();
        }
        // A sighting counts once: the same key may become the current one again later.
        endpoint.sightings.update_if(|pending| {
            pending.retain(|pod, sighting| sightings.get(pod) != Some(sighting));
            false
        });
        let change =
            resolution.next_change.map(|at| at.duration_since(Timestamp::now()).try_into().unwrap_or_default());
        Ok(change.into_iter().chain(awaits_room.then_some(ROLLOUT_CHECK)).min())
    }
}

/// Falls back on the last good settings if the new ones are too large, so that a new key is still published.
fn pack(
    part: &mut KeysPart,
    published: Option<&KeysPart>,
    version: Version,
) -> Result<(Part, Option<NotReady>), NotReady> {
    let too_large =
        |error| NotReady::stalled(Reason::InvalidSpec, format!("{error}; shorten the sinks' certificates and tokens"));
    match (Part::pack(version.clone(), part), published) {
        (Ok(packed), _) => Ok((packed, None)),
        (Err(error), None) => Err(too_large(error)),
        (Err(error), Some(published)) => {
            part.settings = published.settings.clone();
            Ok((Part::pack(version, part).map_err(too_large)?, Some(too_large(error))))
        }
    }
}
