//! From text to admitted resources, with everything that is wrong on the way.

mod identify;
mod source;

use std::{collections::BTreeSet, sync::Arc};

use hookgate_crds::GROUP;
use hookgate_policy::Problem;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
pub use source::Source;

use self::identify::{Identity, identify};
use crate::{
    Diagnostic, Errors, Manifests, ObjectId, ObjectKind,
    diagnostic::Origin,
    manifests::Entry,
    schema,
    yaml::{self, Places},
};

/// More would only bury the first ones.
const MAX_PROBLEMS_PER_DOCUMENT: usize = 50;

/// A document that is not one of Hookgate's resources.
#[derive(Clone, Debug, Serialize)]
pub struct Skipped {
    /// Its file.
    pub file: Arc<str>,
    /// Its first line.
    pub line: usize,
    /// What it is.
    pub what: String,
}

#[derive(Default)]
pub(crate) struct Loaded {
    /// What the API server would admit.
    pub(crate) manifests: Manifests,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) skipped: Vec<Skipped>,
}

/// An object of a known kind, not yet admitted.
struct Found {
    kind: ObjectKind,
    value: Value,
    origin: Origin,
}

impl Manifests {
    /// The resources in these texts, if the API server would admit them all.
    pub fn parse(sources: &[Source]) -> Result<Self, Errors> {
        let loaded = load(sources);
        Errors::among(&loaded.diagnostics).map(|()| loaded.manifests)
    }
}

pub(crate) fn load(sources: &[Source]) -> Loaded {
    let (mut loaded, mut found, mut copied) = (Loaded::default(), Vec::new(), 0);
    for source in sources {
        for (lines_before, text) in yaml::pieces(&source.text) {
            let origin =
                Origin { file: source.name.clone(), lines_before, text: showable(text), places: Places::default() };
            match yaml::parse(text, &mut copied) {
                Ok(parsed) => found.extend(loaded.sort_out(parsed, &origin)),
                Err((mark, message)) => loaded.diagnostics.push(origin.at(mark, message)),
            }
        }
    }
    found.sort_by_key(|object| object.kind);
    let named = found.iter().filter(|object| object.kind != ObjectKind::Secret).find_map(Found::namespace);
    let named = named.or_else(|| found.iter().find_map(Found::namespace));
    loaded.manifests.namespace = named.unwrap_or("default").to_owned();

    let mut wanted_secrets = BTreeSet::new();
    for object in found {
        let id = object.id(&loaded.manifests.namespace);
        if let (ObjectKind::SecretRef, Some(name)) = (id.kind, object.value["spec"]["secret"]["name"].as_str()) {
            wanted_secrets.insert(ObjectId::new(ObjectKind::Secret, &id.namespace, name));
        }
        if id.kind == ObjectKind::Secret && (id.name.is_empty() || !wanted_secrets.contains(&id)) {
            loaded.skip(&object.origin, "a Secret that no SecretRef names".to_owned());
        } else {
            loaded.admit(id, object);
        }
    }
    loaded
}

/// Only text that is plainly ours is quoted. Broken YAML does not say what it is, so this looks at the words.
fn showable(text: &str) -> Option<Arc<str>> {
    let may_hold_secret = text.split(|c: char| !c.is_alphanumeric()).any(|word| word == "stringData")
        || text.contains("whsec_")
        || text.match_indices("Secret").any(|(start, _)| {
            let before = text[..start].trim_end_matches([' ', '"', '\'', ':', '\n', '\t']);
            before.ends_with("kind") && !text[start..].starts_with("SecretRef")
        });
    let is_ours =
        text.contains(&format!("{GROUP}/v")) || ObjectKind::OURS.iter().any(|kind| text.contains(kind.name()));
    (is_ours && !may_hold_secret).then(|| text.into())
}

impl Found {
    fn namespace(&self) -> Option<&str> {
        self.value["metadata"]["namespace"].as_str().filter(|namespace| !namespace.is_empty())
    }

    fn id(&self, default_namespace: &str) -> ObjectId {
        let name = self.value["metadata"]["name"].as_str().unwrap_or_default();
        ObjectId::new(self.kind, self.namespace().unwrap_or(default_namespace), name)
    }
}

impl Loaded {
    fn skip(&mut self, origin: &Origin, what: String) {
        self.skipped.push(Skipped { file: origin.file.clone(), line: origin.line(), what });
    }

