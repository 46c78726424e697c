//! The narrowest PolicyException that lifts a denial, for the Denial page and `hookgate except`.

mod narrowest;
mod render;

use anyhow::{Context, ensure};
use hookgate_audit::Record;
use hookgate_crds::{Duration, Exceptions};
use jiff::Timestamp;

use crate::reference;

/// As in a PolicyException's schema.
const MAX_REASON_CHARS: usize = 256;

/// One or more PolicyExceptions, ready to apply.
pub struct Exception {
    /// The manifests.
    pub yaml: String,
    /// What to know before applying them. These repeat names from the record.
    pub caveats: Vec<String>,
}

/// What lifts the record's denial for `duration` from `now`. An error says why nothing does.
pub fn lifting(record: &Record<'_>, now: Timestamp, duration: Duration, reason: &str) -> anyhow::Result<Exception> {
    ensure!(reference::is_valid(&record.reference_id), "the record's reference is damaged");
    let until = now.checked_add(duration.0).context("the duration is too long")?;
    let drafts = narrowest::drafts(record)?;
    let yaml = render::yaml(&drafts, &record.reference_id, until, reason)?;
    let mut caveats = Vec::from_iter(drafts.into_iter().filter_map(|draft| draft.caveat));
    let usual = Exceptions::default().max_duration;
    if duration > usual {
        caveats.push(format!("the endpoint's exceptions.maxDuration must allow more than {usual}"));
    }
    Ok(Exception { yaml, caveats })
}

/// Reads how long an exception is to last.
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let duration = Duration::try_from(text.to_owned())?;
    if duration.0.as_secs() == 0 { Err("it must last at least 1s") } else { Ok(duration) }
}

/// Reads why an exception is granted.
pub fn reason(text: &str) -> Result<String, String> {
    let is_fit = (1..=MAX_REASON_CHARS).contains(&text.trim().chars().count());
    if is_fit { Ok(text.trim().to_owned()) } else { Err(format!("say why, in up to {MAX_REASON_CHARS} characters")) }
}
