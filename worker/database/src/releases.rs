//! Offers of a release, and the releases that people have made of them.

use std::time::Duration;

use hookgate_policy::{Offer, ReleaseQuery, StoredReleases};
use jiff::Timestamp;

use crate::{
    Database, Error,
    sql::{Connection, Statement, Value, indexable},
};

/// Long enough to come back to a denial after a weekend.
const OFFER_LASTS_MS: i64 = 4 * 86_400_000;

impl Database {
    /// Keeps an offer that a denial is about to show.
    pub async fn save_offer(&self, endpoint: &str, offer: &Offer, now: Timestamp) -> Result<(), Error> {
        save_offer(&mut self.connect().await?, endpoint, offer, now).await
    }

    /// Stores a frame's new replies, and then looks up its items.
    pub async fn releases(
        &self,
        endpoint: &str,
        person: &str,
        query: &ReleaseQuery,
        now: Timestamp,
    ) -> Result<StoredReleases, Error> {
        let mut connection = self.connect().await?;
        let mut stored = StoredReleases::default();
        for acceptance in &query.acceptances {
            save_offer(&mut connection, endpoint, &acceptance.offer, now).await?;
            // The update changes nothing. It makes a reply that is stored already count as accepted.
            let accept = "INSERT INTO releases (endpoint, item, reply_id, expires_ms, reason, person)
                SELECT endpoint, item, ?, ? + duration_ms, ?, ? FROM offers
                WHERE endpoint = ? AND offer_id = ? AND expires_ms > ?
                ON CONFLICT (endpoint, item, reply_id) DO UPDATE SET reply_id = excluded.reply_id RETURNING 1";
            let (id, reason, offer) = (&*acceptance.id, &*acceptance.reason, &*acceptance.offer.id);
            let values = [
                id.into(),
                now.into(),
                reason.into(),
                indexable(person).into(),
                endpoint.into(),
                offer.into(),
                now.into(),
            ];
            if !connection.fetch::<()>(Statement::new(accept, values)).await?.is_empty() {
                stored.accepted.push(acceptance.id.clone());
            }
        }
        if !query.items.is_empty() {
            let select = "SELECT item, reason FROM releases WHERE endpoint = ? AND expires_ms > ? AND item IN (";
            let items = query.items.iter().map(|item| [item.as_str().into()]);
            let select = Statement::new(select, [endpoint.into(), now.into()]).rows(items);
            stored.released = connection.fetch(select.then(") ORDER BY expires_ms DESC", [])).await?;
        }
        Ok(stored)
    }
}

async fn save_offer(connection: &mut Connection, endpoint: &str, offer: &Offer, now: Timestamp) -> Result<(), Error> {
    if offer.items.is_empty() {
        return Ok(());
    }
    let expires = now.as_millisecond() + OFFER_LASTS_MS;
    let rows = offer.items.iter().map(|(item, duration)| {
        [endpoint.into(), offer.id.as_str().into(), item.as_str().into(), milliseconds(*duration), expires.into()]
    });
    let insert = Statement::new("INSERT INTO offers (endpoint, offer_id, item, duration_ms, expires_ms) VALUES", []);
    let renew = " ON CONFLICT (endpoint, offer_id, item)
        DO UPDATE SET duration_ms = excluded.duration_ms, expires_ms = excluded.expires_ms";
    connection.execute(insert.rows(rows).then(renew, [])).await
}

fn milliseconds(duration: Duration) -> Value {
    i64::try_from(duration.as_millis()).unwrap_or_default().into()
}
