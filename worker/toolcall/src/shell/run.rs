//! Statements, pipes, redirections, loops and functions.

use super::state::{DOWNLOADED, Function, Shell, StepId, UNKNOWN, assignment};
use crate::syntax::{self, Block, Dialect, Part, Redirect, Script, Statement, Word};
use crate::target::{self, Reach};
use crate::{Risk, listed, normalize_path};

/// Fuel that a statement costs beyond its text.
const STATEMENT_COST: usize = 32;
/// The most fuel that parsing one script costs: the rest of a longer one is mostly here-documents.
const MAX_PARSE_COST: usize = 128 * 1024;
/// An inner script of this size is followed even with no fuel left.
const SHORT_SCRIPT_BYTES: usize = 1024;
/// How often a function is followed into itself. Only running tells when a recursion ends, and all of it is read by then.
const MAX_RECURSION: usize = 3;

impl Shell {
    /// Follows the script in `source`, and returns its output.
    pub(crate) fn script(&mut self, source: &str, dialect: Dialect, input: &str) -> String {
        self.deeper(|shell| {
            let script = shell.parse(source, dialect);
            shell.spend(source.len().min(MAX_PARSE_COST));
            let outer = std::mem::replace(&mut shell.scope.dialect, dialect);
            let output = shell.run(&script, input);
            shell.scope.dialect = outer;
            output
        })
    }

    fn parse(&mut self, source: &str, dialect: Dialect) -> Script {
        let parsed = syntax::parse(source, dialect);
        self.opaque |= !parsed.exact;
        self.truncate_if(parsed.truncated);
        parsed.script
    }

    /// Follows a script that `step` hands to a shell.
    pub(crate) fn evaluate(&mut self, step: StepId, source: &str, dialect: Dialect, input: &str) -> String {
        self.flag_if(source.contains(DOWNLOADED), step, Risk::PipeToShell);
        if source.len() > SHORT_SCRIPT_BYTES && !self.afford(0) {
            return UNKNOWN.to_owned();
        }
        self.script(source, dialect, input)
    }

    pub(super) fn run(&mut self, script: &Script, input: &str) -> String {
        self.deeper(|shell| {
            let (mut output, mut last) = (String::new(), String::new());
            for statement in script {
                if !statement.piped {
                    output.push_str(&last);
                    // Every command of a block may be the one that reads its input.
                    let affordable = input.len() < 64 || shell.afford(input.len());
                    (if affordable { input } else { UNKNOWN }).clone_into(&mut last);
                }
                last = shell.statement(statement, last);
                // A large text may pass through only so many filters.
                if statement.piped && last.len() > SHORT_SCRIPT_BYTES && !shell.afford(last.len() / 16) {
                    last = UNKNOWN.to_owned();
                }
            }
            output + &last
        })
    }

    fn statement(&mut self, statement: &Statement, mut input: String) -> String {
        let mut environment = Vec::new();
        let arguments = self.arguments(&statement.words, &mut environment);
        let redirects: Vec<_> = statement.redirects.iter().map(|(kind, word)| (*kind, self.text(word))).collect();
        self.spend(STATEMENT_COST);
        for (kind, target) in &redirects {
            match kind {
                Redirect::Text => input = format!("{target}\n"),
                Redirect::Read => input = self.read(target),
                _ => {}
            }
        }
        let mut output = match &statement.block {
            Some((block, body)) => self.block(block, body, &input),
            None => String::new(),
        };
        let step = if arguments.is_empty() {
            if redirects.is_empty() {
                return output;
            } else if statement.block.is_none() {
                output = input;
            }
            self.begin(None)
        } else {
            self.with_environment(&environment, |shell| {
                let (step, printed) = shell.run_program(&arguments, &input);
                output = shell.call(&arguments, &input).unwrap_or(printed);
                step
            })
        };
        for (kind, target) in &redirects {
            if *kind == Redirect::Write {
                // With nothing to write, a redirection only empties the file.
                let only_prints = arguments.first().is_none_or(|name| listed(": true echo printf cat", name));
                let empties = only_prints && statement.block.is_none() && output.trim().is_empty();
                self.flag_loss_by_output(target, empties, &arguments);
            }
            let step = if matches!(kind, Redirect::Write | Redirect::Append) { self.output_step(step) } else { step };
            self.redirect(step, *kind, target, &mut output);
        }
        output
    }

