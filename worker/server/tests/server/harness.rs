//! A server on loopback, with its files, its metrics and its records.

use std::{
    io::{self, Write},
    net::SocketAddr,
    path::PathBuf,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use hookgate_caller::{Caller, Delivery, Failure, FailureClass, Http, Target, Trust, frames};
use hookgate_database::Address;
use hookgate_protocol::{SigningKey, Verdict};
use hookgate_server::{
    Certificate, Config, DatabaseChoice, FileOptions, Files, Limits, Organization, SecretOrigin, Server, Source, bind,
    listen,
};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::raw::Raw;

/// What [`word_rule`] denies.
pub(crate) const BANNED: &str = "bluebird";
pub(crate) const FINGERPRINT_KEY: &str = "shared by all replicas";
pub(crate) const BOTH: [Http; 2] = [Http::One, Http::Two];
/// Far more than anything takes, even on a loaded machine.
pub(crate) const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) fn resource(kind: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": "hookgate.dev/v1alpha1", "kind": kind, "metadata": {"name": name}, "spec": spec})
}

pub(crate) fn word_rule(name: &str, word: &str) -> Value {
    resource("PolicyRule", name, json!({"match": {"content": [{"terms": [word]}]}}))
}

/// An endpoint with the longest deadline, so that a loaded machine changes no verdict.
pub(crate) fn endpoint(overrides: Value) -> Value {
    let mut spec = json!({"signingSecretRef": "signing", "deadline": "10s"});
    spec.as_object_mut().unwrap().extend(overrides.as_object().unwrap().clone());
    resource("HookEndpoint", "main", spec)
}

/// A Secret and its SecretRef.
pub(crate) fn secret(name: &str, kind: &str, value: &str, rotation: Value) -> Value {
    let secret =
        json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}, "stringData": {"key": value}});
    let spec = json!({"secret": {"name": name, "key": "key"}, "type": kind, "rotation": rotation});
    json!({"apiVersion": "v1", "kind": "List", "items": [secret, resource("SecretRef", name, spec)]})
}

pub(crate) fn new_key() -> (String, SigningKey) {
    let secret = SigningKey::generate_secret().unwrap();
    let key = SigningKey::parse(&secret).unwrap();
    (secret, key)
}

/// A prompt of exactly `size` bytes. White space comes first, since an unoptimized scan of much text is slow.
pub(crate) fn sized_prompt(size: usize, text: &str) -> Vec<u8> {
    let frame = frames::prompt(text).to_string();
    [&vec![b' '; size - frame.len()], frame.as_bytes()].concat()
}

pub(crate) fn signed(key: &SigningKey, body: Vec<u8>) -> Delivery {
    Delivery::signed(key, &frames::request_id(), body)
}

/// The HTTP status behind an answer.
pub(crate) fn status(answer: Result<Verdict, Failure>) -> u16 {
    match answer {
        Ok(_) => 200,
        Err(Failure { class: FailureClass::Status(status), .. }) => status,
        Err(failure) => panic!("{failure}"),
    }
}

