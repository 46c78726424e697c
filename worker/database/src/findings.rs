//! Values and commands, each summed up over all the frames that held it.

use std::collections::HashSet;

use hookgate_audit::record::Effect;
use jiff::Timestamp;

use crate::{
    Database, Error, Filter,
    sql::{Statement, time},
};

/// The newest page is nearly always among this many of the newest rows, however long the period is.
const RECENT_ROWS: i64 = 2000;
/// Longer lists are summed up in one pass, without picking their findings first.
const MAX_PICKED: i64 = 500;
const MAX_NAMES: i64 = 1000;

/// Which findings come first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FindingOrder {
    /// Those seen last.
    #[default]
    Latest,
    /// Those that the most people sent, and among them those of the latest hour.
    People,
}

/// Which rows to list.
#[derive(Clone, Copy, Debug, Default)]
pub struct Listing {
    /// Only the finding with this id.
    pub finding: Option<i64>,
    /// Whether each person and note gets a row of its own.
    pub by_person: bool,
    /// Which come first. Rows by person always start with the latest.
    pub order: FindingOrder,
    /// How many to skip.
    pub offset: i64,
    /// The most to give.
    pub limit: i64,
}

/// One value or command that one rule found. Its texts are those of its last frame, and may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FindingSummary {
    /// The same for every frame with this finding.
    pub id: i64,
    /// The rule, as `namespace/name`.
    pub rule: String,
    /// A detector or a command class. It is empty if the rule is about the request as a whole.
    pub detector: String,
    /// A value's fingerprint, its place in a data index, or a command's program.
    pub subject: String,
    /// The tool that was called.
    pub tool: String,
    /// A host or a recipient.
    pub host: String,
    /// Everything that came of it.
    pub effects: Vec<Effect>,
    /// The reason for a release, or the name of an exception.
    pub note: String,
    /// Who sent it last.
    pub person: String,
    /// How many people sent it.
    pub people: i64,
    /// One file that it was in.
    pub file: String,
    /// How many files it was in.
    pub files: i64,
    /// How many frames held it.
    pub frames: i64,
    /// When the first of them arrived.
    pub first: Timestamp,
    /// When the last one did.
    pub last: Timestamp,
    /// The last one's reference.
    pub reference_id: String,
}

type Row = (i64, i64, i64, i64, i64, i64, i64, String, String, String, String, String, String, String, String, String);

