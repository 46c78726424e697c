//! Pauses between attempts, and what the log says about them.

use std::{panic::AssertUnwindSafe, time::Duration};

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use futures::FutureExt;
use tokio::time::Instant;

use crate::{meter::Meter, queue::Queue, record::spell_out_controls};

/// Jitter adds up to as much again, so pauses grow from at most 0.2 s to at most 10 s.
const PAUSES: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(100))
    .with_max_delay(Duration::from_secs(5))
    .with_jitter()
    .without_max_times();
const LOG_INTERVAL: Duration = Duration::from_secs(60);
/// About five seconds of attempts. Fewer failures in a row are not worth a status.
const LASTING_FAILURES: u32 = 6;

/// The failures of one destination since it last worked.
#[derive(Default)]
pub(crate) struct Retry {
    failures: u32,
    pauses: Option<ExponentialBackoff>,
    logged: Option<Instant>,
    drops_logged: u64,
    drops_logged_at: Option<Instant>,
}

impl Retry {
    /// Counts the failure, logs it at most once a minute, and says how long to pause.
    pub(crate) fn failed<T>(&mut self, queue: &Queue<T>, error: &str) -> Duration {
        let (meter, error) = (queue.meter(), spell_out_controls(error));
        meter.errors.inc();
        if is_due(&mut self.logged) {
            tracing::warn!(sink = meter.destination.name(), %error, "audit delivery failed");
        }
        self.log_drops(&meter);
        self.failures = self.failures.saturating_add(1);
        if self.failures >= LASTING_FAILURES {
            queue.set_trouble(Some(error.to_string()));
        }
        self.pauses.get_or_insert_with(|| PAUSES.build()).next().unwrap_or_default()
    }

    pub(crate) fn succeeded<T>(&mut self, queue: &Queue<T>) {
        self.failures = 0;
        self.pauses = None;
        queue.set_trouble(None);
        if self.logged.take().is_some() {
            tracing::info!(sink = queue.meter().destination.name(), "audit delivery works again");
        }
    }

    /// Logs new drops. Those who queue a record only count a drop, since a log line could make them wait.
    pub(crate) fn log_drops(&mut self, meter: &Meter) {
        let total = meter.dropped.iter().map(|counter| counter.get()).sum();
        if total > self.drops_logged && is_due(&mut self.drops_logged_at) {
            tracing::error!(sink = meter.destination.name(), total, "audit records were dropped");
            self.drops_logged = total;
        }
    }
}

/// Makes a panic one failed attempt. Otherwise a store that provokes one would stop every worker at once.
pub(crate) async fn surviving<T>(attempt: impl Future<Output = T>) -> Result<T, String> {
    let outcome = AssertUnwindSafe(attempt).catch_unwind().await;
    outcome.map_err(|_| "a bug in the client ended the attempt".to_owned())
}

fn is_due(last: &mut Option<Instant>) -> bool {
    let due = last.is_none_or(|last| last.elapsed() >= LOG_INTERVAL);
    if due {
        *last = Some(Instant::now());
    }
    due
}

#[cfg(test)]
mod tests {
    #[tokio::test]
    async fn a_panic_is_an_error_that_does_not_repeat_its_message() {
        let outcome: Result<(), _> = super::surviving(async { panic!("hunter2") }).await;
        assert!(!outcome.unwrap_err().contains("hunter2"));
    }
}
