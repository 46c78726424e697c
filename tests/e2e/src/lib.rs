//! The harness of the end-to-end tests. It drives real `kubectl`, `helm` and `hookgate`, as a user would.
//!
//! Everything here blocks, and panics when it fails. A test starts with a [`Lab`], which prints the state of its
//! namespace if the test fails. `tests/run` provides the cluster, through `TEST_KUBECONFIG` and `TEST_IMAGE`.

mod checkout;
mod cluster;
mod database;
mod diagnostics;
mod drills;
mod endpoint;
mod lab;
pub mod monitoring;
mod namespace;
mod program;
mod wait;

use std::path::{Path, PathBuf};

pub use checkout::Checkout;
pub use cluster::{Cluster, FrozenApiServer, HOST, SecondCluster, crash, image, next_image, released, released_image};
pub use database::TrialDatabase;
pub use drills::{Drills, show_row};
pub use endpoint::{CARD, Endpoint, card_rule, term_rule};
pub use lab::{Lab, image_values};
pub use namespace::{Namespace, condition, manifest, name};
pub use program::{Background, Output, Program};
pub use wait::{block_on, eventually, eventually_within, until};

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("the crate is in tests/e2e").join(path)
}
