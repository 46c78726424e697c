//! The manual's way to share the console: a real OAuth2 Proxy, with a stand-in for the identity provider.

use std::{collections::HashMap, process::Command};

use axum::{
    Router,
    routing::{get, post},
};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use jiff::Timestamp;
use rcgen::{KeyPair, PKCS_ED25519, SigningKey};
use reqwest::Response;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use url::{Url, form_urlencoded};

use crate::{Program, client, site::Site};

const MANIFEST: &str = include_str!("../../../../docs/examples/console-sso.yaml");

/// An OpenID provider that takes the code for the group of the person who signed in.
async fn provider() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let issuer = format!("http://{}", listener.local_addr().unwrap());
    let key = std::sync::Arc::new(KeyPair::generate_for(&PKCS_ED25519).unwrap());
    let answer = |value: &Value| ([("content-type", "application/json")], value.to_string());
    let discovery = answer(&json!({
        "issuer": issuer, "authorization_endpoint": format!("{issuer}/authorize"),
        "token_endpoint": format!("{issuer}/token"), "jwks_uri": format!("{issuer}/keys"),
        "id_token_signing_alg_values_supported": ["EdDSA"],
    }));
    let keys = answer(&json!({"keys": [{"kty": "OKP", "crv": "Ed25519", "x": BASE64.encode(key.public_key_raw())}]}));
    let claims = json!({
        "iss": issuer, "sub": "ana", "aud": "hookgate-console", "email": "ana@example.com", "email_verified": true,
        "exp": Timestamp::now().as_second() + 3600,
    });
    let token = move |form: String| {
        let form: HashMap<_, _> = form_urlencoded::parse(form.as_bytes()).collect();
        let mut claims = claims.clone();
        claims["groups"] = json!([form["code"]]);
        let signed = [json!({"alg": "EdDSA"}), claims].map(|part| BASE64.encode(part.to_string())).join(".");
        let token = format!("{signed}.{}", BASE64.encode(key.sign(signed.as_bytes()).unwrap()));
        std::future::ready(answer(&json!({"access_token": "none", "token_type": "Bearer", "id_token": token})))
    };
    let routes = Router::new()
        .route("/.well-known/openid-configuration", get(discovery))
        .route("/keys", get(keys))
        .route("/token", post(token));
    tokio::spawn(axum::serve(listener, routes).into_future());
    issuer
}

fn cookies(response: &Response) -> String {
    let lines = response.headers().get_all("set-cookie").iter().map(|line| line.to_str().unwrap());
    Vec::from_iter(lines.filter_map(|line| line.split(';').next())).join("; ")
}

#[tokio::test]
#[ignore = "needs oauth2-proxy"]
async fn only_the_group_gets_through_the_example_proxy() {
    let deployment: Value = serde_saphyr::from_str(MANIFEST.split("\n---\n").next().unwrap()).unwrap();
    let args = |container: usize| {
        let args = deployment["spec"]["template"]["spec"]["containers"][container]["args"].as_array().unwrap();
        Vec::from_iter(args.iter().map(|arg| arg.as_str().unwrap()))
    };
    let host = args(0).into_iter().find_map(|arg| arg.strip_prefix("--allow-host=")).unwrap();
    let (site, issuer) = (Site::on_sqlite(&[host]).await, provider().await);
    site.fill().await;
    let proxy = Program::start(|port| {
        let local = |arg: &str| {
            arg.replace("https://login.example.com", &issuer)
                .replace("http://127.0.0.1:8080", &site.url)
                .replace("0.0.0.0:4180", &format!("127.0.0.1:{port}"))
        };
        let secret = || hookgate_protocol::hex(&KeyPair::generate_for(&PKCS_ED25519).unwrap().public_key_raw()[..16]);
        let mut command = Command::new("oauth2-proxy");
        command.args(args(1).into_iter().map(local));
        command.env("OAUTH2_PROXY_CLIENT_SECRET", secret()).env("OAUTH2_PROXY_COOKIE_SECRET", secret());
        command
    });
    let proxy = proxy.await;
    let get = async |path: &str, cookies: &str| {
        client()
            .get(format!("{}{path}", proxy.url))
            .header("host", host)
            .header("cookie", cookies)
            .send()
            .await
            .unwrap()
    };

    for (group, is_let_in) in [("security", true), ("sales", false)] {
        let sent_away = get("/findings", "").await;
        let sign_in = Url::parse(sent_away.headers()["location"].to_str().unwrap()).unwrap();
        assert!(sign_in.as_str().starts_with(&format!("{issuer}/authorize")), "{sign_in}");
        let state = sign_in.query_pairs().find(|(name, _)| name == "state").unwrap().1;
        let query =
            form_urlencoded::Serializer::new(String::new()).extend_pairs([("code", group), ("state", &state)]).finish();
        let back = get(&format!("/oauth2/callback?{query}"), &cookies(&sent_away)).await;
        assert_eq!(back.status(), if is_let_in { 302 } else { 403 });
        let page = get("/findings", &cookies(&back)).await.text().await.unwrap();
        assert_eq!(page.contains("seed.sql"), is_let_in, "{page}");
    }
}
