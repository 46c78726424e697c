//! Following edits to files.

use hookgate_server::{Certificate, Files, SecretOrigin, Source};
use serde_json::{Value, json};

use crate::harness::{BANNED, Setup, endpoint, file_options, new_key, resource, until, word_rule};

const REFUSED: &str = r#"bundle_refused{part="rules"}"#;

fn broken_rule(name: &str) -> Value {
    resource("PolicyRule", name, json!({"match": {"content": [{"patterns": ["("]}]}}))
}

#[tokio::test(flavor = "multi_thread")]
async fn a_broken_edit_never_weakens_what_is_enforced() {
    let server = Setup::default().start();
    let main = || endpoint(json!({}));
    for (index, broken) in [
        vec![main(), broken_rule("banned")],
        vec![main(), broken_rule("renamed")],
        vec![main(), resource("PolicyRule", "banned", json!({"matsh": {}}))],
        vec![main()],
        vec![word_rule("banned", "other")],
    ]
    .iter()
    .enumerate()
    {
        server.edit(broken);
        server.until_metric(REFUSED, 1.0).await;
        assert!(server.denies(BANNED).await, "edit {index}");
        server.edit(&[main(), word_rule("banned", BANNED)]);
        server.until_metric(REFUSED, 0.0).await;
    }
    std::fs::remove_file(&server.rules_file).unwrap();
    server.until_metric(REFUSED, 1.0).await;
    assert!(server.denies(BANNED).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_good_edit_takes_effect_beside_a_broken_one() {
    let server = Setup::default().start();
    server.edit(&[endpoint(json!({})), word_rule("banned", "redwing"), broken_rule("new")]);
    until("the edit runs", async || server.denies("redwing").await).await;
    assert!(!server.denies(BANNED).await);

    server.edit(&[endpoint(json!({"mode": "Shadow"})), word_rule("renamed", "redwing")]);
    until("the settings run", async || !server.denies("redwing").await).await;
    server.until_metric("shadow_denials_total", 1.0).await;
    assert!(!server.admin("/metrics").await.1.contains("default/banned"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_file_that_is_emptied_keeps_its_rules_until_it_is_deleted() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join(format!("{name}.yaml"));
    for word in [BANNED, "redwing"] {
        std::fs::write(file(word), word_rule(word, word).to_string()).unwrap();
    }
    let (secret, key) = new_key();
    let options = file_options(vec![folder.path().into()], SecretOrigin::Given(secret));
    let source = Some(Source::Files(Box::new(Files::load(options).unwrap())));
    let server = Setup { source, ..Setup::default() }.start();
    let is_enforced = async || server.send(&key, BANNED).await.unwrap().is_deny();

    std::fs::write(file(BANNED), "").unwrap();
    server.until_metric(REFUSED, 1.0).await;
    assert!(is_enforced().await);
    std::fs::remove_file(file(BANNED)).unwrap();
    server.until_metric(REFUSED, 0.0).await;
    assert!(!is_enforced().await);
}

#[test]
fn at_the_start_every_problem_is_an_error() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("{}\n---\n{}", broken_rule("one"), broken_rule("two"))).unwrap();
    let options = file_options(vec![file.path().into()], SecretOrigin::Manifests);
    let errors = Files::load(options).err().unwrap().to_string();
    assert!(errors.contains("one") && errors.contains("two") && errors.contains("patterns[0]"), "{errors}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_renewed_certificate_is_served_and_a_mismatched_one_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (chain, key) = (folder.path().join("tls.crt"), folder.path().join("tls.key"));
    let [old, new] = [(); 2].map(|()| rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap());
    std::fs::write(&chain, format!("\u{feff}{}", old.cert.pem().replace('\n', "\r\n"))).unwrap();
    std::fs::write(&key, old.signing_key.serialize_pem()).unwrap();
    let load = || Certificate::from_files(chain.clone(), key.clone());
    let server = Setup { certificate: Some(load().unwrap()), ..Setup::default() }.start();
    let served = async || server.caller(hookgate_caller::Http::One).open().await.unwrap().certificates.remove(0);

    std::fs::write(&chain, new.cert.pem()).unwrap();
    assert!(load().unwrap_err().to_string().contains("is not the key of"));
    assert_eq!(&served().await, old.cert.der());
    std::fs::write(&key, new.signing_key.serialize_pem()).unwrap();
    until("the new certificate is served", async || &served().await == new.cert.der()).await;
    assert!(server.metric("certificate_expiry_timestamp_seconds").await > jiff::Timestamp::now().as_second() as f64);
}
