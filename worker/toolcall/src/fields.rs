//! Reads a tool by its name and the names of its fields, which serves tools that nobody has told us about too.

use serde_json::Value;

use crate::code::{self, Language};
use crate::effects::READ_WRITE;
use crate::flow::outside;
use crate::resources::{self, DATABASES};
use crate::shell::{Shell, StepId};
use crate::syntax::Dialect;
use crate::target::Reach;
use crate::words::{any_listed, listed, words_of};
use crate::{Access, Action, Risk, api, host, messages, query};

/// How deep in objects and arrays fields are looked for. Rich text nests some dozens deep.
pub(crate) const MAX_DEPTH: usize = 128;
/// Words in the name of a tool that runs what it is given in a shell.
const SHELLS: &str = "shell bash terminal ssh tmux iterm pty";
/// Programs that servers wrap, with only the arguments in a field.
const WRAPPED_PROGRAMS: &str = "git gh kubectl helm docker terraform aws gcloud az";

/// Words in the name of a tool whose `context` or `project` is a cluster or a cloud account.
const CLOUDS: &str = "kubernetes k8s kube kubectl helm aws gcp gcloud bigquery azure az terraform tfe pulumi";
const CONTEXT_FIELDS: &str = "context kubecontext cluster profile profilename awsprofile project projectid subscription \
    subscriptionid workspace workspacename stack";

pub(crate) struct Tool {
    /// The words of its name, with those of its MCP server.
    words: Vec<String>,
    /// The words of its own name.
    pub(crate) operation: Vec<String>,
    /// It belongs to one of Claude's applications, and stays within it.
    pub(crate) is_own: bool,
    action: Action,
    dialect: Dialect,
}

impl Tool {
    pub(crate) fn new(name: &str, action: Action, dialect: Dialect) -> Self {
        // Most calls are to a shell, whose name says no more.
        let name = if action == Action::Shell { "" } else { name };
        let own_name = name.rsplit("__").next().unwrap_or(name);
        Self {
            words: words_of(name),
            operation: words_of(own_name),
            is_own: outside::is_own_tool(name),
            action,
            dialect,
        }
    }

    pub(crate) fn is_unknown(&self) -> bool {
        matches!(self.action, Action::Mcp | Action::Other)
    }

    /// Whether an unknown tool's name, with its server's, holds a word of `list`.
    pub(crate) fn suggests(&self, list: &str) -> bool {
        self.is_unknown() && any_listed(list, &self.words)
    }

    /// Whether the tool's own name holds a word of `list`.
    pub(crate) fn does(&self, list: &str) -> bool {
        any_listed(list, &self.operation)
    }

    /// As `interact_with_process` does, and `process_text` does not.
    fn types_into_process(&self) -> bool {
        self.suggests(SHELLS)
            || self.suggests("stdin")
            || self.does("process") && self.does("interact send write input")
    }

    /// What it is taken to do with the paths that it is given.
    fn accesses(&self) -> &'static [Access] {
        match self.action {
            Action::Write => &[Access::Write],
            Action::Mcp | Action::Other if self.does("delete remove rm") => &[Access::Delete],
            Action::Mcp | Action::Other if self.does("write edit create append move copy download") => &[Access::Write],
            Action::Mcp | Action::Other if !outside::only_reads(&self.operation) && !self.does("upload send") => {
                READ_WRITE
            }
            _ => &[Access::Read],
        }
    }

    fn queries_database(&self) -> bool {
        (self.suggests(DATABASES) || self.suggests("query migration")) && !self.does("search docs explain")
    }

    fn wrapped_program(&self) -> Option<&str> {
        self.words.iter().map(String::as_str).rfind(|word| self.is_unknown() && listed(WRAPPED_PROGRAMS, word))
    }
}

pub(crate) fn read(shell: &mut Shell, tool: &Tool, input: &Value) {
    let step = shell.begin(None);
    if let Some(folder) = text_field(input, "cwd workdir workingdirectory") {
        shell.change_folder(folder);
    }
    match tool.action {
        Action::Shell | Action::Code => {
            let given = |key: &&str| input[key].is_string() || input[key].is_array();
            let readable = input.is_string() || ["command", "cmd", "script", "code"].iter().any(given);
            shell.flag_if(!readable && input.get("restart").is_none(), step, Risk::Opaque);
        }
        Action::Read => search(shell, step, tool, input),
        Action::Mcp | Action::Other if !is_set(input, "dryrun") => {
            if let Some(risk) = destroyed_by_request(input).or_else(|| destroyed_by_name(tool, input)) {
                shell.flag(step, risk);
            }
            messages::note(shell, step, tool, input);
        }
        Action::Fetch => messages::note(shell, step, tool, input),
        _ => {}
    }
    let bare_key = if tool.action == Action::Code { "code" } else { "command" };
    Fields { shell, tool, step }.value(bare_key, input, input, 0);
}

