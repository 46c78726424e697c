//! What each program does with its arguments.
//!
//! `dispatch` picks a reader by the program's name. A reader notes paths, hosts and classes on the program's step, hands
//! any command that the program starts back to the shell, and returns what the program would print. A program whose
//! subcommands say it all needs no reader, only a row in `catalogue`.

mod args;
mod awk;
mod catalogue;
mod containers;
mod contexts;
mod databases;
mod dispatch;
mod files;
mod find;
mod frameworks;
mod git;
mod interpreters;
mod network;
mod operands;
mod run;
mod runners;
mod sends;
mod services;
mod text;
mod windows;
mod wrappers;

pub(crate) use dispatch::run;
