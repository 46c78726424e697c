//! PolicyExceptions: what they lift, what they leave, and when they do not apply.

use hookgate_crds::{Duration, PolicyExceptionSpec};

use super::*;

const TICKETS: &str = "match: {content: [{patterns: ['ticket-[0-9]+']}]}";
const ANA: &str = "match: {emails: {in: [ana@example.com]}}";

fn exception(name: &str, yaml: &str) -> ExceptionInput {
    let end = if yaml.contains("until") { "" } else { "until: '2027-01-05T12:00:00Z'" };
    let spec: PolicyExceptionSpec =
        serde_saphyr::from_str(&format!("rules: [a]\nreason: a test\n{yaml}\n{end}")).unwrap();
    ExceptionInput {
        id: RuleId { name: name.into(), namespace: "ns".into() },
        created: NOW.parse().unwrap(),
        spec: spec.into(),
    }
}

/// The part for the rule `a` and these exceptions, and the problems of each exception.
fn resolve(yaml: &str, exceptions: &[ExceptionInput], memory: u64, room: usize) -> (RulesPart, Vec<String>) {
    let input = RulesInput {
        namespace: "ns",
        allow_empty: false,
        available: &|_| Ok(()),
        limits: RuleLimits { memory, external_servers: None },
        rules: &[rule("a", 1, yaml)],
        secrets: &secrets,
        fits: &|part| json!(part).to_string().len() <= room,
    };
    let cache = ValidationCache::default();
    let mut part = resolve_rules(&input, None, &cache).part.unwrap();
    let reports = resolve_exceptions(exceptions, Duration::from_days(90), &input, &mut part, &cache);
    (part, reports.iter().map(|report| report.problems.iter().map(ToString::to_string).collect()).collect())
}

fn excepting(yaml: &str, exceptions: &[&str]) -> Policy {
    let exceptions =
        Vec::from_iter(exceptions.iter().enumerate().map(|(index, it)| exception(&format!("e{index}"), it)));
    let (part, problems) = resolve(yaml, &exceptions, u64::MAX, usize::MAX);
    assert_eq!(problems.concat(), "");
    Policy::compile(&part).unwrap()
}

fn tickets(numbers: std::ops::Range<u32>) -> String {
    numbers.map(|number| format!("ticket-{number} ")).collect()
}

fn fingerprints(numbers: std::ops::Range<u32>) -> String {
    let found = policy(&[TICKETS]).scan(&tickets(numbers), None, &Settings::default(), None);
    format!("fingerprints: {}", json!(Vec::from_iter(found.iter().map(|it| it.fingerprint.to_string()))))
}

fn from_bo(frame: Value) -> Value {
    with(frame, "/actor/email_address", "bo@example.com")
}

#[test]
fn it_lifts_that_value_for_that_person_until_its_end() {
    let policy = excepting(TICKETS, &[&format!("{ANA}\n{}", fingerprints(1..2))]);
    assert!(!denies(&policy, &prompt("ticket-1")));
    assert!(denies(&policy, &prompt("ticket-2")) && denies(&policy, &from_bo(prompt("ticket-1"))));
    let settings = Settings::default();
    let later = Context { now: "2027-01-05T12:00:00Z".parse().unwrap(), ..context(&settings) };
    assert!(policy.judge(prompt("ticket-1").to_string().as_bytes(), &later).denies());

    assert!(!denies(&excepting(TICKETS, &[&fingerprints(1..2)]), &from_bo(prompt("ticket-1"))));
    assert!(!denies(&excepting(TICKETS, &["match: {emails: {inFrom: staff}}"]), &prompt("ticket-2")));
}

