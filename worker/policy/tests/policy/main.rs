//! Rules as their authors write them, against frames as Anthropic sends them.
#![allow(clippy::unwrap_used, reason = "test helpers")]

mod bad_rules;
mod budget;
mod cache;
mod conditions;
mod content;
mod exceptions;
mod expressions;
mod groups;
mod indexes;
mod input;
mod keys;
mod lists;
mod memory;
mod reasons;
mod recipients;
mod releases;
mod rollout;
mod shadow;
mod tools;
mod verdicts;

use std::sync::Arc;

use hookgate_bundle::*;
use hookgate_crds::{PolicyRuleSpec, Rotation, SecretType};
use hookgate_detect::DetectorId;
use hookgate_policy::*;
use hookgate_protocol::{Envelope, SigningKey, Verdict, compose};
use serde_json::{Value, json};

const CARD: &str = "4539 1488 0343 6467";
const CARDS: &str = "match: {content: [{detectors: [payment-card]}]}";
/// A Monday.
const NOW: &str = "2027-01-04T12:00:00Z";

fn spec(yaml: &str) -> PolicyRuleSpec {
    serde_saphyr::from_str(yaml).unwrap()
}

fn rule(name: &str, generation: i64, yaml: &str) -> RuleInput {
    RuleInput { id: RuleId { name: name.into(), namespace: "ns".into() }, generation, spec: Ok(Arc::new(spec(yaml))) }
}

fn source(kind: SecretType, text: &str) -> Result<SecretSource, SecretError> {
    Ok(SecretSource {
        value: read_secret(kind, text.as_bytes()).map_err(SecretError::Invalid)?,
        rotation: Rotation::default(),
    })
}

fn secrets(_: &str, name: &str) -> Result<SecretSource, SecretError> {
    match name {
        "names" => source(SecretType::Terms, "Bluebird\r\n\r\nRed Kite\r\n"),
        "staff" => source(SecretType::Terms, "ana@example.com\n*@staff.example.com\n"),
        "vendor" => source(SecretType::SigningSecret, &SigningKey::generate_secret().unwrap()),
        _ => Err(SecretError::Missing(format!("no SecretRef {name}"))),
    }
}

/// The rules are named `rule-0`, `rule-1` and so on.
fn policy(rules: &[&str]) -> Policy {
    let rules: Vec<_> = rules.iter().enumerate().map(|(index, yaml)| rule(&format!("rule-{index}"), 1, yaml)).collect();
    let input = RulesInput {
        namespace: "ns",
        allow_empty: true,
        limits: RuleLimits::NONE,
        rules: &rules,
        secrets: &secrets,
        available: &|_| Ok(()),
        fits: &|_| true,
    };
    let resolution = resolve_rules(&input, None, &ValidationCache::default());
    resolution.reports.iter().for_each(|report| assert_eq!(report.problems, []));
    Policy::compile(&resolution.part.unwrap()).unwrap()
}

/// Everything that is wrong with a rule, its tests included.
fn problems(yaml: &str) -> Vec<String> {
    ValidationCache::default().problems(&spec(yaml)).iter().map(Problem::to_string).collect()
}

fn context(settings: &Settings) -> Context<'_> {
    Context { settings, now: NOW.parse().unwrap(), deadline: None, cache: None, knowledge: None, memory: None }
}

fn judge(policy: &Policy, frame: &Value) -> Judgement {
    policy.judge(frame.to_string().as_bytes(), &context(&Settings::default()))
}

/// Fails if the frame could not be judged, so that an error never passes for a match.
fn denies(policy: &Policy, frame: &Value) -> bool {
    let judgement = judge(policy, frame);
    assert_eq!(judgement.failures, []);
    judgement.verdict("ref").is_deny()
}

fn reason(judgement: &Judgement) -> String {
    match judgement.verdict("hg-1") {
        Verdict::Deny { deny_reason, .. } => deny_reason.unwrap(),
        Verdict::Allow => panic!("allowed"),
    }
}

fn frame(event: &str, messages: Vec<Value>) -> Value {
    let envelope = Envelope {
        event: Some(event.into()),
        actor_id: Some("user_1".into()),
        email: Some("Ana@Example.com".into()),
        application: Some("claude-code".into()),
        model: Some("claude-opus-5".into()),
        ..Envelope::default()
    };
    compose::frame(&envelope, messages)
}

fn user(text: &str) -> Value {
    compose::message("user", vec![compose::text(text)])
}

fn prompt(text: &str) -> Value {
    frame("prompt", vec![user(text)])
}

fn blocks(blocks: Vec<Value>) -> Value {
    frame("prompt", vec![compose::message("user", blocks)])
}

/// A call of `Read` and its result.
fn read_file(id: &str, path: &str, content: &str) -> Vec<Value> {
    vec![
        compose::message("assistant", vec![compose::tool_use(id, "Read", json!({"file_path": path}), None)]),
        compose::message("user", vec![compose::tool_result(id, "Read", content)]),
    ]
}

fn calls(calls: &[(&str, Value)]) -> Value {
    let blocks =
        calls.iter().map(|(name, input)| compose::tool_use("id", name, input.clone(), Some(json!({"type": "client"}))));
    frame("tool_call", vec![compose::message("assistant", blocks.collect())])
}

fn bash(command: &str) -> Value {
    calls(&[("Bash", json!({"command": command}))])
}

/// The command, and then one that is nested too deeply to be read.
fn unread(command: &str) -> String {
    format!("{command}; {}true{}", "( true; ".repeat(200), " )".repeat(200))
}

fn with(mut frame: Value, pointer: &str, value: impl Into<Value>) -> Value {
    *frame.pointer_mut(pointer).unwrap() = value.into();
    frame
}

fn sample(detector: &str, rng: &mut fastrand::Rng) -> hookgate_detect::Sample {
    DetectorId::named(detector).unwrap().sample(rng)
}
