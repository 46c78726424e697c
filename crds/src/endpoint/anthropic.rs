//! How the operator reaches Anthropic's API.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::common::NAME;

/// Access to the organization's groups and activity at Anthropic.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Anthropic {
    /// A Token SecretRef with a Compliance or Admin API key. Workers never get it.
    #[schemars(length(max = 253), pattern(NAME))]
    pub api_key_ref: String,
    /// The organization's UUID, if the key's activity feed covers several.
    #[schemars(length(max = 64))]
    pub organization: Option<String>,
    /// Replaces the API's usual address, for example with that of a proxy.
    #[schemars(length(max = 2048), pattern(r"^https?://"))]
    pub url: Option<String>,
    /// PEM certificates to trust, besides the public roots.
    #[schemars(length(max = 65536))]
    pub ca_bundle: Option<String>,
}
