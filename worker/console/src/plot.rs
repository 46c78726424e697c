//! Column charts, as SVG that fits any width. Labels are made from numbers and dates, so none needs escaping.

use std::fmt::{self, Write};

use crate::text::grouped;

/// The rules that a page with plots needs. It sets the colours `--quiet` and `--rule`.
pub const STYLE: &str = include_str!("../assets/plot.css");

const TOP: f64 = 16.0;
const HEIGHT: f64 = 150.0;
const BOTTOM: f64 = 24.0;
/// How many characters of labels fit under a plot. A narrow page shows every other label.
const LABEL_ROOM: usize = 84;

/// One column: a stack with a value for each series.
pub struct Column<const SERIES: usize> {
    /// What stands under it.
    pub label: String,
    /// From the bottom up.
    pub values: [u64; SERIES],
}

/// A series: its CSS class, and its name.
pub type Series = (&'static str, &'static str);

/// A moment at which the rules changed.
pub struct Mark {
    /// From 0 at the start of the first column to 1 at the end of the last.
    pub position: f64,
    /// When it was.
    pub label: String,
}

/// Writes a figure with a title, a legend and the columns.
pub fn columns<const SERIES: usize>(
    out: &mut String,
    title: &str,
    series: [Series; SERIES],
    columns: &[Column<SERIES>],
    marks: &[Mark],
) -> fmt::Result {
    write!(out, r#"<figure class="plot"><figcaption><h2>{title}</h2>"#)?;
    if SERIES > 1 {
        series.iter().try_for_each(|(class, name)| write!(out, r#"<span><i class="{class}"></i>{name}</span>"#))?;
    }
    if !marks.is_empty() {
        write!(out, r#"<span><i class="mark"></i>rules changed</span>"#)?;
    }
    let floor = TOP + HEIGHT;
    write!(out, r#"</figcaption><div><svg height="{}" role="img" aria-label="{title}">"#, floor + BOTTOM)?;

    let tallest = columns.iter().map(|column| column.values.iter().sum::<u64>()).max().unwrap_or(0).max(1);
    let step = grid_step(tallest);
    let lines = tallest.div_ceil(step);
    let scale = HEIGHT / (lines * step) as f64;
    for value in (0..=lines).map(|line| line * step) {
        let y = floor - value as f64 * scale;
        write!(out, r#"<line x2="100%" y1="{y:.1}" y2="{y:.1}"/>"#)?;
        write!(out, r#"<text x="-8" y="{:.1}" text-anchor="end">{}</text>"#, y + 4.0, short(value))?;
    }

    let pitch = 100.0 / columns.len().max(1) as f64;
    let width = (pitch * 0.8).min(7.0);
    let longest_label = columns.iter().map(|column| column.label.chars().count()).max().unwrap_or(0);
    let labelled_every = ((longest_label + 3) * columns.len()).div_ceil(LABEL_ROOM);
    // Divisors of a day and an hour, so that the labels fall on round times more often.
    let labelled_every = [1, 2, 3, 4, 6, 8, 12, 24].into_iter().find(|&every| every >= labelled_every).unwrap_or(60);
    for (index, Column { label, values }) in columns.iter().enumerate() {
        let middle = pitch * (index as f64 + 0.5);
        let mut y = floor;
        for (&value, (class, name)) in values.iter().zip(series).filter(|(value, _)| **value > 0) {
            // One denial among thousands must still show.
            let height = (value as f64 * scale).max(1.0);
            y -= height;
            let x = middle - width / 2.0;
            write!(out, r#"<rect class="{class}" x="{x:.2}%" y="{y:.1}" width="{width:.2}%" height="{height:.1}">"#)?;
            write!(out, "<title>{label}: {} {name}</title></rect>", grouped(value))?;
        }
        if index % labelled_every == 0 {
            let class = if (index / labelled_every) % 2 == 0 { "label" } else { "label spare" };
            write!(out, r#"<text class="{class}" x="{middle:.2}%" y="{}">{label}</text>"#, floor + 18.0)?;
        }
    }
    for Mark { position, label } in marks {
        let x = position * 100.0;
        write!(out, r#"<g class="mark"><title>The rules changed: {label}</title><circle cx="{x:.2}%" cy="5" r="4"/>"#)?;
        write!(out, r#"<line x1="{x:.2}%" x2="{x:.2}%" y1="5" y2="{floor}"/></g>"#)?;
    }
    writeln!(out, "</svg></div></figure>")
}

/// The smallest of 1, 2, 5, 10 and so on that covers `tallest` in four steps.
fn grid_step(tallest: u64) -> u64 {
    let mut steps = (0..18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
    steps.find(|step| step * 4 >= tallest).unwrap_or(tallest)
}

/// A round number in the five characters beside the axis.
fn short(value: u64) -> String {
    match value {
        ..10_000 => grouped(value),
        10_000..1_000_000 => format!("{}k", value / 1000),
        _ => format!("{}M", value as f64 / 1e6),
    }
}
