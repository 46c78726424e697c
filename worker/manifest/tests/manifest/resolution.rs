//! Endpoints, SecretRefs and digests, with and without the things that stay out of Git.

use hookgate_manifest::{Manifests, RuleHistory, Source};

use crate::{RULE, check, problems, resource};

fn endpoint(name: &str, rest: &str) -> String {
    resource("HookEndpoint", name, &format!("{{signingSecretRef: signing, {rest}}}"))
}

fn secret_ref(name: &str, kind: &str) -> String {
    resource("SecretRef", name, &format!("{{type: {kind}, secret: {{name: {name}, key: k}}}}"))
}

fn listed_rule() -> String {
    resource("PolicyRule", "listed, labels: {tier: strict}", "{match: {content: [{termsFrom: names}]}}")
}

fn parse(text: &str) -> Manifests {
    Manifests::parse(&[Source::new("rules.yaml", text)]).unwrap()
}

#[test]
fn secrets_may_be_elsewhere_and_so_may_a_whole_kind() {
    let whole =
        [endpoint("e", ""), secret_ref("signing", "SigningSecret"), secret_ref("names", "Terms"), listed_rule()];
    assert_eq!(problems(&whole.concat()), "");
    for (part, expected) in [(listed_rule(), "SecretRef names is not"), (endpoint("e", ""), "no PolicyRule")] {
        let problems = problems(&part);
        assert!(problems.contains(expected) && !problems.contains("Error"), "{problems}");
    }
    assert_eq!(check(&listed_rule()).policy_digest, check(&whole.concat()).policy_digest);

    let misspelt = problems(&(listed_rule() + &secret_ref("name", "Terms")));
    assert!(misspelt.starts_with("Error") && misspelt.contains(r#"did you mean "name""#), "{misspelt}");
    let unselected = problems(&(endpoint("e", "rules: {selector: {matchLabels: {tier: lax}}}") + &whole[1..].concat()));
    assert!(unselected.starts_with("Error") && unselected.contains("no PolicyRule"), "{unselected}");
}

#[test]
fn each_endpoint_has_the_digest_of_what_it_selects() {
    let strict = endpoint("strict", "rules: {selector: {matchLabels: {tier: strict}}}");
    let report = check(&format!("{RULE}{}{}{strict}", listed_rule(), endpoint("all", "")));
    let digests: Vec<_> = report.endpoints.iter().map(|endpoint| endpoint.policy_digest.clone().unwrap()).collect();
    let alone = [RULE.to_owned() + &listed_rule(), listed_rule()].map(|text| check(&text).policy_digest.unwrap());
    assert_eq!((digests, report.policy_digest), (alone.to_vec(), None));
    assert_ne!(alone[0], alone[1]);

    let served = parse(RULE).server().unwrap().resolve(None, &mut RuleHistory::default()).0.unwrap();
    assert_eq!(check(RULE).policy_digest, Some(served.digest));
}

#[test]
fn another_namespace_is_selected_by_its_labels() {
    let selecting = endpoint("e, namespace: hooks", "rules: {namespaceSelector: {matchLabels: {team: a}}}");
    let rule = resource("PolicyRule", "r, namespace: other", "{match: {events: [prompt]}}");
    let namespace = "---\n{apiVersion: v1, kind: Namespace, metadata: {name: other, labels: {team: a}}}\n";
    assert_eq!(check(&format!("{selecting}{rule}{namespace}")).endpoints[0].enforced, 1);
    assert!(problems(&format!("{selecting}{rule}")).contains("no HookEndpoint among the files selects this rule"));
}

#[test]
fn offline_a_rule_runs_with_its_list_or_not_at_all() {
    let text = format!("{RULE}{}{}", listed_rule(), secret_ref("names", "Terms"));
    let without = parse(&text).offline().unwrap();
    assert_eq!((without.rules.rules.len(), without.left_out.len()), (1, 1));

    let text = text + "---\n{apiVersion: v1, kind: Secret, metadata: {name: names}, data: {k: Qmx1ZWJpcmQK}}\n";
    let with = parse(&text).offline().unwrap();
    assert_eq!((with.rules.rules.len(), with.left_out.len(), with.digest), (2, 0, without.digest));
    assert!(problems(&text).contains("the operator needs the label"));
}

#[test]
fn an_ended_exception_is_a_warning() {
    let rule = |year| {
        let except = format!("[{{match: {{events: [prompt]}}, until: '{year}-01-01T00:00:00Z'}}]");
        resource("PolicyRule", "r", &format!("{{match: {{models: {{in: [a]}}}}, except: {except}}}"))
    };
    assert!(problems(&rule(2020)).starts_with("Warning"));
    assert_eq!(problems(&rule(2999)), "");
}

#[test]
fn a_secret_holds_one_mebibyte_over_all_its_keys() {
    let with_padding = |bytes: usize| {
        let metadata = "{name: names, labels: {hookgate.dev/secret: 'true'}}";
        let data = format!("data: {{k: Qmx1ZWJpcmQK}}, stringData: {{other: {}}}", "x".repeat(bytes));
        let secret = format!("---\n{{apiVersion: v1, kind: Secret, metadata: {metadata}, {data}}}\n");
        problems(&(listed_rule() + &secret_ref("names", "Terms") + &secret))
    };
    let room = (1 << 20) - "Bluebird\n".len();
    assert!(!with_padding(room).contains("Error"));
    assert!(with_padding(room + 1).contains("Secret names: its values are larger than the 1 MiB"));
}

#[test]
fn rules_must_fit_the_memory_of_the_endpoints_pods() {
    let rule = resource("PolicyRule", "r", r"{match: {content: [{patterns: ['(\w{1,100}\s){1,44}']}]}}");
    let with_resources = |resources: &str| {
        let endpoint = endpoint("e", &format!("pod: {{resources: {resources}}}"));
        problems(&(endpoint + &secret_ref("signing", "SigningSecret") + &rule))
    };
    assert_eq!(with_resources("{requests: {memory: 16Mi}}"), "");
    assert!(with_resources("{limits: {memory: 16Mi}}").contains("may have 2 MiB"));

    let manifests = parse(&rule);
    let (rules, problems) =
        manifests.server().unwrap().with_memory_limit(16 << 20).resolve(None, &mut RuleHistory::default());
    assert!(rules.is_none() && problems[0].is_error());
}

#[test]
fn only_an_endpoint_restricts_external_servers() {
    let external = "{match: {external: {url: 'https://dlp.example.com/hooks', signingSecretRef: signing}}}";
    let rule = resource("PolicyRule", "r", external) + &secret_ref("signing", "SigningSecret");
    let listing = |servers: &str| problems(&(endpoint("e", &format!("rules: {{externalServers: {servers}}}")) + &rule));
    assert_eq!(problems(&rule), "");
    assert_eq!(listing("['https://dlp.example.com']"), "");
    assert!(listing("[]").contains("does not allow this server"));
    assert!(listing("['https://*.example.com']").contains("no wildcards"));
}

#[test]
fn an_exception_is_checked_against_its_rule_and_endpoint_until_it_has_expired() {
    let exception = |rule: &str, days: i64| {
        let until = jiff::Timestamp::now() + jiff::SignedDuration::from_hours(24 * days);
        let spec = format!("{{rules: [{rule}], match: {{models: {{in: [m]}}}}, until: '{until}', reason: why}}");
        resource("PolicyException", "e", &spec)
    };
    let refusing = format!("{RULE}  allowExceptions: false\n");
    let patient =
        RULE.to_owned() + &endpoint("e", "exceptions: {maxDuration: 365d}") + &secret_ref("signing", "SigningSecret");
    for fine in [
        RULE.to_owned() + &exception("a", 89),
        refusing.clone() + &exception("a", -1),
        exception("b", -1),
        patient + &exception("a", 91),
    ] {
        assert_eq!(problems(&fine), "");
    }
    for (text, expected) in [
        (RULE.to_owned() + &exception("a", 91), "exceptions.maxDuration is 90d"),
        (refusing + &exception("a", 1), "allowExceptions: false"),
        (RULE.to_owned() + &exception("b", 1), "no PolicyRule b"),
        (exception("a", 1).replace("match: {models: {in: [m]}}, ", ""), "give fingerprints, match, or both"),
        (exception("a", 1).replace("models: {in: [m]}", "expression: 'true'"), "expression"),
    ] {
        assert!(problems(&text).contains(expected), "{}", problems(&text));
    }
    assert_eq!(check(&(RULE.to_owned() + &exception("a", 1))).policy_digest, check(RULE).policy_digest);
    let kyverno = "---\n{apiVersion: kyverno.io/v2, kind: PolicyException, metadata: {name: theirs}, spec: {}}\n";
    assert_eq!(problems(&format!("{RULE}{kyverno}")), "");
}

#[test]
fn offline_a_rule_is_left_out_without_its_group_or_its_index() {
    let index = resource("DataIndex", "customers", "{url: 'file:///customers.hgx', keyRef: key}");
    let by_index = resource("PolicyRule", "rows", "{match: {content: [{records: {from: customers}}]}}");
    let by_group = resource("PolicyRule", "team", "{match: {groups: {in: [Sales]}}}");
    let text = format!("{RULE}{index}{by_index}{by_group}{}", secret_ref("key", "Token"));
    let without = parse(&text).offline().unwrap();
    assert_eq!((without.rules.rules.len(), without.left_out.len()), (1, 2));

    let text = text
        + &format!(
            "---\n{{apiVersion: v1, kind: Secret, metadata: {{name: key}}, stringData: {{k: {}}}}}\n",
            "k".repeat(16)
        );
    let part = hookgate_bundle::GroupsPart { groups: [("sales".to_owned(), Default::default())].into() };
    let with = parse(&text).offline_with(&hookgate_policy::Groups::new(&part)).unwrap();
    assert_eq!((with.rules.rules.len(), with.settings.indexes.len()), (3, 1));
}

#[test]
fn an_endpoint_must_have_what_its_rules_depend_on() {
    for (conditions, field) in [
        ("after: [{outsideContent: true}]", "database: {urlRef: token}"),
        ("groups: {in: [Sales]}", "anthropic: {apiKeyRef: token}"),
    ] {
        let rule = resource("PolicyRule", "r", &format!("{{match: {{{conditions}}}}}"));
        let rest = [rule.clone(), secret_ref("signing", "SigningSecret"), secret_ref("token", "Token")].concat();
        assert!(problems(&(endpoint("e", "") + &rest)).contains("the HookEndpoint has no spec."), "{conditions}");
        assert_eq!(problems(&(endpoint("e", field) + &rest)), "");
        assert_eq!(problems(&rule), "", "the endpoint may be elsewhere");
    }
}
