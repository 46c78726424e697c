//! The `hookgate` command: one module for each subcommand.

mod check;
mod command;
mod completions;
mod console;
mod conversation;
mod database;
mod doctor;
mod drill;
mod erase;
mod except;
mod index;
mod input;
mod kept_key;
mod knowledge;
mod lookup;
mod migrate;
mod period;
mod records;
mod replay;
mod report;
mod rules;
mod scan;
mod schema;
mod secret;
mod send;
mod serve;
mod state;
mod target;
mod terminal;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// A policy server for Claude Enterprise inference hooks.
#[derive(Parser)]
#[command(name = "hookgate", version, max_term_width = 110)]
#[command(after_help = "Exit codes: 0 fine, 1 findings or failed checks, 2 error.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Serve(Box<serve::Args>),
    Send(send::Args),
    Check(check::Args),
    Scan(scan::Args),
    Index(index::Args),
    Replay(replay::Args),
    Console(console::Args),
    Report(report::Args),
    Except(except::Args),
    Erase(erase::Args),
    Drill(drill::Args),
    Doctor(doctor::Args),
    Migrate(migrate::Args),
    Schema(schema::Args),
    Completions(completions::Args),
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let result = match cli.command {
        Command::Serve(args) => serve::run(&args),
        Command::Send(args) => send::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Scan(args) => scan::run(&args),
        Command::Index(args) => index::run(&args),
        Command::Replay(args) => replay::run(&args),
        Command::Console(args) => console::run(&args),
        Command::Report(args) => report::run(&args),
        Command::Except(args) => except::run(&args),
        Command::Erase(args) => erase::run(&args),
        Command::Drill(args) => drill::run(&args),
        Command::Doctor(args) => doctor::run(&args),
        Command::Migrate(args) => migrate::run(&args),
        Command::Schema(args) => schema::run(&args),
        Command::Completions(args) => completions::run(&args, Cli::command()),
    };
    match result {
        Ok(exit) => ExitCode::from(exit as u8),
        Err(error) => {
            terminal::note(format_args!("{}: {error:#}", terminal::Colors::stderr().red("error")));
            ExitCode::from(2)
        }
    }
}
