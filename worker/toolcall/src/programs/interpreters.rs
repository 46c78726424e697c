//! Shells and interpreters: where their program comes from, and what it does.

use super::args::Args;
use super::run::{Run, inner};
use super::{databases, operands, wrappers};
use crate::code::{self, Language};
use crate::path::file_name;
use crate::shell::{DOWNLOADED, LOCAL_DATA, Shell};
use crate::syntax::Dialect;
use crate::{Access, Risk, host, listed};

/// Scripts that are a framework's command line, and are read as programs of their own.
const FRAMEWORK_SCRIPTS: &str = "manage.py artisan console ace spark yii rails rake drush wp prisma";

pub(super) fn shell(shell: &mut Shell, run: Run<'_>) -> String {
    // `+x` and `+o name` switch options off.
    let off = |at: &usize| run.args[*at].starts_with('+') || *at > 0 && run.args[at - 1] == "+o";
    let args = &run.args[(0..run.args.len()).take_while(off).count()..];
    let (options, rest) = Args::leading(args, "-o -O --rcfile --init-file");
    if options.has("-n --help --version") {
        operands::unknown(shell, run);
        return String::new();
    }
    shell.subshell(|shell| match rest {
        [source, arguments @ ..] if options.has("-c --command") => {
            shell.set("0", arguments.first().map_or("sh", String::as_str));
            shell.set_arguments(arguments.get(1..).unwrap_or_default());
            shell.evaluate(run.step, source, Dialect::Bash, run.input)
        }
        [file, arguments @ ..] if !options.has("-s") && !is_input(file) => source(shell, run, file, arguments),
        _ => shell.evaluate(run.step, run.input, Dialect::Bash, ""),
    })
}

fn is_input(file: &str) -> bool {
    matches!(file, "-" | "/dev/stdin")
}

/// Follows a script in a file, if its content is known.
fn source(shell: &mut Shell, run: Run<'_>, file: &str, arguments: &[String]) -> String {
    shell.path(run.step, file);
    operands::unknown(shell, Run { args: arguments, ..run });
    let content = if is_input(file) { run.input.to_owned() } else { shell.read(file) };
    if content == LOCAL_DATA {
        return run.derived();
    }
    shell.set_arguments(arguments);
    shell.evaluate(run.step, &content, Dialect::Bash, "")
}

/// Follows a file that is run by its path.
pub(super) fn script_file(shell: &mut Shell, run: Run<'_>, file: &str) {
    let content = shell.read(file);
    let interpreter = content.lines().next().and_then(|line| line.strip_prefix("#!"));
    match interpreter.and_then(|line| line.rsplit(['/', ' ']).find_map(language_of)) {
        Some(language) => code::read(shell, run.step, &content, language),
        None if content == LOCAL_DATA => {}
        None => drop(shell.subshell(|shell| source(shell, run, file, run.args))),
    }
}

/// Other commands that take a script as text.
pub(super) fn builtin(shell: &mut Shell, run: Run<'_>) -> String {
    let args = Args::parse(run.args, "-c -s -u --command");
    let script = match (run.name, run.args) {
        ("source" | ".", [file, arguments @ ..]) => return source(shell, run, file, arguments),
        ("eval", words) => {
            return shell.evaluate(run.step, words.join(" ").trim_start_matches("-- "), Dialect::Bash, run.input);
        }
        ("trap", _) => args.operand(0),
        // An alias runs nothing, but the lines after it may use it.
        ("alias", _) => {
            let definitions = args.operands.iter().filter_map(|definition| definition.split_once('='));
            definitions.for_each(|(name, meaning)| shell.define_alias(name, meaning));
            return String::new();
        }
        ("runuser", _) if args.has("-u") => return inner(shell, Args::leading(run.args, "-u").1, run.input),
        _ => args.value("-c --command").unwrap_or(run.input),
    };
    shell.subshell(|shell| shell.evaluate(run.step, script, Dialect::Bash, ""))
}

pub(super) fn language_of(name: &str) -> Option<Language> {
    match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        "python" | "py" | "pypy" | "ipython" | "node" | "nodejs" | "deno" | "bun" | "tsx" | "ts-node" | "zx" => {
            Some(Language::Other)
        }
        "lua" | "luajit" | "rscript" => Some(Language::Other),
        "ruby" | "perl" | "php" | "osascript" | "julia" => Some(Language::Backquoting),
        _ => None,
    }
}

pub(super) fn interpreter(shell: &mut Shell, run: Run<'_>) -> String {
    let language = language_of(run.name).unwrap_or(Language::Other);
    let (inline, valued) = match run.name {
        name if name.contains("py") => ("-c", "-c -m -W -X"),
        name if name.starts_with("php") => ("-r", "-r -d"),
        _ if language == Language::Backquoting => ("-e -E", "-e -E -M -I -r"),
        _ => ("-e -p --eval --print", "-e -p -r --eval --print --require --import"),
    };
    let (options, rest) = Args::leading(run.args, valued);
    if let Some(at) = run.args.iter().position(|word| word == "-m").filter(|_| options.has("-m")) {
        return inner(shell, &run.args[at + 1..], run.input);
    }
    let mut sources: Vec<String> = options.values(inline).map(str::to_owned).collect();
    if sources == ["e"] && options.has("-p") {
        // node's `-pe`.
        sources = rest.iter().take(1).cloned().collect();
    }
    let mut arguments = run.args;
    match rest {
        _ if !sources.is_empty() => arguments = rest,
        [command, source, ..] if run.name == "deno" && command == "eval" => sources.push(source.clone()),
        [command, ..] if run.name == "deno" && command == "run" => {
            if let Some(at) = rest.iter().position(|word| word.starts_with("npm:")) {
                let package = [rest[at].replacen("npm:", "", 1)];
                return wrappers::start(shell, &[&package, &rest[at + 1..]].concat(), run.input);
            }
            shell.flag_if(
                rest.iter().any(|word| !word.starts_with('-') && host::url_in(word).is_some()),
                run.step,
                Risk::PipeToShell,
            );
        }
        [script, ..] if listed(FRAMEWORK_SCRIPTS, file_name(script)) => {
            return inner(shell, rest, run.input);
        }
        [script, ..] if !is_input(script) => sources.push(shell.read(script)),
        _ => sources.push(run.input.to_owned()),
    }
    for source in sources.iter().filter(|source| *source != LOCAL_DATA) {
        shell.flag_if(source.starts_with(DOWNLOADED), run.step, Risk::PipeToShell);
        code::read(shell, run.step, source, language);
    }
    // An interpreter only reads the script that it runs.
    let script = usize::from(options.options.is_empty()).min(arguments.len());
    operands::accessed(shell, Run { args: &arguments[..script], ..run }, &[Access::Read]);
    operands::unknown(shell, Run { args: &arguments[script..], ..run });
    databases::note_configured_servers(shell, run);
    run.derived()
}
