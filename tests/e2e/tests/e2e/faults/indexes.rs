//! A data index on a real S3 server, which is rebuilt, spoilt and taken away.

use std::fs;

use hookgate_e2e::{CARD, HOST, Lab, Program, condition, eventually, monitoring::Prometheus, name, until};
use hookgate_test_s3::S3Server;
use serde_json::json;

use super::{Length, Stage};

const URL: &str = "s3://security/customers.hgx";
const INDEX: &str = "dataindex/customers";

fn row(number: usize) -> String {
    format!("customer{number}@bank.test,{}", 7_310_004_000 + number * 7919)
}

fn new_key() -> String {
    std::iter::repeat_with(fastrand::alphanumeric).take(32).collect()
}

fn build(store: &S3Server, key: &str, rows: usize) {
    let folder = tempfile::tempdir().unwrap();
    let table = Vec::from_iter((0..rows).map(row)).join("\n");
    fs::write(folder.path().join("customers.csv"), format!("email,account\n{table}\n")).unwrap();
    fs::write(folder.path().join("index.key"), key).unwrap();
    Program::new("hookgate")
        .args(&format!("index table customers.csv --columns email,account --key-file index.key --output {URL}"))
        .args(&format!("--option aws_endpoint={} --option aws_access_key_id=tester", store.url()))
        .args(&format!("--option aws_secret_access_key={}", store.secret))
        .folder(&folder)
        .run();
}

pub(crate) fn refreshes_and_an_outage(length: Length) {
    let lab = Lab::alone("indexes", "--set replicas=1");
    let (mut store, key) = (S3Server::with_bucket("security", HOST), new_key());
    build(&store, &key, 100);
    let stage = Stage::new(&lab, length, json!({}));
    let denials = |number| stage.endpoint.judge_on_every_pod(&row(number)).iter().filter(|it| it.is_deny()).count();

    stage.survives("A first data index, for which every pod is replaced", || {
        lab.rule("customers", json!({"match": {"content": [{"records": {"from": "customers", "columns": 2}}]}}));
        lab.wait_reason("policyrule/customers", "AwaitingIndex");
        lab.secret_ref("index-key", "Token", &key);
        lab.secret_ref("s3", "Token", &store.secret);
        let options = json!({"aws_endpoint": store.url(), "aws_access_key_id": "tester"});
        let from = json!({"aws_secret_access_key": "s3"});
        let spec = json!({"url": URL, "keyRef": "index-key", "refresh": "10s", "maxSize": "16Ki", "options": options, "optionsFrom": from});
        lab.resource("DataIndex", "customers", spec);
        lab.wait_ready("policyrule/customers");
        assert_eq!([denials(7), denials(150)], [2, 0], "Ready came too soon");
    });
    let pods = stage.endpoint.pods();
    let status = lab.wait_reason(INDEX, "Loaded")["status"].take();
    assert_eq!((&status["rows"], &status["pods"]), (&json!(100), &pods.iter().map(name).collect()));
    let limit = pods[0]["spec"]["containers"][0]["resources"]["limits"]["memory"].as_str().unwrap();
    assert_eq!(hookgate_crds::parse_size(limit), Some((512 << 20) + 2 * (16 << 10)));

    stage.survives("A new build of a data index, and then one with the wrong key", || {
        build(&store, &key, 200);
        until("every pod to run the new build", || denials(150) == 2);
        until("the status to show it", || lab.get(INDEX)["status"]["rows"] == 200);
        build(&store, &new_key(), 10);
        assert_eq!(lab.wait_condition(INDEX, "LoadFailing", "True")["reason"], "WrongKey");
        assert_eq!(denials(150), 2);
    });

    stage.survives("A build over `maxSize`, which is then raised", || {
        build(&store, &key, 5000);
        until("the build to be refused", || condition(&lab.get(INDEX), "LoadFailing")["reason"] == "TooLarge");
        stage.replacing_every_pod(|| lab.patch(INDEX, json!({"spec": {"maxSize": "1Mi"}})));
        stage.endpoint.wait_ready();
        assert_eq!(denials(4000), 2);
    });

    stage.survives("A rollout while the index's store is down", || {
        let old = stage.pod_names();
        store.kill();
        lab.kubectl("rollout restart deployment/main").run();
        let new = eventually("a new pod", || stage.pod_names().into_iter().find(|pod| !old.contains(pod)));
        let metrics = format!("get --raw /api/v1/namespaces/{}/pods/{new}:9090/proxy/metrics", lab.namespace);
        let failed = "hookgate_index_failing{index=\"customers\"} 1";
        until("its download to fail", || lab.kubectl(&metrics).output().stdout.contains(failed));
        // Were it to turn ready, that would take a heartbeat and a probe.
        std::thread::sleep(2 * hookgate_sync::HEARTBEAT);
        assert_eq!(condition(&lab.get(&format!("pod/{new}")), "Ready")["status"], "False");
        assert_eq!(denials(150), 2);
        store.start();
        until("the old pods to be gone", || stage.pod_names().iter().all(|pod| !old.contains(pod)));
        stage.endpoint.wait_ready();
        assert_eq!(denials(150), 2);
    });

    // With no pod left that has the index, the other rules still run.
    store.kill();
    lab.kubectl("delete pods -l hookgate.dev/endpoint=main --grace-period=1").run();
    until("two pods to serve", || stage.endpoint.pod_targets().len() == 2);
    assert!(stage.endpoint.judge_on_every_pod(CARD).iter().all(|verdict| verdict.is_deny()));
    lab.wait_reason(INDEX, "AwaitingIndex");
    lab.wait_condition("hookendpoint/main", "IndexFailing", "True");
    let admin = format!("{}:9090", stage.endpoint.pods()[0]["status"]["podIP"].as_str().unwrap());
    let prometheus = Prometheus::start(json!({"static_configs": [{"targets": [admin]}]}));
    prometheus.expect_data("", |query| query.starts_with("hookgate_index_"));
    assert!(prometheus.has_data("hookgate_index_loaded == 0"));

    store.start();
    lab.wait_ready(INDEX);
    lab.kubectl("delete").arg(INDEX).run();
    stage.ban("deleted");
    stage.expect_banned("deleted");
    assert_eq!(denials(150), 2, "a deleted DataIndex weakens nothing");
}
