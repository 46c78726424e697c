//! What came of each finding of a match.

use hookgate_audit::record::{Effect, Finding, Match};

/// Each finding with its own effect, and the release's reason or the exception's name.
///
/// A match that is still in force may hold values that were released or excepted. One without findings gives `None`.
pub fn sightings<'a>(found: &'a Match<'a>) -> Vec<(Option<&'a Finding<'a>>, Effect, &'a str)> {
    let lifted_by = found.excused.last().filter(|_| found.effect == Effect::Excepted).map(|excused| &*excused.by);
    let note = found.release_reason.as_deref().or(lifted_by).unwrap_or("");
    let is_excused = |finding| found.excused.iter().any(|excused| excused.findings.contains(finding));
    let own =
        found.findings.iter().filter(|finding| !is_excused(finding)).map(|finding| match &finding.release_reason {
            Some(reason) => (Some(finding), Effect::Released, &**reason),
            None => (Some(finding), found.effect, note),
        });
    let excused = found
        .excused
        .iter()
        .flat_map(|excused| excused.findings.iter().map(|finding| (Some(finding), Effect::Excepted, &*excused.by)));
    let sightings = Vec::from_iter(own.chain(excused));
    if sightings.is_empty() { vec![(None, found.effect, note)] } else { sightings }
}
