use std::time::Instant;

use hookgate_crds::{Mode, Outcome, UnknownEvents};

use super::*;

const EXTERNAL: &str = "match: {external: {url: 'https://dlp.example.com', signingSecretRef: vendor}}";

fn under(settings: Settings, policy: &Policy, body: impl ToString) -> Judgement {
    policy.judge(body.to_string().as_bytes(), &context(&settings))
}

fn fail_open() -> Settings {
    Settings { on_error: Outcome::Allow, ..Settings::default() }
}

#[test]
fn what_cannot_be_read_gets_on_error() {
    let cards = policy(&[CARDS]);
    assert!(under(Settings::default(), &cards, "{").denies());
    let judgement = under(fail_open(), &cards, "{");
    assert_eq!((judgement.denies(), judgement.failures[0].cause), (false, Cause::Unreadable));
    assert!(cards.failed(Cause::Overload, &Settings::default()).denies());
}

#[test]
fn shadow_never_denies_errors_included() {
    let shadow_endpoint = Settings { mode: Mode::Shadow, ..Settings::default() };
    for (settings, policy) in
        [(shadow_endpoint, policy(&[CARDS])), (Settings::default(), policy(&[&format!("mode: Shadow\n{CARDS}")]))]
    {
        let judgements = [
            under(settings.clone(), &policy, prompt(CARD)),
            under(settings.clone(), &policy, "{"),
            policy.failed(Cause::Panic, &settings),
        ];
        assert!(judgements.iter().all(|judgement| !judgement.denies() && judgement.would_deny()));
    }
    assert!(!policy(&[]).failed(Cause::Overload, &Settings::default()).denies(), "an archiver always allows");
}

#[test]
fn a_definite_match_wins_over_an_error() {
    let policy = policy(&["match: {expression: 'metadata.absent == \"\"'}", CARDS]);
    assert!(reason(&under(fail_open(), &policy, prompt(CARD))).contains("rule-1"));
    assert!(reason(&under(Settings::default(), &policy, prompt(CARD))).contains("rule-1"));
    let whole = frame("prompt", vec![user(CARD), user("cut short")]).to_string();
    assert!(under(fail_open(), &policy, &whole[..whole.find("short").unwrap()]).denies());
}

#[test]
fn a_passed_deadline_stops_the_scan_but_keeps_what_was_found() {
    let (policy, settings) = (policy(&[CARDS]), fail_open());
    let context = Context { deadline: Some(Instant::now()), ..context(&settings) };
    let filler = user(&"word ".repeat(100_000));
    for (messages, expected) in [(vec![user(CARD), filler.clone()], true), (vec![filler, user(CARD)], false)] {
        let judgement = policy.judge(frame("prompt", messages).to_string().as_bytes(), &context);
        assert_eq!((judgement.denies(), judgement.failures[0].cause), (expected, Cause::Deadline));
    }
}

#[test]
fn too_many_attachments_are_an_error_and_not_a_skip() {
    let many = blocks(vec![json!({"type": "attachment"}); 20_002]);
    assert_eq!(judge(&policy(&["match: {attachment: {hasText: true}}"]), &many).failures[0].cause, Cause::Overload);
}

#[test]
fn an_unknown_event_is_recorded_and_allowed_unless_judged() {
    let policy = policy(&[CARDS]);
    for frame in [with(prompt(CARD), "/type", "response"), json!({"type": "response", "output": [CARD]})] {
        let judgement = judge(&policy, &frame);
        assert_eq!((judgement.denies(), judgement.matches[0].effect), (false, Effect::Shadow));
        assert!(
            under(Settings { unknown_events: UnknownEvents::Judge, ..Settings::default() }, &policy, frame).denies()
        );
    }
}

#[test]
fn another_server_is_asked_only_if_it_can_change_the_verdict() {
    let enforced = policy(&[EXTERNAL, CARDS]);
    assert!(judge(&enforced, &prompt(CARD)).questions.is_empty());
    assert!(judge(&enforced, &prompt("hi")).questions[0].blocking);
    assert!(!judge(&policy(&[&format!("mode: Shadow\n{EXTERNAL}")]), &prompt("hi")).questions[0].blocking);
}

#[test]
fn another_servers_answer_decides() {
    let answered = |rule: &str, answer| {
        let mut judgement = judge(&policy(&[rule]), &prompt("hi"));
        let question = judgement.questions.remove(0);
        judgement.answer(question, answer);
        judgement
    };
    let deny = Verdict::Deny { deny_reason: Some("No\u{1b}[2Jthanks.".into()), reference_id: None };
    assert_eq!(reason(&answered(EXTERNAL, Ok(deny.clone()))), "No [2Jthanks. (ref: hg-1)");
    assert!(!answered(&format!("mode: Shadow\n{EXTERNAL}"), Ok(deny)).denies());
    assert!(!answered(EXTERNAL, Ok(Verdict::Allow)).denies());
    assert!(answered(EXTERNAL, Err(Cause::External)).denies());
    assert!(!answered(&EXTERNAL.replace("vendor", "vendor, onError: Allow"), Err(Cause::External)).denies());
}

