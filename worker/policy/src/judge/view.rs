//! A frame as a rule sees it: whole, or less what the rule's exceptions excuse.

use std::time::Instant;

use foldhash::HashSet;
use hookgate_crds::Event;
use hookgate_protocol::Envelope;
use hookgate_toolcall::Step;
use jiff::Timestamp;

use crate::{
    facts::{Facts, Found, Hit},
    fingerprint::Fingerprint,
    knowledge::Membership,
    location::{Attachment, Location},
    memory::Recall,
    rule::{Call, Conditions, EntryId, Exception, Rule, Search},
};

/// A frame, with the facts that one pass has gathered.
pub(super) struct ScannedFrame<'a> {
    pub(super) envelope: &'a Envelope,
    pub(super) member: Membership<'a>,
    pub(super) recall: &'a Recall<'a>,
    /// An unknown type counts as a prompt.
    pub(super) event: Event,
    pub(super) size: usize,
    pub(super) messages: usize,
    /// Whether all of it was read and scanned.
    pub(super) is_whole: bool,
    pub(super) facts: &'a Facts,
    /// Empty, except on a `tool_call` frame.
    pub(super) calls: Vec<Call<'a>>,
    pub(super) search: &'a Search,
    pub(super) now: Timestamp,
    pub(super) deadline: Option<Instant>,
}

#[derive(Clone)]
pub(super) struct View<'a> {
    pub(super) frame: &'a ScannedFrame<'a>,
    pub(super) calls: Vec<CallView<'a>>,
    /// The message and block of each excused call and attachment.
    excused: HashSet<(usize, usize)>,
    /// Each excused value, with its message and block.
    excused_values: HashSet<(Fingerprint, usize, usize)>,
}

#[derive(Clone)]
pub(super) struct CallView<'a> {
    pub(super) call: &'a Call<'a>,
    /// What is left of its steps, once an exception has looked at them.
    pub(super) left: Option<Vec<Step>>,
}

impl CallView<'_> {
    pub(super) fn steps(&self) -> &[Step] {
        self.left.as_deref().unwrap_or_else(|| self.call.steps())
    }
}

impl ScannedFrame<'_> {
    /// Tests who is asking, with what, and when.
    pub(super) fn is_for(&self, conditions: &Conditions) -> bool {
        conditions.hold_for(self.envelope, &self.member, self.event, self.now)
    }

    /// The message and block of a pending call.
    pub(super) fn position(&self, call: &Call) -> (usize, usize) {
        (self.messages.saturating_sub(1), call.sent.block)
    }
}

impl<'a> View<'a> {
    pub(super) fn whole(frame: &'a ScannedFrame<'a>) -> Self {
        let calls = frame.calls.iter().map(|call| CallView { call, left: None }).collect();
        Self { frame, calls, excused: HashSet::default(), excused_values: HashSet::default() }
    }

    pub(super) fn attachments(&self) -> impl Iterator<Item = &'a Attachment> {
        let all = self.frame.facts.attachments.iter().map(|attachment| &**attachment);
        all.filter(|attachment| self.shows(&attachment.location))
    }

    pub(super) fn hits(&self, entry: EntryId) -> impl Iterator<Item = &'a Hit> {
        self.frame.facts.hits(entry).iter().filter(|hit| self.shows(&hit.location))
    }

    /// The values of a hit that are not excused.
    pub(super) fn values(&self, hit: &'a Hit) -> impl Iterator<Item = &'a Found> {
        let (message, block) = (hit.location.message, hit.location.block);
        hit.values.iter().filter(move |value| !self.excused_values.contains(&(value.fingerprint, message, block)))
    }

    /// Takes the exception's values out of the rule's hits. If it names calls or attachments, only out of those.
    /// Returns whether there were any.
    pub(super) fn excuse_values(&mut self, exception: &Exception, rule: &Rule) -> bool {
        let (frame, before) = (self.frame, self.excused_values.len());
        let outside = exception.names_blocks().then(|| {
            let mut outside = Self::whole(frame);
            outside.excuse(&exception.conditions, rule);
            outside
        });
        for hit in rule.entries().flat_map(|entry| frame.facts.hits(entry)) {
            if outside.as_ref().is_none_or(|outside| !outside.shows(&hit.location)) {
                let listed =
                    hit.values.iter().map(|it| it.fingerprint).filter(|it| exception.fingerprints.contains(it));
                self.excused_values.extend(listed.map(|value| (value, hit.location.message, hit.location.block)));
            }
        }
        self.excused_values.len() > before
    }

    fn shows(&self, location: &Location) -> bool {
        !self.excused.contains(&(location.message, location.block))
    }

    /// Takes out what the exception's `tool` and `attachment` match. If it has both, both must match something.
    pub(super) fn excuse(&mut self, exception: &Conditions, rule: &Rule) {
        let frame = self.frame;
        let attachments: Option<Vec<_>> = exception.attachment.as_ref().map(|condition| {
            let matched = frame.facts.attachments.iter().filter(|attachment| condition.holds(attachment));
            matched.map(|attachment| (attachment.location.message, attachment.location.block)).collect()
        });
        let tool_holds =
            exception.tool.as_ref().is_none_or(|tool| frame.calls.iter().any(|call| tool.matches(call, None)));
        if !tool_holds || attachments.as_ref().is_some_and(Vec::is_empty) {
            return;
        }
        self.excused.extend(attachments.into_iter().flatten());
        if let Some(tool) = &exception.tool {
            let reads_sends = rule.conditions.reads_sends();
            let gone = self.calls.extract_if(.., |view| tool.excuse(view.call, &mut view.left, reads_sends));
            self.excused.extend(gone.map(|view| frame.position(view.call)));
        }
    }
}
