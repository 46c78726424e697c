//! Polls the activity feed.
//!
//! An activity can appear up to a minute late, behind newer ones, so a cursor would skip it. The position is therefore a
//! time. Each poll reads everything from there on into the status, but counts, and moves the position over, only what
//! is old enough to be complete. So each activity is counted once, and the position is all that must be kept.

use std::{
    collections::{BTreeSet, HashSet},
    hash::{BuildHasher, RandomState},
};

use hookgate_crds::AnthropicStatus;
use hookgate_database::{ActivityKind, ActivityRow, Database};
use jiff::{SignedDuration, Timestamp};

use super::{
    Warning,
    event::{Activity, CHANGES, Event, Page, REQUESTS},
    status::{apply, note_request},
};
use crate::{
    Client, Error,
    client::{Api, Request},
};

/// Twice the documented delay. It also gives a denial's record the time to reach the database.
const SETTLE_TIME: SignedDuration = SignedDuration::from_mins(2);
const PAGE_SIZE: usize = 5000;
const MAX_PAGES: usize = 200;
const LATEST_CHANGES: usize = 200;

/// Where activity is kept for the console, and where denials are looked up.
#[derive(Clone, Copy)]
pub struct Store<'a> {
    /// The endpoint's database.
    pub database: &'a Database,
    /// The endpoint, as its records name it.
    pub endpoint: &'a str,
}

/// What one poll has newly counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Requests that Anthropic denied.
    pub denials: u64,
    /// Those of them that the database has no record of.
    pub missed_denials: u64,
    /// Requests that passed unread.
    pub failed_open: u64,
}

