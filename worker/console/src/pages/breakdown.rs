//! People by effect: as tiles, as tables and over time.

use std::{cmp::Reverse, collections::BTreeMap};

use askama::Template;
use hookgate_audit::record::Effect;
use hookgate_database::{By, Census, Filter, PolicyRun, Reach};
use jiff::Timestamp;

use crate::{
    failure::Failure,
    plot::{self, Column, Mark},
    table::Cell,
    text::grouped,
    visit::Visit,
};

/// In the order in which pages show them.
const EFFECTS: [Effect; 3] = [Effect::Enforced, Effect::Released, Effect::Shadow];

/// The people of each key who were blocked, who released something, and who matched in Shadow.
pub(super) struct Breakdown(BTreeMap<String, [i64; 3]>);

impl Breakdown {
    fn of(reach: &[Reach]) -> Self {
        let mut people = BTreeMap::<_, [i64; 3]>::new();
        for row in reach {
            if let Some(column) = EFFECTS.iter().position(|effect| Some(*effect) == row.effect) {
                people.entry(row.key.clone()).or_default()[column] = row.people;
            }
        }
        Self(people)
    }

    pub(super) fn get(&self, key: &str) -> [i64; 3] {
        self.0.get(key).copied().unwrap_or_default()
    }
}

/// Who was matched in a period, and in the one before it.
pub(super) struct Periods {
    pub(super) now: Census,
    before: Census,
}

impl Periods {
    pub(super) async fn fetch(visit: &Visit, filter: &Filter) -> Result<Self, hookgate_database::Error> {
        let [since, until] = visit.period.earlier(visit.clock.now).map(Some);
        let (earlier, hours) = (Filter { since, until, ..filter.clone() }, step_hours(visit));
        let (now, before) =
            tokio::try_join!(visit.database.census(filter, hours), visit.database.census(&earlier, hours))?;
        Ok(Self { now, before })
    }

    pub(super) fn compare(&self, by: By) -> Comparison {
        Comparison { now: Breakdown::of(&self.now.reach(by)), before: Breakdown::of(&self.before.reach(by)) }
    }
}

fn step_hours(visit: &Visit) -> i64 {
    if visit.period.days <= 2 { 1 } else { 24 }
}

/// One breakdown of both periods.
pub(super) struct Comparison {
    pub(super) now: Breakdown,
    before: Breakdown,
}

impl Comparison {
    /// The keys of either period, those with the most people first.
    pub(super) fn keys(&self) -> Vec<&str> {
        let mut keys = Vec::from_iter(self.now.0.keys().chain(self.before.0.keys()).map(String::as_str));
        keys.sort_by_key(|key| (Reverse(self.now.get(key).iter().sum::<i64>()), *key));
        keys.dedup();
        keys
    }

    /// A row of `first` and the key's three numbers.
    pub(super) fn row(&self, first: Cell, key: &str) -> [Cell; 4] {
        let (now, before) = (self.now.get(key), self.before.get(key));
        let cell = |column: usize| Cell::compared(now[column], before[column]);
        [first, cell(0), cell(1), cell(2)]
    }

    /// For a comparison of totals. Each tile leads to its findings, narrowed by `parameters`.
    pub(super) fn tiles(&self, visit: &Visit, parameters: &[(&str, &str)]) -> Tiles {
        let (now, before) = (self.now.get(""), self.before.get(""));
        let tile = |(column, label): (usize, _)| Tile {
            label,
            class: EFFECTS[column].name(),
            value: grouped(now[column]),
            detail: format!("{} {}", grouped(before[column]), earlier_period(visit)),
            link: visit.link("/findings", &[parameters, &[("effect", EFFECTS[column].name())]].concat()),
        };
        Tiles(["People blocked", "People who released", "People in Shadow"].into_iter().enumerate().map(tile).collect())
    }
}

pub(super) fn earlier_period(visit: &Visit) -> String {
    match visit.period.weeks() {
        1 => "the week before".to_owned(),
        weeks => format!("{weeks} weeks before"),
    }
}

#[derive(Template)]
#[template(path = "tiles.html")]
pub(super) struct Tiles(pub(super) Vec<Tile>);

pub(super) struct Tile {
    pub(super) label: &'static str,
    pub(super) class: &'static str,
    pub(super) value: String,
    pub(super) detail: String,
    pub(super) link: String,
}

/// A plot of people over the period, with a mark wherever the rules changed.
pub(super) fn timeline(visit: &Visit, census: &Census, runs: &[PolicyRun]) -> Result<String, Failure> {
    let (period, clock, hours) = (visit.period, &visit.clock, step_hours(visit));
    let (title, format) = if hours == 1 { ("People per hour", "%H:%M") } else { ("People per day", "%b %-d") };
    let (start, step, count) = (period.since.as_second(), hours * 3600, period.days * 24 / hours);
    let people = EFFECTS.map(|effect| census.over_time(effect, count as usize));
    let column = |index: i64| {
        // A day's label is that of its noon, which a change to summer time does not move into another day.
        let time = Timestamp::from_second(start + index * step + hours / 2 * 3600).unwrap_or_default();
        let values = people.each_ref().map(|steps| steps[index as usize].unsigned_abs());
        Column { label: clock.format(time, format), values }
    };
    let mark = |time: Timestamp| Mark {
        position: ((time.as_second() - start) as f64 / (count * step) as f64).clamp(0.0, 1.0),
        label: clock.short(time),
    };
    let marks = Vec::from_iter(rule_changes(runs).filter(|time| *time >= period.since).map(mark));
    let series = [("enforced", "blocked"), ("released", "released"), ("shadow", "in Shadow")];
    let mut html = String::new();
    plot::columns(&mut html, title, series, &Vec::from_iter((0..count).map(column)), &marks)
        .map_err(anyhow::Error::from)?;
    Ok(html)
}

/// A new exception or list is no change of the rules.
fn rule_changes(runs: &[PolicyRun]) -> impl Iterator<Item = Timestamp> {
    let mut running = BTreeMap::new();
    runs.iter().filter_map(move |run| {
        running.insert(&run.endpoint, &run.policy_digest).filter(|old| **old != run.policy_digest).map(|_| run.from)
    })
}
