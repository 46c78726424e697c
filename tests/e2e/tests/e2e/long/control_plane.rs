//! The control plane's benchmark: how soon an edit is enforced, and what the operator costs.

use std::{
    io::{self, Write},
    net::TcpStream,
    thread::sleep,
    time::{Duration, Instant},
};

use hookgate_caller::{Caller, frames};
use hookgate_e2e::{Endpoint, Lab, block_on, eventually, eventually_within, manifest, until};
use serde_json::{Value, json};

const EDITS: usize = 200;
const ENDPOINTS: usize = 20;
const REST: Duration = Duration::from_secs(30);

/// Rules of three kinds, each with a test of its own.
fn rule(index: usize) -> Value {
    let (content, text) = match index % 3 {
        0 => (
            json!({"terms": [format!("project{index}"), format!("client {index} account")]}),
            format!("project{index}"),
        ),
        1 => (json!({"patterns": [format!(r"CASE{index}-\d{{6}}")]}), format!("CASE{index}-123456")),
        _ => (
            json!({"terms": [format!("forecast{index}")], "near": {"terms": ["revenue"], "within": 80}}),
            format!("revenue forecast{index}"),
        ),
    };
    let spec = json!({
        "match": {"content": [content], "applications": {"notIn": [format!("app-{index}")]}},
        "except": [{"match": {"emails": {"in": [format!("*@team{index}.example.com")]}}, "reason": "the owners"}],
        "tests": [{"text": text, "expect": "Deny"}],
    });
    manifest("PolicyRule", &format!("rule-{index}"), spec)
}

fn grow(lab: &Lab, rules: std::ops::Range<usize>) {
    let (total, list) =
        (rules.end, json!({"apiVersion": "v1", "kind": "List", "items": rules.map(rule).collect::<Value>()}));
    lab.kubectl("create -f -").stdin(list.to_string()).run();
    until("every rule to be Ready", || lab.kubectl("get policyrules").run().matches("Active").count() == total);
}

/// Times edits from just before the request to the API server until every pod has denied the new term.
fn measure(lab: &Lab, title: &str, endpoints: &[&Endpoint], edits: usize) {
    // A kubectl for each edit would take longer to start than the edit takes.
    let proxy = lab.kubectl("proxy --port 0").spawn();
    let address =
        eventually("the proxy", || Some(proxy.log().trim().strip_prefix("Starting to serve on ")?.to_owned()));
    let path = format!("/apis/hookgate.dev/v1alpha1/namespaces/{}/policyrules/rule-0", lab.namespace);
    let pods = endpoints
        .iter()
        .flat_map(|endpoint| endpoint.pod_targets().into_iter().map(|pod| (Caller::new(pod).unwrap(), &endpoint.key)));
    let pods: Vec<_> = pods.collect();
    let time = |_| {
        sleep(Duration::from_millis(200));
        let term = format!("codename{}", fastrand::u64(..));
        let patch =
            json!({"spec": {"match": {"content": [{"terms": [term]}]}, "tests": [{"text": term, "expect": "Deny"}]}})
                .to_string();
        let (frame, started) = (frames::prompt(&term), Instant::now());
        send_patch(&address, &path, &patch);
        for (pod, key) in &pods {
            while !block_on(pod.send(key, &frame)).unwrap().is_deny() {
                assert!(started.elapsed() < Duration::from_secs(60), "the edit never arrived");
                sleep(Duration::from_millis(2));
            }
        }
        started.elapsed().as_millis()
    };
    let mut times: Vec<_> = (0..edits).map(time).collect();
    times.sort_unstable();
    let at = |percent: usize| times[(edits * percent).div_ceil(100) - 1];
    println!("{title}, {} pods, {edits} edits: p50 {} ms, p99 {} ms, max {} ms", pods.len(), at(50), at(99), at(100));
}

