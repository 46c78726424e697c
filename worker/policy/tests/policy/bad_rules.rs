use super::*;

#[test]
fn a_rule_that_cannot_fire_is_refused_with_its_place() {
    for (yaml, field, hint) in [
        ("match: {}", "match", "at least one condition"),
        ("match: {content: [{minCount: 2}]}", "match.content[0]", "at least one of"),
        ("match: {content: [{detectors: [iban, payment-crad]}]}", "match.content[0].detectors[1]", "\"payment-card\""),
        ("match: {content: [{detectors: [secrets/*]}]}", "match.content[0].detectors[0]", "\"secret/*\""),
        ("match: {content: [{patterns: ['(a']}]}", "match.content[0].patterns[0]", ""),
        ("match: {content: [{patterns: ['(a{1000}){1000}']}]}", "match.content[0].patterns[0]", "large"),
        (
            "match: {content: [{terms: [a], ignore: {patterns: ['x*']}}]}",
            "match.content[0].ignore.patterns[0]",
            "empty",
        ),
        (
            "match: {content: [{terms: [a], ignore: {fingerprints: [abc]}}]}",
            "match.content[0].ignore.fingerprints[0]",
            "fp_",
        ),
        ("match: {schedule: {timeZone: Europe/Istambul, during: [{}]}}", "match.schedule.timeZone", "Europe/Istanbul"),
        ("match: {schedule: {timeZone: UTC, during: [{to: '25:00'}]}}", "match.schedule.during[0].to", "09:30"),
        ("match: {content: [{detectors: [credit-card]}]}", "match.content[0].detectors[0]", "\"payment-card\""),
        (r#"match: {content: [{patterns: ["\bID"]}]}"#, "match.content[0].patterns[0]", "single quotes"),
        ("match: {emails: {in: ['*@a.com', '@b.com']}}", "match.emails.in[1]", "whole domain"),
        ("match: {emails: {notIn: [a@a.com, b.com]}}", "match.emails.notIn[1]", "whole domain"),
        ("match: {tool: {hosts: {in: ['::1', 'https://a.com']}}}", "match.tool.hosts.in[1]", "host alone"),
        ("match: {tool: {hosts: {in: [a.com, 'a.com:8080']}}}", "match.tool.hosts.in[1]", "host alone"),
        ("match: {tool: {programs: {in: [git, git push]}}}", "match.tool.programs.in[1]", "name alone"),
        ("match: {tool: {origins: {in: ['https://a.com/', a.com/sse]}}}", "match.tool.origins.in[1]", "no path"),
        ("match: {tool: {paths: {in: ['{id}.txt', '*.{pem,key}']}}}", "match.tool.paths.in[1]", "each as an item"),
        ("match: {attachment: {mediaTypes: {in: ['image*', pdf]}}}", "match.attachment.mediaTypes.in[1]", "image/*"),
        ("match: {attachment: {fileNames: {in: [.env, .pdf]}}}", "match.attachment.fileNames.in[1]", "put a *"),
        ("match: {emails: {in: ['a@a.com, b@a.com']}}", "match.emails.in[0]", "each as an item"),
        ("match: {emails: {in: ['a@a.com ']}}", "match.emails.in[0]", "space"),
        ("match: {emails: {in: ['Ann <a@a.com>']}}", "match.emails.in[0]", "address alone"),
        (r"match: {emails: {in: ['.*@a\.com']}}", "match.emails.in[0]", "is a glob"),
        ("match: {emails: {in: [a@a.com], notIn: [a@a.com]}}", "match.emails", "never holds"),
        ("match: {tool: {names: {in: ['Read|Write']}}}", "match.tool.names.in[0]", "is a glob"),
        ("match: {tool: {names: {in: ['Search (beta)', 'Bash(rm:*)']}}}", "match.tool.names.in[1]", "name alone"),
        ("match: {tool: {hosts: {in: [.a.com]}}}", "match.tool.hosts.in[0]", "*.example.com"),
        ("match: {tool: {paths: {in: ['[id].tsx', '*.[ch]']}}}", "match.tool.paths.in[1]", "is a glob"),
        ("match: {tool: {paths: {in: ['!a']}}}", "match.tool.paths.in[0]", "notIn"),
        ("match: {tool: {input: {'a[0]': {in: [b]}}}}", "match.tool.input.a[0]", "no index"),
        ("match: {tool: {actions: [read], commands: [upload]}}", "match.tool.actions", "never holds"),
        ("match: {content: [{terms: [a], minCount: 2}]}", "match.content[0].minCount", "repeats count once"),
        ("match: {content: [{patterns: ['/a/b', '/a/i']}]}", "match.content[0].patterns[1]", "(?i)"),
        ("match: {events: [prompt], expression: 'size(calls) > 0'}", "match.events", "add tool_call"),
        ("match: {events: [prompt]}\ntests: [{text: '{sample:ibna}', expect: Deny}]", "tests[0]", "\"iban\""),
        ("match: {emails: {orMissing: true}}", "match.emails", "at least one of"),
        ("match: {applications: {in: [claude_code]}}", "match.applications.in[0]", "\"claude-code\""),
        ("match: {tool: {providers: {in: [third-party]}}}", "match.tool.providers.in[0]", "\"third_party\""),
        ("match: {attachment: {largerThan: huge}}", "match.attachment.largerThan", "10Mi"),
        ("match: {events: [prompt], tool: {actions: [read]}}", "match.events", "never holds"),
        (
            "match: {tool: {actions: [read]}, content: [{terms: [a], in: [user_text]}]}",
            "match.content[0].in",
            "never holds",
        ),
        ("match: {external: {url: 'https://a:b@x', signingSecretRef: s}}", "match.external.url", "password"),
        (
            "match: {external: {url: 'https://x', signingSecretRef: s, caBundle: LS0t}}",
            "match.external.caBundle",
            "PEM",
        ),
        ("match: {events: [prompt]}\nexcept: [{match: {}}]", "except[0].match", "at least one condition"),
        (
            "match: {events: [prompt]}\nexcept: [{match: {content: [{terms: [a]}]}}]",
            "except[0].match",
            "neither content",
        ),
        ("match: {events: [prompt]}\ndenyReason: 'No {findnig}'", "denyReason", "\"finding\""),
    ] {
        let problems = problems(yaml);
        let [problem] = &problems[..] else { panic!("{yaml}: {problems:?}") };
        assert!(problem.starts_with(&format!("spec.{field}: ")) && problem.contains(hint), "{yaml}: {problem}");
    }
}

#[test]
fn every_problem_is_reported() {
    assert_eq!(
        problems("match: {content: [{detectors: [x, y], patterns: ['(']}], expression: 'findings > nope'}").len(),
        4
    );
}

#[test]
fn tests_judge_the_rule_as_if_enforced_and_timeless() {
    let passing = format!(
        "mode: Shadow
enforcePercent: 0
match: {{content: [{{detectors: [payment-card], termsFrom: unread}}], emails: {{notInFrom: unread}}}}
except: [{{match: {{models: {{in: [old]}}}}, until: '2001-01-01T00:00:00Z'}}]
tests:
  - {{text: {CARD}, expect: Deny}}
  - {{text: {CARD}, model: old, expect: Allow}}
  - {{text: {CARD}, model: old, at: '{NOW}', expect: Deny}}
  - {{text: Bluebird, terms: [bluebird], expect: Deny}}
  - {{text: {CARD}, terms: [a@example.com], email: a@example.com, expect: Allow}}
  - {{toolCall: {{name: Bash, input: {{command: echo {CARD}}}}}, expect: Deny}}
  - {{frame: {{type: prompt, messages: []}}, application: cowork, expect: Allow}}"
    );
    assert_eq!(problems(&passing), [""; 0]);
}

#[test]
fn a_failing_test_says_why_without_its_text() {
    let failing = format!(
        "{CARDS}\ntests:
  - {{text: {CARD}, expect: Allow}}
  - {{name: visa, text: 4242 4242 4242 4242, expect: Deny}}
  - {{frame: {{type: prompt}}, expect: Deny}}"
    );
    assert_eq!(
        problems(&failing),
        [
            "spec.tests[0]: expected Allow, but the rule matches (payment-card)",
            "spec.tests[1]: \"visa\": expected Deny, but the value is a published example, which is no finding; use another",
            "spec.tests[2]: could not be judged: unreadable: no list of messages at byte 17",
        ]
    );
    let scheduled = problems("match: {schedule: {timeZone: UTC, during: [{}]}}\ntests: [{text: a, expect: Deny}]");
    assert!(scheduled[0].contains("needs `at`"), "{scheduled:?}");
}

#[test]
fn secrets_are_read_as_people_save_them() {
    let clean = read_secret(SecretType::Terms, "a\nÖz b".as_bytes()).unwrap();
    let utf16: Vec<u8> = "\u{feff}a\r\nÖz b\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in ["\u{feff}a\r\n\r\n Öz b \r\n".as_bytes(), "a\rÖz b".as_bytes(), &utf16] {
        assert_eq!(read_secret(SecretType::Terms, saved).as_ref(), Ok(&clean));
    }
    for pasted in ["\"a\",\n\"Öz b\"", "- a\n- 'Öz b'", "• a;\n* Öz b\t\n,,\n"] {
        assert_eq!(read_secret(SecretType::Terms, pasted.as_bytes()).as_ref(), Ok(&clean), "{pasted}");
    }
    for row in ["a, b, c\n", "a\tb\nc\td", "\"a\",\"b\"\nc", "a@x.example b@x.example"] {
        assert!(read_secret(SecretType::Terms, row.as_bytes()).unwrap_err().starts_with("line 1 seems"), "{row}");
    }
    assert!(read_secret(SecretType::Terms, b"Acme, Inc.").is_ok());
    assert!(read_secret(SecretType::Terms, b"\xd6z").unwrap_err().contains("UTF-8"));
    assert_eq!(read_secret(SecretType::Token, b"abc\n"), Ok(SecretValue::Token(Hidden("abc".into()))));
}

#[test]
fn a_test_can_ask_for_a_sample_of_any_detector() {
    let tests = DetectorId::all().map(|id| json!({"text": format!("See: {{sample:{}}}", id.name()), "expect": "Deny"}));
    let rule = json!({"match": {"content": [{"detectors": ["*"]}]}, "tests": tests.collect::<Vec<_>>()});
    assert_eq!(problems(&rule.to_string()), [""; 0]);
    let distinct = "match: {content: [{detectors: [iban], minCount: 2}]}
tests:
  - {text: '{sample:iban}', expect: Allow}
  - {toolCall: {name: pay, input: {from: '{sample:iban}', to: '{sample: iban}'}}, expect: Deny}";
    assert_eq!(problems(distinct), [""; 0]);
}
