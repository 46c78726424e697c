//! Server CPU per frame, against the floor.

use hookgate_caller::{Caller, Http};

use crate::input::{Corpus, Shape, Workload, rules};
use crate::measure::cpu_per_frame;
use crate::server::{Contender, Server};
use crate::table::{Table, against, goal, milliseconds, times};
use crate::{Bench, plot};

const MB: usize = 1_000_000;
/// The size of one tool result among the kinds of text.
const RESULT: usize = 30_000;

pub(super) fn sizes(bench: &Bench) -> anyhow::Result<Vec<Table>> {
    let contenders = &[Contender::Floor, Contender::Hookgate, Contender::Opa, Contender::Forgd]
        [..if bench.peers.is_some() { 4 } else { 2 }];
    let servers =
        contenders.iter().map(|&contender| Server::start(bench, contender)).collect::<anyhow::Result<Vec<_>>>()?;
    let mut columns = vec!["Frame", "Floor", "Hookgate", "To the floor", "Goal"];
    columns.extend(contenders[2..].iter().map(|contender| contender.name()));
    let mut table = Table::new("sizes", &columns);

    let cases = [
        ("2 KB", 2_000, false, 1.2),
        ("100 KB, never seen", 100_000, false, 2.0),
        ("1 MB, never seen", MB, false, 2.0),
        ("10 MB, never seen", 10 * MB, false, 2.0),
        ("Growing to 1 MB, per turn", MB, true, 1.2),
    ];
    let mut rows = Vec::new();
    for (label, size, growing, limit) in cases.into_iter().filter(|case| bench.wants(case.0)) {
        let workload = Workload::new(&bench.library, Shape::Coding, size)?;
        let workload = if growing { workload.growing() } else { workload };
        let costs = cpu_per_frame(bench, &servers.iter().collect::<Vec<_>>(), &workload)?;
        let ours = [label.into(), milliseconds(costs[0]), milliseconds(costs[1])];
        let peers = costs[2..].iter().map(|cost| format!("{} ({} ours)", milliseconds(*cost), times(cost / costs[1])));
        table.row(ours.into_iter().chain(against(costs[1], costs[0], limit)).chain(peers));
        rows.push((label, costs));
    }
    if let Some(path) = &bench.plot {
        std::fs::write(path, plot::svg(contenders, &rows)?)?;
    }
    Ok(match &rows[..] {
        [_, _, (_, new_megabyte), _, (_, turn)] => vec![table, sizing(turn[1], new_megabyte[1] / 2.0)],
        _ => vec![table],
    })
}

/// From the milliseconds for a frame of 500 KB, the mean of the growing conversation. The manual gives the assumptions.
fn sizing(known: f64, new: f64) -> Table {
    let columns = ["People", "Frames a second", "Traffic", "Cores, history known", "Cores, all new", "Workers"];
    let mut table = Table::new("sizing", &columns);
    for (label, people) in [("1,000", 1e3), ("10,000", 1e4), ("100,000", 1e5)] {
        let rate = people * 0.2 / 10.0;
        let [known, new] = [known, new].map(|cost| rate * cost / 1e3);
        let workers = ((new / 0.6).ceil() + 1.0).max(2.0);
        let traffic = format!("{:.2} Gbit/s", rate * 0.5 * 8.0 / 1e3);
        table.row([
            label.into(),
            rate.to_string(),
            traffic,
            format!("{known:.2}"),
            format!("{new:.2}"),
            workers.to_string(),
        ]);
    }
    table
}

pub(super) fn http2(bench: &Bench) -> anyhow::Result<Table> {
    let mut servers = [Server::start(bench, Contender::Hookgate)?, Server::start(bench, Contender::Hookgate)?];
    servers[1].caller = Caller::new(servers[1].target(Http::Two))?;
    let mut table = Table::new("http2", &["Hookgate", "HTTP/1.1", "HTTP/2", "Ratio"]);
    for (label, size) in [("2 KB", 2_000), ("1 MB, never seen", MB)].into_iter().filter(|case| bench.wants(case.0)) {
        let costs = cpu_per_frame(bench, &servers.each_ref(), &Workload::new(&bench.library, Shape::Coding, size)?)?;
        table.row([label.into(), milliseconds(costs[0]), milliseconds(costs[1]), times(costs[1] / costs[0])]);
    }
    Ok(table)
}

