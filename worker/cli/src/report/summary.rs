//! What a report says, as its JSON form has it, and how its numbers are written for people.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    ops::AddAssign,
};

pub(super) use hookgate_console::text::grouped;
use jiff::Timestamp;
use serde::Serialize;

use super::distinct::Count;

#[derive(Serialize)]
pub(super) struct Summary {
    pub(super) version: u32,
    pub(super) first: Timestamp,
    pub(super) last: Timestamp,
    /// Duplicates aside.
    pub(super) records: u64,
    pub(super) duplicates: u64,
    pub(super) damaged: u64,
    /// Frames without a match that a database counted. No other figure includes them.
    pub(super) unrecorded: u64,
    pub(super) verdicts: Verdicts,
    /// Everyone who sent a frame.
    pub(super) people: Count,
    pub(super) people_blocked: Count,
    pub(super) sessions: Count,
    pub(super) uninspected_attachments: u64,
    pub(super) rotation_token_frames: u64,
    /// Frames that could not be judged in full, by cause.
    pub(super) errors: BTreeMap<String, u64>,
    pub(super) latency_us: Latency,
    /// The rule that reached the most people comes first.
    pub(super) rules: Vec<Row>,
    pub(super) detectors: Vec<Row>,
    /// With `--people`. Whoever was denied most often comes first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) persons: Option<Vec<Person>>,
    pub(super) step_seconds: i64,
    pub(super) timeline: Vec<Period>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Verdicts {
    /// Shadow denials included.
    pub(super) allowed: u64,
    pub(super) denied: u64,
    /// Allowed, but only because of Shadow.
    pub(super) shadow_denied: u64,
}

#[derive(Serialize)]
pub(super) struct Period {
    pub(super) start: Timestamp,
    #[serde(flatten)]
    pub(super) verdicts: Verdicts,
}

#[derive(Serialize)]
pub(super) struct Latency {
    pub(super) p50: u64,
    pub(super) p90: u64,
    pub(super) p99: u64,
    pub(super) p999: u64,
    pub(super) max: u64,
    /// Frames by the bound that their latency reached at most.
    #[serde(skip)]
    pub(super) bands: Vec<(u64, u64)>,
}

/// What one rule or detector did, with one effect.
#[derive(Serialize)]
pub(super) struct Row {
    pub(super) name: String,
    pub(super) effect: &'static str,
    pub(super) people: Count,
    pub(super) sessions: Count,
    pub(super) values: Count,
    pub(super) frames: u64,
}

/// Somebody whom a rule matched, or who was denied. The numbers are frames.
#[derive(Default, Serialize)]
pub(super) struct Person {
    pub(super) person: String,
    pub(super) denied: u64,
    pub(super) shadow: u64,
    pub(super) released: u64,
    pub(super) excepted: u64,
    pub(super) rules: BTreeSet<String>,
}

impl Person {
    pub(super) const FIGURES: [&str; 4] = ["Denied", "Shadow", "Released", "Excepted"];

    pub(super) fn figures(&self) -> [String; 4] {
        [self.denied, self.shadow, self.released, self.excepted].map(grouped)
    }

    pub(super) fn rule_names(&self) -> String {
        Vec::from_iter(self.rules.iter().map(String::as_str)).join(", ")
    }
}

impl AddAssign for Verdicts {
    fn add_assign(&mut self, other: Self) {
        self.allowed += other.allowed;
        self.denied += other.denied;
        self.shadow_denied += other.shadow_denied;
    }
}

impl Summary {
    pub(super) fn span(&self) -> String {
        let [first, last] = [self.first, self.last].map(|time| time.strftime("%Y-%m-%d %H:%M:%S"));
        format!("{first} to {last} UTC")
    }

    /// What a reader should know before trusting the figures. A cause comes from the input, so escape these.
    pub(super) fn remarks(&self) -> Vec<String> {
        let errors = self.errors.iter().map(|(cause, &frames)| (format!("Frames not fully judged ({cause})"), frames));
        let others = [
            ("Frames without a match, which the database only counts", self.unrecorded),
            ("Attachments without text, not inspected", self.uninspected_attachments),
            ("Frames let in by the rotation token", self.rotation_token_frames),
            ("Duplicate records, counted once", self.duplicates),
            ("Damaged records, skipped", self.damaged),
        ];
        let counted =
            errors.chain(others.map(|(what, count)| (what.to_owned(), count))).filter(|(_, count)| *count > 0);
        let mut remarks: Vec<_> = counted.map(|(what, count)| format!("{what}: {}", grouped(count))).collect();
        let rows = self.rules.iter().chain(&self.detectors).flat_map(|row| [row.people, row.sessions, row.values]);
        if rows.chain([self.people, self.sessions]).any(|count| !count.exact) {
            remarks.push("A number after ~ is an estimate".into());
        }
        remarks
    }
}

impl Latency {
    pub(super) fn describe(&self) -> String {
        let named = [("p50", self.p50), ("p90", self.p90), ("p99", self.p99), ("p99.9", self.p999), ("max", self.max)];
        named.map(|(name, microseconds)| format!("{name} {}", duration(microseconds))).join(", ")
    }
}

impl Row {
    pub(super) const FIGURES: [&str; 4] = ["People", "Sessions", "Values", "Frames"];

    pub(super) fn figures(&self) -> [String; 4] {
        [self.people.to_string(), self.sessions.to_string(), self.values.to_string(), grouped(self.frames)]
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.exact { "" } else { "~" }, grouped(self.count))
    }
}

pub(super) fn duration(microseconds: u64) -> String {
    let (value, unit) = match microseconds {
        0..1000 => return format!("{microseconds} µs"),
        1000..1_000_000 => (microseconds as f64 / 1e3, "ms"),
        _ => (microseconds as f64 / 1e6, "s"),
    };
    format!("{} {unit}", (value * 10.0).round() / 10.0)
}
