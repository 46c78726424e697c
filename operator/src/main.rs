//! The Hookgate operator: turns HookEndpoints, PolicyRules, PolicyExceptions and SecretRefs into running workers.
//!
//! On the replica that holds the [`lease`], watches feed the [`cache`]. The loops in [`control`] read it, decide with
//! pure functions such as those in [`children`] and [`bundle`], and write to the API server. Each leaves its outcome
//! on the [`endpoint`], from where [`stream`] sends bundles to workers and [`status`] reports to users. Every loop
//! compares what is with what should be, so a missed event or a restart loses nothing.

mod admin;
mod anthropic;
mod api;
mod bundle;
mod cache;
mod children;
mod config;
mod control;
mod endpoint;
mod identity;
mod leader;
mod leadership;
mod lease;
mod metrics;
mod names;
mod not_ready;
mod queue;
mod signal;
mod status;
mod step;
mod stream;

use std::{process::ExitCode, sync::Arc};

use anyhow::Context as _;
use clap::Parser;
use tokio::signal::unix::{SignalKind, signal};
use tracing_subscriber::EnvFilter;

use crate::{api::Cluster, config::Config, lease::Election, metrics::Metrics};

fn main() -> ExitCode {
    let config = Config::parse();
    // Below that level, the client logs whole responses, which may be Secrets.
    let filter = EnvFilter::new(format!("{},kube_client=error,kube_runtime=error", config.log));
    let log = tracing_subscriber::fmt().json().flatten_event(true).with_span_list(false).with_target(false);
    log.with_env_filter(filter).with_writer(std::io::stderr).init();

    // Few threads: the work is light, and each thread costs a malloc arena.
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(2).max_blocking_threads(3).enable_all().build();
    let result = runtime.context("cannot start").and_then(|runtime| {
        let result = runtime.block_on(run(config));
        // A rule that is still compiling must not hold up the exit.
        runtime.shutdown_background();
        result
    });
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            tracing::error!("{error:#}");
            ExitCode::FAILURE
        }
    }
}

async fn run(config: Config) -> anyhow::Result<()> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let metrics = Arc::new(Metrics::new());
    let client = kube::Client::try_default().await.context("cannot find the cluster")?;
    let cluster = Cluster { client, metrics: metrics.clone() };
    let (admin, workers) = (admin::listen(config.admin_port).await?, admin::listen(config.sync_port).await?);
    let mut election = Election::new(cluster.clone(), &config);

    let result = tokio::select! {
        result = admin::serve(admin, metrics) => result,
        error = leader::take_turns(&mut election, Arc::new(config), cluster, workers) => Err(error),
        _ = terminate.recv() => Ok(()),
        _ = interrupt.recv() => Ok(()),
    };
    election.resign().await;
    result
}
