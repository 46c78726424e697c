//! What is refused before it reaches a worker is what the worker could not use.

use hookgate_policy::{Problem, check_endpoint, store_options};
use object_store::{aws::AmazonS3ConfigKey, azure::AzureConfigKey, gcp::GoogleConfigKey};
use serde_json::{Value, json};

fn problems(audit: &Value) -> Vec<String> {
    let spec = serde_json::from_value(json!({"signingSecretRef": "signing", "audit": audit})).unwrap();
    check_endpoint(&spec).iter().map(Problem::to_string).collect()
}

#[test]
fn the_known_options_are_those_that_the_stores_take() {
    let schemes = ["s3", "gs", "az"];
    let known = schemes.map(store_options);
    for name in known.iter().flatten() {
        for name in ["", "aws_", "google_", "azure_", "azure_storage_"].map(|prefix| format!("{prefix}{name}")) {
            let taken = [
                name.parse::<AmazonS3ConfigKey>().is_ok(),
                name.parse::<GoogleConfigKey>().is_ok(),
                name.parse::<AzureConfigKey>().is_ok(),
            ];
            assert_eq!(known.each_ref().map(|known| known.contains(&name)), taken, "{name} in {schemes:?}");
        }
    }
}

#[test]
fn a_wrong_archive_is_named_by_its_field() {
    for (archive, expected) in [
        (
            json!({"url": "s3://a", "options": {"aws_regoin": "x"}}),
            r#"options.aws_regoin: unknown s3:// option "aws_regoin"; did you mean "aws_region"?"#,
        ),
        (json!({"url": "gs://a", "optionsFrom": {"aws_token": "x"}}), "optionsFrom.aws_token: unknown gs://"),
        (json!({"url": "file:///a", "options": {"timeout": "1s"}}), "options.timeout: unknown file://"),
        (json!({"url": "s3://a", "options": {"aws_endpoint": "minio:9000"}}), "options.aws_endpoint: expected a URL"),
        (
            json!({"url": "az://a", "options": {"AZURE_STORAGE_USE_EMULATOR": "ja"}}),
            "options.AZURE_STORAGE_USE_EMULATOR: ",
        ),
        (json!({"url": "gs://a", "options": {"timeout": "30"}}), "options.timeout: "),
        (json!({"url": "file://relative/folder"}), "url: "),
        (json!({"url": "s3:///prefix"}), "url: "),
    ] {
        let [problem] = problems(&json!({"archive": archive})).try_into().unwrap();
        assert!(problem.starts_with(&format!("spec.audit.archive.{expected}")), "{problem}");
    }
    for archive in [
        json!({"url": "s3://a/b", "options": {"AWS_REGION": "x", "timeout": "1m", "allow_http": "True"}}),
        json!({"url": "file:///a"}),
    ] {
        assert_eq!(problems(&json!({"archive": archive})), [""; 0]);
    }
}

#[test]
fn a_ca_bundle_is_refused_wherever_no_client_could_be_made_with_it() {
    let good = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap().cert.pem();
    for (pem, is_good) in [
        (format!("\u{feff}{}", good.replace('\n', "\r\n")), true),
        (format!("# Ours\n{good}\n{good}"), true),
        (good.replace('\n', " "), false),
        (format!("{good}{}", &good[..200]), false),
        ("-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n".to_owned(), false),
        (String::new(), false),
    ] {
        let remote = json!({"url": "https://logs.example.com", "caBundle": pem});
        let archive = json!({"url": "s3://a", "caBundle": pem});
        let problems = problems(&json!({"sinks": [{"http": remote}, {"otlp": remote}], "archive": archive}));
        assert_eq!(problems.len(), if is_good { 0 } else { 3 }, "{pem}: {problems:?}");
        assert!(problems.iter().all(|problem| problem.contains(".caBundle: ")), "{problems:?}");
        assert_eq!(hookgate_http::client(Some(&pem)).is_ok_and(|client| client.build().is_ok()), is_good, "{pem}");
    }
}
