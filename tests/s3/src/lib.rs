//! Starts a real S3 server, SeaweedFS, for a test. It needs `weed` on `PATH`.

use std::{
    fs,
    io::Write,
    net::{Ipv4Addr, TcpListener, TcpStream},
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use serde_json::json;
use tempfile::TempDir;

const SERVICES: [&str; 4] = ["master", "volume", "filer", "s3"];
const PATIENCE: Duration = Duration::from_secs(120);

/// A server with one bucket. It is killed when this is dropped.
pub struct S3Server {
    /// The secret of the access key `tester`.
    pub secret: String,
    address: Ipv4Addr,
    /// HTTP and gRPC, for each service.
    ports: [u16; 8],
    process: Option<Child>,
    home: TempDir,
}

impl S3Server {
    /// Starts it, and creates the bucket. Only the S3 API listens on `address`, and the rest on loopback.
    pub fn with_bucket(bucket: &str, address: Ipv4Addr) -> Self {
        let listeners = [(); 8].map(|()| TcpListener::bind("127.0.0.1:0").expect("a free port"));
        let ports = listeners.map(|listener| listener.local_addr().expect("an address").port());
        let secret: String = std::iter::repeat_with(fastrand::alphanumeric).take(30).collect();
        let home = tempfile::tempdir().expect("a temporary folder");
        let credentials = json!([{"accessKey": "tester", "secretKey": secret}]);
        let identity = json!({"name": "tester", "credentials": credentials, "actions": ["Read", "Write", "List"]});
        fs::write(home.path().join("s3.json"), json!({"identities": [identity]}).to_string()).expect("room for a file");
        let mut server = Self { secret, address, ports, process: None, home };
        server.start();

        let shell =
            format!("shell -master=127.0.0.1:{}.{} -filer=127.0.0.1:{}.{}", ports[0], ports[1], ports[4], ports[5]);
        let mut shell = server.weed(&shell).stdin(Stdio::piped()).spawn().expect("weed is on PATH");
        writeln!(shell.stdin.take().expect("a pipe"), "s3.bucket.create -name {bucket}").expect("the shell reads");
        assert!(shell.wait().expect("a child of ours").success(), "the bucket was not created");
        server
    }

    /// Its address.
    pub fn url(&self) -> String {
        format!("http://{}:{}", self.address, self.ports[6])
    }

    /// Starts it again, with what it held.
    pub fn start(&mut self) {
        let mut weed = self.weed(&format!(
            "server -dir=. -ip=127.0.0.1 -master.telemetry=false -master.volumeSizeLimitMB=64
             -master.electionTimeout=1s -volume.max=20 -volume.minFreeSpace=0 -filer.localSocket=filer.sock
             -s3 -s3.ip.bind={} -s3.config=s3.json -s3.port.iceberg=0 -s3.localSocket=s3.sock",
            self.address
        ));
        for (service, ports) in SERVICES.iter().zip(self.ports.chunks(2)) {
            weed.args([format!("-{service}.port={}", ports[0]), format!("-{service}.port.grpc={}", ports[1])]);
        }
        let (process, started) = (self.process.insert(weed.spawn().expect("weed is on PATH")), Instant::now());
        while TcpStream::connect((self.address, self.ports[6])).is_err() {
            assert!(matches!(process.try_wait(), Ok(None)), "weed has ended");
            assert!(started.elapsed() < PATIENCE, "weed does not listen");
            thread::sleep(Duration::from_millis(50));
        }
    }

    /// Ends it with SIGKILL.
    pub fn kill(&mut self) {
        if let Some(mut process) = self.process.take() {
            let _ = process.kill();
            let _ = process.wait();
        }
    }

    fn weed(&self, arguments: &str) -> Command {
        let mut weed = Command::new("weed");
        weed.args(arguments.split_whitespace()).current_dir(&self.home).env("TMPDIR", self.home.path());
        weed.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        weed
    }
}

impl Drop for S3Server {
    fn drop(&mut self) {
        self.kill();
    }
}
