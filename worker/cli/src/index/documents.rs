//! `hookgate index documents`.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use hookgate_index::{DocumentsBuilder, Key, MIN_WORDS, Summary};
use walkdir::{DirEntry, WalkDir};

use super::{Built, Common, explain, extract, scratch, warn};
use crate::{
    input,
    terminal::{counted, first_few, plain},
};

/// Index documents, for `passages` in a rule
#[derive(clap::Args)]
pub(super) struct Args {
    /// Text, Markdown, source code, PDF or DOCX files, folders of them, or - for standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// A file or folder of templates and public text, whose passages never count; may be repeated
    #[arg(long, value_name = "PATH")]
    exclude: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) common: Common,
}

struct Found {
    path: PathBuf,
    /// From the folder or file that was named on.
    name: String,
}

pub(super) fn build(args: &Args, key: &Key, now: i64, out: &File) -> anyhow::Result<Built> {
    let (excluded, files) = (walk(&args.exclude)?, walk(&args.paths)?);
    let progress = input::progress(excluded.iter().chain(&files).map(|file| input::size(&file.path)).sum())?;
    let mut builder = DocumentsBuilder::new(key, scratch()?);
    let mut warnings = 0;
    let mut warn = |file: &Found, problem: &str| {
        progress.suspend(|| warn(format_args!("{}: {problem}", input::name(&file.path))));
        warnings += 1;
    };
    let too_short = format!("left out, because it has fewer than {MIN_WORDS} words");

    for (at, file) in excluded.iter().chain(&files).enumerate() {
        let mut bytes = Vec::new();
        let mut read =
            || progress.wrap_read(input::open(&file.path)?).take(extract::MAX_FILE_BYTES + 1).read_to_end(&mut bytes);
        read().with_context(|| plain(&input::name(&file.path)).into_owned())?;
        let extracted = match extract::text(&bytes) {
            Ok(extracted) => extracted,
            Err(why) => {
                warn(file, &format!("left out, because {why:#}"));
                continue;
            }
        };
        if !extracted.blank_pages.is_empty() {
            let pages: Vec<_> = extracted.blank_pages.iter().map(ToString::to_string).collect();
            warn(file, &format!("no text on page {}; a scan needs OCR first", first_few(&pages, pages.len() as u64)));
        }
        if at < excluded.len() {
            if !builder.exclude(&extracted.text) {
                warn(file, &too_short);
            }
            continue;
        }
        builder.add(&file.name, &extracted.text).map_err(explain)?;
        match builder.documents().last().filter(|document| document.shingles == 0) {
            Some(document) if document.excluded == 0 => warn(file, &too_short),
            // A template may well lie among the documents.
            Some(_) if !excluded.iter().any(|other| other.path == file.path) => warn(file, "all of it is excluded"),
            _ => {}
        }
    }
    drop(progress);
    let summary = builder.finish(now, out).map_err(explain)?;
    Ok(Built { summary: describe(&summary, files.len() as u64), warnings })
}

fn walk(paths: &[PathBuf]) -> anyhow::Result<Vec<Found>> {
    // Git's own files, and the second copy of each file in a mounted ConfigMap or Secret.
    let is_internal = |entry: &DirEntry| {
        entry.depth() > 0 && (entry.file_name() == ".git" || entry.file_name().as_encoded_bytes().starts_with(b".."))
    };
    let mut files = Vec::new();
    for path in paths {
        if path == "-" {
            files.push(Found { path: path.clone(), name: input::name(path).into_owned() });
            continue;
        }
        let (before, parent) = (files.len(), path.parent().unwrap_or(Path::new("")));
        for entry in
            WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(|it| !is_internal(it))
        {
            let entry = entry.map_err(|error| anyhow::Error::msg(plain(&error.to_string()).into_owned()))?;
            if entry.file_type().is_file() || (entry.depth() == 0 && !entry.file_type().is_dir()) {
                let name = entry.path().strip_prefix(parent).unwrap_or(entry.path()).to_string_lossy();
                files.push(Found { name: name.trim_start_matches("./").to_owned(), path: entry.into_path() });
            }
        }
        ensure!(files.len() > before, "{} has no files", plain(&path.to_string_lossy()));
    }
    Ok(files)
}

fn describe(summary: &Summary, files: u64) -> String {
    let indexed = || summary.documents.iter().filter(|document| document.shingles > 0);
    let count = indexed().count() as u64;
    let words = counted(indexed().map(|document| document.words).sum(), "word");
    let mut text = format!("Indexed {} with {words}.", counted(count, "document"));
    if count < files {
        text += &format!(" Left out {}.", counted(files - count, "file"));
    }
    let excluded: u64 = indexed().map(|document| u64::from(document.excluded)).sum();
    if excluded > 0 {
        let all = excluded + indexed().map(|document| u64::from(document.shingles)).sum::<u64>();
        text += &format!(" {:.1}% of their text is excluded.", 100.0 * excluded as f64 / all as f64);
    }
    text + &format!("\nA copy of {MIN_WORDS} words or more can be found; a rule's minWords says how many count.")
}
