//! Picks the reader for a cmdlet, and reads the simple ones.

use super::parameters::{Parameters, items};
use super::{cmd, files, filters, launch, members};
use crate::path::file_name;
use crate::programs::run::Run;
use crate::programs::text::SOME;
use crate::shell::{DOWNLOADED, LOCAL_DATA, MAX_ARGUMENTS, Shell, StepId, UNKNOWN};
use crate::syntax::{Dialect, MEMBER, SCRIPT_BLOCK, cmdlet_of};
use crate::{Risk, api, listed};

/// Follows a PowerShell statement that is not a plain run of a program.
pub(in crate::programs) fn expression(shell: &mut Shell, command: &[String], input: &str) -> Option<(StepId, String)> {
    // A list is several arguments to a program that is no cmdlet. Lines with spaces are more likely one text.
    let is_list = |word: &String| word.contains('\n') && !word.contains([' ', '\t']);
    match command {
        [marker, name, args @ ..] if marker == MEMBER => {
            let run = Run { name: &name.to_ascii_lowercase(), args, input, step: shell.begin(None) };
            Some((run.step, members::member(shell, run) + "\n"))
        }
        // The block was followed where it was written.
        [block, ..] if block == SCRIPT_BLOCK => Some((shell.begin(None), UNKNOWN.to_owned())),
        [file, args @ ..] if file.to_ascii_lowercase().ends_with(".ps1") => {
            let name = &file_name(file).to_ascii_lowercase();
            let run = Run { name, args, input, step: shell.begin(Some(name)) };
            Some((run.step, launch::script_file(shell, run, file)))
        }
        [name, ..] if !cmdlet_of(name).contains('-') && command.iter().any(is_list) => {
            let words = command.iter().flat_map(|word| word.splitn(if is_list(word) { usize::MAX } else { 1 }, '\n'));
            let words: Vec<String> = words.take(MAX_ARGUMENTS).map(str::to_owned).collect();
            shell.truncate_if(words.len() == MAX_ARGUMENTS);
            Some(shell.run_program(&words, input))
        }
        _ => None,
    }
}

/// Follows the program if it is a cmdlet or a command of cmd.
pub(in crate::programs) fn cmdlet(shell: &mut Shell, run: Run<'_>) -> Option<String> {
    if let Some(output) = cmd::command(shell, run) {
        return Some(output);
    }
    // A tool that is called Bash may be given PowerShell, so the names that only PowerShell has count everywhere.
    let has_aliases = shell.dialect() == Dialect::PowerShell || listed("iex iwr irm gci", run.name);
    let name = if has_aliases { cmdlet_of(run.name) } else { run.name };
    if !name.contains('-') {
        return None;
    }
    let output = change(shell, Run { name, ..run }).map(|()| String::new());
    let output = output.or_else(|| value(shell, Run { name, ..run }));
    if output.is_none() {
        // The reader of unknown programs takes a list for one word.
        let lists = run.args.iter().filter(|word| word.contains('\n') && !word.contains(' '));
        lists.flat_map(|list| items(list)).for_each(|item| shell.mention(run.step, item, crate::effects::READ_WRITE));
    }
    output.map(|output| if output.is_empty() || output.ends_with('\n') { output } else { output + "\n" })
}

/// The cmdlets that change something and print nothing.
fn change(shell: &mut Shell, run: Run<'_>) -> Option<()> {
    let mut parameters = Parameters::bind(run.args);
    match run.name {
        "remove-item" | "clear-content" => files::remove(shell, run, parameters),
        "copy-item" | "move-item" => files::copy(shell, run, parameters, run.name == "move-item"),
        "set-content" | "out-file" | "export-csv" => files::write(shell, run, parameters, false),
        "add-content" => files::write(shell, run, parameters, true),
        "compress-archive" => {
            parameters.paths(run.input).iter().for_each(|path| shell.tree(run.step, path));
            shell.write(run.step, parameters.take("destination destinationpath").unwrap_or_default());
        }
        "set-location" | "push-location" => {
            let default = if run.name == "set-location" { "~" } else { "." };
            let folder = parameters.paths(run.input).first().copied().unwrap_or(default);
            shell.access(run.step, folder, &[]);
            shell.change_folder(folder);
        }
        "pop-location" => shell.change_folder("-"),
        "set-variable" | "new-variable" => {
            let name = parameters.take("name")?.to_lowercase();
            shell.set(&name, parameters.take("value").unwrap_or(run.input));
        }
        "set-alias" | "new-alias" => {
            let name = parameters.take("name")?.to_lowercase();
            shell.define_alias(&name, &format!("'{}'", parameters.take("value")?.replace('\'', "")));
        }
        "write-host" | "write-verbose" | "write-warning" | "write-error" | "write-debug" | "out-null" | "get-help" => {}
        _ => return None,
    }
    Some(())
}

