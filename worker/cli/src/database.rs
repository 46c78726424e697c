//! The database on the command line.

use std::path::PathBuf;

use anyhow::{Context, bail};
use hookgate_database::Address;

use crate::state;

/// Not a flag, because other users of a machine can read a command line.
pub(crate) const VARIABLE: &str = "HOOKGATE_DATABASE_URL";

#[derive(clap::Args)]
pub(crate) struct DatabaseArgs {
    /// A SQLite file, or `none`. For PostgreSQL, set HOOKGATE_DATABASE_URL [default: ~/.local/state/hookgate/hookgate.db]
    #[arg(long, value_name = "PATH")]
    database: Option<PathBuf>,
}

/// What the flag or the variable says.
pub(crate) enum Chosen {
    Address(Address),
    NoDatabase,
    Nothing,
}

impl DatabaseArgs {
    pub(crate) fn has_flag(&self) -> bool {
        self.database.is_some()
    }

    pub(crate) fn chosen(&self) -> anyhow::Result<Chosen> {
        let url = std::env::var(VARIABLE).ok().map(|url| url.trim().to_owned()).filter(|url| !url.is_empty());
        Ok(match (&self.database, url) {
            (Some(path), _) if path.as_os_str().eq_ignore_ascii_case("none") => Chosen::NoDatabase,
            (Some(path), _) if path.to_string_lossy().contains("://") => {
                bail!("--database takes a SQLite file; put a PostgreSQL URL in {VARIABLE}")
            }
            (Some(path), _) => Chosen::Address(Address::Sqlite(path.clone())),
            (None, Some(url)) => Chosen::Address(Address::Postgres { url, ca_bundle: None }),
            (None, None) => Chosen::Nothing,
        })
    }

    /// The chosen database, or else the default one, for a command that needs one.
    pub(crate) fn address(&self) -> anyhow::Result<Address> {
        match self.chosen()? {
            Chosen::Address(address) => Ok(address),
            Chosen::NoDatabase => bail!("this needs a database"),
            Chosen::Nothing => default_address().with_context(|| format!("pass --database, or set {VARIABLE}")),
        }
    }
}

/// The file that `serve` uses unless it is told otherwise.
pub(crate) fn default_address() -> anyhow::Result<Address> {
    state::file("hookgate.db").map(Address::Sqlite)
}
