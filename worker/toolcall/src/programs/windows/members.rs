//! What PowerShell's operators, properties and methods give, and what the few that touch files or the network do.

use super::files::{parent, search};
use super::filters;
use super::parameters::items;
use crate::path::file_name;
use crate::programs::run::{Run, derived_from};
use crate::programs::text::SOME;
use crate::shell::{DOWNLOADED, MAX_ARGUMENTS, Shell, UNKNOWN};
use crate::syntax::{Dialect, ENTRY, SCRIPT_BLOCK};
use crate::target::Reach;
use crate::{Access, Risk, listed};

/// Members that give the value itself, as far as its text goes.
const UNCHANGED: &str = "fullname path providerpath pspath source definition mycommand content tostring trim trimend \
    trimstart tolower toupper tolowerinvariant toarray [] -as";

/// The methods of a folder, and of `Directory`, that list what is in one.
const LISTINGS: &str = "getfiles getdirectories getfilesysteminfos getfilesystementries enumeratefiles \
    enumeratedirectories enumeratefilesysteminfos enumeratefilesystementries";

/// Applies the member `run.name` to the value that is piped in.
pub(super) fn member(shell: &mut Shell, run: Run<'_>) -> String {
    let (value, first) = (run.input.trim_end_matches('\n'), run.args.first().map_or("", String::as_str));
    if filters::is_about_item(value) || filters::is_about_item(first) {
        return filters::apply(value, run.name, first);
    } else if let Some(name) = value.strip_prefix('[').and_then(|name| name.strip_suffix(']')) {
        return static_member(shell, run, name.rsplit('.').next().unwrap_or(name));
    } else if value.starts_with(ENTRY) {
        return entry(value, if run.name == "[]" { first } else { run.name });
    }
    let each = |change: fn(&str) -> String| value.lines().map(change).collect::<Vec<_>>().join("\n");
    match run.name {
        name if listed(UNCHANGED, name) => value.to_owned(),
        "name" | "basename" if !value.starts_with("${") => each(|path| file_name(path).to_owned()),
        "parent" | "directory" | "directoryname" => each(parent),
        name if listed(LISTINGS, name) => listing(shell, value, run.args),
        "delete" => {
            let paths: Vec<&str> = items(value).collect();
            shell.truncate_if(paths.len() == MAX_ARGUMENTS);
            paths.iter().for_each(|path| shell.remove_argument(run.step, path, reach(first)));
            String::new()
        }
        "deletefolder" => {
            shell.remove_argument(run.step, first, Reach::Tree);
            String::new()
        }
        "uploadstring" | "uploaddata" | "uploadvalues" | "postasync" | "putasync" => {
            shell.host(run.step, first);
            shell.request(run.step, first, true);
            DOWNLOADED.to_owned()
        }
        "downloadstring" | "downloaddata" | "downloadfile" | "getstringasync" | "uploadfile" => {
            let is_remote = shell.host(run.step, first);
            let uploads = run.name == "uploadfile";
            shell.request(run.step, first, uploads);
            let access = if uploads { Access::Read } else { Access::Write };
            run.args.iter().skip(1).last().into_iter().for_each(|file| shell.access(run.step, file, &[access]));
            shell.flag_if(is_remote && uploads, run.step, Risk::Upload);
            DOWNLOADED.to_owned()
        }
        _ => operator(shell, run, value, first).unwrap_or_else(|| derived_from(&format!("{value}{first}"))),
    }
}

/// Takes the optional pattern and `SearchOption` of such a method.
fn listing(shell: &mut Shell, folders: &str, args: &[String]) -> String {
    let names: Vec<&str> = args.iter().take(1).map(String::as_str).collect();
    let recursive = args.get(1).is_some_and(|option| !listed("topdirectoryonly", option));
    folders.lines().flat_map(|folder| search(shell, folder, &names, recursive)).collect::<Vec<_>>().join("\n")
}

/// `Delete` takes a whole folder only if it is told to.
fn reach(recursive: &str) -> Reach {
    if matches!(recursive, "" | "false") { Reach::File } else { Reach::Tree }
}

/// The value of `key` in a hash table.
fn entry(table: &str, key: &str) -> String {
    let entries = table.split(ENTRY).filter_map(|entry| entry.strip_prefix('-')?.split_once(':'));
    let wanted = entries.filter(|(name, _)| key == "values" || name.eq_ignore_ascii_case(key));
    let values: Vec<&str> = wanted.map(|(_, value)| value.trim_end()).collect();
    if values.is_empty() { derived_from(table) } else { values.join("\n") }
}

