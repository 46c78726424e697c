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
        let rows = rows.into_iter().map(Vec::from).collect();
        Self { title: title.into(), headings: headings.into(), rows, empty, links: Vec::new() }
    }

    /// Adds a link, unless there are no rows to have more of.
    pub(crate) fn with_link(mut self, label: &'static str, address: String) -> Self {
        self.links.extend((!self.is_empty()).then_some((label, address)));
        self
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Each heading with its column's class.
    fn columns(&self) -> impl Iterator<Item = (&str, &str)> {
        self.headings.iter().zip(self.rows.first().into_iter().flatten()).map(|(heading, cell)| (*heading, cell.class))
    }
}

impl Cell {
    pub(crate) fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub(crate) fn number(number: i64) -> Self {
        Self { class: if number == 0 { "number zero" } else { "number" }, ..Self::text(grouped(number)) }
    }

    /// Text that must stay on one line.
    pub(crate) fn unbroken(text: String) -> Self {
        Self { class: "unbroken", ..Self::text(text) }
    }

    pub(crate) fn effects(effects: &[Effect]) -> Self {
        Self { effects: effects.into(), ..Self::default() }
    }

    pub(crate) fn link(self, link: String) -> Self {
        Self { link, ..self }
    }

    pub(crate) fn detail(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }
}
