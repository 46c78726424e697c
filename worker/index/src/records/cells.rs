//! Finds the values of a table's cells in a text, whatever their rows.

use std::ops::Range;

use crate::{
    cell::{self, MAX_NUMBER, MAX_PHRASE, MAX_PREFIX, MIN_LEN, MIN_RARE_LEN},
    index::Slots,
    key::Keyed,
    words::{Word, Words, hash},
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

/// Words that may be a cell, and their keyed hash.
type Candidate = (Range<usize>, Keyed);

/// The cells in the order of the text, or none if there is no rare one.
pub(super) fn find(slots: &Slots<'_>, width: u32, text: &str, words: &Words) -> Vec<Seen> {
    let mut candidates = long_words_and_phrases(slots, &words.list);
    candidates.extend(numbers(slots, text, words));
    let mut seen = look_up(slots, width, &candidates);
    if seen.iter().all(|cell| cell.row.is_none()) {
        return Vec::new();
    }
    seen.extend(look_up(slots, width, &short_words(slots, &words.list)));
    let order = |cell: &Seen| (cell.words.start, cell.words.end, cell.row, cell.column);
    seen.sort_unstable_by_key(order);
    seen.dedup_by_key(|cell| order(cell));
    seen
}

/// The candidates that may be rare cells, apart from numbers.
///
/// The filter knows which words are part of some cell. It is asked about long words, which may be cells by themselves,
/// and about enough others to have one word of each pair of neighbours. That rules out nearly all phrases.
fn long_words_and_phrases(slots: &Slots<'_>, words: &[Word]) -> Vec<Candidate> {
    if slots.lengths.phrases == 0 {
        return Vec::new();
    }
    let is_long = |word: &Word| word.letters.len() >= MIN_RARE_LEN;
    let mut is_asked = false;
    let asked = positions(words.iter().map(|word| {
        is_asked = !is_asked | is_long(word);
        is_asked
    }));
    let (mut candidates, mut may_be_part) = (Vec::new(), vec![true; words.len()]);
    for (&at, probe) in asked.iter().zip(slots.probe(asked.iter().map(|&at| words[at].hash))) {
        may_be_part[at] = probe.may_be_part();
        if let Some(value) = probe.value().filter(|_| is_long(&words[at])) {
            candidates.push((at..at + 1, value));
        }
    }
    candidates.extend(phrases(slots, words, &may_be_part));
    candidates
}

fn short_words(slots: &Slots<'_>, words: &[Word]) -> Vec<Candidate> {
    let short = positions(words.iter().map(|word| (MIN_LEN..MIN_RARE_LEN).contains(&word.letters.len())));
    let probes = slots.probe(short.iter().map(|&at| words[at].hash));
    short.into_iter().zip(probes).filter_map(|(at, probe)| Some((at..at + 1, probe.value()?))).collect()
}

/// The filter also knows which words stand next to each other in some cell, so only chains of such pairs are tried.
fn phrases(slots: &Slots<'_>, words: &[Word], may_be_part: &[bool]) -> Vec<Candidate> {
    let starts = positions(may_be_part.array_windows().map(|[first, second]| first & second));
    let pairs = slots.probe(starts.iter().map(|&at| cell::phrase(&words[at..at + 2])));
    let starts: Vec<_> = starts.into_iter().zip(pairs).filter_map(|(at, pair)| pair.value().map(|_| at)).collect();
    let mut candidates = Vec::new();
    for chain in starts.chunk_by(|at, next| at + 1 == *next) {
        for (&start, longest) in chain.iter().zip((2..=chain.len() + 1).rev()) {
            let lengths = (2..=longest.min(MAX_PHRASE)).filter(|&len| has(slots.lengths.phrases, len));
            let phrases = lengths.map(|len| start..start + len);
            candidates.extend(phrases.map(|at| (at.clone(), slots.keyed(cell::phrase(&words[at])))));
        }
    }
    candidates
}

fn numbers(slots: &Slots<'_>, text: &str, words: &Words) -> Vec<Candidate> {
    let Some(longest) = slots.lengths.numbers.checked_ilog2() else { return Vec::new() };
    let (list, mut found) = (&words.list, Vec::new());
    for start in number_starts(list, slots.lengths.numbers.trailing_zeros()) {
        let mut digits = 0;
        for (last, word) in list.iter().enumerate().skip(start) {
            if last > start && !cell::are_groups(text, &list[last - 1], word) {
                break;
            }
            digits += word.digits;
            let letters = &words.folded[list[start].letters.start..word.letters.end];
            let number = cell::without_leading_zeros(letters);
            if cell::is_number(letters.len(), digits) {
                let zeros = cell::decimal_zeros(text, &list[start..=last]);
                let lengths = [number.len(), number.len().saturating_sub(zeros)];
                for &len in lengths[..=usize::from(zeros > 0)].iter().filter(|&&len| has(slots.lengths.numbers, len)) {
                    found.push((start..last + 1, hash(&number[..len])));
                }
            }
            if letters.len() >= MAX_NUMBER || number.len() > longest as usize {
                break;
            }
        }
    }
    let probes = slots.probe(found.iter().map(|&(_, hash)| hash));
    found.into_iter().zip(probes).filter_map(|((words, _), probe)| Some((words, probe.value()?))).collect()
}

/// The words at which a number of at least `shortest` letters may start. Prose has none, and nor has a line number.
fn number_starts(words: &[Word], shortest: u32) -> Vec<usize> {
    let with_digits = positions(words.iter().map(|word| word.digits > 0));
    let (mut starts, mut next) = (Vec::new(), 0);
    for (nth, &first) in with_digits.iter().enumerate() {
        let mut digits = 0;
        let lens = with_digits[nth..].iter().map(|&at| (words[at].letters.end - words[first].letters.start, at));
        let may_be_number = lens.take_while(|&(len, _)| len <= MAX_NUMBER).any(|(len, at)| {
            digits += words[at].digits;
            cell::is_number(len.max(shortest as usize), digits)
        });
        if may_be_number {
            starts.extend(next.max(first.saturating_sub(MAX_PREFIX))..=first);
        }
        next = first + 1;
    }
    starts
}

fn look_up(slots: &Slots<'_>, width: u32, candidates: &[Candidate]) -> Vec<Seen> {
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

/// Where the flags are set. That cannot be predicted, so this does not branch on them.
fn positions(flags: impl ExactSizeIterator<Item = bool>) -> Vec<usize> {
    let (mut positions, mut count) = (vec![0; flags.len()], 0);
    for (at, flag) in flags.enumerate() {
        positions[count] = at;
        count += usize::from(flag);
    }
    positions.truncate(count);
    positions
}

fn has(lengths: u64, len: usize) -> bool {
    lengths >> len & 1 != 0
}
