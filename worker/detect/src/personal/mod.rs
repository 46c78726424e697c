//! Personal data: payment cards, IBANs, contact details, confidentiality markings, national identifiers and company numbers.
//!
//! A number is found in one of three ways. Its layout may speak for itself, as `536-90-4399` does: [`shapes`] finds the
//! places where one could start. A label may name it: the literal search finds the label, and [`labelled`] reads what it
//! points at. Or it may stand in a long column of numbers that all pass the same check, which [`unheaded`] samples for.
//! Bare digits are otherwise never validated, which is why numeric data costs little and raises no alarms.

mod card;
mod chance;
mod checksum;
mod context;
mod detector;
mod email;
mod iban;
mod id;
mod identifier;
mod labelled;
mod labels;
mod marking;
mod mrz;
mod naming;
mod number;
mod phone;
mod respelled;
mod set;
mod shapes;
mod test_cards;
mod unheaded;
mod words;

use std::ops::Range;

use self::chance::Chance;
use self::detector::{CARD, EMAIL, FIRST_ID, IBAN, MARKING, PHONE};
pub(crate) use self::detector::{COUNT, detectors, sample};
use self::naming::{Naming, naming};
use self::number::{Found, Mode};
pub(crate) use self::set::Set;
pub(crate) use self::shapes::screen;
use self::shapes::{Candidate, Shapes};
use self::words::{Label, Meaning, Word};
use crate::family::Hit;
use crate::search::{Passed, Prefilter};
use crate::structure::Structure;

/// The family's tables.
pub(crate) struct Personal {
    words: Vec<Word>,
    shapes: Shapes,
    /// For each detector, a bit for each length that its numbers have.
    lengths: Vec<u64>,
}

impl Personal {
    pub(crate) fn new() -> Self {
        let labels = [(CARD, card::LABELS), (IBAN, iban::LABELS), (PHONE, phone::LABELS)];
        let id_labels = detector::ids().map(|(detector, id)| (detector, id.labels));
        let selective = detector::ids().filter(|(_, id)| id.selective).map(|(detector, _)| detector).collect();
        let shapes = [(CARD, card::SHAPES), (IBAN, iban::SHAPES), (PHONE, phone::SHAPES)];
        let id_shapes = detector::ids().map(|(detector, id)| (detector, id.distinct));
        Personal {
            words: words::all(labels.into_iter().chain(id_labels), selective),
            shapes: Shapes::new(shapes.into_iter().chain(id_shapes)),
            lengths: [u64::MAX; FIRST_ID].into_iter().chain(id::all().map(identifier::Id::lengths)).collect(),
        }
    }

    /// The literals at which [`Search::at_word`] wants to be called, and whether each starts a word.
    pub(crate) fn words(&self) -> impl Iterator<Item = (&str, bool)> {
        self.words.iter().map(|word| (word.text.as_str(), word.starts_word()))
    }

    pub(crate) fn search<'a>(&'a self, text: &'a str, wanted: Set) -> Search<'a> {
        Search { family: self, text, wanted, listed: (0, Set::default()) }
    }
}

/// The search of one text.
pub(crate) struct Search<'a> {
    family: &'a Personal,
    text: &'a str,
    wanted: Set,
    /// How far the last label's list of numbers ran, and what it was read for.
    listed: (usize, Set),
}

impl Search<'_> {
    /// Looks around an occurrence of one of the family's words.
    pub(crate) fn at_word(
        &mut self,
        index: usize,
        at: Range<usize>,
        structure: &mut Structure<'_>,
        found: &mut dyn FnMut(Hit<'_>),
    ) {
        let (word, text) = (&self.family.words[index], self.text.as_bytes());
        match word.meaning {
            Meaning::Marking(form) => {
                if self.wanted.has(MARKING) && marking::is_marking(self.text, at.clone(), form) {
                    found(Hit { detector: MARKING, span: at, value: &word.text, example: false });
                }
            }
            Meaning::Filler => {
                let Some((document, number)) = mrz::read(text, at) else { return };
                let name = match document {
                    mrz::Document::Passport => "id/passport",
                    mrz::Document::Card => "id/identity-document",
                };
                let detector = detectors().position(|info| info.name == name);
                if let Some(detector) = detector.filter(|&detector| self.wanted.has(detector)) {
                    found(number.hit(detector));
                }
            }
            Meaning::Label(label) => {
                let detectors = label.detectors & self.wanted;
                let is_read = at.end < self.listed.0 && detectors & self.listed.1 == detectors;
                if detectors.is_empty() || is_read || !labels::is_label(text, at.clone(), label.usage) {
                    return;
                }
                let (label, lengths) = (Label { detectors, ..label }, &self.family.lengths);
                if let Some(end) = (labelled::Reader { text, at, label, lengths, found }).read(structure) {
                    self.listed = (end, detectors);
                }
            }
        }
    }

    /// Finds what needs no label.
    pub(crate) fn unlabelled(&self, prefilter: Prefilter, passed: &Passed, found: &mut dyn FnMut(Hit<'_>)) {
        if self.wanted.is_empty() || passed.is_empty() {
            return;
        }
        let text = self.text.as_bytes();
        let mut chance = Chance::default();
        let mut columns = unheaded::Columns::new(text, self.wanted, &self.family.lengths);
        self.family.shapes.find(prefilter, self.text, passed, self.wanted, &mut |candidate, at| {
            match candidate {
                Candidate::LongNumber => columns.sample(at, found),
                Candidate::Shape(EMAIL) => {
                    if let Some(email::Address { span, value, example }) = email::read(self.text, at) {
                        found(Hit { detector: EMAIL, span, value: &value, example });
                    }
                }
                Candidate::Shape(detector) => {
                    if let Some(number) = read_alone(detector, text, at, &mut chance) {
                        found(number.hit(detector));
                    }
                }
            }
            columns.next
        });
    }
}

fn read_alone(detector: usize, text: &[u8], at: usize, chance: &mut Chance) -> Option<Found> {
    let number = detector::read(detector, text, at, Mode::Alone).filter(|_| context::starts_token(text, at))?;
    if matches!(detector, IBAN | PHONE) {
        return Some(number);
    }
    // A card's neighbours are judged by their digits, whatever stands beside them.
    let mode = if detector == CARD { Mode::Labelled } else { Mode::Alone };
    let is_valid_at = |at| detector::read(detector, text, at, mode).is_some();
    let is_mistaken = naming(text, 0, number.span.start) == Naming::OtherNumber
        || naming::is_amount(text, number.span.clone())
        || context::has_affix(text, number.span.clone())
        || context::is_in_doi(text, at)
        || chance.explains(detector, text, number.span.clone(), is_valid_at);
    (!is_mistaken).then_some(number)
}
