//! A stored policy, as pages read it.

use hookgate_database::PolicyRun;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use crate::{
    columns::{joined, short_name},
    failure::Failure,
    table::{Cell, Table},
    visit::Visit,
};

/// Specs stay JSON, so that those of any release can be shown.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Definition {
    pub(crate) rules: Vec<Resource>,
    pub(crate) exceptions: Vec<Resource>,
    pub(crate) lists: Vec<List>,
}

#[derive(Deserialize, PartialEq)]
pub(crate) struct Resource {
    pub(crate) name: String,
    pub(crate) spec: Value,
}

#[derive(Deserialize)]
pub(crate) struct List {
    pub(crate) name: String,
    pub(crate) version: String,
}

impl Resource {
    pub(crate) fn text(&self, field: &str) -> &str {
        self.spec[field].as_str().unwrap_or_default()
    }

    fn texts(&self, pointer: &str) -> impl Iterator<Item = &str> {
        self.spec.pointer(pointer).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
    }

    /// A rule's mode. Defaults are not stored.
    pub(crate) fn mode(&self) -> &str {
        self.spec["mode"].as_str().unwrap_or("Enforce")
    }

    /// The addresses and actor ids that an exception names.
    pub(crate) fn people(&self) -> impl Iterator<Item = &str> {
        self.texts("/match/emails/in").chain(self.texts("/match/actorIds/in"))
    }

    pub(crate) fn json(&self) -> String {
        format!("{:#}", self.spec)
    }
}

impl Visit {
    pub(crate) async fn definition(&self, run: &PolicyRun) -> Result<Definition, Failure> {
        let json = self.database.policy_definition(&run.endpoint, &run.state_digest).await?;
        Ok(json.map(|json| serde_json::from_str(&json)).transpose()?.unwrap_or_default())
    }

    /// The rules and exceptions that each endpoint ran last, all together.
    pub(crate) async fn latest_definition(&self) -> Result<Definition, Failure> {
        let mut all = Definition::default();
        for run in self.database.latest_policy_runs(self.endpoint()).await? {
            let Definition { rules, exceptions, .. } = self.definition(&run).await?;
            all.rules.extend(rules);
            all.exceptions.extend(exceptions);
        }
        for resources in [&mut all.rules, &mut all.exceptions] {
            resources.sort_by(|a, b| a.name.cmp(&b.name));
            resources.dedup_by(|a, b| a.name == b.name);
        }
        Ok(all)
    }

    pub(crate) fn exceptions_table(&self, title: &str, exceptions: &[Resource], empty: &'static str) -> Table {
        let row = |exception: &Resource| {
            let until = exception.text("until").parse::<Timestamp>().ok();
            let groups = exception.texts("/match/groups/in");
            [
                Cell::text(short_name(&exception.name)),
                Cell::text(joined(exception.texts("/rules"))),
                Cell::text(joined(exception.people().chain(groups))),
                Cell::text(exception.text("reason")),
                until.map(|until| self.time_cell(until)).unwrap_or_default(),
            ]
        };
        Table::new(title, ["Exception", "Rules", "Names", "Reason", "Until"], exceptions.iter().map(row), empty)
    }
}
