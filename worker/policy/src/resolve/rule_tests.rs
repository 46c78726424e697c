//! A rule's own tests. They need no Secret and no clock, so they give the same result anywhere, at any time.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use hookgate_bundle::{Hidden, RuleId, RuleRevision, SecretValue, Settings};
use hookgate_crds::{Mode, Outcome, PolicyRuleSpec, RuleTest, SecretType, UnknownEvents};
use hookgate_detect::with_step_limit;
use jiff::Timestamp;

use super::{
    budget::{self, RULE_LIMIT, RuleCost, TEST_STEPS},
    test_input::{self, Lists},
};
use crate::{
    Context, Dependency, Disposition, Effect, Excuser, Judgement, Memories, Policy, Problem, ProblemKind,
    rule::{Needs, Reference},
};

/// What it costs to read a frame, scan it and parse its commands.
const STEPS_PER_FRAME_BYTE: u64 = 500;
/// Stops work that steps do not count, such as many globs against many paths. Other tests end far sooner.
const TIME_LIMIT: Duration = Duration::from_secs(20);
const TOO_COSTLY: &str = "the rule's tests take too much work by this one; shorten or remove some";

/// The rule alone and enforced, with stand-ins for its lists. Also gives what it names.
pub(super) fn compile(spec: &PolicyRuleSpec, lists: Lists<'_>) -> (Result<Policy, Vec<Problem>>, Needs) {
    let enforced = PolicyRuleSpec { mode: Mode::Enforce, enforce_percent: 100, ..spec.clone() };
    let id = RuleId { name: "rule".to_owned(), namespace: String::new() };
    Policy::of_one(&RuleRevision { id, generation: 0, spec: Arc::new(enforced) }, &|name, kind| {
        Some(match kind {
            SecretType::Terms => SecretValue::Terms(Hidden(Arc::from(lists.named(name)))),
            _ => SecretValue::SigningSecret(Hidden(format!("whsec_{}", "A".repeat(32)))),
        })
    })
}

/// Runs the tests of a rule that has been compiled with no terms.
pub(super) fn run(spec: &PolicyRuleSpec, policy: Policy, cost: &RuleCost, references: &[Reference]) -> Vec<Problem> {
    let deadline = Instant::now() + TIME_LIMIT;
    let uses_memory = policy.dependencies().contains(&Dependency::Memory);
    let compiled = Some((Lists::NONE, policy));
    let mut runner = Runner { spec, cost, references, uses_memory, compiled, steps: TEST_STEPS, deadline };
    let mut problems = Vec::new();
    for (index, test) in spec.tests.iter().enumerate() {
        if let Err(failure) = runner.run(test) {
            let name = test.name.as_ref().map(|name| format!("{name:?}: ")).unwrap_or_default();
            let problem = Problem::new(format!("spec.tests[{index}]"), name + &failure);
            problems.push(problem.of_kind(ProblemKind::FailedTest(index)));
        }
    }
    problems
}

struct Runner<'a> {
    spec: &'a PolicyRuleSpec,
    cost: &'a RuleCost,
    references: &'a [Reference],
    uses_memory: bool,
    /// The rule as the last test needed it, and with which lists.
    compiled: Option<(Lists<'a>, Policy)>,
    /// The steps that the remaining tests may still take.
    steps: u64,
    deadline: Instant,
}

impl<'a> Runner<'a> {
    fn run(&mut self, test: &'a RuleTest) -> Result<(), String> {
        self.spend(0)?;
        test_input::check_lists(test, self.references.iter().map(|reference| reference.name.as_str()))?;
        let (frames, lists) = (test_input::frames(test, self.uses_memory)?, Lists::of(test));
        let texts = frames.iter().chain(test.rows.iter().flatten()).chain(&test.documents);
        let bytes: usize = texts.map(String::len).sum();
        self.spend(bytes as u64 * STEPS_PER_FRAME_BYTE)?;
        for expression in &self.cost.expressions {
            self.spend(expression.steps(bytes))?;
        }
        let policy = match self.compiled.take().filter(|(compiled_with, _)| *compiled_with == lists) {
            Some((_, policy)) => policy,
            None => self.compile(lists)?,
        };
        let result = with_step_limit(&mut self.steps, || check(&policy, test, &frames, self.deadline));
        self.compiled = Some((lists, policy));
        result.ok_or(TOO_COSTLY)?
    }

