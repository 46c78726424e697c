//! `hookgate scan`.

use serde_json::{Value, json};

use crate::workspace::{Workspace, rule};

const CARD: &str = "4539 1488 0343 6467";

fn places(report: &Value) -> Value {
    let findings = report["findings"].as_array().into_iter().flatten();
    findings.map(|it| json!([it["file"], it["line"], it["column"], it["ignored"]])).collect()
}

#[test]
fn findings_are_placed_and_masked_and_skipped_files_are_named() {
    let workspace = Workspace::new();
    workspace.write("d/.env", format!("é\0\r\nné, {CARD}\nor 4242 4242 4242 4242"));
    workspace.write("d/.git/config", CARD);
    workspace.write("d/latin1", [b"caf\xe9 ", CARD.as_bytes()].concat());
    workspace.write("d/utf16", Vec::from_iter(format!("\u{feff}{CARD}").encode_utf16().flat_map(u16::to_le_bytes)));
    let binary = workspace.write("d/x.bin", [b"\x89PNG\0 ", CARD.as_bytes()].concat());
    std::os::unix::fs::symlink("..", binary.with_file_name("up")).unwrap();

    let report = workspace.json("scan d");
    let expected =
        json!([["d/.env", 2, 5, null], ["d/.env", 3, 4, "example"], ["d/latin1", 1, 6, null], ["d/utf16", 1, 1, null]]);
    assert_eq!(places(&report), expected);
    assert_eq!(report["skipped"].as_array().unwrap().len(), 3);
    assert!(report["findings"][0]["fingerprint"].is_null());

    let ran = workspace.run("scan d");
    assert!(
        ran.code == 1 && ran.out.starts_with("d/.env:2:5: payment-card 45***************** (payment-cards)\n"),
        "{ran:?}"
    );
    assert!(
        ["d/.git", "d/up", "d/x.bin", "3 findings in 3 of 3 files"].iter().all(|it| ran.err.contains(it)),
        "{ran:?}"
    );
    assert!(!format!("{ran:?}{report}").contains("1488"));
}

#[test]
fn the_exit_code_tells_findings_from_examples_and_errors() {
    let workspace = Workspace::new();
    workspace.write(".stdin", "4242 4242 4242 4242, a1@globex.com");
    workspace.write("tool.yaml", rule("t", "match: {tool: {actions: [shell]}}"));
    let commands =
        ["scan", "scan - --detectors contact/*,iban", "scan gone", "scan --detectors ibann", "scan --rules tool.yaml"];
    assert_eq!(commands.map(|command| workspace.run(command).code), [0, 1, 2, 2, 2]);
}

#[test]
fn a_large_file_has_each_finding_once_wherever_it_is_cut() {
    let workspace = Workspace::new();
    // Lines of 64 bytes, with cards all around the end of the first window's own part, at 4 MiB less 64 KiB.
    let (filler, cards) = (format!("{:63}\n", "é"), format!("{CARD:>69}\n").repeat(4000));
    workspace.write("large", filler.repeat(62_000) + &cards + &filler.repeat(1000) + CARD);
    let report = workspace.json("scan large --limit 5000");
    let lines = (62_001..=66_000).map(|line| (line, 51)).chain([(67_001, 1)]);
    assert!(places(&report) == Value::from_iter(lines.map(|(line, column)| json!(["large", line, column, null]))));

    let limited = workspace.json("scan large --limit 2");
    assert_eq!((&limited["summary"]["listed"], &limited["summary"]["findings"]), (&2.into(), &4001.into()));
}

