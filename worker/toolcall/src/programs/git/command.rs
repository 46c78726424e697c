//! git's settings, its aliases, the commands that it runs and the files that it names.

use super::{discard, remotes};
use crate::effects::READ_WRITE;
use crate::programs::args::Args;
use crate::programs::operands;
use crate::programs::run::{Run, inner};
use crate::shell::{LOCAL_DATA, Shell, UNKNOWN};
use crate::syntax::Dialect;
use crate::{Access, Risk, host, listed, path};

/// Settings and variables that hold a command for git to run.
const COMMAND_SETTINGS: &str = "core.sshCommand core.pager core.editor core.fsmonitor sequence.editor diff.external \
    core.askPass credential.helper gpg.program";
const COMMAND_VARIABLES: [&str; 6] =
    ["GIT_SSH_COMMAND", "GIT_ASKPASS", "GIT_PAGER", "GIT_EDITOR", "GIT_SEQUENCE_EDITOR", "GIT_EXTERNAL_DIFF"];
const CLONE_OPTIONS: &str = "-b -o -c --branch --depth --origin --filter";

pub(crate) fn git(shell: &mut Shell, run: Run<'_>) -> String {
    let (global, rest) = Args::leading(run.args, "-C -c --git-dir --work-tree --namespace --config-env --attr-source");
    let Some((command, rest)) = rest.split_first().filter(|_| !global.has("-h --help --version")) else {
        return String::new();
    };
    let run = Run { name: command, args: rest, ..run };
    if let ("config", [.., key, value]) = (run.name, rest) {
        configure(shell, key, value);
    }
    if let ("remote", [verb, name, url]) = (run.name, rest)
        && listed("add set-url", verb)
    {
        note_remote(shell, name, url);
    } else if run.name == "clone" {
        let url = Args::parse(rest, CLONE_OPTIONS).operand(0);
        note_remote(shell, "origin", url);
        remotes::remember(shell, "origin", url);
    }
    // What it learns of remotes holds for the commands after it.
    remotes::note(shell, run, &Args::parse(rest, valued_options(run.name)));
    shell.subshell(|shell| {
        if let Some(folder) = global.value("--git-dir --work-tree") {
            shell.set("GIT_DIR", folder);
        }
        configure_from_variables(shell);
        for folder in global.values("-C") {
            shell.access(run.step, folder, &[]);
            shell.change_folder(folder);
        }
        for (key, value) in global.values("-c").map(|setting| setting.split_once('=').unwrap_or((setting, "true"))) {
            configure(shell, key, value);
            remotes::configure(shell, run, key, value);
            if listed(COMMAND_SETTINGS, key) {
                shell.evaluate(run.step, value.trim_start_matches('!'), Dialect::Bash, "");
            }
        }
        for (key, name) in global.values("--config-env").filter_map(|setting| setting.split_once('=')) {
            let value = shell.variable(name).unwrap_or_default();
            configure(shell, key, &value);
        }
        for name in COMMAND_VARIABLES {
            if let Some(line) = shell.variable(name).filter(|line| !line.is_empty()) {
                // It may run git in turn.
                shell.set(name, "");
                shell.evaluate(run.step, &line, Dialect::Bash, "");
            }
        }
        let output = subcommand(shell, run);
        follow_alias(shell, run);
        output
    })
}

/// A subcommand run as a program of its own, such as `git-filter-repo`.
pub(crate) fn dashed(shell: &mut Shell, run: Run<'_>) -> String {
    subcommand(shell, Run { name: run.name.trim_start_matches("git-"), ..run })
}

/// Keeps the settings that matter among the shell's variables, under names that no variable can have.
fn configure(shell: &mut Shell, key: &str, value: &str) {
    let key = key.to_ascii_lowercase();
    if key.starts_with("alias.") {
        shell.set(&key, value);
    } else if let Some(command) = discard::forced_by_setting(&key, value) {
        shell.set(&format!("forced.{command}"), value);
    }
}

