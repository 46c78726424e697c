//! What the chart's roles allow, as the API server sees it.

use hookgate_e2e::{Lab, Namespace};

fn can(namespace: &Namespace, user: &str, action: &str) -> bool {
    let answer = namespace.kubectl(&format!("auth can-i {action} --as {user}")).output();
    assert!(answer.stdout.starts_with("yes") || answer.stdout.starts_with("no"), "{answer:?}");
    answer.stdout.starts_with("yes")
}

#[test]
fn a_namespaced_install_keeps_everyone_to_their_part() {
    let lab = Lab::with("roles", "--set replicas=0,networkPolicy.enabled=true");
    let other = lab.sibling("other");
    for role in ["viewer", "analyst", "rule-author", "exception-author", "platform"] {
        lab.kubectl(&format!("create rolebinding {role} --role hookgate-{role} --user {role}")).run();
    }
    let operator = format!("system:serviceaccount:{}:hookgate-operator", lab.namespace);
    for (user, action, allowed) in [
        ("viewer", "list hookendpoints", true),
        ("viewer", "update policyrules", false),
        ("rule-author", "create policyrules", true),
        ("rule-author", "patch policyrules --subresource status", false),
        ("rule-author", "patch hookendpoints", false),
        ("rule-author", "patch secretrefs", false),
        ("rule-author", "get secrets", false),
        ("rule-author", "create policyexceptions", false),
        ("viewer", "list policyexceptions", true),
        ("exception-author", "create policyexceptions", true),
        ("exception-author", "delete policyexceptions", true),
        ("exception-author", "patch policyexceptions --subresource status", false),
        ("exception-author", "patch policyrules", false),
        ("exception-author", "patch hookendpoints", false),
        ("exception-author", "get secrets", false),
        ("platform", "create policyexceptions", false),
        (&operator, "patch policyexceptions", false),
        ("platform", "create hookendpoints", true),
        ("platform", "patch secretrefs", true),
        ("platform", "create dataindexes", true),
        ("rule-author", "create dataindexes", false),
        ("viewer", "list dataindexes", true),
        ("analyst", "create pods/main-console-0 --subresource portforward", true),
        ("analyst", "create pods/main-console-0 --subresource exec", false),
        ("analyst", "create pods/main-5d4f-x2k9p --subresource portforward", false),
        ("analyst", "get secrets", false),
        ("analyst", "create policyexceptions", false),
        ("platform", "patch policyrules", false),
        (&operator, "list secrets", true),
        (&operator, "patch policyrules", false),
        (&operator, "create rolebindings", false),
        (&operator, "list namespaces", false),
    ] {
        assert_eq!(can(&lab, user, action), allowed, "{user}: {action}");
    }
    for action in ["list secrets", "list policyrules", "create deployments"] {
        assert!(!can(&other, &operator, action), "in another namespace: {action}");
    }
}
