//! Builtins and filters, followed for what they print: it may become a command or its target.

use base64::Engine;

use super::args::Args;
use super::run::{Run, derived_from};
use super::{databases, find};
use crate::listed;
use crate::path::{MAX_PATH_BYTES, file_name};
use crate::shell::{LOCAL_DATA, Shell, UNKNOWN};
use crate::syntax::unescape;

/// Stands for the part of a name that a filter chose.
pub(super) const SOME: &str = "${_some:?}";

pub(super) fn print(shell: &mut Shell, run: Run<'_>) -> String {
    if run.name != "printf" {
        let is_option = |word: &&String| matches!(word.as_str(), "-n" | "-e" | "-E" | "-ne" | "-en");
        let (options, words) = run.args.split_at(run.args.iter().take_while(is_option).count());
        let text = words.join(" ") + if options.iter().any(|option| option.contains('n')) { "" } else { "\n" };
        return if options.iter().any(|option| option.contains('e')) { unescape(&text) } else { text };
    }
    let (options, words) = Args::leading(run.args, "-v");
    let Some((format, values)) = words.split_first() else { return String::new() };
    let (format, mut values, mut output) = (unescape(format), values.iter(), String::new());
    loop {
        let (mut pieces, before) = (format.split('%'), values.len());
        output += pieces.next().unwrap_or_default();
        for piece in pieces {
            output += values.next().map_or("", String::as_str);
            output += piece.split_once(|c: char| c.is_ascii_alphabetic()).map_or(piece, |(_, after)| after);
        }
        if values.len() == 0 || values.len() == before || !shell.afford(format.len()) {
            break;
        }
    }
    if let Some(name) = options.value("-v") {
        shell.set(name, &std::mem::take(&mut output));
    }
    output
}

pub(super) fn change_folder(shell: &mut Shell, run: Run<'_>) -> String {
    let operand = run.args.iter().find(|word| *word == "-" || !word.starts_with('-') && *word != "/d");
    let folder = operand.map_or(if run.name == "popd" { "-" } else { "~" }, String::as_str);
    shell.access(run.step, folder, &[]);
    shell.change_folder(folder);
    String::new()
}

pub(super) fn declare(shell: &mut Shell, run: Run<'_>) -> String {
    let args = Args::parse(run.args, if run.name == "read" { "-d -n -p -t -u" } else { "" });
    match run.name {
        "set" if args.before_dashes.is_some() => shell.set_arguments(&run.args[run.args.len() - args.operands.len()..]),
        "read" => {
            let line = run.input.lines().next().filter(|line| line.len() < 4096 && args.operands.len() == 1);
            args.operands.iter().for_each(|name| shell.set(name, line.unwrap_or(UNKNOWN)));
        }
        _ => args.operands.iter().for_each(|text| shell.assign(text)),
    }
    // An agent's shell may live on, and pass these to the commands of later calls.
    if run.name == "export" {
        databases::note_configured_servers(shell, run);
    }
    String::new()
}

/// Programs that print one value.
pub(super) fn fact(shell: &mut Shell, run: Run<'_>) -> String {
    let args = Args::parse(run.args, "");
    let operand = args.operand(0);
    match run.name {
        "pwd" => shell.current_folder().to_owned(),
        "mktemp" => "/tmp/tmp.XXXXXX".to_owned(),
        "which" | "realpath" | "readlink" => operand.to_owned(),
        "dirname" if operand.starts_with("${0") || operand.starts_with("${BASH_SOURCE") => ".".to_owned(),
        "dirname" if operand.starts_with('$') => UNKNOWN.to_owned(),
        "dirname" => crate::path::normalize_path(&format!("{operand}/..")),
        "basename" => file_name(operand).to_owned(),
        "printenv" if operand == "HOME" => "~".to_owned(),
        "printenv" => LOCAL_DATA.to_owned(),
        _ => SOME.to_owned(),
    }
}

/// The files that a filter reads, or else its input.
pub(super) fn content(shell: &mut Shell, run: Run<'_>, files: &[&str]) -> String {
    for file in files {
        let reads_folder = file.ends_with("/*") && run.name != "ls";
        if reads_folder { shell.tree(run.step, file) } else { shell.path(run.step, file) }
    }
    if files.iter().all(|file| *file == "-") {
        return run.input.to_owned();
    }
    files.iter().map(|file| shell.read(file)).collect()
}

