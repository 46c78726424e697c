//! Probes and metrics.

mod gauges;

use http::{HeaderValue, StatusCode};

use crate::{
    reply::{self, Reply},
    worker::Worker,
};

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// Answers a request on the admin port.
pub(crate) fn respond(worker: &Worker, path: &str) -> Reply {
    match path {
        // The process exits if one of its tasks ends, so any answer shows that it is alive.
        "/livez" => reply::text(StatusCode::OK, "alive\n"),
        "/readyz" => readiness(worker),
        "/metrics" => match gauges::render(worker) {
            Ok(text) => reply::typed(HeaderValue::from_static(OPEN_METRICS), text.into()),
            Err(_) => reply::text(StatusCode::INTERNAL_SERVER_ERROR, "cannot write the metrics\n"),
        },
        _ => reply::text(StatusCode::NOT_FOUND, "try /livez, /readyz or /metrics\n"),
    }
}

pub(crate) fn readiness(worker: &Worker) -> Reply {
    match worker.blockers().as_slice() {
        [] => reply::text(StatusCode::OK, "ready\n"),
        blockers => reply::text(StatusCode::SERVICE_UNAVAILABLE, format!("not ready: {}\n", blockers.join(", "))),
    }
}
