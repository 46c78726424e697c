//! Removes a person: their own rows, and their name from everyone else's.

use std::{collections::BTreeSet, time::Duration};

use hookgate_audit::Record;

use crate::{
    Database, Error,
    mentions::Mentions,
    sql::{Connection, Statement, Value, indexable},
};

/// The search for a name reads every record.
const TIMEOUT: Duration = Duration::from_secs(3600);
/// The tables with a column `person`. Offers and conversations hold only keyed hashes, and expire.
const OWN: [&str; 4] = ["records", "releases", "hourly_matches", "hourly_findings"];
/// The columns whose text can name anyone: as a recipient, in a file's name or a reason, or in an exception.
const TEXTS: [(&str, &str, Eraser); 7] = [
    ("records", "record", Mentions::erase_from_json),
    ("releases", "reason", Mentions::erase_from_text),
    ("hourly_findings", "subject", Mentions::erase_from_subject),
    ("hourly_findings", "host", Mentions::erase_from_text),
    ("hourly_findings", "file", Mentions::erase_from_file_name),
    ("hourly_findings", "note", Mentions::erase_from_text),
    ("policies", "definition", Mentions::erase_from_json),
];

type Eraser = fn(&Mentions, &str) -> String;

/// How much of a person the database holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traces {
    /// The records of their frames.
    pub records: u64,
    /// What they have released.
    pub releases: u64,
    /// The hourly sums of their records.
    pub summaries: u64,
    /// The texts of others that name them.
    pub mentions: u64,
}

impl Database {
    /// Whether any record has a pseudonym in place of an address.
    pub async fn has_pseudonyms(&self) -> Result<bool, Error> {
        let select =
            r"SELECT 1 FROM records WHERE person LIKE 'person\_%' ESCAPE '\' AND person NOT LIKE '%@%' LIMIT 1";
        let mut connection = self.connect().await?.with_timeout(TIMEOUT);
        Ok(!connection.fetch::<()>(Statement::new(select, [])).await?.is_empty())
    }

    /// The actor ids in the latest records of these addresses or pseudonyms. A frame without an address is stored by id.
    pub async fn actor_ids(&self, names: &BTreeSet<String>) -> Result<BTreeSet<String>, Error> {
        let select = among(Statement::new("SELECT record FROM records WHERE person IN", []), names);
        let records = self.fetch::<(String,)>(select.then(" ORDER BY time_ms DESC LIMIT 5000", [])).await?;
        let id = |(line,): &(String,)| Some(serde_json::from_str::<Record<'_>>(line).ok()?.actor_id?.to_string());
        Ok(records.iter().filter_map(id).filter(|id| !id.is_empty()).collect())
    }

    /// What [`Self::erase`] would do. `names` are the person's address in lower case, pseudonyms and actor ids.
    pub async fn traces(&self, names: &BTreeSet<String>) -> Result<Traces, Error> {
        Ok(find(&mut self.connect().await?.with_timeout(TIMEOUT), names).await?.0)
    }

    /// Deletes the person's rows on every endpoint, and replaces their names elsewhere. It does all of that or nothing.
    pub async fn erase(&self, names: &BTreeSet<String>) -> Result<Traces, Error> {
        let mut connection = self.connect().await?.with_timeout(TIMEOUT);
        let is_postgres = connection.is_postgres();
        connection.begin().await?;
        let (traces, edits) = find(&mut connection, names).await?;
        for edit in edits {
            connection.execute(edit).await?;
        }
        // Otherwise a record that came late would count as a missed denial again.
        let late = "DELETE FROM activity WHERE reference_id IN (SELECT reference_id FROM records WHERE person IN";
        connection.execute(among(Statement::new(late, []), names).then(")", [])).await?;
        for table in OWN {
            connection.execute(own_rows("DELETE FROM ", table, names)).await?;
        }
        // Row-level security refuses nothing: it only hides the rows from a DELETE.
        if find(&mut connection, names).await?.0 != Traces::default() {
            let why =
                "rows remained, so nothing was erased; use the tables' owner, once the person has stopped sending";
            return Err(Error::Permission(why.to_owned()));
        }
        connection.commit().await?;
        if !is_postgres {
            // The write-ahead log still holds the old pages.
            self.connect().await?.script("PRAGMA wal_checkpoint(TRUNCATE)").await?;
        }
        Ok(traces)
    }
}

fn among(statement: Statement, names: &BTreeSet<String>) -> Statement {
    statement.then(" (", []).rows(names.iter().map(|name| [Value::from(indexable(name))])).then(")", [])
}

fn own_rows(verb: &'static str, table: &'static str, names: &BTreeSet<String>) -> Statement {
    among(Statement::new(verb, []).then(table, []).then(" WHERE person IN", []), names)
}

/// The person's traces, and the statements that take their names out of other rows.
async fn find(connection: &mut Connection, names: &BTreeSet<String>) -> Result<(Traces, Vec<Statement>), Error> {
    let mut counts = [0; OWN.len()];
    for (count, table) in counts.iter_mut().zip(OWN) {
        let rows = connection.fetch::<(i64,)>(own_rows("SELECT COUNT(*) FROM ", table, names)).await?;
        *count = rows.first().map_or(0, |(count,)| count.unsigned_abs());
    }

    // An id such as `user` would also be found in other words' places.
    let is_distinctive = |name: &&String| name.contains('@') || name.len() >= 8 && name.contains(char::is_numeric);
    let sought: Vec<_> = names.iter().filter(is_distinctive).map(String::as_str).collect();
    let mentions = sought.iter().map(|name| Mentions::of(name)).collect::<Result<Vec<_>, _>>()?;
    let mut edits = Vec::new();
    for (table, column, erase) in TEXTS {
        let mut select = Statement::new("SELECT DISTINCT ", []).then(column, []).then(" FROM ", []).then(table, []);
        select = select.then(" WHERE (FALSE", []);
        for name in &sought {
            select = select.then(" OR LOWER(", []).then(column, []).then(") LIKE ?", [pattern(name).as_str().into()]);
        }
        select = select.then(")", []);
        if OWN.contains(&table) {
            select = among(select.then(" AND person NOT IN", []), names);
        }
        for (text,) in connection.fetch::<(String,)>(select).await? {
            let erased = mentions.iter().fold(text.clone(), |text, mentions| erase(mentions, &text));
            edits.extend((erased != text).then(|| edit(table, column, &text, &erased)));
        }
    }
    let [records, releases, matches, findings] = counts;
    Ok((Traces { records, releases, summaries: matches + findings, mentions: edits.len() as u64 }, edits))
}

fn edit(table: &'static str, column: &'static str, before: &str, after: &str) -> Statement {
    let update = Statement::new("UPDATE ", []).then(table, []).then(" SET ", []).then(column, []);
    let update = update.then(" = ? WHERE ", [after.into()]).then(column, []).then(" = ?", [before.into()]);
    // The key spares a scan of all records for each of these.
    match serde_json::from_str::<Record<'_>>(before) {
        Ok(record) if table == "records" => update.then(" AND reference_id = ?", [(*record.reference_id).into()]),
        _ => update,
    }
}

/// Matches at least every spelling of the name. SQLite knows the letter case of ASCII only.
fn pattern(name: &str) -> String {
    let loose = |sign: char| if sign.is_ascii_alphanumeric() || ".-".contains(sign) { sign } else { '%' };
    format!("%{}%", name.chars().map(loose).collect::<String>().to_lowercase())
}
