//! A replay's result for a terminal, and for a pull request.

use std::io::{self, Write};

use hookgate_console::text::people;
use indicatif::{DecimalBytes, HumanCount};

use super::{
    conversations::{Conversations, Count},
    example::Example,
    summary::{Changed, Gate, RuleSet, Summary},
};
use crate::terminal::{Colors, counted, first_few, plain};

/// Keeps a pull request's comment within its limit on size.
const MAX_MARKDOWN_ROWS: usize = 40;
/// For each conversation. JSON has more.
const MAX_TEXT_DENIALS: usize = 3;

pub(super) fn text(out: &mut impl Write, summary: &Summary, colors: Colors) -> io::Result<()> {
    writeln!(out, "{:9} {}", colors.bold("Replayed"), scope(summary))?;
    for (label, rules) in rule_sets(summary) {
        writeln!(out, "{:9} {} denied, {}", colors.bold(label), HumanCount(rules.denied), rules.policy_digest)?;
    }
    if summary.conversations.total > 0 {
        writeln!(out, "\n{}: {}", colors.bold("Conversations"), totals(&summary.conversations))?;
    }
    if !summary.compares {
        conversations(out, &summary.conversations, colors)?;
    }
    for (title, changed) in sections(summary) {
        writeln!(out, "\n{}: {}", colors.bold(title), extent(changed, summary))?;
        for rule in &changed.rules {
            writeln!(
                out,
                "  {}: {}{}",
                colors.bold(&rule.rule),
                counted(rule.frames, "frame"),
                people_after(", ", rule.people)
            )?;
            for example in &rule.examples {
                writeln!(out, "    {}", colors.dim(plain(&describe(example))))?;
            }
        }
        if !changed.people.is_empty() {
            let most = changed.people.iter().take(3).map(|it| format!("{} ({})", plain(&it.person), it.frames));
            writeln!(out, "  People: {}", first_few(&Vec::from_iter(most), changed.people.len() as u64))?;
        }
    }
    if !summary.notes.is_empty() || summary.threshold.is_some() {
        writeln!(out)?;
    }
    for note in &summary.notes {
        writeln!(out, "note: {}", plain(note))?;
    }
    summary.threshold.iter().try_for_each(|gate| writeln!(out, "{}", colors.bold(verdict(gate, summary))))
}

fn conversations(out: &mut impl Write, conversations: &Conversations, colors: Colors) -> io::Result<()> {
    for conversation in &conversations.denied {
        let (prompts, calls) = (denied(conversation.prompts, "prompt"), denied(conversation.tool_calls, "tool call"));
        writeln!(out, "  {}: {prompts} and {calls} denied", colors.bold(plain(&conversation.session_id)))?;
        for denial in conversation.denials.iter().take(MAX_TEXT_DENIALS) {
            writeln!(out, "    {}  {}", denial.rule, colors.dim(plain(&describe(&denial.example))))?;
        }
    }
    Ok(())
}

/// More people read a pull request than may read the archive, so this has no names of people, tools or files.
pub(super) fn markdown(out: &mut impl Write, summary: &Summary) -> io::Result<()> {
    writeln!(out, "### Hookgate replay\n\n{}.\n", scope(summary))?;
    if let Some(gate) = &summary.threshold {
        writeln!(out, "**{}**\n", verdict(gate, summary))?;
    }
    writeln!(out, "| Rules | Denied | Digest |\n|---|--:|---|")?;
    for (label, rules) in rule_sets(summary) {
        writeln!(out, "| {label} | {} | {} |", HumanCount(rules.denied), code(&rules.policy_digest))?;
    }
    if summary.conversations.total > 0 {
        writeln!(out, "\nConversations: {}.", totals(&summary.conversations))?;
    }
    for (title, changed) in sections(summary) {
        writeln!(out, "\n#### {title}: {}", extent(changed, summary))?;
        if !changed.rules.is_empty() {
            writeln!(out, "\n| Rule | Frames | People | For example |\n|---|--:|--:|---|")?;
        }
        for rule in changed.rules.iter().take(MAX_MARKDOWN_ROWS) {
            let examples = Vec::from_iter(rule.examples.iter().map(|example| code(&example.frame))).join(" ");
            let [frames, people] = [rule.frames, rule.people].map(HumanCount);
            writeln!(out, "| {} | {frames} | {people} | {examples} |", code(&rule.rule))?;
        }
        if changed.rules.len() > MAX_MARKDOWN_ROWS {
            writeln!(out, "| and {} more | | | |", changed.rules.len() - MAX_MARKDOWN_ROWS)?;
        }
    }
    summary.notes.iter().try_for_each(|note| writeln!(out, "\n> Note: {}", escaped(note)))
}

