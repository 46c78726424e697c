//! From a request to an authentic frame: cheap refusals, then the body and its MAC.

use std::{sync::Arc, time::Instant};

use hookgate_protocol::{ID_HEADER, MAX_BODY_BYTES, SIGNATURE_HEADER, SIMULATED_ID_PREFIX, Stamp, TIMESTAMP_HEADER};
use http::{HeaderName, HeaderValue, Method, Request};
use hyper::body::{Body as _, Incoming};
use jiff::Timestamp;

use crate::{
    admin,
    external::Route,
    frame::AuthenticFrame,
    judge,
    keyring::Proof,
    peer::Peer,
    refusal::Refusal,
    reply::{self, Reply},
    upload::Upload,
    worker::Worker,
};

static STAMP_HEADERS: [HeaderName; 3] = [
    HeaderName::from_static(ID_HEADER),
    HeaderName::from_static(TIMESTAMP_HEADER),
    HeaderName::from_static(SIGNATURE_HEADER),
];

/// Answers a request on the serving port.
pub(crate) async fn respond(
    worker: &Arc<Worker>,
    peer: &Peer,
    request: Request<Incoming>,
    caller_has_left: impl Fn() -> bool,
) -> Reply {
    if matches!(*request.method(), Method::GET | Method::HEAD) && request.uri().path() == "/" {
        return admin::readiness(worker);
    }
    match authenticate(worker, peer, request).await {
        Ok(frame) => {
            peer.trust();
            let verdict = judge::decide(worker, frame).await;
            if caller_has_left() {
                worker.metrics.abandoned.inc();
            }
            reply::verdict(&verdict)
        }
        Err(refusal) => {
            worker.metrics.refused(refusal, peer.address);
            if refusal.leaves_body_unread() {
                peer.retire();
            }
            refusal.reply()
        }
    }
}

async fn authenticate(worker: &Worker, peer: &Peer, request: Request<Incoming>) -> Result<AuthenticFrame, Refusal> {
    let (started, time) = (Instant::now(), Timestamp::now());
    // The port does not open without both.
    let (keyring, rules) = worker.keyring().zip(worker.rules()).ok_or(Refusal::NoKey)?;
    let headers = request.headers();
    if !keyring.sources.admit(peer.address, headers) {
        return Err(Refusal::Source);
    }
    if request.method() != Method::POST {
        return Err(Refusal::Method);
    }
    if request.body().size_hint().lower() > MAX_BODY_BYTES as u64 {
        return Err(Refusal::TooLarge);
    }
    let [id, timestamp, signature] = STAMP_HEADERS.each_ref().map(|name| headers.get(name).map(HeaderValue::as_bytes));
    let stamp = Stamp::read(id, timestamp, signature, time.as_second())?;
    let mut check = keyring.begin(&stamp, time).ok_or(Refusal::NoKey)?;
    let token = keyring.token_admits(headers, time).then_some(Proof::RotationToken);
    let route = Route::of(headers);

    let upload = Upload::new(request.into_body(), peer, &worker.budget, started + worker.limits.body_timeout);
    let (body, size) = upload.read(&mut check, keyring.part.settings.deadline.0 / 2).await?;
    let proof = check.finish(body.as_ref().map(|body| &body.bytes[..])).await.or(token).ok_or(Refusal::Signature)?;
    // Our own tools sign with whatever was pasted, so their frames do not show that Anthropic uses this key.
    if proof == Proof::CurrentKey && !stamp.id().starts_with(SIMULATED_ID_PREFIX) {
        worker.current_key_verified(&keyring, time);
    }
    Ok(AuthenticFrame { stamp, proof, route, time, started, size, body, keyring, rules })
}
