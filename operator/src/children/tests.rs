use std::{collections::BTreeMap, sync::Arc, time::Duration};

use hookgate_crds::HookEndpointSpec;
use serde_json::{Value, json};

use super::*;
use crate::{
    config::Config,
    identity::Identity,
    names::{ENDPOINT_LABEL, Key, Owner},
};

fn blueprint(mut spec: Value) -> Blueprint {
    spec["signingSecretRef"] = "signing".into();
    let spec: Arc<HookEndpointSpec> = serde_json::from_value(spec).unwrap();
    let controller_of =
        |class: Option<&str>| matches!(class, None | Some("public")).then(|| "k8s.io/ingress-nginx".into());
    Blueprint {
        config: Arc::new(Config::example(&[])),
        owner: Owner { key: Key::new("hooks", "main"), uid: "1234".into() },
        proxy: spec.expose.ingress.as_ref().and_then(|ingress| Proxy::of(ingress, controller_of)),
        spec,
        absent: Vec::new(),
        roots: "roots".into(),
        account_uid: None,
        console_url: Some(hookgate_bundle::Hidden("postgres://database/hookgate".into())),
        index_room: 0,
        has_groups: false,
        serving: Identity::authority(None, jiff::Timestamp::now(), Duration::from_secs(60)).ok(),
    }
}

fn bodies(blueprint: &Blueprint) -> BTreeMap<&'static str, Value> {
    let children = desired(blueprint);
    assert!(children.iter().all(|child| CHILD_KINDS.contains(&child.kind)), "every child is watched");
    children.into_iter().map(|child| (child.kind.name, child.body)).collect()
}

fn behind(ingress: Value) -> Blueprint {
    blueprint(json!({"expose": {"host": "hook.example.com", "ingress": ingress}}))
}

#[test]
fn a_bare_endpoint_gets_owned_children_that_roll_and_drain_safely() {
    let children = bodies(&blueprint(json!({})));
    let kinds = ["Deployment", "HorizontalPodAutoscaler", "PodDisruptionBudget", "Secret", "Service", "ServiceAccount"];
    assert!(children.keys().eq(&kinds));
    assert!(children.values().all(|body| body["metadata"]["ownerReferences"][0]["uid"] == "1234"));
    let deployment = &children["Deployment"]["spec"];
    assert_eq!(deployment.get("replicas"), None);
    assert_eq!(deployment["strategy"]["rollingUpdate"]["maxUnavailable"], 0);
    assert_eq!(deployment["template"]["spec"]["topologySpreadConstraints"].as_array().unwrap().len(), 2);
    let budget = &children["PodDisruptionBudget"]["spec"];
    assert_eq!((&budget["maxUnavailable"], &budget["unhealthyPodEvictionPolicy"]), (&json!(1), &json!("AlwaysAllow")));
}

#[test]
fn nothing_that_travels_in_a_bundle_or_renews_is_in_the_pod_template() {
    let mut changed = blueprint(json!({
        "mode": "Shadow", "deadline": "1s", "onError": "Allow", "drain": {"delay": "90s"}, "scaling": {"maxReplicas": 3},
        "access": {"sourceRanges": ["10.0.0.0/8"]}, "rules": {"allowEmpty": true}, "audit": {"sinks": []},
        "rotationToken": {"header": "x-token", "secretRef": "token"}, "expose": {"host": "hook.example.com"},
    }));
    changed.roots = "renewed".into();
    assert_eq!(bodies(&changed)["Deployment"], bodies(&blueprint(json!({})))["Deployment"]);
}

#[test]
fn a_users_labels_and_variables_stay_text_and_never_displace_ours() {
    let env = json!([{"name": "A", "value": "$(HOOKGATE_POD)"}, {"name": "HOOKGATE_ENDPOINT", "value": "other"}]);
    let pod = json!({"labels": {ENDPOINT_LABEL: "other", "team": "a"}, "env": env});
    let template = &bodies(&blueprint(json!({"pod": pod})))["Deployment"]["spec"]["template"];
    let labels = &template["metadata"]["labels"];
    assert_eq!((&labels[ENDPOINT_LABEL], &labels["team"]), (&json!("main"), &json!("a")));
    let env = &template["spec"]["containers"][0]["env"];
    assert_eq!((&env[0]["value"], &env[1]["value"]), (&json!("$$(HOOKGATE_POD)"), &json!("hooks/main")));
}

