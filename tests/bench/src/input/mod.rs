//! Workloads: frames that no server has seen, made fast enough not to slow the measurement.

mod corpus;
pub(crate) mod organization;
pub(crate) mod rules;
pub(crate) mod transcripts;

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::Write;
use std::rc::Rc;

use fastrand::Rng;
use hookgate_caller::frames::{self, Conversation};
use serde_json::{Value, json};

pub(crate) use corpus::Corpus;

/// Is in every message, and becomes random letters each time it is sent, so that no cache knows the message.
const NONCE: &str = "@NONCE@";
/// A workload has different texts, up to this many bytes in all, so that the CPU cannot learn them either.
const VARIETY_BYTES: usize = 12_000_000;
/// What a frame takes besides its messages.
const ENVELOPE_BYTES: usize = 340;

/// Gathers each corpus once.
#[derive(Default)]
pub(crate) struct Library(RefCell<HashMap<Corpus, Rc<str>>>);

impl Library {
    pub(crate) fn text(&self, corpus: Corpus) -> anyhow::Result<Rc<str>> {
        let mut gathered = self.0.borrow_mut();
        if let Some(text) = gathered.get(&corpus) {
            return Ok(text.clone());
        }
        Ok(gathered.entry(corpus).insert_entry(corpus.gather()?.into()).get().clone())
    }
}

/// What the messages of a frame are like.
#[derive(Clone, Copy)]
pub(crate) enum Shape {
    /// A Claude Code session: English turns, and source files read with line numbers.
    Coding,
    /// Tool results of up to this many bytes each.
    Results(Corpus, usize),
    /// Tool results with every character outside ASCII written as `\uXXXX`.
    Escaped(Corpus),
    /// Messages of a few words.
    Tiny,
    /// One pending shell command.
    ToolCall,
}

/// The conversations that are sent in turn.
pub(crate) struct Workload {
    /// Each is a list of messages as JSON, with the keys in the order of Anthropic's documentation.
    conversations: Vec<Vec<String>>,
    shape: Shape,
    growing: bool,
}

impl Workload {
    /// Frames of about `size` bytes.
    pub(crate) fn new(library: &Library, shape: Shape, size: usize) -> anyhow::Result<Self> {
        let reader = |corpus| library.text(corpus).map(|text| Reader { text, at: 0 });
        let body = match shape {
            Shape::Results(corpus, _) | Shape::Escaped(corpus) => corpus,
            _ => Corpus::Source,
        };
        let mut writer = Writer { rng: Rng::with_seed(1), prose: reader(Corpus::English)?, body: reader(body)? };
        let count = (VARIETY_BYTES / size).clamp(1, 500);
        let conversations = (0..count).map(|_| writer.conversation(shape, size - ENVELOPE_BYTES)).collect();
        Ok(Self { conversations, shape, growing: false })
    }

    /// Sends each conversation turn by turn, as it grew.
    pub(crate) fn growing(self) -> Self {
        Self { growing: true, ..self }
    }

    pub(crate) fn is_growing(&self) -> bool {
        self.growing
    }

    /// The ids and bodies of the frames of one conversation, in a version that has never been sent.
    pub(crate) fn frames(&self, number: usize) -> impl Iterator<Item = (String, String)> {
        let messages = &self.conversations[number % self.conversations.len()];
        let mut conversation = Conversation::new(frames::envelope());
        messages.iter().enumerate().filter_map(move |(index, message)| {
            let nonce: String = std::iter::repeat_with(fastrand::lowercase).take(NONCE.len()).collect();
            let message = message.replace(NONCE, &nonce);
            if let Shape::ToolCall = self.shape {
                return Some(with_id(|id| conversation.tool_call(id, &message)));
            }
            let users_turn = message.starts_with(r#"{"role":"user""#);
            conversation.push(message);
            let is_sent = index + 1 == messages.len() || self.growing && users_turn;
            is_sent.then(|| with_id(|id| conversation.prompt(id)))
        })
    }

    /// The same frames, with a card number at their very end or, in a tool call, a destructive command.
    pub(crate) fn with_something_to_deny(&self) -> Self {
        let messages = match self.shape {
            Shape::ToolCall => vec![bash("git push --force")],
            _ => [&self.conversations[0][..], &[message("user", &typed("charge 4539 1488 0343 6467"))]].concat(),
        };
        Self { conversations: vec![messages], shape: self.shape, growing: false }
    }
}

fn with_id(body: impl FnOnce(&str) -> String) -> (String, String) {
    let id = frames::request_id();
    let body = body(&id);
    (id, body)
}

/// Hands out a corpus piece by piece, and starts again at its end.
struct Reader {
    text: Rc<str>,
    at: usize,
}

impl Reader {
    fn take(&mut self, mut size: usize) -> String {
        let mut taken = String::with_capacity(size + 4);
        while size > 0 {
            let end = self.text.ceil_char_boundary(self.at + size);
            taken += &self.text[self.at..end];
            size = size.saturating_sub(end - self.at);
            self.at = end % self.text.len();
        }
        taken
    }
}

struct Writer {
    rng: Rng,
    prose: Reader,
    body: Reader,
}

impl Writer {
    fn conversation(&mut self, shape: Shape, size: usize) -> Vec<String> {
        if let Shape::ToolCall = shape {
            let commands = include_str!("commands.txt").lines().collect::<Vec<_>>();
            return vec![bash(commands[self.rng.usize(..commands.len())])];
        }
        let (mut messages, mut room) = (Vec::new(), size);
        while room > 80 {
            // Escapes and line numbers make a text longer than it was read, so the last ones close in on the size.
            let message = self.message(shape, messages.len(), if room > 1_000 { room / 2 } else { room - 70 });
            room = room.saturating_sub(message.len() + 1);
            messages.push(message);
        }
        messages
    }

