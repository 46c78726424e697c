//! Results as Markdown, shown as they come and put into the manual at the end.

use anyhow::Context;

pub(crate) struct Table {
    /// The name of its place in the manual.
    name: &'static str,
    markdown: String,
}

impl Table {
    pub(crate) fn new(name: &'static str, columns: &[&str]) -> Self {
        println!("\n{name}\n");
        let mut table = Self { name, markdown: String::new() };
        table.row(columns);
        table.row((0..columns.len()).map(|index| if index == 0 { "---" } else { "--:" }));
        table
    }

    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        let line = cells.into_iter().fold("|".to_owned(), |line, cell| format!("{line} {} |", cell.as_ref()));
        println!("{line}");
        self.markdown += &format!("{line}\n");
    }

    /// Replaces what stands between `<!-- NAME -->` and the next `<!-- end -->`.
    pub(crate) fn put_into(&self, page: &str) -> anyhow::Result<String> {
        let (start, end) = (format!("<!-- {} -->\n", self.name), "<!-- end -->");
        let (before, rest) = page.split_once(&start).with_context(|| format!("the page has no {start}"))?;
        let (_, after) = rest.split_once(end).with_context(|| format!("{start} has no {end}"))?;
        Ok([before, &start, &self.markdown, end, after].concat())
    }
}

/// Three significant digits, with commas between thousands.
pub(crate) fn figure(value: f64) -> String {
    let decimals = if value > 0.0 { 2 - value.log10().floor() as i32 } else { 0 };
    let step = 10_f64.powi(-decimals);
    let mut text = format!("{:.*}", decimals.max(0) as usize, (value / step).round() * step);
    let whole = text.find('.').unwrap_or(text.len());
    (1..whole).rev().filter(|at| (whole - at) % 3 == 0).for_each(|at| text.insert(at, ','));
    text
}

pub(crate) fn milliseconds(value: f64) -> String {
    format!("{} ms", figure(value))
}

pub(crate) fn times(ratio: f64) -> String {
    format!("{ratio:.*}x", if ratio < 10.0 { 2 } else { 0 })
}

/// The goal, and whether it is met.
pub(crate) fn goal(goal: &str, met: bool) -> String {
    if met { goal.to_owned() } else { format!("{goal}, **missed**") }
}

/// The ratio, and its goal.
pub(crate) fn against(cost: f64, base: f64, limit: f64) -> [String; 2] {
    [times(cost / base), goal(&format!("{limit}x"), cost / base <= limit)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_have_three_digits() {
        let figures = [0.0, 0.012_34, 1.5, 123.4, 1_234.0, 1_111_111.0].map(figure);
        assert_eq!(figures, ["0", "0.0123", "1.50", "123", "1,230", "1,110,000"]);
    }

    #[test]
    fn a_table_replaces_only_its_own_place() {
        let mut table = Table::new("b", &["Frame", "CPU"]);
        table.row(["small".into(), milliseconds(0.05678)]);
        let page = "<!-- a -->\nkept\n<!-- end -->\n<!-- b -->\nold\n<!-- end -->\ntext";
        let new = "| Frame | CPU |\n| --- | --: |\n| small | 0.0568 ms |\n";
        assert_eq!(table.put_into(page).unwrap(), page.replace("old\n", new));
        assert!(table.put_into("text").is_err());
    }
}
