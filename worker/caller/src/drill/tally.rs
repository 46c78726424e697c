//! Counts what becomes of a drill's frames.

use std::collections::BTreeMap;
use std::time::Duration;

use hdrhistogram::Histogram;
use hookgate_protocol::Verdict;

use super::report::{Bucket, FailureCount, Incident, Latency, Report};
use crate::{Caller, Failure, FailureClass, Http, failure::printable};

const MAX_INCIDENTS: usize = 10;
/// The upper ends of the histogram's rows, in microseconds: 1, 2, 5, 10, and so on.
const STEPS: [u64; 3] = [1, 2, 5];

/// A drill's counts at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// Frames sent.
    pub sent: u64,
    /// Frames that got a verdict, right or wrong.
    pub answered: u64,
    /// Frames that got none.
    pub failed: u64,
    /// Verdicts that were not the planted one.
    pub wrong: u64,
}

pub(super) struct Outcome {
    pub(super) id: String,
    pub(super) planted: Option<&'static str>,
    pub(super) size: usize,
    /// When the frame was to leave, from the drill's start.
    pub(super) due: Duration,
    pub(super) latency: Duration,
    pub(super) result: Result<Verdict, Failure>,
}

pub(super) struct Tally {
    pub(super) bytes_in_flight: usize,
    check_verdicts: bool,
    /// Holds the plain counts as they grow.
    report: Report,
    failures: BTreeMap<FailureClass, u64>,
    /// Of verdicts, in microseconds.
    latencies: Histogram<u64>,
}

impl Tally {
    pub(super) fn new(check_verdicts: bool) -> Self {
        let latencies = Histogram::new(3).expect("three digits are within the limit of five");
        Self { bytes_in_flight: 0, check_verdicts, report: Report::default(), failures: BTreeMap::new(), latencies }
    }

    pub(super) fn sent(&mut self, size: usize, lag: Duration) {
        self.bytes_in_flight += size;
        self.report.sent += 1;
        self.report.sent_bytes += size as u64;
        self.report.max_send_lag_ms = self.report.max_send_lag_ms.max(milliseconds(lag.as_micros() as u64));
    }

    pub(super) fn ended(&mut self, outcome: Outcome) {
        self.bytes_in_flight -= outcome.size;
        let problem = match &outcome.result {
            Ok(verdict) => {
                // The histogram grows to fit any value.
                let _ = self.latencies.record(outcome.latency.as_micros() as u64);
                self.judge(verdict, outcome.planted)
            }
            Err(failure) => {
                self.report.failed += 1;
                *self.failures.entry(failure.class).or_default() += 1;
                Some(failure.to_string())
            }
        };
        if let Some(problem) = problem
            && self.report.incidents.len() < MAX_INCIDENTS
        {
            self.report.incidents.push(Incident {
                at_seconds: outcome.due.as_secs_f64(),
                request_id: outcome.id,
                problem,
            });
        }
    }

    /// Counts a verdict, and says what is wrong with it.
    fn judge(&mut self, verdict: &Verdict, planted: Option<&str>) -> Option<String> {
        let report = &mut self.report;
        *if verdict.is_deny() { &mut report.denied } else { &mut report.allowed } += 1;
        match (verdict, planted) {
            _ if !self.check_verdicts => None,
            (Verdict::Allow, Some(name)) => {
                report.wrongly_allowed += 1;
                Some(format!("allowed a planted {name}"))
            }
            (Verdict::Deny { deny_reason, .. }, None) => {
                report.wrongly_denied += 1;
                let reason = printable(deny_reason.as_deref().unwrap_or("no reason given"));
                Some(format!("denied a clean frame: {reason}"))
            }
            _ => None,
        }
    }

    pub(super) fn progress(&self) -> Progress {
        let Report { sent, failed, allowed, denied, .. } = self.report;
        Progress { sent, answered: allowed + denied, failed, wrong: self.report.wrong() }
    }

    pub(super) fn report(&self, elapsed: Duration, callers: &[Caller]) -> Report {
        let failures = self.failures.iter().map(|(class, &count)| FailureCount {
            class: class.to_string(),
            count,
            counts_toward_breaker: class.counts_toward_breaker(),
        });
        let http2 = callers.iter().any(|caller| caller.target().http == Http::Two);
        Report {
            version: 1,
            http: if http2 { "HTTP/2" } else { "HTTP/1.1" },
            seconds: elapsed.as_secs_f64(),
            connections: callers.iter().map(Caller::connections_opened).sum(),
            retried_connects: callers.iter().map(Caller::connects_retried).sum(),
            breaker_at_risk: self.failures.keys().any(|class| class.counts_toward_breaker()),
            failures: failures.collect(),
            latency: self.latency(),
            ..self.report.clone()
        }
    }

    fn latency(&self) -> Option<Latency> {
        if self.latencies.is_empty() {
            return None;
        }
        let mut ends = (2..).flat_map(|power| STEPS.map(|step| step * 10_u64.pow(power)));
        let mut end = ends.next()?;
        let mut histogram = vec![Bucket { up_to_ms: milliseconds(end), count: 0 }];
        for recorded in self.latencies.iter_recorded() {
            while recorded.value_iterated_to() > end {
                end = ends.next()?;
                histogram.push(Bucket { up_to_ms: milliseconds(end), count: 0 });
            }
            histogram.last_mut()?.count += recorded.count_at_value();
        }
        let at = |quantile| milliseconds(self.latencies.value_at_quantile(quantile));
        let histogram = histogram.into_iter().skip_while(|bucket| bucket.count == 0).collect();
        Some(Latency { p50_ms: at(0.5), p99_ms: at(0.99), max_ms: at(1.0), histogram })
    }
}

fn milliseconds(microseconds: u64) -> f64 {
    microseconds as f64 / 1e3
}
