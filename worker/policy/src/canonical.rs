//! A spec as JSON that says only what its author set.

use serde::Serialize;
use serde_json::{Value, json};

/// The spec as JSON with sorted keys. Digests are made from it, so it must stay the same in every release.
pub(crate) fn canonical(spec: &impl Serialize) -> Value {
    let mut value = json!(spec);
    drop_unset(&mut value, true);
    value.sort_all_objects();
    value
}

/// A field that a later release adds must not change the hash of a rule that does not use it. In a
/// test's own JSON only nulls go, because `kubectl apply` drops those.
fn drop_unset(value: &mut Value, is_typed: bool) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| drop_unset(item, is_typed)),
        Value::Object(members) => members.retain(|key, member| {
            drop_unset(member, is_typed && !["frame", "toolCall", "message", "lists"].contains(&key.as_str()));
            !(member.is_null() || is_typed && member.as_array().is_some_and(Vec::is_empty))
        }),
        _ => {}
    }
}
