//! The metrics of Anthropic's side.

use hookgate_anthropic::{Counts, Warning};
use prometheus_client::{
    metrics::{counter::Counter, family::Family, gauge::Gauge},
    registry::Registry,
};

use crate::{metrics::add, names::Key};

type Labels<const N: usize> = [(&'static str, String); N];

pub(crate) struct AnthropicMetrics {
    conditions: Family<Labels<2>, Gauge>,
    counters: [Family<Labels<1>, Counter>; 3],
}

impl AnthropicMetrics {
    pub(crate) fn new(all: &mut Registry) -> Self {
        Self {
            conditions: add(all, "anthropic_condition", "Whether a condition from Anthropic's API holds"),
            counters: [
                add(all, "anthropic_denials", "Denials that Anthropic recorded"),
                add(all, "anthropic_denials_missed", "Those of them that the database has no record of"),
                add(all, "anthropic_failed_open", "Requests that Anthropic let through without a verdict"),
            ],
        }
    }
}

/// One endpoint's series, which go when it or the leadership does.
pub(super) struct Series<'a> {
    metrics: &'a AnthropicMetrics,
    endpoint: Labels<1>,
}

impl<'a> Series<'a> {
    pub(super) fn new(metrics: &'a AnthropicMetrics, endpoint: &Key) -> Self {
        let series = Self { metrics, endpoint: [("hook_endpoint", endpoint.to_string())] };
        // They exist from the start, so that an alert sees the first count as an increase.
        series.count(Counts::default());
        series
    }

    pub(super) fn count(&self, Counts { denials, missed_denials, failed_open }: Counts) {
        for (counter, count) in self.metrics.counters.iter().zip([denials, missed_denials, failed_open]) {
            counter.get_or_create(&self.endpoint).inc_by(count);
        }
    }

    pub(super) fn show(&self, warnings: &[Warning]) {
        for kind in Warning::KINDS {
            let holds = warnings.iter().any(|warning| warning.kind == kind);
            self.metrics.conditions.get_or_create(&self.labels(kind)).set(holds.into());
        }
    }

    fn labels(&self, kind: &str) -> Labels<2> {
        [self.endpoint[0].clone(), ("condition", kind.to_owned())]
    }
}

impl Drop for Series<'_> {
    fn drop(&mut self) {
        for kind in Warning::KINDS {
            self.metrics.conditions.remove(&self.labels(kind));
        }
        for counter in &self.metrics.counters {
            counter.remove(&self.endpoint);
        }
    }
}