#[test]
fn nginx_is_known_by_name_controller_or_default_and_the_users_annotation_wins() {
    let size = "nginx.ingress.kubernetes.io/proxy-body-size";
    for ingress in [json!({"className": "nginx"}), json!({"className": "public"}), json!({})] {
        let annotations = &bodies(&behind(ingress))["Ingress"]["metadata"]["annotations"];
        assert_eq!(annotations, &json!({size: "64m", "nginx.ingress.kubernetes.io/backend-protocol": "HTTPS"}));
    }
    assert_eq!(bodies(&behind(json!({"annotations": {size: "0"}})))["Ingress"]["metadata"]["annotations"][size], "0");
    assert_eq!(proxy_advice(&behind(json!({}))), None);
    assert!(proxy_advice(&behind(json!({"className": "other"}))).unwrap().contains("64 MiB"));
}

#[test]
fn traefik_is_never_pointed_at_a_transport_that_cannot_exist() {
    let mut traefik = behind(json!({"className": "traefik"}));
    let transport = |blueprint: &Blueprint| {
        bodies(blueprint)["Service"]["metadata"]["annotations"][servers_transport::ANNOTATION].clone()
    };
    assert_eq!(transport(&traefik), "hooks-main@kubernetescrd");
    let spec = json!({"serverName": "main.hooks.svc", "rootCAs": [{"secret": "main-serving-cert"}]});
    assert_eq!(bodies(&traefik)["ServersTransport"]["spec"], spec);
    traefik.absent = vec![ChildKind::SERVERS_TRANSPORT];
    assert_eq!(transport(&traefik), Value::Null);
    assert!(proxy_advice(&traefik).unwrap().contains("ServersTransport"));
}

#[test]
fn contour_is_given_nothing_that_overrides_its_annotation() {
    let service = &bodies(&behind(json!({"className": "contour"})))["Service"];
    assert_eq!(service["metadata"]["annotations"]["projectcontour.io/upstream-protocol.tls"], "443");
    assert_eq!(service["spec"]["ports"][0].get("appProtocol"), None);
    assert_eq!(bodies(&behind(json!({})))["Service"]["spec"]["ports"][0]["appProtocol"], "https");
}

#[test]
fn the_two_haproxy_controllers_are_told_apart() {
    let ingress = serde_json::from_value(json!({"className": "haproxy"})).unwrap();
    for (controller, expected) in [
        ("haproxy.org/ingress-controller/haproxy", json!({"haproxy.org/server-ssl": "true"})),
        ("haproxy-ingress.github.io/controller", json!({"haproxy-ingress.github.io/backend-protocol": "h1-ssl"})),
    ] {
        let blueprint = Blueprint { proxy: Proxy::of(&ingress, |_| Some(controller.into())), ..behind(json!({})) };
        assert_eq!(bodies(&blueprint)["Ingress"]["metadata"]["annotations"], expected);
    }
}

#[test]
fn a_gateway_is_told_to_verify_whichever_certificate_is_served() {
    let expose = json!({"host": "hook.example.com", "httpRoute": {"parentRefs": [{"name": "edge"}]}});
    let with = |tls: Value| bodies(&blueprint(json!({"expose": expose, "tls": tls})));
    let own = with(json!({}));
    assert_eq!(own["BackendTLSPolicy"]["spec"]["validation"]["caCertificateRefs"][0]["name"], "main-ca");
    assert_eq!(own["ConfigMap"]["data"]["ca.crt"], "roots");
    let issued = with(json!({"issuerRef": {"name": "acme"}}));
    let validation = json!({"hostname": "hook.example.com", "wellKnownCACertificates": "System"});
    assert_eq!(issued["BackendTLSPolicy"]["spec"]["validation"], validation);
    assert_eq!(issued["Certificate"]["spec"]["issuerRef"], json!({"name": "acme"}));
    assert!(!issued.contains_key("Secret") && !with(json!({"plainHttp": true})).contains_key("BackendTLSPolicy"));
}

