//! How far each watch has come. Nothing may be concluded from an object's absence before its kind has been listed.

use parking_lot::Mutex;

use crate::signal::Signal;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Listing {
    Pending,
    /// Deleting a namespace deletes its Role too, and that must not keep a new leader from serving the others.
    Forbidden,
    /// The cluster lacks the kind's CustomResourceDefinition.
    NotInstalled,
    Done,
}

struct Entry {
    kind: String,
    namespace: Option<String>,
    listing: Listing,
}

#[derive(Default)]
pub(crate) struct Listings {
    entries: Mutex<Vec<Entry>>,
    pub changed: Signal,
}

impl Listings {
    /// Gives the number by which the watch reports.
    pub(super) fn register(&self, kind: &str, namespace: Option<&str>) -> usize {
        let mut entries = self.entries.lock();
        entries.push(Entry { kind: kind.into(), namespace: namespace.map(Into::into), listing: Listing::Pending });
        entries.len() - 1
    }

    pub(super) fn report(&self, watch: usize, listing: Listing) {
        let entry = &mut self.entries.lock()[watch];
        // What has been listed once stays in use while it cannot be listed again.
        let is_ignored = listing == Listing::Forbidden && entry.listing != Listing::Pending;
        if !is_ignored && std::mem::replace(&mut entry.listing, listing) != listing {
            self.changed.raise();
        }
    }

    pub(super) fn is_pending(&self) -> bool {
        self.any(Listing::Pending, |_| true)
    }

    /// Whether the cache may hold only part of this namespace.
    pub(crate) fn is_forbidden(&self, namespace: &str) -> bool {
        self.any(Listing::Forbidden, |entry| entry.namespace.as_deref() == Some(namespace))
    }

    pub(crate) fn is_installed(&self, kind: &str) -> bool {
        !self.any(Listing::NotInstalled, |entry| entry.kind == kind)
    }

    fn any(&self, listing: Listing, matches: impl Fn(&Entry) -> bool) -> bool {
        self.entries.lock().iter().any(|entry| entry.listing == listing && matches(entry))
    }
}
