//! docs/reference.md, from the CRDs.

use std::collections::VecDeque;

use serde_json::Value;

use super::cell;

const INTRODUCTION: &str = "# Resource reference

This page lists every field of [PolicyRule](#policyrule), [PolicyException](#policyexception), [DataIndex](#dataindex),
[SecretRef](#secretref) and [HookEndpoint](#hookendpoint). All are namespaced, and have the API version `hookgate.dev/v1alpha1`.
In a cluster, `kubectl explain policyrule.spec` shows the same descriptions. To learn how the fields work together, read
[Writing rules](rules.md) and [Endpoints](endpoints.md).

A null is the same as an absent field. Unless its row says otherwise, a text holds up to 4,096 characters, and a list or a map
up to 1,024 items. A duration is written `500ms`, `4s`, `1h30m` or `90d`, and a time `2027-03-01T00:00:00Z`.
";

/// Fields that are Kubernetes' own, and which its manual describes better.
const POD_FIELDS: [&str; 4] = ["affinity", "resources", "tolerations", "topologySpreadConstraints"];
const POD_REFERENCE: &str = "https://kubernetes.io/docs/reference/kubernetes-api/workload-resources/pod-v1/";

pub(super) fn page() -> String {
    let [endpoint, rule, secret_ref, exception, index] = hookgate_crds::definitions();
    let mut page = INTRODUCTION.to_owned();
    for definition in [&rule, &exception, &index, &secret_ref, &endpoint] {
        let (names, schema) =
            (&definition["spec"]["names"], &definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"]);
        let (kind, short) = (text(&names["kind"]), text(&names["shortNames"][0]));
        page +=
            &format!("\n## {kind}\n\n{} Short name: `{short}`.{}\n", text(&schema["description"]), conditions(schema));
        let mut tables = Tables { kind, known: Vec::new(), queue: VecDeque::new() };
        for part in ["spec", "status"] {
            tables.link(part, &schema["properties"][part]);
            while let Some((path, object)) = tables.queue.pop_front() {
                page += &tables.table(&path, object);
            }
        }
    }
    page
}

/// One table for each distinct object, under the first path at which it stands.
struct Tables<'a> {
    kind: &'a str,
    known: Vec<(String, &'a Value)>,
    queue: VecDeque<(String, &'a Value)>,
}

impl<'a> Tables<'a> {
    fn table(&mut self, path: &str, object: &'a Value) -> String {
        let header = "| Field | Type | Default | Meaning |\n|---|---|---|---|";
        let mut table = format!("\n### {} {path}\n{}\n{header}\n", self.kind, conditions(object));
        for (name, field) in object["properties"].as_object().unwrap() {
            let default = match &field["default"] {
                _ if object["required"].as_array().is_some_and(|all| all.contains(&name.as_str().into())) => {
                    "required".into()
                }
                Value::Null | Value::Object(_) => String::new(),
                Value::String(text) => format!("`{text}`"),
                other => format!("`{other}`"),
            };
            let kind = self.kind_of(&format!("{path}.{name}"), field);
            table += &format!("| `{name}` | {kind} | {default} | {} |\n", cell(text(&field["description"])));
        }
        table
    }

    fn kind_of(&mut self, path: &str, schema: &'a Value) -> String {
        if path.strip_prefix("spec.pod.").is_some_and(|field| POD_FIELDS.contains(&field)) {
            return format!("[as in a Pod]({POD_REFERENCE})");
        }
        let most = |keyword: &str, unit: &str| match schema[keyword].as_u64() {
            None | Some(1024) => String::new(),
            Some(4096 | 32768) if keyword == "maxLength" => String::new(),
            Some(most) => format!(" (up to {most}{unit})"),
        };
        if let Some(choices) = schema["enum"].as_array() {
            return Vec::from_iter(choices.iter().map(|choice| format!("`{}`", text(choice)))).join(", ");
        }
        match text(&schema["type"]) {
            "array" => {
                format!("list{} of {}", most("maxItems", ""), self.kind_of(&format!("{path}[]"), &schema["items"]))
            }
            "object" if schema["properties"].is_object() => self.link(path, schema),
            "object" if schema["additionalProperties"].is_object() => {
                format!("map{} of {}", most("maxProperties", ""), self.kind_of(path, &schema["additionalProperties"]))
            }
            "object" if schema["x-kubernetes-preserve-unknown-fields"] == true => "any object".into(),
            "object" => "`{}`".into(),
            "string" if schema["format"] == "date-time" => "time".into(),
            "string" if text(&schema["pattern"]).contains("ms|s") => "duration".into(),
            "string" if text(&schema["pattern"]).starts_with("^[a-z0-9]") => "name".into(),
            "string" => format!("text{}", most("maxLength", " characters")),
            "integer" => match (schema["minimum"].as_f64(), schema["maximum"].as_f64()) {
                (Some(least), Some(most)) => format!("{least} to {most}"),
                _ => "integer".into(),
            },
            "" if schema["x-kubernetes-preserve-unknown-fields"] == true => "name, or list of names".into(),
            "" => "integer or text".into(),
            other => other.into(),
        }
    }

    fn link(&mut self, path: &str, object: &'a Value) -> String {
        // `sendsTo` has one more field than a set, and so gets a table of its own.
        let is_set = object["properties"]["notIn"].is_object() && !path.ends_with(".sendsTo");
        let (path, label) = if is_set { ("set", "set") } else { (path, "object") };
        let known = self.known.iter().find(|(_, other)| other["properties"] == object["properties"]);
        let path = known.map(|(path, _)| path.clone()).unwrap_or_else(|| {
            self.known.push((path.to_owned(), object));
            self.queue.push_back((path.to_owned(), object));
            path.to_owned()
        });
        let anchor = format!("{}-{}", self.kind, path.replace(['.', '[', ']'], "")).to_lowercase();
        format!("[{label}](#{anchor})")
    }
}

/// The object's rules across fields, as a paragraph.
fn conditions(object: &Value) -> String {
    let rules = object["x-kubernetes-validations"].as_array().into_iter().flatten();
    rules.map(|rule| format!("\nChecked: {}.\n", text(&rule["message"]))).collect()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
