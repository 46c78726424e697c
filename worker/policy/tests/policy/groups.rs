//! Rules by group.

use super::*;

fn knowledge(groups: &[(&str, &[&str])]) -> Knowledge {
    let group =
        |members: &[&str]| Group { id: "id".into(), members: members.iter().map(|it| it.to_string()).collect() };
    let groups = groups.iter().map(|(name, members)| (name.to_string(), group(members))).collect();
    Knowledge { groups: Arc::new(Groups::new(&GroupsPart { groups })), ..Knowledge::default() }
}

fn denied(rule: &str, groups: &[(&str, &[&str])], frame: &Value) -> bool {
    let (settings, knowledge) = (Settings::default(), knowledge(groups));
    let context = Context { knowledge: Some(&knowledge), ..context(&settings) };
    let judgement = policy(&[rule]).judge(frame.to_string().as_bytes(), &context);
    assert_eq!(judgement.failures, []);
    judgement.denies()
}

#[test]
fn a_member_is_known_by_id_or_address_and_a_group_in_any_case() {
    for rule in ["match: {groups: {in: [Sales, DEAL team]}}", "match: {expression: \"'DEAL team' in actor.groups\"}"] {
        for (member, expected) in [("user_1", true), ("ana@example.com", true), ("bo@example.com", false)] {
            assert_eq!(denied(rule, &[("Deal team", &[member]), ("Sales", &[])], &prompt("hi")), expected, "{rule}");
        }
    }
}

#[test]
fn not_in_means_in_none_of_them() {
    let rule = "match: {groups: {notIn: [a, b]}}";
    assert!(!denied(rule, &[("a", &[]), ("b", &["user_1"]), ("c", &["user_1"])], &prompt("hi")));
    assert!(denied(rule, &[("a", &[]), ("b", &[]), ("c", &["user_1"])], &prompt("hi")));
}

#[test]
fn in_doubt_an_exception_excuses_nobody() {
    let rule = format!("{CARDS}\nexcept: [{{match: {{groups: {{notIn: [Contractors]}}}}}}]");
    assert!(!denied(&rule, &[("Contractors", &[])], &prompt(CARD)));
    assert!(denied(&rule, &[("Other", &[])], &prompt(CARD)), "its members are not known");
    assert!(denied(&rule, &[("Contractors", &[])], &with(prompt(CARD), "/actor", Value::Null)), "there is no actor");
}

#[test]
fn a_rule_says_which_groups_it_needs() {
    let rule = "match: {groups: {in: [a]}, expression: \"actor.groups.exists(g, g in ['b', 'c'])\"}";
    let named = ["a", "b", "c"].map(|name| Dependency::Group(name.into()));
    assert_eq!(ValidationCache::default().dependencies(&spec(rule).into()), named);
    assert!(problems("match: {groups: {in: ['Deal*']}}").concat().contains("whole name"));
    assert!(
        problems("match: {expression: \"actor.groups.exists(g, g.startsWith('x'))\"}").concat().contains("whole name")
    );
}

#[test]
fn a_revision_waits_for_its_group_but_a_running_one_outlasts_an_outage() {
    let rules = [rule("a", 1, "match: {groups: {in: [a]}}")];
    let resolve = |answer: Result<(), SecretError>, previous: Option<&RulesPart>| {
        let (limits, available) = (RuleLimits::NONE, &|_: &Dependency| answer.clone());
        let input = RulesInput {
            namespace: "ns",
            allow_empty: true,
            limits,
            rules: &rules,
            secrets: &secrets,
            available,
            fits: &|_| true,
        };
        resolve_rules(&input, previous, &ValidationCache::default())
    };
    let waiting = resolve(Err(SecretError::Missing("not yet".into())), None).reports.remove(0);
    assert_eq!(
        (waiting.active_generation, waiting.problems[0].kind),
        (None, ProblemKind::Awaits(DependencyKind::Group))
    );
    let running = resolve(Ok(()), None).part;
    assert_eq!(resolve(Err(SecretError::Missing("down".into())), running.as_ref()).reports[0].problems, []);
}

#[test]
fn a_test_stands_in_for_groups_and_for_each_list() {
    let rule = "
match: {groups: {notIn: [Legal]}, emails: {inFrom: [staff, partners], notInFrom: board}}
tests:
  - {text: a, email: a@x.test, lists: {partners: [a@x.test]}, expect: Deny}
  - {text: a, email: a@x.test, lists: {staff: [a@x.test]}, groups: [legal], expect: Allow}
  - {text: a, email: a@x.test, lists: {staff: [a@x.test], board: [a@x.test]}, expect: Allow}
  - {text: a, email: a@x.test, terms: [a@x.test], lists: {board: []}, expect: Deny}
";
    assert_eq!(problems(rule), [""; 0]);
    assert!(problems(&rule.replace("{partners:", "{partner:")).concat().contains("did you mean \"partners\""));
}

#[test]
fn one_list_has_the_same_digest_by_itself_and_in_brackets() {
    let [alone, listed] = ["staff", "[staff]"].map(|name| spec(&format!("match: {{emails: {{inFrom: {name}}}}}")));
    assert_eq!(json!(alone)["match"]["emails"]["inFrom"], "staff");
    assert_eq!(digest([("a", &alone)]), digest([("a", &listed)]));
}
