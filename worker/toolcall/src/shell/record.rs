//! Writes down the steps.

use std::collections::{BTreeSet, HashSet};

use super::braces;
use super::state::{DOWNLOADED, LOCAL_DATA, SANDBOX, Shell, StepId, UNKNOWN};
use crate::path::{MAX_NAME_BYTES, file_name};
use crate::target::{self, Reach};
use crate::{Access, Action, Effects, Risk, Step, host, query};

/// Past this many steps, only those that are in a class or send something are kept.
const MAX_STEPS: usize = 20_000;

impl Shell {
    pub(crate) fn finish(mut self, action: Action) -> Effects {
        self.run_uncalled_functions();
        if self.opaque {
            self.steps.push(Step { risks: vec![Risk::Opaque], ..Step::default() });
        }
        for step in &mut self.steps {
            remove_repeats(&mut step.paths);
            remove_repeats(&mut step.folders);
            remove_repeats(&mut step.hosts);
            remove_repeats(&mut step.recipients);
            remove_repeats(&mut step.contexts);
        }
        self.steps.retain(|step| *step != Step::default());
        Effects { action, steps: self.steps, truncated: self.truncated, outside_content: self.outside_content }
    }

    pub(crate) fn begin(&mut self, program: Option<&str>) -> StepId {
        let step = Step { program: program.map(str::to_owned), ..Step::default() };
        let full = self.steps.len() >= MAX_STEPS;
        self.truncate_if(full);
        match self.steps.last_mut() {
            Some(last) if full && last.recipients.is_empty() && last.risks.iter().all(|risk| *risk == Risk::Opaque) => {
                *last = step
            }
            _ => self.steps.push(step),
        }
        StepId(self.steps.len() - 1)
    }

    /// The step for a file that takes the output of `step`. A class must not sit beside a path that is not its
    /// target, or an exception for that path would lift it.
    pub(super) fn output_step(&mut self, step: StepId) -> StepId {
        if self.steps[step.0].risks.iter().all(|risk| *risk == Risk::Opaque) { step } else { self.begin(None) }
    }

    pub(crate) fn flag(&mut self, step: StepId, risk: Risk) {
        let risks = &mut self.steps[step.0].risks;
        if let Err(place) = risks.binary_search(&risk) {
            risks.insert(place, risk);
        }
    }

    pub(crate) fn flag_if(&mut self, condition: bool, step: StepId, risk: Risk) {
        if condition {
            self.flag(step, risk);
        }
    }

    /// Notes that `path` is read.
    pub(crate) fn path(&mut self, step: StepId, path: &str) {
        self.access(step, path, &[Access::Read]);
    }

    /// Notes that `path` is made or changed, and keeps what it holds.
    pub(crate) fn write(&mut self, step: StepId, path: &str) {
        self.access(step, path, &[Access::Write]);
    }

    /// Notes `path`, and what is done to it.
    pub(crate) fn access(&mut self, step: StepId, path: &str, accesses: &[Access]) {
        let is_stream = matches!(path, "" | "-" | "/dev/null" | "/dev/stdin" | "/dev/stdout" | "/dev/stderr");
        if !is_stream && !path.starts_with("/dev/fd/") {
            let path = self.resolve(path);
            // A command may start in the home directory, and these folders are seldom anywhere else.
            let below = path.trim_start_matches("../");
            let is_at_home = matches!(below.split('/').next(), Some(".ssh" | ".aws" | ".gnupg" | ".kube" | ".azure"));
            let step = &mut self.steps[step.0];
            for path in is_at_home.then(|| format!("~/{below}")).into_iter().chain([path]) {
                step.accesses.extend(accesses.iter().map(|access| (*access, path.clone())));
                step.paths.push(path);
            }
        }
    }

    /// Like `path`, for one that is taken with all that is in it, if it is a folder.
    pub(crate) fn tree(&mut self, step: StepId, path: &str) {
        self.access_tree(step, path, &[Access::Read]);
    }

    pub(crate) fn access_tree(&mut self, step: StepId, path: &str, accesses: &[Access]) {
        let known = self.steps[step.0].paths.len();
        self.access(step, path, accesses);
        let Step { paths, folders, .. } = &mut self.steps[step.0];
        folders.extend_from_slice(&paths[known..]);
    }

    /// Notes each alternative in a search tool's filter, such as `{.env,*.pem}` or `*.js,*.ts *.css`.
    pub(crate) fn globs(&mut self, step: StepId, folder: &str, filter: &str) {
        for pattern in filter.split_whitespace() {
            let affordable = !pattern.contains('{') || self.afford(pattern.len() * braces::MAX_WORDS);
            let Some(globs) = affordable.then(|| braces::expand(&braces::mark(pattern).collect::<String>())).flatten()
            else {
                self.truncate();
                self.path(step, pattern);
                continue;
            };
            for glob in globs.iter().flat_map(|glob| glob.split(',')).filter(|glob| !glob.starts_with('!')) {
                if folder.len() < 64 || self.afford(folder.len()) {
                    self.path(step, &crate::path::resolve(folder, glob));
                }
            }
        }
    }

