//! Picks the reader for a program.

use super::run::{Run, inner};
use super::{
    awk, containers, contexts, databases, files, find, git, interpreters, network, operands, runners, services, text,
    windows, wrappers,
};
use crate::shell::{DOWNLOADED, Shell, StepId, UNKNOWN};
use crate::syntax::Dialect;
use crate::{Risk, path};

/// Follows one program, given with its arguments. Returns its step and its output.
pub(crate) fn run(shell: &mut Shell, command: &[String], input: &str) -> (StepId, String) {
    let Some((program, args)) = command.split_first() else { return (shell.begin(None), String::new()) };
    if shell.dialect() == Dialect::PowerShell
        && let Some(result) = windows::expression(shell, command, input)
    {
        return result;
    }
    let name = path::file_name(program).to_ascii_lowercase();
    let name = [".exe", ".cmd", ".bat"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(&name);
    if name.contains(['$', '*', '?']) && name != "?" {
        let step = shell.begin(None);
        shell.flag(step, if name.contains(DOWNLOADED) { Risk::PipeToShell } else { Risk::Opaque });
        // `$GIT reset …`, `$SUDO rm …` and `$RM -rf …` are all common.
        let is_option = args.first().is_some_and(|first| first.starts_with('-'));
        let run = Run { name: "rm", args, input, step };
        if name.contains("git") || args.iter().any(|word| word == "--hard") && args[0] == "reset" {
            git::git(shell, run);
        } else if name.contains("curl") {
            network::web(shell, Run { name: "curl", ..run });
        } else if !is_option {
            inner(shell, args, input);
        } else if wrappers::is_forced_recursion(args) {
            files::remove(shell, run);
        } else {
            operands::unknown(shell, run);
        }
        return (step, UNKNOWN.to_owned());
    }
    let step = shell.begin(Some(name).filter(|name| !matches!(*name, "" | ":")));
    let run = Run { name, args, input, step };
    if program.contains('/') && !program.contains("/bin/") && !program.contains("/sbin/") {
        shell.path(step, program);
        // It may be a script that was written a moment ago.
        interpreters::script_file(shell, run, program);
    }
    let output = dispatch(shell, run);
    // Afterwards, so that `export` names the context that it sets.
    contexts::note(shell, run);
    (step, output)
}

fn dispatch(shell: &mut Shell, run: Run<'_>) -> String {
    let output = windows::cmdlet(shell, run).or_else(|| wrappers::wrapper(shell, run));
    if let Some(output) = output.or_else(|| runners::runner(shell, run)) {
        return output;
    }
    let program: fn(&mut Shell, Run<'_>) -> String = match run.name {
        ":" | "true" | "false" | "test" | "[" | "[[" | "sleep" | "exit" | "return" | "unset" | "shift" | "type"
        | "man" | "help" | "tldr" | "kill" | "pkill" | "pgrep" => return String::new(),
        "echo" | "printf" => text::print,
        "cd" | "pushd" | "popd" | "chdir" => text::change_folder,
        "export" | "local" | "declare" | "readonly" | "typeset" | "set" | "read" => text::declare,
        "pwd" | "mktemp" | "which" | "dirname" | "basename" | "realpath" | "readlink" | "whoami" | "date" | "seq"
        | "printenv" => text::fact,
        "grep" | "egrep" | "fgrep" | "rg" | "ag" | "ack" | "sed" | "jq" | "yq" => text::search,
        "awk" | "gawk" | "mawk" | "nawk" => awk::awk,
        "cat" | "head" | "tail" | "sort" | "uniq" | "tac" | "rev" | "base64" | "tee" | "less" | "more" | "bat"
        | "cut" | "tr" | "xxd" | "od" | "strings" | "nl" | "wc" | "diff" | "gzip" | "zcat" | "ls" => text::filter,
        "truncate" if run.args.first().is_some_and(|first| first.eq_ignore_ascii_case("table")) => databases::typed,
        "rm" | "grm" | "unlink" | "srm" | "rimraf" | "del-cli" | "shred" | "gshred" | "sdelete" | "truncate" => {
            files::remove
        }
        "cp" | "mv" | "ln" | "install" => files::copy,
        "mkdir" => files::make_folder,
        "ssh-keygen" => files::make_key,
        "dd" | "chmod" | "chown" | "chgrp" | "tar" | "crontab" => files::change,
        "find" | "gfind" => find::find,
        "fd" | "fdfind" => find::fd,
        "xargs" | "gxargs" | "parallel" => find::for_each,
        "git" | "hub" | "yadm" => git::git,
        name if name.starts_with("git-") => git::dashed,
        "sh" | "bash" | "zsh" | "dash" | "ksh" | "mksh" | "ash" | "fish" | "csh" | "tcsh" => interpreters::shell,
        "eval" | "source" | "." | "trap" | "alias" | "su" | "runuser" | "sg" | "script" | "at" | "batch" => {
            interpreters::builtin
        }
        "powershell" | "pwsh" | "cmd" => windows::shell,
        "curl" | "wget" | "http" | "https" | "xh" => network::web,
        "scp" | "rsync" | "sftp" => network::copy,
        "ssh" | "mosh" => network::ssh,
        "nc" | "ncat" | "netcat" | "telnet" | "ftp" | "socat" | "ping" | "dig" | "nslookup" | "host" | "traceroute"
        | "ping6" | "tftp" | "lftp" | "mtr" | "whois" | "ssh-keyscan" | "ssh-copy-id" | "nmap" => network::connect,
        "docker" | "podman" | "nerdctl" | "docker-compose" | "podman-compose" => containers::docker,
        "kubectl" | "oc" | "k" => containers::kubectl,
        "drop" | "delete" => databases::typed,
        name if databases::is_client(name) => databases::client,
        name if interpreters::language_of(name).is_some() => interpreters::interpreter,
        _ => services::other,
    };
    program(shell, run)
}
