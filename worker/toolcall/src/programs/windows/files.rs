//! The cmdlets that list, remove and write files.

use super::parameters::{Parameters, items};
use crate::path::file_name;
use crate::programs::run::Run;
use crate::shell::{MAX_ARGUMENTS, Shell, StepId, UNKNOWN};
use crate::target::{Reach, is_everything};
use crate::{Access, Risk, listed};

/// The names that `-Filter` or `-Include` keeps. Windows PowerShell ignores `-Include` beside `-LiteralPath`.
fn kept_names<'a>(parameters: &Parameters<'a>, filter: Option<&'a str>) -> Vec<&'a str> {
    let include = parameters.named("include").filter(|_| parameters.named("literalpath lp pspath").is_none());
    let names = filter.filter(|filter| !is_everything(filter)).or(include).unwrap_or_default();
    items(names).map(|name| if name.starts_with("${") { "*" } else { name }).collect()
}

/// Globs for what is in `path`, or fits it, and has one of `names`.
pub(super) fn search(shell: &mut Shell, path: &str, names: &[&str], recursive: bool) -> Vec<String> {
    let last = file_name(path);
    let (folder, pattern) =
        if last.contains(['*', '?']) { (&path[..path.len() - last.len()], last) } else { (path, "*") };
    let separator = if folder.is_empty() || folder.ends_with(['/', '\\']) { "" } else { "/" };
    let between = if recursive { "**/" } else { "" };
    let cost = names.iter().map(|name| path.len() + name.len()).sum();
    let narrows = is_everything(pattern) && !names.is_empty() && shell.afford(cost);
    let names = if narrows { names } else { std::slice::from_ref(&pattern) };
    names.iter().map(|name| format!("{folder}{separator}{between}{name}")).collect()
}

pub(super) fn list(shell: &mut Shell, run: Run<'_>, mut parameters: Parameters<'_>) -> String {
    let input = if run.input.is_empty() { "." } else { run.input };
    let given = parameters.take("path literalpath lp pspath").unwrap_or(input);
    let filter = parameters.take("filter");
    let names = kept_names(&parameters, filter);
    let recursive = parameters.has("recurse") || parameters.named("depth").is_some();
    // With an empty path it lists the working folder.
    let paths: Vec<&str> = items(if given.is_empty() { "." } else { given }).collect();
    shell.truncate_if(paths.len() == MAX_ARGUMENTS);
    let mut found = Vec::new();
    for path in paths {
        shell.path(run.step, path);
        found.extend(search(shell, path, &names, recursive));
    }
    found.join("\n")
}

pub(super) fn remove<'a>(shell: &mut Shell, run: Run<'a>, mut parameters: Parameters<'a>) {
    // Programs such as `wsl` and `docker exec` pass on the options of the real `rm`, and more than one operand.
    let recursive = parameters.has("recurse") || run.mentions("-rf -fr --recursive");
    let mut paths = parameters.paths(run.input);
    paths.extend(parameters.rest().flat_map(items).take(MAX_ARGUMENTS));
    shell.truncate_if(paths.len() >= MAX_ARGUMENTS);
    let (names, pretends) = (kept_names(&parameters, parameters.named("filter")), parameters.pretends());
    for path in paths {
        let targets = if names.is_empty() { vec![path.to_owned()] } else { search(shell, path, &names, recursive) };
        for target in targets {
            if pretends {
                shell.path(run.step, &target);
            } else {
                remove_one(shell, run.step, &target, if recursive { Reach::Tree } else { Reach::File });
            }
        }
    }
}

fn remove_one(shell: &mut Shell, step: StepId, path: &str, reach: Reach) {
    let is_in_memory = path.split_once(':').is_some_and(|(drive, _)| listed("env variable alias function", drive));
    if !is_in_memory {
        shell.flag_if(reach == Reach::Tree && is_registry_key(path), step, Risk::DeleteFiles);
        shell.remove_argument(step, path, reach);
    }
}

/// Whether a path is in the machine's part of the registry.
pub(super) fn is_registry_key(path: &str) -> bool {
    let path = path.rsplit("::").next().unwrap_or(path);
    listed("hklm hkey_local_machine", path.split([':', '\\', '/']).next().unwrap_or(path))
}

/// `Copy-Item`, and `Move-Item`, which writes over a file only with `-Force`.
pub(super) fn copy<'a>(shell: &mut Shell, run: Run<'a>, mut parameters: Parameters<'a>, moves: bool) {
    let sources = parameters.paths(run.input);
    shell.truncate_if(sources.len() == MAX_ARGUMENTS);
    let takes_folders = moves || parameters.has("recurse");
    for source in &sources {
        let accesses: &[Access] = if moves { &[Access::Read, Access::Delete] } else { &[Access::Read] };
        if takes_folders { shell.access_tree(run.step, source, accesses) } else { shell.path(run.step, source) }
    }
    let destination = parameters.take("destination").unwrap_or_default();
    if parameters.pretends() || moves && !parameters.has("force") {
        shell.write(run.step, destination);
    } else {
        shell.overwrite_with(run.step, destination, &sources);
    }
}

/// `Set-Content`, `Add-Content`, `Out-File` and their like.
pub(super) fn write<'a>(shell: &mut Shell, run: Run<'a>, mut parameters: Parameters<'a>, appends: bool) {
    let appends = appends || parameters.has("append");
    let paths = parameters.paths("");
    shell.truncate_if(paths.len() == MAX_ARGUMENTS);
    let content = parameters.take("value inputobject").unwrap_or(run.input);
    let spares = appends || parameters.pretends() || parameters.has("noclobber");
    for path in paths {
        if spares {
            shell.write(run.step, path)
        } else {
            shell.overwrite(run.step, path)
        }
        if shell.afford(content.len() / 16) {
            shell.store(path, &format!("{content}\n"), appends);
        }
    }
}

/// `New-Item`, and `mkdir`. Both give the path.
pub(super) fn create<'a>(shell: &mut Shell, run: Run<'a>, mut parameters: Parameters<'a>, is_folder: bool) -> String {
    let is_folder = is_folder || parameters.named("itemtype type").is_some_and(|kind| kind.starts_with(['d', 'D']));
    let mut paths: Vec<String> = parameters.paths(run.input).into_iter().map(str::to_owned).collect();
    shell.truncate_if(paths.len() == MAX_ARGUMENTS);
    if let Some(name) = parameters.named("name") {
        paths = vec![format!("{}/{name}", paths.first().map_or(".", String::as_str))];
    }
    let overwrites = !is_folder && parameters.has("force") && !parameters.pretends();
    for path in &paths {
        if overwrites {
            shell.overwrite(run.step, path)
        } else {
            shell.write(run.step, path)
        }
        if is_folder {
            shell.note_new_folder(path);
        }
    }
    paths.join("\n")
}

/// The folder that holds a path.
pub(super) fn parent(path: &str) -> String {
    let is_unknown = path.starts_with("${") && !path.contains(['/', '\\']);
    if is_unknown { UNKNOWN.to_owned() } else { crate::path::normalize_path(&format!("{path}/..")) }
}
