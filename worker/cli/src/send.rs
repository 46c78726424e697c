//! `hookgate send`: one frame, one verdict.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use hookgate_audit::record::spell_out_controls;
use hookgate_caller::{Caller, Delivery, frames};
use hookgate_protocol::{SIMULATED_ID_PREFIX, SigningKey, Verdict};
use serde_json::Value;

use crate::command::{Exit, block_on};
use crate::conversation::Conversation;
use crate::input::read;
use crate::secret::SecretArgs;
use crate::target::{self, TargetArgs};
use crate::terminal::{self, Colors};

/// Sign and send a text, a tool call or a frame, and print the verdict
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  hookgate send --insecure 'charge 4539 1488 0343 6467'
  hookgate send --insecure --tool Bash --input '{"command": "git push --force"}'
  hookgate send --insecure --conversation chat.json 'release K7M2-9QXA it is a test password'
  git diff | hookgate send --url https://hooks.example.com --email ada@example.com
  hookgate send --url https://hooks.example.com --frame frame.json --json

Exit codes: 0 allowed, 1 denied, 2 no verdict."#)]
pub(crate) struct Args {
    /// What the user typed [default: standard input]
    #[arg(conflicts_with_all = ["tool", "frame"])]
    text: Option<String>,
    /// Send a call to this tool, about to run
    #[arg(long, value_name = "NAME", conflicts_with = "frame")]
    tool: Option<String>,
    /// The tool call's input
    #[arg(long, value_name = "JSON", requires = "tool", default_value = "{}")]
    input: String,
    /// Send this JSON file, or standard input for -, as the whole frame
    #[arg(long, value_name = "FILE", conflicts_with_all = ["email", "application", "model", "conversation"])]
    frame: Option<PathBuf>,
    /// Continue the conversation in this file, or start it there
    #[arg(long, value_name = "FILE")]
    conversation: Option<PathBuf>,
    /// The user's address [default: test@hookgate.invalid]
    #[arg(long)]
    email: Option<String>,
    /// The application [default: claude-code]
    #[arg(long)]
    application: Option<String>,
    /// The model [default: claude-sonnet-4-5]
    #[arg(long)]
    model: Option<String>,
    /// Vouch that Anthropic signs with this secret: the server marks it as seen, closes a rotation window, and ends
    /// older keys after rotation.overlap
    #[arg(long, conflicts_with = "frame")]
    confirm_key: bool,
    /// Print the verdict as JSON
    #[arg(long)]
    json: bool,
    /// The server
    #[arg(long, env = "HOOKGATE_URL", default_value = "https://127.0.0.1:8443/")]
    url: String,
    #[command(flatten)]
    secret: SecretArgs,
    #[command(flatten)]
    target: TargetArgs,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    let key = args.secret.require(SigningKey::parse)?;
    let caller = Caller::new(args.target.target(&args.url)?)?;
    let mut conversation = args.conversation.as_deref().map(Conversation::open).transpose()?;
    let (id, body) = match &args.frame {
        Some(path) => saved_frame(path)?,
        None => composed_frame(args, conversation.as_mut())?,
    };
    let delivery = Delivery::signed(&key, &id, body);
    let verdict = block_on(async { caller.deliver(&delivery).await.map_err(|failure| target::explain(&failure)) })?;

    if let Some(conversation) = conversation {
        conversation.save(&verdict)?;
    }

    let (mut out, colors) = (terminal::stdout(), Colors::stdout());
    match &verdict {
        _ if args.json => writeln!(out, "{}", spell_out_controls(&serde_json::to_string(&verdict)?))?,
        Verdict::Allow => writeln!(out, "{}", colors.green("allow"))?,
        Verdict::Deny { deny_reason: None, .. } => writeln!(out, "{}", colors.red("deny"))?,
        Verdict::Deny { deny_reason: Some(reason), .. } => {
            writeln!(out, "{}: {}", colors.red("deny"), terminal::plain(reason))?;
        }
    }
    out.flush()?;
    Ok(if verdict.is_deny() { Exit::Findings } else { Exit::Fine })
}

fn composed_frame(args: &Args, conversation: Option<&mut Conversation>) -> anyhow::Result<(String, String)> {
    let mut frame = match (&args.tool, args.text.as_deref()) {
        (Some(name), _) => {
            let example = r#"--input must be JSON, such as '{"command": "ls"}'"#;
            frames::tool_call(name, serde_json::from_str(&args.input).context(example)?)
        }
        (None, None) if std::io::stdin().is_terminal() => bail!("nothing to send: give a text, --tool or --frame"),
        (None, None | Some("-")) => frames::prompt(&read(Path::new("-"))?),
        (None, Some(text)) => frames::prompt(text),
    };
    // Each address is a person of their own, as `enforcePercent` sees it.
    let actor_id = args.email.as_ref().map(|email| format!("user_{}", email.to_lowercase()));
    let overrides = [
        ("/actor/id", &actor_id),
        ("/actor/email_address", &args.email),
        ("/source/application", &args.application),
        ("/model", &args.model),
    ];
    for (pointer, given) in overrides {
        if let (Some(field), Some(given)) = (frame.pointer_mut(pointer), given) {
            *field = Value::from(given.as_str());
        }
    }
    if let Some(conversation) = conversation {
        conversation.continue_with(&mut frame);
    }
    if args.confirm_key {
        frame = frames::as_anthropic(frame);
    }
    Ok((frame["request_id"].as_str().unwrap_or_default().to_owned(), frame.to_string()))
}

/// The file goes as it is, so that the server reads what Anthropic would have sent. It is signed under an id
/// of ours, or a frame that Anthropic once sent would vouch for this key.
fn saved_frame(path: &Path) -> anyhow::Result<(String, String)> {
    /// serde skips the other fields without limits on their depth or their escapes.
    #[derive(serde::Deserialize)]
    struct Head {
        request_id: Option<String>,
        #[serde(rename = "messages")]
        _messages: Vec<serde::de::IgnoredAny>,
    }
    let body = read(path)?;
    let head: Head = serde_json::from_str(&body).map_err(|error| {
        let cause = if error.is_data() { "an object with a list of \"messages\"" } else { "one JSON document" };
        anyhow::anyhow!("{} is not {cause} (line {}, column {})", path.display(), error.line(), error.column())
    })?;
    let id = match head.request_id {
        Some(id) if id.starts_with(SIMULATED_ID_PREFIX) => id,
        Some(id) => format!("{SIMULATED_ID_PREFIX}{id}"),
        None => frames::request_id(),
    };
    Ok((id, body))
}
