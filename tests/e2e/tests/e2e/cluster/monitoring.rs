//! Metrics and records of real pods, as the chart and `hookgate report` expect them.

use hookgate_e2e::{CARD, Lab, Namespace, Program, card_rule, eventually, monitoring::Prometheus, repository, until};
use hookgate_protocol::Verdict;
use serde_json::{Value, json};

/// The addresses that a PodMonitor selects in a namespace.
fn targets(monitor: &Value, namespace: &Namespace) -> Vec<String> {
    let labels = monitor["spec"]["selector"]["matchLabels"].as_object().unwrap();
    let selector: Vec<_> = labels.iter().map(|(key, value)| format!("{key}={}", value.as_str().unwrap())).collect();
    let address = |pod: &Value| {
        let mut ports = pod["spec"]["containers"][0]["ports"].as_array().unwrap().iter();
        let port = ports.find(|port| port["name"] == monitor["spec"]["podMetricsEndpoints"][0]["port"]).unwrap();
        format!("{}:{}", pod["status"]["podIP"].as_str().unwrap(), port["containerPort"])
    };
    namespace.list(&format!("pods -l {}", selector.join(","))).iter().map(address).collect()
}

#[test]
fn monitors_select_the_pods_and_every_query_about_the_operator_has_data() {
    let lab = Lab::new("monitoring");
    lab.rule("cards", card_rule());
    let endpoint = lab.endpoint("main", json!({}));
    let helm = Program::new("helm").args("template hookgate --show-only templates/monitoring.yaml");
    let rendered = helm.arg(repository("charts/hookgate")).args("--set monitoring.podMonitors.enabled=true").run();
    let [operator, workers]: [Value; 2] = serde_saphyr::from_multiple(&rendered).unwrap().try_into().unwrap();
    assert_eq!(targets(&workers, &lab).len(), endpoint.pods().len());

    let prometheus = Prometheus::start(json!({"static_configs": [{"targets": targets(&operator, lab.operator())}]}));
    // `alone::anthropic` has the series that need Anthropic's API.
    let is_wanted = |query: &str| query.contains("hookgate_operator_") && !query.contains("_anthropic_");
    prometheus.expect_data(&format!("{}/main", lab.namespace), is_wanted);
}

#[test]
fn a_denial_is_explained_from_the_pods_logs_and_its_exception_lifts_it() {
    let lab = Lab::new("report");
    lab.rule("cards", card_rule());
    let endpoint = lab.endpoint("main", json!({}));
    let Verdict::Deny { reference_id: Some(reference), .. } = endpoint.judge(CARD) else { panic!("it was allowed") };
    let from_logs = |command: &str| {
        let logs = lab.kubectl("logs -l hookgate.dev/endpoint=main --tail=-1 --prefix --timestamps").run();
        let output = Program::new("hookgate").args(&command.replace("REF", &reference)).stdin(logs).output();
        (output.code == Some(0)).then_some(output.stdout)
    };
    let explanation = eventually("the record", || from_logs("report --reference REF"));
    assert!(explanation.contains("payment-card") && explanation.contains("hookgate except"), "{explanation}");

    lab.apply(from_logs("except REF - --for 1h --reason test").unwrap());
    until("every pod to allow it", || endpoint.judge_on_every_pod(CARD).iter().all(|verdict| !verdict.is_deny()));
}
