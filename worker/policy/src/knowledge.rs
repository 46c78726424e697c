//! What workers know of the organization: its groups and its data indexes. Both change apart from the rules.

use std::{collections::BTreeMap, sync::Arc};

use foldhash::HashMap;
use hookgate_bundle::GroupsPart;
use hookgate_index::Index;
use hookgate_protocol::Envelope;

/// The groups and indexes that rules name.
#[derive(Clone, Debug, Default)]
pub struct Knowledge {
    /// Who is in which group.
    pub groups: Arc<Groups>,
    /// By the name of their DataIndex. One that is missing finds nothing.
    pub indexes: BTreeMap<String, Arc<Index>>,
}

/// Who is in which group.
#[derive(Clone, Debug, Default)]
pub struct Groups {
    /// By name in lower case.
    numbers: HashMap<String, usize>,
    /// By actor id or address. Each person is held once, however many groups they are in.
    people: HashMap<Box<str>, Vec<usize>>,
}

impl Groups {
    /// Arranges a bundle's groups by person.
    pub fn new(part: &GroupsPart) -> Self {
        let mut groups = Self::default();
        for (name, group) in &part.groups {
            let next = groups.numbers.len();
            let number = *groups.numbers.entry(name.to_lowercase()).or_insert(next);
            for member in &group.members {
                groups.people.entry(member.as_str().into()).or_default().push(number);
            }
        }
        groups
    }

    /// Adds a group that these lack, with the members that it has in `earlier`.
    pub fn carry_over(&mut self, name: &str, earlier: &Self) {
        let name = name.to_lowercase();
        let Some(old) = earlier.numbers.get(&name).filter(|_| !self.knows(&name)) else { return };
        let number = self.numbers.len();
        self.numbers.insert(name, number);
        for (person, _) in earlier.people.iter().filter(|(_, groups)| groups.contains(old)) {
            self.people.entry(person.clone()).or_default().push(number);
        }
    }

    /// Whether the members of this group are known.
    pub fn knows(&self, name: &str) -> bool {
        self.numbers.contains_key(&name.to_lowercase())
    }
}

/// The groups of one frame's actor.
pub(crate) struct Membership<'a> {
    groups: Option<&'a Groups>,
    numbers: Vec<usize>,
    /// Whether the frame says who it is from.
    pub(crate) has_actor: bool,
}

impl<'a> Membership<'a> {
    pub(crate) fn of(envelope: &Envelope, knowledge: Option<&'a Knowledge>) -> Self {
        let groups = knowledge.map(|knowledge| &*knowledge.groups).filter(|groups| !groups.numbers.is_empty());
        let [id, email] = [&envelope.actor_id, &envelope.email].map(|name| name.as_deref().unwrap_or_default());
        let numbers = groups.map(|groups| {
            let listed = [groups.people.get(id), groups.people.get(&*email.to_lowercase())];
            listed.into_iter().flatten().flatten().copied().collect()
        });
        Self { groups, numbers: numbers.unwrap_or_default(), has_actor: !id.is_empty() || !email.is_empty() }
    }

    /// `name` is in lower case. None if the group's members are not known.
    pub(crate) fn is_in(&self, name: &str) -> Option<bool> {
        Some(self.numbers.contains(self.groups?.numbers.get(name)?))
    }
}
