//! From the last release to this checkout, and back.

use hookgate_e2e::{CARD, Endpoint, Lab, eventually, image, image_values, name, released, released_image, until};
use hookgate_protocol::Verdict;
use serde_json::{Value, json};

use super::{Length, Stage, restarts};

const SIGNING: &str = "secretref/main-signing";
const CODE_NAME: &str = "Project Heron";

/// What must come through a change of version as it was.
#[derive(Debug, PartialEq)]
struct Stored {
    policy_digest: Value,
    rule_counts: Value,
    signing_keys: Value,
    card_fingerprint: Value,
    ca: Option<String>,
}

pub(crate) fn from_the_release_and_back() {
    let lab = Lab::empty_cluster("upgrade");
    let (stage, operator) = (install_the_release(&lab), lab.operator());
    let starter_rules = || lab.list("policyrules -l app.kubernetes.io/instance=main");
    let released_rules = starter_rules();

    stage.survives("`helm upgrade` from the last release", || {
        stage.changes_version(&image(), || {
            let upgrade = operator.helm("upgrade hookgate charts/hookgate --reset-then-reuse-values");
            upgrade.args(&image_values(&image())).run();
        });
        lab.helm("upgrade main charts/hookgate-endpoint --reset-then-reuse-values --wait --timeout 2m").run();
        let uids: Vec<_> = starter_rules().iter().map(|rule| rule["metadata"]["uid"].clone()).collect();
        assert!(
            released_rules.iter().all(|rule| uids.contains(&rule["metadata"]["uid"])),
            "a starter rule was replaced"
        );

        // Both parts are now written by this version, and the release must read them.
        stage.ban("upgraded");
        stage.expect_banned("upgraded");
        stage.paste_an_unused_key();
    });

    stage.survives("`helm rollback` to the last release", || {
        lab.helm("rollback main --wait --timeout 2m").run();
        until("the starter rules of the release to run", || {
            let counts = &lab.get("hookendpoint/main")["status"]["rules"];
            // Those, the ban and the code names.
            counts["enforced"] == released_rules.len() + 2 && counts["shadow"] == 0
        });
        stage.changes_version(&released_image(), || drop(operator.helm("rollback hookgate").run()));
        stage.ban("restored");
        stage.expect_banned("restored");
    });
    assert_eq!(
        starter_rules().iter().map(name).collect::<Vec<_>>(),
        released_rules.iter().map(name).collect::<Vec<_>>()
    );
}

/// Leaves the key that signs, a rule's last good revision and its list of terms nowhere but in the stored bundle.
fn install_the_release(lab: &Lab) -> Stage<'_> {
    let install = lab.operator().helm("install hookgate --wait --timeout 2m").arg(released("charts/hookgate"));
    install.args(&image_values(&released_image())).run();
    let stage = Stage { lab, endpoint: Endpoint::new(lab, "main"), length: Length::Short };
    lab.hand_over(&stage.endpoint);
    let install = lab.helm("install main --set spec.deadline=9s,spec.drain.delay=10s,spec.scaling.maxReplicas=2");
    install.arg(released("charts/hookgate-endpoint")).run();
    lab.secret_ref("code-names", "Terms", CODE_NAME);
    lab.rule("code-names", json!({"match": {"content": [{"termsFrom": "code-names"}]}}));
    lab.wait_ready("policyrule/code-names");
    stage.endpoint.wait_ready();

    assert!(stage.endpoint.judge(CODE_NAME).is_deny());
    until("the key to be seen", || lab.get(SIGNING)["status"]["keys"][0]["seen"] == true);
    stage.paste_an_unused_key();
    lab.rule("code-names", json!({"match": {"content": [{"detectors": ["payment-crad"]}]}}));
    lab.wait_reason("policyrule/code-names", "InvalidRule");
    lab.kubectl("delete secret/code-names").run();
    stage
}

impl Stage<'_> {
    fn paste_an_unused_key(&self) {
        let pasted = Endpoint::new(self.lab, "main");
        self.lab.hand_over(&pasted);
        until("every pod to have the pasted key", || {
            self.lab.wait_reason(SIGNING, "Available")["status"]["keys"][0]["fingerprint"] == pasted.key.fingerprint()
        });
    }

    /// Expects `cause` to bring the operator and the workers to an image, and to change nothing else.
    #[track_caller]
    fn changes_version(&self, image: &str, cause: impl FnOnce()) {
        let before = self.stored();
        cause();
        self.lab.operator().kubectl("rollout status deployment/hookgate-operator --timeout 2m").run();
        let workers = || self.lab.list("pods -l hookgate.dev/endpoint=main");
        for pods in [&|| self.lab.operator().list("pods"), &workers as &dyn Fn() -> Vec<Value>] {
            until("the old pods to be gone", || {
                pods().iter().all(|pod| pod["spec"]["containers"][0]["image"] == image)
            });
            assert!(pods().iter().all(|pod| restarts(pod) == 0), "a pod of {image} crashed");
        }
        assert_eq!(self.stored(), before);
    }

    #[track_caller]
    fn stored(&self) -> Stored {
        self.endpoint.wait_ready();
        assert!(self.endpoint.judge_on_every_pod(CODE_NAME).iter().all(Verdict::is_deny), "the last good rule is lost");
        let status = &self.lab.get("hookendpoint/main")["status"];
        let keys = &self.lab.get(SIGNING)["status"]["keys"];
        let record = self.record_of(CARD);
        assert_eq!(record["policy_digest"], status["policyDigest"]);
        let card_fingerprint = record["matches"][0]["findings"][0]["fingerprint"].clone();
        assert!(card_fingerprint.is_string(), "{record}");
        Stored {
            policy_digest: status["policyDigest"].clone(),
            rule_counts: status["rules"].clone(),
            signing_keys: keys.as_array().unwrap().iter().map(|key| json!([key["fingerprint"], key["seen"]])).collect(),
            card_fingerprint,
            ca: self.endpoint.ca(),
        }
    }

    /// The audit record of a prompt that is denied.
    #[track_caller]
    fn record_of(&self, text: &str) -> Value {
        let Verdict::Deny { reference_id: Some(reference), .. } = self.endpoint.judge(text) else {
            panic!("it was allowed")
        };
        eventually("the record", || {
            let logs = self.lab.kubectl("logs -l hookgate.dev/endpoint=main --tail=-1").output().stdout;
            logs.lines().filter(|line| line.contains(&*reference)).find_map(|line| serde_json::from_str(line).ok())
        })
    }
}
