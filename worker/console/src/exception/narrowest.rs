//! From a record to the least that lifts its denial.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, bail, ensure};
use hookgate_audit::Pseudonyms;
use hookgate_audit::record::{Effect, Finding, Match, Outcome, Record, findings_per_match, spell_out_controls};
use hookgate_policy::MAX_EVIDENCE;
use serde_json::{Value, json};

/// A PolicyException, less its name, its end and its reason.
#[derive(Clone)]
pub(super) struct Draft {
    pub(super) namespace: String,
    pub(super) rule: String,
    pub(super) conditions: Value,
    pub(super) fingerprints: Vec<String>,
    /// In what way it lifts more than the one denial.
    pub(super) caveat: Option<String>,
}

/// What lifts every rule that denied, or if none did, every rule that would have. An error says why nothing does.
pub(super) fn drafts(record: &Record<'_>) -> anyhow::Result<Vec<Draft>> {
    if let Some(error) = record.errors.iter().find(|error| error.denies) {
        bail!(
            "it was denied because it could not be judged ({}), and no exception lifts that",
            spell_out_controls(&error.cause)
        );
    }
    let effect = if record.verdict == Outcome::Deny { Effect::Enforced } else { Effect::Shadow };
    let denying = Vec::from_iter(record.matches.iter().filter(|found| found.effect == effect));
    ensure!(!denying.is_empty(), "it was not denied");
    let person = person(record)?;
    let mut drafts = Vec::new();
    for found in denying {
        drafts.extend(
            for_rule(found, record, &person)
                .with_context(|| format!("the rule {}", spell_out_controls(&found.rule)))?,
        );
    }
    Ok(drafts)
}

fn person(record: &Record<'_>) -> anyhow::Result<Value> {
    let email = record.email.as_deref().filter(|email| email.find('@').is_some_and(|at| at > 0));
    let mut names = [("emails", email), ("actorIds", record.actor_id.as_deref())].into_iter();
    let named = names.find_map(|(field, name)| Some(json!({field: exactly(field, name).ok()?})));
    named.context("the record names no single person, so the exception would hold for others too")
}

fn for_rule(found: &Match<'_>, record: &Record<'_>, person: &Value) -> anyhow::Result<Vec<Draft>> {
    ensure!(!found.refuses_exceptions, "it has allowExceptions: false");
    let (namespace, rule) = found.rule.split_once('/').context("it has no namespace")?;
    let (namespace, rule) = (namespace.to_owned(), rule.to_owned());
    let draft = Draft { namespace, rule, conditions: person.clone(), fingerprints: Vec::new(), caveat: None };
    let room = findings_per_match(record.matches.len());
    if found.findings.iter().any(|finding| finding.fingerprint.is_some()) {
        let has_rows = found.findings.iter().any(|finding| finding.row.is_some());
        let caveat = has_rows.then(|| "an exception for rows of a data index ends when the index changes".to_owned());
        return Ok(vec![Draft { fingerprints: values(&found.findings, room)?, caveat, ..draft }]);
    }
    ensure!(found.findings.len() < room, TOO_MANY);
    if found.findings.is_empty() {
        return Ok(vec![for_request(draft, record)]);
    }
    if found.findings.iter().any(|finding| &*finding.detector == "release-code") {
        bail!("Claude tried to pass on a release code, which no exception allows");
    }
    let (attachments, calls): (Vec<_>, Vec<_>) = found.findings.iter().partition(|it| &*it.detector == "attachment");
    if calls.is_empty() {
        let names = attachments.iter().map(|it| it.file.as_deref().context("an attachment has no name to except"));
        let mut draft = draft;
        draft.conditions["attachment"] = json!({"fileNames": exactly("file", names.collect::<Result<Vec<_>, _>>()?)?});
        return Ok(vec![draft]);
    }
    // The conditions of one exception must all hold for one command, so each kind of command needs its own.
    let mut commands = BTreeMap::<_, Vec<&Finding<'_>>>::new();
    for call in calls {
        let names = [call.tool.as_deref(), call.origin.as_deref(), call.program.as_deref()];
        commands.entry((call.block, &*call.detector, names)).or_default().push(call);
    }
    commands.values().map(|findings| for_command(draft.clone(), findings)).collect()
}

const TOO_MANY: &str = "it found more than a record lists, so an exception for those would not lift the denial; \
                        remove them from the conversation, or write a wider exception by hand";

