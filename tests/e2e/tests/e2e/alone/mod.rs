//! Tests that have the whole cluster, one after another.

mod anthropic;
mod console;
mod database;
mod faults;
mod gitops;
mod leaving_helm;
mod main_job;
mod memory;
