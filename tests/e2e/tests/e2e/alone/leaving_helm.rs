//! Moving an endpoint from its chart to Git, by the steps in docs/gitops.md.

use std::time::Duration;

use hookgate_caller::Plan;
use hookgate_e2e::{CARD, Drills, Endpoint, Lab, Program, eventually, manifest};
use hookgate_protocol::Verdict;
use serde_json::{Value, json};

const NAMES: &str = r#"jsonpath={range .items[*]}---{"\n"}apiVersion: {.apiVersion}{"\n"}kind: {.kind}{"\n"}metadata: {"{"}name: {.metadata.name}{"}\n"}{end}"#;

/// The fingerprint that the endpoint now gives the card.
fn fingerprint(lab: &Lab, endpoint: &Endpoint) -> String {
    let Verdict::Deny { reference_id: Some(reference), .. } = endpoint.judge(CARD) else { panic!("it was allowed") };
    eventually("its record", || {
        let logs = lab.kubectl("logs -l hookgate.dev/endpoint=claude --tail=-1").run();
        let record = logs.lines().find(|line| line.contains(&reference))?;
        Some(record.split_once("\"fp_")?.1.get(..32)?.to_owned())
    })
}

#[test]
fn an_endpoint_moves_from_its_chart_to_git_and_loses_nothing() {
    let lab = Lab::alone("leaving-helm", "--set replicas=1");
    let endpoint = Endpoint::new(&lab, "claude");
    lab.hand_over(&endpoint);
    let values = "--set spec.scaling.maxReplicas=2,spec.deadline=9s,spec.language=en";
    lab.helm("install claude charts/hookgate-endpoint").args(values).run();
    endpoint.wait_ready();
    let identity = || {
        let uids =
            lab.kubectl("get hookendpoints,policyrules,services,pods -o jsonpath={.items[*].metadata.uid}").run();
        (uids, lab.get(&endpoint.object())["status"]["policyDigest"].take(), fingerprint(&lab, &endpoint))
    };
    let before = identity();
    let mut target = endpoint.target();
    target.timeout = Duration::from_secs(10);
    let drills = Drills::start(&target, &endpoint.key, &Plan { rate: 15, max_size: 20_000, ..Plan::default() });

    // The fingerprint key gets a Secret of its own.
    let key = lab
        .kubectl("get secret claude-bundle -o")
        .arg(r#"go-template={{index .data "fingerprint-key" | base64decode}}"#);
    lab.put_secret("claude-fingerprint", &key.run());

    // Git starts from what the release holds.
    let mut git: Vec<Value> = serde_saphyr::from_multiple(&lab.helm("get manifest claude").run()).unwrap();
    for object in &mut git {
        object["metadata"] = json!({"name": object["metadata"]["name"]});
    }
    let hook = git.iter().position(|object| object["kind"] == "HookEndpoint").unwrap();
    git[hook]["spec"]["audit"] = json!({"fingerprintKeyRef": "claude-fingerprint"});
    let spec = json!({"type": "Token", "secret": {"name": "claude-fingerprint", "key": "value"}});
    git.push(manifest("SecretRef", "claude-fingerprint", spec));
    let sync = |git: &[Value]| {
        let list = json!({"apiVersion": "v1", "kind": "List", "items": git}).to_string();
        Program::new("hookgate").args("check -").stdin(&list).run();
        lab.kubectl("apply --server-side --force-conflicts -f -").stdin(list).run();
        endpoint.wait_ready();
    };
    sync(&git);

    // Helm gives up its fields, and forgets the release.
    let names = lab.kubectl("get hookgate -l app.kubernetes.io/instance=claude -o").arg(NAMES).run();
    lab.kubectl("apply --server-side --field-manager=helm -f -").stdin(names).run();
    lab.kubectl("delete secret -l owner=helm,name=claude").run();
    endpoint.wait_ready();
    drills.expect_no_loss("Moving from the endpoint chart to Git");
    assert_eq!(identity(), before);
    assert_eq!(lab.helm("list --short").run().trim(), "");

    git[hook]["spec"].as_object_mut().unwrap().remove("language").unwrap();
    sync(&git);
    assert_ne!(lab.get(&endpoint.object())["spec"]["language"], "en", "what leaves Git leaves the cluster");
}
