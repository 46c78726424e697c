//! DataIndex: keyed hashes of the organization's own records or documents.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{DataIndexStatus, Duration, common::NAME, parse_size};

/// Where the index is, and how workers read it.
#[derive(CustomResource, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[kube(
    group = "hookgate.dev",
    version = "v1alpha1",
    kind = "DataIndex",
    plural = "dataindexes",
    doc = "Makes a file that hookgate index built available to the rules of endpoints in the same namespace.",
    namespaced,
    shortname = "didx",
    category = "hookgate",
    status = "DataIndexStatus",
    derive = "PartialEq",
    printcolumn(name = "Rows", type_ = "integer", json_path = ".status.rows"),
    printcolumn(name = "Documents", type_ = "integer", json_path = ".status.documents"),
    printcolumn(name = "Built", type_ = "date", json_path = ".status.builtAt")
)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct DataIndexSpec {
    /// s3://bucket/name, gs://bucket/name, az://container/name, or file:///path without a cluster.
    #[schemars(length(max = 2048), pattern(r"^(s3|gs|az|file)://"))]
    pub url: String,
    /// The Token SecretRef with the key that the index was built with.
    #[schemars(length(max = 253), pattern(NAME))]
    pub key_ref: String,
    /// How often workers look for a new build.
    #[serde(default = "five_minutes")]
    pub refresh: Duration,
    /// The largest build that workers accept, such as 1Gi. Pods get room for two, the old and the new.
    #[serde(default = "default_max_size")]
    pub max_size: IntOrString,
    /// Settings of the store, such as aws_region or aws_endpoint.
    #[serde(default)]
    pub options: BTreeMap<String, String>,
    /// Settings taken from Token SecretRefs, such as aws_secret_access_key. Workload identity needs none.
    #[serde(default)]
    pub options_from: BTreeMap<String, String>,
    /// PEM certificates to trust, besides the public roots.
    #[schemars(length(max = 65536))]
    pub ca_bundle: Option<String>,
}

impl DataIndexSpec {
    /// `maxSize` in bytes, if it is a size.
    pub fn max_bytes(&self) -> Option<u64> {
        match &self.max_size {
            IntOrString::Int(bytes) => u64::try_from(*bytes).ok(),
            IntOrString::String(size) => parse_size(size),
        }
    }
}

fn five_minutes() -> Duration {
    Duration::from_secs(300)
}

fn default_max_size() -> IntOrString {
    IntOrString::String("256Mi".to_owned())
}