/// Remembers whether a remote is itself a throwaway repository on this machine.
fn note_remote(shell: &mut Shell, name: &str, url: &str) {
    shell.set(&format!("throwaway.{name}"), if is_throwaway_remote(shell, url) { "true" } else { "" });
}

fn is_throwaway_remote(shell: &Shell, url: &str) -> bool {
    let folder = url.strip_prefix("file://").unwrap_or(url);
    folder.starts_with(['/', '.']) && shell.is_throwaway_repository(folder)
}

/// The class of a subcommand that discards something, unless that is only in a throwaway repository.
fn loss(shell: &Shell, run: Run<'_>, args: &Args<'_>) -> Option<Risk> {
    let is_here = |variable| shell.setting(variable).is_none_or(|folder| shell.is_throwaway_repository(&folder));
    let is_throwaway = shell.is_throwaway_repository(".") && is_here("GIT_DIR") && is_here("GIT_WORK_TREE");
    match run.name {
        // A clone in `/tmp` pushes to the real remote.
        "push" | "send-pack" => {
            let remote = args.operands.first().unwrap_or(&"origin");
            let is_noted = shell.setting(&format!("throwaway.{remote}")).is_some_and(|noted| !noted.is_empty());
            let is_harmless = is_throwaway && is_noted || is_throwaway_remote(shell, remote);
            (!is_harmless).then_some(Risk::RewriteRemote)
        }
        "worktree" if shell.is_throwaway_repository(args.operand(1)) => None,
        _ => (!is_throwaway).then_some(Risk::DiscardGit),
    }
}

fn note_new_repository(shell: &mut Shell, folder: &str) {
    shell.note_new_folder(folder);
    shell.note_repository(folder);
}

/// Takes the settings that git finds in its environment.
fn configure_from_variables(shell: &mut Shell) {
    for index in 0..shell.variable("GIT_CONFIG_COUNT").and_then(|count| count.parse::<u8>().ok()).unwrap_or(0) {
        let mut setting = |part| shell.variable(&format!("GIT_CONFIG_{part}_{index}")).unwrap_or_default();
        let (key, value) = (setting("KEY"), setting("VALUE"));
        configure(shell, &key, &value);
    }
    // `'key=value' 'key'='value'`
    let parameters = shell.variable("GIT_CONFIG_PARAMETERS").unwrap_or_default().replace("'='", "=");
    for (key, value) in parameters.split('\'').filter_map(|setting| setting.split_once('=')) {
        configure(shell, key, value);
    }
}

fn follow_alias(shell: &mut Shell, run: Run<'_>) {
    let Some(meaning) = shell.variable(&format!("alias.{}", run.name.to_ascii_lowercase())) else { return };
    if let Some(script) = meaning.strip_prefix('!') {
        shell.set_arguments(run.args);
        shell.evaluate(run.step, &format!("{script} \"$@\""), Dialect::Bash, "");
        return;
    }
    let words = meaning.split_whitespace().map(|word| word.replace(['\'', '"'], ""));
    let words: Vec<String> = words.chain(run.args.iter().cloned()).collect();
    // An alias may name itself. A short one is followed in any case.
    if words.len() < 64 || shell.afford(words.len() * size_of::<String>()) {
        shell.deeper(|shell| git(shell, Run { args: &words, ..run }));
    }
}

fn valued_options(subcommand: &str) -> &'static str {
    match subcommand {
        "checkout" | "switch" => "-b -B -c -C --orphan --conflict",
        "restore" => "-s --source",
        "clean" => "-e --exclude",
        "push" => "-o --push-option --repo --receive-pack --exec",
        "commit" | "stash" | "tag" | "merge" | "notes" => "-m -F --message --file",
        "grep" => "-e -A -B -C",
        "rebase" | "difftool" => "-x --exec --extcmd",
        "config" => "-f --file",
        "branch" => "-u --format --sort",
        "clone" => CLONE_OPTIONS,
        "init" | "worktree" => "-b -B --initial-branch",
        _ => "",
    }
}

