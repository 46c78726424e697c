//! The policies that ran on a given date.

use askama::Template;
use axum::{
    http::header::{CONTENT_DISPOSITION, CONTENT_TYPE},
    response::IntoResponse,
};
use hookgate_database::{Filter, PolicyRun};

use super::{Layout, Page, PeriodFields, render};
use crate::{
    columns::{joined, short_name},
    failure::Failure,
    policy::{Definition, Resource},
    table::{Cell, Table},
    visit::{Visit, link},
};

#[derive(Template)]
#[template(path = "policy.html")]
struct Policy {
    layout: Layout,
    day: String,
    zone: String,
    runs: Table,
    shown: Option<Shown>,
}

/// The run whose policy is spelt out.
struct Shown {
    run: PolicyRun,
    span: String,
    /// How it differs from the run before it on that day.
    changes: String,
    download: String,
    rules: Vec<Resource>,
    exceptions: Table,
    lists: Table,
}

pub(crate) async fn show(visit: Visit) -> Page {
    let period = visit.parameters.period(&visit.clock, 1)?;
    let filter = Filter { since: Some(period.since), until: Some(period.until), ..visit.scope.clone() };
    let runs = visit.database.policy_runs(&filter).await?;
    let wanted = visit.parameters.get("state");
    let chosen = runs.iter().rposition(|run| wanted.is_none_or(|digest| digest == run.state_digest));
    let day = period.last_day.to_string();
    let row = |(index, run): (usize, &PolicyRun)| {
        let from = visit.time_cell(run.from);
        let address = visit.link("/policy", &[("to", &day), ("state", &run.state_digest)]);
        [
            if Some(index) == chosen { from.detail("shown below") } else { from.link(address) },
            visit.time_cell(run.until),
            Cell::text(&run.endpoint),
            Cell::text(abridged(&run.policy_digest)),
            Cell::text(abridged(&run.state_digest)),
        ]
    };
    let headings = ["From", "Until", "Endpoint", "Policy digest", "State digest"];
    let shown = match chosen {
        Some(index) => Some(spell_out(&visit, &runs[index], &runs[..index]).await?),
        None => None,
    };
    render(&Policy {
        layout: Layout::new(&visit, "/policy", "Policy"),
        zone: PeriodFields::of(&visit).zone,
        runs: Table::new("", headings, runs.iter().enumerate().map(row), "No worker ran on this day."),
        day,
        shown,
    })
}

async fn spell_out(visit: &Visit, run: &PolicyRun, earlier: &[PolicyRun]) -> Result<Shown, Failure> {
    let definition = visit.definition(run).await?;
    let changes = match earlier.iter().rfind(|before| before.endpoint == run.endpoint) {
        Some(before) => changes(&visit.definition(before).await?, &definition),
        None => String::new(),
    };
    let lists = definition.lists.iter().map(|list| [Cell::text(&list.name), Cell::text(&list.version)]);
    Ok(Shown {
        run: run.clone(),
        span: format!("{} to {}", visit.clock.short(run.from), visit.clock.short(run.until)),
        changes,
        download: link("/policy.json", [("endpoint", &*run.endpoint), ("state", &*run.state_digest)]),
        exceptions: visit.exceptions_table("Exceptions", &definition.exceptions, "It had none."),
        lists: Table::new("Lists", ["List", "Version"], lists, "It used none."),
        rules: definition.rules,
    })
}

fn changes(before: &Definition, after: &Definition) -> String {
    let mut changes = Vec::new();
    for (kind, old, new) in
        [("rule", &before.rules, &after.rules), ("exception", &before.exceptions, &after.exceptions)]
    {
        let has = |resources: &[Resource], name: &str| resources.iter().any(|it| it.name == name);
        let written = new.iter().filter(|it| !old.contains(it));
        let written = written.map(|it| (it, if has(old, &it.name) { "changed" } else { "added" }));
        let removed = old.iter().filter(|it| !has(new, &it.name)).map(|it| (it, "removed"));
        changes.extend(written.chain(removed).map(|(it, how)| format!("{kind} {} {how}", short_name(&it.name))));
    }
    let is_new = |version: &str| !before.lists.iter().any(|list| list.version == version);
    let lists = after.lists.iter().filter(|list| is_new(&list.version));
    changes.extend(lists.map(|list| format!("list {} changed", short_name(&list.name))));
    joined(changes.iter().map(String::as_str))
}

fn abridged(digest: &str) -> String {
    digest.trim_start_matches("sha256:").chars().take(12).collect()
}

/// The policy as it is stored, for an auditor's files.
pub(crate) async fn download(visit: Visit) -> Result<impl IntoResponse, Failure> {
    let endpoint = visit.endpoint().or(visit.parameters.get("endpoint")).unwrap_or_default();
    let definition =
        visit.database.policy_definition(endpoint, visit.parameters.get("state").unwrap_or_default()).await?;
    let headers =
        [(CONTENT_TYPE, "application/json"), (CONTENT_DISPOSITION, "attachment; filename=\"hookgate-policy.json\"")];
    Ok((headers, definition.ok_or(Failure::NoSuchPage)?))
}
