//! What a rule lets people release.

use std::time::Duration;

use hookgate_crds as crds;
use hookgate_detect::DetectorId;
use hookgate_toolcall::Risk;

use super::compiler::Scope;
use crate::vocabulary::{self, PATTERN, SEND, TERM};

const MAX_DURATION: Duration = Duration::from_hours(30 * 24);

pub(crate) struct ReleaseTerms {
    /// Names of detectors, or words such as `pattern`. If this and `classes` are empty, everything can be released.
    findings: Vec<&'static str>,
    classes: Vec<Risk>,
    /// How long a released value passes in the person's other frames.
    pub(crate) duration: Duration,
}

impl ReleaseTerms {
    pub(crate) fn cover(&self, detector: &str, class: Option<Risk>) -> bool {
        self.cover_everything()
            || self.findings.contains(&detector)
            || class.is_some_and(|class| self.classes.iter().any(|listed| class.is_in(*listed)))
    }

    pub(crate) fn cover_everything(&self) -> bool {
        self.findings.is_empty() && self.classes.is_empty()
    }
}

impl Scope<'_> {
    pub(super) fn release(&mut self, spec: &crds::Release) -> ReleaseTerms {
        if spec.duration.0.is_zero() || spec.duration.0 > MAX_DURATION {
            self.refuse("spec.release.for", "must be above 0s and at most 30d");
        }
        let mut terms = ReleaseTerms { findings: Vec::new(), classes: Vec::new(), duration: spec.duration.0 };
        for (index, name) in spec.findings.iter().enumerate() {
            if let Ok(class) = serde_json::from_value(name.as_str().into()) {
                terms.classes.push(class);
            } else if let Some(names) = self.check(&format!("spec.release.findings[{index}]"), named_by(name)) {
                terms.findings.extend(names);
            }
        }
        terms
    }
}

fn named_by(name: &str) -> Result<Vec<&'static str>, String> {
    match [PATTERN, TERM, SEND, "tool", "attachment"].into_iter().find(|known| *known == name) {
        Some(known) => Ok(vec![known]),
        None => Ok(vocabulary::detectors(name)?.into_iter().map(DetectorId::name).collect()),
    }
}
