//! Audit records.

use std::collections::HashSet;

use hookgate_audit::Record;
use jiff::Timestamp;

use crate::{
    Database, Error, Filter,
    rollup::Rollup,
    sql::{Statement, Value, indexable},
};

const ROWS_PER_STATEMENT: usize = 1000;
const ROWS_PER_READ: i64 = 5000;

impl Database {
    /// Stores records, each given as its line of JSON. One that is there already is left as it is.
    pub async fn insert_records(&self, lines: &[&[u8]]) -> Result<(), Error> {
        for lines in lines.chunks(ROWS_PER_STATEMENT) {
            let records = lines.iter().map(|line| parse(line)).collect::<Result<Vec<_>, _>>()?;
            let insert = "INSERT INTO records (reference_id, endpoint, time_ms, person, record) VALUES";
            let insert = Statement::new(insert, []).rows(records.iter().map(|(line, record)| row(line, record)));
            let insert = insert.then(" ON CONFLICT DO NOTHING RETURNING reference_id, endpoint", []);

            let mut connection = self.connect().await?;
            connection.begin().await?;
            let stored = connection.fetch::<(String, String)>(insert).await?;
            // Only what is new is added to the sums, so a retry counts nothing twice.
            let mut new: HashSet<_> = stored.iter().map(|(reference, endpoint)| (&**reference, &**endpoint)).collect();
            let mut rollup = Rollup::default();
            for (_, record) in &records {
                if new.remove(&(&*record.reference_id, record.endpoint.as_deref().unwrap_or_default())) {
                    rollup.add(record);
                }
            }
            rollup.save(&mut connection).await?;
            connection.commit().await?;
        }
        Ok(())
    }

    /// The line of JSON with this reference. If several endpoints saw the frame, it is the earliest.
    pub async fn record(&self, reference_id: &str) -> Result<Option<String>, Error> {
        self.record_of(None, reference_id).await
    }

    /// The same, among the records of one endpoint if one is given.
    pub async fn record_of(&self, endpoint: Option<&str>, reference_id: &str) -> Result<Option<String>, Error> {
        let select = Statement::new("SELECT record FROM records WHERE reference_id = ?", [reference_id.into()]);
        let select = select.then_some(" AND endpoint = ?", endpoint).then(" ORDER BY time_ms LIMIT 1", []);
        Ok(self.fetch::<(String,)>(select).await?.pop().map(|(record,)| record))
    }

    /// Calls `each` with the lines of the records of the filter's endpoint, person and times, the earliest first.
    pub async fn each_record<E: From<Error>>(
        &self,
        filter: &Filter,
        mut each: impl FnMut(&str) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut time, mut endpoint, mut reference) =
            (filter.since.unwrap_or(Timestamp::MIN).as_millisecond(), String::new(), String::new());
        loop {
            let select = "SELECT time_ms, endpoint, reference_id, record FROM records
                WHERE time_ms >= ? AND (time_ms > ? OR (endpoint, reference_id) > (?, ?))";
            let select = Statement::new(select, [time.into(), time.into(), (*endpoint).into(), (*reference).into()])
                .then_some(" AND time_ms < ?", filter.until)
                .then_some(" AND endpoint = ?", filter.endpoint.as_deref())
                .then_some(" AND person = ?", filter.person.as_deref().map(indexable))
                .then(" ORDER BY time_ms, endpoint, reference_id LIMIT ?", [ROWS_PER_READ.into()]);
            let mut rows = self.fetch::<(i64, String, String, String)>(select).await?;
            rows.iter().try_for_each(|row| each(&row.3))?;
            let Some(last) = rows.pop() else { return Ok(()) };
            (time, endpoint, reference, _) = last;
        }
    }
}

fn parse(line: &[u8]) -> Result<(&str, Record<'_>), Error> {
    let text = str::from_utf8(line).map_err(|_| Error::BadData("not UTF-8".to_owned()))?.trim_end();
    Ok((text, serde_json::from_str(text).map_err(|_| Error::BadData("not a record".to_owned()))?))
}

fn row(line: &str, record: &Record<'_>) -> [Value; 5] {
    [
        (*record.reference_id).into(),
        record.endpoint.as_deref().unwrap_or_default().into(),
        record.time.into(),
        indexable(&record.person().unwrap_or_default()).into(),
        line.into(),
    ]
}