impl Database {
    /// The findings that the filter leaves. Their figures cover only the frames that it leaves.
    pub async fn findings(&self, filter: &Filter, listing: Listing) -> Result<Vec<FindingSummary>, Error> {
        let order = if listing.by_person { FindingOrder::Latest } else { listing.order };
        // Picking a page's findings needs few columns, and then only those findings need summing up. A page of rows by
        // person lies among as many of the latest findings as there are rows up to its end.
        let skipped = if listing.by_person { 0 } else { listing.offset };
        let count = listing.offset + listing.limit - skipped;
        let (picked, offset) = match listing.finding {
            Some(id) => (vec![id], listing.offset),
            None if count > MAX_PICKED => (Vec::new(), listing.offset),
            None => match self.pick(filter, order, skipped, count).await? {
                picked if picked.is_empty() => return Ok(Vec::new()),
                picked => (picked, listing.offset - skipped),
            },
        };
        let select = "SELECT id, people, files, total, effects, earliest, latest,
                rule, detector, subject, tool, host, note, person, some_file, reference_id
            FROM (SELECT finding AS id, COUNT(DISTINCT NULLIF(person_hash, 0)) AS people,
                COUNT(DISTINCT NULLIF(file_hash, 0)) AS files, MAX(file) AS some_file, CAST(SUM(records) AS BIGINT) AS total,
                MIN(first_ms) AS earliest, MAX(last_ms) AS latest, MAX(hour_ms) AS latest_hour,
                CAST(MAX(CASE effect WHEN 'enforced' THEN 1 ELSE 0 END) + MAX(CASE effect WHEN 'shadow' THEN 2 ELSE 0 END)
                    + MAX(CASE effect WHEN 'excepted' THEN 4 ELSE 0 END) + MAX(CASE effect WHEN 'released' THEN 8 ELSE 0 END)
                    AS BIGINT) AS effects";
        let [keys, groups, same_keys] = if listing.by_person {
            [", person_hash AS who, note AS why", ", person_hash, note", " AND person_hash = who AND note = why"]
        } else {
            [""; 3]
        };
        let order = match order {
            FindingOrder::Latest => " ORDER BY latest DESC, id",
            FindingOrder::People => " ORDER BY people DESC, latest_hour DESC, id",
        };
        let mut select = filter.restrict(Statement::new(select, []).then(keys, []).then(" FROM hourly_findings", []));
        if !picked.is_empty() {
            select = select.then(" AND finding IN", []).rows([picked.into_iter().map(Into::into)]);
        }
        let select = select.then(" GROUP BY finding", []).then(groups, []).then(order, []);
        let select = select.then(" LIMIT ? OFFSET ?", [listing.limit.into(), offset.into()]);
        let last_frame =
            ") AS sums JOIN hourly_findings ON finding = id AND hour_ms = latest_hour AND last_ms = latest";
        let select = filter.restrict(select.then(last_frame, []).then(same_keys, [])).then(order, []);

        let mut findings = Vec::from_iter(self.fetch::<Row>(select).await?.into_iter().map(summary));
        // The last frame has a row for each of its files.
        let mut seen = HashSet::new();
        findings.retain(|it| seen.insert((it.id, listing.by_person.then(|| (it.person.clone(), it.note.clone())))));
        Ok(findings)
    }

    async fn pick(&self, filter: &Filter, order: FindingOrder, skipped: i64, count: i64) -> Result<Vec<i64>, Error> {
        let ids = async |inner, rest, values: &[i64]| {
            let select = filter.restrict(Statement::new("SELECT finding FROM (", []).then(inner, []));
            let page = [count.into(), skipped.into()];
            let select = select.then(rest, values.iter().copied().map(Into::into)).then(" LIMIT ? OFFSET ?", page);
            Ok::<_, Error>(Vec::from_iter(self.fetch::<(i64,)>(select).await?.into_iter().map(|(id,)| id)))
        };
        if order == FindingOrder::People {
            // The inner order makes PostgreSQL read the primary key. It would otherwise hash every row, on disk.
            let rest = " GROUP BY finding, person_hash ORDER BY finding, person_hash) AS sent GROUP BY finding
                ORDER BY COUNT(NULLIF(person_hash, 0)) DESC, MAX(latest_hour) DESC, finding";
            return ids("SELECT finding, person_hash, MAX(hour_ms) AS latest_hour FROM hourly_findings", rest, &[])
                .await;
        }
        let inner = "SELECT finding, last_ms FROM hourly_findings";
        let among_recent = " ORDER BY hour_ms DESC, last_ms DESC, finding LIMIT ?) AS sent
            GROUP BY finding ORDER BY MAX(last_ms) DESC, finding";
        match ids(inner, among_recent, &[RECENT_ROWS]).await? {
            page if page.len() as i64 == count => Ok(page),
            _ => ids(inner, ") AS sent GROUP BY finding ORDER BY MAX(last_ms) DESC, finding", &[]).await,
        }
    }

    /// The rules that have findings, in the order of their names.
    pub async fn rules(&self, endpoint: Option<&str>) -> Result<Vec<String>, Error> {
        // Hops from name to name in the index, where `DISTINCT` would read every row.
        let select = "WITH RECURSIVE names (name) AS (SELECT CAST('' AS TEXT)
            UNION ALL SELECT (SELECT rule FROM hourly_findings WHERE rule > name";
        let select = Statement::new(select, []).then_some(" AND endpoint = ?", endpoint);
        self.names(select.then(" ORDER BY 1 LIMIT 1) FROM names WHERE name IS NOT NULL)", [])).await
    }

    /// The applications that have sent ordinary frames or have recent findings, in the order of their names.
    pub async fn applications(&self, endpoint: Option<&str>) -> Result<Vec<String>, Error> {
        let filter = Filter { endpoint: endpoint.map(str::to_owned), ..Filter::default() };
        let counted = filter.restrict(Statement::new("WITH names (name) AS (SELECT application FROM frame_counts", []));
        let both = counted.then(" UNION SELECT application FROM (SELECT application FROM hourly_findings", []);
        self.names(filter.restrict(both).then(" ORDER BY hour_ms DESC LIMIT ?) AS recent)", [RECENT_ROWS.into()])).await
    }

    /// Reads the table `names` that this `WITH` clause defines.
    async fn names(&self, with: Statement) -> Result<Vec<String>, Error> {
        let select = with.then(" SELECT name FROM names WHERE name <> '' ORDER BY name LIMIT ?", [MAX_NAMES.into()]);
        Ok(self.fetch::<(String,)>(select).await?.into_iter().map(|(name,)| name).collect())
    }
}

fn summary(row: Row) -> FindingSummary {
    let (
        id,
        people,
        files,
        frames,
        effects,
        first,
        last,
        rule,
        detector,
        subject,
        tool,
        host,
        note,
        person,
        file,
        reference_id,
    ) = row;
    let effects = Effect::ALL.into_iter().filter(|effect| effects >> (*effect as u8) & 1 == 1).collect();
    let (first, last) = (time(first), time(last));
    FindingSummary {
        id,
        rule,
        detector,
        subject,
        tool,
        host,
        effects,
        note,
        person,
        people,
        file,
        files,
        frames,
        first,
        last,
        reference_id,
    }
}
