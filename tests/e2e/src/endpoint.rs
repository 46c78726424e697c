//! A running HookEndpoint, called as Anthropic would call it.

use std::net::{IpAddr, SocketAddr};

use hookgate_caller::{Caller, Target, Trust, frames};
use hookgate_protocol::{SigningKey, Verdict};
use serde_json::{Value, json};

use crate::{Namespace, Program, block_on, condition, eventually};

/// A prompt with a card number.
pub const CARD: &str = "charge 4539 1488 0343 6467";

/// The spec of a rule that denies [`CARD`].
pub fn card_rule() -> Value {
    json!({"match": {"content": [{"detectors": ["payment-card"]}]}})
}

/// The spec of a rule that denies one term.
pub fn term_rule(term: &str) -> Value {
    json!({"match": {"content": [{"terms": [term]}]}})
}

/// A HookEndpoint and its signing secret.
pub struct Endpoint<'a> {
    /// Its name.
    pub name: String,
    /// The secret, as Anthropic shows it.
    pub secret: String,
    /// The same, parsed.
    pub key: SigningKey,
    namespace: &'a Namespace,
}

impl Namespace {
    /// Applies the labelled Secret that the endpoint's chart and the GitOps example expect.
    #[track_caller]
    pub fn hand_over(&self, endpoint: &Endpoint<'_>) {
        self.put_secret_key(&format!("{}-signing", endpoint.name), "signing-secret", &endpoint.secret);
    }

    /// Applies an endpoint as [`Self::apply_endpoint`] does, and waits until it answers. It needs a rule for that.
    #[track_caller]
    pub fn endpoint(&self, name: &str, overrides: Value) -> Endpoint<'_> {
        let endpoint = self.apply_endpoint(name, overrides);
        endpoint.wait_ready();
        endpoint
    }

    /// Applies an endpoint, with a new secret in the Secret and SecretRef `NAME-signing`. It has two small pods that
    /// drain quickly, unless a field of `overrides` replaces that part of the spec. A null there restores the default.
    #[track_caller]
    pub fn apply_endpoint(&self, name: &str, overrides: Value) -> Endpoint<'_> {
        let endpoint = Endpoint::new(self, name);
        let signing = format!("{name}-signing");
        self.secret_ref(&signing, "SigningSecret", &endpoint.secret);
        let mut spec = json!({
            "signingSecretRef": signing,
            "scaling": {"minReplicas": 2, "maxReplicas": 2},
            "drain": {"delay": "5s"},
            "pod": {"resources": {"requests": {"cpu": "50m", "memory": "64Mi"}, "limits": {"memory": "512Mi"}}},
        });
        for (field, value) in overrides.as_object().expect("overrides are an object") {
            spec[field] = value.clone();
        }
        self.resource("HookEndpoint", name, spec);
        endpoint
    }
}

impl<'a> Endpoint<'a> {
    /// Names an endpoint and makes up its secret, but applies nothing.
    pub fn new(namespace: &'a Namespace, name: &str) -> Self {
        let secret = SigningKey::generate_secret().expect("randomness");
        let key = SigningKey::parse(&secret).expect("a generated secret");
        Self { name: name.to_owned(), secret, key, namespace }
    }

    /// Its name for kubectl.
    pub fn object(&self) -> String {
        format!("hookendpoint/{}", self.name)
    }

    /// Waits until it is Ready with all of its pods, and kube-proxy leads to them.
    #[track_caller]
    pub fn wait_ready(&self) {
        eventually(&format!("{} to be Ready", self.object()), || {
            let found = self.namespace.find(&self.object())?;
            let status = &found["status"];
            let current = status["observedGeneration"] == found["metadata"]["generation"];
            let complete = status["readyReplicas"].as_i64() >= status["desiredReplicas"].as_i64();
            (current && complete && condition(&found, "Ready")["status"] == "True").then_some(())
        });
        let address = self.service_address();
        let timeout = std::time::Duration::from_secs(1);
        eventually("the Service to lead to a pod", || std::net::TcpStream::connect_timeout(&address, timeout).ok());
    }

    /// Its pods, less those that are being deleted.
    pub fn pods(&self) -> Vec<Value> {
        let mut pods = self.namespace.list(&format!("pods -l hookgate.dev/endpoint={}", self.name));
        pods.retain(|pod| pod["metadata"]["deletionTimestamp"].is_null());
        pods
    }

    /// Its Service's address.
    pub fn service_address(&self) -> SocketAddr {
        address(&self.namespace.get(&format!("service/{}", self.name))["spec"]["clusterIP"], 443)
    }

    /// The certificates of the operator's CA, if that issued the endpoint's own.
    pub fn ca(&self) -> Option<String> {
        let get = self.namespace.kubectl(&format!("get secret/{}-serving-cert --ignore-not-found -o", self.name));
        Some(get.arg(r#"go-template={{index .data "ca.crt" | base64decode}}"#).run()).filter(|pem| !pem.is_empty())
    }

    /// Its Service, over HTTPS. The certificate is verified if it is from the operator's CA.
    pub fn target(&self) -> Target {
        let mut target = Target::new(&format!("https://{}.{}.svc/", self.name, self.namespace.name)).expect("a URL");
        target.trust = self.ca().map_or(Trust::Anyone, |pem| Trust::Pem(pem.into_bytes()));
        target.connect_to = Some(self.service_address());
        target
    }

    /// Each of its ready pods, past the Service.
    pub fn pod_targets(&self) -> Vec<Target> {
        let service = self.target();
        let ready = self.pods().into_iter().filter(|pod| condition(pod, "Ready")["status"] == "True");
        let aim = |pod: Value| {
            let mut target = service.clone();
            target.connect_to = Some(address(&pod["status"]["podIP"], 8443));
            target
        };
        ready.map(aim).collect()
    }

    /// The `hookgate` command, with this endpoint's secret, on its cluster's network.
    pub fn hookgate(&self, arguments: &str) -> Program {
        self.namespace.cluster.program("hookgate").args(arguments).env("HOOKGATE_SIGNING_SECRET", &self.secret)
    }

    /// Sends a prompt through the Service.
    #[track_caller]
    pub fn judge(&self, text: &str) -> Verdict {
        self.send(self.target(), &frames::prompt(text))
    }

    /// Sends a prompt to each ready pod. There must be one.
    #[track_caller]
    pub fn judge_on_every_pod(&self, text: &str) -> Vec<Verdict> {
        let targets = self.pod_targets();
        assert!(!targets.is_empty(), "{} has no ready pod", self.name);
        targets.into_iter().map(|target| self.send(target, &frames::prompt(text))).collect()
    }

    /// Sends a frame, signed with this endpoint's key, and expects a verdict.
    #[track_caller]
    pub fn send(&self, target: Target, frame: &Value) -> Verdict {
        block_on(async { Caller::new(target).expect("a usable target").send(&self.key, frame).await })
            .expect("a verdict")
    }
}

fn address(ip: &Value, port: u16) -> SocketAddr {
    let ip: IpAddr = ip.as_str().and_then(|ip| ip.parse().ok()).expect("an IP address");
    SocketAddr::new(ip, port)
}
