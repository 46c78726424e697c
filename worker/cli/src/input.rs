//! Files and standard input, which `-` names.

use std::{
    borrow::Cow,
    fs::File,
    io::{self, Read},
    path::Path,
};

use anyhow::Context;
use encoding_rs_io::DecodeReaderBytesBuilder;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::terminal::plain;

pub(crate) fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

/// What output calls it.
pub(crate) fn name(path: &Path) -> Cow<'_, str> {
    if path == "-" { "<stdin>".into() } else { path.to_string_lossy() }
}

/// Its size, unless it is a stream.
pub(crate) fn size(path: &Path) -> Option<u64> {
    Some(path.metadata().ok().filter(|file| file.is_file() && path != "-")?.len())
}

/// Follows and drops a byte order mark, since PowerShell redirects into UTF-16. Other bytes pass as they are.
pub(crate) fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// The whole text.
pub(crate) fn read(path: &Path) -> anyhow::Result<String> {
    let text = open(path).and_then(|bytes| io::read_to_string(decoded(bytes)));
    text.with_context(|| format!("cannot read {}", plain(&name(path))))
}

/// Counts bytes. It is drawn on standard error, and only if that is a terminal.
pub(crate) fn progress(total: Option<u64>) -> anyhow::Result<ProgressBar> {
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total), "{bar:30} {bytes} of {total_bytes}, {eta} left"),
        None => (ProgressBar::no_length(), "{spinner} {bytes} read"),
    };
    Ok(bar.with_style(ProgressStyle::with_template(template)?).with_finish(ProgressFinish::AndClear))
}

/// Parses a bucket's `--option`.
pub(crate) fn option(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned())).ok_or("write NAME=VALUE")
}
