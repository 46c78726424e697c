//! Conditions on a call that is about to run, and what an exception leaves of one.

use hookgate_crds as crds;
use hookgate_toolcall::{Access, Action, Recipient, Risk, Step};

use super::{
    Call, Side,
    compiler::Scope,
    input::InputCondition,
    recipient::RecipientCondition,
    set::{Set, allows},
};
use crate::{glob::GlobKind, location::Target, vocabulary::PROVIDERS};

pub(crate) struct ToolCondition {
    names: Option<Set>,
    providers: Option<Set>,
    types: Option<Set>,
    toolsets: Option<Set>,
    verified_origin: Option<bool>,
    origins: Option<Set>,
    actions: Vec<Action>,
    input: Vec<InputCondition>,
    paths: Option<Set>,
    access: Vec<Access>,
    hosts: Option<Set>,
    sends_to: Option<RecipientCondition>,
    contexts: Option<Set>,
    programs: Option<Set>,
    risks: Vec<Risk>,
}

impl ToolCondition {
    /// Tests a call, of which `steps` is what exceptions have left, if any has touched it.
    pub(crate) fn matches(&self, call: &Call, steps: Option<&[Step]>) -> bool {
        if !self.holds_for_whole(call) {
            return false;
        }
        if !self.looks_at_steps() {
            return true;
        }
        let mut met = [None; 6];
        for step in steps.unwrap_or_else(|| call.steps()) {
            for (so_far, here) in met.iter_mut().zip(self.met_by(call, step)) {
                *so_far = (*so_far).max(here);
            }
        }
        met.iter().any(Option::is_some) && !met.contains(&Some(false))
    }

    /// Whether the step meets each condition on steps, or `None` where there is no such condition.
    fn met_by(&self, call: &Call, step: &Step) -> [Option<bool>; 6] {
        [
            self.sends_to.is_some().then(|| self.fitting_recipients(call, step).next().is_some()),
            self.contexts.is_some().then(|| any_fits(&self.contexts, &step.contexts)),
            self.looks_at_paths().then(|| self.fitting_paths(step).next().is_some()),
            self.hosts.is_some().then(|| any_fits(&self.hosts, &step.hosts)),
            self.programs.is_some().then(|| any_fits(&self.programs, &step.program)),
            (!self.risks.is_empty()).then(|| self.classes_of(step).next().is_some()),
        ]
    }

    /// The step's paths that `paths` holds for, and the folders that it takes whole and that may hold such a path.
    fn fitting_paths<'a>(&'a self, step: &'a Step) -> impl Iterator<Item = &'a String> {
        let set = self.paths.as_ref();
        let named =
            step.paths.iter().filter(move |path| set.map_or(!self.access.is_empty(), |it| it.may_hold_for_path(path)));
        let folders = step.folders.iter().filter(move |folder| set.is_some_and(|set| set.holds_inside(folder)));
        let is_accessed = |path: &&String| self.access.iter().any(|access| step.has_access(path, *access));
        named.chain(folders).filter(move |path| self.access.is_empty() || is_accessed(path))
    }

