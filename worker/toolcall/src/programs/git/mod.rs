//! git.

mod command;
mod discard;
mod remotes;

pub(super) use command::{dashed, git};
