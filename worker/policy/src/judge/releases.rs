//! Applies a person's releases to a judgement, and works out what to offer them.

use std::collections::BTreeSet;

use hookgate_protocol::TOOL_CALL;

use super::{
    judgement::Judgement,
    matched::{Effect, Item, RuleMatch},
};
use crate::release::{Acceptance, Code, Offer, ReleaseQuery, Replies, Signer, StoredReleases};

/// The most values that one code releases. More than this suggests a real leak, or a rule that needs fixing.
const MAX_VALUES: usize = 5;

impl Judgement {
    /// Releases what the replies in the transcript cover. `mask` hides the values in a reason.
    pub(super) fn apply_replies(&mut self, replies: &Replies, signer: &Signer, mut mask: impl FnMut(&str) -> String) {
        for reply in &replies.all {
            let is_new = replies.is_new(reply);
            let is_before = |item: &Item| item.position < reply.position;
            let covered = Vec::from_iter(self.open_items().filter(|item| is_before(item)));
            let fits = signer.code(covered.iter().map(|item| item.id.as_str())) == reply.code && is_few(&covered);
            let offer = offer(signer, reply.code, if fits { &covered } else { &[] });
            if reply.reason.is_empty() || !signer.owns(reply.code) {
                self.releases.was_code_wrong |= is_new;
                continue;
            }
            if !fits && !is_new {
                continue;
            }
            let reason = mask(&reply.reason);
            if fits {
                self.release(|item| is_before(item).then(|| reason.clone()));
            }
            if is_new {
                let session = self.envelope.session_id.as_deref().unwrap_or_default();
                let id = signer.id(&["reply", session, &offer.id, &format!("{:?}", reply.position)]);
                self.releases.acceptances.push(Acceptance { id, offer, reason });
            }
        }
    }

    /// What to tell and ask the database before answering. None if that could change no verdict, now or later.
    pub fn release_query(&self) -> Option<ReleaseQuery> {
        let items = self.open_items().filter(|_| self.is_releasable()).map(|item| item.id.clone());
        let query = ReleaseQuery { acceptances: self.releases.acceptances.clone(), items: items.collect() };
        (query != ReleaseQuery::default()).then_some(query)
    }

    /// Takes in the database's answer to [`Self::release_query`].
    pub fn apply_stored_releases(&mut self, stored: &StoredReleases) {
        self.releases.has_database = true;
        self.releases.acceptances.retain(|acceptance| !stored.accepted.contains(&acceptance.id));
        self.release(|item| stored.released.iter().find(|(id, _)| *id == item.id).map(|(_, reason)| reason.clone()));
    }

    /// What the deny reason offers, which the database must know if the reply is to reach other frames.
    pub fn offer(&self) -> Option<Offer> {
        Some(offer(self.releases.signer.as_ref()?, self.code()?, &Vec::from_iter(self.open_items())))
    }

    pub(super) fn code(&self) -> Option<Code> {
        // No later frame holds both a pending call and the reply.
        let can_be_checked = self.releases.has_database || self.envelope.event.as_deref() != Some(TOOL_CALL);
        let items = Vec::from_iter(self.open_items());
        let signer =
            self.releases.signer.as_ref().filter(|_| can_be_checked && self.is_releasable() && is_few(&items))?;
        Some(signer.code(items.iter().map(|item| item.id.as_str())))
    }

    /// Whether the person has just sent a release that released nothing.
    pub(super) fn was_code_wrong(&self) -> bool {
        self.releases.was_code_wrong || self.releases.acceptances.iter().any(|it| it.offer.items.is_empty())
    }

    /// Whether it is denied, and only for things that the person can release.
    pub(super) fn is_releasable(&self) -> bool {
        let is_releasable =
            |matched: &RuleMatch| !matched.items.is_empty() && matched.items.iter().all(Option::is_some);
        self.denies() && !self.failures.iter().any(|failure| failure.denies) && self.enforced().all(is_releasable)
    }

    fn enforced(&self) -> impl Iterator<Item = &RuleMatch> {
        self.matches.iter().filter(|matched| matched.effect == Effect::Enforced)
    }

    fn open_items(&self) -> impl Iterator<Item = &Item> {
        self.enforced().flat_map(|matched| matched.items.iter().flatten()).filter(|item| item.reason.is_none())
    }

    /// Releases each item for which there is a reason, and each match that has nothing else.
    fn release(&mut self, reason_for: impl Fn(&Item) -> Option<String>) {
        for matched in self.matches.iter_mut().filter(|matched| matched.effect == Effect::Enforced) {
            for item in matched.items.iter_mut().flatten().filter(|item| item.reason.is_none()) {
                item.reason = reason_for(item);
            }
            let is_released = |item: &Option<Item>| item.as_ref().is_some_and(|item| item.reason.is_some());
            if !matched.items.is_empty() && matched.items.iter().all(is_released) {
                matched.effect = Effect::Released;
            }
            matched.cite();
        }
    }
}

fn is_few(items: &[&Item]) -> bool {
    (1..=MAX_VALUES).contains(&BTreeSet::from_iter(items.iter().map(|item| &item.subject)).len())
}

fn offer(signer: &Signer, code: Code, items: &[&Item]) -> Offer {
    let items = BTreeSet::from_iter(items.iter().map(|item| (item.id.clone(), item.duration)));
    Offer { id: signer.id(&["offer", &code.to_string()]), items: items.into_iter().collect() }
}
