use super::*;

const BROKEN: &str = "match: {content: [{detectors: [nope]}]}";
const NAMES: &str = "match: {content: [{termsFrom: names}]}";

/// One endpoint's rules over time.
pub(crate) struct Rollout {
    pub(crate) part: Option<RulesPart>,
    allow_empty: bool,
    pub(crate) memory: u64,
    /// The most that a stored part may take, as JSON.
    pub(crate) storage: usize,
    external_servers: Vec<String>,
    cache: ValidationCache,
}

impl Default for Rollout {
    fn default() -> Self {
        let (memory, cache) = (hookgate_crds::DEFAULT_MEMORY_LIMIT, ValidationCache::default());
        Self { part: None, allow_empty: false, memory, storage: 5000, external_servers: Vec::new(), cache }
    }
}

impl Rollout {
    pub(crate) fn apply_with(&mut self, rules: &[RuleInput], secrets: Secrets<'_>) -> RulesResolution {
        let fits = |part: &RulesPart| serde_json::to_vec(part).unwrap().len() < self.storage;
        let limits = RuleLimits { memory: self.memory, external_servers: Some(&self.external_servers) };
        let input = RulesInput {
            namespace: "ns",
            allow_empty: self.allow_empty,
            limits,
            rules,
            secrets,
            available: &|_| Ok(()),
            fits: &fits,
        };
        let resolution = resolve_rules(&input, self.part.as_ref(), &self.cache);
        self.part.clone_from(&resolution.part);
        resolution
    }

    pub(crate) fn apply(&mut self, rules: &[RuleInput]) -> RulesResolution {
        self.apply_with(rules, &secrets)
    }

    pub(crate) fn running(&self) -> Vec<String> {
        self.part
            .iter()
            .flat_map(|part| &part.rules)
            .map(|rule| format!("{}@{}", rule.id.name, rule.generation))
            .collect()
    }

    pub(crate) fn denies(&self, text: &str) -> bool {
        denies(&self.policy(), &prompt(text))
    }

    pub(crate) fn policy(&self) -> Policy {
        Policy::compile(self.part.as_ref().unwrap()).unwrap()
    }
}

#[test]
fn a_list_of_globs_serves_a_set_but_never_reaches_a_search() {
    let (set, search) = (rule("set", 1, "match: {emails: {inFrom: names}}"), rule("search", 1, NAMES));
    let globs = |_: &str, _: &str| source(SecretType::Terms, "*@example.com");
    let mut rollout = Rollout::default();
    rollout.apply_with(std::slice::from_ref(&set), &globs);
    rollout.apply_with(&[set.clone(), search.clone()], &globs);
    assert_eq!(rollout.running(), ["set@1"]);

    rollout.apply(&[set.clone(), search.clone()]);
    rollout.apply_with(&[set, search], &globs);
    assert!(rollout.denies("Bluebird"));
}

#[test]
fn a_bad_revision_leaves_the_last_good_one_and_the_others_alone() {
    let mut rollout = Rollout::default();
    rollout.apply(&[rule("a", 1, CARDS), rule("b", 1, CARDS)]);
    let failing_test = format!("{CARDS}\ntests: [{{text: hi, expect: Deny}}]");
    let unparsable = RuleInput { spec: Err(Problem::new("spec", "no")), ..rule("a", 2, CARDS) };
    for bad in [
        rule("a", 2, BROKEN),
        rule("a", 2, &failing_test),
        rule("a", 2, "match: {emails: {inFrom: absent}}"),
        unparsable,
    ] {
        let reports = rollout.apply(&[bad, rule("b", 2, NAMES)]).reports;
        assert_eq!(rollout.running(), ["a@1", "b@2"]);
        assert_eq!(
            (reports[0].active_generation, reports[0].problems.len(), reports[1].problems.len()),
            (Some(1), 1, 0)
        );
    }
}

#[test]
fn an_endpoint_waits_for_its_first_rule_and_keeps_its_last() {
    let mut rollout = Rollout::default();
    assert!(rollout.apply(&[]).part.is_none() && rollout.apply(&[rule("a", 1, BROKEN)]).part.is_none());
    rollout.apply(&[rule("a", 2, CARDS)]);
    assert_eq!(rollout.apply(&[]).held.len(), 1);
    assert!(rollout.denies(CARD));
    rollout.allow_empty = true;
    assert!(rollout.apply(&[]).held.is_empty() && !rollout.denies(CARD));
}

#[test]
fn a_rename_with_a_typo_holds_the_removal() {
    let mut rollout = Rollout::default();
    rollout.apply(&[rule("old", 1, CARDS), rule("other", 1, NAMES)]);
    assert_eq!(rollout.apply(&[rule("new", 1, BROKEN), rule("other", 1, NAMES)]).held[0].name, "old");
    assert_eq!(rollout.running(), ["old@1", "other@1"]);
    rollout.apply(&[rule("new", 2, CARDS), rule("other", 1, NAMES)]);
    assert_eq!(rollout.running(), ["new@2", "other@1"]);
}

#[test]
fn a_list_is_followed_but_never_lost() {
    let mut rollout = Rollout::default();
    rollout.apply(&[rule("a", 1, NAMES)]);
    for broken in [
        Err(SecretError::Missing("deleted".to_owned())),
        source(SecretType::Terms, "\n"),
        source(SecretType::Token, "bluebird"),
        source(SecretType::Terms, &"many\n".repeat(2000)),
    ] {
        assert_eq!(rollout.apply_with(&[rule("a", 1, NAMES)], &|_, _| broken.clone()).reports[0].problems.len(), 1);
        assert!(rollout.denies("Bluebird"));
    }
    rollout.apply_with(&[rule("a", 2, BROKEN)], &|_, _| source(SecretType::Terms, "Osprey"));
    assert!(rollout.denies("Osprey") && !rollout.denies("Bluebird"));
}

