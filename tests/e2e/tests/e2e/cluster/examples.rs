//! The documented examples that no test can run for real are at least valid.

use hookgate_e2e::{Lab, Program, repository};

#[test]
fn the_api_server_and_check_accept_the_cloud_values() {
    let lab = Lab::without_operator("examples");
    for cloud in ["aws-alb", "gke", "load-balancer"] {
        let template = lab.helm("template claude charts/hookgate-endpoint --values");
        let policies = "--set networkPolicy.enabled=true,networkPolicy.restrictEgress=true";
        let manifests = template.arg(repository(&format!("docs/examples/{cloud}.values.yaml"))).args(policies).run();
        let accepted = lab.kubectl("apply --dry-run=server --validate=strict -f -").stdin(&manifests).run();
        assert!(accepted.contains("hookendpoint.hookgate.dev/claude created"), "{accepted}");
        Program::new("hookgate").args("check -").stdin(manifests).run();
    }
}

#[test]
fn the_api_server_accepts_the_shared_console_as_a_restricted_pod() {
    let lab = Lab::without_operator("sso");
    // Pod Security only warns about a Deployment whose pods it would refuse.
    let apply = lab.kubectl("apply --dry-run=server --validate=strict --warnings-as-errors -f");
    let accepted = apply.arg(repository("docs/examples/console-sso.yaml")).run();
    assert!(accepted.contains("deployment.apps/shared-console created"), "{accepted}");
}
