//! Times a sync of 100,000 people in 200 groups against the stand-in, which takes 300 ms over each answer.
//!
//! `cargo run -p hookgate-anthropic --example sync_time -- GROUPS_PER_PERSON [admin]`

use std::{
    collections::BTreeSet,
    time::{Duration, Instant},
};

use hookgate_anthropic::Client;
use hookgate_bundle::GroupsPart;
use hookgate_test_anthropic::StandIn;

const PEOPLE: usize = 100_000;
const GROUPS: usize = 200;

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let per_person: usize = std::env::args().nth(1).map_or(Ok(1), |number| number.parse())?;
    let api = StandIn::start().await;
    api.set_latency(Duration::from_millis(300));
    if std::env::args().any(|argument| argument == "admin") {
        api.set_scopes(&["read:rbac_groups"]);
    }
    let emails: Vec<_> = (0..PEOPLE).map(|number| format!("person{number}@example.com")).collect();
    let mut names = BTreeSet::new();
    for group in 0..GROUPS {
        let members = emails.iter().enumerate().filter(|(person, _)| (person + group) % GROUPS < per_person);
        let name = format!("Team {group}");
        api.set_group(&format!("g{group}"), &name, &members.map(|(_, email)| email.as_str()).collect::<Vec<_>>());
        names.insert(name);
    }

    let started = Instant::now();
    let groups = Client::new(Some(&api.url()), &api.key(), None)?.groups(&names, &GroupsPart::default()).await;
    let elapsed = started.elapsed();
    groups.problem.map_or(Ok(()), Err)?;

    let members = groups.part.groups.values().flat_map(|group| &group.members);
    let memberships = members.filter(|member| member.contains('@')).count();
    let times: Vec<_> = api.requests().into_iter().map(|(at, _)| at).collect();
    let in_minute = |first: usize| times[first..].partition_point(|at| (*at - times[first]).as_secs() < 60);
    let busiest = (0..times.len()).map(in_minute).max().unwrap_or_default();
    println!("{memberships} memberships in {elapsed:.0?}: {} requests, at most {busiest} in a minute", times.len());
    Ok(())
}