#[test]
fn a_fingerprint_that_scan_shows_lifts_that_finding() {
    let workspace = Workspace::new();
    workspace.write(".stdin", CARD);
    workspace.write("key", "sixteen or more characters\r\n");
    let fingerprint = workspace.json("scan --fingerprint-key-file key")["findings"][0]["fingerprint"].take();
    let content = format!("{{detectors: [payment-card], ignore: {{fingerprints: [{fingerprint}]}}}}");
    workspace.write("a.yaml", rule("a", &format!("match: {{content: [{content}]}}")));
    assert_eq!(workspace.run("scan --rules a.yaml --fingerprint-key-file key").code, 0);
    let keyless = workspace.run("scan --rules a.yaml");
    assert!(keyless.code == 1 && keyless.err.contains("no effect without --fingerprint-key-file"), "{keyless:?}");
}

#[test]
fn a_header_names_its_column_to_the_end_of_a_large_export() {
    let workspace = Workspace::new();
    let empty_rows = format!("{:60},\n", "Ana").repeat(150_000);
    workspace.write("large.csv", format!("Staff\n\nname,ssn\n{empty_rows}Jo,536904399\n"));
    workspace
        .write("utf16.csv", Vec::from_iter("name,ssn\r\nJo,536904399\r\n".encode_utf16().flat_map(u16::to_le_bytes)));
    assert_eq!(places(&workspace.json("scan large.csv")), json!([["large.csv", 150_004, 4, null]]));
    assert_eq!(workspace.json("scan utf16.csv")["summary"]["findings"], 1);
}

/// Users keep fingerprints in their rules, so these, which the first release gave, must never change.
#[test]
fn a_value_keeps_its_fingerprint() {
    let workspace = Workspace::new();
    let body: String = (0..48).map(|at| char::from(b"q7ZkW2xRv9TbN4mJ"[(at * at + at / 3) % 16])).collect();
    let numbers = "CPF 390.533.447-05\nname,ssn\r\nAna,536904399\r\n\nDE44 5001 0517 5407 3249 31\npassport k4820917";
    workspace.write("old", format!("{CARD}\n{numbers}\nBlue-Heron\ncfut_{body}\n"));
    let numbers = "cpf\n39053344705.0\n\n│ SSN │ 536904399 │\nde44500105175407324931\nPassport No. K4820917";
    workspace.write("new", format!("4539・1488・0343・6467\n{numbers}\nBlueHeron_model.xlsx\ncfut_{body}\n"));
    workspace.write("key", "0123456789abcdef".repeat(2));
    let content = "[{detectors: [payment-card, iban, 'id/*', 'secret/*']}, {terms: [blue heron]}]";
    workspace.write("rule.yaml", rule("r", &format!("match: {{content: {content}}}")));
    let released = [
        "fp_5aed176cdcb9b658a3fd53475d03772c",
        "fp_3496f27f10bbe98ff34201ba15623911",
        "fp_d03eba68bbdc864c7d870152860ea2fd",
        "fp_d2bfe9a6abe5d0bf230b65d5b0917c2d",
        "fp_165841dd07165931f40078dad4638472",
        "fp_b250c9712f07d05a9c4de6bd6dda9b00",
        "fp_ad74b04dca012cfc1cc21ae1285be3af",
    ];
    for file in ["old", "new"] {
        let report = workspace.json(&format!("scan {file} --rules rule.yaml --fingerprint-key-file key"));
        let found = Value::from_iter(report["findings"].as_array().unwrap().iter().map(|it| it["fingerprint"].clone()));
        assert_eq!(found, json!(released), "{file}");
    }
}

#[test]
fn a_rule_for_a_group_needs_the_groups() {
    let workspace = Workspace::new();
    workspace
        .write("rules.yaml", rule("cards", "match: {groups: {in: [Sales]}, content: [{detectors: [payment-card]}]}"));
    workspace.write("groups.yaml", "Sales: [ana@example.com]");
    workspace.write(".stdin", CARD);
    let ran = workspace.run("scan --rules rules.yaml");
    assert!(ran.code == 2 && ran.err.contains("the rule cards is left out"), "{ran:?}");
    assert_eq!(workspace.run("scan --rules rules.yaml --groups groups.yaml").code, 1);
}
