//! Finds the values of a table's cells in a text, whatever their rows.

use std::ops::Range;

use crate::{
    cell::{self, MAX_NUMBER, MAX_PHRASE, MIN_LEN, MIN_RARE_LEN},
    index::Slots,
    key::Keyed,
    words::Words,
};

/// Some words of the text that are a cell's value.
pub(super) struct Seen {
    pub(super) words: Range<usize>,
    pub(super) value: Keyed,
    pub(super) column: u32,
    /// Known only for a rare cell.
    pub(super) row: Option<u32>,
}

impl Seen {
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.words.start < other.words.end && other.words.start < self.words.end
    }
}

/// Words that may be a cell, and their hash.
type Candidate<Hash> = (Range<usize>, Hash);

/// The cells in the order of the text, or none if there is no rare one.
pub(super) fn find(slots: &Slots<'_>, width: u32, text: &str, words: &mut Words) -> Vec<Seen> {
    let mut candidates = single_words(slots, words, MIN_RARE_LEN..usize::MAX);
    candidates.extend(phrases(slots, words));
    candidates.extend(numbers(slots, text, words));
    let mut seen = look_up(slots, width, &candidates);
    if seen.iter().all(|cell| cell.row.is_none()) {
        return Vec::new();
    }
    seen.extend(look_up(slots, width, &single_words(slots, words, MIN_LEN..MIN_RARE_LEN)));
    let order = |cell: &Seen| (cell.words.start, cell.words.end, cell.row, cell.column);
    seen.sort_unstable_by_key(order);
    seen.dedup_by_key(|cell| order(cell));
    seen
}

fn single_words(slots: &Slots<'_>, words: &Words, len: Range<usize>) -> Vec<Candidate<Keyed>> {
    if !has(slots.lengths.phrases, 1) {
        return Vec::new();
    }
    // Whether a word is long enough cannot be predicted, so this loop does not branch on it.
    let (mut positions, mut count) = (vec![0; words.list.len()], 0);
    for (at, word) in words.list.iter().enumerate() {
        positions[count] = at;
        count += usize::from(word.letters.len().wrapping_sub(len.start) < len.len());
    }
    let values = slots.sift(positions[..count].iter().map(|&at| words.list[at].hash));
    positions.into_iter().zip(values).filter_map(|(at, value)| Some((at..at + 1, value?))).collect()
}

/// The filter knows which words stand next to each other in some cell, so only chains of such pairs are tried.
fn phrases(slots: &Slots<'_>, words: &Words) -> Vec<Candidate<Keyed>> {
    let mut candidates = Vec::new();
    if slots.lengths.phrases >> 2 == 0 {
        return candidates;
    }
    let pairs = slots.sift(words.list.array_windows::<2>().map(|pair| cell::phrase(pair)));
    for start in (0..pairs.len()).filter(|&at| pairs[at].is_some()) {
        let mut hash = words.list[start].hash;
        for (len, _) in (2..=MAX_PHRASE).zip(&pairs[start..]).take_while(|(_, pair)| pair.is_some()) {
            hash = hash.wrapping_add(words.list[start + len - 1].hash);
            if has(slots.lengths.phrases, len) {
                candidates.push((start..start + len, slots.keyed(hash)));
            }
        }
    }
    candidates
}

fn numbers(slots: &Slots<'_>, text: &str, words: &mut Words) -> Vec<Candidate<Keyed>> {
    let mut candidates: Vec<Candidate<u64>> = Vec::new();
    let Some(longest) = slots.lengths.numbers.checked_ilog2() else { return Vec::new() };
    for start in 0..words.list.len() {
        if !cell::may_start_number(&words.list[start..]) {
            continue;
        }
        let mut digits = 0;
        for last in start..words.list.len() {
            let letters = words.list[start].letters.start..words.list[last].letters.end;
            let continues = || last == start || cell::are_groups(text, &words.list[last - 1], &words.list[last]);
            if letters.len() > MAX_NUMBER || !continues() {
                break;
            }
            digits += words.list[last].digits;
            match cell::number(words, letters, digits) {
                Some(number) if number.len() > longest as usize => break,
                Some(number) if has(slots.lengths.numbers, number.len()) => {
                    candidates.push((start..last + 1, words.hash(number)));
                }
                _ => {}
            }
        }
    }
    let values = slots.sift(candidates.iter().map(|&(_, hash)| hash));
    candidates.into_iter().zip(values).filter_map(|((words, _), value)| Some((words, value?))).collect()
}

fn look_up(slots: &Slots<'_>, width: u32, candidates: &[Candidate<Keyed>]) -> Vec<Seen> {
    // All buckets first, so that the waits for memory overlap.
    let buckets: Vec<_> = candidates.iter().map(|&(_, value)| slots.bucket(value)).collect();
    let mut seen = Vec::new();
    for (&(ref words, value), bucket) in candidates.iter().zip(buckets) {
        seen.extend(slots.find(value, bucket).map(|slot| Seen {
            words: words.clone(),
            value,
            column: slot % width,
            row: slots.is_rare(slot).then_some(slot / width),
        }));
    }
    seen
}

fn has(lengths: u64, len: usize) -> bool {
    lengths >> len & 1 != 0
}
