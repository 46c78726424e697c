//! A namespace that lasts as long as a test.

use serde_json::{Value, json};

use crate::{Cluster, Program, diagnostics, eventually, repository};

/// A new namespace that enforces the `restricted` Pod Security level. Dropping this deletes it.
pub struct Namespace {
    /// Its name.
    pub name: String,
    /// Its cluster.
    pub cluster: Cluster,
}

/// An object's condition of one type, or null.
pub fn condition<'a>(object: &'a Value, kind: &str) -> &'a Value {
    let mut conditions = object["status"]["conditions"].as_array().into_iter().flatten();
    conditions.find(|condition| condition["type"] == kind).unwrap_or(&Value::Null)
}

/// An object's name.
pub fn name(object: &Value) -> String {
    object["metadata"]["name"].as_str().expect("a name").to_owned()
}

/// One of Hookgate's resources.
pub fn manifest(kind: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": hookgate_crds::API_VERSION, "kind": kind, "metadata": {"name": name}, "spec": spec})
}

impl Namespace {
    /// Creates it.
    pub fn create(cluster: Cluster, name: &str) -> Self {
        let labels = json!({"pod-security.kubernetes.io/enforce": "restricted"});
        let object = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": labels}});
        cluster.program("kubectl").args("create -f -").stdin(object.to_string()).run();
        Self { name: name.to_owned(), cluster }
    }

    /// Creates another, named after this one.
    pub fn sibling(&self, suffix: &str) -> Self {
        Self::create(self.cluster, &format!("{}-{suffix}", self.name))
    }

    /// `kubectl` in this namespace.
    pub fn kubectl(&self, arguments: &str) -> Program {
        self.cluster.program("kubectl").arg("--namespace").arg(&self.name).args(arguments)
    }

    /// `helm` in this namespace, run from the top of the repository.
    pub fn helm(&self, arguments: &str) -> Program {
        self.cluster.program("helm").arg("--namespace").arg(&self.name).args(arguments).folder(repository(""))
    }

    /// Applies YAML or JSON, and returns what kubectl says.
    #[track_caller]
    pub fn apply(&self, manifests: impl ToString) -> String {
        self.kubectl("apply -f -").stdin(manifests.to_string()).run()
    }

    /// An object, such as `hookendpoint/main`.
    #[track_caller]
    pub fn get(&self, object: &str) -> Value {
        self.kubectl("get -o json").args(object).json()
    }

    /// An object, if it exists.
    pub fn find(&self, object: &str) -> Option<Value> {
        serde_json::from_str(&self.kubectl("get -o json").args(object).output().stdout).ok()
    }

    /// Objects, such as `pods -l a=b`.
    #[track_caller]
    pub fn list(&self, query: &str) -> Vec<Value> {
        serde_json::from_value(self.get(query)["items"].take()).expect("a list")
    }

    /// Changes an object by a JSON merge patch.
    #[track_caller]
    pub fn patch(&self, object: &str, patch: Value) {
        self.kubectl("patch --type merge").args(object).arg("--patch").arg(patch.to_string()).run();
    }

    /// Applies one of Hookgate's resources.
    #[track_caller]
    pub fn resource(&self, kind: &str, name: &str, spec: Value) {
        self.apply(manifest(kind, name, spec));
    }

    /// Applies a PolicyRule.
    #[track_caller]
    pub fn rule(&self, name: &str, spec: Value) {
        self.resource("PolicyRule", name, spec);
    }

    /// Applies the starter rules of an endpoint without a database, which a drill's verdicts are checked against.
    #[track_caller]
    pub fn starter_rules(&self) {
        self.apply(self.helm("template rules charts/hookgate-endpoint --show-only templates/starter-rules.yaml").run());
    }

    /// Applies a labelled Secret with the one key `value`.
    #[track_caller]
    pub fn put_secret(&self, name: &str, value: &str) {
        self.put_secret_key(name, "value", value);
    }

    #[track_caller]
    pub(crate) fn put_secret_key(&self, name: &str, key: &str, value: &str) {
        let metadata = json!({"name": name, "labels": {"hookgate.dev/secret": "true"}});
        self.apply(json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": {key: value}}));
    }

    /// Applies such a Secret and a SecretRef of the same name.
    #[track_caller]
    pub fn secret_ref(&self, name: &str, kind: &str, value: &str) {
        self.put_secret(name, value);
        self.resource("SecretRef", name, json!({"type": kind, "secret": {"name": name, "key": "value"}}));
    }

    /// Waits until a condition has a status, for the object's current generation, and returns the condition.
    #[track_caller]
    pub fn wait_condition(&self, object: &str, kind: &str, status: &str) -> Value {
        eventually(&format!("{kind}={status} on {object}"), || {
            let found = self.find(object)?;
            let current = found["status"]["observedGeneration"] == found["metadata"]["generation"];
            Some(condition(&found, kind).clone()).filter(|condition| current && condition["status"] == status)
        })
    }

    /// Waits until an object's Ready condition has a reason, for its current generation, and returns the object.
    #[track_caller]
    pub fn wait_reason(&self, object: &str, reason: &str) -> Value {
        eventually(&format!("{reason} on {object}"), || {
            let current = |found: &Value| found["status"]["observedGeneration"] == found["metadata"]["generation"];
            self.find(object).filter(|found| current(found) && condition(found, "Ready")["reason"] == reason)
        })
    }

    /// Waits for an Event with this reason about the object with this name, and returns it.
    #[track_caller]
    pub fn wait_event(&self, name: &str, reason: &str) -> Value {
        let query = format!("events --field-selector involvedObject.name={name},reason={reason}");
        eventually(&format!("the Event {reason} on {name}"), || self.list(&query).pop())
    }

    /// Waits until an object is Ready in its current generation.
    #[track_caller]
    pub fn wait_ready(&self, object: &str) {
        self.wait_condition(object, "Ready", "True");
    }
}

impl Drop for Namespace {
    fn drop(&mut self) {
        if std::thread::panicking() {
            diagnostics::print(&self.name, |arguments| self.kubectl(arguments));
        }
        // Pods would otherwise drain for their full delay, beside the next test.
        self.kubectl("delete namespace --wait=false --request-timeout=10s").arg(&self.name).output();
        self.kubectl("delete pods --all --grace-period=1 --wait=false --request-timeout=10s").output();
    }
}
