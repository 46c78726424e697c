//! Where a worker connects to: sinks, the archive and data indexes. A mistake that is not caught here would show only
//! in the worker's log.

use std::collections::BTreeMap;

use hookgate_crds::{Audit, DataIndexSpec, Duration};
use url::Url;

use crate::{
    Problem,
    problem::unknown,
    remote::{check_ca_bundle, check_url},
};

const MIN_REFRESH: Duration = Duration::from_secs(1);
const MAX_INDEX_BYTES: u64 = 64 << 30;

/// The options of every store, which `object_store` takes with or without the store's prefix.
const CLIENT_OPTIONS: &str = "allow_http allow_invalid_certificates connect_timeout default_content_type \
    disable_system_certificates http1_only http2_keep_alive_interval http2_keep_alive_timeout \
    http2_keep_alive_while_idle http2_max_frame_size http2_only pool_idle_timeout pool_max_idle_per_host \
    proxy_ca_certificate proxy_excludes proxy_url randomize_addresses read_timeout timeout user_agent";

/// Options by the kind of their value, without the store's prefix.
const SWITCHES: &str = "allow_http allow_invalid_certificates disable_bulk_delete disable_system_certificates \
    disable_tagging http1_only http2_keep_alive_while_idle http2_only imdsv1_fallback randomize_addresses s3_express \
    skip_signature sse_bucket_key_enabled unsigned_payload use_azure_cli use_dualstack_endpoint use_emulator \
    use_fabric_endpoint virtual_hosted_style_request";
const TIMES: &str = "connect_timeout http2_keep_alive_interval http2_keep_alive_timeout pool_idle_timeout read_timeout \
    timeout";
const URLS: &str = "base_url endpoint endpoint_url endpoint_url_s3 endpoint_url_sts";

/// One kind of bucket, and the names of its own options.
struct Store {
    scheme: &'static str,
    prefix: &'static str,
    with_or_without_prefix: &'static str,
    as_written: &'static str,
}

const STORES: [Store; 3] = [
    Store {
        scheme: "s3",
        prefix: "aws_",
        with_or_without_prefix: "access_key_id bucket bucket_name checksum_algorithm conditional_put \
            container_authorization_token_file container_credentials_full_uri container_credentials_relative_uri \
            copy_if_not_exists default_region disable_bulk_delete disable_tagging endpoint endpoint_url \
            endpoint_url_sts imdsv1_fallback metadata_endpoint region request_payer role_arn role_session_name \
            s3_express secret_access_key server_side_encryption session_token skip_signature sse_bucket_key_enabled \
            sse_customer_key_base64 sse_kms_key_id token unsigned_payload use_dualstack_endpoint \
            virtual_hosted_style_request web_identity_token_file",
        as_written: "aws_endpoint_url_s3",
    },
    Store {
        scheme: "gs",
        prefix: "google_",
        with_or_without_prefix: "application_credentials base_url bearer_token bucket bucket_name disable_bulk_delete \
            service_account service_account_key service_account_path skip_signature",
        as_written: "",
    },
    Store {
        scheme: "az",
        prefix: "azure_",
        with_or_without_prefix: "authority_host authority_id client_id client_secret container_name credential_type \
            disable_tagging endpoint fabric_cluster_identifier fabric_session_token fabric_token_service_url \
            fabric_workload_host federated_token_file identity_endpoint msi_endpoint msi_resource_id object_id \
            skip_signature tenant_id use_azure_cli use_fabric_endpoint",
        as_written: "access_key account_key account_name bearer_token encryption_key master_key sas_key sas_token token \
            use_emulator azure_storage_access_key azure_storage_account_key azure_storage_account_name \
            azure_storage_authority_host azure_storage_authority_id azure_storage_client_id \
            azure_storage_client_secret azure_storage_encryption_key azure_storage_endpoint azure_storage_master_key \
            azure_storage_sas_key azure_storage_sas_token azure_storage_tenant_id azure_storage_token \
            azure_storage_use_emulator",
    },
];

