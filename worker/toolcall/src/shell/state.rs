//! What the shell knows as it goes, and the limits on its work.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::Step;
use crate::syntax::{Dialect, Script};

/// Stands for output that is not known.
pub(crate) const UNKNOWN: &str = "${_unknown}";
/// Stands for something fetched from the network.
pub(crate) const DOWNLOADED: &str = "${_downloaded}";
/// Stands for the content of local files or of the environment.
pub(crate) const LOCAL_DATA: &str = "${_local}";

/// How deep blocks, wrappers, functions and inner shells may go together.
const MAX_DEPTH: usize = 64;
/// Bytes of work after which nothing more is repeated or multiplied: loops, calls, variables, braces.
const FUEL: usize = 1 << 20;
/// How many arguments may come of splitting text.
pub(crate) const MAX_ARGUMENTS: usize = 50_000;
const MAX_VARIABLES: usize = 512;
const MAX_FOLDER_BYTES: usize = 1024;
pub(super) const SANDBOX: &str = "/home/claude";

/// Follows one program. Programs call back into the shell, so it is handed this and does not know them.
type Programs = fn(&mut Shell, &[String], &str) -> (StepId, String);

#[derive(Clone, Copy)]
pub(crate) struct StepId(pub(super) usize);

/// What a subshell copies and cannot change for its parent.
#[derive(Clone)]
pub(super) struct Scope {
    pub(super) folder: Rc<str>,
    pub(super) previous_folder: Rc<str>,
    pub(super) variables: Rc<BTreeMap<Rc<str>, Rc<str>>>,
    /// `$1` and so on, where known.
    pub(super) arguments: Option<Rc<[String]>>,
    pub(super) dialect: Dialect,
    /// The folder is in claude.ai's sandbox, whose home directory is for scratch work.
    pub(super) in_sandbox: bool,
}

pub(super) struct Function {
    pub(super) body: Rc<Script>,
    pub(super) dialect: Dialect,
    pub(super) called: bool,
    /// How many calls of it have not returned.
    pub(super) running: usize,
}

pub(crate) struct Shell {
    programs: Programs,
    pub(super) steps: Vec<Step>,
    pub(super) scope: Scope,
    pub(super) functions: BTreeMap<String, Function>,
    /// What the script itself wrote to files, by path.
    pub(super) files: BTreeMap<String, String>,
    /// The folders that the script made, which hold nothing that was there before.
    pub(super) new_folders: BTreeSet<String>,
    /// Those of them that are repositories.
    pub(super) new_repositories: BTreeSet<String>,
    depth: usize,
    pub(super) fuel: usize,
    /// Something could not be read or followed.
    pub(super) opaque: bool,
    /// A limit was the cause.
    pub(super) truncated: bool,
    /// Something was read that strangers can write.
    pub(super) outside_content: bool,
}

impl Shell {
    pub(crate) fn new(programs: Programs) -> Self {
        let folder = Rc::<str>::from(".");
        let previous_folder = folder.clone();
        let scope = Scope {
            folder,
            previous_folder,
            variables: Rc::default(),
            arguments: None,
            dialect: Dialect::Bash,
            in_sandbox: false,
        };
        Self {
            programs,
            steps: Vec::new(),
            scope,
            functions: BTreeMap::new(),
            files: BTreeMap::new(),
            new_folders: BTreeSet::new(),
            new_repositories: BTreeSet::new(),
            depth: 0,
            fuel: FUEL,
            opaque: false,
            truncated: false,
            outside_content: false,
        }
    }

    /// Follows one program, given with its arguments. Returns its step and its output.
    pub(crate) fn run_program(&mut self, command: &[String], input: &str) -> (StepId, String) {
        (self.programs)(self, command, input)
    }

    /// Notes that a limit keeps something from being read.
    pub(crate) fn truncate(&mut self) {
        (self.opaque, self.truncated) = (true, true);
    }

    pub(crate) fn truncate_if(&mut self, condition: bool) {
        if condition {
            self.truncate();
        }
    }

    pub(crate) fn dialect(&self) -> Dialect {
        self.scope.dialect
    }

    pub(crate) fn folder(&self) -> &str {
        &self.scope.folder
    }

    pub(crate) fn change_folder(&mut self, to: &str) {
        if crate::path::is_absolute(to) {
            self.scope.in_sandbox = to == SANDBOX || crate::path::is_below(to, SANDBOX);
        }
        let folder = if to == "-" { self.scope.previous_folder.to_string() } else { self.resolve(to) };
        self.truncate_if(folder.len() > MAX_FOLDER_BYTES);
        let folder = if folder.len() > MAX_FOLDER_BYTES { UNKNOWN } else { &folder };
        self.scope.previous_folder = std::mem::replace(&mut self.scope.folder, folder.into());
    }

    pub(crate) fn resolve(&self, path: &str) -> String {
        crate::path::resolve(self.folder(), path)
    }

    pub(crate) fn set(&mut self, name: &str, value: &str) {
        if self.scope.variables.len() >= MAX_VARIABLES && !self.scope.variables.contains_key(name) {
            self.truncate();
            return;
        }
        Rc::make_mut(&mut self.scope.variables).insert(name.into(), value.into());
    }

    /// The value that the script itself gave to a variable. It costs nothing, so it is for short values only.
    pub(crate) fn setting(&self, name: &str) -> Option<Rc<str>> {
        self.scope.variables.get(name).filter(|value| value.len() <= crate::path::MAX_PATH_BYTES).cloned()
    }

    pub(crate) fn set_arguments(&mut self, arguments: &[String]) {
        self.scope.arguments = Some(arguments.into());
    }

    /// What reading a file gives.
    pub(crate) fn read(&mut self, path: &str) -> String {
        if path == "/dev/null" {
            return String::new();
        }
        let stored = self.files.get(&self.resolve(path));
        if stored.is_some() && self.fuel == 0 {
            self.truncate();
            return LOCAL_DATA.to_owned();
        }
        let content = stored.map_or(LOCAL_DATA, String::as_str);
        self.fuel = self.fuel.saturating_sub(content.len());
        content.to_owned()
    }

    /// Counts work that is done in any case.
    pub(super) fn spend(&mut self, bytes: usize) {
        self.fuel = self.fuel.saturating_sub(bytes);
    }

    /// Like `afford`, but a short value near the top of the script is always affordable, so that using up the fuel
    /// hides no plain command.
    pub(super) fn afford_value(&mut self, bytes: usize) -> bool {
        self.afford(bytes) || (bytes < 64 && self.depth <= 6)
    }

    /// Pays for work that the script's size does not bound, and says whether to do it.
    pub(crate) fn afford(&mut self, bytes: usize) -> bool {
        self.spend(bytes);
        self.truncate_if(self.fuel == 0);
        self.fuel > 0
    }

    /// Does `work` one level deeper, unless that is too deep.
    pub(crate) fn deeper<T: Default>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth == MAX_DEPTH {
            self.truncate();
            return T::default();
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    /// Does `work` in another process, whose folder and variables end with it.
    pub(crate) fn subshell<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.scope.clone();
        let result = work(self);
        self.scope = scope;
        result
    }
}

/// The name and value in `NAME=value`.
pub(crate) fn assignment(word: &str) -> Option<(&str, &str)> {
    let (name, value) = word.split_once('=')?;
    let plain = name.trim_end_matches('+').bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_[]".contains(&byte));
    (plain && name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')).then_some((name, value))
}
