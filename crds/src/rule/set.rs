//! Tests of a value against lists.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize, Serializer};

/// A test of one value against globs, where * is any text and ? is any character.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[schemars(extend("minProperties" = 1))]
pub struct Set {
    /// The value must fit one of these.
    #[serde(rename = "in")]
    #[schemars(length(min = 1, max = 4096))]
    pub within: Vec<String>,
    /// The value must fit none of these. Under match, a missing value satisfies this.
    #[schemars(length(min = 1, max = 4096))]
    pub not_in: Vec<String>,
    /// A Terms SecretRef, or a list of several, whose lines are added to in.
    pub in_from: Option<ListNames>,
    /// A Terms SecretRef, or a list of several, whose lines are added to notIn.
    pub not_in_from: Option<ListNames>,
    /// Under match, a missing value satisfies in too.
    pub or_missing: bool,
}

/// A test of one recipient of a call: a host, an address, a bucket or a remote.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[schemars(extend("minProperties" = 1))]
pub struct SendsTo {
    /// The recipient must fit one of these globs.
    #[serde(rename = "in")]
    #[schemars(length(min = 1, max = 4096))]
    pub within: Vec<String>,
    /// The recipient must fit none of these. Under match, one that cannot be known satisfies this.
    #[schemars(length(min = 1, max = 4096))]
    pub not_in: Vec<String>,
    /// A Terms SecretRef, or a list of several, whose lines are added to in.
    pub in_from: Option<ListNames>,
    /// A Terms SecretRef, or a list of several, whose lines are added to notIn.
    pub not_in_from: Option<ListNames>,
    /// Under match, a recipient that cannot be known satisfies in too.
    pub or_missing: bool,
    /// Whether the person named the recipient in this conversation. It takes a database.
    pub named_by_user: Option<bool>,
}

impl SendsTo {
    /// Its lists, if it has any.
    pub fn set(&self) -> Option<Set> {
        let Self { within, not_in, in_from, not_in_from, or_missing, named_by_user: _ } = self.clone();
        Some(Set { within, not_in, in_from, not_in_from, or_missing }).filter(|set| *set != Set::default())
    }
}

/// The names of some Terms SecretRefs. One name means the same in a list as by itself.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(from = "OneOrMany")]
pub struct ListNames(pub Vec<String>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected the name of a SecretRef, or a list of names")]
enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

impl From<OneOrMany> for ListNames {
    fn from(names: OneOrMany) -> Self {
        match names {
            OneOrMany::One(name) => Self(vec![name]),
            OneOrMany::Many(names) => Self(names),
        }
    }
}

impl Serialize for ListNames {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0[..] {
            [name] => name.serialize(serializer),
            names => names.serialize(serializer),
        }
    }
}

impl JsonSchema for ListNames {
    fn schema_name() -> Cow<'static, str> {
        "ListNames".into()
    }

    /// Kubernetes has no other way to take either a string or a list.
    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"x-kubernetes-preserve-unknown-fields": true})
    }
}