pub(super) fn inputs(bench: &Bench) -> anyhow::Result<Table> {
    let results = |corpus| Shape::Results(corpus, RESULT);
    let cases = [
        ("Source code", results(Corpus::Source)),
        ("English", results(Corpus::English)),
        ("Japanese", results(Corpus::Japanese)),
        ("Turkish", results(Corpus::Turkish)),
        ("Logs", results(Corpus::Logs)),
        ("Numeric CSV", results(Corpus::NumericCsv)),
        ("Lock files", results(Corpus::LockFiles)),
        ("Minified scripts", results(Corpus::Minified)),
        ("Base64 of archives", results(Corpus::Base64Binary)),
        ("Base64 of text", results(Corpus::Base64Text)),
        ("Japanese, all escaped", Shape::Escaped(Corpus::Japanese)),
        ("Ten thousand tiny messages", Shape::Tiny),
    ];
    let (floor, ours) = (Server::start(bench, Contender::Floor)?, Server::start(bench, Contender::Hookgate)?);
    let mut table = Table::new("inputs", &["1 MB, never seen", "Floor", "Hookgate", "To the floor", "Goal"]);
    for (label, shape) in cases.into_iter().filter(|case| bench.wants(case.0)) {
        match Workload::new(&bench.library, shape, MB) {
            Ok(workload) => {
                let costs = cpu_per_frame(bench, &[&floor, &ours], &workload)?;
                let limit = if let Shape::Tiny = shape { 3.0 } else { 8.0 };
                let [ratio, goal] = against(costs[1], costs[0], limit);
                table.row([label.into(), milliseconds(costs[0]), milliseconds(costs[1]), ratio, goal]);
            }
            Err(missing) => table.row([label, &format!("not measured: {missing}"), "", "", ""]),
        }
    }
    Ok(table)
}

pub(super) fn slow(bench: &Bench) -> anyhow::Result<Table> {
    let (floor, ours) = (Server::start(bench, Contender::Floor)?, Server::start(bench, Contender::Hookgate)?);
    let mut table = Table::new("slow", &["Built to be slow", "1 MB", "To the floor", "10 MB", "Growth", "Goal"]);
    let cases = [("All digits", Corpus::Digits), ("All near misses", Corpus::NearMisses)];
    for (label, corpus) in cases.into_iter().filter(|case| bench.wants(case.0)) {
        let cost = |size| {
            cpu_per_frame(bench, &[&floor, &ours], &Workload::new(&bench.library, Shape::Results(corpus, size), size)?)
        };
        let (small, large) = (cost(MB)?, cost(10 * MB)?);
        let growth = large[1] / small[1];
        let cells = [milliseconds(small[1]), times(small[1] / small[0]), milliseconds(large[1]), times(growth)];
        table.row([label.into()].into_iter().chain(cells).chain([goal("linear", growth < 15.0)]));
    }
    Ok(table)
}

pub(super) fn policy(bench: &Bench) -> anyhow::Result<Table> {
    let (floor, starter) = (Server::start(bench, Contender::Floor)?, Server::start(bench, Contender::Hookgate)?);
    let columns = ["Beside the starter rules", "Hookgate", "Compared with", "Ratio", "Goal", "Ready in"];
    let mut table = Table::new("policy", &columns);
    let cases = [
        ("1,000 rules, 1 MB", rules::many(1_000), Shape::Coding, MB, (&starter, "starter rules"), Some(2.0)),
        ("50,000 terms, 1 MB", rules::terms(50_000), Shape::Coding, MB, (&starter, "starter rules"), Some(2.0)),
        ("1,000 rules, 2 KB", rules::many(1_000), Shape::Coding, 2_000, (&starter, "starter rules"), None),
        ("A CEL rule, a shell call", rules::expression(), Shape::ToolCall, 2_000, (&floor, "floor"), Some(3.0)),
    ];
    for (label, rules, shape, size, (base, base_name), limit) in cases.into_iter().filter(|case| bench.wants(case.0)) {
        let file = bench.write("rules.yaml", rules)?;
        let flags = ["--rules".as_ref(), rules::STARTER.as_ref(), "--rules".as_ref(), file.as_os_str()];
        let ours = Server::start_with(bench, Contender::Hookgate, &bench.cores[1..], &flags)?;
        let costs = cpu_per_frame(bench, &[base, &ours], &Workload::new(&bench.library, shape, size)?)?;
        let [ratio, goal] = match limit {
            Some(limit) => against(costs[1], costs[0], limit),
            None => [times(costs[1] / costs[0]), String::new()],
        };
        let (base, ready) = (format!("{base_name}, {}", milliseconds(costs[0])), ours.start_time.as_secs_f64() * 1e3);
        table.row([label.into(), milliseconds(costs[1]), base, ratio, goal, milliseconds(ready)]);
    }
    Ok(table)
}