/// Programs whose first operand is a pattern or a script, and not a file.
pub(super) fn search(shell: &mut Shell, run: Run<'_>) -> String {
    let valued = match run.name {
        "sed" => "-e -f --expression --file",
        "jq" | "yq" => "-f --from-file --arg --argjson",
        _ => "-e -f -A -B -C -m -g -t -T --regexp --file --include --exclude --exclude-dir --glob --type --max-count",
    };
    let args = Args::parse(run.args, valued);
    let is_json = matches!(run.name, "jq" | "yq");
    let has_script = args.has("-f --file --from-file --files") || !is_json && args.has("-e --expression --regexp");
    let scripts = usize::from(!has_script) + args.values("--arg --argjson").count();
    args.values("-f --file --from-file").for_each(|file| shell.path(run.step, file));
    args.values("--include -g --glob").for_each(|filter| shell.globs(run.step, ".", filter));
    let is_recursive = match run.name {
        "rg" | "ag" | "ack" => run.input.is_empty(),
        name => name.ends_with("grep") && args.has("-r -R --recursive --dereference-recursive"),
    };
    if is_recursive {
        let given = args.operands.get(scripts..).filter(|folders| !folders.is_empty());
        // With a filter, only the files that it names are read.
        let is_filtered = args.has("-g -t --include --glob --type --files");
        for folder in given.unwrap_or(&["."]) {
            if is_filtered { shell.path(run.step, folder) } else { shell.tree(run.step, folder) }
        }
    }
    let data = content(shell, run, args.operands.get(scripts..).unwrap_or_default());
    if listed("sed yq", run.name) && args.has("-i --in-place --inplace") {
        args.operands.iter().skip(scripts).for_each(|file| shell.write(run.step, file));
    }
    let selects = !matches!(run.name, "sed" | "jq" | "yq");
    match data.trim_end().strip_suffix('*') {
        _ if selects && args.has("-l --files-with-matches") => SOME.to_owned(),
        Some(tree)
            if selects && tree.ends_with("**/") && tree.len() < MAX_PATH_BYTES && !args.has("-v --invert-match") =>
        {
            let globs = find::regex_as_globs(args.value("-e --regexp").unwrap_or(args.operand(0)));
            globs.iter().map(|glob| format!("{tree}{glob}\n")).collect()
        }
        // Makes a command of each line.
        _ if run.name == "sed" && args.operand(0).starts_with("s/^/") => {
            format!("{}{}", args.operand(0)["s/^/".len()..].trim_end_matches('/'), derived_from(&data))
        }
        // Of a listing, `grep -v` leaves nearly all and `grep` leaves a few.
        Some(listing) if selects && !args.has("-v --invert-match") => format!("{listing}*{SOME}"),
        _ if selects || run.name == "sed" && !data.contains('*') => data,
        _ => derived_from(&data),
    }
}

pub(super) fn filter(shell: &mut Shell, run: Run<'_>) -> String {
    let valued = match run.name {
        "head" | "tail" => "-n -c --lines --bytes",
        "sort" => "-k -t",
        "cut" => "-d -f -c -b",
        "base64" => "-w",
        "tr" => return run.derived(),
        _ => "",
    };
    let args = Args::parse(run.args, valued);
    if run.name == "tee" {
        let append = args.has("-a --append");
        for file in &args.operands {
            if append {
                shell.write(run.step, file)
            } else {
                shell.overwrite(run.step, file)
            }
            if shell.afford(run.input.len() / 16) {
                shell.store(file, run.input, append);
            }
        }
        return run.input.to_owned();
    }
    let data = content(shell, run, &args.operands);
    if run.name == "sort" {
        Args::parse(run.args, "-k -t -o --output").values("-o --output").for_each(|file| shell.write(run.step, file));
    } else if run.name == "gzip" && !args.has("-c -k -l -t --stdout --keep") {
        args.operands.iter().for_each(|file| shell.write(run.step, file));
    }
    match run.name {
        "ls" if args.operands.is_empty() => "*".to_owned(),
        "ls" => {
            let only_names = args.has("-d");
            let entry = |name: &&str| {
                if name.contains('*') || only_names { format!("{name}\n") } else { format!("{name}/*\n") }
            };
            args.operands.iter().map(entry).collect()
        }
        "head" | "tail" if data.trim_end().ends_with('*') => format!("{}{SOME}", data.trim_end()),
        "cat" | "head" | "tail" | "sort" | "uniq" | "tac" => data,
        "rev" if !data.contains('$') => data.chars().rev().collect(),
        "base64" if args.has("-d -D --decode") => {
            let decoded = base64::engine::general_purpose::STANDARD.decode(data.replace(['\n', ' '], ""));
            decoded.ok().and_then(|bytes| String::from_utf8(bytes).ok()).unwrap_or_else(|| derived_from(&data))
        }
        _ => derived_from(&data),
    }
}
