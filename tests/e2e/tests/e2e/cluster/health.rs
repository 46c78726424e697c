//! What deployment tools make of the statuses that the operator writes.

use std::fs;

use hookgate_e2e::{CARD, Endpoint, Lab, Program, manifest, repository, until};
use serde_json::{Value, json};

/// Two small pods, so that this fits beside other tests.
const SMALL: &str = "--set spec.scaling.maxReplicas=2,spec.pod.resources.requests.cpu=50m";

#[test]
fn a_rejected_rule_fails_helms_wait() {
    let lab = Lab::new("kstatus");
    let endpoint = Endpoint::new(&lab, "claude");
    lab.hand_over(&endpoint);
    lab.helm("install claude charts/hookgate-endpoint --wait --timeout 2m").args(SMALL).run();

    let chart = tempfile::tempdir().unwrap();
    fs::create_dir(chart.path().join("templates")).unwrap();
    fs::write(chart.path().join("Chart.yaml"), "{apiVersion: v2, name: policy, version: 1.0.0}").unwrap();
    let release = |name: &str, content: Value| {
        let spec = json!({"match": {"content": [content]}});
        let rule = manifest("PolicyRule", name, spec);
        fs::write(chart.path().join("templates/rule.yaml"), serde_saphyr::to_string(&rule).unwrap()).unwrap();
        lab.helm(&format!("upgrade --install {name} --wait --timeout 60s")).arg(chart.path())
    };

    // When the wait ends, every pod enforces the rule.
    release("names", json!({"terms": ["heron"]})).run();
    assert!(endpoint.judge_on_every_pod("a heron").iter().all(|verdict| verdict.is_deny()));

    for name in ["names", "new"] {
        let error = release(name, json!({"detectors": ["paymnet-card"]})).fails();
        assert!(error.contains(name) && error.contains("Failed"), "{error}");
    }
    for text in ["a heron", CARD] {
        assert!(endpoint.judge_on_every_pod(text).iter().all(|verdict| verdict.is_deny()), "{text}");
    }
}

/// A JSON value as a Lua 5.1 expression.
fn lua(value: &Value) -> String {
    let table = |items: Vec<String>| format!("{{{}}}", items.join(","));
    let string = |text: &str| format!("'{}'", text.bytes().map(|byte| format!("\\{byte:03}")).collect::<String>());
    match value {
        Value::Null => "nil".into(),
        Value::String(text) => string(text),
        Value::Array(items) => table(items.iter().map(lua).collect()),
        Value::Object(map) => table(map.iter().map(|(key, item)| format!("[{}]={}", string(key), lua(item))).collect()),
        other => other.to_string(),
    }
}

/// Runs the health check for an object's kind as Argo CD does: with `obj`, and without the string library.
fn health(lab: &Lab, object: &str) -> String {
    let object = lab.get(object);
    let key = format!("resource.customizations.health.hookgate.dev_{}", object["kind"].as_str().unwrap());
    let script = lua(&lab.get("configmap/argocd-cm")["data"][key]);
    let globals = format!("{{obj = {}, ipairs = ipairs, pairs = pairs, type = type, table = table}}", lua(&object));
    let run = format!("local h = setfenv(assert(loadstring({script})), {globals})() print(h.status, h.message)");
    Program::new("lua5.1").arg("-").stdin(run).run()
}

#[test]
fn argo_cd_sees_progress_health_and_rejection() {
    let lab = Lab::with("argo", "--set replicas=0");
    lab.kubectl("create configmap argocd-cm").run();
    let patch = repository("docs/examples/gitops/argocd/health.yaml");
    lab.kubectl("patch configmap argocd-cm --type merge --patch-file").arg(patch).run();
    let objects = ["hookendpoint/main", "policyrule/names", "secretref/main-signing"];
    let is = |object: &str, status: &str| health(&lab, object).starts_with(status);

    lab.rule("names", json!({"match": {"content": [{"terms": ["heron"]}]}}));
    lab.apply_endpoint("main", json!({"scaling": {"minReplicas": 1, "maxReplicas": 1}}));
    assert_eq!(objects.map(|object| is(object, "Progressing")), [true; 3], "with no operator yet");

    lab.upgrade_operator("--set replicas=1");
    for object in objects {
        until(&format!("{object} to be Healthy"), || is(object, "Healthy"));
    }

    let ended = json!({"rules": ["names"], "match": {"models": {"in": ["*"]}}, "until": "2020-01-01T00:00:00Z", "reason": "over"});
    lab.resource("PolicyException", "ended", ended);
    lab.wait_reason("policyexception/ended", "Expired");
    assert!(is("policyexception/ended", "Healthy"));

    // A rollout that cannot finish.
    lab.patch(objects[0], json!({"spec": {"pod": {"nodeSelector": {"no-such": "node"}}}}));
    lab.wait_condition(objects[0], "Reconciling", "True");
    assert!(is(objects[0], "Progressing"));

    lab.patch(objects[0], json!({"spec": {"access": {"sourceRanges": ["nonsense"]}}}));
    lab.rule("names", json!({"match": {"content": [{"detectors": ["paymnet-card"]}]}}));
    lab.put_secret("main-signing", "not a signing secret");
    for (object, cause) in objects.into_iter().zip(["sourceRanges", "payment-card", "whsec_"]) {
        lab.wait_condition(object, "Stalled", "True");
        let health = health(&lab, object);
        assert!(health.starts_with("Degraded") && health.contains(cause), "{object}: {health}");
    }
}
