//! Who gets a bundle, which Secrets are read, and whose rules count.

use std::{io::Read, net::TcpStream, time::Duration};

use hookgate_e2e::{Endpoint, Lab, Namespace, block_on, term_rule, until};
use hookgate_sync::{BundlesClient, Hello, Report, TOKEN_AUDIENCE, report::Body};
use serde_json::json;
use tokio_stream::StreamExt;
use tonic::{
    Code, Request,
    transport::{Certificate, Channel, ClientTlsConfig},
};

use super::{denies, message, one_pod};

#[test]
fn nobody_gets_or_changes_what_is_not_theirs() {
    let lab = Lab::without_operator("isolation");
    let [security, other, unwatched] = ["security", "other", "unwatched"].map(|suffix| lab.sibling(suffix));
    let values = json!({
        "crds": {"install": false},
        "replicas": 1,
        "watchNamespaces": [lab.namespace, security.name, other.name],
        "sharedRules": [{"from": security.name, "to": lab.namespace}],
    });
    lab.install_operator("charts/hookgate", &format!("--set-json {values}"));
    for (namespace, term) in [(&*lab, "own"), (&security, "shared"), (&other, "foreign"), (&unwatched, "unseen")] {
        namespace.rule(term, term_rule(term));
    }
    let neighbour = lab.apply_endpoint("neighbour", one_pod(json!({})));
    let main = lab.endpoint("main", one_pod(json!({"rules": {"namespaceSelector": {}}})));
    neighbour.wait_ready();

    assert!(denies(&main, "own") && denies(&main, "shared") && !denies(&main, "foreign") && !denies(&main, "unseen"));
    assert!(!denies(&neighbour, "shared"), "a shared rule must still be selected");
    other.wait_reason("policyrule/foreign", "NotSelected");
    assert_eq!(unwatched.get("policyrule/unseen")["status"], json!({"observedGeneration": -1}));
    shared_rules(&lab, &security, &main);
    unlabelled_secret(&lab, &main);
    let strangers = idle_strangers(&lab);
    tokens(&lab, &main, &neighbour);
    drop(strangers);
    unreadable_namespace(&lab, &security, &main, &neighbour);
}

/// Deleting a watched namespace takes the operator's Role there with it.
fn unreadable_namespace(lab: &Lab, security: &Namespace, main: &Endpoint, neighbour: &Endpoint) {
    security.kubectl("delete rolebindings --all").run();
    let can_read = format!("auth can-i list secrets --as system:serviceaccount:{}:hookgate-operator", lab.namespace);
    until("the right to be gone", || security.kubectl(&can_read).output().stdout.trim() == "no");
    lab.kubectl("delete pods -l app.kubernetes.io/component=operator").run();

    lab.rule("own", term_rule("later"));
    until("a new leader to serve what it can read", || denies(neighbour, "later"));
    assert!(message(&lab.wait_reason(&main.object(), "ApiError"), "Ready").contains(&security.name));
    assert!(denies(main, "shared"), "rules that cannot be read are not taken for deleted");
    lab.upgrade_operator("");
    until("the other endpoint to catch up", || denies(main, "later"));
}

fn shared_rules(lab: &Lab, security: &Namespace, main: &Endpoint) {
    security.secret_ref("theirs", "SigningSecret", &Endpoint::new(lab, "unused").secret);
    let external = json!({"url": "https://dlp.invalid/", "signingSecretRef": "theirs"});
    security.rule("forward", json!({"match": {"external": external}}));
    assert!(
        message(&security.wait_reason("policyrule/forward", "InvalidRule"), "Stalled").contains("another namespace")
    );
    security.kubectl("delete policyrule/forward").run();

    lab.patch(&main.object(), json!({"spec": {"rules": {"namespaceSelector": {"matchLabels": {"rules": "yes"}}}}}));
    until("the namespace to be deselected", || !denies(main, "shared"));
    lab.kubectl("label namespace").arg(&security.name).arg("rules=yes").run();
    until("its new label to count", || denies(main, "shared"));
}

