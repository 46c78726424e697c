//! Which database a worker uses, and how long a frame waits for it.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use hookgate_bundle::Settings;
use hookgate_crds::default_retention;
use hookgate_database::{Address, Error};
use tokio::{sync::Semaphore, time::timeout_at};

/// Which database a worker uses.
#[derive(Clone, Debug)]
pub enum DatabaseChoice {
    /// This one, or none, whatever the endpoint says.
    Fixed(Option<Address>),
    /// The endpoint's, or else this one.
    EndpointOr(Option<Address>),
}

impl DatabaseChoice {
    /// The database and its retention under these settings.
    pub(crate) fn under(&self, settings: &Settings) -> Option<(Address, Duration)> {
        let address = match (self, &settings.database) {
            (Self::EndpointOr(_), Some(own)) => {
                Address::Postgres { url: own.url.0.clone(), ca_bundle: own.ca_bundle.clone() }
            }
            (Self::Fixed(address) | Self::EndpointOr(address), _) => address.clone()?,
        };
        Some((address, settings.database.as_ref().map_or(default_retention(), |own| own.retention).0))
    }
}

/// The calls to the database that frames have begun.
pub(crate) struct Calls(Arc<Semaphore>);

impl Calls {
    pub(crate) fn new(most: usize) -> Self {
        Self(Arc::new(Semaphore::new(most)))
    }
}

/// How much longer one frame may wait for the database.
pub(crate) struct Wait<'a> {
    pub(crate) calls: &'a Calls,
    pub(crate) left: Duration,
    pub(crate) deadline: Instant,
}

impl Wait<'_> {
    /// The call goes on when the time is up. Dropping it would lose a write, and close a connection that is merely slow.
    ///
    /// It is spawned at once, since a future that held the call would make that of every request many kilobytes larger.
    pub(crate) fn on<T: Send + 'static>(
        &mut self,
        call: impl Future<Output = Result<T, Error>> + Send + 'static,
    ) -> impl Future<Output = Option<T>> {
        let started = Instant::now();
        let task = self.calls.0.clone().try_acquire_owned().map(|permit| {
            tokio::spawn(async move {
                let _permit = permit;
                call.await
            })
        });
        async move {
            let answer = timeout_at(self.deadline.min(started + self.left).into(), task.ok()?).await;
            self.left = self.left.saturating_sub(started.elapsed());
            answer.ok()?.ok()?.ok()
        }
    }
}
