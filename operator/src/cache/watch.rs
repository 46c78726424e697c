//! A reflector for one kind, fed by one watch for each namespace that the operator serves.

use std::{convert::Infallible, fmt::Debug, hash::Hash, pin::pin, sync::Arc, time::Duration};

use backon::BackoffBuilder;
use futures::{Stream, StreamExt, channel::mpsc};
use kube::{
    Api, Resource,
    runtime::{
        reflector::{ObjectRef, Store, store::Writer},
        watcher::{self, Event},
    },
};
use parking_lot::Mutex;
use serde::de::DeserializeOwned;

use super::listings::{Listing, Listings};
use crate::{
    api::BACKOFF,
    metrics::Metrics,
    names::Key,
    signal::{Signal, Wake},
};

/// A watch is renewed this often, so one that hangs is noticed.
const WATCH_SECONDS: u32 = 60;
const LIST_TIMEOUT: Duration = Duration::from_secs(60);
const PAGE_SIZE: u32 = 200;
/// How often a kind that the cluster lacks is looked for.
const NOT_INSTALLED_INTERVAL: Duration = Duration::from_secs(5);

/// A type that the cache can hold.
pub(crate) trait Cached:
    Resource<DynamicType: Clone + Eq + Hash + Send + Sync> + Clone + Debug + DeserializeOwned + Send + Sync + 'static
{
    /// Whether the change could alter what runs, and not just a status.
    fn is_edit_of(&self, _before: &Self) -> bool {
        true
    }

    /// Drops what is large and never read.
    fn trim(&mut self) {
        self.meta_mut().managed_fields = None;
    }
}

/// What one watch asks for.
pub(super) struct Source<K> {
    pub api: Api<K>,
    pub config: watcher::Config,
    /// A cluster may lack the kind.
    pub is_optional: bool,
    /// Its number in [`Listings`].
    pub number: usize,
}

pub(crate) struct Watch<K: Cached> {
    pub store: Store<K>,
    /// Raised by creations, edits and deletions.
    pub edited: Signal,
    /// Raised by any change.
    pub touched: Signal,
    kind: K::DynamicType,
    writer: Mutex<Writer<K>>,
    subscribers: Mutex<Vec<mpsc::UnboundedSender<K>>>,
}

impl<K: Cached> Watch<K> {
    pub(super) fn new(kind: K::DynamicType) -> Self {
        let writer = Writer::new(kind.clone());
        let (edited, touched, subscribers) = Default::default();
        Self { store: writer.as_reader(), edited, touched, kind, writer: Mutex::new(writer), subscribers }
    }

    pub(crate) fn get(&self, key: &Key) -> Option<Arc<K>> {
        self.store.get(&ObjectRef::new_with(&key.name, self.kind.clone()).within(&key.namespace))
    }

    /// Returns once `known` has been edited or deleted.
    pub(crate) async fn until_edited(&self, known: &K) {
        let mut wake = Wake::on([&self.edited]);
        while self.get(&Key::of(known)).is_some_and(|object| !object.is_edit_of(known)) {
            wake.wait(Duration::MAX).await;
        }
    }

    /// For a `Controller`: each object that changes from now on, once the store shows the change.
    pub(crate) fn subscribe(&self) -> impl Stream<Item = watcher::Result<K>> + use<K> {
        let (sender, changes) = mpsc::unbounded();
        self.subscribers.lock().push(sender);
        let present: Vec<_> = self.store.state().into_iter().map(Arc::unwrap_or_clone).collect();
        futures::stream::iter(present).chain(changes).map(Ok)
    }

    /// Keeps the objects of one namespace, or of all, current.
    pub(super) async fn follow(&self, source: Source<K>, listings: &Listings, metrics: &Metrics) -> Infallible {
        let (kind, namespace) = (K::kind(&self.kind), source.api.namespace());
        let config = source.config.timeout(WATCH_SECONDS).page_size(PAGE_SIZE);
        let backoff = || BACKOFF.with_min_delay(Duration::from_millis(200)).build().zip(1..);
        let mut pauses = backoff();
        loop {
            let mut events = pin!(watcher::watcher(source.api.clone(), config.clone()));
            let mut list = None;
            loop {
                let patience = if list.is_some() { LIST_TIMEOUT } else { Duration::MAX };
                let Ok(Some(event)) = tokio::time::timeout(patience, events.next()).await else { break };
                match event.map(|event| event.modify(K::trim)) {
                    Ok(Event::Init) => list = Some(Vec::new()),
                    Ok(Event::InitApply(object)) => list.get_or_insert_default().push(object),
                    Ok(Event::InitDone) => {
                        pauses = backoff();
                        self.replace(namespace, list.take().unwrap_or_default());
                        listings.report(source.number, Listing::Done);
                    }
                    Ok(event) => {
                        pauses = backoff();
                        self.apply(&event);
                    }
                    Err(error) if source.is_optional && code(&error) == Some(404) => {
                        listings.report(source.number, Listing::NotInstalled);
                        self.replace(namespace, Vec::new());
                        tokio::time::sleep(NOT_INSTALLED_INTERVAL).await;
                        break;
                    }
                    // The watcher lists again by itself when its version has expired.
                    Err(watcher::Error::WatchError(status)) if status.code == 410 => {}
                    Err(error) => {
                        if code(&error) == Some(403) && namespace.is_some() {
                            listings.report(source.number, Listing::Forbidden);
                        }
                        metrics.watch_errors.get_or_create(&[("kind", kind.to_string())]).inc();
                        tracing::warn!(%kind, namespace, "{error}");
                        let (pause, failures): (_, u64) = pauses.next().unwrap_or_default();
                        tokio::time::sleep(pause).await;
                        // After etcd is restored, the version that it would resume from lies in the future.
                        if matches!(error, watcher::Error::WatchError(_)) || failures > 2 {
                            break;
                        }
                    }
                }
            }
        }
    }

