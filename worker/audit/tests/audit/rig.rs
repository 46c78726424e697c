//! A worker without its server: frames are judged and recorded.

use std::{
    io::{self, Write},
    sync::{Arc, LazyLock, Mutex},
    time::Duration,
};

use bytes::Bytes;
use hookgate_audit::{Answered, Auditor, Authentication, Options};
use hookgate_bundle::{AuditSettings, Hidden, RuleId, RuleRevision, RulesPart, Settings};
use hookgate_policy::{Context, Judgement, Policy};
use hookgate_protocol::{Envelope, compose, reference_id};
use jiff::Timestamp;
use prometheus_client::registry::Registry;
use serde_json::{Value, json};

/// Only a failing test waits this long.
pub(crate) const PATIENCE: Duration = Duration::from_secs(120);
/// What the usual policy denies, and what it records in Shadow.
pub(crate) const DENIED: &str = "bluebird";
pub(crate) const SHADOWED: &str = "goldfinch";

static USUAL: LazyLock<Arc<Policy>> = LazyLock::new(|| {
    policy(json!({
        "denied": {"match": {"content": [{"terms": [DENIED]}]}},
        "shadowed": {"mode": "Shadow", "match": {"content": [{"terms": [SHADOWED]}]}},
    }))
});

/// From rules' specs by name.
pub(crate) fn policy(rules: Value) -> Arc<Policy> {
    let revision = |(name, spec): (&String, &Value)| RuleRevision {
        id: RuleId { name: name.clone(), namespace: "hooks".into() },
        generation: 3,
        spec: serde_json::from_value(spec.clone()).unwrap(),
    };
    let rules = rules.as_object().unwrap().iter().map(revision).collect();
    Arc::new(Policy::compile(&RulesPart { digest: "sha256:5eed".into(), rules, ..RulesPart::default() }).unwrap())
}

pub(crate) fn envelope() -> Envelope {
    Envelope {
        event: Some("prompt".into()),
        tenant_id: Some("tenant-1".into()),
        session_id: Some("session-1".into()),
        model: Some("claude-test".into()),
        actor_id: Some("user-1".into()),
        email: Some("user-1@example.com".into()),
        application: Some("claude-code".into()),
        ..Envelope::default()
    }
}

pub(crate) fn frame(blocks: Vec<Value>) -> Bytes {
    compose::frame(&envelope(), vec![compose::message("user", blocks)]).to_string().into()
}

pub(crate) fn prompt(text: &str) -> Bytes {
    frame(vec![compose::text(text)])
}

#[derive(Clone, Default)]
pub(crate) struct Buffer(Arc<Mutex<Vec<u8>>>);

impl Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Buffer {
    pub(crate) fn text(&self) -> String {
        String::from_utf8(self.0.lock().unwrap().clone()).unwrap()
    }
}

pub(crate) struct Rig {
    pub(crate) spare_body_memory: usize,
    pub(crate) auditor: Auditor,
    pub(crate) policy: Arc<Policy>,
    pub(crate) settings: Settings,
    pub(crate) pseudonyms: Option<hookgate_audit::Pseudonyms>,
    pub(crate) time: Timestamp,
    pub(crate) stdout: Buffer,
    registry: Registry,
}

impl Rig {
    /// `audit` holds `sinks`, `archive` and `tokens`.
    pub(crate) fn new(audit: Value) -> Self {
        Self::with(audit, 64 << 20, |buffer| buffer)
    }

