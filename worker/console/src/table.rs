//! A table on a page. Its template escapes every text in it.

use askama::Template;
use hookgate_audit::record::Effect;

use crate::text::grouped;

#[derive(Template)]
#[template(path = "table.html")]
pub(crate) struct Table {
    title: String,
    headings: Vec<&'static str>,
    rows: Vec<Vec<Cell>>,
    /// What stands in its place if it has no rows.
    empty: &'static str,
    /// Where more of it is, as a label and an address.
    links: Vec<(&'static str, String)>,
}

#[derive(Default)]
pub(crate) struct Cell {
    text: String,
    link: String,
    /// A quieter second line.
    detail: String,
    effects: Vec<Effect>,
    class: &'static str,
}

impl Table {
    pub(crate) fn new<const COLUMNS: usize>(
        title: impl Into<String>,
        headings: [&'static str; COLUMNS],
        rows: impl IntoIterator<Item = [Cell; COLUMNS]>,
        empty: &'static str,
    ) -> Self {
        let rows = Vec::from_iter(rows);
        let is_used = std::array::from_fn(|column| rows.iter().any(|row| !row[column].is_empty()));
        let rows = rows.into_iter().map(|row| used(row, is_used)).collect();
        Self { title: title.into(), headings: used(headings, is_used), rows, empty, links: Vec::new() }
    }

    /// Adds a link, unless there are no rows to have more of.
    pub(crate) fn with_link(mut self, label: &'static str, address: String) -> Self {
        self.links.extend((!self.is_empty()).then_some((label, address)));
        self
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Its few narrow columns fit a phone as they are.
    fn is_comparison(&self) -> bool {
        self.rows.iter().flatten().any(|cell| cell.class.contains("compared"))
    }

    /// Each heading with its column's class.
    fn columns(&self) -> impl Iterator<Item = (&str, &str)> {
        self.headings.iter().zip(self.rows.first().into_iter().flatten()).map(|(heading, cell)| (*heading, cell.class))
    }
}

/// A column that is empty in every row is left out.
fn used<T, const COLUMNS: usize>(row: [T; COLUMNS], is_used: [bool; COLUMNS]) -> Vec<T> {
    row.into_iter().zip(is_used).filter_map(|(item, is_used)| is_used.then_some(item)).collect()
}

impl Cell {
    pub(crate) fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub(crate) fn number(number: i64) -> Self {
        Self { class: "number", ..Self::text(grouped(number)) }
    }

    /// A number, and how it has changed.
    pub(crate) fn compared(now: i64, before: i64) -> Self {
        let change = match now - before {
            0 => String::new(),
            change => format!("{}{}", if change > 0 { '+' } else { '−' }, grouped(change.abs())),
        };
        let class = if now == 0 { "number compared zero" } else { "number compared" };
        Self { class, ..Self::number(now).detail(change) }
    }

    /// Text that must stay on one line.
    pub(crate) fn unbroken(text: String) -> Self {
        Self { class: "unbroken", ..Self::text(text) }
    }

    fn is_empty(&self) -> bool {
        self.text.is_empty() && self.effects.is_empty()
    }

    pub(crate) fn effects(self, effects: &[Effect]) -> Self {
        Self { effects: effects.into(), ..self }
    }

    pub(crate) fn link(self, link: String) -> Self {
        Self { link, ..self }
    }

    pub(crate) fn detail(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }
}
