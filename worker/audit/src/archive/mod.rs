//! Raw frames in an object store, byte for byte, with their time of arrival.
//!
//! Workers write objects of a few megabytes, named `date=YYYY-MM-DD/TIME-RANDOM.frames.zst`. A [`Reader`] lists and
//! fetches them, and [`Frames`] decompresses one frame at a time.
//!
//! ```no_run
//! # async fn example() -> Result<(), hookgate_audit::archive::Error> {
//! let archive = hookgate_audit::archive::Reader::open("s3://audit/hookgate", &Default::default())?;
//! for object in archive.list(None, None).await? {
//!     for frame in archive.fetch(&object).await? {
//!         let frame = frame?;
//!         println!("{} {} bytes", frame.header.time, frame.body.len());
//!     }
//! }
//! # Ok(()) }
//! ```

mod error;
mod format;
mod reader;
mod store;
pub(crate) mod writer;

pub use error::Error;
pub use format::{EXTENSION, Frames, Header, StoredFrame};
pub use reader::{Object, Reader};
pub use store::Address;
