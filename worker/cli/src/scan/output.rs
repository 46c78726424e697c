//! Writes findings as they come, and then what was scanned and what was not.

use std::{collections::BTreeMap, io::Write, path::Path};

use anyhow::ensure;
use hookgate_audit::record::spell_out_controls;
use indicatif::DecimalBytes;
use serde::Serialize;

use super::file::{Finding, InIndex, Outcome, Scanned, Skip};
use crate::{
    command::Exit,
    terminal::{self, Colors, counted, plain},
};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum Format {
    /// A line for each finding, and a summary on standard error
    Text,
    /// JSON
    Json,
}

pub(super) struct Output<W> {
    out: W,
    format: Format,
    colors: Colors,
    summary: Summary,
    /// Files by the reason.
    skipped: BTreeMap<String, Vec<String>>,
    unreadable: u64,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Summary {
    files: u64,
    bytes: u64,
    files_with_findings: u64,
    findings: u64,
    ignored: u64,
    listed: u64,
}

#[derive(Serialize)]
struct InFile<'a> {
    file: &'a str,
    #[serde(flatten)]
    finding: &'a Finding,
}

impl<W: Write> Output<W> {
    pub(super) fn new(mut out: W, format: Format) -> anyhow::Result<Self> {
        if format == Format::Json {
            write!(out, r#"{{"version":1,"findings":["#)?;
        }
        let (summary, skipped) = Default::default();
        Ok(Self { out, format, colors: Colors::stdout(), summary, skipped, unreadable: 0 })
    }

    pub(super) fn file(&mut self, path: &Path, outcome: Outcome) -> anyhow::Result<()> {
        let name = crate::input::name(path);
        let reason = match outcome {
            Outcome::Scanned(scanned) => return self.scanned(&name, &scanned),
            Outcome::Skipped(Skip::Binary) => "not text".to_owned(),
            Outcome::Skipped(Skip::Git) => "Git's own files".to_owned(),
            Outcome::Skipped(Skip::Link) => "a symbolic link".to_owned(),
            Outcome::Skipped(Skip::Special) => "not a regular file".to_owned(),
            Outcome::Skipped(Skip::Unreadable(cause)) => {
                self.unreadable += 1;
                cause
            }
        };
        self.skipped.entry(reason).or_default().push(name.into_owned());
        Ok(())
    }

    fn scanned(&mut self, file: &str, scanned: &Scanned) -> anyhow::Result<()> {
        for finding in &scanned.listed {
            if self.format == Format::Json {
                let json = serde_json::to_string(&InFile { file, finding })?;
                write!(self.out, "{}\n{}", if self.summary.listed > 0 { "," } else { "" }, spell_out_controls(&json))?;
            } else {
                self.line(file, finding)?;
            }
            self.summary.listed += 1;
        }
        if !scanned.listed.is_empty() {
            self.out.flush()?;
        }
        self.summary.files += 1;
        self.summary.bytes += scanned.bytes;
        self.summary.files_with_findings += u64::from(scanned.findings > 0);
        self.summary.findings += scanned.findings;
        self.summary.ignored += scanned.ignored;
        Ok(())
    }

    fn line(&mut self, file: &str, finding: &Finding) -> std::io::Result<()> {
        let Finding { line, column, detector, masked, rules, ignored, fingerprint, indexed } = finding;
        let masked = match indexed {
            Some(InIndex { index, row: Some(row), .. }) => &format!("row {row} of {index}"),
            Some(InIndex { index, document: Some(document), .. }) => &format!("from {document} in {index}"),
            _ => masked,
        };
        let (place, masked) = (format!("{}:{line}:{column}:", plain(file)), plain(masked));
        let rules = terminal::first_few(rules, rules.len() as u64);
        let fingerprint = fingerprint.as_ref().map(|fingerprint| format!(" {fingerprint}")).unwrap_or_default();
        let why = match *ignored {
            None => {
                let (place, detector) = (self.colors.bold(place), self.colors.red(detector));
                return writeln!(self.out, "{place} {detector} {masked} ({rules}){fingerprint}");
            }
            Some("example") => "as an example".to_owned(),
            Some(_) => format!("by {rules}"),
        };
        writeln!(self.out, "{}", self.colors.dim(format_args!("{place} ignored {why}: {detector} {masked}")))
    }

    pub(super) fn finish(mut self) -> anyhow::Result<Exit> {
        if self.format == Format::Json {
            let by_file = self.skipped.iter().flat_map(|(reason, files)| files.iter().map(move |file| (file, reason)));
            let skipped = by_file.map(|(file, reason)| serde_json::json!({"file": file, "reason": reason}));
            let (skipped, summary) = (serde_json::Value::from_iter(skipped), serde_json::to_string(&self.summary)?);
            let skipped = skipped.to_string();
            writeln!(self.out, "\n],\"skipped\":{},\"summary\":{summary}}}", spell_out_controls(&skipped))?;
        }
        self.out.flush()?;
        if self.format == Format::Text {
            self.summarize();
        }
        ensure!(self.unreadable == 0, "{} could not be read", counted(self.unreadable, "file"));
        Ok(if self.summary.findings > 0 { Exit::Findings } else { Exit::Fine })
    }

    fn summarize(&self) {
        for (reason, files) in &self.skipped {
            let files = terminal::first_few(files, files.len() as u64);
            terminal::note(format_args!("skipped ({reason}): {}", plain(&files)));
        }
        let Summary { files, bytes, files_with_findings, findings, ignored, listed } = self.summary;
        if listed < findings + ignored {
            terminal::note(format_args!("note: {} not listed; raise --limit", findings + ignored - listed));
        }
        let (findings, files, bytes) = (counted(findings, "finding"), counted(files, "file"), DecimalBytes(bytes));
        terminal::note(format_args!("{findings} in {files_with_findings} of {files} ({bytes}); {ignored} ignored"));
    }
}
