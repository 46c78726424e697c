//! The example repository, promoted through two real clusters.

use hookgate_caller::frames;
use hookgate_e2e::{CARD, Checkout, Cluster, Endpoint, Lab, Namespace, Program, SecondCluster, eventually, until};
use serde_json::Value;

const CODE_NAME: &str = "When does Project Heron ship?";
const PRODUCTION: &str = "overlays/production";

/// One namespace that follows the repository.
struct Site<'a> {
    namespace: &'a Namespace,
    endpoint: Endpoint<'a>,
}

impl<'a> Site<'a> {
    fn new(namespace: &'a Namespace) -> Self {
        Self { namespace, endpoint: Endpoint::new(namespace, "claude") }
    }

    fn sync(&self, repository: &Checkout, overlay: &str) -> String {
        self.namespace.kubectl("apply -k").arg(repository.path.join(overlay)).run()
    }

    /// Applies one kind after another, each only when the operator has reported on the last.
    fn apply_in_order(&self, manifests: &str, kinds: [&str; 4]) {
        let objects: Vec<Value> = serde_saphyr::from_multiple(manifests).unwrap();
        for kind in kinds {
            if kind == "Secret" {
                self.namespace.hand_over(&self.endpoint);
                self.namespace.put_secret("claude-fingerprint", &"k".repeat(64));
                continue;
            }
            for mut object in objects.iter().filter(|object| object["kind"] == kind).cloned() {
                object["metadata"]["namespace"] = self.namespace.name.as_str().into();
                self.namespace.apply(object);
            }
            let seen = |object: &Value| object["status"]["observedGeneration"] == 1;
            until(&format!("a status on each {kind}"), || self.namespace.list(kind).iter().all(seen));
        }
    }

    /// Waits until everything is Ready, and the endpoint runs the rules with this digest.
    fn converge(&self, digest: &str) {
        until(digest, || self.namespace.get("hookendpoint/claude")["status"]["policyDigest"] == digest);
        for object in self.namespace.kubectl("get hookgate -o name").run().lines() {
            self.namespace.wait_ready(object);
        }
    }

    fn denies(&self, text: &str, actor: &str) -> bool {
        let mut frame = frames::prompt(text);
        frame["actor"]["id"] = actor.into();
        let send = format!("send --insecure --frame /dev/stdin --url https://{}", self.endpoint.service_address());
        // Ready speaks for the pods. kube-proxy may learn of them a moment later.
        let verdict = || self.endpoint.hookgate(&send).stdin(frame.to_string()).output().code.filter(|&code| code < 2);
        eventually("a verdict", verdict) == 1
    }

    fn verdicts(&self) -> [bool; 3] {
        [CARD, CODE_NAME, "hello"].map(|text| self.denies(text, "user_ana"))
    }

    fn generations(&self) -> String {
        let kinds = "hookendpoints,policyrules,secretrefs,deployments,ingresses,poddisruptionbudgets,pods";
        let columns = "name:.metadata.name,uid:.metadata.uid,generation:.metadata.generation";
        self.namespace.kubectl(&format!("get {kinds} -o custom-columns={columns}")).run()
    }
}

fn offline_digest(repository: &Checkout, overlay: &str) -> String {
    let report = Program::new("hookgate").args("check - --format json").stdin(repository.kustomize(overlay)).json();
    report["policyDigest"].as_str().unwrap().to_owned()
}

#[test]
fn a_commit_means_the_same_in_two_clusters_and_offline() {
    let folder = tempfile::tempdir().unwrap();
    let repository = Checkout::of("docs/examples/gitops", folder.path());
    let (lab, _second) = std::thread::scope(|scope| {
        let second = scope.spawn(SecondCluster::start);
        (Lab::alone("gitops", ""), second.join().unwrap())
    });
    let system = Namespace::create(Cluster::Second, "hookgate");
    system.install_operator("charts/hookgate", "");
    let namespaces = [Cluster::First, Cluster::Second].map(|cluster| Namespace::create(cluster, "hooks"));
    let sites = namespaces.each_ref().map(Site::new);
    let [first, second] = &sites;

    // In any order.
    let sibling = lab.sibling("other");
    let developers = [Site::new(&lab), Site::new(&sibling)];
    let (production, dev) = (repository.kustomize(PRODUCTION), repository.kustomize("overlays/dev"));
    first.apply_in_order(&production, ["Secret", "SecretRef", "PolicyRule", "HookEndpoint"]);
    second.apply_in_order(&production, ["HookEndpoint", "PolicyRule", "SecretRef", "Secret"]);
    developers[0].apply_in_order(&dev, ["SecretRef", "HookEndpoint", "Secret", "PolicyRule"]);
    developers[1].apply_in_order(&dev, ["PolicyRule", "Secret", "HookEndpoint", "SecretRef"]);
    for site in &developers {
        site.converge(&offline_digest(&repository, "overlays/dev"));
        assert_eq!(site.verdicts(), [true, true, false]);
    }
    let shadow = offline_digest(&repository, PRODUCTION);
    for site in &sites {
        site.converge(&shadow);
        assert_eq!(site.verdicts(), [true, false, false]);
    }

    // A second apply changes nothing.
    for site in &sites {
        let before = site.generations();
        let said = site.sync(&repository, PRODUCTION);
        assert_eq!(said.lines().filter(|line| line.ends_with(" unchanged")).count(), 9, "{said}");
        site.namespace.kubectl("apply --server-side -k").arg(repository.path.join(PRODUCTION)).run();
        assert_eq!(site.generations(), before);
    }

    let roll_out = || {
        let digest = offline_digest(&repository, PRODUCTION);
        for site in &sites {
            site.sync(&repository, PRODUCTION);
            site.converge(&digest);
        }
        digest
    };

    // A percentage picks the same people in both clusters.
    let rollout = "overlays/production/rollout.yaml";
    repository.change(rollout, "Shadow\n  enforcePercent: 100", "Enforce\n  enforcePercent: 50");
    let half = roll_out();
    let picked = |site: &Site| (0..12).map(|n| site.denies(CODE_NAME, &format!("user_{n}"))).collect();
    let people: [Vec<bool>; 2] = sites.each_ref().map(picked);
    assert!(people[0] == people[1] && people[0].contains(&true) && people[0].contains(&false), "{people:?}");

    repository.change(rollout, "50", "100");
    let enforced = roll_out();
    assert!(shadow != half && half != enforced && enforced != shadow);
    assert_eq!(sites.each_ref().map(Site::verdicts), [[true, true, false]; 2]);

    // A revert restores the earlier verdicts.
    repository.git("revert --no-edit HEAD~2..");
    assert_eq!(roll_out(), shadow);
    assert_eq!(sites.each_ref().map(Site::verdicts), [[true, false, false]; 2]);
}
