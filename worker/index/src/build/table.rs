//! Rows in, an index out.

use std::io::{self, Read, Seek, Write};

use foldhash::HashMap;

use super::{BuildError, writer::Writer};
use crate::{
    cell::{self, Cell, MIN_RARE_LEN},
    format::{Lengths, RARE},
    key::{Key, Keyed},
    summary::{Column, Kind, Summary},
    words::Words,
};

/// The most columns of a table.
pub const MAX_COLUMNS: usize = 32;
/// The most cells that a rare value is in.
const RARE_CELLS: usize = 3;
/// A table with more rows has too many of all short numbers, so that ordinary text would have some of them.
const SMALL_TABLE: u64 = 10_000;
/// The fewest letters and digits of a rare number in such a table.
const LONG_NUMBER: usize = 8;
/// How many of a column's values are counted. Its frequent ones come early.
const COUNTED_VALUES: usize = 50_000;
/// A column is too common if two of its cells are equal with a greater chance than this.
const MAX_AGREEMENT: f64 = 0.3;
/// Fewer cells say too little about that chance.
const MIN_SAMPLE: u64 = 50;
/// If more than one in this many cells of a column repeat a value, other tables will have some of its values too.
const COINCIDENCE: u64 = 1000;

/// What is learned about a column on the way.
#[derive(Clone, Default)]
struct Tally {
    counts: HashMap<Keyed, u32>,
    last_stem: u64,
    /// The numbers that differ only in their last digits from the one above.
    serial: u64,
    /// The cells whose value is in no other.
    unique: u64,
}

/// Builds the index of a table.
pub struct TableBuilder<S> {
    writer: Writer<S>,
    columns: Vec<Column>,
    tallies: Vec<Tally>,
    /// A bit for each slot whose cell is long enough to be rare.
    long: Vec<u64>,
    /// The slots whose number is long enough only if the table stays small.
    short_numbers: Vec<usize>,
    lengths: Lengths,
    rows: u64,
    words: Words,
}

impl<S: Read + Write + Seek> TableBuilder<S> {
    /// `scratch` is an empty file. It receives only keyed hashes.
    pub fn new(key: &Key, columns: &[impl AsRef<str>], scratch: S) -> Result<Self, BuildError> {
        if !(1..=MAX_COLUMNS).contains(&columns.len()) {
            return Err(BuildError::Columns(columns.len()));
        }
        Ok(Self {
            writer: Writer::new(key, scratch),
            columns: columns.iter().map(|name| Column { name: name.as_ref().into(), ..Column::default() }).collect(),
            tallies: vec![Tally::default(); columns.len()],
            long: Vec::new(),
            short_numbers: Vec::new(),
            lengths: Lengths::default(),
            rows: 0,
            words: Words::default(),
        })
    }

    /// Adds a row, with its cells in the order of the columns. Missing cells are empty.
    pub fn add(&mut self, row: &[impl AsRef<str>]) -> Result<(), BuildError> {
        self.rows += 1;
        (0..self.columns.len()).try_for_each(|column| self.add_cell(column, row.get(column).map_or("", AsRef::as_ref)))
    }

    fn add_cell(&mut self, column: usize, text: &str) -> Result<(), BuildError> {
        let (hash, is_long, is_one_piece) = match Cell::read(text, &mut self.words) {
            Cell::Number { hash, len, stem } => {
                let tally = &mut self.tallies[column];
                tally.serial += u64::from(std::mem::replace(&mut tally.last_stem, stem) == stem);
                self.lengths.numbers |= 1 << len;
                if (MIN_RARE_LEN..LONG_NUMBER).contains(&len) && self.rows <= SMALL_TABLE {
                    self.short_numbers.push((self.rows as usize - 1) * self.columns.len() + column);
                }
                (hash, len >= LONG_NUMBER, true)
            }
            Cell::Phrase { hash, is_long } => {
                self.lengths.phrases |= 1 << self.words.list.len();
                (hash, is_long, self.words.list.len() == 1)
            }
            left_out => {
                self.columns[column].too_short += u64::from(matches!(left_out, Cell::TooShort));
                self.columns[column].too_long += u64::from(matches!(left_out, Cell::TooLong));
                return self.writer.push(None).map(drop);
            }
        };
        self.columns[column].cells += 1;
        let value = self.writer.key.hash(hash);
        let slot = self.writer.push(Some(value))?;
        self.long.resize(slot as usize / 64 + 1, 0);
        self.long[slot as usize / 64] |= u64::from(is_long) << (slot % 64);

        let counts = &mut self.tallies[column].counts;
        let count =
            if counts.len() < COUNTED_VALUES { Some(counts.entry(value).or_default()) } else { counts.get_mut(&value) };
        if let Some(count) = count {
            *count += 1;
            // It is known by now to be common, and millions of the same hash would not fit in a partition.
            if *count as usize > RARE_CELLS + 1 {
                return Ok(());
            }
        }
        self.writer.offer(value, slot, is_one_piece)?;
        if !is_one_piece {
            self.add_phrase_to_filter()?;
        }
        Ok(())
    }

