//! Adds records up, in memory that does not grow with their number.

use std::{cmp::Reverse, collections::BTreeMap};

use anyhow::ensure;
use hdrhistogram::Histogram;
use hookgate_audit::record::{Authentication, Effect, Finding, Outcome, Record};
use jiff::Timestamp;

use super::{
    distinct::{Distinct, Seen, hash},
    summary::{Latency, Person, Row, Summary, Verdicts},
    timeline::Timeline,
};

/// Of rules, of detectors, and of causes.
const MAX_NAMES: usize = 20_000;
/// The most values that one count keeps, and that the counts of one table keep together.
const EXACT_UP_TO: usize = 200_000;
const TABLE_VALUES: usize = 12_000_000;
const MAX_PERSONS: usize = 500_000;
const HOUR_US: u64 = 3_600_000_000;

pub(super) struct Tally {
    seen: Seen,
    duplicates: u64,
    span: Option<(Timestamp, Timestamp)>,
    verdicts: Verdicts,
    people: Distinct,
    people_blocked: Distinct,
    /// Absent unless they are to be listed.
    persons: Option<foldhash::HashMap<String, Person>>,
    sessions: Distinct,
    uninspected_attachments: u64,
    rotation_token_frames: u64,
    errors: BTreeMap<String, u64>,
    latency: Histogram<u64>,
    slowest: u64,
    rules: Table,
    detectors: Table,
    timeline: Timeline,
}

/// The hashes of a record's request, person and session.
#[derive(Clone, Copy)]
struct Who {
    request: u64,
    person: Option<u64>,
    session: Option<u64>,
}

/// By name, then by effect.
#[derive(Default)]
struct Table(foldhash::HashMap<String, [Reach; Effect::ALL.len()]>);

#[derive(Default)]
struct Reach {
    frames: u64,
    last_request: Option<u64>,
    people: Distinct,
    sessions: Distinct,
    values: Distinct,
}

impl Tally {
    pub(super) fn new(lists_people: bool) -> anyhow::Result<Self> {
        Ok(Self {
            seen: Seen::new(Seen::GENERATION),
            duplicates: 0,
            span: None,
            verdicts: Verdicts::default(),
            people: Distinct::default(),
            people_blocked: Distinct::default(),
            persons: lists_people.then(Default::default),
            sessions: Distinct::default(),
            uninspected_attachments: 0,
            rotation_token_frames: 0,
            errors: BTreeMap::new(),
            latency: Histogram::new_with_max(HOUR_US, 3)?,
            slowest: 0,
            rules: Table::default(),
            detectors: Table::default(),
            timeline: Timeline::new(),
        })
    }

    pub(super) fn add(&mut self, record: &Record<'_>) -> anyhow::Result<()> {
        let who = Who::of(record);
        if !self.seen.insert(who.request) {
            self.duplicates += 1;
            return Ok(());
        }
        let (first, last) = self.span.unwrap_or((record.time, record.time));
        self.span = Some((first.min(record.time), last.max(record.time)));
        let denied = record.verdict == Outcome::Deny;
        let verdicts = Verdicts {
            allowed: (!denied).into(),
            denied: denied.into(),
            shadow_denied: (!denied && record.shadow_verdict == Outcome::Deny).into(),
        };
        self.verdicts += verdicts;
        self.timeline.add(record.time, verdicts);
        self.people.add(who.person, EXACT_UP_TO);
        self.people_blocked.add(who.person.filter(|_| denied), EXACT_UP_TO);
        self.add_person(record)?;
        self.sessions.add(who.session, EXACT_UP_TO);
        self.uninspected_attachments =
            self.uninspected_attachments.saturating_add(record.uninspected_attachments as u64);
        self.rotation_token_frames += u64::from(record.authentication == Authentication::RotationToken);
        self.latency.saturating_record(record.duration_us);
        self.slowest = self.slowest.max(record.duration_us);

        let mut causes: Vec<&str> = record.errors.iter().map(|error| &*error.cause).collect();
        causes.sort_unstable();
        causes.dedup();
        for cause in causes {
            *self.errors.entry(cause.to_owned()).or_default() += 1;
        }
        for found in &record.matches {
            self.rules.add(&found.rule, found.effect, who, &found.findings);
            for finding in &found.findings {
                self.detectors.add(&finding.detector, found.effect, who, std::slice::from_ref(finding));
            }
        }
        let names = self.rules.0.len().max(self.detectors.0.len()).max(self.errors.len());
        ensure!(names <= MAX_NAMES, "more than {MAX_NAMES} different rules, detectors or causes");
        Ok(())
    }

