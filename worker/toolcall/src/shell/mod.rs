//! Follows a script as a shell would, without running it.
//!
//! Arguments, variables and what flows through pipes are all text. Whatever only running could tell is written into
//! that text as a variable, `${NAME}` or a mark such as [`UNKNOWN`], so it survives being handed to another shell.
//!
//! A short script can ask for endless work, through loops, functions or a variable that doubles. So the shell has a
//! store of fuel, and all work spends some. Once it is gone, nothing is repeated or multiplied any more, and the
//! result says that it is truncated. Each statement is still followed once, so padding hides no plain command.

mod braces;
mod expand;
mod flow;
mod record;
mod run;
mod state;

pub(crate) use state::{DOWNLOADED, LOCAL_DATA, MAX_ARGUMENTS, Shell, StepId, UNKNOWN, assignment};
