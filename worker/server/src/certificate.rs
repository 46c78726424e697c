//! The serving certificate, reloaded while the server runs.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use arc_swap::ArcSwap;
use rustls::{
    ServerConfig,
    crypto::aws_lc_rs,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    server::{ClientHello, ResolvesServerCert},
    sign::CertifiedKey,
};
use tokio_rustls::TlsAcceptor;
use x509_parser::certificate::Validity;

use crate::watch::{POLL_INTERVAL, Watch};

/// Why a certificate cannot be served. It never repeats the key.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct CertificateError(String);

/// A certificate chain and its key.
#[derive(Debug)]
pub struct Certificate {
    current: ArcSwap<CertifiedKey>,
    files: Watch,
}

impl Certificate {
    /// Reads two PEM files. The server rereads them, and keeps the last pair that fitted together.
    pub fn from_files(chain: PathBuf, key: PathBuf) -> Result<Self, CertificateError> {
        let files = Watch::new(vec![chain.clone(), key.clone()]);
        Ok(Self { current: ArcSwap::from_pointee(read(&chain, &key)?), files })
    }

    /// Makes one for `localhost`, which no client trusts.
    pub fn self_signed() -> Result<Self, CertificateError> {
        let failed = |error: &dyn std::error::Error| CertificateError(format!("cannot make a certificate: {error}"));
        let names = ["localhost", "127.0.0.1", "::1"].map(String::from);
        let made = rcgen::generate_simple_self_signed(names).map_err(|error| failed(&error))?;
        let pair = pair(vec![made.cert.into()], made.signing_key.into()).map_err(|error| failed(&error))?;
        Ok(Self { current: ArcSwap::from_pointee(pair), files: Watch::new(Vec::new()) })
    }

    /// A TLS acceptor that always uses the current pair.
    pub(crate) fn acceptor(self: Arc<Self>) -> Result<TlsAcceptor, rustls::Error> {
        let builder = ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into());
        let mut config = builder.with_safe_default_protocol_versions()?.with_no_client_auth().with_cert_resolver(self);
        config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
        Ok(Arc::new(config).into())
    }

    /// When the first certificate of the chain expires, in Unix seconds.
    pub(crate) fn expiry(&self) -> Option<i64> {
        validity(&self.current.load()).map(|validity| validity.not_after.timestamp())
    }

    /// Follows the files for ever.
    pub(crate) async fn reload(self: Arc<Self>) {
        let [chain, key] = self.files.paths.as_slice() else { return std::future::pending().await };
        let mut files = self.files.clone();
        let mut next = None;
        loop {
            tokio::time::sleep(POLL_INTERVAL).await;
            if files.has_changed() {
                next =
                    read(chain, key).inspect_err(|error| tracing::error!("keeping the last certificate: {error}")).ok();
                if next.as_ref().is_some_and(|pair| !self.may_serve(pair)) {
                    tracing::error!(
                        "keeping the last certificate: {} has expired or is not valid yet",
                        chain.display()
                    );
                }
            }
            if let Some(pair) = next.take_if(|pair| self.may_serve(pair)) {
                self.current.store(Arc::new(pair));
                tracing::info!("serving a new certificate");
            }
        }
    }

    /// Whether this pair may replace the current one. One that is out of date must not replace one that works.
    fn may_serve(&self, pair: &CertifiedKey) -> bool {
        let is_in_date = |pair: &CertifiedKey| validity(pair).is_none_or(|validity| validity.is_valid());
        is_in_date(pair) || !is_in_date(&self.current.load())
    }
}

fn validity(pair: &CertifiedKey) -> Option<Validity> {
    let (_, leaf) = x509_parser::parse_x509_certificate(pair.cert.first()?).ok()?;
    Some(leaf.validity().clone())
}

impl ResolvesServerCert for Certificate {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        Some(self.current.load_full())
    }
}

fn pair(chain: Vec<CertificateDer<'static>>, key: PrivateKeyDer<'static>) -> Result<CertifiedKey, rustls::Error> {
    CertifiedKey::from_der(chain, key, &aws_lc_rs::default_provider())
}

fn read(chain_path: &Path, key_path: &Path) -> Result<CertifiedKey, CertificateError> {
    let fail = |path: &Path, problem: &str| CertificateError(format!("{}: {problem}", path.display()));
    let pem = |path: &Path| {
        let text = std::fs::read_to_string(path).map_err(|error| fail(path, &error.to_string()))?;
        Ok(text.trim_start_matches('\u{feff}').to_owned())
    };
    let chain = CertificateDer::pem_slice_iter(pem(chain_path)?.as_bytes()).collect::<Result<Vec<_>, _>>();
    let chain = chain
        .ok()
        .filter(|chain| !chain.is_empty())
        .ok_or_else(|| fail(chain_path, "holds no whole PEM certificate"))?;
    let key = PrivateKeyDer::from_pem_slice(pem(key_path)?.as_bytes());
    let key = key.map_err(|_| fail(key_path, "holds no unencrypted PEM private key"))?;
    pair(chain, key).map_err(|error| match error {
        rustls::Error::InconsistentKeys(_) => fail(key_path, &format!("is not the key of {}", chain_path.display())),
        rustls::Error::InvalidCertificate(_) => fail(chain_path, &error.to_string()),
        error => fail(key_path, &error.to_string()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lasting(from_year: i32, to_year: i32) -> CertifiedKey {
        let (mut params, key) = (rcgen::CertificateParams::default(), rcgen::KeyPair::generate().unwrap());
        [params.not_before, params.not_after] = [from_year, to_year].map(|year| rcgen::date_time_ymd(year, 1, 1));
        pair(vec![params.self_signed(&key).unwrap().into()], PrivateKeyDer::Pkcs8(key.serialize_der().into())).unwrap()
    }

    #[test]
    fn a_certificate_that_is_out_of_date_replaces_only_another_such() {
        let serving = |pair| Certificate { current: ArcSwap::from_pointee(pair), files: Watch::new(Vec::new()) };
        let (good, expired, early) = (lasting(2000, 3000), lasting(2000, 2001), lasting(2999, 3000));
        let works = serving(good.clone());
        assert!(works.may_serve(&good) && !works.may_serve(&expired) && !works.may_serve(&early));
        assert!(serving(expired).may_serve(&early));
    }
}
