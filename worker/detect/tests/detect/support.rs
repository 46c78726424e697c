//! What the tests share.

use std::ops::Range;
use std::sync::LazyLock;

use hookgate_detect::{DetectorId, Scanner, ScannerBuilder};

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Found {
    pub span: (usize, usize),
    pub matcher: u32,
    pub value: String,
    pub example: bool,
}

impl Found {
    pub(crate) fn range(&self) -> Range<usize> {
        self.span.0..self.span.1
    }

    /// For findings of [`CATALOGUE`].
    pub(crate) fn name(&self) -> &'static str {
        DetectorId::all().nth(self.matcher as usize).expect("a detector").name()
    }
}

/// Every detector, with matcher ids in the order of the list.
pub(crate) static CATALOGUE: LazyLock<Scanner> = LazyLock::new(|| {
    let mut builder = ScannerBuilder::default();
    for id in DetectorId::all() {
        builder.detector(id);
    }
    builder.build()
});

pub(crate) fn findings(scanner: &Scanner, text: &str) -> Vec<Found> {
    let mut all = Vec::new();
    let scanned = scanner.scan(text, None, &mut |finding| {
        assert!(text.get(finding.span.clone()).is_some_and(|part| !part.is_empty()), "bad span in {text:?}");
        let span = (finding.span.start, finding.span.end);
        all.push(Found { span, matcher: finding.matcher.0, value: finding.value.to_owned(), example: finding.example });
    });
    scanned.expect("there is no deadline");
    all.sort();
    all
}

/// The parts of the text that are found, in order.
pub(crate) fn parts<'a>(scanner: &Scanner, text: &'a str) -> Vec<&'a str> {
    findings(scanner, text).iter().map(|found| &text[found.range()]).collect()
}

/// The values that one detector finds and does not take for examples.
pub(crate) fn values(detector: &str, text: &str) -> Vec<String> {
    let all = findings(&CATALOGUE, text).into_iter();
    all.filter(|found| found.name() == detector && !found.example).map(|found| found.value).collect()
}

pub(crate) fn with_terms(terms: &[&str]) -> Scanner {
    let mut builder = ScannerBuilder::default();
    builder.terms(&terms.iter().map(|&term| term.to_owned()).collect::<Vec<_>>()).expect("valid terms");
    builder.build()
}

pub(crate) fn with_pattern(pattern: &str) -> Scanner {
    let mut builder = ScannerBuilder::default();
    builder.pattern(pattern).expect("a valid pattern");
    builder.build()
}
