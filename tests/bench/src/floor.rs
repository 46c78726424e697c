//! The floor: a server that does TLS, HTTP and the MAC, on Hookgate's libraries, and allows everything authentic.
//!
//! It is tuned, since a slow floor would flatter Hookgate: it reads the socket in large pieces, and never holds a body.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use bytes::Bytes;
use hookgate_protocol::{ID_HEADER, SIGNATURE_HEADER, SigningKey, Stamp, TIMESTAMP_HEADER};
use http::header::CONTENT_TYPE;
use http::{HeaderValue, Request, Response, StatusCode};
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper_util::rt::{TokioExecutor, TokioIo};
use hyper_util::server::conn::auto;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio::io::BufReader;
use tokio::net::TcpListener;
use tokio_rustls::TlsAcceptor;

const READ_BUFFER: usize = 64 << 10;
/// One TLS record. If hyper may grow its buffer further, copying it adds a third to the cost of a large frame.
const HTTP1_BUFFER: usize = 16 << 10;
const HTTP2_WINDOW: u32 = 16 << 20;

/// Run only the floor server
#[derive(clap::Args)]
pub(crate) struct Args {
    #[arg(long)]
    listen: SocketAddr,
    #[arg(long)]
    tls_cert: PathBuf,
    #[arg(long)]
    tls_key: PathBuf,
}

#[tokio::main]
pub(crate) async fn run(args: &Args) -> anyhow::Result<()> {
    let key = Arc::new(SigningKey::parse(&std::env::var("HOOKGATE_SIGNING_SECRET")?)?);
    let chain = vec![CertificateDer::from_pem_file(&args.tls_cert)?];
    let mut config = rustls::ServerConfig::builder_with_provider(rustls::crypto::aws_lc_rs::default_provider().into())
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(chain, PrivateKeyDer::from_pem_file(&args.tls_key)?)?;
    config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
    let tls = TlsAcceptor::from(Arc::new(config));

    let listener = TcpListener::bind(args.listen).await?;
    loop {
        let (tcp, _) = listener.accept().await?;
        tcp.set_nodelay(true)?;
        let (tls, key) = (tls.clone(), key.clone());
        tokio::spawn(async move {
            let Ok(stream) = tls.accept(BufReader::with_capacity(READ_BUFFER, tcp)).await else { return };
            let service = hyper::service::service_fn(move |request| answer(key.clone(), request));
            let mut http = auto::Builder::new(TokioExecutor::new());
            http.http1().max_buf_size(HTTP1_BUFFER);
            http.http2().initial_stream_window_size(HTTP2_WINDOW).initial_connection_window_size(HTTP2_WINDOW);
            let _ = http.serve_connection(TokioIo::new(stream), service).await;
        });
    }
}

async fn answer(key: Arc<SigningKey>, mut request: Request<Incoming>) -> hyper::Result<Response<Full<Bytes>>> {
    let mut response = Response::default();
    *response.status_mut() = StatusCode::UNAUTHORIZED;
    let header = |name| request.headers().get(name).map(HeaderValue::as_bytes);
    let now = jiff::Timestamp::now().as_second();
    let Ok(stamp) = Stamp::read(header(ID_HEADER), header(TIMESTAMP_HEADER), header(SIGNATURE_HEADER), now) else {
        return Ok(response);
    };
    let mut mac = key.begin(&stamp);
    while let Some(frame) = request.body_mut().frame().await {
        if let Some(data) = frame?.data_ref() {
            mac.update(data);
        }
    }
    if mac.verify(&stamp) {
        response = Response::new(Full::from(r#"{"action":"allow"}"#));
        response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
    }
    Ok(response)
}
