//! `hookgate index table`.

use std::{
    fs::File,
    io::{self, IsTerminal},
    path::PathBuf,
};

use anyhow::{Context, bail, ensure};
use hookgate_index::{Column, Key, MAX_COLUMNS, MAX_PHRASE, Summary, TableBuilder};
use indicatif::HumanCount;

use super::{Built, Common, explain, rows, scratch, value, warn};
use crate::{
    input,
    terminal::{counted, plain},
};

/// Index a table, for `records` in a rule
#[derive(clap::Args)]
pub(super) struct Args {
    /// A CSV, TSV or JSON Lines file, or - for standard input
    #[arg(value_name = "FILE", default_value = "-")]
    file: PathBuf,
    /// The headings of the columns to index
    #[arg(long, value_name = "NAMES", value_delimiter = ',', required = true)]
    columns: Vec<String>,
    #[command(flatten)]
    pub(super) common: Common,
}

pub(super) fn build(args: &Args, key: &Key, now: i64, out: &File) -> anyhow::Result<Built> {
    let columns = columns(&args.columns)?;
    ensure!(args.file != *"-" || !io::stdin().is_terminal(), "name a file, or pipe a table in");
    let name = || plain(&input::name(&args.file)).into_owned();
    let mut builder = TableBuilder::new(key, &columns, scratch()?)?;
    let mut rounded = vec![0; columns.len()];

    let progress = input::progress(input::size(&args.file))?;
    let text = input::decoded(progress.wrap_read(input::open(&args.file).with_context(name)?));
    rows::read(text, &columns, &mut |row| {
        let restored = row.iter().zip(&mut rounded).map(|(cell, rounded)| {
            let cell = value::restore(cell);
            *rounded += u64::from(cell.is_none());
            cell.unwrap_or_default()
        });
        builder.add(&restored.collect::<Vec<_>>()).map_err(explain)
    })
    .with_context(name)?;
    drop(progress);

    let progress = input::progress(Some(builder.max_size()))?;
    let summary = builder.finish(now, progress.wrap_write(out)).map_err(explain).with_context(name)?;
    drop(progress);

    let mut warnings = 0;
    for (column, rounded) in summary.columns.iter().zip(rounded) {
        for problem in problems(column, rounded) {
            warn(format_args!("the column {:?} {problem}", column.name));
            warnings += 1;
        }
    }
    ensure!(summary.findable_rows > 0, "no row could be found, because none has a second cell beside its rare one");
    Ok(Built { summary: describe(&summary), warnings })
}

fn columns(given: &[String]) -> anyhow::Result<Vec<String>> {
    let columns: Vec<_> = given.iter().map(|name| name.trim().to_owned()).filter(|name| !name.is_empty()).collect();
    ensure!(
        (2..=MAX_COLUMNS).contains(&columns.len()),
        "--columns takes 2 to {MAX_COLUMNS} headings, with commas between"
    );
    for (at, name) in columns.iter().enumerate() {
        if columns[..at].iter().any(|earlier| rows::simplified(earlier) == rows::simplified(name)) {
            bail!("--columns has {name:?} twice");
        }
    }
    Ok(columns)
}

fn problems(column: &Column, rounded: u64) -> Vec<String> {
    let mut problems = Vec::new();
    if column.too_common {
        problems.push("is too common to help, so its repeated values were left out".to_owned());
    }
    let left_out = [
        (rounded, "rounded like 4.41123E+11; export the column as text".to_owned()),
        (column.too_long, format!("longer than {MAX_PHRASE} words")),
        (column.too_short, "shorter than three characters".to_owned()),
    ];
    for (count, why) in left_out.into_iter().filter(|(count, _)| *count > 0) {
        problems.push(format!("has {} left out for being {why}", counted(count, "cell")));
    }
    if column.cells == 0 && problems.is_empty() {
        problems.push("is empty".to_owned());
    }
    problems
}

fn describe(summary: &Summary) -> String {
    let count = |number| HumanCount(number).to_string();
    let mut text = format!("{:>13}  {:>13}  COLUMN\n", "CELLS", "RARE");
    for column in &summary.columns {
        let cells = if column.too_common { column.rare } else { column.cells };
        text += &format!("{:>13}  {:>13}  {}\n", count(cells), count(column.rare), plain(&column.name));
    }
    text + &format!(
        "\nIndexed {}. {} can be found, by a rare cell with another cell of its row nearby.",
        counted(summary.rows, "row"),
        if summary.findable_rows == summary.rows { "Each".to_owned() } else { count(summary.findable_rows) },
    )
}
