use super::*;

fn entry(entry: &str) -> Policy {
    policy(&[&format!("match: {{content: [{entry}]}}")])
}

#[test]
fn the_whole_transcript_is_judged() {
    let policy = policy(&[CARDS]);
    assert!(denies(&policy, &frame("prompt", vec![user(CARD), user("never mind")])));
    assert!(!denies(&policy, &prompt("order 4539148803436468")));
}

#[test]
fn each_place_is_its_own() {
    let places = [
        ("user_text", user(CARD)),
        ("assistant_text", compose::message("assistant", vec![compose::text(CARD)])),
        ("attachment", compose::message("user", vec![compose::attachment(None, "text/plain", 1, Some(CARD))])),
        ("attachment", compose::message("user", vec![compose::attachment(Some(CARD), "image/png", 1, None)])),
        (
            "tool_use",
            compose::message(
                "assistant",
                vec![compose::tool_use("1", "x", json!({"a": [{"n": 4539148803436467_u64}]}), None)],
            ),
        ),
        ("tool_result", compose::message("user", vec![compose::tool_result("1", "x", CARD)])),
        ("other", compose::message("system", vec![compose::text(CARD)])),
        ("other", compose::message("user", vec![json!({"type": "voice", "words": [CARD]})])),
    ];
    for (wanted, _) in &places {
        let policy = entry(&format!("{{detectors: [payment-card], in: [{wanted}]}}"));
        for (place, message) in &places {
            assert_eq!(
                denies(&policy, &frame("prompt", vec![message.clone()])),
                place == wanted,
                "{wanted}: {message}"
            );
        }
    }
}

#[test]
fn entries_must_all_hold_and_their_parts_are_alternatives() {
    let policy = entry(r"{termsFrom: names, terms: [Osprey]}, {patterns: ['Q[1-4]-\d{4}']}");
    for name in ["bluebird", "RED KITE", "osprey"] {
        assert!(denies(&policy, &frame("prompt", vec![user(name), user("in Q3-2027")])), "{name}");
    }
    assert!(!denies(&policy, &prompt("bluebird")));
    assert!(!denies(&policy, &prompt("Q3-2027")));
}

#[test]
fn a_value_that_several_matchers_find_counts_once() {
    let both = r"detectors: [payment-card], patterns: ['\d{4}( \d{4}){3}', '6467'], minCount: 2";
    for per in ["Block", "Conversation"] {
        let policy = entry(&format!("{{{both}, per: {per}}}"));
        assert!(!denies(&policy, &frame("prompt", vec![user(&format!("{CARD}, again {CARD}")), user(CARD)])));
        assert!(denies(&policy, &prompt(&format!("{CARD} and ticket 1234 5678 1234 5678"))));
    }
}

#[test]
fn overlapping_findings_count_the_same_whatever_other_rules_there_are() {
    let two_cards = prompt(&format!("pay {CARD} or 4556 7382 9104 6576"));
    for matchers in
        [r"detectors: [payment-card], patterns: ['\d{4}', 'pay .*']", r"patterns: ['\d{4}', '\d{4}( \d{4}){3}']"]
    {
        for other in ["terms: [unused]", r"patterns: ['\d{4}']", "patterns: ['pay .*']"] {
            let never = format!("match: {{models: {{in: [none]}}, content: [{{{other}}}]}}");
            let counting = |count| format!("match: {{content: [{{{matchers}, minCount: {count}}}]}}");
            let denied = [2, 3].map(|count| denies(&policy(&[&never, &counting(count)]), &two_cards));
            assert_eq!(denied, [true, false], "{matchers} beside {other}");
        }
    }
}

#[test]
fn distinct_values_are_counted_per_block_or_conversation() {
    let [block, conversation] =
        ["Block", "Conversation"].map(|per| entry(&format!(r"{{patterns: ['C-\d+'], minCount: 3, per: {per}}}")));
    let spread = frame("prompt", vec![user("C-1 C-2"), user("C-2 C-3")]);
    assert!(!denies(&block, &spread) && denies(&conversation, &spread));
    assert!(denies(&block, &prompt("C-1 C-2 C-3")));
    assert!(!denies(&conversation, &frame("prompt", vec![user("C-1 C-2 C-1 C-2"); 100])));
}

#[test]
fn a_large_count_is_reached_exactly() {
    let policy = entry(r"{patterns: ['C-\d+'], minCount: 500, per: Conversation}");
    let values = |count| {
        let both = |n| [user(&format!("C-{n}")), compose::message("assistant", vec![compose::text(&format!("C-{n}"))])];
        frame("prompt", (0..count).flat_map(both).collect())
    };
    assert!(!denies(&policy, &values(499)) && denies(&policy, &values(500)));
}

#[test]
fn the_actors_own_address_never_counts() {
    for policy in [r"{detectors: [contact/email], examples: true}", r"{patterns: ['\w+@[\w.]+']}"].map(entry) {
        assert!(!denies(&policy, &prompt("<system-reminder>ana@example.COM</system-reminder>")));
        assert!(denies(&policy, &prompt("<system-reminder>bo@example.com</system-reminder>")));
    }
}

#[test]
fn near_counts_characters_within_a_block() {
    let policy = entry(r"{patterns: ['\d{3}'], near: {terms: [revenue], within: 5}}");
    for (text, expected) in [
        ("revenue 語語語 123", true),
        ("123 ... Revenue", true),
        ("revenue 語語語語 123", false),
        ("123 .... revenue", false),
    ] {
        assert_eq!(denies(&policy, &prompt(text)), expected, "{text}");
    }
    assert!(!denies(&policy, &blocks(vec![compose::text("revenue"), compose::text("123")])));
}