    fn compile(&mut self, lists: Lists<'_>) -> Result<Policy, String> {
        let cost = budget::with_terms(self.cost.total, self.references, lists);
        self.spend(if cost.is_within(RULE_LIMIT) { cost.steps } else { u64::MAX })?;
        compile(self.spec, lists)
            .0
            .map_err(|problems| format!("in its terms: {}", problems.first().map_or("", |problem| &problem.message)))
    }

    fn spend(&mut self, steps: u64) -> Result<(), &'static str> {
        self.steps = self.steps.saturating_sub(steps);
        if self.steps > 0 && Instant::now() < self.deadline { Ok(()) } else { Err(TOO_COSTLY) }
    }
}

fn check(policy: &Policy, test: &RuleTest, frames: &[String], deadline: Instant) -> Result<(), String> {
    if test.at.is_none() && policy.rules.iter().any(|rule| rule.depends_on_time()) {
        return Err("the rule depends on the time, so the test needs `at`, such as \"2027-01-04T09:30:00Z\"".to_owned());
    }
    let settings = Settings { unknown_events: UnknownEvents::Judge, ..Settings::default() };
    let knowledge = test_input::knowledge(test, policy.dependencies())?;
    let context = Context {
        settings: &settings,
        now: test.at.unwrap_or(Timestamp::UNIX_EPOCH),
        deadline: Some(deadline),
        cache: None,
        knowledge: Some(&knowledge),
        memory: None,
    };
    let (mut memories, mut judgement) = (Memories::default(), Judgement::default());
    for frame in frames {
        judgement = memories.judge(policy, frame.as_bytes(), &context);
    }
    if let Some(failure) = judgement.failures.first() {
        return Err(format!("could not be judged: {}: {}", failure.cause.name(), failure.detail));
    }
    // Another server is never asked, and is taken to deny.
    match (test.expect, judgement.denies() || !judgement.questions.is_empty()) {
        (Outcome::Deny, false) => {
            Err(format!("expected Deny, but {}", why_allowed(policy, test, &judgement, &context)))
        }
        (Outcome::Allow, true) => {
            let evidence = judgement.matches.iter().flat_map(|matched| &matched.evidence).next();
            Err(format!(
                "expected Allow, but the rule matches{}",
                evidence.map(|found| format!(" ({})", found.detector)).unwrap_or_default()
            ))
        }
        _ => Ok(()),
    }
}

fn why_allowed(policy: &Policy, test: &RuleTest, judgement: &Judgement, context: &Context<'_>) -> String {
    let excepted = judgement.matches.iter().find(|matched| matched.effect == Effect::Excepted);
    if let Some(Excuser::Except(index)) = excepted.and_then(|matched| matched.excuses.last()).map(|excuse| &excuse.by) {
        return format!("except[{index}] applies");
    }
    let findings = policy.scan(test.text.as_deref().unwrap_or_default(), None, context.settings, context.knowledge);
    match findings.iter().map(|finding| finding.disposition).min() {
        Some(Disposition::Example) => "the value is a published example, which is no finding; use another".to_owned(),
        Some(Disposition::Ignored) => "ignore covers the value".to_owned(),
        _ if context.knowledge.is_some_and(|it| it.indexes.is_empty())
            && policy.dependencies().iter().any(|it| it.index().is_some()) =>
        {
            "tests never read the real index; give rows or documents to stand in for it".to_owned()
        }
        _ => "the rule does not match".to_owned(),
    }
}
