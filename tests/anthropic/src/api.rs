//! The answers.

use std::{sync::Arc, time::Instant};

use axum::{
    extract,
    http::{HeaderMap, StatusCode, Uri},
    response::{IntoResponse, Response},
};
use jiff::Timestamp;
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::{Fault, State};

/// A page, or the status of an error.
type Page = Result<Value, u16>;

struct Query(Vec<(String, String)>);

impl Query {
    fn all(&self, name: &str) -> Vec<&str> {
        self.0.iter().filter(|(key, _)| key == name).map(|(_, value)| value.as_str()).collect()
    }

    fn one(&self, name: &str) -> Option<&str> {
        self.all(name).pop()
    }

    fn limit(&self, default: usize, most: usize) -> Result<usize, u16> {
        let limit = self.one("limit").map_or(Some(default), |limit| limit.parse().ok());
        limit.filter(|limit| (1..=most).contains(limit)).ok_or(400)
    }
}

pub(crate) async fn answer(state: extract::State<Arc<Mutex<State>>>, uri: Uri, headers: HeaderMap) -> Response {
    let (response, latency) = {
        let mut state = state.lock();
        (state.respond(&uri, &headers), state.latency)
    };
    tokio::time::sleep(latency).await;
    response
}

impl State {
    fn respond(&mut self, uri: &Uri, headers: &HeaderMap) -> Response {
        self.requests.push((Instant::now(), uri.to_string()));
        let due = self.fault.as_mut().filter(|(path, _, times)| *times > 0 && uri.to_string().contains(path.as_str()));
        let fault = due.map(|(_, fault, times)| {
            *times -= 1;
            *fault
        });
        let mut query = Query(url::form_urlencoded::parse(uri.query().unwrap_or("").as_bytes()).into_owned().collect());
        query.0.retain(|(name, _)| fault != Some(Fault::RepeatPage) || name != "page" && name != "after_id");
        match (self.page(uri.path(), &query, headers), fault) {
            (_, Some(Fault::Status(status))) | (Err(status), _) => error(status, headers),
            (Ok(mut page), Some(Fault::NoCursor)) => {
                (page["has_more"], page["next_page"], page["last_id"]) = (true.into(), Value::Null, Value::Null);
                page.to_string().into_response()
            }
            (Ok(page), Some(Fault::CutBody)) => {
                let body = page.to_string().into_bytes();
                body[..body.len() / 2].to_vec().into_response()
            }
            (_, Some(Fault::Html)) => "<html>Please sign in</html>".into_response(),
            (Ok(page), None | Some(Fault::RepeatPage)) => page.to_string().into_response(),
        }
    }

    fn page(&self, path: &str, query: &Query, headers: &HeaderMap) -> Page {
        let has = |name, value: &str| headers.get(name).is_some_and(|given| given == value);
        if !has("x-api-key", &self.key) {
            return Err(401);
        }
        let is_admin = path.starts_with("/v1/organizations/");
        if is_admin && !has("anthropic-beta", "ce-user-management-2026-07-13") {
            return Err(404);
        }
        let recent = self.requests.iter().rev().take_while(|(at, _)| at.elapsed().as_secs() < 60);
        let used = recent.filter(|(_, path)| path.starts_with("/v1/organizations/") == is_admin).count();
        if used > if is_admin { 100 } else { 600 } {
            return Err(429);
        }
        let (scope, page) = match path.split('/').skip(1).collect::<Vec<_>>()[..] {
            ["v1", "compliance", "activities"] => ("read:compliance_activities", self.feed(query)),
            ["v1", "compliance", "groups"] => ("read:compliance_org_data", self.list_groups(query)),
            ["v1", "compliance", "groups", id, "members"] => ("read:compliance_user_data", self.members(id, query)),
            ["v1", "organizations", "rbac_groups"] => ("read:rbac_groups", self.list_groups(query)),
            ["v1", "organizations", "rbac_groups", id, "members"] => ("read:rbac_groups", self.members(id, query)),
            _ => return Err(404),
        };
        if self.scopes.as_ref().is_none_or(|scopes| scopes.iter().any(|it| it == scope)) { page } else { Err(403) }
    }

    fn list_groups(&self, query: &Query) -> Page {
        by_token(self.groups.iter(), query, |(id, (name, _))| json!({"id": id, "name": name, "source_type": "scim"}))
    }

    fn members(&self, id: &str, query: &Query) -> Page {
        let (_, emails) = self.groups.get(id).ok_or(404_u16)?;
        by_token(emails.iter(), query, |email| {
            let name = email.split('@').next().unwrap_or_default().to_lowercase();
            json!({"user_id": format!("user_{name}"), "email": email, "created_at": null})
        })
    }

    fn feed(&self, query: &Query) -> Page {
        let since = query.one("created_at.gte").map(str::parse::<Timestamp>).transpose().map_err(|_| 400_u16)?;
        let (kinds, organizations) = (query.all("activity_types[]"), query.all("organization_ids[]"));
        let is_among = |value: &Value, wanted: &[&str]| wanted.is_empty() || wanted.iter().any(|it| value == it);
        let mut found = self.activities.iter().rev().filter(|(time, _)| Some(*time) >= since).map(|(_, it)| it);
        if let Some(cursor) = query.one("after_id") {
            found.find(|activity| activity["id"] == cursor).ok_or(400_u16)?;
        }
        let mut found =
            found.filter(|it| is_among(&it["type"], &kinds) && is_among(&it["organization_uuid"], &organizations));
        let data: Vec<_> = found.by_ref().take(query.limit(100, 5000)?).collect();
        let (first, last) = (data.first().map(|it| &it["id"]), data.last().map(|it| &it["id"]));
        Ok(json!({"data": data, "has_more": found.next().is_some(), "first_id": first, "last_id": last}))
    }
}

fn by_token<T>(items: impl ExactSizeIterator<Item = T>, query: &Query, render: impl Fn(T) -> Value) -> Page {
    let start = query.one("page").map_or(Some(0), |token| token.strip_prefix("at+/=")?.parse().ok()).ok_or(400_u16)?;
    let limit = query.limit(20, 1000)?;
    let next = (start + limit < items.len()).then(|| format!("at+/={}", start + limit));
    let data: Vec<_> = items.skip(start).take(limit).map(render).collect();
    Ok(json!({"data": data, "has_more": next.is_some(), "next_page": next}))
}

/// It quotes the key, so that a test notices a client that repeats an error's body.
fn error(status: u16, headers: &HeaderMap) -> Response {
    let kind = match status {
        401 => "authentication_error",
        403 => "permission_error",
        404 => "not_found_error",
        429 => "rate_limit_error",
        500.. => "api_error",
        _ => "invalid_request_error",
    };
    let key = headers.get("x-api-key").and_then(|key| key.to_str().ok()).unwrap_or_default();
    let body = json!({"type": "error", "error": {"type": kind, "message": format!("for {key}")}}).to_string();
    let pause = (status == 429).then_some([("retry-after", "1")]);
    (StatusCode::from_u16(status).unwrap_or(StatusCode::BAD_REQUEST), pause, body).into_response()
}