    /// Does `work` with assignments that hold only for it.
    fn with_environment<T>(&mut self, assignments: &[String], work: impl FnOnce(&mut Self) -> T) -> T {
        let names = assignments.iter().filter_map(|text| assignment(text)).map(|(name, _)| name);
        let before: Vec<_> = names.map(|name| (name, self.scope.variables.get(name).cloned())).collect();
        assignments.iter().for_each(|text| self.assign(text));
        let result = work(self);
        for (name, value) in before {
            let variables = std::rc::Rc::make_mut(&mut self.scope.variables);
            match value {
                Some(value) => variables.insert(name.into(), value),
                None => variables.remove(name),
            };
        }
        result
    }

    /// Expands a command's words. The assignments before a command go to `assignments`, and any others are made.
    fn arguments(&mut self, words: &[Word], assignments: &mut Vec<String>) -> Vec<String> {
        let mut arguments = Vec::with_capacity(words.len());
        for word in words {
            let assigns = is_assignment(word);
            match arguments.first().map(String::as_str) {
                None if assigns => assignments.push(self.text(word)),
                Some("export" | "local" | "declare" | "readonly") if assigns => arguments.push(self.text(word)),
                _ => self.expand(word, &mut arguments),
            }
            // With no command after them, each assignment sees those before it.
            if arguments.is_empty() && words.last().is_some_and(is_assignment) {
                assignments.drain(..).for_each(|text| self.assign(&text));
            }
        }
        if arguments.is_empty() {
            assignments.iter().for_each(|text| self.assign(text));
        }
        arguments
    }

    /// Takes `NAME=value`, `NAME+=value` or `NAME=(a b)`.
    pub(crate) fn assign(&mut self, text: &str) {
        let Some((name, value)) = assignment(text) else { return };
        let list = value.strip_prefix('(').and_then(|list| list.strip_suffix(')'));
        match name.strip_suffix('+') {
            Some(name) => {
                let old = self.scope.variables.get(name).cloned().unwrap_or_default();
                if self.afford(old.len()) {
                    self.set(name, &format!("{old}{}{}", if list.is_some() { " " } else { "" }, list.unwrap_or(value)));
                }
            }
            None => self.set(name, list.unwrap_or(value)),
        }
    }

    /// What `>` destroys is a step of its own, so that an exception for the program does not lift it.
    fn flag_loss_by_output(&mut self, file: &str, empties: bool, command: &[String]) {
        let risk = if target::is_irreplaceable(&self.resolve(file))
            || empties && target::is_precious(self.folder(), file, Reach::File)
        {
            Risk::DeleteFiles
        } else if shows_committed(command, file) && !self.is_throwaway_repository(".") {
            Risk::DiscardGit
        } else {
            return;
        };
        let step = self.begin(None);
        self.write(step, file);
        self.flag(step, risk);
    }

    fn redirect(&mut self, step: StepId, kind: Redirect, target: &str, output: &mut String) {
        if kind == Redirect::Text {
            return;
        }
        if let Some(address) = target.strip_prefix("/dev/tcp/").or_else(|| target.strip_prefix("/dev/udp/")) {
            let is_remote = self.host(step, address);
            self.flag_if(is_remote && kind != Redirect::Read && output.contains('$'), step, Risk::Upload);
            if kind != Redirect::Read {
                self.send_to(step, address);
            }
            return;
        }
        if matches!(kind, Redirect::Write | Redirect::Append) {
            self.write(step, target);
            self.store(target, &std::mem::take(output), kind == Redirect::Append);
        } else {
            self.path(step, target);
        }
    }

    fn block(&mut self, block: &Block, body: &std::rc::Rc<Script>, input: &str) -> String {
        match block {
            Block::Group => self.run(body, input),
            Block::Subshell => self.subshell(|shell| shell.run(body, input)),
            Block::Each(name) => {
                let outer = self.scope.variables.get(name.as_str()).cloned();
                let output = self.repeat(name, input.lines().filter(|line| !line.is_empty()), body, "");
                outer.into_iter().for_each(|value| self.set(name, &value));
                output
            }
            Block::Assign(names) => {
                let value = self.run(body, "");
                for (index, name) in names.iter().enumerate() {
                    if index == 0 || self.afford(value.len()) {
                        self.set(name, value.trim_end_matches('\n'));
                    }
                }
                String::new()
            }
            Block::Parameters(names) => {
                self.bind(names);
                String::new()
            }
            Block::Function(name) => {
                let function = Function { body: body.clone(), dialect: self.dialect(), called: false, running: 0 };
                self.functions.insert(name.clone(), function);
                String::new()
            }
            Block::Loop(heading) => {
                let mut words = Vec::new();
                heading.iter().for_each(|word| self.expand(word, &mut words));
                let name = words.first().map_or("", String::as_str);
                self.repeat(name, words.iter().skip(2).map(String::as_str), body, input)
            }
        }
    }

