//! Reads activities into a status. The latest of each kind wins, so reading one twice changes nothing.

use std::time;

use hookgate_crds::{AnthropicStatus, Duration};
use jiff::{SignedDuration, Timestamp};

use super::event::{Activity, Event, Settings};

/// Requests that were under way when the breaker tripped still arrive, and are recorded, for a moment.
const STRAGGLERS: SignedDuration = SignedDuration::from_secs(60);

/// A trip must be applied before what ends it.
pub(super) fn apply(status: &mut AnthropicStatus, activity: &Activity) {
    let at = activity.created_at;
    match &activity.event {
        Event::Denied { .. } => note_request(status, at),
        Event::FailedOpen => {
            status.failed_open_at = status.failed_open_at.max(Some(at));
            note_request(status, at);
        }
        Event::Tripped if status.breaker_tripped_at < Some(at) => {
            (status.breaker_tripped_at, status.breaker_recovered_at) = (Some(at), None);
        }
        Event::Configured(settings) => {
            configure(status, settings, at);
            if settings.reset_circuit_breaker == Some(true) {
                recover(status, at, SignedDuration::ZERO);
            }
        }
        Event::Deleted => {
            configure(status, &Settings { enabled: Some(false), ..Settings::default() }, at);
            recover(status, at, SignedDuration::ZERO);
        }
        Event::SecretGenerated => status.secret_generated_at = status.secret_generated_at.max(Some(at)),
        Event::Tripped | Event::Other => {}
    }
}

/// The breaker's own recovery is not recorded, but while it is tripped no request is sent or recorded.
pub(super) fn note_request(status: &mut AnthropicStatus, at: Timestamp) {
    recover(status, at, STRAGGLERS);
}

fn recover(status: &mut AnthropicStatus, at: Timestamp, margin: SignedDuration) {
    if status.breaker_tripped_at.is_some_and(|tripped| at.duration_since(tripped) > margin) {
        status.breaker_recovered_at = Some(status.breaker_recovered_at.map_or(at, |known| known.min(at)));
    }
}

fn configure(status: &mut AnthropicStatus, settings: &Settings, at: Timestamp) {
    if status.configured_at > Some(at) {
        return;
    }
    status.configured_at = Some(at);
    status.enabled = settings.enabled;
    status.shadow = settings.shadow_mode;
    status.fail_mode = settings.fail_mode.as_ref().map(|mode| mode.chars().take(32).collect());
    status.percentage = settings.rollout_percentage.map(|percentage| percentage as i32);
    status.timeout = settings.prompt_verdict_timeout_ms.map(|ms| Duration(time::Duration::from_millis(ms.into())));
    status.tool_calls = settings.validate_tool_calls;
    status.selected_roles_only = settings.rbac_inclusion_enabled;
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(events: &[(i64, Event)]) -> AnthropicStatus {
        let mut status = AnthropicStatus::default();
        for (second, event) in events.iter().chain(events) {
            let created_at = Timestamp::from_second(*second).unwrap();
            let activity = Activity { id: String::new(), created_at, organization_uuid: None, event: event.clone() };
            apply(&mut status, &activity);
        }
        status
    }

    #[test]
    fn a_trip_ends_with_a_reset_or_a_later_request_and_with_nothing_else() {
        let recovery = |then: &[(i64, Event)]| {
            after(&[&[(1000, Event::Tripped)], then].concat()).breaker_recovered_at.map(Timestamp::as_second)
        };
        let saved = |reset| Event::Configured(Settings { reset_circuit_breaker: Some(reset), ..Settings::default() });
        assert_eq!(recovery(&[(900, saved(true)), (1005, Event::FailedOpen), (2000, saved(false))]), None);
        assert_eq!(recovery(&[(1005, saved(true))]), Some(1005));
        assert_eq!(recovery(&[(3000, Event::FailedOpen), (2000, Event::Denied { reference_id: None })]), Some(2000));
        assert_eq!(recovery(&[(1005, saved(true)), (4000, Event::Tripped)]), None);
    }

    #[test]
    fn the_latest_settings_win_in_any_order() {
        let on = Settings { enabled: Some(true), rollout_percentage: Some(25.0), ..Settings::default() };
        let late = after(&[(20, Event::Configured(on.clone())), (10, Event::Deleted)]);
        assert_eq!((late.enabled, late.percentage), (Some(true), Some(25)));
        let deleted = after(&[(20, Event::Configured(on)), (30, Event::Deleted)]);
        assert_eq!((deleted.enabled, deleted.percentage), (Some(false), None));
    }
}
