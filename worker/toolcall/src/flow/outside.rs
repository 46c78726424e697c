//! Whether a tool's result is text that strangers can write.

use serde_json::Value;

use crate::Action;
use crate::words::{any_listed, listed, words_of};

/// The tools of Claude's own applications that neither read from outside nor send there. A subagent's own calls show
/// what it does.
const OWN_TOOLS: &str = "Agent Task TaskCreate TaskUpdate TaskGet TaskList TaskOutput TaskStop TodoWrite TodoRead Skill \
    SlashCommand AskUserQuestion EnterPlanMode ExitPlanMode EnterWorktree ExitWorktree ToolSearch SendMessage \
    SendUserMessage SendUserFile PushNotification TeamCreate TeamDelete BashOutput KillShell KillBash LSP CronCreate \
    CronDelete CronList ScheduleWakeup StructuredOutput artifacts present_files";
/// MCP servers that only know this machine.
const LOCAL_SERVERS: &str = "filesystem ide memory sequential-thinking sequentialthinking time";
const READING: &str = "get list search read fetch find query view describe download retrieve lookup check";
/// A tool that does only one of these answers with little more than a receipt.
const WRITING: &str = "create update delete remove add set write send post upload share reply forward move rename";

pub(crate) fn is_own_tool(name: &str) -> bool {
    listed(OWN_TOOLS, name)
}

/// Whether the words of a tool's own name say that it looks something up. In `get_post`, the first verb decides.
/// `find_and_forward` does two things.
pub(crate) fn only_reads(operation: &[String]) -> bool {
    let first_verb = operation.iter().find(|word| listed(READING, word) || listed(WRITING, word));
    let then_writes = operation.windows(2).any(|pair| pair[0] == "and" && listed(WRITING, &pair[1]));
    first_verb.is_some_and(|verb| listed(READING, verb)) && !then_writes
}

/// What the tool's name says. For a shell or an interpreter, the commands decide.
pub(crate) fn by_name(name: &str, action: Action) -> bool {
    match action {
        Action::Fetch | Action::Search => true,
        Action::Mcp | Action::Other => {
            let (server, operation) = name.trim_start_matches("mcp__").rsplit_once("__").unwrap_or(("", name));
            let operation = words_of(operation);
            let only_writes = any_listed(WRITING, &operation)
                && !any_listed(READING, &operation)
                && !any_listed("request http browser page tab", &operation);
            !is_own_tool(name) && !listed(LOCAL_SERVERS, server) && !only_writes
        }
        Action::Shell | Action::Code | Action::Read | Action::Write => false,
    }
}

/// Whether a command or a program has a word without which it downloads nothing. Most have none, and need no parsing.
pub(crate) fn may_download(input: &Value) -> bool {
    match input {
        Value::String(text) => text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric()).any(suggests_download),
        Value::Array(items) => items.iter().any(|item| !item.is_string() || may_download(item)),
        Value::Object(fields) => fields.values().any(|field| field.is_object() || may_download(field)),
        _ => false,
    }
}

fn suggests_download(word: &[u8]) -> bool {
    let mut buffer = [0; 20];
    let Some(lower) = buffer.get_mut(..word.len()) else { return false };
    lower.copy_from_slice(word);
    lower.make_ascii_lowercase();
    matches!(
        &*lower,
        b"http"
            | b"https"
            | b"curl"
            | b"wget"
            | b"xh"
            | b"lynx"
            | b"w3m"
            | b"links"
            | b"elinks"
            | b"aria2c"
            | b"iwr"
            | b"irm"
            | b"webrequest"
            | b"restmethod"
            | b"webclient"
            | b"gh"
            | b"glab"
            | b"jira"
            | b"acli"
            | b"linear"
            | b"clone"
            | b"scp"
            | b"rsync"
            | b"sftp"
            | b"s3"
            | b"gs"
            | b"rclone"
            | b"azcopy"
            | b"mail"
            | b"mailx"
            | b"mutt"
            | b"neomutt"
            | b"himalaya"
            | b"notmuch"
            | b"fetchmail"
            | b"imaplib"
            | b"poplib"
            | b"fetch"
            | b"requests"
            | b"httpx"
            | b"axios"
            | b"urlopen"
            | b"webfetch"
            | b"websearch"
            | b"mcp"
            | b"view"
            | b"info"
    )
}
