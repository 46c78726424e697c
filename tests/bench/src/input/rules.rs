//! Large policies, to be served beside the starter rules.

use fastrand::Rng;
use serde_json::{Value, json};

/// Where the chart keeps the rules that the binary has built in.
pub(crate) const STARTER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../charts/hookgate-endpoint/starter");

/// An endpoint whose pods have room for 10,000 rules.
pub(crate) const ROOMY_ENDPOINT: &str = "---
apiVersion: hookgate.dev/v1alpha1
kind: HookEndpoint
metadata: {name: roomy}
spec: {signingSecretRef: signing, pod: {resources: {limits: {memory: 2Gi}}}}
";

/// Rules as teams write them: code names, ID formats, detectors for one group of people, and tools.
pub(crate) fn many(count: usize) -> String {
    let rng = &mut Rng::with_seed(1);
    let conditions = |index: usize| match index % 10 {
        0..4 => json!({"content": [{"terms": (0..5).map(|_| term(rng)).collect::<Vec<_>>()}]}),
        4..6 => json!({"content": [{"patterns": [format!(r"\b{}-\d{{6}}\b", word(rng).to_uppercase())]}]}),
        6 => json!({"content": [{"patterns": [format!(r"(?i)[a-z0-9-]+\.{}\.internal", word(rng))]}]}),
        7 | 8 => json!({
            "emails": {"in": [format!("*@{}.example.com", word(rng))]},
            "content": [{"detectors": ["iban", "secret/*"]}],
        }),
        _ => json!({"tool": {"paths": {"in": [format!("*/{}/*", word(rng))]}}}),
    };
    documents((0..count).map(conditions))
}

/// One rule with a list of customers' and projects' names.
pub(crate) fn terms(count: usize) -> String {
    let rng = &mut Rng::with_seed(1);
    documents([json!({"content": [{"terms": (0..count).map(|_| term(rng)).collect::<Vec<_>>()}]})].into_iter())
}

/// One rule that runs an expression on every tool call.
pub(crate) fn expression() -> String {
    let expression =
        r#"calls.exists(c, c.name == "Bash" && "ssh" in c.programs) && !actor.email.endsWith("@ops.example.com")"#;
    documents([json!({"expression": expression})].into_iter())
}

fn documents(conditions: impl Iterator<Item = Value>) -> String {
    let rule = |(index, conditions)| {
        let metadata = json!({"name": format!("rule-{index}")});
        json!({"apiVersion": "hookgate.dev/v1alpha1", "kind": "PolicyRule", "metadata": metadata, "spec": {"match": conditions}})
    };
    conditions.enumerate().map(|entry| format!("---\n{}\n", rule(entry))).collect()
}

/// A third of the terms start with a common word, as real names do, which makes a prefilter's work harder.
fn term(rng: &mut Rng) -> String {
    const COMMON: [&str; 8] = ["project", "the", "new", "first", "global", "data", "united", "open"];
    match rng.u8(..3) {
        0 => word(rng),
        1 => format!("{} {}", word(rng), word(rng)),
        _ => format!("{} {}", COMMON[rng.usize(..COMMON.len())], word(rng)),
    }
}

/// Six to ten letters that can be spoken.
pub(super) fn word(rng: &mut Rng) -> String {
    let syllables = rng.usize(3..=5);
    let mut letter = |letters: &[u8]| char::from(letters[rng.usize(..letters.len())]);
    (0..syllables).flat_map(|_| [letter(b"bcdfghklmnprstvz"), letter(b"aeiou")]).collect()
}