    /// Notes the host of a URL or an address, and says whether it is another machine.
    pub(crate) fn host(&mut self, step: StepId, address: &str) -> bool {
        if let Some(path) = address.strip_prefix("file://") {
            self.path(step, path.strip_prefix("localhost").unwrap_or(path));
            return false;
        }
        // Browsers end the host at a backslash and curl does not, so both readings count.
        let other_reading = address.contains('\\').then(|| host::of(&address.replace('\\', "%5C"))).flatten();
        let hosts: Vec<String> = host::of(address).into_iter().chain(other_reading).collect();
        let unresolved = hosts.is_empty() && address.contains('$');
        self.flag_if(unresolved, step, Risk::Opaque);
        let is_remote = unresolved || hosts.iter().any(|host| !host::is_loopback(host));
        self.steps[step.0].hosts.extend(hosts);
        is_remote
    }

    /// Whether a step has a host that is named as one in real use.
    pub(crate) fn reaches_production(&self, step: StepId) -> bool {
        self.steps[step.0].hosts.iter().any(|host| query::names_production(host))
    }

    /// Notes a word of unknown meaning, if it is shaped like a URL or a path.
    pub(crate) fn mention(&mut self, step: StepId, word: &str, accesses: &[Access]) {
        if let Some(url) = host::url_in(word) {
            self.host(step, url);
        } else if crate::path::looks_like_path(word) {
            self.access(step, word, accesses);
        }
    }

    /// Notes that `path` is removed.
    pub(crate) fn remove(&mut self, step: StepId, path: &str, reach: Reach) {
        match reach {
            Reach::File => self.access(step, path, &[Access::Delete]),
            Reach::Tree => self.access_tree(step, path, &[Access::Delete]),
        }
        if !self.new_folders.is_empty() && is_in_any(&self.new_folders, &self.resolve(path)) {
            return;
        }
        let precious = match path.strip_prefix(SANDBOX).and_then(|rest| rest.strip_prefix('/')) {
            Some(rest) if !rest.is_empty() && !rest.starts_with('.') => target::is_precious(".", rest, reach),
            _ if self.scope.in_sandbox && self.folder() == "~" => target::is_precious(".", path, reach),
            _ => target::is_precious(self.folder(), path, reach),
        };
        self.flag_if(precious, step, Risk::DeleteFiles);
        self.flag_if(path.starts_with('$'), step, Risk::Opaque);
        // A variable may hold `..`, so an exception for the folder before it must not cover all that is removed.
        if precious && path.split("${").skip(1).any(|name| !name.starts_with("_some")) && !path.starts_with('$') {
            self.access(step, UNKNOWN, &[Access::Delete]);
        }
    }

    /// Like `remove`, for an argument that the shell has expanded. Unknown variables have braces by then, and `HOME` is
    /// never unknown, so any other `$` was quoted and is part of a name.
    pub(crate) fn remove_argument(&mut self, step: StepId, path: &str, reach: Reach) {
        if path.starts_with('$') && !path.starts_with("${") || path.starts_with("${HOME}") {
            self.remove(step, &format!("./{path}"), reach);
        } else {
            self.remove(step, path, reach);
        }
    }

    /// Notes that the script makes `folder`. If one that matters is there already, that fails or changes nothing.
    pub(crate) fn note_new_folder(&mut self, folder: &str) {
        if !folder.is_empty() && !folder.contains('$') && !target::is_precious(self.folder(), folder, Reach::Tree) {
            self.new_folders.insert(self.resolve(folder));
        }
    }

    /// Notes that `folder` becomes a repository. It is a new one only if the script made the folder.
    pub(crate) fn note_repository(&mut self, folder: &str) {
        let folder = self.resolve(folder);
        if is_in_any(&self.new_folders, &folder) {
            self.new_repositories.insert(folder);
        }
    }

    /// Whether `folder` is in a repository that holds nobody's work.
    pub(crate) fn is_throwaway_repository(&self, folder: &str) -> bool {
        let folder = self.resolve(folder);
        target::is_throwaway_folder(&folder) || is_in_any(&self.new_repositories, &folder)
    }

    /// Notes that `path` gets new content.
    pub(crate) fn overwrite(&mut self, step: StepId, path: &str) {
        self.write(step, path);
        self.flag_if(target::is_irreplaceable(&self.resolve(path)), step, Risk::DeleteFiles);
    }

    /// Notes that a copy of a source becomes `destination`, or goes into it if that is a folder.
    pub(crate) fn overwrite_with(&mut self, step: StepId, destination: &str, sources: &[&str]) {
        self.overwrite(step, destination);
        let folder = self.resolve(destination);
        if folder.len() > MAX_NAME_BYTES {
            return;
        }
        for source in sources {
            let inside = format!("{folder}/{}", file_name(source));
            if target::is_irreplaceable(&inside) {
                self.overwrite(step, &inside);
            }
        }
    }

    /// Remembers what a file holds, in case the script goes on to run it.
    pub(crate) fn store(&mut self, path: &str, content: &str, append: bool) {
        let file = self.files.entry(self.resolve(path)).or_default();
        if !append {
            file.clear();
        }
        // A download that is saved first can be looked at before it runs: it is a local file like any other.
        file.push_str(if content.contains(DOWNLOADED) { LOCAL_DATA } else { content });
    }
}

/// Whether one of `folders` is `path` or holds it.
fn is_in_any(folders: &BTreeSet<String>, path: &str) -> bool {
    const MAX_NAMES: usize = 32;
    let above = path.match_indices('/').take(MAX_NAMES).map(|(at, _)| &path[..at]);
    above.chain([path]).any(|folder| folders.contains(folder))
}

fn remove_repeats<T: Clone + Eq + std::hash::Hash>(values: &mut Vec<T>) {
    if values.len() > 1 {
        let mut seen = HashSet::new();
        values.retain(|value| seen.insert(value.clone()));
    }
}
