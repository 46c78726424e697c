//! Finding out which pod calls. Nothing that it says about itself counts, only its token.

use std::sync::Arc;

use hookgate_sync::TOKEN_AUDIENCE;
use k8s_openapi::api::authentication::v1::{TokenReview, TokenReviewSpec, TokenReviewStatus};
use kube::{Api, api::PostParams};
use tonic::Status;

use crate::{
    api::{ApiError, Cluster, call},
    children::ChildKind,
    endpoint::Endpoint,
    leadership::Leadership,
    names::Key,
};

pub(super) struct Caller {
    pub endpoint: Arc<Endpoint>,
    pub pod_name: String,
    pub pod_uid: String,
}

/// What the API server vouches for.
#[derive(Debug, PartialEq)]
struct Claims {
    account: Key,
    account_uid: String,
    pod_name: String,
    pod_uid: String,
}

pub(super) async fn caller(leadership: &Leadership, token: Option<&str>) -> Result<Caller, Status> {
    let token = token.map(str::trim).filter(|token| !token.is_empty());
    let token = token.ok_or_else(|| Status::unauthenticated("there is no bearer token"))?;
    let review = review(&leadership.cluster, token).await.map_err(|error| {
        tracing::warn!("{error}");
        Status::unavailable("the token could not be reviewed")
    })?;
    let Claims { account, account_uid, pod_name, pod_uid } = review.status.and_then(claims).ok_or_else(|| {
        Status::unauthenticated(format!("the token is not a pod's, for the audience {TOKEN_AUDIENCE}"))
    })?;

    // An endpoint's service account has its name, but an account of that name may be someone else's.
    let cache = &leadership.cache;
    let endpoint = leadership.endpoint(&account).filter(|endpoint| {
        let own_account = cache.child(&endpoint.owner, ChildKind::SERVICE_ACCOUNT, &account.name);
        own_account.is_some_and(|own| own.metadata.uid.as_ref() == Some(&account_uid))
            && cache.pods_of(&account).iter().any(|pod| pod.uid() == pod_uid)
    });
    let endpoint = endpoint
        .ok_or_else(|| Status::permission_denied("the pod is no worker of an endpoint that this operator runs"))?;
    Ok(Caller { endpoint, pod_name, pod_uid })
}

async fn review(cluster: &Cluster, token: &str) -> Result<TokenReview, ApiError> {
    let spec = TokenReviewSpec { token: token.to_owned().into(), audiences: Some(vec![TOKEN_AUDIENCE.to_owned()]) };
    let (api, review) = (Api::all(cluster.client.clone()), TokenReview { spec, ..TokenReview::default() });
    call("review a token".to_owned(), api.create(&PostParams::default(), &review)).await
}

fn claims(review: TokenReviewStatus) -> Option<Claims> {
    // An authenticator that knows nothing of audiences would vouch for a token meant for anyone.
    let is_for_us = review.audiences?.iter().any(|audience| audience == TOKEN_AUDIENCE);
    let user = review.user.filter(|_| review.authenticated == Some(true) && is_for_us)?;
    let (namespace, name) = user.username.as_ref()?.strip_prefix("system:serviceaccount:")?.split_once(':')?;
    let extra = |name| user.extra.as_ref()?.get(&format!("authentication.kubernetes.io/{name}"))?.first().cloned();
    Some(Claims {
        account: Key::new(namespace, name),
        pod_name: extra("pod-name")?,
        pod_uid: extra("pod-uid")?,
        account_uid: user.uid?,
    })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn only_a_pods_token_for_our_audience_counts() {
        let extra =
            json!({"authentication.kubernetes.io/pod-name": ["main-1"], "authentication.kubernetes.io/pod-uid": ["p"]});
        let user = json!({"username": "system:serviceaccount:hooks:main", "uid": "a", "extra": extra});
        let good = json!({"authenticated": true, "audiences": [TOKEN_AUDIENCE], "user": user});
        let read = |review: Value| claims(serde_json::from_value(review).unwrap());
        assert_eq!(read(good.clone()).unwrap().account, Key::new("hooks", "main"));
        for (field, value) in [
            ("/authenticated", json!(false)),
            ("/audiences", json!(["https://kubernetes.default.svc"])),
            ("/audiences", Value::Null),
            ("/user/username", json!("hooks:main")),
            ("/user/extra", json!({})),
        ] {
            let mut review = good.clone();
            *review.pointer_mut(field).unwrap() = value;
            assert_eq!(read(review), None, "{field}");
        }
    }
}
