//! One request to Anthropic's API: its headers, its turn, its retries and its limits.

use std::{sync::Arc, time::Duration};

use backon::{ExponentialBuilder, Retryable};
use reqwest::{Response, header::HeaderValue};
use serde::de::DeserializeOwned;
use url::Url;

use crate::{Error, pace::Pace};

const DEFAULT_URL: &str = "https://api.anthropic.com";
const TIMEOUT: Duration = Duration::from_secs(30);
const MAX_PAGE_BYTES: usize = 16 << 20;
/// The limits are by the minute, so a longer `retry-after` is a mistake.
const MAX_PAUSE: Duration = Duration::from_secs(120);
const RETRIES: ExponentialBuilder =
    ExponentialBuilder::new().with_min_delay(Duration::from_millis(250)).with_max_times(3).with_jitter();

/// Each has a rate limit of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Api {
    Compliance,
    Admin,
}

pub(crate) struct Request<'a> {
    pub api: Api,
    pub path: &'a [&'a str],
    pub query: Vec<(&'static str, String)>,
    /// What to ask for after a 403.
    pub scopes: &'static str,
}

/// Calls Anthropic's API with one key. Clones share their half of the rate limit.
#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    url: Url,
    key: HeaderValue,
    compliance: Arc<Pace>,
    admin: Arc<Pace>,
}

impl Client {
    /// `url` replaces the default address, and `ca_bundle` adds certificates to trust. Nothing is sent yet.
    pub fn new(url: Option<&str>, key: &str, ca_bundle: Option<&str>) -> Result<Self, Error> {
        let url = Url::parse(url.unwrap_or(DEFAULT_URL)).map_err(|_| Error::Url)?;
        let has_more = url.authority().contains('@') || url.query().is_some() || url.fragment().is_some();
        if has_more || !matches!(url.scheme(), "https" | "http") {
            return Err(Error::Url);
        }
        let key = Some(key.trim()).filter(|key| !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_graphic()));
        let mut key = key.and_then(|key| HeaderValue::from_str(key).ok()).ok_or(Error::MalformedKey)?;
        key.set_sensitive(true);
        let builder = hookgate_http::client(ca_bundle).map_err(|_| Error::CaBundle)?;
        let http = builder.timeout(TIMEOUT).build().map_err(unreachable)?;
        Ok(Self { http, url, key, compliance: Arc::new(Pace::half_of(600)), admin: Arc::new(Pace::half_of(100)) })
    }

    pub(crate) async fn get<T: DeserializeOwned>(&self, request: &Request<'_>) -> Result<T, Error> {
        (|| self.attempt(request)).retry(RETRIES).when(Error::is_transient).await
    }

    async fn attempt<T: DeserializeOwned>(&self, request: &Request<'_>) -> Result<T, Error> {
        let mut url = self.url.clone();
        url.path_segments_mut().map_err(|()| Error::Url)?.pop_if_empty().extend(request.path);
        url.query_pairs_mut().extend_pairs(&request.query);
        let call = self.http.get(url).header("x-api-key", &self.key).header("anthropic-version", "2023-06-01");
        let (call, pace) = match request.api {
            Api::Compliance => (call, &self.compliance),
            Api::Admin => (call.header("anthropic-beta", "ce-user-management-2026-07-13"), &self.admin),
        };
        pace.take_turn().await;
        let response = call.send().await.map_err(unreachable)?;
        Err(match response.status().as_u16() {
            200 => return read(response).await,
            401 => Error::Unauthorized,
            403 => Error::Forbidden(request.scopes),
            404 => Error::NotFound,
            429 => {
                pace.pause(retry_after(&response));
                Error::RateLimited
            }
            status @ 500.. => Error::Server(status),
            status => Error::Refused(status),
        })
    }
}

fn retry_after(response: &Response) -> Duration {
    let seconds = response.headers().get("retry-after").and_then(|value| value.to_str().ok()?.parse().ok());
    Duration::from_secs(seconds.unwrap_or(60)).min(MAX_PAUSE)
}

async fn read<T: DeserializeOwned>(mut response: Response) -> Result<T, Error> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(unreachable)? {
        if body.len() + chunk.len() > MAX_PAGE_BYTES {
            return Err(Error::TooLarge("16 MiB for a page"));
        }
        body.extend_from_slice(&chunk);
    }
    // The parser's own message could quote the body.
    serde_json::from_slice(&body).map_err(|error| if error.is_eof() { Error::EndedEarly } else { Error::Malformed })
}

fn unreachable(error: reqwest::Error) -> Error {
    Error::Unreachable(hookgate_http::with_causes(&error.without_url()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_address_or_key_is_refused_before_anything_is_sent() {
        for url in ["127.0.0.1:1", "file:///tmp", "http://ana:opal@127.0.0.1:1", "http://127.0.0.1:1/?key=opal"] {
            assert_eq!(Client::new(Some(url), "opal", None).err(), Some(Error::Url), "{url}");
        }
        for key in ["", " \n", "op al", "opäl"] {
            assert_eq!(Client::new(Some("http://127.0.0.1:1"), key, None).err(), Some(Error::MalformedKey), "{key}");
        }
        assert!(Client::new(Some("http://127.0.0.1:1/proxy/"), "opal\r\n", None).is_ok());
    }
}
