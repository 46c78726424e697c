//! `hookgate report`.
#![expect(clippy::unwrap_used, reason = "the helpers of tests fail by panicking")]

use std::{
    fs,
    io::{Seek, Write},
    process::{Command, Output},
};

use serde_json::{Value, json};

use crate::{SAMPLE, hookgate, stderr, stdout};

fn report(arguments: &str, input: impl AsRef<[u8]>) -> Output {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_ref()).and_then(|()| file.rewind()).unwrap();
    hookgate().arg("report").args(arguments.split_whitespace()).stdin(file).output().unwrap()
}

fn summary(input: impl AsRef<[u8]>) -> Value {
    let output = report("--format json", input);
    assert!(output.status.success(), "{}", stderr(&output));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn error(arguments: &str, input: impl AsRef<[u8]>) -> String {
    let output = report(arguments, input);
    assert_eq!((output.status.code(), stdout(&output)), (Some(2), String::new()));
    stderr(&output)
}

fn record(index: usize) -> Value {
    serde_json::from_str(SAMPLE.lines().nth(index).unwrap()).unwrap()
}

fn each_line(change: impl Fn(&str) -> String) -> String {
    SAMPLE.lines().map(|line| change(line) + "\n").collect()
}

#[test]
fn a_report_by_address_says_that_it_leaves_out_pseudonyms() {
    let (plain, mut hidden) = (record(1), record(1));
    let address = plain["email"].as_str().unwrap();
    hidden["email"] = hookgate_audit::Pseudonyms::new("key").of(address).into();
    let says_so = |input: String| stderr(&report(&format!("--person {address}"), input)).contains("pseudonyms");
    assert!(says_so(format!("{plain}\n{hidden}\n")) && !says_so(format!("{plain}\n")));
}

#[test]
fn the_table_sums_up_version_1() {
    let expected = "\
Frames    4, 2027-01-04 09:30:00 to 2027-01-04 09:33:00 UTC
Verdicts  2 denied, 2 allowed, of which Shadow would deny 1
People    1 blocked, of 2
Sessions  2
Latency   p50 180 µs, p90 4 s, p99 4 s, p99.9 4 s, max 4 s

RULE                        EFFECT       PEOPLE   SESSIONS     VALUES     FRAMES
hooks/credentials           enforced          1          1          1          1
hooks/destructive-commands  shadow            1          1          0          1
hooks/payment-cards         excepted          1          1          1          1

DETECTOR       EFFECT       PEOPLE   SESSIONS     VALUES     FRAMES
delete-files   shadow            1          1          0          1
payment-card   excepted          1          1          1          1
secret/github  enforced          1          1          1          1

Frames not fully judged (deadline): 1
Frames not fully judged (external): 1
Attachments without text, not inspected: 1
Frames let in by the rotation token: 1
";
    let output = report("", SAMPLE);
    assert_eq!((stdout(&output).as_str(), stderr(&output).as_str()), (expected, ""));
}

#[test]
fn a_paste_resent_for_fifty_turns_and_delivered_twice_counts_once() {
    let turn = |turn: u64| {
        let mut record = record(1);
        (record["request_id"], record["duration_us"]) = (format!("turn-{turn}").into(), (turn * 10).into());
        record.to_string() + "\n"
    };
    let summary = summary((1..=50).map(turn).collect::<String>().repeat(2));
    let one = json!({"count": 1, "exact": true});
    let row = json!({"name": "hooks/credentials", "effect": "enforced", "people": one, "sessions": one, "values": one, "frames": 50});
    assert_eq!(summary["rules"], json!([row]));
    assert_eq!([&summary["records"], &summary["duplicates"]], [50, 50]);
    assert_eq!(summary["latency_us"], json!({"p50": 250, "p90": 450, "p99": 500, "p999": 500, "max": 500}));
}

#[test]
fn a_finding_counts_with_its_own_effect() {
    let mut mixed = record(1);
    let found = &mut mixed["matches"][0];
    let (denied, mut released) = (found["findings"][0].clone(), found["findings"][0].clone());
    (released["detector"], released["release_reason"]) = ("secret/generic".into(), "a fixture".into());
    found["excused"] = json!([{"by": "PolicyException/x", "findings": record(2)["matches"][1]["findings"]}]);
    found["findings"] = json!([denied, released]);
    for (effect, detector) in
        [("enforced", "secret/github"), ("released", "secret/generic"), ("excepted", "payment-card")]
    {
        let output = report(&format!("--format json --effect {effect}"), mixed.to_string());
        let summary: Value = serde_json::from_slice(&output.stdout).unwrap();
        let rows = summary["detectors"].as_array().unwrap().iter().map(|row| [&row["name"], &row["effect"]]);
        assert_eq!(Vec::from_iter(rows), [[detector, effect]]);
    }
    assert_eq!(summary(mixed.to_string())["rules"].as_array().unwrap().len(), 3);
}

#[test]
fn records_are_found_however_they_were_saved() {
    let utf16 = format!("\u{feff}{SAMPLE}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let diagnostic = r#"{"level":"WARN","message":"bad \"hookgate.verdict\" text"}"#;
    let variants = [
        format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n\r\n")),
        SAMPLE.trim_end().to_owned(),
        SAMPLE.replace('\n', ""),
        format!("[{}]", SAMPLE.trim_end().replace('\n', ",")),
        each_line(|line| format!("[pod/main-7d9/worker] 2027-01-04T09:30:00.1Z {line}")),
        each_line(|line| format!("INFO listening\n{diagnostic}\nWARN sink{{kind=http}}: half a line{line}")),
        each_line(|line| format!(r#"{{"time":1.5,"source":"hookgate","event":{line}}}"#)),
        each_line(|line| serde_json::from_str::<Value>(line).unwrap().to_string()),
        each_line(|line| line.replacen(r#""time""#, r#""added_later":{"a":[1]},"time""#, 1)),
    ];
    let clean = summary(SAMPLE);
    for (index, variant) in variants.map(String::into_bytes).into_iter().chain([utf16]).enumerate() {
        assert_eq!(summary(variant), clean, "variant {index}");
    }
}

#[test]
fn files_and_folders_are_read_together() {
    let home = tempfile::tempdir().unwrap();
    fs::create_dir(home.path().join("day")).unwrap();
    let (first, rest) = SAMPLE.split_once('\n').unwrap();
    for (name, text) in [("first.log", first), ("day/rest.log", rest), ("day/old.gz", "compressed")] {
        fs::write(home.path().join(name), text).unwrap();
    }
    let output =
        hookgate().args(["report", "--format", "json", "first.log", "day"]).current_dir(&home).output().unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap(), summary(SAMPLE));
    assert!(stderr(&output).starts_with("warning: day/old.gz holds no audit records"), "{}", stderr(&output));
}

#[test]
fn damage_is_counted_and_located() {
    let input = format!("{SAMPLE}{}\n{}", &SAMPLE[..100], &SAMPLE[..100]) + &record(0).to_string();
    assert_eq!(summary(&input)["damaged"], 2);
    assert!(stderr(&report("", &input)).contains("the first at <stdin>:5"));
}

#[test]
fn what_cannot_be_summed_up_is_an_error_that_says_why() {
    assert!(error("", "").contains("no audit records"));
    assert!(error("missing.log", "").contains("missing.log"));
    assert!(error("", format!("{:#}", record(0))).contains("give JSON lines"));
    let later = SAMPLE.replace(r#""version":1"#, r#""version":2"#);
    assert!(error("", later).contains("line 1: record version 2 needs a newer hookgate"));
    assert!(error("--since 2028-01-01", SAMPLE).contains("no record lies between"));
    assert!(error("--since 2027-01-04T09:31:00", SAMPLE).contains("2027-01-04T09:00:00Z"));
    assert!(error("--reference hg-0", SAMPLE).contains("no record has the reference"));
}

#[test]
fn since_includes_its_time_and_until_does_not() {
    let output = report("--since 2027-01-04T10:31:00+01:00 --until 2027-01-04T09:33:00Z", SAMPLE);
    assert!(stdout(&output).starts_with("Frames    2, 2027-01-04 09:31:00 to 2027-01-04 09:32:00"));
}

#[test]
fn the_timeline_keeps_every_frame_in_few_steps_over_any_span() {
    for last in ["2027-01-04T19:00:00Z", "2031-01-01T00:00:00Z", "9999-01-01T00:00:00Z"] {
        let summary = summary(SAMPLE.replace("2027-01-04T09:33:00.000Z", last));
        let steps = summary["timeline"].as_array().unwrap();
        assert!((20..=120).contains(&steps.len()), "{} steps", steps.len());
        let total = |field| steps.iter().map(|step| step[field].as_u64().unwrap()).sum::<u64>();
        assert_eq!(["allowed", "denied", "shadow_denied"].map(total), [2, 2, 1]);
    }
}

#[test]
fn a_reference_is_explained_with_the_command_that_lifts_it() {
    let explain = |index| {
        let reference = record(index)["reference_id"].as_str().unwrap().to_uppercase();
        stdout(&report(&format!("--reference (ref:{reference})."), SAMPLE))
    };
    let denial = explain(1);
    assert!(
        denial
            .contains("secret/github in tool_result (message 3, block 1, tool Read, file ~/app/şifreler.env, line 7)")
    );
    assert!(denial.contains(&format!("hookgate except {} ", record(1)["reference_id"].as_str().unwrap())));

    let shadow = explain(2);
    assert!(shadow.contains("only because of Shadow") && shadow.contains("by spec.except[0]: PCI migration"));
    assert!(!explain(0).contains("hookgate except"));
    assert!(explain(3).contains("Could not be judged: deadline (the deadline passed). onError denied it."));
    assert_eq!(
        serde_json::from_slice::<Value>(&report("--reference req-2 --format json", SAMPLE).stdout).unwrap(),
        record(1)
    );
}

const HOSTILE: &str = "</td><img src=x onerror=alert(1)>&amp;\u{1b}[2J\u{9b}\u{202e}\nforged";

/// A record with [`HOSTILE`] in every string that is free text.
fn hostile_record() -> String {
    fn plant(value: &mut Value) {
        let fixed = ["kind", "time", "request_id", "verdict", "shadow_verdict", "authentication", "effect"];
        match value {
            Value::String(text) => *text = HOSTILE.into(),
            Value::Array(items) => items.iter_mut().for_each(plant),
            Value::Object(fields) => {
                fields
                    .iter_mut()
                    .filter(|(name, _)| !fixed.contains(&name.as_str()))
                    .for_each(|(_, value)| plant(value));
            }
            _ => {}
        }
    }
    let mut hostile = record(1);
    hostile["errors"] = record(3)["errors"].take();
    plant(&mut hostile);
    hostile.to_string()
}

#[test]
fn text_from_records_stays_text() {
    for arguments in ["", "--format json", "--format html", "--reference req-2", "--reference req-2 --format json"] {
        let text = stdout(&report(arguments, hostile_record()));
        assert!(text.contains("forged") && !text.contains("\nforged"), "{arguments}: {text}");
        assert!(!text.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{arguments}");
        assert_eq!(text.contains("<img"), arguments != "--format html");
    }
}

#[test]
#[ignore = "needs chromium"]
fn a_browser_shows_the_page_with_plots_and_records_as_text() {
    let home = tempfile::tempdir().unwrap();
    let page = home.path().join("report.html");
    fs::write(&page, report("--format html", hostile_record() + "\n" + SAMPLE).stdout).unwrap();
    let mut browser = Command::new("chromium");
    browser.args(["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--dump-dom"]);
    browser.arg("--host-resolver-rules=MAP * ~NOTFOUND").arg(format!("--user-data-dir={}", home.path().display()));
    let document = stdout(&browser.arg(&page).output().unwrap());
    assert_eq!(document.matches("</svg>").count(), 3, "{document}");
    assert!(document.contains("<td>&lt;/td&gt;&lt;img src=x onerror=alert(1)&gt;&amp;amp;"));
    assert!(!document.contains("<img") && !document.contains("<script") && !document.contains("href="));
}