    /// A recipient belongs to the command that sends to it, so that command must meet `programs` and `commands` itself.
    fn fitting_recipients<'a>(&'a self, call: &'a Call, step: &'a Step) -> impl Iterator<Item = &'a Recipient> {
        let condition = self.sends_to.as_ref().filter(|_| self.fits_command(step));
        step.recipients.iter().filter(move |recipient| condition.is_some_and(|it| it.holds(recipient, call.recall)))
    }

    fn fits_command(&self, step: &Step) -> bool {
        any_fits(&self.programs, &step.program) && (self.risks.is_empty() || self.classes_of(step).next().is_some())
    }

    /// What made a call match, with its path if that is one: an entry for each recipient, context, path and host, and at least one.
    pub(crate) fn targets(&self, call: &Call, steps: Option<&[Step]>, most: usize) -> Vec<(Option<String>, Target)> {
        let whole = Target { origin: call.sent.info.origin.clone(), ..Target::default() };
        if !self.looks_at_steps() {
            return vec![(None, whole)];
        }
        let steps = steps.unwrap_or_else(|| call.steps());
        // The conditions may be met by different steps. If one step meets them all, only such steps are reported.
        let meets_all = |step: &Step| !self.met_by(call, step).contains(&Some(false));
        let has_culprit = steps.iter().any(meets_all);
        let is_involved =
            |step: &&Step| if has_culprit { meets_all(step) } else { self.met_by(call, step).contains(&Some(true)) };
        let mut targets = Vec::new();
        for target in steps.iter().filter(is_involved).flat_map(|step| self.targets_of(call, step, &whole)) {
            if targets.len() == most {
                break;
            }
            if !targets.contains(&target) {
                targets.push(target);
            }
        }
        targets
    }

    /// The step's targets that a condition asks about. If the rule asks only for a class, all its paths and hosts.
    fn targets_of(&self, call: &Call, step: &Step, whole: &Target) -> Vec<(Option<String>, Target)> {
        let mut classes = Vec::from_iter(self.classes_of(step).map(Some));
        let takes_all = !classes.is_empty() && !self.names_places();
        if classes.is_empty() {
            classes.push(None);
        }
        let base = || Target { program: step.program.clone(), ..whole.clone() };
        let is_named = |set: &Option<Set>, value: &String| set.as_ref().is_some_and(|set| set.holds(Some(value)));
        let mut places = Vec::new();
        for recipient in self.fitting_recipients(call, step) {
            places.push((None, Target { recipient: recipient.name().map(str::to_owned), ..base() }));
        }
        for context in step.contexts.iter().filter(|context| is_named(&self.contexts, context)) {
            places.push((None, Target { context: Some(context.clone()), ..base() }));
        }
        for host in step.hosts.iter().filter(|host| takes_all || is_named(&self.hosts, host)) {
            places.push((None, Target { host: Some(host.clone()), ..base() }));
        }
        for path in step.paths.iter().filter(|_| takes_all).chain(self.fitting_paths(step)) {
            places.push((Some(path.clone()), base()));
        }
        if places.is_empty() {
            places.push((None, base()));
        }
        let with_class =
            |(path, target): &(Option<String>, Target), class| (path.clone(), Target { class, ..target.clone() });
        places.iter().flat_map(|place| classes.iter().map(move |class| with_class(place, *class))).collect()
    }

    /// Whether it objects to how something is done, and not to the file or server that it is done to.
    pub(crate) fn forbids_only_means(&self) -> bool {
        let sends = self.risks.contains(&Risk::Upload);
        !self.names_places() && self.origins.is_none() && self.input.is_empty() && !sends
    }

    fn classes_of(&self, step: &Step) -> impl Iterator<Item = Risk> {
        step.risks.iter().copied().filter(|risk| self.names_class_of(*risk))
    }

    /// As an exception: takes out of `steps` what it matches. Returns whether nothing is left of the call.
    /// A recipient counts as left only if the rule `reads_sends`.
    pub(crate) fn excuse(&self, call: &Call, steps: &mut Option<Vec<Step>>, reads_sends: bool) -> bool {
        if !self.holds_for_whole(call) {
            return false;
        }
        if !self.looks_at_steps() {
            return true;
        }
        let steps = steps.get_or_insert_with(|| call.steps().to_vec());
        let had_steps = !steps.is_empty();
        steps.retain_mut(|step| !self.excuse_step(step, reads_sends));
        had_steps && steps.is_empty() && !call.is_truncated()
    }

    /// Whether the part of a call that was not read might have matched.
    pub(crate) fn may_match_unread(&self, call: &Call) -> bool {
        call.is_truncated() && self.looks_at_steps() && self.holds_for_whole(call)
    }

    /// Returns whether nothing is left of the step.
    fn excuse_step(&self, step: &mut Step, reads_sends: bool) -> bool {
        let covers_recipient =
            |recipient: &Recipient| self.sends_to.as_ref().is_some_and(|it| it.holds(recipient, None));
        let applies = self.fits_command(step)
            && any_fits(&self.paths, &step.paths)
            && any_fits(&self.hosts, &step.hosts)
            && any_fits(&self.contexts, &step.contexts)
            && (self.access.is_empty() || step.paths.iter().any(|path| self.covers_path(step, path)))
            && (self.sends_to.is_none() || step.recipients.iter().any(covers_recipient));
        if !applies {
            return false;
        }
        let mut left = step.clone();
        let covers = |set: &Option<Set>, value: &str| set.as_ref().is_some_and(|set| set.covers(value));
        left.paths.retain(|path| !self.covers_path(step, path));
        left.folders.retain(|path| !self.covers_path(step, path));
        left.hosts.retain(|host| !covers(&self.hosts, host));
        left.contexts.retain(|context| !covers(&self.contexts, context));
        let is_covered_host = |name: &str| step.hosts.iter().any(|host| host == name) && covers(&self.hosts, name);
        left.recipients.retain(|to| !covers_recipient(to) && !to.name().is_some_and(is_covered_host));
        // An opaque command may contact a host that is not known, which the exception does not cover.
        let hides_host = step.risks.contains(&Risk::Opaque) && !self.risks.contains(&Risk::Opaque);
        let is_left = [
            self.looks_at_paths().then_some(!left.paths.is_empty() || !left.folders.is_empty()),
            self.hosts.is_some().then_some(!left.hosts.is_empty() || hides_host),
            self.sends_to.is_some().then_some(!left.recipients.is_empty()),
            self.contexts.is_some().then_some(!left.contexts.is_empty()),
        ];
        let has_siblings = is_left.contains(&Some(true));
        // Any of the files may go to any of the hosts, so two kinds are excused together or not at all.
        if has_siblings && is_left.iter().flatten().count() > 1 {
            return false;
        }
        *step = left;
        if has_siblings {
            return false;
        }
        step.risks.retain(|risk| !self.risks.is_empty() && !self.names_class_of(*risk));
        if !step.risks.is_empty() {
            return false;
        }
        step.program = None;
        let is_bare = step.paths.is_empty() && step.hosts.is_empty() && (!reads_sends || step.recipients.is_empty());
        !self.looks_at_paths() && self.hosts.is_none() || is_bare
    }

    /// Whether it names the path, and all that the step does to it.
    fn covers_path(&self, step: &Step, path: &str) -> bool {
        let mut others =
            [Access::Read, Access::Write, Access::Delete].into_iter().filter(|it| !self.access.contains(it));
        self.looks_at_paths()
            && self.paths.as_ref().is_none_or(|set| set.covers(path))
            && (self.access.is_empty() || !others.any(|access| step.has_access(path, access)))
    }

    fn names_class_of(&self, risk: Risk) -> bool {
        self.risks.iter().any(|class| risk.is_in(*class))
    }

    fn looks_at_steps(&self) -> bool {
        self.names_places() || self.programs.is_some() || !self.risks.is_empty()
    }

    fn looks_at_paths(&self) -> bool {
        self.paths.is_some() || !self.access.is_empty()
    }

    /// Whether it asks what a command is done to.
    fn names_places(&self) -> bool {
        self.looks_at_paths() || self.hosts.is_some() || self.sends_to.is_some() || self.contexts.is_some()
    }

    pub(crate) fn is_about_sends(&self) -> bool {
        self.sends_to.is_some()
    }

    pub(super) fn reads_names(&self) -> bool {
        self.sends_to.as_ref().is_some_and(|condition| condition.named_by_user.is_some())
    }

    fn holds_for_whole(&self, call: &Call) -> bool {
        let info = &call.sent.info;
        let has_origin = || info.provider.as_deref() == Some("third_party") || call.name().starts_with("mcp__");
        allows(&self.names, call.sent.name.as_deref())
            && allows(&self.providers, info.provider.as_deref())
            && allows(&self.types, info.tool_type.as_deref())
            && allows(&self.toolsets, info.toolset.as_deref())
            && self.verified_origin.is_none_or(|wanted| info.verified_origin == wanted)
            && (self.origins.is_none() || has_origin() && allows(&self.origins, info.origin.as_deref()))
            && self.input.iter().all(|field| field.holds(&call.sent.input))
            && (self.actions.is_empty() || call.action().is_some_and(|action| self.actions.contains(&action)))
    }
}

