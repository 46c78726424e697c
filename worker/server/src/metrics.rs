//! Counters and histograms. Every series exists from the start, so that an alert sees its first increase.

use std::{
    collections::HashSet,
    net::IpAddr,
    sync::atomic::{AtomicI64, AtomicU64, Ordering::Relaxed},
    time::{Duration, Instant},
};

use hookgate_bundle::RuleId;
use hookgate_crds::Mode;
use hookgate_policy::{Cause, Effect, Judgement, Owner, Policy};
use hookgate_protocol::{PROMPT, TOOL_CALL, Verdict};
use jiff::Timestamp;
use parking_lot::Mutex;
use prometheus_client::{
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};

use crate::{frame::AuthenticFrame, keyring::Proof, refusal::Refusal};

const EVENTS: [&str; 3] = [PROMPT, TOOL_CALL, "other"];
const CAUSES: [Cause; 7] = [
    Cause::Unreadable,
    Cause::Deadline,
    Cause::Overload,
    Cause::Panic,
    Cause::Expression,
    Cause::External,
    Cause::Memory,
];
const DURATION_BUCKETS: [f64; 18] =
    [0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 3.0, 4.0, 5.0, 10.0];
const CONFIG_TEST: &str = "config-test";
const LOG_A_REFUSAL_EVERY: Duration = Duration::from_secs(60);

