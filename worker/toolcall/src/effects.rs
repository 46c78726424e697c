//! What the analysis reports.

use std::collections::BTreeSet;

use hookgate_crds::{Action, Risk};

use crate::{Access, Recipient};

/// What a program of which nothing is known is taken to do with a path.
pub(crate) const READ_WRITE: &[Access] = &[Access::Read, Access::Write];

/// What a tool call would do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Effects {
    /// The kind of tool.
    pub action: Action,
    /// What would run, roughly in order.
    pub steps: Vec<Step>,
    /// A limit kept part of the call from being read, so it may do more than `steps` says.
    pub truncated: bool,
    /// Its result is text that strangers can write.
    pub outside_content: bool,
}

/// One program run, or the single effect of a tool that is not a shell.
///
/// A wrapper such as `sudo` is a step of its own. An exception excuses single steps and values, so a class sits on the
/// step that holds its targets.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Step {
    /// The program's name in lower case, without its folder or `.exe`.
    pub program: Option<String>,
    /// The files and folders that it names, normalized.
    pub paths: Vec<String>,
    /// Those of `paths` that it copies, archives, searches or removes with all that is in them.
    pub folders: Vec<String>,
    /// The hosts that it would contact, in lower case, without port or user.
    pub hosts: Vec<String>,
    /// The classes that it falls in.
    pub risks: Vec<Risk>,
    /// Whom it sends data to.
    pub recipients: Vec<Recipient>,
    /// The kube contexts, cloud profiles and projects, and Terraform workspaces that it names, as written.
    pub contexts: Vec<String>,
    /// What it does to each of `paths`. A path that it only enters, or signs in with, has no entry.
    pub accesses: BTreeSet<(Access, String)>,
}

impl Step {
    /// Whether it does this to one of its `paths`.
    pub fn has_access(&self, path: &str, access: Access) -> bool {
        self.accesses.contains(&(access, path.to_owned()))
    }
}
