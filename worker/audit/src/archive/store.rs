//! Opens a bucket or a folder.

use std::{collections::BTreeMap, sync::Arc};

use hookgate_http::{Root, extra_roots, with_causes};
use object_store::{
    Certificate, ClientOptions, ObjectStore, RetryConfig, RetryError,
    aws::{AmazonS3Builder, AmazonS3ConfigKey},
    azure::MicrosoftAzureBuilder,
    client::{HttpClient, HttpConnector, ReqwestConnector},
    gcp::GoogleCloudStorageBuilder,
    local::LocalFileSystem,
    path::Path,
    prefix::PrefixStore,
};
use url::Url;

use super::error::Error;

const ENDPOINT_VARIABLES: [&str; 5] =
    ["AWS_ENDPOINT", "AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3", "AZURE_STORAGE_ENDPOINT", "GOOGLE_BASE_URL"];

/// Where an archive is, and how to get in.
#[derive(Clone, Default, PartialEq)]
pub struct Address {
    /// An `s3://`, `gs://`, `az://` or `file:///` URL.
    pub url: String,
    /// As in `audit.archive.options`, with the credentials.
    pub options: BTreeMap<String, String>,
    /// Values of options that must not appear in an error.
    pub secrets: Vec<String>,
    /// More roots to trust, as PEM.
    pub ca_bundle: Option<String>,
}

impl Address {
    /// The folder, if the URL names one.
    pub fn folder(&self) -> Result<Option<std::path::PathBuf>, Error> {
        let url = self.parse()?;
        let relative = |()| Error::Settings("a folder's url needs an absolute path: file:///folder".into());
        (url.scheme() == "file").then(|| url.to_file_path().map_err(relative)).transpose()
    }

    /// The store, rooted at the URL's path. Settings come from the environment, then from the options.
    pub fn open(&self, retry: RetryConfig) -> Result<Arc<dyn ObjectStore>, Error> {
        let invalid = |error: object_store::Error| Error::Settings(without_quotes(&self.describe(&error)));
        if let Some(folder) = self.folder()? {
            return Ok(Arc::new(LocalFileSystem::new_with_prefix(folder).map_err(invalid)?.with_fsync(true)));
        }
        let url = self.parse()?;
        let roots = extra_roots(self.ca_bundle.as_deref()).map_err(|error| Error::Settings(error.to_string()))?;
        let prefix = Path::from_url_path(url.path()).map_err(|error| invalid(error.into()))?;
        // The three builders share their methods' names, but no trait.
        macro_rules! build {
            ($builder:ty) => {{
                let mut builder = <$builder>::from_env().with_url(url.as_str()).with_retry(retry);
                for (name, value) in self.implied_options(&url).into_iter().chain(self.own_options()) {
                    let unknown = |_| Error::Settings(format!("{}:// has no option {name:?}", url.scheme()));
                    builder = builder.with_config(name.to_ascii_lowercase().parse().map_err(unknown)?, value);
                }
                let store = builder.with_http_connector(Connector(roots)).build().map_err(invalid)?;
                Arc::new(PrefixStore::new(store, prefix))
            }};
        }
        Ok(match url.scheme() {
            "s3" => build!(AmazonS3Builder),
            "gs" => build!(GoogleCloudStorageBuilder),
            "az" => build!(MicrosoftAzureBuilder),
            other => return Err(Error::Settings(format!("{other}:// is not one of s3://, gs://, az:// and file://"))),
        })
    }

    /// An error in words, without the credentials and answers that a store's errors can quote.
    pub fn describe(&self, error: &(dyn std::error::Error + 'static)) -> String {
        let mut causes = std::iter::successors(Some(error), |cause| cause.source());
        let message = causes.find_map(|cause| cause.downcast_ref()).map_or_else(|| with_causes(error), failed_request);
        let secrets = self.secrets.iter().filter(|secret| !secret.is_empty());
        secrets.fold(message, |message, secret| message.replace(secret, "<hidden>"))
    }

    fn parse(&self) -> Result<Url, Error> {
        Url::parse(&self.url).map_err(|error| Error::Settings(format!("the url is not valid: {error}")))
    }

    /// The user's options, less a checksum of `none`. That value is ours, and only stops the implied checksum.
    fn own_options(&self) -> impl Iterator<Item = (&str, &str)> {
        let options = self.options.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        options.filter(|(name, value)| !(is_checksum_option(name) && value.eq_ignore_ascii_case("none")))
    }

    fn implied_options(&self, url: &Url) -> Vec<(&str, &str)> {
        // The largest object needs more than the usual 30 s on a slow link.
        let mut options = vec![("timeout", "120s")];
        // An `http://` endpoint is consent to plain HTTP.
        let variables = ENDPOINT_VARIABLES.into_iter().filter_map(|name| std::env::var(name).ok());
        if self.options.values().cloned().chain(variables).any(|value| value.starts_with("http://")) {
            options.push(("allow_http", "true"));
        }
        // A bucket with Object Lock refuses a put without a checksum. Signing takes this hash in any case.
        let has_checksum_option = self.options.keys().any(|name| is_checksum_option(name))
            || std::env::var_os("AWS_CHECKSUM_ALGORITHM").is_some();
        if url.scheme() == "s3" && !has_checksum_option {
            options.push(("checksum_algorithm", "sha256"));
        }
        options
    }
}

fn is_checksum_option(name: &str) -> bool {
    matches!(name.to_ascii_lowercase().parse(), Ok(AmazonS3ConfigKey::Checksum))
}

/// Parsers quote a part of their input, which may be a part of a credential.
fn without_quotes(message: &str) -> String {
    let is_quote = |letter| matches!(letter, '"' | '`');
    match message.find(is_quote).zip(message.rfind(is_quote)) {
        Some((first, last)) => format!("{}<hidden>{}", &message[..first], &message[last + 1..]),
        None => message.to_owned(),
    }
}

/// Leaves out the URL, which may hold a signature, and all of the answer but its code: stores echo what they were sent.
fn failed_request(error: &RetryError) -> String {
    let Some(status) = error.status() else { return with_causes(std::error::Error::source(error).unwrap_or(error)) };
    let code = error.body().and_then(|xml| xml.split_once("<Code>")?.1.split_once("</Code>"));
    match code {
        Some((code, _)) => format!("the request was answered with {status}: {code}"),
        None => format!("the request was answered with {status}"),
    }
}

/// The usual client, with roots that do not depend on the image.
#[derive(Debug)]
struct Connector(Vec<Root>);

impl HttpConnector for Connector {
    fn connect(&self, options: &ClientOptions) -> object_store::Result<HttpClient> {
        let mut options = options.clone();
        for root in &self.0 {
            options = options.with_root_certificate(Certificate::from_der(root)?);
        }
        ReqwestConnector::default().connect(&options)
    }
}