    fn apply(&self, event: &Event<K>) {
        let (Event::Apply(object) | Event::Delete(object)) = event else { return };
        let before = self.get(&Key::of(object));
        self.writer.lock().apply_watcher_event(event);
        let is_update = matches!(event, Event::Apply(_));
        let is_edit = !is_update || before.as_ref().is_none_or(|before| object.is_edit_of(before));
        // The object as it was counts too, since the change may have been to its owner.
        self.announce(before.as_deref().into_iter().chain([object]), is_edit);
    }

    /// Swaps in a whole list at once, so that no reader sees half of it. Other namespaces keep their objects.
    fn replace(&self, namespace: Option<&str>, list: Vec<K>) {
        let mut writer = self.writer.lock();
        let is_replaced = |object: &Arc<K>| namespace.is_none() || object.meta().namespace.as_deref() == namespace;
        let (replaced, kept): (Vec<_>, Vec<_>) = self.store.state().into_iter().partition(is_replaced);
        writer.apply_watcher_event(&Event::Init);
        for object in kept.into_iter().map(Arc::unwrap_or_clone).chain(list.iter().cloned()) {
            writer.apply_watcher_event(&Event::InitApply(object));
        }
        writer.apply_watcher_event(&Event::InitDone);
        if !replaced.is_empty() || !list.is_empty() {
            self.announce(replaced.iter().map(Arc::as_ref).chain(&list), true);
        }
    }

    fn announce<'a>(&self, objects: impl Iterator<Item = &'a K>, is_edit: bool) {
        for object in objects {
            self.subscribers.lock().retain(|subscriber| subscriber.unbounded_send(object.clone()).is_ok());
        }
        if is_edit {
            self.edited.raise();
        }
        self.touched.raise();
    }
}

/// The HTTP status with which a list or a watch was refused.
fn code(error: &watcher::Error) -> Option<u16> {
    use watcher::Error::{InitialListFailed, WatchStartFailed};
    match error {
        InitialListFailed(kube::Error::Api(status)) | WatchStartFailed(kube::Error::Api(status)) => Some(status.code),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;
    use k8s_openapi::api::core::v1::ConfigMap;
    use serde_json::json;

    use super::*;

    impl Cached for ConfigMap {
        fn is_edit_of(&self, before: &Self) -> bool {
            self.data != before.data
        }
    }

    #[tokio::test]
    async fn only_an_edit_to_the_same_object_ends_the_wait_for_one() {
        let object = |name: &str, value: &str| -> ConfigMap {
            serde_json::from_value(json!({"metadata": {"namespace": "a", "name": name}, "data": {"k": value}})).unwrap()
        };
        let (watch, known) = (Watch::new(()), object("main", "old"));
        watch.apply(&Event::Apply(known.clone()));
        let mut edited = pin!(watch.until_edited(&known));
        for (change, is_edit) in
            [(known.clone(), false), (object("other", "new"), false), (object("main", "new"), true)]
        {
            watch.apply(&Event::Apply(change));
            assert_eq!(edited.as_mut().now_or_never().is_some(), is_edit);
        }
    }

    #[test]
    fn a_new_list_replaces_its_own_namespace_and_announces_what_it_lacks() {
        let object = |namespace: &str, name: &str| -> ConfigMap {
            serde_json::from_value(json!({"metadata": {"namespace": namespace, "name": name}})).unwrap()
        };
        let watch = Watch::new(());
        let mut changes = watch.subscribe();
        let mut announced = || std::iter::from_fn(|| changes.next().now_or_never()??.ok()).collect::<Vec<_>>();
        watch.replace(Some("a"), vec![object("a", "kept"), object("a", "gone")]);
        watch.replace(Some("b"), vec![object("b", "other")]);
        assert_eq!(announced().len(), 3);

        watch.replace(Some("a"), vec![object("a", "kept")]);
        let has = |(namespace, name)| watch.get(&Key::new(namespace, name)).is_some();
        assert_eq!([("a", "kept"), ("a", "gone"), ("b", "other")].map(has), [true, false, true]);
        assert!(announced().contains(&object("a", "gone")));
    }
}
