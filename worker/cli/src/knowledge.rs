//! The groups and data indexes that rules name, for the commands that judge without a server.

use std::{path::PathBuf, sync::Arc};

use anyhow::{Context, bail};
use hookgate_anthropic::read_groups;
use hookgate_bundle::Settings;
use hookgate_index::Kind;
use hookgate_index_store::Loader;
use hookgate_policy::{Dependency, Groups, Knowledge, Policy};

use crate::{command::block_on, input, terminal::plain};

#[derive(clap::Args)]
pub(crate) struct GroupsArgs {
    /// A YAML file of groups and their members, for the rules that name groups
    #[arg(long, value_name = "FILE")]
    groups: Option<PathBuf>,
}

impl GroupsArgs {
    pub(crate) fn read(&self) -> anyhow::Result<Arc<Groups>> {
        let Some(path) = &self.groups else { return Ok(Arc::default()) };
        let part = read_groups(&input::read(path)?).with_context(|| plain(&input::name(path)).into_owned())?;
        Ok(Arc::new(Groups::new(&part)))
    }
}

/// Fetches each index once. One that cannot be used is an error, since its rules would seem to find nothing.
pub(crate) fn load(policy: &Policy, settings: &Settings, groups: Arc<Groups>) -> anyhow::Result<Knowledge> {
    let mut knowledge = Knowledge { groups, ..Knowledge::default() };
    for (name, index) in &settings.indexes {
        let mut loader = Loader::new(index.into(), std::env::temp_dir());
        let loaded = block_on(async { Ok(loader.refresh().await?) });
        let loaded = loaded.with_context(|| format!("the DataIndex {name} at {}", plain(&index.url)))?;
        knowledge.indexes.extend(loaded.map(|loaded| (name.clone(), loaded)));
    }
    for dependency in policy.dependencies() {
        let Some((name, index)) = dependency.index().and_then(|name| knowledge.indexes.get_key_value(name)) else {
            continue;
        };
        match (dependency, index.kind()) {
            (Dependency::Table(_), Kind::Documents) => {
                bail!("the DataIndex {name} holds documents, so use `passages`, not `records`")
            }
            (Dependency::Documents(_), Kind::Table) => {
                bail!("the DataIndex {name} holds a table, so use `records`, not `passages`")
            }
            _ => {}
        }
    }
    Ok(knowledge)
}
