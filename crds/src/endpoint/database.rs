//! The database that an endpoint's replicas share.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::common::{Duration, NAME};

/// A PostgreSQL database.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Database {
    /// A Token SecretRef with a postgres:// URL.
    #[schemars(length(max = 253), pattern(NAME))]
    pub url_ref: String,
    /// A Token SecretRef with the URL of a role that can only read, for the console. It gets urlRef by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(max = 253), pattern(NAME))]
    pub console_url_ref: Option<String>,
    /// PEM certificates to trust, besides the public roots. With it, the server's certificate is always checked.
    #[schemars(length(max = 65536))]
    pub ca_bundle: Option<String>,
    /// How long records are kept. At least one day.
    #[serde(default = "default_retention")]
    pub retention: Duration,
}

/// The retention of a database that names none.
pub fn default_retention() -> Duration {
    Duration::from_days(90)
}
