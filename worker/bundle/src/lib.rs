//! Everything a worker needs to run, as plain data.
//!
//! Workers never call the Kubernetes API. The operator reads the resources and Secrets, settles what is valid, and sends the
//! result as a *bundle*; without a cluster, `hookgate serve` makes the same from files. A bundle has three parts. The
//! [`KeysPart`] holds the signing keys and the endpoint's settings, and the [`RulesPart`] holds the rules with the values
//! that they take from Secrets. The [`GroupsPart`] holds the members of the groups that rules name. They are versioned,
//! stored and sent apart, so that a rule which a worker cannot load never holds up a new key.
//!
//! All parts are decoded strictly, because a worker that ignored a new field might widen an exception. A field that is
//! added later must therefore be left out while it is at its default, or an older worker would refuse every bundle.

mod groups;
mod hidden;
mod keys;
mod rules;
mod settings;

pub use groups::{Group, GroupsPart};
pub use hidden::Hidden;
pub use keys::{Key, Keys, PreviousKey, Window, WindowState};
pub use rules::{ExceptionRevision, RuleId, RuleRevision, RulesPart, SecretValue};
use serde::{Deserialize, Serialize};
pub use settings::{AuditSettings, DatabaseSettings, IndexSettings, Settings, Token};

/// Keys and settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct KeysPart {
    /// The signing keys.
    pub keys: Keys,
    /// The endpoint's settings.
    pub settings: Settings,
}
