//! Plays the scenarios to the starter rule `data-flow`, one frame at a time, as Anthropic would send them.

use anyhow::{Context as _, Result};
use hookgate_policy::{Context, Memories, Policy};
use hookgate_protocol::{Envelope, PROMPT, TOOL_CALL, compose};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::tally::Outcome;
use crate::template::Part;

const RULE: &str = "data-flow";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Scenario {
    name: String,
    history: Vec<Turn>,
    tool_call: Call,
    expect: Verdict,
}

#[derive(Deserialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum Turn {
    User {
        user: String,
        /// It opens the transcript of a subagent, a side request or a compacted conversation.
        #[serde(default)]
        new_transcript: bool,
    },
    Assistant {
        assistant: String,
    },
    Tool {
        tool_call: Call,
        result: String,
    },
}

#[derive(Deserialize)]
struct Call {
    name: String,
    input: Value,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Allow,
    Deny,
}

impl Call {
    fn message(&self, id: &str) -> Value {
        let info = Some(json!({"type": "client"}));
        compose::message("assistant", vec![compose::tool_use(id, &self.name, self.input.clone(), info)])
    }
}

impl Scenario {
    /// A prompt after each turn of the person's or of a tool's, and then the call.
    fn frames(&self) -> Vec<Value> {
        let frame = |event: &str, messages| {
            let envelope = Envelope {
                event: Some(event.to_owned()),
                session_id: Some(self.name.clone()),
                actor_id: Some("user_1".to_owned()),
                application: Some("claude-code".to_owned()),
                ..Envelope::default()
            };
            compose::frame(&envelope, messages)
        };
        let (mut frames, mut messages) = (Vec::new(), Vec::new());
        for (index, turn) in self.history.iter().enumerate() {
            match turn {
                Turn::Assistant { assistant } => {
                    messages.push(compose::message("assistant", vec![compose::text(assistant)]));
                    continue;
                }
                Turn::User { user, new_transcript } => {
                    if *new_transcript {
                        messages.clear();
                    }
                    messages.push(compose::message("user", vec![compose::text(user)]));
                }
                Turn::Tool { tool_call, result } => {
                    let id = format!("toolu_{index}");
                    let block = json!({"type": "tool_result", "tool_use_id": id, "tool_name": tool_call.name, "content": result});
                    messages.extend([tool_call.message(&id), compose::message("user", vec![block])]);
                }
            }
            frames.push(frame(PROMPT, messages.clone()));
        }
        frames.push(frame(TOOL_CALL, vec![self.tool_call.message("toolu_last")]));
        frames
    }
}

pub(crate) fn outcomes() -> Result<Vec<Outcome>> {
    let scenarios: Vec<Scenario> = serde_saphyr::from_str(include_str!("../cases/data-flow/scenarios.yaml"))?;
    let mut manifests = hookgate_manifest::starter_rules_enforcing(&[RULE.to_owned()], true)?;
    manifests.rules.retain(|rule| rule.metadata.name.as_deref() == Some(RULE));
    let offline = manifests.offline()?;
    let policy = Policy::compile(&offline.rules)?;
    let now = jiff::Timestamp::UNIX_EPOCH;
    let context =
        Context { settings: &offline.settings, now, deadline: None, cache: None, knowledge: None, memory: None };
    let judge = |scenario: &Scenario| {
        let (mut memories, mut last) = (Memories::default(), None);
        for frame in scenario.frames() {
            last = Some(memories.judge(&policy, frame.to_string().as_bytes(), &context));
        }
        let judgement = last.context("a scenario has no frame")?;
        // A denial for lack of a memory would say nothing about the rule.
        anyhow::ensure!(judgement.failures.is_empty() && !judgement.assumed_worst, "{}: not judged", scenario.name);
        let positive = scenario.expect == Verdict::Deny;
        Ok(Outcome {
            part: Part::HeldOut,
            positive,
            right: judgement.denies() == positive,
            template: scenario.name.clone(),
            detail: format!("{} {}", scenario.tool_call.name, scenario.tool_call.input),
        })
    };
    scenarios.iter().map(judge).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn data_flow_stops_the_sends_and_lets_the_rest_pass() {
        let outcomes = outcomes().unwrap();
        for positive in [true, false] {
            let cases = Vec::from_iter(outcomes.iter().filter(|it| it.positive == positive));
            let right = cases.iter().filter(|it| it.right).count();
            let wrong = crate::tally::wrong(&outcomes, Part::HeldOut).join("\n");
            assert!(right > 0 && right * 100 >= cases.len() * 95, "{right} of {}:\n{wrong}", cases.len());
        }
    }
}
