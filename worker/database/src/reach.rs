//! Whom and what the rules matched most often, and whom most recently.

use hookgate_audit::record::Effect;
use jiff::Timestamp;

use crate::{
    Database, Error, Filter, effect_named,
    sql::{Statement, time},
};

/// What to rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dimension {
    /// The people.
    Person,
    /// The hosts and recipients of findings.
    Host,
    /// Their tools.
    Tool,
    /// Their files.
    File,
}

/// The matches that share a key and an effect.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reach {
    /// What they share.
    pub key: String,
    /// Absent for an error that did not deny.
    pub effect: Option<Effect>,
    /// Distinct people.
    pub people: i64,
    /// A frame counts once for each rule or finding.
    pub frames: i64,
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
    /// Up to `limit` counts, those with the most people and then the most frames first. No key is empty.
    pub async fn commonest(&self, filter: &Filter, of: Dimension, limit: i64) -> Result<Vec<Reach>, Error> {
        let of_matches = ", effect, CAST(1 AS BIGINT), CAST(SUM(frames) AS BIGINT) FROM hourly_matches";
        let of_findings =
            ", effect, COUNT(DISTINCT NULLIF(person_hash, 0)), CAST(SUM(records) AS BIGINT) FROM hourly_findings";
        let (name, sums, groups) = match of {
            Dimension::Person => ("SELECT person", of_matches, " AND person <> '' GROUP BY person"),
            Dimension::Host => ("SELECT host", of_findings, " AND host <> '' GROUP BY host"),
            Dimension::Tool => ("SELECT tool", of_findings, " AND tool <> '' GROUP BY tool"),
            Dimension::File => ("SELECT MAX(file)", of_findings, " AND file <> '' GROUP BY file_hash"),
        };
        let select = filter.restrict(Statement::new(name, []).then(sums, [])).then(groups, []);
        let select = select.then(", effect ORDER BY 3 DESC, 4 DESC, 1, 2 LIMIT ?", [limit.into()]);
        let rows = self.fetch::<(String, String, i64, i64)>(select).await?;
        Ok(rows
            .into_iter()
            .map(|(key, name, people, frames)| Reach { key, effect: effect_named(&name), people, frames })
            .collect())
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
