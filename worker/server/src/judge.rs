//! From an authentic frame to its verdict and its record. Nothing here can fail: trouble becomes `onError`.

use std::{
    mem,
    panic::AssertUnwindSafe,
    pin::pin,
    sync::Arc,
    time::{Duration, Instant},
};

use futures::{FutureExt, future::join_all};
use hookgate_audit::{Answered, Authentication};
use hookgate_bundle::Settings;
use hookgate_policy::{Cause, Judgement, Memory, Policy, Question, ShadowRound};
use hookgate_protocol::{Verdict, reference_id};

use crate::{
    database::Wait,
    external::Forward,
    frame::AuthenticFrame,
    keyring::Proof,
    limits::{GRACE, SMALL_FRAME_BYTES},
    memory::Body,
    shadow,
    worker::Worker,
};

/// Judges a frame and sees to its record.
pub(crate) async fn decide(worker: &Arc<Worker>, frame: AuthenticFrame) -> Verdict {
    let frame = Arc::new(frame);
    let (mut judgement, mut shadow) =
        or_on_error(&frame.rules.policy, frame.settings(), pin!(judge(worker, &frame))).await;
    let answer = Answer::new(&frame, &judgement);
    shadow.take_if(|round| shadow::run_if_quick(worker, &frame, round, &mut judgement));
    if shadow.is_none() && judgement.questions.is_empty() {
        remember(worker, &judgement);
        record(worker, &frame, &judgement, &answer);
        return answer.verdict;
    }
    // What is left matters only to the record, so the caller does not wait for it.
    let (verdict, in_flight, worker) = (answer.verdict.clone(), &worker.in_flight, worker.clone());
    in_flight.spawn(async move {
        if let Some(round) = shadow {
            // A killed worker loses the records that wait, and a denial's matters most.
            let time = frame.settings().deadline.0 / if answer.verdict.is_deny() { 10 } else { 1 };
            shadow::run(&worker, &frame, round, &mut judgement, time).await;
        }
        remember(&worker, &judgement);
        let questions = mem::take(&mut judgement.questions);
        ask(&worker, &frame, questions, &mut judgement).await;
        record(&worker, &frame, &judgement, &answer);
    });
    verdict
}

fn remember(worker: &Worker, judgement: &Judgement) {
    if let Some(update) = &judgement.memory_update {
        worker.conversations.note(&worker.recorder, update);
    }
}

/// What the enforced rules decided, and what is left for the Shadow rules.
type Decided = (Judgement, Option<ShadowRound>);

async fn or_on_error(policy: &Policy, settings: &Settings, judging: impl Future<Output = Decided>) -> Decided {
    AssertUnwindSafe(judging).catch_unwind().await.unwrap_or_else(|_| (policy.failed(Cause::Panic, settings), None))
}

/// Everything that the verdict waits for.
async fn judge(worker: &Arc<Worker>, frame: &Arc<AuthenticFrame>) -> Decided {
    let (mut judgement, mut shadow) = run_rules(worker, frame, None).await;
    let mut wait = Wait { calls: &worker.calls, left: worker.limits.database_wait, deadline: frame.work_ends() };
    // Without the memory the first judgement stands, in which the rules that needed it have failed.
    if let Some(conversation) = judgement.needs_memory.take()
        && let Some(memory) = worker.conversations.recall(&worker.recorder, conversation, &mut wait).await
    {
        (judgement, shadow) = run_rules(worker, frame, Some(memory)).await;
    }
    if let Some(update) = judgement.memory_update.as_ref().filter(|update| update.is_enforced) {
        worker.conversations.commit(&worker.recorder, update, &mut wait).await;
    }
    worker.releases.settle(&worker.recorder, frame, &mut judgement, &mut wait).await;
    judgement.drop_needless_questions();
    let blocking: Vec<_> = judgement.questions.extract_if(.., |question| question.blocking).collect();
    ask(worker, frame, blocking, &mut judgement).await;
    (judgement, shadow)
}

