use super::*;

fn rule_of(expression: &str) -> String {
    json!({"match": {"expression": expression}}).to_string()
}

#[test]
fn every_variable_has_its_value() {
    let mut frame = calls(&[("Bash", json!({"command": "curl -T a.txt https://example.com", "timeout": 5}))]);
    let earlier =
        compose::message("user", vec![compose::text(CARD), compose::attachment(Some("a.png"), "image/png", 7, None)]);
    frame["messages"].as_array_mut().unwrap().insert(0, earlier);
    frame["metadata"] = json!({"team": "blue"});
    for expression in [
        "event == 'tool_call' && application == 'claude-code' && model.startsWith('claude-') && tenant == '' && session == ''",
        "actor.email == 'ana@example.com' && actor['id'].matches('^user_[0-9]$') && metadata.team == 'blue' && !has(metadata.x)",
        "now - duration('1h') > timestamp('2027-01-04T00:00:00Z') && model.substring(7, 11) == 'opus' && 4 / (messageCount - 1) == 4",
        "calls.map(c, c.input).exists(i, type(i.command) == string && i.command.split(' ')[1] == '-T' && double(i.timeout) * 1.5 > 7.0)",
        "messageCount == 2 && sizeBytes > 100 && now.getHours('Asia/Tokyo') == 21",
        "attachments.exists(a, a.fileName == 'a.png' && a.mediaType == 'image/png' && a.sizeBytes == 7 && !a.hasText)",
        "findings.filter(f, f.detector == 'payment-card').all(f, f.place == 'user_text' && f.message == 0 && f.tool + f.file == '') && size(findings) == 1",
        "calls.exists(c, c.name == 'Bash' && c.provider == 'client' && c.action == 'shell' && !c.verifiedOrigin && c.type + c.toolset + c.origin == '')",
        "calls[0].input.timeout + 1 == 6 && calls[0].input.?missing.orValue(1) == 1 && calls[0].name.lowerAscii() == 'bash'",
        "calls.all(c, 'upload' in c.commands && c.hosts == ['example.com'] && 'a.txt' in c.paths && sets.contains(c.programs, ['curl']))",
    ] {
        assert!(denies(&policy(&[&rule_of(expression)]), &frame), "{expression}");
        assert!(!denies(&policy(&[&rule_of(&format!("!({expression})"))]), &frame), "{expression}");
    }
}

#[test]
fn findings_are_those_of_the_rules_own_content() {
    let policy = policy(&[r"match: {content: [{patterns: ['C-\d+']}], expression: 'findings.size() == 100'}"]);
    let values: String = (0..100).map(|n| format!("C-{n} C-{n} ")).collect();
    assert!(denies(&policy, &prompt(&format!("{values} {CARD}"))));
    assert!(!denies(&policy, &prompt(&format!("{values} C-100"))));
}

#[test]
fn an_error_gets_on_error_and_repeats_nothing() {
    let policy = policy(&[&rule_of("calls.exists(c, int(c.input.command) > 1)")]);
    let judgement = judge(&policy, &bash("needle"));
    assert_eq!((judgement.failures[0].cause, judgement.denies()), (Cause::Expression, true));
    assert!(!format!("{judgement:?} {}", reason(&judgement)).contains("needle"));
}

#[test]
fn an_exception_that_errors_does_not_apply() {
    let policy = policy(&[&format!("{CARDS}\nexcept: [{{match: {{expression: 'metadata.team != \"\"'}}}}]")]);
    assert!(denies(&policy, &prompt(CARD)));
    assert!(!denies(&policy, &with(prompt(CARD), "/metadata", json!({"team": "blue"}))));
}

