//! The one pass that tells where in a text an unlabelled number, an escape or base64 could start.

use fearless_simd::Simd;

use crate::personal;
use crate::search::{Block, Passed, Prefilter, Screens};
use crate::text::{base64, escapes};

/// The blocks that are worth a closer look.
pub(crate) struct Survey {
    pub numbers: Passed,
    pub escapes: Passed,
    pub base64: Passed,
}

impl Survey {
    #[inline]
    pub(crate) fn of(prefilter: Prefilter, text: &str) -> Self {
        let [numbers, escapes, base64] = prefilter.screen::<Self, 3>(text);
        Survey { numbers, escapes, base64 }
    }
}

impl Screens<3> for Survey {
    #[inline(always)]
    fn passes<S: Simd>(block: Block<S>) -> [bool; 3] {
        [personal::screen(block), escapes::screen(block), base64::screen(block)]
    }
}
