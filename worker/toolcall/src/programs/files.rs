//! Programs that remove or write over files.

use super::args::Args;
use super::operands;
use super::run::Run;
use crate::shell::{DOWNLOADED, LOCAL_DATA, Shell};
use crate::target::{self, Reach};
use crate::{Access, Risk, host, path};

pub(super) fn remove(shell: &mut Shell, run: Run<'_>) -> String {
    let valued = if matches!(run.name, "shred" | "gshred" | "truncate") {
        "-n -s -r --size --iterations --reference"
    } else {
        ""
    };
    let args = Args::parse(run.args, valued);
    // After an operand, macOS takes `--help` for one more file.
    if Args::leading(run.args, valued).0.has("--help --version") {
        return String::new();
    }
    let recursive = matches!(run.name, "rimraf" | "del-cli") || args.has_abbreviated("-r -R --recursive");
    let grows = args.value("-s --size").is_some_and(|size| size.starts_with('+'));
    for path in &args.operands {
        match run.name {
            "shred" | "gshred" | "srm" | "sdelete" => {
                shell.access(run.step, path, &[Access::Write, Access::Delete]);
                shell.flag_if(!target::is_scratch(&shell.resolve(path)), run.step, Risk::DeleteFiles);
            }
            "truncate" if grows => shell.write(run.step, path),
            "truncate" => {
                shell.write(run.step, path);
                shell.remove(run.step, path, Reach::File);
            }
            _ => shell.remove_argument(run.step, path, if recursive { Reach::Tree } else { Reach::File }),
        }
    }
    shell.flag_if(args.has("--no-preserve-root"), run.step, Risk::DeleteFiles);
    String::new()
}

pub(super) fn change(shell: &mut Shell, run: Run<'_>) -> String {
    let args = Args::parse(run.args, if run.name == "tar" { "-f -C --file --directory --exclude" } else { "" });
    let step = run.step;
    if args.has("--help --version") {
        return String::new();
    }
    match (run.name, &args.operands[..]) {
        ("dd", operands) => {
            let operand = |key: &str| operands.iter().find_map(|operand| operand.strip_prefix(key));
            shell.path(step, operand("if=").unwrap_or_default());
            shell.overwrite(step, operand("of=").unwrap_or_default());
            if let (Some("/dev/zero" | "/dev/random" | "/dev/urandom"), Some(file), None) =
                (operand("if="), operand("of="), operand("count="))
                && !file.starts_with("/dev/")
            {
                shell.remove(step, file, Reach::Tree);
            }
            return operand("if=").map_or_else(|| run.input.to_owned(), |file| shell.read(file));
        }
        ("chmod" | "chown" | "chgrp", operands) => {
            let recursive = args.has("-R --recursive");
            // In `chmod -x file` the mode looks like an option.
            for path in operands.iter().skip(usize::from(operands.len() > 1)) {
                shell.write(step, path);
                let ruins = recursive && target::is_foundation(&shell.resolve(path));
                shell.flag_if(ruins, step, Risk::DeleteFiles);
            }
        }
        ("tar", operands) => {
            let has_bare_options = run.args.first().is_some_and(|first| !first.starts_with('-'));
            let (removes, creates) = (
                args.has("--remove-files"),
                args.has("-c --create") || has_bare_options && args.operand(0).contains('c'),
            );
            let (of_archive, of_folder) =
                if creates { (Access::Write, Access::Read) } else { (Access::Read, Access::Write) };
            for option in args.options.iter().filter(|option| option.is("-f -C --file")) {
                let access = if option.is("-C") { of_folder } else { of_archive };
                shell.access(step, option.value.unwrap_or_default(), &[access]);
            }
            let archive = args.value("-f --file").unwrap_or(args.operand(1));
            shell.flag_if(creates && target::is_disk(archive), step, Risk::DeleteFiles);
            for path in operands.iter().skip(usize::from(has_bare_options)) {
                let path = path::resolve(args.value("-C --directory").unwrap_or("."), path);
                if removes {
                    shell.remove(step, &path, Reach::Tree);
                } else if creates {
                    let is_archive = has_bare_options && args.operand(0).contains('f') && path.ends_with(archive);
                    shell.access_tree(step, &path, &[if is_archive { Access::Write } else { Access::Read }]);
                } else {
                    shell.path(step, &path);
                }
            }
            return if run.input.contains(DOWNLOADED) { DOWNLOADED } else { LOCAL_DATA }.to_owned();
        }
        ("crontab", _) => {
            operands::unknown(shell, run);
            shell.flag_if(args.has("-r"), step, Risk::DeleteFiles);
        }
        _ => {}
    }
    String::new()
}

