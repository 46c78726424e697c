//! How many people the rules reached, by rule, by application and over time.
//!
//! SQL would read and sort the period's rows once for each of these counts of distinct people. So one query lists who is
//! in each small group, and the counting is done here.

use std::collections::{BTreeMap, HashMap};

use hookgate_audit::record::Effect;

use crate::{Database, Error, Filter, Reach, effect_named, sql::Statement};

/// Between the members of a group. No address holds it.
const SEPARATOR: &str = "\u{1f}";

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
    rule: String,
    application: String,
    cause: String,
    effect: Option<Effect>,
    frames: i64,
    /// The numbers of a step and of a person.
    members: Vec<(usize, usize)>,
}

impl Database {
    /// The matches that the filter leaves, in steps of this many hours from its start.
    pub async fn census(&self, filter: &Filter, step_hours: i64) -> Result<Census, Error> {
        let select =
            "SELECT rule, application, cause, effect, CAST(SUM(frames) AS BIGINT), CAST(SUM(records) AS BIGINT),
            string_agg(CAST((hour_ms - ?) / ? AS TEXT) || ' ' || person, ?) FROM hourly_matches";
        let steps = [filter.since.unwrap_or_default().into(), (step_hours.max(1) * 3_600_000).into(), SEPARATOR.into()];
        let select =
            filter.restrict(Statement::new(select, steps)).then(" GROUP BY rule, application, cause, effect", []);
        let rows = self.fetch::<(String, String, String, String, i64, i64, String)>(select).await?;

        let (mut census, mut numbers) = (Census::default(), HashMap::new());
        for (rule, application, cause, effect, frames, records, members) in &rows {
            let members = members.split(SEPARATOR).filter_map(|member| {
                let (step, person) = member.split_once(' ').filter(|(_, person)| !person.is_empty())?;
                let next = numbers.len();
                // The hour that the period begins in may start before it.
                Some((step.parse().unwrap_or(0), *numbers.entry(person).or_insert(next)))
            });
            census.records += records;
            census.groups.push(Group {
                rule: rule.clone(),
                application: application.clone(),
                cause: cause.clone(),
                effect: effect_named(effect),
                frames: *frames,
                members: members.collect(),
            });
        }
        Ok(census)
    }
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
            group.members.iter().for_each(|&(_, person)| people.add(person));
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
        for &(step, person) in self.groups.iter().filter(|it| it.effect == Some(effect)).flat_map(|it| &it.members) {
            // The day on which summer time ends has an hour more.
            if let Some(people) = people.get_mut(step.min(steps.saturating_sub(1))) {
                people.add(person);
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
