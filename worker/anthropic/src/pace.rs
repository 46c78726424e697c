//! Spaces requests evenly, so that no minute holds more than half of a rate limit.

use std::time::Duration;

use tokio::{
    sync::Mutex,
    time::{Instant, sleep_until},
};

pub(crate) struct Pace {
    gap: Duration,
    /// It is fair, so a long sync does not starve the activity feed.
    queue: Mutex<()>,
    /// When the next request may start.
    next: parking_lot::Mutex<Instant>,
}

impl Pace {
    pub(crate) fn half_of(per_minute: u32) -> Self {
        // The extra second allows for requests that the network delays into the next minute.
        let gap = Duration::from_secs(61) / (per_minute / 2);
        Self { gap, queue: Mutex::new(()), next: Instant::now().into() }
    }

    pub(crate) async fn take_turn(&self) {
        let _first = self.queue.lock().await;
        let next = || *self.next.lock();
        while Instant::now() < next() {
            sleep_until(next()).await;
        }
        self.pause(self.gap);
    }

    /// Lets no further turn be taken for this long.
    pub(crate) fn pause(&self, duration: Duration) {
        let end = Instant::now() + duration;
        let mut next = self.next.lock();
        *next = end.max(*next);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn no_minute_holds_more_than_half_of_the_limit() {
        let pace = Pace::half_of(600);
        // Idle time must not be saved up for a burst.
        tokio::time::sleep(Duration::from_secs(600)).await;
        let turn = async |_| {
            pace.take_turn().await;
            Instant::now()
        };
        let starts = futures::future::join_all((0..700).map(turn)).await;
        assert!(starts.windows(301).all(|run| run[300] - run[0] > Duration::from_secs(60)));
        assert!(starts[300] - starts[0] < Duration::from_secs(62));
    }

    #[tokio::test(start_paused = true)]
    async fn a_pause_holds_the_next_turn() {
        let (pace, start) = (Pace::half_of(600), Instant::now());
        pace.pause(Duration::from_secs(20));
        pace.take_turn().await;
        assert_eq!(start.elapsed().as_secs(), 20);
    }
}