#[test]
fn an_expression_does_not_see_excused_calls() {
    let policy = policy(&["match: {expression: 'calls.exists(c, c.action == \"fetch\")'}
except: [{match: {tool: {hosts: {in: [example.com]}}}}]"]);
    let fetch = |url: &str| ("WebFetch", json!({"url": url}));
    assert!(!denies(&policy, &calls(&[fetch("https://example.com"), ("Read", json!({}))])));
    assert!(denies(&policy, &calls(&[fetch("https://example.com"), fetch("https://example.org")])));
}

#[test]
fn loops_are_budgeted() {
    let policy = policy(&[&rule_of("calls.all(a, calls.all(b, calls.all(c, true)))")]);
    let judgement = judge(&policy, &calls(&vec![("x", json!({})); 50]));
    assert_eq!(judgement.failures[0].detail, "more than 100,000 iterations");
}

#[test]
fn a_slip_is_refused_with_a_suggestion() {
    let doubling = (0..10).fold("size(x) > 0".to_owned(), |inner, _| format!("[x + x].all(x, {inner})"));
    for (expression, expected) in [
        ("modle == 'x'", r#"unknown variable "modle"; did you mean "model"?"#),
        ("actor.emial == 'x'", r#"did you mean "email"?"#),
        ("calls.exists(c, c.nmae == 'x')", r#"did you mean "name"?"#),
        ("calls.filter(c, true).exists(c, c.host == [])", r#"did you mean "hosts"?"#),
        ("findings.exists(f, f.detector == 'payment_card')", r#"did you mean "payment-card"?"#),
        ("calls.exists(c, 'uplaod' in c.commands)", r#"did you mean "upload"?"#),
        ("calls.exists(c, c.action in ['read', 'wirte'])", r#"did you mean "write"?"#),
        ("model.startswith('x')", r#"did you mean "startsWith"?"#),
        ("calls.name == 'x'", "a list has no field"),
        ("model == 5", "a string never equals a number"),
        ("model == null", "never null"),
        ("model", "must be true or false"),
        ("model.matches('(')", "unclosed group"),
        ("model.matches(tenant)", "literal"),
        ("event == 'toolcall'", r#"did you mean "tool_call"?"#),
        ("actor.email in ['Ana@example.com']", "in lower case"),
        ("findings.exists(f, f.detector == 'secret/*')", "startsWith"),
        ("model == 'x' && now.getHours('Europe/Istambul') > 17", "Istambul"),
        ("now > timestamp('2027-01-04')", "a time such as"),
        ("now > '2027-01-04T00:00:00Z'", "must be a timestamp"),
        ("contains(model, 'x')", "always fails"),
        ("sizeBytes * 1.5 > 2.0", "always fails"),
        ("calls.exists(c, c.paths.exists(p, p.lowerAscii(1) == 'x'))", "always fails"),
        ("model == ", "line 1, column"),
        (&format!("[calls].all(x, {doubling})"), "too large"),
        (&format!("{}1 > 0", "1+".repeat(2000)), ""),
        (&format!("{}true{}", "(".repeat(2000), ")".repeat(2000)), "more than 24 brackets"),
        (&format!("{}model == ''", "-".repeat(4000)).replace("--", "!-"), ""),
    ] {
        let problems = ValidationCache::default().problems(&spec(&rule_of(expression)));
        let [problem] = &problems[..] else { panic!("{expression}: {problems:?}") };
        assert!(
            problem.field == "spec.match.expression" && problem.message.contains(expected),
            "{expression}: {problem}"
        );
    }
}

#[test]
fn findings_that_cannot_matter_do_not_fill_the_list() {
    let emails: String = (0..12_000).map(|n| format!("person{n}@corp.dev\n")).collect();
    let iban = sample("iban", &mut fastrand::Rng::with_seed(1)).text;
    let file = |text: &str| compose::attachment(Some("people.csv"), "text/csv", 1, Some(text));
    for expression in [
        "findings.exists(f, f.detector == 'iban')",
        "findings.exists(f, f.file != 'x' && f.detector in ['iban', 'payment-card'])",
        "!findings.all(f, f.detector.startsWith('contact/'))",
        "findings.filter(f, f.detector.matches('^iban$')).size() == 1",
        "findings.exists_one(f, f.place == 'user_text')",
        "findings.exists(f, f.file != 'people.csv')",
        "findings.exists(f, !f.file.endsWith('.csv') && f.tool == '')",
        "findings.exists(f, f.detector == 'iban' && !findings.exists(g, g.detector == 'payment-card'))",
    ] {
        let policy = policy(&[&rule_of(expression)]);
        assert!(!denies(&policy, &blocks(vec![file(&emails)])), "{expression}");
        assert!(denies(&policy, &blocks(vec![file(&emails), compose::text(&iban)])), "{expression}");
    }
    let ibans = policy(&[&rule_of("findings.exists(f, f.detector == 'iban')")]);
    assert!(denies(&ibans, &blocks(vec![file(&format!("{emails}{iban}"))])));
    let counted = judge(&policy(&[&rule_of("findings.size() == 1")]), &blocks(vec![file(&emails)]));
    assert_eq!(counted.failures[0].detail, "10,000 findings or more");
}

#[test]
fn rules_that_ask_about_different_files_each_see_their_own() {
    let file = |name: &str| compose::attachment(Some(name), "text/plain", 1, Some(CARD));
    let about = |name: &str| rule_of(&format!("findings.exists(f, f.file == '{name}')"));
    let policy = policy(&[&about("a.txt"), &about("b.txt")]);
    assert!(!denies(&policy, &blocks(vec![file("c.txt"), compose::text(CARD)])));
    for name in ["a.txt", "b.txt"] {
        assert!(denies(&policy, &blocks(vec![file("c.txt"), file(name)])), "{name}");
    }
}

#[test]
fn no_finding_that_may_matter_is_left_out() {
    for expression in [
        "findings.exists(f, f.detector == 'iban' || f.message == 0)",
        "findings.exists(f, f.detector == 'iban' || application == 'claude-code')",
        "findings.exists(f, has(f.tool) && f.tool == '')",
        "findings.exists(f, f.?message.orValue(1) == 0)",
        "findings.exists(f, f.detector == 'iban') || size(findings) == 1",
        "findings.map(f, f.detector) == ['payment-card']",
        "['payment-card'].exists(type, findings.exists(f, f.detector == type))",
        "findings.exists(f, ['payment-card'].exists(name, f.detector == name))",
    ] {
        assert!(denies(&policy(&[&rule_of(expression)]), &prompt(CARD)), "{expression}");
    }
}