/// Why a poll counted nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FeedError {
    /// A call failed.
    #[error("The activity feed cannot be read, because {0}.")]
    Api(#[from] Error),
    /// The key covers linked organizations, and more than one has a hook.
    #[error("The activity feed mixes the hooks of several organizations. Set anthropic.organization to one of {0:?}.")]
    SeveralOrganizations(BTreeSet<String>),
    /// The status is current, but nothing was counted or stored.
    #[error("Activity is read, but neither counted nor stored while the database fails: {0}.")]
    Database(#[from] hookgate_database::Error),
}

impl FeedError {
    /// The condition that reports it.
    pub fn warning(&self) -> Warning {
        Warning { kind: Warning::ACTIVITY_STALE, message: self.to_string() }
    }
}

/// One organization's feed, and what it has said so far.
pub struct Feed {
    client: Client,
    organization: Option<String>,
    status: AnthropicStatus,
    /// After the database has failed, workers need time to send it the records that they have queued.
    failed_to_store_at: Option<Timestamp>,
    /// The changes that the database has.
    stored: Option<Vec<ActivityRow>>,
}

impl Feed {
    /// Continues from `status`. If it has no position, counting goes on from the database's, or starts now.
    pub fn new(client: Client, organization: Option<String>, status: AnthropicStatus) -> Self {
        Self { client, organization, status, failed_to_store_at: None, stored: None }
    }

    /// The last good state.
    pub fn status(&self) -> &AnthropicStatus {
        &self.status
    }

    /// Brings the status up to date. A frame at `last_frame` shows that the breaker was closed then.
    pub async fn poll(
        &mut self,
        store: Option<Store<'_>>,
        last_frame: Option<Timestamp>,
        now: Timestamp,
    ) -> Result<Counts, FeedError> {
        let changes = self.read_changes().await;
        if let Some(at) = last_frame {
            note_request(&mut self.status, at);
        }
        let counted = self.count(&changes?, store, now).await;
        if matches!(counted, Err(FeedError::Database(_))) {
            self.failed_to_store_at = Some(now);
        }
        counted
    }

    /// The latest changes, oldest first. They need no position: the settings may have been saved long ago.
    async fn read_changes(&mut self) -> Result<Vec<Activity>, FeedError> {
        let mut changes = self.page(&CHANGES, vec![("limit", LATEST_CHANGES.to_string())]).await?.data;
        let organizations: BTreeSet<_> = changes.iter().filter_map(|it| it.organization_uuid.clone()).collect();
        if organizations.len() > 1 {
            return Err(FeedError::SeveralOrganizations(organizations));
        }
        // An empty page says nothing of the organization, and must not cost the position.
        let known = || self.organization.clone().or_else(|| self.status.organization.clone());
        let organization = organizations.into_iter().next().or_else(known);
        if self.status.organization.is_some() && self.status.organization != organization {
            self.status = AnthropicStatus::default();
        }
        self.status.organization = organization;
        changes.reverse();
        changes.iter().for_each(|change| apply(&mut self.status, change));
        Ok(changes)
    }

    async fn count(
        &mut self,
        changes: &[Activity],
        store: Option<Store<'_>>,
        now: Timestamp,
    ) -> Result<Counts, FeedError> {
        let settled = now.checked_sub(SETTLE_TIME).unwrap_or(now);
        // A failing database must not hide what passed unread, so its error waits until the feed has been read.
        let mut stored = Ok(());
        if let (None, Some(Store { database, endpoint })) = (self.status.position, store) {
            stored = database.activity_position(endpoint).await.map(|position| self.status.position = position);
        }
        let start = self.status.position.unwrap_or(settled);
        let is_counting = self.failed_to_store_at.is_none_or(|failed| failed < settled);

        let (mut counts, mut position, mut pages) = (Counts::default(), start, Pages::since(start));
        while let Some(mut activities) = pages.next(self).await? {
            activities.iter().for_each(|activity| apply(&mut self.status, activity));
            activities.retain(|activity| is_counting && (start..settled).contains(&activity.created_at));
            for activity in &activities {
                counts.denials += u64::from(matches!(activity.event, Event::Denied { .. }));
                counts.failed_open += u64::from(activity.event == Event::FailedOpen);
                position = position.max(activity.created_at + SignedDuration::from_micros(1));
            }
            if let (Some(store), Ok(())) = (store, &stored) {
                stored = store_requests(store, &activities).await.map(|missed| counts.missed_denials += missed);
            }
        }
        stored?;

        if let Some(Store { database, endpoint }) = store {
            let rows = change_rows(changes, &self.status, start);
            if self.stored.as_ref() != Some(&rows) || position != start {
                database.insert_activity(endpoint, &rows).await?;
                database.save_activity_position(endpoint, position).await?;
                self.stored = Some(rows);
            }
        }
        self.status.position = Some(position);
        Ok(counts)
    }

    async fn page(&self, types: &[&str], mut query: Vec<(&'static str, String)>) -> Result<Page, Error> {
        query.extend(types.iter().map(|kind| ("activity_types[]", (*kind).to_owned())));
        query.extend(self.organization.clone().map(|organization| ("organization_ids[]", organization)));
        let (path, scopes) = (&["v1", "compliance", "activities"], "read:compliance_activities");
        self.client.get(&Request { api: Api::Compliance, path, query, scopes }).await
    }
}

/// The requests since a time, from the newest back.
struct Pages {
    since: Timestamp,
    cursors: Vec<String>,
    has_more: bool,
    /// Hashes of ids, since an activity may be delivered twice.
    seen: HashSet<u64>,
    hasher: RandomState,
}

impl Pages {
    fn since(since: Timestamp) -> Self {
        Self { since, cursors: Vec::new(), has_more: true, seen: HashSet::new(), hasher: RandomState::new() }
    }

    async fn next(&mut self, feed: &Feed) -> Result<Option<Vec<Activity>>, Error> {
        if !self.has_more {
            return Ok(None);
        }
        if self.cursors.len() == MAX_PAGES {
            // Failing instead would fail for ever, as the backlog only grows.
            tracing::warn!(since = %self.since, "only the newest million activities are counted");
            return Ok(None);
        }
        let mut query = vec![("limit", PAGE_SIZE.to_string()), ("created_at.gte", self.since.to_string())];
        query.extend(self.cursors.last().map(|cursor| ("after_id", cursor.clone())));
        let Page { mut data, has_more, last_id } = feed.page(&REQUESTS, query).await?;
        self.has_more = has_more;
        if has_more {
            let cursor = last_id.ok_or(Error::EndedEarly)?;
            if self.cursors.contains(&cursor) {
                return Err(Error::RepeatedPage);
            }
            self.cursors.push(cursor);
        }
        data.retain(|activity| self.seen.insert(self.hasher.hash_one(&activity.id)));
        Ok(Some(data))
    }
}

/// Stores what passed unread and the denials that have no record, and counts the latter.
async fn store_requests(store: Store<'_>, activities: &[Activity]) -> Result<u64, hookgate_database::Error> {
    let references: Vec<_> = activities.iter().filter_map(reference).collect();
    let recorded = store.database.recorded(&references).await?;
    let row = |activity: &Activity| match activity.event {
        Event::FailedOpen => Some(row(activity, ActivityKind::FailedOpen)),
        Event::Denied { .. } if reference(activity).is_none_or(|reference| !recorded.contains(reference)) => {
            Some(row(activity, ActivityKind::MissedDenial))
        }
        _ => None,
    };
    let rows: Vec<_> = activities.iter().filter_map(row).collect();
    store.database.insert_activity(store.endpoint, &rows).await?;
    Ok(rows.iter().filter(|row| row.kind == ActivityKind::MissedDenial).count() as u64)
}

fn reference(activity: &Activity) -> Option<&str> {
    match &activity.event {
        Event::Denied { reference_id } => reference_id.as_deref(),
        _ => None,
    }
}

fn row(activity: &Activity, kind: ActivityKind) -> ActivityRow {
    let reference_id = reference(activity).unwrap_or_default().to_owned();
    ActivityRow { id: activity.id.clone(), time: activity.created_at, kind, reference_id }
}

/// When inspection stopped and resumed.
fn change_rows(changes: &[Activity], status: &AnthropicStatus, start: Timestamp) -> Vec<ActivityRow> {
    let mut rows = Vec::new();
    for change in changes {
        let is_lasting = status.breaker_tripped_at == Some(change.created_at) && status.breaker_recovered_at.is_none();
        rows.extend(match &change.event {
            Event::Configured(settings) if settings.inspects() => Some(row(change, ActivityKind::TurnedOn)),
            Event::Configured(_) | Event::Deleted => Some(row(change, ActivityKind::TurnedOff)),
            // Nobody saw when an earlier trip ended, so it counts only from when the feed was first read.
            Event::Tripped if change.created_at >= start || is_lasting => {
                Some(ActivityRow { time: change.created_at.max(start), ..row(change, ActivityKind::Tripped) })
            }
            _ => None,
        });
    }
    rows.extend(status.breaker_recovered_at.map(|time| ActivityRow {
        id: format!("recovered at {time}"),
        time,
        kind: ActivityKind::Recovered,
        reference_id: String::new(),
    }));
    rows
}
