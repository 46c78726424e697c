//! One person's denials, releases and exceptions.

use askama::Template;
use hookgate_audit::{Record, record::Effect};
use hookgate_database::{Dimension, Filter, Listing, Reach};

use super::{Layout, PAGE_ROWS, Page, PeriodFields, render};
use crate::{
    failure::Failure,
    table::{Cell, Table},
    visit::Visit,
};

const ROWS: i64 = 15;

#[derive(Template)]
#[template(path = "person.html")]
struct Person {
    layout: Layout,
    period: PeriodFields,
    person: String,
    tables: Vec<Table>,
}

pub(crate) async fn show(visit: Visit) -> Page {
    let person = visit.filter()?.person;
    let tables = match &person {
        Some(person) => one(&visit, person).await?,
        None => vec![most_blocked(&visit).await?],
    };
    render(&Person {
        layout: Layout::new(&visit, "/people", person.as_deref().unwrap_or("People")),
        period: PeriodFields::of(&visit),
        person: person.unwrap_or_default(),
        tables,
    })
}

async fn most_blocked(visit: &Visit) -> Result<Table, Failure> {
    let blocked = Filter { effect: Some(Effect::Enforced), ..visit.scope.clone() };
    let people = visit.database.commonest(&blocked, Dimension::Person, PAGE_ROWS).await?;
    let rows = people.iter().map(|row: &Reach| [visit.person_cell(&row.key), Cell::number(row.frames)]);
    let table = Table::new(
        "Blocked most often",
        ["Person", "Denials, summed over rules"],
        rows,
        "Nobody was blocked in this period.",
    );
    Ok(table.with_link("Export all", visit.link("/people.csv", &[])))
}

async fn one(visit: &Visit, person: &str) -> Result<Vec<Table>, Failure> {
    let database = &visit.database;
    let theirs = Filter { person: Some(person.to_owned()), ..visit.scope.clone() };
    let [blocked, released, excepted] = [Effect::Enforced, Effect::Released, Effect::Excepted]
        .map(|effect| Filter { effect: Some(effect), ..theirs.clone() });
    let listing = Listing { limit: ROWS, ..Listing::default() };
    let with_notes = Listing { by_person: true, ..listing };
    let (denials, findings, releases, uses) = tokio::try_join!(
        database.incidents(&blocked, ROWS),
        database.findings(&theirs, listing),
        database.findings(&released, with_notes),
        database.findings(&excepted, with_notes),
    )?;
    let (actor_id, policy) = tokio::try_join!(actor_id(visit, &theirs), visit.latest_definition())?;
    let mut exceptions = policy.exceptions;
    exceptions
        .retain(|it| it.people().any(|name| name.eq_ignore_ascii_case(person) || Some(name) == actor_id.as_deref()));

    let more = |path, effect| visit.link(path, &[("person", person), ("effect", effect)]);
    let none = "None in this period.";
    Ok(vec![
        visit.incidents_table("Latest denials", &denials, none).with_link("More", more("/findings", "enforced")),
        visit.findings_table("Latest findings", &findings, none).with_link("More", more("/findings", "")),
        visit.notes_table("Releases", Effect::Released, &releases, none).with_link("More", more("/releases", "")),
        visit.exceptions_table("Exceptions that name them", &exceptions, "None in the latest policy."),
        visit
            .notes_table("What exceptions let through", Effect::Excepted, &uses, none)
            .with_link("More", more("/findings", "excepted")),
    ])
}

/// An exception for someone whose records hold a pseudonym names them by this.
async fn actor_id(visit: &Visit, theirs: &Filter) -> Result<Option<String>, Failure> {
    let ever = Filter { since: None, until: None, ..theirs.clone() };
    let Some(latest) = visit.database.incidents(&ever, 1).await?.pop() else { return Ok(None) };
    let Some(line) = visit.database.record_of(visit.endpoint(), &latest.reference_id).await? else { return Ok(None) };
    Ok(serde_json::from_str::<Record<'_>>(&line)?.actor_id.as_deref().map(str::to_owned))
}
