//! One request to an external server. Its errors repeat neither the frame nor the reply.

use std::time::Duration;

use bytes::Bytes;
use hookgate_http::with_causes;
use hookgate_policy::Question;
use hookgate_protocol::{ID_HEADER, MAX_VERDICT_BYTES, SIGNATURE_HEADER, TIMESTAMP_HEADER, Verdict};
use http::{StatusCode, header};
use jiff::Timestamp;
use reqwest::Client;
use tokio::task::spawn_blocking;

use super::route::{self, Route};
use crate::limits::SMALL_FRAME_BYTES;

/// The frame that a question is about.
pub(crate) struct Forward<'a> {
    pub(crate) id: &'a str,
    pub(crate) body: &'a Bytes,
    pub(crate) route: &'a Route,
    /// The endpoint's whole deadline.
    pub(crate) deadline: Duration,
}

/// Built off the connection threads, since it reads the system's roots.
pub(super) async fn client(ca_bundle: Option<String>) -> Result<Client, String> {
    let build = move || {
        let builder = hookgate_http::client(ca_bundle.as_deref()).map_err(|error| error.to_string())?;
        builder.build().map_err(describe)
    };
    spawn_blocking(build).await.map_err(|error| error.to_string())?
}

/// Posts the raw frame under its own id, signed with that server's key.
pub(super) async fn post(
    client: &Client,
    question: &Question,
    forward: &Forward<'_>,
    via: &str,
) -> Result<Verdict, String> {
    let now = Timestamp::now().as_second();
    let signature = if forward.body.len() <= SMALL_FRAME_BYTES {
        question.key.sign(forward.id, now, forward.body)
    } else {
        let (key, id, body) = (question.key.clone(), forward.id.to_owned(), forward.body.clone());
        spawn_blocking(move || key.sign(&id, now, &body)).await.map_err(|error| error.to_string())?
    };
    let send = || {
        let request = client.post(&question.url).header(header::CONTENT_TYPE, "application/json");
        let signed =
            request.header(ID_HEADER, forward.id).header(TIMESTAMP_HEADER, now).header(SIGNATURE_HEADER, &signature);
        signed.header(&route::HEADER, via).body(forward.body.clone()).send()
    };
    // A kept-alive connection may have been closed just as we used it. The id makes a second try harmless.
    let mut response = match send().await {
        Ok(response) => response,
        Err(_) => send().await.map_err(describe)?,
    };
    if response.status() != StatusCode::OK {
        return Err(format!("status {}", response.status()));
    }
    let mut reply = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(describe)? {
        reply.extend_from_slice(&chunk);
        if reply.len() >= MAX_VERDICT_BYTES {
            return Err("the reply is 64 KiB or more".to_owned());
        }
    }
    Verdict::from_json(&reply).ok_or_else(|| "the reply is not a verdict".to_owned())
}

fn describe(error: reqwest::Error) -> String {
    with_causes(&error.without_url())
}
