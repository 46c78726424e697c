//! The real server, in this process, under the simulated caller.
#![expect(clippy::unwrap_used, reason = "helpers of tests fail as tests do")]

mod connections;
mod control_plane;
mod conversations;
mod drain;
mod external;
mod fake_operator;
mod files;
mod groups;
mod hang_ups;
mod harness;
mod indexes;
mod people;
mod pressure;
mod protocol;
mod raw;
mod refusals;
mod rotation;
mod shadow;
