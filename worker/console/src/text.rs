//! Numbers, sentences and other people's text, as pages and the command line write them.

use std::fmt::{self, Write};

use askama::filters::{self, Html};
use hookgate_audit::record::{Authentication, Record, spell_out_controls};

/// A number as in `12,345`.
pub fn grouped(number: impl TryInto<u64>) -> String {
    indicatif::HumanCount(number.try_into().unwrap_or_default()).to_string()
}

/// A number with its noun, as in `1 rule` and `2,000 rules`.
pub fn counted(count: u64, noun: &str) -> String {
    let plural = if noun.ends_with('x') { "es" } else { "s" };
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { plural })
}

/// A number of people, as in `1 person` and `2,000 people`.
pub fn people(count: impl TryInto<u64>) -> String {
    match count.try_into().unwrap_or_default() {
        1 => "1 person".to_owned(),
        count => format!("{} people", grouped(count)),
    }
}

/// What let the frame in, what could not be judged, and what had happened before. These repeat names from the record.
pub fn remarks(record: &Record<'_>) -> Vec<String> {
    let mut remarks = Vec::new();
    if record.authentication == Authentication::RotationToken {
        remarks.push("Its signature was unknown. The rotation token let it in.".to_owned());
    }
    for error in &record.errors {
        let by = error.rule.as_deref().map(|rule| format!(" by {rule}")).unwrap_or_default();
        let outcome = if error.denies { " onError denied it." } else { "" };
        remarks.push(format!("Could not be judged{by}: {} ({}).{outcome}", &*error.cause, &*error.detail));
    }
    remarks.extend(history(record));
    remarks
}

/// What had happened earlier in the conversation, as far as the record's rules asked.
fn history(record: &Record<'_>) -> Vec<String> {
    let events = record.matches.iter().flat_map(|found| found.after.iter().map(move |event| (&*found.rule, &**event)));
    let mut sentences = Vec::from_iter(events.map(|(rule, event)| {
        let event = match event {
            "outsideContent" => "Claude had read content from outside",
            "content" => "the conversation had held content that the rule watches for",
            "tool" => "Claude had made a call that the rule watches for",
            other => other,
        };
        format!("What came before, for the rule {rule}: {event}.")
    }));
    sentences.dedup();
    if record.assumed_worst {
        sentences.push("Nothing was remembered of this conversation, so the rules assumed the worst about it.".into());
    }
    sentences
}

/// Every template's escaper. Besides markup it spells out control characters, which could turn a name around.
#[derive(Clone, Copy)]
pub(crate) struct Escaper;

impl filters::Escaper for Escaper {
    fn write_escaped_str<W: Write>(&self, out: W, text: &str) -> fmt::Result {
        Html.write_escaped_str(out, &spell_out_controls(text))
    }
}
