//! What came of each finding of a match.

use hookgate_audit::record::{Effect, Finding, Match};

/// Each finding with its own effect, and the release's reason or the exception's name.
///
/// A match that is still in force may hold values that were released or excepted. One without findings gives `None`.
pub fn sightings<'a>(found: &'a Match<'a>) -> Vec<(Option<&'a Finding<'a>>, Effect, &'a str)> {
    let lifted_by = found.excused.last().filter(|_| found.effect == Effect::Excepted).map(|excused| &*excused.by);
    let note = found.release_reason.as_deref().or(lifted_by).unwrap_or("");
    // Only an excepted match lists a finding twice. In any other, two findings may just look alike once they are masked.
    let is_excused = |finding| lifted_by.is_some() && found.excused.iter().any(|it| it.findings.contains(finding));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_finding_that_looks_like_an_excused_one_counts_unless_the_match_is_excepted() {
        let finding = r#"{"detector":"tool","message":0,"block":0,"place":"tool_use","file":"a_***.csv"}"#;
        let effects = |effect| {
            let excused = format!(r#"[{{"by":"except[0]","findings":[{finding}]}}]"#);
            let json = format!(
                r#"{{"rule":"a","generation":1,"effect":"{effect}","findings":[{finding}],"excused":{excused}}}"#
            );
            let found = serde_json::from_str(&json).unwrap();
            Vec::from_iter(sightings(&found).into_iter().map(|(_, effect, _)| effect))
        };
        assert_eq!(effects("enforced"), [Effect::Enforced, Effect::Excepted]);
        assert_eq!(effects("excepted"), [Effect::Excepted]);
    }
}
