//! What an endpoint's status says about Anthropic's side.

use std::convert::Infallible;

use hookgate_anthropic::{FEED_INTERVAL, Ours, Warning, warnings};
use hookgate_crds::{AnthropicStatus, HookEndpointStatus, Mode};
use jiff::Timestamp;

use super::{Activity, metrics::Series};
use crate::{endpoint::Endpoint, signal::Wake};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Report {
    pub status: Option<AnthropicStatus>,
    pub warnings: Vec<Warning>,
}

/// What this leader has found out. Each is `None` until then.
#[derive(Default)]
struct Findings {
    obstacle: Option<String>,
    /// The inner value says why the groups are stale, if they are.
    groups: Option<Option<String>>,
    wants_groups: bool,
    activity: Option<Activity>,
    ours: Option<Ours>,
}

impl Report {
    /// What an earlier leader has reported.
    pub(crate) fn written_in(status: &HookEndpointStatus) -> Self {
        let written = |kind| {
            let condition = status.conditions.iter().find(|condition| condition.type_ == kind)?;
            Some(Warning { kind, message: condition.message.clone() })
        };
        Self { status: status.anthropic.clone(), warnings: Warning::KINDS.into_iter().filter_map(written).collect() }
    }

    /// Keeps each warning until this leader has found out that it has ended.
    fn next(&self, found: Findings, now: Timestamp) -> Self {
        let kept = |kind| self.warnings.iter().find(|warning| warning.kind == kind).cloned();
        let (status, activity_stale) = match found.activity {
            Some(Activity { status, stale }) => (Some(status), stale),
            None => (self.status.clone(), kept(Warning::ACTIVITY_STALE)),
        };
        let groups_stale = match found.groups {
            Some(problem) => problem.map(|message| Warning { kind: Warning::GROUPS_STALE, message }),
            None => kept(Warning::GROUPS_STALE),
        };
        let stale = match found.obstacle {
            Some(why) => {
                [Some(Warning::ACTIVITY_STALE), found.wants_groups.then_some(Warning::GROUPS_STALE)].map(|kind| {
                    Some(Warning { kind: kind?, message: format!("Anthropic's API cannot be called: {why}.") })
                })
            }
            None => [activity_stale, groups_stale],
        };

        let ours = found.ours.clone().unwrap_or_default();
        let mut all = status.as_ref().map(|status| warnings(status, &ours, now)).unwrap_or_default();
        if found.ours.is_none() {
            all.extend([Warning::SETTINGS_CONFLICT, Warning::SECRET_ROTATED].into_iter().filter_map(kept));
        }
        all.extend(stale.into_iter().flatten());
        let first = |kind| all.iter().find(|warning| warning.kind == kind).cloned();
        Self { status, warnings: Warning::KINDS.into_iter().filter_map(first).collect() }
    }
}

pub(super) async fn keep_current(endpoint: &Endpoint, series: &Series<'_>) -> Infallible {
    let state = &endpoint.anthropic;
    let theirs = [&state.groups.changed, &state.activity.changed, &state.wanted.changed];
    let ours = [&endpoint.admission.changed, &endpoint.keys.changed, &endpoint.rules.changed];
    let mut wake = Wake::on(theirs.into_iter().chain(ours));
    loop {
        let found = Findings {
            obstacle: state.obstacle.get(),
            groups: state.groups.get().map(|groups| groups.problem.as_ref().map(ToString::to_string)),
            wants_groups: state.wanted.get().is_none_or(|wanted| !wanted.names.is_empty()),
            activity: state.activity.get(),
            ours: our_side(endpoint),
        };
        let report = state.report.get().unwrap_or_default().next(found, Timestamp::now());
        series.show(&report.warnings);
        state.report.set(Some(report));
        // A warning can also end with time.
        wake.wait(FEED_INTERVAL).await;
    }
}

fn our_side(endpoint: &Endpoint) -> Option<Ours> {
    let spec = endpoint.admission.get()?.spec?;
    Some(Ours {
        deadline: spec.deadline.0,
        enforces: spec.mode == Mode::Enforce && endpoint.rules.get()?.counts.enforced > 0,
        has_tool_rules: endpoint.anthropic.wanted.get()?.has_tool_rules,
        key_first_seen: endpoint.keys.get()?.keys.current.as_ref().and_then(|key| key.first_seen),
        last_frame: None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kinds(report: &Report) -> Vec<&'static str> {
        report.warnings.iter().map(|warning| warning.kind).collect()
    }

    #[test]
    fn a_new_leader_keeps_each_warning_until_it_knows_better() {
        let now = Timestamp::UNIX_EPOCH;
        let status = AnthropicStatus { breaker_tripped_at: Some(now), ..AnthropicStatus::default() };
        let all = ["BreakerTripped", "SettingsConflict", "SigningSecretRotated", "ActivityStale", "GroupsStale"];
        let warnings = all.map(|kind| Warning { kind, message: String::new() }).into();
        let written = Report { status: Some(status.clone()), warnings };
        let unsure = written.next(Findings::default(), now);
        assert_eq!((kinds(&unsure), &unsure.status), (all.into(), &written.status));

        let activity = Some(Activity { status, stale: None });
        let found = Findings { groups: Some(None), activity, ours: Some(Ours::default()), ..Findings::default() };
        assert_eq!(kinds(&unsure.next(found, now)), ["BreakerTripped"]);
    }

    #[test]
    fn a_missing_key_makes_stale_only_what_is_used() {
        for (wants_groups, expected) in [(true, &["ActivityStale", "GroupsStale"][..]), (false, &["ActivityStale"])] {
            let obstacle = Some("there is no SecretRef key".to_owned());
            let found = Findings { obstacle, wants_groups, ..Findings::default() };
            let report = Report::default().next(found, Timestamp::UNIX_EPOCH);
            assert_eq!(kinds(&report), expected);
            assert!(report.warnings[0].message.contains("no SecretRef key"));
        }
    }
}
