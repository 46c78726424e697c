//! The time at which judging gives up.

use std::time::Instant;

/// Reads the clock only if there is a deadline.
pub(crate) fn has_passed(deadline: Option<Instant>) -> bool {
    deadline.is_some_and(|deadline| Instant::now() >= deadline)
}
