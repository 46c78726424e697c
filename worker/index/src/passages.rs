//! Finds copied text: selected shingles that follow each other in the text as they do in one document.

use std::ops::Range;

use crate::{
    index::{Index, Probe, Slots},
    prefixes::stretches_without_prefixes,
    search::{Hit, Matcher, Source},
    shingles::{Selected, Shingles},
    tokens::{Hyphen, Tokens},
    words::{Word, Words},
};

/// The most that `min_words` may be.
const MAX_WORDS: usize = 1000;
/// How many changed words in a row a passage may have.
const MAX_GAP: usize = 3;
/// How many of the document's selected shingles such a change may cost.
const MAX_SKIP: u32 = 16;

pub(crate) struct Passages<'a> {
    index: &'a Index,
    min_words: usize,
    hits: Vec<Hit<'a>>,
}

impl<'a> Passages<'a> {
    pub(crate) fn new(index: &'a Index, min_words: usize) -> Self {
        Self { index, min_words, hits: Vec::new() }
    }

    /// `folded` holds the letters of `words`.
    fn find(&self, text: &str, words: &[Word], folded: &[u8]) -> Vec<Hit<'a>> {
        let tokens = Tokens::of(text, words, folded, Hyphen::Joins);
        let mut hits = self.find_among(words, &tokens);
        if tokens.has_joined {
            hits.extend(self.find_among(words, &Tokens::of(text, words, folded, Hyphen::Separates)));
        }
        hits
    }

    fn find_among(&self, words: &[Word], tokens: &Tokens) -> Vec<Hit<'a>> {
        let selected = Shingles::of(&tokens.hashes).selected;
        let slots = self.index.slots();
        let probes = slots.probe(selected.iter().map(|shingle| shingle.hash));
        let batch = Batch { slots: &slots, selected: &selected, probes: &probes };
        let (mut hits, mut next) = (Vec::new(), 0);
        for (at, probe) in probes.iter().enumerate() {
            let Some(value) = probe.value().filter(|_| at >= next) else { continue };
            let mut best: Option<(usize, Range<usize>, &str)> = None;
            for slot in slots.find(value, slots.bucket(value)) {
                let Some((name, document)) = self.index.document(slot) else { continue };
                let first = batch.follow(at, slot, &document, -1).take(self.min_words).last().unwrap_or(at);
                let last = batch.follow(at, slot, &document, 1).last().unwrap_or(at);
                let copied = selected[first].words.start..selected[last].words.end;
                let repeats = selected[first..=last].iter().map(Selected::repeats).sum();
                let count = copied.len().saturating_sub(repeats);
                next = next.max(last + 1);
                if count >= self.min_words && best.as_ref().is_none_or(|(most, ..)| count > *most) {
                    best = Some((count, copied, name));
                }
            }
            if let Some((_, copied, name)) = best {
                let span = words[tokens.starts[copied.start]].span.start..words[tokens.starts[copied.end - 1]].span.end;
                hits.push(Hit { span, source: Source::Document(name) });
            }
        }
        hits
    }

    fn report(&mut self, mut hit: Hit<'a>) {
        // Batches overlap, so the same passage may be seen again, or continued.
        while let Some(last) = self.hits.pop_if(|last| hit.span.start < last.span.end && last.source == hit.source) {
            hit.span = last.span.start.min(hit.span.start)..last.span.end.max(hit.span.end);
        }
        let mut overlapping = self.hits.iter().rev().take_while(|last| hit.span.start < last.span.end);
        if !overlapping.any(|last| hit.span.end <= last.span.end) {
            self.hits.push(hit);
        }
    }
}

impl<'a> Matcher<'a> for Passages<'a> {
    fn read(&mut self, text: &str, words: &Words) -> usize {
        // Most words may be line numbers or the halves of broken words.
        let tail = 4 * self.min_words.min(MAX_WORDS) + 32;
        let mut overlap = tail;
        if words.list.len() < self.min_words {
            return overlap;
        }
        let mut hits = self.find(text, &words.list, &words.folded);
        let words_from =
            |word: &Word| words.list.len() - words.list.partition_point(|it| it.span.start < word.span.start);
        // What looks like a prefix may be the document's own text, so such lines are read both ways.
        for stretch in stretches_without_prefixes(text, &words.list) {
            if stretch.len() >= self.min_words {
                hits.extend(self.find(text, &stretch, &words.folded));
            }
            // Prefixes may be many times longer than their lines, so they do not count toward the overlap.
            if stretch.last().is_some_and(|last| words_from(last) <= tail) {
                overlap = overlap.max(words_from(&stretch[stretch.len().saturating_sub(tail)]));
            }
        }
        hits.sort_by_key(|hit| hit.span.start);
        hits.into_iter().for_each(|hit| self.report(hit));
        overlap
    }

    fn hits(self: Box<Self>) -> Vec<Hit<'a>> {
        self.hits
    }
}

struct Batch<'a> {
    slots: &'a Slots<'a>,
    selected: &'a [Selected],
    probes: &'a [Probe],
}

impl Batch<'_> {
    /// The further shingles of the passage in which the shingle `at` has this slot, forwards or backwards.
    fn follow(&self, at: usize, slot: u32, document: &Range<u32>, direction: i32) -> impl Iterator<Item = usize> {
        let step = move |&(at, slot): &(usize, u32)| {
            let here = &self.selected[at].words;
            let is_near = |&next: &usize| {
                let there = self.selected.get(next).map(|shingle| &shingle.words);
                there.is_some_and(|there| there.start <= here.end + MAX_GAP && here.start <= there.end + MAX_GAP)
            };
            let mut near = (1..).map(|by| at.wrapping_add_signed(by * direction as isize)).take_while(is_near);
            near.find_map(|next| {
                let value = self.probes[next].value()?;
                let later = (1..=MAX_SKIP).map(|by| slot.wrapping_add_signed(by as i32 * direction));
                let slot =
                    later.take_while(|slot| document.contains(slot)).find(|&slot| self.slots.has(slot, value))?;
                Some((next, slot))
            })
        };
        std::iter::successors(Some((at, slot)), step).skip(1).map(|(at, _)| at)
    }
}
