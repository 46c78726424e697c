//! The operator's CA and its own certificate, kept in force without a restart.

use std::{convert::Infallible, sync::Arc};

use backon::BackoffBuilder;
use jiff::Timestamp;
use k8s_openapi::{api::core::v1::Secret, apimachinery::pkg::apis::meta::v1::ObjectMeta};

use crate::{
    api::{BACKOFF, Cluster},
    config::Config,
    identity::{Certificates, Identity},
    leadership::Leadership,
    names::{MANAGED_BY_LABEL, MANAGER, label, operator_labels},
    not_ready::{NotReady, Reason},
    signal::Wake,
    step::{Step, StepResult, repeat},
};

/// Reads the CA, or makes one.
pub(crate) async fn establish(config: &Config, cluster: &Cluster) -> Certificates {
    let mut pauses = BACKOFF.build();
    loop {
        match refresh(config, cluster, None).await {
            Ok(certificates) => return certificates,
            Err(why) => tracing::warn!(reason = %why.reason, "{}", why.message),
        }
        tokio::time::sleep(pauses.next().unwrap_or_default()).await;
    }
}

pub(crate) async fn keep_renewed(leadership: Arc<Leadership>) -> Infallible {
    let wake = Wake::on([&leadership.cache.ca_secret.edited]);
    repeat(Renewal(&leadership), wake, &leadership.cluster.metrics, |_, _| {}).await
}

struct Renewal<'a>(&'a Leadership);

impl Step for Renewal<'_> {
    const NAME: &'static str = "certificates";

    async fn run(&mut self) -> StepResult {
        let Leadership { config, cluster, certificates, .. } = self.0;
        let after = Arc::new(refresh(config, cluster, Some(&self.0.certificates())).await?);
        // Only the CA's certificate goes into other objects.
        certificates.update_if(|current| std::mem::replace(current, after.clone()).authority != after.authority);
        let all =
            [("ca", &after.authority, config.ca_lifetime), ("operator", &after.operator, config.certificate_lifetime)];
        let good_for = all.map(|(name, identity, lifetime)| {
            cluster
                .metrics
                .certificate_expiry
                .get_or_create(&[("certificate", name)])
                .set(identity.expires.as_second());
            identity.good_for(Timestamp::now(), lifetime).unwrap_or_default()
        });
        Ok(good_for.into_iter().min())
    }
}

/// Renews what is due. A Secret that was deleted or damaged is put back from `known`, since every worker trusts that.
async fn refresh(config: &Config, cluster: &Cluster, known: Option<&Certificates>) -> Result<Certificates, NotReady> {
    let (key, now) = (config.ca_secret(), Timestamp::now());
    let secret: Option<Secret> = cluster.get(&key).await?;
    if secret.as_ref().is_some_and(|secret| label(&secret.metadata, MANAGED_BY_LABEL) != Some(MANAGER)) {
        let message = format!("the Secret {key} lacks the label {MANAGED_BY_LABEL}={MANAGER}; delete it or label it");
        return Err(NotReady::stalled(Reason::NameTaken, message));
    }
    let stored = secret.as_ref().and_then(Identity::from_secret);
    let authority = match stored.as_ref().or(known.map(|known| &known.authority)) {
        Some(good) if good.good_for(now, config.ca_lifetime).is_some() => good.clone(),
        old => Identity::authority(old, now, config.ca_lifetime).map_err(NotReady::internal)?,
    };
    if stored.as_ref() != Some(&authority) {
        let metadata = ObjectMeta {
            name: Some(key.name),
            namespace: Some(key.namespace),
            labels: Some(operator_labels()),
            resource_version: secret.and_then(|secret| secret.metadata.resource_version),
            ..ObjectMeta::default()
        };
        cluster.put(&authority.to_secret(metadata, &authority.certificate)).await?;
        tracing::info!(expires = %authority.expires, "stored the CA");
    }
    let lifetime = config.certificate_lifetime;
    let operator = match known {
        Some(known) if known.authority == authority && known.operator.good_for(now, lifetime).is_some() => {
            known.operator.clone()
        }
        _ => authority.issue(vec![config.host()], now, lifetime).map_err(NotReady::internal)?,
    };
    Ok(Certificates { server_config: operator.server_config().map_err(NotReady::internal)?, authority, operator })
}
