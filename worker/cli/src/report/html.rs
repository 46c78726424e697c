//! A summary as one page. It has no script and loads nothing.

use std::fmt::{self, Write};

use hookgate_console::plot::{self, Column};

use super::summary::{Person, Row, Summary, Verdicts, duration, grouped};
use crate::terminal::plain;

pub(super) fn render(summary: &Summary) -> Result<String, fmt::Error> {
    let mut out = String::new();
    let (span, style) = (summary.span(), [include_str!("page.css"), plot::STYLE].concat());
    writeln!(
        out,
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Hookgate report, {span}</title>
<style>{style}</style>
<h1>Hookgate report</h1>
<p>{span}</p>
<dl>"#
    )?;
    for (name, value) in [
        ("Frames", grouped(summary.records)),
        ("Denied", grouped(summary.verdicts.denied)),
        ("Shadow denials", grouped(summary.verdicts.shadow_denied)),
        ("People blocked", summary.people_blocked.to_string()),
        ("Sessions", summary.sessions.to_string()),
        ("Latency, p99", duration(summary.latency_us.p99)),
    ] {
        writeln!(out, "<div><dt>{name}</dt><dd>{value}</dd></div>")?;
    }
    writeln!(out, "</dl>")?;
    if summary.rules.is_empty() {
        writeln!(out, "<p>No rule matched.</p>")?;
    } else {
        table(&mut out, "Rule", &summary.rules)?;
        writeln!(
            out,
            "<p>A paste is sent again with every later turn. It counts as many frames, but as one value.</p>"
        )?;
    }
    plots(&mut out, summary)?;
    table(&mut out, "Detector", &summary.detectors)?;
    summary.persons.as_deref().map_or(Ok(()), |list| persons(&mut out, list))?;
    writeln!(out, "<ul>")?;
    summary.remarks().iter().try_for_each(|remark| writeln!(out, "<li>{}</li>", escape(remark)))?;
    writeln!(out, "</ul>\n</html>")?;
    Ok(out)
}

fn plots(out: &mut String, summary: &Summary) -> fmt::Result {
    let per = match summary.step_seconds {
        step @ ..60 => format!("per {step} s"),
        step @ ..3600 => format!("per {} min", step / 60),
        step @ ..86_400 => format!("per {} h", step / 3600),
        step => format!("per {} d", step / 86_400),
    };
    let denials = over_time(summary, |verdicts| [verdicts.denied, verdicts.shadow_denied]);
    plot::columns(out, &format!("Denials {per}"), [("enforced", "denied"), ("shadow", "in Shadow")], &denials, &[])?;
    let frames = over_time(summary, |verdicts| [verdicts.allowed + verdicts.denied]);
    plot::columns(out, &format!("Frames {per}"), [("frames", "frames")], &frames, &[])?;

    let band = |&(bound, frames): &(u64, u64)| Column { label: format!("≤{}", duration(bound)), values: [frames] };
    let bands: Vec<_> = summary.latency_us.bands.iter().map(band).collect();
    plot::columns(out, "Frames by latency", [("frames", "frames")], &bands, &[])?;
    writeln!(out, "<p>{}</p>", summary.latency_us.describe())
}

fn over_time<const SERIES: usize>(summary: &Summary, values: fn(Verdicts) -> [u64; SERIES]) -> Vec<Column<SERIES>> {
    let format = match summary.step_seconds {
        ..60 => "%H:%M:%S",
        60..1800 => "%H:%M",
        1800..86_400 => "%b %-d %H:%M",
        _ => "%Y-%m-%d",
    };
    let periods = summary.timeline.iter();
    periods.map(|it| Column { label: it.start.strftime(format).to_string(), values: values(it.verdicts) }).collect()
}

fn table(out: &mut String, title: &str, rows: &[Row]) -> fmt::Result {
    let Some(most) = rows.iter().map(|row| row.people.count.max(1)).max() else { return Ok(()) };
    let figures = Row::FIGURES.map(|name| format!("<th>{name}</th>")).concat();
    writeln!(out, "<section><h2>{title}s</h2><table><tr><th>{title}</th><th>Effect</th><th></th>{figures}</tr>")?;
    for row in rows {
        let (name, effect, percent) = (escape(&row.name), row.effect, row.people.count as f64 * 100.0 / most as f64);
        let bar = format!(r#"<b class="{effect}" style="width:{percent:.1}%"></b>"#);
        let figures = row.figures().map(|figure| format!("<td>{figure}</td>")).concat();
        writeln!(out, "<tr><td>{name}</td><td>{effect}</td><td>{bar}</td>{figures}</tr>")?;
    }
    writeln!(out, "</table></section>")
}

fn persons(out: &mut String, persons: &[Person]) -> fmt::Result {
    let figures = Person::FIGURES.map(|name| format!("<th>{name}</th>")).concat();
    writeln!(out, "<section><h2>People</h2><table><tr><th>Person</th><th>Rules</th>{figures}</tr>")?;
    for person in persons {
        let figures = person.figures().map(|figure| format!("<td>{figure}</td>")).concat();
        writeln!(
            out,
            "<tr><td>{}</td><td>{}</td>{figures}</tr>",
            escape(&person.person),
            escape(&person.rule_names())
        )?;
    }
    writeln!(out, "</table></section>")
}

/// For the text of an element. Nothing from a record goes into an attribute.
fn escape(text: &str) -> String {
    plain(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
