//! Rules that search data indexes.

use hookgate_index::Index;

use super::*;

const RECORDS: &str = "match: {content: [{records: {from: customers}}]}\nrelease: {}";

fn row(number: u64) -> Vec<String> {
    vec![format!("client{number}@bank.test"), format!("{}", 7_300_412_900 + 7919 * number)]
}

fn customers(rows: std::ops::Range<u64>) -> Knowledge {
    let index = Arc::new(Index::of_rows(&Vec::from_iter(rows.map(row))).unwrap());
    Knowledge { indexes: [("customers".to_owned(), index)].into(), ..Knowledge::default() }
}

fn judged(policy: &Policy, knowledge: &Knowledge, cache: Option<&Cache>, frame: &Value) -> Judgement {
    let settings = Settings::default();
    policy.judge(frame.to_string().as_bytes(), &Context { knowledge: Some(knowledge), cache, ..context(&settings) })
}

#[test]
fn a_record_names_its_row_and_a_reason_only_the_index() {
    let judgement = judged(&policy(&[RECORDS]), &customers(0..20), None, &prompt(&row(4).join(", ")));
    let expected = Indexed { index: "customers".into(), row: Some(5), document: None };
    assert_eq!(judgement.matches[0].evidence[0].indexed, Some(expected));
    let reason = reason(&judgement);
    assert!(reason.contains("record of `customers` in your latest message") && !reason.contains("release"), "{reason}");
}

#[test]
fn min_count_counts_different_rows_in_shadow_too() {
    let policy = policy(&[CARDS, "mode: Shadow\nmatch: {content: [{records: {from: customers}, minCount: 3}]}"]);
    for (rows, expected) in [([1, 2, 3], true), ([1, 2, 1], false)] {
        let text = rows.map(|number| row(number).join(";")).join("\n");
        assert_eq!(judged(&policy, &customers(0..20), None, &prompt(&text)).would_deny(), expected);
    }
}

#[test]
fn history_is_not_searched_again_until_the_index_changes() {
    let (policy, cache) = (policy(&[RECORDS]), Cache::new(1 << 20).unwrap());
    let first = user(&format!("{} {}", row(30).join(" "), "and so on ".repeat(4000)));
    let [start, next] = [vec![first.clone()], vec![first, user("more")]].map(|messages| frame("prompt", messages));
    let (old, new) = (customers(0..20), customers(0..40));
    assert!(!judged(&policy, &old, Some(&cache), &start).denies());
    assert!(judged(&policy, &old, Some(&cache), &next).cached_bytes > 0);
    assert!(judged(&policy, &new, Some(&cache), &next).denies());
}

#[test]
fn a_test_stands_in_for_documents() {
    let text = Vec::from_iter((0..40).map(|number| format!("clause{}", number * 37))).join(" ");
    let rule = |stand_in: &str| {
        format!(
            "match: {{content: [{{passages: {{from: board}}}}]}}\ntests: [{{text: {text}, {stand_in} expect: Deny}}]"
        )
    };
    assert_eq!(problems(&rule(&format!("documents: [{text}],"))), [""; 0]);
    assert!(problems(&rule("")).concat().contains("give rows or documents"));
}
