//! What the charts render.

use hookgate_e2e::{Program, repository};
use serde_json::{Value, json};

fn template(chart: &str, arguments: &str) -> Program {
    Program::new("helm").args("template claude --namespace hooks").arg(repository("charts").join(chart)).args(arguments)
}

fn render(chart: &str, arguments: &str) -> Vec<Value> {
    serde_saphyr::from_multiple(&template(chart, arguments).run()).unwrap()
}

fn of_kind<'a>(objects: &'a [Value], kind: &str) -> Vec<&'a Value> {
    objects.iter().filter(|object| object["kind"] == kind).collect()
}

#[test]
fn rendering_twice_gives_the_same_text() {
    for chart in ["hookgate", "hookgate-endpoint"] {
        let [first, second] = [(); 2].map(|()| template(chart, "--set networkPolicy.enabled=true").run());
        assert!(first == second && first.contains("kind: NetworkPolicy"), "{chart}");
    }
}

#[test]
fn charts_have_the_version_of_the_crates() {
    for chart in ["hookgate", "hookgate-endpoint"] {
        let text = Program::new("helm").args("show chart").arg(repository("charts").join(chart)).run();
        let described: Value = serde_saphyr::from_str(&text).unwrap();
        assert_eq!([&described["version"], &described["appVersion"]], [env!("CARGO_PKG_VERSION"); 2]);
    }
}

#[test]
fn crds_are_the_generated_ones_and_outlive_the_release() {
    let objects = render("hookgate", "");
    let rendered = of_kind(&objects, "CustomResourceDefinition");
    for definition in hookgate_crds::definitions() {
        let found = rendered.iter().find(|crd| crd["metadata"]["name"] == definition["metadata"]["name"]).unwrap();
        assert_eq!(found["spec"]["names"], definition["spec"]["names"]);
        assert_eq!(found["metadata"]["annotations"]["helm.sh/resource-policy"], "keep");
    }
}

#[test]
fn one_image_serves_the_operator_and_the_workers() {
    let digest = format!("sha256:{}", "ab".repeat(32));
    for (arguments, image) in [
        (String::new(), format!("example.com:5000/hg:{}", env!("CARGO_PKG_VERSION"))),
        ("--set image.tag=20270102".into(), "example.com:5000/hg:20270102".into()),
        ("--set-json image.tag=20270102".into(), "example.com:5000/hg:20270102".into()),
        (format!("--set image.tag=1,image.digest={digest}"), format!("example.com:5000/hg@{digest}")),
    ] {
        let objects = render("hookgate", &format!("--set image.repository=example.com:5000/hg {arguments}"));
        let container = &of_kind(&objects, "Deployment")[0]["spec"]["template"]["spec"]["containers"][0];
        assert_eq!((&container["image"], &container["imagePullPolicy"]), (&json!(image), &json!("IfNotPresent")));
        let for_workers = json!({"name": "HOOKGATE_WORKER_IMAGE", "value": image});
        assert!(container["env"].as_array().unwrap().contains(&for_workers));
    }
}

#[test]
fn starter_rules_take_a_mode_and_a_percentage() {
    let arguments = "--set starterRules.mode=Shadow,starterRules.enforcePercent=0,starterRules.skip={national-ids}";
    let objects = render("hookgate-endpoint", arguments);
    let rules = of_kind(&objects, "PolicyRule");
    let names: Vec<_> = rules.iter().map(|rule| &rule["metadata"]["name"]).collect();
    assert_eq!(names, ["credentials", "destructive-commands", "local-git-discards", "payment-cards"]);
    assert!(rules.iter().all(|rule| rule["spec"]["mode"] == "Shadow" && rule["spec"]["enforcePercent"] == 0));
}

