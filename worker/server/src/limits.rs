//! How much of everything a worker allows.

use std::{num::NonZero, time::Duration};

use crate::container;

/// The largest frame that is judged where it was read, and that may use the memory reserve.
pub(crate) const SMALL_FRAME_BYTES: usize = 256 << 10;
/// A small frame that arrived late is still judged, since that is as quick as saying that it was not.
pub(crate) const GRACE: Duration = Duration::from_millis(20);
/// An HTTP/2 stream's window, enough for 20 MB a second across an ocean. It stays nearly empty,
/// except for a body that waits for its turn.
pub(crate) const STREAM_WINDOW: u32 = 2 << 20;
/// The most frames that wait for Shadow rules. Their callers have their answers and send more, and the budget does not
/// count a body that came in one piece.
pub(crate) const SHADOW_FRAMES: usize = 512;
/// Calls outlive the frames that stop waiting for them, so this bounds what piles up before a frozen database.
pub(crate) const DATABASE_CALLS: usize = 128;
/// Open files kept for the admin port, sinks, external servers and reloads.
const SPARE_FILES: usize = 256;
/// A pod without a CPU limit sees every core of its node, and each thread costs memory.
const MAX_THREADS: usize = 8;

/// How much of everything a worker allows.
#[derive(Clone, Debug)]
pub struct Limits {
    /// Threads for connections. As many again judge large frames.
    pub threads: usize,
    /// The memory that the whole process stays within.
    pub process_bytes: usize,
    /// The most memory for bodies. They get less while the rest of the process leaves less.
    pub body_bytes: usize,
    /// The combined size of the large frames that are judged at once, which bounds what parsing them takes.
    pub judging_bytes: usize,
    /// Memory for records and frames on their way to sinks and the archive.
    pub audit_bytes: usize,
    /// Memory for the conversation cache.
    pub cache_bytes: usize,
    /// Memory for the facts of conversations, committed or not.
    pub facts_bytes: usize,
    /// Open connections. HTTP/2 streams are limited to four times as many.
    pub connections: usize,
    /// The time for a TLS handshake, and for a request's headers from their first byte.
    pub header_timeout: Duration,
    /// The time for a body. Anthropic waits for ten seconds at most.
    pub body_timeout: Duration,
    /// Outlasts the ten minutes of Google's load balancers, so that a proxy always closes first.
    pub idle_timeout: Duration,
    /// A connection is asked to end between half this age and all of it, so that new replicas get traffic.
    pub connection_age: Duration,
    /// The longest that a frame waits for the database, in all.
    pub database_wait: Duration,
}

impl Limits {
    /// The limits for a process that must stay within `bytes`.
    pub fn for_memory(bytes: u64) -> Self {
        let sixteenth = usize::try_from(bytes / 16).unwrap_or(usize::MAX / 16);
        let files = container::open_files_limit().map_or(usize::MAX, |files| files.saturating_sub(SPARE_FILES));
        Self {
            threads: std::thread::available_parallelism().map_or(1, NonZero::get).min(MAX_THREADS),
            // The rest is for the program's code, the kernel's buffers, and what grows between two measurements.
            process_bytes: 15 * sixteenth,
            body_bytes: 7 * sixteenth,
            judging_bytes: 2 * sixteenth,
            audit_bytes: 3 * sixteenth,
            cache_bytes: sixteenth.min(256 << 20),
            facts_bytes: (sixteenth / 2).min(64 << 20),
            connections: (sixteenth >> 15).min(files).clamp(64, 8192),
            header_timeout: Duration::from_secs(10),
            body_timeout: Duration::from_secs(15),
            idle_timeout: Duration::from_secs(650),
            connection_age: Duration::from_secs(60),
            database_wait: Duration::from_millis(50),
        }
    }
}