#[test]
fn a_load_balancer_keeps_the_clients_address_when_ranges_are_checked() {
    let spec =
        json!({"expose": {"service": {"type": "LoadBalancer"}}, "access": {"sourceRanges": ["160.79.106.0/24"]}});
    assert_eq!(bodies(&blueprint(spec))["Service"]["spec"]["externalTrafficPolicy"], "Local");
}

#[test]
fn no_spec_gets_a_certificate_for_the_operator_or_another_endpoint() {
    let config = Config::example(&[]);
    let is_certified = |host: &str| blueprint(json!({"expose": {"host": host}})).serving_names().contains(&host.into());
    assert!(is_certified("hook.example.com"));
    assert!(
        !is_certified(&config.host())
            && !is_certified("other.team.svc")
            && !is_certified("other.team.svc.cluster.local")
    );
    let namesake = Blueprint {
        owner: Owner { key: Key::new(&config.namespace, &config.name), uid: "1".into() },
        ..blueprint(json!({}))
    };
    assert!(!namesake.serving_names().contains(&config.host()));
}

#[test]
fn nginx_gateway_fabric_is_told_the_body_size_where_it_is_installed() {
    let expose = json!({"host": "hook.example.com", "httpRoute": {"parentRefs": [{"name": "edge"}]}});
    let mut routed = blueprint(json!({"expose": expose}));
    let target = json!({"group": "gateway.networking.k8s.io", "kind": "HTTPRoute", "name": "main"});
    assert_eq!(
        bodies(&routed)["ClientSettingsPolicy"]["spec"],
        json!({"targetRef": target, "body": {"maxSize": "64m"}})
    );
    routed.absent = vec![ChildKind::CLIENT_SETTINGS_POLICY];
    assert!(!bodies(&routed).contains_key("ClientSettingsPolicy") && proxy_advice(&routed).is_none());
}

fn pod_metadata(pod: Value) -> Value {
    bodies(&blueprint(json!({"pod": pod})))["Deployment"]["spec"]["template"]["metadata"].clone()
}

#[test]
fn an_azure_identity_brings_the_label_that_its_webhook_needs() {
    let label = |pod| pod_metadata(pod)["labels"]["azure.workload.identity/use"].clone();
    assert_eq!(label(json!({"serviceAccountAnnotations": {"azure.workload.identity/client-id": "1"}})), "true");
    assert_eq!(label(json!({})), Value::Null);
}

#[test]
fn istios_sidecar_outlasts_the_longest_drain_unless_the_user_configures_it() {
    let name = "proxy.istio.io/config";
    assert_eq!(pod_metadata(json!({}))["annotations"][name], "terminationDrainDuration: 100s");
    assert_eq!(pod_metadata(json!({"annotations": {name: "concurrency: 1"}}))["annotations"][name], "concurrency: 1");
}

#[test]
fn the_console_gets_the_database_and_nothing_of_the_workers() {
    let pod = json!({"labels": {"app.kubernetes.io/component": "worker"}});
    let with_database = blueprint(json!({"database": {"urlRef": "database"}, "pod": pod}));
    let children = bodies(&with_database);
    let template = &children["StatefulSet"]["spec"]["template"];
    let (labels, spec) = (&template["metadata"]["labels"], &template["spec"]);
    assert!(with_database.owner.selector().iter().all(|(name, value)| labels[name] != **value));
    assert_eq!(spec["volumes"], json!([{"name": "database", "secret": {"secretName": "main-console"}}]));
    assert_eq!((spec.get("serviceAccountName"), &spec["automountServiceAccountToken"]), (None, &json!(false)));
    assert!(children["Secret"]["data"].as_object().unwrap().keys().eq(["url"]));
    assert_eq!(Owner { key: Key::new("hooks", "a".repeat(63)), uid: "1".into() }.console().len(), 52);
}

#[test]
fn pods_start_without_the_shards_that_do_not_exist() {
    let children = bodies(&Blueprint { has_groups: true, ..blueprint(json!({})) });
    let sources = children["Deployment"]["spec"]["template"]["spec"]["volumes"][1]["projected"]["sources"].clone();
    let required = sources.as_array().unwrap().iter().filter(|source| source["secret"]["optional"] == false);
    assert!(required.map(|source| &source["secret"]["name"]).eq(["main-bundle"]));
    assert_eq!(sources[16]["secret"]["name"], "main-groups-b-7");
}