/// What requests have done so far.
pub(crate) struct Metrics {
    pub(crate) abandoned: Counter,
    pub(crate) evicted: Counter,
    pub(crate) handshake_failures: Counter,
    pub(crate) connections: Gauge,
    /// By event, then allow and deny.
    verdicts: [[Counter; 2]; 3],
    refusals: [Counter; Refusal::ALL.len()],
    errors: [Counter; CAUSES.len()],
    shadow_errors: [Counter; CAUSES.len()],
    proofs: [Counter; 3],
    matches: Family<[(&'static str, String); 2], Counter>,
    /// By what was lacking: an index, or a group.
    incomplete: [Counter; 2],
    unknown_conversations: Counter,
    shadow_denials: Counter,
    config_tests: Counter,
    uninspected: Counter,
    cached_bytes: Counter,
    duration: Histogram,
    size: Histogram,
    /// Real frames and config tests whose signature verified.
    signed: [AtomicU64; 2],
    /// When the last real frame came, in Unix seconds, or 0.
    last_frame: AtomicI64,
    refusals_logged: Mutex<[Option<Instant>; Refusal::ALL.len()]>,
}

impl Metrics {
    pub(crate) fn new(registry: &mut Registry) -> Self {
        let verdicts = Family::<[(&str, &str); 2], Counter>::default();
        let by_verdict = |event| {
            ["allow", "deny"].map(|verdict| verdicts.get_or_create_owned(&[("event", event), ("verdict", verdict)]))
        };
        registry.register("hookgate_verdicts", "Verdicts given", verdicts.clone());
        let reasons = Refusal::ALL.map(|refusal| refusal.describe().0);
        let causes = CAUSES.map(Cause::name);
        let keys = ["current", "previous", "token"];
        Self {
            verdicts: EVENTS.map(by_verdict),
            refusals: labelled(registry, "hookgate_refusals", "Requests that got no verdict", "reason", reasons),
            errors: labelled(registry, "hookgate_errors", "Frames that could not be judged in full", "cause", causes),
            shadow_errors: labelled(
                registry,
                "hookgate_shadow_errors",
                "Frames that Shadow rules could not judge",
                "cause",
                causes,
            ),
            proofs: labelled(registry, "hookgate_key_frames", "Frames by what showed them authentic", "key", keys),
            matches: new(registry, "hookgate_rule_matches", "Frames that a rule matched"),
            incomplete: labelled(
                registry,
                "hookgate_incomplete_frames",
                "Frames judged without something that a rule names",
                "lacking",
                ["index", "group"],
            ),
            unknown_conversations: new(
                registry,
                "hookgate_unknown_conversations",
                "Calls for which a rule had no memory, and assumed the worst",
            ),
            shadow_denials: new(registry, "hookgate_shadow_denials", "Allowed frames that enforcing would deny"),
            config_tests: new(registry, "hookgate_config_test_frames", "Connection tests and breaker probes"),
            uninspected: new(registry, "hookgate_uninspected_attachments", "Attachments that came without text"),
            cached_bytes: new(registry, "hookgate_cached_bytes", "Bytes of history that needed no second scan"),
            abandoned: new(registry, "hookgate_abandoned_frames", "Frames whose caller left before the verdict"),
            connections: new(registry, "hookgate_connections", "Open connections to the serving port"),
            evicted: new(registry, "hookgate_connections_evicted", "Connections closed to make room"),
            handshake_failures: new(registry, "hookgate_tls_handshake_failures", "Failed TLS handshakes"),
            duration: histogram(
                registry,
                "hookgate_verdict_duration_seconds",
                "From headers to verdict",
                DURATION_BUCKETS,
            ),
            size: histogram(
                registry,
                "hookgate_frame_size_bytes",
                "Sizes of frames",
                exponential_buckets(1024.0, 4.0, 9),
            ),
            signed: Default::default(),
            last_frame: AtomicI64::new(0),
            refusals_logged: Mutex::default(),
        }
    }

    /// Counts a refusal, and logs one of each kind now and then.
    pub(crate) fn refused(&self, refusal: Refusal, peer: IpAddr) {
        self.refusals[refusal as usize].inc();
        {
            let logged = &mut self.refusals_logged.lock()[refusal as usize];
            if logged.is_some_and(|at| at.elapsed() < LOG_A_REFUSAL_EVERY) {
                return;
            }
            *logged = Some(Instant::now());
        }
        let (reason, _, explanation) = refusal.describe();
        tracing::warn!(%reason, %peer, total = self.refusals(refusal), "refused a request: {explanation}");
    }

    pub(crate) fn answered(
        &self,
        frame: &AuthenticFrame,
        judgement: &Judgement,
        verdict: &Verdict,
        duration: Duration,
    ) {
        let envelope = &judgement.envelope;
        let event = EVENTS.iter().position(|event| envelope.event.as_deref() == Some(event));
        self.verdicts[event.unwrap_or(EVENTS.len() - 1)][usize::from(verdict.is_deny())].inc();
        self.proofs[frame.proof as usize].inc();
        self.duration.observe(duration.as_secs_f64());
        self.size.observe(frame.size as f64);

        let is_config_test = envelope.application.as_deref() == Some(CONFIG_TEST);
        if frame.proof != Proof::RotationToken {
            self.signed[usize::from(is_config_test)].fetch_add(1, Relaxed);
        }
        if !is_config_test && self.last_frame.load(Relaxed) < frame.time.as_second() {
            self.last_frame.store(frame.time.as_second(), Relaxed);
        }
        add(&self.config_tests, usize::from(is_config_test));
        add(&self.shadow_denials, usize::from(!verdict.is_deny() && judgement.would_deny()));
        add(&self.incomplete[0], usize::from(!frame.rules.missing_indexes.is_empty()));
        add(&self.incomplete[1], usize::from(frame.rules.lacks_groups));
        add(&self.unknown_conversations, usize::from(judgement.assumed_worst));
        add(&self.uninspected, judgement.uninspected_attachments);
        add(&self.cached_bytes, judgement.cached_bytes);
        for (counters, of_shadow) in [(&self.errors, false), (&self.shadow_errors, true)] {
            let failures = judgement.failures.iter().filter(|failure| is_of_shadow_rules(&failure.owner) == of_shadow);
            for (cause, counter) in CAUSES.iter().zip(counters) {
                add(counter, usize::from(failures.clone().any(|failure| failure.cause == *cause)));
            }
        }
        for matched in &judgement.matches {
            self.matches.get(&match_labels(&matched.rule.id, matched.effect)).map(|matches| matches.inc());
        }
    }

    /// Keeps series for the rules that run, and for no others.
    pub(crate) fn follow_rules(&self, old: Option<&Policy>, new: &Policy) {
        let running: HashSet<_> = new.rules().map(|rule| &rule.id).collect();
        for effect in Effect::ALL {
            for gone in old.into_iter().flat_map(Policy::rules).filter(|rule| !running.contains(&rule.id)) {
                self.matches.remove(&match_labels(&gone.id, effect));
            }
            for id in &running {
                self.matches.get_or_create_owned(&match_labels(id, effect));
            }
        }
    }

    /// The totals from which the operator tells failing signatures and a tripped breaker.
    pub(crate) fn traffic(&self) -> hookgate_sync::Traffic {
        hookgate_sync::Traffic {
            frames: self.signed[0].load(Relaxed),
            config_tests: self.signed[1].load(Relaxed),
            bad_signatures: self.refusals(Refusal::Signature),
            bad_timestamps: self.refusals(Refusal::Stale) + self.refusals(Refusal::Future),
        }
    }

    pub(crate) fn last_frame(&self) -> Option<Timestamp> {
        Some(self.last_frame.load(Relaxed)).filter(|at| *at > 0).and_then(|at| Timestamp::from_second(at).ok())
    }

    fn refusals(&self, refusal: Refusal) -> u64 {
        self.refusals[refusal as usize].get()
    }
}

/// Adding nothing would still take the counter's cache line from other threads.
fn add(counter: &Counter, amount: usize) {
    if amount > 0 {
        counter.inc_by(amount as u64);
    }
}

/// Such a failure changes no verdict, so it must not raise the alert for frames that went unjudged.
fn is_of_shadow_rules(owner: &Owner) -> bool {
    matches!(owner, Owner::Rules(Mode::Shadow) | Owner::Rule(_, Mode::Shadow))
}

fn match_labels(rule: &RuleId, effect: Effect) -> [(&'static str, String); 2] {
    [("rule", rule.to_string()), ("mode", effect.name().to_owned())]
}

pub(crate) fn new<M: prometheus_client::registry::Metric + Clone + Default>(
    registry: &mut Registry,
    name: &str,
    help: &str,
) -> M {
    let metric = M::default();
    registry.register(name, help, metric.clone());
    metric
}

fn histogram(registry: &mut Registry, name: &str, help: &str, buckets: impl IntoIterator<Item = f64>) -> Histogram {
    let histogram = Histogram::new(buckets);
    registry.register(name, help, histogram.clone());
    histogram
}

/// One counter for each value of a label.
pub(crate) fn labelled<const N: usize>(
    registry: &mut Registry,
    name: &str,
    help: &str,
    label: &'static str,
    values: [&'static str; N],
) -> [Counter; N] {
    let family: Family<[(&str, &str); 1], Counter> = new(registry, name, help);
    values.map(|value| family.get_or_create_owned(&[(label, value)]))
}
