//! What each call in a program does.

use std::collections::{HashMap, HashSet};

use super::network::Traits;
use super::orm;
use super::tokens::{Language, MAX_TOKENS, Token, arguments, field, tokenize, until};
use crate::effects::READ_WRITE;
use crate::flow::outside;
use crate::path::file_name;
use crate::shell::{DOWNLOADED, Shell, StepId};
use crate::syntax::{Dialect, unescape};
use crate::target::Reach;
use crate::words::{listed, words_of};
use crate::{Access, Action, Recipient, Risk, api, query, resources};

const MAX_VALUE_BYTES: usize = 1024;
/// Stands for a value that the program works out. Unlike a shell variable, it is not silently empty.
const COMPUTED: &str = "${_computed:?}";

/// Calls whose first argument is a file or folder.
const OPENING: &str = "open path file read readlines readFile readFileSync readTextFile fopen \
    createReadStream file_get_contents read_csv load_dotenv dotenv_values listdir readdirSync copytree \
    expanduser glob";

/// Notes on `step` what the program in `source` would do.
pub(crate) fn read(shell: &mut Shell, step: StepId, source: &str, language: Language) {
    let tokens = tokenize(source, language);
    shell.truncate_if(tokens.len() == MAX_TOKENS);
    let is_in_memory = tokens.contains(&Token::Text(":memory:"));
    let may_be_drizzle = source.contains("drizzle") || source.contains("/schema");
    let accesses = if tokens.iter().any(is_writing) { READ_WRITE } else { &[Access::Read] };
    let mut program = Program {
        shell,
        step,
        accesses,
        traits: Traits::of(source),
        variables: HashMap::new(),
        local_variables: HashSet::new(),
        addressed: Vec::new(),
        is_in_memory,
    };
    for (index, token) in tokens.iter().enumerate() {
        let (before, after) = (&tokens[..index], &tokens[index + 1..]);
        if let Token::Name(method) = token {
            program.drop_data_if(orm::empties(before, method, after, may_be_drizzle));
        }
        match (*token, after) {
            (Token::Command(command), _) => program.run(command),
            (Token::Text(text), _) if text.contains("://") || text.starts_with(['~', '/']) && text.len() > 2 => {
                program.shell.mention(step, text, accesses);
            }
            // `message["To"] = …`
            (Token::Text("To" | "Cc" | "Bcc"), [Token::Mark(']'), Token::Mark('='), value @ ..]) => {
                let value = program.evaluate(arguments(value, false));
                program.addressed.push(value);
            }
            // `Path.home() / ".ssh"`
            (Token::Name("home"), [Token::Mark('('), Token::Mark(')'), Token::Mark('/'), ..]) => {
                program.open(until(arguments(&tokens[index..], false), |mark| matches!(mark, ',' | '.')));
            }
            (Token::Name("path"), [Token::Mark(':'), file @ Token::Text(_), ..]) => program.open(&[*file]),
            (Token::Name(name), [Token::Mark('='), value @ ..]) => {
                if program.is_local(arguments(value, false)) {
                    program.local_variables.insert(name);
                }
                let value = program.evaluate(arguments(value, false));
                program.variables.insert(name, value);
            }
            (Token::Name(name), [Token::Mark('('), rest @ ..]) => program.call(before, name, arguments(rest, true)),
            // A tagged template.
            (Token::Name("sql" | "$executeRaw" | "$queryRaw"), [Token::Text(statement), ..]) => {
                program.drop_data_if(query::destroys(statement));
            }
            (Token::Name(name), [Token::Text(_), ..]) if language == Language::Backquoting => {
                program.call(before, name, arguments(after, false));
            }
            _ => {}
        }
    }
}

/// Writes `{Path.home()}/a` or `${process.env.HOME}/a`, from a string with placeholders, as `~/a`.
fn with_home(text: &str) -> String {
    let placeholder = text.trim_start_matches(['$', '#']).strip_prefix('{').and_then(|rest| rest.split_once('}'));
    match placeholder {
        Some((inside, rest)) if inside.to_ascii_lowercase().contains("home") => format!("~{rest}"),
        _ => text.to_owned(),
    }
}

