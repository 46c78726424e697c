//! Faults under drill. Most run short in `cluster` or `alone`, and at full length in `long`.

pub(crate) mod certificates;
pub(crate) mod edits;
pub(crate) mod indexes;
pub(crate) mod nodes;
pub(crate) mod outage;
pub(crate) mod pressure;
pub(crate) mod rollouts;
pub(crate) mod rotation;
pub(crate) mod scaling;
pub(crate) mod upgrade;

use std::time::Duration;

use hookgate_caller::{Plan, Target};
use hookgate_e2e::{Drills, Endpoint, Lab, name, term_rule, until};
use serde_json::{Value, json};

/// How hard and how long a fault is tried.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Length {
    /// Light traffic, a short drain and the longest timeout that Anthropic allows, for a small, busy machine.
    Short,
    /// Every default, and the times of a real incident.
    Long,
}

impl Length {
    fn pick<T>(self, short: T, long: T) -> T {
        if self == Self::Short { short } else { long }
    }

    fn seconds(self, short: u64, long: u64) -> Duration {
        Duration::from_secs(self.pick(short, long))
    }

    fn plan(self) -> Plan {
        self.pick(Plan { rate: 15, max_size: 20_000, ..Plan::default() }, Plan { rate: 100, ..Plan::default() })
    }
}

/// An endpoint named `main`, with the starter rules.
struct Stage<'a> {
    lab: &'a Lab,
    endpoint: Endpoint<'a>,
    length: Length,
}

impl<'a> Stage<'a> {
    fn new(lab: &'a Lab, length: Length, mut overrides: Value) -> Self {
        let usual = length.pick(json!({"deadline": "9s", "drain": {"delay": "10s"}}), json!({"drain": null}));
        for (field, value) in usual.as_object().expect("an object") {
            overrides.as_object_mut().expect("an object").entry(field).or_insert(value.clone());
        }
        lab.starter_rules();
        Self { lab, endpoint: lab.endpoint("main", overrides), length }
    }

    fn target(&self) -> Target {
        let mut target = self.endpoint.target();
        target.timeout = self.length.seconds(10, 5);
        target
    }

    fn drills(&self) -> Drills {
        Drills::start(&self.target(), &self.endpoint.key, &self.length.plan())
    }

    /// Runs drills through a fault, and expects them to lose nothing.
    #[track_caller]
    fn survives(&self, fault: &str, cause: impl FnOnce()) {
        let drills = self.drills();
        cause();
        drills.expect_no_loss(fault);
    }

    /// The workers' names, those of terminating pods included.
    fn pod_names(&self) -> Vec<String> {
        self.lab.list("pods -l hookgate.dev/endpoint=main").iter().map(name).collect()
    }

    /// Waits until the pods that were there before `cause` are gone for good.
    #[track_caller]
    fn replacing_every_pod(&self, cause: impl FnOnce()) {
        let old = self.pod_names();
        cause();
        until("the old pods to be gone", || self.pod_names().iter().all(|pod| !old.contains(pod)));
    }

    fn restart(&self) {
        self.replacing_every_pod(|| drop(self.lab.kubectl("rollout restart deployment/main").run()));
    }

    /// Applies a rule that denies one word.
    fn ban(&self, word: &str) {
        self.lab.rule("banned", term_rule(word));
    }

    /// Waits until status says that the ban is in force, and holds it to that.
    #[track_caller]
    fn expect_banned(&self, word: &str) {
        self.lab.wait_ready("policyrule/banned");
        self.endpoint.wait_ready();
        assert!(self.endpoint.judge_on_every_pod(word).iter().all(|verdict| verdict.is_deny()), "Ready came too soon");
    }
}

fn restarts(pod: &Value) -> u64 {
    pod["status"]["containerStatuses"][0]["restartCount"].as_u64().unwrap_or(0)
}
