//! Real conversations, from Claude Code's transcripts.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use hookgate_caller::transcript::{self, Origin, Transcript};

/// The `.jsonl` files under a folder, in a fixed order.
pub(crate) fn find(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let entries: Vec<_> = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().collect::<Result<_, _>>()?;
    let paths = entries.into_iter().map(walkdir::DirEntry::into_path);
    let files: Vec<_> = paths.filter(|path| path.extension().is_some_and(|ending| ending == "jsonl")).collect();
    ensure!(!files.is_empty(), "no .jsonl file is under {}", folder.display());
    Ok(files)
}

/// Hands over each frame that Anthropic would have sent, in order. A file that is no transcript has none.
pub(crate) fn frames(file: &Path, mut send: impl FnMut(String) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let bytes = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    if !transcript::starts_one(&bytes) {
        return Ok(());
    }
    let (mut transcript, mut sent) = (Transcript::default(), Ok(()));
    let mut emit = |_: &Origin, write: &dyn Fn() -> String| {
        if sent.is_ok() {
            // A real frame names its person, which a transcript does not.
            sent = send(write().replacen(r#""email_address":null"#, r#""email_address":"ana@example.com""#, 1));
        }
    };
    for (number, line) in (1..).zip(bytes.split(|&byte| byte == b'\n')) {
        // Claude Code leaves a line unfinished now and then, and the conversation goes on without it.
        if transcript.read(number, line, &mut emit).is_err() {
            eprintln!("line {number} of {} is left out", file.display());
        }
    }
    transcript.finish(&mut emit);
    sent
}
