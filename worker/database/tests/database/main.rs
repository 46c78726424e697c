//! The database, on SQLite and on a real PostgreSQL.
#![expect(clippy::unwrap_used, reason = "helpers of tests fail as tests do")]

mod asking;
mod connecting;
mod conversations;
mod erasing;
mod storing;

use hookgate_database::Address;
use hookgate_test_postgres::Postgres;
use serde_json::json;

/// Makes two tests of each function that takes an [`Address`]. The one on PostgreSQL runs in the tier `tools`.
macro_rules! on_both {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            #[tokio::test]
            async fn sqlite() {
                let folder = tempfile::tempdir().unwrap();
                super::$test(hookgate_database::Address::Sqlite(folder.path().join("new/hookgate.db"))).await;
            }

            #[tokio::test]
            #[ignore = "needs PostgreSQL"]
            async fn postgres() {
                let server = hookgate_test_postgres::Postgres::new();
                super::$test(crate::address(&server)).await;
            }
        }
    )*};
}
use on_both;

fn address(server: &Postgres) -> Address {
    Address::Postgres { url: server.url(), ca_bundle: Some(server.certificate.clone()) }
}

/// A denial's record.
fn record(endpoint: &str, reference: &str, time: &str, email: &str) -> String {
    let record = json!({
        "kind": "hookgate.verdict", "version": 1, "time": time, "request_id": reference, "reference_id": reference,
        "verdict": "deny", "shadow_verdict": "deny", "email": email, "endpoint": endpoint, "worker": "w",
        "authentication": "signature", "policy_digest": "", "body_bytes": 1, "messages": 1,
        "uninspected_attachments": 0, "duration_us": 1,
    });
    record.to_string()
}