/// The options that the archive or a DataIndex takes for a URL with this scheme. A folder takes none.
pub fn store_options(scheme: &str) -> Vec<String> {
    let Some(store) = STORES.iter().find(|store| store.scheme == scheme) else { return Vec::new() };
    let either = [store.with_or_without_prefix, CLIENT_OPTIONS].into_iter().flat_map(str::split_whitespace);
    let either = either.flat_map(|name| [format!("{}{name}", store.prefix), name.to_owned()]);
    either.chain(store.as_written.split_whitespace().map(String::from)).collect()
}

pub(super) fn check_audit(audit: &Audit) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (index, sink) in audit.sinks.iter().enumerate() {
        let http = sink.http.iter().map(|http| ("http", &http.url, &http.ca_bundle));
        for (kind, url, ca_bundle) in http.chain(sink.otlp.iter().map(|otlp| ("otlp", &otlp.url, &otlp.ca_bundle))) {
            for (field, result) in [("url", check_url(url)), ("caBundle", check_ca_bundle(ca_bundle.as_deref()))] {
                let field = format!("spec.audit.sinks[{index}].{kind}.{field}");
                problems.extend(result.err().map(|message| Problem::new(field, message)));
            }
        }
    }
    if let Some(it) = &audit.archive {
        problems.extend(check_store("spec.audit.archive", &it.url, &it.options, &it.options_from, &it.ca_bundle));
    }
    problems
}

/// Everything that is wrong with the spec, Secrets apart.
pub fn check_index(spec: &DataIndexSpec) -> Vec<Problem> {
    let mut problems = check_store("spec", &spec.url, &spec.options, &spec.options_from, &spec.ca_bundle);
    if spec.refresh < MIN_REFRESH {
        problems.push(Problem::new("spec.refresh", format!("must be at least {MIN_REFRESH}")));
    }
    if spec.max_bytes().is_none_or(|bytes| !(1 << 10..=MAX_INDEX_BYTES).contains(&bytes)) {
        problems.push(Problem::new("spec.maxSize", "expected a size from 1Ki to 64Gi, such as 256Mi"));
    }
    problems
}

fn check_store(
    parent: &str,
    url: &str,
    options: &BTreeMap<String, String>,
    options_from: &BTreeMap<String, String>,
    ca_bundle: &Option<String>,
) -> Vec<Problem> {
    let problem = |field: &str, message: &str| Problem::new(format!("{parent}.{field}"), message);
    let mut problems =
        Vec::from_iter(check_ca_bundle(ca_bundle.as_deref()).err().map(|message| problem("caBundle", message)));
    let is_whole = |url: &Url| url.has_host() != (url.scheme() == "file") && url.password().is_none();
    let Some(url) = Url::parse(url).ok().filter(is_whole) else {
        problems.push(problem("url", "expected a URL such as s3://bucket/prefix or file:///folder"));
        return problems;
    };
    let known = store_options(url.scheme());
    for (field, options) in [("options", options), ("optionsFrom", options_from)] {
        for name in options.keys().filter(|name| !known.contains(&name.to_ascii_lowercase())) {
            let message = unknown(&format!("{}:// option", url.scheme()), name, known.iter().map(String::as_str));
            problems.push(problem(&format!("{field}.{name}"), &message));
        }
    }
    for (name, value) in options.iter().filter(|(name, _)| known.contains(&name.to_ascii_lowercase())) {
        let checked = check_option(&name.to_ascii_lowercase(), value);
        problems.extend(checked.err().map(|message| problem(&format!("options.{name}"), message)));
    }
    problems
}

fn check_option(name: &str, value: &str) -> Result<(), &'static str> {
    let prefixes = ["aws_", "google_", "azure_storage_", "azure_"];
    let name = prefixes.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
    let is_among = |names: &str| names.split_whitespace().any(|listed| listed == name);
    if is_among(SWITCHES) {
        value.to_ascii_lowercase().parse::<bool>().map(drop).map_err(|_| r#"expected "true" or "false""#)
    } else if is_among(TIMES) {
        Duration::try_from(value.to_owned()).map(drop)
    } else if is_among(URLS) {
        check_url(value)
    } else {
        Ok(())
    }
}
