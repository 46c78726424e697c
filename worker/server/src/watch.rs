//! Notices changes to files by polling, which works alike for editors, mounts and network drives.

use std::{os::unix::fs::MetadataExt, path::PathBuf, time::Duration};

pub(crate) const LOOK_EVERY: Duration = Duration::from_millis(200);

/// Each file's inode, size and time of change. A pipe has none, since it can be read only once.
pub(crate) type Signs = Vec<Option<(u64, u64, i64, i64)>>;

/// Files and folders, and how they last looked.
#[derive(Clone, Debug)]
pub(crate) struct Watch {
    pub(crate) paths: Vec<PathBuf>,
    read: Signs,
    seen: Signs,
}

impl Watch {
    /// Call it before reading the files, so that no change is missed.
    pub(crate) fn new(paths: Vec<PathBuf>) -> Self {
        let signs = signs(&paths);
        Self { paths, read: signs.clone(), seen: signs }
    }

    /// True once a change has stood still for two looks, so that a half-written file is not taken.
    pub(crate) fn has_changed(&mut self) -> bool {
        let before = std::mem::replace(&mut self.seen, signs(&self.paths));
        let has_changed = self.seen == before && self.seen != self.read;
        if has_changed {
            self.read = before;
        }
        has_changed
    }
}

fn signs(paths: &[PathBuf]) -> Signs {
    signs_of(&hookgate_manifest::files(paths).unwrap_or_default())
}

pub(crate) fn signs_of(files: &[PathBuf]) -> Signs {
    let of = |path: &PathBuf| {
        let file = path.metadata().ok().filter(|metadata| metadata.is_file())?;
        Some((file.ino(), file.len(), file.ctime(), file.ctime_nsec()))
    };
    files.iter().map(of).collect()
}
