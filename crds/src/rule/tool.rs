//! Conditions on a tool call that is about to run.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{SendsTo, Set};

/// Conditions on one pending call.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Tool {
    /// The tool's name. It is chosen by others and proves nothing.
    pub names: Option<Set>,
    /// Who runs it: platform, application, third_party or client.
    pub providers: Option<Set>,
    /// Its tool_type.
    pub types: Option<Set>,
    /// Its toolset_name.
    pub toolsets: Option<Set>,
    /// Whether Anthropic verified its origin.
    pub verified_origin: Option<bool>,
    /// The origin of a third-party or mcp__* call, such as https://mcp.example.com. Never holds for other calls.
    pub origins: Option<Set>,
    /// What the tool does.
    #[schemars(length(min = 1, max = 8))]
    pub actions: Vec<Action>,
    /// Any one path in the input, normalized, ignoring case. A glob that starts with neither / nor ~ fits in any folder.
    pub paths: Option<Set>,
    /// Narrows paths to those that the call reads, writes or deletes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(min = 1, max = 3))]
    pub access: Vec<FileAccess>,
    /// Any one host in the input, ignoring case.
    pub hosts: Option<Set>,
    /// Any one host, address, bucket or remote that the call sends data to, ignoring case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sends_to: Option<SendsTo>,
    /// Any one kube context, cloud profile or project, or Terraform workspace that the call names, ignoring case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contexts: Option<Set>,
    /// Any one program that a shell command runs.
    pub programs: Option<Set>,
    /// Any one of these risk classes in a shell command. discard-git includes rewrite-remote.
    #[schemars(length(min = 1, max = 8))]
    pub commands: Vec<Risk>,
    /// Fields of the input, with dots for nested ones. Of a list, or of a string that holds one, any item matches, and an exception must cover all.
    #[schemars(extend("minProperties" = 1, "maxProperties" = 32))]
    pub input: BTreeMap<String, Set>,
}

/// What a call does with a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[expect(missing_docs, reason = "documented variants would turn the schema's enum into a oneOf")]
#[serde(rename_all = "lowercase")]
pub enum FileAccess {
    Read,
    Write,
    Delete,
}

/// What a known tool does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[expect(missing_docs, reason = "documented variants would turn the schema's enum into a oneOf")]
#[serde(rename_all = "lowercase")]
pub enum Action {
    // Reads, lists or searches files.
    Read,
    // Creates or edits files.
    Write,
    // Runs a command line.
    Shell,
    // Runs a program in another language.
    Code,
    // Searches the web.
    Search,
    // Fetches a URL.
    Fetch,
    // A tool of an MCP server.
    Mcp,
    // Any other tool.
    Other,
}

impl Action {
    /// The name that rules use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::Shell => "shell",
            Self::Code => "code",
            Self::Search => "search",
            Self::Fetch => "fetch",
            Self::Mcp => "mcp",
            Self::Other => "other",
        }
    }
}

/// A risk class of shell commands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[expect(missing_docs, reason = "documented variants would turn the schema's enum into a oneOf")]
#[serde(rename_all = "kebab-case")]
pub enum Risk {
    // Removes or overwrites files that cannot be rebuilt.
    DeleteFiles,
    // Throws away uncommitted work, or history.
    DiscardGit,
    // Overwrites or deletes what a remote repository holds. Part of the class `DiscardGit`.
    RewriteRemote,
    // Tears down cloud, cluster or hosting resources.
    DestroyInfra,
    // Drops or empties a database, table, queue or bucket.
    DropData,
    // Runs code straight from the network.
    PipeToShell,
    // Sends local data to another host.
    Upload,
    // Could not be parsed or resolved.
    Opaque,
}

impl Risk {
    /// The wider class that this one is part of. A step holds only the narrower one, and a rule that names the wider
    /// one means both.
    pub fn parent(self) -> Option<Self> {
        (self == Self::RewriteRemote).then_some(Self::DiscardGit)
    }

    /// Whether a rule that names `class` means this one too.
    pub fn is_in(self, class: Self) -> bool {
        self == class || self.parent() == Some(class)
    }

    /// The name that rules use.
    pub fn name(self) -> &'static str {
        match self {
            Self::DeleteFiles => "delete-files",
            Self::DiscardGit => "discard-git",
            Self::RewriteRemote => "rewrite-remote",
            Self::DestroyInfra => "destroy-infra",
            Self::DropData => "drop-data",
            Self::PipeToShell => "pipe-to-shell",
            Self::Upload => "upload",
            Self::Opaque => "opaque",
        }
    }
}
