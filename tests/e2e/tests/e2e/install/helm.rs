//! Installing and removing the charts, with only the commands that their notes and the manual give.

use std::fs;

use hookgate_e2e::{CARD, Cluster, Endpoint, Lab, Program, repository, until};
use serde_json::json;

#[test]
fn packaged_charts_run_the_main_job_and_uninstall() {
    let lab = Lab::empty_cluster("packaged");
    let folder = tempfile::tempdir().unwrap();
    let package = |chart: &str| {
        Program::new("helm").arg("package").arg(repository("charts").join(chart)).folder(&folder).run();
        folder.path().join(format!("{chart}-{}.tgz", env!("CARGO_PKG_VERSION"))).display().to_string()
    };
    lab.operator().install_operator(&package("hookgate"), "");
    let notes = lab.helm("install claude --set spec.drain.delay=1s").arg(package("hookgate-endpoint")).run();
    until("the endpoint to ask for its secret", || {
        lab.wait_condition("hookendpoint/claude", "Ready", "False")["reason"] == "AwaitingSigningSecret"
    });

    let shell = |command: &str| Cluster::First.program("bash").arg("-ec").arg(command).folder(&folder);
    let commands: Vec<_> = notes.lines().filter_map(|line| line.strip_prefix("  ")).collect();
    let [set_up @ .., forward, send] = commands.as_slice() else { panic!("no commands in {notes}") };
    shell(&set_up.join("\n")).run();
    let forwarding = shell(&format!("exec {forward}")).spawn();
    until("the port to be forwarded", || forwarding.log().contains("Forwarding"));
    let denied = shell(send).output();
    assert!(denied.code == Some(1) && denied.stdout.contains("card"), "{denied:?}");
    shell(&send.replace("4539 1488 0343 6467", "nothing")).run();

    // The operator goes first, which is the order in which a finalizer would hang.
    lab.operator().helm("uninstall hookgate --wait --timeout 2m").run();
    let starter_rules = fs::read_dir(repository("charts/hookgate-endpoint/starter")).unwrap().count();
    assert_eq!(lab.list("policyrules").len(), starter_rules - 1, "all but data-flow, which needs a database");
    assert_eq!(shell(send).output().code, Some(1), "workers outlive the operator");
    lab.helm("uninstall claude --wait --timeout 2m").run();
    lab.kubectl("delete policyrules -l app.kubernetes.io/name=hookgate-endpoint").run();
    until("the children to go", || lab.list("hookendpoints,policyrules,secretrefs,deployments,services").is_empty());
}

#[test]
fn a_second_endpoint_keeps_the_starter_rules_when_their_release_goes() {
    let lab = Lab::new("two-releases");
    let helm = |verb: &str, values: &str| {
        let small = "--set spec.drain.delay=1s,spec.scaling.minReplicas=1";
        lab.helm(verb).arg("charts/hookgate-endpoint").args(small).args(values).run()
    };
    let rules = || lab.kubectl("get policyrules --no-headers -o custom-columns=:.metadata.name,:.metadata.uid").run();
    let second = Endpoint::new(&lab, "second");
    lab.hand_over(&second);
    // Without a rule of its own it would hold on to its last ones anyway.
    lab.rule("own", json!({"match": {"content": [{"terms": ["bluebird"]}]}}));
    helm("install first", "");
    helm("install second --wait --timeout 2m", "--set starterRules.enabled=false");
    second.wait_ready();

    let before = rules();
    lab.helm("uninstall first --wait --timeout 2m").run();
    assert_eq!(rules(), before);
    assert!(second.judge(CARD).is_deny());

    let notes = helm("upgrade second --take-ownership", "--set starterRules.enabled=true");
    assert_eq!(rules(), before);
    assert!(notes.contains("NOTES") && !notes.contains("secret"), "a Ready endpoint needs no secret: {notes}");

    helm("upgrade second", "--set starterRules.skip={payment-cards}");
    until("a skipped rule to stop", || !second.judge(CARD).is_deny());
    helm("upgrade second", "--set starterRules.enabled=false");
    assert_eq!(lab.kubectl("get policyrules -o name").run().trim(), "policyrule.hookgate.dev/own");
}
