//! Diagnostics, on standard error.

use std::{
    io::{self, Write},
    sync::mpsc,
    thread,
    time::Duration,
};

use tracing::level_filters::LevelFilter;
use tracing_subscriber::{filter::Targets, prelude::*};

use crate::terminal::Colors;

const MAX_QUEUED_LINES: usize = 1024;
const LAST_WORDS: Duration = Duration::from_millis(500);

/// Lines go through a thread of their own: a full pipe, which records may have filled, must not hold up a verdict.
#[derive(Clone)]
struct Queue(mpsc::SyncSender<Option<Vec<u8>>>);

impl Write for Queue {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        // If the queue is full, the line is dropped.
        let _ = self.0.try_send(Some(line.to_vec()));
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// When dropped, waits a moment for the last lines to be written.
pub(super) struct Logging {
    queue: Queue,
    written: mpsc::Receiver<()>,
}

impl Drop for Logging {
    fn drop(&mut self) {
        let _ = self.queue.0.try_send(None);
        let _ = self.written.recv_timeout(LAST_WORDS);
    }
}

pub(super) fn start() -> io::Result<Logging> {
    let ((sender, queued), (done, written)) = (mpsc::sync_channel(MAX_QUEUED_LINES), mpsc::channel());
    let (queue, writer) = (Queue(sender.clone()), Queue(sender));
    thread::Builder::new().name("diagnostics".into()).spawn(move || {
        while let Ok(Some(line)) = queued.recv() {
            let _ = io::stderr().write_all(&line);
        }
        let _ = done.send(());
    })?;

    let asked = std::env::var("HOOKGATE_LOG").ok().filter(|level| !level.is_empty());
    let level = asked.and_then(|level| level.parse().ok()).unwrap_or(LevelFilter::INFO);
    // At their finer levels, libraries log headers and bodies.
    let filter = Targets::new().with_default(level.min(LevelFilter::WARN)).with_target("hookgate", level);
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(move || writer.clone())
        .with_target(false)
        .log_internal_errors(false);
    tracing_subscriber::registry().with(lines.with_ansi(Colors::stderr().enabled)).with(filter).init();

    // A panic's message may quote the text that was being judged.
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!(at = panic.location().map(tracing::field::display), "a bug caused a panic");
    }));
    Ok(Logging { queue, written })
}
