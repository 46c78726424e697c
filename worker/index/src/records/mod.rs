//! Finds rows: a rare cell, with other cells of its row near it.
//!
//! Somebody else's table shares names and towns with ours, and now and then both in one row. Two rules tell that from a
//! copy. A common cell counts only if no other value of its column stands closer. And a column's rare cells count only
//! if, over the whole text, few of them stand among the cells of other rows.

mod cells;

use std::ops::Range;

use foldhash::HashMap;

use self::cells::Seen;
use crate::{
    cell::MAX_PHRASE,
    index::{Index, Slots},
    key::Keyed,
    search::{Hit, Matcher, Source},
    summary::Column,
    words::Words,
};

/// How many words from the rare cell's start another cell may start.
const REACH: usize = 100;

pub(crate) struct Records<'a> {
    index: &'a Index,
    columns: usize,
    /// Each row's first place, and the columns of the rare cells that led to it as a set of bits.
    rows: HashMap<u32, (Range<usize>, u32)>,
    /// For each rare value that had any cell near it, by column: whether one was of its row.
    accompanied: HashMap<(u32, Keyed), bool>,
}

impl<'a> Records<'a> {
    pub(crate) fn new(index: &'a Index, columns: usize) -> Self {
        Self { index, columns, rows: HashMap::default(), accompanied: HashMap::default() }
    }

    fn find(&mut self, text: &str, words: &Words) {
        let (slots, width) = (self.index.slots(), self.index.summary().columns.len().max(1) as u32);
        let seen = cells::find(&slots, width, text, words);
        if seen.is_empty() {
            return;
        }
        let batch = Batch { slots, width, seen: &seen, lines: lines(text, words) };
        // One person who is in the table twice counts once.
        let mut settled = 0..0;
        for rare in &seen {
            let Some(row) = rare.row.filter(|_| rare.words != settled) else { continue };
            if self.rows.get(&row).is_some_and(|(_, columns)| columns >> rare.column & 1 != 0) {
                settled = rare.words.clone();
                continue;
            }
            let near = batch.near(rare);
            let cells = batch.cells_of_row(rare, row, near);
            if near.iter().any(|cell| cell.column != rare.column && !cell.overlaps(rare)) {
                *self.accompanied.entry((rare.column, rare.value)).or_default() |= cells.len() > 1;
            }
            if cells.len() >= self.columns {
                let first = cells.iter().fold(usize::MAX, |first, cell| first.min(cell.words.start));
                let end = cells.iter().fold(0, |end, cell| end.max(cell.words.end));
                let span = words.list[first].span.start..words.list[end - 1].span.end;
                self.rows.entry(row).or_insert((span, 0)).1 |= 1 << rare.column;
                settled = rare.words.clone();
            }
        }
    }
}

impl<'a> Matcher<'a> for Records<'a> {
    fn read(&mut self, text: &str, words: &Words) -> usize {
        self.find(text, words);
        2 * REACH + MAX_PHRASE
    }

    fn hits(self: Box<Self>) -> Vec<Hit<'a>> {
        if self.rows.is_empty() {
            return Vec::new();
        }
        let columns = &self.index.summary().columns;
        let mut counts = vec![[0; 2]; columns.len()];
        for (&(column, _), &is_accompanied) in &self.accompanied {
            counts[column as usize][usize::from(is_accompanied)] += 1;
        }
        let tells = |&column: &usize| self.columns < 2 || is_beyond_chance(&columns[column], counts[column]);
        let telling = (0..columns.len()).filter(tells).fold(0, |set, column| set | 1 << column);
        let rows = self.rows.into_iter().filter(|(_, (_, columns))| columns & telling != 0);
        let mut hits: Vec<_> =
            rows.map(|(row, (span, _))| Hit { span, source: Source::Row(u64::from(row) + 1) }).collect();
        hits.sort_unstable_by_key(|hit| (hit.span.start, hit.source));
        hits
    }
}

/// Whether enough of a column's rare cells in a text stand with their own rows, and few enough among others.
fn is_beyond_chance(column: &Column, [strays, accompanied]: [usize; 2]) -> bool {
    strays <= if column.coincides { accompanied / 5 } else { accompanied + 2 }
}

/// For each word, a number that is the same for the words of one line.
fn lines(text: &str, words: &Words) -> Vec<u32> {
    let mut line = 0;
    let later = words.list.array_windows().map(|[before, word]| {
        let gap = &text.as_bytes()[before.span.end..word.span.start];
        line += u32::from(gap.contains(&b'\n') || gap.windows(2).any(|pair| pair == b"\\n"));
        line
    });
    std::iter::once(0).chain(later).collect()
}

struct Batch<'a> {
    slots: Slots<'a>,
    width: u32,
    seen: &'a [Seen],
    lines: Vec<u32>,
}

impl<'a> Batch<'a> {
    fn near(&self, rare: &Seen) -> &'a [Seen] {
        let first = self.seen.partition_point(|cell| cell.words.start + REACH < rare.words.start);
        let end = self.seen.partition_point(|cell| cell.words.start <= rare.words.start + REACH);
        &self.seen[first..end]
    }

    /// The rare cell and those of its row that count, each with words, a value and a column of its own.
    fn cells_of_row(&self, rare: &'a Seen, row: u32, near: &'a [Seen]) -> Vec<&'a Seen> {
        let (mut ours, others): (Vec<_>, Vec<_>) = near.iter().partition(|cell| match cell.row {
            Some(its_row) => its_row == row,
            None => self.slots.has(row * self.width + cell.column, cell.value),
        });
        // The line above may end with the same town, which is nearer than the one on the row's own line.
        let is_on_another_line = |cell: &Seen| self.lines[cell.words.start] != self.lines[rare.words.start];
        ours.sort_by_key(|cell| (is_on_another_line(cell), cell.words.start.abs_diff(rare.words.start)));
        let (mut cells, mut tried) = (vec![rare], Vec::new());
        for &cell in &ours {
            let is_new =
                |taken: &&Seen| taken.column != cell.column && taken.value != cell.value && !taken.overlaps(cell);
            // If the nearest on one side has a rival, so have those behind it.
            let side = (cell.column, cell.words.start < rare.words.start);
            if !cells.iter().all(is_new) || tried.contains(&side) {
                continue;
            }
            tried.push(side);
            let is_rival = |other: &&Seen| {
                other.column == cell.column
                    && self.is_closer(other, cell, rare)
                    && !ours.iter().any(|ours| ours.overlaps(other))
            };
            if cell.row.is_some() || !others.iter().any(is_rival) {
                cells.push(cell);
            }
        }
        cells
    }

    /// Whether `other` stands between `cell` and the rare cell, or on its line while `cell` does not.
    fn is_closer(&self, other: &Seen, cell: &Seen, rare: &Seen) -> bool {
        let [other, cell, rare] = [other, cell, rare].map(|cell| cell.words.start);
        (cell.min(rare)..cell.max(rare)).contains(&other)
            || (self.lines[other] == self.lines[rare] && self.lines[cell] != self.lines[rare])
    }
}
