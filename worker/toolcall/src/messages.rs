//! Whom a tool that is not a shell sends data to, by its name and the names of its fields.

use serde_json::Value;

use crate::fields::{MAX_DEPTH, Tool, field, plain_key, text_field};
use crate::flow::{GISTS, outside};
use crate::shell::{Shell, StepId};
use crate::words::any_listed;
use crate::{Recipient, host, listed};

const SENDING: &str = "send post share upload forward reply invite publish tweet notify submit export transfer";
const CHANGING: &str = "create add update set write put push new edit comment fork";
/// Making or changing one of these hands data to somebody.
const SENT_THINGS: &str = "message email mail sms gist paste snippet webhook permission permissions collaborator";
/// Fields that say who gets something, in any tool that changes anything.
const ADDRESSEES: &str = "to cc bcc recipient recipients torecipients ccrecipients bccrecipients toemail toemails \
    toaddress toaddresses recipientemail attendees invitees guests participants sharewith forward forwardto \
    forwardingemail";
/// Fields that say so only in a tool that sends.
const ADDRESSES: &str = "email emails emailaddress emailaddresses address addresses user users username userid members \
    phone phonenumber number domain destination target";
const CHANNELS: &str = "channel channels channelid channelname chatid conversationid room roomid";
const SERVERS: &str = "url uri endpoint host server webhook webhookurl uploadurl targeturl destinationurl callbackurl";
/// Fields that hold what is sent. An address in one of them receives nothing.
const CONTENTS: &str =
    "body content text message html data json payload blocks attachments properties from sender replyto";

/// Whether the words of a tool's own name say that it sends.
pub(crate) fn sends(operation: &[String]) -> bool {
    let does = |list| any_listed(list, operation);
    (does(SENDING) || does(CHANGING) && does(SENT_THINGS)) && !outside::only_reads(operation) && !is_draft(operation)
}

fn is_draft(operation: &[String]) -> bool {
    any_listed("draft", operation) && !any_listed("send", operation)
}

pub(crate) fn note(shell: &mut Shell, step: StepId, tool: &Tool, input: &Value) {
    if let Some(url) = ["url", "uri", "endpoint"].iter().find_map(|key| host::full_url(key, text_field(input, key)?)) {
        let writes = text_field(input, "method").is_some_and(|method| listed("post put patch", method));
        let is_filled = |value: &Value| !matches!(value.to_string().as_str(), "null" | "{}" | "[]" | "\"\"");
        let has_body = field(input, "body data json payload form formdata files params").is_some_and(is_filled);
        let has_secret =
            field(input, "headers").is_some_and(|headers| crate::flow::payload::in_text(&headers.to_string()));
        if writes || has_body || has_secret {
            shell.send_to(step, &url);
        }
    }
    if !tool.is_unknown() || tool.is_own || is_draft(&tool.operation) || outside::only_reads(&tool.operation) {
        return;
    }
    let (changes, sends) = (tool.does(CHANGING), sends(&tool.operation));
    let mut found = Found { recipients: Vec::new(), is_shown: false, sends };
    found.read("", Role::None, input, 0);
    if let Some(bucket) = text_field(input, "bucket bucketname").filter(|_| sends || changes || tool.does("copy")) {
        found.add(Some(Recipient::bucket(if tool.suggests("gcs gcp google") { "gs" } else { "s3" }, bucket)));
    }
    if tool.suggests("github") && (sends || changes) {
        if tool.does("gist") {
            found.add(Recipient::at(GISTS));
        } else if let (Some(owner), Some(name)) = (text_field(input, "owner"), text_field(input, "repo")) {
            found.add(Some(Recipient::repository("github.com", &format!("{owner}/{name}"))));
        }
    }
    let is_public = text_field(input, "type visibility access scope").is_some_and(|who| listed("anyone public", who));
    if sends && (!found.is_shown || is_public) {
        found.recipients.push(Recipient::Unknown);
    }
    found.recipients.into_iter().for_each(|recipient| shell.send(step, recipient));
}

/// What a field, or one around it, says of the texts in it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    None,
    Addressee,
    Channel,
    Server,
}

struct Found {
    recipients: Vec<Recipient>,
    /// The input says where the data goes, which may be this machine.
    is_shown: bool,
    /// The tool's name says that it sends.
    sends: bool,
}

impl Found {
    fn add(&mut self, recipient: Option<Recipient>) {
        self.is_shown = true;
        self.recipients.extend(recipient);
    }

    fn read(&mut self, key: &str, around: Role, value: &Value, depth: usize) {
        let role = match () {
            () if listed(ADDRESSEES, key) || self.sends && listed(ADDRESSES, key) => Role::Addressee,
            () if self.sends && listed(CHANNELS, key) => Role::Channel,
            () if self.sends && listed(SERVERS, key) => Role::Server,
            () => around,
        };
        match value {
            _ if depth == MAX_DEPTH => {}
            Value::Array(items) => items.iter().for_each(|item| self.read(key, role, item, depth + 1)),
            // Some APIs put the recipients inside the `message`.
            Value::Object(_) if listed(CONTENTS, key) && !listed("message body payload", key) => {}
            Value::Object(fields) => {
                fields.iter().for_each(|(key, field)| self.read(&plain_key(key), role, field, depth + 1));
            }
            Value::String(text) if !text.trim().is_empty() => self.text(key, role, text.trim()),
            Value::Number(id) if role == Role::Channel => self.add(Some(Recipient::channel(&id.to_string()))),
            _ => {}
        }
    }

    fn text(&mut self, key: &str, role: Role, text: &str) {
        match role {
            Role::None => {}
            _ if host::url_in(text) == Some(text) => self.add(Recipient::at(text)),
            Role::Server => self.add(Recipient::at(text)),
            _ if text.contains('@') && !text.starts_with('@') => {
                Recipient::mailboxes(text).for_each(|mailbox| self.add(Some(mailbox)));
            }
            Role::Channel => text.split(',').for_each(|name| self.add(Some(Recipient::channel(name.trim())))),
            Role::Addressee if text.starts_with('#') => self.add(Some(Recipient::channel(text))),
            Role::Addressee if key == "domain" => self.add(Recipient::at(text)),
            // A name or an id in place of an address may be anybody.
            Role::Addressee => match Recipient::phone(text) {
                None if self.sends && listed(ADDRESSEES, key) => self.add(Some(Recipient::Unknown)),
                None => {}
                number => self.add(number),
            },
        }
    }
}