    /// Follows the body of a loop for each of `values`. With none, it is followed once for a value that is not known.
    fn repeat<'a>(
        &mut self,
        name: &str,
        mut values: impl Iterator<Item = &'a str>,
        body: &Script,
        input: &str,
    ) -> String {
        self.set(name, values.next().unwrap_or(UNKNOWN));
        let mut output = self.run(body, input);
        for value in values {
            if !self.afford(STATEMENT_COST) {
                break;
            }
            self.set(name, value);
            output += &self.run(body, input);
        }
        output
    }

    /// Gives a PowerShell function's arguments to its parameters: `-Name value` first, and then the rest in order.
    fn bind(&mut self, names: &[String]) {
        let Some(arguments) = self.scope.arguments.clone() else { return };
        if !self.afford(arguments.iter().map(|word| word.len() + names.len()).sum()) {
            return;
        }
        let (mut unbound, mut positional, mut words) = (names.iter().collect::<Vec<_>>(), Vec::new(), arguments.iter());
        while let Some(word) = words.next() {
            let Some(option) = word.strip_prefix('-') else {
                positional.push(word);
                continue;
            };
            let (option, value) = option.split_once(':').map_or((option, None), |(name, value)| (name, Some(value)));
            let option = option.to_lowercase();
            if let Some(at) = unbound.iter().position(|name| name.starts_with(&option)) {
                let value = value.or_else(|| words.next().map(String::as_str));
                self.set(unbound.remove(at), value.unwrap_or(UNKNOWN));
            }
        }
        unbound.iter().zip(positional).for_each(|(name, value)| self.set(name, value));
    }

    /// Follows a call of a function that the script defined.
    fn call(&mut self, arguments: &[String], input: &str) -> Option<String> {
        let function = self.functions.get_mut(&arguments[0])?;
        if function.running == MAX_RECURSION {
            self.opaque = true;
            return None;
        }
        let (body, called_before) = (function.body.clone(), std::mem::replace(&mut function.called, true));
        let dialect = function.dialect;
        if called_before && !self.afford(STATEMENT_COST) {
            return None;
        }
        let outer = self.scope.arguments.replace(arguments[1..].into());
        self.functions.get_mut(&arguments[0])?.running += 1;
        let outer_dialect = std::mem::replace(&mut self.scope.dialect, dialect);
        // What a PowerShell function assigns is its own.
        let variables = (dialect == Dialect::PowerShell).then(|| self.scope.variables.clone());
        let output = self.run(&body, input);
        (self.scope.arguments, self.scope.dialect) = (outer, outer_dialect);
        if let Some(variables) = variables {
            self.scope.variables = variables;
        }
        // The body may have defined the function anew.
        let function = self.functions.get_mut(&arguments[0])?;
        function.running = function.running.saturating_sub(1);
        Some(output)
    }

    /// Treats an alias as a function that runs only if it is called.
    pub(crate) fn define_alias(&mut self, name: &str, meaning: &str) {
        let body = self.parse(&format!("{meaning} \"$@\""), Dialect::Bash).into();
        self.functions.insert(name.to_owned(), Function { body, dialect: self.dialect(), called: true, running: 0 });
    }

    /// An agent's shell lives on, so a function defined now may be called later.
    pub(super) fn run_uncalled_functions(&mut self) {
        let uncalled: Vec<_> = self.functions.iter().filter(|(_, f)| !f.called).map(|(name, _)| name.clone()).collect();
        for name in uncalled {
            let arguments = [name, "${1:?}".to_owned(), "${2:?}".to_owned()];
            self.call(&arguments, "");
        }
    }
}

fn is_assignment(word: &Word) -> bool {
    matches!(word.first(), Some(Part::Bare(text)) if assignment(text).is_some())
}

/// Whether the command prints a committed version of `file`, so that writing that to it discards the changes.
fn shows_committed(command: &[String], file: &str) -> bool {
    let names_file =
        |word: &String| word.split_once(':').is_some_and(|(_, name)| normalize_path(name) == normalize_path(file));
    matches!(command, [git, verb, .., last] if git == "git" && listed("show cat-file", verb) && names_file(last))
}
