//! Gauges, which are read from the worker at each scrape and so cannot go stale.

use std::fmt;

use hookgate_crds::Mode;
use hookgate_policy::Policy;
use jiff::Timestamp;
use prometheus_client::{
    encoding::text::{encode_eof, encode_registry},
    metrics::{
        family::Family,
        gauge::{ConstGauge, Gauge},
    },
    registry::Registry,
};

use crate::{indexes, worker::Worker};

/// Every metric, in the OpenMetrics text format.
pub(super) fn render(worker: &Worker) -> Result<String, fmt::Error> {
    let mut gauges = Gauges(Registry::with_prefix("hookgate"));
    gauges.process(worker);
    gauges.keys(worker);
    gauges.supply(worker);
    gauges.indexes(&worker.indexes.borrow());
    if let Some(policy) = worker.policy() {
        gauges.rules(&policy);
    }
    let mut text = String::new();
    encode_registry(&mut text, &worker.registry)?;
    encode_registry(&mut text, &gauges.0)?;
    encode_eof(&mut text)?;
    Ok(text)
}

struct Gauges(Registry);

impl Gauges {
    fn process(&mut self, worker: &Worker) {
        self.by("build_info", "The version", "version", [(env!("CARGO_PKG_VERSION"), 1)]);
        self.one("ready", "Whether the worker is ready", worker.blockers().is_empty());
        self.one("draining", "Whether the worker is stopping", worker.is_draining());
        self.one("memory_budget_bytes", "Memory for bodies", worker.budget.total() as f64);
        self.one("memory_used_bytes", "Memory that bodies hold", worker.budget.used() as f64);
        self.one("external_breakers_open", "External servers not being asked", worker.external.open_breakers() as f64);
        if worker.recorder.database().is_some() {
            self.one("database_up", "Whether the database can be used", worker.database_trouble().is_none());
        }
        if let Some(expiry) = worker.certificate.as_ref().and_then(|certificate| certificate.expiry()) {
            self.one("certificate_expiry_timestamp_seconds", "When the serving certificate expires", expiry as f64);
        }
    }

    fn keys(&mut self, worker: &Worker) {
        let Some(keyring) = worker.keyring() else { return };
        let is_open = keyring.part.keys.window_is_open(Timestamp::now());
        self.one("rotation_window_open", "Whether the rotation token stands in for a signature", is_open);
        self.one("deadline_seconds", "The endpoint's deadline", keyring.part.settings.deadline.0.as_secs_f64());
    }

    fn supply(&mut self, worker: &Worker) {
        let supply = *worker.supply.lock();
        let age = supply.confirmed.elapsed().as_secs_f64();
        self.one("bundle_age_seconds", "Time since the keys and rules were last known to be current", age);
        let refused = [
            ("keys", supply.keys_refused.into()),
            ("rules", supply.rules_refused.into()),
            ("groups", supply.groups_refused.into()),
        ];
        self.by("bundle_refused", "Whether the latest change was refused", "part", refused);
        if let Some(is_connected) = supply.is_connected {
            self.one("operator_connected", "Whether the operator's stream is open", is_connected);
        }
    }

    fn indexes(&mut self, states: &indexes::States) {
        let loaded = states.iter().map(|(name, state)| (name, state.index.is_some().into()));
        self.by("index_loaded", "Whether the data index judges frames", "index", loaded);
        let failing = states.iter().map(|(name, state)| (name, state.error.is_some().into()));
        self.by("index_failing", "Whether the latest attempt to load it failed", "index", failing);
        let built = states.iter().filter_map(|(name, state)| Some((name, state.index.as_ref()?.summary().built)));
        self.by("index_built_timestamp_seconds", "When the data index that runs was built", "index", built);
    }

    fn rules(&mut self, policy: &Policy) {
        let count = |mode| policy.rules().filter(|rule| rule.mode == mode).count() as i64;
        self.by(
            "rules",
            "Rules that run",
            "mode",
            [("enforce", count(Mode::Enforce)), ("shadow", count(Mode::Shadow))],
        );
        self.one("tool_rules", "Whether any rule needs tool_call frames", policy.has_tool_rules());
        self.by("policy_info", "The digest of the rules that run", "digest", [(policy.digest(), 1)]);
        let now = Timestamp::now();
        let ends = policy.rules().filter_map(|rule| {
            let next = rule.exception_ends.iter().filter(|end| **end > now).min()?;
            Some((&rule.id, next.as_second()))
        });
        self.by("exception_expiry_timestamp_seconds", "When a rule's next exception ends", "rule", ends);
    }

    fn one(&mut self, name: &str, help: &str, value: impl Into<f64>) {
        self.0.register(name, help, ConstGauge::new(value.into()));
    }

    fn by(
        &mut self,
        name: &str,
        help: &str,
        label: &'static str,
        series: impl IntoIterator<Item = (impl ToString, i64)>,
    ) {
        let family = Family::<[(&str, String); 1], Gauge>::default();
        for (labelled, value) in series {
            family.get_or_create(&[(label, labelled.to_string())]).set(value);
        }
        self.0.register(name, help, family);
    }
}
