//! Tool calls, and the bound on what analyzing those of one frame may cost.

use std::{cell::Cell, sync::OnceLock, time::Instant};

use hookgate_protocol::PendingCall;
use hookgate_toolcall::{Action, Effects, Recipient, Step};

use crate::{cause::Cause, deadline::has_passed, memory::Recall};

/// Far more than a model makes in one response.
const MAX_CALLS: usize = 1000;
/// What an analysis is taken to cost, besides the memory of its result.
const ANALYSIS_BYTES: usize = 8 << 10;
/// Analyses up to this cost run even after the deadline, so that a late frame of a few calls still gets a verdict.
const FREE_BYTES: usize = 64 << 10;
const MAX_BYTES: usize = 32 << 20;

/// Programs that put nothing into a file, and print nothing, but what their command line names.
const FILE_PROGRAMS: [&str; 19] = [
    "cat",
    "head",
    "tail",
    "less",
    "more",
    "bat",
    "nl",
    "tac",
    "sort",
    "uniq",
    "cut",
    "diff",
    "grep",
    "rg",
    "sed",
    "echo",
    "printf",
    "tee",
    "get-content",
];

/// The calls of one frame. Each is analyzed at most once, and only if a rule asks what it does.
#[derive(Default)]
pub(crate) struct PendingCalls {
    calls: Vec<(PendingCall, OnceLock<Effects>)>,
    has_more: bool,
}

impl PendingCalls {
    pub(crate) fn new(calls: Vec<PendingCall>) -> Self {
        let has_more = calls.len() > MAX_CALLS;
        Self { calls: calls.into_iter().take(MAX_CALLS).map(|sent| (sent, OnceLock::new())).collect(), has_more }
    }

    pub(crate) fn len(&self) -> usize {
        self.calls.len()
    }

    /// A new budget, less the memory that earlier analyses still hold.
    pub(crate) fn budget(&self, deadline: Option<Instant>) -> CallBudget {
        let failure = Cell::new(self.has_more.then_some(Cause::Overload));
        let budget = CallBudget { deadline, spent: Cell::new(0), failure };
        for effects in self.calls.iter().filter_map(|(_, effects)| effects.get()) {
            budget.charge(&effects.steps);
        }
        budget
    }

    pub(crate) fn under<'a>(&'a self, budget: &'a CallBudget, recall: &'a Recall<'a>) -> Vec<Call<'a>> {
        self.calls.iter().map(|(sent, effects)| Call { sent, effects, budget, recall: Some(recall) }).collect()
    }
}

/// What one group of rules may spend on the calls of one frame.
pub(crate) struct CallBudget {
    deadline: Option<Instant>,
    spent: Cell<usize>,
    failure: Cell<Option<Cause>>,
}

impl CallBudget {
    /// Why some call was not judged.
    pub(crate) fn failure(&self) -> Option<Cause> {
        self.failure.get()
    }

    /// Whether work on the calls may go on. If not, that is recorded as the budget's failure.
    pub(crate) fn has_time(&self) -> bool {
        let is_late = self.spent.get() > FREE_BYTES && has_passed(self.deadline);
        self.refuse_if(is_late, Cause::Deadline)
    }

    fn has_room(&self) -> bool {
        self.refuse_if(self.spent.get() > MAX_BYTES, Cause::Overload)
    }

    fn refuse_if(&self, refused: bool, cause: Cause) -> bool {
        if refused {
            self.failure.set(Some(cause));
        }
        !refused
    }

    fn charge(&self, steps: &[Step]) {
        let values = steps.iter().flat_map(|step| {
            let names = step.paths.iter().chain(&step.hosts).chain(&step.program).chain(&step.contexts);
            let names = names.chain(step.accesses.iter().map(|(_, path)| path)).map(String::as_str);
            names.chain(step.recipients.iter().filter_map(Recipient::name))
        });
        let bytes: usize = values.map(|value| size_of::<String>() + value.len()).sum();
        self.spent.set(self.spent.get() + ANALYSIS_BYTES + size_of_val(steps) + bytes);
    }
}

/// One pending call, and the budget that pays for analyzing it.
pub(crate) struct Call<'a> {
    pub(crate) sent: &'a PendingCall,
    effects: &'a OnceLock<Effects>,
    budget: &'a CallBudget,
    /// None for a call in the history.
    pub(super) recall: Option<&'a Recall<'a>>,
}

impl Call<'_> {
    /// Passes a call from the conversation's history to `look`, with a budget of its own.
    pub(crate) fn past(sent: &PendingCall, look: impl FnOnce(&Call<'_>)) {
        look(&Call { sent, effects: &OnceLock::new(), budget: &PendingCalls::default().budget(None), recall: None });
    }

    pub(crate) fn name(&self) -> &str {
        self.sent.name.as_deref().unwrap_or_default()
    }

    /// None once the budget has run out.
    pub(crate) fn action(&self) -> Option<Action> {
        self.effects().map(|effects| effects.action)
    }

    /// Empty once the budget has run out.
    pub(crate) fn steps(&self) -> &[Step] {
        self.effects().map_or(&[], |effects| &effects.steps)
    }

    /// Whether it has been analyzed, and a limit kept part of it from being read.
    pub(crate) fn is_truncated(&self) -> bool {
        self.effects.get().is_some_and(|effects| effects.truncated)
    }

    fn effects(&self) -> Option<&Effects> {
        if self.effects.get().is_none() && self.budget.has_room() && self.budget.has_time() {
            self.budget.charge(&self.effects.get_or_init(|| analyze(self.sent)).steps);
        }
        self.effects.get()
    }
}

fn for_analysis(call: &PendingCall) -> hookgate_toolcall::Call<'_> {
    let (name, tool_type) = (call.name.as_deref().unwrap_or_default(), call.info.tool_type.as_deref());
    hookgate_toolcall::Call { name, tool_type, input: &call.input }
}

fn analyze(call: &PendingCall) -> Effects {
    hookgate_toolcall::analyze(&for_analysis(call))
}

/// Whether a call's result is text that strangers can write.
pub(crate) fn brings_outside_content(call: &PendingCall) -> bool {
    hookgate_toolcall::brings_outside_content(&for_analysis(call))
}

/// The files that all of a call's input and output belongs to. None if it may come from elsewhere.
pub(crate) fn files_of(call: &PendingCall) -> Vec<String> {
    let effects = analyze(call);
    let [step] = &effects.steps[..] else { return Vec::new() };
    let only_files = match effects.action {
        Action::Read | Action::Write | Action::Search => true,
        Action::Shell => step.program.as_deref().is_some_and(|program| FILE_PROGRAMS.contains(&program)),
        _ => false,
    };
    if only_files && step.hosts.is_empty() && !effects.truncated { step.paths.clone() } else { Vec::new() }
}
