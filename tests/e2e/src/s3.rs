//! A real S3 server that pods can reach.

use std::{
    fs,
    net::{TcpListener, TcpStream},
};

use serde_json::json;
use tempfile::TempDir;

use crate::{Background, HOST, Program, until};

const SERVICES: [&str; 4] = ["master", "volume", "filer", "s3"];

/// SeaweedFS, with one bucket. Only for tests that run alone.
pub struct S3Server {
    /// The secret of the access key `tester`.
    pub secret: String,
    /// HTTP and gRPC, for each service.
    ports: [u16; 8],
    process: Option<Background>,
    home: TempDir,
}

impl S3Server {
    /// Starts it, and creates the bucket.
    pub fn with_bucket(bucket: &str) -> Self {
        let listeners = [(); 8].map(|()| TcpListener::bind("127.0.0.1:0").expect("a free port"));
        let ports = listeners.map(|listener| listener.local_addr().expect("an address").port());
        let secret: String = std::iter::repeat_with(fastrand::alphanumeric).take(30).collect();
        let home = tempfile::tempdir().expect("a temporary folder");
        let credentials = json!([{"accessKey": "tester", "secretKey": secret}]);
        let identity = json!({"name": "tester", "credentials": credentials, "actions": ["Read", "Write", "List"]});
        fs::write(home.path().join("s3.json"), json!({"identities": [identity]}).to_string()).expect("room for a file");
        let mut server = Self { secret, ports, process: None, home };
        server.start();
        let shell =
            format!("shell -master=127.0.0.1:{}.{} -filer=127.0.0.1:{}.{}", ports[0], ports[1], ports[4], ports[5]);
        server.weed(&shell).stdin(format!("s3.bucket.create -name {bucket}\n")).run();
        server
    }

    /// Its address.
    pub fn url(&self) -> String {
        format!("http://{HOST}:{}", self.ports[6])
    }

    /// Starts it again, with what it held.
    pub fn start(&mut self) {
        let mut weed = self
            .weed("server -dir=. -ip=127.0.0.1 -master.telemetry=false -master.volumeSizeLimitMB=64")
            .args("-master.electionTimeout=1s -volume.max=20 -volume.minFreeSpace=0 -filer.localSocket=filer.sock")
            .args(&format!("-s3 -s3.ip.bind={HOST} -s3.config=s3.json -s3.port.iceberg=0 -s3.localSocket=s3.sock"));
        for (service, ports) in SERVICES.iter().zip(self.ports.chunks(2)) {
            weed = weed.args(&format!("-{service}.port={} -{service}.port.grpc={}", ports[0], ports[1]));
        }
        self.process = Some(weed.spawn());
        until("the S3 server to listen", || TcpStream::connect((HOST, self.ports[6])).is_ok());
    }

    /// Ends it with SIGKILL.
    pub fn kill(&mut self) {
        self.process = None;
    }

    fn weed(&self, arguments: &str) -> Program {
        Program::new("weed").args(arguments).folder(&self.home).env("TMPDIR", self.home.path())
    }
}
