//! Adds new records to the hourly sums that the console reads.

use std::collections::{BTreeMap, HashSet};

use hookgate_audit::record::{Effect, Finding, Record};

use crate::{
    Error,
    counts::hour_of,
    sightings,
    sql::{Connection, Statement, Value, indexable},
};

const ROWS_PER_STATEMENT: usize = 1000;

/// What some records add to `hourly_matches` and `hourly_findings`.
///
/// Rows are kept in the order of their keys. Replicas therefore lock them in the same order, and cannot deadlock.
#[derive(Default)]
pub(crate) struct Rollup {
    matches: BTreeMap<[i64; 2], Sum>,
    findings: BTreeMap<[i64; 5], Sum>,
}

#[derive(Default)]
struct Sum {
    texts: Vec<Value>,
    frames: i64,
    records: i64,
    first_ms: i64,
    last_ms: i64,
    reference_id: String,
}

impl Rollup {
    pub(crate) fn add(&mut self, record: &Record<'_>) {
        let (hour, person) = (hour_of(record.time), record.person().unwrap_or_default());
        let [endpoint, application] = [&record.endpoint, &record.application].map(|it| it.as_deref().unwrap_or(""));
        let (person, application) = (indexable(&person), indexable(application));

        for (index, [rule, effect, cause]) in outcomes(record).into_iter().enumerate() {
            let texts = [endpoint, person, application, rule, effect, cause];
            self.matches.entry([hour, hash(&texts)]).or_default().add(&texts, record, index == 0);
        }

        let person_hash = hash_or_zero(person);
        let (mut rows, mut findings) = (HashSet::new(), HashSet::new());
        for found in &record.matches {
            for (finding, effect, note) in sightings(found) {
                let (rule, described) = (&*found.rule, finding.map(Described::of).unwrap_or_default());
                let Described { detector, subject, tool, host, file, is_value } = described;
                // A value is the same wherever it turns up. A command is told by its tool and its host too.
                let [own_tool, own_host] = if is_value { ["", ""] } else { [tool, host] };
                let id = hash(&[rule, detector, &subject, own_tool, own_host]);
                let texts =
                    [endpoint, person, application, rule, effect.name(), detector, &subject, tool, host, file, note];
                let key = [id, person_hash, hash_or_zero(file), hour, hash(&texts)];
                if rows.insert(key) {
                    self.findings.entry(key).or_default().add(&texts, record, findings.insert((id, effect.name())));
                }
            }
        }
    }

    pub(crate) async fn save(self, connection: &mut Connection) -> Result<(), Error> {
        let insert = "INSERT INTO hourly_matches AS earlier (hour_ms, variant, endpoint, person, application, rule,
            effect, cause, frames, records, first_ms, last_ms, reference_id) VALUES";
        upsert(connection, insert, " ON CONFLICT (hour_ms, variant)", self.matches).await?;
        let insert = "INSERT INTO hourly_findings AS earlier (finding, person_hash, file_hash, hour_ms, variant,
            endpoint, person, application, rule, effect, detector, subject, tool, host, file, note,
            frames, records, first_ms, last_ms, reference_id) VALUES";
        upsert(connection, insert, " ON CONFLICT (finding, person_hash, hour_ms, variant, endpoint)", self.findings)
            .await
    }
}

impl Sum {
    fn add(&mut self, texts: &[&str], record: &Record<'_>, counts_record: bool) {
        let time = record.time.as_millisecond();
        if self.frames == 0 {
            self.texts = texts.iter().map(|text| (*text).into()).collect();
            (self.first_ms, self.last_ms) = (time, time);
        }
        self.frames += 1;
        self.records += i64::from(counts_record);
        self.first_ms = self.first_ms.min(time);
        if time >= self.last_ms {
            (self.last_ms, self.reference_id) = (time, record.reference_id.to_string());
        }
    }

    fn columns(self) -> impl Iterator<Item = Value> {
        let numbers = [self.frames, self.records, self.first_ms, self.last_ms].map(Value::from);
        self.texts.into_iter().chain(numbers).chain([self.reference_id.as_str().into()])
    }
}

async fn upsert<const KEYS: usize>(
    connection: &mut Connection,
    insert: &'static str,
    conflict: &'static str,
    mut sums: BTreeMap<[i64; KEYS], Sum>,
) -> Result<(), Error> {
    let update = " DO UPDATE SET
        frames = earlier.frames + excluded.frames,
        records = earlier.records + excluded.records,
        first_ms = CASE WHEN excluded.first_ms < earlier.first_ms THEN excluded.first_ms ELSE earlier.first_ms END,
        last_ms = CASE WHEN excluded.last_ms > earlier.last_ms THEN excluded.last_ms ELSE earlier.last_ms END,
        reference_id =
            CASE WHEN excluded.last_ms > earlier.last_ms THEN excluded.reference_id ELSE earlier.reference_id END";
    while !sums.is_empty() {
        let rows = std::iter::from_fn(|| sums.pop_first()).take(ROWS_PER_STATEMENT);
        let rows = rows.map(|(key, sum)| key.map(Value::from).into_iter().chain(sum.columns()));
        let statement = Statement::new(insert, []).rows(rows).then(conflict, []).then(update, []);
        connection.execute(statement).await?;
    }
    Ok(())
}

/// The rule, the effect and the cause of each match and error. There is always one, so that the record is counted.
fn outcomes<'a>(record: &'a Record<'_>) -> Vec<[&'a str; 3]> {
    let matches = record.matches.iter().flat_map(|found| {
        let effects = sightings(found).into_iter().map(|(_, effect, _)| effect).chain([found.effect]);
        effects.map(|effect| [&*found.rule, effect.name(), ""])
    });
    let errors = record.errors.iter().map(|error| {
        [error.rule.as_deref().unwrap_or(""), if error.denies { Effect::Enforced.name() } else { "" }, &*error.cause]
    });
    let mut outcomes = Vec::from_iter(matches.chain(errors));
    outcomes.sort_unstable();
    outcomes.dedup();
    if outcomes.is_empty() { vec![[""; 3]] } else { outcomes }
}

/// A finding as the columns of `hourly_findings` have it.
#[derive(Default)]
struct Described<'a> {
    detector: &'a str,
    subject: String,
    tool: &'a str,
    host: &'a str,
    file: &'a str,
    is_value: bool,
}

impl<'a> Described<'a> {
    fn of(finding: &'a Finding<'a>) -> Self {
        let names = [finding.fingerprint.as_deref().or(finding.program.as_deref()), finding.context.as_deref()];
        let named = || Vec::from_iter(names.into_iter().flatten()).join(" ");
        Self {
            detector: &finding.detector,
            subject: finding.indexed().unwrap_or_else(named),
            tool: finding.tool.as_deref().unwrap_or(""),
            host: finding.recipient.as_deref().or(finding.host.as_deref()).unwrap_or(""),
            file: finding.file.as_deref().unwrap_or(""),
            is_value: finding.fingerprint.is_some(),
        }
    }
}

fn hash_or_zero(text: &str) -> i64 {
    if text.is_empty() { 0 } else { hash(&[text]) }
}

/// Part of the stored format: another function would split every finding in two.
fn hash(texts: &[&str]) -> i64 {
    let mut hasher = blake3::Hasher::new();
    for text in texts {
        hasher.update(&(text.len() as u64).to_le_bytes()).update(text.as_bytes());
    }
    let mut start = [0; 8];
    hasher.finalize_xof().fill(&mut start);
    i64::from_le_bytes(start) & i64::MAX
}