/// The first command, many harmless ones, and the last.
fn many_calls(first: &str, harmless: usize, last: &str) -> String {
    let commands = [first].into_iter().chain(std::iter::repeat_n("ls", harmless)).chain([last]);
    calls(&commands.map(|command| ("Bash", json!({"command": command}))).collect::<Vec<_>>()).to_string()
}

#[test]
fn calls_past_the_deadline_or_the_limit_are_an_error_that_keeps_what_was_found() {
    let (deletes, settings) = (policy(&["match: {tool: {commands: [delete-files]}}"]), fail_open());
    let only_ls = policy(&["match: {tool: {names: {in: [Bash]}}}\nexcept: [{match: {tool: {programs: {in: [ls]}}}}]"]);
    for (deadline, harmless, cause) in [(Some(Instant::now()), 50, Cause::Deadline), (None, 1000, Cause::Overload)] {
        let context = Context { deadline, ..context(&settings) };
        for (policy, first, last, expected) in
            [(&deletes, "rm -rf ~", "ls", true), (&deletes, "ls", "rm -rf ~", false), (&only_ls, "ls", "ls", false)]
        {
            let judgement = policy.judge(many_calls(first, harmless, last).as_bytes(), &context);
            assert_eq!((judgement.denies(), judgement.failures[0].cause), (expected, cause));
        }
    }
    let late = Context { deadline: Some(Instant::now()), ..context(&settings) };
    assert!(deletes.judge(many_calls("ls", 1, "rm -rf ~").as_bytes(), &late).denies());
}

#[test]
fn what_short_commands_expand_to_is_bounded() {
    let command = format!("cd {}; cat {}", "a".repeat(500), "{0,1}".repeat(7));
    let frame = calls(&vec![("Bash", json!({"command": command})); 600]);
    assert_eq!(judge(&policy(&["match: {tool: {paths: {in: [.env]}}}"]), &frame).failures[0].cause, Cause::Overload);
}

#[test]
fn finding_the_files_of_calls_heeds_the_deadline() {
    let settings = fail_open();
    let late = Context { deadline: Some(Instant::now()), ..context(&settings) };
    let body = many_calls(&format!("echo {CARD}"), 0, "ls");
    assert_eq!(policy(&[CARDS]).judge(body.as_bytes(), &late).failures[0].cause, Cause::Deadline);
}

#[test]
fn a_late_expression_builds_no_list() {
    let settings = fail_open();
    let late = Context { deadline: Some(Instant::now()), ..context(&settings) };
    let judgement = policy(&["match: {expression: 'size(calls) > 5'}"]).judge(bash("ls").to_string().as_bytes(), &late);
    assert_eq!((judgement.failures[0].cause, &*judgement.failures[0].detail), (Cause::Deadline, "the deadline passed"));
}

#[test]
fn what_was_not_read_of_a_command_gets_on_error_from_the_rules_that_ask_what_it_does() {
    const DELETES: &str = "match: {tool: {commands: [delete-files]}}";
    let except = |conditions: &str| format!("{DELETES}\nexcept: [{{match: {conditions}}}]");
    for (rule, fails) in [
        (DELETES.to_owned(), true),
        ("match: {expression: 'calls.exists(c, \"/etc\" in c.paths)'}".to_owned(), true),
        (except("{tool: {programs: {in: ['*']}}}"), true),
        (except("{expression: 'calls.all(c, !(\"curl\" in c.programs))'}"), true),
        (except("{tool: {names: {in: [Bash]}}}"), false),
        (except("{emails: {in: [ana@example.com]}}"), false),
        ("match: {tool: {names: {in: [Other]}, commands: [delete-files]}}".to_owned(), false),
        ("match: {tool: {actions: [fetch]}}".to_owned(), false),
        (CARDS.to_owned(), false),
    ] {
        let (policy, frame) = (policy(&[&rule]), bash(&unread("ls")));
        let judgement = judge(&policy, &frame);
        let failed: Vec<_> = judgement.failures.iter().filter_map(Failure::rule).collect();
        assert_eq!((judgement.denies(), failed.len()), (fails, usize::from(fails)), "{rule}");
        assert!(!under(fail_open(), &policy, frame).denies(), "{rule}");
    }
    assert!(under(fail_open(), &policy(&[DELETES]), bash(&unread("rm -rf ~"))).denies(), "what was read still counts");
}