    pub(crate) fn with<W: Write + Send + 'static>(
        audit: Value,
        memory_bytes: u64,
        wrap: impl FnOnce(Buffer) -> W,
    ) -> Self {
        let (mut registry, stdout) = (Registry::default(), Buffer::default());
        let writer = Box::new(wrap(stdout.clone()));
        let options = Options {
            worker: "main-0".into(),
            endpoint: Some("hooks/main".into()),
            memory_bytes,
            stdout: Some(writer),
        };
        let rig = Self {
            spare_body_memory: 0,
            auditor: Auditor::start(&mut registry, options).unwrap(),
            policy: USUAL.clone(),
            settings: Settings { fingerprint_key: Hidden("a key".into()), ..Settings::default() },
            pseudonyms: None,
            time: "2027-01-04T09:30:00.25Z".parse().unwrap(),
            stdout,
            registry,
        };
        rig.configure(audit);
        rig
    }

    pub(crate) fn configure(&self, mut audit: Value) {
        let fields = audit.as_object_mut().unwrap();
        fields.entry("sinks").or_insert(json!([]));
        fields.entry("tokens").or_insert(json!({}));
        self.auditor.configure(&serde_json::from_value::<AuditSettings>(audit).unwrap(), None);
    }

    pub(crate) fn say(&self, request_id: &str, text: &str) {
        self.judge(request_id, &prompt(text));
    }

    pub(crate) fn judge(&self, request_id: &str, body: &Bytes) {
        self.record(request_id, &self.policy.judge(body, &self.context()), Some(body));
    }

    pub(crate) fn context(&self) -> Context<'_> {
        Context { settings: &self.settings, now: self.time, deadline: None, cache: None, knowledge: None, memory: None }
    }

    pub(crate) fn record(&self, request_id: &str, judgement: &Judgement, body: Option<&Bytes>) {
        let reference_id = reference_id(request_id);
        self.auditor.record(&Answered {
            time: self.time,
            request_id,
            reference_id: &reference_id,
            verdict: &judgement.verdict(&reference_id),
            judgement,
            policy_digest: self.policy.digest(),
            state_digest: "sha256:57a7e",
            body_bytes: body.map_or(0, |body| body.len() as u64),
            duration: Duration::from_micros(180),
            authentication: Authentication::Signature,
            pseudonyms: self.pseudonyms.as_ref(),
            body,
            body_memory: body.map_or(0, Bytes::len) + self.spare_body_memory,
        });
    }

    pub(crate) async fn flush(&self) {
        assert!(self.auditor.flush(PATIENCE).await, "{}", self.metrics());
    }

    /// What has reached standard output, once everything has.
    pub(crate) async fn records(&self) -> Vec<Value> {
        self.flush().await;
        lines(&self.stdout.text())
    }

    pub(crate) fn metrics(&self) -> String {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry).unwrap();
        text
    }

    /// The value of the series `hookgate_audit_SERIES`.
    pub(crate) fn metric(&self, series: &str) -> f64 {
        let (metrics, series) = (self.metrics(), format!("hookgate_audit_{series} "));
        let value = metrics.lines().find_map(|line| line.strip_prefix(&series));
        value.unwrap_or_else(|| panic!("no {series} in {metrics}")).parse().unwrap()
    }

    pub(crate) fn dropped(&self, sink: &str) -> [f64; 3] {
        ["allow", "notable", "deny"]
            .map(|class| self.metric(&format!(r#"dropped_total{{sink="{sink}",class="{class}"}}"#)))
    }

    /// Hurries the sinks until one is said to be in trouble.
    pub(crate) async fn trouble(&self) -> String {
        tokio::select! {
            () = until(|| self.auditor.troubles().iter().any(|trouble| !trouble.contains("behind"))) => {}
            () = self.flush() => panic!("everything was delivered"),
        }
        self.auditor.troubles().join("; ")
    }

    /// Hurries the sinks until one more attempt has failed.
    pub(crate) async fn until_it_fails(&self, sink: &str) {
        let errors = || self.metric(&format!(r#"errors_total{{sink="{sink}"}}"#));
        let before = errors();
        tokio::select! {
            () = until(|| errors() > before) => {}
            () = self.flush() => panic!("everything was delivered"),
        }
    }
}

pub(crate) fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub(crate) fn ids(records: &[Value]) -> Vec<&str> {
    records.iter().map(|record| record["request_id"].as_str().unwrap()).collect()
}

pub(crate) async fn until(mut holds: impl FnMut() -> bool) {
    let wait = async {
        while !holds() {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    tokio::time::timeout(PATIENCE, wait).await.unwrap();
}
