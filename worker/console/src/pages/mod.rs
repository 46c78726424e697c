//! One module for each page, and the frame around them all.

mod breakdown;
pub(crate) mod denial;
pub(crate) mod findings;
pub(crate) mod overview;
pub(crate) mod person;
pub(crate) mod policy;
pub(crate) mod releases;
pub(crate) mod rule;

use std::collections::BTreeSet;

use askama::Template;
use axum::response::Html;

use crate::{failure::Failure, visit::Visit};

const SECTIONS: [(&str, &str); 6] = [
    ("Overview", "/"),
    ("Findings", "/findings"),
    ("Releases", "/releases"),
    ("Rules", "/rules"),
    ("People", "/people"),
    ("Policy", "/policy"),
];
/// The rows of a list that has pages.
const PAGE_ROWS: i64 = 50;

type Page = Result<Html<String>, Failure>;

fn render(page: &impl Template) -> Page {
    Ok(Html(page.render().map_err(anyhow::Error::from)?))
}

/// What `layout.html` needs.
pub(crate) struct Layout {
    pub(crate) title: String,
    pub(crate) sections: Vec<Choice>,
    pub(crate) endpoint: String,
    pub(crate) zone: String,
}

/// A link in a menu, or an option in a list.
pub(crate) struct Choice {
    pub(crate) label: String,
    pub(crate) value: String,
    pub(crate) is_current: bool,
}

impl Choice {
    fn new(label: impl Into<String>, value: impl Into<String>, is_current: bool) -> Self {
        Self { label: label.into(), value: value.into(), is_current }
    }
}

impl Layout {
    /// For a page that belongs to no section, and shows no time.
    pub(crate) fn bare(title: &str) -> Self {
        let sections = SECTIONS.map(|(label, path)| Choice::new(label, path, false)).into();
        Self { title: title.to_owned(), sections, endpoint: String::new(), zone: String::new() }
    }

    fn new(visit: &Visit, section: &str, title: &str) -> Self {
        // The Policy page is about one day, whatever period the others show.
        let address = |path: &str| {
            if path == "/policy" || section == "/policy" { path.to_owned() } else { visit.link(path, &[]) }
        };
        Self {
            title: title.to_owned(),
            sections: SECTIONS.map(|(label, path)| Choice::new(label, address(path), path == section)).into(),
            endpoint: visit.endpoint().unwrap_or_default().to_owned(),
            zone: visit.clock.zone_name().to_owned(),
        }
    }
}

/// The fields of a form that choose the period.
#[derive(Template)]
#[template(path = "period.html")]
struct PeriodFields {
    lengths: Vec<Choice>,
    last_day: String,
    zone: String,
}

impl PeriodFields {
    fn of(visit: &Visit) -> Self {
        let chosen = visit.period.days;
        let length =
            |days: i64| Choice::new(crate::text::counted(days as u64, "day"), days.to_string(), days == chosen);
        Self {
            lengths: BTreeSet::from([1, 7, 30, 90, chosen]).into_iter().map(length).collect(),
            last_day: visit.period.last_day.to_string(),
            zone: visit.parameters.get("zone").unwrap_or(visit.clock.zone_name()).to_owned(),
        }
    }
}

/// Links to the pages before and after this one of a list.
#[derive(Template)]
#[template(path = "pager.html")]
struct Pager {
    previous: Option<String>,
    next: Option<String>,
}

impl Pager {
    fn number(visit: &Visit) -> Result<i64, Failure> {
        let page = visit.parameters.parse::<std::num::NonZeroU16>("page", "write a number from 1")?;
        Ok(page.map_or(1, |page| page.get().into()))
    }

    /// The rows to skip, and to ask for. One more than a page shows whether another follows.
    fn window(visit: &Visit) -> Result<(i64, i64), Failure> {
        Ok(((Self::number(visit)? - 1) * PAGE_ROWS, PAGE_ROWS + 1))
    }

    /// Drops that extra row.
    fn cut<T>(visit: &Visit, path: &str, rows: &mut Vec<T>) -> Result<Self, Failure> {
        let (number, has_more) = (Self::number(visit)?, rows.len() > PAGE_ROWS as usize);
        rows.truncate(PAGE_ROWS as usize);
        let link = |number: i64| visit.variant(path, &[("page", &number.to_string())]);
        Ok(Self { previous: (number > 1).then(|| link(number - 1)), next: has_more.then(|| link(number + 1)) })
    }
}