/// One spelling for `dry_run`, `dry-run` and `dryRun`.
pub(crate) fn plain_key(key: &str) -> String {
    let mut plain = key.to_ascii_lowercase();
    plain.retain(|c| !matches!(c, '_' | '-'));
    plain
}

/// The first field of `object` whose plain key is in `keys`.
pub(crate) fn field<'a>(object: &'a Value, keys: &str) -> Option<&'a Value> {
    object.as_object()?.iter().find(|(key, _)| listed(keys, &plain_key(key))).map(|(_, value)| value)
}

pub(crate) fn text_field<'a>(object: &'a Value, keys: &str) -> Option<&'a str> {
    field(object, keys)?.as_str().filter(|text| !text.is_empty())
}

/// Booleans sometimes arrive as strings.
fn is_set(object: &Value, keys: &str) -> bool {
    field(object, keys).is_some_and(|value| value == true || value == "true")
}

/// Notes where `Glob` and `Grep` look.
fn search(shell: &mut Shell, step: StepId, tool: &Tool, input: &Value) {
    let folder = text_field(input, "path targetdirectory");
    // Grep's `pattern` is what it looks for, and its `glob` is where.
    let files = text_field(input, if tool.does("glob") { "pattern globpattern" } else { "glob globpattern" });
    match (files, folder) {
        (Some(files), _) => shell.globs(step, folder.unwrap_or("."), files),
        (None, Some(folder)) if tool.does("grep") && input.get("type").is_none() => shell.tree(step, folder),
        _ => {}
    }
}

/// For a tool that sends any HTTP request.
fn destroyed_by_request(input: &Value) -> Option<Risk> {
    let url = text_field(input, "url uri endpoint")?;
    let body = field(input, "body data json").map(|body| body.as_str().map_or_else(|| body.to_string(), str::to_owned));
    api::destroyed_by(text_field(input, "method").unwrap_or_default(), url, &body.unwrap_or_default())
}

fn destroyed_by_name(tool: &Tool, input: &Value) -> Option<Risk> {
    if tool.suggests("git github gitlab") {
        if tool.does("push ref") && is_set(input, "force delete mirror") {
            return Some(Risk::RewriteRemote);
        } else if tool.does("reset") && (text_field(input, "mode") == Some("hard") || is_set(input, "hard")) {
            return Some(Risk::DiscardGit);
        }
    }
    if tool.does("delete") && tool.does("many all") && tool.suggests(DATABASES) {
        let is_empty = |filter: &Value| matches!(filter.to_string().as_str(), "null" | "{}" | "\"{}\"" | "\"\"");
        return field(input, "filter where query ids keys").is_none_or(is_empty).then_some(Risk::DropData);
    }
    // One tool may serve several operations, as in `manage_database` with `action: delete`.
    let chosen = text_field(input, "action operation method command").filter(|text| !text.contains(' '));
    let operation = [tool.operation.clone(), words_of(chosen.unwrap_or_default())].concat();
    let kind = text_field(input, "kind resourcetype resource");
    resources::destroyed_by(&operation, &tool.words, kind)
}

struct Fields<'a> {
    shell: &'a mut Shell,
    tool: &'a Tool,
    step: StepId,
}

