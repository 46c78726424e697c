//! Lists from Secrets: how they are typed, and what an empty one means.

use super::{rollout::Rollout, *};

fn terms(text: &str) -> Result<Vec<String>, String> {
    match read_secret(SecretType::Terms, text.as_bytes())? {
        SecretValue::Terms(terms) => Ok(terms.0.to_vec()),
        other => panic!("{other:?}"),
    }
}

#[test]
fn what_only_decorates_a_term_is_dropped() {
    for typed in [
        "1. Project Falcon",
        "12) Project Falcon",
        "(3)\tProject Falcon",
        "1.2. \"Project Falcon\",",
        "Project Falcon # Q3",
        "Project Falcon\t# Q3, Legal",
        "Project Falcon // Q3",
        "\"Project Falcon\" # the \"big\" one",
        "# Code names\n## Q3\nProject Falcon",
        "| Project Falcon |",
        "| Name |\n|:---|\n| Project Falcon |",
        ",Project Falcon,,",
        "- [x] Project Falcon",
        "– “Project Falcon”",
        "+ `Project Falcon`",
        "* **Project Falcon**",
        "__Project Falcon__",
    ] {
        assert_eq!(terms(typed), Ok(vec!["Project Falcon".to_owned()]), "{typed}");
    }
}

#[test]
fn a_line_that_may_hold_more_than_a_term_is_refused_by_its_number() {
    for line in [
        "Project Falcon,Legal",
        "Project Falcon, Legal",
        "Project Falcon;Legal",
        "1,Project Falcon",
        "\"Project Falcon\",Legal",
        "\"Project Falcon\", \"Legal\"",
        "| Project Falcon | Legal |",
        "Project Falcon #Q3",
        "隼、法務",
    ] {
        let error = terms(&format!("Bluebird\n{line}\n")).unwrap_err();
        assert!(error.starts_with("line 2 ") && !error.contains("Falcon"), "{line}: {error}");
    }
}

#[test]
fn signs_within_a_term_stay() {
    let names = "Acme, Inc.¦Nestlé, S.A.¦10,000 Lakes¦C# port¦#launch¦Falcon #2¦7 Eleven¦2.0 launch¦10.1.*¦*@example.com¦\
        https://example.com/a#b¦Doe, Ann <ann@example.com>¦\"Doe, Ann\" <ann@example.com>¦O'Neil's";
    for name in names.split('¦') {
        assert_eq!(terms(name), Ok(vec![name.to_owned()]));
    }
    for quoted in ["Doe, Ann", "1. FC Köln", "git log | head # top"] {
        assert_eq!(terms(&format!("\"{quoted}\"")), Ok(vec![quoted.to_owned()]));
    }
}

#[test]
fn a_glob_is_not_taken_for_bold_text() {
    for glob in ["**/secrets/**", r"**\secrets\**", "**secrets/**", "__pycache__"] {
        assert_eq!(terms(glob), Ok(vec![glob.to_owned()]));
    }
}

const EXCUSING: &str = "match: {content: [{terms: [falcon]}]}\nexcept: [{match: {emails: {inFrom: people}}}]";
const ALLOWING: &str = "match: {content: [{terms: [falcon]}], emails: {notInFrom: people}}";
const SINGLING_OUT: &str = "match: {content: [{terms: [osprey]}], emails: {inFrom: people}}";
const NOT_EXCUSING: &str = "match: {content: [{terms: [osprey]}]}\nexcept: [{match: {emails: {notInFrom: people}}}]";

fn apply(rollout: &mut Rollout, rules: &[RuleInput], list: &str) -> Vec<usize> {
    let reports = rollout.apply_with(rules, &|_, _| source(SecretType::Terms, list)).reports;
    reports.iter().map(|report| report.problems.len()).collect()
}

#[test]
fn an_emptied_list_takes_effect_where_that_is_stricter_and_only_there() {
    for (stricter, laxer) in [(EXCUSING, SINGLING_OUT), (ALLOWING, NOT_EXCUSING)] {
        let (rules, mut rollout) = ([rule("a", 1, stricter), rule("b", 1, laxer)], Rollout::default());
        let denied = |rollout: &Rollout| [rollout.denies("falcon"), rollout.denies("osprey")];
        assert_eq!((apply(&mut rollout, &rules, "ana@example.com"), denied(&rollout)), (vec![0, 0], [false, true]));
        assert_eq!((apply(&mut rollout, &rules, "# nobody\n"), denied(&rollout)), (vec![0, 1], [true, true]));
        rollout.apply_with(&rules, &|_, _| Err(SecretError::Missing("deleted".into())));
        assert_eq!(denied(&rollout), [true, true]);
        assert_eq!((apply(&mut rollout, &rules, "ana@example.com"), denied(&rollout)), (vec![0, 0], [false, true]));
    }
}

#[test]
fn a_last_good_revision_stops_excusing_an_emptied_list() {
    let mut rollout = Rollout::default();
    apply(&mut rollout, &[rule("a", 1, EXCUSING)], "ana@example.com");
    apply(&mut rollout, &[rule("a", 2, "match: {}")], "");
    assert!(rollout.denies("falcon"));
    // Version 0.1.0 looks only under this key.
    let stored = &rollout.part.unwrap().secrets[&RulesPart::secret_key("ns", "people", SecretType::Terms)];
    assert_eq!(*stored, SecretValue::Terms(Hidden::default()));
}
