//! The list of findings, with its filters.

use askama::Template;
use hookgate_audit::record::Effect;
use hookgate_database::{FindingOrder, Listing};

use super::{Choice, Layout, Page, Pager, PeriodFields, render};
use crate::{
    failure::Failure,
    table::Table,
    visit::{Visit, invalid},
};

#[derive(Template)]
#[template(path = "findings.html")]
struct Findings {
    layout: Layout,
    period: PeriodFields,
    /// Each list's label, parameter and options.
    lists: [(&'static str, &'static str, Vec<Choice>); 4],
    person: String,
    /// The id of the one finding whose people are listed, if there is one.
    finding: String,
    table: Table,
    pager: Pager,
}

/// The rows that the parameters ask for.
pub(crate) fn listing(visit: &Visit) -> Result<Listing, Failure> {
    let order = match visit.parameters.get("order") {
        None | Some("latest") => FindingOrder::Latest,
        Some("people") => FindingOrder::People,
        Some(_) => return Err(invalid("order", "write latest or people")),
    };
    let finding = visit.parameters.parse("finding", "write a number")?;
    let (offset, limit) = Pager::window(visit)?;
    Ok(Listing { finding, by_person: finding.is_some(), order, offset, limit })
}

pub(crate) async fn show(visit: Visit) -> Page {
    let (database, filter, listing) = (&visit.database, visit.filter()?, listing(&visit)?);
    let (mut findings, rules, applications) = tokio::try_join!(
        database.findings(&filter, listing),
        database.rules(visit.endpoint()),
        database.applications(visit.endpoint()),
    )?;
    let pager = Pager::cut(&visit, "/findings", &mut findings)?;
    let effects = Effect::ALL.map(|effect| effect.name().to_owned()).into();
    let orders = [("Last seen", "", FindingOrder::Latest), ("Most people", "people", FindingOrder::People)];
    let table = visit.findings_table("", &findings, "Nothing was found. Try a longer period, or fewer filters.");
    render(&Findings {
        layout: Layout::new(&visit, "/findings", if listing.by_person { "One finding, by person" } else { "Findings" }),
        period: PeriodFields::of(&visit),
        lists: [
            ("Rule", "rule", choices(rules, filter.rule.as_deref())),
            ("Effect", "effect", choices(effects, filter.effect.map(Effect::name))),
            ("Application", "application", choices(applications, filter.application.as_deref())),
            (
                "Order",
                "order",
                orders.map(|(label, value, order)| Choice::new(label, value, order == listing.order)).into(),
            ),
        ],
        person: filter.person.unwrap_or_default(),
        finding: listing.finding.map(|id| id.to_string()).unwrap_or_default(),
        table: table.with_link("Export CSV", visit.variant("/findings.csv", &[])),
        pager,
    })
}

fn choices(mut names: Vec<String>, chosen: Option<&str>) -> Vec<Choice> {
    let unlisted = chosen.filter(|chosen| !names.iter().any(|name| name == chosen));
    names.extend(unlisted.map(str::to_owned));
    let named = names.iter().map(|name| Choice::new(name, name, Some(&**name) == chosen));
    [Choice::new("Any", "", chosen.is_none())].into_iter().chain(named).collect()
}
