//! The built-in detectors: their list, and the one search that serves them all.

use std::cell::RefCell;
use std::sync::LazyLock;

use foldhash::HashMap;

use crate::family::{Hit, Info, Sample, Trigger};
use crate::origin::Origin;
use crate::personal::{self, Personal};
use crate::search::{Literal, Literals, Prefilter};
use crate::secret::{Evidence, Scorer};
use crate::structure::Structure;
use crate::survey::Survey;
use crate::text::{Rewrite, byte_before, clean};
use crate::{Finding, MatcherId, secret};

/// Personal data first, then credentials.
static DETECTORS: LazyLock<Vec<Info>> = LazyLock::new(|| personal::detectors().chain(secret::detectors()).collect());

/// A built-in detector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DetectorId(pub(crate) usize);

impl DetectorId {
    /// Every built-in detector.
    pub fn all() -> impl Iterator<Item = DetectorId> {
        (0..DETECTORS.len()).map(DetectorId)
    }

    /// The detector with exactly this name.
    pub fn named(name: &str) -> Option<DetectorId> {
        Self::all().find(|id| id.name() == name)
    }

    /// The unique name that rules use, such as `payment-card` or `id/br-cpf`.
    pub fn name(self) -> &'static str {
        DETECTORS[self.0].name
    }

    /// A noun phrase with no article, for deny reasons.
    pub fn title(self) -> &'static str {
        DETECTORS[self.0].title
    }

    /// One line on what is found, for the detector list.
    pub fn description(self) -> &'static str {
        DETECTORS[self.0].description
    }

    /// A valid value, in any of the detector's formats, that is not a published example.
    pub fn sample(self, rng: &mut fastrand::Rng) -> Sample {
        match self.0.checked_sub(personal::COUNT) {
            Some(index) => secret::sample(index, rng),
            None => personal::sample(self.0, rng),
        }
    }
}

/// What makes the built-in detectors look closer.
struct Triggers {
    /// Values index `secrets`, and beyond its end the personal family's words.
    literals: Literals,
    secrets: Vec<Trigger>,
    personal: Personal,
}

static TRIGGERS: LazyLock<Triggers> = LazyLock::new(|| {
    let (secrets, personal) = (secret::triggers(), Personal::new());
    let triggers = secrets.iter().map(|trigger| (trigger.literal, trigger.ignore_case, trigger.word_start));
    let words = personal.words().map(|(word, word_start)| (word, true, word_start));
    let literals = triggers.chain(words).zip(0..).map(|((text, ignore_case, word_start), value)| Literal {
        bytes: text.as_bytes(),
        ignore_case,
        word_start,
        value,
    });
    Triggers { literals: Literals::new(literals), secrets, personal }
});

/// The built-in detectors that one scanner asked for.
pub(crate) struct BuiltIn {
    triggers: &'static Triggers,
    matchers: Vec<Option<MatcherId>>,
    personal: personal::Set,
    /// The same in two parts. Detectors that share a label read on past each other's numbers, so each part reads alone.
    labelled: [personal::Set; 2],
    secrets: bool,
}

impl BuiltIn {
    pub(crate) fn new(wanted: &HashMap<DetectorId, MatcherId>, beside: &[MatcherId]) -> Self {
        let personal = || wanted.iter().filter(|(id, _)| id.0 < personal::COUNT);
        let part = |is_beside| personal().filter(move |(_, matcher)| beside.contains(matcher) == is_beside);
        BuiltIn {
            triggers: &TRIGGERS,
            matchers: DetectorId::all().map(|id| wanted.get(&id).copied()).collect(),
            personal: personal().map(|(id, _)| id.0).collect(),
            labelled: [false, true].map(|is_beside| part(is_beside).map(|(id, _)| id.0).collect()),
            secrets: wanted.keys().any(|id| id.0 >= personal::COUNT),
        }
    }

    pub(crate) fn scan(
        &self,
        prefilter: Prefilter,
        text: &str,
        survey: &Survey,
        scorer: &Scorer<'_>,
        found: &mut dyn FnMut(Finding<'_>),
    ) {
        let Triggers { literals, secrets, personal } = self.triggers;
        let mut report = |first: usize, Hit { detector, span, value, example }: Hit<'_>| {
            if let Some(matcher) = self.matchers[first + detector] {
                found(Finding { matcher, span, value, example });
            }
        };
        let mut searches = self.labelled.map(|wanted| personal.search(text, wanted));
        let mut structure = Structure::new(text.as_bytes());
        literals.find(prefilter, text, &mut |index, at| match secrets.get(index as usize) {
            Some(trigger) => {
                if self.secrets
                    && (trigger.ignore_case || text.as_bytes()[at.clone()] == *trigger.literal.as_bytes())
                    && !(trigger.word_start && byte_before(text.as_bytes(), at.start, 1).is_ascii_alphanumeric())
                {
                    secret::check(trigger.tag, text, at, scorer, &mut structure, &mut |hit| {
                        report(personal::COUNT, hit)
                    });
                }
            }
            None => {
                for search in &mut searches {
                    search
                        .at_word(index as usize - secrets.len(), at.clone(), &mut structure, &mut |hit| report(0, hit));
                }
            }
        });
        personal.search(text, self.personal).unlabelled(prefilter, &survey.numbers, &mut |hit| report(0, hit));
        for table in structure.extents() {
            let span = table.header.start..text.ceil_char_boundary(table.end);
            found(Finding { matcher: MatcherId::TABLE, span, value: &text[table.header.clone()], example: false });
        }
    }
}

/// What would be weighed about each candidate for a credential in the text as it is written. Weights are fitted to this.
pub fn evidence(text: &str, origin: &Origin) -> Vec<Evidence> {
    let (prefilter, mut rewrite, record) = (Prefilter::new(), Rewrite::default(), RefCell::default());
    let text = clean::clean(prefilter, text, &mut rewrite);
    let survey = Survey::of(prefilter, text);
    let secrets = BuiltIn::new(&[(DetectorId(personal::COUNT), MatcherId(0))].into_iter().collect(), &[]);
    secrets.scan(prefilter, text, &survey, &Scorer::new(text, &|| origin.clone(), Some(&record)), &mut |_| {});
    record.into_inner()
}
