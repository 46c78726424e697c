//! A replay's result, as every format shows it.

use std::cmp::Reverse;

use anyhow::bail;
use jiff::Timestamp;
use serde::Serialize;

use super::{
    conversations::Conversations,
    example::Example,
    input::Reading,
    side::Side,
    tally::{Change, Group, Tally},
    threshold::Threshold,
};
use crate::terminal::{counted, first_few};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Summary {
    version: u32,
    pub(super) frames: u64,
    pub(super) bytes: u64,
    pub(super) people: u64,
    pub(super) first: Option<Timestamp>,
    pub(super) last: Option<Timestamp>,
    /// False if only one set of rules was given, which is then both the current and the proposed one.
    #[serde(skip)]
    pub(super) compares: bool,
    pub(super) current: RuleSet,
    pub(super) proposed: RuleSet,
    /// Under the proposed rules.
    pub(super) conversations: Conversations,
    pub(super) newly_denied: Changed,
    pub(super) newly_allowed: Changed,
    pub(super) shadow: Changed,
    pub(super) threshold: Option<Gate>,
    /// False if frames could not be read, or a rule that differs was left out.
    pub(super) complete: bool,
    pub(super) notes: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct RuleSet {
    pub(super) policy_digest: String,
    pub(super) denied: u64,
}

#[derive(Serialize)]
pub(super) struct Changed {
    pub(super) frames: u64,
    /// Those with the most frames first, as are the rules.
    pub(super) people: Vec<Person>,
    pub(super) rules: Vec<ByRule>,
}

#[derive(Serialize)]
pub(super) struct Person {
    pub(super) person: String,
    pub(super) frames: u64,
}

#[derive(Serialize)]
pub(super) struct ByRule {
    pub(super) rule: String,
    pub(super) frames: u64,
    pub(super) people: u64,
    pub(super) examples: Vec<Example>,
}

#[derive(Serialize)]
pub(super) struct Gate {
    pub(super) limit: String,
    pub(super) changes: u64,
    pub(super) exceeded: bool,
}

impl Summary {
    pub(super) fn new(
        tally: Tally,
        reading: Reading,
        [current, proposed]: [&Side; 2],
        enforce: Option<i32>,
        threshold: Option<Threshold>,
    ) -> anyhow::Result<Self> {
        let gaps = gaps(&tally, &reading);
        if tally.frames == 0 {
            let outside = (reading.outside_period > 0).then(|| "none lies between --since and --until".to_owned());
            let advice =
                || "give an archive, Claude Code's transcripts, or JSON lines with one frame a line".to_owned();
            bail!("no frames were found: {}", gaps.into_iter().chain(outside).next().unwrap_or_else(advice));
        }
        let complete = gaps.is_empty() && current.left_out == proposed.left_out;
        let mut notes = Vec::from_iter(enforce.map(|percent| {
            format!("proposed rules in Shadow or at a percentage are taken as enforced for {percent}% of people")
        }));
        notes.extend(gaps.into_iter().chain(remarks(&tally, &reading)).chain(proposed.caveats.iter().cloned()));
        notes.extend(current.caveats.iter().filter(|caveat| !proposed.caveats.contains(caveat)).cloned());

        let changes = tally.newly_denied.all.frames + tally.newly_allowed.all.frames;
        let gate =
            |it: Threshold| Gate { limit: it.to_string(), changes, exceeded: it.is_exceeded(changes, tally.frames) };
        let rule_set = |side: &Side, denied| RuleSet { policy_digest: side.digest.clone(), denied };
        Ok(Self {
            version: 1,
            frames: tally.frames,
            bytes: tally.bytes,
            people: tally.people.len() as u64,
            first: tally.span.map(|span| span.0),
            last: tally.span.map(|span| span.1),
            compares: !std::ptr::eq(current, proposed),
            current: rule_set(current, tally.denied[0]),
            proposed: rule_set(proposed, tally.denied[1]),
            threshold: threshold.map(gate),
            conversations: tally.conversations.finish(),
            newly_denied: tally.newly_denied.into(),
            newly_allowed: tally.newly_allowed.into(),
            shadow: tally.shadow.into(),
            complete,
            notes,
        })
    }
}

/// What should have been judged and could not be.
pub(super) fn gaps(tally: &Tally, reading: &Reading) -> Vec<String> {
    let mut gaps = Vec::new();
    if !reading.damaged.is_empty() {
        gaps.push(format!("not read whole: {}", first_few(&reading.damaged, reading.damaged.len() as u64)));
    }
    let Group { frames, examples, .. } = &tally.not_frames;
    if *frames > 0 {
        let lines = first_few(&Vec::from_iter(examples.values().map(|example| &example.frame)), *frames);
        gaps.push(format!("not a frame, which is one JSON object with `type` and `messages`: {lines}"));
    }
    gaps
}

fn remarks(tally: &Tally, reading: &Reading) -> impl Iterator<Item = String> {
    let remarks = [
        (tally.without_time, "without a time of arrival, judged as of --at or now"),
        (tally.unasked, "for which an external server was not asked, and is taken to allow"),
        (tally.assumed_worst, "whose conversation's earlier prompts are missing, so the worst is assumed of them"),
        (reading.duplicates, "stored more than once, counted once"),
    ];
    remarks
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, words)| format!("{} {words}", counted(count, "frame")))
}

impl From<Change> for Changed {
    fn from(change: Change) -> Self {
        let mut people: Vec<_> =
            change.all.people.into_iter().map(|(person, frames)| Person { person, frames }).collect();
        people.sort_by(|one, other| (other.frames, &one.person).cmp(&(one.frames, &other.person)));
        let by_rule = |(rule, group): (String, Group)| ByRule {
            rule,
            frames: group.frames,
            people: group.people.len() as u64,
            examples: group.examples.into_values().collect(),
        };
        let mut rules: Vec<_> = change.by_rule.into_iter().map(by_rule).collect();
        rules.sort_by_key(|rule| Reverse(rule.frames));
        Self { frames: change.all.frames, people, rules }
    }
}
