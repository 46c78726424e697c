//! The names that both a rule's fields and its expression may use.

use hookgate_crds::Place;
use hookgate_detect::DetectorId;

use crate::{glob, problem::unknown};

pub(crate) const APPLICATIONS: &[&str] = &["claude-ai", "claude-code", "cowork", "config-test"];
pub(crate) const PROVIDERS: &[&str] = &["platform", "application", "third_party", "client"];
/// In the order of [`Place`].
pub(crate) const PLACES: &[&str] = &["user_text", "assistant_text", "attachment", "tool_use", "tool_result", "other"];
pub(crate) const ALL_PLACES: [Place; PLACES.len()] =
    [Place::UserText, Place::AssistantText, Place::Attachment, Place::ToolUse, Place::ToolResult, Place::Other];
/// What stands in place of a detector's name for a rule's own patterns, and for its terms.
pub(crate) const PATTERN: &str = "pattern";
pub(crate) const TERM: &str = "term";
/// The same for what data indexes find, and for a call that sends data.
pub(crate) const RECORD: &str = "record";
pub(crate) const PASSAGE: &str = "passage";
pub(crate) const SEND: &str = "send";

/// The detectors whose names fit a glob.
pub(crate) fn detectors(glob: &str) -> Result<Vec<DetectorId>, String> {
    let lower = glob.to_lowercase();
    let found: Vec<_> = DetectorId::all().filter(|detector| glob::fits(&lower, detector.name())).collect();
    if found.is_empty() {
        let names = DetectorId::all().map(DetectorId::name);
        return Err(unknown("detector", glob, names.chain(["secret/*", "id/*", "company/*", "contact/*"])));
    }
    Ok(found)
}
