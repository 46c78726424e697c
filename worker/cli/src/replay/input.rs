//! Frames from archives, transcripts and files, in batches.

use std::{
    collections::{BTreeMap, VecDeque},
    hash::BuildHasher,
    io::Read,
    path::{Path, PathBuf},
    sync::{Arc, mpsc::SyncSender},
};

use anyhow::Context;
use foldhash::{HashSet, quality::RandomState};
use hookgate_audit::archive::{self, Frames, Header, Object, Reader};
use hookgate_caller::transcript::{self, Origin, Transcript};
use indicatif::ProgressBar;
use jiff::{Timestamp, tz::TimeZone};
use tokio::runtime::Runtime;

use super::lines;
use crate::{
    input,
    period::Period,
    terminal::{first_few, plain},
};

const BATCH_BYTES: usize = 1 << 20;
/// How many objects are downloaded ahead.
const PREFETCH: usize = 4;
/// A duplicate is stored close to its original, so only this many ids, and up to twice that, are remembered.
const RECENT_IDS: usize = 400_000;

pub(super) struct InputFrame {
    /// Its place in the whole input.
    pub(super) sequence: u64,
    pub(super) name: Name,
    pub(super) time: Option<Timestamp>,
    pub(super) body: Vec<u8>,
}

/// How a person finds a frame again.
pub(super) enum Name {
    Reference(String),
    Line(Arc<str>, u64),
}

/// What was passed over while reading.
#[derive(Default)]
pub(super) struct Reading {
    pub(super) outside_period: u64,
    pub(super) duplicates: u64,
    /// Each object or transcript that could not be read whole, and why.
    pub(super) damaged: Vec<String>,
}

enum Source {
    Archive(Reader, Vec<Object>),
    File(PathBuf),
}

pub(super) struct Input {
    runtime: Runtime,
    sources: Vec<Source>,
    period: Period,
}

impl Input {
    /// Lists everything, so that a wrong name fails at once.
    pub(super) fn open(names: &[String], options: &BTreeMap<String, String>, period: Period) -> anyhow::Result<Self> {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let day = |time: Option<Timestamp>| time.map(|time| time.to_zoned(TimeZone::UTC).date());
        let mut sources = Vec::new();
        for name in names {
            let is_url = name.contains("://");
            let is_folder = !is_url && name != "-" && std::fs::metadata(name).with_context(|| name.clone())?.is_dir();
            if is_url || is_folder {
                let reader = Reader::open(name, options)?;
                let objects = runtime.block_on(reader.list(day(period.since), day(period.until)))?;
                sources.push(Source::Archive(reader, objects));
            } else {
                sources.push(Source::File(name.into()));
            }
            if is_folder {
                sources.extend(text_files(name)?.into_iter().map(Source::File));
            }
        }
        Ok(Self { runtime, sources, period })
    }

    pub(super) fn read(self, batches: &SyncSender<Vec<InputFrame>>) -> anyhow::Result<Reading> {
        let progress = input::progress(self.size())?;
        let mut feed = Feed::new(batches, self.period);
        for source in &self.sources {
            match source {
                Source::File(path) => {
                    let name: Arc<str> = input::name(path).into();
                    feed.file(path, &name, &progress).with_context(|| plain(&name).into_owned())?;
                }
                Source::Archive(reader, objects) => {
                    let mut downloads = objects.iter().map(|object| {
                        let (reader, owned) = (reader.clone(), object.clone());
                        (object, self.runtime.spawn(async move { reader.fetch(&owned).await }))
                    });
                    let mut started: VecDeque<_> = downloads.by_ref().take(PREFETCH).collect();
                    while let Some((object, download)) = started.pop_front() {
                        started.extend(downloads.next());
                        feed.object(object.name(), self.runtime.block_on(download)??);
                        progress.inc(object.bytes);
                    }
                }
            }
        }
        feed.flush();
        Ok(feed.reading)
    }

    fn size(&self) -> Option<u64> {
        let size = |source: &Source| match source {
            Source::Archive(_, objects) => Some(objects.iter().map(|object| object.bytes).sum::<u64>()),
            Source::File(path) => input::size(path),
        };
        self.sources.iter().map(size).sum()
    }
}