    /// A `namespaceSelector` may ask for its labels.
    fn note_namespace(&mut self, object: &Value) {
        let metadata = &object["metadata"];
        if let (Some("Namespace"), Some(name)) = (object["kind"].as_str(), metadata["name"].as_str()) {
            let labels = serde_json::from_value(metadata["labels"].clone()).unwrap_or_default();
            self.manifests.namespace_labels.insert(name.to_owned(), labels);
        }
    }

    fn sort_out(&mut self, parsed: yaml::Parsed, origin: &Origin) -> Vec<Found> {
        let mut found = Vec::new();
        let mut is_several_objects = false;
        for (value, places) in parsed.documents.into_iter().flat_map(|node| list_items(node.value, node.places)) {
            is_several_objects |= places.members.iter().filter(|(key, _)| key == "kind").count() > 1;
            let origin = Origin { places, ..origin.clone() };
            match identify(&value) {
                Identity::Known(kind @ ObjectKind::Secret) => {
                    found.push(Found { kind, value, origin: Origin { text: None, ..origin } });
                }
                Identity::Known(kind) => found.push(Found { kind, value, origin }),
                Identity::Broken(problem) => self.diagnostics.push(origin.locate(None, problem)),
                Identity::Other(what) => {
                    self.note_namespace(&value);
                    self.skip(&origin, what);
                }
            }
        }
        // With a `---` missing, one of ours may lie hidden under the keys of another kind.
        if !found.is_empty() || is_several_objects {
            let repeated = parsed.repeated_keys.into_iter().take(MAX_PROBLEMS_PER_DOCUMENT);
            self.diagnostics.extend(repeated.map(|(mark, message)| origin.at(mark, message)));
        }
        found
    }

    fn admit(&mut self, id: ObjectId, Found { kind, mut value, origin }: Found) {
        let bytes = value.to_string().len();
        let mut problems = schema::admit(kind, &mut value);
        let first = self.manifests.entries.get(&id).filter(|_| !id.name.is_empty());
        if let Some(Entry { origin: first, .. }) = first {
            let message = format!("defined twice; the other is at {}:{}", first.file, first.line());
            problems.push(Problem::new("metadata.name", message));
        }
        if problems.is_empty() {
            problems.extend(self.add(&id, value).err());
        }
        let problems = problems.into_iter().take(MAX_PROBLEMS_PER_DOCUMENT);
        self.diagnostics.extend(problems.map(|problem| origin.locate(Some(&id), problem)));
        self.manifests.entries.entry(id).or_insert(Entry { origin, bytes });
    }

    fn add(&mut self, id: &ObjectId, mut value: Value) -> Result<(), Problem> {
        value["metadata"]["namespace"] = id.namespace.clone().into();
        value["status"] = Value::Null;
        match id.kind {
            ObjectKind::HookEndpoint => self.manifests.endpoints.push(typed(value)?),
            ObjectKind::PolicyRule => self.manifests.rules.push(typed(value)?),
            ObjectKind::PolicyException => self.manifests.exceptions.push(typed(value)?),
            ObjectKind::DataIndex => self.manifests.indexes.push(typed(value)?),
            ObjectKind::SecretRef => drop(self.manifests.secret_refs.insert(id.clone(), typed(value)?)),
            ObjectKind::Secret => drop(self.manifests.secrets.insert(id.clone(), value)),
        }
        Ok(())
    }
}

/// The objects of a List, as `kubectl get -o yaml` writes it, or else the document itself.
fn list_items(mut value: Value, mut places: Places) -> Vec<(Value, Places)> {
    let is_list = value["kind"].as_str().is_some_and(|kind| kind.ends_with("List"));
    match (value.get_mut("items"), places.members.iter_mut().rfind(|(key, _)| key == "items")) {
        (Some(Value::Array(items)), Some((_, inner))) if is_list => {
            items.drain(..).zip(inner.items.drain(..)).flat_map(|(value, places)| list_items(value, places)).collect()
        }
        _ => vec![(value, places)],
    }
}

/// What the operator does with an admitted object.
fn typed<T: DeserializeOwned>(object: Value) -> Result<T, Problem> {
    serde_path_to_error::deserialize(object)
        .map_err(|error| Problem::new(error.path().to_string(), error.inner().to_string()))
}
