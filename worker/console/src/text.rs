//! Numbers and other people's text, as pages write them.

use std::fmt::{self, Write};

use askama::filters::{self, Html};
use hookgate_audit::record::spell_out_controls;

/// A number as in `12,345`.
pub fn grouped(number: impl TryInto<u64>) -> String {
    indicatif::HumanCount(number.try_into().unwrap_or_default()).to_string()
}

/// A number with its noun, as in `1 rule` and `2,000 rules`.
pub fn counted(count: u64, noun: &str) -> String {
    let plural = if noun.ends_with('x') { "es" } else { "s" };
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { plural })
}

/// Every template's escaper. Besides markup it spells out control characters, which could turn a name around.
#[derive(Clone, Copy)]
pub(crate) struct Escaper;

impl filters::Escaper for Escaper {
    fn write_escaped_str<W: Write>(&self, out: W, text: &str) -> fmt::Result {
        Html.write_escaped_str(out, &spell_out_controls(text))
    }
}
