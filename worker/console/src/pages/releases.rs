//! The list of who released what, and why.

use askama::Template;
use hookgate_audit::record::Effect;
use hookgate_database::{Filter, FindingOrder, Listing};

use super::{Layout, Page, Pager, PeriodFields, render};
use crate::{table::Table, visit::Visit};

const COMMON_ROWS: i64 = 10;

#[derive(Template)]
#[template(path = "releases.html")]
struct Releases {
    layout: Layout,
    period: PeriodFields,
    person: String,
    common: Table,
    releases: Table,
    pager: Pager,
}

pub(crate) async fn show(visit: Visit) -> Page {
    let filter = Filter { effect: Some(Effect::Released), ..visit.filter()? };
    let (offset, limit) = Pager::window(&visit)?;
    let commonest = Listing { order: FindingOrder::People, limit: COMMON_ROWS, ..Listing::default() };
    let (mut common, mut releases) = tokio::try_join!(
        visit.database.findings(&filter, commonest),
        visit.database.findings(&filter, Listing { by_person: true, offset, limit, ..Listing::default() }),
    )?;
    common.retain(|finding| finding.people > 1);
    let pager = Pager::cut(&visit, "/releases", &mut releases)?;
    let more = visit.link("/findings", &[("effect", "released"), ("order", "people")]);
    let table =
        visit.notes_table("All releases", Effect::Released, &releases, "Nobody released anything in this period.");
    render(&Releases {
        layout: Layout::new(&visit, "/releases", "Releases"),
        period: PeriodFields::of(&visit),
        person: filter.person.unwrap_or_default(),
        common: visit.findings_table("Released by several people", &common, "").with_link("More", more),
        releases: table.with_link("Export CSV", visit.variant("/releases.csv", &[])),
        pager,
    })
}
