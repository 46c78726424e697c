//! A PolicyRule's status.

use hookgate_crds::{Mode, PolicyRule, PolicyRuleStatus};
use hookgate_sync::Kind;

use super::{
    conditions::{Conditions, Readiness, is_ready},
    view::{Spread, View},
};
use crate::{
    cache::Guarded,
    endpoint::{Active, RULES_STEP, RuleOutcome},
    not_ready::{NotReady, Reason},
};

/// `candidates` are the endpoints that are allowed to select it, and `validated` is the verdict on it by itself.
/// `None` while something that the status rests on has not caught up with this revision.
pub(super) fn status(
    rule: &Guarded<PolicyRule>,
    candidates: &[&View],
    validated: Option<Result<(), NotReady>>,
) -> Option<PolicyRuleStatus> {
    let (before, generation) = (&rule.status, rule.revision.generation);
    let conditions = |readiness| Conditions::new(&before.conditions, generation, readiness).list;
    let mut selecting = Vec::new();
    for view in candidates.iter().filter(|view| !view.is_inert()) {
        let is_selected = view.selection.as_ref()?.takes(&rule.metadata);
        let outcome = view.rules.as_ref().and_then(|rules| rules.selected.get(&rule.key));
        match outcome {
            Some(outcome) if is_selected && outcome.revision.as_ref() == Some(&rule.revision) => {
                selecting.push((*view, outcome));
            }
            None if !is_selected && (view.rules.is_some() || view.failing.contains_key(RULES_STEP)) => {}
            _ => {
                let conditions = conditions(Err(view.cannot_publish(RULES_STEP)?));
                return Some(PolicyRuleStatus { observed_generation: generation, conditions, ..before.clone() });
            }
        }
    }
    let endpoints: Vec<_> = selecting.iter().map(|(view, _)| view.key.to_string()).collect();
    let generation_of = |(_, outcome): &(_, &RuleOutcome)| match outcome.active {
        Active::Generation(generation) => Some(generation),
        Active::Nothing | Active::Predecessor => None,
    };
    let active = selecting.iter().filter_map(generation_of).min();

    // A pod that is starting or reconnecting must not rewrite every rule's status. The endpoint's own status shows it.
    let is_unchanged = before.observed_generation == generation && before.endpoints == endpoints;
    let needed = if is_unchanged && is_ready(&before.conditions) { Spread::Unheard } else { Spread::Everywhere };
    let is_everywhere = selecting.iter().all(|(view, outcome)| view.spread(Kind::Rules, outcome.since) >= needed);
    let problem = selecting.iter().filter_map(|(_, outcome)| outcome.problem.as_deref()).min_by_key(|why| !why.stalled);
    let has_predecessor = selecting.iter().any(|(_, outcome)| outcome.active == Active::Predecessor);
    let readiness = match problem.cloned() {
        Some(why) => Err(match active {
            Some(active) if active == generation => why.and("It keeps running as it was."),
            Some(active) => why.and(&format!("Generation {active} keeps running.")),
            None if has_predecessor => why.and("The deleted rule of this name keeps running."),
            None => why,
        }),
        None if selecting.is_empty() => validated?.and_then(|()| unselected(rule, candidates)),
        None if !is_everywhere => {
            Err(NotReady::waiting(Reason::RollingOut, "Not every pod of its endpoints runs this revision yet."))
        }
        None if rule.spec.as_ref().is_ok_and(|spec| spec.mode == Mode::Shadow) => {
            Ok(("Active", format!("Every pod runs generation {generation}, in Shadow.")))
        }
        None => Ok(("Active", format!("Every pod runs generation {generation}."))),
    };
    Some(PolicyRuleStatus {
        observed_generation: generation,
        active_generation: if is_everywhere { active } else { before.active_generation },
        endpoints,
        conditions: conditions(readiness),
    })
}

/// A valid rule that nothing selects is Ready. kstatus takes any other `Ready` for work in progress, which never ends.
fn unselected(rule: &Guarded<PolicyRule>, candidates: &[&View]) -> Readiness {
    let holder = candidates.iter().find(|view| view.rules.as_ref().is_some_and(|rules| rules.held.contains(&rule.key)));
    let hint = match (holder, candidates.iter().find(|view| view.is_inert())) {
        (Some(holder), _) => format!(" {} keeps running it; see its RulesHeld condition.", holder.key),
        (None, Some(inert)) => format!(" {} might, but cannot start; see its status.", inert.key),
        (None, None) => String::new(),
    };
    Ok(("NotSelected", format!("No HookEndpoint selects this rule.{hint}")))
}
