//! Scores the detectors on labelled templates, and fits the weights for credentials to them.

mod commands;
mod fit;
mod flow;
mod tally;
mod template;
mod text;

use std::path::Path;

use anyhow::Result;
use clap::Parser;

use crate::tally::Outcome;
use crate::template::Part;

#[derive(Parser)]
enum Command {
    /// Prints how many cases are found, and how many near misses raise a false alarm.
    Score {
        /// Also lists the wrong cases, other than the held-out ones.
        #[arg(long)]
        wrong: bool,
    },
    /// Rewrites the weights for credentials.
    Fit,
}

fn families() -> Result<[(&'static str, Vec<Outcome>); 4]> {
    Ok([
        ("Credentials", text::outcomes("credentials", &["secret/"])?),
        ("Cards, IBANs and national IDs", text::outcomes("personal", &["payment-card", "iban", "id/"])?),
        ("Destructive commands", commands::outcomes()?),
        ("Sends after outside content", flow::outcomes()?),
    ])
}

fn score(wrong: bool) -> Result<()> {
    let families = families()?;
    for (title, held_out) in [("Held out", true), ("Tuned on", false)] {
        println!("| {title} | Found | False alarms on near misses |\n|---|--:|--:|");
        for (name, outcomes) in &families {
            println!("{}", tally::row(name, outcomes.iter().filter(|it| (it.part == Part::HeldOut) == held_out)));
        }
        println!();
    }
    for (_, outcomes) in families.iter().filter(|_| wrong) {
        for line in [Part::Required, Part::Tuning].into_iter().flat_map(|part| tally::wrong(outcomes, part)) {
            println!("{line}");
        }
    }
    Ok(())
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Score { wrong } => score(wrong),
        Command::Fit => {
            let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../worker/detect/src/secret/data/weights.txt");
            Ok(std::fs::write(file, fit::weights(&template::cases("credentials")?)?)?)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_required_case_is_judged_rightly() {
        let outcomes: Vec<_> = families().unwrap().into_iter().flat_map(|(_, outcomes)| outcomes).collect();
        assert!(outcomes.iter().any(|it| it.part == Part::Required));
        let wrong = tally::wrong(&outcomes, Part::Required);
        assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
    }
}