fn text_files(folder: &str) -> walkdir::Result<Vec<PathBuf>> {
    let holds_frames = |entry: &walkdir::DirEntry| {
        let extension = entry.path().extension().unwrap_or_default();
        entry.file_type().is_file()
            && !transcript::is_bookkeeping(entry.path())
            && ["jsonl", "ndjson", "json"].iter().any(|it| extension.eq_ignore_ascii_case(it))
    };
    let entries = walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    entries.filter(|entry| entry.as_ref().map_or(true, holds_frames)).map(|entry| Ok(entry?.into_path())).collect()
}

/// Drops what is not wanted, and hands on the rest.
struct Feed<'a> {
    batches: &'a SyncSender<Vec<InputFrame>>,
    period: Period,
    batch: Vec<InputFrame>,
    batch_bytes: usize,
    sequence: u64,
    hasher: RandomState,
    recent_ids: [HashSet<u64>; 2],
    reading: Reading,
}

impl<'a> Feed<'a> {
    fn new(batches: &'a SyncSender<Vec<InputFrame>>, period: Period) -> Self {
        let (batch, hasher, recent_ids, reading) = Default::default();
        Self { batches, period, batch, batch_bytes: 0, sequence: 0, hasher, recent_ids, reading }
    }

    fn file(&mut self, path: &Path, name: &Arc<str>, progress: &ProgressBar) -> anyhow::Result<()> {
        let input = progress.wrap_read(input::open(path)?);
        if name.ends_with(archive::EXTENSION) {
            self.object(name, Frames::new(input)?);
            return Ok(());
        }
        let (mut transcript, mut is_first_line) = (None, true);
        let mut bad_lines = Vec::new();
        lines::read(input, |line, header, body| {
            if std::mem::take(&mut is_first_line) && header.is_none() && transcript::starts_one(&body) {
                transcript = Some(Transcript::default());
            }
            match (&mut transcript, header) {
                (Some(transcript), _) => {
                    let read = transcript.read(line, &body, &mut |origin, write| self.transcribed(name, origin, write));
                    bad_lines.extend(read.err().map(|_| line.to_string()));
                }
                (None, Some(header)) => self.archived(header, body),
                (None, None) => self.push(Name::Line(name.clone(), line), None, body),
            }
        })?;
        if let Some(transcript) = transcript {
            transcript.finish(&mut |origin, write| self.transcribed(name, origin, write));
        }
        if !bad_lines.is_empty() {
            let lines = first_few(&bad_lines, bad_lines.len() as u64);
            self.reading.damaged.push(format!("{name}: not as Claude Code writes them: line {lines}"));
        }
        Ok(())
    }

    fn transcribed(&mut self, name: &Arc<str>, origin: &Origin, write: &dyn Fn() -> String) {
        if self.is_wanted(&origin.id, origin.time) {
            self.push(Name::Line(name.clone(), origin.line), origin.time, write().into_bytes());
        }
    }

    fn object(&mut self, name: &str, frames: Frames<impl Read>) {
        for frame in frames {
            match frame {
                Ok(frame) => self.archived(frame.header, frame.body.into()),
                Err(error) => self.reading.damaged.push(format!("{name}: {error}")),
            }
        }
    }

    fn archived(&mut self, header: Header, body: Vec<u8>) {
        if self.is_wanted(&header.request_id, Some(header.time)) {
            self.push(Name::Reference(header.reference_id), Some(header.time), body);
        }
    }

    /// Whether the frame is in the period and has not been seen. If not, it is counted.
    fn is_wanted(&mut self, id: &str, time: Option<Timestamp>) -> bool {
        if time.is_some_and(|time| !self.period.contains(time)) {
            self.reading.outside_period += 1;
            return false;
        }
        if self.recent_ids[0].len() == RECENT_IDS {
            self.recent_ids.swap(0, 1);
            self.recent_ids[0].clear();
        }
        let hash = self.hasher.hash_one(id);
        let is_new = id.is_empty() || !self.recent_ids[1].contains(&hash) && self.recent_ids[0].insert(hash);
        self.reading.duplicates += u64::from(!is_new);
        is_new
    }

    fn push(&mut self, name: Name, time: Option<Timestamp>, body: Vec<u8>) {
        self.sequence += 1;
        self.batch_bytes += body.len() + size_of::<InputFrame>();
        self.batch.push(InputFrame { sequence: self.sequence, name, time, body });
        if self.batch_bytes >= BATCH_BYTES {
            self.flush();
        }
    }

    fn flush(&mut self) {
        self.batch_bytes = 0;
        // The judges stop early only by a panic, which ends the command.
        let _ = self.batches.send(std::mem::take(&mut self.batch));
    }
}