fn any_fits<'a>(set: &Option<Set>, values: impl IntoIterator<Item = &'a String>) -> bool {
    set.as_ref().is_none_or(|set| values.into_iter().any(|value| set.holds(Some(value))))
}

impl Scope<'_> {
    pub(super) fn tool(&mut self, field: &str, spec: &crds::Tool, side: Side) -> ToolCondition {
        self.refuse_misspellings(&format!("{field}.providers"), &spec.providers, PROVIDERS);
        self.refuse_what_no_action_has(field, spec);
        let input = spec.input.iter().map(|(key, set)| self.input(&format!("{field}.input.{key}"), key, set, side));
        let input = input.collect();
        let sends_to = spec.sends_to.as_ref().map(|spec| self.sends_to(&format!("{field}.sendsTo"), spec, side));
        let mut set = |name, spec, kind| self.optional_set(&format!("{field}.{name}"), spec, kind, side);
        ToolCondition {
            names: set("names", &spec.names, GlobKind::Name),
            providers: set("providers", &spec.providers, GlobKind::Name),
            types: set("types", &spec.types, GlobKind::Name),
            toolsets: set("toolsets", &spec.toolsets, GlobKind::Exact),
            verified_origin: spec.verified_origin,
            origins: set("origins", &spec.origins, GlobKind::Origin),
            actions: spec.actions.clone(),
            input,
            paths: set("paths", &spec.paths, GlobKind::Path),
            access: spec.access.clone(),
            hosts: set("hosts", &spec.hosts, GlobKind::Host),
            sends_to,
            contexts: set("contexts", &spec.contexts, GlobKind::Caseless),
            programs: set("programs", &spec.programs, GlobKind::Program),
            risks: spec.commands.clone(),
        }
    }

    fn refuse_what_no_action_has(&mut self, field: &str, spec: &crds::Tool) {
        use Action::{Fetch, Read, Search, Write};
        let are_only =
            |inert: &[Action]| !spec.actions.is_empty() && spec.actions.iter().all(|action| inert.contains(action));
        if spec.programs.is_some() && are_only(&[Read, Write, Search, Fetch])
            || !spec.commands.is_empty() && are_only(&[Read, Search, Fetch])
        {
            let message = "such tools run no command, so this never holds; add shell, or leave actions out";
            self.refuse(&format!("{field}.actions"), message);
        }
    }
}
