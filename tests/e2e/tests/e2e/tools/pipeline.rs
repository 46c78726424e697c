//! The commands of the example repository's workflow, run as GitHub runs them.

use std::fs;

use hookgate_caller::frames;
use hookgate_e2e::{Checkout, Program, repository};
use serde_json::Value;

const RULE: &str = "base/rules/code-names.yaml";

fn step(repository: &Checkout, name: &str) -> Program {
    let workflow = fs::read_to_string(repository.path.join(".github/workflows/policy.yaml")).unwrap();
    let workflow: Value = serde_saphyr::from_str(&workflow).unwrap();
    let step = workflow["jobs"]["policy"]["steps"].as_array().unwrap().iter().find(|step| step["name"] == name);
    let script = step.unwrap()["run"].as_str().unwrap();
    Program::new("bash").args("--noprofile --norc -eo pipefail -c").arg(script).folder(&repository.path)
}

/// The step's exit code, and all that it says.
fn replay(repository: &Checkout, base: &str, secrets: &str) -> (Option<i32>, String) {
    let runner = tempfile::tempdir().unwrap();
    let (archive, summary) = (runner.path().join("frames.jsonl"), runner.path().join("summary"));
    let texts = ["When is Project Osprey due?"].into_iter().chain(["Draft the weekly plan."; 199]);
    fs::write(&archive, texts.map(|text| format!("{}\n", frames::prompt(text))).collect::<String>()).unwrap();
    let step = step(repository, "Replay").env("ARCHIVE", archive).env("BASE", base.trim()).env("SECRETS", secrets);
    let output = step.env("RUNNER_TEMP", runner.path()).env("GITHUB_STEP_SUMMARY", &summary).output();
    (output.code, fs::read_to_string(summary).unwrap() + &output.stderr)
}

#[test]
fn the_example_has_every_starter_rule_as_the_chart_has_it() {
    let example = repository("docs/examples/gitops");
    let folder = tempfile::tempdir().unwrap();
    let staging = Checkout::of("docs/examples/gitops", folder.path()).kustomize("overlays/staging");
    let applied: Vec<Value> = serde_saphyr::from_multiple(&staging).unwrap();
    for file in fs::read_dir(repository("charts/hookgate-endpoint/starter")).unwrap() {
        let rule: Value = serde_saphyr::from_str(&fs::read_to_string(file.unwrap().path()).unwrap()).unwrap();
        let is_same = |it: &Value| it["metadata"]["name"] == rule["metadata"]["name"] && it["spec"] == rule["spec"];
        assert!(applied.iter().any(is_same), "copy {} to {}", rule["metadata"]["name"], example.display());
    }
}

#[test]
fn install_takes_only_the_pinned_download() {
    let (folder, release) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let repository = Checkout::of("docs/examples/gitops", folder.path());
    fs::write(release.path().join("hookgate"), "the program").unwrap();
    Program::new("tar").args("-czf release.tar.gz hookgate").folder(release.path()).run();
    let sum = Program::new("sha256sum").args("release.tar.gz").folder(release.path()).run();
    let install = |sum: &str| {
        let runner = tempfile::tempdir().unwrap();
        let (url, path) = (format!("file://{}/release.tar.gz", release.path().display()), runner.path().join("path"));
        let step = step(&repository, "Install").env("URL", url).env("SHA256", sum).env("RUNNER_TEMP", runner.path());
        let code = step.env("GITHUB_PATH", &path).output().code;
        (code, fs::read_to_string(path).and_then(|bin| fs::read_to_string(format!("{}/hookgate", bin.trim()))).ok())
    };
    assert_eq!(install(&sum[..64]), (Some(0), Some("the program".to_owned())));
    assert_eq!(install(&"0".repeat(64)), (Some(1), None));
}

#[test]
fn check_stops_a_rule_whose_test_fails_and_an_overlay_that_is_broken() {
    let folder = tempfile::tempdir().unwrap();
    let repository = Checkout::of("docs/examples/gitops", folder.path());
    assert_eq!(step(&repository, "Check").run().matches("sha256:").count(), 3);
    for (file, from, to, cause) in [
        (RULE, "[Project Heron]", "[heron]", "code-names"),
        ("overlays/staging/rollout.yaml", "25", "250", "enforcePercent"),
        ("overlays/dev/kustomization.yaml", "rollout.yaml", "missing.yaml", "missing.yaml"),
    ] {
        repository.change(file, from, to);
        let error = step(&repository, "Check").fails();
        assert!(error.contains(cause), "{error}");
        repository.git("revert --no-edit HEAD");
    }
}

#[test]
fn replay_shows_what_a_shadow_rule_would_deny_and_stops_a_large_change() {
    let folder = tempfile::tempdir().unwrap();
    let repository = Checkout::of("docs/examples/gitops", folder.path());
    let base = repository.git("rev-parse HEAD");
    let replay = || replay(&repository, &base, "");

    repository.change(RULE, "[Project Heron]", "[Project Heron, Project Osprey]");
    let (code, summary) = replay();
    assert!(code == Some(0) && summary.contains("code-names") && !summary.contains("Osprey"), "{summary}");

    repository.change(RULE, "Project Osprey", "plan");
    repository.change("overlays/production/rollout.yaml", "Shadow", "Enforce");
    let (code, summary) = replay();
    assert!(code == Some(1) && summary.contains("199"), "{summary}");
}

#[test]
fn replay_uses_a_list_that_it_is_given_and_names_the_rules_that_it_cannot_judge() {
    let folder = tempfile::tempdir().unwrap();
    let repository = Checkout::of("docs/examples/gitops", folder.path());
    let base = repository.git("rev-parse HEAD");
    let components =
        ["customer-records", "database", "deal-team", "test-card"].map(|it| format!("../../components/{it}"));
    repository.change(
        "overlays/production/kustomization.yaml",
        "patches:",
        &format!("components: {components:?}\npatches:"),
    );
    repository.change(RULE, "terms: [Project Heron]", "termsFrom: deal-names");
    repository.change(RULE, "expect:", "lists: {deal-names: [Project Heron]}, expect:");
    repository.change("overlays/production/rollout.yaml", "Shadow", "Enforce");

    let (code, summary) = replay(&repository, &base, "");
    let is_left_out = |rule: &str| summary.replace('\\', "").contains(&format!("{rule} is left out"));
    assert!(
        code == Some(0) && ["code-names", "deal-names", "customer-records"].into_iter().all(is_left_out),
        "{summary}"
    );

    let metadata = r#"{name: deal-names, namespace: hooks, labels: {hookgate.dev/secret: "true"}}"#;
    let list = format!("{{apiVersion: v1, kind: Secret, metadata: {metadata}, stringData: {{terms: weekly plan}}}}");
    let (code, summary) = replay(&repository, &base, &list);
    assert!(code == Some(1) && summary.contains("199") && !summary.contains("weekly"), "{summary}");
}
