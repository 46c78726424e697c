//! Users' words and phrases.

use hookgate_detect::{BuildError, DetectorId, MatcherId, ScannerBuilder};

use crate::support::{findings, parts, with_terms};

fn check(term: &str, cases: &[(&str, &[&str])]) {
    let scanner = with_terms(&[term]);
    for (text, expected) in cases {
        assert_eq!(parts(&scanner, text), *expected, "{term} in {text}");
    }
}

#[test]
fn whole_words_only() {
    check(
        "falcon",
        &[
            ("The Falcon, FALCON's and falcon_plan.pdf", &["Falcon", "FALCON", "falcon"]),
            ("falconry gyrfalcon falcon9 falconé éfalcon falconя", &[]),
            ("これはFalconです", &["Falcon"]),
        ],
    );
    check("код", &[("КОД, кодекс, штрихкод", &["КОД"])]);
    check("extraordinarily", &[("extraordinary extraordinarily", &["extraordinarily"])]);
    check("x", &[("x xx ax X", &["x", "X"])]);
}

#[test]
fn punctuation_is_part_of_a_term() {
    check("c++", &[("c, C++17 and abc++", &["C++"])]);
    check(".env", &[("app.env .envoy", &[".env"])]);
    check("o'neil", &[("O’Neil", &["O’Neil"])]);
}

#[test]
fn phrases_take_any_whitespace() {
    check(
        " project   falcon ",
        &[
            ("Project \t\r\n  Falcon", &["Project \t\r\n  Falcon"]),
            ("projectfalcon, project the falcon, project falcons", &[]),
        ],
    );
}

#[test]
fn phrases_are_found_in_names() {
    let cases: [(_, &[_]); 2] = [
        ("feat/red-kite_two, RED_KITE_TWO.pdf", &["red-kite_two", "RED_KITE_TWO"]),
        ("red - kite two, red--kite-two, red-kite-twos", &[]),
    ];
    check("red kite two", &cases);
    check("x-ray", &[("x ray, x_ray, X-Ray", &["X-Ray"])]);
    assert_eq!(parts(&with_terms(&["red-wing", "red wolf"]), "red-wolf red-wing"), ["red-wolf", "red-wing"]);
}

#[test]
fn a_change_of_case_or_a_dot_parts_words() {
    let cases: [(_, &[_]); 3] = [
        ("BlueHeron_model.xlsx loadBlueHeronData blue.heron.pdf", &["BlueHeron", "BlueHeron", "blue.heron"]),
        ("ACMEBlueHeron blueHeron2027", &["BlueHeron", "blueHeron"]),
        ("BlueHerons trueblueHeron it was blue. Heron", &[]),
    ];
    check("blue heron", &cases);
    check("falcon", &[("FalconClient myFalcon xQzFalconKpWq3RtY", &["Falcon", "Falcon"])]);
    check("github", &[("GitHub", &["GitHub"])]);
    check("hub", &[("GitHub", &[])]);
    let found = findings(&with_terms(&["blue heron"]), "BlueHeron blue.heron BLUE_HERON");
    assert_eq!(found.iter().map(|found| &found.value).collect::<Vec<_>>(), ["blue heron"; 3]);
}

#[test]
fn a_trailing_star_allows_suffixes() {
    check("acqui*", &[("acqui Acquisitions reacquire", &["acqui", "Acquisitions"])]);
    check("proje şahin*", &[("Proje Şahin'in, proje şahinler", &["Proje Şahin", "proje şahinler"])]);
    check("секрет*", &[("Секретный", &["Секретный"])]);
}

#[test]
fn case_width_and_accents_are_folded() {
    check("İstanbul ılık", &[("ISTANBUL ILIK, istanbul ilik", &["ISTANBUL ILIK", "istanbul ilik"])]);
    check("aquisição", &[("AQUISICAO aquisic\u{327}a\u{303}o", &["AQUISICAO", "aquisic\u{327}a\u{303}o"])]);
    check("café", &[("cafe\u{301} ＣＡＦＥ 𝐜𝐚𝐟𝐞", &["cafe", "ＣＡＦＥ", "𝐜𝐚𝐟𝐞"])]);
    check("straße", &[("STRASSE", &["STRASSE"])]);
    check("οδός", &[("ΟΔΟΣ", &["ΟΔΟΣ"])]);
    check("プロジェクト", &[("ﾌﾟﾛｼﾞｪｸﾄ、フ\u{309A}ロシ\u{3099}ェクト", &["ﾌﾟﾛｼﾞｪｸﾄ", "フ\u{309A}ロシ\u{3099}ェクト"])]);
    check("かき", &[("がき", &[])]);
}

#[test]
fn scripts_without_spaces_need_no_boundary() {
    check("隼", &[("新型隼計画", &["隼"])]);
    check("山田 太郎", &[("山田太郎さんと山田\u{3000}太郎", &["山田太郎", "山田\u{3000}太郎"])]);
    check("프로젝트", &[("프로젝트는", &["프로젝트"])]);
    check("ความลับ", &[("เป็นความลับมาก", &["ความลับ"])]);
}

#[test]
fn spellings_of_a_term_are_one_value_and_a_mention_counts_once() {
    let found = findings(&with_terms(&["falcon", "project falcon"]), "PROJECT\n Fálcon; project falcon");
    assert_eq!(found.iter().map(|found| &found.value).collect::<Vec<_>>(), ["project falcon"; 2]);
}

#[test]
fn ids_are_dense_and_lists_may_share_terms() {
    let mut builder = ScannerBuilder::default();
    let (one, both) = (["alpha".to_owned()], ["alpha".to_owned(), "beta".to_owned()]);
    let card = DetectorId::named("payment-card").unwrap();
    for _ in 0..2 {
        assert_eq!(builder.terms(&one), Ok(MatcherId(0)));
        assert!(builder.pattern("(").is_err());
        assert_eq!(builder.detector(card), MatcherId(1));
        assert_eq!(builder.pattern("gamma"), Ok(MatcherId(2)));
        assert_eq!(builder.terms(&both), Ok(MatcherId(3)));
    }
    let found = findings(&builder.build(), "alpha beta");
    assert_eq!(found.iter().map(|found| found.matcher).collect::<Vec<_>>(), [0, 3, 3]);
}

#[test]
fn terms_that_could_not_work_are_refused_by_index() {
    let refuse = |term: &str| ScannerBuilder::default().terms(&["fine".to_owned(), term.to_owned()]).unwrap_err();
    for empty in ["", " \t", "*", "\u{200B}"] {
        assert_eq!(refuse(empty), BuildError::EmptyTerm { index: 1 });
    }
    assert_eq!(refuse("*falcon*"), BuildError::LeadingWildcard { index: 1 });
    assert_eq!(refuse(&"a".repeat(2000)), BuildError::TermTooLong { index: 1 });
    assert_eq!(ScannerBuilder::default().terms(&[]), Err(BuildError::NoTerms));
}

#[test]
fn each_of_fifty_thousand_terms_is_found() {
    let terms: Vec<_> = (0..50_000u64).map(|n| format!("{:x}", n * 0x9E37_79B9 % 0xFF_FFFF_FFFB)).collect();
    let scanner = with_terms(&terms.iter().map(String::as_str).collect::<Vec<_>>());
    assert!(parts(&scanner, &terms.join(" zz ")) == terms);
}
