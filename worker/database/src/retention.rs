//! Deletes what has outlived the endpoint's retention.

use jiff::Timestamp;

use crate::{Database, Error, sql::Statement};

/// Keeps each deletion short, so that it holds up no other write.
const ROWS_PER_DELETION: i64 = 2000;

impl Database {
    /// Deletes the endpoint's rows from before this time. Its history of policies names nobody, and stays.
    pub async fn expire(&self, endpoint: &str, before: Timestamp) -> Result<(), Error> {
        let records = "DELETE FROM records WHERE endpoint = ? AND reference_id IN (
                SELECT reference_id FROM records WHERE endpoint = ? AND time_ms < ? ORDER BY time_ms LIMIT ?
            ) RETURNING 1";
        let matches = "DELETE FROM hourly_matches WHERE endpoint = ? AND (hour_ms, variant) IN (
                SELECT hour_ms, variant FROM hourly_matches WHERE endpoint = ? AND hour_ms < ? LIMIT ?
            ) RETURNING 1";
        let findings =
            "DELETE FROM hourly_findings WHERE endpoint = ? AND (finding, person_hash, hour_ms, variant) IN (
                SELECT finding, person_hash, hour_ms, variant FROM hourly_findings
                WHERE endpoint = ? AND hour_ms < ? LIMIT ?
            ) RETURNING 1";
        let values = [endpoint.into(), endpoint.into(), before.into(), ROWS_PER_DELETION.into()];
        for delete in [matches, findings, records] {
            while !self.fetch::<()>(Statement::new(delete, values.clone())).await?.is_empty() {}
        }

        for delete in [
            "DELETE FROM activity WHERE endpoint = ? AND kind IN ('failed_open', 'missed_denial') AND time_ms < ?",
            "DELETE FROM frame_counts WHERE endpoint = ? AND hour_ms < ?",
            "DELETE FROM offers WHERE endpoint = ? AND expires_ms < ?",
            "DELETE FROM releases WHERE endpoint = ? AND expires_ms < ?",
        ] {
            self.execute(Statement::new(delete, [endpoint.into(), before.into()])).await?;
        }
        Ok(())
    }
}