#[test]
fn local_git_discards_are_enforced_only_when_asked() {
    let in_shadow = |arguments: &str| {
        let objects = render("hookgate-endpoint", arguments);
        let rules = of_kind(&objects, "PolicyRule").into_iter().filter(|rule| rule["spec"]["mode"] == "Shadow");
        rules.map(|rule| rule["metadata"]["name"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(in_shadow("--set starterRules.mode=Enforce"), ["local-git-discards"]);
    assert!(in_shadow("--set starterRules.enforce={local-git-discards}").is_empty());
}

#[test]
fn data_flow_comes_with_a_database_and_is_enforced_only_when_asked() {
    let spec = |arguments: &str| {
        let objects = render("hookgate-endpoint", arguments);
        objects.iter().find(|object| object["metadata"]["name"] == "data-flow").map(|rule| rule["spec"].clone())
    };
    assert_eq!(spec(""), None);
    let trial = spec("--set database.trial=true").unwrap();
    assert_eq!((&trial["mode"], &trial["release"]), (&json!("Shadow"), &json!({})));
    let asked =
        "--set spec.database.urlRef=db,starterRules.enforce={data-flow},starterRules.trustedRecipients={a.example}";
    let asked = spec(asked).unwrap();
    assert_eq!(asked["mode"], "Enforce");
    assert_eq!(asked["match"]["tool"]["sendsTo"], json!({"namedByUser": false, "notIn": ["a.example"]}));
}

#[test]
fn an_analyst_is_never_given_every_pod() {
    let pods = |arguments: &str| {
        let objects = render("hookgate", arguments);
        let role = objects.iter().find(|object| object["metadata"]["name"] == "hookgate-analyst").unwrap();
        let rules =
            role["rules"].as_array().unwrap().iter().filter(|rule| rule["resources"].to_string().contains("pods"));
        rules.map(|rule| rule["resourceNames"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(pods("--set userRoles.consoles={eu}"), [json!(["eu-console-0"]), json!(["eu-console-0"])]);
    assert_eq!(pods("--set-json userRoles.consoles=[]").len(), 0);
}

#[test]
fn values_that_would_do_nothing_are_refused() {
    for (chart, arguments, cause) in [
        ("hookgate", "--set watchNamespace=a", "watchNamespace"),
        ("hookgate", "--set image.repo=a", "repo"),
        ("hookgate", "--set watchNamespaces={a},sharedRules[0].from=b,sharedRules[0].to=a", "not in watchNamespaces"),
        ("hookgate-endpoint", "--set mode=Shadow", "mode"),
        ("hookgate-endpoint", "--set starterRules.mode=shadow", "Shadow"),
        ("hookgate-endpoint", "--set starterRules.skip={cards}", "payment-cards"),
        ("hookgate-endpoint", "--set starterRules.enforce={git}", "local-git-discards"),
        ("hookgate-endpoint", "--set starterRules.enforce={data-flow}", "needs spec.database"),
        ("hookgate-endpoint", "--set dataIndexes.crm.url=s3://a/b", "keyRef"),
        ("hookgate-endpoint", "--set image.tag=2", "image.repository"),
        ("hookgate-endpoint", "--set networkPolicy.restrictEgress=true", "networkPolicy.enabled"),
    ] {
        let error = template(chart, arguments).fails();
        assert!(error.contains(cause), "{arguments}: {error}");
    }
}

#[test]
fn starter_rules_have_the_same_names_in_every_release_and_outlive_it() {
    for release in ["claude", "second"] {
        let template = Program::new("helm").arg("template").arg(release).arg(repository("charts/hookgate-endpoint"));
        let objects: Vec<Value> = serde_saphyr::from_multiple(&template.run()).unwrap();
        let rules = of_kind(&objects, "PolicyRule");
        for name in ["credentials", "destructive-commands", "national-ids", "payment-cards"] {
            assert!(rules.iter().any(|rule| rule["metadata"]["name"] == name), "{name}");
        }
        // Not `Prune=false`, which would keep a skipped rule too. `install::helm` has what Helm makes of its own.
        let keep = json!({"helm.sh/resource-policy": "Keep", "argocd.argoproj.io/sync-options": "Delete=false"});
        assert!(rules.iter().all(|rule| rule["metadata"]["annotations"] == keep));
    }
}

#[test]
fn restricted_workers_reach_the_dns_of_openshift_too() {
    let objects = render("hookgate-endpoint", "--set networkPolicy.enabled=true,networkPolicy.restrictEgress=true");
    let egress = of_kind(&objects, "NetworkPolicy")[0]["spec"]["egress"].as_array().unwrap();
    let ports = |port| json!([{"port": port, "protocol": "UDP"}, {"port": port, "protocol": "TCP"}]);
    let openshift = json!({"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "openshift-dns"}}});
    assert!(egress.contains(&json!({"ports": ports(53)})));
    assert!(egress.contains(&json!({"ports": ports(5353), "to": [openshift]})));
}

#[test]
fn notes_give_only_the_advice_that_fits_the_values() {
    for (arguments, asks_for_secret, warns_of_dns01) in [
        ("", true, false),
        ("--set spec.tls=null,spec.expose.service=null", true, false),
        ("--set spec.signingSecretRef=my-own", false, false),
        ("--set spec.tls.issuerRef.name=acme", true, false),
        ("--values docs/examples/load-balancer.values.yaml", true, true),
    ] {
        let install = Program::new("helm").args("install claude charts/hookgate-endpoint --dry-run=client");
        let output = install.args(arguments).folder(repository("")).run();
        let notes = output.split_once("NOTES:").unwrap().1;
        let advice = (notes.contains("create secret"), notes.contains("DNS-01"));
        assert_eq!(advice, (asks_for_secret, warns_of_dns01), "{arguments}: {notes}");
        assert!(!notes.contains("not Ready"), "{notes}");
    }
}

#[test]
fn the_security_model_names_every_kind_that_the_operator_may_create() {
    let page = std::fs::read_to_string(repository("docs/security.md")).unwrap().to_lowercase();
    let section = page.split_once("### what an endpoint makes").unwrap().1.split("\n#").next().unwrap();
    let objects = render("hookgate", "");
    let roles = of_kind(&objects, "ClusterRole");
    let serving = roles.iter().find(|role| role["metadata"]["name"] == "hookgate-operator:hooks:serve").unwrap();
    let rules = serving["rules"].as_array().unwrap().iter();
    let creating = rules.filter(|rule| rule["verbs"].as_array().unwrap().contains(&json!("create")));
    for kind in creating.flat_map(|rule| rule["resources"].as_array().unwrap()).filter(|kind| *kind != "events") {
        assert!(section.contains(kind.as_str().unwrap()), "{kind}");
    }
}

#[test]
fn starter_rules_offer_a_release_unless_that_is_turned_off() {
    let releasing = |arguments| {
        let objects = render("hookgate-endpoint", arguments);
        let rules = of_kind(&objects, "PolicyRule").into_iter().filter(|rule| rule["spec"]["release"].is_object());
        rules.map(|rule| rule["metadata"]["name"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(releasing(""), ["credentials", "destructive-commands", "local-git-discards", "national-ids"]);
    assert_eq!(releasing("--set starterRules.release=false").len(), 0);
}
