//! Knows the tools by name and type.

use serde_json::Value;

use crate::flow::outside;
use crate::shell::Shell;
use crate::syntax::Dialect;
use crate::{Action, Effects, fields, programs};

/// A tool call that is about to run.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    /// The tool's name, as sent.
    pub name: &'a str,
    /// `tool_info.tool_type`, such as `bash_20250124`.
    pub tool_type: Option<&'a str>,
    /// The tool's input.
    pub input: &'a Value,
}

/// Says what `call` would do.
///
/// Time and memory grow in step with the input, and a 2 MiB stack is enough. What cannot be parsed or resolved, or is
/// past a limit, is [`Risk::Opaque`](crate::Risk::Opaque). A limit also sets [`Effects::truncated`].
pub fn analyze(call: &Call<'_>) -> Effects {
    let name = call.name.to_ascii_lowercase();
    let action = action(call);
    let dialect =
        if name.contains("powershell") || name.contains("pwsh") { Dialect::PowerShell } else { Dialect::Bash };
    let mut shell = Shell::new(programs::run);
    fields::read(&mut shell, &fields::Tool::new(call.name, action, dialect), call.input);
    let mut effects = shell.finish(action);
    if !matches!(action, Action::Shell | Action::Code) {
        effects.outside_content = outside::by_name(call.name, action);
    }
    effects
}

/// Says whether the result of `call` is text that strangers can write, as [`Effects::outside_content`] does.
///
/// This is for the many calls in a conversation's history: it parses only the commands that may download something.
pub fn brings_outside_content(call: &Call<'_>) -> bool {
    match action(call) {
        Action::Shell | Action::Code => outside::may_download(call.input) && analyze(call).outside_content,
        action => outside::by_name(call.name, action),
    }
}

fn action(call: &Call<'_>) -> Action {
    let name = call.name.to_ascii_lowercase();
    // A type is a name and a date. It is Anthropic's word, where the name is the caller's.
    let tool_type = call.tool_type.map(|dated| dated.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_'));
    // One type covers the container's shell, editor and interpreter.
    let tool_type = tool_type.filter(|_| !name.ends_with("_code_execution"));
    let action = tool_type.and_then(|name| action_of(name, call.input)).or_else(|| action_of(&name, call.input));
    action.unwrap_or(if name.starts_with("mcp__") { Action::Mcp } else { Action::Other })
}

fn action_of(name: &str, input: &Value) -> Option<Action> {
    Some(match name {
        "bash"
        | "bash_tool"
        | "bash_code_execution"
        | "shell"
        | "powershell"
        | "monitor"
        | "run_terminal_cmd"
        | "run_shell_command"
        | "local_shell"
        | "exec_command"
        | "mcp__workspace__bash"
        | "mcp__remote-devices__device_bash" => Action::Shell,
        "repl" | "code_execution" | "python" => Action::Code,
        "read" | "view" | "glob" | "grep" | "ls" | "notebookread" | "read_file" | "list_dir" => Action::Read,
        "write" | "edit" | "multiedit" | "notebookedit" | "create_file" | "file_create" | "str_replace"
        | "strreplace" | "write_file" | "edit_file" | "delete" | "delete_file" => Action::Write,
        "text_editor"
        | "str_replace_editor"
        | "str_replace_based_edit_tool"
        | "text_editor_code_execution"
        | "memory" => {
            if input["command"] == "view" {
                Action::Read
            } else {
                Action::Write
            }
        }
        "websearch" | "web_search" | "image_search" => Action::Search,
        "webfetch" | "web_fetch" | "mcp__workspace__web_fetch" => Action::Fetch,
        _ => return None,
    })
}
