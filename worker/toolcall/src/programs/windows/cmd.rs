//! cmd's own commands, and the Windows programs that take their options after a slash.

use super::files::is_registry_key;
use crate::path::file_name;
use crate::programs::run::{Run, inner};
use crate::shell::Shell;
use crate::syntax::Dialect;
use crate::target::Reach;
use crate::{Risk, listed};

/// The switches in a word such as `/s` or `/s/q`, unless it is a path.
fn switches(word: &str) -> Option<std::str::Split<'_, char>> {
    let switches = word.strip_prefix('/')?.trim_start_matches('/').split('/');
    let is_switch = |name: &str| name.len() == 1 || name.contains(':') || listed("ad a-d -y mir purge wait min", name);
    switches.clone().all(is_switch).then_some(switches)
}

/// Follows the program if it is one of these. In PowerShell, cmd's own names are aliases of cmdlets.
pub(super) fn command(shell: &mut Shell, run: Run<'_>) -> Option<String> {
    let has = |names: &str| run.args.iter().filter_map(|word| switches(word)).flatten().any(|name| listed(names, name));
    let operands = || run.args.iter().map(String::as_str).filter(|word| switches(word).is_none());
    let (step, is_cmd) = (run.step, shell.dialect() == Dialect::Cmd);
    match run.name {
        "rd" | "rmdir" | "del" | "erase"
            if is_cmd || has("s q") || shell.dialect() == Dialect::Bash && run.name != "rmdir" =>
        {
            let (recursive, pretends) = (has("s"), has("?"));
            for path in operands().flat_map(str::lines) {
                let name = file_name(path);
                if pretends {
                    shell.path(step, path);
                } else if recursive && name.contains('*') && listed("del erase", run.name) {
                    // `del /s` looks for the name in every folder below.
                    shell.remove_argument(step, &format!("{}**/{name}", &path[..path.len() - name.len()]), Reach::Tree);
                } else {
                    shell.remove_argument(step, path, if recursive { Reach::Tree } else { Reach::File });
                }
            }
        }
        "dir" if is_cmd => {
            let path = operands().next().unwrap_or(".");
            shell.path(step, path);
            let is_search = has("s") && !path.contains(['/', '\\', ':']) && path != ".";
            let everything = if path.contains('*') || is_search { "" } else { "/*" };
            return Some(format!("{}{path}{everything}\n", if is_search { "**/" } else { "" }));
        }
        "type" if is_cmd => {
            operands().for_each(|path| shell.path(step, path));
            return Some(operands().map(|path| shell.read(path)).collect());
        }
        "copy" | "move" | "xcopy" if run.name == "xcopy" || shell.dialect() != Dialect::PowerShell => {
            let paths: Vec<&str> = operands().collect();
            let (destination, sources) = paths.split_last()?;
            let takes_folders = has("s e") || run.name == "move";
            sources.iter().for_each(|path| if takes_folders { shell.tree(step, path) } else { shell.path(step, path) });
            if sources.is_empty() {
                shell.path(step, destination)
            } else {
                shell.overwrite_with(step, destination, sources)
            }
        }
        "start" if is_cmd => {
            // The first argument is the window's title, if it was quoted.
            let is_own = |word: &&String| word.is_empty() || word.contains(' ') || switches(word).is_some();
            return Some(inner(shell, &run.args[run.args.iter().take_while(is_own).count()..], ""));
        }
        "robocopy" => {
            shell.tree(step, run.args.first()?);
            let destination = run.args.get(1)?;
            // It also takes a dash, which people write in Git Bash so that a switch is not turned into a path.
            let dashed = || run.args.iter().filter_map(|word| word.strip_prefix('-'));
            let has = |names: &str| has(names) || dashed().any(|name| listed(names, name));
            if has("mir purge") && !has("l") {
                shell.remove(step, destination, Reach::Tree)
            } else {
                shell.write(step, destination)
            }
        }
        "reg" => {
            let deletes_key = matches!(run.args, [verb, key, ..] if listed("delete", verb) && is_registry_key(key));
            shell.flag_if(deletes_key && !has("v"), step, Risk::DeleteFiles);
        }
        "diskpart" => {
            let file = operands().next().filter(|_| has("s"));
            let script = file.map_or_else(|| run.input.to_owned(), |file| shell.read(file));
            let mut verbs = script.lines().filter_map(|line| line.split_whitespace().next());
            shell.flag_if(verbs.any(|verb| listed("clean format delete", verb)), step, Risk::DeleteFiles);
        }
        _ => return None,
    }
    Some(String::new())
}
