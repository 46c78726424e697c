//! A server's answer, and the verdict in it.

use hookgate_protocol::{MAX_VERDICT_BYTES, Verdict};
use http::header::CONTENT_ENCODING;
use http::{HeaderMap, StatusCode};

use crate::{Failure, FailureClass};

/// What a server answered.
#[derive(Clone, Debug)]
pub struct Response {
    /// The status.
    pub status: StatusCode,
    /// The headers.
    pub headers: HeaderMap,
    /// The body, cut at 64 KiB.
    pub body: Vec<u8>,
}

impl From<http::response::Parts> for Response {
    fn from(head: http::response::Parts) -> Self {
        Self { status: head.status, headers: head.headers, body: Vec::new() }
    }
}

impl Response {
    /// Adds to the body, and says whether there is room for more.
    pub(super) fn append(&mut self, data: &[u8]) -> bool {
        self.body.extend_from_slice(&data[..data.len().min(MAX_VERDICT_BYTES - self.body.len())]);
        self.body.len() < MAX_VERDICT_BYTES
    }

    /// The verdict, as Anthropic would read it.
    pub fn verdict(&self) -> Result<Verdict, Failure> {
        if self.status != StatusCode::OK {
            let reason = self.status.canonical_reason().unwrap_or("unknown status");
            return Err(FailureClass::Status(self.status.as_u16()).with(reason));
        }
        if self.headers.get(CONTENT_ENCODING).is_some_and(|encoding| encoding != "identity") {
            return Err(FailureClass::BadVerdict.with("the body is compressed"));
        }
        if self.body.len() >= MAX_VERDICT_BYTES {
            return Err(FailureClass::BadVerdict.with("the body is 64 KiB or more"));
        }
        Verdict::from_json(&self.body).ok_or_else(|| {
            FailureClass::BadVerdict.with(r#"the body is not JSON with an "action" of "allow" or "deny""#)
        })
    }
}
