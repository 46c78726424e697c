//! The console: web pages that answer questions about denials, from the database alone.
//!
//! It changes nothing and holds no key. Each page takes a `Visit`, which is one request with its parameters checked,
//! asks the database, and fills a template. The command line shares four parts of it: [`exception`],
//! [`mod@reference`], [`plot`] and [`text`].

mod clock;
mod columns;
pub mod exception;
mod export;
mod failure;
mod guard;
mod pages;
pub mod plot;
mod policy;
mod queue;
pub mod reference;
mod server;
mod table;
pub mod text;
mod visit;

pub use server::{Options, serve};
