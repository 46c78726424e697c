//! From an authentic frame to its verdict and its record. Nothing here can fail: trouble becomes `onError`.

use std::{
    mem,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    time::{Duration, Instant},
};

use futures::{FutureExt, future::join_all};
use hookgate_audit::{Answered, Authentication};
use hookgate_bundle::Settings;
use hookgate_policy::{Cause, Judgement, Policy, Question, ShadowRound};
use hookgate_protocol::{Verdict, reference_id};

use crate::{
    database::Wait, external::Forward, frame::AuthenticFrame, keyring::Proof, limits::SMALL_FRAME_BYTES, memory::Body,
    worker::Worker,
};

/// A small frame that arrived late is still judged, since that is as quick as saying that it was not.
const GRACE: Duration = Duration::from_millis(20);

/// Judges a frame and sees to its record.
pub(crate) async fn decide(worker: &Arc<Worker>, frame: AuthenticFrame) -> Verdict {
    let frame = Arc::new(frame);
    let mut was_forwarded = false;
    let judging = judge(worker, &frame, &mut was_forwarded);
    let (mut judgement, mut shadow) = or_on_error(&frame.policy, frame.settings(), judging).await;
    let answer = Answer::new(&frame, &judgement, was_forwarded);
    if let Some(round) = shadow.take_if(|round| round.is_quick()) {
        run_shadow(worker, &frame, round, &mut judgement, Instant::now() + GRACE);
    }
    if shadow.is_none() && judgement.questions.is_empty() {
        record(worker, &frame, &judgement, &answer);
        return answer.verdict;
    }
    // What is left matters only to the record, so the caller does not wait for it.
    let (verdict, in_flight, worker) = (answer.verdict.clone(), &worker.in_flight, worker.clone());
    in_flight.spawn(async move {
        if let Some(round) = shadow {
            // A killed worker loses the records that wait, and a denial's matters most.
            let time = frame.settings().deadline.0 / if answer.verdict.is_deny() { 10 } else { 1 };
            match run_shadow_on_pool(&worker, &frame, round, judgement.clone(), time).await {
                Ok(whole) => judgement = whole,
                Err(cause) => ShadowRound::skip(&mut judgement, cause, frame.settings()),
            }
        }
        let questions = mem::take(&mut judgement.questions);
        ask(&worker, &frame, questions, &mut judgement).await;
        record(&worker, &frame, &judgement, &answer);
    });
    verdict
}

/// What the enforced rules decided, and what is left for the Shadow rules.
type Decided = (Judgement, Option<ShadowRound>);

async fn or_on_error(policy: &Policy, settings: &Settings, judging: impl Future<Output = Decided>) -> Decided {
    AssertUnwindSafe(judging).catch_unwind().await.unwrap_or_else(|_| (policy.failed(Cause::Panic, settings), None))
}

/// Everything that the verdict waits for.
async fn judge(worker: &Arc<Worker>, frame: &Arc<AuthenticFrame>, was_forwarded: &mut bool) -> Decided {
    let (mut judgement, shadow) = if frame.size <= SMALL_FRAME_BYTES || frame.body.is_none() {
        run_rules(worker, frame, frame.work_ends().max(Instant::now() + GRACE))
    } else {
        run_rules_on_pool(worker, frame).await.unwrap_or_else(|cause| (frame.failed(cause), None))
    };
    let mut wait = Wait { calls: &worker.calls, left: worker.limits.database_wait, deadline: frame.work_ends() };
    worker.releases.settle(&worker.recorder, frame, &mut judgement, &mut wait).await;
    judgement.drop_needless_questions();
    let blocking: Vec<_> = judgement.questions.extract_if(.., |question| question.blocking).collect();
    *was_forwarded = !blocking.is_empty();
    ask(worker, frame, blocking, &mut judgement).await;
    (judgement, shadow)
}

async fn run_rules_on_pool(worker: &Arc<Worker>, frame: &Arc<AuthenticFrame>) -> Result<Decided, Cause> {
    let job = {
        let (worker, frame) = (worker.clone(), frame.clone());
        move || run_rules(&worker, &frame, frame.work_ends())
    };
    worker.pool.run(frame.size, frame.at_percent(98), job).await
}

fn run_rules(worker: &Worker, frame: &AuthenticFrame, deadline: Instant) -> Decided {
    let Some(body) = &frame.body else { return (frame.failed(Cause::Overload), None) };
    frame.policy.judge_enforced(&body.bytes, &frame.context(&worker.cache, deadline))
}

/// Shadow rules have threads and a deadline of their own, and never the memory that other frames need.
async fn run_shadow_on_pool(
    worker: &Arc<Worker>,
    frame: &Arc<AuthenticFrame>,
    round: ShadowRound,
    mut judgement: Judgement,
    time: Duration,
) -> Result<Judgement, Cause> {
    if worker.budget.is_half_used() {
        return Err(Cause::Overload);
    }
    let started = Instant::now();
    let job = {
        let (worker, frame) = (worker.clone(), frame.clone());
        move || {
            run_shadow(&worker, &frame, round, &mut judgement, started + time / 100 * 95);
            judgement
        }
    };
    worker.shadow_pool.run(frame.size, started + time, job).await
}

fn run_shadow(
    worker: &Worker,
    frame: &AuthenticFrame,
    round: ShadowRound,
    judgement: &mut Judgement,
    deadline: Instant,
) {
    let Some(body) = &frame.body else { return };
    let run = || frame.policy.judge_shadow(&round, judgement, &body.bytes, &frame.context(&worker.cache, deadline));
    if catch_unwind(AssertUnwindSafe(run)).is_err() {
        ShadowRound::skip(judgement, Cause::Panic, frame.settings());
    }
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
    was_forwarded: bool,
    reference: String,
    duration: Duration,
}

impl Answer {
    fn new(frame: &AuthenticFrame, judgement: &Judgement, was_forwarded: bool) -> Self {
        let reference = reference_id(frame.stamp.id());
        Self { verdict: judgement.verdict(&reference), was_forwarded, reference, duration: frame.started.elapsed() }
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
        was_forwarded: answer.was_forwarded,
        judgement,
        policy_digest: frame.policy.digest(),
        state_digest: &frame.policy.state().digest(&frame.settings().fingerprint_key.0),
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