    /// A search tries a phrase only if the filter has its words, and each pair of neighbours.
    fn add_phrase_to_filter(&mut self) -> io::Result<()> {
        let (words, writer) = (&self.words.list, &mut self.writer);
        words.iter().try_for_each(|word| writer.add_to_filter(writer.key.hash(word.hash).as_part()))?;
        words.windows(2).try_for_each(|pair| writer.add_to_filter(writer.key.hash(cell::phrase(pair))))?;
        // The last word may be put first, as in "Silva, Ana Maria".
        if let [first, _, .., last] = &words[..] {
            writer.add_to_filter(writer.key.hash(cell::phrase([last, first])))?;
        }
        Ok(())
    }

    /// About how many bytes the index has if all its cells are rare.
    pub fn max_size(&self) -> u64 {
        self.rows * self.columns.len() as u64 * 19 / 2
    }

    /// Writes the index. `built` is in seconds since 1970. After an error, what was written is no index.
    pub fn finish(self, built: i64, out: impl Write) -> Result<Summary, BuildError> {
        let Self { writer, mut columns, mut tallies, mut long, short_numbers, lengths, rows, .. } = self;
        if rows == 0 {
            return Err(BuildError::NoRows);
        }
        for (column, tally) in columns.iter_mut().zip(&mut tallies) {
            let counts = std::mem::take(&mut tally.counts);
            let agreement: f64 = counts.values().map(|&count| (f64::from(count) / column.cells as f64).powi(2)).sum();
            column.too_common = column.cells >= MIN_SAMPLE && agreement > MAX_AGREEMENT;
        }
        if rows <= SMALL_TABLE {
            short_numbers.into_iter().for_each(|slot| long[slot / 64] |= 1 << (slot % 64));
        }
        let width = columns.len();
        let mut rest = writer.write_entries(out, |slots, checks| {
            tallies[slots[0] as usize % width].unique += u64::from(slots.len() == 1);
            let is_few = slots.len() <= RARE_CELLS;
            let mut entered = 0u32;
            slots.retain(|&slot| {
                let (slot, at) = (slot as usize, slot as usize % width);
                let is_rare = is_few && long[slot / 64] >> (slot % 64) & 1 != 0;
                if is_rare {
                    checks[slot] |= RARE;
                    columns[at].rare += 1;
                }
                // One entry is enough to tell that a common value belongs to a column.
                let is_first = entered >> at & 1 == 0;
                entered |= 1 << at;
                is_rare || (is_first && !columns[at].too_common)
            });
        })?;
        if columns.iter().all(|column| column.rare == 0) {
            return Err(BuildError::NoRareCell);
        }
        for (column, tally) in columns.iter_mut().zip(tallies) {
            column.coincides =
                (column.cells - tally.unique) * COINCIDENCE > column.cells || tally.serial * 2 > column.cells;
        }
        let mut findable_rows = 0;
        for row in rest.checks.chunks_mut(width) {
            for (check, column) in row.iter_mut().zip(&columns) {
                if column.too_common && *check & RARE == 0 {
                    *check = 0;
                }
            }
            let has_rare = row.iter().any(|check| check & RARE != 0);
            findable_rows += u64::from(has_rare && row.iter().filter(|&&check| check != 0).count() > 1);
        }
        let summary = Summary { kind: Kind::Table, built, rows, findable_rows, columns, documents: Vec::new() };
        Ok(rest.write(summary, lengths)?)
    }
}
