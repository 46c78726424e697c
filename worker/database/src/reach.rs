//! How many people the rules reached, and whom most recently.

use hookgate_audit::record::Effect;
use jiff::Timestamp;

use crate::{
    Database, Error, Filter, effect_named,
    sql::{Statement, time},
};

/// What to break a count down by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dimension {
    /// Nothing but the effect. The key is empty.
    Total,
    /// The rule.
    Rule,
    /// The product in use.
    Application,
    /// The person.
    Person,
    /// Why a frame could not be judged.
    Cause,
    /// Steps of this many hours from the filter's start. The key is the step's number.
    Hours(i64),
    /// The host or recipient of a finding.
    Host,
    /// The tool of a finding.
    Tool,
    /// The file of a finding.
    File,
}

/// The matches that share a key and an effect.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reach {
    /// The value of the dimension.
    pub key: String,
    /// Absent for an error that did not deny.
    pub effect: Option<Effect>,
    /// Distinct people.
    pub people: i64,
    /// A frame counts once for each rule or finding.
    pub frames: i64,
    /// Over all keys and effects of one dimension of matches, these add up to the number of records.
    pub records: i64,
}

/// What one rule did to one person within one hour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Incident {
    /// When the last frame arrived.
    pub time: Timestamp,
    /// That frame's reference.
    pub reference_id: String,
    /// Who sent it.
    pub person: String,
    /// The product in use.
    pub application: String,
    /// Empty if no single rule is concerned.
    pub rule: String,
    /// Empty unless the frame could not be judged.
    pub cause: String,
    /// How many frames there were.
    pub frames: i64,
}

impl Database {
    /// Up to `limit` counts, those with the most people first. Hosts, tools, files and causes are never empty.
    pub async fn reach(&self, filter: &Filter, by: Dimension, limit: i64) -> Result<Vec<Reach>, Error> {
        // Grouping twice is several times faster than COUNT(DISTINCT), for which PostgreSQL always sorts.
        let outer = "SELECT CAST(name AS TEXT), effect, COUNT(NULLIF(person, '')), CAST(SUM(frames) AS BIGINT),
            CAST(SUM(records) AS BIGINT) FROM (SELECT ";
        let (name, table) = match by {
            Dimension::Total => ("''", "hourly_matches"),
            Dimension::Rule => ("rule", "hourly_matches"),
            Dimension::Application => ("application", "hourly_matches"),
            Dimension::Person => ("person", "hourly_matches"),
            Dimension::Cause => ("cause", "hourly_matches"),
            Dimension::Hours(_) => ("(hour_ms - ?) / ?", "hourly_matches"),
            Dimension::Host => ("host", "hourly_findings"),
            Dimension::Tool => ("tool", "hourly_findings"),
            Dimension::File => ("file", "hourly_findings"),
        };
        let steps = match by {
            Dimension::Hours(hours) => vec![filter.since.unwrap_or_default().into(), (hours.max(1) * 3_600_000).into()],
            _ => Vec::new(),
        };
        let select = Statement::new(outer, []).then(name, steps);
        let select = select.then(" AS name, effect, person, SUM(frames) AS frames, SUM(records) AS records FROM ", []);
        let mut select = filter.restrict(select.then(table, []));
        if matches!(by, Dimension::Cause | Dimension::Host | Dimension::Tool | Dimension::File) {
            select = select.then(" AND ", []).then(name, []).then(" <> ''", []);
        }
        let rest = " GROUP BY 3, 2, 1) AS people GROUP BY name, effect ORDER BY 3 DESC, 4 DESC, 1, 2 LIMIT ?";
        let rows = self.fetch::<(String, String, i64, i64, i64)>(select.then(rest, [limit.into()])).await?;
        let reach = |(key, name, people, frames, records): (_, String, _, _, _)| Reach {
            key,
            effect: effect_named(&name),
            people,
            frames,
            records,
        };
        Ok(rows.into_iter().map(reach).collect())
    }

    /// The latest `limit` incidents, the newest first.
    pub async fn incidents(&self, filter: &Filter, limit: i64) -> Result<Vec<Incident>, Error> {
        let select = "SELECT last_ms, reference_id, person, application, rule, cause, frames FROM hourly_matches";
        let select = filter.restrict(Statement::new(select, []));
        let select = select.then(" ORDER BY hour_ms DESC, last_ms DESC LIMIT ?", [limit.into()]);
        let rows = self.fetch::<(i64, String, String, String, String, String, i64)>(select).await?;
        let incident = |(last, reference_id, person, application, rule, cause, frames)| Incident {
            time: time(last),
            reference_id,
            person,
            application,
            rule,
            cause,
            frames,
        };
        Ok(rows.into_iter().map(incident).collect())
    }
}