fn sections(summary: &Summary) -> impl Iterator<Item = (&'static str, &Changed)> {
    let shadow = (summary.shadow.frames > 0).then_some(("Allowed until Shadow is enforced", &summary.shadow));
    let changes = [("Newly denied", &summary.newly_denied), ("Newly allowed", &summary.newly_allowed)];
    changes.into_iter().filter(|_| summary.compares).chain(shadow)
}

fn rule_sets(summary: &Summary) -> Vec<(&'static str, &RuleSet)> {
    if summary.compares {
        vec![("Current", &summary.current), ("Proposed", &summary.proposed)]
    } else {
        vec![("Rules", &summary.current)]
    }
}

fn totals(conversations: &Conversations) -> String {
    let share = 100.0 * conversations.locked as f64 / conversations.total as f64;
    let [locked, total] = [conversations.locked, conversations.total].map(HumanCount);
    format!("{locked} of {total} locked ({share:.1}%), and {} denied", denied(conversations.tool_calls, "tool call"))
}

/// As in `2 of 40 prompts`.
fn denied(count: Count, noun: &str) -> String {
    format!("{} of {}", HumanCount(count.denied), counted(count.frames, noun))
}

fn scope(summary: &Summary) -> String {
    let minute = |time: jiff::Timestamp| time.strftime("%F %R").to_string();
    let span =
        summary.first.zip(summary.last).map(|(first, last)| format!(", {} to {} UTC", minute(first), minute(last)));
    let (frames, bytes) = (counted(summary.frames, "frame"), DecimalBytes(summary.bytes));
    format!("{frames} ({bytes}){}{}", people_after(" of ", summary.people), span.unwrap_or_default())
}

fn extent(changed: &Changed, summary: &Summary) -> String {
    if changed.frames == 0 {
        return "none".to_owned();
    }
    let share = 100.0 * changed.frames as f64 / summary.frames as f64;
    let share = if share < 0.01 { "under 0.01".to_owned() } else { format!("{share:.2}") };
    format!("{} ({share}%){}", counted(changed.frames, "frame"), people_after(", ", changed.people.len() as u64))
}

/// The number of people behind `lead`, or nothing if the frames name nobody, as in transcripts.
fn people_after(lead: &str, count: u64) -> String {
    if count == 0 { String::new() } else { format!("{lead}{}", people(count)) }
}

fn verdict(gate: &Gate, summary: &Summary) -> String {
    let relation = if gate.exceeded { "over" } else { "within" };
    let doubt = if summary.complete { "" } else { ", but not everything could be replayed" };
    format!("{} changed, which is {relation} the limit of {}{doubt}.", counted(gate.changes, "verdict"), gate.limit)
}

fn describe(example: &Example) -> String {
    let time = example.time.map(|time| time.strftime("%FT%TZ").to_string());
    let line = example.line.map(|line| format!("line {line}"));
    let (tool, file) = (example.tool.as_deref(), example.file.as_deref());
    let parts = [Some(&*example.frame), time.as_deref(), example.detector, tool, file, line.as_deref()];
    Vec::from_iter(parts.into_iter().flatten()).join("  ")
}

/// A code span that cannot end itself or its table's cell.
fn code(text: &str) -> String {
    format!("`{}`", plain(text).replace('`', "'").replace('|', "\\|"))
}

fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for character in plain(text).chars() {
        if "\\`*_[]<>|~&@#$!".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