fn is_writing(token: &Token<'_>) -> bool {
    match token {
        Token::Name(name) => {
            ["write", "append", "save", "to_", "dump"].iter().any(|start| name.starts_with(start)) && *name != "dumps"
        }
        Token::Text(mode) => matches!(*mode, "w" | "wb" | "a" | "ab" | "r+" | "w+" | ">" | ">>"),
        _ => false,
    }
}

pub(super) struct Program<'a> {
    pub(super) shell: &'a mut Shell,
    pub(super) step: StepId,
    pub(super) traits: Traits,
    /// What it is taken to do with a path that it names: it may write to any, if it writes at all.
    accesses: &'static [Access],
    /// The variables that hold the content of files or of the environment.
    pub(super) local_variables: HashSet<&'a str>,
    /// The recipients in the headers of the mail that it has put together.
    pub(super) addressed: Vec<String>,
    variables: HashMap<&'a str, String>,
    /// Its database is in memory, and ends with it.
    is_in_memory: bool,
}

impl Program<'_> {
    fn drop_data_if(&mut self, condition: bool) {
        self.shell.flag_if(condition && !self.is_in_memory, self.step, Risk::DropData);
    }

    /// Fills in the placeholders of a template, `${name}`, `#{name}` or `{name}`, whose variables are known.
    fn interpolate(&self, template: &str) -> String {
        const MAX_PLACEHOLDERS: usize = 16;
        let mut pieces = template.splitn(MAX_PLACEHOLDERS, '{');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let known = piece.split_once('}').and_then(|(name, rest)| Some((self.variables.get(name)?, rest)));
            match known.filter(|(value, _)| value.len() <= MAX_VALUE_BYTES) {
                Some((value, rest)) => {
                    text.truncate(text.trim_end_matches(['$', '#']).len());
                    text.extend([value, rest]);
                }
                None => text.extend(["{", piece]),
            }
        }
        text
    }

    /// Follows a call of one of Claude Code's own tools, which its `REPL` offers as functions.
    fn tool(&mut self, name: &str, input: &[Token<'_>]) {
        let step = self.step;
        let Some(value) = ["command", "file_path", "path"].iter().find_map(|key| field(input, key)) else {
            return self.shell.flag_if(matches!(name, "Bash" | "PowerShell"), step, Risk::Opaque);
        };
        let text = self.evaluate(value);
        match name {
            "Bash" | "Monitor" => self.run(&text),
            "PowerShell" => drop(self.shell.subshell(|shell| shell.evaluate(step, &text, Dialect::PowerShell, ""))),
            "Write" => self.overwrite(value),
            "Edit" => self.shell.write(step, &text),
            "Grep" => self.shell.tree(step, &text),
            _ => self.open(value),
        }
    }

    /// Follows a call of an HTTP client.
    fn request(&mut self, method: &str, url: &[Token<'_>]) {
        let url = self.evaluate(url);
        if let Some(risk) = api::destroyed_by(method, &url, "").filter(|_| url.contains("://")) {
            self.shell.flag(self.step, risk);
        }
    }

    fn overwrite(&mut self, file: &[Token<'_>]) {
        let path = self.evaluate(file);
        if !file_name(&path).contains('$') {
            self.shell.overwrite(self.step, &path);
        }
    }

    fn run(&mut self, command: &str) {
        let step = self.step;
        self.shell.subshell(|shell| shell.evaluate(step, command, Dialect::Bash, ""));
    }

    /// The text that an expression gives, taking its pieces to be parts of a path unless `+` joins them.
    pub(super) fn evaluate(&self, tokens: &[Token<'_>]) -> String {
        const PLUMBING: &str = "os path pathlib join resolve expanduser expandvars abspath str require environ env \
            getenv get process deno glob dir file expand_path split shlex text";
        let (mut text, mut separator) = (String::new(), "");
        for token in tokens {
            let piece = match *token {
                Token::Mark('+') => {
                    separator = "";
                    continue;
                }
                Token::Text("HOME" | "USERPROFILE") | Token::Name("home" | "homedir" | "HOME") => "~".to_owned(),
                Token::Text("os" | "path") => continue,
                Token::Text(text) if text.len() <= MAX_VALUE_BYTES || tokens.len() == 1 => {
                    with_home(&self.interpolate(&unescape(text)))
                }
                Token::Name("getcwd" | "cwd" | "pwd" | "__dirname") => ".".to_owned(),
                Token::Name("mkdtemp" | "mkdtempSync" | "tmpdir" | "gettempdir") => return "/tmp/tmp".to_owned(),
                Token::Name("urlopen" | "requests" | "fetch" | "httpx") => return DOWNLOADED.to_owned(),
                Token::Name(name) => match self.variables.get(name) {
                    Some(value) if value.len() <= MAX_VALUE_BYTES => value.clone(),
                    _ if listed(PLUMBING, name.trim_start_matches('$')) => continue,
                    _ => COMPUTED.to_owned(),
                },
                _ => continue,
            };
            text.extend([std::mem::replace(&mut separator, "/"), &piece]);
        }
        if text.is_empty() { COMPUTED.to_owned() } else { text }
    }

    fn call(&mut self, before: &[Token<'_>], name: &str, arguments: &[Token<'_>]) {
        let step = self.step;
        if matches!(name, "Bash" | "PowerShell" | "Monitor" | "Read" | "Write" | "Edit" | "Glob" | "Grep") {
            return self.tool(name, arguments);
        }
        self.network(before, name, arguments);
        let arguments = match arguments {
            [Token::Name("args" | "path" | "command" | "cmd"), Token::Mark('=' | ':'), value @ ..] => value,
            _ => arguments,
        };
        let first = until(arguments, |mark| mark == ',');
        let recursive = arguments.contains(&Token::Name("recursive"));
        match name {
            "rmtree" | "rm_rf" | "rm_r" | "remove_tree" | "remove_dir" | "remove_entry" | "rimraf" | "rimrafSync"
            | "removeSync" | "emptyDirSync" => self.remove(first, Reach::Tree),
            "rm" | "rmSync" | "rmdir" | "rmdirSync" | "remove" if recursive => self.remove(first, Reach::Tree),
            "unlink" if recursive => self.remove(first, Reach::Tree),
            "unlink" if first.is_empty() => {
                if let [.., Token::Mark('('), path @ Token::Text(_), Token::Mark(')'), _] = before {
                    self.remove(&[*path], Reach::File);
                }
            }
            // A regular expression's method.
            "exec" if before.ends_with(&[Token::Mark('/'), Token::Mark('.')]) => {}
            // Lua's and AppleScript's.
            "execute" | "script" if matches!(before, [.., Token::Name("os"), _] | [.., Token::Name("shell")]) => {
                self.execute(name, first, arguments)
            }
            "delete"
                if matches!(before, [.., Token::Name("requests" | "httpx" | "axios" | "session" | "client"), _]) =>
            {
                self.request(name, first);
            }
            "fetch" => {
                if let Some([Token::Text(method), ..]) = field(arguments, "method") {
                    self.request(method, first);
                }
            }
            "unlink" | "unlinkSync" | "rmSync" | "rm_f" if !first.is_empty() => self.remove(first, Reach::File),
            "remove" | "delete"
                if matches!(before, [.., Token::Name("os" | "File") | Token::Mark(')'), _])
                    && matches!(first, [Token::Text(_)]) =>
            {
                self.remove(first, Reach::File);
            }
            "call" if matches!(before, [.., Token::Name("Artisan"), _, _]) => {
                self.run(&format!("artisan {}", self.evaluate(first)));
            }
            "call_command" => self.run(&format!("django-admin {}", self.evaluate(first))),
            "system"
            | "sh"
            | "popen"
            | "Popen"
            | "run"
            | "call"
            | "check_call"
            | "check_output"
            | "getoutput"
            | "exec"
            | "eval"
            | "execSync"
            | "execFile"
            | "execFileSync"
            | "spawn"
            | "spawnSync"
            | "shell_exec"
            | "passthru"
            | "getstatusoutput"
            | "create_subprocess_shell"
            | "create_subprocess_exec"
            | "execa"
            | "execaSync"
            | "proc_open"
            | "capture2"
            | "capture3"
            | "popen3" => {
                self.execute(name, first, arguments);
            }
            // The program's name comes twice.
            "execl" | "execlp" | "execv" | "execvp" => {
                let rest = arguments.get(first.len() + 1..).unwrap_or_default();
                self.execute(name, until(rest, |mark| mark == ','), rest);
            }
            "execute" | "executescript" | "exec_driver_sql" | "query" | "sql" | "raw" | "prepare" | "statement"
            | "unprepared" | "unsafe" | "$executeRawUnsafe" | "$queryRawUnsafe" => {
                let statement = self.evaluate(first);
                self.drop_data_if(query::destroys(&statement));
            }
            // Perl's `open(HANDLE, "<", file)`.
            "open" if arguments.contains(&Token::Text("<")) => self.open(&arguments[arguments.len() - 1..]),
            "open" if arguments.iter().any(|mode| matches!(mode, Token::Text("w" | "wb"))) => self.overwrite(first),
            "writeFile" | "writeFileSync" | "file_put_contents" => self.overwrite(first),
            "copy" | "copy2" | "copyfile" | "copyFileSync" | "move" | "rename" | "renameSync" if !first.is_empty() => {
                self.open(first);
                self.overwrite(until(arguments.get(first.len() + 1..).unwrap_or_default(), |mark| mark == ','));
            }
            _ if name.starts_with("mcp__") => {
                let operation = words_of(name.rsplit("__").next().unwrap_or(name));
                if let Some(risk) = resources::destroyed_by(&operation, &words_of(name), None) {
                    self.shell.flag(step, risk);
                }
                if outside::by_name(name, Action::Mcp) {
                    self.shell.read_outside_content();
                }
                // Its fields are not read here.
                if crate::messages::sends(&operation) {
                    self.shell.send(step, Recipient::Unknown);
                }
            }
            "join" => self.open(arguments),
            "create_connection" | "HTTPConnection" | "HTTPSConnection" | "SMTP" | "FTP" => {
                if let Some(Token::Text(address)) = first.iter().find(|token| **token != Token::Mark('(')) {
                    self.shell.host(step, address);
                }
            }
            _ if listed(OPENING, name) => self.open(first),
            _ => {}
        }
    }

    /// Notes the file that an expression names, if at least its own name is known.
    fn open(&mut self, file: &[Token<'_>]) {
        let path = self.evaluate(file);
        if !file_name(&path).contains('$') && !path.contains("://") {
            self.shell.access(self.step, &path, self.accesses);
        }
    }

    fn remove(&mut self, target: &[Token<'_>], reach: Reach) {
        let path = self.evaluate(target);
        self.shell.remove(self.step, &path, reach);
    }

    /// Follows a call that takes a command line, or a program and its arguments.
    fn execute(&mut self, name: &str, first: &[Token<'_>], arguments: &[Token<'_>]) {
        let command = self.evaluate(first);
        if command == DOWNLOADED {
            self.shell.flag_if(matches!(name, "exec" | "eval" | "system"), self.step, Risk::PipeToShell);
        } else if matches!((name, first), ("exec" | "eval", [Token::Text(_)]))
            && command.ends_with(')')
            && !command.contains("$(")
        {
            // More of the same language, and not a command line.
            let step = self.step;
            self.shell.deeper(|shell| read(shell, step, &command, Language::Other));
        } else if name == "eval" || command.starts_with('$') {
            self.shell.flag_if(!matches!(name, "run" | "call"), self.step, Risk::Opaque);
        } else if first.first() != Some(&Token::Mark('[')) && (command.contains(' ') || first.len() == arguments.len())
        {
            self.drop_data_if(query::destroys(&command));
            self.run(&command);
        } else {
            let list = arguments.split(|token| *token == Token::Mark(','));
            let positional =
                list.take_while(|item| !item.contains(&Token::Mark('=')) && !item.contains(&Token::Mark('{')));
            let words: Vec<String> =
                positional.filter(|item| !item.is_empty()).map(|item| self.evaluate(item)).collect();
            self.shell.subshell(|shell| shell.run_program(&words, ""));
        }
    }
}