/// The cmdlets whose output may become a command or its target.
fn value(shell: &mut Shell, run: Run<'_>) -> Option<String> {
    let mut parameters = Parameters::bind(run.args);
    Some(match run.name {
        "get-childitem" => files::list(shell, run, parameters),
        "where-object" => filters::where_object(shell, run),
        "new-item" | "new-directory" => files::create(shell, run, parameters, run.name == "new-directory"),
        "start-process" => launch::start_process(shell, run, parameters),
        "invoke-webrequest" | "invoke-restmethod" => request(shell, run, parameters),
        "invoke-expression" => launch::evaluate(shell, run, parameters.take("command").unwrap_or(run.input)),
        "select-object" | "sort-object" | "get-unique" | "out-string" => run.input.to_owned(),
        "write-output" => {
            parameters.named("inputobject").map_or_else(|| run.args.join("\n"), str::to_owned) + run.input
        }
        "tee-object" => {
            files::write(shell, run, parameters, false);
            run.input.to_owned()
        }
        "get-item" | "resolve-path" | "convert-path" | "get-content" | "import-csv" | "select-string" => {
            let is_search = run.name == "select-string" && parameters.take("pattern").is_some();
            let paths = parameters.paths(if is_search { "" } else { run.input });
            shell.truncate_if(paths.len() == MAX_ARGUMENTS);
            paths.iter().for_each(|path| shell.path(run.step, path));
            match run.name {
                "get-content" | "import-csv" => paths.iter().map(|path| shell.read(path)).collect(),
                "select-string" if paths.is_empty() => run.derived(),
                "select-string" => LOCAL_DATA.to_owned(),
                _ => paths.join("\n"),
            }
        }
        "join-path" => {
            let folders = parameters.paths(run.input);
            let names = parameters.take("childpath").into_iter().chain(parameters.named("additionalchildpath"));
            let below = names.chain(parameters.rest()).collect::<Vec<_>>().join("/");
            let is_affordable = folders.len() == 1 || shell.afford(folders.len() * below.len());
            let below = if is_affordable { below.as_str() } else { UNKNOWN };
            folders.iter().map(|folder| format!("{folder}/{below}\n")).collect()
        }
        "split-path" => {
            let is_leaf = parameters.has("leaf");
            let part = |path: &&str| if is_leaf { file_name(path).to_owned() } else { files::parent(path) };
            parameters.paths(run.input).iter().map(part).collect::<Vec<_>>().join("\n")
        }
        "get-location" => shell.current_folder().to_owned(),
        "get-command" => parameters.take("name").unwrap_or(UNKNOWN).to_owned(),
        "new-temporaryfile" => "/tmp/tmp.XXXXXX".to_owned(),
        "get-date" | "get-random" | "new-guid" => SOME.to_owned(),
        "new-object" if parameters.take("typename")?.to_ascii_lowercase().ends_with("io.directoryinfo") => {
            parameters.take("argumentlist args")?.to_owned()
        }
        _ => return None,
    })
}

fn request(shell: &mut Shell, run: Run<'_>, mut parameters: Parameters<'_>) -> String {
    let (url, file) = (parameters.take("uri").unwrap_or_default(), parameters.named("infile"));
    let body = parameters.named("body form").unwrap_or(run.input);
    shell.path(run.step, file.unwrap_or_default());
    parameters.named("outfile").into_iter().for_each(|path| shell.overwrite(run.step, path));
    let has_secret = parameters.named("headers").is_some_and(crate::flow::payload::in_text);
    shell.request(run.step, url, file.is_some() || !body.trim().is_empty() || has_secret);
    let is_remote = shell.host(run.step, url);
    shell.flag_if(is_remote && (file.is_some() || body.contains(LOCAL_DATA)), run.step, Risk::Upload);
    if let Some(risk) = api::destroyed_by(parameters.named("method").unwrap_or_default(), url, body) {
        shell.flag(run.step, risk);
    }
    DOWNLOADED.to_owned()
}
