//! The operator's side of the stream, played by the test.

use std::path::PathBuf;

use hookgate_server::{Operator, Source};
use hookgate_sync::{Bundles, BundlesServer, Content, Part, ROOTS_FILE, Report, Update, Version, report::Body};
use tempfile::TempDir;
use tokio::{net::TcpListener, sync::mpsc, time::timeout};
use tokio_stream::wrappers::{ReceiverStream, TcpListenerStream};
use tonic::{
    Request, Response, Status, Streaming,
    transport::{Identity, Server, ServerTlsConfig},
};

use crate::harness::PATIENCE;

pub(crate) fn part(sequence: u64, content: &impl Content) -> Part {
    Part::pack(Version { endpoint_uid: "uid".to_owned(), sequence }, content).unwrap()
}

pub(crate) struct FakeOperator {
    url: String,
    mount: TempDir,
    streams: mpsc::Receiver<Stream>,
}

impl FakeOperator {
    /// Workers cannot reach it until [`Self::mount_roots`].
    pub(crate) async fn start() -> Self {
        let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("https://{}", listener.local_addr().unwrap());
        let (sender, streams) = mpsc::channel(8);
        let tls =
            ServerTlsConfig::new().identity(Identity::from_pem(made.cert.pem(), made.signing_key.serialize_pem()));
        let router = Server::builder().tls_config(tls).unwrap().add_service(BundlesServer::new(Service(sender)));
        tokio::spawn(router.serve_with_incoming(TcpListenerStream::new(listener)));

        let operator = Self { url, mount: tempfile::tempdir().unwrap(), streams };
        let stranger = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        operator.mount(ROOTS_FILE, stranger.cert.pem());
        operator.mount("true-roots", made.cert.pem());
        operator.mount("token", "first\n");
        operator
    }

    pub(crate) fn mount_roots(&self) {
        std::fs::rename(self.path("true-roots"), self.path(ROOTS_FILE)).unwrap();
    }

    /// Replaces a file in one step, as the kubelet does.
    pub(crate) fn mount(&self, file: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path("next"), bytes).unwrap();
        std::fs::rename(self.path("next"), self.path(file)).unwrap();
    }

    pub(crate) fn source(&self) -> Source {
        let (url, bundle_dir) = (self.url.parse().unwrap(), self.mount.path().to_owned());
        Source::Operator(Operator { url, bundle_dir, token_file: self.path("token") })
    }

    pub(crate) async fn next_stream(&mut self) -> Stream {
        timeout(PATIENCE, self.streams.recv()).await.unwrap().unwrap()
    }

    fn path(&self, file: &str) -> PathBuf {
        self.mount.path().join(file)
    }
}

/// One worker's stream. Dropping it ends the stream.
pub(crate) struct Stream {
    pub(crate) authorization: String,
    reports: Streaming<Report>,
    updates: mpsc::Sender<Result<Update, Status>>,
}

impl Stream {
    /// Skips reports until `pick` takes one.
    pub(crate) async fn report<T>(&mut self, mut pick: impl FnMut(Body) -> Option<T>) -> T {
        let picked = async {
            loop {
                if let Some(picked) = pick(self.reports.message().await.unwrap().unwrap().body.unwrap()) {
                    return picked;
                }
            }
        };
        timeout(PATIENCE, picked).await.unwrap()
    }

    pub(crate) async fn allow_missing_indexes(&self) {
        self.updates.send(Ok(Update { part: None, serve_without_indexes: true })).await.unwrap();
    }

    /// Sends a part, and returns the worker's refusal if any.
    pub(crate) async fn offer(&mut self, part: Part) -> Option<String> {
        self.updates.send(Ok(Update { part: Some(part.clone()), ..Update::default() })).await.unwrap();
        let ack = self.report(|body| if let Body::Ack(ack) = body { Some(ack) } else { None }).await;
        assert_eq!((ack.kind, ack.version), (part.kind, part.version));
        ack.refusal
    }
}

struct Service(mpsc::Sender<Stream>);

#[tonic::async_trait]
impl Bundles for Service {
    type FollowStream = ReceiverStream<Result<Update, Status>>;

    async fn follow(&self, request: Request<Streaming<Report>>) -> Result<Response<Self::FollowStream>, Status> {
        let authorization = request.metadata().get("authorization").unwrap().to_str().unwrap().to_owned();
        let (updates, receiver) = mpsc::channel(8);
        let stream = Stream { authorization, reports: request.into_inner(), updates };
        self.0.send(stream).await.map_err(|_| Status::unavailable("the test is over"))?;
        Ok(Response::new(ReceiverStream::new(receiver)))
    }
}
