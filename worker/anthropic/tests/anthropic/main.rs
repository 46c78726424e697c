//! The client, against a stand-in for Anthropic's API on loopback.
#![expect(clippy::unwrap_used, reason = "helpers of tests fail as tests do")]

mod activity;
mod groups;

use hookgate_anthropic::Client;
use hookgate_test_anthropic::StandIn;

async fn connect() -> (StandIn, Client) {
    let api = StandIn::start().await;
    let client = Client::new(Some(&api.url()), &api.key(), None).unwrap();
    (api, client)
}
