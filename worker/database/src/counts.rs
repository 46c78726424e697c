//! Hourly counts of the frames that leave no record in the database.

use std::collections::BTreeMap;

use jiff::Timestamp;

use crate::{
    Database, Error, Filter,
    sql::{Statement, indexable},
};

pub(crate) const HOUR_MS: i64 = 3_600_000;
/// A frame names its own application. Those beyond this many in an hour are counted as having none.
const MAX_APPLICATIONS: usize = 32;

/// Totals by hour and application, for the hours that are not yet saved for good.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Counts(BTreeMap<i64, BTreeMap<String, i64>>);

impl Counts {
    pub(crate) fn add(&mut self, time: Timestamp, application: &str) {
        let hour = self.0.entry(hour_of(time)).or_default();
        match hour.get_mut(indexable(application)) {
            Some(frames) => *frames += 1,
            None => {
                let application = if hour.len() < MAX_APPLICATIONS { indexable(application) } else { "" };
                *hour.entry(application.to_owned()).or_default() += 1;
            }
        }
    }

    /// Forgets the hours to which no frame can be added any more.
    pub(crate) fn forget_closed(&mut self, now: Timestamp) {
        self.0.retain(|hour, _| *hour >= hour_of(now) - HOUR_MS);
    }
}

pub(crate) fn hour_of(time: Timestamp) -> i64 {
    time.as_millisecond().div_euclid(HOUR_MS) * HOUR_MS
}

impl Database {
    pub(crate) async fn save_counts(&self, endpoint: &str, writer: &str, counts: &Counts) -> Result<(), Error> {
        for (&hour, applications) in &counts.0 {
            let rows = applications.iter().map(|(application, &frames)| {
                [endpoint.into(), hour.into(), application.as_str().into(), writer.into(), frames.into()]
            });
            let insert = "INSERT INTO frame_counts (endpoint, hour_ms, application, writer, frames) VALUES";
            let update = " ON CONFLICT (endpoint, hour_ms, application, writer)
                DO UPDATE SET frames = excluded.frames WHERE excluded.frames > frame_counts.frames";
            self.execute(Statement::new(insert, []).rows(rows).then(update, [])).await?;
        }
        Ok(())
    }

    /// How many frames left no record. Only the filter's endpoint, application and times apply.
    pub async fn ordinary_frames(&self, filter: &Filter) -> Result<i64, Error> {
        let filter = Filter { rule: None, effect: None, person: None, ..filter.clone() };
        let select = Statement::new("SELECT CAST(COALESCE(SUM(frames), 0) AS BIGINT) FROM frame_counts", []);
        Ok(self.fetch::<(i64,)>(filter.restrict(select)).await?.first().map_or(0, |row| row.0))
    }
}
