//! Claude Code's transcripts, as the frames that Anthropic would have sent for them.
//!
//! A transcript is a log with one JSON object a line. It writes each block of a response as a line of its own, with
//! the results of parallel calls in between, and mixes in the lines of subagents. So each agent's lines are gathered
//! until its next response starts. That response then gives a `prompt` frame with all that came before it, and the
//! previous one a `tool_call` frame if it called tools. Texts are copied as raw JSON and never decoded.

use std::{collections::BTreeMap, path::Path};

use foldhash::HashMap;
use hookgate_protocol::Envelope;
use jiff::Timestamp;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{json, value::RawValue};

use crate::frames::Conversation;

/// Whether a file that starts with this line is a transcript. No frame has these keys.
pub fn starts_one(line: &[u8]) -> bool {
    let first = serde_json::Deserializer::from_slice(line).into_iter::<BTreeMap<String, IgnoredAny>>().next();
    let keys = first.and_then(Result::ok).unwrap_or_default();
    ["sessionId", "leafUuid", "messageId"].iter().any(|key| keys.contains_key(*key))
}

/// Whether this is one of the JSON files that Claude Code keeps beside its transcripts.
pub fn is_bookkeeping(path: &Path) -> bool {
    path.ends_with("sessions-index.json")
        || path.to_string_lossy().ends_with(".meta.json")
        || path.parent().is_some_and(|folder| folder.ends_with("tool-results"))
}

/// The line that completed a frame.
#[derive(Clone, Default)]
pub struct Origin {
    /// The same in every copy, since a resumed session repeats the lines of the one before it.
    pub id: String,
    /// Its number in the file.
    pub line: u64,
    /// When it was written.
    pub time: Option<Timestamp>,
}

/// Takes a frame's origin, and a function that writes the frame if it is wanted.
pub type Emit<'a> = &'a mut dyn FnMut(&Origin, &dyn Fn() -> String);

/// Reads one transcript, line by line.
#[derive(Default)]
pub struct Transcript {
    /// By session and subagent.
    agents: BTreeMap<(String, Option<String>), Agent>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry<'a> {
    #[serde(rename = "type")]
    kind: EntryType,
    subtype: Option<String>,
    session_id: Option<String>,
    agent_id: Option<String>,
    uuid: Option<String>,
    timestamp: Option<Timestamp>,
    #[serde(borrow)]
    message: Option<&'a RawValue>,
    data: Option<&'a RawValue>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum EntryType {
    User,
    Assistant,
    System,
    Progress,
    #[serde(other)]
    Other,
}

/// The `data` of a progress line. That of a subagent holds one of its entries.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Progress<'a> {
    agent_id: Option<String>,
    #[serde(borrow)]
    message: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Message<'a> {
    id: Option<String>,
    model: Option<String>,
    #[serde(borrow)]
    content: &'a RawValue,
}

#[derive(Deserialize)]
struct Block<'a> {
    #[serde(rename = "type")]
    kind: BlockType,
    #[serde(borrow)]
    text: Option<&'a RawValue>,
    id: Option<String>,
    name: Option<String>,
    input: Option<&'a RawValue>,
    tool_use_id: Option<String>,
    content: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum BlockType {
    Text,
    ToolUse,
    ToolResult,
    /// Such as reasoning and images, whose contents Anthropic does not send.
    #[serde(other)]
    Other,
}

impl Transcript {
    /// Takes in the next line, and emits the frames that it completes.
    pub fn read(&mut self, line: u64, json: &[u8], emit: Emit<'_>) -> serde_json::Result<()> {
        // Claude Code sometimes leaves out the line break between two entries.
        let mut entries = serde_json::Deserializer::from_slice(json).into_iter();
        entries.try_for_each(|entry| self.add(line, entry?, emit))
    }

