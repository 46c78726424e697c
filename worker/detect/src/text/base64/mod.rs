//! Base64 that holds text: either alphabet, padded or not, on one line or wrapped.

mod alphabet;
mod decode;

use fearless_simd::Simd;

use self::alphabet::{EACH, alphabet, any_binary, sextets, six_bytes};
pub(crate) use self::decode::Decoded;
use super::byte_before;
use crate::search::{Block, Marker, Passed, Prefilter, run_of, within};

/// The shortest run that is decoded, which holds nine bytes.
const SHORTEST: usize = 12;

/// Whether six bytes could begin UTF-8: each lead byte, and no other, is followed by its continuation bytes.
#[inline(always)]
fn begins_utf8(bytes: u64) -> bool {
    let high = bytes & EACH << 7;
    let two = high & bytes << 1;
    let three = two & bytes << 2;
    let four = three & bytes << 3;
    (two << 8 | three << 16 | four << 24) & EACH << 7 == high & !two
}

/// Whether encoded text may start in the block.
#[inline(always)]
pub(crate) fn screen<S: Simd>(block: Block<S>) -> bool {
    run_of(alphabet(block), SHORTEST as u32) & within(block.capitals(), SHORTEST as u32) != 0
}

struct Runs;

impl Marker for Runs {
    type Detail = ();

    const AHEAD: usize = SHORTEST - 1;

    #[inline(always)]
    fn mark<S: Simd>(&self, block: Block<S>) -> (u64, ()) {
        (long_runs(block) & !malformed(block), ())
    }
}

/// Where a word begins that is long enough.
#[inline(always)]
fn long_runs<S: Simd>(block: Block<S>) -> u64 {
    let alphanumeric = block.digits() | block.letters();
    // These would begin with a UTF-8 continuation byte.
    let impossible = block.between(b'g', b'v');
    let starts = alphanumeric & !(alphanumeric << 1) & !impossible;
    starts & run_of(alphabet(block), SHORTEST as u32)
}

/// Where the nine bytes that would be decoded cannot be UTF-8, which rules out nearly every identifier.
#[inline(always)]
fn malformed<S: Simd>(block: Block<S>) -> u64 {
    let sextets = sextets(block);
    // The two highest bits of a group's first, second and third byte.
    let (high0, next0) = (Block(sextets & 32).is(32), Block(sextets & 16).is(16));
    let (high1, next1) = (Block(sextets & 8).is(8) >> 1, Block(sextets & 4).is(4) >> 1);
    let (high2, next2) = (Block(sextets & 2).is(2) >> 2, Block(sextets & 1).is(1) >> 2);
    // A continuation byte follows a high byte, and a lead byte needs one.
    let clash = |high: u64, next: u64, continuation: u64| (continuation & !high) | (high & next & !continuation);
    let inside = clash(high0, next0, high1 & !next1) | clash(high1, next1, high2 & !next2);
    let whole = inside | clash(high2, next2, (high0 & !next0) >> 4);
    whole | whole >> 4 | inside >> 8
}

/// Visits each place where encoded text begins, unless an earlier visit returned an offset beyond it.
///
/// `cut` says that the text begins at an arbitrary place, which may be in the middle of a run.
pub(crate) fn starts(
    prefilter: Prefilter,
    text: &str,
    passed: &Passed,
    cut: bool,
    visit: &mut dyn FnMut(usize) -> usize,
) {
    let bytes = text.as_bytes();
    let mut done = (0..16).find(|&at| cut && opens_text(bytes, at)).map_or(0, &mut *visit);
    prefilter.run_screened(text, passed, &Runs, |mark| {
        let at = mark.at;
        let starts_word = bytes[at].is_ascii_alphanumeric() && !byte_before(bytes, at, 1).is_ascii_alphanumeric();
        if at >= done && starts_word && opens_text(bytes, at) {
            done = visit(at);
        }
    });
}

fn opens_text(text: &[u8], at: usize) -> bool {
    let Some(chars) = text.get(at..).and_then(<[u8]>::first_chunk::<SHORTEST>) else { return false };
    let [first, last] = [chars.first_chunk(), chars.last_chunk()];
    let Some(first) = first.and_then(six_bytes).filter(|&bytes| begins_utf8(bytes) & !any_binary(bytes)) else {
        return false;
    };
    let Some(last) = last.and_then(six_bytes) else { return false };
    let head = &(u128::from(first) | u128::from(last) << 24).to_le_bytes()[..SHORTEST / 4 * 3];
    str::from_utf8(head).err().is_none_or(|error| error.error_len().is_none())
        && head.iter().all(|byte| !byte.is_ascii_control() || byte.is_ascii_whitespace())
        && chars.iter().any(u8::is_ascii_uppercase)
}