    fn add_person(&mut self, record: &Record<'_>) -> anyhow::Result<()> {
        let denied = record.verdict == Outcome::Deny;
        let Some(persons) = self.persons.as_mut().filter(|_| denied || !record.matches.is_empty()) else {
            return Ok(());
        };
        let Some(name) = record.person() else { return Ok(()) };
        let has = |effect| u64::from(record.matches.iter().any(|found| found.effect == effect));
        let person = persons.entry(name.into_owned()).or_default();
        person.denied += u64::from(denied);
        person.shadow += has(Effect::Shadow);
        person.released += has(Effect::Released);
        person.excepted += has(Effect::Excepted);
        person.rules.extend(record.matches.iter().map(|found| found.rule.to_string()));
        ensure!(persons.len() <= MAX_PERSONS, "more than {MAX_PERSONS} people to list; narrow the report");
        Ok(())
    }

    /// `None` if nothing was added.
    pub(super) fn finish(self, damaged: u64, unrecorded: u64) -> Option<Summary> {
        let (first, last) = self.span?;
        Some(Summary {
            version: 1,
            first,
            last,
            records: self.verdicts.allowed + self.verdicts.denied,
            duplicates: self.duplicates,
            damaged,
            unrecorded,
            verdicts: self.verdicts,
            people: self.people.count(),
            people_blocked: self.people_blocked.count(),
            sessions: self.sessions.count(),
            uninspected_attachments: self.uninspected_attachments,
            rotation_token_frames: self.rotation_token_frames,
            latency_us: self.latency(),
            errors: self.errors,
            rules: self.rules.rows(),
            detectors: self.detectors.rows(),
            persons: self.persons.map(ranked),
            step_seconds: self.timeline.step_seconds,
            timeline: self.timeline.periods(),
        })
    }

    fn latency(&self) -> Latency {
        let [p50, p90, p99, p999] =
            [0.5, 0.9, 0.99, 0.999].map(|at| self.latency.value_at_quantile(at).min(self.slowest));
        let mut below = 0;
        let mut bands = Vec::new();
        for bound in (1..10).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power))) {
            let within = self.latency.count_between(0, bound);
            if within > 0 && below < self.latency.len() {
                bands.push((bound, within - below));
            }
            below = within;
        }
        Latency { p50, p90, p99, p999, max: self.slowest, bands }
    }
}

fn ranked(persons: foldhash::HashMap<String, Person>) -> Vec<Person> {
    let mut persons = Vec::from_iter(persons.into_iter().map(|(person, frames)| Person { person, ..frames }));
    persons.sort_by(|a, b| (b.denied, b.shadow, &a.person).cmp(&(a.denied, a.shadow, &b.person)));
    persons
}

impl Who {
    fn of(record: &Record<'_>) -> Self {
        Self {
            // An endpoint that another one asks sees the same request id.
            request: hash((&*record.request_id, record.endpoint.as_deref())),
            person: record.person().as_deref().map(hash),
            session: record.session_id.as_deref().map(hash),
        }
    }
}

impl Table {
    fn add(&mut self, name: &str, effect: Effect, who: Who, findings: &[Finding<'_>]) {
        let limit = (TABLE_VALUES / (3 * Effect::ALL.len() * self.0.len().max(1))).min(EXACT_UP_TO);
        let reach = match self.0.get_mut(name) {
            Some(by_effect) => &mut by_effect[effect as usize],
            None => &mut self.0.entry(name.to_owned()).or_default()[effect as usize],
        };
        if reach.last_request.replace(who.request) != Some(who.request) {
            reach.frames += 1;
            reach.people.add(who.person, limit);
            reach.sessions.add(who.session, limit);
        }
        for finding in findings {
            reach.values.add(finding.fingerprint.as_deref().map(hash), limit);
        }
    }

    fn rows(&self) -> Vec<Row> {
        let mut named: Vec<_> = self.0.iter().collect();
        named.sort_by_key(|(name, by_effect)| {
            (Reverse(by_effect.iter().map(|it| it.people.count().count).max()), *name)
        });
        let mut rows = Vec::new();
        for (name, by_effect) in named {
            for effect in Effect::ALL {
                let Reach { frames, people, sessions, values, .. } = &by_effect[effect as usize];
                let [people, sessions, values] = [people, sessions, values].map(Distinct::count);
                if *frames > 0 {
                    rows.push(Row {
                        name: name.clone(),
                        effect: effect.name(),
                        people,
                        sessions,
                        values,
                        frames: *frames,
                    });
                }
            }
        }
        rows
    }
}
