//! Where a command finds records: in the files that it is given, in the database, or on standard input.

use std::{
    io::{self, BufRead, IsTerminal},
    path::PathBuf,
};

use anyhow::{Context, bail};
use hookgate_console::reference;
use hookgate_database::{Address, Database};

use crate::{
    command::block_on,
    database::{self, Chosen, DatabaseArgs},
    records,
};

/// The line of the record with this reference or request id. The database is asked before standard input.
pub(crate) fn record(source: &DatabaseArgs, paths: &[PathBuf], id: &str) -> anyhow::Result<String> {
    let Some(address) = database(source, paths)? else { return records::find(paths, id) };
    let stored = block_on(async { Ok(Database::open(&address)?.record(&reference::of(id)).await?) });
    let missing = || format!("the database has no record with the reference {id:?}");
    match stored {
        Ok(Some(line)) => Ok(line),
        Ok(None) if !is_piped() => bail!(missing()),
        Ok(None) => records::find(&[], id).with_context(|| missing() + ", and on standard input"),
        Err(error) if is_piped() => records::find(&[], id).map_err(|_| error.context("the database")),
        Err(error) => Err(error.context("the database")),
    }
}

/// The database to read all records from. Unless `--database` names it, records that are piped in come first.
pub(crate) fn database_to_read(source: &DatabaseArgs, paths: &[PathBuf]) -> anyhow::Result<Option<Address>> {
    Ok(database(source, paths)?.filter(|_| source.has_flag() || !is_piped()))
}

fn database(source: &DatabaseArgs, paths: &[PathBuf]) -> anyhow::Result<Option<Address>> {
    let address = match source.chosen()? {
        _ if !paths.is_empty() => return Ok(None),
        Chosen::Address(address) => Some(address),
        Chosen::NoDatabase => None,
        Chosen::Nothing => {
            database::default_address().ok().filter(|it| matches!(it, Address::Sqlite(file) if file.exists()))
        }
    };
    if address.is_none() && io::stdin().is_terminal() {
        bail!("set {}, name a file of audit records, or pipe them in", database::VARIABLE);
    }
    Ok(address)
}

fn is_piped() -> bool {
    !io::stdin().is_terminal() && io::stdin().lock().fill_buf().is_ok_and(|start| !start.is_empty())
}
