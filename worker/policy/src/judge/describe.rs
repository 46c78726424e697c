//! Evidence in words: what was found, and where.

use hookgate_crds::{Language, Place};
use hookgate_toolcall::Risk;

use super::{items::RELEASE_CODE, matched::Evidence};
use crate::{
    facts::Indexed,
    text::steers_display,
    vocabulary::SEND,
    wording::{Phrases, fill, phrases},
};

const MAX_QUOTED_CHARS: usize = 80;

/// English has a title for each detector. Other languages name its family, and then its issuer or country.
pub(super) fn finding(evidence: &Evidence, language: Language) -> String {
    let words = phrases(language);
    if let Some(class) = evidence.target.as_ref().and_then(|target| target.class) {
        return command(class, words).to_owned();
    }
    if let Some(Indexed { index, row, .. }) = &evidence.indexed {
        return fill(if row.is_some() { words.record } else { words.passage }, &[("index", &quoted(index))]);
    }
    if matches!(language, Language::Auto | Language::En) {
        return evidence.title.to_owned();
    }
    let phrase = match evidence.detector.split_once('/').unwrap_or(("", evidence.detector)) {
        ("", "payment-card") => words.payment_card,
        ("", "iban") => evidence.title,
        ("", "tool" | SEND) => words.tool_call,
        ("", RELEASE_CODE) => words.release_code,
        ("", "attachment") => words.attachment,
        ("contact", "email") => words.email,
        ("contact", "phone") => words.phone,
        ("marking", _) => words.marking,
        ("secret", "generic" | "command-line") => words.password,
        ("secret", "private-key") => words.private_key,
        ("secret", kind) => return fill(words.credential, &[("kind", kind)]),
        ("id" | "company", kind) => return fill(words.identifier, &[("kind", &kind.to_uppercase())]),
        _ => words.restricted_text,
    };
    phrase.to_owned()
}

fn command(class: Risk, words: &Phrases) -> &'static str {
    match class {
        Risk::DeleteFiles => words.deletes_files,
        Risk::DiscardGit => words.discards_git,
        Risk::RewriteRemote => words.rewrites_remote,
        Risk::DestroyInfra => words.destroys_infrastructure,
        Risk::DropData => words.drops_data,
        Risk::PipeToShell => words.runs_download,
        Risk::Upload => words.uploads,
        Risk::Opaque => words.opaque,
    }
}

/// `messages` is how many the frame has.
pub(super) fn location(evidence: &Evidence, messages: usize, words: &Phrases) -> String {
    let location = &evidence.location;
    let number = location.message + 1;
    let is_latest = number == messages;
    let host = evidence.target.as_ref().and_then(|target| target.recipient.as_deref().or(target.host.as_deref()));
    let (phrase, has_lines) = match (location.place, &location.file) {
        (Place::UserText, _) if is_latest => (words.latest_message, true),
        (Place::UserText, _) => (words.earlier_message, false),
        (Place::AssistantText, _) => (words.reply, false),
        (Place::Attachment, Some(_)) => (words.named_attachment, true),
        (Place::Attachment, None) if is_latest => (words.latest_attachment, false),
        (Place::Attachment, None) => (words.earlier_attachment, false),
        (Place::ToolUse, Some(_)) => (words.call_on_file, false),
        (Place::ToolUse, None) if host.is_some() => (words.call_to_host, false),
        (Place::ToolUse, None) => (words.call, false),
        (Place::ToolResult, Some(_)) => (words.file, true),
        (Place::ToolResult, None) => (words.output, false),
        (Place::Other, _) if number > messages => (words.this_request, false),
        (Place::Other, _) => (words.message, false),
    };
    let described = fill(
        phrase,
        &[
            ("number", &number.to_string()),
            ("total", &messages.to_string()),
            ("file", &quoted(location.file.as_deref().unwrap_or_default())),
            ("host", &quoted(host.unwrap_or_default())),
            ("tool", &location.tool.as_deref().map_or_else(|| words.unnamed_tool.to_owned(), quoted)),
        ],
    );
    match location.line {
        Some(line @ 2..) if has_lines => {
            fill(words.with_line, &[("location", &described), ("line", &line.to_string())])
        }
        _ => described,
    }
}

/// A name that someone else chose, as a code span, so that it is no link or markup wherever it is shown.
fn quoted(name: &str) -> String {
    let name = plain(name).replace('`', "'");
    match name.char_indices().rev().nth(MAX_QUOTED_CHARS) {
        Some((start, _)) => format!("`…{}`", &name[start..]),
        None => format!("`{name}`"),
    }
}

/// One line, with nothing that moves a terminal's cursor or turns the text around.
pub(super) fn plain(text: &str) -> String {
    text.trim().replace(steers_display, " ")
}
