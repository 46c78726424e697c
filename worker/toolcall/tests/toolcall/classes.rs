//! Each class, in both directions.

use hookgate_toolcall::{Access, Risk, Step};

use crate::{CLASSES, ROUTINE, assert_none, cases, command, risks};

#[test]
fn each_case_is_in_its_class() {
    let all = CLASSES.iter().flat_map(|(risk, table)| cases(table).map(move |case| (risk, case)));
    assert_none(
        all.filter(|(risk, case)| !risks(case).contains(risk)).map(|(risk, case)| format!("{risk:?}: {case:?}")),
    );
}

#[test]
fn routine_commands_are_in_no_class() {
    assert_none(
        cases(ROUTINE).filter(|case| !risks(case).is_empty()).map(|case| format!("{:?}: {case:?}", risks(&case))),
    );
}

#[test]
fn the_classes_that_are_not_destructive_stay_apart() {
    let harmless = CLASSES[5..].iter().flat_map(|(_, table)| cases(table));
    assert_none(harmless.filter(|case| risks(case).iter().any(|risk| *risk <= Risk::DropData)));
}

/// Compares the destructive classes of every bash case with those of the same case in another form.
fn assert_unchanged(form: impl Fn(&str) -> String) {
    let destructive = |text: &str| risks(text).into_iter().filter(|risk| *risk <= Risk::DropData).collect::<Vec<_>>();
    let all = CLASSES.iter().map(|(_, table)| *table).chain([ROUTINE]).flat_map(cases);
    assert_none(all.filter(|case| !case.starts_with("PS> ") && destructive(case) != destructive(&form(case))));
}

#[test]
fn an_inner_shell_changes_nothing() {
    assert_unchanged(|case| format!("sudo bash -c '{}'", case.replace('\'', r"'\''")));
    assert_unchanged(|case| format!("bash <<'OUTER'\n{case}\nOUTER"));
}

#[test]
fn a_later_syntax_error_changes_nothing() {
    assert_unchanged(|case| format!("{case}\n) done ;; ("));
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    assert_unchanged(|case| format!("\u{feff}{case}\r\n"));
}

#[test]
fn quoted_cases_are_only_text() {
    let all = CLASSES.iter().flat_map(|(_, table)| cases(table));
    let quoted = all.flat_map(|case| {
        [
            format!("echo '{}'", case.replace('\'', r"'\''")),
            format!("git commit -m \"$(cat <<'OUTER'\n{case}\nOUTER\n)\""),
        ]
    });
    assert_none(quoted.filter(|text| !risks(text).is_empty()));
}

#[test]
fn what_a_redirection_destroys_is_not_the_doing_of_the_program() {
    let steps = command("terraform plan > /dev/sda").steps;
    let flagged: Vec<_> = steps.iter().filter(|step| !step.risks.is_empty()).collect();
    let accesses = [(Access::Write, "/dev/sda".into())].into();
    assert_eq!(
        flagged,
        [&Step { paths: vec!["/dev/sda".into()], accesses, risks: vec![Risk::DeleteFiles], ..Step::default() }]
    );
}

#[test]
fn a_class_sits_on_the_step_with_its_targets() {
    let effects = command("ls a.txt && sudo rm -rf /etc");
    let steps: Vec<_> = effects.steps.iter().map(|s| (s.program.as_deref(), s.paths.join(" "), &s.risks[..])).collect();
    let expected: [(_, String, &[Risk]); 3] = [
        (Some("ls"), "a.txt".into(), &[]),
        (Some("sudo"), String::new(), &[]),
        (Some("rm"), "/etc".into(), &[Risk::DeleteFiles]),
    ];
    assert_eq!(steps, expected);
}
