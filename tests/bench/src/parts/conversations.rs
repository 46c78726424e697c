//! Server CPU for real conversations, sent turn by turn.

use std::path::Path;
use std::time::Duration;

use anyhow::ensure;
use fastrand::Rng;
use hookgate_caller::{Delivery, frames};

use crate::Bench;
use crate::input::transcripts;
use crate::process::CpuClock;
use crate::server::{Contender, Server};
use crate::table::{Table, against, figure, milliseconds};

pub(super) fn conversations(bench: &Bench) -> anyhow::Result<Vec<Table>> {
    let Some(folder) = &bench.transcripts else {
        eprintln!("\nconversations: not measured without --transcripts");
        return Ok(Vec::new());
    };
    let floor = vec![Server::start(bench, Contender::Floor)?];
    let [floor, one, three] =
        replay(bench, folder, [floor, Server::replicas(bench, 1, &[])?, Server::replicas(bench, 3, &[])?])?;
    let mean = figure(floor.bytes as f64 / floor.frames as f64 / 1e3);
    let title = format!("{} frames, of {mean} KB on average", figure(floor.frames as f64));
    let mut table = Table::new("conversations", &[&title, "Floor", "Hookgate", "To the floor", "Goal"]);
    for (label, ours) in [("One worker", one), ("Three workers", three)] {
        let [ratio, goal] = against(ours.per_frame(), floor.per_frame(), 1.2);
        table.row([label.into(), milliseconds(floor.per_frame()), milliseconds(ours.per_frame()), ratio, goal]);
    }
    Ok(vec![table])
}

/// What a group of servers was sent, and the CPU time that all of them used.
#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    frames: usize,
    bytes: usize,
    cpu: Duration,
}

impl Usage {
    /// In milliseconds.
    pub(super) fn per_frame(self) -> f64 {
        self.cpu.as_secs_f64() * 1e3 / self.frames as f64
    }
}

/// Sends every conversation to each group in turn. Each frame goes to any one of the group, as through a load balancer.
pub(super) fn replay<const N: usize>(
    bench: &Bench,
    folder: &Path,
    groups: [Vec<Server>; N],
) -> anyhow::Result<[Usage; N]> {
    let start_clocks = |group: &[Server]| -> anyhow::Result<Vec<_>> {
        group.iter().map(|server| CpuClock::start(server.pid())).collect()
    };
    let mut clocks = groups.iter().map(|group| start_clocks(group)).collect::<anyhow::Result<Vec<_>>>()?;
    let (mut usages, mut rng) = ([Usage::default(); N], Rng::with_seed(1));
    for file in transcripts::find(folder)? {
        for ((group, usage), clocks) in groups.iter().zip(&mut usages).zip(&mut clocks) {
            transcripts::frames(&file, |body| {
                (usage.frames, usage.bytes) = (usage.frames + 1, usage.bytes + body.len());
                let delivery = Delivery::signed(&bench.key, &frames::request_id(), body);
                bench.runtime.block_on(group[rng.usize(..group.len())].caller.deliver(&delivery))?;
                Ok(())
            })?;
            // The clocks run on between turns, since records are written after the answer.
            usage.cpu += clocks.iter().map(CpuClock::elapsed).sum::<anyhow::Result<Duration>>()?;
            *clocks = start_clocks(group)?;
        }
    }
    ensure!(usages.iter().all(|usage| usage.frames > 0), "no transcript is under {}", folder.display());
    for server in groups.iter().flatten().filter(|server| server.contender == Contender::Hookgate) {
        ensure!(server.metric("hookgate_errors_total")? == 0.0, "some frames were not judged");
    }
    Ok(usages)
}