impl Fields<'_> {
    /// Reads the value of field `key` of `object`.
    fn value(&mut self, key: &str, value: &Value, object: &Value, depth: usize) {
        let runs = self.tool.action == Action::Shell || self.tool.is_unknown();
        let is_command = runs && (key.ends_with("command") || listed("cmd commandline", key));
        let is_bare_arguments =
            key == "args" && object.get("command").is_none() && self.tool.wrapped_program().is_some();
        match value {
            Value::Array(_) | Value::Object(_) if depth == MAX_DEPTH => self.shell.truncate(),
            Value::Array(words) if (is_command || is_bare_arguments) && words.iter().all(Value::is_string) => {
                self.program(None, words);
            }
            Value::String(program) if is_command && !program.contains(' ') && object["args"].is_array() => {
                self.program(Some(program), object["args"].as_array().map_or(&[], Vec::as_slice));
            }
            Value::String(text) if is_command || is_bare_arguments => self.command(text),
            Value::String(text) => self.text(key, text, object),
            Value::Array(items) => items.iter().for_each(|item| self.value(key, item, &Value::Null, depth + 1)),
            Value::Object(fields) => {
                for (key, field) in fields {
                    self.value(&plain_key(key), field, value, depth + 1);
                }
            }
            _ => {}
        }
    }

    /// The program that the tool wraps, if a command that starts with `first` leaves it out.
    fn implied_program(&self, first: &str) -> Option<String> {
        let runs_elsewhere = self.tool.does("exec container pod") || self.tool.suggests(SHELLS);
        self.tool.wrapped_program().filter(|_| !runs_elsewhere && !listed(WRAPPED_PROGRAMS, first)).map(str::to_owned)
    }

    fn program(&mut self, program: Option<&str>, words: &[Value]) {
        let words = program.into_iter().chain(words.iter().filter_map(Value::as_str));
        let words: Vec<String> = words.map(str::to_owned).collect();
        match words.first().and_then(|first| self.implied_program(first)) {
            // With `rm -rf` the words may as well be a whole command.
            Some(program) if words[0] != "rm" => self.shell.run_program(&[vec![program], words].concat(), ""),
            _ => self.shell.run_program(&words, ""),
        };
    }

    fn command(&mut self, text: &str) {
        let tool = self.tool;
        // Many tools name an operation in `command`, such as "create".
        if tool.action == Action::Shell || text.contains(' ') || tool.suggests(SHELLS) || tool.suggests("exec run") {
            self.shell.script(text, tool.dialect, "");
            if let Some(program) = self.implied_program(text.split(' ').next().unwrap_or(text)) {
                self.shell.script(&format!("{program} {text}"), tool.dialect, "");
            }
        }
        self.shell.flag_if(tool.queries_database() && query::destroys(text), self.step, Risk::DropData);
    }

    fn text(&mut self, key: &str, text: &str, object: &Value) {
        let (tool, step) = (self.tool, self.step);
        let ends = |endings: &str| endings.split(' ').any(|end| key.strip_suffix('s').unwrap_or(key).ends_with(end));
        let executes =
            || tool.action == Action::Code || tool.suggests("exec execute executecode run eval evaluate repl");
        match key {
            // Nearly every shell call has one.
            "description" => {}
            "commands" | "script" if tool.action == Action::Shell || tool.suggests(SHELLS) => self.command(text),
            "commands" if executes() => self.command(text),
            // What is typed into a running process, which may be a shell, an interpreter or a database client.
            "input" | "stdin" | "text" | "keys" | "chars" if tool.types_into_process() => {
                self.shell.script(text, tool.dialect, "");
                code::read(self.shell, step, text, Language::Other);
            }
            "code" | "script" if executes() => match object["language"].as_str() {
                Some("bash" | "sh" | "shell" | "zsh") => drop(self.shell.script(text, Dialect::Bash, "")),
                Some("powershell" | "pwsh") => drop(self.shell.script(text, Dialect::PowerShell, "")),
                Some("sql") => self.shell.flag_if(query::destroys(text), step, Risk::DropData),
                _ => code::read(self.shell, step, text, Language::Other),
            },
            "query" | "queries" | "statement" | "statements" | "cypher" if tool.queries_database() => {
                self.shell.flag_if(query::destroys(text), step, Risk::DropData);
            }
            _ if tool.is_unknown() && (key.starts_with("sql") || key.ends_with("sql")) => {
                self.shell.flag_if(query::destroys(text), step, Risk::DropData);
            }
            _ if ends("url uri href endpoint link") => {
                self.shell.host(step, text);
                self.shell.visit(step, &host::full_url(key, text).unwrap_or_default());
            }
            _ if listed("host hostname domain connectionstring", key) => {
                self.shell.host(step, text);
                self.shell.visit(step, text);
            }
            _ if listed(CONTEXT_FIELDS, key) && tool.suggests(CLOUDS) => {
                self.shell.context(step, text);
            }
            "destination" | "dest" if tool.does("move copy") && host::url_in(text).is_none() => {
                self.shell.overwrite(step, text);
            }
            _ if ends("path file filename dir directory directories folder") && !ends("xpath jsonpath profile") => {
                self.path(text, object);
            }
            "source" | "src" | "destination" | "dest" | "target" if tool.is_unknown() => {
                let is_source = matches!(key, "source" | "src");
                let moved: &[Access] =
                    if tool.does("move rename") { &[Access::Read, Access::Delete] } else { &[Access::Read] };
                self.shell.mention(step, text, if is_source { moved } else { tool.accesses() });
            }
            _ => {}
        }
    }

    fn path(&mut self, text: &str, object: &Value) {
        let (tool, step) = (self.tool, self.step);
        let removes = tool.does("delete remove rm");
        let is_one_file = tool.action == Action::Write || tool.does("file") && !tool.does("directory folder");
        let writes_whole =
            tool.does("write") || tool.does("create") && tool.does("file") || object["command"] == "create";
        if host::url_in(text).is_some() {
            self.shell.mention(step, text, &[]);
        } else if removes && is_one_file && object["recursive"] != true {
            self.shell.remove(step, text, Reach::File);
        } else if removes && (is_one_file || tool.suggests("filesystem fs directory folder path")) {
            self.shell.remove(step, text, Reach::Tree);
        } else if text.contains('\n') {
            // The file's content, and not its name.
        } else if writes_whole && object["mode"] != "append" {
            self.shell.overwrite(step, text);
        } else {
            self.shell.access(step, text, tool.accesses());
        }
    }
}
