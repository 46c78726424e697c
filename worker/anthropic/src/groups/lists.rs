//! The two lists that both APIs have: groups, and a group's members.

use std::collections::BTreeSet;

use serde::{Deserialize, de::DeserializeOwned};

use crate::{
    Client, Error,
    client::{Api, Request},
};

const PAGE_SIZE: usize = 1000;
const MAX_PAGES: usize = 500;
const SCOPES: &str = "read:compliance_org_data and read:compliance_user_data, or else read:rbac_groups";

#[derive(Clone, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Listed {
    pub id: String,
    pub name: String,
}

#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct Member {
    user_id: String,
    email: Option<String>,
}

#[derive(Deserialize)]
struct Page<T> {
    data: Vec<T>,
    has_more: bool,
    next_page: Option<String>,
}

pub(super) async fn groups(client: &Client, api: Api) -> Result<Vec<Listed>, Error> {
    Ok(list(client, api, &[]).await?.into_iter().collect())
}

/// Each member's id and address, since it is not confirmed that a frame's actor has the same id.
pub(super) async fn members(client: &Client, api: Api, id: &str) -> Result<BTreeSet<String>, Error> {
    let members = list::<Member>(client, api, &[id, "members"]).await?;
    let both = |Member { user_id, email }| [Some(user_id), email.map(|email| email.to_lowercase())];
    Ok(members.into_iter().flat_map(both).flatten().filter(|member| !member.is_empty()).collect())
}

/// A whole list, or none of it.
async fn list<T: DeserializeOwned + Ord>(client: &Client, api: Api, rest: &[&str]) -> Result<BTreeSet<T>, Error> {
    let base = match api {
        Api::Compliance => ["v1", "compliance", "groups"],
        Api::Admin => ["v1", "organizations", "rbac_groups"],
    };
    let path = [&base[..], rest].concat();
    let mut request = Request { api, path: &path, query: vec![("limit", PAGE_SIZE.to_string())], scopes: SCOPES };
    let (mut items, mut tokens) = (BTreeSet::new(), BTreeSet::new());
    for _ in 0..MAX_PAGES {
        let page: Page<T> = client.get(&request).await?;
        if !page.data.is_empty() && page.data.iter().all(|item| items.contains(item)) {
            return Err(Error::RepeatedPage);
        }
        items.extend(page.data);
        if !page.has_more {
            return Ok(items);
        }
        let token = page.next_page.filter(|token| !token.is_empty()).ok_or(Error::EndedEarly)?;
        if !tokens.insert(token.clone()) {
            return Err(Error::RepeatedPage);
        }
        request.query.truncate(1);
        request.query.push(("page", token));
    }
    Err(Error::TooLarge("500 pages for a list"))
}
