//! Which policy ran when.

use std::collections::HashMap;

use jiff::Timestamp;

use crate::{
    Database, Error, Filter,
    sql::{Statement, time},
};

/// A policy, as auditors read it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredPolicy {
    /// Covers the rules, their lists and the exceptions.
    pub state_digest: String,
    /// Covers the rules alone.
    pub policy_digest: String,
    /// Its rules, exceptions and list versions, as JSON.
    pub definition: String,
}

/// A policy, and a time in which it ran.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PolicyRun {
    /// The HookEndpoint, as `namespace/name`.
    pub endpoint: String,
    /// Covers the rules, their lists and the exceptions.
    pub state_digest: String,
    /// Covers the rules alone.
    pub policy_digest: String,
    /// When it began.
    pub from: Timestamp,
    /// When it was last known to run.
    pub until: Timestamp,
}

impl Database {
    pub(crate) async fn save_policy(&self, endpoint: &str, policy: &StoredPolicy) -> Result<(), Error> {
        // Asked every few seconds, in case the database was emptied. The definition may be large, so it is sent only once.
        let select = "SELECT 1 FROM policies WHERE endpoint = ? AND state_digest = ?";
        let key = [endpoint, &policy.state_digest].map(Into::into);
        if !self.fetch::<()>(Statement::new(select, key)).await?.is_empty() {
            return Ok(());
        }
        let row = [endpoint, &policy.state_digest, &policy.policy_digest, &policy.definition].map(Into::into);
        let insert = "INSERT INTO policies (endpoint, state_digest, policy_digest, definition) VALUES (?, ?, ?, ?)
            ON CONFLICT DO NOTHING";
        self.execute(Statement::new(insert, row)).await
    }

    pub(crate) async fn save_policy_run(
        &self,
        endpoint: &str,
        writer: &str,
        state_digest: &str,
        [from, until]: [Timestamp; 2],
    ) -> Result<(), Error> {
        let upsert =
            "INSERT INTO policy_runs (endpoint, from_ms, writer, state_digest, until_ms) VALUES (?, ?, ?, ?, ?)
            ON CONFLICT (endpoint, from_ms, writer, state_digest) DO UPDATE SET until_ms = excluded.until_ms";
        let row = [endpoint.into(), from.into(), writer.into(), state_digest.into(), until.into()];
        self.execute(Statement::new(upsert, row)).await
    }

    /// What ran at some time between the filter's two, on its endpoint or on all, the earliest first.
    pub async fn policy_runs(&self, filter: &Filter) -> Result<Vec<PolicyRun>, Error> {
        let select = "SELECT runs.endpoint, runs.state_digest, policy_digest, from_ms, until_ms
            FROM policy_runs AS runs JOIN policies
            ON policies.endpoint = runs.endpoint AND policies.state_digest = runs.state_digest";
        let select = Statement::new(select, [])
            .then(" WHERE TRUE", [])
            .then_some(" AND until_ms >= ?", filter.since)
            .then_some(" AND from_ms < ?", filter.until)
            .then_some(" AND runs.endpoint = ?", filter.endpoint.as_deref())
            .then(" ORDER BY from_ms, until_ms", []);
        let mut runs: Vec<PolicyRun> = Vec::new();
        let mut latest = HashMap::new();
        // Each worker notes its own times. Those that overlap are one run.
        for (endpoint, state_digest, policy_digest, from, until) in
            self.fetch::<(String, String, String, i64, i64)>(select).await?
        {
            let (from, until) = (time(from), time(until));
            let index = latest.entry((endpoint.clone(), state_digest.clone())).or_insert(runs.len());
            match runs.get_mut(*index) {
                Some(run) if from <= run.until => run.until = run.until.max(until),
                _ => {
                    *index = runs.len();
                    runs.push(PolicyRun { endpoint, state_digest, policy_digest, from, until });
                }
            }
        }
        Ok(runs)
    }

    /// The last run of each endpoint, or of this one.
    pub async fn latest_policy_runs(&self, endpoint: Option<&str>) -> Result<Vec<PolicyRun>, Error> {
        let select = Statement::new("SELECT endpoint, MAX(until_ms) FROM policy_runs", []);
        let select = select.then_some(" WHERE endpoint = ?", endpoint).then(" GROUP BY endpoint ORDER BY 2 DESC", []);
        let mut runs = Vec::new();
        for (endpoint, until) in self.fetch::<(String, i64)>(select).await? {
            let filter = Filter { endpoint: Some(endpoint), since: Some(time(until)), ..Filter::default() };
            runs.extend(self.policy_runs(&filter).await?.pop());
        }
        Ok(runs)
    }

    /// The rules, exceptions and list versions of a policy, as JSON.
    pub async fn policy_definition(&self, endpoint: &str, state_digest: &str) -> Result<Option<String>, Error> {
        let select = "SELECT definition FROM policies WHERE endpoint = ? AND state_digest = ?";
        let mut rows = self.fetch::<(String,)>(Statement::new(select, [endpoint.into(), state_digest.into()])).await?;
        Ok(rows.pop().map(|(definition,)| definition))
    }
}