pub(crate) async fn until(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    let started = Instant::now();
    while !holds().await {
        assert!(started.elapsed() < PATIENCE, "gave up waiting until {what}");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

pub(crate) fn file_options(paths: Vec<PathBuf>, secret: SecretOrigin) -> FileOptions {
    FileOptions {
        enforce: Vec::new(),
        paths,
        secret,
        fingerprint_key: None,
        memory_limit: 512 << 20,
        database: DatabaseChoice::Fixed(None),
        organization: Organization::default(),
    }
}

/// How to start a server.
pub(crate) struct Setup {
    /// By default an [`endpoint`] and a rule against [`BANNED`]. Empty for the starter rules.
    pub(crate) resources: Vec<Value>,
    pub(crate) limits: Limits,
    pub(crate) certificate: Option<Certificate>,
    pub(crate) database: Option<Address>,
    pub(crate) organization: Organization,
    /// In place of the files.
    pub(crate) source: Option<Source>,
}

impl Default for Setup {
    fn default() -> Self {
        Self::with_endpoint(json!({}))
    }
}

impl Setup {
    pub(crate) fn with_endpoint(overrides: Value) -> Self {
        Self::with(vec![endpoint(overrides), word_rule("banned", BANNED)])
    }

    pub(crate) fn with(resources: Vec<Value>) -> Self {
        let limits = Limits {
            // The process also holds every other test's frames.
            process_bytes: usize::MAX,
            header_timeout: PATIENCE,
            body_timeout: 2 * PATIENCE,
            database_wait: PATIENCE,
            ..Limits::for_memory(512 << 20)
        };
        Self {
            resources,
            limits,
            certificate: Some(Certificate::self_signed().unwrap()),
            database: None,
            organization: Organization::default(),
            source: None,
        }
    }

    pub(crate) fn start(self) -> Running {
        let folder = tempfile::tempdir().unwrap();
        let (secret, key) = new_key();
        let (rules_file, secret_file) = (folder.path().join("rules.yaml"), folder.path().join("secret"));
        std::fs::write(&rules_file, yaml(&self.resources)).unwrap();
        std::fs::write(&secret_file, &secret).unwrap();
        let database = DatabaseChoice::EndpointOr(self.database);
        let source = self.source.unwrap_or_else(|| {
            let paths = if self.resources.is_empty() { Vec::new() } else { vec![rules_file.clone()] };
            let secret = SecretOrigin::File(secret.clone(), secret_file.clone());
            let (database, organization) = (database.clone(), self.organization);
            let fingerprint_key = Some(FINGERPRINT_KEY.to_owned());
            let options = FileOptions { database, organization, fingerprint_key, ..file_options(paths, secret) };
            Source::Files(Box::new(Files::load(options).unwrap()))
        });
        let any_port = ([127, 0, 0, 1], 0).into();
        let (socket, admin) = (bind(any_port).unwrap(), listen(any_port).unwrap());
        let scheme = if self.certificate.is_some() { "https" } else { "http" };
        let (address, admin_address) = (socket.local_addr().unwrap(), admin.local_addr().unwrap());
        let output = Output::default();
        let config = Config {
            database,
            index_folder: folder.path().join("indexes"),
            socket,
            admin_listener: Some(admin),
            certificate: self.certificate,
            source,
            limits: self.limits,
            name: "test".to_owned(),
            endpoint: None,
            stdout: Some(Box::new(output.clone())),
        };
        let (server, url) = (Some(Server::start(config).unwrap()), format!("{scheme}://{address}/hook"));
        Running { server, url, address, admin_address, secret, key, rules_file, secret_file, output, _folder: folder }
    }
}

fn yaml(resources: &[Value]) -> String {
    resources.iter().map(|resource| format!("---\n{resource}\n")).collect()
}

#[derive(Clone, Default)]
struct Output(Arc<Mutex<Vec<u8>>>);

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(crate) struct Running {
    pub(crate) server: Option<Server>,
    pub(crate) url: String,
    pub(crate) address: SocketAddr,
    pub(crate) secret: String,
    pub(crate) key: SigningKey,
    pub(crate) rules_file: PathBuf,
    pub(crate) secret_file: PathBuf,
    admin_address: SocketAddr,
    output: Output,
    _folder: TempDir,
}

impl Running {
    pub(crate) fn target(&self, http: Http) -> Target {
        let mut target = Target::new(&self.url).unwrap();
        (target.trust, target.http, target.timeout) = (Trust::Anyone, http, PATIENCE);
        target
    }

    pub(crate) fn caller(&self, http: Http) -> Caller {
        Caller::new(self.target(http)).unwrap()
    }

    /// Waits for a worker with an operator to open its port.
    pub(crate) async fn until_listening(&self) {
        until("it listens", async || tokio::net::TcpStream::connect(self.address).await.is_ok()).await;
    }

    pub(crate) async fn raw(&self) -> Raw {
        Raw::new(self.caller(Http::One).open().await.unwrap().stream)
    }

    /// Sends a prompt that passes for Anthropic's.
    pub(crate) async fn send(&self, key: &SigningKey, text: &str) -> Result<Verdict, Failure> {
        self.caller(Http::One).send(key, &frames::as_anthropic(frames::prompt(text))).await
    }

    pub(crate) async fn denies(&self, text: &str) -> bool {
        self.send(&self.key, text).await.unwrap().is_deny()
    }

    pub(crate) async fn judge(&self, frame: &Value) -> Verdict {
        self.caller(Http::One).send(&self.key, frame).await.unwrap()
    }

    pub(crate) fn edit(&self, resources: &[Value]) {
        std::fs::write(&self.rules_file, yaml(resources)).unwrap();
    }

    pub(crate) async fn admin(&self, path: &str) -> (u16, String) {
        let mut raw = Raw::new(tokio::net::TcpStream::connect(self.admin_address).await.unwrap());
        let reply = raw.get(path).await;
        (reply.status, reply.body)
    }

    /// The value of a series, named without its `hookgate_`.
    pub(crate) async fn metric(&self, series: &str) -> f64 {
        let (_, text) = self.admin("/metrics").await;
        let prefix = format!("hookgate_{series} ");
        let value = text.lines().find_map(|line| line.strip_prefix(&prefix));
        value.unwrap_or_else(|| panic!("no {series} in {text}")).parse().unwrap()
    }

    pub(crate) async fn until_metric(&self, series: &str, value: f64) {
        until(&format!("{series} is {value}"), async || self.metric(series).await == value).await;
    }

    /// The records so far, once there are at least `count`.
    pub(crate) async fn records(&self, count: usize) -> Vec<Value> {
        until("the records are written", async || self.records_now().len() >= count).await;
        self.records_now()
    }

    pub(crate) fn records_now(&self) -> Vec<Value> {
        let output = self.output.0.lock().unwrap();
        let lines = output.split_inclusive(|byte| *byte == b'\n').filter(|line| line.ends_with(b"\n"));
        lines.map(|line| serde_json::from_slice(line).unwrap()).collect()
    }
}
