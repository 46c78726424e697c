//! One request for a page, with its parameters checked.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Display,
    str::FromStr,
    sync::Arc,
};

use axum::{
    extract::FromRequestParts,
    http::{header::COOKIE, request::Parts},
};
use hookgate_database::{Database, Filter, effect_named, person_named};
use jiff::{Timestamp, civil::Date, tz::TimeZone};
use url::form_urlencoded;

use crate::{
    clock::{Clock, MAX_DAYS, Period},
    columns::short_name,
    failure::Failure,
    server::Console,
};

/// Links to other pages keep these.
const PERIOD_PARAMETERS: [&str; 3] = ["days", "to", "zone"];

pub(crate) struct Visit {
    pub(crate) database: Database,
    pub(crate) clock: Clock,
    pub(crate) period: Period,
    /// The console's endpoint and the period. A page adds the other parameters that it knows.
    pub(crate) scope: Filter,
    pub(crate) parameters: Parameters,
}

/// A URL's parameters. Those that a form left empty are dropped.
pub(crate) struct Parameters(BTreeMap<String, String>);

impl FromRequestParts<Arc<Console>> for Visit {
    type Rejection = Failure;

    async fn from_request_parts(request: &mut Parts, console: &Arc<Console>) -> Result<Self, Failure> {
        let pairs = form_urlencoded::parse(request.uri.query().unwrap_or_default().as_bytes());
        let pairs = pairs.map(|(name, value)| (name.into_owned(), value.trim().to_owned()));
        let parameters = Parameters(pairs.filter(|(_, value)| !value.is_empty()).collect());
        let clock = Clock { now: Timestamp::now(), zone: readers_zone(request).unwrap_or(TimeZone::UTC) };
        let period = parameters.period(&clock, 7)?;
        let scope = Filter {
            endpoint: console.options.endpoint.clone(),
            since: Some(period.since),
            until: Some(period.until),
            ..Filter::default()
        };
        let mut visit = Self { database: console.database()?, clock, period, scope, parameters };
        if let Some(name) = visit.parameters.get("rule").filter(|name| !name.contains('/')) {
            let rule = visit.rule_named(name).await?;
            visit.parameters.0.insert("rule".to_owned(), rule);
        }
        Ok(visit)
    }
}

/// The page's script keeps the browser's zone in a cookie.
fn readers_zone(request: &Parts) -> Option<TimeZone> {
    let lines = request.headers.get_all(COOKIE).iter().filter_map(|line| line.to_str().ok());
    let name =
        lines.flat_map(|line| line.split(';')).find_map(|cookie| cookie.trim().strip_prefix("hookgate-zone="))?;
    TimeZone::get(name).ok()
}

impl Visit {
    /// The rule as `namespace/name`, from its name alone. An unknown name stays as it is, and so finds nothing.
    async fn rule_named(&self, name: &str) -> Result<String, Failure> {
        let running = self.latest_definition().await?.rules.into_iter().map(|rule| rule.name);
        let known = self.database.rules(self.endpoint()).await?.into_iter().chain(running);
        let rules = Vec::from_iter(BTreeSet::from_iter(known.filter(|rule| short_name(rule) == name)));
        match &rules[..] {
            [] => Ok(name.to_owned()),
            [rule] => Ok(rule.clone()),
            _ => Err(invalid("rule", format!("write {}", rules.join(" or ")))),
        }
    }

    /// The scope, narrowed by `rule`, `effect`, `person` and `application`.
    pub(crate) fn filter(&self) -> Result<Filter, Failure> {
        let get = |name| self.parameters.get(name).map(str::to_owned);
        let effect =
            |name| effect_named(name).ok_or_else(|| invalid("effect", "write enforced, shadow, released or excepted"));
        Ok(Filter {
            rule: get("rule"),
            effect: self.parameters.get("effect").map(effect).transpose()?,
            person: self.parameters.get("person").map(person_named),
            application: get("application"),
            ..self.scope.clone()
        })
    }

    pub(crate) fn endpoint(&self) -> Option<&str> {
        self.scope.endpoint.as_deref()
    }

    /// Another page, for the same period.
    pub(crate) fn link(&self, path: &str, parameters: &[(&str, &str)]) -> String {
        self.link_keeping(path, parameters, |name| PERIOD_PARAMETERS.contains(&name))
    }

    /// A page with all of this one's parameters, and these changes.
    pub(crate) fn variant(&self, path: &str, changes: &[(&str, &str)]) -> String {
        self.link_keeping(path, changes, |name| name != "page")
    }

    fn link_keeping(&self, path: &str, changes: &[(&str, &str)], keeps: impl Fn(&str) -> bool) -> String {
        let kept = self.parameters.0.iter().map(|(name, value)| (&**name, &**value)).filter(|(name, _)| keeps(name));
        link(path, kept.chain(changes.iter().copied()).collect::<BTreeMap<_, _>>())
    }
}

/// A path with those of the parameters that have a value.
pub(crate) fn link<'a>(path: &str, parameters: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let given = parameters.into_iter().filter(|(_, value)| !value.is_empty());
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(given).finish();
    if query.is_empty() { path.to_owned() } else { format!("{path}?{query}") }
}

impl Parameters {
    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub(crate) fn parse<T: FromStr>(&self, name: &'static str, advice: &str) -> Result<Option<T>, Failure> {
        self.get(name).map(|text| text.parse().map_err(|_| invalid(name, advice))).transpose()
    }

    /// The days up to `to`. A shared link names its `zone`, so that it means the same days to every reader.
    pub(crate) fn period(&self, clock: &Clock, default_days: i64) -> Result<Period, Failure> {
        let zone = self.get("zone").map(TimeZone::get).transpose();
        let zone = zone.map_err(|_| invalid("zone", "write a name such as Europe/Berlin"))?;
        let zone = zone.as_ref().unwrap_or(&clock.zone);
        let advice = format!("write a number from 1 to {MAX_DAYS}");
        let days = self.parse("days", &advice)?.unwrap_or(default_days);
        if !(1..=MAX_DAYS).contains(&days) {
            return Err(invalid("days", advice));
        }
        let advice = "write a date such as 2027-01-04";
        let last_day: Date = self.parse("to", advice)?.unwrap_or_else(|| zone.to_datetime(clock.now).date());
        Period::ending(last_day, days, zone).map_err(|_| invalid("to", advice))
    }
}

pub(crate) fn invalid(name: &'static str, advice: impl Display) -> Failure {
    Failure::Parameter(name, advice.to_string())
}
