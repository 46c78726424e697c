//! Notices changes to files by polling, which works alike for editors, mounts and network drives.

use std::{os::unix::fs::MetadataExt, path::PathBuf, time::Duration};

pub(crate) const POLL_INTERVAL: Duration = Duration::from_millis(200);

/// Each file's inode, size and time of change. A pipe has none, since it can be read only once.
pub(crate) type FileVersions = Vec<Option<(u64, u64, i64, i64)>>;

/// Files and folders, and how they last looked.
#[derive(Clone, Debug)]
pub(crate) struct Watch {
    pub(crate) paths: Vec<PathBuf>,
    read: FileVersions,
    seen: FileVersions,
}

impl Watch {
    /// Call it before reading the files, so that no change is missed.
    pub(crate) fn new(paths: Vec<PathBuf>) -> Self {
        let versions = versions(&paths);
        Self { paths, read: versions.clone(), seen: versions }
    }

    /// True once a change has stayed the same for two polls, so that a half-written file is not read.
    pub(crate) fn has_changed(&mut self) -> bool {
        let before = std::mem::replace(&mut self.seen, versions(&self.paths));
        let has_changed = self.seen == before && self.seen != self.read;
        if has_changed {
            self.read = before;
        }
        has_changed
    }
}

fn versions(paths: &[PathBuf]) -> FileVersions {
    versions_of(&hookgate_manifest::files(paths).unwrap_or_default())
}

pub(crate) fn versions_of(files: &[PathBuf]) -> FileVersions {
    let of = |path: &PathBuf| {
        let file = path.metadata().ok().filter(|metadata| metadata.is_file())?;
        Some((file.ino(), file.len(), file.ctime(), file.ctime_nsec()))
    };
    files.iter().map(of).collect()
}
