//! The overview, which says whether the endpoint is healthy.

use askama::Template;
use hookgate_audit::record::Effect;
use hookgate_database::{By, Filter, Inspection, PolicyRun, Reach};
use jiff::SignedDuration;

use super::{
    Layout, Page, PeriodFields,
    breakdown::{Periods, Tile, Tiles, earlier_period, timeline},
    render,
};
use crate::{
    failure::Failure,
    table::{Cell, Table},
    text::{counted, grouped},
    visit::Visit,
};

/// Workers write to the database every five seconds.
const SILENCE: SignedDuration = SignedDuration::from_mins(1);
const ROWS: usize = 8;
const GAPS: usize = 5;

#[derive(Template)]
#[template(path = "overview.html")]
struct Overview {
    layout: Layout,
    period: PeriodFields,
    notices: Vec<Notice>,
    has_frames: bool,
    tiles: Tiles,
    plot: String,
    rules: Table,
    applications: Table,
    earlier: String,
    denials: Table,
    /// What [`latest`] answered before the page was made.
    latest: String,
}

struct Notice {
    is_fine: bool,
    text: String,
}

fn warning(text: String) -> Notice {
    Notice { is_fine: false, text }
}

pub(crate) async fn show(visit: Visit) -> Page {
    let (database, scope) = (&visit.database, &visit.scope);
    let latest = latest_reference(&visit).await?;
    let blocked = Filter { effect: Some(Effect::Enforced), ..scope.clone() };
    let (periods, ordinary, history, denials, runs, inspection) = tokio::try_join!(
        Periods::fetch(&visit, scope),
        database.ordinary_frames(scope),
        database.policy_runs(scope),
        database.incidents(&blocked, ROWS as i64),
        database.latest_policy_runs(visit.endpoint()),
        database.inspection(visit.endpoint(), visit.period.since, visit.period.until),
    )?;

    let [totals, rules, applications] = [By::Total, By::Rule, By::Application].map(|by| periods.compare(by));
    let mut tiles = totals.tiles(&visit, &[]);
    tiles.0.push(Tile {
        label: "Frames judged",
        class: "frames",
        value: grouped(ordinary + periods.now.records),
        detail: format!("{} with a match or an error", grouped(periods.now.records)),
        link: visit.link("/findings", &[]),
    });
    let mut notices = vec![workers(&visit, &runs)];
    notices.extend(periods.now.reach(By::Cause).iter().filter(|cause| !cause.key.is_empty()).map(unjudged));
    notices.extend(inspection.map(|inspection| at_anthropic(&visit, &inspection)).unwrap_or_default());

    let rule = |key| rules.row(visit.rule_cell(key), key);
    let application = |key: &str| {
        let name = Cell::text(key).link(visit.link("/findings", &[("application", key)]));
        applications.row(if key.is_empty() { Cell::text("Unknown") } else { name }, key)
    };
    let headings = |first| [first, "Blocked", "Released", "In Shadow"];
    let (rule_rows, none) = (rules.keys().into_iter().take(ROWS).map(rule), "No rule matched in this period.");
    let application_rows = applications.keys().into_iter().take(ROWS).map(application);
    render(&Overview {
        layout: Layout::new(&visit, "/", "Overview"),
        period: PeriodFields::of(&visit),
        notices,
        has_frames: ordinary + periods.now.records > 0,
        tiles,
        plot: timeline(&visit, &periods.now, &history)?,
        rules: Table::new("People by rule", headings("Rule"), rule_rows, none)
            .with_link("All rules", visit.link("/rules", &[])),
        applications: Table::new("People by application", headings("Application"), application_rows, none),
        earlier: earlier_period(&visit),
        denials: visit.incidents_table("Latest denials", &denials, "Nobody was blocked in this period."),
        latest,
    })
}

/// The page's script asks this every second, and fetches the page again when the answer changes.
pub(crate) async fn latest(visit: Visit) -> Result<String, Failure> {
    latest_reference(&visit).await
}

async fn latest_reference(visit: &Visit) -> Result<String, Failure> {
    let latest = visit.database.incidents(&visit.scope, 1).await?.pop();
    Ok(latest.map(|incident| incident.reference_id).unwrap_or_default())
}

fn workers(visit: &Visit, runs: &[PolicyRun]) -> Notice {
    match runs.iter().map(|run| run.until).max() {
        Some(last) if visit.clock.now.duration_since(last) < SILENCE => {
            Notice { is_fine: true, text: "Workers are writing to the database.".into() }
        }
        Some(last) => warning(format!(
            "No worker has written to the database since {}. They are stopped, or cannot reach it.",
            visit.clock.short(last)
        )),
        None => warning("No worker has written to this database yet.".into()),
    }
}

fn unjudged(cause: &Reach) -> Notice {
    let outcome = if cause.effect.is_some() { "denied" } else { "not denied for that" };
    let frames = counted(cause.frames.unsigned_abs(), "frame");
    warning(format!("Not fully judged ({}), and {outcome}: {frames}.", cause.key))
}

fn at_anthropic(visit: &Visit, inspection: &Inspection) -> Vec<Notice> {
    let mut notices = Vec::new();
    for gap in inspection.gaps.iter().rev().take(GAPS) {
        let from = visit.clock.short(gap.from);
        notices.push(warning(match gap.until {
            Some(until) => format!("Inspection was off from {from} to {}: {}.", visit.clock.short(until), gap.cause),
            None => format!("Inspection has been off since {from}: {}.", gap.cause),
        }));
    }
    for (count, text) in [
        (inspection.gaps.len().saturating_sub(GAPS) as i64, "Other times at which inspection was off"),
        (inspection.failed_open, "Prompts that Anthropic let pass unread, for lack of a verdict"),
        (inspection.missed_denials, "Denials that Anthropic recorded and that are missing here"),
    ] {
        notices.extend((count > 0).then(|| warning(format!("{text}: {}.", grouped(count)))));
    }
    if notices.is_empty() {
        notices.push(Notice { is_fine: true, text: "Anthropic reports no gap in inspection.".into() });
    }
    notices
}
