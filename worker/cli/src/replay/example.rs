//! A frame that the result names as an example.

use hookgate_policy::Evidence;
use jiff::Timestamp;
use serde::Serialize;

use super::input::{InputFrame, Name};

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) struct Example {
    /// Its reference, or its file and line.
    pub(super) frame: String,
    pub(super) time: Option<Timestamp>,
    /// The tool and the file, with found values masked.
    pub(super) tool: Option<String>,
    pub(super) file: Option<String>,
    /// The line in the text where it was found.
    pub(super) line: Option<usize>,
    pub(super) detector: Option<&'static str>,
}

impl Example {
    pub(super) fn new(frame: &InputFrame, evidence: Option<&Evidence>) -> Self {
        let location = evidence.map(|evidence| &evidence.location);
        Self {
            frame: match &frame.name {
                Name::Reference(reference) => reference.clone(),
                Name::Line(file, line) => format!("{file}:{line}"),
            },
            time: frame.time,
            tool: location.and_then(|location| location.tool.clone()),
            file: location.and_then(|location| location.file.clone()),
            line: location.and_then(|location| location.line),
            detector: evidence.map(|evidence| evidence.detector),
        }
    }
}
