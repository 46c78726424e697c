//! The alerts and the dashboard, on a real Prometheus.

use std::{fs, net::TcpListener};

use hookgate_e2e::{Program, manifest, monitoring, repository, until};
use hookgate_protocol::SigningKey;
use serde_json::{Value, json};

const EVERYTHING: &str = "--set monitoring.podMonitors.enabled=true,monitoring.alerts.enabled=true \
                          --set monitoring.dashboard.enabled=true";
const CASES: &str = "tests/e2e/tests/e2e/tools/alerts.test.yaml";

fn template(arguments: &str) -> Program {
    let helm = Program::new("helm").args("template hookgate --show-only templates/monitoring.yaml");
    helm.arg(repository("charts/hookgate")).args(arguments)
}

fn rendered(kind: &str, name: &str, arguments: &str) -> Value {
    let objects: Vec<Value> = serde_saphyr::from_multiple(&template(EVERYTHING).args(arguments).run()).unwrap();
    objects.into_iter().find(|object| object["kind"] == kind && object["metadata"]["name"] == name).unwrap()
}

#[test]
fn each_alert_fires_when_it_should_and_only_then() {
    Program::new("promtool").args("test rules").arg(repository(CASES)).run();
}

#[test]
fn each_alert_has_a_case_and_links_to_its_section_of_the_runbook() {
    let [cases, runbook] = [CASES, "docs/runbook.md"].map(|path| fs::read_to_string(repository(path)).unwrap());
    let alerts = monitoring::alerts();
    for alert in &alerts {
        let name = alert["alert"].as_str().unwrap();
        assert!(cases.contains(&format!("alertname=\"{name}\"")), "{name} has no case");
        assert!(runbook.contains(&format!("\n### {name}\n")), "{name} has no section");
        assert_eq!(alert["annotations"]["runbook_url"], format!("docs/runbook.md#{}", name.to_lowercase()));
    }
    assert_eq!(runbook.matches("\n### Hookgate").count(), alerts.len());
}

#[test]
fn values_label_link_and_skip_the_alerts() {
    let values = "--set monitoring.labels.release=metrics,monitoring.alerts.runbookUrl=https://wiki.example.com/run \
                  --set monitoring.alerts.skip={HookgateSignaturesFailing}";
    let rule = rendered("PrometheusRule", "hookgate-operator", values);
    let first = &rule["spec"]["groups"][0]["rules"][0];
    assert_eq!(first["annotations"]["runbook_url"], "https://wiki.example.com/run#hookgatebreakersuspected");
    assert_eq!(rule["metadata"]["labels"]["release"], "metrics");
    let monitor = rendered("PodMonitor", "hookgate-workers", "--set watchNamespaces={a,b}");
    assert_eq!(monitor["spec"]["namespaceSelector"], json!({"matchNames": ["a", "b"]}));

    assert!(template(EVERYTHING).args("--set monitoring.alerts.skip={Silence}").fails().contains("HookgateSilent"));
    assert!(template("").fails().contains("could not find template"), "nothing is rendered unless asked for");
}

#[test]
fn the_dashboard_is_shipped_as_it_is_written() {
    let shipped = rendered("ConfigMap", "hookgate-dashboard", "");
    let dashboard: Value = serde_json::from_str(shipped["data"]["hookgate.json"].as_str().unwrap()).unwrap();
    assert_eq!(dashboard, monitoring::dashboard());
}

/// The operator's series need a cluster, and so do those of indexes here: see `cluster::monitoring` and `faults::indexes`.
#[test]
fn every_query_about_workers_has_data_after_a_drill() {
    let home = tempfile::tempdir().unwrap();
    let except = json!([{"match": {"emails": {"in": ["a@example.com"]}}, "until": "2999-01-01T00:00:00Z"}]);
    let spec = json!({"match": {"content": [{"detectors": ["payment-card", "secret/*"]}]}, "except": except});
    let rule = manifest("PolicyRule", "a", spec);
    fs::write(home.path().join("rule.json"), rule.to_string()).unwrap();
    let [frames, admin] =
        [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap()).map(|it| it.local_addr().unwrap());
    let secret = SigningKey::generate_secret().unwrap();
    let hookgate =
        |arguments: String| Program::new("hookgate").args(&arguments).env("HOOKGATE_SIGNING_SECRET", &secret);
    let serve = hookgate(format!("serve --listen {frames} --admin-listen {admin} --rules"));
    let _server = serve.arg(home.path().join("rule.json")).spawn();

    // What the Prometheus Operator makes of the monitor, and what discovery would say of the pod.
    let monitor = rendered("PodMonitor", "hookgate-workers", "");
    let relabelings = monitor["spec"]["podMetricsEndpoints"][0]["relabelings"].to_string();
    let relabelings = relabelings.replace("sourceLabels", "source_labels").replace("targetLabel", "target_label");
    let pod =
        json!({"__meta_kubernetes_namespace": "hooks", "__meta_kubernetes_pod_label_hookgate_dev_endpoint": "main"});
    let prometheus = monitoring::Prometheus::start(json!({
        "static_configs": [{"targets": [admin.to_string()], "labels": pod}],
        "relabel_configs": serde_json::from_str::<Value>(&relabelings).unwrap(),
    }));
    until("a scrape of a ready worker", || prometheus.has_data("hookgate_ready == 1"));
    hookgate(format!("drill https://{frames} --insecure --rate 20 --duration 3s --plant 30 --max-kb 20 --seed 1"))
        .arg("--any-verdict")
        .run();
    prometheus
        .expect_data("hooks/main", |query| !query.contains("hookgate_operator_") && !query.contains("hookgate_index_"));
}
