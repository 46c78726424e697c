//! A rule that matched a frame, with its evidence.

use std::{sync::Arc, time::Duration};

use serde::{Deserialize, Serialize};

use crate::{
    facts::Indexed,
    fingerprint::Fingerprint,
    location::{Location, Target},
    release::ItemId,
    rule::{Conditions, Excuser, RuleInfo},
};

/// A rule whose conditions hold.
#[derive(Clone, Debug, PartialEq)]
pub struct RuleMatch {
    /// The rule.
    pub rule: Arc<RuleInfo>,
    /// What came of it.
    pub effect: Effect,
    /// What took something out of it, in order. If it is excepted, the last one lifted it.
    pub excuses: Vec<Excuse>,
    /// What it matched: up to 32 distinct values, calls or attachments.
    pub evidence: Vec<Evidence>,
    /// The evidence that the deny reason names. Its names are masked for enforced rules only, so that a Shadow rule
    /// cannot change the reason.
    pub(super) cited: Option<Evidence>,
    pub(super) ground: Ground,
    /// For each piece of evidence, its item if it can be released. Empty if none can.
    pub(super) items: Vec<Option<Item>>,
}

impl RuleMatch {
    /// The reason for which the person released this piece of evidence, if they did.
    pub fn release_reason(&self, evidence: usize) -> Option<&str> {
        self.items.get(evidence)?.as_ref()?.reason.as_deref()
    }

    /// Its own evidence, and that which was excused.
    pub(super) fn all_evidence(&mut self) -> impl Iterator<Item = &mut Evidence> {
        self.evidence.iter_mut().chain(self.excuses.iter_mut().flat_map(|excuse| &mut excuse.evidence))
    }

    /// Chooses the evidence to name: what passed a limit, or else what cannot be released, or else what has not been.
    pub(super) fn cite(&mut self) {
        let rank = |(index, evidence): &(usize, &Evidence)| {
            let item = self.items.get(*index).and_then(Option::as_ref);
            (evidence.limit.is_none(), item.map(|item| item.reason.is_some()))
        };
        self.cited = self.evidence.iter().enumerate().min_by_key(rank).map(|(_, evidence)| evidence.clone());
    }
}

/// What a rule objects to when it has no evidence to point at.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Ground {
    Model,
    Hours,
    Application,
    Request,
    /// Another server, with its reason.
    External(Option<String>),
}

impl Ground {
    pub(super) fn of(conditions: &Conditions) -> Self {
        match (&conditions.schedule, &conditions.models, &conditions.applications) {
            (Some(_), ..) => Self::Hours,
            (_, Some(_), _) => Self::Model,
            (.., Some(_)) => Self::Application,
            _ => Self::Request,
        }
    }
}

/// What came of a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// It denies.
    Enforced,
    /// It would, but for a mode, the percentage or an unknown type of frame.
    Shadow,
    /// An exception lifted it, or `ignore.fingerprints` dropped what it found.
    Excepted,
    /// The person lifted it.
    Released,
}

impl Effect {
    /// In the order of their numbers.
    pub const ALL: [Self; 4] = [Self::Enforced, Self::Shadow, Self::Excepted, Self::Released];

    /// As records and metrics write it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Enforced => "enforced",
            Self::Shadow => "shadow",
            Self::Excepted => "excepted",
            Self::Released => "released",
        }
    }
}

/// Something that was taken out of a match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excuse {
    /// What took it out.
    pub by: Excuser,
    /// The exception's `reason`.
    pub reason: Option<String>,
    /// The evidence that it took out.
    pub evidence: Vec<Evidence>,
}

/// One thing that a rule matched.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Evidence {
    /// A detector's name or a command class, or else `pattern`, `term`, `record`, `passage`, `tool`, `send` or `attachment`.
    pub detector: &'static str,
    /// What a person would call it.
    pub title: &'static str,
    /// Where it is. Found values inside its names are masked.
    pub location: Location,
    /// Stands for the value.
    pub fingerprint: Option<Fingerprint>,
    /// The index in `match.content` of the entry that found it.
    pub entry: Option<usize>,
    /// The most values that the entry allows, if it has a `minCount` and this value is the one too many.
    pub limit: Option<usize>,
    /// What made a call match. Found values inside its names are masked.
    pub target: Option<Target>,
    /// The row or document, if a data index found it.
    pub indexed: Option<Indexed>,
}

impl Evidence {
    pub(super) fn new(detector: &'static str, title: &'static str, location: Location) -> Self {
        Self { detector, title, location, fingerprint: None, entry: None, limit: None, target: None, indexed: None }
    }

    /// Whether both point at the same thing, whichever is the one too many.
    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        (self.fingerprint, &self.location, &self.target) == (other.fingerprint, &other.location, &other.target)
    }

    /// The names in it that other people chose.
    pub(super) fn names(&mut self) -> impl Iterator<Item = &mut String> {
        let of_target = self
            .target
            .iter_mut()
            .flat_map(|it| [&mut it.program, &mut it.host, &mut it.recipient, &mut it.context, &mut it.origin]);
        [&mut self.location.tool, &mut self.location.file].into_iter().chain(of_target).flatten()
    }
}

/// One thing that the person can release.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Item {
    pub(super) id: ItemId,
    /// The value or call, whatever the rule.
    pub(super) subject: String,
    /// Its first message and block.
    pub(super) position: (usize, usize),
    pub(super) duration: Duration,
    /// Why it was released, if it has been.
    pub(super) reason: Option<String>,
}