fn send_patch(address: &str, path: &str, patch: &str) {
    let mut stream = TcpStream::connect(address).unwrap();
    let headers =
        format!("Host: {address}\r\nContent-Type: application/merge-patch+json\r\nContent-Length: {}", patch.len());
    stream.write_all(format!("PATCH {path} HTTP/1.0\r\n{headers}\r\n\r\n{patch}").as_bytes()).unwrap();
    let answer = io::read_to_string(stream).unwrap();
    assert!(answer.starts_with("HTTP/1.0 200"), "{answer}");
}

/// The leader's resident and peak resident memory, as its own metrics have them.
fn memory(lab: &Lab, title: &str) {
    let metrics = lab.operator_metrics();
    let mebibytes =
        |name| metrics.lines().find_map(|line| line.strip_prefix(name)?.trim().parse::<u64>().ok()).unwrap() >> 20;
    let [now, peak] = ["hookgate_operator_memory_bytes", "hookgate_operator_memory_peak_bytes"].map(mebibytes);
    println!("{title}: the operator holds {now} MiB, and held at most {peak} MiB");
}

/// The API server's own count of requests to change a kind that the operator writes, less the Lease.
fn writes(lab: &Lab) -> u64 {
    let metrics = lab.kubectl("get --raw /metrics").run();
    let ours = [
        "hookgate.dev",
        "events.k8s.io",
        "secrets",
        "services",
        "serviceaccounts",
        "deployments",
        "poddisruptionbudgets",
        "horizontalpodautoscalers",
    ];
    let is_ours = |line: &&str| {
        let has =
            |label: &str, values: &[&str]| values.iter().any(|value| line.contains(&format!("{label}=\"{value}\"")));
        let is_resource = has("group", &ours) || has(",resource", &ours) && has("subresource", &[""]);
        line.starts_with("apiserver_request_total")
            && is_resource
            && has("verb", &["POST", "PUT", "PATCH", "APPLY", "DELETE"])
    };
    metrics.lines().filter(is_ours).map(|line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap()).sum()
}

#[test]
fn edits_and_memory_at_scale() {
    let lab = Lab::alone("scale", "");
    let main = lab.endpoint("main", json!({"rules": {"allowEmpty": true}, "audit": {"sinks": []}}));
    grow(&lab, 0..100);
    measure(&lab, "100 rules", &[&main], EDITS);
    grow(&lab, 100..1000);
    measure(&lab, "1,000 rules", &[&main], EDITS / 2);

    // The worst case: every endpoint selects every rule.
    let small = json!({"scaling": {"minReplicas": 1, "maxReplicas": 1}, "audit": {"sinks": []}});
    let more: Vec<_> =
        (1..ENDPOINTS).map(|index| lab.apply_endpoint(&format!("more-{index}"), small.clone())).collect();
    more.iter().for_each(Endpoint::wait_ready);
    eventually_within(Duration::from_secs(300), "every rule to run everywhere", || {
        let lines = lab.kubectl(r#"get policyrules -o jsonpath={range.items[*]}{.status.endpoints}{.status.conditions[0].reason}{"\n"}{end}"#).run();
        lines.lines().all(|line| line.matches('/').count() == ENDPOINTS && line.ends_with("Active")).then_some(())
    });
    measure(&lab, "1,000 rules on each of 20 endpoints", &more.iter().chain([&main]).collect::<Vec<_>>(), 10);
    memory(&lab, "1,000 rules on each of 20 endpoints");

    sleep(Duration::from_secs(5));
    let before = writes(&lab);
    sleep(REST);
    assert!(before > 1000, "the count works");
    println!("API writes in {REST:?} at rest, less the Lease: {}", writes(&lab) - before);

    lab.operator().kubectl("delete pod").arg(lab.leader()).run();
    until("every worker to reach the new leader", || {
        lab.operator_metrics().contains(&format!("hookgate_operator_streams {}", ENDPOINTS + 1))
    });
    sleep(Duration::from_secs(5));
    memory(&lab, "The same, after a change of leader");
}
