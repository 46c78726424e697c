//! Finds credentials, personal data, terms and patterns in text.
//!
//! A [`ScannerBuilder`] collects the detectors, terms and patterns of every rule, and builds one [`Scanner`] for all of
//! them, so that a text is read the same few times however many rules there are.
//!
//! A scan has three steps. First the text is cleaned of what only changes its looks, such as full-width digits and line
//! numbers (`text`). Then vector instructions mark the few places where something could start (`search`, `survey`). Only
//! at those places does anything slow run: the readers of credentials (`secret`) and of personal numbers (`personal`), which share
//! one reader of tables and records (`structure`), the trie of users' terms (`terms`), and their regular expressions
//! (`pattern`). Escaped and base64 stretches are decoded and go through the same steps, and every finding is mapped back to
//! the bytes that were written.
//!
//! ```
//! use hookgate_detect::{DetectorId, ScannerBuilder};
//!
//! let mut builder = ScannerBuilder::default();
//! let cards = builder.detector(DetectorId::named("payment-card").unwrap());
//! let mut found = Vec::new();
//! builder.build().scan("charge 4539 1488 0343 6467.", None, &mut |finding| found.push((finding.matcher, finding.span)))?;
//! assert_eq!(found, [(cards, 7..26)]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builder;
mod catalogue;
mod clock;
mod error;
mod family;
mod findings;
mod origin;
mod pattern;
mod personal;
#[cfg(test)]
mod properties;
mod scanner;
mod search;
mod secret;
mod selection;
mod structure;
mod survey;
mod terms;
mod text;

pub use builder::ScannerBuilder;
pub use catalogue::{DetectorId, evidence};
pub use error::{BuildError, DeadlinePassed};
pub use family::Sample;
pub use findings::{Finding, MatcherId};
pub use origin::{Author, Origin};
pub use pattern::{Cost, Regex, with_step_limit};
pub use scanner::Scanner;
pub use secret::Evidence;
pub use selection::Selection;
