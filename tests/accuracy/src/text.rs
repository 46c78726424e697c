//! Judges cases of credentials and personal numbers.

use anyhow::Result;
use hookgate_detect::{DetectorId, ScannerBuilder};

use crate::tally::Outcome;
use crate::template::{self, Case};

/// The outcome of each case in `cases/FAMILY`, under the detectors whose names start with one of `prefixes`.
pub(crate) fn outcomes(family: &str, prefixes: &[&str]) -> Result<Vec<Outcome>> {
    let detectors: Vec<_> =
        DetectorId::all().filter(|id| prefixes.iter().any(|it| id.name().starts_with(it))).collect();
    let mut builder = ScannerBuilder::default();
    for &id in &detectors {
        builder.detector(id);
    }
    let scanner = builder.build();
    let judge = |Case { part, template, text, origin, value, detector }| {
        let mut found = Vec::new();
        scanner.scan_from(&text, &|| origin.clone(), None, &mut |finding| {
            if !finding.example {
                found.push((detectors[finding.matcher.0 as usize].name(), finding.span));
            }
        })?;
        let right = match (&value, &detector) {
            (None, _) => found.is_empty(),
            (Some(value), None) => found.iter().any(|(_, span)| span.start < value.end && value.start < span.end),
            (Some(value), Some(name)) => found == [(name.as_str(), value.clone())],
        };
        Ok(Outcome { part, positive: value.is_some(), right, detail: format!("{text:?} gives {found:?}"), template })
    };
    template::cases(family)?.into_iter().map(judge).collect()
}
