//! A column of bare digits with no heading, known by its check digits alone.
//!
//! One number in ten passes a check digit by chance, but twenty different ones in a column do not. Testing every long
//! number against every country would make numeric tables slow, so the search samples: it tests the numbers of one line,
//! follows a column only while its numbers keep passing, and then skips lines. The skip grows while a table goes on.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::checksum::{luhn, weighted};
use super::context::{ends_token, starts_token};
use super::detector;
use super::identifier::{Id, Proof};
use super::number::{Found, Mode};
use super::set::Set;
use crate::family::Hit;
use crate::text::{count_from, line_end, line_start};

/// The fewest digits that such a number has.
pub(super) const SHORTEST: usize = 9;
const LONGEST: usize = 18;
/// So many different valid numbers make a column.
const ENOUGH: usize = 20;
/// How many lines are skipped after a sample: at first, and at most.
const SKIPS: (usize, usize) = (12, 384);
/// A column ends after so many lines in a row with no number in it.
const LONGEST_GAP: usize = 8;
/// Only so much of a line is looked at.
const LONGEST_LINE: usize = 4096;

pub(super) struct Columns<'a> {
    text: &'a [u8],
    wanted: Set,
    lengths: &'a [u64],
    /// No sample is taken before this.
    pub next: usize,
    /// How far each long column has been read, so that no part is read twice.
    read_to: HashMap<Column, usize>,
    skip: usize,
}

/// The nth number of this length in each line, taken for one detector's.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Column {
    detector: usize,
    length: usize,
    nth: usize,
}

impl<'a> Columns<'a> {
    pub(super) fn new(text: &'a [u8], wanted: Set, lengths: &'a [u64]) -> Self {
        Columns { text, wanted, lengths, next: 0, read_to: HashMap::default(), skip: SKIPS.0 }
    }

    /// Samples the line in which a long number starts at `at`.
    #[inline(never)]
    pub(super) fn sample(&mut self, at: usize, found: &mut dyn FnMut(Hit<'_>)) {
        let text = self.text;
        let line = line_around(text, at);
        let due = std::mem::replace(&mut self.next, line.end);
        let length = count_from(text, at, LONGEST + 1, u8::is_ascii_digit);
        let mut below = lines_below(text, line.clone()).take(2);
        if !below.any(|below| numbers(text, below).any(|number| number.len() == length)) {
            return;
        }
        self.skip = if line.start <= due + line.len() && due > 0 { SKIPS.1.min(self.skip * 2) } else { SKIPS.0 };
        self.next = line.end + self.skip * line.len().min(256);
        let mut seen = [0; LONGEST + 1];
        for number in numbers(text, line.clone()) {
            let (length, nth) = (number.len(), seen[number.len()]);
            seen[length] += 1;
            for (detector, id) in detector::ids() {
                let fits = self.lengths[detector] >> length & 1 == 1 && self.wanted.has(detector);
                if fits && id.proof == Proof::CheckDigit && id.passes(&text[number.clone()]) {
                    for number in self.follow(id, Column { detector, length, nth }, line.clone()) {
                        found(number.hit(detector));
                    }
                }
            }
        }
    }

    /// The valid numbers above and below, if they are enough.
    fn follow(&mut self, id: &Id, column: Column, line: Range<usize>) -> Vec<Found> {
        let (text, floor) = (self.text, self.read_to.get(&column).copied().unwrap_or(0));
        if line.start < floor {
            return Vec::new();
        }
        let below = std::iter::once(line.clone()).chain(lines_below(text, line.clone()));
        let mut all = valid_run(text, id, column, below);
        if all.len() > 1 {
            all.extend(valid_run(text, id, column, lines_above(text, line).take_while(|line| line.start >= floor)));
        }
        if all.len() < ENOUGH {
            return Vec::new();
        }
        self.read_to.insert(column, all.iter().map(|found| found.span.end).fold(floor, usize::max));
        let telling = all.iter().filter(|found| !found.example && (id.selective || !has_everyday_check(&found.number)));
        let different: HashSet<&[u8]> = telling.map(|found| &*found.number).collect();
        if different.len() >= ENOUGH { all } else { Vec::new() }
    }
}

/// The column's valid numbers in these lines, for as long as no more than about one in eight is invalid.
fn valid_run(text: &[u8], id: &Id, column: Column, lines: impl Iterator<Item = Range<usize>>) -> Vec<Found> {
    let (mut valid, mut invalid, mut gap) = (Vec::new(), 0, 0);
    let mut in_a_row = 0;
    for line in lines {
        let Some(number) = numbers(text, line).filter(|number| number.len() == column.length).nth(column.nth) else {
            gap += 1;
            if gap > LONGEST_GAP {
                break;
            }
            continue;
        };
        gap = 0;
        let digits = &text[number.clone()];
        match id.passes(digits).then(|| id.read(digits, 0, Mode::Labelled)).flatten() {
            Some(found) => {
                valid.push(Found { span: number, ..found });
                in_a_row = 0;
            }
            None => (invalid, in_a_row) = (invalid + 1, in_a_row + 1),
        }
        if invalid > 1 + valid.len() / 8 || in_a_row == 4 {
            break;
        }
    }
    valid
}

/// Whether the number also passes as an order number, an ISBN, a barcode or a bank's routing number would.
fn has_everyday_check(digits: &[u8]) -> bool {
    let cycled = |weights: &[u32]| weighted(digits, weights.iter().copied().cycle()).is_multiple_of(10);
    luhn(digits)
        || match digits.len() {
            9 => cycled(&[3, 7, 1]),
            10 => weighted(digits, (1..=10).rev()).is_multiple_of(11),
            13 => cycled(&[1, 3]),
            _ => cycled(&[3, 1]),
        }
}

/// The runs of digits in a line that are long enough and stand alone, or have only pandas' `.0` after them.
fn numbers(text: &[u8], line: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let (mut at, end) = (line.start, line.end.min(line.start + LONGEST_LINE));
    std::iter::from_fn(move || {
        // A run that is long enough has a digit at its ninth byte, so most bytes need not be looked at.
        while at + SHORTEST <= end {
            if let Some(other) = text[at..at + SHORTEST].iter().rposition(|byte| !byte.is_ascii_digit()) {
                at += other + 1;
                continue;
            }
            let run = at..at + count_from(text, at, end - at, u8::is_ascii_digit);
            at = run.end;
            let token_end = run.end + if text[run.end..].starts_with(b".0") { 2 } else { 0 };
            if run.len() <= LONGEST && starts_token(text, run.start) && ends_token(text, token_end) {
                return Some(run);
            }
        }
        None
    })
}

fn line_around(text: &[u8], at: usize) -> Range<usize> {
    line_start(text, at)..line_end(text, at)
}

fn lines_below(text: &[u8], line: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let next = |line: &Range<usize>| (line.end < text.len()).then(|| line_around(text, line.end + 1));
    std::iter::successors(Some(line), next).skip(1)
}

fn lines_above(text: &[u8], line: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    std::iter::successors(Some(line), |line| Some(line_around(text, line.start.checked_sub(1)?))).skip(1)
}
