//! The phrases that deny reasons are made of.

/// The phrases of one language. A name in braces is a placeholder for [`fill`].
#[derive(Debug)]
pub(crate) struct Phrases {
    // The sentence, and what it states.
    pub(crate) blocked: &'static str,
    pub(crate) found: &'static str,
    pub(crate) over_limit: &'static str,
    pub(crate) not_allowed: &'static str,
    pub(crate) forbidden_recipient: &'static str,
    pub(crate) unnamed_recipient: &'static str,
    pub(crate) model_not_allowed: &'static str,
    pub(crate) application_not_allowed: &'static str,
    pub(crate) request_not_allowed: &'static str,
    pub(crate) outside_hours: &'static str,

    // What was found.
    pub(crate) payment_card: &'static str,
    pub(crate) email: &'static str,
    pub(crate) phone: &'static str,
    pub(crate) marking: &'static str,
    pub(crate) password: &'static str,
    pub(crate) private_key: &'static str,
    pub(crate) credential: &'static str,
    pub(crate) identifier: &'static str,
    pub(crate) restricted_text: &'static str,
    pub(crate) record: &'static str,
    pub(crate) passage: &'static str,
    pub(crate) tool_call: &'static str,
    pub(crate) attachment: &'static str,
    pub(crate) model: &'static str,
    pub(crate) application: &'static str,
    pub(crate) request: &'static str,
    pub(crate) deletes_files: &'static str,
    pub(crate) discards_git: &'static str,
    pub(crate) rewrites_remote: &'static str,
    pub(crate) destroys_infrastructure: &'static str,
    pub(crate) drops_data: &'static str,
    pub(crate) runs_download: &'static str,
    pub(crate) uploads: &'static str,
    pub(crate) opaque: &'static str,

    // Where it is.
    pub(crate) this_conversation: &'static str,
    pub(crate) this_request: &'static str,
    pub(crate) latest_message: &'static str,
    pub(crate) earlier_message: &'static str,
    pub(crate) reply: &'static str,
    pub(crate) message: &'static str,
    pub(crate) named_attachment: &'static str,
    pub(crate) latest_attachment: &'static str,
    pub(crate) earlier_attachment: &'static str,
    pub(crate) file: &'static str,
    pub(crate) output: &'static str,
    pub(crate) call: &'static str,
    pub(crate) call_on_file: &'static str,
    pub(crate) call_to_host: &'static str,
    pub(crate) unnamed_tool: &'static str,
    pub(crate) with_line: &'static str,

    // The way out.
    pub(crate) choose_model: &'static str,
    pub(crate) wait_for_hours: &'static str,
    pub(crate) choose_application: &'static str,
    pub(crate) ask_administrator: &'static str,
    pub(crate) another_way: &'static str,
    pub(crate) go_on_without: &'static str,
    pub(crate) in_claude_code: &'static str,
    pub(crate) in_claude_ai: &'static str,
    pub(crate) in_cowork: &'static str,
    pub(crate) in_slack: &'static str,
    pub(crate) elsewhere: &'static str,

    // What could not be judged, and what to do then.
    pub(crate) not_checked: &'static str,
    pub(crate) try_again: &'static str,
    pub(crate) conversation_too_large: &'static str,
    pub(crate) call_too_large: &'static str,
    pub(crate) tell_administrator: &'static str,

    // Releases.
    pub(crate) release_value: &'static str,
    pub(crate) release_action: &'static str,
    pub(crate) otherwise: &'static str,
    pub(crate) wrong_code: &'static str,
    pub(crate) release_code: &'static str,
    pub(crate) only_you_release: &'static str,
}

/// Puts values into a phrase. They are not searched for further placeholders, since other people chose some of them.
pub(crate) fn fill(phrase: &str, values: &[(&str, &str)]) -> String {
    let mut pieces = phrase.split('{');
    let mut filled = String::from_iter(pieces.next());
    for (name, rest) in pieces.filter_map(|piece| piece.split_once('}')) {
        filled.extend(values.iter().find(|(known, _)| *known == name).map(|(_, value)| *value));
        filled.push_str(rest);
    }
    filled
}
