//! Hookgate's Kubernetes resources as Rust types, with no API client.
//!
//! These types are the one source of the resources' shape. [`definitions`] derives the CustomResourceDefinitions from
//! them, a test writes those into the chart, and the reference page and the editor schema are made from the chart's copy.
//! So the doc comment of a field is what a user reads in `kubectl explain`, and a `schemars` attribute is a check that the
//! API server makes. What a schema cannot say, such as whether a pattern compiles, is checked in `hookgate_policy`.
//!
//! Specs are also stored, inside bundles, and read back by other releases. Every type refuses unknown fields, since a
//! reader that ignored one might widen an exception. A new field must therefore be left out when it is serialized at its
//! default, or the previous release could not read a bundle that does not use it.

#![allow(clippy::duplicated_attributes, reason = "it takes two printer columns of one type for a repetition")]

mod anthropic_status;
mod common;
mod definitions;
mod endpoint;
mod exception;
mod index;
mod language;
mod rule;
mod secret_ref;
mod status;

pub use anthropic_status::*;
pub use common::*;
pub use definitions::definitions;
pub use endpoint::*;
pub use exception::*;
pub use index::*;
pub use language::{DenyReasons, Language};
pub use rule::*;
pub use secret_ref::*;
pub use status::*;

/// The API group of all the resources.
pub const GROUP: &str = "hookgate.dev";
/// The `apiVersion` of all the resources.
pub const API_VERSION: &str = "hookgate.dev/v1alpha1";
/// A Secret is read only if it carries this label with the value `"true"`.
pub const SECRET_LABEL: &str = "hookgate.dev/secret";
