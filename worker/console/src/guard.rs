//! Keeps other web sites away from the console.
//!
//! A page elsewhere can point its own name at 127.0.0.1 and then read whatever answers there. Its requests still carry
//! that name in `Host`, which is how they are told from the user's.

use std::{net::IpAddr, sync::Arc};

use axum::{
    extract::{Request, State},
    http::{HeaderValue, StatusCode, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Response},
};

use crate::server::Console;

const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "no-referrer"),
    ("cache-control", "no-store"),
];

pub(crate) async fn check(State(console): State<Arc<Console>>, request: Request, next: Next) -> Response {
    let host = request.headers().get(header::HOST).and_then(|host| host.to_str().ok());
    let mut response = if host.is_some_and(|host| is_allowed(host, &console.options.hosts)) {
        next.run(request).await
    } else {
        let advice = "The console answers only as localhost. Behind a proxy, give its name with --allow-host.\n";
        (StatusCode::MISDIRECTED_REQUEST, advice).into_response()
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// Any port will do, since `kubectl port-forward` may use another one than the pod.
fn is_allowed(host: &str, others: &[String]) -> bool {
    let Some(authority) = host.parse::<Authority>().ok().filter(|_| !host.contains('@')) else { return false };
    let name = authority.host();
    name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
        || others.iter().map(String::as_str).chain(["localhost"]).any(|other| other.eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_and_the_given_names_are_allowed() {
        let others = ["console.example.test".to_owned()];
        for host in ["localhost", "LocalHost:9000", "127.0.0.1:8080", "[::1]:8080", "Console.example.test:443"] {
            assert!(is_allowed(host, &others), "{host}");
        }
        for host in
            ["", "other.test", "localhost.other.test", "127.0.0.1.other.test", "other.test@localhost", "0.0.0.0"]
        {
            assert!(!is_allowed(host, &others), "{host}");
        }
    }
}
