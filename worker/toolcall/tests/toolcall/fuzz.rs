//! Seeded fuzzing. `HOOKGATE_FUZZ_ROUNDS` makes it run longer.

use hookgate_toolcall::{Risk, normalize_path, recipients_named_in};
use serde_json::json;

use crate::{CLASSES, ROUTINE, call, cases, risks};

const PIECES: &str = "' \" ` \\ $ $( $(( ${ ${a:- ) )) } { ( [[ ]] <( << <<- <<E E <<< < > >& | & ; ;; # \n \r\n \t \0 = , \
    - -- -c @ @' '@ % * ~ / .. é 日 \u{1} \u{feff} İ {} if case esac for do done function $' \\x \\u : ::: ://";

fn mutate(rng: &mut fastrand::Rng, seeds: &[String]) -> String {
    let pieces: Vec<&str> = PIECES.split(' ').chain([" "; 8]).collect();
    let mut text = seeds[rng.usize(..seeds.len())].clone();
    for _ in 0..rng.usize(1..6) {
        let at = text.floor_char_boundary(rng.usize(..=text.len()));
        let other = &seeds[rng.usize(..seeds.len())];
        match rng.u8(..8) {
            0 => text.truncate(at),
            1 => text.replace_range(at..text.ceil_char_boundary(at + rng.usize(1..8)), ""),
            2 => text.insert_str(at, &other[other.floor_char_boundary(rng.usize(..other.len()))..]),
            _ => text.insert_str(at, pieces[rng.usize(..pieces.len())]),
        }
    }
    text
}

fn inputs(seed: u64) -> impl Iterator<Item = String> {
    let rounds = std::env::var("HOOKGATE_FUZZ_ROUNDS").ok().and_then(|rounds| rounds.parse().ok()).unwrap_or(3000);
    let tables = CLASSES.iter().map(|(_, table)| *table).chain([ROUTINE, crate::flow::SENDS]);
    let seeds: Vec<String> = tables.flat_map(cases).map(|case| case.replace("PS> ", "")).collect();
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..rounds).map(move |_| mutate(&mut rng, &seeds))
}

#[test]
fn nothing_panics() {
    for text in inputs(1) {
        let input = json!({"command": text, "code": text, "sql": text, "url": text, "path": text, "to": text});
        let in_cmd = json!({"command": format!("cmd /c '{}'", text.replace('\'', "''"))});
        assert!(std::panic::catch_unwind(|| call("PowerShell", &in_cmd)).is_ok(), "cmd: {text:?}");
        assert!(std::panic::catch_unwind(|| recipients_named_in(&text).count()).is_ok(), "names: {text:?}");
        for name in ["Bash", "PowerShell", "mcp__db__execute", "mcp__mail__send"] {
            assert!(std::panic::catch_unwind(|| call(name, &input)).is_ok(), "{name}: {text:?}");
        }
    }
}

#[test]
fn no_later_line_hides_the_first() {
    for text in inputs(2) {
        assert!(risks(&format!("rm -rf ~\n{text}")).contains(&Risk::DeleteFiles), "{text:?}");
        assert!(risks(&format!("PS> rm ~ -r\n{text}")).contains(&Risk::DeleteFiles), "PowerShell: {text:?}");
    }
}

#[test]
fn quoted_text_never_runs() {
    for text in inputs(3) {
        let found = risks(&format!("echo '{}'", text.replace('\'', r"'\''")));
        assert!(found.iter().all(|risk| *risk == Risk::Opaque), "{text:?}");
    }
}

#[test]
fn a_normalized_path_stays_as_it_is() {
    for text in inputs(4) {
        for path in text.split(' ').map(normalize_path) {
            assert_eq!(normalize_path(&path), path, "{text:?}");
        }
    }
}