/// Every content entry must hold, so the values of one will do. A term is the last choice, as it fits many texts.
fn values(findings: &[Finding<'_>], room: usize) -> anyhow::Result<Vec<String>> {
    let mut entries = BTreeMap::<usize, (bool, BTreeSet<&str>)>::new();
    for finding in findings {
        if let (Some(entry), Some(fingerprint)) = (finding.entry, finding.fingerprint.as_deref()) {
            let (has_terms, values) = entries.entry(entry).or_default();
            *has_terms |= &*finding.detector == "term";
            values.insert(fingerprint);
        }
    }
    let share = MAX_EVIDENCE / entries.len().max(1);
    let complete = entries.values().filter(|(_, values)| values.len() < share && findings.len() < room);
    let (_, values) = complete.min_by_key(|(has_terms, values)| (*has_terms, values.len())).context(TOO_MANY)?;
    Ok(values.iter().map(|value| (*value).to_owned()).collect())
}

/// A rule about the request as a whole, such as its model or its hour.
fn for_request(mut draft: Draft, record: &Record<'_>) -> Draft {
    for (field, value) in [("applications", &record.application), ("models", &record.model)] {
        if let Ok(set) = exactly(field, value.as_deref()) {
            draft.conditions[field] = set;
        }
    }
    let caveat = "found no value or target, so this lifts all of it for this person, application and model";
    Draft { caveat: Some(format!("the rule {} {caveat}", draft.rule)), ..draft }
}

/// `findings` differ only in their paths, hosts, recipients and contexts.
fn for_command(mut draft: Draft, findings: &[&Finding<'_>]) -> anyhow::Result<Draft> {
    let is_unknown_send = |it: &&Finding<'_>| {
        &*it.detector == "send" && [&it.recipient, &it.host, &it.file, &it.context].iter().all(|name| name.is_none())
    };
    ensure!(!findings.iter().any(is_unknown_send), "the recipient is not known, and so could be anyone");
    let mut tool = json!({});
    let named = Vec::from_iter(
        findings.iter().map(|it| [&it.tool, &it.origin, &it.program, &it.host, &it.file, &it.recipient, &it.context]),
    );
    let fields = [
        ("names", "tool"),
        ("origins", "origin"),
        ("programs", "program"),
        ("hosts", "host"),
        ("paths", "path"),
        ("sendsTo", "recipient"),
        ("contexts", "context"),
    ];
    for (column, (field, noun)) in fields.into_iter().enumerate() {
        let values = Vec::from_iter(named.iter().filter_map(|names| names[column].as_deref()));
        if !values.is_empty() {
            tool[field] = exactly(noun, values)?;
        }
    }
    // A relative path would otherwise fit a file of that name in any folder.
    let paths = findings.iter().filter_map(|finding| finding.file.as_deref());
    let elsewhere = BTreeSet::from_iter(paths.flat_map(namesakes));
    if !elsewhere.is_empty() {
        tool["paths"]["notIn"] = json!(elsewhere);
    }
    if let Some(class) =
        findings.first().map(|finding| &*finding.detector).filter(|detector| !["tool", "send"].contains(detector))
    {
        tool["commands"] = json!([class]);
    }
    ensure!(tool != json!({}), "the record does not say which call matched");
    if ["hosts", "paths", "sendsTo", "contexts"].iter().all(|field| tool.get(field).is_none()) {
        let caveat = "names no path or host, so this lifts every such call of this person's";
        draft.caveat = Some(format!("what the rule {} matched {caveat}", draft.rule));
    }
    draft.conditions["tool"] = tool;
    Ok(draft)
}

/// Globs for the other paths that end in this one.
fn namesakes(path: &str) -> Vec<String> {
    let is_anchored = path.starts_with(['/', '~']) || path.get(1..2) == Some(":");
    match path.split('/').next() {
        _ if is_anchored => Vec::new(),
        Some(".") => Vec::new(),
        Some("..") => vec![format!("../{path}")],
        _ => vec![format!("?*/{path}"), format!("/{path}")],
    }
}

/// A set that fits these values and no others.
fn exactly<'a>(noun: &str, values: impl IntoIterator<Item = &'a str>) -> anyhow::Result<Value> {
    let values = BTreeSet::from_iter(values);
    ensure!(!values.is_empty() && !values.contains(""), "the {noun} is missing");
    for value in &values {
        let has_pseudonym = value.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').any(Pseudonyms::is_one);
        if value.contains("***") || value.starts_with('…') || has_pseudonym {
            bail!("the {noun} {value:?} is masked or cut short in the record; write the exception by hand");
        }
        ensure!(!value.contains("${"), "the {noun} {value:?} has a variable, and so could be anything");
        ensure!(
            !value.contains(['*', '?', '[']),
            "the {noun} {value:?} has a wildcard, and so would excuse others too"
        );
    }
    Ok(json!({"in": values}))
}
