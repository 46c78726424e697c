//! What deserves attention in Anthropic's status, given what we run.

use std::time::Duration;

use hookgate_crds::AnthropicStatus;
use jiff::{SignedDuration, Timestamp};

/// How long `FailedOpen` holds after the last such request.
const FAILED_OPEN_FOR: SignedDuration = SignedDuration::from_mins(15);

/// Our side of the hook.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ours {
    /// The time within which a frame gets its verdict.
    pub deadline: Duration,
    /// Whether any rule can deny.
    pub enforces: bool,
    /// Whether any rule is about tool calls.
    pub has_tool_rules: bool,
    /// When the current signing key first verified a frame from Anthropic.
    pub key_first_seen: Option<Timestamp>,
    /// When the last verified frame came that was no connection test.
    pub last_frame: Option<Timestamp>,
}

/// A condition that is present only while it holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    /// The condition's type.
    pub kind: &'static str,
    /// What is wrong, and what to do.
    pub message: String,
}

impl Warning {
    /// Nothing is inspected until the breaker closes.
    pub const BREAKER_TRIPPED: &str = "BreakerTripped";
    /// Requests have recently passed unread.
    pub const FAILED_OPEN: &str = "FailedOpen";
    /// Anthropic's settings defeat ours.
    pub const SETTINGS_CONFLICT: &str = "SettingsConflict";
    /// Anthropic signs with a secret that we do not have.
    pub const SECRET_ROTATED: &str = "SigningSecretRotated";
    /// The feed cannot be read or stored.
    pub const ACTIVITY_STALE: &str = "ActivityStale";
    /// Some groups keep their last members.
    pub const GROUPS_STALE: &str = "GroupsStale";
    /// All kinds, the gravest first.
    pub const KINDS: [&str; 6] = [
        Self::BREAKER_TRIPPED,
        Self::FAILED_OPEN,
        Self::SETTINGS_CONFLICT,
        Self::SECRET_ROTATED,
        Self::ACTIVITY_STALE,
        Self::GROUPS_STALE,
    ];
}

/// The warnings that hold at `now`.
pub fn warnings(status: &AnthropicStatus, ours: &Ours, now: Timestamp) -> Vec<Warning> {
    let messages = [
        (Warning::BREAKER_TRIPPED, tripped(status)),
        (Warning::FAILED_OPEN, failed_open(status, now)),
        (Warning::SETTINGS_CONFLICT, conflicts(status, ours)),
        (Warning::SECRET_ROTATED, rotated(status, ours)),
    ];
    messages.into_iter().filter_map(|(kind, message)| Some(Warning { kind, message: message? })).collect()
}

fn tripped(status: &AnthropicStatus) -> Option<String> {
    let at = status.breaker_tripped_at.filter(|_| status.breaker_recovered_at.is_none())?;
    Some(format!(
        "Anthropic's circuit breaker tripped at {at:.0}, and nothing has been inspected since. Mend the cause, then \
         wait for its probes or have an owner turn enforcement back on."
    ))
}

fn failed_open(status: &AnthropicStatus, now: Timestamp) -> Option<String> {
    let at = status.failed_open_at.filter(|at| now.duration_since(*at) < FAILED_OPEN_FOR)?;
    Some(format!("Anthropic got no verdict and let requests through unread, most recently at {at:.0}."))
}

fn conflicts(status: &AnthropicStatus, ours: &Ours) -> Option<String> {
    if status.enabled == Some(false) {
        return Some("The hook is turned off at Anthropic, so nothing is inspected.".to_owned());
    }
    let deadline = ours.deadline.as_millis();
    let conflicts = [
        status.timeout.map(|timeout| timeout.0.as_millis()).filter(|timeout| deadline >= *timeout).map(|timeout| {
            format!("The deadline of {deadline} ms is not below Anthropic's timeout of {timeout} ms. Lower it.")
        }),
        (ours.has_tool_rules && status.tool_calls == Some(false))
            .then(|| "There are tool rules, but Validate tool calls is off at Anthropic.".to_owned()),
        (ours.enforces && status.shadow == Some(true))
            .then(|| "There are enforced rules, but Anthropic's shadow mode ignores every denial.".to_owned()),
        status.percentage.filter(|percentage| ours.enforces && *percentage < 100).map(|percentage| {
            format!("There are enforced rules, but Anthropic inspects only {percentage}% of requests.")
        }),
    ];
    conflicts.into_iter().flatten().reduce(|all, next| format!("{all} {next}"))
}

/// A key that verified frames before the secret was generated cannot be that secret.
fn rotated(status: &AnthropicStatus, ours: &Ours) -> Option<String> {
    let at = status.secret_generated_at.filter(|at| ours.key_first_seen.is_some_and(|seen| seen < *at))?;
    Some(format!(
        "A new signing secret was generated at {at:.0}, and the key in use is older. Load the new secret now, because \
         frames that are signed with it cannot be verified."
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(second: i64) -> Option<Timestamp> {
        Timestamp::from_second(second).ok()
    }

    fn kinds(status: &AnthropicStatus, ours: &Ours, now: i64) -> Vec<&'static str> {
        warnings(status, ours, at(now).unwrap()).into_iter().map(|warning| warning.kind).collect()
    }

    #[test]
    fn a_rotation_warns_until_a_new_key_is_loaded() {
        let status = AnthropicStatus { secret_generated_at: at(100), ..Default::default() };
        let with_key = |key_first_seen| kinds(&status, &Ours { key_first_seen, ..Ours::default() }, 101);
        assert_eq!(with_key(at(50)), ["SigningSecretRotated"]);
        assert!(with_key(None).is_empty() && with_key(at(130)).is_empty());
    }

    #[test]
    fn failing_open_is_forgotten_and_a_trip_is_not() {
        let status = AnthropicStatus { failed_open_at: at(10), breaker_tripped_at: at(20), ..Default::default() };
        assert_eq!(kinds(&status, &Ours::default(), 900), ["BreakerTripped", "FailedOpen"]);
        assert_eq!(kinds(&status, &Ours::default(), 90_000), ["BreakerTripped"]);
    }

    #[test]
    fn a_setting_conflicts_only_with_what_it_defeats() {
        let theirs = AnthropicStatus {
            timeout: Some(hookgate_crds::Duration::from_secs(3)),
            tool_calls: Some(false),
            shadow: Some(true),
            percentage: Some(10),
            ..Default::default()
        };
        let modest = Ours { deadline: Duration::from_secs(2), ..Ours::default() };
        assert_eq!(conflicts(&theirs, &modest), None);
        let demanding = Ours { deadline: Duration::from_secs(4), enforces: true, has_tool_rules: true, ..modest };
        let message = conflicts(&theirs, &demanding).unwrap();
        for part in ["4000 ms is not below Anthropic's timeout of 3000", "Validate tool calls", "shadow", "only 10%"] {
            assert!(message.contains(part), "{message}");
        }
        assert_eq!(conflicts(&AnthropicStatus::default(), &demanding), None);
        assert!(conflicts(&AnthropicStatus { enabled: Some(false), ..theirs }, &Ours::default()).is_some());
    }
}
