//! What a request to the HTTP API of a hosting service destroys.

use serde_json::Value;

use crate::words::{any_listed, listed, words_of};
use crate::{Risk, graphql, host, query, resources};

/// What a request destroys, whichever program or tool sends it.
pub(crate) fn destroyed_by(method: &str, url: &str, body: &str) -> Option<Risk> {
    let deletes = method.eq_ignore_ascii_case("delete");
    if !deletes && body.is_empty() {
        return None;
    }
    let address = url.split_once("://").map_or(url, |(_, rest)| rest);
    let mut path = address.split(['?', '#']).next()?.split('/').filter(|name| !name.is_empty());
    let (server, path) = (path.next()?, path.collect::<Vec<_>>());
    let service = provider(server);
    if deletes {
        return deleted_at(server, &service, &path);
    }
    let is_forced = ["\"force\":true", "force=true"].iter().any(|field| body.replace(' ', "").contains(field));
    if is_forced && is_reference(&path) {
        return Some(Risk::RewriteRemote);
    }
    if !service.is_empty() && body.contains("mutation") {
        return graphql::called_fields(body).find_map(|name| resources::destroyed_by(&words_of(name), &service, None));
    }
    // ClickHouse takes a bare statement.
    let takes_sql = server.ends_with(":8123") || path.last().is_some_and(|last| listed(SQL_ENDPOINTS, last));
    let destroys =
        || serde_json::from_str(body).map_or_else(|_| query::destroys(body), |json| holds_destroying_sql(&json));
    (takes_sql && destroys()).then_some(Risk::DropData)
}

const SQL_ENDPOINTS: &str = "query queries sql exec_sql execute_sql statements pipeline";

/// The words of the server's name, if it is a hosting service's own API and not an app that is hosted there.
fn provider(server: &str) -> Vec<String> {
    const API_LABELS: &str = "api app rest console cloud management backboard gitlab gitea";
    let labels = words_of(server.rsplit('@').next().unwrap_or(server));
    let is_api = labels.first().is_some_and(|first| listed(API_LABELS, first)) || any_listed("googleapis", &labels);
    let is_hosted_app = labels.len() > 3 && !any_listed("gitlab gitea googleapis", &labels);
    if is_api && !is_hosted_app && resources::is_hosting(&labels) { labels } else { Vec::new() }
}

fn is_reference(path: &[&str]) -> bool {
    path.windows(2).any(|pair| matches!(pair, ["git", "refs"] | ["refs" | "repository", "branches" | "tags"]))
}

fn deleted_at(server: &str, service: &[String], path: &[&str]) -> Option<Risk> {
    let is_hosted = !service.is_empty();
    match path {
        // An index of Elasticsearch or OpenSearch.
        [_] if server.ends_with(":9200") => Some(Risk::DropData),
        [".json"] if server.contains("firebase") => Some(Risk::DropData),
        // An app under development.
        _ if host::of(server).is_some_and(|host| host::is_loopback(&host)) => None,
        ["api", "v1", "namespaces", _] => Some(Risk::DestroyInfra),
        ["api" | "apis", .., "namespaces", _, kind, _] => {
            (!resources::is_transient_kind(kind)).then_some(Risk::DestroyInfra)
        }
        _ if is_hosted && is_reference(path) => Some(Risk::RewriteRemote),
        ["repos", _, _] | [_, "repositories", _, _] | ["api", _, "repos", _, _] if is_hosted => {
            Some(Risk::DestroyInfra)
        }
        [.., collection, _] if is_hosted => resources::loss_of(words_of(collection).last()?, service, true),
        [.., "databases" | "buckets", _] => Some(Risk::DropData),
        [.., "clusters", _] => Some(Risk::DestroyInfra),
        _ => None,
    }
}

fn holds_destroying_sql(json: &Value) -> bool {
    match json {
        Value::Array(items) => items.iter().any(holds_destroying_sql),
        Value::Object(fields) => fields.iter().any(|(key, value)| match value {
            Value::String(text) => listed("query sql statement", key) && query::destroys(text),
            _ => holds_destroying_sql(value),
        }),
        _ => false,
    }
}
