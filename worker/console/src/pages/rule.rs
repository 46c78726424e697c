//! The list of rules, and the page that says whether one is ready to enforce.

use askama::Template;
use hookgate_audit::record::Effect;
use hookgate_database::{By, Dimension, Filter, Reach};

use super::{
    Layout, Page, PeriodFields,
    breakdown::{Periods, Tiles, earlier_period, timeline},
    render,
};
use crate::{
    columns::short_name,
    policy::Resource,
    table::{Cell, Table},
    text::people,
    visit::Visit,
};

const PEOPLE: i64 = 20;
const COMMONEST: i64 = 8;

#[derive(Template)]
#[template(path = "rules.html")]
struct Rules {
    layout: Layout,
    period: PeriodFields,
    table: Table,
    earlier: String,
}

#[derive(Template)]
#[template(path = "rule.html")]
struct Rule<'a> {
    layout: Layout,
    period: PeriodFields,
    name: &'a str,
    /// Absent if the rule is not in the latest policy.
    running: Option<&'a Resource>,
    summary: String,
    tiles: Tiles,
    plot: String,
    people: Table,
    commonest: Vec<Table>,
}

pub(crate) async fn show(visit: Visit) -> Page {
    match visit.parameters.get("rule") {
        Some(name) => one(&visit, name).await,
        None => all(&visit).await,
    }
}

async fn all(visit: &Visit) -> Page {
    let people = Periods::fetch(visit, &visit.scope).await?.compare(By::Rule);
    let policy = visit.latest_definition().await?;
    let mut names = people.keys();
    let unmatched = Vec::from_iter(policy.rules.iter().map(|rule| &*rule.name).filter(|name| !names.contains(name)));
    names.extend(unmatched);
    let row = |name: &str| {
        let mode = policy.rules.iter().find(|rule| rule.name == name).map_or("No longer running", Resource::mode);
        people.row(visit.rule_cell(name).detail(mode), name)
    };
    let rows = names.into_iter().filter(|name| !name.is_empty()).map(row);
    render(&Rules {
        layout: Layout::new(visit, "/rules", "Rules"),
        period: PeriodFields::of(visit),
        table: Table::new("", ["Rule", "Blocked", "Released", "In Shadow"], rows, "No worker has run a rule yet."),
        earlier: earlier_period(visit),
    })
}

async fn one(visit: &Visit, name: &str) -> Page {
    let filter = Filter { rule: Some(name.to_owned()), ..visit.scope.clone() };
    let (periods, runs) = tokio::try_join!(Periods::fetch(visit, &filter), visit.database.policy_runs(&filter))?;
    let (totals, policy) = (periods.compare(By::Total), visit.latest_definition().await?);
    // Whoever is still in Shadow is whom enforcing the rule would add.
    let [blocked, _, in_shadow] = totals.now.get("");
    let (effect, title) = if in_shadow > 0 {
        (Effect::Shadow, "Whom it would have denied")
    } else {
        (Effect::Enforced, "Whom it denied")
    };
    let summary = match (in_shadow, blocked) {
        (0, 0) => "It denied nobody in this period, and would have denied nobody.".to_owned(),
        (0, _) => format!("It denied {} in this period.", people(blocked)),
        (_, 0) => format!("Enforced, it would have denied {} in this period.", people(in_shadow)),
        _ => {
            format!("It denied {} in this period, and in Shadow it let {} through.", people(blocked), people(in_shadow))
        }
    };

    let filter = Filter { effect: Some(effect), ..filter };
    let reach = |by, limit| visit.database.commonest(&filter, by, limit);
    let (persons, hosts, tools, files) = tokio::try_join!(
        reach(Dimension::Person, PEOPLE),
        reach(Dimension::Host, COMMONEST),
        reach(Dimension::Tool, COMMONEST),
        reach(Dimension::File, COMMONEST),
    )?;
    let commonest = [
        ("Commonest hosts", "Host or recipient", hosts),
        ("Commonest tools", "Tool", tools),
        ("Commonest files", "File", files),
    ];
    let commonest = commonest.into_iter().filter(|(.., rows)| !rows.is_empty()).map(|(title, heading, rows)| {
        let row = |row: Reach| [Cell::text(row.key), Cell::number(row.people), Cell::number(row.frames)];
        Table::new(title, [heading, "People", "Frames"], rows.into_iter().map(row), "")
    });
    let parameters = [("rule", name), ("effect", effect.name())];
    let rows = persons.iter().map(|row| [visit.person_cell(&row.key), Cell::number(row.frames)]);
    render(&Rule {
        layout: Layout::new(visit, "/rules", short_name(name)),
        period: PeriodFields::of(visit),
        name,
        running: policy.rules.iter().find(|rule| rule.name == name),
        summary,
        tiles: totals.tiles(visit, &[("rule", name)]),
        plot: timeline(visit, &periods.now, &runs)?,
        people: Table::new(title, ["Person", "Frames"], rows, "Nobody in this period.")
            .with_link("Findings", visit.link("/findings", &parameters))
            .with_link("Export all", visit.link("/people.csv", &parameters)),
        commonest: commonest.collect(),
    })
}
