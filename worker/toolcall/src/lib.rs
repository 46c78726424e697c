//! Works out what a pending tool call would do, without running anything.
//!
//! A command line passes through three layers. `syntax` reads it into statements. `shell` follows them as a shell
//! would, with variables, the working folder and pipes, and marks what only running them could tell. `programs` knows
//! what each program does with its arguments, and asks `target` whether a path matters and `query` whether SQL
//! destroys anything. `code` reads inline programs in other languages. A tool that is not a shell is read by its name
//! (`resources`) and by the names of its fields (`fields`, `messages`). `flow` spells recipients, and tells
//! a send from plain browsing.
//!
//! ```
//! use hookgate_toolcall::{Call, Risk, analyze};
//!
//! let input = serde_json::json!({"command": "cd ~ && sudo rm -rf *"});
//! let effects = analyze(&Call { name: "Bash", tool_type: None, input: &input });
//! assert_eq!(effects.steps[2].paths, ["~/*"]);
//! assert_eq!(effects.steps[2].risks, [Risk::DeleteFiles]);
//! ```

mod api;
mod code;
mod effects;
mod fields;
mod flow;
mod graphql;
mod host;
mod messages;
mod path;
mod programs;
mod query;
mod resources;
mod shell;
mod syntax;
mod target;
mod tools;
mod words;

pub use effects::{Effects, Step};
pub use flow::{Recipient, recipients_named_in};
pub use hookgate_crds::{Action, FileAccess as Access, Risk};
pub use path::{drive_spellings, normalize_path};
pub use tools::{Call, analyze, brings_outside_content};
use words::listed;
