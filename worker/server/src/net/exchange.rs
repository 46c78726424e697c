//! One request, from its headers until the connection has taken its reply.
//!
//! hyper drops a request's future when the caller cancels its stream or the connection is cut. A frame that has
//! arrived whole must still be judged and recorded, so the future then moves to a task of its own.

// Each request allocates and copies its whole future, so a rare path must not make that large.
#![warn(clippy::large_futures)]

use std::{
    convert::Infallible,
    pin::Pin,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    task::{Context, Poll},
};

use bytes::Bytes;
use futures::{FutureExt, future::BoxFuture};
use http::{HeaderValue, Request, Response, Version, header};
use http_body_util::Full;
use hyper::body::{Body, Frame, Incoming, SizeHint};
use tokio::runtime::Handle;
use tokio_util::task::task_tracker::TaskTrackerToken;

use super::port::{Port, Purpose};
use crate::{admin, intake, peer::Peer, reply::Reply};

/// Begins to answer a request.
pub(super) fn respond(port: Arc<Port>, peer: Arc<Peer>, request: Request<Incoming>) -> Responding {
    port.table.begin_request(&peer);
    let _in_flight = port.worker.in_flight.token();
    let exchange = Arc::new(Exchange { port, peer, is_cancelled: AtomicBool::new(false), _in_flight });
    Responding { work: Some(exchange.clone().answer(request).boxed()), exchange }
}

/// An open request. It counts against its connection for as long as it lives.
struct Exchange {
    port: Arc<Port>,
    peer: Arc<Peer>,
    is_cancelled: AtomicBool,
    _in_flight: TaskTrackerToken,
}

impl Exchange {
    async fn answer(self: Arc<Self>, request: Request<Incoming>) -> Reply {
        let worker = &self.port.worker;
        let is_http1 = request.version() < Version::HTTP_2;
        let was_trusted = self.peer.is_trusted();
        let caller_has_left = || self.is_cancelled.load(Relaxed) || self.peer.has_hung_up();
        // Routed by hand: an axum router costs about 6% on a small frame.
        let mut reply = match self.port.purpose {
            Purpose::Frames => intake::respond(worker, &self.peer, request, caller_has_left).await,
            Purpose::Admin => admin::respond(worker, request.uri().path()),
        };
        if !was_trusted && self.peer.is_trusted() {
            self.port.table.earn_patience();
        }
        if is_http1 && (self.peer.is_retired() || worker.is_draining()) {
            reply.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
        }
        reply
    }
}

impl Drop for Exchange {
    fn drop(&mut self) {
        self.port.table.end_request(&self.peer);
    }
}

/// The work on a request, which goes on in the background if this is dropped.
pub(super) struct Responding {
    /// Absent once it has finished or panicked.
    work: Option<BoxFuture<'static, Reply>>,
    exchange: Arc<Exchange>,
}

impl Future for Responding {
    type Output = Result<Response<ReplyBody>, Infallible>;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let Some(mut work) = self.work.take() else { return Poll::Pending };
        let Poll::Ready(reply) = work.poll_unpin(cx) else {
            self.work = Some(work);
            return Poll::Pending;
        };
        Poll::Ready(Ok(reply.map(|bytes| ReplyBody { bytes, _exchange: self.exchange.clone() })))
    }
}

impl Drop for Responding {
    fn drop(&mut self) {
        if let Some(work) = self.work.take()
            && let Ok(runtime) = Handle::try_current()
        {
            self.exchange.is_cancelled.store(true, Relaxed);
            runtime.spawn(work);
        }
    }
}

/// Keeps its request open until the connection has the bytes, so that the connection does not end before.
pub(super) struct ReplyBody {
    bytes: Full<Bytes>,
    _exchange: Arc<Exchange>,
}

impl Body for ReplyBody {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        Pin::new(&mut self.bytes).poll_frame(cx)
    }

    fn is_end_stream(&self) -> bool {
        self.bytes.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.bytes.size_hint()
    }
}
