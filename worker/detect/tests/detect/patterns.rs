//! Users' regular expressions.

use hookgate_detect::{BuildError, ScannerBuilder, with_step_limit};

use crate::support::{findings, parts, with_pattern};

fn check(pattern: &str, text: &str, expected: &[&str]) {
    assert_eq!(parts(&with_pattern(pattern), text), expected, "{pattern} in {text}");
}

#[test]
fn boundaries_and_digits_work_in_every_script() {
    check(r"\bEMP\d{4}\b", "社員EMP１２３４です XEMP1234 EMP12345 EMP٤٥٦٧", &["EMP１２３４", "EMP٤٥٦٧"]);
    check(r"\bкод\b", "кодекс код", &["код"]);
    check(r"\bcafé\b", "cafés café", &["café"]);
    check(r"\b社員番号：\d+\b", "私の社員番号:42です、社員番号：４２", &["社員番号:42", "社員番号：４２"]);
    check(r"[０-９]{3}", "123 ４５６", &["123", "４５６"]);
}

#[test]
fn anchors_match_at_each_line() {
    check(r"^total: \d+$", "a\r\ntotal: 12\r\nsubtotal: 3\ntotal: 4", &["total: 12", "total: 4"]);
    check(r"^total", "     7\ta\n     8\ttotal\n", &["total"]);
    check(r"(?s)BEGIN.*?END", "BEGIN\na\nEND", &["BEGIN\na\nEND"]);
}

#[test]
fn case_matters_unless_the_pattern_says_otherwise() {
    check("Secret", "secret Secret", &["Secret"]);
    check("(?i)risk|ünlü", "RISK ÜNLÜ", &["RISK", "ÜNLÜ"]);
}

#[test]
fn a_pattern_can_ask_for_what_cleaning_removes() {
    check(r"[\x{E0000}-\x{E007F}]+", "hi\u{E0041}\u{E0042} there", &["\u{E0041}\u{E0042}"]);
    check(r"a\u200Bb", "ab a\u{200B}b", &["a\u{200B}b"]);
    check(r"a\r\nb", "a\r\nb", &["a\r\nb"]);
    check(r"a\r?\nb", "a\r\nb", &["a\r\nb"]);
    check(r"a\xA0b", "a\u{A0}b", &["a\u{A0}b"]);
}

#[test]
fn each_of_a_thousand_patterns_is_found_even_where_they_overlap() {
    let mut builder = ScannerBuilder::default();
    for n in 0..500 {
        builder.pattern(&format!(r"\bTEAM{n}-\d{{4}}")).unwrap();
        builder.pattern(&format!(r"\b[A-Z]{{{}}}\d{{{}}}\b", n / 25 + 1, n % 25 + 1)).unwrap();
    }
    let found = findings(&builder.build(), "TEAM499-1234 and ABCDEFGHIJKLMNOPQRST1");
    assert_eq!(found.iter().map(|found| found.matcher).collect::<Vec<_>>(), [155, 998, 951]);
}

#[test]
fn patterns_that_could_not_work_are_refused_without_being_repeated() {
    let refuse = |pattern: &str| ScannerBuilder::default().pattern(pattern).unwrap_err();
    for empty in ["", "a*", "a|", r"\b", "^$"] {
        assert_eq!(refuse(empty), BuildError::PatternMatchesEmpty, "{empty}");
    }
    for never in [r"[^\s\S]", r"US$100", r"$\d+", "2^8"] {
        assert_eq!(refuse(never), BuildError::PatternMatchesNothing, "{never}");
    }
    assert_eq!(refuse(r"(\w{500}){500}"), BuildError::PatternTooLarge);
    assert_eq!(refuse(&"a".repeat(9000)), BuildError::PatternTooLong);
    assert!(matches!(refuse(&format!("{}a{}", "(".repeat(500), ")".repeat(500))), BuildError::PatternSyntax { .. }));
    let message = refuse("falcon(?=x)").to_string();
    assert!(message.contains("look-around") && message.contains("offset 6") && message.contains("`near`"), "{message}");
    assert!(!message.contains("falcon"));
}

#[test]
fn a_thousand_address_patterns_are_cheap_and_still_read_unicode() {
    let sources: Vec<_> = (0..1000).map(|n| format!(r"[\w.+-]{{1,64}}@partner{n}\.com")).collect();
    let bytes: u64 = sources.iter().map(|source| ScannerBuilder::pattern_cost(source).bytes).sum();
    assert!(bytes < 52 << 20, "{bytes}");
    let mut builder = ScannerBuilder::default();
    for source in &sources {
        builder.pattern(source).unwrap();
    }
    let text = "«zoë.müller@partner7.com», 山田@partner999.com, ×@partner1.com, ann@partner1000.com";
    assert_eq!(parts(&builder.build(), text), ["zoë.müller@partner7.com", "山田@partner999.com"]);
}

#[test]
fn a_step_limit_ends_a_search_whose_time_is_quadratic() {
    let (scanner, mut steps) = (with_pattern("[a-z].*SECRET|[a-z]"), 1_000_000);
    assert_eq!(with_step_limit(&mut steps, || findings(&scanner, "abc").len()), Some(3));
    assert_eq!(with_step_limit(&mut steps, || findings(&scanner, &"a".repeat(60_000)).len()), None);
    assert_eq!(findings(&scanner, "abc").len(), 3);
}

#[test]
fn ignoring_case_costs_by_the_size_of_a_class() {
    let steps = |pattern| ScannerBuilder::pattern_cost(pattern).steps;
    assert!(steps(r"(?i)abc\p{Any}") > 4 * steps(r"(?i)abc\pL"));
    assert!(steps(r"(?i)abc[\s\S]") > 20 * steps(r"abc[\s\S]"));
}
