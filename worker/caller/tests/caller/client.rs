//! One delivery at a time.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use hookgate_caller::{Caller, Delivery, FailureClass, Http, Target, Trust, frames};
use hookgate_protocol::{ID_HEADER, Verdict};
use http::Version;

use crate::new_key;
use crate::server::{Reply, Server, allow, is_signed, reply};

async fn class_of(caller: &Caller) -> FailureClass {
    caller.deliver(&Delivery::unsigned("{}")).await.unwrap_err().class
}

#[tokio::test]
async fn requests_look_like_anthropics_and_share_a_connection() {
    for (http, version) in [(Http::One, Version::HTTP_11), (Http::Two, Version::HTTP_2)] {
        let key = new_key();
        let expected = key.clone();
        let mut server = Server::start(move |request| {
            let frame: serde_json::Value = serde_json::from_slice(request.body()).unwrap();
            let headers = request.headers();
            assert_eq!(request.version(), version);
            assert_eq!(request.uri().path_and_query().unwrap(), "/hook?v=1");
            assert_eq!(headers["user-agent"], "anthropic-dlp/1");
            assert_eq!(headers["content-length"], request.body().len().to_string());
            assert_eq!(headers["x-token"], "static");
            assert_eq!(headers[ID_HEADER], frame["request_id"].as_str().unwrap());
            assert!(is_signed(request, &expected, None));
            allow()
        })
        .await;
        server.target.headers.insert("x-token", "static".parse().unwrap());
        let caller = server.caller(http);
        for size in [10, 3 << 20, 10] {
            assert_eq!(caller.send(&key, &frames::prompt(&"a".repeat(size))).await, Ok(Verdict::Allow));
        }
        assert_eq!(caller.connections_opened(), 1);
    }
}

#[tokio::test]
async fn a_request_lost_on_a_kept_connection_is_a_failure_and_is_not_sent_again() {
    for http in [Http::One, Http::Two] {
        let seen = AtomicUsize::new(0);
        let server =
            Server::start(move |_| if seen.fetch_add(1, Ordering::SeqCst) == 1 { Reply::Cut } else { allow() });
        let server = server.await;
        let caller = server.caller(http);
        let delivery = Delivery::unsigned("{}");
        assert!(caller.deliver(&delivery).await.is_ok());
        assert_eq!(class_of(&caller).await, FailureClass::Reset);
        assert!(caller.deliver(&delivery).await.is_ok());
        assert_eq!((server.requests(), caller.connects_retried()), (3, 0));
    }
}

#[tokio::test]
async fn a_refused_connect_is_tried_once_more() {
    // Bound, so that nothing else takes the port, but not listening.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let caller = Caller::new(Target::new(&format!("https://{}", socket.local_addr().unwrap())).unwrap()).unwrap();
    assert_eq!(class_of(&caller).await, FailureClass::Connect);
    assert_eq!(caller.connects_retried(), 1);
}

#[tokio::test]
async fn only_a_plain_short_200_verdict_is_a_verdict() {
    let cases: [(fn() -> Reply, _); 7] = [
        (|| reply(204, &[], ""), FailureClass::Status(204)),
        (|| reply(307, &[("location", "/hook")], ""), FailureClass::Status(307)),
        (|| reply(200, &[], "ok"), FailureClass::BadVerdict),
        (|| reply(200, &[], r#"["allow"]"#), FailureClass::BadVerdict),
        (|| reply(200, &[], r#"{"action":"redact"}"#), FailureClass::BadVerdict),
        (|| reply(200, &[("content-encoding", "gzip")], r#"{"action":"allow"}"#), FailureClass::BadVerdict),
        (|| reply(200, &[], &format!(r#"{{"action":"allow"}}{}"#, " ".repeat(200_000))), FailureClass::BadVerdict),
    ];
    for (behaviour, class) in cases {
        let server = Server::start(move |_| behaviour()).await;
        for http in [Http::One, Http::Two] {
            assert_eq!(class_of(&server.caller(http)).await, class);
        }
        assert_eq!(server.requests(), 2);
    }
}

#[tokio::test]
async fn silence_is_a_timeout() {
    let mut server = Server::start(|_| Reply::Never).await;
    server.target.timeout = Duration::from_millis(50);
    for http in [Http::One, Http::Two] {
        assert_eq!(class_of(&server.caller(http)).await, FailureClass::Timeout);
    }
}

#[tokio::test]
async fn nothing_is_sent_to_an_untrusted_server_unless_asked() {
    let mut server = Server::start(|_| allow()).await;
    server.target.trust = Trust::Public;
    let failure = server.caller(Http::One).deliver(&Delivery::unsigned("{}")).await.unwrap_err();
    assert!(failure.class == FailureClass::Tls && failure.is_bad_certificate, "{failure}");
    assert_eq!(server.requests(), 0);
    server.target.trust = Trust::Anyone;
    assert_eq!(server.caller(Http::One).deliver(&Delivery::unsigned("{}")).await, Ok(Verdict::Allow));
}

#[tokio::test]
async fn a_named_certificate_may_be_a_ca_but_must_be_current_and_for_this_host() {
    fn as_openssl_does(params: &mut rcgen::CertificateParams) {
        params.is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Unconstrained);
    }
    let mut server = Server::with_certificate(as_openssl_does, |_| allow()).await;
    assert!(server.caller(Http::One).open().await.is_ok());
    server.target.trust = Server::with_certificate(as_openssl_does, |_| allow()).await.target.trust;
    assert_eq!(class_of(&server.caller(Http::One)).await, FailureClass::Tls);

    let expired: fn(&mut _) = |params| {
        as_openssl_does(params);
        params.not_after = rcgen::date_time_ymd(2020, 1, 1);
    };
    let for_another_host: fn(&mut _) = |params| {
        as_openssl_does(params);
        params.subject_alt_names = vec![rcgen::SanType::DnsName("example.com".try_into().unwrap())];
    };
    for change in [expired, for_another_host] {
        let server = Server::with_certificate(change, |_| allow()).await;
        assert_eq!(class_of(&server.caller(Http::One)).await, FailureClass::Tls);
    }
}

#[test]
fn bad_targets_are_explained() {
    for url in ["localhost:8443", "ftp://example.com", "https://ada:pw@example.com", ""] {
        assert!(Target::new(url).unwrap_err().to_string().starts_with("not a URL such as"), "{url}");
    }
    let mut target = Target::new("https://localhost").unwrap();
    target.trust = Trust::Pem(b"no certificate".to_vec());
    assert!(Caller::new(target).err().unwrap().to_string().contains("BEGIN CERTIFICATE"));
}
