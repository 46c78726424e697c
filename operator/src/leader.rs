//! Standing by, and leading.

use std::{
    convert::Infallible,
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use anyhow::anyhow;
use tokio::{net::TcpListener, task::JoinSet};

use crate::{
    api::Cluster, cache::Cache, config::Config, control, leadership::Leadership, lease::Election, queue::Queue, status,
    stream,
};

/// Stands by and leads in turn. Returns only if a task has died, so that the pod is restarted.
pub(crate) async fn take_turns(
    election: &mut Election,
    config: Arc<Config>,
    cluster: Cluster,
    workers: TcpListener,
) -> anyhow::Error {
    let (workers, queue, metrics) = (Arc::new(workers), Queue::new(), &cluster.metrics);
    loop {
        tracing::info!("standing by");
        tokio::select! {
            () = election.win(|| metrics.ready.store(true, Ordering::Relaxed)) => {}
            never = turn_away(&workers) => match never {},
        }
        tracing::info!("leading");
        metrics.leader.set(1);
        tokio::select! {
            () = election.hold() => metrics.step_down(),
            error = lead(config.clone(), cluster.clone(), queue.clone(), workers.clone()) => return error,
        }
    }
}

/// Closes each connection, so that the worker's next one may reach the leader.
async fn turn_away(workers: &TcpListener) -> Infallible {
    loop {
        if workers.accept().await.is_err() {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }
}

async fn lead(config: Arc<Config>, cluster: Cluster, queue: Queue, workers: Arc<TcpListener>) -> anyhow::Error {
    let mut tasks = JoinSet::new();
    let cache = Cache::watch(&config, &cluster, &mut tasks);
    let prepared = async { tokio::join!(cache.synced(), control::certificates::establish(&config, &cluster)) };
    let ((), certificates) = tokio::select! {
        prepared = prepared => prepared,
        Some(Err(error)) = tasks.join_next() => return anyhow!("a watch died: {error}"),
    };
    tracing::info!("every watch has synced");
    cluster.metrics.ready.store(true, Ordering::Relaxed);

    let leadership = Arc::new(Leadership::new(config, cluster, queue, cache, certificates));
    let _end_streams = leadership.ended.clone().drop_guard();
    tasks.spawn(control::certificates::keep_renewed(leadership.clone()));
    tasks.spawn(control::validation::keep_validated(leadership.clone()));
    tasks.spawn(status::keep_written(leadership.clone()));
    tokio::select! {
        // The endpoints must be known before a status is planned or a worker is let in.
        biased;
        error = control::supervisor::run(leadership.clone()) => error,
        error = control::controller::run(leadership.clone()) => error,
        error = stream::serve(leadership.clone(), workers) => error,
        Some(Err(error)) = tasks.join_next() => anyhow!("a task died: {error}"),
    }
}
