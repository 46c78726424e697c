//! Lists as CSV, for spreadsheets.

use axum::{
    http::header::{CONTENT_DISPOSITION, CONTENT_TYPE},
    response::{IntoResponse, Response},
};
use hookgate_audit::record::{Effect, spell_out_controls};
use hookgate_database::{Dimension, Filter, FindingSummary, Listing, Reach};

use crate::{
    failure::Failure,
    pages::findings::listing,
    text::grouped,
    visit::{Visit, invalid},
};

/// A longer list is refused. Cut short, it would pass for complete.
const MAX_ROWS: i64 = 50_000;

pub(crate) async fn findings(visit: Visit) -> Result<Response, Failure> {
    let listing = Listing { offset: 0, limit: MAX_ROWS + 1, ..listing(&visit)? };
    let findings = visit.database.findings(&visit.filter()?, listing).await?;
    let headings = [
        "rule",
        "detector",
        "subject",
        "tool",
        "host",
        "effects",
        "people",
        "last_person",
        "files",
        "file",
        "frames",
        "first_seen",
        "last_seen",
        "last_reference",
    ];
    let row = |it: FindingSummary| {
        let effects = Vec::from_iter(it.effects.iter().map(|effect| effect.name())).join(" ");
        let [people, files, frames] = [it.people, it.files, it.frames].map(|number| number.to_string());
        let [first, last] = [it.first, it.last].map(|time| format!("{time:.0}"));
        [
            it.rule,
            it.detector,
            it.subject,
            it.tool,
            it.host,
            effects,
            people,
            it.person,
            files,
            it.file,
            frames,
            first,
            last,
            it.reference_id,
        ]
    };
    file("findings", headings, findings.into_iter().map(row))
}

pub(crate) async fn releases(visit: Visit) -> Result<Response, Failure> {
    let filter = Filter { effect: Some(Effect::Released), ..visit.filter()? };
    let listing = Listing { by_person: true, limit: MAX_ROWS + 1, ..Listing::default() };
    let releases = visit.database.findings(&filter, listing).await?;
    let headings =
        ["person", "reason", "rule", "detector", "subject", "tool", "host", "file", "first_used", "last_reference"];
    let row = |it: FindingSummary| {
        let first = format!("{:.0}", it.first);
        [it.person, it.note, it.rule, it.detector, it.subject, it.tool, it.host, it.file, first, it.reference_id]
    };
    file("releases", headings, releases.into_iter().map(row))
}

pub(crate) async fn people(visit: Visit) -> Result<Response, Failure> {
    let people = visit.database.commonest(&visit.filter()?, Dimension::Person, MAX_ROWS + 1).await?;
    let row = |it: Reach| [it.key, it.effect.map_or("", Effect::name).to_owned(), it.frames.to_string()];
    file("people", ["person", "effect", "frames"], people.into_iter().map(row))
}

fn file<const COLUMNS: usize>(
    name: &str,
    headings: [&str; COLUMNS],
    rows: impl ExactSizeIterator<Item = [String; COLUMNS]>,
) -> Result<Response, Failure> {
    if rows.len() > MAX_ROWS as usize {
        return Err(invalid("days", format!("an export has at most {} rows, so choose fewer days", grouped(MAX_ROWS))));
    }
    let write = || -> anyhow::Result<Vec<u8>> {
        // Excel reads UTF-8 only after a byte order mark, and in some languages splits a bare cell at a semicolon.
        let start = Vec::from("\u{feff}");
        let mut writer = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Always).from_writer(start);
        writer.write_record(headings)?;
        for row in rows {
            writer.write_record(row.map(|cell| inert(&cell)))?;
        }
        Ok(writer.into_inner()?)
    };
    let attachment = format!("attachment; filename=\"hookgate-{name}.csv\"");
    Ok(([(CONTENT_TYPE, "text/csv; charset=utf-8"), (CONTENT_DISPOSITION, &attachment)], write()?).into_response())
}

/// A cell that no spreadsheet takes for a formula.
fn inert(text: &str) -> String {
    let text = spell_out_controls(text);
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{text}") } else { text.into_owned() }
}
