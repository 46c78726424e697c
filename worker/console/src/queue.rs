//! Lets the pages that hold a whole period in memory run one at a time, so that several readers cannot exhaust it.

use std::{sync::Arc, time::Duration};

use axum::{
    extract::{Request, State},
    middleware::Next,
    response::Response,
};
use tokio::{sync::Mutex, time::timeout};

use crate::failure::Failure;

const MAX_WAIT: Duration = Duration::from_secs(30);

#[derive(Clone, Default)]
pub(crate) struct Queue(Arc<Mutex<()>>);

impl Queue {
    async fn run<T>(&self, max_wait: Duration, work: impl Future<Output = T>) -> Result<T, Failure> {
        let _turn = timeout(max_wait, self.0.lock()).await.map_err(|_| Failure::Busy)?;
        Ok(work.await)
    }
}

pub(crate) async fn wait(State(queue): State<Queue>, request: Request, next: Next) -> Result<Response, Failure> {
    queue.run(MAX_WAIT, next.run(request)).await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_page_does_not_run_until_the_one_before_it_is_done() {
        let queue = Queue::default();
        let second = queue.run(Duration::ZERO, async {});
        assert!(matches!(queue.run(MAX_WAIT, second).await, Ok(Err(Failure::Busy))));
        assert!(queue.run(MAX_WAIT, async {}).await.is_ok());
    }
}
