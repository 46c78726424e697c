//! The loops that change the cluster.
//!
//! A kube-runtime [`controller`] decides which spec runs ([`admit`]) and keeps the children as they should be
//! ([`workload`]). Beside it, the [`supervisor`] gives each endpoint loops of its own: [`keys`] and [`rules`] resolve
//! the bundle's parts, [`store`] keeps its Secret, and [`groups`] keeps theirs. So neither slow rules nor a stuck child
//! hold up a key.

mod admit;
mod apply;
pub(crate) mod certificates;
pub(crate) mod controller;
mod dependencies;
mod exceptions;
mod grace;
mod groups;
mod indexes;
mod keys;
mod rules;
mod secret_names;
mod shards;
mod store;
pub(crate) mod supervisor;
pub(crate) mod validation;
mod workload;