#[test]
fn each_one_that_took_something_out_is_named_even_if_the_rest_denies() {
    let policy = excepting(TICKETS, &[&fingerprints(1..2), &fingerprints(7..8), &fingerprints(2..3)]);
    for (text, effect, listed) in [(tickets(1..3), Effect::Excepted, 2), (tickets(1..4), Effect::Enforced, 1)] {
        let matched = judge(&policy, &prompt(&text)).matches.remove(0);
        let named = Vec::from_iter(matched.excuses.iter().map(|it| format!("{} {}", it.by, it.evidence.len())));
        assert_eq!((matched.effect, matched.evidence.len()), (effect, listed));
        assert_eq!(named, ["PolicyException/e0 1", "PolicyException/e2 1"]);
    }
}

#[test]
fn excepted_values_hide_no_later_one() {
    let policy = excepting(TICKETS, &[&fingerprints(0..100)]);
    let everywhere = |text: &str| frame("prompt", [vec![user(text)], read_file("1", "a.txt", text)].concat());
    assert!(!denies(&policy, &everywhere(&tickets(0..100))));
    assert!(denies(&policy, &everywhere(&tickets(0..101))));

    // More than an entry makes room for.
    let lists = Vec::from_iter((0..7).map(|list| fingerprints(list * 1000..(list + 1) * 1000)));
    let policy = excepting(TICKETS, &Vec::from_iter(lists.iter().map(String::as_str)));
    assert!(denies(&policy, &prompt(&tickets(0..7001))));
}

#[test]
fn an_excepted_value_does_not_count_towards_a_limit() {
    for per in ["Block", "Conversation"] {
        let rule = format!("match: {{content: [{{patterns: ['ticket-[0-9]+'], minCount: 3, per: {per}}}]}}");
        let policy = excepting(&rule, &[&fingerprints(0..1)]);
        assert!(!denies(&policy, &prompt(&tickets(0..3))), "{per}");
        assert!(denies(&policy, &frame("prompt", vec![user(&tickets(0..3)), user(&tickets(0..4))])), "{per}");
    }
    let counting = format!("{}, expression: 'size(findings) > 1'}}", TICKETS.trim_end_matches('}'));
    let policy = excepting(&counting, &[&fingerprints(0..1)]);
    assert!(!denies(&policy, &prompt(&tickets(0..2))) && denies(&policy, &prompt(&tickets(0..3))));
}

#[test]
fn with_a_tool_its_values_pass_only_in_that_call() {
    let policy = excepting(TICKETS, &[&format!("match: {{tool: {{hosts: {{in: [vault]}}}}}}\n{}", fingerprints(1..2))]);
    assert!(!denies(&policy, &bash("curl -d ticket-1 https://vault")));
    for frame in [bash("curl -d ticket-1 https://other"), bash("curl -d ticket-2 https://vault"), prompt("ticket-1")] {
        assert!(denies(&policy, &frame), "{frame}");
    }
}

#[test]
fn adding_one_keeps_the_cache_wherever_that_changes_no_verdict() {
    let (cache, settings) = (Cache::new(1 << 20).unwrap(), Settings::default());
    let context = Context { cache: Some(&cache), ..context(&settings) };
    let in_files = "match: {attachment: {fileNames: {in: [test.txt]}}}";
    let (before, after) = (excepting(TICKETS, &[]), excepting(TICKETS, &[&fingerprints(0..40), in_files]));
    let attached = compose::attachment(Some("test.txt"), "text/plain", 9, Some("ticket-99"));
    for (first, is_cached, is_denied) in [
        (user(&tickets(0..3)), true, false),
        (user(&tickets(39..41)), true, true),
        (user(&tickets(0..40)), false, false),
        (user(&tickets(0..41)), false, true),
        (compose::message("user", vec![attached]), false, false),
    ] {
        let mut messages = vec![first, user(&"word ".repeat(8000))];
        let mut next_turn = |policy: &Policy| {
            messages.push(user("go on"));
            let judgement = policy.judge(frame("prompt", messages.clone()).to_string().as_bytes(), &context);
            (judgement.cached_bytes > 0, judgement.denies())
        };
        assert_eq!(next_turn(&before), (false, true));
        assert_eq!(next_turn(&after), (is_cached, is_denied));
        assert_eq!(next_turn(&after), (true, is_denied));
        assert_eq!(next_turn(&before), (is_cached, true), "it has been deleted again");
    }
}

