//! Finds the places where an unlabelled number could start.
//!
//! The vector pass marks the start of each long token that has a digit in it, and hands over two bit masks: which of the
//! next bytes are digits, and which are digits or letters. Each mask indexes tables of the layouts that agree with it.
//! What is left after intersecting those sets is nearly always nothing, so a hundred layouts cost four loads for each mark.

use fearless_simd::Simd;

use super::detector::{EMAIL, PHONE};
use super::set::Set;
use super::unheaded;
use crate::search::{Block, Marker, Passed, Prefilter, run_of, within};
use crate::text::byte_at;

/// Bytes covered by one table. Two tables for each mask cover the fourteen that a block always sees.
const SPAN: usize = 7;

/// For each pattern of bits, the shapes that agree with it.
type Table = [Set; 1 << SPAN];

pub(super) struct Shapes {
    digits: [Table; 2],
    alphanumerics: [Table; 2],
    shapes: Vec<Shape>,
}

struct Shape {
    detector: usize,
    /// The first separator and its offset, if it must be just that.
    separator: Option<(usize, u8)>,
}

/// What may start at a place.
#[derive(Clone, Copy)]
pub(super) enum Candidate {
    /// A number in one of this detector's layouts.
    Shape(usize),
    /// Enough unbroken digits to be an identifier.
    LongNumber,
}

/// Whether an unlabelled number or an email address may start in the block.
#[inline(always)]
pub(crate) fn screen<S: Simd>(block: Block<S>) -> bool {
    let (digits, dots) = (block.digits(), block.is(b'.'));
    ((digits | block.is(b'+')) & digits >> 1) | (dots & dots >> 4) | block.is(b'@') != 0
}

struct Starts;

impl Marker for Starts {
    /// The digits, and the digits and letters.
    type Detail = (u64, u64);

    const AHEAD: usize = 2 * SPAN - 1;

    #[inline(always)]
    fn mark<S: Simd>(&self, block: Block<S>) -> (u64, (u64, u64)) {
        let (digits, at_signs) = (block.digits(), block.is(b'@'));
        let dots = block.is(b'.');
        // A CNPJ can be all letters but for its end.
        let numeric = within(digits, 7) | (dots >> 2 & dots >> 6);

        let alphanumerics = digits | block.letters();
        let firsts = digits | block.capitals() | (block.any_of(b"+(") & digits >> 1);
        let continued = alphanumerics << 1 | (dots | block.is(b'-')) << 1 & digits << 2;
        // No shape is short, has four separators in a row, or has a comma or a colon.
        let filled = digits | block.capitals();
        let long = within(filled >> 7, 3) & within(filled >> 4, 4) & !within(block.any_of(b",:"), 8);
        // What starts with a small letter is an IBAN, or is written unbroken.
        let letters = alphanumerics & !digits;
        let iban = letters & letters >> 1 & digits >> 2 & digits >> 3;
        let unbroken = run_of(alphanumerics, 8);
        let numbers = ((firsts & long) | unbroken) & numeric;
        (((numbers | iban) & !continued) | at_signs, (digits, alphanumerics))
    }
}

impl Shapes {
    /// Shapes are written as layouts are, and may end in `~` for "and so on, with any separators".
    pub(super) fn new(shapes: impl Iterator<Item = (usize, &'static [&'static str])>) -> Self {
        let empty = [[Set::default(); 1 << SPAN]; 2];
        let mut all = Shapes { digits: empty, alphanumerics: empty, shapes: Vec::new() };
        for (detector, shape) in shapes.flat_map(|(owner, shapes)| shapes.iter().map(move |shape| (owner, shape))) {
            let slots = shape.strip_suffix('~').map_or_else(|| format!("{shape} "), str::to_owned);
            let index = all.shapes.len();
            add(&mut all.digits, index, slots.bytes().map(|slot| (slot != b'*').then_some(slot == b'#')));
            add(&mut all.alphanumerics, index, slots.bytes().map(|slot| Some(b"#@*".contains(&slot))));
            let separator = shape.bytes().enumerate().find(|(_, slot)| !b"#@*".contains(slot));
            all.shapes.push(Shape { detector, separator: separator.filter(|_| !shape.ends_with('~')) });
        }
        all
    }

    /// Visits each wanted detector at each place where one of its shapes may start, and the email detector at each `@`.
    ///
    /// `visit` answers with the offset before which it wants no further [`Candidate::LongNumber`].
    pub(super) fn find(
        &self,
        prefilter: Prefilter,
        text: &str,
        passed: &Passed,
        wanted: Set,
        visit: &mut dyn FnMut(Candidate, usize) -> usize,
    ) {
        let mut next_number = 0;
        let agreeing = |[near, far]: &[Table; 2], mask: u64| {
            near[mask as usize % (1 << SPAN)] & far[(mask >> SPAN) as usize % (1 << SPAN)]
        };
        prefilter.run_screened(
            text,
            passed,
            &Starts,
            #[inline(always)]
            |mark| {
                let (digits, alphanumerics) = (mark.ahead(mark.detail.0), mark.ahead(mark.detail.1));
                let shapes = agreeing(&self.digits, digits) & agreeing(&self.alphanumerics, alphanumerics);
                if !shapes.is_empty() || alphanumerics & 1 == 0 {
                    let detectors = self.detectors_at(prefilter, text.as_bytes(), mark.at, shapes);
                    (detectors & wanted).iter().for_each(|detector| _ = visit(Candidate::Shape(detector), mark.at));
                }
                if mark.at >= next_number && digits.trailing_ones() as usize >= unheaded::SHORTEST {
                    next_number = visit(Candidate::LongNumber, mark.at);
                }
            },
        );
    }

    #[inline(never)]
    fn detectors_at(&self, prefilter: Prefilter, text: &[u8], at: usize, agreeing: Set) -> Set {
        let fits = |shape: &&Shape| shape.separator.is_none_or(|(offset, byte)| byte_at(text, at + offset) == byte);
        match text[at] {
            b'@' => Set::from_iter([EMAIL]),
            b'+' => Set::from_iter([PHONE]),
            _ if prefilter.is_open() => self.shapes.iter().map(|shape| shape.detector).collect(),
            _ => agreeing.iter().map(|index| &self.shapes[index]).filter(fits).map(|shape| shape.detector).collect(),
        }
    }
}

/// Adds the shape to each pattern that has the bits asked for.
fn add(tables: &mut [Table; 2], shape: usize, wanted: impl Iterator<Item = Option<bool>>) {
    let (mut known, mut set) = (0, 0);
    for (position, bit) in wanted.enumerate() {
        known |= usize::from(bit.is_some()) << position;
        set |= usize::from(bit == Some(true)) << position;
    }
    for (half, table) in tables.iter_mut().enumerate() {
        let (known, set) = ((known >> (half * SPAN)) % (1 << SPAN), set >> (half * SPAN));
        for (pattern, shapes) in table.iter_mut().enumerate() {
            if (pattern ^ set) & known == 0 {
                shapes.insert(shape);
            }
        }
    }
}
