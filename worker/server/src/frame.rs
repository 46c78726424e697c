//! A frame that has passed the signature check, with the keys and rules that were in force when it came.

use std::{sync::Arc, time::Instant};

use hookgate_bundle::Settings;
use hookgate_policy::{Cache, Cause, Context, Judgement, Memory};
use hookgate_protocol::Stamp;
use jiff::Timestamp;

use crate::{
    external::Route,
    keyring::{Keyring, Proof},
    memory::Body,
    rules::Rules,
};

/// A delivery that is known to be authentic.
pub(crate) struct AuthenticFrame {
    pub(crate) stamp: Stamp,
    pub(crate) proof: Proof,
    pub(crate) route: Route,
    pub(crate) time: Timestamp,
    pub(crate) started: Instant,
    pub(crate) size: usize,
    /// Absent if there was no memory for it.
    pub(crate) body: Option<Body>,
    pub(crate) keyring: Arc<Keyring>,
    pub(crate) rules: Arc<Rules>,
}

impl AuthenticFrame {
    pub(crate) fn settings(&self) -> &Settings {
        &self.keyring.part.settings
    }

    /// The time at which this share of the deadline has passed.
    pub(crate) fn at_percent(&self, percent: u32) -> Instant {
        self.started + self.settings().deadline.0 / 100 * percent
    }

    /// Work stops early enough to hand in what it has found.
    pub(crate) fn work_ends(&self) -> Instant {
        self.at_percent(95)
    }

    pub(crate) fn context<'a>(
        &'a self,
        cache: &'a Cache,
        memory: Option<&'a Memory>,
        deadline: Instant,
    ) -> Context<'a> {
        Context {
            settings: self.settings(),
            now: self.time,
            deadline: Some(deadline),
            cache: Some(cache),
            knowledge: Some(&self.rules.knowledge),
            memory,
        }
    }

    pub(crate) fn failed(&self, cause: Cause) -> Judgement {
        self.rules.policy.failed(cause, self.settings())
    }
}
