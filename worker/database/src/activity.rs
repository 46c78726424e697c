//! What Anthropic's activity feed has said: when inspection was off, and what passed unread. It names nobody.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use jiff::Timestamp;

use crate::{
    Database, Error,
    sql::{Statement, indexable, time},
};

const ROWS_PER_STATEMENT: usize = 1000;

/// One activity.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ActivityRow {
    /// The same whenever it is read.
    pub id: String,
    /// When it happened.
    pub time: Timestamp,
    /// What happened.
    pub kind: ActivityKind,
    /// A missed denial's reference, or else empty.
    pub reference_id: String,
}

/// What happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActivityKind {
    /// Settings were saved under which requests are inspected.
    TurnedOn,
    /// The hook was disabled, deleted or set to 0%.
    TurnedOff,
    /// The circuit breaker tripped.
    Tripped,
    /// It was reset, or was seen to be closed.
    Recovered,
    /// A request passed unread.
    FailedOpen,
    /// Anthropic recorded a denial that has no record here.
    MissedDenial,
}

impl ActivityKind {
    fn name(self) -> &'static str {
        match self {
            Self::TurnedOn => "turned_on",
            Self::TurnedOff => "turned_off",
            Self::Tripped => "tripped",
            Self::Recovered => "recovered",
            Self::FailedOpen => "failed_open",
            Self::MissedDenial => "missed_denial",
        }
    }
}

/// How complete inspection was in a period, by Anthropic's account.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Inspection {
    /// When it was off, earliest first. Anthropic counts no requests then.
    pub gaps: Vec<Gap>,
    /// The requests that passed unread while it was on.
    pub failed_open: i64,
    /// The denials that Anthropic recorded and we did not.
    pub missed_denials: i64,
}

/// A time in which nothing was inspected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gap {
    /// When it began, which may be before the period.
    pub from: Timestamp,
    /// When it ended, if it has.
    pub until: Option<Timestamp>,
    /// Why.
    pub cause: GapCause,
}

/// Why nothing was inspected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GapCause {
    /// The circuit breaker was tripped.
    Tripped,
    /// The hook was turned off.
    TurnedOff,
}

impl fmt::Display for GapCause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Tripped => "the circuit breaker was tripped",
            Self::TurnedOff => "the hook was turned off at Anthropic",
        })
    }
}

impl Database {
    /// Stores activities. One that is there already is left as it is.
    pub async fn insert_activity(&self, endpoint: &str, rows: &[ActivityRow]) -> Result<(), Error> {
        for rows in rows.chunks(ROWS_PER_STATEMENT) {
            let rows = rows.iter().map(|ActivityRow { id, time, kind, reference_id }| {
                let (id, reference_id) = (indexable(id), indexable(reference_id));
                [endpoint.into(), id.into(), (*time).into(), kind.name().into(), reference_id.into()]
            });
            let insert = Statement::new("INSERT INTO activity (endpoint, id, time_ms, kind, reference_id) VALUES", []);
            self.execute(insert.rows(rows).then(" ON CONFLICT DO NOTHING", [])).await?;
        }
        Ok(())
    }

    /// Notes that the activity before this time has been stored.
    pub async fn save_activity_position(&self, endpoint: &str, position: Timestamp) -> Result<(), Error> {
        let save = "INSERT INTO activity_positions (endpoint, position_us) VALUES (?, ?)
            ON CONFLICT (endpoint) DO UPDATE SET position_us = excluded.position_us";
        self.execute(Statement::new(save, [endpoint.into(), position.as_microsecond().into()])).await
    }

    /// The position that was last saved.
    pub async fn activity_position(&self, endpoint: &str) -> Result<Option<Timestamp>, Error> {
        let select = Statement::new("SELECT position_us FROM activity_positions WHERE endpoint = ?", [endpoint.into()]);
        Ok(self.fetch::<(i64,)>(select).await?.pop().and_then(|(position,)| Timestamp::from_microsecond(position).ok()))
    }

    /// Those of these references that have a record, on any endpoint.
    pub async fn recorded(&self, references: &[&str]) -> Result<BTreeSet<String>, Error> {
        let mut recorded = BTreeSet::new();
        for references in references.chunks(ROWS_PER_STATEMENT) {
            let select = Statement::new("SELECT reference_id FROM records WHERE reference_id IN (", []);
            let select = select.rows(references.iter().map(|reference| [(*reference).into()])).then(")", []);
            recorded.extend(self.fetch::<(String,)>(select).await?.into_iter().map(|(reference,)| reference));
        }
        Ok(recorded)
    }

    /// How complete inspection was, on one endpoint or on all. `None` if the feed has never been read.
    pub async fn inspection(
        &self,
        endpoint: Option<&str>,
        from: Timestamp,
        until: Timestamp,
    ) -> Result<Option<Inspection>, Error> {
        let narrowed = |statement: Statement| match endpoint {
            Some(endpoint) => statement.then(" AND endpoint = ?", [endpoint.into()]),
            None => statement,
        };
        let connected = narrowed(Statement::new("SELECT 1 FROM activity_positions WHERE TRUE", []));
        if self.fetch::<()>(connected).await?.is_empty() {
            return Ok(None);
        }
        let changes = "SELECT endpoint, kind, time_ms FROM activity
            WHERE kind IN ('turned_on', 'turned_off', 'tripped', 'recovered')";
        let changes = self.fetch(narrowed(Statement::new(changes, [])).then(" ORDER BY time_ms, id", [])).await?;
        let mut gaps = gaps(&changes);
        gaps.retain(|gap| gap.from < until && gap.until.is_none_or(|end| end > from));

        // A record may have come after its denial was found to be missing.
        let counts = "SELECT kind, COUNT(*) FROM activity
            WHERE kind IN ('failed_open', 'missed_denial') AND time_ms >= ? AND time_ms < ? AND (reference_id = ''
                OR NOT EXISTS (SELECT 1 FROM records WHERE records.reference_id = activity.reference_id))";
        let counts = narrowed(Statement::new(counts, [from.into(), until.into()])).then(" GROUP BY kind", []);
        let counts: BTreeMap<String, i64> = self.fetch(counts).await?.into_iter().collect();
        let count = |kind: ActivityKind| counts.get(kind.name()).copied().unwrap_or_default();
        let (failed_open, missed_denials) = (count(ActivityKind::FailedOpen), count(ActivityKind::MissedDenial));
        Ok(Some(Inspection { gaps, failed_open, missed_denials }))
    }
}

/// Pairs each start with the next end of the same cause and endpoint.
fn gaps(changes: &[(String, String, i64)]) -> Vec<Gap> {
    let causes = [
        (GapCause::Tripped, ActivityKind::Tripped, ActivityKind::Recovered),
        (GapCause::TurnedOff, ActivityKind::TurnedOff, ActivityKind::TurnedOn),
    ];
    let mut gaps = Vec::new();
    for (cause, start, end) in causes {
        let mut open = BTreeMap::new();
        for (endpoint, kind, at) in changes {
            if kind == start.name() {
                open.entry(endpoint).or_insert(time(*at));
            } else if kind == end.name() {
                gaps.extend(open.remove(endpoint).map(|from| Gap { from, until: Some(time(*at)), cause }));
            }
        }
        gaps.extend(open.into_values().map(|from| Gap { from, until: None, cause }));
    }
    gaps.sort_by_key(|gap| gap.from);
    gaps
}