#[test]
fn one_that_is_invalid_is_left_out_and_says_why() {
    let refusing = format!("{TICKETS}\nallowExceptions: false");
    for (rule, yaml, cause) in [
        (TICKETS, "", "spec: give fingerprints, match, or both"),
        (TICKETS, "match: {emails: {in: [example.com]}}", "spec.match.emails.in[0]"),
        (TICKETS, "match: {models: {in: [a]}, expression: 'true'}", "takes no content, after, expression"),
        (TICKETS, "match: {emails: {inFrom: gone}}", "no SecretRef gone"),
        (TICKETS, &format!("{ANA}\nuntil: '2027-04-04T12:00:01Z'"), "2027-04-04T12:00:00Z at the latest"),
        (&refusing, ANA, "the rule a has allowExceptions: false"),
    ] {
        let (part, problems) = resolve(rule, &[exception("e", yaml)], u64::MAX, usize::MAX);
        assert!(problems[0].contains(cause), "{problems:?}");
        assert!(denies(&Policy::compile(&part).unwrap(), &prompt("ticket-1")));
    }
}

#[test]
fn it_does_not_reach_a_rule_of_another_namespace() {
    let mut foreign = exception("e", ANA);
    foreign.id.namespace = "other".into();
    let (mut part, _) = resolve(TICKETS, std::slice::from_ref(&foreign), u64::MAX, usize::MAX);
    assert_eq!(part.exceptions, []);
    part.exceptions.push(ExceptionRevision { id: foreign.id, spec: foreign.spec, lists: Default::default() });
    assert!(denies(&Policy::compile(&part).unwrap(), &prompt("ticket-1")));
}

#[test]
fn one_that_does_not_fit_holds_up_neither_the_rule_nor_the_others() {
    let exceptions = [exception("large", &fingerprints(0..1000)), exception("small", ANA)];
    for (memory, room, cause) in [(1 << 20, usize::MAX, "memory"), (u64::MAX, 10_000, "Secret")] {
        let (part, problems) = resolve(TICKETS, &exceptions, memory, room);
        assert!(problems[0].contains(cause) && problems[1].is_empty(), "{problems:?}");
        assert_eq!((part.rules.len(), part.exceptions.len()), (1, 1));
    }
}

#[test]
fn it_changes_the_state_digest_and_not_the_policy_digest() {
    let listing = "match: {content: [{termsFrom: names}]}\ntests: [{text: unheard, expect: Allow}]";
    let (mut part, _) = resolve(listing, &[], u64::MAX, usize::MAX);
    let stored = json!(part).to_string();
    assert!(!stored.contains("exceptions") && !stored.contains("allowExceptions"), "an earlier release must read it");

    let (plain, excepted) = (Policy::compile(&part).unwrap(), excepting(listing, &[ANA]));
    part.secrets.values_mut().for_each(|list| *list = source(SecretType::Terms, "Osprey").unwrap().value);
    let relisted = Policy::compile(&part).unwrap();
    assert!(plain.digest() == excepted.digest() && plain.digest() == relisted.digest());
    let states = [(&plain, "key"), (&plain, "another key"), (&excepted, "key"), (&relisted, "key")];
    let digests = std::collections::BTreeSet::from(states.map(|(policy, key)| policy.state().digest(key)));
    assert_eq!(digests.len(), 4);

    let text = excepted.state().definition("key");
    let definition: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(
        ["rules", "exceptions", "lists"].map(|kind| &definition[kind][0]["name"]),
        ["ns/a", "ns/e0", "ns/names"]
    );
    assert!(!text.contains("unheard") && !text.to_lowercase().contains("bluebird"), "{text}");
}
