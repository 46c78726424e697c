//! What the operator tells Prometheus and the kubelet.

use std::sync::atomic::AtomicBool;

use prometheus_client::{
    metrics::{counter::Counter, family::Family, gauge::Gauge, histogram::Histogram},
    registry::{Metric, Registry},
};

use crate::anthropic::AnthropicMetrics;

type Label<Value = &'static str> = [(&'static str, Value); 1];

pub(crate) struct Metrics {
    registry: Registry,
    /// Each with its line in /proc/self/status.
    memory: [(Gauge, &'static str); 2],
    /// Set once this replica stands by or leads, and never cleared: an API outage must not cut workers off.
    pub ready: AtomicBool,
    pub leader: Gauge,
    pub reconciles: Family<[(&'static str, &'static str); 2], Counter>,
    pub reconcile_seconds: Family<Label, Histogram>,
    pub api_writes: Family<Label<String>, Counter>,
    pub watch_errors: Family<Label<String>, Counter>,
    pub streams: Gauge,
    pub streams_refused: Counter,
    pub endpoint_ready: Family<Label<String>, Gauge>,
    pub rules_rejected: Family<Label<String>, Gauge>,
    pub certificate_expiry: Family<Label, Gauge>,
    pub anthropic: AnthropicMetrics,
}

pub(crate) fn add<M: Metric + Clone + Default>(registry: &mut Registry, name: &str, help: &str) -> M {
    let metric = M::default();
    registry.register(name, help, metric.clone());
    metric
}

impl Metrics {
    pub(crate) fn new() -> Self {
        let mut registry = Registry::with_prefix("hookgate_operator");
        let buckets: fn() -> Histogram = || Histogram::new([0.001, 0.01, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0]);
        let reconcile_seconds = Family::new_with_constructor(buckets);
        let all = &mut registry;
        all.register("reconcile_duration_seconds", "Time taken by each step", reconcile_seconds.clone());
        Self {
            ready: AtomicBool::new(false),
            leader: add(all, "leader", "Whether this replica holds the Lease"),
            reconciles: add(all, "reconciles", "Runs of each step, by result"),
            reconcile_seconds,
            api_writes: add(all, "api_writes", "Requests to change an object"),
            watch_errors: add(all, "watch_errors", "Failed lists and watches"),
            streams: add(all, "streams", "Connected workers"),
            streams_refused: add(all, "streams_refused", "Callers that did not prove to be a worker"),
            endpoint_ready: add(all, "endpoint_ready", "Whether a HookEndpoint is Ready"),
            rules_rejected: add(all, "rules_rejected", "Selected rules whose newest revision does not run"),
            certificate_expiry: add(all, "certificate_expiry_timestamp_seconds", "When a certificate ends"),
            anthropic: AnthropicMetrics::new(all),
            memory: [
                (add(all, "memory_bytes", "Resident memory"), "VmRSS:"),
                (add(all, "memory_peak_bytes", "The most resident memory so far"), "VmHWM:"),
            ],
            registry,
        }
    }

    /// Drops what only a leader can know.
    pub(crate) fn step_down(&self) {
        self.leader.set(0);
        self.endpoint_ready.clear();
        self.rules_rejected.clear();
        self.certificate_expiry.clear();
    }

    pub(crate) fn render(&self) -> String {
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        for (gauge, name) in &self.memory {
            let line = status.lines().find_map(|line| line.strip_prefix(name)?.strip_suffix("kB"));
            gauge.set(line.and_then(|kibibytes| kibibytes.trim().parse::<i64>().ok()).unwrap_or_default() << 10);
        }
        let mut text = String::new();
        // Writing to a String cannot fail.
        let _ = prometheus_client::encoding::text::encode(&mut text, &self.registry);
        text
    }
}
