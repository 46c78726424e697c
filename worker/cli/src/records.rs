//! Finds the records in files, folders and logs.

use std::{
    io::{self, BufRead, BufReader, IsTerminal, Read},
    path::PathBuf,
};

use anyhow::{Context, bail};
use hookgate_audit::record::{KIND, Record, VERSION};
use memchr::memmem::Finder;
use serde::Deserialize;

use crate::{input, terminal};

/// Far above the largest record. A longer line is read in pieces.
const MAX_LINE_BYTES: u64 = 16 << 20;
const BUFFER_BYTES: usize = 256 << 10;

/// Calls `each` with every record, and gives the number of lines that look like records but are damaged.
pub(crate) fn read(paths: &[PathBuf], each: impl FnMut(&Record<'_>) -> anyhow::Result<()>) -> anyhow::Result<u64> {
    let sources = sources(paths)?;
    let progress = input::progress(sources.iter().map(|path| input::size(path)).sum())?;
    let mut scanner = Scanner::new(each);
    let mut without_records = Vec::new();
    for path in &sources {
        let name = input::name(path);
        let name = terminal::plain(&name);
        let before = scanner.records;
        let scanned =
            input::open(path).map_err(Into::into).and_then(|source| scanner.scan(progress.wrap_read(source), &name));
        let lines = scanned.inspect_err(|_| progress.finish_and_clear()).with_context(|| name.to_string())?;
        if scanner.records == before && lines > 0 {
            without_records.push(name.into_owned());
        }
    }
    progress.finish_and_clear();

    let advice = "give JSON lines as a worker writes them, uncompressed";
    let Scanner { records, damaged, first_damaged, .. } = scanner;
    match first_damaged {
        Some(place) if records == 0 => bail!("{place}: this is not a whole audit record; {advice}"),
        None if records == 0 => bail!("no audit records were found; {advice}"),
        Some(place) => {
            terminal::note(format_args!("warning: damaged records skipped: {damaged}, the first at {place}"))
        }
        None => {}
    }
    for name in without_records {
        terminal::note(format_args!("warning: {name} holds no audit records; {advice}"));
    }
    Ok(damaged)
}

/// The line of the first record with this reference or request id.
pub(crate) fn find(paths: &[PathBuf], reference: &str) -> anyhow::Result<String> {
    let mut line = None;
    read(paths, |record| {
        if line.is_none() && (record.reference_id.eq_ignore_ascii_case(reference) || *record.request_id == *reference) {
            line = Some(serde_json::to_string(record)?);
        }
        Ok(())
    })?;
    line.with_context(|| {
        format!("no record has the reference {reference:?}; `kubectl logs -l` shows ten lines a pod without --tail=-1")
    })
}

fn sources(paths: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    if paths.is_empty() {
        if io::stdin().is_terminal() {
            bail!("name a file of audit records, or pipe them in");
        }
        return Ok(vec!["-".into()]);
    }
    let mut sources = Vec::new();
    for path in paths {
        if path == "-" || !path.is_dir() {
            sources.push(path.clone());
            continue;
        }
        for entry in walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() {
                sources.push(entry.into_path());
            }
        }
    }
    Ok(sources)
}

struct Scanner<F> {
    each: F,
    /// In every record, in any order of keys. Quoted inside another string, its quotes would be escaped.
    mark: Finder<'static>,
    /// How a worker begins a record.
    opening: String,
    records: u64,
    damaged: u64,
    first_damaged: Option<String>,
}

impl<F: FnMut(&Record<'_>) -> anyhow::Result<()>> Scanner<F> {
    fn new(each: F) -> Self {
        let mark = Finder::new(&format!("\"{KIND}\"")).into_owned();
        Self { each, mark, opening: format!("{{\"kind\":\"{KIND}\""), records: 0, damaged: 0, first_damaged: None }
    }

    /// Gives the number of lines.
    fn scan(&mut self, source: impl Read, name: &str) -> anyhow::Result<u64> {
        let text = input::decoded(source);
        let mut text = BufReader::with_capacity(BUFFER_BYTES, text);
        let (mut line, mut number) = (Vec::new(), 0);
        while (&mut text).take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? > 0 {
            number += 1;
            if self.mark.find(&line).is_some() && !self.line(&line).with_context(|| format!("line {number}"))? {
                self.damaged += 1;
                self.first_damaged.get_or_insert_with(|| format!("{name}:{number}"));
            }
            line.clear();
        }
        Ok(number)
    }

    /// Takes the records of a line, whatever stands around them. False if one is damaged.
    fn line(&mut self, line: &[u8]) -> anyhow::Result<bool> {
        let Ok(mut rest) = str::from_utf8(line) else { return Ok(false) };
        let mut whole = true;
        // The first brace may open a record whose keys are in another order. Further on, only the opening is sure.
        let mut start = rest.find('{');
        loop {
            let (passed, candidate) = rest.split_at(start.unwrap_or(rest.len()));
            whole &= self.mark.find(passed.as_bytes()).is_none();
            let mut records = serde_json::Deserializer::from_str(candidate).into_iter::<Record<'_>>();
            rest = match records.next() {
                None => return Ok(whole),
                Some(Ok(record)) if *record.kind == *KIND && record.version == VERSION => {
                    self.records += 1;
                    (self.each)(&record)?;
                    candidate[records.byte_offset()..].trim_ascii_end()
                }
                Some(_) => {
                    refuse_later_version(candidate)?;
                    &candidate[1..]
                }
            };
            start = if rest.is_empty() { None } else { rest.find(&self.opening) };
        }
    }
}

fn refuse_later_version(text: &str) -> anyhow::Result<()> {
    #[derive(Deserialize)]
    struct Stamp {
        kind: String,
        version: u32,
    }

    match serde_json::Deserializer::from_str(text).into_iter().next() {
        Some(Ok(Stamp { kind, version })) if kind == KIND && version > VERSION => {
            bail!("record version {version} needs a newer hookgate")
        }
        _ => Ok(()),
    }
}
