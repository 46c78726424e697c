//! Runs the Shadow rules once the verdict is known. They have threads and time of their own.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    time::{Duration, Instant},
};

use hookgate_policy::{Cause, Judgement, Memory, ShadowRound};

use crate::{database::Wait, frame::AuthenticFrame, limits::GRACE, worker::Worker};

/// Runs the round here and now, unless it is slow or turns out to need the database. Says whether it is done.
pub(crate) fn run_if_quick(
    worker: &Worker,
    frame: &AuthenticFrame,
    round: &ShadowRound,
    judgement: &mut Judgement,
) -> bool {
    if !round.is_quick() {
        return false;
    }
    let before = round.may_need_memory().then(|| judgement.clone());
    run_here(worker, frame, round, judgement, None, Instant::now() + GRACE);
    let Some(before) = before.filter(|_| judgement.needs_memory.is_some()) else { return true };
    *judgement = before;
    false
}

/// Runs the round within `time`, and once more with the conversation's memory if it needs that.
pub(crate) async fn run(
    worker: &Arc<Worker>,
    frame: &Arc<AuthenticFrame>,
    round: ShadowRound,
    judgement: &mut Judgement,
    time: Duration,
) {
    let deadline = Instant::now() + time;
    let round = Arc::new(round);
    let judging = async {
        let whole = run_on_pool(worker, frame, &round, judgement, None, deadline).await?;
        let Some(conversation) = whole.needs_memory else { return Ok(whole) };
        let mut wait = Wait { calls: &worker.shadow_calls, left: time / 2, deadline };
        let Some(memory) = worker.conversations.recall(&worker.recorder, conversation, &mut wait).await else {
            return Ok(whole);
        };
        run_on_pool(worker, frame, &round, judgement, Some(memory), deadline).await
    };
    match judging.await {
        Ok(whole) => *judgement = whole,
        Err(cause) => round.skip(judgement, cause, frame.settings()),
    }
}

/// It never takes the room for bodies that other frames need.
async fn run_on_pool(
    worker: &Arc<Worker>,
    frame: &Arc<AuthenticFrame>,
    round: &Arc<ShadowRound>,
    judgement: &Judgement,
    memory: Option<Memory>,
    deadline: Instant,
) -> Result<Judgement, Cause> {
    if worker.budget.is_half_used() {
        return Err(Cause::Overload);
    }
    let work_ends = deadline - deadline.saturating_duration_since(Instant::now()) / 20;
    let job = {
        let (worker, frame, round, mut judgement) = (worker.clone(), frame.clone(), round.clone(), judgement.clone());
        move || {
            run_here(&worker, &frame, &round, &mut judgement, memory.as_ref(), work_ends);
            judgement
        }
    };
    worker.shadow_pool.run(frame.size, deadline, job).await
}

fn run_here(
    worker: &Worker,
    frame: &AuthenticFrame,
    round: &ShadowRound,
    judgement: &mut Judgement,
    memory: Option<&Memory>,
    deadline: Instant,
) {
    let Some(body) = &frame.body else { return };
    let context = frame.context(&worker.cache, memory, deadline);
    let run = || frame.rules.policy.judge_shadow(round, judgement, &body.bytes, &context);
    if catch_unwind(AssertUnwindSafe(run)).is_err() {
        round.skip(judgement, Cause::Panic, frame.settings());
    }
}