fn unlabelled_secret(lab: &Lab, main: &Endpoint) {
    lab.kubectl("create secret generic private --from-literal value=confidential").run();
    lab.resource("SecretRef", "private", json!({"type": "Terms", "secret": {"name": "private", "key": "value"}}));
    lab.rule("oracle", json!({"match": {"content": [{"termsFrom": "private"}]}}));
    assert!(message(&lab.wait_reason("secretref/private", "AwaitingSecret"), "Ready").contains("hookgate.dev/secret"));
    lab.wait_reason("policyrule/oracle", "AwaitingSecret");
    assert!(!denies(main, "confidential"));
    lab.kubectl("label secret/private hookgate.dev/secret=true").run();
    lab.wait_ready("policyrule/oracle");
    assert!(denies(main, "confidential"));
}

fn operator_address(lab: &Lab) -> String {
    format!("{}:8443", lab.get("service/hookgate-operator")["spec"]["clusterIP"].as_str().unwrap())
}

/// Opens more connections than may stay without a token, and sees the oldest closed.
fn idle_strangers(lab: &Lab) -> Vec<TcpStream> {
    let address = operator_address(lab);
    let mut strangers: Vec<_> = (0..520).map(|_| TcpStream::connect(&address).unwrap()).collect();
    strangers[0].set_read_timeout(Some(Duration::from_secs(120))).unwrap();
    strangers[0].read_to_end(&mut Vec::new()).unwrap();
    strangers
}

fn tokens(lab: &Lab, main: &Endpoint, neighbour: &Endpoint) {
    let token = |account: &str, options: &str| Some(lab.kubectl(&format!("create token {account} {options}")).run());
    let bound = |pod: &serde_json::Value| {
        format!("--bound-object-kind Pod --bound-object-name {}", pod["metadata"]["name"].as_str().unwrap())
    };
    let audience = format!("--audience {TOKEN_AUDIENCE}");
    let follow = |token| first_part(lab, main, token);

    assert_eq!(follow(None), Err(Code::Unauthenticated));
    assert_eq!(follow(Some("nonsense".into())), Err(Code::Unauthenticated));
    assert_eq!(follow(token("main", &bound(&main.pods()[0]))), Err(Code::Unauthenticated), "the API server's audience");
    assert_eq!(follow(token("main", &audience)), Err(Code::Unauthenticated), "bound to no pod");
    let operator = bound(&lab.get(&format!("pod/{}", lab.leader())));
    assert_eq!(follow(token("hookgate-operator", &format!("{audience} {operator}"))), Err(Code::PermissionDenied));
    for endpoint in [main, neighbour] {
        let own = token(&endpoint.name, &format!("{audience} {}", bound(&endpoint.pods()[0])));
        assert_eq!(lab.get(&endpoint.object())["metadata"]["uid"], follow(own).unwrap());
    }
}

/// Asks the operator for a bundle, as a worker does. Gives the UID of the endpoint whose part comes first.
fn first_part(lab: &Lab, trusting: &Endpoint, token: Option<String>) -> Result<String, Code> {
    let address = format!("https://{}", operator_address(lab));
    let tls = ClientTlsConfig::new()
        .ca_certificate(Certificate::from_pem(trusting.ca().unwrap()))
        .domain_name(format!("hookgate-operator.{}.svc", lab.namespace));
    let hello = Report { body: Some(Body::Hello(Hello::default())) };
    let mut request = Request::new(tokio_stream::once(hello).chain(tokio_stream::pending()));
    if let Some(token) = token {
        request.metadata_mut().insert("authorization", format!("Bearer {}", token.trim()).parse().unwrap());
    }
    let exchange = async {
        let channel = Channel::from_shared(address).unwrap().tls_config(tls).unwrap().connect().await.unwrap();
        let mut updates = BundlesClient::new(channel).follow(request).await?.into_inner();
        loop {
            if let Some(part) = updates.message().await?.unwrap().part {
                return Ok(part.version.unwrap().endpoint_uid);
            }
        }
    };
    let result = block_on(async { tokio::time::timeout(Duration::from_secs(60), exchange).await }).unwrap();
    result.map_err(|status: tonic::Status| status.code())
}
