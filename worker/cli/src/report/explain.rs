//! One record in words, with the command that would lift it.

use std::fmt::{self, Write};

use hookgate_audit::record::{Effect, Finding, Match, Outcome, Record, Text};

use super::summary::duration;
use crate::terminal::{counted, plain};

pub(super) fn render(record: &Record<'_>) -> Result<String, fmt::Error> {
    let mut out = String::new();
    let outcome = match (record.verdict, record.shadow_verdict) {
        (Outcome::Deny, _) => "denied",
        (Outcome::Allow, Outcome::Deny) => "allowed, but only because of Shadow",
        (Outcome::Allow, Outcome::Allow) => "allowed",
    };
    writeln!(out, "{} was {outcome}.\n", plain(&record.reference_id))?;
    let list =
        |parts: &[&Option<Text<'_>>]| parts.iter().filter_map(|part| part.as_deref()).collect::<Vec<_>>().join(", ");
    let size = format!("{}, {}", counted(record.body_bytes, "byte"), counted(record.messages as u64, "message"));
    for (label, value) in [
        ("Time", format!("{:.3}, answered in {}", record.time, duration(record.duration_us))),
        ("Person", list(&[&record.email, &record.actor_id])),
        ("Using", list(&[&record.application, &record.model])),
        ("Session", list(&[&record.session_id])),
        ("Request", list(&[&Some(record.request_id.clone()), &record.event, &Some(size.into())])),
        ("Worker", list(&[&Some(record.worker.clone()), &record.endpoint])),
        ("Policy", record.policy_digest.to_string()),
        ("State", list(&[&record.state_digest])),
    ] {
        if !value.is_empty() {
            writeln!(out, "  {label:8} {}", plain(&value))?;
        }
    }
    for sentence in hookgate_console::text::remarks(record) {
        writeln!(out, "\n{}", plain(&sentence))?;
    }
    for found in &record.matches {
        rule(&mut out, found)?;
    }
    if record.matches.iter().any(|found| matches!(found.effect, Effect::Enforced | Effect::Shadow)) {
        writeln!(out, "\nFor a PolicyException that lifts it for this person, give the same records to:\n")?;
        writeln!(out, "  hookgate except {} --for 24h --reason 'why'", plain(&record.reference_id))?;
    }
    Ok(out)
}

fn rule(out: &mut String, found: &Match<'_>) -> fmt::Result {
    writeln!(out, "\nRule {}, generation {}: {}", plain(&found.rule), found.generation, found.effect.name())?;
    let because =
        |reason: &Option<Text<'_>>| reason.as_deref().map(|it| format!(": {}", plain(it))).unwrap_or_default();
    if let Some(exception) = found.exception.as_ref().filter(|_| found.excused.is_empty()) {
        writeln!(out, "  by spec.except[{}]{}", exception.index, because(&exception.reason))?;
    }
    for finding in &found.findings {
        writeln!(out, "  {}", plain(&describe(finding)))?;
    }
    for excused in &found.excused {
        writeln!(out, "  Excused by {}{}", plain(&excused.by), because(&excused.reason))?;
        for finding in &excused.findings {
            writeln!(out, "    {}", plain(&describe(finding)))?;
        }
    }
    Ok(())
}

/// People count from 1.
fn describe(finding: &Finding<'_>) -> String {
    let Finding { detector, message, block, place, tool, file, program, host, origin, line, .. } = finding;
    let mut parts = vec![format!("message {}, block {}", message.saturating_add(1), block.saturating_add(1))];
    for (label, name) in [
        ("tool", tool),
        ("origin", origin),
        ("program", program),
        ("host", host),
        ("recipient", &finding.recipient),
        ("context", &finding.context),
        ("file", file),
    ] {
        parts.extend(name.as_deref().map(|name| format!("{label} {name}")));
    }
    parts.extend(line.map(|line| format!("line {line}")));
    parts.extend(finding.indexed().map(|place| format!("index {place}")));
    let released = finding.release_reason.as_deref().map(|reason| format!(", released because: {reason}"));
    format!("{} in {} ({}){}", &**detector, &**place, parts.join(", "), released.unwrap_or_default())
}
