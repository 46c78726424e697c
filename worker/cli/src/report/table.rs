//! A summary for a terminal.

use std::fmt::{self, Write};

use super::summary::{Person, Row, Summary, grouped};
use crate::terminal::{Colors, plain};

pub(super) fn render(summary: &Summary, colors: Colors) -> Result<String, fmt::Error> {
    let mut out = String::new();
    let verdicts = summary.verdicts;
    let [allowed, denied, shadow] = [verdicts.allowed, verdicts.denied, verdicts.shadow_denied].map(grouped);
    for (label, value) in [
        ("Frames", format!("{}, {}", grouped(summary.records), summary.span())),
        ("Verdicts", format!("{denied} denied, {allowed} allowed, of which Shadow would deny {shadow}")),
        ("People", format!("{} blocked, of {}", summary.people_blocked, summary.people)),
        ("Sessions", summary.sessions.to_string()),
        ("Latency", summary.latency_us.describe()),
    ] {
        writeln!(out, "{:9} {value}", colors.bold(label))?;
    }
    if summary.rules.is_empty() {
        writeln!(out, "\nNo rule matched.")?;
    }
    rows(&mut out, "Rule", &summary.rules, colors)?;
    rows(&mut out, "Detector", &summary.detectors, colors)?;
    persons(&mut out, summary.persons.as_deref().unwrap_or_default(), colors)?;
    for (index, remark) in summary.remarks().iter().enumerate() {
        writeln!(out, "{}{}", if index == 0 { "\n" } else { "" }, plain(remark))?;
    }
    Ok(out)
}

fn persons(out: &mut String, persons: &[Person], colors: Colors) -> fmt::Result {
    let title = "Person";
    let Some(width) = persons.iter().map(|it| plain(&it.person).chars().count().max(title.len())).max() else {
        return Ok(());
    };
    let line = |name: &str, figures: [&str; 4], rules: &str| {
        format!("{name:width$}{}  {rules}", figures.map(|figure| format!(" {figure:>10}")).concat())
            .trim_end()
            .to_owned()
    };
    writeln!(out, "\n{}", colors.bold(line(title, Person::FIGURES, "Rules").to_uppercase()))?;
    for person in persons {
        let figures = person.figures();
        writeln!(
            out,
            "{}",
            line(&plain(&person.person), figures.each_ref().map(String::as_str), &plain(&person.rule_names()))
        )?;
    }
    Ok(())
}

fn rows(out: &mut String, title: &str, rows: &[Row], colors: Colors) -> fmt::Result {
    let Some(width) = rows.iter().map(|row| plain(&row.name).chars().count().max(title.len())).max() else {
        return Ok(());
    };
    let line = |name: &str, effect: &str, figures: [&str; 4]| {
        format!("{name:width$}  {effect:8}{}", figures.map(|figure| format!(" {figure:>10}")).concat())
    };
    writeln!(out, "\n{}", colors.bold(line(title, "Effect", Row::FIGURES).to_uppercase()))?;
    for row in rows {
        writeln!(out, "{}", line(&plain(&row.name), row.effect, row.figures().each_ref().map(String::as_str)))?;
    }
    Ok(())
}