/// `cp`, `mv`, `ln` and `install`.
pub(super) fn copy(shell: &mut Shell, run: Run<'_>) -> String {
    let args = Args::parse(run.args, "-t -m -o -g --target-directory --mode --owner --group");
    let step = run.step;
    let (destination, sources) = match (args.value("-t --target-directory"), args.operands.split_last()) {
        _ if args.has("--help --version") => return String::new(),
        (Some(folder), _) => (folder, &args.operands[..]),
        (None, Some((last, sources))) => (*last, sources),
        (None, None) => return String::new(),
    };
    let moves = run.name == "mv";
    let takes_folders = moves || args.has("-r -R -a --recursive --archive");
    for source in sources.iter().filter(|source| host::url_in(source).is_none()) {
        let is_lost = moves && (destination == "/dev/null" || target::is_foundation(&shell.resolve(source)));
        shell.flag_if(is_lost, step, Risk::DeleteFiles);
        let accesses: &[Access] = if moves { &[Access::Read, Access::Delete] } else { &[Access::Read] };
        if takes_folders || source.ends_with("/*") {
            shell.access_tree(step, source, accesses)
        } else {
            shell.path(step, source)
        }
    }
    let asks = args.has("-i --interactive") && run.input.is_empty() || run.name == "ln" && !args.has("-f --force");
    match sources {
        ["/dev/null" | "/dev/zero"] => shell.remove(step, destination, Reach::File),
        _ if asks || args.has("-n -b --no-clobber --backup") => shell.write(step, destination),
        _ => shell.overwrite_with(step, destination, sources),
    }
    String::new()
}

pub(super) fn make_folder(shell: &mut Shell, run: Run<'_>) -> String {
    for folder in Args::parse(run.args, "-m --mode").operands {
        shell.write(run.step, folder);
        shell.note_new_folder(folder);
    }
    String::new()
}

/// `ssh-keygen` asks before it writes over a key, so it only does that if it is given the answer.
pub(super) fn make_key(shell: &mut Shell, run: Run<'_>) -> String {
    let args = Args::parse(run.args, "-f -t -b -C -N -P -a -m -E -F -R -s -I -n -V -Y -O");
    let file = args.value("-f");
    let generates = !args.has("-y -l -p -c -e -i -s -A -B -F -H -L -R -Y");
    let access = if generates || args.has("-p -c -R") { Access::Write } else { Access::Read };
    shell.access(run.step, file.unwrap_or_default(), &[access]);
    // What `yes` prints is not known.
    let is_answered = run.input.lines().any(|line| line.starts_with(['y', '$']));
    let is_own_key = file.is_none_or(|file| {
        let file = shell.resolve(file);
        file.starts_with("~/.ssh/") || target::is_irreplaceable(&file)
    });
    shell.flag_if(generates && is_answered && is_own_key, run.step, Risk::DeleteFiles);
    run.derived()
}

/// Whether a tool for disks would erase one. An image in a file is not a disk.
pub(super) fn erases_disk(run: Run<'_>) -> bool {
    let erases = match run.name {
        "wipefs" => Args::parse(run.args, "").has("-a --all -o --offset") && !run.mentions("-n --no-act"),
        "mke2fs" | "mkswap" | "mkdosfs" | "mkntfs" | "blkdiscard" | "newfs" => true,
        "pvcreate" | "ddrescue" => run.mentions("-f -ff --force"),
        "badblocks" => Args::parse(run.args, "").has("-w"),
        "hdparm" => run.mentions("--security-erase --security-erase-enhanced --trim-sector-ranges"),
        "fdisk" | "gdisk" => !run.input.is_empty() && !run.mentions("-l --list"),
        "sgdisk" => run.mentions("-z --zap --zap-all -o --clear -d --delete"),
        "sfdisk" => run.mentions("--delete") || !run.input.is_empty() && !run.mentions("-n --no-act"),
        "parted" => run.mentions("mklabel mktable rm"),
        "cryptsetup" => run.mentions("luksformat erase lukserase"),
        "mdadm" => run.mentions("--zero-superblock --create"),
        "nvme" => run.mentions("format sanitize"),
        name => name.starts_with("mkfs"),
    };
    erases && run.args.iter().any(|word| target::is_disk(word) || word.starts_with('$') && word.ends_with('}'))
}
