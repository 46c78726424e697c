//! Asks the database about a person's releases.

use hookgate_audit::person_of;
use hookgate_database::Recorder;
use hookgate_policy::Judgement;
use prometheus_client::{metrics::counter::Counter, registry::Registry};

use crate::{database::Wait, frame::AuthenticFrame, metrics};

pub(crate) struct Releases {
    unanswered: Counter,
}

impl Releases {
    pub(crate) fn new(registry: &mut Registry) -> Self {
        let help = "Questions about releases that the database did not answer in time";
        Self { unanswered: metrics::new(registry, "hookgate_release_lookups_failed", help) }
    }

    /// Stores the frame's new replies, applies the person's releases, and stores what the denial will offer.
    ///
    /// An ordinary frame has none of these, and returns at once. A release that cannot be looked up is not granted.
    pub(crate) async fn settle(
        &self,
        recorder: &Recorder,
        frame: &AuthenticFrame,
        judgement: &mut Judgement,
        wait: &mut Wait<'_>,
    ) {
        let Some(mut query) = judgement.release_query() else { return };
        let Some(Ok(database)) = recorder.database() else { return };
        let (endpoint, now, pseudonyms) =
            (recorder.endpoint().to_owned(), frame.time, frame.keyring.pseudonyms.as_ref());
        if let Some(pseudonyms) = pseudonyms {
            query.acceptances.iter_mut().for_each(|it| it.reason = pseudonyms.in_text(&it.reason).into_owned());
        }
        let settled = async {
            let stored = {
                let (database, endpoint, person) =
                    (database.clone(), endpoint.clone(), person_of(&judgement.envelope, pseudonyms));
                wait.on(async move { database.releases(&endpoint, &person, &query, now).await }).await?
            };
            judgement.apply_stored_releases(&stored);
            let Some(offer) = judgement.offer() else { return Some(()) };
            wait.on(async move { database.save_offer(&endpoint, &offer, now).await }).await
        };
        if settled.await.is_none() {
            self.unanswered.inc();
        }
    }
}
