//! Which records a report is about. The console has the same filters.

use std::borrow::Cow;

use hookgate_audit::record::{Effect, Match, Record};
use hookgate_database::{Filter, sightings};

use crate::{console::endpoint, period::Period};

#[derive(clap::Args)]
pub(super) struct FilterArgs {
    /// Only the matches of this rule, as NAME or NAMESPACE/NAME
    #[arg(long)]
    rule: Option<String>,
    /// Only findings with this effect: enforced, shadow, released or excepted
    #[arg(long, value_parser = effect)]
    effect: Option<Effect>,
    /// Only this person, as the records name them: by address or pseudonym, or by actor id if a frame had no address
    #[arg(long, value_parser = person)]
    person: Option<String>,
    /// Only this application, such as claude-code
    #[arg(long, value_name = "NAME")]
    application: Option<String>,
    /// Only this HookEndpoint
    #[arg(long, value_name = "NAMESPACE/NAME", value_parser = endpoint)]
    endpoint: Option<String>,
    #[command(flatten)]
    period: Period,
}

fn effect(name: &str) -> Result<Effect, &'static str> {
    hookgate_database::effect_named(name).ok_or("write enforced, shadow, released or excepted")
}

fn person(name: &str) -> Result<String, std::convert::Infallible> {
    Ok(hookgate_database::person_named(name))
}

/// One match for each effect, since a match that is in force may hold findings that were released or excepted.
fn by_effect<'a>(found: &'a Match<'a>) -> impl Iterator<Item = Match<'a>> {
    let sightings = sightings(found);
    Effect::ALL.into_iter().filter_map(move |effect| {
        let alike = sightings.iter().filter(|(_, own, _)| *own == effect);
        let findings = Vec::from_iter(alike.filter_map(|(finding, ..)| finding.cloned()));
        (effect == found.effect || !findings.is_empty()).then(|| Match { effect, findings, ..found.clone() })
    })
}

impl FilterArgs {
    /// The record with only the findings that are asked for, if it is asked for at all.
    pub(super) fn apply<'r>(&self, record: &'r Record<'r>) -> Option<Cow<'r, Record<'r>>> {
        let fits = |wanted: &Option<String>, value: Option<&str>| wanted.is_none() || wanted.as_deref() == value;
        let is_wanted = self.period.contains(record.time)
            && fits(&self.application, record.application.as_deref())
            && fits(&self.endpoint, record.endpoint.as_deref())
            && (self.person.is_none() || self.person.as_deref() == record.person().as_deref());
        let wants_all = self.rule.is_none() && self.effect.is_none();
        if !is_wanted || record.matches.is_empty() {
            return (is_wanted && wants_all).then_some(Cow::Borrowed(record));
        }
        let matches = Vec::from_iter(record.matches.iter().flat_map(by_effect).filter(|found| self.wants(found)));
        (!matches.is_empty()).then(|| Cow::Owned(Record { matches, ..record.clone() }))
    }

    fn wants(&self, found: &Match<'_>) -> bool {
        let is_named = |rule: &str| *found.rule == *rule || found.rule.split_once('/').is_some_and(|it| it.1 == rule);
        self.rule.as_deref().is_none_or(is_named) && self.effect.is_none_or(|effect| effect == found.effect)
    }

    /// Whether it asks for a person by an address, which no record with a pseudonym has.
    pub(super) fn names_an_address(&self) -> bool {
        self.person.as_ref().is_some_and(|person| person.contains('@'))
    }

    /// The part that the database can apply to records itself.
    pub(super) fn for_database(&self) -> Filter {
        Filter {
            endpoint: self.endpoint.clone(),
            person: self.person.clone(),
            application: self.application.clone(),
            since: self.period.since,
            until: self.period.until,
            ..Filter::default()
        }
    }

    /// Whether the database's counts of frames without a match are about the same frames.
    pub(super) fn keeps_ordinary_frames(&self) -> bool {
        self.rule.is_none() && self.effect.is_none() && self.person.is_none()
    }

    pub(super) fn why_nothing(&self) -> &'static str {
        match self.period {
            _ if !self.keeps_ordinary_frames() || self.application.is_some() || self.endpoint.is_some() => {
                "no record passes the filters"
            }
            Period { since: None, until: None } => "the database holds no records yet; it keeps those with a match",
            _ => "no record lies between --since and --until",
        }
    }
}
