//! The fingerprint key that `serve` keeps between runs, so that `ignore.fingerprints` outlives a rotation.

use std::{
    fs,
    io::Write,
    os::unix::fs::OpenOptionsExt,
    path::{Path, PathBuf},
};

use anyhow::{Context, bail};
use hookgate_bundle::SecretValue;
use hookgate_crds::SecretType;
use hookgate_policy::read_secret;

use crate::state;

const FILE: &str = "fingerprint-key";

/// The key, if one has been kept. One that cannot be read is an error, since another would void every fingerprint.
pub(crate) fn read() -> anyhow::Result<Option<String>> {
    state::file(FILE).ok().filter(|path| path.exists()).as_deref().map(read_file).transpose()
}

/// The key in this file.
pub(crate) fn read_file(path: &Path) -> anyhow::Result<String> {
    let read = || match read_secret(SecretType::Token, &fs::read(path)?).map_err(anyhow::Error::msg)? {
        SecretValue::Token(token) => Ok(token.0),
        _ => bail!("expected one line of text"),
    };
    read().with_context(|| path.display().to_string())
}

/// Keeps `key` for later runs, and says where.
pub(crate) fn keep(key: &str) -> anyhow::Result<PathBuf> {
    let path = state::file(FILE)?;
    write(&path, key).with_context(|| path.display().to_string())?;
    Ok(path)
}

/// Writes the file atomically, and readable only by its owner.
fn write(path: &Path, key: &str) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let draft = path.with_extension(std::process::id().to_string());
    let mut file = fs::OpenOptions::new().write(true).create(true).truncate(true).mode(0o600).open(&draft)?;
    writeln!(file, "{key}")?;
    file.sync_all()?;
    fs::rename(draft, path)
}
