//! Where data goes to and comes from: recipients, the names that a person gives them, and outside content.

mod names;
pub(crate) mod outside;
pub(crate) mod payload;
mod recipient;

pub use names::recipients_named_in;
pub use recipient::Recipient;
pub(crate) use recipient::{BUCKET_SCHEMES, GISTS};
