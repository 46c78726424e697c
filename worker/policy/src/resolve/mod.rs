//! Turns resources and the last good state into the next state.
//!
//! The functions here are pure, so the operator, `serve` and `check` come to the same result. None of them fails as a
//! whole. Each rule is validated alone: its cost is counted, it is compiled, and its tests are run. A revision that
//! passes, and whose SecretRefs can be read, replaces the one that runs. For any other, the running revision stays, with
//! the last good values of its lists, and the reason is reported. If the result would be too much for the workers or for
//! their Secret, the changes that add least are taken and the others wait. Keys and settings are resolved apart from
//! the rules, so that no rule can hold up a new key. PolicyExceptions come last, and have no last good revision.

mod budget;
mod capacity;
mod destinations;
mod digest;
mod endpoint;
mod exceptions;
mod keys;
mod limits;
mod rule_tests;
mod rules;
mod secrets;
mod term_list;
mod test_input;
mod validation;

pub use destinations::{check_index, store_options};
pub use digest::digest;
pub use endpoint::{address_range, check_endpoint, selects};
pub use exceptions::{ExceptionInput, ExceptionReport, check_exception, exception_dependencies, resolve_exceptions};
pub use keys::{KeysInput, KeysResolution, resolve_indexes, resolve_keys};
pub use limits::RuleLimits;
pub use rules::{RuleInput, RuleReport, RulesInput, RulesResolution, resolve_rules};
pub use secrets::{Available, SecretError, SecretSource, Secrets, read_secret};
pub use validation::ValidationCache;
