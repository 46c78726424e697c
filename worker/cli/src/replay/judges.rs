//! Judges the input under both sets of rules, on all cores.

use std::{
    sync::{
        atomic::{AtomicUsize, Ordering},
        mpsc,
    },
    thread,
};

use anyhow::{anyhow, ensure};
use hookgate_policy::{Cache, Judgement};
use jiff::Timestamp;
use rayon::prelude::*;

use super::{
    input::{Input, InputFrame, Reading},
    side::Side,
    tally::Tally,
    timeline::Timeline,
};

/// For what conversations contained.
const CACHE_BYTES: u64 = 64 << 20;
/// For the frames that wait for the memory of their conversation.
const MAX_WAITING_BYTES: usize = 1 << 30;

/// What one thread has made of its frames.
#[derive(Default)]
struct Judged {
    tally: Tally,
    timelines: [Timeline; 2],
    waiting: Vec<(InputFrame, [Judgement; 2])>,
}

impl Judged {
    fn merge(mut self, other: Self) -> Self {
        self.tally = self.tally.merge(other.tally);
        self.timelines.iter_mut().zip(other.timelines).for_each(|(ours, theirs)| ours.merge(theirs));
        self.waiting.extend(other.waiting);
        self
    }
}

struct Judges<'a> {
    sides: [&'a Side; 2],
    /// The time of frames that carry none.
    at: Timestamp,
    cache: Cache,
    waiting_bytes: AtomicUsize,
}

/// One thread reads and decompresses while all cores judge. The queue between them bounds the memory.
pub(super) fn judge(input: Input, at: Timestamp, sides: [&Side; 2]) -> anyhow::Result<(Tally, Reading)> {
    let judges = Judges { sides, at, cache: Cache::new(CACHE_BYTES)?, waiting_bytes: AtomicUsize::new(0) };
    let (batches, queue) = mpsc::sync_channel(2);
    thread::scope(|scope| {
        let reader = scope.spawn(move || input.read(&batches));
        let judged = queue.into_iter().par_bridge().fold(Judged::default, |mut judged, batch: Vec<InputFrame>| {
            batch.into_iter().for_each(|frame| judges.judge(frame, &mut judged));
            judged
        });
        let judged = judged.reduce(Judged::default, Judged::merge);
        let reading = reader.join().map_err(|_| anyhow!("reading the frames failed"))??;
        ensure!(
            judges.waiting_bytes.load(Ordering::Relaxed) <= MAX_WAITING_BYTES,
            "over 1 GiB of frames need the memory of their conversation: replay a shorter period with --since and --until"
        );
        Ok((judges.judge_waiting(judged), reading))
    })
}

impl Judges<'_> {
    fn judge(&self, frame: InputFrame, judged: &mut Judged) {
        let [current, proposed] = self.sides;
        let judge = |side: &Side| side.judge(&frame.body, frame.time.unwrap_or(self.at), &self.cache, None);
        let before = judge(current);
        let after = if std::ptr::eq(current, proposed) { before.clone() } else { judge(proposed) };
        let mut judgements = [before, after];
        for (timeline, judgement) in judged.timelines.iter_mut().zip(&mut judgements) {
            timeline.add(&frame, judgement);
        }
        if judgements.iter().all(|judgement| judgement.needs_memory.is_none()) {
            judged.tally.add(&frame, judgements);
        } else if self.waiting_bytes.fetch_add(frame.body.len(), Ordering::Relaxed) <= MAX_WAITING_BYTES {
            judged.waiting.push((frame, judgements));
        }
    }

    fn judge_waiting(&self, mut judged: Judged) -> Tally {
        judged.waiting.sort_by_key(|(frame, _)| frame.sequence);
        let mut tally = Tally::default();
        for (frame, mut judgements) in judged.waiting {
            for ((side, timeline), judgement) in self.sides.iter().zip(&judged.timelines).zip(&mut judgements) {
                if let Some(conversation) = &judgement.needs_memory {
                    let memory = timeline.memory_before(&frame, conversation);
                    *judgement = side.judge(&frame.body, frame.time.unwrap_or(self.at), &self.cache, Some(&memory));
                }
            }
            tally.add(&frame, judgements);
        }
        judged.tally.merge(tally)
    }
}
