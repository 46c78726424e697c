//! Start time and resident memory.

use anyhow::ensure;
use hookgate_caller::Delivery;

use crate::Bench;
use crate::input::{Corpus, Shape, Workload};
use crate::measure::median;
use crate::process::memory_mib;
use crate::server::{Contender, Server};
use crate::table::{Table, figure, goal, milliseconds, times};

pub(super) fn memory(bench: &Bench) -> anyhow::Result<Table> {
    let mut table = Table::new("memory", &["Worker", "Measured", "Goal"]);
    let start = || Server::start_with(bench, Contender::Hookgate, &bench.cores, &[]);
    let starts = (0..5).map(|_| Ok(start()?.start_time.as_secs_f64() * 1e3)).collect::<anyhow::Result<_>>()?;
    let ready = median(starts);
    table.row(["From start to ready".into(), milliseconds(ready), goal("200 ms", ready <= 200.0)]);

    let send = |server: &Server, shape, size| {
        for (id, body) in Workload::new(&bench.library, shape, size)?.frames(0) {
            bench.runtime.block_on(server.caller.deliver(&Delivery::signed(&bench.key, &id, body)))?;
        }
        ensure!(server.metric("hookgate_errors_total")? == 0.0, "the frame was not judged");
        Ok(())
    };
    let idle = || {
        let server = start()?;
        send(&server, Shape::Coding, 100_000)?;
        anyhow::Ok((memory_mib(server.pid(), "VmRSS")?, server))
    };
    let (mib, _) = idle()?;
    table.row(["Idle, after a first frame".into(), format!("{} MiB", figure(mib)), goal("32 MiB", mib <= 32.0)]);

    let cases = [
        ("Peak for a session of 10 MB", Shape::Coding, 10_000_000),
        ("Peak for a session of 60 MB", Shape::Coding, 60_000_000),
        ("Peak for 60 MB in a few huge blocks", Shape::Results(Corpus::Source, usize::MAX), 60_000_000),
        ("Peak for 10 MB of tiny messages", Shape::Tiny, 10_000_000),
    ];
    for (label, shape, size) in cases.into_iter().filter(|case| bench.wants(case.0)) {
        let (before, server) = idle()?;
        send(&server, shape, size)?;
        let ratio = (memory_mib(server.pid(), "VmHWM")? - before) * f64::from(1 << 20) / size as f64;
        table.row([label.into(), format!("{} its size", times(ratio)), goal("2x", ratio <= 2.0)]);
    }
    Ok(table)
}
