//! Where a finished index goes.

use std::{
    fs::File,
    io::Read,
    path::{Path, absolute},
};

use anyhow::{anyhow, bail, ensure};
use hookgate_index::MAGIC;
use hookgate_index_store::{Address, LoadError, Object};
use url::Url;

use crate::{command::block_on, input};

pub(super) struct Output(Object);

impl Output {
    /// Finds what mistakes it can before a long build.
    pub(super) fn open(location: &str, options: &[(String, String)]) -> anyhow::Result<Self> {
        let url = if location.contains("://") {
            Url::parse(location)?
        } else {
            ensure!(location != "-", "name a file or a URL");
            Url::from_file_path(absolute(location)?).map_err(|()| anyhow!("it is not a file's path"))?
        };
        if let ("file", Ok(path)) = (url.scheme(), url.to_file_path()) {
            ensure!(is_replaceable(&path), "it exists and is not an index");
        }
        match Object::open(&Address {
            url: url.into(),
            options: options.iter().cloned().collect(),
            ..Address::default()
        }) {
            Err(LoadError::NotFound) => bail!("its folder does not exist"),
            object => Ok(Self(object?)),
        }
    }

    pub(super) fn replace(&self, draft: File, size: u64) -> anyhow::Result<()> {
        let progress = input::progress(Some(size))?;
        block_on(async { Ok(self.0.upload(draft, |bytes| progress.inc(bytes)).await?) })
    }
}

/// Only an index is overwritten, so that a mistyped `--output` cannot destroy the table or the key.
fn is_replaceable(path: &Path) -> bool {
    let mut start = Vec::new();
    let mut read = || File::open(path)?.take(MAGIC.len() as u64).read_to_end(&mut start);
    !path.exists() || (path.is_file() && read().is_ok() && MAGIC.starts_with(&start))
}
