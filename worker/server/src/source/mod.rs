//! Where a worker's keys and rules come from.

mod files;
mod operator;
mod organization;
mod parts;

use std::sync::Arc;

pub use files::{FileOptions, Files, SecretOrigin};
use futures::{
    FutureExt,
    future::{BoxFuture, select},
};
pub use operator::Operator;
pub use organization::Organization;

use crate::worker::Worker;

/// Where a worker's keys and rules come from.
pub enum Source {
    /// The operator's stream, and the mounted bundle while that is down.
    Operator(Operator),
    /// YAML files, or the starter rules.
    Files(Box<Files>),
}

impl Source {
    /// Installs what is at hand, and returns the task that follows changes for ever.
    pub(crate) fn start(self, worker: Arc<Worker>) -> Result<BoxFuture<'static, ()>, String> {
        Ok(match self {
            Self::Operator(operator) => operator.follow(worker).boxed(),
            Self::Files(mut files) => {
                // There is no other worker to serve in its place.
                worker.allow_missing_indexes(true);
                files.install(&worker)?;
                let organization = files.directory.clone().follow(worker.clone());
                select(files.follow(worker).boxed(), organization.boxed()).map(drop).boxed()
            }
        })
    }
}