async fn run_rules(worker: &Arc<Worker>, frame: &Arc<AuthenticFrame>, memory: Option<Memory>) -> Decided {
    let run = move |worker: &Worker, frame: &AuthenticFrame, deadline| {
        let Some(body) = &frame.body else { return (frame.failed(Cause::Overload), None) };
        frame.rules.policy.judge_enforced(&body.bytes, &frame.context(&worker.cache, memory.as_ref(), deadline))
    };
    if frame.size <= SMALL_FRAME_BYTES || frame.body.is_none() {
        return run(worker, frame, frame.work_ends().max(Instant::now() + GRACE));
    }
    let job = {
        let (worker, frame) = (worker.clone(), frame.clone());
        move || run(&worker, &frame, frame.work_ends())
    };
    worker.pool.run(frame.size, frame.at_percent(98), job).await.unwrap_or_else(|cause| (frame.failed(cause), None))
}

/// Asks external servers, all at once.
async fn ask(worker: &Worker, frame: &AuthenticFrame, questions: Vec<Question>, judgement: &mut Judgement) {
    let Some(body) = frame.body.as_ref().filter(|_| !questions.is_empty()) else { return };
    let forward =
        Forward { id: frame.stamp.id(), body: &body.bytes, route: &frame.route, deadline: frame.settings().deadline.0 };
    let answers = join_all(questions.iter().map(async |question| {
        if question.blocking {
            worker.external.ask(question, &forward, frame.work_ends()).await
        } else if worker.budget.is_half_used() {
            // A slow server under a Shadow rule must not hold the memory that other frames need.
            worker.external.skip()
        } else {
            worker.external.ask(question, &forward, Instant::now() + question.timeout).await
        }
    }))
    .await;
    for (question, answer) in questions.into_iter().zip(answers) {
        judgement.answer(question, answer);
    }
}

/// What the caller was told, and how long that took.
struct Answer {
    verdict: Verdict,
    reference: String,
    duration: Duration,
}

impl Answer {
    fn new(frame: &AuthenticFrame, judgement: &Judgement) -> Self {
        let reference = reference_id(frame.stamp.id());
        Self { verdict: judgement.verdict(&reference), reference, duration: frame.started.elapsed() }
    }
}

fn record(worker: &Worker, frame: &AuthenticFrame, judgement: &Judgement, answer: &Answer) {
    worker.metrics.answered(frame, judgement, &answer.verdict, answer.duration);
    let archived = frame.body.as_ref().filter(|_| worker.auditor.keeps_frames()).map(Body::to_kept);
    worker.auditor.record(&Answered {
        time: frame.time,
        request_id: frame.stamp.id(),
        reference_id: &answer.reference,
        verdict: &answer.verdict,
        judgement,
        policy_digest: frame.rules.policy.digest(),
        state_digest: &frame.rules.policy.state().digest(&frame.settings().fingerprint_key.0),
        body_bytes: frame.size as u64,
        duration: answer.duration,
        authentication: match frame.proof {
            Proof::CurrentKey | Proof::PreviousKey => Authentication::Signature,
            Proof::RotationToken => Authentication::RotationToken,
        },
        pseudonyms: frame.keyring.pseudonyms.as_ref(),
        body: archived.as_ref(),
        body_memory: frame.body.as_ref().map_or(0, Body::kept_memory),
    });
}

#[cfg(test)]
mod tests {
    use hookgate_bundle::{RuleId, RuleRevision, RulesPart};

    use super::*;

    #[tokio::test]
    async fn a_panic_gets_the_on_error_verdict() {
        let id = RuleId { name: "a".into(), namespace: "b".into() };
        let spec = serde_json::from_str(r#"{"match": {"content": [{"terms": ["word"]}]}}"#).unwrap();
        let rules = RulesPart { rules: vec![RuleRevision { id, generation: 1, spec }], ..RulesPart::default() };
        let policy = Policy::compile(&rules).unwrap();
        let (judgement, _) = or_on_error(&policy, &Settings::default(), async { panic!("a bug") }).await;
        assert!(matches!(judgement.failures[0].cause, Cause::Panic));
        assert!(judgement.verdict("hg-1").is_deny());
    }
}
