//! Prints how fast files are scanned: `cargo run --release -p hookgate-detect --example throughput -- FILE…`
//!
//! Each figure is the best of several runs on one thread.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use fastrand::Rng;
use hookgate_detect::{BuildError, DetectorId, Scanner, ScannerBuilder};

type Setup = fn(&mut ScannerBuilder, &mut Rng) -> Result<(), BuildError>;

const SETUPS: [(&str, Setup); 3] = [("catalogue", |_, _| Ok(())), ("+50,000 terms", terms), ("+1,000 rules", rules)];

/// A word that could be a name.
fn word(rng: &mut Rng) -> String {
    let letters = |at: usize| if at.is_multiple_of(2) { &b"bcdfghklmnprstvz"[..] } else { b"aeiou" };
    (0..rng.usize(6..11)).map(|at| char::from(letters(at)[rng.usize(..letters(at).len())])).collect()
}

fn terms(builder: &mut ScannerBuilder, rng: &mut Rng) -> Result<(), BuildError> {
    let term = |index: usize| match index % 10 {
        0 => format!("{}*", word(rng)),
        1 => format!("project {}", word(rng)),
        2 | 3 => format!("{} {}", word(rng), word(rng)),
        _ => word(rng),
    };
    builder.terms(&(0..50_000).map(term).collect::<Vec<_>>()).map(drop)
}

/// Each rule has a pattern and three terms. One pattern in fifty has no literal.
fn rules(builder: &mut ScannerBuilder, rng: &mut Rng) -> Result<(), BuildError> {
    for index in 0..1000 {
        builder.pattern(&match index % 50 {
            0 => format!(r"\b[A-Z]{{{}}}\d{{{}}}\b", 2 + index / 250, 5 + index / 50 % 5),
            1..=10 => format!(r"(?i)\b{}[-_ ]\w+", word(rng)),
            _ => format!(r"\b{}-\d{{4,8}}\b", word(rng)[..5].to_uppercase()),
        })?;
        builder.terms(&[word(rng), word(rng), format!("{} {}", word(rng), word(rng))])?;
    }
    Ok(())
}

/// The shortest time in which the pieces were scanned.
fn best(scanner: &Scanner, pieces: &[&str]) -> Duration {
    let (began, mut best) = (Instant::now(), Duration::MAX);
    while began.elapsed() < Duration::from_millis(150) {
        let start = Instant::now();
        for piece in pieces {
            black_box(scanner.scan(piece, None, &mut |finding| _ = black_box(finding.span))).ok();
        }
        best = best.min(start.elapsed());
    }
    best
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut scanners = Vec::new();
    for (name, setup) in SETUPS {
        let (start, mut builder) = (Instant::now(), ScannerBuilder::default());
        for id in DetectorId::all() {
            builder.detector(id);
        }
        setup(&mut builder, &mut Rng::with_seed(1))?;
        scanners.push(builder.build());
        println!("{name}: built in {:.1?}", start.elapsed());
    }
    println!("\n{:>14}{:>14}{:>14}{:>14}", SETUPS[0].0, SETUPS[1].0, SETUPS[2].0, "100 bytes");
    for path in std::env::args().skip(1) {
        let text = std::fs::read_to_string(&path).map_err(|error| format!("{path}: {error}"))?;
        for scanner in &scanners {
            print!("{:>9.0} MB/s", text.len() as f64 / 1e6 / best(scanner, &[&text]).as_secs_f64());
        }
        let piece = |at: usize| &text[text.floor_char_boundary(at)..text.floor_char_boundary(at + 100)];
        let pieces: Vec<_> = (0..text.len()).step_by(100).map(piece).collect();
        println!("{:>11} ns  {path}", best(&scanners[0], &pieces).as_nanos() / pieces.len().max(1) as u128);
    }
    Ok(())
}
