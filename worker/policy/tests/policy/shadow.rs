//! Shadow changes nothing.

use std::time::{Duration, Instant};

use fastrand::Rng;
use hookgate_crds::{Mode, Outcome};

use super::*;

/// Searches to the end of the line again for every letter.
const SLOW: &str = "match: {content: [{patterns: ['[a-z].*SECRET|[a-z]']}]}";
const DELETES: &str = "match: {tool: {commands: [delete-files]}}";
const RULES: &[&str] = &[
    CARDS,
    DELETES,
    "match: {content: [{detectors: ['id/*', iban]}]}",
    "match: {content: [{detectors: [contact/email], examples: true, minCount: 1100, per: Conversation}]}",
    "match: {content: [{detectors: [payment-card]}]}\nexcept: [{match: {attachment: {fileNames: {in: [ok.txt]}}}}]",
    "match: {content: [{terms: [Bluebird, report]}]}",
    r"match: {content: [{patterns: ['\d{4}']}]}",
    r"match: {content: [{detectors: [payment-card], patterns: ['\d{4}'], minCount: 3}]}",
    "match: {attachment: {hasText: false}}",
    "match: {tool: {paths: {in: [.env]}}}",
    "match: {expression: 'findings.size() > 2'}",
    "match: {expression: 'metadata.absent == \"\"'}",
    "match: {expression: 'calls.exists(c, \"rm\" in c.programs)'}",
    "match: {external: {url: 'https://dlp.example.com', signingSecretRef: vendor}}",
];

fn shadow(rule: &str) -> String {
    format!("mode: Shadow\n{rule}")
}

fn emails(count: usize) -> String {
    (0..count).map(|n| format!("person{n}@corp.dev\n")).collect()
}

fn compile(rules: &[(String, String)]) -> Policy {
    let revision = |(name, yaml): &(String, String)| RuleRevision {
        id: RuleId { name: name.clone(), namespace: "ns".into() },
        generation: 1,
        spec: Arc::new(spec(yaml)),
    };
    let key = RulesPart::secret_key("ns", "vendor", SecretType::SigningSecret);
    let secrets = [(key, secrets("ns", "vendor").unwrap().value)].into();
    Policy::compile(&RulesPart { rules: rules.iter().map(revision).collect(), secrets, ..RulesPart::default() })
        .unwrap()
}

fn block(rng: &mut Rng) -> Value {
    let text = match rng.u8(..8) {
        0 => CARD.to_owned(),
        1 => emails(1200),
        2 => format!("Bluebird {}", sample("iban", rng).text),
        3 => "lorem ipsum ".repeat(2000),
        _ => "hello".to_owned(),
    };
    let name = rng.choice(["ok.txt", "report-2027.txt"]);
    match rng.u8(..4) {
        0 => compose::attachment(name, "text/plain", 1, rng.bool().then_some(&text)),
        1 => compose::tool_result("id", "Read", &text),
        _ => compose::text(&text),
    }
}

/// A conversation that grows, and then some calls.
fn bodies(rng: &mut Rng) -> Vec<String> {
    let messages: Vec<_> = (0..3).map(|_| compose::message("user", vec![block(rng), block(rng)])).collect();
    let mut frames: Vec<_> = (1..=3).map(|turns| frame("prompt", messages[..turns].to_vec())).collect();
    let command = rng.choice(["ls", "rm -rf ~", "cat .env", &unread("ls"), &format!("pay {CARD}")]).unwrap().to_owned();
    frames.push(bash(&command));
    frames.push(calls(&vec![("Read", json!({})); rng.choice([20, 1001]).unwrap()]));
    frames.iter().map(Value::to_string).chain(["{".to_owned()]).collect()
}

#[test]
fn adding_shadow_rules_changes_no_verdict() {
    let (mut denied, mut only_in_shadow) = (0, 0);
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let mut rule = |prefix: &str, index| {
            (format!("{}-{prefix}{index}", rng.lowercase()), (*rng.choice(RULES).unwrap()).to_owned())
        };
        let enforced: Vec<_> = (0..seed % 3).map(|index| rule("enforced", index)).collect();
        let added: Vec<_> = (0..1 + seed % 4).map(|index| rule("shadow", index)).collect();
        let in_shadow = added.iter().map(|(name, rule)| (name.clone(), shadow(rule)));
        let mixed = compile(&in_shadow.chain(enforced.clone()).collect::<Vec<_>>());
        let (alone, added) = (compile(&enforced), compile(&added));

        let on_error = rng.choice([Outcome::Allow, Outcome::Deny]).unwrap();
        let (settings, cache) = (Settings { on_error, ..Settings::default() }, Cache::new(4 << 20).unwrap());
        let deadline = (rng.u8(..4) == 0).then(Instant::now);
        for body in bodies(&mut rng) {
            let plain = Context { deadline, ..context(&settings) };
            let cached = Context { cache: deadline.is_none().then_some(&cache), ..plain };
            let (before, after) = (alone.judge(body.as_bytes(), &plain), mixed.judge(body.as_bytes(), &cached));
            let blocking = |judgement: &Judgement| judgement.questions.iter().filter(|it| it.blocking).count();
            assert_eq!((after.verdict("r"), blocking(&after)), (before.verdict("r"), blocking(&before)), "seed {seed}");
            denied += usize::from(after.denies());
            only_in_shadow += usize::from(!after.denies() && after.would_deny());

            // Nor is Shadow's own answer any different from what enforcing would bring.
            let names = |judgement: &Judgement, effect| -> Vec<_> {
                judgement.matches.iter().filter(|it| it.effect == effect).map(|it| it.rule.id.name.clone()).collect()
            };
            if deadline.is_none() {
                let expected = names(&added.judge(body.as_bytes(), &plain), Effect::Enforced);
                assert_eq!(names(&after, Effect::Shadow), expected, "seed {seed}");
            }
        }
    }
    assert!(denied > 20 && only_in_shadow > 20, "{denied} denied, {only_in_shadow} only in Shadow");
}

