//! What every subcommand runs on, and ends with.

use tokio::signal::unix::{SignalKind, signal};

/// How a command ended, when it could do its job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    /// Nothing to report.
    Fine = 0,
    /// Findings, a denial or a failed check.
    Findings = 1,
}

/// Runs the asynchronous part of a command, and abandons the tasks that it leaves behind.
pub(crate) fn block_on<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    let runtime = tokio::runtime::Runtime::new()?;
    let result = runtime.block_on(work);
    runtime.shutdown_background();
    result
}

/// Listens from now on for Ctrl-C, and for the signal with which a CI job or a pod is ended.
pub(crate) fn interruption() -> std::io::Result<impl Future<Output = ()>> {
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}
