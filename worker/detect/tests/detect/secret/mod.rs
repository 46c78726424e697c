//! Credentials. Cases are templates, and every value in them is drawn when the test runs.

mod formats;
mod generic;
mod hostile;
mod syntax;

use std::sync::LazyLock;

use fastrand::Rng;
use hookgate_detect::{DetectorId, Scanner, ScannerBuilder};

const ALNUM: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const HEX: &str = "0123456789abcdef";

static SECRETS: LazyLock<(Vec<DetectorId>, Scanner)> = LazyLock::new(|| {
    let detectors: Vec<_> = DetectorId::all().filter(|id| id.name().starts_with("secret/")).collect();
    let mut builder = ScannerBuilder::default();
    for &id in &detectors {
        builder.detector(id);
    }
    (detectors, builder.build())
});

/// The detector and value of each finding that is no example.
fn secrets(text: &str) -> Vec<(&'static str, String)> {
    let (detectors, scanner) = &*SECRETS;
    let mut all = Vec::new();
    let scanned = scanner.scan(text, None, &mut |finding| {
        if !finding.example {
            all.push((detectors[finding.matcher.0 as usize].name(), finding.value.to_owned()));
        }
    });
    scanned.expect("there is no deadline");
    all.sort();
    all.dedup();
    all
}

fn draw(alphabet: &str, length: usize, rng: &mut Rng) -> String {
    (0..length).map(|_| char::from(alphabet.as_bytes()[rng.usize(..alphabet.len())])).collect()
}

/// Fills the one slot of a template, and returns the text and the value.
fn fill(template: &str, rng: &mut Rng) -> (String, String) {
    let Some((before, rest)) = template.split_once('‹') else { return (template.to_owned(), String::new()) };
    let (slot, after) = rest.split_once('›').expect("the slot is closed");
    let word = ["Harbor", "Violet", "Maple", "Falcon"][rng.usize(..4)];
    let value = match slot {
        "key" => draw(ALNUM, 32, rng),
        "hex" => draw(HEX, 32, rng),
        "sha" => draw(HEX, 40, rng),
        "uuid" => [8, 4, 4, 4, 12].map(|length| draw(HEX, length, rng)).join("-"),
        "base64" => draw(ALNUM, 20, rng) + "+" + &draw(ALNUM, 11, rng) + "/" + &draw(ALNUM, 10, rng) + "=",
        "chosen" => format!("{word}{}!", rng.u32(1970..2030)),
        "weak" => format!("{}{}", word.to_lowercase(), rng.u32(40..100)),
        "percent" => format!("{}%z{}7", draw(ALNUM, 6, rng), draw(ALNUM, 6, rng)),
        length => draw(ALNUM, length.parse().expect("a known slot or a length"), rng),
    };
    (format!("{before}{value}{after}"), value)
}

/// Each line's value is found, exactly, by this detector and no other. `⏎` is a line break.
#[track_caller]
fn assert_found(detector: &'static str, templates: &str) {
    assert_each(templates, |value, found| found == [(detector, value.to_owned())]);
}

#[track_caller]
fn assert_clean(templates: &str) {
    assert_each(templates, |_, found| found.is_empty());
}

#[track_caller]
fn assert_each(templates: &str, holds: impl Fn(&str, &[(&str, String)]) -> bool) {
    let mut failures = Vec::new();
    for template in templates.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let mut rng = Rng::with_seed(template.bytes().map(u64::from).sum());
        failures.extend((0..8).find_map(|_| {
            let (text, value) = fill(&template.replace('⏎', "\n"), &mut rng);
            let found = secrets(&text);
            (!holds(&value, &found)).then(|| format!("{text:?}: {found:?}"))
        }));
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}
