//! How many people the rules reached, by rule, by application and over time.
//!
//! SQL would read and sort the period's rows once for each of these counts of distinct people. So a query for each day
//! or hour lists who is in each small group, and the counting is done here. Those queries run side by side.

use std::collections::BTreeMap;

use foldhash::HashMap;
use futures::{StreamExt, stream};
use hookgate_audit::record::Effect;

use crate::{
    Database, Error, Filter, Reach,
    counts::{HOUR_MS, hour_of},
    effect_named,
    sql::{Statement, time},
};

/// Between the members of a group. No address holds it.
const SEPARATOR: &str = "\u{1f}";
const QUERIES_AT_ONCE: usize = 4;

/// What to break a census down by, besides the effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum By {
    /// Nothing else. The key is empty.
    Total,
    /// The rule.
    Rule,
    /// The product in use.
    Application,
    /// Why a frame could not be judged. The key is empty for a match.
    Cause,
}

/// Who was matched in a period.
#[derive(Debug, Default)]
pub struct Census {
    groups: Vec<Group>,
    /// How many records there are.
    pub records: i64,
}

#[derive(Debug)]
struct Group {
    step: usize,
    rule: String,
    application: String,
    cause: String,
    effect: Option<Effect>,
    frames: i64,
    /// The people's numbers.
    members: Vec<usize>,
}

/// The rule, application, cause and effect, then the frames and records, then the members.
type Row = (String, String, String, String, i64, i64, String);

impl Database {
    /// The matches that the filter leaves, in steps of this many hours. A filter with an open end is one step.
    pub async fn census(&self, filter: &Filter, step_hours: i64) -> Result<Census, Error> {
        let select = "SELECT rule, application, cause, effect,
            CAST(SUM(frames) AS BIGINT), CAST(SUM(records) AS BIGINT), string_agg(person, ?) FROM hourly_matches";
        let queries = Vec::from_iter(steps(filter, step_hours).iter().map(|step| {
            let select = step.restrict(Statement::new(select, [SEPARATOR.into()]));
            self.fetch::<Row>(select.then(" GROUP BY rule, application, cause, effect", []))
        }));
        let mut answers = stream::iter(queries).buffered(QUERIES_AT_ONCE).enumerate();

        let (mut census, mut numbers) = (Census::default(), HashMap::<String, usize>::default());
        while let Some((step, rows)) = answers.next().await {
            for (rule, application, cause, effect, frames, records, members) in rows? {
                let members = members.split(SEPARATOR).filter(|person| !person.is_empty());
                let members = members.map(|person| number(&mut numbers, person)).collect();
                let effect = effect_named(&effect);
                census.groups.push(Group { step, rule, application, cause, effect, frames, members });
                census.records += records;
            }
        }
        Ok(census)
    }
}

/// The filter's period in parts that share no hour.
fn steps(filter: &Filter, hours: i64) -> Vec<Filter> {
    let Some((since, until)) = filter.since.zip(filter.until) else { return vec![filter.clone()] };
    let length = hours.max(1) * HOUR_MS;
    let step =
        |start| Filter { since: Some(time(start)), until: Some(until.min(time(start + length))), ..filter.clone() };
    (hour_of(since)..until.as_millisecond()).step_by(length as usize).map(step).collect()
}

/// Numbers people from 0, in the order in which they appear.
fn number(numbers: &mut HashMap<String, usize>, person: &str) -> usize {
    let next = numbers.len();
    numbers.get(person).copied().unwrap_or_else(|| *numbers.entry(person.to_owned()).or_insert(next))
}

impl Census {
    /// One count for each key and effect.
    pub fn reach(&self, by: By) -> Vec<Reach> {
        let mut sums = BTreeMap::<_, (Option<Effect>, i64, People)>::new();
        for group in &self.groups {
            let key = match by {
                By::Total => "",
                By::Rule => &group.rule,
                By::Application => &group.application,
                By::Cause => &group.cause,
            };
            let (effect, frames, people) = sums.entry((key, group.effect.map(Effect::name))).or_default();
            *effect = group.effect;
            *frames += group.frames;
            group.members.iter().for_each(|&person| people.add(person));
        }
        let reach = |((key, _), (effect, frames, people)): ((&str, _), (_, _, People))| Reach {
            key: key.to_owned(),
            effect,
            people: people.count(),
            frames,
        };
        sums.into_iter().map(reach).collect()
    }

    /// The people with this effect in each of the first `steps` steps.
    pub fn over_time(&self, effect: Effect, steps: usize) -> Vec<i64> {
        let mut people = vec![People::default(); steps];
        for group in self.groups.iter().filter(|group| group.effect == Some(effect)) {
            // The day on which summer time ends has an hour more.
            if let Some(people) = people.get_mut(group.step.min(steps.saturating_sub(1))) {
                group.members.iter().for_each(|&person| people.add(person));
            }
        }
        people.iter().map(People::count).collect()
    }
}

/// A bit for each person's number.
#[derive(Clone, Default)]
struct People(Vec<u64>);

impl People {
    fn add(&mut self, person: usize) {
        if self.0.len() <= person / 64 {
            self.0.resize(person / 64 + 1, 0);
        }
        self.0[person / 64] |= 1 << (person % 64);
    }

    fn count(&self) -> i64 {
        self.0.iter().map(|bits| i64::from(bits.count_ones())).sum()
    }
}
