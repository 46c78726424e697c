//! Places in a conversation.

use hookgate_crds::Place;
use hookgate_toolcall::Risk;

use crate::vocabulary::PLACES;

/// Where in a conversation something is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The message's index, from 0.
    pub message: usize,
    /// The block's index in it, from 0.
    pub block: usize,
    /// The kind of block.
    pub place: Place,
    /// The tool that was called.
    pub tool: Option<String>,
    /// The attachment's name, or the file that the tool read or wrote.
    pub file: Option<String>,
    /// The line, from 1.
    pub line: Option<usize>,
}

impl Location {
    /// The kind of block, as a content entry's `in` names it.
    pub fn place_name(&self) -> &'static str {
        PLACES[self.place as usize]
    }
}

/// What made a tool call match. A path stands in its [`Location`], as the file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Target {
    /// The command's class.
    pub class: Option<Risk>,
    /// The program that it runs.
    pub program: Option<String>,
    /// A host that it would contact.
    pub host: Option<String>,
    /// Whom it would send data to, if that can be known.
    pub recipient: Option<String>,
    /// The cluster, profile, project or workspace that it names.
    pub context: Option<String>,
    /// The server that provides the tool.
    pub origin: Option<String>,
}

/// What a rule may ask about an attachment.
#[derive(Debug)]
pub(crate) struct Attachment {
    pub(crate) location: Location,
    pub(crate) media_type: Option<String>,
    pub(crate) size: u64,
    pub(crate) has_text: bool,
}
