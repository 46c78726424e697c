//! Server CPU per frame with every feature on.

use std::ffi::OsStr;

use anyhow::ensure;
use hookgate_caller::{Delivery, frames};

use super::conversations::replay;
use crate::Bench;
use crate::input::organization::Organization;
use crate::input::{Shape, Workload};
use crate::measure::cpu_per_frame;
use crate::server::{Contender, Server};
use crate::table::{Table, against, figure, milliseconds};

pub(super) fn everything(bench: &Bench) -> anyhow::Result<Table> {
    let Organization { flags, planted } = Organization::write(bench)?;
    let floor = Server::start(bench, Contender::Floor)?;
    let ours = Server::start_with(bench, Contender::Hookgate, &bench.cores[1..], &flags.map(OsStr::new))?;
    for text in planted {
        let delivery = Delivery::signed(&bench.key, &frames::request_id(), frames::prompt(&text).to_string());
        ensure!(bench.runtime.block_on(ours.caller.deliver(&delivery))?.is_deny(), "an index is not in use");
    }

    let title = format!("Everything on, with {} cells", figure(bench.cells as f64));
    let mut table = Table::new("everything", &[&title, "Floor", "Hookgate", "To the floor", "Goal"]);
    let mut row = |label: &str, floor: f64, ours: f64, limit| {
        let [ratio, goal] = against(ours, floor, limit);
        table.row([label.into(), milliseconds(floor), milliseconds(ours), ratio, goal]);
    };
    let new = Workload::new(&bench.library, Shape::Coding, 1_000_000)?;
    let costs = cpu_per_frame(bench, &[&floor, &ours], &new)?;
    row("1 MB, never seen", costs[0], costs[1], 10.0);
    let costs = cpu_per_frame(bench, &[&floor, &ours], &new.growing())?;
    row("Growing to 1 MB, per turn", costs[0], costs[1], 1.5);
    if let Some(folder) = &bench.transcripts {
        let [floor, ours] = replay(bench, folder, [vec![floor], vec![ours]])?;
        row("Real conversations, one worker", floor.per_frame(), ours.per_frame(), 1.5);
    }
    Ok(table)
}