#[test]
fn examples_count_only_when_asked() {
    let test_card = prompt("4242 4242 4242 4242");
    assert!(!denies(&policy(&[CARDS]), &test_card));
    assert!(denies(&entry("{detectors: [payment-card], examples: true}"), &test_card));
}

#[test]
fn ignored_patterns_and_fingerprints_cover_only_their_value() {
    let fingerprint = judge(&policy(&[CARDS]), &prompt(CARD)).matches[0].evidence[0].fingerprint.unwrap();
    let other = sample("payment-card", &mut fastrand::Rng::with_seed(1)).text;
    for ignore in ["patterns: ['^45391488']".to_owned(), format!("fingerprints: [{fingerprint}]")] {
        let policy = entry(&format!("{{detectors: [payment-card], ignore: {{{ignore}}}}}"));
        assert!(!denies(&policy, &prompt(&CARD.replace(' ', "-"))), "{ignore}");
        assert!(denies(&policy, &prompt(&format!("{CARD} and {other}"))), "{ignore}");
    }
}

#[test]
fn fingerprints_depend_on_the_key_and_never_change() {
    let fingerprint = |key: &str| {
        let settings = Settings { fingerprint_key: Hidden(key.into()), ..Settings::default() };
        policy(&[CARDS]).scan(CARD, None, &settings, None)[0].fingerprint.to_string()
    };
    let key = blake3::derive_key("hookgate.dev fingerprint v1", b"one");
    assert_eq!(fingerprint("one"), format!("fp_{}", &blake3::keyed_hash(&key, b"4539148803436467").to_hex()[..32]));
    assert_ne!(fingerprint("one"), fingerprint("two"));
}

#[test]
fn ignored_paths_follow_a_call_to_its_result() {
    let policy = entry("{detectors: [payment-card], ignore: {paths: ['fixtures/**']}}");
    let read = |path| frame("prompt", read_file("1", path, &format!("7\tfirst\n8\t{CARD}")));
    assert!(!denies(&policy, &read("/app/fixtures/cards.txt")));
    assert!(!denies(&policy, &calls(&[("Write", json!({"file_path": "fixtures/a", "content": CARD}))])));
    let judgement = judge(&policy, &read("/app/fixtures/../cards.txt"));
    let location = &judgement.matches[0].evidence[0].location;
    assert_eq!((location.file.as_deref(), location.line, location.message), (Some("/app/cards.txt"), Some(8), 1));
    assert!(denies(&policy, &bash(&format!("cat fixtures/a; echo {CARD}"))));
    let output_of = |command: &str| {
        let call = compose::tool_use("1", "Bash", json!({"command": command}), None);
        let result = compose::tool_result("1", "Bash", CARD);
        frame("prompt", vec![compose::message("assistant", vec![call]), compose::message("user", vec![result])])
    };
    assert!(!denies(&policy, &output_of("head fixtures/a")));
    assert!(denies(&policy, &output_of("python fixtures/export.py")), "a script's output is not its file");
}

#[test]
fn scan_tells_examples_and_ignored_values_apart() {
    let policy = entry("{detectors: [payment-card], ignore: {paths: ['*.md']}}");
    let dispositions = |path| {
        let findings = policy.scan(&format!("4242 4242 4242 4242\n{CARD}"), Some(path), &Settings::default(), None);
        findings.iter().map(|finding| (finding.line, finding.disposition)).collect::<Vec<_>>()
    };
    assert_eq!(dispositions("a.txt"), [(1, Disposition::Example), (2, Disposition::Counts)]);
    assert_eq!(dispositions("a.md"), [(1, Disposition::Example), (2, Disposition::Ignored)]);
}

#[test]
fn a_field_that_frames_do_not_have_yet_is_searched_and_leaves_calls_pending() {
    let extended = |mut frame: Value, text: &str| {
        frame["context"] = json!({"notes": [text]});
        frame
    };
    let cards = policy(&[&format!("{CARDS}\nexcept: [{{match: {{tool: {{names: {{in: [Bash]}}}}}}}}]")]);
    assert!(reason(&judge(&cards, &extended(prompt("hello"), CARD))).contains("in this request"));
    assert!(denies(&cards, &extended(bash("ls"), CARD)));
    assert!(!denies(&cards, &extended(bash(&format!("pay {CARD}")), "hello")));
}

#[test]
fn a_chosen_password_is_an_example_in_a_test_file_and_when_claude_wrote_it() {
    let policy = entry("{detectors: [secret/*]}");
    let line = format!("password = 'Harbor{}!'", fastrand::Rng::with_seed(1).u32(1970..2000));
    let said_by = |role| frame("prompt", vec![compose::message(role, vec![compose::text(&line)]), user("go on")]);
    assert!(denies(&policy, &said_by("user")));
    assert!(!denies(&policy, &said_by("assistant")));
    for (file, counts) in [("src/settings.py", true), ("tests/login.py", false)] {
        let call = compose::tool_use("1", "Read", json!({"file_path": file}), None);
        let result = compose::message("user", vec![compose::tool_result("1", "Read", &line)]);
        let read = frame("prompt", vec![compose::message("assistant", vec![call]), result]);
        assert_eq!(denies(&policy, &read), counts, "{file}");
        let attached = compose::message("user", vec![compose::attachment(Some(file), "text/plain", 1, Some(&line))]);
        assert_eq!(denies(&policy, &frame("prompt", vec![attached])), counts, "{file}");
        let scanned = policy.scan(&line, Some(file), &Settings::default(), None);
        assert_eq!(scanned[0].disposition == Disposition::Counts, counts, "{file}");
    }
}