    fn add(&mut self, line: u64, mut entry: Entry<'_>, emit: Emit<'_>) -> serde_json::Result<()> {
        if let (EntryType::Progress, Some(data)) = (&entry.kind, entry.data)
            && let Progress { agent_id: agent_id @ Some(_), message: Some(inner) } = serde_json::from_str(data.get())?
        {
            entry = Entry { session_id: entry.session_id, agent_id, ..serde_json::from_str(inner.get())? };
        }
        let key = (entry.session_id.unwrap_or_default(), entry.agent_id);
        match (entry.kind, entry.message) {
            (EntryType::System, _) if entry.subtype.as_deref() == Some("compact_boundary") => {
                if let Some(agent) = self.agents.remove(&key) {
                    agent.finish(emit);
                }
            }
            (kind @ (EntryType::User | EntryType::Assistant), Some(message)) => {
                let message: Message<'_> = serde_json::from_str(message.get())?;
                let id = message.id.clone().or(entry.uuid).unwrap_or_default();
                let origin = Origin { id, line, time: entry.timestamp };
                let agent = self.agents.entry(key).or_insert_with_key(|(session, _)| Agent::new(session));
                if kind == EntryType::User {
                    agent.hear(origin, &message)?;
                } else {
                    agent.respond(origin, &message, emit)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Emits the last frames of every agent.
    pub fn finish(self, emit: Emit<'_>) {
        for agent in self.agents.into_values() {
            agent.finish(emit);
        }
    }
}

/// One agent's conversation since its last compaction.
struct Agent {
    conversation: Conversation,
    response: Turn,
    response_has_calls: bool,
    /// What the person and the tools have said since the response began.
    reply: Turn,
    /// A result names its tool in a frame, but not in a transcript.
    tool_names: HashMap<String, String>,
}

/// A message that may still grow.
#[derive(Default)]
struct Turn {
    origin: Origin,
    blocks: Vec<String>,
}

impl Turn {
    fn message(&self, role: &str) -> String {
        format!(r#"{{"role":"{role}","content":[{}]}}"#, self.blocks.join(","))
    }
}

impl Agent {
    fn new(session: &str) -> Self {
        let envelope = Envelope {
            session_id: Some(session.to_owned()),
            application: Some("claude-code".to_owned()),
            ..Envelope::default()
        };
        Self {
            conversation: Conversation::new(envelope),
            response: Turn::default(),
            response_has_calls: false,
            reply: Turn::default(),
            tool_names: HashMap::default(),
        }
    }

    fn hear(&mut self, origin: Origin, message: &Message<'_>) -> serde_json::Result<()> {
        let blocks = self.frame_blocks(message.content)?;
        self.reply.blocks.extend(blocks);
        self.reply.origin = origin;
        Ok(())
    }

    fn respond(&mut self, origin: Origin, message: &Message<'_>, emit: Emit<'_>) -> serde_json::Result<()> {
        if origin.id != self.response.origin.id {
            self.conversation.envelope.model.clone_from(&message.model);
            self.end_turn(emit);
        }
        let known_calls = self.tool_names.len();
        let blocks = self.frame_blocks(message.content)?;
        self.response_has_calls |= self.tool_names.len() > known_calls;
        self.response.blocks.extend(blocks);
        self.response.origin = origin;
        Ok(())
    }

    fn finish(mut self, emit: Emit<'_>) {
        self.end_turn(emit);
    }

    fn end_turn(&mut self, emit: Emit<'_>) {
        let (response, reply) = (std::mem::take(&mut self.response), std::mem::take(&mut self.reply));
        if !response.blocks.is_empty() {
            let message = response.message("assistant");
            if std::mem::take(&mut self.response_has_calls) {
                emit(&response.origin, &|| self.conversation.tool_call(&response.origin.id, &message));
            }
            self.conversation.push(message);
        }
        if !reply.blocks.is_empty() {
            self.conversation.push(reply.message("user"));
            emit(&reply.origin, &|| self.conversation.prompt(&reply.origin.id));
        }
    }

    /// A message's content as the blocks of a frame.
    fn frame_blocks(&mut self, content: &RawValue) -> serde_json::Result<Vec<String>> {
        let mut written = Vec::new();
        for block in blocks(content)? {
            match block {
                Block { kind: BlockType::Text, text: Some(text), .. } => {
                    written.push(format!(r#"{{"type":"text","text":{text}}}"#));
                }
                Block { kind: BlockType::ToolUse, id: Some(id), name: Some(name), input: Some(input), .. } => {
                    let fields = format!(r#""id":{},"tool_name":{},"input":{input}"#, json!(id), json!(name));
                    written.push(format!(r#"{{"type":"tool_use",{fields},"tool_info":{{"type":"client"}}}}"#));
                    self.tool_names.insert(id, name);
                }
                Block { kind: BlockType::ToolResult, tool_use_id: Some(id), content, .. } => {
                    let fields =
                        format!(r#""tool_use_id":{},"tool_name":{}"#, json!(id), json!(self.tool_names.get(&id)));
                    let text = content.map(joined_text).transpose()?.unwrap_or_default();
                    written.push(format!(r#"{{"type":"tool_result",{fields},"content":"{text}"}}"#));
                }
                _ => {}
            }
        }
        Ok(written)
    }
}

/// Content is a list of blocks, or a string that stands for one text block.
fn blocks(content: &RawValue) -> serde_json::Result<Vec<Block<'_>>> {
    if !content.get().starts_with('"') {
        return serde_json::from_str(content.get());
    }
    let text = Some(content);
    Ok(vec![Block { kind: BlockType::Text, text, id: None, name: None, input: None, tool_use_id: None, content: None }])
}

/// The text blocks of a result, as the inside of one JSON string.
fn joined_text(content: &RawValue) -> serde_json::Result<String> {
    let texts = blocks(content)?.into_iter().filter_map(|block| block.text?.get().strip_prefix('"')?.strip_suffix('"'));
    Ok(texts.collect::<Vec<_>>().join(r"\n"))
}