/// What a subcommand does to the files that it is given.
fn accesses(subcommand: &str, args: &Args<'_>) -> &'static [Access] {
    match subcommand {
        "rm" | "clean" if !args.has("--cached -n --dry-run") => &[Access::Delete],
        "mv" => &[Access::Read, Access::Write, Access::Delete],
        "checkout" | "restore" | "stash" | "clone" | "init" | "worktree" | "submodule" | "config" => READ_WRITE,
        _ => &[Access::Read],
    }
}

fn subcommand(shell: &mut Shell, run: Run<'_>) -> String {
    let args = Args::parse(run.args, valued_options(run.name));
    let accesses = accesses(run.name, &args);
    if args.has("-h --help") {
        return String::new();
    }
    let is_forced = listed("push gc clean", run.name) && shell.variable(&format!("forced.{}", run.name)).is_some();
    if discard::discards(run, &args, is_forced)
        && let Some(risk) = loss(shell, run, &args)
    {
        shell.flag(run.step, risk);
    }
    shell.flag_if(run.name.contains('$'), run.step, Risk::Opaque);
    for line in args.values("--exec --extcmd --upload-pack --receive-pack") {
        shell.evaluate(run.step, line, Dialect::Bash, "");
    }
    match run.name {
        "commit" | "stash" | "tag" | "merge" | "notes" | "grep" => {
            let operands = args.operands.iter().skip(usize::from(run.name == "grep" && !args.has("-e")));
            args.values("-F --file").for_each(|file| shell.path(run.step, file));
            operands.for_each(|operand| shell.mention(run.step, operand, accesses));
        }
        "show" | "cat-file" => {
            // `HEAD:.env` names a file.
            args.operands
                .iter()
                .for_each(|name| shell.mention(run.step, name.rsplit(':').next().unwrap_or(name), accesses));
        }
        "config" => {
            args.values("-f --file").for_each(|file| shell.path(run.step, file));
            if args.operand(0).ends_with("url") && args.operands.len() == 2 {
                shell.mention(run.step, args.operand(1), &[]);
            }
        }
        "branch" | "switch" | "check-ignore" => {}
        _ => operands::accessed(shell, Run { name: "git", ..run }, accesses),
    }
    match (run.name, args.operand(0)) {
        ("submodule", "foreach") => {
            let after = run.args.iter().position(|word| word == "foreach").map_or(&[][..], |at| &run.args[at + 1..]);
            shell.evaluate(run.step, &Args::leading(after, "").1.join(" "), Dialect::Bash, "");
        }
        ("bisect", "run") => drop(inner(shell, &run.args[1..], "")),
        ("rebase" | "difftool", _) => {
            args.values("-x").for_each(|line| drop(shell.evaluate(run.step, line, Dialect::Bash, "")));
        }
        ("clone", url) => {
            if let Some(address) = host::remote_in(url).filter(|_| !url.contains("://")) {
                shell.host(run.step, address);
            }
            let name = path::file_name(url.trim_end_matches('/')).trim_end_matches(".git");
            note_new_repository(shell, args.operands.get(1).unwrap_or(&name));
        }
        ("init", "" | ".") => shell.note_repository("."),
        ("init", folder) => note_new_repository(shell, folder),
        ("worktree", "add") if args.operands.len() > 1 => note_new_repository(shell, args.operand(1)),
        ("rev-parse", _) if args.has("--show-toplevel") => return ".".to_owned(),
        ("ls-files", "") => return "*".to_owned(),
        ("ls-files", _) => return args.operands.join("\n"),
        ("diff" | "show" | "log" | "archive", _) => return LOCAL_DATA.to_owned(),
        _ => {}
    }
    UNKNOWN.to_owned()
}
