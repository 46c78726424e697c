//! One denial: what was found and where, what the person read, and the exception that lifts it.

use askama::Template;
use axum::{
    http::StatusCode,
    response::{IntoResponse, Redirect, Response},
};
use hookgate_audit::record::{Effect, Finding, Match, Outcome, Record, Text};
use hookgate_database::sightings;

use super::{Choice, Layout, render};
use crate::{
    columns::joined,
    exception::{self, Exception},
    failure::Failure,
    reference,
    table::{Cell, Table},
    text::remarks,
    visit::{Visit, invalid, link},
};

#[derive(Template)]
#[template(path = "lookup.html")]
struct Lookup<'a> {
    layout: Layout,
    /// What was looked for in vain, if anything.
    missing: &'a str,
}

#[derive(Template)]
#[template(path = "denial.html")]
struct Denial<'a> {
    layout: Layout,
    reference: &'a str,
    /// Each with its label, its text and its link.
    facts: Vec<(&'static str, String, String)>,
    deny_reason: Option<&'a str>,
    remarks: Vec<String>,
    findings: Table,
    /// Absent if nothing denied it or would have. The error says why nothing lifts it.
    exception: Option<Result<Exception, String>>,
    durations: Vec<Choice>,
    reason: &'a str,
    json: String,
}

pub(crate) async fn show(visit: Visit) -> Result<Response, Failure> {
    let lookup = |title, missing| render(&Lookup { layout: Layout::new(&visit, "", title), missing });
    let Some(pasted) = visit.parameters.get("reference") else {
        return Ok(lookup("Look up a denial", "")?.into_response());
    };
    let id = reference::find_in(pasted);
    let key = reference::of(&id);
    match visit.database.record_of(visit.endpoint(), &key).await? {
        // The address is then fit to share, and no longer holds the person's release code.
        Some(_) if pasted != key => Ok(Redirect::to(&visit.variant("/denial", &[("reference", &key)])).into_response()),
        Some(line) => explain(&visit, &serde_json::from_str(&line)?),
        None => Ok((StatusCode::NOT_FOUND, lookup("No such denial", &id)?).into_response()),
    }
}

fn explain(visit: &Visit, record: &Record<'_>) -> Result<Response, Failure> {
    let title = match (record.verdict, record.shadow_verdict) {
        (Outcome::Deny, _) => "Denied",
        (Outcome::Allow, Outcome::Deny) => "Allowed, but only because of Shadow",
        (Outcome::Allow, Outcome::Allow) => "Allowed",
    };
    let lasts = visit.parameters.get("for").unwrap_or("24h");
    let duration = exception::duration(lasts).map_err(|advice| invalid("for", advice))?;
    let reason =
        visit.parameters.get("reason").map(exception::reason).transpose().map_err(|it| invalid("reason", it))?;
    let stand_in = format!("Lifts the denial {}", &*record.reference_id);
    let lifting = || {
        let exception = exception::lifting(record, visit.clock.now, duration, reason.as_deref().unwrap_or(&stand_in));
        exception.map_err(|error| format!("{error:#}"))
    };
    let durations = [("1 hour", "1h"), ("24 hours", "24h"), ("7 days", "7d"), ("30 days", "30d")];
    let rows = record.matches.iter().flat_map(|found| match_rows(visit, found));
    let page = Denial {
        layout: Layout::new(visit, "", title),
        reference: &record.reference_id,
        facts: facts(visit, record),
        deny_reason: record.deny_reason.as_deref(),
        remarks: remarks(record),
        findings: Table::new(
            "What was found",
            ["Finding", "Rule", "Effect", "Where", "Target"],
            rows,
            "No rule matched.",
        ),
        exception: (record.verdict == Outcome::Deny || record.shadow_verdict == Outcome::Deny).then(lifting),
        durations: durations.map(|(label, value)| Choice::new(label, value, value == lasts)).into(),
        reason: reason.as_deref().unwrap_or_default(),
        json: serde_json::to_string_pretty(record)?,
    };
    Ok(render(&page)?.into_response())
}

fn text<'a>(text: &'a Option<Text<'_>>) -> &'a str {
    text.as_deref().unwrap_or_default()
}

fn facts(visit: &Visit, record: &Record<'_>) -> Vec<(&'static str, String, String)> {
    let person = record.person().unwrap_or_default();
    let day = visit.clock.date(record.time).to_string();
    let policy =
        link("/policy", [("to", &*day), ("zone", visit.clock.zone_name()), ("state", text(&record.state_digest))]);
    let mut facts = vec![
        ("Person", person.to_string(), visit.link("/people", &[("person", &person)])),
        ("Time", visit.clock.format(record.time, "%b %-d %Y, %H:%M:%S %Z"), String::new()),
        ("Application", joined([text(&record.application), text(&record.model)]), String::new()),
        ("Session", text(&record.session_id).to_owned(), String::new()),
        ("Worker", joined([&*record.worker, text(&record.endpoint)]), String::new()),
        ("Policy", "What ran then".to_owned(), policy),
    ];
    facts.retain(|(_, value, _)| !value.is_empty());
    facts
}

fn match_rows(visit: &Visit, found: &Match<'_>) -> Vec<[Cell; 5]> {
    let row = |(finding, effect, note): (Option<&Finding<'_>>, Effect, &str)| {
        let [what, place, target] =
            finding.map_or_else(|| [Cell::text("request"), Cell::default(), Cell::default()], describe);
        let exception = found.excused.iter().find(|excused| effect == Effect::Excepted && *excused.by == *note);
        let why = joined([note, exception.map_or("", |excused| text(&excused.reason))]);
        [what, visit.rule_cell(&found.rule), Cell::default().effects(&[effect]).detail(why), place, target]
    };
    sightings(found).into_iter().map(row).collect()
}

/// What it is, where it stands in the conversation, and what it is about. People count from 1.
fn describe(finding: &Finding<'_>) -> [Cell; 3] {
    let position = format!("message {}, block {}", finding.message.saturating_add(1), finding.block.saturating_add(1));
    let place = joined([&*finding.place.replace('_', " "), text(&finding.tool), text(&finding.origin)]);
    let line = finding.line.map(|line| format!("line {line}")).unwrap_or_default();
    let indexed = finding.indexed().unwrap_or_default();
    let recipient = finding.recipient.as_deref().map(|recipient| format!("to {recipient}")).unwrap_or_default();
    [
        Cell::text(&*finding.detector).detail(joined([&indexed, text(&finding.fingerprint), text(&finding.program)])),
        Cell::text(place).detail(joined([&*position, &line])),
        Cell::text(joined([text(&finding.file), text(&finding.host), &recipient, text(&finding.context)])),
    ]
}