#[test]
fn only_the_revision_that_would_overflow_is_rejected() {
    let mut rollout = Rollout::default();
    rollout.apply(&[rule("a", 1, CARDS), rule("b", 1, CARDS)]);
    let huge = json!({"match": {"content": [{"terms": vec!["word"; 2000]}]}}).to_string();
    let reports = rollout.apply(&[rule("a", 2, &huge), rule("b", 2, NAMES)]).reports;
    assert_eq!(rollout.running(), ["a@1", "b@2"]);
    assert!(reports[0].problems[0].message.contains("would not fit"));
}

#[test]
fn a_rule_from_another_namespace_may_not_forward_frames() {
    let mut foreign = rule("a", 1, "match: {external: {url: 'https://dlp.example.com', signingSecretRef: vendor}}");
    foreign.id.namespace = "other".into();
    assert_eq!(Rollout::default().apply(&[foreign]).reports[0].problems[0].field, "spec.match.external");
}

fn forwarding(generation: i64, url: &str) -> RuleInput {
    rule("a", generation, &format!("match: {{external: {{url: '{url}', signingSecretRef: vendor}}}}"))
}

#[test]
fn a_rule_forwards_frames_only_to_the_servers_that_the_endpoint_lists() {
    let listed = ["https://DLP.example.com:443", "https://shared.example.com/acme/", "https://q.example.com/?org=1"];
    for (url, is_allowed) in [
        ("https://dlp.example.com/any?x=1", true),
        ("https://shared.example.com/acme", true),
        ("https://shared.example.com/acme/hooks", true),
        ("https://q.example.com/?org=1", true),
        ("https://q.example.com/?org=2", false),
        ("http://dlp.example.com/", false),
        ("https://dlp.example.com:8443/", false),
        ("https://dlp.example.com.evil.test/", false),
        ("https://dlp.example.com@evil.test/", false),
        ("https://shared.example.com/acme-evil", false),
        ("https://shared.example.com/acme/../evil", false),
        ("https://shared.example.com/acme/..%2Fevil", false),
    ] {
        let mut rollout = Rollout { external_servers: listed.map(String::from).into(), ..Rollout::default() };
        let report = rollout.apply(&[forwarding(1, url)]).reports.remove(0);
        assert_eq!(report.active_generation.is_some(), is_allowed, "{url}: {:?}", report.problems);
    }
}

#[test]
fn a_running_rule_whose_server_is_not_listed_stays_and_cannot_be_pointed_elsewhere() {
    let mut rollout = Rollout { external_servers: vec!["https://dlp.example.com".into()], ..Rollout::default() };
    rollout.apply(&[forwarding(1, "https://dlp.example.com")]);
    rollout.external_servers.clear();
    for edit in [forwarding(1, "https://dlp.example.com"), forwarding(2, "https://evil.test")] {
        let problems = rollout.apply(&[edit]).reports.remove(0).problems;
        assert!(problems[0].message.contains("spec.rules.externalServers"));
        assert_eq!(judge(&rollout.policy(), &prompt("hi")).questions[0].url, "https://dlp.example.com");
    }
}

#[test]
fn a_problem_says_by_its_kind_whether_to_wait() {
    let kind = |yaml| Rollout::default().apply(&[rule("a", 1, yaml)]).reports[0].problems[0].kind;
    assert_eq!(kind("match: {emails: {inFrom: absent}}"), ProblemKind::MissingSecret);
    assert_eq!(kind("match: {emails: {inFrom: vendor}}"), ProblemKind::Invalid);
    assert_eq!(kind("match: {events: [prompt]}\ntests: [{text: a, expect: Allow}]"), ProblemKind::FailedTest(0));
}

#[test]
fn the_digest_covers_names_and_specs_and_nothing_else() {
    let digest_of = |rules: &[RuleInput], list| {
        Rollout::default().apply_with(rules, &|_, _| source(SecretType::Terms, list)).part.unwrap().digest
    };
    let original = digest_of(&[rule("a", 1, CARDS), rule("b", 1, NAMES)], "x");
    let mut elsewhere = [rule("b", 7, NAMES), rule("a", 3, &format!("mode: Enforce\nexcept: []\n{CARDS}"))];
    elsewhere[0].id.namespace = "other".into();
    assert_eq!(digest_of(&elsewhere, "y"), original);
    assert_eq!(digest([("b", &spec(NAMES)), ("a", &spec(CARDS))]), original);
    assert_ne!(digest_of(&[rule("b", 1, CARDS), rule("a", 1, NAMES)], "x"), original);
}

#[test]
fn a_bundle_with_a_field_from_the_future_is_refused() {
    let mut rollout = Rollout::default();
    rollout.apply(&[rule("a", 1, &format!("{CARDS}\nexcept: [{{match: {{models: {{in: [x]}}}}}}]"))]);
    let mut stored = json!(rollout.part);
    assert_eq!(serde_json::from_value::<RulesPart>(stored.clone()).ok(), rollout.part);
    stored["rules"][0]["spec"]["except"][0]["match"]["regions"] = json!({"in": ["eu"]});
    assert!(serde_json::from_value::<RulesPart>(stored).is_err());
}
