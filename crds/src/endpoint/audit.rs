//! Where an endpoint keeps records and frames.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::common::{HEADER, NAME};

/// Where records and frames are kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Audit {
    /// Each of these gets one record per verdict.
    #[schemars(length(max = 8))]
    pub sinks: Vec<Sink>,
    /// A Token SecretRef that keys fingerprints, to share them between clusters. The endpoint's own key by default.
    #[schemars(length(max = 253), pattern(NAME))]
    pub fingerprint_key_ref: Option<String>,
    /// Keeps raw frames, matched values included.
    pub archive: Option<Archive>,
    /// Records name a person by Address (the default), or by a Pseudonym that is keyed like a fingerprint.
    #[serde(skip_serializing_if = "People::is_address")]
    pub people: People,
}

/// How records name a person.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[expect(missing_docs, reason = "documented variants would turn the schema's enum into a oneOf")]
pub enum People {
    #[default]
    Address,
    Pseudonym,
}

impl People {
    /// Whether it is the default.
    pub fn is_address(&self) -> bool {
        *self == Self::Address
    }
}

impl Default for Audit {
    fn default() -> Self {
        let stdout = Sink { stdout: Some(StdoutSink {}), http: None, otlp: None };
        Self { sinks: vec![stdout], fingerprint_key_ref: None, archive: None, people: People::Address }
    }
}

/// A destination for records.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(extend("x-kubernetes-validations" = [{
    "rule": "(has(self.stdout) ? 1 : 0) + (has(self.http) ? 1 : 0) + (has(self.otlp) ? 1 : 0) == 1",
    "message": "give exactly one of stdout, http and otlp"
}]))]
pub struct Sink {
    /// JSON lines on standard output.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stdout: Option<StdoutSink>,
    /// Batches posted to a URL.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub http: Option<HttpSink>,
    /// OpenTelemetry logs, over HTTP.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub otlp: Option<OtlpSink>,
}

/// Standard output, which has no settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct StdoutSink {}

/// Batches posted to a URL.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct HttpSink {
    /// Where batches are posted.
    #[schemars(length(max = 2048), pattern(r"^https?://"))]
    pub url: String,
    /// JsonLines (the default), or SplunkHec for Splunk's HTTP Event Collector.
    #[serde(default)]
    pub format: HttpFormat,
    /// A Token SecretRef, sent as "Authorization: Bearer" (or "Splunk").
    #[schemars(length(max = 253), pattern(NAME))]
    pub token_ref: Option<String>,
    /// Sends the token, as it is, in this header instead.
    #[schemars(length(max = 128), pattern(HEADER))]
    pub token_header: Option<String>,
    /// PEM certificates to trust, besides the public roots.
    #[schemars(length(max = 65536))]
    pub ca_bundle: Option<String>,
}

/// The form of a posted batch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[expect(missing_docs, reason = "documented variants would turn the schema's enum into a oneOf")]
pub enum HttpFormat {
    #[default]
    JsonLines,
    SplunkHec,
}

/// An OpenTelemetry collector.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct OtlpSink {
    /// Its OTLP/HTTP address. /v1/logs is added if it has no path.
    #[schemars(length(max = 2048), pattern(r"^https?://"))]
    pub url: String,
    /// A Token SecretRef, sent as "Authorization: Bearer".
    #[schemars(length(max = 253), pattern(NAME))]
    pub token_ref: Option<String>,
    /// Sends the token, as it is, in this header instead.
    #[schemars(length(max = 128), pattern(HEADER))]
    pub token_header: Option<String>,
    /// PEM certificates to trust, besides the public roots.
    #[schemars(length(max = 65536))]
    pub ca_bundle: Option<String>,
}

/// A store for raw frames.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Archive {
    /// s3://bucket/prefix, gs://bucket/prefix, az://container/prefix or file:///folder.
    #[schemars(length(max = 2048), pattern(r"^(s3|gs|az|file)://"))]
    pub url: String,
    /// Matched keeps frames that a rule matched. All keeps every one.
    #[serde(default)]
    pub frames: ArchivedFrames,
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

/// Which frames are archived.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[expect(missing_docs, reason = "documented variants would turn the schema's enum into a oneOf")]
pub enum ArchivedFrames {
    #[default]
    Matched,
    All,
}