    fn message(&mut self, shape: Shape, index: usize, most: usize) -> String {
        let role = ["user", "assistant"][index % 2];
        let call = format!("toolu_{:06}", index / 2);
        match shape {
            Shape::Results(_, size) => message("user", &result(&call, &self.body.take(size.min(most)))),
            Shape::Escaped(_) => escape(&message("user", &result(&call, &self.body.take(most.min(30_000))))),
            Shape::Tiny | Shape::ToolCall => message(role, &typed(&self.prose.take(36))),
            Shape::Coding if most < 2_000 || matches!(index % 8, 0 | 7) => {
                message(role, &typed(&self.prose.take(self.rng.usize(100..1_500).min(most))))
            }
            Shape::Coding if role == "assistant" => {
                let input = json!({"file_path": format!("/home/dev/shop/src/part_{index}.rs")});
                let read = format!(r#"{{"type":"tool_use","id":"{call}","tool_name":"Read","input":{input}}}"#);
                message(role, &format!("{},{read}", typed(&self.prose.take(200))))
            }
            Shape::Coding => {
                let mut listing = String::new();
                for (number, line) in (1..).zip(self.body.take(self.rng.usize(1_000..24_000).min(most)).lines()) {
                    let _ = writeln!(listing, "{number}\t{line}");
                }
                message(role, &result(&format!("toolu_{:06}", (index - 1) / 2), &listing))
            }
        }
    }
}

fn message(role: &str, blocks: &str) -> String {
    format!(r#"{{"role":"{role}","content":[{blocks}]}}"#)
}

fn typed(text: &str) -> String {
    format!(r#"{{"type":"text","text":{}}}"#, Value::from(format!("{NONCE} {text}")))
}

fn result(call: &str, content: &str) -> String {
    let content = Value::from(format!("{content}\n{NONCE}"));
    format!(
        r#"{{"type":"tool_result","content":{content},"is_error":false,"tool_name":"Read","tool_use_id":"{call}"}}"#
    )
}

fn bash(command: &str) -> String {
    let input = json!({"command": command, "description": "Run the next step"});
    let info = r#"{"type":"client"}"#;
    let call =
        format!(r#"{{"type":"tool_use","id":"toolu_01","tool_name":"Bash","input":{input},"tool_info":{info}}}"#);
    message("assistant", &format!("{},{call}", typed("I will check that first, and then go on with the change.")))
}

fn escape(json: &str) -> String {
    let mut escaped = String::new();
    for unit in json.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() => escaped.push(byte.into()),
            _ => drop(write!(escaped, "\\u{unit:04x}")),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    fn library() -> Library {
        let texts =
            [(Corpus::English, "Plain words. "), (Corpus::Source, "let a = \"é\";\n"), (Corpus::Japanese, "日本語。")];
        Library(RefCell::new(texts.into_iter().map(|(corpus, text)| (corpus, text.repeat(99).into())).collect()))
    }

    fn messages((_, body): (String, String)) -> Vec<Value> {
        serde_json::from_str::<Value>(&body).unwrap()["messages"].as_array().unwrap().clone()
    }

    #[test]
    fn frames_have_the_stated_size_and_share_no_message() {
        let shapes =
            [Shape::Coding, Shape::Tiny, Shape::Escaped(Corpus::Japanese), Shape::Results(Corpus::Source, 9_000)];
        for (shape, size) in shapes.into_iter().map(|shape| (shape, 100_000)).chain([(Shape::Coding, 2_000)]) {
            let workload = Workload::new(&library(), shape, size).unwrap();
            let [first, again] = [0, 0].map(|number| workload.frames(number).last().unwrap());
            assert!(first.1.len().abs_diff(size) < 200 + size / 100, "{} for {size}", first.1.len());
            assert!(messages(first).iter().zip(messages(again)).all(|(first, again)| *first != again));
        }
    }

    #[test]
    fn a_growing_conversation_repeats_its_history() {
        let workload = Workload::new(&library(), Shape::Coding, 100_000).unwrap().growing();
        let turns: Vec<_> = workload.frames(0).map(messages).collect();
        assert!(turns.len() > 5 && turns.windows(2).all(|pair| pair[1].starts_with(&pair[0])));
    }
}
