//! What the traffic of all of an endpoint's pods says about the other end.

use std::{
    collections::VecDeque,
    ops::RangeInclusive,
    time::{Duration, Instant},
};

use hookgate_sync::Traffic;
use jiff::Timestamp;

const WINDOW: Duration = Duration::from_secs(60);
/// Reports within one second are added up, so the history has a fixed size.
const BUCKET: Duration = Duration::from_secs(1);
const MIN_FAILURES: u64 = 3;
/// A tripped breaker sends one config-test frame about every minute. Someone who clicks the button is quicker.
const PROBE_GAP: RangeInclusive<Duration> = Duration::from_secs(30)..=Duration::from_secs(150);
const MIN_PROBES: u32 = 3;

#[derive(Default)]
pub(crate) struct Health {
    recent: VecDeque<(Instant, Traffic)>,
    /// The last config-test frame, and how many came in step with no other frame between them.
    probes: Option<(Instant, u32)>,
    pub signs: Signs,
    /// When a pod last reported a frame that was no config-test frame.
    pub last_frame: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Signs {
    pub bad_signatures: bool,
    pub bad_timestamps: bool,
    /// Unknown until there is evidence. Probes can stop while the breaker stays open, so only a real frame clears it.
    pub breaker_tripped: Option<bool>,
}

impl Health {
    /// Takes in one pod's report, and says whether the signs have changed.
    pub(crate) fn record(&mut self, traffic: Traffic, now: Instant) -> bool {
        let before = self.signs;
        self.recent.retain(|(at, _)| now.duration_since(*at) < WINDOW);
        match self.recent.back_mut() {
            Some((at, bucket)) if now.duration_since(*at) < BUCKET => *bucket = add(*bucket, traffic),
            _ => self.recent.push_back((now, traffic)),
        }
        // Anyone can send a bad signature, so a few beside working traffic mean nothing.
        let total = self.recent.iter().map(|(_, bucket)| *bucket).fold(Traffic::default(), add);
        let dominates =
            |failures| failures >= MIN_FAILURES && failures > total.frames.saturating_add(total.config_tests);
        self.signs.bad_signatures = dominates(total.bad_signatures);
        self.signs.bad_timestamps = dominates(total.bad_timestamps);

        if traffic.frames > 0 {
            (self.probes, self.signs.breaker_tripped) = (None, Some(false));
            self.last_frame = Some(Timestamp::now());
        } else if traffic.config_tests > 0 {
            let in_step =
                self.probes.filter(|(at, _)| traffic.config_tests == 1 && PROBE_GAP.contains(&now.duration_since(*at)));
            let count = in_step.map_or(1, |(_, count)| count.saturating_add(1));
            self.probes = Some((now, count));
            if count >= MIN_PROBES {
                self.signs.breaker_tripped = Some(true);
            }
        }
        self.signs != before
    }
}

fn add(a: Traffic, b: Traffic) -> Traffic {
    Traffic {
        frames: a.frames.saturating_add(b.frames),
        config_tests: a.config_tests.saturating_add(b.config_tests),
        bad_signatures: a.bad_signatures.saturating_add(b.bad_signatures),
        bad_timestamps: a.bad_timestamps.saturating_add(b.bad_timestamps),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const QUIET: Traffic = Traffic { frames: 0, config_tests: 0, bad_signatures: 0, bad_timestamps: 0 };
    const PROBE: Traffic = Traffic { config_tests: 1, ..QUIET };
    const FRAME: Traffic = Traffic { frames: 1, ..QUIET };

    fn signs(reports: &[(u64, Traffic)]) -> Signs {
        let (mut health, start) = (Health::default(), Instant::now());
        for (second, traffic) in reports {
            health.record(*traffic, start + Duration::from_secs(*second));
        }
        health.signs
    }

    #[test]
    fn signatures_fail_when_failures_outnumber_good_frames_within_a_minute() {
        let bad = |count| Traffic { bad_signatures: count, ..QUIET };
        assert!(signs(&[(0, bad(2)), (5, bad(1))]).bad_signatures);
        assert!(!signs(&[(0, bad(2))]).bad_signatures);
        assert!(!signs(&[(0, bad(5)), (5, Traffic { frames: 100, ..QUIET })]).bad_signatures);
        assert!(!signs(&[(0, bad(5)), (61, QUIET)]).bad_signatures);
    }

    #[test]
    fn only_probes_a_minute_apart_with_nothing_between_suggest_a_trip() {
        let tripped = |reports: &[_]| signs(reports).breaker_tripped;
        assert_eq!(tripped(&[(0, PROBE), (55, PROBE), (120, PROBE), (9000, QUIET)]), Some(true));
        assert_eq!(tripped(&[(0, PROBE), (55, PROBE), (120, PROBE), (130, FRAME)]), Some(false));
        assert_eq!(tripped(&[(0, PROBE), (55, PROBE), (70, FRAME), (120, PROBE)]), Some(false));
        assert_eq!(tripped(&[(0, PROBE), (5, PROBE), (10, PROBE)]), None);
        assert_eq!(tripped(&[(0, PROBE), (600, PROBE), (1200, PROBE)]), None);
    }
}
