//! Conditions as kstatus reads them, and the Events that their changes deserve.

use hookgate_crds::Condition;
use jiff::Timestamp;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;

use crate::not_ready::{NotReady, Reason};

const READY: &str = "Ready";
const RECONCILING: &str = "Reconciling";
const STALLED: &str = "Stalled";
/// What fits in an Event.
const MAX_MESSAGE_BYTES: usize = 1000;

/// Whether an object is Ready, with a reason and a message either way.
pub(super) type Readiness = Result<(&'static str, String), NotReady>;

/// Builds an object's next conditions. One whose status is unchanged keeps its time, so that nothing is written at rest.
pub(super) struct Conditions<'a> {
    before: &'a [Condition],
    generation: i64,
    pub list: Vec<Condition>,
}

impl<'a> Conditions<'a> {
    pub(super) fn new(before: &'a [Condition], generation: i64, readiness: Readiness) -> Self {
        let mut conditions = Self { before, generation, list: Vec::new() };
        match readiness {
            Ok((reason, message)) => conditions.add(READY, true, reason, &message),
            Err(NotReady { stalled, reason, message }) => {
                conditions.add(READY, false, &reason.to_string(), &message);
                conditions.add(if stalled { STALLED } else { RECONCILING }, true, &reason.to_string(), &message);
            }
        }
        conditions
    }

    /// Adds a condition that is present only while it holds.
    pub(super) fn warn(&mut self, kind: &str, message: &str) {
        self.add(kind, true, kind, message);
    }

    pub(super) fn warn_because(&mut self, kind: &str, reason: &str, message: &str) {
        self.add(kind, true, if reason.is_empty() { kind } else { reason }, message);
    }

    fn add(&mut self, kind: &str, holds: bool, reason: &str, message: &str) {
        let status = if holds { "True" } else { "False" };
        let since = find(self.before, kind).filter(|before| before.status == status);
        let now = || Time(Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default());
        self.list.push(Condition {
            type_: kind.to_owned(),
            status: status.to_owned(),
            reason: reason.to_owned(),
            message: message[..message.floor_char_boundary(MAX_MESSAGE_BYTES)].to_owned(),
            observed_generation: Some(self.generation),
            last_transition_time: since.map_or_else(now, |before| before.last_transition_time.clone()),
        });
    }
}

pub(super) fn find<'a>(conditions: &'a [Condition], kind: &str) -> Option<&'a Condition> {
    conditions.iter().find(|condition| condition.type_ == kind)
}

pub(super) fn is_ready(conditions: &[Condition]) -> bool {
    find(conditions, READY).is_some_and(|ready| ready.status == "True")
}

#[derive(Debug, PartialEq)]
pub(super) struct News {
    pub is_warning: bool,
    pub reason: String,
    pub message: String,
}

/// What has newly happened, going from one list of conditions to the next.
pub(super) fn news(before: &[Condition], after: &[Condition]) -> Vec<News> {
    let is_stalled = find(after, STALLED).is_some();
    let is_news = |now: &&Condition| {
        let was = find(before, &now.type_);
        match now.type_.as_str() {
            STALLED | RECONCILING => false,
            // A rollout ends by itself.
            READY if now.reason == Reason::RollingOut.to_string() => false,
            READY => was.is_none_or(|was| {
                (&was.reason, was.observed_generation) != (&now.reason, now.observed_generation)
                    || is_stalled && was.message != now.message
            }),
            _ => was.is_none(),
        }
    };
    let news = |now: &Condition| News {
        is_warning: now.type_ != READY || now.status != "True",
        reason: now.reason.clone(),
        message: now.message.clone(),
    };
    after.iter().filter(is_news).map(news).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(before: &[Condition], readiness: Readiness) -> Vec<Condition> {
        Conditions::new(before, 1, readiness).list
    }

    #[test]
    fn an_unchanged_condition_is_equal_however_much_later() {
        let mut first = after(&[], Ok(("Active", "fine".into())));
        first[0].last_transition_time = Time(Timestamp::UNIX_EPOCH);
        assert_eq!(after(&first, Ok(("Active", "fine".into()))), first);
        let failed = after(&first, Err(NotReady::stalled(Reason::InvalidRule, "é".repeat(999))));
        assert_ne!(failed[0].last_transition_time, first[0].last_transition_time);
        assert_eq!((failed[1].type_.as_str(), failed[1].message.len()), ("Stalled", 1000));
    }

    #[test]
    fn a_failure_is_one_warning_and_a_rollout_is_none() {
        let rolling = after(&[], Err(NotReady::waiting(Reason::RollingOut, "")));
        assert_eq!(news(&[], &rolling), []);
        let failed = after(&rolling, Err(NotReady::stalled(Reason::InvalidRule, "why")));
        assert_eq!(
            news(&rolling, &failed),
            [News { is_warning: true, reason: "InvalidRule".into(), message: "why".into() }]
        );
        assert_eq!(news(&failed, &failed), []);
    }
}