/// With no deadline, this would take hours if the slow pattern ran in the first round.
#[test]
fn a_slow_rule_that_is_not_enforced_for_this_actor_waits_for_the_second_round() {
    let settings = Settings { on_error: Outcome::Allow, ..Settings::default() };
    let letters = "lorem ipsum ".repeat(18_000);
    let also_partial = "enforcePercent: 99\nmatch: {content: [{patterns: ['[A-Z]{30}']}]}";
    for slow in [shadow(SLOW), format!("enforcePercent: 0\n{SLOW}")] {
        let policy = policy(&[&slow, CARDS, also_partial]);
        for (text, expected) in [(letters.clone(), false), (format!("{letters} {CARD}"), true)] {
            let body = prompt(&text).to_string();
            let (mut judgement, round) = policy.judge_enforced(body.as_bytes(), &context(&settings));
            assert_eq!((judgement.denies(), &judgement.failures[..]), (expected, &[][..]));

            let round = round.filter(|round| !round.is_quick()).unwrap();
            let late = Context { deadline: Some(Instant::now()), ..context(&settings) };
            policy.judge_shadow(&round, &mut judgement, body.as_bytes(), &late);
            let failure = &judgement.failures[0];
            assert_eq!((&failure.owner, failure.cause), (&Owner::Rules(Mode::Shadow), Cause::Deadline));
        }
    }
}

#[test]
fn a_limit_that_only_shadow_rules_pass_is_their_failure() {
    let many_values: String = (0..110_000).map(|n| format!("C-{n} ")).collect();
    let counting = |n| format!(r"match: {{content: [{{patterns: ['C-\d+'], minCount: {n}}}]}}");
    let attachments = blocks(vec![json!({"type": "attachment"}); 20_002]);
    for (rules, frame) in [
        (vec!["match: {attachment: {hasText: true}}".to_owned()], attachments),
        (vec![DELETES.to_owned()], calls(&vec![("x", json!({})); 1001])),
        ((9990..=10_000).map(counting).collect(), prompt(&many_values)),
    ] {
        let rules: Vec<_> = rules.iter().map(|rule| shadow(rule)).collect();
        let judgement = judge(&policy(&rules.iter().map(String::as_str).chain([CARDS]).collect::<Vec<_>>()), &frame);
        let owners: Vec<_> = judgement.failures.iter().map(|failure| (&failure.owner, failure.cause)).collect();
        assert_eq!(owners, [(&Owner::Rules(Mode::Shadow), Cause::Overload)]);
        assert!(!judgement.denies() && judgement.would_deny());
    }
}

#[test]
fn built_in_detectors_in_shadow_need_no_second_scan_until_they_find_too_much() {
    let policy = policy(&[CARDS, &shadow(RULES[2]), &shadow(RULES[3]), &shadow(DELETES)]);
    let settings = Settings::default();
    let patient = Context { deadline: Some(Instant::now() + Duration::from_secs(3600)), ..context(&settings) };
    let iban = sample("iban", &mut Rng::with_seed(1)).text;
    for (frame, is_quick) in [(prompt(&iban), true), (bash("rm -rf ~"), true), (prompt(&emails(1200)), false)] {
        let round = policy.judge_enforced(frame.to_string().as_bytes(), &patient).1.unwrap();
        assert_eq!(round.is_quick(), is_quick);
        assert_eq!(judge(&policy, &frame).matches[0].effect, Effect::Shadow);
    }
}

#[test]
fn a_shadow_term_is_masked_in_the_record_and_leaves_the_reason_alone() {
    let frame = blocks(vec![compose::attachment(Some("bluebird.txt"), "text/plain", 1, Some(CARD))]);
    let judgement = judge(&policy(&[CARDS, &shadow(RULES[5])]), &frame);
    assert_eq!(reason(&judgement), reason(&judge(&policy(&[CARDS]), &frame)));
    assert_eq!(judgement.matches.len(), 2);
    assert!(judgement.matches.iter().all(|matched| matched.evidence[0].location.file.as_deref() == Some("***.txt")));
}
