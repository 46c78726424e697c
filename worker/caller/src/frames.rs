//! Ready-made frames.

use hookgate_protocol::{Envelope, PROMPT, SIMULATED_ID_PREFIX, TOOL_CALL, compose};
use serde_json::{Value, json};

/// A new id for a delivery. Its prefix tells our frames from Anthropic's, in audit records and in a rotation.
pub fn request_id() -> String {
    format!("{SIMULATED_ID_PREFIX}{:032x}", fastrand::u128(..))
}

/// Gives the frame an id without the simulated prefix, so that a server marks the key which signs it as seen.
pub fn as_anthropic(mut frame: Value) -> Value {
    frame["request_id"] = format!("confirm_key_{:032x}", fastrand::u128(..)).into();
    frame
}

/// The envelope of a new conversation of a made-up person in Claude Code.
pub fn envelope() -> Envelope {
    Envelope {
        event: Some(PROMPT.into()),
        request_id: Some(request_id()),
        tenant_id: Some("hookgate-test".into()),
        session_id: Some(format!("session_{:016x}", fastrand::u64(..))),
        model: Some("claude-sonnet-4-5".into()),
        actor_id: Some("user_hookgate_test".into()),
        email: Some("test@hookgate.invalid".into()),
        application: Some("claude-code".into()),
        ..Envelope::default()
    }
}

/// A `prompt` frame with one typed text.
pub fn prompt(text: &str) -> Value {
    compose::frame(&envelope(), vec![compose::message("user", vec![compose::text(text)])])
}

/// A `tool_call` frame with one call to a tool of the client's.
pub fn tool_call(name: &str, input: Value) -> Value {
    let envelope = Envelope { event: Some(TOOL_CALL.into()), ..envelope() };
    compose::frame(&envelope, vec![pending_call("toolu_01", name, input)])
}

/// The assistant's message that a `tool_call` frame ends with.
pub fn pending_call(id: &str, name: &str, input: Value) -> Value {
    compose::message("assistant", vec![compose::tool_use(id, name, input, Some(json!({"type": "client"})))])
}

/// A conversation that grows. Each message is serialized once, however many frames repeat it.
#[derive(Clone)]
pub struct Conversation {
    /// What its frames say about themselves.
    pub envelope: Envelope,
    /// The messages, with commas between them.
    messages: String,
}

impl Conversation {
    /// A conversation with no message yet.
    pub fn new(envelope: Envelope) -> Self {
        Self { envelope, messages: String::new() }
    }

    /// Adds a message, given as JSON.
    pub fn push(&mut self, message: impl ToString) {
        if !self.messages.is_empty() {
            self.messages.push(',');
        }
        self.messages.push_str(&message.to_string());
    }

    /// The size of the messages in bytes.
    pub fn size(&self) -> usize {
        self.messages.len()
    }

    /// A `prompt` frame with the whole conversation.
    pub fn prompt(&self, request_id: &str) -> String {
        self.frame(PROMPT, request_id, &self.messages)
    }

    /// A `tool_call` frame with only the given message.
    pub fn tool_call(&self, request_id: &str, message: impl ToString) -> String {
        self.frame(TOOL_CALL, request_id, &message.to_string())
    }

    fn frame(&self, event: &str, request_id: &str, messages: &str) -> String {
        let envelope =
            Envelope { event: Some(event.into()), request_id: Some(request_id.into()), ..self.envelope.clone() };
        let mut head = compose::frame(&envelope, Vec::new());
        if let Some(fields) = head.as_object_mut() {
            fields.remove("messages");
        }
        let head = head.to_string();
        [&head[..head.len() - 1], r#","messages":["#, messages, "]}"].concat()
    }
}
