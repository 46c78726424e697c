//! Fetches data indexes from an object store, and puts them there.
//!
//! A [`Loader`] downloads an index to a file of its own, checks it whole and maps it, so nothing that happens to the
//! object afterwards can touch an index that is in use.

mod error;
mod loader;
mod object;

pub use error::LoadError;
pub use hookgate_audit::archive::Address;
pub use loader::{Loader, Source, State};
pub use object::Object;