/// Operators and methods that make text of text.
fn operator(shell: &mut Shell, run: Run<'_>, left: &str, right: &str) -> Option<String> {
    // Text does not show whether it is a list of one item. What is added to a string mostly goes on from it.
    let adds_item = left.contains('\n') || run.name == "+=" && !right.starts_with(['\\', '/', ' ', ';']);
    let mut replace = |text: &str, from: &str, to: &str| {
        (!from.is_empty() && shell.afford(text.len() / 16 + text.matches(from).count() * to.len()))
            .then(|| text.replace(from, to))
    };
    match run.name {
        "+" | "+=" if !adds_item || left.is_empty() => Some(format!("{left}{right}")),
        // Either side of `??`, and either branch of `a ? b : c`, may be the value.
        "+" | "+=" | "??" | "??=" | ":" => Some(format!("{left}\n{right}")),
        "?" => Some(right.to_owned()),
        ".." => Some(SOME.to_owned()),
        "-join" => replace(left, "\n", right),
        "-split" | "split" => replace(left, if right.is_empty() { " " } else { right }, "\n"),
        "replace" => replace(left, right, run.args.get(1)?),
        "-f" => right
            .lines()
            .enumerate()
            .try_fold(left.to_owned(), |text, (at, value)| replace(&text, &format!("{{{at}}}"), value)),
        _ => None,
    }
}

/// A member of a type, which is named without its namespace.
fn static_member(shell: &mut Shell, run: Run<'_>, type_name: &str) -> String {
    let argument = |index: usize| run.args.get(index).map_or("", String::as_str);
    let (step, first) = (run.step, argument(0));
    match (type_name, run.name) {
        ("path", "gettemppath") => return "/tmp/session/".to_owned(),
        ("path", "gettempfilename") | ("directory", "createtempsubdirectory") => return "/tmp/tmp.XXXXXX".to_owned(),
        ("path", "getrandomfilename") | ("guid" | "datetime", _) => return SOME.to_owned(),
        ("path", "combine" | "join") => return run.args.join("/"),
        ("path", "getdirectoryname") => return parent(first),
        ("path", "getfullpath") | ("directoryinfo" | "fileinfo" | "uri", "new") => return first.to_owned(),
        ("directory", "getcurrentdirectory") | ("environment", "currentdirectory") => {
            return shell.current_folder().to_owned();
        }
        ("environment", "getfolderpath") => return special_folder(first),
        ("environment+specialfolder" | "searchoption", name) => return name.to_owned(),
        ("environment", "getenvironmentvariable") => {
            return shell.variable(&first.to_uppercase()).unwrap_or_else(|| UNKNOWN.to_owned());
        }
        ("scriptblock", "create") => {
            shell.evaluate(step, first, Dialect::PowerShell, "");
            return SCRIPT_BLOCK.to_owned();
        }
        ("directory", "delete") => shell.remove_argument(step, first, reach(argument(1))),
        ("filesystem", "deletedirectory") if !listed("sendtorecyclebin", argument(2)) => {
            shell.remove_argument(step, first, Reach::Tree);
        }
        ("directory", name) if listed(LISTINGS, name) => {
            shell.path(step, first);
            return listing(shell, first, run.args.get(1..).unwrap_or_default());
        }
        ("file", "delete") => shell.remove_argument(step, first, Reach::File),
        ("file", "copy" | "move") => {
            shell.path(step, first);
            if argument(2) == "true" { shell.overwrite(step, argument(1)) } else { shell.write(step, argument(1)) }
        }
        ("file", name) if name.starts_with("write") || name.starts_with("create") => {
            shell.overwrite(step, first);
            shell.store(first, argument(1), false);
        }
        ("file", name) if name.starts_with("append") => shell.write(step, first),
        ("file" | "directory", _) | ("streamreader", "new") => {
            shell.path(step, first);
            return shell.read(first);
        }
        _ => return derived_from(&run.args.concat()),
    }
    String::new()
}

fn special_folder(name: &str) -> String {
    let folder = match name.to_ascii_lowercase().as_str() {
        "userprofile" => "~",
        "desktop" | "desktopdirectory" => "~/Desktop",
        "mydocuments" | "personal" => "~/Documents",
        "mypictures" => "~/Pictures",
        "applicationdata" => "~/AppData/Roaming",
        "localapplicationdata" => "~/AppData/Local",
        _ => UNKNOWN,
    };
    folder.to_owned()
}
