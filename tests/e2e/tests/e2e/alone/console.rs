//! The console's pod, and who can reach it.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use hookgate_caller::frames;
use hookgate_e2e::{CARD, Endpoint, Lab, TrialDatabase, eventually, until};
use hookgate_protocol::Verdict;
use serde_json::json;

const POD: &str = "pod/claude-console-0";

fn page(address: &str, path: &str) -> Option<String> {
    let (mut stream, mut answer) = (TcpStream::connect(address).ok()?, String::new());
    write!(stream, "GET {path} HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n\r\n").ok()?;
    stream.read_to_string(&mut answer).ok()?;
    answer.starts_with("HTTP/1.1 200").then_some(answer)
}

#[test]
fn an_analyst_finds_a_denial_in_the_console_and_reaches_no_worker() {
    let lab = Lab::alone("console", "--set replicas=1");
    let endpoint = Endpoint::new(&lab, "claude");
    lab.hand_over(&endpoint);
    let database = TrialDatabase::install(&lab, &endpoint);
    lab.patch(&endpoint.object(), json!({"spec": {"audit": {"people": "Pseudonym"}}}));
    endpoint.wait_ready();
    let mut frame = frames::prompt(CARD);
    frame["actor"]["email_address"] = "ana@example.com".into();
    let verdict = endpoint.send(endpoint.target(), &frame);
    let Verdict::Deny { reference_id: Some(reference), .. } = verdict else { panic!("it was allowed") };

    lab.kubectl("wait --for=condition=Ready --timeout=2m").arg(POD).run();
    lab.kubectl("create rolebinding analyst --clusterrole hookgate-analyst --user analyst").run();
    let forwarding = lab.kubectl("port-forward --as analyst --address 127.0.0.1").arg(POD).arg(":8080").spawn();
    let address = eventually("a forwarded port", || {
        Some(forwarding.log().split_once("Forwarding from ")?.1.split_once(' ')?.0.to_owned())
    });
    let denial = eventually("the denial's page", || page(&address, &format!("/denial?reference={reference}")));
    assert!(denial.contains("payment-cards"), "{denial}");
    assert!(!database.sql("SELECT * FROM records").unwrap().contains("ana@example.com"));

    let worker = endpoint.pods()[0]["metadata"]["name"].as_str().unwrap().to_owned();
    assert!(lab.kubectl(&format!("port-forward --as analyst pod/{worker} :9090")).fails().contains("forbidden"));
    let console = lab.get(POD);
    assert!(TcpStream::connect((console["status"]["podIP"].as_str().unwrap(), 8080)).is_err());
    assert_eq!(console["spec"]["volumes"].as_array().unwrap().len(), 1, "no bundle and no token");

    lab.patch(&endpoint.object(), json!({"spec": {"database": null}}));
    lab.wait_condition(&endpoint.object(), "RecordsNotKept", "True");
    until("the console to go", || lab.find(POD).is_none() && lab.find("secret/claude-console").is_none());
    let stalled = lab.wait_reason("policyrule/data-flow", "NeedsDatabase");
    assert_eq!(hookgate_e2e::condition(&stalled, "Stalled")["status"], "True");
}
